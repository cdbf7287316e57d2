"""One round as the camera saw it: each player's seat, deck and counts, with their chances."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.blitz import at_the_end
from blitzcam.vision.rounds.centre import Centre
from blitzcam.vision.rounds.dealing import MOST_HANDS
from blitzcam.vision.rounds.order import Order
from blitzcam.vision.rounds.owners import for_the_counts
from blitzcam.vision.rounds.play import Played
from blitzcam.vision.rounds.posterior import USUAL_SPREAD, CountEvidence, Counts, join_counts
from blitzcam.vision.rounds.probability import NEGLIGIBLE, assignment, normalised, resized, successes, total_of
from blitzcam.vision.rounds.seats import KnownPlayer
from blitzcam.vision.rounds.sorting import Sorting

WHOLE_SHARE = 0.85
"""Of the piles' total. A sorting with fewer cards can't be matched to the seats by its counts."""
SURE_SEAT = 0.9
NOBODY_KNOWN = 1e-3
"""The odds that a seat is none of the players', where they are all named."""
LEFT_A_ROW_ODDS = 20.0
MOST_SEATS_MATCHED = 6
LEAST_BLITZ_CHANCE = 0.9
"""For a Blitz Pile that is out of sight, and counted only by what comes from it."""
WRONG_SIZE = 0.001
"""If the pile that ran out had its size with less than this chance, they were all dealt with another."""


@dataclass(frozen=True)
class ScoreLine:
    """One player. Either their seat or who they are may be unknown."""

    seat: int | None
    player: KnownPlayer | None
    deck: str | None
    seat_chance: float = 1.0
    """That this player sits at this seat."""
    left: Array | None = None
    """The distribution of the cards in their Blitz Pile."""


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
    lines = _lines(played, sorting, players, by_counts=whole)
    # Cards may be played with no sign of anyone who played them.
    lines = _with_blitz_piles(lines, played, over) or [ScoreLine(None, None, None)]
    owners = np.column_stack(
        [played.owners[:, line.seat] if line.seat is not None else np.zeros(len(played.rises)) for line in lines]
    )
    backs = [_backs_of(line, sorting) for line in lines] if sorting.backs else None
    seated = all(line.seat_chance > SURE_SEAT for line in lines)
    by_play = not backs or (centre.first_play < math.inf and total is None and (seated or not whole))
    ordered = _in_order(owners, played.piles, sorting, lines) if whole and seated else owners
    in_order = _cards(centre, played, ordered) if by_play and ordered is not owners else None
    evidence = CountEvidence(_cards(centre, played, owners) if by_play else None, totals, backs, in_order)
    counts = join_counts(evidence)
    settled = _settled(for_the_counts(played.rises, ordered), counts.best if counts.sorted_whole and seated else None)
    return RoundReading(tuple(lines), counts, evidence, owners, settled)


def _lines(played: Played, sorting: Sorting, players: Sequence[KnownPlayer], by_counts: bool) -> list[ScoreLine]:
    """Seats and decks are matched by the backs seen at each seat, and by their having the same counts."""
    cards = played.owners.sum(axis=0)
    seats = [i for i, seat in enumerate(played.seats) if seat.is_taken or (played.owners[:, i] > 0.5).any()]
    placed = {seat.player.name for seat in played.seats if seat.player}
    columns = [ScoreLine(None, player, player.deck) for player in players if player.deck or player.name not in placed]
    decks = [*sorting.backs, *(max(seen, key=seen.__getitem__) for seen in played.backs if seen and not players)]
    columns += [
        ScoreLine(None, None, deck)
        for deck in dict.fromkeys(decks)
        if all(deck is None or deck != each.deck for each in columns)
    ]
    odds = np.zeros((len(seats), len(columns) + 1))
    for row, index in enumerate(seats):
        given = played.seats[index].player
        given = given and next((player for player in players if player.name == given.name), given)
        own = successes(played.owners[:, index])
        for column, line in enumerate(columns):
            if given and given.deck:
                odds[row, column] = line.player is given
            elif (line.player or line.deck) and not (line.player and (given or line.player.name in placed)):
                odds[row, column] = math.exp(played.backs[index].get(line.deck or "", 0))
                odds[row, column] *= (
                    _alike(own, sorting.counts.get(line.deck, np.ones(1))) if by_counts and line.deck else 1
                )
                odds[row, column] *= NOBODY_KNOWN if players and not given and not line.player else 1
        known = (
            (by_counts and cards[index] > 0.5) or (len(players) >= len(seats) and not given) or (given and given.deck)
        )
        odds[row, -1] = NOBODY_KNOWN if known else 1.0
    chances = assignment(odds) if seats else odds
    lines: dict[int, tuple[int, ScoreLine]] = {}
    if by_counts and 1 < len(seats) <= len(columns) <= MOST_SEATS_MATCHED and chances.max(axis=1).min() < 0.999:
        chances = _by_their_order(odds, chances, played.owners[:, seats], played.piles, sorting, columns)
    for flat in np.argsort(-chances, axis=None, kind="stable").tolist():
        row, column = divmod(flat, len(columns) + 1)
        if row not in lines and column not in {taken for taken, _ in lines.values()} - {len(columns)}:
            line, given = [*columns, ScoreLine(None, None, None)][column], played.seats[seats[row]].player
            chance = 1.0 if given and not by_counts else float(chances[row, column])
            lines[row] = column, ScoreLine(seats[row], line.player or given, line.deck, chance)
    taken = {column for column, _ in lines.values()}
    return [lines[row][1] for row in sorted(lines)] + [line for i, line in enumerate(columns) if i not in taken]


def _by_their_order(
    odds: Array, chances: Array, owners: Array, piles: Sequence[int], sorting: Sorting, columns: Sequence[ScoreLine]
) -> Array:
    """The chances of each seat's deck, given that a pile's backs tend to be sorted in the order that it was played."""
    seats, order = len(odds), _order(sorting, columns)
    matches = np.array([*permutations(range(len(columns)), seats)])
    weights = odds[np.arange(seats), matches].prod(axis=1)
    possible = weights > NEGLIGIBLE**2 * weights.max()
    for pile in set(piles):
        weights[possible] *= order.likelihood(owners[np.equal(piles, pile)] @ np.eye(len(columns))[matches[possible]])
    matched = np.array([np.bincount(column, weights + 1e-300, odds.shape[1]) for column in matches.T])
    # A seat that is none of the decks' stays as likely as it was.
    return np.asarray(
        normalised(matched) * (1 - chances[:, -1:]) + chances * (np.arange(odds.shape[1]) == len(columns))
    )


def _order(sorting: Sorting, lines: Sequence[ScoreLine]) -> Order:
    dealt = [(time, stack.deck) for stack in sorting.likely for time, chance in stack.dealt if chance > 0.5]
    backs = [[deck == line.deck for line in lines] for _, deck in sorted(dealt, key=lambda card: card[0])]
    return Order(np.array(backs).reshape(-1, len(lines)), sorting.hands or MOST_HANDS + 1)


def _in_order(owners: Array, piles: Sequence[int], sorting: Sorting, lines: Sequence[ScoreLine]) -> Array:
    order, ordered = _order(sorting, lines), owners.copy()
    for rises in (np.equal(piles, pile) for pile in set(piles)):
        ordered[rises] = order.owners(owners[rises])
    return ordered


def _alike(played: Array, backs: Array) -> float:
    """The odds that two counts are of the same cards. One that is out by a card is far from ruled out."""
    return USUAL_SPREAD * float(np.convolve(played, [0.03, 0.94, 0.03])[1:] @ resized(backs, len(played) + 1)) + 0.01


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
