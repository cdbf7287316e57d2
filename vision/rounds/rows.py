"""Finds the players' rows: piles side by side that don't grow as Dutch Piles do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from blitzcam.game.cards import COLOURS, TOP_NUMBER
from blitzcam.vision.rounds.history import LASTING_S, PileSpot, SeenPile, offsets, turn_between
from blitzcam.vision.rounds.tops import Top
from blitzcam.vision.tracking.events import Millimetres

NEIGHBOURS_MM = 190.0
"""Sideways. There may be one pile between them that doesn't show."""
OUT_OF_LINE_MM = 60.0
OUT_OF_PARALLEL_DEGREES = 30.0
LONGEST_ROW_MM = 600.0
"""Two players have seven piles each."""
IN_FRONT_MM = 55.0
"""How far a player's own cards reach from the row towards the centre."""
BEHIND_MM = 240.0
BESIDE_MM = 120.0
_AS_TELLING_AS_A_CARD_MM = 120.0
"""A pile this far from a row's middle says as much of the row's direction by its place as by how its card lies."""

TopsByPile = dict[SeenPile, list[Top]]
"""Piles with the tops that they had during one round's deal and play."""


@dataclass(frozen=True, eq=False)
class TableRow:
    at: Millimetres
    """Its middle."""
    outward: Millimetres
    """A unit vector towards its player."""
    half_length: float

    def beyond(self, at: Millimetres) -> float:
        """How far a point lies outside the player's own part of the table."""
        x, y = at[0] - self.at[0], at[1] - self.at[1]
        behind, sideways = x * self.outward[0] + y * self.outward[1], x * self.outward[1] - y * self.outward[0]
        return max(-IN_FRONT_MM - behind, behind - BEHIND_MM, abs(sideways) - self.half_length - BESIDE_MM)


def own_spots(piles: TopsByPile, until: float) -> dict[PileSpot, list[Top]]:
    """Where the faces of these piles have lain for a while, with those faces."""
    own: dict[PileSpot, list[Top]] = {}
    for pile, tops in piles.items():
        faces = [top for top in tops if top.is_face]
        if faces and pile.seconds(until) > LASTING_S:
            own.setdefault(pile.spot, []).extend(faces)
    return own


def find_rows(own: dict[PileSpot, list[Top]], middle: Millimetres) -> list[TableRow]:
    groups = {spot: [spot] for spot in own}
    for first, second in sorted(combinations(own, 2), key=lambda pair: math.dist(pair[0].at, pair[1].at)):
        if math.dist(first.at, second.at) > NEIGHBOURS_MM:
            break
        if groups[first] is not groups[second] and _side_by_side(first, second):
            joined = groups[first] + groups[second]
            if max(math.dist(a.at, b.at) for a, b in combinations(joined, 2)) < LONGEST_ROW_MM:
                groups.update(dict.fromkeys(joined, joined))
    rows: list[TableRow] = []
    for spots in sorted({id(group): group for group in groups.values()}.values(), key=len, reverse=True):
        row = _row(spots, middle) if len(spots) > 1 else None
        if row and _is_a_row(row, {spot: own[spot] for spot in spots}) and not row_at(rows, row.at):
            rows.append(row)
    return rows


def row_at(rows: Sequence[TableRow], at: Millimetres) -> TableRow | None:
    return min((row for row in rows if row.beyond(at) < 0), key=lambda row: math.dist(row.at, at), default=None)


def lies_on_its_colour(top: Top) -> float:
    """The chance that its own colour peeps from under it and no other does, as on a Dutch Pile above the 1."""
    if not top.shown.under:
        return 0.5
    colour = int(top.belief[:-1].argmax()) // TOP_NUMBER
    others = [chance for index, chance in enumerate(top.shown.under[: len(COLOURS)]) if index != colour]
    return top.shown.under[colour] * (1 - max(others))


def _side_by_side(first: PileSpot, second: PileSpot) -> bool:
    in_line = min(abs(offsets(a.at, a.degrees, b.at)[0]) for a, b in ((first, second), (second, first)))
    return in_line < OUT_OF_LINE_MM and turn_between(first.degrees, second.degrees) < OUT_OF_PARALLEL_DEGREES


def _is_a_row(row: TableRow, faces: dict[PileSpot, list[Top]]) -> bool:
    if sum(len(tops) - 1 for tops in faces.values()) > 3:
        return True
    if any(tops[0].shown.since > -math.inf for tops in faces.values()):
        return len(faces) > 2
    # Dutch Piles that lay there before the video began may be side by side too, but seldom so neatly.
    degrees = math.degrees(math.atan2(-row.outward[0], row.outward[1]))
    neat = [
        tops[0]
        for spot, tops in faces.items()
        if abs(offsets(row.at, degrees, spot.at)[0]) < OUT_OF_LINE_MM / 3
        and turn_between(spot.degrees, degrees) < OUT_OF_PARALLEL_DEGREES / 3
    ]
    return len(neat) > 2 and sum(lies_on_its_colour(top) > 0.5 for top in neat) < len(neat) / 3 + 0.1


def _row(spots: Sequence[PileSpot], middle: Millimetres) -> TableRow:
    points = np.array([spot.at for spot in spots])
    along_the_row = ((points - points.mean(axis=0)) @ (1, 1j) / _AS_TELLING_AS_A_CARD_MM) ** 2
    mean_turn = np.angle((np.exp(2j * np.radians([spot.degrees for spot in spots])) + along_the_row).sum()) / 2
    along_cards = np.array([-math.sin(mean_turn), math.cos(mean_turn)])
    sideways = np.array([along_cards[1], -along_cards[0]])
    ends, depth = points @ sideways, np.median(points @ along_cards)
    x, y = (sideways * (ends.min() + ends.max()) / 2 + along_cards * depth).tolist()
    out_x, out_y = (along_cards * (1 if (np.array([x, y]) - middle) @ along_cards > 0 else -1)).tolist()
    return TableRow((x, y), (out_x, out_y), float(np.ptp(ends)) / 2)
