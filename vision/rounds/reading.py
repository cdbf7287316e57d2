"""One round as the camera saw it: each player's seat, deck and counts, with their chances."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.blitz import at_the_end
from blitzcam.vision.rounds.centre import Centre
from blitzcam.vision.rounds.lines import ScoreLine, find_lines
from blitzcam.vision.rounds.order import Order
from blitzcam.vision.rounds.owners import for_the_counts
from blitzcam.vision.rounds.play import Played
from blitzcam.vision.rounds.posterior import CountEvidence, Counts, join_counts
from blitzcam.vision.rounds.probability import total_of
from blitzcam.vision.rounds.seats import KnownPlayer
from blitzcam.vision.rounds.sorting import Sorting

WHOLE_SHARE = 0.85
"""Of the piles' total. A sorting with fewer cards can't be matched to the seats by its counts."""
SURE_SEAT = 0.9
LEFT_A_ROW_ODDS = 20.0
LEAST_BLITZ_CHANCE = 0.9
"""For a Blitz Pile that is out of sight, and counted only by what comes from it."""
WRONG_SIZE = 0.001
"""If the pile that ran out had its size with less than this chance, they were all dealt with another."""


@dataclass(frozen=True)
class RoundReading:
    lines: tuple[ScoreLine, ...]
    counts: Counts
    """By line."""
    evidence: CountEvidence
    owners: Array
    """(rises, lines) Before the sorting."""
    settled: tuple[int, ...]
    """By rise: its line, after the sorting."""


def read_round(
    centre: Centre, played: Played, sorting: Sorting, players: Sequence[KnownPlayer], total: int | None, over: bool
) -> RoundReading:
    """`total` is the piles' as a photo gave it, and `over` says that the play has ended."""
    totals = total_of(pile.heights for pile in centre.piles) if centre.likely else None
    totals = totals if total is None else np.eye(total + 1)[total]
    whole = totals is not None and sum(sorting.backs.values()) > WHOLE_SHARE * int(totals.argmax())
    lines, seatings = find_lines(played, sorting, players, by_counts=whole)
    # Cards may be played with no sign of anyone who played them.
    lines = _with_blitz_piles(lines, played, over) or [ScoreLine(None, None, None)]
    ordered = owners = _by_line(played, [line.seat for line in lines])
    backs = [_backs_of(line, sorting) for line in lines] if sorting.backs else None
    seated = all(line.seat_chance > SURE_SEAT for line in lines)
    was_played, in_order = centre.first_play < math.inf and total is None, []
    if whole and (seated or seatings):
        order = Order.of(sorting, [line.deck for line in lines])
        ways = [(1.0, owners)] if seated else [(each.chance, _by_line(played, each.seats)) for each in seatings]
        ways = [(chance, _in_order(each, played.piles, order)) for chance, each in ways]
        ordered = ways[0][1] if seated else owners
        in_order = [(chance, _cards(centre, played, each)) for chance, each in ways if was_played]
    by_play = not backs or (was_played and (seated or not whole))
    evidence = CountEvidence(_cards(centre, played, owners) if by_play else None, totals, backs, in_order)
    counts = join_counts(evidence)
    settled = _settled(for_the_counts(played.rises, ordered), counts.best if counts.sorted_whole and seated else None)
    return RoundReading(tuple(lines), counts, evidence, owners, settled)


def _by_line(played: Played, seats: Sequence[int | None]) -> Array:
    """(rises, lines)"""
    return np.column_stack([np.zeros(len(played.rises)) if seat is None else played.owners[:, seat] for seat in seats])


def _in_order(owners: Array, piles: Sequence[int], order: Order) -> Array:
    ordered = owners.copy()
    for rises in (np.equal(piles, pile) for pile in set(piles)):
        ordered[rises] = order.owners(owners[rises])
    return ordered


def _backs_of(line: ScoreLine, sorting: Sorting) -> Array:
    of_no_deck = line.deck is None and line.seat is None and line.player is None
    return sorting.counts.get(line.deck, np.ones(1)) if line.deck or of_no_deck else np.ones(1)


def _with_blitz_piles(lines: Sequence[ScoreLine], played: Played, over: bool) -> list[ScoreLine]:
    piles = {
        i: pile for i, line in enumerate(lines) if line.seat is not None and (pile := played.blitz_piles[line.seat])
    }
    sizes = {i: player.blitz_pile if (player := lines[i].player) else BLITZ_PILE_SIZE for i in piles}
    lefts: Mapping[int, Array] = {i: pile.left_of(sizes[i]) for i, pile in piles.items()}
    if over:
        unseen = len(piles) < sum(bool(line.player or line.seat is not None) for line in lines)
        lefts = dict(zip(lefts, at_the_end(list(lefts.values()), unseen), strict=True))
    lefts = {i: left for i, left in lefts.items() if piles[i].spot or left.max() > LEAST_BLITZ_CHANCE}
    if over and any(pile.empty_odds > 100 and pile.taken[sizes[i]] < WRONG_SIZE for i, pile in piles.items()):
        lefts = {i: (left + 1 / len(left)) / 2 for i, left in lefts.items()}
    return [replace(line, left=lefts.get(i)) for i, line in enumerate(lines)]


def _cards(centre: Centre, played: Played, owners: Array) -> Array:
    """(cards, lines) The chance that each is in a Dutch Pile and is that player's. The merely possible come last."""
    at_least = {pile: pile.heights[::-1].cumsum()[::-1] for pile in centre.piles}
    likely = centre.likely
    there = np.array([at_least[likely[i]][rise.number] for rise, i in zip(played.rises, played.piles, strict=True)])
    # A card that a row lost just then is no misreading.
    backed = there * (1 + LEFT_A_ROW_ODDS * played.left_the_row)
    there = backed / (backed + 1 - np.minimum(there, 1))
    beyond = [chance for pile in centre.piles for chance in at_least[pile][1 + pile.growth.height * (pile in likely) :]]
    anyone = np.full(owners.shape[1], 1 / owners.shape[1])
    owners = for_the_counts(played.rises, owners)
    return np.vstack([owners * there[:, None], np.outer([chance for chance in beyond if chance > 1e-4], anyone)])


def _settled(owners: Array, counts: Sequence[int] | None) -> tuple[int, ...]:
    """The least sure cards change owner until everyone has as many as the sorting says."""
    chosen, logs = owners.argmax(axis=1), np.log(owners + 1e-12)
    while counts and len(chosen):
        excess = np.bincount(chosen, minlength=len(counts)) - counts
        if excess.max() <= 0 or excess.min() >= 0:
            break
        costs = logs[np.arange(len(chosen)), chosen][:, None] - logs
        costs[(excess[chosen] <= 0)[:, None] | (excess >= 0)] = np.inf
        rise, line = divmod(int(costs.argmin()), len(counts))
        chosen[rise] = line
    return tuple(chosen.tolist())
