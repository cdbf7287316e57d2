"""`follow`, `count` and `watch`, with a tracker whose events are dictated."""

import json
import signal
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

import blitzcam
from blitzcam import Doubt
from blitzcam.cli import terminal
from blitzcam.datasets.video.simulation import evening, noisy_events
from blitzcam.datasets.video.simulation.readings import Noise
from blitzcam.vision.io import sources
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.limits import UnusableError
from blitzcam.vision.tracking import tracker
from blitzcam.vision.tracking.events import Belief, Emptied, Landed, PlaneFitted, Reached, Showed

CENTRE = {"green-pump": 17, "blue-plow": 9}
PLAYERS = ["--player", "Anna=pump", "--player", "Bjørn=plow"]
UNCHECKED = {"unchecked-total": False, "one-witness": True}
FPS = 4
STEP_S = 25
VIEW = PlaneFitted(0, ((-400, -300), (400, -300), (400, 300), (-400, 300)), {})


def deal(backs, peeping=0.0):
    """The backs go onto their stacks in turn. `peeping` is the probability that one lies under the first."""
    cards = sorted((height, place, deck) for place, deck in enumerate(backs) for height in range(backs[deck]))
    for turn, (height, place, deck) in enumerate(cards):
        time = 1 + turn * 0.35
        back = Belief((0,) * 40, {None if deck == "unknown" else deck: 1})
        if height:
            yield Landed(time, place, 0.95)
        yield Showed(time + 0.1, place, (150 * place - 150, 0), 0, back, 1, time - 0.2, (0, 0, 0, 0, peeping))


def played(*seats):
    """A red pile, with the degrees that each card's arm came from."""
    for index, degrees in enumerate(seats):
        time = 1 + index
        yield Showed(time, 0, (0, 0), 0, Belief(tuple(np.eye(40)[index]), {}), 1, time - 0.4)
        if degrees is not None:
            yield Reached(time, 0, time - 1 / 3, tuple(np.eye(24)[round(degrees / 15)]))


def codes(scored):
    return {warning["code"]: warning["needs_review"] for warning in scored["warnings"]}


def scores(scored):
    return [tuple(player.values()) for player in scored["players"]]


def one_after_another(steps):
    """All but the last are cleared away."""
    events = [VIEW]
    for index, step in enumerate(map(list, steps)):
        if index < len(steps) - 1:
            step += [Emptied(STEP_S - 6, place, STEP_S - 6.5) for place in {event.place for event in step}]
        for event in step:
            later = {
                name: vars(event)[name] + index * STEP_S for name in vars(event).keys() & {"time", "since", "landed_at"}
            }
            events.append(replace(event, place=event.place + 10 * index, **later))
    return events


@pytest.fixture
def video(tmp_path, monkeypatch):
    def make(*steps, events=None, at_frame=lambda time: None):
        events = events or one_after_another(steps)

        class Tracker:
            def __init__(self, decks):
                make.decks, self.waiting = decks, events[::-1]

            def see(self, frame, upcoming):
                at_frame(frame.time)
                due = []
                while self.waiting and self.waiting[-1].time <= frame.time:
                    due.append(self.waiting.pop())
                return due

            def finish(self):
                return []

            def to_picture(self, points):
                return np.array(points) / 10 + 30

        monkeypatch.setattr(tracker, "Tracker", Tracker)
        writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (64, 48))
        for _ in range(round(FPS * (events[-1].time + 3))):
            writer.write(np.zeros((48, 64, 3), np.uint8))
        writer.release()
        return tmp_path / "a.avi"

    return make


@pytest.fixture
def rounds(run):
    def call(*arguments):
        status, out, err = run(*arguments, "--json")
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return call


def test_count_prints_each_round_that_has_cards_and_takes_leftovers_for_the_first(video, rounds):
    path = video(deal({}), deal(CENTRE), deal({"green-pump": 1, "blue-plow": 2}), deal({}))
    first, second = rounds("count", path, *PLAYERS, "--left", "anna=3")
    assert (first["backs"], codes(first), first["witnesses"]) == (CENTRE, UNCHECKED, ["sorting"])
    assert first["ranges"] == {
        "Anna": {"centre": [16, 18], "blitz_left": [3, 3], "points": [10, 12]},
        "Bjørn": {"centre": [8, 10], "blitz_left": None, "points": None},
    }
    assert scores(first) == [("Anna", "green-pump", 17, 3, 11), ("Bjørn", "blue-plow", 9, None, None)]
    assert scores(second) == [("Anna", "green-pump", 1, None, None), ("Bjørn", "blue-plow", 2, None, None)]
    assert set(video.decks) == {"green-pump", "blue-pump", "blue-plow", "red-plow"}


def test_without_players_each_deck_is_one(video, rounds):
    [scored] = rounds("count", video(deal(CENTRE)), "--left", "plow=0", "--left", "red-carriage=10")
    assert {name: points for name, *_, points in scores(scored)} == {
        "green-pump": None,
        "red-carriage": -20,
        "blue-plow": 9,
    }
    assert codes(scored) == UNCHECKED | {"no-centre-cards": True}


@pytest.mark.parametrize(
    ("backs", "options", "code"),
    [
        ({**CENTRE, "red-plow": 2}, PLAYERS, "unsure-player"),
        ({**CENTRE, "red-plow": 2}, ["--left", "plow=1"], "unsure-player"),
        (CENTRE, ["--left", "plow=1", "--left", "blue-plow=2"], "unsure-player"),
        ({"green-pump": 4}, PLAYERS, "no-centre-cards"),
        ({**CENTRE, "unknown": 2}, PLAYERS, "unknown-deck"),
        ({**CENTRE, "yellow-pail": 1}, PLAYERS, "unowned-deck"),
        ({**CENTRE, "yellow-pail": 41}, [], "impossible-score"),
    ],
)
def test_a_count_that_does_not_fit_the_players_is_kept_and_doubted(video, rounds, backs, options, code):
    [scored] = rounds("count", video(deal(backs)), *options)
    assert (scored["backs"], codes(scored)[code]) == (backs, True)


def test_a_sure_photo_gives_the_first_round_its_total(video, rounds, photo):
    piles = photo("p.png", piles=[("red", 10), ("blue", 10), ("green", 6)])
    first, second = rounds("count", video(deal(CENTRE), deal({"green-pump": 2, "blue-plow": 2})), "--piles", piles)
    assert (codes(first), codes(second)) == ({}, UNCHECKED)


@pytest.mark.parametrize(
    ("top", "expected"), [(6, {"unsure-face": False}), (9, {"unsure-face": True, "count-mismatch": True})]
)
def test_a_doubtful_photo_is_only_compared(video, rounds, photo, top, expected):
    piles = photo(
        "p.png", piles=[("red", 10), ("blue", 10), ("green", top)], warnings=[Doubt("unsure-face", "?", (2,))]
    )
    [scored] = rounds("count", video(deal(CENTRE)), "--piles", piles)
    assert codes(scored) == expected


def test_the_leftovers_can_be_the_next_deal(video, rounds):
    deals = [deal(CENTRE), deal({"green-pump": 3, "red-carriage": 10}), deal(CENTRE)]
    deals += [deal({"blue-plow": 3}, peeping=0.9), deal(CENTRE)]
    first, second, third = rounds("count", video(*deals), "--then-leftovers", "--left", "pump=4")
    assert [score[2:] for score in scores(first)] == [(17, 4, 9), (0, 10, -20), (9, 0, 9)]
    assert codes(first) == UNCHECKED | {"no-centre-cards": True}
    assert (codes(second)["unsure-deal"], codes(third)["missing-leftovers"]) == (True, True)
    assert (second["warnings"][0]["cards"], second["warnings"][0]["places"]) == ([], [[15, 30]])
    assert [score[3] for score in scores(third)] == [None, None]


@pytest.fixture(scope="module")
def whole_round():
    script = evening(4, players=4, tidy=True, stalled=False, stuck=False, sorters=1)
    return script, [event for _, events in noisy_events(script, noise=Noise.none()) for event in events]


def test_follow_scores_a_round_from_the_players_decks_alone(video, rounds, whole_round):
    script, events = whole_round
    [truth] = script.rounds
    [scored] = rounds("follow", video(events=events), *(f"--player={seat.name}={seat.deck}" for seat in script.seats))
    true = zip(script.seats, truth.centre, truth.blitz_left, strict=True)
    assert scores(scored) == [(seat.name, seat.deck, centre, left, centre - 2 * left) for seat, centre, left in true]
    assert scored["backs"] == {seat.deck: centre for seat, centre in zip(script.seats, truth.centre, strict=True)}
    assert len(scored["plays"]) == scored["centre_cards"] == scored["pile_total"] == sum(truth.centre)
    assert scored["blitz_at"] == pytest.approx(truth.blitz_at, abs=1)
    # The sorting confirms the centre, but says nothing of the Blitz Piles.
    assert (scored["witnesses"], codes(scored)) == (["play", "sorting", "piles"], {"one-witness": True})
    assert [ranges["centre"] for ranges in scored["ranges"].values()] == [[cards, cards] for cards in truth.centre]


def test_a_round_is_sure_once_people_have_counted_their_blitz_cards(video, whole_round):
    script, events = whole_round
    left = {seat.name: cards for seat, cards in zip(script.seats, script.rounds[0].blitz_left, strict=True) if cards}
    [scored] = blitzcam.follow(video(events=events), players={seat.name: seat.deck for seat in script.seats}, left=left)
    assert (scored.warnings, scored.ranges) == ((), {})


def test_follow_with_no_option_takes_the_decks_for_the_players(video, whole_round):
    script, events = whole_round
    [scored] = blitzcam.follow(video(events=events))
    true = zip(script.seats, script.rounds[0].centre, script.rounds[0].blitz_left, strict=True)
    assert {(each.name, each.centre, each.blitz_left) for each in scored.players} == {
        (seat.deck, centre, left) for seat, centre, left in true
    }


def test_follow_uses_a_sorting_alone_and_leaves_the_leftovers_open(video, rounds):
    [scored] = rounds("follow", video(deal(CENTRE)), *PLAYERS)
    assert scores(scored) == [("Anna", "green-pump", 17, None, None), ("Bjørn", "blue-plow", 9, None, None)]
    assert (scored["plays"], codes(scored)) == ([], UNCHECKED)


def test_watch_gives_the_blitz_piles_that_it_saw(video, whole_round):
    script, events = whole_round
    [scored] = blitzcam.watch(video(events=events), seats={seat.name: seat.degrees for seat in script.seats})
    assert tuple(player.blitz_left for player in scored.players) == script.rounds[0].blitz_left


def test_watch_prints_plays_piles_and_players(video, rounds):
    seats = ["--seat", "Anna=Left", "--seat", "Ben=-45", "--seat", "Cor=top"]
    [scored] = rounds("watch", video(played(90, None, 315), played()), *seats, "--left", "ben=2")
    assert scored["plays"][1] == {"time": 1.8, "colour": "red", "number": 2, "pile": 0, "player": None, "sure": False}
    assert (scored["piles"], scored["centre_cards"]) == ([{"colour": "red", "height": 3}], 3)
    assert scores(scored) == [("Anna", None, 1, None, None), ("Ben", None, 1, 2, -3), ("Cor", None, 0, None, None)]


def test_without_seats_the_sides_that_played_are_the_players(video, rounds):
    first, second = rounds("watch", video(played(180, 90, 180), played(270, 270)), "--left", "bottom=10")
    assert [score[:4:2] for score in scores(first)] == [("bottom", 0), ("left", 1), ("top", 2)]
    assert (scores(second), codes(second)) == ([("right", None, 2, None, None)], {"one-witness": True})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("count --player A=nope", "No deck is called"),
        ("count --player A=green-pump --player B=green-pump", "can't both"),
        ("count --player A=pump --left B=1", "No player is called 'B'"),
        ("count --player A=green-pump --left A=1 --left pump=2", "twice"),
        ("count --left Anna=1", "'Anna'"),
        ("count --left pump=11", "0 to 10"),
        ("follow --player A=pump --blitz-pile B=12", "not among the players"),
        ("follow --player A=pump --blitz-pile A=0", "1 to 30"),
        ("follow --player A=pump --blitz-pile A=35", "1 to 30"),
        ("follow --player A=green-pump --blitz-pile A=5 --left pump=6", "0 to 5"),
        ("follow --player A=pump --seat B=left --seat a=90", "same seat"),
        ("follow --left Anna=1", "'Anna'"),
        ("watch --seat A=middle", "bottom, left, top, right or degrees"),
        ("watch --seat A=nan", "or degrees"),
        ("watch --seat A", "not a name and a side"),
        ("watch --seat A=left --seat B=450", "same seat"),
        ("watch --seat A=left --left B=1", "No player is called 'B'"),
        ("watch --left Anna=1", "bottom, left, top and right"),
        ("watch --left top=-1", "0 to 10"),
        ("watch rtsp://anna:s3cret@cam/live", "rtsp://***@cam/live"),
    ],
)
def test_a_wrong_call_is_refused_before_the_source_is_looked_at(run, call, cause):
    command, *options = call.split()
    status, out, err = run(command, "missing.mp4", *options)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_film_whose_cards_are_too_small_is_refused_at_its_first_cards(video, run):
    seen = []
    path = video(events=[replace(VIEW, card_px=34), *deal(CENTRE)], at_frame=seen.append)
    status, out, err = run("follow", path)
    assert (status, out, seen) == (1, "", [0])
    assert "a.avi: the film is too small: its cards are 34 pixels long" in err


def test_an_unusable_source_gets_one_line(run):
    assert run("count", "missing.mp4") == (1, "", "blitzcam: missing.mp4: there is no such file.\n")


def test_a_video_that_is_cut_short_keeps_the_round(video, run):
    path = video(deal(CENTRE))
    path.write_bytes(path.read_bytes()[:-2000])
    status, out, err = run("count", path, "--json")
    assert (status, json.loads(out)["backs"], codes(json.loads(out))["video-cut-short"]) == (1, CENTRE, True)
    assert "truncated" in err.splitlines()[-1]


def fake_source(monkeypatch, frames, live, damage=(), fault=None):
    def read(feed):
        feed.damage += damage
        for index in frames:
            feed.put(Frame(np.zeros((4, 4, 3), np.uint8), index / FPS))
        if fault:
            raise UnusableError(fault)

    monkeypatch.setattr("blitzcam.vision.io.feed.LONGEST_WAIT_S", 60)
    monkeypatch.setattr(sources, "open_source", lambda source: sources.Feed("camera 0", read, live))


def test_a_camera_that_is_unplugged_keeps_the_round(video, monkeypatch):
    video(played(180, 180))
    fake_source(monkeypatch, range(12), live=True, fault="unplugged")
    watched = blitzcam.watch(0)
    scored = next(watched)
    assert (scored.players, scored.needs_review) == ((blitzcam.VideoScore("top", None, 2, None),), True)
    with pytest.raises(blitzcam.SourceError, match="camera 0: unplugged"):
        next(watched)


def test_damage_is_a_warning_of_the_round_that_it_falls_in(video, monkeypatch):
    video(*[played(180, 180, 180) for _ in range(3)])
    fake_source(monkeypatch, range(60 * FPS), live=False, damage=[30])
    others = [[doubt.code for doubt in each.warnings if doubt.code != "one-witness"] for each in blitzcam.watch("a")]
    assert others == [[], ["damaged-video"], []]


def test_damage_after_the_last_picture_is_reported(video, monkeypatch):
    video(played(180, 180, 180))
    fake_source(monkeypatch, range(4 * FPS), live=False, damage=[4 - 1 / FPS])
    assert [each.warnings[-1].code for each in blitzcam.watch("a")] == ["damaged-video"]


@pytest.mark.parametrize("live", [True, False])
def test_ctrl_c_prints_the_round_so_far(video, rounds, monkeypatch, live):
    video(deal(CENTRE), deal(CENTRE), at_frame=lambda time: time == 12 and signal.raise_signal(signal.SIGINT))
    fake_source(monkeypatch, range(11 * FPS, 14 * FPS), live)
    before = signal.getsignal(signal.SIGINT)
    [scored] = rounds("count", "0")
    assert (scored["backs"], "video-cut-short" in codes(scored)) == (CENTRE, not live)
    assert signal.getsignal(signal.SIGINT) is before


def test_people_get_a_table_and_sparse_totals(video, run, monkeypatch):
    monkeypatch.setattr(terminal, "LOG_EVERY_S", 0)
    status, out, err = run("count", video(deal(CENTRE)), *PLAYERS, "--left", "Anna=3")
    assert (status, err.splitlines()[-1]) == (0, "26 cards: Anna 17 (3 left), Bjørn 9")
    assert out.strip().splitlines() == [
        "Player  Deck        Centre  Blitz left  Points",
        "Anna    green-pump      17           3      11",
        "Bjørn   blue-plow        9           -       -",
        "",
        "May be  Centre    Blitz left  Points",
        "Anna    16 to 18  3           10 to 12",
        "Bjørn   8 to 10   -           -",
        "",
        "NEEDS REVIEW",
        "- Only the sorting gave the centre cards. Check them, or show the piles first.",
        "",
        "Note",
        "- The piles weren't seen, so a card that the camera missed goes unnoticed.",
    ]


def test_a_terminal_gets_one_line_that_is_cleared(video, run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, out, err = run("watch", video(played(180, None)))
    line = "2 cards: top 1, unknown 1"
    assert err.endswith(f"\r{line}\r{' ' * len(line)}\r")
    assert "\n" not in err
    assert out.startswith("Player  Centre  Blitz left  Points\ntop")
