"""Rendered films as the webcam, from the Camera button to the sheet. Nothing is scripted."""

import re
from itertools import islice
from time import time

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
from blitzcam.game.cards import PACKS
from blitzcam.service.camera import session, sessions
from blitzcam.vision.io.frames import Frame
from tests.service.camera.scripted import wait_for

from .projector import PROJECTOR, project
from .test_camera_screen import LAPTOP, NAMES, players
from .test_video_page import ANNA, BEN, COUNT_TAPS, press, saved, tap_keys

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect

SMALL_PHONE = {"viewport": {"width": 360, "height": 640}}
TIDY = {"habits": (), "stuck": False, "stalled": False, "tidy": True, "late_arms": 0, "misplays": 0, "sorters": 2}


@pytest.fixture
def photo(monkeypatch):
    """In place of the dictated readings."""
    # On a loaded machine the frames may pause for any length of time.
    monkeypatch.setattr(session, "BLIND_AFTER_S", 1000.0)
    # The film's time then begins with its first frame, however long the service takes to answer.
    now = time()
    for module in session, sessions:
        monkeypatch.setattr(module, "wall_time", lambda: now)


@pytest.fixture
def open_webcam(site, open_phone):
    def opened(address, **device):
        page = open_phone("about:blank", **device)
        page.add_init_script(f"{PROJECTOR};{COUNT_TAPS}")
        page.goto(f"{site.base_url}/{address}")
        return page

    return opened


@pytest.fixture
def open_camera(site, open_webcam):
    """Gives the page, once its Camera button has been tapped, and the game."""

    def opened(decks, button="Camera", head_starts=(), **device):
        seats = [each | {"head_start": dict(head_starts).get(each["deck"], 0)} for each in players(decks)]
        game = site.post("/api/games", json={"players": seats}).json()
        page = open_webcam(f"#/game/{game['id']}", **device)
        press(page, button, "link")
        return page, game

    return opened


def until(seconds, frames):
    """The rest are left in `frames`."""
    for frame in frames:
        yield frame
        if frame.time >= seconds:
            return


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
    page, game = open_camera(made.centre, button, **device)
    project(page, site, filmed(made.pictures[-1], is_held=made.is_held))
    expect(page.locator(".count.centre b")).to_have_text([str(cards) for cards in made.centre.values()])
    tap_keys(page, dict(zip(NAMES, range(len(made.centre)), strict=False)))
    expect(page.locator(".board h1")).to_contain_text("2")
    (played,) = site.get(f"/api/games/{game['id']}").json()["rounds"]
    # With no sight of the piles, the cards have had one witness.
    assert [(score["centre"], bool(score["provisional"])) for score in played["scores"]] == [
        (cards, True) for cards in made.centre.values()
    ]


def test_four_names_and_four_taps_start_the_camera_and_three_rounds_need_none(site, open_webcam, open_phone):
    """They are regulars who play with Blitz Piles of three, which keeps the film under two minutes."""
    decks, view = PACKS["original"], {"fps": 7.5, "tilt_degrees": 10, "setting": Setting("dark wood", "even")}
    made = film("follow", 1223, **view, **TIDY, decks=decks, rounds=3, game="dutch-blitz", dealt=False, blitz_pile=3)
    site.post("/api/games", json={"players": [each | {"blitz_pile": 3} for each in players(decks)]})
    page, frames = open_webcam("", **SMALL_PHONE), iter(made)
    press(page, "New game", "link")
    press(page, "Player 1", "textbox")
    for name in NAMES[:4]:
        expect(page.locator(".player-rows input:focus")).to_have_value("")
        page.keyboard.type(name + "\n" * (name != NAMES[3]))
    press(page, "Start the game")
    press(page, "Camera", "link")
    game, first = {"id": page.url.split("/")[-2]}, made.labels.rounds[0]
    project(page, site, until(first.blitz_at + 2, frames))
    expect(page.locator(".sees")).to_contain_text("I see the whole table")
    expect(page.locator(".board-status")).to_contain_text("Blitz!")
    expect(page.locator(".count.left b")).to_have_text([str(cards) for cards in first.blitz_left.values()])
    expect(page.locator(".gain:not(:empty)")).to_have_count(4)
    expect(page.locator(".board-row img").first).to_have_attribute("src", f"/static/decks/{decks[0]}.png")
    # Nobody has confirmed the Blitz cards, so the points are in doubt.
    project(page, site, until(first.ended_at + 0.8, frames))
    expect(page.locator(".total.marked")).to_have_count(4)
    project(page, site, frames, reuses_jpegs=True)
    expect(page.locator(".board h1")).to_have_text("Round 4")
    truth = [[(each.centre[name], each.blitz_left[name]) for name in NAMES[:4]] for each in made.labels.rounds]
    assert saved(site, game) == truth
    assert page.evaluate("taps") == 4
    laptop = open_phone(page.url, locale="nb-NO", **LAPTOP)
    expect(laptop.locator(".board h1")).to_have_text("Runde 4")
    totals = [sum(centre - 2 * left for centre, left in own) for own in zip(*truth, strict=True)]
    for screen in page, laptop:
        shown = [re.compile(rf"^{total}(?!\d)".replace("-", "\N{MINUS SIGN}")) for total in totals]
        expect(screen.locator(".total")).to_have_text(shown)


def test_a_laptop_asks_before_the_stacks_are_picked_up_and_only_the_leaders_doubt_holds_up_the_win(
    site, open_camera, open_phone
):
    """Two of Clara's five cards are sorted as one, and the four that are seen give her just 75 points."""
    sorting = {"cards": 10, "players": 4, "dealers": 1, "piles_first": True, "stuck": True, "mistakes": 0, "habits": ()}
    made = film("count", 1000, size_wh=(960, 540), fps=10, tilt_degrees=55, nudged=False, cleared=True, **sorting)
    decks, frames = made.labels.conditions.decks, iter(made)
    page, game = open_camera(decks, "Kamera", {decks[2]: 71}, locale="nb-NO", **LAPTOP)
    project(page, site, until(made.labels.cleared[0] - 1, frames))
    phone = open_phone(page.url, **SMALL_PHONE)
    expect(page.locator(".by-name h2")).to_have_text(re.compile(r"\w+, er stabelen din på \d eller \d\?"))
    expect(phone.locator(".by-name h2")).to_have_text(re.compile(r"\w+, is your stack \d or \d\?"))
    expect(page.locator(".sees .note")).to_have_count(0)
    project(page, site, frames)
    expect(page.locator(".board-status")).to_contain_text("Blitz-kortene telles")
    names = {player["id"]: player["name"] for player in game["players"]}
    for question in site.get(f"/internal/video/{game['id']}").json()["scene"]["asked"]:
        expect(page.locator(".by-name h2")).to_contain_text(names[question["player"]])
        # From the keyboard, so that the taps that are counted are those of a round with no doubt.
        page.get_by_role("button", name="For sent").press("Enter")
    tap_keys(page, {"Anna": 1, "Ben": 3, "Clara": 0, "David": 5})

    # The film stands still from the last tap on, so the points are up before any of its time has passed.
    for screen in page, phone:
        expect(screen.locator(".total.marked")).to_have_count(4)
        assert screen.locator(".blitz-call").count() == 0
    (played,) = site.get(f"/api/games/{game['id']}").json()["rounds"]
    for score in played["scores"]:
        true, (least, most) = made.labels.backs.get(score["deck"], 0), score["ranges"]["centre"]
        assert (bool(score["centre"]), least <= true <= most) == (bool(true), True)
    assert ([score["blitz_left"] for score in played["scores"]], page.evaluate("taps")) == ([1, 3, 0, 5], 5)

    expect(page.locator(".by-name")).to_contain_text("Seieren avhenger av 1 foreløpig tall.")
    assert site.get(f"/api/games/{game['id']}").json()["winner"] is None
    phone.goto(page.url.removesuffix("/camera"))
    phone.get_by_role("button", name="Clara, round 1").click()
    phone.get_by_role("dialog").get_by_role("button", name="5", exact=True).click()
    expect(page.locator(".celebration h2")).to_have_text("Clara vinner!")
    expect(phone.locator(".winner h2")).to_have_text("Clara wins!")
    expect(phone.locator(".rounds .settle")).to_have_count(3)
    page.goto(phone.url)
    expect(page.locator(".trust")).to_contain_text("rett i 0 av 1 kontrollert runde.")


def test_a_hidden_blitz_pile_is_settled_by_sliding_it_out_with_no_tap(site, open_camera):
    page, game = open_camera([ANNA, BEN], "Kamera", locale="nb-NO")
    both, stock, pile = slid_out((ANNA, 12), (BEN, 9)), slid_out((ANNA, 1)), slid_out((BEN, 5))
    tables = shots((both, 0.6), (stock, 0.2), (pile, 0.3))
    # One row is one witness, so it is slid out again in another place.
    project(page, site, filmed(*tables, np.roll(tables[-1], 300, axis=1)))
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
    page, game = open_camera([ANNA, BEN])
    frames = list(filmed(table, table, sorted_out))
    project(page, site, frames[: 2 * len(frames) // 3])
    question = page.locator(".whose")
    expect(question.get_by_role("button")).to_have_text(["BBen", "Nobody's"])
    page.wait_for_function("() => document.querySelector('.whose .clip img')?.naturalHeight > 0")
    press(question, "Ben")
    wait_for(lambda: site.get(f"/api/games/{game['id']}").json()["players"][1]["deck"] == "Deck 1")
    project(page, site, frames[2 * len(frames) // 3 :])
    # Its backs now count for Ben. How exactly a taught deck's ribbon is counted is the photo evaluation's matter.
    expect(page.locator(".sees")).to_contain_text(re.compile("I have read everybody's cards|Not quite clear"))
    expect(question).to_be_hidden()
