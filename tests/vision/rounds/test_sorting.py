from dataclasses import replace

import pytest

from blitzcam.vision.tracking.events import Belief, Gap

from .scripted import PAIL, PLOW, PUMP, STACKS, Table, flags, piles

EIGHT_EACH = dict.fromkeys(STACKS, 8)


def squared_up(table):
    table.wait(1.2)
    table.lift(STACKS[PLOW], 0.1)
    table.show(STACKS[PLOW], PLOW)
    table.wait(0.6)
    table.show(STACKS[PLOW], PLOW, changed=0.005)


def passed_over(table):
    table.deal(PAIL)
    table.land(STACKS[PLOW], 0.6)
    table.show(STACKS[PLOW], PLOW, changed=0.005)
    return {PAIL: 9}


def covered_before_it_is_read(table):
    table.wait(0.6)
    table.land(STACKS[PUMP], 0.95)
    table.wait(0.5)
    table.land(STACKS[PUMP], 0.95)
    table.show(STACKS[PUMP], PUMP, since=table.time - 0.6)
    return {PUMP: 10}


def corrected(table):
    table.deal(PAIL, at=STACKS[PUMP])
    table.wait(1)
    table.lift(STACKS[PUMP])
    table.show(STACKS[PUMP], PUMP, uncovered=0.9)
    table.deal(PAIL)
    return {PAIL: 9}


def paused_in_a_hand(table):
    table.wait(0.6)
    table.show((70, 170), PLOW)
    table.wait(0.7)
    table.take((70, 170))
    table.deal(PLOW)
    return {PLOW: 9}


def test_a_stack_that_is_begun_with_the_wrong_card_counts_its_own_first_card_once():
    table = Table()
    table.show(STACKS[PUMP], PAIL)
    table.wait(1)
    table.lift(STACKS[PUMP])
    table.sort(8)
    [scored] = table.rounds("count")
    assert scored.backs == EIGHT_EACH


@pytest.mark.parametrize("incident", [passed_over, covered_before_it_is_read, corrected, paused_in_a_hand])
def test_a_sorter_s_habit_leaves_the_count_sure(incident):
    table = Table()
    table.sort(4)
    expected = EIGHT_EACH | incident(table)
    table.sort(4)
    [scored] = table.rounds("count")
    assert (scored.backs, flags(scored)) == (expected, set())


def test_a_blurred_wrong_card_is_not_given_the_deck_of_the_top_that_was_seen_just_before():
    table = Table()
    table.sort(4)
    table.wait(0.4)
    table.show(STACKS[PUMP], PUMP, changed=0.01)
    table.wait(0.2)
    table.land(STACKS[PUMP], 0.92)
    table.show(STACKS[PUMP], PAIL)
    table.events[-1] = replace(table.events[-1], card=Belief((0.0,) * 40, {None: 0.63, PAIL: 0.35, PUMP: 0.02}))
    table.wait(0.5)
    table.lift(STACKS[PUMP], 0.52)
    table.show(STACKS[PUMP], PUMP, uncovered=0.99)
    table.deal(PAIL)
    table.sort(4)
    assert table.rounds("count")[0].backs == EIGHT_EACH | {PAIL: 9}


def test_squaring_up_is_never_a_card_in_silence():
    table = Table()
    table.sort(4)
    squared_up(table)
    table.sort(4)
    [scored] = table.rounds("count")
    assert scored.backs == EIGHT_EACH or flags(scored)


def test_a_neat_sorter_s_cards_count_though_the_top_never_changes():
    table = Table()
    table.sort(1)
    table.sort(7, changed=0.02)
    assert table.rounds("count")[0].backs == EIGHT_EACH


def test_a_pattern_that_passes_for_a_back_is_no_stack():
    table, shirt = Table(), (-100, -380)
    table.show(shirt, PUMP)
    for turn, deck in enumerate([*STACKS] * 8):
        table.deal(deck)
        table.land(shirt, [0.8, 0.1, 0.5][turn % 3])
        table.show(shirt, PUMP, changed=0.005)
    assert table.rounds("count")[0].backs == EIGHT_EACH


def test_a_lone_card_is_a_stack_though_it_is_seen_to_be_lifted_when_the_stacks_are_taken_away():
    table = Table()
    for deck in [PAIL, *[PUMP, PLOW] * 4]:
        table.deal(deck)
    table.wait(2)
    table.lift(STACKS[PAIL], 0.96)
    table.wait(0.6)
    for at in list(table.places):
        table.take(at)
    assert table.rounds("count")[0].backs == {PUMP: 4, PLOW: 4, PAIL: 1}


def test_the_heap_in_the_sorter_s_hand_is_no_stack():
    table, hand = Table(), (0, 200)
    for deck in [PUMP, PUMP, PLOW, PUMP, PAIL, PUMP] * 4:
        if hand in table.places:
            table.lift(hand, 0.4)
            table.land(hand, 0.8)
        table.show(hand, deck)
        table.deal(deck)
    [scored] = table.rounds("count")
    assert (scored.backs, flags(scored)) == ({PUMP: 16, PLOW: 4, PAIL: 4}, set())


@pytest.mark.parametrize("more", [0, 3])
def test_a_stack_that_is_slid_aside_keeps_its_count(more):
    table, aside = Table(), (0, -130)
    table.sort(8)
    table.wait(1)
    table.take(STACKS[PLOW])
    table.wait(0.3)
    table.show(aside, PLOW)
    for deck in [PUMP, *[PLOW] * more, PAIL]:
        table.deal(deck, aside if deck == PLOW else None)
    [scored] = table.rounds("count")
    assert scored.backs == {PUMP: 9, PLOW: 8 + more, PAIL: 9}


def test_two_sorters_stacks_are_added_up_and_may_be_put_together():
    table = Table()
    for deck in [*STACKS] * 6:
        table.deal(deck)
        table.deal(deck, (STACKS[deck][0], 150))
    table.wait(1)
    table.take((0, 150))
    table.deal(PLOW)
    [scored] = table.rounds("count")
    assert scored.backs == dict.fromkeys(STACKS, 12)


def test_a_card_that_stays_on_the_wrong_stack_is_doubted():
    table = Table()
    table.sort(4)
    table.deal(PAIL, at=STACKS[PUMP])
    table.deal(PUMP)
    for deck in [PLOW, PUMP] * 4:
        table.deal(deck)
    assert flags(table.rounds("count")[0]) == {"unsure-deal"}


def test_a_stack_that_is_first_seen_halfway_through_is_doubted():
    table = Table()
    for deck in [PUMP] * 20 + [PLOW, PLOW, PUMP] * 5:
        table.deal(deck)
    assert flags(table.rounds("count")[0]) == {"unsure-deal"}


@pytest.mark.parametrize(("peeping", "cards"), [(0.999, 9), (0.9, 8)])
def test_a_back_under_a_stack_s_first_card_is_doubted_and_counted_only_if_it_is_plain(peeping, cards):
    table = Table()
    table.sort(8)
    table.events[1] = replace(table.events[1], under=(0, 0, 0, 0, peeping))
    [scored] = table.rounds("count")
    assert (scored.backs, flags(scored)) == (EIGHT_EACH | {PUMP: cards}, {"unsure-deal"})


def test_a_frozen_picture_raises_the_doubt_of_the_stacks_that_changed():
    table = Table()
    table.sort(4)
    since = table.time + 0.2
    table.wait(2)
    table.events.append(Gap(table.time, since))
    table.show(STACKS[PLOW], PLOW, since=since)
    table.sort(4)
    [scored] = table.rounds("count")
    assert flags(scored) == {"unsure-deal", "video-gap"}
    assert [question.players for question in scored.questions if question.kind == "centre"] == [(PLOW,)]


@pytest.mark.parametrize("turned_up", [True, False])
def test_stacks_far_apart_are_blitz_piles_if_they_are_turned_up(turned_up):
    table, seats = Table(), {PUMP: (0, 300), PLOW: (0, -300), PAIL: (430, 0)}
    for deck in [*seats] * 10:
        table.deal(deck, seats[deck])
    for at in seats.values() if turned_up else ():
        table.play(at, "b7")
    assert [scored.backs for scored in table.rounds("follow", after_s=6)] == [dict.fromkeys(seats, 10)] * (
        not turned_up
    )


@pytest.mark.parametrize(("sorted_each", "expected"), [(4, set()), (3, {"count-mismatch"})])
def test_piles_that_are_gathered_onto_one_another_give_the_total(sorted_each, expected):
    table, tops = Table(), {(-150, -150): "y3", (0, -150): "y1", (150, -130): "r6", (60, -260): "b2"}
    for at, card in tops.items():
        table.lay(at, card)
    for lifted, below in zip(tops, [*tops][1:], strict=False):
        table.wait(1.3)
        table.take(lifted)
        table.wait(0.3)
        table.show(below, "y3")
    table.wait(1)
    table.take((60, -260))
    table.sort(sorted_each)
    [scored] = table.rounds("count")
    assert (scored.pile_total, flags(scored) & {"count-mismatch"}, scored.needs_review) == (
        12,
        expected,
        bool(expected),
    )


def test_the_first_pile_still_counts_when_the_others_are_gathered_onto_it_in_a_hand():
    table, hand = Table(), (-400, 200)
    lying = {
        (-200, -200): "g1",
        (0, -100): "y1",
        (150, -250): "b2",
        (300, -50): "y3",
        (50, 100): "r1",
        (250, 200): "b4",
    }
    for at, card in lying.items():
        table.lay(at, card)
    table.wait(2)
    for at, card in lying.items():
        table.take(at)
        table.show(hand, card)
        table.wait(1)
    table.sort(4)
    [scored] = table.rounds("count")
    assert (scored.pile_total, scored.witnesses) == (12, ("sorting", "piles"))


@pytest.mark.parametrize(("pause_s", "next_each"), [(10, 14), (70, 5)])
def test_the_next_round_s_sorting_is_not_taken_for_leftovers_that_were_never_dealt(pause_s, next_each):
    table = Table()
    table.sort(8)
    table.wait(1)
    for at in STACKS.values():
        table.take(at)
    table.wait(pause_s)
    table.sort(next_each)
    first, second = table.rounds("count", then_leftovers=True)
    assert (first.backs, second.backs) == (EIGHT_EACH, dict.fromkeys(STACKS, next_each))
    assert [player.blitz_left for player in first.players] == [None] * 3


@pytest.mark.parametrize(("takes_a_turn", "cards"), [(True, 9), (False, 8)])
def test_a_faint_card_counts_if_the_sorter_s_pace_leaves_time_for_it(takes_a_turn, cards):
    table = Table()
    table.sort(4)
    table.wait(0.6 if takes_a_turn else 0.1)
    table.land(STACKS[PLOW], 0.3)
    table.show(STACKS[PLOW], PLOW)
    table.wait(0 if takes_a_turn else -0.1)
    table.sort(4)
    assert table.rounds("count")[0].backs == EIGHT_EACH | {PLOW: cards}


def test_two_sorters_cards_may_land_at_once():
    table = Table()
    table.sort(1)
    for _ in range(8):
        table.deal(PUMP)
        table.wait(-0.55)
        table.deal(PAIL)
        table.wait(0.3)
    [scored] = table.rounds("count")
    assert (scored.backs, scored.observed.sorting.hands) == ({PUMP: 9, PLOW: 1, PAIL: 9}, 2)


@pytest.mark.parametrize("mode", ["count", "follow"])
def test_a_pile_that_is_gathered_at_nine_was_not_finished(mode):
    table, lain = Table(), {(-150, -200): "r7", (0, -200): "g4", (150, -200): "b2"}
    for at, card in lain.items():
        table.lay(at, card)
    table.play((-150, -200), "r8 r9")
    table.wait(10)
    for at in lain:
        table.take(at)
        table.wait(0.5)
    table.wait(2)
    table.sort(5)
    [scored] = table.rounds(mode)
    assert piles(scored) == ["b2", "g4", "r9"]


def test_a_ten_that_comes_out_of_the_pack_face_up_makes_no_deal_of_stacks_that_lie_apart():
    table = Table()
    for turn in range(8):
        for x, deck in enumerate(STACKS):
            table.deal(deck, at=(350 * x - 350, 0))
        if turn == 3:
            table.show((0, 300), "y10")
            table.wait(0.6)
            table.take((0, 300))
    [scored] = table.rounds("count")
    assert scored.backs == dict.fromkeys(STACKS, 8)
