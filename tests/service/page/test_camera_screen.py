"""The one Camera button, from the first screen on, with a scripted recogniser."""

import pytest

from blitzcam import Doubt
from blitzcam.game.cards import STOCK_DECKS
from tests.service.camera.scripted import script, slid, wait_for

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


def test_swapped_decks_are_asked_about_with_their_pictures(site, open_phone, script):
    game = site.post("/api/games", json={"players": players(STOCK_DECKS[:2])}).json()
    page = open_phone(f"{site.base_url}/#/game/{game['id']}/camera", locale="nb-NO", **LAPTOP)
    script.ends(backs=(9, 7), left=(0, 2), seats=(0, 180))
    script.ends(backs=(5, 12), left=(3, 0), seats=(180, 0))
    question = page.locator(".whose")
    expect(question.get_by_role("heading")).to_have_text("Har Anna og Ben byttet kortstokk?")
    expect(page.locator(".total")).to_contain_text(["8?", "15?"])
    bens = f"/static/decks/{STOCK_DECKS[1]}.png"
    expect(question.locator("img").first).to_have_attribute("src", bens)
    press(question, "Ja, slik")
    expect(page.locator(".board-row", has_text="Anna").locator("img")).to_have_attribute("src", bens)
    expect(question).to_be_hidden()
