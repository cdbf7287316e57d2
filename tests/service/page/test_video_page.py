"""Chromium plays a video as the webcam: to a scripted recogniser."""

import pytest

from blitzcam import Doubt
from blitzcam.vision.rounds.results import Ranges
from tests.service.camera.scripted import WHO_SITS_LEFT, jpeg, recording, script, wait_for

__all__ = ["recording", "script"]

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect

ANNA, BEN = "green-pump", "blue-plow"
FAIL_CAMERA = """navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "%s")); 0"""
UNPLUG = """document.querySelector("video").srcObject.getTracks()[0].dispatchEvent(new Event("ended"))"""
COUNT_TAPS = """addEventListener("pointerdown", () => { window.taps = (window.taps ?? 0) + 1 }, true)"""
VOICE = """
window.said = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
speechSynthesis.getVoices = () => [{ lang: "en-US", localService: false }, { lang: "en-GB", localService: true }];
speechSynthesis.speak = ({ text, voice }) => voice.localService && said.push(text);
"""
SLOW_CAMERA = """if (navigator.mediaDevices) {
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = ({ video }) => open({ video: { ...video, frameRate: { max: 10 } } });
}"""
HELD_FRAMES = """async (fewest) => {
  const { backlog } = (await import("/static/js/video/capture.js")).capture;
  while (backlog.frames.length < fewest) await new Promise((resolve) => setTimeout(resolve, 50));
  return backlog.frames.map(({ time }) => String(time));
}"""
CAMERA_CLOSED = """async () => {
  const { stream } = (await import("/static/js/video/capture.js")).capture.camera;
  await new Promise((resolve) => stream.subscribe((open) => open || resolve()));
}"""
TELEVISION = {"viewport": {"width": 960, "height": 540}, "has_touch": False, "is_mobile": False}


@pytest.fixture
def open_phone(open_phone):
    """With few frames, which would take most of these tests' time."""

    def opened(url, **options):
        page = open_phone("about:blank", **options)
        page.add_init_script(SLOW_CAMERA)
        page.goto(url)
        return page

    return opened


@pytest.fixture
def game(site, script):
    players = [{"name": "Anna", "deck": ANNA}, {"name": "Ben", "deck": BEN}]
    return site.post("/api/games", json={"players": players}).json()


@pytest.fixture
def url(site, game):
    return f"{site.base_url}/#/game/{game['id']}"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).last.click()


def expect_heading(page, name):
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def tap_keys(page, left):
    """Each player's Blitz cards left, in seating order."""
    for name, cards in left.items():
        expect(page.locator(".leftovers h2")).to_contain_text(name)
        page.locator(".left-keys").get_by_role("button", name=str(cards), exact=True).click()


def saved(site, game):
    rounds = site.get(f"/api/games/{game['id']}").json()["rounds"]
    return [[(score["centre"], score["blitz_left"]) for score in each["scores"]] for each in rounds]


def test_three_followed_rounds_are_saved_with_no_tap_and_shown_on_the_scoreboard(site, game, url, open_phone, script):
    camera, board = open_phone(f"{url}/camera"), open_phone("about:blank", **TELEVISION)
    board.add_init_script(VOICE)
    board.goto(f"{url}/board")
    press(board, "Announcer")
    script.shows("play", red="ABA", left=(8, 9))
    expect(board.locator(".count b")).to_have_text(["2", "8", "1", "9"])
    script.shows("blitz", red="ABA", left=(0, 4))
    expect(board.locator(".gain")).to_have_text(["+2", "\N{MINUS SIGN}7"])
    script.ends(backs=(2, 1), left=(0, 4))
    expect(board.locator(".reveal li b")).to_have_text(["+2", "\N{MINUS SIGN}7"])
    expect(camera.locator("#notices")).to_contain_text("Round 1 is saved")
    script.ends(backs=(3, 39), left=(1, 0))
    expect(board.locator(".total")).to_have_text(["3", "32"])
    press(camera, "Undo")
    expect(board.locator(".total")).to_have_text(["2", "\N{MINUS SIGN}7"])
    for total in ("40", "78"):
        script.ends(backs=(38, 30), left=(0, 1))
        expect(board.locator(".total").first).to_have_text(total)
    assert saved(site, game) == [[(2, 0), (1, 4)], [(38, 0), (30, 1)], [(38, 0), (30, 1)]]
    expect(board.locator(".celebration h2")).to_have_text("Anna wins!")
    expect(camera.locator(".celebration h2")).to_have_text("Anna wins!")
    camera.evaluate(CAMERA_CLOSED)
    said = board.evaluate("said")
    assert said[1:4] == ["Blitz, by Anna!", "Round 1. Ben, minus 7. Anna, 2.", "Anna takes the lead!"]
    assert ("Ben takes the lead!" in said, said[-1]) == (True, "Anna wins the game!")
    assert board.locator(".board :is(button, a, input)").count() == 3
    rematch = site.post(f"/internal/games/{game['id']}/rematch").json()
    expect(board).to_have_url(f"{site.base_url}/#/game/{rematch['id']}/board")
    expect(board.locator(".total")).to_have_text(["0", "0"])


def test_a_seat_and_a_play_are_asked_about_while_the_next_round_is_followed(site, game, url, open_phone, script):
    camera, phone = open_phone(url), open_phone(url)
    press(camera, "Camera", "link")
    script.ends(red="Ab?", left=(0, 4), questions=[WHO_SITS_LEFT])
    script.shows("play", blue="BB")
    press(phone, "Who sits by the ring?", "link")
    press(phone, "Anna")
    expect_heading(camera, "Round 2")
    expect(camera.locator(".count.centre b")).to_have_text(["0", "2"])
    # The round goes up before the phone's answer has arrived.
    assert wait_for(lambda: saved(site, game) == [[(2, 0), (1, 4)]])

    (first,) = site.get(f"/api/games/{game['id']}").json()["rounds"]
    phone.goto(f"{url}/round/{first['id']}")
    expect_heading(phone, "Who played the red 2?")
    phone.wait_for_function("() => document.querySelector('.clip img')?.naturalHeight > 0")
    phone.locator(".question").get_by_role("button", name="Anna").click()
    phone.get_by_text("The round's 3 plays").click()
    expect(phone.locator(".plays .name")).to_have_text(["Anna"] * 3)
    press(phone, "Keep this round")
    expect(phone.locator(".film code")).to_contain_text(".mov")
    press(phone, "Save")
    wait_for(lambda: saved(site, game) == [[(3, 0), (0, 4)]])


def test_an_unconfirmed_round_shows_its_ranges_and_a_replay_gives_a_card_away(site, game, url, open_phone, script):
    page = open_phone(f"{url}/camera")
    ranges = Ranges((1, 2), (0, 0), (1, 2)), Ranges((1, 1), (3, 5), (-9, -5))
    script.ends(red="ABA", backs=(2, 1), left=(0, 4), warnings=[Doubt("one-witness", "")], ranges=ranges)
    wait_for(lambda: saved(site, game))
    page.goto(url)
    press(page, "See or change round 1", "link")
    notes = page.locator(".film-notes")
    expect(notes).to_contain_text("Anna may have 1 to 2 cards in the centre. Ben may have 3 to 5 Blitz cards")
    press(page, "The pile that ended with the red 3")
    page.get_by_role("dialog").get_by_role("button", name="Ben").click()
    press(page, "Close")
    expect(notes).not_to_contain_text("Anna")
    press(page, "We counted, and they are right")
    press(page, "Save")
    expect(page.locator(".standings .total")).to_have_text(["1", "\N{MINUS SIGN}6"])
    assert saved(site, game) == [[(1, 0), (2, 4)]]


def test_a_count_outlasts_mishaps_and_a_double_tap(site, game, url, open_phone, script):
    page = open_phone(f"{url}/camera")
    # From the reload on, it takes its pictures as Safari and Firefox do.
    page.add_init_script("delete window.MediaStreamTrackProcessor")
    script.advice = (Doubt("low-view", ""),)
    script.steadies()
    expect(page.locator(".sees")).to_contain_text("I look from low down")
    script.shows("sorting", red="A" * 9, blue="BBB", backs=(7, 4))
    expect(page.locator(".count.centre b")).to_have_text(["7", "4"])
    page.reload()
    expect(page.locator(".count.centre b")).to_have_text(["7", "4"])
    expect(page.locator(".stage")).to_have_css("--shape", "320 / 240")
    places = [page.locator(part).bounding_box() for part in (".left-keys", ".main-control")]
    page.context.set_offline(True)
    expect(page.locator(".sees")).to_contain_text("The round so far is kept.")
    assert [page.locator(part).bounding_box() for part in (".left-keys", ".main-control")] == places
    (held, *_), followed = page.evaluate(HELD_FRAMES, 3), len(script.frames)
    with page.expect_response(lambda response: f"time={held}&" in response.url and response.ok):
        page.context.set_offline(False)
    expect(page.locator(".sees .bad")).to_have_count(0)
    wait_for(lambda: len(script.frames) >= followed + 3)

    page.evaluate(UNPLUG)
    expect(page.locator(".sees")).to_contain_text("unplugged")
    press(page, "Try again")
    script.shows("sorting", red="A" * 9, blue="BBB", backs=(7, 5))
    expect(page.locator(".count.centre b")).to_have_text(["7", "5"])
    page.get_by_role("button", name="Done").dblclick(delay=100)
    expect(page.locator(".board-status")).to_contain_text("Counting the Blitz cards")
    script.shows("leftovers", backs=(7, 5), left=(0, 3))
    expect(page.locator(".leftovers .seats b")).to_have_text(["0", "3"])
    press(page, "End the round")
    expect_heading(page, "Round 2")
    assert (saved(site, game), len(script.followers)) == ([[(7, 0), (5, 3)]], 1)


def test_no_stray_tap_or_second_device_ends_a_round(site, game, url, open_phone, script):
    camera = open_phone(f"{url}/camera")
    script.shows("play", red="ABA")
    expect(camera.locator(".count.centre b")).to_have_text(["2", "1"])
    other = open_phone(url)
    expect(other.locator(".strip .chip")).to_have_text(["AAnna2", "BBen1"])
    other.goto(f"{url}/camera")
    expect(other.locator(".sees")).to_contain_text("Another device is filming")
    expect(other.locator(".count.centre b")).to_have_text(["2", "1"])
    other.wait_for_function("() => document.querySelector('.stage img').naturalWidth > 0")
    press(camera, "Camera settings")
    press(camera, "Start over")
    press(camera, "Cancel")
    script.shows("play", red="ABAB")
    expect(other.locator(".count.centre b")).to_have_text(["2", "2"])

    press(other, "Camera settings")
    press(other, "Film with this device")
    expect_heading(other, "Take over from the other camera?")
    press(other, "Film with this device")
    expect(camera.locator("#notices")).to_contain_text("Another device is now the camera")
    camera.close()
    other.goto(url)
    press(other, "Stop filming")
    press(other, "Keep filming")
    expect(other.locator(".strip .chip")).to_have_text(["AAnna2", "BBen2"])
    press(other, "Stop filming")
    other.get_by_role("dialog").get_by_role("button", name="Stop filming").click()
    press(other, "We are still playing")
    expect(other.locator(".board-status")).to_contain_text("Playing")
    expect_heading(other, "Round 1")
    script.ends(red="ABABA", left=(0, 2))
    # Cards may have been missed as the cameras changed, so the round is provisional.
    expect(other.locator("#notices")).to_contain_text("Round 1 is on the sheet, with provisional numbers")
    assert saved(site, game) == [[(3, 0), (2, 2)]]


def test_a_recording_is_uploaded_and_its_round_reviewed(url, open_phone, script, recording):
    """The device's own camera is on at first, with nothing counted."""
    page = open_phone(f"{url}/camera")
    wait_for(lambda: script.frames)
    page.goto(url)
    for button, content, words in [
        ("Upload", b"%PDF-1.7", "kveld.mp4: this is a PDF"),
        ("Upload", jpeg(), "That is a photo, not a video."),
        ("Upload", recording, "1 round was found"),
        ("Upload", recording, "has been scored in this game already"),
    ]:
        if words == "1 round was found":
            script.ends(backs=(7, 5))
        with page.expect_file_chooser() as chooser:
            press(page, button)
        # With `capture`, an iPhone would film at 480 by 360.
        assert chooser.value.element.get_attribute("capture") is None
        chooser.value.set_files({"name": "kveld.mp4", "mimeType": "video/mp4", "buffer": content})
        expect(page.locator(".recording")).to_contain_text(words)
    press(page, "Cancel")
    press(page, "Review the round", "link")
    expect(page.get_by_label("Centre cards: Ben")).to_have_value("5")
    expect(page.get_by_role("button", name="We are still playing")).to_have_count(0)


def test_a_camera_that_cannot_be_had_is_explained_in_norwegian(site, game, url, open_phone):
    page = open_phone(url, locale="nb-NO")
    page.evaluate(FAIL_CAMERA % "NotAllowedError")
    page.goto(f"{url}/camera")
    expect(page.locator(".sees")).to_contain_text("har ikke lov")
    for error, words in ("NotReadableError", "Et annet program"), ("NotFoundError", "Fant ikke noe kamera"):
        page.evaluate(FAIL_CAMERA % error)
        press(page, "Prøv igjen")
        expect(page.locator(".sees")).to_contain_text(words)
    assert site.get(f"/internal/video/{game['id']}").json()["scene"] is None
