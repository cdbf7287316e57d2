"""Which rounds pass as sure, and what is said of a film that lacks a part."""

import math
from dataclasses import replace

import pytest

from blitzcam.datasets.video.simulation import evening, noisy_events
from blitzcam.datasets.video.simulation.grading import follow_events, setup_for
from blitzcam.datasets.video.simulation.readings import Noise
from blitzcam.video.following import Follower
from blitzcam.vision.tracking.events import Covered, Cut, Landed, Showed

from .scripted import PAIL, PLOW, PUMP, STACKS, Table, flags, piles


@pytest.fixture(scope="module")
def script():
    return evening(5, players=3, tidy=True, stalled=False, stuck=False, sorters=1)


@pytest.fixture(scope="module")
def frames(script):
    return noisy_events(script, noise=Noise.none())


def with_typed_leftovers(script):
    names = [seat.name for seat in script.seats]
    return replace(setup_for(script), left=dict(zip(names, script.rounds[0].blitz_left, strict=True)))


def said(scored, code):
    return next(warning.message for warning in scored.warnings if warning.code == code)


def test_a_sorting_that_the_play_has_corrected_confirms_nothing(script, frames):
    last = max(move.end for move in script.moves if move.kind == "sort")

    def faint(event):
        if isinstance(event, Landed) and abs(event.time - last) < 0.2:
            return replace(event, probability=0.3)
        return replace(event, changed=0.005) if isinstance(event, Showed) and event.time > last else event

    [round_] = follow_events(with_typed_leftovers(script), [(time, [*map(faint, events)]) for time, events in frames])
    scored, true = round_.final, script.rounds[0].centre
    assert sum(scored.observed.sorting.backs.values()) == sum(true) - 1
    assert tuple(player.centre for player in scored.players) == true
    assert ("witnesses-differ" in flags(scored), scored.witnesses) == (True, ("play", "piles"))


def test_people_s_counts_make_an_ended_round_sure(script, frames):
    [round_] = follow_events(setup_for(script), frames)
    assert "counted only once" in said(round_.final, "one-witness")
    assert not Follower(setup_for(script)).rescore(round_.final, with_typed_leftovers(script).left).needs_review


def test_a_film_that_ends_in_mid_play_says_so_and_holds_the_truth_in_its_ranges(script, frames):
    [truth] = script.rounds
    [round_] = follow_events(setup_for(script), [f for f in frames if f[0] < truth.plays[12].time + 0.6])
    assert "being played" in said(round_.final, "video-cut-short")
    for ranges, centre, left in zip(round_.final.ranges.values(), truth.centre, truth.blitz_left, strict=True):
        assert ranges.centre[0] <= centre <= ranges.centre[1]
        assert ranges.blitz_left[0] <= left <= ranges.blitz_left[1]


def test_a_play_that_was_joined_late_says_so():
    table = Table()
    table.lay((0, 0), "r3")
    table.play((0, 0), "r4 r5 r6 r7")
    assert "video-began-late" in flags(table.rounds("watch")[0])


@pytest.mark.parametrize("since", [-math.inf, -0.2])
def test_a_sorting_that_was_joined_late_says_so(since):
    table = Table()
    table.show(STACKS[PUMP], PUMP, since=since)
    table.sort(8)
    [scored] = table.rounds("count")
    assert ("video-began-late" in flags(scored), scored.ranges[PLOW].centre[1]) == (True, 40)


@pytest.mark.parametrize(("after_s", "expected"), [(0.6, {"video-cut-short"}), (2, set())])
def test_a_film_that_ends_while_cards_are_sorted_says_so(after_s, expected):
    table = Table()
    table.sort(8)
    assert flags(table.rounds("count", after_s)[0]) == expected


@pytest.mark.parametrize(("total", "most"), [(None, 40), (30, 14)])
def test_a_cut_is_named_and_only_the_total_bounds_what_it_hid(total, most):
    table = Table()
    table.sort(4)
    table.events.append(Cut(table.time + 0.3, table.time + 0.25))
    table.sort(4)
    [scored] = table.rounds("count", pile_total=total)
    assert "missing at 0:07" in said(scored, "video-gap")
    assert ("video-gap" in flags(scored), scored.ranges[PAIL].centre[1]) == (True, most)


def test_a_cut_that_hid_no_card_is_only_noted():
    table = Table()
    table.sort(4)
    table.events.append(Cut(table.time + 0.3, table.time + 0.25))
    table.sort(4)
    [scored] = table.rounds("count", after_s=0.6, pile_total=24)
    assert ([each.code for each in scored.warnings], scored.needs_review, scored.ranges) == (["video-gap"], False, {})


def played_and_sorted(last_card):
    """Anna's last card is a red 4, which is sorted stuck to another. `last_card` shows what the camera saw of it."""
    table, red, blue = Table(), (-80, 200), (80, 200)
    table.play(red, "r1 r2 r3", "top")
    last_card(table, red)
    table.play(blue, "b1 b2 b3 b4", "bottom")
    table.wait(3)
    table.take(red)
    table.take(blue)
    table.wait(4)
    for deck in [PLOW, PUMP] * 3 + [PLOW]:
        table.deal(deck)
    seating = {"players": {"Anna": PUMP, "Ben": PLOW}, "seats": {"Anna": "top", "Ben": "bottom"}}
    [scored] = table.rounds("follow", after_s=5, left={"Anna": 0, "Ben": 3}, **seating)
    assert scored.witnesses == ("play", "sorting", "piles")
    return scored


def test_witnesses_that_may_all_have_missed_a_pile_s_last_card_confirm_nothing():
    def hidden(table, at):
        table.events.append(Covered(table.time + 1, table.places[at]))

    def taken_for_the_card_below(table, at):
        for card in ("r3", "r3", "r4"):
            table.wait(0.5)
            table.show(at, card, changed=0.01)

    assert not played_and_sorted(lambda *_: None).needs_review
    for last_card in (hidden, taken_for_the_card_below):
        scored = played_and_sorted(last_card)
        assert ("last card" in said(scored, "one-witness"), scored.ranges["Anna"].centre[1]) == (True, 4)


@pytest.mark.parametrize(("played", "height"), [(9, 10), (7, 7)])
def test_a_pile_that_leaves_the_centre_at_9_had_its_10(played, height):
    table = Table()
    table.play((0, 0), " ".join(f"r{number + 1}" for number in range(played)))
    table.wait(2)
    table.take((0, 0))
    table.play((150, 0), "b1 b2 b3 b4 b5")
    assert piles(table.rounds("watch")[0]) == ["b5", f"r{height}"]


@pytest.mark.parametrize(("landed", "sure"), [(0.97, True), (0.45, False)])
def test_a_total_confirms_no_sorting_whose_doubtful_card_may_stand_for_a_missed_one(landed, sure):
    table = Table()
    table.sort(4)
    table.deal(PUMP, landed=landed, changed=landed)
    table.sort(4)
    [scored] = table.rounds("count", pile_total=25)
    assert (scored.witnesses, scored.needs_review, bool(scored.ranges)) == (("sorting", "piles"), not sure, not sure)
    assert scored.chance_exact > 0.95


@pytest.mark.parametrize(("doubt", "total", "code"), [(0.3, 26, "witnesses-differ"), (None, 25, "count-mismatch")])
def test_a_total_chooses_among_doubtful_cards_but_invents_none(doubt, total, code):
    table = Table()
    table.sort(4)
    for deck in [*STACKS] * bool(doubt):
        table.deal(deck, landed=doubt, changed=doubt)
    table.sort(4)
    [scored] = table.rounds("count", pile_total=total)
    assert (sum(scored.backs.values()), code in flags(scored)) == (total if doubt else 24, True)
    assert (scored.chance_exact < 0.5, scored.sorted_cards != total) == (True, True)
