"""A round of four decks that were never taught, with the real recogniser."""

from collections import Counter

import cv2
import numpy as np
import pytest

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.scenes.trials import trial
from blitzcam.game.cards import PACKS

from .steps import LAPTOP, expect

NAMES = ("Anna", "Ben", "Clara", "Dan")
ENGLISH = ("Upload", "Whose are these?", "Blitz cards left", "Save")
NORWEGIAN = ("Last opp", "Hvem sine er disse?", "Blitz-kort igjen", "Lagre")


@pytest.fixture
def photo():
    """No reading is dictated."""


def deck_shown(question, labels):
    """Of the card in the middle of the close-up."""
    left, top, width, height = map(float, question.locator(".close-up").get_attribute("viewBox").split())
    middle = left + width / 2, top + height / 2
    return next(card.deck for card in labels[::-1] if cv2.pointPolygonTest(np.float32(card.corners), middle, False) > 0)


@pytest.mark.parametrize(
    ("seed", "screen", "words"),
    [
        pytest.param(1002, {}, ENGLISH, id="all four are nobody's"),
        pytest.param(1004, {"locale": "nb-NO", **LAPTOP}, NORWEGIAN, id="one passes for Ben's stock deck"),
    ],
)
def test_a_photo_of_four_new_designs_is_scored_after_four_answers(site, open_phone, upload, seed, screen, words):
    choose, whose, left, save = words
    shots = trial("taught", seed, Library())
    cards = Counter(card.deck for card in shots["backs"].labels)
    holders = dict(zip(sorted(cards), NAMES, strict=True))
    players = [{"name": name, "deck": deck} for name, deck in zip(NAMES, PACKS["original"], strict=True)]
    game = site.post("/api/games", json={"players": players}).json()["id"]
    page = open_phone(f"{site.base_url}/#/game/{game}/round", **screen)

    upload(page, cv2.imencode(".jpg", shots["piles"].picture)[1].tobytes(), choose)
    expect(page.locator(".guided")).to_be_visible()
    upload(page, cv2.imencode(".jpg", shots["backs"].picture)[1].tobytes(), choose)
    question = page.locator(".question:not([inert])")
    for _ in NAMES:
        expect(question.get_by_role("heading")).to_have_text(whose)
        name = holders[deck_shown(question, shots["backs"].labels)]
        question.get_by_role("button", name=name).click()
        expect(page.locator("#notices")).to_contain_text(name)
    expect(page.locator(".progress")).to_be_empty()
    expect(question).to_be_hidden()

    for seat, name in enumerate(NAMES):
        page.get_by_label(f"{left}: {name}").fill(str(seat))
    page.get_by_role("button", name=save, exact=True).click()
    expect(page.locator(".standings")).to_be_visible()
    (saved,) = site.get(f"/api/games/{game}").json()["rounds"]
    assert {each["name"]: each["centre"] for each in saved["scores"]} == {holders[d]: n for d, n in cards.items()}
