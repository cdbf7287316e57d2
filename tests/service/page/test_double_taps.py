"""A double tap is one action, whether its second half comes before the service's answer or after it."""

import pytest

from .steps import expect

BETWEEN_TAPS_S = 0.1


def double_tap(page, control):
    # Waits until it is in view, still and uncovered.
    control.hover()
    box, touch = control.bounding_box(), page.context.new_cdp_session(page)
    at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    start = page.evaluate("Date.now()") / 1000
    for time in start, start + BETWEEN_TAPS_S:
        touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [at], "timestamp": time})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": time + 0.02})
        page.wait_for_timeout(BETWEEN_TAPS_S * 1000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def delay(page, delay_ms):
    network, unlimited = page.context.new_cdp_session(page), {"downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", {"offline": False, "latency": delay_ms, **unlimited})


@pytest.mark.parametrize("delay_ms", [0, 150])
def test_each_is_one_action(site, played, open_phone, delay_ms):
    played({"Anna": (30, 0), "Ben": (2, 1), "Clara": (2, 1)}, target=30)
    page, downloads = open_phone(str(site.base_url)), []
    page.on("download", lambda download: downloads.append(download))
    button(page, "Clara").wait_for()
    delay(page, delay_ms)
    double_tap(page, button(page, "Clara"))
    double_tap(page, button(page, "Start with these 2"))
    expect(page.locator(".standings .total")).to_have_text(["0", "0"])

    played(*[{"Anna": (centre, 0), "Ben": (2, 1)} for centre in (1, 2)], to=page.url)
    double_tap(page, button(page, "Undo round 2"))
    expect(page.locator("#notices .notice")).to_have_text("Round 2 is off the sheet.Put it back")
    expect(page.locator(".removed li")).to_have_count(1)
    button(page.locator("#notices"), "Close").click()
    button(page, "Share the result").click()
    with page.expect_download():
        double_tap(page, page.get_by_role("link", name="Download as CSV"))
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Type", exact=True).click()
    for number in "7", "0":
        button(page.locator(".keys"), number).click()
    double_tap(page, button(page, "Undo"))
    expect(page.get_by_label("Blitz cards left: Anna")).to_have_value("")
    expect(page.get_by_label("Centre cards: Anna")).to_have_value("7")
    assert ([len(game["rounds"]) for game in site.get("/internal/games").json()], len(downloads)) == ([1, 1], 1)


def test_a_start_whose_answer_was_lost_is_the_same_game_after_a_reload(site, open_phone):
    page = open_phone(f"{site.base_url}/#/new")
    page.route("**/internal/games", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_role("textbox", name="Player 1").click()
    page.keyboard.type("Anna\nBen")
    button(page, "Start the game").click()
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    (started,) = site.get("/internal/games").json()
    page.reload()
    double_tap(page, button(page, "Start the game"))
    expect(page.locator(".standings")).to_be_visible()
    assert (page.url.endswith(started["id"]), site.get("/internal/games").json()) == (True, [started])
