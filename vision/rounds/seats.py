"""Where the players sit, and which deck is whose. Seats are in degrees clockwise from the bottom of the picture."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.history import turn_between
from blitzcam.vision.rounds.rows import TableRow
from blitzcam.vision.rounds.tops import Top
from blitzcam.vision.tracking.events import Millimetres

SIDES = {"bottom": 0.0, "left": 90.0, "top": 180.0, "right": 270.0}
SAME_SEAT_DEGREES = 40.0
SHOULDER_BEHIND_ROW_MM = 260.0
SHOULDER_BEYOND_VIEW_MM = 150.0
LEAST_REACH_MM = 450.0
"""From the middle of the table to a shoulder."""
MISREAD_BACK = 0.02
STAYING_S = 2.5
MOST_BACKS = 3.0
"""Many looks at the backs in a hand share their faults, so they weigh as no more than this many."""


@dataclass(frozen=True)
class KnownPlayer:
    """What is known of someone beforehand."""

    name: str
    deck: str | None = None
    degrees: float | None = None
    blitz_pile: int = BLITZ_PILE_SIZE


@dataclass(frozen=True, eq=False)
class FoundSeat:
    degrees: float
    shoulder: Millimetres
    rows: tuple[TableRow, ...] = ()
    player: KnownPlayer | None = None
    """If they were said to sit here."""

    @property
    def is_taken(self) -> bool:
        return bool(self.rows or self.player)


def find_seats(
    rows: Sequence[TableRow], players: Sequence[KnownPlayer], view: Sequence[Millimetres]
) -> list[FoundSeat]:
    """The seats that were given, those of the other rows, and while anyone may be missing, the empty sides."""
    seats = [_seat_at(player.degrees, view, player) for player in players if player.degrees is not None]
    everyone = bool(players) and len(seats) == len(players)
    bearings = {row: bearing(row.at, view) for row in rows}
    for row in sorted(rows, key=lambda row: _nearest(seats, bearings[row])[0]):
        apart, index = _nearest(seats, bearings[row])
        shoulder = (
            row.at[0] + SHOULDER_BEHIND_ROW_MM * row.outward[0],
            row.at[1] + SHOULDER_BEHIND_ROW_MM * row.outward[1],
        )
        free = [i for i, seat in enumerate(seats) if not seat.rows]
        free_apart, free_index = _nearest([seats[i] for i in free], bearings[row])
        if free_apart < SAME_SEAT_DEGREES * (1.5 if everyone else 1):
            seats[free[free_index]] = replace(seats[free[free_index]], shoulder=shoulder, rows=(row,))
        elif everyone or apart < SAME_SEAT_DEGREES / 2:
            seats[index] = replace(seats[index], rows=(*seats[index].rows, row))
        else:
            seats.append(FoundSeat(bearings[row], shoulder, (row,)))
    if not players or len(seats) < len(players):
        seats += [_seat_at(side, view) for side in SIDES.values() if _nearest(seats, side)[0] > SAME_SEAT_DEGREES]
    return seats


def bearing(at: Millimetres, view: Sequence[Millimetres]) -> float:
    """The seat beyond a point. Whatever the picture's shape, its corners are at 45, 135, 225 and 315."""
    middle, axes = _axes(view)
    x, y = np.linalg.solve(axes.T, np.array(at) - middle).tolist()
    return math.degrees(math.atan2(-x, y)) % 360


def backs_seen(tops: Sequence[Top], mixed: bool = False) -> Mapping[str, float]:
    """For each deck, the log odds that these backs give for being their holder's.

    Where other players' backs may be `mixed` in, those pass quickly, so only the backs that stay count.
    """
    votes: dict[str, float] = defaultdict(float)
    looks = [top.looks if not mixed else min(top.last - top.first, 10) // STAYING_S for top in tops]
    for top, count in zip(tops, looks, strict=True):
        for deck, chance in top.shown.card.backs.items():
            if deck and count:
                votes[deck] += count * chance / sum(looks)
    weight = min(math.sqrt(sum(looks)), MOST_BACKS)
    return {deck: weight * math.log1p(share**2 / MISREAD_BACK) for deck, share in votes.items()}


def _seat_at(degrees: float, view: Sequence[Millimetres], player: KnownPlayer | None = None) -> FoundSeat:
    middle, axes = _axes(view)
    direction = np.array([-math.sin(math.radians(degrees)), math.cos(math.radians(degrees))])
    edge = direction / np.abs(direction).max() @ axes
    length = float(np.hypot(*edge))
    x, y = (middle + edge * max(length + SHOULDER_BEYOND_VIEW_MM, LEAST_REACH_MM) / length).tolist()
    return FoundSeat(degrees, (x, y), (), player)


def _axes(view: Sequence[Millimetres]) -> tuple[Array, Array]:
    """The middle of the picture, and the vectors from there to its right edge and to its bottom edge."""
    top_left, top_right, bottom_right, bottom_left = np.array(view or [(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
    # A picture's middle is where its diagonals cross, under any perspective.
    along = np.linalg.solve(np.column_stack([bottom_right - top_left, top_right - bottom_left]), top_right - top_left)
    middle = top_left + along[0] * (bottom_right - top_left)
    right, down = top_right + bottom_right - top_left - bottom_left, bottom_left + bottom_right - top_left - top_right
    return middle, np.array([right, down]) / 4


def _nearest(seats: Sequence[FoundSeat], degrees: float) -> tuple[float, int]:
    turns = [(turn_between(seat.degrees, degrees, 360), index) for index, seat in enumerate(seats)]
    return min(turns, default=(math.inf, -1))
