"""Whole rounds of simulated events."""

from itertools import groupby

import pytest

from blitzcam.datasets.video.simulation import evening, noisy_events
from blitzcam.datasets.video.simulation.grading import follow_events, grade_all, setup_for
from blitzcam.datasets.video.simulation.measuring import SETS
from blitzcam.datasets.video.simulation.readings import Noise
from blitzcam.video.following import Follower

PLAIN = {"players": 3, "tidy": True, "stalled": False, "stuck": False, "sorters": 1}


def graded(script, mode="follow"):
    return grade_all(script, follow_events(setup_for(script, mode), noisy_events(script, noise=Noise.none())))


def test_the_phases_come_in_order_and_nothing_of_a_round_is_kept_beyond_the_next():
    script = evening(4, rounds=3, **PLAIN)
    follower, phases, kept = Follower(setup_for(script)), [], []
    for time, events in noisy_events(script, noise=Noise.none()):
        if follower.read(events, time):
            kept.append(len(follower._rounds._history.places))
        phases.append(follower.phase)
    assert [phase for phase, _ in groupby(phases)][:15] == ["deal", "play", "blitz", "gathering", "sorting"] * 3
    assert max(kept) < 20


@pytest.mark.parametrize(
    "habits",
    [{"stacked": True, "rows_stay": True}, {"game": "ligretto", "blitz_pile": 12}, {"players": 6, "sorters": 2}],
    ids=str,
)
def test_a_round_is_exact_and_its_end_is_noticed(habits):
    marks = graded(evening(5, **PLAIN | habits))
    assert (marks["exact"], marks["noticed"], marks["extra"]) == (1, 1, 0)


def test_a_pile_that_comes_up_in_order_in_a_face_up_pack_is_no_new_round():
    marks = graded(evening(1056, stacked=True, rows_stay=True, dealt=False))
    assert (marks["sure centres"], marks["centres exact"], marks["extra"]) == (1, 1, 0)


def test_the_sorting_is_never_required():
    marks = graded(evening(5, rounds=2, sorted_in_view=False, **PLAIN), "watch")
    assert (marks["exact"], marks["extra"]) == (2, 0)


def test_a_stalled_round_has_no_blitz():
    script = evening(5, **PLAIN | {"stalled": True})
    [followed] = follow_events(setup_for(script), noisy_events(script, noise=Noise.none()))
    assert (followed.noticed_at, [player.blitz_left for player in followed.final.players]) == (
        None,
        list(script.rounds[0].blitz_left),
    )


def test_the_total_reveals_two_cards_that_were_sorted_as_one():
    script = evening(7, **PLAIN | {"stuck": True})
    stuck = next(move for move in script.moves if move.kind == "sort" and len(move.cards) == 2)
    assert stuck.cards[0].deck == stuck.cards[1].deck
    assert graded(script)["exact"] == 1


@pytest.mark.parametrize(
    ("seed", "noise"),
    [
        pytest.param(2111, Noise.none(), id="a slow sorting onto stacks that lie apart"),
        pytest.param(2007, Noise.none(), id="the last card finishes a pile, which is put aside"),
        pytest.param(2107, Noise.none(), id="the cards of a row lie askew"),
        pytest.param(2058, Noise.none(), id="a Blitz Pile is counted out face up"),
        pytest.param(2075, Noise.none(), id="a Blitz Pile shows the same top twice"),
        pytest.param(2189, None, id="gaps are left in the rows just before the call"),
        pytest.param(2109, None, id="the sorting must choose the seating"),
    ],
)
def test_an_untidy_round_is_exact(seed, noise):
    script = SETS["whole"][1](seed)
    assert grade_all(script, follow_events(setup_for(script), noisy_events(script, seed, noise=noise)))["exact"] == 1
