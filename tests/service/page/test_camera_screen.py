"""The camera's screen, with a scripted recogniser."""

import pytest

from blitzcam import Doubt
from blitzcam.game.cards import STOCK_DECKS
from tests.service.camera.scripted import script, slid

from .test_video_page import open_phone, press, saved, tap_keys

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
UNDER_A_NOTICE = """(parts) => parts.filter((part) => {
  const [own, notice] = [part, document.querySelector(".notice")].map((each) => each.getBoundingClientRect());
  return own.left < notice.right && notice.left < own.right && own.top < notice.bottom && notice.top < own.bottom;
}).map((part) => part.ariaLabel ?? part.textContent)"""


def players(decks):
    return [{"name": name, "deck": deck} for name, deck in zip(NAMES, decks, strict=False)]


def test_a_big_table_is_told_to_slide_out_its_stacks_and_fits_each_screen(site, open_phone, script):
    game = site.post("/api/games", json={"players": players(STOCK_DECKS)}).json()
    page = open_phone(f"{site.base_url}/#/game/{game['id']}/camera")
    # A notice stays, however long the checks take.
    page.evaluate("{ const after = setTimeout; setTimeout = (run, ms) => ms > 10_000 || after(run, ms) }; 0")

    def check_fit(*parts, hidden=OUT_OF_VIEW):
        for screen, (width, height) in SCREENS.items():
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            shown = page.locator(", ".join([".board-row", ".main-control button", *parts]))
            assert shown.evaluate_all(hidden) == [], screen

    script.advice = (Doubt("low-view", ""),)
    script.steadies()
    expect(page.locator(".sees")).to_contain_text("Sort all at once, then slide out each stack")
    check_fit(".sees")
    script.steadies(*(slid(deck, 9, at=(70 * seat + 60, 50)) for seat, deck in enumerate(STOCK_DECKS[:6])))
    expect(page.locator(".sees")).to_contain_text("Still to slide out: Greta and Håkon")
    script.steadies(slid(None, 4, faces=("red 1", "red 2", "blue 1", "red 3")))
    expect(page.get_by_role("heading", name="Whose is the ringed stack of 4?")).to_be_visible()
    check_fit(".sees", ".whose button")
    press(page, "Håkon")
    expect(page.locator(".sees")).to_contain_text("Greta, slide out your stack.")
    script.steadies(slid(STOCK_DECKS[6], 11))
    expect(page.locator(".ticked b")).to_have_text(["9"] * 6 + ["11", "4"])
    expect(page.locator(".leftovers .name")).to_have_text(NAMES)
    check_fit(".sees", ".leftovers .seats button", ".left-keys button")
    tap_keys(page, dict(zip(NAMES, (1, 0, 2, 3, 4, 5, 6, 7), strict=True)))
    expect(page.locator(".notice")).to_contain_text("Round 1 is on the sheet")
    check_fit(".sees", ".board-tools > :visible", ".board h1", ".by-name", hidden=UNDER_A_NOTICE)
    (scores,) = saved(site, game)
    assert scores == [(9, 1), (9, 0), (9, 2), (9, 3), (9, 4), (9, 5), (11, 6), (4, 7)]
    script.ends(red="ABABABAB", backs=[9] * 8, left=(0, None, *[3] * 6))
    expect(page.get_by_role("heading", name="Ben, how many Blitz cards do you have left?")).to_be_visible()
    check_fit(".by-name button", ".total small")


def test_swapped_decks_are_asked_about_with_their_pictures(site, open_phone, script):
    game = site.post("/api/games", json={"players": players(STOCK_DECKS[:2])}).json()
    page = open_phone(f"{site.base_url}/#/game/{game['id']}/camera", locale="nb-NO", **LAPTOP)
    script.shows("play", red="ABABABAB", left=(7, None))
    expect(page.locator(".sees")).to_contain_text("ikke kortene til Ben")
    expect(page.locator(".count b")).to_have_text(["4", "7", "4", "?"])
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
