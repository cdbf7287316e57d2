"""The scorer's laptop, a guest's phone and an old television, which all show the game that is on."""

import pytest

from .steps import expect, press

LARGE = {"viewport": {"width": 960, "height": 540}, "has_touch": False, "is_mobile": False}
LATER_THAN_CHROMIUM_79 = """
  delete window.structuredClone; delete Object.hasOwn; delete Element.prototype.replaceChildren;
  delete AbortSignal.timeout; delete String.prototype.replaceAll;
  for (const method of ["at", "toReversed", "toSorted", "findLast"]) delete Array.prototype[method];"""


@pytest.fixture
def television(site, open_phone):
    """It lacks some of what Chromium 79 does. `npm run lint` checks for the rest."""
    page = open_phone("about:blank", **LARGE)
    page.add_init_script(LATER_THAN_CHROMIUM_79)
    page.goto(f"{site.base_url}/#/board")
    expect(page.get_by_text("Start a game on a phone")).to_be_visible()
    assert page.url.endswith("/television.html#/board")
    return page


def test_a_win_by_a_typo_is_taken_back_on_every_device(site, played, open_phone, television):
    url = played({"Anna": (31, 0), "Ben": (5, 1)}, target=30)
    expect(television.get_by_role("heading", name="Anna wins!")).to_be_visible()
    scorer, guest = open_phone(url, **LARGE), open_phone(f"{url}/me")
    guest.get_by_role("button", name="Ben").click()
    press(scorer, "Same players again")
    expect(television.locator(".board-row .total")).to_have_text(["0", "0"])
    expect(guest.get_by_text("30 points to go")).to_be_visible()

    scorer.goto(url)
    press(scorer, "See or change round 1", "link")
    scorer.get_by_label("Centre cards: Anna").fill("13")
    press(scorer, "Save")
    expect(television.locator(".board-row .total")).to_have_text(["13", "3"])
    expect(guest.get_by_role("heading", name="Round 2")).to_be_visible()
    guest.get_by_label("Centre cards: Ben").fill("8")
    press(scorer, "Continue round 2", "link")
    expect(scorer.get_by_label("Centre cards: Ben")).to_have_value("8")
    # The outlined cell takes digits without a click.
    scorer.keyboard.type("12")
    expect(scorer.get_by_label("Centre cards: Anna")).to_have_value("12")

    played({"Anna": (4, 0), "Ben": (6, 1)}, rules={"rounds": 1})
    expect(television.locator(".board-status")).to_have_text("A tie at the top: play another round.")
    expect(guest.locator("#notices")).to_contain_text("Your numbers for round 2 stay with the one before")
    site.delete(f"/internal/games/{television.url.split('/')[-2]}")
    expect(television.locator(".board-row .total")).to_have_text(["13", "3"])
    expect(guest.get_by_label("Centre cards: Ben")).to_have_value("8")


def test_nobody_is_hailed_while_a_late_correction_waits(played, open_phone, television):
    url = played({"Anna": (1, 0), "Ben": (2, 1)}, target=30)
    scorer, phone = open_phone(f"{url}/round"), open_phone(f"{url}/round")
    for label, number in ("Points: Anna", "31"), ("Points: Ben", "20"):
        scorer.get_by_label(label).fill(number)
    expect(phone.get_by_label("Points: Ben")).to_have_value("+20")
    phone.context.set_offline(True)
    phone.get_by_label("Points: Ben").fill("35")
    press(scorer, "Save")
    expect(scorer.get_by_role("heading", name="Anna wins!")).to_be_visible()
    phone.context.set_offline(False)
    for device in scorer, television:
        expect(device.get_by_text("A correction to round 2 waits to be saved.")).to_be_visible()
        expect(device.get_by_role("heading", name="Anna wins!")).to_have_count(0)
    press(scorer, "See it", "link")
    press(scorer, "Save")
    for device in scorer, television:
        expect(device.get_by_role("heading", name="Ben wins!")).to_be_visible()
