"""The one Camera button, from the first screen on, with rendered films as the webcam where the recogniser is real."""

import cv2
import pytest

from blitzcam import Doubt
from blitzcam.datasets.evaluation.service import stacks
from blitzcam.datasets.evaluation.service.running import running_service
from blitzcam.game.cards import STOCK_DECKS
from blitzcam.vision.classification import teaching
from tests.service.camera.scripted import back, script, slid, wait_for

from .test_teaching import learn
from .test_video_page import COUNT_TAPS, open_phone, press, saved, tap_keys

__all__ = ["open_phone", "script"]

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect

NAMES = ("Anna", "Ben", "Clara", "David", "Elisabeth-Marie", "Finn", "Greta", "Håkon")
LAPTOP = {"viewport": {"width": 1280, "height": 720}, "has_touch": False, "is_mobile": False}
SCREENS = {"phone": (360, 640), "phone on its side": (740, 360), "laptop": (1280, 720)}
OUT_OF_VIEW = """(parts) => parts.filter((part) => {
  const { x, y, width, height } = part.getBoundingClientRect();
  const corners = [[x + 6, y + 6], [x + width - 6, y + height - 6]];
  return !corners.every((at) => part.contains(document.elementFromPoint(...at)));
}).map((part) => part.textContent)"""


def players(decks):
    return [{"name": name, "deck": deck} for name, deck in zip(NAMES, decks, strict=False)]


@pytest.mark.parametrize(
    ("device", "words"),
    [
        ({}, ("New game", "Player", "Start the game", "Camera", "I see the centre, but not Ben's cards")),
        ({"locale": "nb-NO", **LAPTOP}, ("Nytt spill", "Spiller", "Start spillet", "Kamera", "ikke kortene til Ben")),
    ],
    ids=["phone", "Norwegian laptop"],
)
def test_three_taps_start_the_camera_and_three_rounds_need_none(site, open_phone, script, device, words):
    new, player, start, camera, sees = words
    page = open_phone(str(site.base_url), **device)
    page.evaluate(COUNT_TAPS)
    press(page, new, "link")
    for seat, name in enumerate(NAMES[:4], 1):
        page.get_by_role("textbox", name=f"{player} {seat}").fill(name)
    press(page, start)
    press(page, camera, "link")
    script.shows("play", red="ABCDABCD", left=(7, None, 9, 8))
    expect(page.locator(".sees")).to_contain_text(sees)
    expect(page.locator(".count b")).to_have_text(["2", "7", "2", "?", "2", "9", "2", "8"])
    expect(page.locator(".board-row img").first).to_have_attribute("src", "/static/decks/green-pump.png")
    for number in 1, 2, 3:
        script.ends(red="ABCDABCD", backs=(20, 9, 8, 7), left=(0, 1, 2, 3), warnings=[Doubt("one-witness", "")])
        expect(page.locator(".total").first).to_contain_text(str(20 * number))
    (game,) = site.get("/internal/games").json()
    assert (len(saved(site, game)), page.evaluate("taps")) == (3, 3)


def test_a_big_table_is_told_to_slide_out_its_stacks_and_fits_each_screen(site, open_phone, script):
    game = site.post("/api/games", json={"players": players(STOCK_DECKS)}).json()
    page = open_phone(f"{site.base_url}/#/game/{game['id']}/camera")

    def check_fit(*parts):
        for screen, (width, height) in SCREENS.items():
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            shown = page.locator(", ".join([".board-row", ".sees", ".main-control button", *parts]))
            assert shown.evaluate_all(OUT_OF_VIEW) == [], screen

    script.advice = (Doubt("low-view", ""),)
    script.steadies()
    expect(page.locator(".sees")).to_contain_text("Sort all at once, then slide out each stack")
    check_fit()
    script.steadies(*(slid(deck, 9, at=(70 * seat + 60, 50)) for seat, deck in enumerate(STOCK_DECKS[:6])))
    expect(page.locator(".sees")).to_contain_text("Still to slide out: Greta and Håkon")
    script.steadies(slid(None, 4, faces=("red 1", "red 2", "blue 1", "red 3")))
    expect(page.get_by_role("heading", name="Whose is the ringed stack of 4?")).to_be_visible()
    check_fit(".whose button")
    press(page, "Håkon")
    expect(page.locator(".sees")).to_contain_text("Greta, slide out your stack.")
    script.steadies(slid(STOCK_DECKS[6], 11))
    expect(page.locator(".ticked b")).to_have_text(["9"] * 6 + ["11", "4"])
    expect(page.locator(".leftovers .name")).to_have_text(NAMES)
    check_fit(".leftovers .seats button", ".left-keys button")
    tap_keys(page, dict(zip(NAMES, (1, 0, 2, 3, 4, 5, 6, 7), strict=True)))
    (scores,) = wait_for(lambda: saved(site, game))
    assert scores == [(9, 1), (9, 0), (9, 2), (9, 3), (9, 4), (9, 5), (11, 6), (4, 7)]


def test_a_sorting_that_a_laptop_sees_is_scored(site, open_phone, script):
    game = site.post("/api/games", json={"players": players(STOCK_DECKS[:4])}).json()
    page = open_phone(f"{site.base_url}/#/game/{game['id']}", **LAPTOP)
    page.evaluate(COUNT_TAPS)
    press(page, "Camera", "link")
    script.advice = (Doubt("low-view", ""),)
    script.steadies()
    expect(page.locator(".sees")).to_contain_text("I count the sorting")
    script.shows("leftovers", backs=(17, 9, 12, 6))
    tap_keys(page, {"Anna": 0, "Ben": 3, "Clara": 5, "David": 1})
    expect(page.locator(".total")).to_have_text(["17", "3", "2", "4"])
    assert page.evaluate("taps") == 5


def test_a_deck_that_is_nobodys_is_asked_about_with_its_picture(site, open_phone, script, monkeypatch):
    monkeypatch.setattr(teaching, "teach_from_round", lambda name, *_: learn(name))
    game = site.post("/api/games", json={"players": players(STOCK_DECKS[:2])}).json()
    page = open_phone(f"{site.base_url}/#/game/{game['id']}/camera")
    for _ in range(2):
        script.steadies(backs=(back(STOCK_DECKS[0], 50), back(None, 200)))
    question = page.locator(".whose")
    expect(question.get_by_role("button")).to_have_text(["BBen", "Nobody's"])
    page.wait_for_function("() => document.querySelector('.whose .clip img')?.naturalHeight > 0")
    press(question, "Ben")
    expect(question).to_be_hidden()
    wait_for(lambda: site.get(f"/api/games/{game['id']}").json()["players"][1]["deck"] == "Deck 1")


@pytest.mark.parametrize(
    ("kind", "size", "device", "camera"),
    [
        ("together", (1920, 1080), LAPTOP, "Camera"),
        ("spread", (1280, 720), {"locale": "nb-NO"}, "Kamera"),
    ],
    ids=["eight stacks before a laptop", "a spread under a Norwegian phone"],
)
def test_the_real_recogniser_scores_slid_out_cards(home, webcam, open_phone, kind, size, device, camera):
    """The cards lie still, or tremble with the phone, so it doesn't matter where in its loop a slow machine looks."""
    made = stacks.staged(kind, 1000, size)
    film = list(stacks.pictures_of(stacks.Staged(made.pictures[-1:], made.centre, made.is_held)))[-stacks.RATE :]
    webcam.write_bytes(b"".join(2 * cv2.imencode(".jpg", each)[1].tobytes() for each in film + film[::-1]))
    with running_service(home) as service:
        game = service.call("POST", "/api/games", {"players": players(made.centre)})
        page = open_phone(f"{service.url}/#/game/{game['id']}", **device)
        press(page, camera, "link")
        expect(page.locator(".count.centre b")).to_have_text([str(cards) for cards in made.centre.values()])
        tap_keys(page, dict(zip(NAMES, range(len(made.centre)), strict=False)))
        expect(page.locator(".board h1")).to_contain_text("2")
        (played,) = service.call("GET", f"/api/games/{game['id']}")["rounds"]
    # With no sight of the piles, the cards have had one witness.
    assert [(score["centre"], bool(score["provisional"])) for score in played["scores"]] == [
        (cards, True) for cards in made.centre.values()
    ]
