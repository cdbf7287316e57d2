from dataclasses import replace

import pytest

from blitzcam.datasets.video.grading import grade
from blitzcam.datasets.video.labels import (
    Conditions,
    CountLabels,
    Landing,
    LiveLabels,
    TruePile,
    TruePlay,
    TrueRound,
    WatchLabels,
)
from blitzcam.datasets.video.running import Run, worst_lag
from blitzcam.game.doubts import Doubt
from blitzcam.game.piles import DutchPile
from blitzcam.vision.live.results import Deal, Play, Still, Watched, WatchedPile
from blitzcam.vision.table import Table

CONDITIONS = Conditions((1280, 720), 300, ("green-pump", "blue-plow"), "felt", "even", 0, 80, ())
FLAG = Doubt("unsure", "Look.")
PILES = (TruePile("red", 2, (100, 100)), TruePile("red", 1, (400, 100)))
PLAYS = (
    TruePlay(1, "red", 1, 0, "Ann", (100, 100)),
    TruePlay(2, "red", 1, 1, "Ben", (400, 100)),
    TruePlay(3, "red", 2, 0, "Ann", (100, 100)),
)
ROUND = TrueRound(PLAYS, PILES, (), (), None)
# The piles are listed the other way round, since only their places tell them apart.
SEEN = Watched(
    tuple(Play(play.time, play.colour, play.number, 1 - play.pile, play.player) for play in PLAYS),
    tuple(WatchedPile(pile.colour, pile.height, (pile.at,) * 4) for pile in PILES[::-1]),
    (),
    None,
)


def still(heights, warnings=()):
    return Still(None, "piles", Table("", (1280, 720), (), tuple(DutchPile("red", h, 0) for h in heights), warnings))


@pytest.mark.parametrize(
    ("taken", "hits", "words"),
    [
        ([(4.5, still([1, 2]))], [1, 0, 0], ""),
        ([(4.5, still([1, 2], (FLAG,)))], [1, 0, 1], "flagged: unsure"),
        ([(4.6, still([1, 2]))], [0, 0, 0], "1.6 s after"),
        ([(2, still([1, 2])), (4, still([1, 2]))], [0, 0, 0], "1.0 s before"),
        ([(4, still([3]))], [0, 1, 0], "red 3: 1 for 0"),
        ([(4, still([3], (FLAG,)))], [0, 0, 0], "red 2: 0 for 1"),
        ([], [0, 0, 0], "never taken"),
    ],
)
def test_a_live_reading_must_be_exact_and_in_time(taken, hits, words):
    marks = grade(LiveLabels(CONDITIONS, "piles", 3, PILES, {}, 3), Run(taken))
    assert list(marks.hits.values()) == hits
    assert bool(marks.failures) == bool(words)
    assert words in " ".join(failure.what for failure in marks.failures)


@pytest.mark.parametrize(
    ("counts", "warnings", "hits", "times"),
    [
        ([1, 2, 3], (), [1, 0, 0, 1], []),
        ([1, 2, 3], (replace(FLAG, needs_review=False),), [1, 0, 0, 1], []),
        ([1, 1, 2], (), [0, 1, 0, 1], [2]),
        ([1, 3, 4], (FLAG,), [0, 0, 0, 1], [2.5, 3]),
    ],
)
def test_a_wrong_count_is_traced_to_its_moment(counts, warnings, hits, times):
    landings = tuple(Landing(time, "blue-plow", "blue-plow", 0, (9, 9)) for time in (1, 2, 3))
    running = [(time + 1.5, {"blue-plow": cards}) for time, cards in enumerate(counts)]
    deal = Deal(running[-1][1], (), still([1, 2]), 3, warnings, None)
    marks = grade(CountLabels(CONDITIONS, PILES, landings, {"blue-plow": 3}, 3, 1, 0, None), Run([], deal, running))
    assert list(marks.hits.values()) == hits
    assert [failure.time for failure in marks.failures] == times


@pytest.mark.parametrize(
    ("seen", "hits"),
    [
        (SEEN, [1, 3, 0, 0, 0]),
        (replace(SEEN, warnings=(FLAG,)), [1, 3, 0, 0, 1]),
        (replace(SEEN, plays=(*SEEN.plays[:2], replace(SEEN.plays[2], player="Ben"))), [1, 2, 0, 1, 0]),
        (
            replace(SEEN, plays=(*SEEN.plays[:2], replace(SEEN.plays[2], player=None)), warnings=(FLAG,)),
            [1, 2, 0, 0, 0],
        ),
        (replace(SEEN, plays=(*SEEN.plays, SEEN.plays[2])), [1, 3, 1, 1, 0]),
        (Watched((), (), (), None), [0, 0, 0, 1, 0]),
    ],
)
def test_a_watched_round_is_graded_play_by_play(seen, hits):
    marks = grade(WatchLabels(CONDITIONS, {"Ann": 0, "Ben": 180}, False, (ROUND,)), Run([], seen))
    assert list(marks.hits.values()) == hits
    assert marks.chances["plays given to the right player"] == 3
    assert bool(marks.failures) == (seen != SEEN)


def test_each_of_two_rounds_has_its_own_result():
    second = replace(ROUND, plays=tuple(replace(play, time=play.time + 10) for play in PLAYS))
    labels = WatchLabels(CONDITIONS, {"Ann": 0, "Ben": 180}, False, (replace(ROUND, cleared=(5, 7)), second))
    assert not grade(labels, Run([(8, SEEN)], SEEN)).failures
    assert grade(labels, Run([], SEEN)).hits["final piles exact"] == 1


def test_slow_frames_add_up_to_lag():
    assert worst_lag([(0, 0.3), (0.1, 0.3), (0.2, 0.01), (5, 0.4)]) == pytest.approx(0.5)
