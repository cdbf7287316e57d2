"""Provisional numbers on the sheet and the scoreboard, with a scripted camera that no page has to be."""

import pytest

from blitzcam import Doubt
from blitzcam.vision.rounds.results import Ranges, VideoQuestion
from tests.service.camera.scripted import jpeg, script, slid, wait_for

from .test_video_page import COUNT_TAPS, TELEVISION, VOICE, game, open_phone, press, saved, url

__all__ = ["game", "open_phone", "script", "url"]

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect

LAPTOP = {"viewport": {"width": 1280, "height": 720}, "has_touch": False, "is_mobile": False}
SEVEN_OR_EIGHT = {"warnings": [Doubt("unsure-deal", "")], "questions": [VideoQuestion("centre", ("B",), counts=(7, 8))]}


@pytest.fixture
def send_frame(site, game):
    path, times = f"/internal/video/{game['id']}", iter(range(1, 1000))
    wait_for(lambda: site.get("/api/health").is_success)
    claim = site.put(path, json={"device": "phone", "clock": 0}).json()

    def sent():
        query = {"claim": claim, "time": next(times), "length": len(jpeg())}
        site.post(f"{path}/frames", params=query, content=jpeg()).raise_for_status()

    return sent


def test_a_doubt_goes_up_at_once_and_is_asked_by_name(site, game, url, open_phone, script, send_frame):
    phone, board = open_phone(url), open_phone("about:blank", **TELEVISION)
    board.add_init_script(VOICE)
    board.goto(f"{url}/board")
    press(board, "Announcer")
    script.ends(backs=(12, 7), left=(0, 2), **SEVEN_OR_EIGHT)
    send_frame()
    for page in phone, board:
        expect(page.get_by_role("heading", name="Ben, is your stack 7 or 8?")).to_be_visible()
        expect(page.locator(".total")).to_have_text(["12", "3? provisional2 to 4"])
    assert {"Round 1. Ben, about 3. Anna, 12.", "Ben, is your stack 7 or 8?"} < set(board.evaluate("said"))
    looks = (
        "(keys) => keys.map((key) => [key.className, key.offsetWidth, key.ariaPressed, key === document.activeElement])"
    )
    seven, eight = phone.locator(".answers button").evaluate_all(looks)
    assert seven == eight

    press(phone, "Too late")
    expect(board.locator(".by-name")).to_have_count(0)
    press(phone, "Ben, round 1: +3, provisional, 2 to 4. Settle it")
    press(phone, "Another number")
    press(phone, "10")
    expect(board.locator(".total")).to_have_text(["12", "6"])
    assert saved(site, game) == [[(12, 0), (10, 2)]]


def test_the_win_waits_for_just_the_numbers_that_could_change_it(url, open_phone, script, send_frame):
    laptop, guest = open_phone(url, locale="nb-NO", **LAPTOP), open_phone(f"{url}/me")
    press(guest, "Ben")
    for anna in 40, 35:
        ranges = Ranges((anna - 1, anna), None, None), Ranges((7, 7), (1, 3), None)
        script.ends(backs=(anna, 7), left=(0, 2), warnings=[Doubt("one-witness", "")], ranges=ranges)
        send_frame()
        if anna == 40:
            expect(guest.get_by_role("heading", name="Ben, how many Blitz cards do you have left?")).to_be_visible()
            expect(guest.locator(".scores")).to_be_hidden()
    question = laptop.locator(".by-name")
    expect(question).to_contain_text("Anna, er stabelen din på 34 eller 35?")
    press(laptop, "35")
    expect(question).to_contain_text("Runde 1. Anna, er stabelen din på 39 eller 40?")
    press(laptop, "For sent")
    expect(question).to_contain_text("Seieren avhenger av 1 foreløpig tall.")
    expect(laptop.locator(".winner")).to_have_count(0)
    press(laptop, "La kameraets telling stå")
    expect(laptop.locator(".winner h2")).to_have_text("Anna vinner!")
    expect(laptop.locator(".rounds .settle")).to_have_count(2)
    press(laptop, "Del")
    expect(laptop.get_by_role("textbox")).to_contain_text("Ben 6? (2 til 10)")


def test_an_answer_and_slid_out_cards_settle_a_round_and_count_in_the_tally(site, game, url, open_phone, script):
    page, question = open_phone(f"{url}/camera"), "Ben, is your stack 7 or 8?"
    page.evaluate(COUNT_TAPS)
    facts = {"red": "A" * 10, "blue": "AA" + "B" * 7, "backs": (12, 7), "left": (None, 0), **SEVEN_OR_EIGHT}
    script.shows("sorting", **facts)
    expect(page.get_by_role("heading", name=question)).to_be_visible()
    assert saved(site, game) == []
    page.locator(".answers").get_by_role("button", name="8").click()
    expect(page.get_by_role("heading", name=question)).to_be_hidden()
    script.ends(**facts)
    expect(page.locator(".by-name:visible h2")).to_contain_text("Anna")
    script.steadies(slid("green-pump", 4))
    expect(page.locator(".tick-mark")).to_have_text("Anna: 4 Blitz cards.")
    expect(page.locator(".total")).to_contain_text(["4?", "8"])
    script.steadies(slid("green-pump", 4, at=(250, 150)))
    expect(page.locator(".total")).to_have_text(["4", "8"])
    assert page.evaluate("taps") == 1
    page.goto(url)
    expect(page.locator(".trust")).to_contain_text("right in 0 of 1 checked round.")
