"""Two phones on one round, with a network that comes and goes."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from blitzcam import Doubt

from .steps import expect, press, saved_counts

ANNA, BEN = "green-pump", "blue-plow"
MODEL = Path(__file__).parents[1] / "static" / "review" / "two_devices.js"
COUNT_KEPT_PHOTOS = """new Promise((resolve) => {
  indexedDB.open("blitzcam").onsuccess = ({ target: { result: database } }) => {
    database.transaction("photos").objectStore("photos").count().onsuccess = (event) => resolve(event.target.result);
  };
})"""


def cell(page, label):
    return page.get_by_label(label, exact=True)


@pytest.mark.skipif(not shutil.which("node"), reason="the model runs in Node")
def test_no_number_is_lost_or_doubled_whatever_two_devices_do(site):
    seeds = map(str, range(1, 9))
    done = subprocess.run(["node", MODEL, str(site.base_url), *seeds], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout).keys() == {"saved", "clash", "late", "discarded"}


def test_changes_are_sent_from_any_screen_and_a_late_one_is_named(site, game_url, page, open_phone, tap_left):
    other = open_phone(page.url)
    cell(page, "Centre cards: Anna").fill("9")
    cell(page, "Centre cards: Ben").fill("3")
    expect(cell(other, "Centre cards: Ben")).to_have_value("3")
    other.context.set_offline(True)
    cell(other, "Centre cards: Ben").fill("13")
    tap_left(other, Anna=0, Ben=7)
    expect(other.locator(".progress")).to_contain_text("kept on this device")
    press(other, "Score sheet", "link")
    with page.expect_response(lambda response: '":2}' in (response.request.post_data or "")):
        tap_left(page, Ben=2)
    other.context.set_offline(False)
    expect(cell(page, "Centre cards: Ben")).to_have_value("13")
    expect(other.locator("#notices")).to_contain_text("Ben, 7 left (the round has 2)")
    press(other, "Use mine")
    expect(cell(page, "Blitz cards left: Ben")).to_have_value("7")

    other.goto(page.url)
    expect(cell(other, "Centre cards: Anna")).to_have_value("9")
    other.context.set_offline(True)
    cell(other, "Centre cards: Anna").fill("19")
    press(page, "Save")
    expect(page.locator("#notices")).to_have_text("Round 1 is saved.")
    other.context.set_offline(False)
    expect(other.locator("#notices .trouble")).to_contain_text("saved before this arrived: Anna, 19 in the centre")
    assert saved_counts(site, game_url) == [[(9, 0), (13, 7)]]
    expect(page.get_by_text("Unsaved")).to_be_visible()
    press(page, "See or change round 1", "link")
    press(other, "Correct it")
    expect(other.locator(".scores")).to_be_visible()
    expect(cell(page, "Centre cards: Anna")).to_have_value("19")
    press(other, "Save")
    expect(page.locator(".standings")).to_be_visible()
    assert page.locator("#notices .trouble").count() == 0
    assert saved_counts(site, game_url) == [[(19, 0), (13, 7)]]


def test_a_photo_outlasts_lost_wifi_a_reload_and_an_empty_upload(site, game_url, page, photo, upload, tap_left):
    tap_left(page, Anna=0)
    page.context.set_offline(True)
    tap_left(page, Ben=4)
    upload(page, photo({ANNA: 7, BEN: 5}, warnings=[Doubt("maybe-missed", "", places=((500, 500),))]))
    expect(page.get_by_role("button", name="Don't send the photo")).to_be_visible()
    assert page.evaluate(COUNT_KEPT_PHOTOS) == 1
    context = page.context
    page.close()
    context.set_offline(False)

    # As Safari 26.5 does: a File from IndexedDB is sent without a body. So is the first try, whatever it holds.
    context.add_init_script("""
      const [restored, send] = [new WeakSet(), fetch];
      const result = Object.getOwnPropertyDescriptor(IDBRequest.prototype, "result").get;
      Object.defineProperty(IDBRequest.prototype, "result", { get() {
        for (const kept of [result.call(this)].flat()) if (kept?.file) restored.add(kept.file);
        return result.call(this);
      } });
      window.tries = 0;
      window.fetch = (path, init) => {
        const empty = init.body instanceof FormData && (restored.has(init.body.get("photo")) || !window.tries++);
        return send(path, empty ? { ...init, body: null } : init);
      };""")
    page = context.new_page()
    page.goto(f"{site.base_url}/#/")
    page.wait_for_function("() => window.tries === 2")
    page.goto(f"{game_url}/round")
    page.locator(".question .close-up").click()
    page.get_by_role("dialog").get_by_role("button", name="Ben").click()
    press(page, "The marks are right")

    held = []
    page.route("**/save", lambda route: held.append(route))
    press(page, "Save")
    expect(page.locator(".action-bar .spinner")).to_be_visible()
    expect(page.locator(".action-bar")).to_contain_text("No answer yet")
    held[0].continue_()
    expect(page.locator(".standings")).to_be_visible()
    assert saved_counts(site, game_url) == [[(7, 0), (6, 4)]]
    assert page.evaluate(COUNT_KEPT_PHOTOS) == 0


def test_the_round_follows_what_another_device_does_to_the_sheet(site, open_phone, game_url, photo, upload):
    game = game_url.rpartition("/")[2]
    page = open_phone(game_url)
    expect(page.locator(".standings")).to_be_visible()
    page.context.set_offline(True)
    scores = [{"name": "Anna", "centre": 9, "blitz_left": 0}, {"name": "Ben", "centre": 4, "blitz_left": 2}]
    (saved,) = site.post(f"/api/games/{game}/rounds", json={"scores": scores}).json()["rounds"]
    upload(page, photo({ANNA: 7, BEN: 5}))
    page.context.set_offline(False)
    expect(page.locator(".progress")).to_contain_text("was never sent")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.route("**/photos", lambda route: route.fulfill(status=503, json={"code": "storage", "detail": "It is locked"}))
    press(page, "Use it here")
    expect(page.locator(".progress")).to_contain_text("is locked")
    page.unroute("**/photos")
    expect(cell(page, "Centre cards: Anna")).to_have_value("7")
    expect(page.get_by_role("heading", level=1)).to_have_text("Round 2")
    site.delete(f"/internal/games/{game}/rounds/{saved['id']}?revision=1")
    expect(page.get_by_role("heading", level=1)).to_have_text("Round 1")
