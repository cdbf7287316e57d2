from dataclasses import replace
from math import inf

import pytest

from blitzcam.datasets.evaluation.video.grading import grade
from blitzcam.datasets.evaluation.video.running import Run, worst_lag
from blitzcam.datasets.evaluation.video.truth import KnownPlay, RoundTruth, Truth
from blitzcam.game.doubts import Doubt
from blitzcam.game.rounds import VideoScore
from blitzcam.vision.rounds.results import CountedRound, FollowedRound, Play, WatchedPile, WatchedRound

FLAG = (Doubt("video-gap", "Cards may have been missed."),)
DECKS = {"Anna": "green-pump", "Ben": "blue-plow"}
PLAYS = (KnownPlay("red", 1, "Anna", 2), KnownPlay("red", 1, "Ben", 6), KnownPlay("red", 2, "Anna", 9))
TRUE = RoundTruth(
    {"Anna": 2, "Ben": 1},
    {"Anna": 0, "Ben": 4},
    piles=(("red", 2), ("red", 1)),
    plays=PLAYS,
    blitz_at=9,
    first_card_at=2,
)
SCORES = (VideoScore("Anna", "green-pump", 2, 0), VideoScore("Ben", "blue-plow", 1, 4))
SEEN = tuple(Play(play.time, play.colour, play.number, 0, play.player, True) for play in PLAYS)
PILES = (WatchedPile("red", 2), WatchedPile("red", 1))
RIGHT = FollowedRound(SCORES, SEEN, PILES, {}, 3, (), "blitz", 0, 9, 20, 1, {})


def shares(truth, ended, so_far=()):
    marks = grade(truth, Run(list(ended), list(so_far), [(60, 0)]))
    return {measure: (marks.hits[measure], chances) for measure, chances in marks.chances.items()}


def followed(final=RIGHT, at_blitz=RIGHT, noticed=10, true=TRUE):
    so_far = [(3, replace(RIGHT, blitz_at=None)), (noticed, at_blitz)]
    return shares(Truth("follow", DECKS, rounds=(true,)), [(inf, final)], so_far)


@pytest.mark.parametrize(
    ("results", "exact", "silent", "needless"),
    [
        ([(3, ())], 1, 0, 0),
        ([(3, FLAG)], 1, 0, 1),
        ([(3, (Doubt("one-witness", "Nothing checks it."),))], 1, 0, 0),
        ([(2, ())], 0, 1, 0),
        ([(2, FLAG)], 0, 0, 0),
        ([], 0, 1, 0),
        ([(3, FLAG), (1, ())], 0, 1, 0),
    ],
)
def test_a_sort_is_graded_by_the_round(results, exact, silent, needless):
    ended = [(inf, CountedRound((), {"green-pump": cards}, None, flags)) for cards, flags in results]
    assert shares(Truth("count", rounds=(RoundTruth(backs={"green-pump": 3}),)), ended) == {
        "every deck's count exact": (exact, 1),
        "wrong and not flagged": (silent, 1),
        "right but flagged": (needless, 1),
    }


@pytest.mark.parametrize(
    ("results", "right", "wrong"),
    [([(3, ())], 1, 0), ([(2, ())], 0, 1), ([(2, FLAG)], 0, 0), ([], 0, 0), ([(3, FLAG), (1, ())], 0, 1)],
)
def test_silent_errors_are_counted_among_the_results_that_were_passed(results, right, wrong):
    ended = [(inf, CountedRound((), {"green-pump": cards}, None, flags)) for cards, flags in results]
    sure = grade(Truth("count", rounds=(RoundTruth(backs={"green-pump": 3}),)), Run(ended, [], [(60, 0)])).sure
    assert (sure[True], sure[False]) == (right, wrong)


def test_a_round_that_was_followed_rightly_meets_every_measure():
    missed = {measure for measure, (hits, chances) in followed().items() if hits != chances}
    assert missed == {'at "Blitz!", invented plays', "wrong and not flagged", "right but flagged"}
    assert len(followed()) == 11


def test_the_count_at_blitz_is_graded_apart_from_the_count_after_the_sorting():
    swapped = tuple(replace(play, player="Ben") for play in SEEN)
    early = replace(
        RIGHT, plays=swapped, players=(replace(SCORES[0], centre=0), replace(SCORES[1], centre=3, blitz_left=5))
    )
    marks = followed(at_blitz=early)
    assert marks['at "Blitz!", plays given to the right player'] == (1, 3)
    assert marks['at "Blitz!", every centre count exact'] == (0, 1)
    assert marks["Blitz Piles in view exact"] == (1, 2)
    assert marks["after the sorting, every score exact"] == (1, 1)


@pytest.mark.parametrize(("noticed", "hits"), [(7, 0), (8.6, 1), (11, 1), (11.3, 0)])
def test_blitz_must_be_noticed_neither_early_nor_late(noticed, hits):
    assert followed(noticed=noticed)['"Blitz!" noticed within 2 s and not early'] == (hits, 1)


@pytest.mark.parametrize(
    ("left", "unseen", "exact", "silent"), [(None, (), 0, 0), (None, ("Ben",), 1, 0), (3, ("Ben",), 0, 1)]
)
def test_unknown_leftovers_are_a_question_and_wrong_ones_a_fault(left, unseen, exact, silent):
    final = replace(RIGHT, players=(SCORES[0], replace(SCORES[1], blitz_left=left)))
    marks = followed(final, true=replace(TRUE, unseen_left=unseen))
    assert marks["after the sorting, every score exact"] == (exact, 1)
    assert marks["after the sorting, exact with no question"] == (0, 1)
    assert marks["wrong and not flagged"] == (silent, 1)


@pytest.mark.parametrize(("code", "provisional"), [("one-witness", 1), ("witnesses-differ", 0)])
def test_a_number_with_one_witness_is_provisional_and_never_sure(code, provisional):
    marks = followed(replace(RIGHT, warnings=(Doubt(code, ""),)))
    assert marks["after the sorting, exact and at most provisional"] == (provisional, 1)
    assert marks["after the sorting, exact with no question"] == (0, 1)


def test_like_cards_whose_players_are_swapped_both_count_against():
    plays = (replace(SEEN[0], player="Ben"), replace(SEEN[1], player="Anna"), SEEN[2], replace(SEEN[2], number=3))
    marks = shares(Truth("watch", DECKS, rounds=(TRUE,)), [(inf, WatchedRound(SCORES, plays, PILES, ()))])
    assert (marks["plays given to the right player"], marks["invented plays"]) == ((1, 3), (1, 3))


def test_each_of_two_rounds_is_graded_against_its_own_result():
    second = replace(TRUE, centre={"Anna": 1, "Ben": 2}, first_card_at=30, cleared_at=50)
    right = WatchedRound(SCORES, SEEN, PILES, ())
    marks = shares(Truth("watch", DECKS, rounds=(replace(TRUE, cleared_at=20), second)), [(25, right), (inf, right)])
    assert marks["every centre count exact"] == marks["ended by clearing"] == marks["wrong and not flagged"] == (1, 2)


def test_any_round_in_a_clip_without_cards_is_invented():
    assert shares(Truth("count"), []) == {"nothing invented": (1, 1)}
    assert shares(Truth("count"), [(inf, CountedRound((), {"unknown": 1}, None, FLAG))]) == {"nothing invented": (0, 1)}


def test_the_lag_grows_while_frames_cost_more_than_their_time():
    assert worst_lag([(0, 0.3), (0.1, 0.3), (0.2, 0), (2, 0.1)]) == pytest.approx(0.5)
