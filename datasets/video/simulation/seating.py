"""Who sits where, and how each lays out their row."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from blitzcam.datasets.video.simulation.script import Millimetres, Person
from blitzcam.datasets.video.simulation.table import ahead
from blitzcam.game.cards import BLITZ_PILE_SIZE, PACKS
from blitzcam.game.moves import Game, post_piles

View = Literal["table", "cropped", "centre"]

NAMES = ("Anna", "Ben", "Clara", "David", "Eva", "Finn", "Gro", "Hans", "Ida", "Jon", "Kari", "Leif")
ROW_TO_CENTRE_MM = 115.0
"""From a row's cards to the nearest Dutch Pile."""
ROW_TO_EDGE_MM = 170.0


@dataclass(frozen=True)
class Seating:
    seats: tuple[Person, ...]
    centre_half_wh: Millimetres
    in_view: tuple[Millimetres, Millimetres]


def choose_decks(rng: Random, players: int) -> list[str]:
    """One pack, and as much of another as is needed."""
    if not 2 <= players <= len(NAMES):
        raise ValueError(f"A table has 2 to {len(NAMES)} players, not {players}.")
    packs = rng.sample(list(PACKS.values()), len(PACKS))
    return [deck for pack in packs for deck in rng.sample(pack, len(pack))][:players]


def seat_players(
    rng: Random,
    game: Game,
    decks: Sequence[str],
    blitz_pile: int = BLITZ_PILE_SIZE,
    view: View = "table",
    *,
    tidy: bool = True,
    named: Mapping[str, float] | None = None,
) -> Seating:
    """`named` has each player's direction, clockwise from the bottom with the table's corners at 45 and so on."""
    rows_x, rows_y = rng.uniform(400, 460) + 170 * max(0, (len(decks) - 3) // 2), rng.uniform(285, 320)
    sides = [*map(_side_at, named.values())] if named else _sides(rng, len(decks))
    seats = []
    for name, deck, (side, along) in zip(named or NAMES, decks, sides, strict=False):
        x, y = -math.sin(math.radians(side)), math.cos(math.radians(side))
        sideways = along * (rows_y if side % 180 else rows_x) + rng.uniform(-20, 20)
        middle = x * rows_x + y * sideways, y * rows_y - x * sideways
        turned = math.radians(side + rng.gauss(0, 4))
        facing = math.sin(turned), -math.cos(turned)
        seats.append(_seat(rng, name, deck, middle, facing, post_piles(game, len(decks)), blitz_pile, tidy))
    half = rows_x - ROW_TO_CENTRE_MM, rows_y - ROW_TO_CENTRE_MM
    beyond = {"table": rng.uniform(95, 150), "cropped": 110, "centre": 55 - ROW_TO_CENTRE_MM}[view]
    left, top, right, bottom = -rows_x - beyond, -rows_y - beyond, rows_x + beyond, rows_y + beyond
    if view == "cropped":
        bottom = rows_y + rng.uniform(-50, 30)
    return Seating(tuple(seats), half, ((left, top), (right, bottom)))


def drawn_up(seat: Person, degrees: float, reach_mm: float, *, busy: bool) -> Person:
    """With no row, in that direction from the middle. The hands are `reach_mm` from it, or further if not `busy`."""
    seat = replace(seat, degrees=degrees, facing=(math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))))
    front, hand = ahead(seat, (0, 0), -reach_mm), (-1 if seat.left_handed else 1) * busy
    resting = ahead(seat, front, -60 if busy else -220, 110 * hand)
    holding = ahead(seat, front, 0 if busy else -220, -50 * hand or -90)
    return replace(seat, at=ahead(seat, front, -150), resting=resting, holding=holding, row=())


def _sides(rng: Random, players: int) -> list[tuple[int, float]]:
    """Each seat as the degrees of its side, and the share of the way along that side to its right."""
    if players == 2:
        return [(0, 0.0), (180, 0.0)]

    def along(side: int, seats: int) -> list[tuple[int, float]]:
        return [(side, 1 - (2 * index + 1) / seats) for index in range(seats)]

    sides = [*along(0, max(1, (players - 1) // 2)), (90, 0.0), *along(180, max(1, players // 2 - 1)), (270, 0.0)]
    if len(sides) > players:
        sides.pop(rng.randrange(1, len(sides)))
    return sides


def _side_at(degrees: float) -> tuple[int, float]:
    side = 90 * round(degrees / 90)
    return side % 360, -math.tan(math.radians(degrees - side))


def _seat(
    rng: Random, name: str, deck: str, middle: Millimetres, facing: Millimetres, posts: int, blitz_pile: int, tidy: bool
) -> Person:
    degrees = math.degrees(math.atan2(-middle[0], middle[1])) % 360
    left_handed, hovers, holds = rng.random() < 0.2, not tidy and rng.random() < 0.25, not tidy and rng.random() < 0.15
    seat = Person(name, deck, degrees, middle, facing, left_handed, middle, hovers, middle, holds, (), blitz_pile)
    hand, pitch = -1 if left_handed else 1, rng.uniform(68, 86)
    piles = list(range(posts))
    for pile in (posts, posts + 1):
        piles.insert(rng.choice([0, len(piles)]) if rng.random() < 0.85 else rng.randrange(len(piles)), pile)
    slots = [piles.index(pile) - (len(piles) - 1) / 2 for pile in range(len(piles))]
    row = [ahead(seat, middle, rng.gauss(0, 5), slot * pitch + rng.gauss(0, 2)) for slot in slots]
    row[-1] = ahead(seat, row[-1], -rng.choice([0, 0, 20, 45]))
    return replace(
        seat,
        at=ahead(seat, middle, -ROW_TO_EDGE_MM),
        resting=ahead(seat, middle, *((-15, rng.uniform(-1, 1) * pitch) if hovers else (-130, hand * 120))),
        holding=ahead(seat, middle, -rng.uniform(105, 135), -hand * rng.uniform(40, 130)),
        row=tuple(row),
    )
