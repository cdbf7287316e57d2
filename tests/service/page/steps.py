"""What the page's tests all do. Importing it skips a test file where there is no Playwright."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect

LAPTOP = {"viewport": {"width": 1280, "height": 720}, "has_touch": False, "is_mobile": False}


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).last.click()


def saved_rounds(site, url):
    """Of the game that any of its screens' addresses names."""
    return site.get(f"/api/games/{url.split('/game/')[1].split('/')[0]}").json()["rounds"]


def saved_counts(site, url):
    return [[(score["centre"], score["blitz_left"]) for score in saved["scores"]] for saved in saved_rounds(site, url)]
