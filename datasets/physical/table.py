"""Cards that come to rest on a table and on each other. Lengths are in millimetres, and z is up."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.labels import Label
from blitzcam.vision.arrays import Array

HALF_CARD_MM = np.array([28.5, 41.0])

_THICKNESS_MM = 0.3
_CORNER_RADIUS_MM = 4.0
_REACH_MM = 700
"""From the table's middle to its edge. The height map has a cell for each square millimetre."""
_ROW_MM = 560
"""The longest line of rows."""
_REQUIRED_SHARE = {"face": 0.6, "back": 0.3}
"""How much of a card must show for a reading to have to list it."""

_SAMPLES = np.stack(np.meshgrid(np.linspace(-1, 1, 90), np.linspace(-1, 1, 130)), -1).reshape(-1, 2)
"""Points of a card, from -1 to 1 each way, close enough to touch every cell under it."""
_CORNERS = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])


@dataclass(frozen=True)
class TracedCard:
    label: Label
    """Without its place in the picture."""
    xy: Array
    radians: float
    curl_mm: Array
    """How far the long and the short sides rise."""
    slope: Array
    """The plane that it rests on: the rise across it and along it, and the height of its middle."""

    def points(self, uv: Array) -> Array:
        """(n, 3) places of (n, 2) points of the card."""
        flat = (uv * HALF_CARD_MM) @ (1, 1j) * np.exp(1j * self.radians) + complex(*self.xy)
        return np.column_stack([flat.real, flat.imag, uv @ self.slope[:2] + self.slope[2] + uv**2 @ self.curl_mm])

    def corners(self) -> Array:
        return self.points(_CORNERS)

    def mesh(self) -> tuple[Array, Array, Array]:
        """Vertices, their texture coordinates, and triangles."""
        arc = np.linspace(0, np.pi / 2, 5)
        radius_u, radius_v = _CORNER_RADIUS_MM / HALF_CARD_MM
        v = np.concatenate([np.linspace(0.1, 0.75, 4), 1 - radius_v * (1 - np.sin(arc))])
        reach = np.concatenate([np.ones(4), 1 - radius_u * (1 - np.cos(arc))])
        v, reach, across = np.append(-v[::-1], v), np.append(reach[::-1], reach), np.linspace(-1, 1, 9)
        uv = np.column_stack([np.outer(reach, across).ravel(), v.repeat(len(across))])
        grid = np.arange(len(uv)).reshape(len(v), -1)
        a, b, c, d = (part.ravel() for part in (grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]))
        return self.points(uv), uv * (0.5, -0.5) + 0.5, np.vstack([np.c_[a, b, c], np.c_[a, c, d]])


class TracedTable:
    def __init__(self, rng: Generator) -> None:
        self.cards: list[TracedCard] = []
        self._rng, self._curl_mm = rng, rng.uniform(0, 0.9, 2) * rng.permutation([1, 0.2])
        self._heights = np.zeros((2 * _REACH_MM,) * 2)
        self._top = np.full(self._heights.shape, -1)

    def drop(self, label: Label, xy: Array, radians: float) -> None:
        """The card leans as what lies under it does, and clears all of that."""
        card = TracedCard(label, xy, radians, self._curl_mm * self._rng.uniform(0.5, 1.5), np.zeros(3))
        cells, basis = self._cells(card), np.column_stack([_SAMPLES, np.ones(len(_SAMPLES))])
        below = self._heights[cells] - card.points(_SAMPLES)[:, 2]
        slope = np.linalg.lstsq(basis, below, rcond=None)[0]
        slope[2] += (below - basis @ slope).max() + _THICKNESS_MM
        self.cards.append(replace(card, slope=slope))
        self._heights[cells], self._top[cells] = self.cards[-1].points(_SAMPLES)[:, 2], len(self.cards) - 1

    def in_view(self, index: int) -> tuple[Array, bool]:
        """From above: the (1, 3) point nearest the middle of what shows of a card, and whether it is required."""
        card = self.cards[index]
        shown = self._top[self._cells(card)] == index
        points = card.points(_SAMPLES[shown] if shown.any() else _SAMPLES)
        nearest = np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()
        return points[[nearest]], bool(shown.mean() > _REQUIRED_SHARE[card.label.side])

    @staticmethod
    def _cells(card: TracedCard) -> tuple[Array, Array]:
        x, y, _ = (card.points(_SAMPLES) + _REACH_MM).round().astype(int).T
        return y, x


def piled(rng: Generator, piles: list[list[Label]]) -> TracedTable:
    """Each pile on a spot of its own, played in haste."""
    table, columns = TracedTable(rng), int(np.ceil(np.sqrt(len(piles))))
    for number, pile in enumerate(piles):
        spot = (np.array(divmod(number, columns))[::-1] - (columns - 1) / 2) * 118 + rng.normal(0, 5, 2)
        radians = rng.uniform(0, np.pi)
        for label in pile:
            table.drop(label, spot + rng.normal(0, 3, 2), radians + rng.normal(0, 0.14))
    return table


def slid_out(rng: Generator, piles: list[list[Label]], showing: float) -> TracedTable:
    """Each pile in a row, with about that share of each card's width in view."""
    table, x, y = TracedTable(rng), -_ROW_MM / 2, 150.0
    for pile in piles:
        steps = rng.uniform(0.9, 1.25, len(pile)) * showing * 2 * HALF_CARD_MM[0]
        if x + steps.sum() > _ROW_MM / 2:
            x, y = -_ROW_MM / 2, y - rng.uniform(100, 112)
        lean = rng.normal(0, 0.03)
        for label, along in zip(pile, steps.cumsum(), strict=True):
            xy = np.array([x + along, y + along * lean + rng.normal(0, 1.5)])
            table.drop(label, xy, rng.normal(0, 0.05) + np.pi * rng.integers(2))
        x += steps.sum() + rng.uniform(55, 75)
    return table
