"""The data folders that earlier releases wrote, on the page."""

import shutil

import pytest

from tests.promises import test_stored_data as first
from tests.promises import test_stored_format_2 as second

from .steps import LAPTOP, expect


@pytest.fixture
def home(home, stored):
    return shutil.copytree(stored / "home", home, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("stored", "game", "device"),
    [(first.STORED, first.GAME, {}), (second.STORED, second.GAMES[0], {"locale": "nb-NO", **LAPTOP})],
    ids=["0.1 on a phone", "0.2 on a Norwegian laptop"],
)
def test_a_stored_game_opens_with_its_rounds_and_their_pictures(site, open_phone, game, device):
    page = open_phone(f"{site.base_url}/#/game/{game['id']}", **device)
    rounds = page.locator(".rounds tbody tr")
    expect(rounds).to_have_count(len(game["rounds"]))
    for played in game["rounds"]:
        row = rounds.filter(has=page.locator(f"a[href$='{played['id']}']"))
        for score in played["scores"]:
            expect(row).to_contain_text(str(abs(score["points"])))
    page.locator(f"a[href$='{game['rounds'][1]['id']}']").first.click()
    picture = page.locator("image[href*='/photos/']").first
    assert site.get(picture.get_attribute("href")).headers["Content-Type"] == "image/jpeg"
