"""Who sits where: a scoresheet's lines, from the backs seen at each seat and from the sorting's counts and order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.order import Order
from blitzcam.vision.rounds.play import Played
from blitzcam.vision.rounds.posterior import USUAL_SPREAD
from blitzcam.vision.rounds.probability import NEGLIGIBLE, assignment, normalised, resized, successes
from blitzcam.vision.rounds.seats import KnownPlayer
from blitzcam.vision.rounds.sorting import Sorting

NOBODY_KNOWN = 1e-3
"""The odds that a seat is none of the players', where they are all named."""
MOST_SEATS_MATCHED = 6
MOST_SEATINGS = 4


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


class LikelySeating(NamedTuple):
    chance: float
    """Before the counts of the play and of the sorting are compared."""
    seats: Sequence[int | None]
    """By line."""


def find_lines(
    played: Played, sorting: Sorting, players: Sequence[KnownPlayer], by_counts: bool
) -> tuple[list[ScoreLine], list[LikelySeating]]:
    """With the likeliest seatings, where only the sorting can choose among them."""
    seats = [i for i, seat in enumerate(played.seats) if seat.is_taken or (played.owners[:, i] > 0.5).any()]
    columns = _columns(played, sorting, players)
    prior, alike = np.ones((2, len(seats), len(columns) + 1))
    for row, seat in enumerate(seats):
        prior[row] = _prior(played, seat, columns, players, len(seats), by_counts)
        own, given = successes(played.owners[:, seat]), _given(played, seat, players)
        for column, line in enumerate(columns) if by_counts and not (given and given.deck) else ():
            alike[row, column] = _alike(own, sorting.counts.get(line.deck, np.ones(1))) if line.deck else 1
    chances, likeliest = assignment(prior * alike) if seats else prior, list[tuple[float, list[int]]]()
    if by_counts and 1 < len(seats) <= len(columns) <= MOST_SEATS_MATCHED and chances.max(axis=1).min() < 0.999:
        order = Order.of(sorting, [line.deck for line in columns])
        matches, before, after = _matches(prior, alike, played.owners[:, seats], played.piles, order)
        matched = normalised(np.array([np.bincount(column, after, len(columns) + 1) for column in matches.T]))
        # A seat that is none of the decks' stays as likely as it was.
        chances[:, :-1] = (matched * (1 - chances[:, -1:]))[:, :-1]
        likeliest = [(before[i], matches[i].tolist()) for i in np.argsort(-after, kind="stable")[:MOST_SEATINGS]]
    chosen = _chosen(chances)
    lines = []
    for row, column in enumerate(chosen):
        line, given = [*columns, ScoreLine(None, None, None)][column], played.seats[seats[row]].player
        chance = 1.0 if given and not by_counts else float(chances[row, column])
        lines.append(ScoreLine(seats[row], line.player or given, line.deck, chance))
    unseated = [column for column in range(len(columns)) if column not in chosen]
    seatings = [
        LikelySeating(
            chance, [seats[match.index(column)] if column in match else None for column in (*chosen, *unseated)]
        )
        for chance, match in likeliest
    ]
    return lines + [columns[column] for column in unseated], seatings


def _columns(played: Played, sorting: Sorting, players: Sequence[KnownPlayer]) -> list[ScoreLine]:
    """The players and the decks that may belong to a seat."""
    placed = {seat.player.name for seat in played.seats if seat.player}
    columns = [ScoreLine(None, player, player.deck) for player in players if player.deck or player.name not in placed]
    decks = [*sorting.backs, *(max(seen, key=seen.__getitem__) for seen in played.backs if seen and not players)]
    return columns + [
        ScoreLine(None, None, deck)
        for deck in dict.fromkeys(decks)
        if all(deck is None or deck != each.deck for each in columns)
    ]


def _given(played: Played, seat: int, players: Sequence[KnownPlayer]) -> KnownPlayer | None:
    """Whoever was said to sit there, with their deck if it has been found since."""
    given = played.seats[seat].player
    return given and next((player for player in players if player.name == given.name), given)


def _prior(
    played: Played, seat: int, columns: Sequence[ScoreLine], players: Sequence[KnownPlayer], seats: int, by_counts: bool
) -> list[float]:
    """A seat's odds for each column, and last for none."""
    placed = {each.player.name for each in played.seats if each.player}
    if (given := _given(played, seat, players)) and given.deck:
        return [*(float(line.player is given) for line in columns), NOBODY_KNOWN]

    def odds(line: ScoreLine) -> float:
        if not (line.player or line.deck) or (line.player and (given or line.player.name in placed)):
            return 0.0
        unnamed = players and not given and not line.player
        return math.exp(played.backs[seat].get(line.deck or "", 0)) * (NOBODY_KNOWN if unnamed else 1)

    known = (by_counts and played.owners[:, seat].sum() > 0.5) or (len(players) >= seats and not given)
    return [*map(odds, columns), NOBODY_KNOWN if known else 1.0]


def _alike(played: Array, backs: Array) -> float:
    """The odds that two counts are of the same cards. One that is out by a card is far from ruled out."""
    return USUAL_SPREAD * float(np.convolve(played, [0.03, 0.94, 0.03])[1:] @ resized(backs, len(played) + 1)) + 0.01


def _matches(prior: Array, alike: Array, owners: Array, piles: Sequence[int], order: Order) -> tuple[Array, ...]:
    """Each way to give the seats a column each, with its chance without the counts and with them.

    A pile's backs tend to be sorted in the order that it was played.
    """
    seats, columns = np.arange(len(prior)), prior.shape[1] - 1
    matches = np.array([*permutations(range(columns), len(seats))])
    before, by_counts = (each[seats, matches].prod(axis=1) for each in (prior, alike))
    possible = before * by_counts > NEGLIGIBLE**2 * (before * by_counts).max()
    for pile in set(piles):
        before[possible] *= order.likelihood(owners[np.equal(piles, pile)] @ np.eye(columns)[matches[possible]])
    return matches, normalised(before + 1e-300), normalised(before * by_counts + 1e-300)


def _chosen(chances: Array) -> list[int]:
    """By row: a column of its own, the surest first. The last column takes any number."""
    chosen: dict[int, int] = {}
    for flat in np.argsort(-chances, axis=None, kind="stable").tolist():
        row, column = divmod(flat, chances.shape[1])
        if row not in chosen and (column == chances.shape[1] - 1 or column not in chosen.values()):
            chosen[row] = column
    return [chosen[row] for row in sorted(chosen)]
