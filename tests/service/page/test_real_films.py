"""Rendered films as the webcam, from the Camera button to the sheet. Nothing is scripted."""

from base64 import b64encode

import cv2
import numpy as np
import pytest

from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.evaluation.service import stacks
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.scenes.trials import Studio
from blitzcam.service.camera import session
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
    filmMs += seconds * 1000;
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


def project(page, pictures):
    for picture in pictures:
        jpeg = b64encode(cv2.imencode(".jpg", picture)[1]).decode()
        page.evaluate("(frame) => project(frame)", [jpeg, 1 / stacks.RATE])


def shots(*tables, new_backs=()):
    """Each table in turn, after an arm has passed."""
    rng, library = np.random.default_rng(1000), Library()
    backs = [*(stock_back(rng, library, deck) for deck in (ANNA, BEN)), *new_backs]
    studio = Studio(rng, library, backs, Setting("dark wood", "even"))
    return [studio.shoot(table(rng), (1280, 720), 30, fill).picture for table, fill in tables]


def passed(*pictures):
    return stacks.pictures_of(stacks.Staged(list(pictures), {}, is_held=False))


def slid_out(*piles):
    rows = [[PlayingCard(deck, "red", 1)] * cards for deck, cards in piles]
    return lambda rng: layouts.ribbons(rng, rows, (0.42, 0.62), face_up=False, lengthwise=False)


@pytest.mark.parametrize(
    ("kind", "size", "device", "button"),
    [("together", (1920, 1080), LAPTOP, "Camera"), ("spread", (1280, 720), {"locale": "nb-NO"}, "Kamera")],
    ids=["eight stacks before a laptop", "a spread under a Norwegian phone"],
)
def test_slid_out_cards_are_scored(site, webcam, open_camera, kind, size, device, button):
    """The cards lie still, or tremble with the phone, so Chromium can play them in a loop at its own pace."""
    made = stacks.staged(kind, 1000, size)
    loop = list(stacks.pictures_of(stacks.Staged(made.pictures[-1:], made.centre, made.is_held)))[-stacks.RATE :]
    webcam.write_bytes(b"".join(2 * cv2.imencode(".jpg", each)[1].tobytes() for each in loop + loop[::-1]))
    page, game = open_camera(made.centre, button, **device)
    expect(page.locator(".count.centre b")).to_have_text([str(cards) for cards in made.centre.values()])
    tap_keys(page, dict(zip(NAMES, range(len(made.centre)), strict=False)))
    expect(page.locator(".board h1")).to_contain_text("2")
    (played,) = site.get(f"/api/games/{game['id']}").json()["rounds"]
    # With no sight of the piles, the cards have had one witness.
    assert [(score["centre"], bool(score["provisional"])) for score in played["scores"]] == [
        (cards, True) for cards in made.centre.values()
    ]


def test_a_hidden_blitz_pile_is_settled_by_one_slide_and_no_tap(site, open_camera):
    page, game = open_camera([ANNA, BEN], "Kamera", PROJECTOR, locale="nb-NO")
    both, stock, pile = slid_out((ANNA, 12), (BEN, 9)), slid_out((ANNA, 1)), slid_out((BEN, 5))
    project(page, passed(*shots((both, 0.6), (stock, 0.2), (pile, 0.3))))
    expect(page.locator(".tick-mark")).to_have_text("Ben: 5 Blitz-kort. Avgjort.")
    assert wait_for(lambda: saved(site, game)) == [[(12, 0), (9, 5)]]
    marks = site.get(f"/internal/games/{game['id']}").json()["provisional"]
    bens = [each["part"] for each in marks if each["player"] == game["players"][1]["id"]]
    assert (bens, page.evaluate("taps")) == (["centre"], 1)
