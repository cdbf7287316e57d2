"""Where cards lie on the table, in card widths. A layout lists them from the lowest to the highest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.scenes.play import PlayedRound, PlayingCard
from blitzcam.game.cards import TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD, rotation

_SAMPLES = np.stack(np.meshgrid((np.arange(10) + 0.5) / 10, (np.arange(14) + 0.5) / 14), -1).reshape(-1, 2) - 0.5
_LONGEST_ASPECT = 1.56


@dataclass(frozen=True)
class Placed:
    card: PlayingCard
    face_up: bool
    xy: Array
    radians: float
    level: int = 0
    """How many cards of its own stack lie under it; they come just before it in the layout."""
    dutch: bool = False
    """It tops a Dutch Pile."""

    def corners(self, aspect: float = CARD_ASPECT) -> Array:
        return np.asarray((UNIT_QUAD * (1, aspect)) @ rotation(self.radians).T + self.xy)


def moved(layout: Sequence[Placed], radians: float, xy: Array) -> list[Placed]:
    return [replace(p, xy=rotation(radians) @ p.xy + xy, radians=p.radians + radians) for p in layout]


def stack(rng: Generator, cards: Sequence[PlayingCard], mess: float, *, face_up: bool = True) -> list[Placed]:
    """One stack at the origin. A `mess` of 0 is squared up, and 1 is thrown in haste."""
    offsets = np.clip(rng.normal(0, 1, (len(cards), 3)), -2, 2) * (0.13, 0.13, 0.3) * (mess + 0.03)
    turns = rng.integers(2, size=len(cards)) * np.pi
    return [Placed(c, face_up, offsets[i, :2], offsets[i, 2] + turns[i], i) for i, c in enumerate(cards)]


def dutch_piles(rng: Generator, played: PlayedRound, turned_tens: float = 0) -> list[Placed]:
    """The centre. `turned_tens` is the chance that a finished pile's 10 lies face down."""
    count, mess = len(played.piles), rng.uniform(0.1, 1.2)
    in_rows = rng.random() < 0.35
    if in_rows:
        columns = max(1, round(np.sqrt(count) * rng.uniform(1, 1.5)))
        pitch = np.array([1.3, 1.75]) + mess * 0.45 + rng.uniform(0, 0.5)
        spots = np.array([(i % columns, i // columns) for i in range(count)]) * pitch + rng.normal(0, 0.07, (count, 2))
    else:
        spots = _spots(rng, count, rng.uniform(1.65, 2.1) + mess * 0.2)
    layout = []
    for pile, spot in zip(played.piles, spots - spots.mean(axis=0), strict=True):
        cards = stack(rng, pile, mess * rng.uniform(0.5, 1.2))
        turned = len(pile) == TOP_NUMBER and rng.random() < turned_tens
        cards[-1] = replace(cards[-1], dutch=True, face_up=not turned)
        layout += moved(cards, rng.normal(0, 0.1) if in_rows else rng.uniform(0, np.pi), spot)
    return layout


def dealt_stacks(
    rng: Generator, groups: Sequence[Sequence[PlayingCard]], mess: tuple[float, float] = (0.1, 1.3)
) -> list[Placed]:
    """Each group tossed face down onto a stack of its own."""
    stacks = [stack(rng, group, rng.uniform(*mess), face_up=False) for group in groups]
    spots = _spots(rng, len(groups), 2.2)
    return [p for cards, spot in zip(stacks, spots, strict=True) for p in moved(cards, rng.uniform(0, np.pi), spot)]


def whole_table(rng: Generator, played: PlayedRound, turned_tens: float = 0) -> list[Placed]:
    """The centre with each player's own piles round it."""
    layout = dutch_piles(rng, played, turned_tens)
    centre = np.array([p.xy for p in layout])
    players = len(played.unplayed)
    seats = {2: [0, 2], 3: [0, 1, 2]}.get(players, np.arange(players) * 4 / players)
    for seat, hand in zip(seats, played.unplayed.values(), strict=True):
        radians = seat * np.pi / 2 + rng.normal(0, 0.06)
        own = _own_piles(rng, hand, posts=5 if players == 2 else 3)
        outward = rotation(radians) @ (0, 1)
        distance = (centre @ outward).max() + rng.uniform(2, 3.2)
        taken = np.array([p.xy for p in layout])
        while True:
            placed = moved(own, radians, outward * distance)
            if np.linalg.norm(np.array([p.xy for p in placed])[:, None] - taken, axis=2).min() > 1.7:
                break
            distance += 0.2
        layout += placed
    return layout


def _own_piles(rng: Generator, hand: list[PlayingCard], posts: int) -> list[Placed]:
    """A player's row, facing up the table: Post Piles, the Blitz Pile, the Wood Pile and the stock."""
    hand = list(hand)

    def take(count: int) -> list[PlayingCard]:
        return [hand.pop() for _ in range(min(count, len(hand)))]

    piles = []
    for _ in range(posts):
        run = take(1)
        while run and rng.random() < 0.25:
            boy = run[-1].colour in ("red", "blue")
            fits = [c for c in hand if c.number == run[-1].number - 1 and (c.colour in ("red", "blue")) != boy]
            if fits:
                hand.remove(fits[0])
                run.append(fits[0])
        step = pick(rng, [0.05, 0.3, 0.38])
        piles.append([replace(p, xy=p.xy + (0, step * p.level)) for p in stack(rng, run, 0.15)])
    piles.append(stack(rng, take(int(rng.integers(0, 11))), rng.uniform(0, 0.4)))
    behind = [stack(rng, take(3 * int(rng.integers(0, 5))), rng.uniform(0.1, 0.9))]
    behind.append(stack(rng, take(pick(rng, [0, 8, 15])), rng.uniform(0, 0.3), face_up=False))
    if rng.random() < 0.5:
        piles, behind = [behind[0], *piles], behind[1:]
    pitch, side = rng.uniform(1.15, 1.55), pick(rng, [-1, 1])
    layout = []
    for i, pile in enumerate(piles):
        spot = np.array([side * (i - (len(piles) - 1) / 2) * pitch, 0]) + rng.normal(0, 0.05, 2)
        layout += moved(pile, rng.normal(0, 0.05), spot)
    for i, pile in enumerate(behind):
        layout += moved(pile, rng.normal(0, 0.2), np.array([side * (i * 1.7 - 1), rng.uniform(2.1, 2.6)]))
    return layout


def rows(
    rng: Generator,
    groups: Sequence[Sequence[PlayingCard]],
    showing: float,
    *,
    face_up: bool = False,
    most_showing: float | None = None,
) -> list[Placed]:
    """Each group slid out into a row, so that at least about `showing` of each card shows."""
    lengthwise, wobble = rng.random() < 0.25, rng.uniform(0.1, 1)
    along, across = (_LONGEST_ASPECT, 1.0) if lengthwise else (1.0, _LONGEST_ASPECT)
    loosest = most_showing or showing + pick(rng, [0.1, 0.2, 0.35, 0.65])
    line_length = np.sqrt(sum(map(len, groups)) * loosest * along * (across + 0.5)) * rng.uniform(1.1, 1.6)
    layout: list[Placed] = []
    x = y = 0.0
    for group in groups:
        steps = np.cumsum(rng.uniform(showing + 0.03, loosest, len(group))) * along
        if x and len(group) and x + steps[-1] > line_length:
            x, y = 0.0, y + across + rng.uniform(0.3, 0.6) + 0.2 * wobble
        bow, backwards = rng.normal(0, 0.1) * wobble, rng.random() < 0.4
        for card, step in zip(group, steps, strict=True):
            rise = bow * np.sin(np.pi * step / steps[-1]) + rng.normal(0, 0.05) * wobble
            radians = lengthwise * np.pi / 2 + rng.normal(0, 0.09) * wobble + np.pi * rng.integers(2)
            offset = steps[-1] + steps[0] - step if backwards else step
            layout.append(Placed(card, face_up, np.array([x + offset, y + rise]), radians))
        x += steps[-1] + along + rng.uniform(0, 0.5) if len(group) else 0
    return layout


def ribbons(
    rng: Generator,
    groups: Sequence[Sequence[PlayingCard]],
    showing: tuple[float, float],
    *,
    face_up: bool,
    lengthwise: bool = True,
) -> list[Placed]:
    """Each stack slid out in one sweep, with a share of each card in view that lies between those in `showing`."""
    along, across = (CARD_ASPECT, 1.0) if lengthwise else (1.0, CARD_ASPECT)
    bend, wobble, pitch = rng.normal(0, 0.03), rng.uniform(0.1, 1), across + rng.uniform(0.5, 1.2)
    layout = []
    for line, group in enumerate(groups):
        steps = np.cumsum(rng.uniform(*showing, len(group))) * along
        for card, x in zip(group, (steps - steps.mean()) * pick(rng, [1, -1]), strict=True):
            xy = np.array([x, line * pitch + bend * x**2 / 2 + rng.normal(0, 0.04) * wobble])
            radians = bend * x + lengthwise * np.pi / 2 + rng.normal(0, 0.05) * wobble + np.pi * rng.integers(2)
            layout.append(Placed(card, face_up, xy, radians))
    return layout


def scatter(rng: Generator, cards: Sequence[PlayingCard], showing: float, face_share: float = 0) -> list[Placed]:
    """Cards at any angle, each with at least `showing` of it in view."""
    reach = np.array([1.15, 0.85]) * np.sqrt(len(cards)) * rng.uniform(0.52, 0.85)
    layout: list[Placed] = []
    points, seen = np.zeros((0, len(_SAMPLES), 2)), np.zeros((0, len(_SAMPLES)), bool)
    half = np.array([0.5, _LONGEST_ASPECT / 2])
    while len(layout) < len(cards):
        xy, radians = rng.uniform(-reach, reach), rng.uniform(0, 2 * np.pi)
        near = np.flatnonzero(np.abs(points[:, 0] - xy).max(axis=1) < 2.8)
        left = seen[near] & ~(np.abs((points[near] - xy) @ rotation(radians)) < half).all(axis=2)
        if (left.mean(axis=1) < showing).any():
            reach *= 1.0015
            continue
        seen[near] = left
        points = np.concatenate([points, [(_SAMPLES * (1, CARD_ASPECT)) @ rotation(radians).T + xy]])
        seen = np.vstack([seen, np.ones(len(_SAMPLES), bool)])
        layout.append(Placed(cards[len(layout)], rng.random() < face_share, xy, radians))
    return layout


def fans(rng: Generator, groups: Sequence[Sequence[PlayingCard]], *, face_up: bool) -> list[Placed]:
    """Each group fanned about a point beyond the cards' ends."""
    layout = []
    for group, spot in zip(groups, _spots(rng, len(groups), 4.2), strict=True):
        radius, start = rng.uniform(0.8, 2.2), rng.uniform(0, 2 * np.pi)
        step = rng.uniform(0.42, 0.75) / radius
        for i, card in enumerate(group[: int(4.5 / step)]):
            radians = start + i * step + rng.normal(0, 0.04)
            layout.append(Placed(card, face_up, spot + rotation(radians) @ (0, radius), radians))
    return layout


def cascades(rng: Generator, groups: Sequence[Sequence[PlayingCard]]) -> list[Placed]:
    """Each group face up as a Post Pile that is fanned towards its player, side by side."""
    layout, pitch = [], rng.uniform(1.1, 1.6)
    for column, group in enumerate(groups):
        step = np.array([rng.normal(0, 0.04), rng.uniform(0.22, 0.55)])
        pile = [replace(p, xy=p.xy + step * p.level) for p in stack(rng, group, rng.uniform(0.05, 0.35))]
        layout += moved(pile, rng.normal(0, 0.06), np.array([column * pitch, rng.normal(0, 0.1)]))
    return layout


def heaps(rng: Generator, groups: Sequence[Sequence[PlayingCard]]) -> list[Placed]:
    """Each group dropped face down on a spot of its own, every card a little off the one before."""
    layout = []
    for group, spot in zip(groups, _spots(rng, len(groups), rng.uniform(1.9, 3)), strict=True):
        xy, radians, mess = np.zeros(2), 0.0, pick(rng, [0.1, 0.3, 1, 1])
        heading = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.2 + mess)
        heap = []
        for card in group:
            heap.append(Placed(card, False, xy, radians))
            xy = xy + rotation(heading + rng.normal(0, 0.4 * mess)) @ (rng.uniform(0.17, 0.7), 0)
            radians += rng.normal(0, 0.3 * mess)
        layout += moved(heap, rng.uniform(0, np.pi), spot)
    return layout


def _spots(rng: Generator, count: int, gap: float) -> Array:
    """Random points, none nearer to another than `gap`."""
    reach = np.array([1.2, 0.85]) * gap * np.sqrt(count) * 0.42
    spots = np.zeros((0, 2))
    while len(spots) < count:
        spot = rng.uniform(-reach, reach)
        if (np.linalg.norm(spots - spot, axis=1) >= gap).all():
            spots = np.vstack([spots, spot])
        else:
            reach *= 1.003
    return spots
