from collections import Counter, defaultdict
from itertools import pairwise
from random import Random

import pytest

from blitzcam.datasets.video.simulation import evening, sorting
from blitzcam.datasets.video.simulation.evenings import unseen_round
from blitzcam.datasets.video.simulation.habits import HABITS
from blitzcam.datasets.video.simulation.seating import choose_decks, seat_players


def piles_at(script, time):
    piles, where = defaultdict(list), {}
    placed = [pair for move in script.moves if move.end <= time for pair in zip(move.cards, move.poses, strict=True)]
    for card, pose in [*script.at_first, *placed]:
        if card in where:
            piles[where[card]].remove(card)
        where[card] = pose.pile
        piles[pose.pile].append(card)
    return [cards for cards in piles.values() if cards]


@pytest.mark.parametrize("seed", range(6))
def test_an_evening_keeps_the_rules(seed):
    script = evening(seed, rounds=2, players=2 + seed, habits=HABITS.keys() - {"misplay-left"} if seed % 2 else ())
    for truth in script.rounds:
        for index, pile in enumerate(truth.piles):
            cards = [(play.card.colour, play.card.number) for play in truth.plays if play.pile == index]
            assert cards == [(pile.colour, number + 1) for number in range(pile.height)]
        assert len({play.card for play in truth.plays}) == sum(truth.centre)
        assert truth.blitz_left.count(0) == (truth.blitz_at is not None)
        stacks = [cards for cards in piles_at(script, truth.sorted_at) if truth_cards(truth) >= set(cards)]
        assert all(len({card.deck for card in cards}) == 1 for cards in stacks)
        assert sum(map(len, stacks)) == sum(truth.centre)


def truth_cards(truth):
    return {play.card for play in truth.plays}


@pytest.mark.parametrize(
    "script",
    [evening(1, rounds=2), evening(2, sorted_in_view=False, rounds=2, habits=HABITS), sorting(3, habits=HABITS)],
)
def test_no_hand_and_no_card_is_in_two_moves_at_once(script):
    moves = defaultdict(list)
    for move in script.moves:
        for key in (move.seat, *move.cards):
            moves[key].append(move)
    assert all(first.end < second.start for each in moves.values() for first, second in pairwise(each))


def test_a_sorting_ends_with_the_true_counts_on_its_stacks():
    script = sorting(4, cards=30, cleared=False, stuck=True, tidy=True)
    counts = Counter()
    for cards in piles_at(script, script.seconds):
        counts[cards[0].deck] += len(cards)
    assert tuple(counts[seat.deck] for seat in script.seats) == script.rounds[0].centre
    assert counts.total() == 30


@pytest.mark.parametrize("seed", range(3))
def test_the_cards_on_the_table_end_where_the_rules_have_them(seed):
    rng = Random(seed)
    playing, truth = unseen_round(rng, seat_players(rng, "dutch-blitz", choose_decks(rng, 2 + seed)), 40)
    assert tuple(row.state for row in playing.rows) == playing.state.rows
    decks = [seat.deck for seat in playing.table.seats]
    owners = [tuple(decks.index(card.deck) for card in pile.cards) for pile in playing.piles]
    assert (owners, sum(truth.centre)) == ([pile.owners for pile in playing.state.centre], 40)


def has_moves(kind):
    return lambda script: any(move.kind == kind for move in script.moves)


def has_a_wrong_colour(script):
    [truth] = script.rounds
    return any(play.card.colour != truth.piles[play.pile].colour for play in truth.plays)


SEEDS = {"misplay-left": range(5), "push": range(3), "race": range(3), "remove": range(3)}
SIGNS = {
    "push": has_moves("push"),
    "remove": has_moves("remove"),
    "hover": has_moves("hover"),
    "misplay-left": has_a_wrong_colour,
    "race": lambda script: not has_moves("race")(script) and has_moves("take-back")(script),
    "everybody": lambda script: len({move.seat for move in script.moves if move.kind == "sort"}) == 5,
    "spare-deck": lambda script: len({card.deck for card, _ in script.at_first}) == 6,
    "late": lambda script: script.rounds[0].plays[0].time <= 0 < script.moves[0].start,
}


@pytest.mark.parametrize("habit", SIGNS)
def test_a_habit_shows_only_at_a_table_that_has_it(habit):
    def shows(habits):
        choices = {"players": 5, "dealt": False, "habits": habits, "misplays": None if habit == "misplay-left" else 0}
        choices |= {"late_arms": 1} if habit == "race" else {}
        return any(SIGNS[habit](evening(seed, **choices)) for seed in SEEDS.get(habit, [0]))

    assert (shows([habit]), shows([])) == (True, False)
