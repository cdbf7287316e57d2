"""Rendered films as the webcam, from the Camera button to the sheet. Nothing is scripted."""

import re
from base64 import b64encode
from itertools import islice

import numpy as np
import pytest

from blitzcam.datasets.art.backs import Back, mix_ink, stock_back
from blitzcam.datasets.art.designs import TRAINING_DESIGNS, invent
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.evaluation.service import stacks
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.scenes.trials import Studio
from blitzcam.datasets.video.films import film
from blitzcam.service.camera import session
from blitzcam.service.camera.frames import encoded
from blitzcam.vision.io.frames import Frame
from tests.api.test_rendered_video import CALM
from tests.service.camera.scripted import wait_for

from .test_camera_screen import LAPTOP, NAMES, players
from .test_video_page import ANNA, BEN, COUNT_TAPS, open_phone, press, saved, tap_keys

__all__ = ["open_phone"]

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect

PROJECTOR = """{
  const startedAt = Date.now();
  let [filmMs, encoded] = [0, null];
  [performance.now, Date.now] = [() => filmMs, () => startedAt + filmMs];
  const track = new Promise((start) => {
    window.MediaStreamTrackProcessor = class { readable = new ReadableStream({ start }) };
  });
  window.Worker = class extends Worker {
    constructor(url) { super(url); this.addEventListener("message", () => encoded()) }
  };
  window.project = async ([jpeg, seconds]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))]));
    filmMs = seconds * 1000;
    (await track).enqueue(new VideoFrame(image, { timestamp: filmMs * 1000 }));
    await new Promise((resolve) => { encoded = resolve });
    image.close();
  };
}"""
"""Gives the page its camera's frames one by one, and keeps its clock by them, so that a slow machine drops none."""


@pytest.fixture
def photo(monkeypatch):
    """In place of the dictated readings."""
    # On a loaded machine the frames may pause for any length of time.
    monkeypatch.setattr(session, "BLIND_AFTER_S", 1000.0)


@pytest.fixture
def open_camera(site, open_phone):
    """Gives the page, once its Camera button has been tapped, and the game."""

    def opened(decks, button="Camera", script="", **device):
        game = site.post("/api/games", json={"players": players(decks)}).json()
        page = open_phone("about:blank", **device)
        page.add_init_script(f"{script};{COUNT_TAPS}")
        page.goto(f"{site.base_url}/#/game/{game['id']}")
        press(page, button, "link")
        return page, game

    return opened


def project(page, frames):
    for frame in frames:
        page.evaluate("(frame) => project(frame)", [b64encode(encoded(frame).data).decode(), frame.time])


def shots(*tables, new_backs=()):
    rng, library = np.random.default_rng(1000), Library()
    backs = [*(stock_back(rng, library, deck) for deck in (ANNA, BEN)), *new_backs]
    studio = Studio(rng, library, backs, Setting("dark wood", "even"))
    return [studio.shoot(table(rng), (1280, 720), 30, fill).picture for table, fill in tables]


def filmed(*tables, is_held=False):
    """Each in turn, after an arm has passed, at half the usual rate."""
    pictures = stacks.pictures_of(stacks.Staged(list(tables), {}, is_held))
    return islice((Frame(picture, 1 + index / stacks.RATE) for index, picture in enumerate(pictures)), 0, None, 2)


def slid_out(*piles):
    rows = [[PlayingCard(deck, "red", 1)] * cards for deck, cards in piles]
    return lambda rng: layouts.ribbons(rng, rows, (0.42, 0.62), face_up=False, lengthwise=False)


@pytest.mark.parametrize(
    ("kind", "size", "device", "button"),
    [("together", (1920, 1080), LAPTOP, "Camera"), ("spread", (1280, 720), {"locale": "nb-NO"}, "Kamera")],
    ids=["eight stacks before a laptop", "a spread under a Norwegian phone"],
)
def test_slid_out_cards_are_scored(site, open_camera, kind, size, device, button):
    made = stacks.staged(kind, 1000, size)
    page, game = open_camera(made.centre, button, PROJECTOR, **device)
    project(page, filmed(made.pictures[-1], is_held=made.is_held))
    expect(page.locator(".count.centre b")).to_have_text([str(cards) for cards in made.centre.values()])
    tap_keys(page, dict(zip(NAMES, range(len(made.centre)), strict=False)))
    expect(page.locator(".board h1")).to_contain_text("2")
    (played,) = site.get(f"/api/games/{game['id']}").json()["rounds"]
    # With no sight of the piles, the cards have had one witness.
    assert [(score["centre"], bool(score["provisional"])) for score in played["scores"]] == [
        (cards, True) for cards in made.centre.values()
    ]


def test_a_sorting_that_a_laptop_sees_is_scored(site, open_camera):
    """A sorting alone has one witness, so what is promised is a range."""
    sorting = CALM | {"cards": 10, "players": 4, "dealers": 1, "piles_first": False, "mistakes": 0, "cleared": True}
    made = film("count", 1000, tilt_degrees=55, **sorting)
    page, game = open_camera(made.labels.conditions.decks, script=PROJECTOR, **LAPTOP)
    project(page, made)
    expect(page.locator(".board-status")).to_contain_text("Counting the Blitz cards")
    names = {player["id"]: player["name"] for player in game["players"]}
    for question in site.get(f"/internal/video/{game['id']}").json()["scene"]["asked"]:
        expect(page.locator(".by-name h2")).to_contain_text(names[question["player"]])
        # From the keyboard, so that the taps that are counted are those of a round with no doubt.
        page.get_by_role("button", name="Too late").press("Enter")
    tap_keys(page, {"Anna": 0, "Ben": 3, "Clara": 5, "David": 1})
    expect(page.locator(".board h1")).to_have_text("Round 2")
    (played,) = site.get(f"/api/games/{game['id']}").json()["rounds"]
    for score in played["scores"]:
        true, (least, most) = made.labels.backs.get(score["deck"], 0), score["ranges"]["centre"]
        assert (bool(score["centre"]), least <= true <= most) == (bool(true), True)
    assert ([score["blitz_left"] for score in played["scores"]], page.evaluate("taps")) == ([0, 3, 5, 1], 5)


def test_a_hidden_blitz_pile_is_settled_by_sliding_it_out_with_no_tap(site, open_camera):
    page, game = open_camera([ANNA, BEN], "Kamera", PROJECTOR, locale="nb-NO")
    both, stock, pile = slid_out((ANNA, 12), (BEN, 9)), slid_out((ANNA, 1)), slid_out((BEN, 5))
    tables = shots((both, 0.6), (stock, 0.2), (pile, 0.3))
    # One row is one witness, so it is slid out again in another place.
    project(page, filmed(*tables, np.roll(tables[-1], 300, axis=1)))
    expect(page.locator(".tick-mark")).to_have_text("Ben: 5 Blitz-kort. Avgjort.")
    assert wait_for(lambda: saved(site, game)) == [[(12, 0), (9, 5)]]
    marks = site.get(f"/internal/games/{game['id']}").json()["provisional"]
    bens = [each["part"] for each in marks if each["player"] == game["players"][1]["id"]]
    assert (bens, page.evaluate("taps")) == (["centre"], 1)


def test_an_untaught_design_is_learned_from_its_stock(site, open_camera):
    def dealt(rng):
        """Each player's row, with the stock at its end."""
        return [
            layouts.Placed(PlayingCard(deck, "blue", 2 * at + 2), at < 4, np.array([1.5 * at, 3 * seat]), 0)
            for seat, deck in enumerate([ANNA, "new"])
            for at in range(5)
        ]

    new = Back("new", -1, mix_ink(np.random.default_rng(1000), "red"), invent(TRAINING_DESIGNS))
    table, sorted_out = shots((dealt, 0.7), (slid_out((ANNA, 6), ("new", 8)), 0.5), new_backs=[new])
    page, game = open_camera([ANNA, BEN], script=PROJECTOR)
    frames = list(filmed(table, table, sorted_out))
    project(page, frames[: 2 * len(frames) // 3])
    question = page.locator(".whose")
    expect(question.get_by_role("button")).to_have_text(["BBen", "Nobody's"])
    page.wait_for_function("() => document.querySelector('.whose .clip img')?.naturalHeight > 0")
    press(question, "Ben")
    wait_for(lambda: site.get(f"/api/games/{game['id']}").json()["players"][1]["deck"] == "Deck 1")
    project(page, frames[2 * len(frames) // 3 :])
    # Its backs now count for Ben. How exactly a taught deck's ribbon is counted is the photo evaluation's matter.
    expect(page.locator(".sees")).to_contain_text(re.compile("I have read everybody's cards|Not quite clear"))
    expect(question).to_be_hidden()
