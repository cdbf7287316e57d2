from collections import Counter
from itertools import islice, pairwise

import cv2
import numpy as np
import pytest

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.video import endurance
from blitzcam.datasets.video.__main__ import main
from blitzcam.datasets.video.arms import COVERED
from blitzcam.datasets.video.films import KINDS, cached_video, film, write_video
from blitzcam.datasets.video.labels import read_labels, write_labels
from blitzcam.datasets.video.motion import ANGLE
from blitzcam.datasets.video.painting import StagePainter
from blitzcam.datasets.video.stage import FPS
from blitzcam.game.cards import COLOURS

SMALL = (800, 560)
PLAIN = Setting("dark wood", "even")
HUES = {"red": 355, "blue": 212, "green": 135, "yellow": 55}


def unlit(made, *times):
    painter = StagePainter(np.random.default_rng(0), made.stage)
    return [painter.paint(made.stage.moments[round(time * FPS)]) for time in times]


def bare(made, *times):
    """Without the arms, which hide what they have just put down."""
    made.stage.arms = []
    return unlit(made, *times)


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
    for one, two in zip(islice(first, 40), islice(again, 40), strict=True):
        assert one.time == two.time
        assert np.array_equal(one.bgr, two.bgr)


@pytest.mark.parametrize("kind", KINDS)
def test_a_full_video_keeps_to_the_stated_conditions(kind, tmp_path):
    labels = film(kind, 1005).labels
    assert labels.conditions.size_wh == (1280, 720)
    assert labels.conditions.card_px >= 70
    assert labels.conditions.tilt_degrees <= 35
    assert 40 <= (len(labels.rounds[0].plays) if kind == "watch" else labels.total) <= 100
    write_labels(tmp_path / "labels.json", labels)
    assert read_labels(tmp_path / "labels.json") == labels


@pytest.mark.parametrize("seed", range(3))
def test_the_hands_leave_when_the_labels_say(seed):
    made = film("live", seed, cards=10, backs=False, size_wh=SMALL, setting=PLAIN)
    left = made.labels.hands_left
    before, after, last = unlit(made, left - 0.2, left + 0.1, left + 2.5)
    assert changed(before, last).sum() > 500
    assert changed(after, last).sum() < 50
    assert [colour_at(last, pile.at) for pile in made.labels.piles] == [pile.colour for pile in made.labels.piles]
    assert sum(pile.height for pile in made.labels.piles) == made.labels.total == 10


def test_a_back_lands_where_and_when_the_labels_say():
    made = film("count", 2, cards=10, dealers=2, mistakes=0, nudged=False, cleared=False, setting=PLAIN)
    assert Counter(landing.deck for landing in made.labels.landings) == made.labels.backs
    for landing in made.labels.landings:
        before, after, later = bare(made, landing.time - 0.27, landing.time, landing.time + 1 / FPS)
        assert round_about(changed(before, after), landing.at, 70).sum() > 50
        assert np.median(round_about(after, landing.at).max(axis=2)) > 130
        assert round_about(changed(after, later), landing.at).sum() == 0


def test_a_card_on_the_wrong_stack_is_moved_and_counts_once():
    made = film("count", 5, cards=30, dealers=3, mistakes=3, cleared=False)
    labels = made.labels
    wrong = [(landing.deck, landing.stack) for landing in labels.landings if landing.deck != landing.stack]
    moved = [(landing.deck, landing.moved_from) for landing in labels.landings if landing.moved_from]
    assert sorted(wrong) == sorted(moved)
    assert len(moved) == 3
    assert Counter(card.card.deck for card in made.stage.lying if card.until == np.inf) == labels.backs
    for deck in labels.backs:
        times = [made.stage.moments[round(each.time * FPS)] for each in labels.landings if each.stack == deck]
        assert all(later - earlier > 0.25 for earlier, later in pairwise(times))


def test_each_play_shows_at_its_pixel_even_after_a_nudge():
    made = film("watch", 1, cards=12, nudged=True, misplays=0, own_piles=True, setting=PLAIN)
    plays = made.labels.rounds[0].plays
    assert plays[0].time < made.labels.conditions.nudges[0] < plays[-1].time
    pictures = bare(made, *(play.time for play in plays))
    assert [colour_at(picture, play.at) for picture, play in zip(pictures, plays, strict=True)] == [
        play.colour for play in plays
    ]


def test_an_arm_comes_from_its_seat():
    seats = {"Ann": 0.0, "Ben": 90.0, "Cy": 180.0, "Di": 270.0}
    edges = {"Ann": np.s_[-1], "Ben": np.s_[:, 0], "Cy": np.s_[0], "Di": np.s_[:, -1]}
    made = film("watch", 2, cards=60, seats=seats, own_piles=False, nudged=False, setting=Setting("white", "even"))
    plays = made.labels.rounds[0].plays[:14]
    arms = dict(zip(seats, np.reshape(made.stage.arms, (4, 2)), strict=True))
    assert len({play.player for play in plays}) == 4
    crossed = []
    for play in plays:
        made.stage.arms = list(arms[play.player])
        outline = changed(*unlit(made, play.time), *bare(made, play.time))
        crossed.append(max(edges, key=lambda name: outline[edges[name]].sum()))
        assert round_about(outline, play.at, 60).any()
    # A bent elbow may cross the next side of the frame, but no arm crosses the far one.
    apart = [
        abs((seats[edge] - seats[play.player] + 180) % 360 - 180) for edge, play in zip(crossed, plays, strict=True)
    ]
    assert max(apart) <= 90
    assert apart.count(0) >= 0.8 * len(plays)


def test_only_the_plays_stay_on_the_table_and_two_rounds_are_cleared():
    made = film("watch", 3, cards=30, rounds=2, late_arms=3, misplays=2, own_piles=False, nudged=False, cleared=True)
    for true in made.labels.rounds:
        assert (len(true.late_arms), len(true.misplays)) == (3, 2)
        moment = made.stage.moments[round(true.cleared[0] * FPS)]
        lying = Counter((c.card.colour, c.card.number) for c in made.stage.lying if c.since <= moment < c.until)
        assert lying == Counter((play.colour, play.number) for play in true.plays)
        for index, pile in enumerate(true.piles):
            assert [play.number for play in true.plays if play.pile == index] == list(range(1, pile.height + 1))
    first, *emptied = unlit(made, 0, *(true.cleared[1] + 0.1 for true in made.labels.rounds))
    assert not any(changed(first, picture).any() for picture in emptied)


def test_repainting_only_what_changed_gives_the_whole_picture():
    made = film("count", 1, cards=6, piles_first=True, cleared=False, size_wh=SMALL)
    times = np.arange(made.labels.conditions.frames)[::4] / FPS
    painter = StagePainter(np.random.default_rng(0), made.stage)
    for time in times:
        stepwise = painter.paint(time)
    # A painter that is aimed afresh forgets its still picture, and keeps its sprites.
    made.stage.nudge(times[-1] + 1)
    painter.paint(times[-1] + 2)
    assert np.array_equal(stepwise, painter.paint(times[-1]))


def test_a_hand_hides_part_of_the_card_that_it_brings():
    stage = film("watch", 4, cards=30, misplays=0, late_arms=0).stage
    grips = [(arm, held.track.last) for arm in stage.arms for held in arm.held]
    shares = [arm.covered(grip[None, :2], grip[ANGLE])[0] for arm, grip in grips]
    assert COVERED[0] - 0.06 < min(shares) < 0.25
    assert 0.4 < max(shares) < COVERED[1] + 0.06


@pytest.mark.parametrize("suffix", [".mp4", ".mjpeg"])
def test_a_written_video_has_its_frames(tmp_path, suffix):
    frames = list(islice(film("live", 0, cards=4, size_wh=SMALL), 6))
    write_video(tmp_path / f"clip{suffix}", frames)
    capture = cv2.VideoCapture(str(tmp_path / f"clip{suffix}"))
    for frame in frames:
        assert cv2.absdiff(capture.read()[1], frame.bgr).mean() < 8
    assert not capture.read()[0]


@pytest.mark.parametrize(
    ("kind", "choices", "words"),
    [
        ("photo", {}, "no kind of video"),
        ("live", {"cards": 0}, "1 to 160 cards"),
        ("watch", {"seats": {"Ann": 0}}, "2 to 12 players"),
        ("count", {"cards": 4, "size_wh": (160, 120)}, "don't fit"),
        ("count", {"cards": 2, "dealers": 3}, "dealers"),
    ],
)
def test_an_impossible_video_is_refused(kind, choices, words):
    with pytest.raises(ValueError, match=words):
        film(kind, 0, **choices)


def test_the_commands_measure_a_cached_video(tmp_path, capsys):
    made, video = film("live", 0, cards=5, backs=False, size_wh=SMALL), tmp_path / "videos" / "live-0.mp4"
    video.parent.mkdir()
    write_video(video, islice(made, 12))
    write_labels(video.with_suffix(".json"), made.labels)
    assert cached_video(video.parent, "live", 0, Library()) == video
    assert endurance.main(["live", "--minutes", "0.02", "--out", str(tmp_path)]) == 0
    assert capsys.readouterr().out.count(" MB ") == 12
    assert main(["live", "--count", "1", "--out", str(tmp_path)]) == 1
    assert "Delete the file" in capsys.readouterr().err
    write_video(video, made)
    assert main(["live", "--count", "1", "--out", str(tmp_path)]) == 0
    assert "live, 1 rendered videos:\n  taken within 1.5 s and exact: " in capsys.readouterr().out
