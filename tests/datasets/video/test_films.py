"""The labels agree with the pictures, and the documented choices are kept."""

from collections import Counter
from itertools import islice

import av
import cv2
import numpy as np
import pytest

from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.video.films import KINDS, film, write_video
from blitzcam.datasets.video.labels import read_labels, write_labels
from blitzcam.datasets.video.simulation.habits import PLAYING_HABITS, SORTING_HABITS
from blitzcam.game.cards import COLOURS

SMALL = (800, 560)
PLAIN = Setting("dark wood", "even")
HUES = {"red": 355, "blue": 212, "green": 135, "yellow": 55}


def moment(made, time):
    return made.stage.moments[round(time * made.labels.conditions.fps)]


def bare(made, *times):
    """Without the arms, which hide what they have just put down."""
    painter, moments = made.painter(), [moment(made, time) for time in times]
    return [painter.still(at, made.stage.motion.legs_at(at)).copy() for at in moments]


def lying(made, time):
    return [leg for leg in made.stage.motion.legs_at(moment(made, time)) if leg.lies]


def round_about(picture, at, reach=24):
    return picture[at[1] - reach : at[1] + reach, at[0] - reach : at[0] + reach]


def colour_at(picture, at):
    hue, saturation, value = cv2.cvtColor(round_about(picture, at), cv2.COLOR_BGR2HSV).reshape(-1, 3).T
    hues = hue[(saturation > 90) & (value > 105)] * 2.0
    return max(COLOURS, key=lambda colour: (np.abs((hues - HUES[colour] + 180) % 360 - 180) < 30).sum())


def changed(first, second):
    return (cv2.absdiff(first, second) > 25).any(axis=2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_makes_one_video(kind):
    first, again, other = (film(kind, seed, cards=4, size_wh=SMALL) for seed in (3, 3, 4))
    assert first.labels == again.labels != other.labels
    for one, two in zip(islice(first, 25), islice(again, 25), strict=True):
        assert one.time == two.time
        assert np.array_equal(one.bgr, two.bgr)


@pytest.mark.parametrize("kind", KINDS)
def test_a_full_video_keeps_to_the_stated_conditions(kind, tmp_path):
    labels = film(kind, 1005, cards=45).labels
    assert (labels.conditions.size_wh, labels.conditions.fps) == ((1280, 720), 30)
    assert labels.conditions.tilt_degrees <= 35
    assert (len(labels.rounds[0].plays) if kind == "watch" else labels.total) == 45
    write_labels(tmp_path / "labels.json", labels)
    assert read_labels(tmp_path / "labels.json") == labels


@pytest.mark.parametrize("seed", range(2))
def test_the_hands_leave_when_the_labels_say(seed):
    made = film("live", seed, cards=10, backs=False, size_wh=SMALL, setting=PLAIN)
    left, painter = made.labels.hands_left, made.painter()
    before, after, last = (painter.paint(moment(made, time)) for time in (left - 0.2, left + 0.3, left + 2.5))
    assert changed(before, last).sum() > 500
    assert changed(after, last).sum() < 50
    assert [colour_at(last, pile.at) for pile in made.labels.piles] == [pile.colour for pile in made.labels.piles]
    assert sum(pile.height for pile in made.labels.piles) == made.labels.total == 10


@pytest.mark.parametrize("tilt", [10, 68])
def test_a_back_lands_where_and_when_the_labels_say(tilt):
    choices = {"dealers": 1, "mistakes": 0, "nudged": True, "cleared": False, "piles_first": False, "habits": ["toss"]}
    made = film("count", 2, cards=8, setting=PLAIN, tilt_degrees=tilt, **choices)
    landings = made.labels.landings
    assert Counter(landing.deck for landing in landings) == made.labels.backs
    for count, (landing, picture) in enumerate(
        zip(landings, bare(made, *(each.time for each in landings)), strict=True)
    ):
        assert (len(lying(made, landing.time - 0.1)), len(lying(made, landing.time))) == (count, count + 1)
        assert np.median(round_about(picture, landing.at, 10).max(axis=2)) > 130


@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_habits_each_card_ends_face_down_on_its_own_stack(seed):
    habits = [habit for habit in SORTING_HABITS if seed % 2 or habit not in ("face-up", "table-pack", "to-owners")]
    made = film(
        "count", seed, cards=30, players=2 + seed % 2, dealers=1 + seed % 2, mistakes=2, cleared=False, habits=habits
    )
    labels, cards = made.labels, lying(made, (made.labels.conditions.frames - 1) / 30)
    assert Counter(leg.card.deck for leg in cards) == labels.backs
    for one in cards:
        assert one.end[4] == np.pi
        assert min((o for o in cards if o is not one), key=lambda o: np.hypot(*(o.end - one.end)[:2])).card.deck in (
            labels.backs if labels.backs[one.card.deck] == 1 else [one.card.deck]
        )
    assert Counter(landing.deck for landing in labels.landings if not landing.wrong) == labels.backs
    wrong = sorted(landing.stack for landing in labels.landings if landing.wrong)
    assert wrong == sorted(lift.stack for lift in labels.lifts) != []
    assert labels.tidyings


@pytest.mark.parametrize(
    ("kind", "choices"),
    [("count", {"cards": 12, "habits": SORTING_HABITS}), ("watch", {"cards": 12, "habits": PLAYING_HABITS})],
)
def test_no_card_or_hand_jumps(kind, choices):
    motion = (made := film(kind, 1, cleared=True, **choices)).stage.motion
    times = np.arange(0, made.stage.script.seconds, 0.02)
    cards = np.array([[motion.pose(leg, time)[:3] for leg in motion.legs_at(time)] for time in times])
    hands = np.array([[path.state(time)[:3] for path in motion.hands.values()] for time in times])
    for way in (cards, hands):
        assert 5 < np.linalg.norm(np.diff(way, axis=0), axis=2).max() < 100


def test_each_play_shows_at_its_pixel_even_after_a_nudge():
    made = film("watch", 1, cards=12, nudged=True, cleared=False, misplays=0, own_piles=True, habits=(), setting=PLAIN)
    plays = made.labels.rounds[0].plays
    assert plays[0].time < made.labels.conditions.nudges[0] < plays[-1].time
    pictures = bare(made, *(play.time for play in plays))
    assert [colour_at(picture, play.at) for picture, play in zip(pictures, plays, strict=True)] == [
        play.colour for play in plays
    ]


def test_an_arm_comes_from_its_seat():
    edges = {"bottom": np.s_[-1], "left": np.s_[:, 0], "top": np.s_[0], "right": np.s_[:, -1]}
    made = film(
        "watch", 2, cards=12, own_piles=False, late_arms=0, nudged=False, habits=(), setting=Setting("white", "even")
    )
    painter, plays = made.painter(), made.labels.rounds[0].plays
    assert len({play.player for play in plays}) >= 3
    at_rest = painter.paint(0)
    for play in plays:
        # A tossed card flies on alone.
        at = moment(made, play.time - 0.2)
        outline = changed(painter.paint(at), at_rest)
        assert outline[edges[play.player]].sum() > 30


def test_a_watched_film_has_its_seats_and_is_cleared_after_each_round():
    seats = {"Ann": 10, "Bo": 160, "Cy": 205, "Di": 270}
    made = film("watch", 3, seats=seats, cards=9, rounds=2, own_piles=False, nudged=False, cleared=True, tilt_degrees=0)
    assert made.labels.seats == pytest.approx(seats, abs=12)
    for true in made.labels.rounds:
        assert len(true.plays) == 9
        for time, there in ((true.gathered_at - 0.1, True), (true.ended_at - 3, False)):
            assert any(np.abs(leg.end[:2]).max() < 150 for leg in lying(made, time)) == there


def test_a_whole_round_shows_its_plays_and_empties_a_blitz_pile(tmp_path):
    made = film(
        "follow", 1, setting=PLAIN, fps=15, players=3, blitz_pile=4, stalled=False, until="sorted", game="dutch-blitz"
    )
    [true] = made.labels.rounds
    assert Counter(play.player for play in true.plays) == +Counter(true.centre)
    assert 0 in true.blitz_left.values()
    assert true.began_at < true.blitz_at < true.gathered_at < true.sorted_at < made.labels.conditions.frames / 15
    pictures = bare(made, *(play.time for play in true.plays))
    assert [colour_at(picture, play.at) for picture, play in zip(pictures, true.plays, strict=True)] == [
        play.colour for play in true.plays
    ]
    write_labels(tmp_path / "labels.json", made.labels)
    assert read_labels(tmp_path / "labels.json") == made.labels


def test_mending_the_still_picture_gives_the_whole_picture():
    made = film("count", 1, cards=8, piles_first=True, mistakes=1, cleared=False, nudged=False, size_wh=SMALL)
    times = np.arange(0, made.labels.conditions.frames, 4) / 30
    assert np.array_equal(bare(made, *times)[-1], bare(made, times[-1])[0])


@pytest.mark.parametrize(("suffix", "fps"), [(".mp4", 30), (".mp4", 7.5), (".mjpeg", 30)])
def test_a_written_video_has_its_frames(tmp_path, suffix, fps):
    frames = list(islice(film("live", 0, cards=4, size_wh=SMALL, fps=fps), 6))
    write_video(tmp_path / f"clip{suffix}", frames)
    with av.open(tmp_path / f"clip{suffix}") as container:
        for frame, read in zip(frames, container.decode(video=0), strict=True):
            assert cv2.absdiff(read.to_ndarray(format="bgr24"), frame.bgr).mean() < 8
            assert suffix == ".mjpeg" or read.time == pytest.approx(frame.time)


@pytest.mark.parametrize(
    ("kind", "choices", "words"),
    [
        ("photo", {}, "no kind of video"),
        ("live", {"cards": 0}, "1 to 160 cards"),
        ("watch", {"seats": {"Ann": 0}}, "2 to 12 players"),
        ("count", {"cards": 4, "size_wh": (80, 60)}, "don't fit"),
        ("count", {"cards": 2, "dealers": 3}, "dealers"),
        ("count", {"cards": 2, "habits": ["juggle"]}, "no habit"),
        ("count", {"cards": 2, "faults": ["fog"]}, "no camera fault"),
        ("count", {"cards": 2, "tilt_degrees": 80}, "0 to 68"),
        ("count", {"fps": 0}, "frames a second"),
    ],
)
def test_an_impossible_video_is_refused(kind, choices, words):
    with pytest.raises(ValueError, match=words):
        film(kind, 0, **choices)
