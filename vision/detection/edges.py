"""Follows a face-down ribbon to both its ends, and finds the edge of each card in it.

Places are complex numbers on the flattened table. The net sees a band along the ribbon, straightened.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import Polynomial

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import BAND_HEIGHT, BAND_PX_XY, BAND_STRIDE
from blitzcam.vision.geometry.plane import Plane
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import UNIT_QUAD, homography, project
from blitzcam.vision.inference.logits import sigmoid
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.inference.runtime import Net

_CELLS_A_WIDTH = BAND_PX_XY[0] // BAND_STRIDE
_BEYOND_WIDTHS = 2
"""How far a band goes on past what is known of the ribbon."""
_MOST_BANDS = 8
"""Enough to get from a top card to the far end of some 30 more."""
_MOST_WIDTHS = 60
"""The length of a whole deck that is laid end to end. It bounds a band's size."""
_LEAST_CHANCE = 0.02
"""Of an edge that is worth a doubt."""
_MARKED_CELLS = 3
"""The net marks this many for one edge."""


@dataclass(frozen=True)
class Strip:
    """What shows of one possible card."""

    outline: Array
    """The whole card's, starting along the side that shows."""
    step: float
    """The share of the card up to the next likely one. It is 0 for the top card."""
    chance: float

    @property
    def middle(self) -> Array:
        """Of what shows."""
        return project(homography(UNIT_QUAD, self.outline), np.array([0, (self.step or 1) / 2 - 0.5]))


@dataclass(frozen=True)
class Band:
    """Each array has a value for each cell along it."""

    middle: Array
    across: Array
    """Of one width."""
    edge: Array
    """The chance that a card's edge crosses here."""
    inside: Array
    """That a card lies here."""
    top: Array
    """That it is one which nothing covers."""
    offset: Array
    """Of that card's middle line, in widths."""
    width: Array
    slant: Array
    """Of its edge."""

    def run(self) -> Array:
        """The cells of the ribbon that has most of the band's middle."""
        labels = (np.cumsum(self.inside < 0.5) + 1) * (self.inside >= 0.5)
        known = labels[_BEYOND_WIDTHS * _CELLS_A_WIDTH : -_BEYOND_WIDTHS * _CELLS_A_WIDTH]
        return np.flatnonzero(labels == np.bincount(known[known > 0]).argmax()) if known.any() else np.zeros(0, int)


class EdgeFinder:
    def __init__(self, file: Path, threads: int = 0) -> None:
        self._net = Net(file, threads)

    def strips(self, pyramid: Pyramid, plane: Plane, path: Array) -> list[Strip]:
        """Empty where there is no ribbon. `path` has rough outlines at even steps along some of it."""
        corners = plane.flatten(path) @ (1, 1j)
        middles, widths = corners.mean(axis=1), np.abs(corners[:, 1] - corners[:, 0])
        for attempt in range(_MOST_BANDS):
            band = self._band(pyramid, plane, *_course(middles, widths))
            if not 1 <= len(run := band.run()) / _CELLS_A_WIDTH <= _MOST_WIDTHS:
                return []
            if attempt and min(run[0], len(band.edge) - run[-1]) > _CELLS_A_WIDTH:
                break
            middles, widths = (band.middle + band.across * band.offset)[run], np.abs(band.across * band.width)[run]
        return _strips(band, plane)

    def _band(self, pyramid: Pyramid, plane: Plane, middle: Array, across: Array) -> Band:
        rows = (np.arange(BAND_HEIGHT)[:, None] - (BAND_HEIGHT - 1) / 2) / BAND_PX_XY[1]
        pixels = pyramid.sampled(_in_picture(middle + across * rows, plane))
        seen, turned = self._net(np.stack([pixels, pixels[::-1, ::-1]]))["cells"][:, :, 0]
        cells = (seen + turned[:, ::-1] * np.c_[[1, 1, 1, -1, 1, 1]]) / 2
        middle, across = (each.reshape(-1, BAND_STRIDE).mean(axis=1) for each in (middle, across))
        (edge, inside, top), (offset, wider, slant) = sigmoid(cells[:3]), cells[3:]
        return Band(middle, across, edge, inside, top, offset, 1 + wider, slant)


def load_edge_finder() -> EdgeFinder:
    return load_model(EdgeFinder, "edges.onnx")


def _course(middles: Array, widths: Array) -> tuple[Array, Array]:
    """A smooth line through them that goes on straight at each end, and a width across it, at each pixel of a band."""
    places, length = np.linspace(0, 1, len(middles)), abs(middles[-1] - middles[0]) / widths.mean()
    line, width = (
        Polynomial.fit(places, each, min(1 + int(length / 3), most)) for each, most in ((middles, 4), (widths, 2))
    )
    length = np.abs(line.deriv()(places)).mean() / widths.mean()
    columns = round((length + 2 * _BEYOND_WIDTHS) * _CELLS_A_WIDTH) * BAND_STRIDE
    along = (np.arange(columns) / BAND_PX_XY[0] - _BEYOND_WIDTHS) / length
    within = along.clip(0, 1)
    heading = line.deriv()(within)
    return line(within) + heading * (along - within), 1j * heading / np.abs(heading) * width(within)


def _strips(band: Band, plane: Plane) -> list[Strip]:
    cells, chances = _edges(band)
    likely = cells[chances > 0.5]
    tops = sorted(pairwise(likely), key=lambda ends: -band.top[slice(*ends)].mean())
    # With a second whole card it is two rows end to end, or a heap.
    if len(tops) < 2 or band.top[slice(*tops[1])].mean() > 0.5:
        return []
    (start, end), strips = tops[0], []
    # Cards may have been slid under the top one from either side.
    for cell, chance in zip(cells.tolist(), chances.tolist(), strict=True):
        if cell != end:
            way = 1 if cell < end else -1
            gap = min(each for each in (likely - cell) * way if each > 0)
            own, ends = cell + way * (gap // 2), np.clip([cell, cell + way * (end - start)], 0, len(band.edge) - 1)
            middles = band.middle[ends] + band.across[ends] * band.offset[own]
            sides = band.across[ends] * band.width[own] * (1 - 1j * band.slant[own]) * way
            corners = middles[[0, 0, 1, 1]] + sides[[0, 0, 1, 1]] * (0.5, -0.5, -0.5, 0.5)
            strips.append(Strip(_in_picture(corners, plane), min(gap / (end - start), 1) * (cell != start), chance))
    return strips


def _edges(band: Band) -> tuple[Array, Array]:
    """Their cells and chances. A ribbon that ends with no edge, as at the picture's, is given a doubtful one."""
    run, chances = band.run(), band.edge.copy()
    for end, way in ((run[0], -1), (run[-1], 1)):
        # An edge further out is the ribbon's only if all the way there is.
        beyond = chances[end::way][_MARKED_CELLS + 1 :]
        beyond *= np.minimum.accumulate(band.inside[end::way])[1 : len(beyond) + 1]
        if _highest_within(chances, _MARKED_CELLS)[end] <= 0.5:
            chances[max(end - 1, 0) : end + 2] = 0.51
    cells, peaks = np.reshape([*_peaks(chances)], (-1, 2)).T
    return cells.astype(int), peaks


def _peaks(chances: Array) -> Iterator[tuple[int, float]]:
    """The marks of two edges may run together. Then their middles stand out, or they are too wide for one."""
    marked = np.convolve(chances, np.ones(_MARKED_CELLS), "same")
    peaks = np.flatnonzero((marked == _highest_within(marked, _MARKED_CELLS - 1)) & (chances > _LEAST_CHANCE))
    peaks = peaks[np.diff(peaks, prepend=-np.inf) >= _MARKED_CELLS]
    shares = np.split(np.arange(len(chances)), (peaks[1:] + peaks[:-1] + 1) // 2)
    for peak, nearest in zip(peaks.tolist(), shares, strict=False):
        own = nearest[np.abs(nearest - peak) < 2 * _MARKED_CELLS]
        chance, mass = float(chances[own][np.abs(own - peak) <= 1].max()), float(chances[own].sum())
        if mass <= _MARKED_CELLS + 1:
            yield peak, chance
        else:
            middle = float(own @ chances[own]) / mass
            first, second = (round(middle + way * _MARKED_CELLS / 2) for way in (-1, 1))
            other = min(mass / _MARKED_CELLS - 1, chance)
            yield from zip((first, second), (chance, other) if peak < middle else (other, chance), strict=True)


def _highest_within(values: Array, cells: int) -> Array:
    return np.asarray(sliding_window_view(np.pad(values, cells), 2 * cells + 1).max(axis=1))


def _in_picture(places: Array, plane: Plane) -> Array:
    return project(np.linalg.inv(plane.to_table), np.stack([places.real, places.imag], axis=-1))
