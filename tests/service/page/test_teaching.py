"""Teaching a deck in the page, with what is found and learned dictated."""

import threading
from dataclasses import replace

import numpy as np

from blitzcam.vision import pipeline
from blitzcam.vision.classification import taught, teaching

from .steps import expect, press

OUTLINES = [tuple((x + dx, y) for dx, y in ((0, 100), (200, 100), (200, 400), (0, 400))) for x in (100, 500)]


def learn(name, found_again=True):
    taught.keep(name, [np.zeros((*taught.SPECIMEN_WH[::-1], 3), np.uint8)])
    return teaching.Learned(backs=1, found_again=found_again)


def test_outlines_are_shown_or_drawn_and_the_deck_is_checked(site, open_phone, photo, upload, monkeypatch):
    given, found = [], [OUTLINES, []]
    monkeypatch.setattr(teaching, "find_backs", lambda picture: found.pop(0))
    monkeypatch.setattr(teaching, "teach", lambda name, _, outlines: given.append(*outlines) or learn(name, not found))
    page = open_phone(f"{site.base_url}/#/decks")
    press(page, "Teach a deck")
    upload(page, photo())
    press(page, "Learn from card 1", "checkbox")
    assert given == []
    press(page, "Learn it")
    expect(page.get_by_role("dialog")).to_contain_text("didn't find it again")
    expect(page.locator("dialog .primary")).to_have_text("Use Deck 1")
    assert given == [OUTLINES[1:]]

    press(page, "Another photo")
    upload(page, photo())
    expect(page.get_by_role("dialog")).to_contain_text("No card was found, so show it")
    expect(page.get_by_role("button", name="Learn it")).to_be_disabled()
    page.keyboard.press("+")
    page.keyboard.press("Shift+ArrowLeft")
    corner, scale = (
        page.get_by_label("Corner 3").bounding_box(),
        page.locator(".outlines").bounding_box()["width"] / 625,
    )
    x, y = corner["x"] + corner["width"] / 2, corner["y"] + corner["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 100 * scale, y + 50 * scale)
    page.mouse.up()
    press(page, "Learn it")
    expect(page.locator(".taught li")).to_have_text(["Deck 1"])
    assert np.abs(np.subtract(given[1], [[(422, 281), (566, 281), (666, 519), (434, 469)]])).max() <= 3


def test_a_deck_is_replaced_or_removed_only_after_a_warning(site, open_phone, photo, upload, monkeypatch):
    given, started, may_end = [], threading.Event(), threading.Event()

    def teach(name, *_):
        given.append(name)
        started.set()
        may_end.wait(60)
        return learn(name)

    monkeypatch.setattr(teaching, "find_backs", lambda picture: OUTLINES)
    monkeypatch.setattr(teaching, "teach", teach)
    learn("Deck 1")
    site.post("/api/games", json={"players": [{"name": "Anna", "deck": "Deck 1"}, {"name": "Ben"}]})
    page = open_phone(f"{site.base_url}/#/decks")
    press(page, "Teach a deck")
    upload(page, photo())
    expect(page.get_by_role("button", name="Learn it")).to_be_focused()
    page.get_by_label("Name of the deck").fill("Deck 1")
    for choice in ("Use another name", "Replace it"):
        expect(page.get_by_role("button", name="Learn it")).to_be_enabled()
        assert given == []
        page.get_by_label("Name of the deck").press("Enter")
        expect(page.get_by_role("dialog").last).to_contain_text("would be lost for good")
        press(page, choice)
    assert started.wait(60)
    expect(page.get_by_role("button", name="Another photo")).to_be_disabled()
    may_end.set()

    press(page, "Remove Deck 1")
    expect(page.get_by_role("dialog")).to_contain_text("Anna plays with this deck")
    press(page, "Remove")
    expect(page.locator(".taught li")).to_have_count(0)
    press(page, "Teach a deck")
    expect(page.get_by_label("Name of the deck")).to_have_value("Deck 2")


def test_whose_are_these_teaches_the_deck_or_finds_it_known(site, open_phone, photo, upload, monkeypatch):
    def teach(name, picture, backs):
        if len(backs) == 3:
            raise teaching.TwinDeckError(name, "red-plow")
        if len(backs) == 2:
            raise teaching.TeachingError("Too little shows.")
        return learn(name)

    def read_backs(pictures, decks, *_):
        table = photo.read_table(*pictures, decks)
        groups = [range(4), range(4, 7), range(7, 9)]
        return [replace(table, unknown_decks=tuple(tuple(group) for group in groups if not table.cards[group[0]].deck))]

    def decks():
        return [player["deck"] for player in site.get(f"/api/games/{game}").json()["players"]]

    monkeypatch.setattr(teaching, "teach_from_round", teach)
    monkeypatch.setattr(pipeline, "read_backs", read_backs)
    monkeypatch.setattr(pipeline, "read_either", lambda shot, decks, *_, **__: ("backs", *read_backs([shot], decks)))
    players = [{"name": "Anna"}, {"name": "Ben", "deck": "blue-plow"}, {"name": "Cy"}]
    game = site.post("/api/games", json={"players": players}).json()["id"]
    page = open_phone(f"{site.base_url}/#/game/{game}/round")
    upload(page, photo({"Deck 1": 4, "red-plow": 3, "stars": 2}))
    page.locator(".question").get_by_role("button", name="Ben").click()
    expect(page.get_by_label("Centre cards: Ben")).to_have_value("4")
    press(page, "Undo")
    expect(page.locator(".question:not([inert])")).to_contain_text("4 backs like this one")
    expect(page.get_by_label("Centre cards: Ben")).to_have_value("0")
    assert (decks(), taught.taught_names()) == ([None, "blue-plow", None], ())

    for name, cards in (("Anna", 4), ("Ben", 3), ("Cy", 2)):
        expect(page.locator(".question")).to_contain_text(f"{cards} backs like this one")
        page.locator(".question").get_by_role("button", name=name).click()
        expect(page.get_by_label(f"Centre cards: {name}")).to_have_value(str(cards))
    expect(page.locator("#notices")).to_contain_text("their deck wasn't learned")
    assert decks() == ["Deck 1", "red-plow", None]
    expect(page.get_by_label("Centre cards: Anna")).to_have_value("4")
