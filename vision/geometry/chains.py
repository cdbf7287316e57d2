"""Cards that overlap in a line, and the outlines along it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.plane import Plane
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD, project

_PARALLEL_COSINE = 0.92
_ASIDE_WIDTHS = 0.35
"""How far a card may lie out of line with the next."""
_LEAST_REACH = 0.4
"""Of a card, from the first to the last. Those of an untidy pile lie nearer."""
_MOST_BEND = np.radians(65)
"""Of any card from the line's direction. Beyond it, their order along the line is lost."""
_BEYOND = 0.45
"""Of a card: how far a path goes on past each end, where one may have been missed."""


@dataclass(frozen=True)
class Chain:
    members: Array
    path: Array
    """Outlines at even steps, from the lowest card to the top one. Each starts along the side that shows."""


def find_chains(quads: Array, points: Array, plane: Plane, step: float, *, sideways: bool = False) -> Iterator[Chain]:
    """`points` are on the cards' visible parts, and `step` is a share of a card. Places are complex numbers here."""
    size = (CARD_ASPECT, 1.0) if sideways else (1.0, CARD_ASPECT)
    corners = np.roll(plane.flatten(quads), sideways, axis=1) @ (1, 1j)
    centres, along = corners.mean(axis=1), corners @ (-1, -1, 1, 1)
    along /= np.abs(along)
    offsets = (centres - centres[:, None]) / along[:, None]
    linked = (np.abs(offsets.real) < 0.9 * size[1]) & (np.abs(offsets.imag) < _ASIDE_WIDTHS)
    linked = (linked | linked.T) & (np.abs((along / along[:, None]).real) > _PARALLEL_COSINE)
    for _ in range(len(quads).bit_length()):
        linked = linked @ linked
    for members in map(np.flatnonzero, np.unique(linked, axis=0)):
        doubled = along[members] ** 2
        bends = np.abs(np.angle(doubled * np.conj(doubled.sum()))).max() / 2
        if np.abs(centres[members] - centres[members, None]).max() > _LEAST_REACH * size[1] and bends < _MOST_BEND:
            shown = plane.flatten(points[members]) @ (1, 1j) - centres[members]
            middles, turns = _path(centres[members], along[members], shown, step * size[1], _BEYOND * size[1])
            path = middles[:, None] + turns[:, None] / 1j * (UNIT_QUAD * size @ (1, 1j))
            yield Chain(members, project(np.linalg.inv(plane.to_table), np.stack([path.real, path.imag], axis=-1)))


def _path(centres: Array, along: Array, shown: Array, step: float, beyond: float) -> tuple[Array, Array]:
    heading = np.exp(0.5j * np.angle((along**2).sum()))
    heading *= -1 if (shown / heading).real.sum() > 0 else 1
    order = np.argsort((centres / heading).real)
    centres, along = centres[order], np.pad(along[order] * np.sign((along[order] / heading).real), 1, "edge")
    centres = np.r_[centres[0] - beyond * along[0], centres, centres[-1] + beyond * along[-1]]
    travelled = np.r_[0, np.cumsum((np.diff(centres) / along[1:]).real.clip(min=1e-3))]
    steps = np.arange(0, travelled[-1], step)
    return np.interp(steps, travelled, centres), np.exp(1j * np.angle(np.interp(steps, travelled, along)))
