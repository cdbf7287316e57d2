"""The table's coordinates, found from the cards that come to rest on it."""

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.plane import Plane, fit_plane
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD, card_length, project
from blitzcam.vision.tracking.events import CARD_WIDTH_MM

CARD_LENGTH_MM = CARD_WIDTH_MM * CARD_ASPECT

_GUESSED_LENGTHS = (0.12, 0.27)
"""Of the frame's short side. Between them the detector notices cards of 0.06 to 0.5."""
_MOST_CARDS = 256
_FEWEST_MEASURED = 8
"""Of fewer cards, too many may be a pattern on the cloth."""
_REFIT_GROWTH = 1.5
_FARTHEST = 0.3
"""The table is taken to end where things look this much smaller than the cards."""


class TablePlane:
    """Between steady pixels and millimetres. Until a card has been seen, it is a guess at their size."""

    def __init__(self, size_wh: tuple[int, int]) -> None:
        self._size, self._quads = size_wh, list[Array]()
        self.cards = self._guesses = 0
        """How many it was fitted to."""
        self.guess_again()

    def guess_again(self) -> None:
        self._guesses += 1
        width_px = _GUESSED_LENGTHS[self._guesses % len(_GUESSED_LENGTHS) - 1] * min(self._size) / CARD_ASPECT
        self._take(Plane(np.diag([1 / width_px, 1 / width_px, 1])), np.divide(self._size, 2))

    def add(self, quad: Array) -> bool:
        """Note a card that lies flat, and say whether the plane was fitted anew."""
        if len(self._quads) < _MOST_CARDS:
            self._quads.append(quad)
        if len(self._quads) < self.cards * _REFIT_GROWTH:
            return False
        self.cards = len(self._quads)
        self._take(fit_plane(np.array(self._quads)), np.mean(self._quads, axis=(0, 1)))
        return True

    @property
    def card_px(self) -> float | None:
        """The usual length of a card."""
        return float(np.median(card_length(np.array(self._quads)))) if self.cards >= _FEWEST_MEASURED else None

    def to_table(self, points: Array) -> Array:
        return project(self._to_table, self._on_table(points))

    def to_steady(self, points_mm: Array) -> Array:
        return project(self._to_steady, points_mm)

    def misfit(self, quad: Array) -> float:
        return float(self._plane.misfit(quad[None])[0])

    def view(self, to_frame: Array) -> Array:
        return self.to_table(project(np.linalg.inv(to_frame), (UNIT_QUAD + 0.5) * self._size))

    def window(self, middle: Array, side_px: int, card_px: float) -> Array:
        """The 3x3 map to steady pixels from a square that shows the table from above, round a steady pixel."""
        step = CARD_LENGTH_MM / card_px
        x, y = self.to_table(middle) - step * (side_px - 1) / 2
        return np.asarray(self._to_steady @ np.array([[step, 0, x], [0, step, y], [0, 0, 1]]))

    def square(self, middle: Array, side_lengths: float) -> Array:
        """The steady pixels at the corners of a square on the table."""
        return self.to_steady(self.to_table(middle) + UNIT_QUAD * side_lengths * CARD_LENGTH_MM)

    def _take(self, plane: Plane, among_cards: Array) -> None:
        self._plane, self.among_cards = plane, among_cards
        self._horizon = plane.to_table[2] / (plane.to_table[2] @ (*among_cards, 1))
        x, y = -plane.flatten(self._on_table(np.divide(self._size, 2))) * CARD_WIDTH_MM
        self._to_table = np.array([[CARD_WIDTH_MM, 0, x], [0, CARD_WIDTH_MM, y], [0, 0, 1]]) @ plane.to_table
        self._to_steady = np.linalg.inv(self._to_table)

    def _on_table(self, points: Array) -> Array:
        """A leaning camera sees the room too. Points near the horizon, or beyond it, are drawn towards the cards."""
        nearness = points @ self._horizon[:2] + self._horizon[2]
        kept = (1 - _FARTHEST) / np.maximum(1 - nearness, 1 - _FARTHEST)
        return np.asarray(self.among_cards + (points - self.among_cards) * kept[..., None])
