"""The table's plane, worked out from the cards on it: all are the same size."""

from dataclasses import dataclass

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_QUAD, axes, card_length, project, rotation

_SWAP_COST = 0.25
"""In logs of an outline's squeeze: the nets seldom take a card's width for its length."""
_OUTLIER_COST = 0.55
"""Likewise: the most that one wrong outline may cost."""
_TILT_COST = 0.4
"""For each log of the shared squeeze: of two views that fit, the less slanted is likelier."""
_NEARNESS_SIGMA = 0.04
"""The usual relative error in a card's nearness, as its size gives it."""
_LEVEL_PRIOR = 0.5
"""In cards: draws the fit towards no perspective where few cards lie far apart."""
_LEAST_NEARNESS = 0.2
"""Beside the median card's. A fit that puts a card further off than this is wrong."""
_REWEIGHTINGS = 4
"""Enough for the outliers' weights to settle."""


@dataclass(frozen=True)
class Plane:
    to_table: Array
    """The 3x3 map from pixels to card widths, as seen from straight above."""

    def flatten(self, points: Array) -> Array:
        return project(self.to_table, points)

    def misfit(self, quads: Array) -> Array:
        """How far each quad is from a card's shape and size at its place: the log of its worst stretch."""
        stretches = np.linalg.svd(axes(self.flatten(quads)), compute_uv=False)
        return np.asarray(np.abs(np.log(stretches + 1e-6)).max(axis=-1))

    def misshape(self, quads: Array) -> Array:
        """How far each is from a card's shape, whatever its size and whichever way round: the log of its squeeze."""
        flat = self.flatten(quads)
        return np.asarray(np.log(np.linalg.cond(axes(np.stack([flat, np.roll(flat, 1, axis=1)]))).min(axis=0)))

    def true_outlines(self, quad: Array) -> list[Array]:
        """The outlines of a card that lies where the quad does, along it and across it."""
        flat = self.flatten(quad)
        (a, b), (c, d) = axes(flat)
        turns = (rotation(np.arctan2(c - b, a + d) + quarter) for quarter in (0, np.pi / 2))
        return [project(np.linalg.inv(self.to_table), CARD_QUAD @ turn.T + flat.mean(axis=0)) for turn in turns]


def fit_plane(quads: Array) -> Plane:
    """From one or more (n, 4, 2) outlines, of which a few may be wrong."""
    lengths = card_length(quads)
    middle, unit = quads.mean(axis=(0, 1)), float(np.median(lengths))
    centres = (quads.mean(axis=1) - middle) / unit
    # Under perspective, size to the power 2/3 is a linear function of the place in the picture.
    nearness, terms = (lengths / unit) ** (2 / 3), np.column_stack([centres, np.ones(len(quads))])
    weights = np.ones(len(quads))
    for _ in range(_REWEIGHTINGS):
        horizon = np.linalg.solve(
            (terms.T * weights) @ terms + np.diag([_LEVEL_PRIOR, _LEVEL_PRIOR, 0]), (terms.T * weights) @ nearness
        )
        weights = 1 / (1 + ((terms @ horizon - nearness) / _NEARNESS_SIGMA) ** 2)
    if (terms @ horizon).min() < _LEAST_NEARNESS:
        horizon = np.array([0, 0, 1])
    to_unit = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, unit]]) / unit
    level = np.vstack([np.eye(3)[:2], horizon]) @ to_unit
    matrices = _unswapped(project(level, quads))
    spreads, directions = np.linalg.eigh(np.median(matrices @ matrices.transpose(0, 2, 1), axis=0))
    unsqueeze = np.eye(3)
    unsqueeze[:2, :2] = directions / np.sqrt(np.maximum(spreads, 1e-3)) @ directions.T
    return Plane(unsqueeze @ level)


def _unswapped(quads: Array) -> Array:
    """The quads' axes, with width and length exchanged where that makes them agree on one modest squeeze.

    Alone, a card seen from above looks just like one lying crosswise and seen at a slant.
    """
    both = axes(np.stack([quads, np.roll(quads, 1, axis=1)]))
    spreads, directions = np.linalg.eigh(both @ np.swapaxes(both, -1, -2))
    squeezes = np.log(spreads[..., 1] / spreads[..., 0]) / 2 * (directions[..., 1] @ (1, 1j)) ** 2
    shared = squeezes[:, :: len(quads) // 20 + 1].ravel()
    costs = np.abs(squeezes - shared[:, None, None]) + np.array([[0], [_SWAP_COST]])
    best = np.argmin(costs.min(axis=1).clip(max=_OUTLIER_COST).mean(axis=1) + _TILT_COST * np.abs(shared))
    return np.asarray(both[costs[best].argmin(axis=0), np.arange(len(quads))])
