"""Numerals, drawn with a broad or round nib or taken from a font."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from blitzcam.datasets.art.pen import Pen, pick, spline, trim
from blitzcam.game.errors import BlitzcamError
from blitzcam.vision.arrays import Array

_HEIGHT_PX = 72

# Each digit has several forms; a form is strokes through points in a box 6 wide and 10 tall.
_FORMS: dict[str, list[list[list[float]]]] = {
    "0": [
        [[3, 0, 0.6, 2, 0.3, 7, 3, 10], [3, 0, 5.6, 3, 5.4, 8, 3, 10]],
        [[3, 0, 0.5, 2], [0.5, 2, 0.5, 8.5], [0.5, 8.5, 3, 10, 5.5, 8], [5.5, 8, 5.5, 1.5], [5.5, 1.5, 3, 0]],
    ],
    "1": [
        [[3, 0, 3, 10], [1.8, 1, 3, 0], [1.8, 10, 4.2, 9.8]],
        [[2, 0.2, 3, 1], [3, 1, 3, 9], [3, 9, 3.6, 10, 4.6, 9.2]],
        [[3, 0, 3, 10], [1.7, 0, 4.3, 0], [1.7, 10, 4.3, 10]],
        [[3.4, 0, 3.4, 10], [1.2, 2, 3.4, 0]],
    ],
    "2": [
        [[0.6, 2, 2.8, 0, 5.2, 2, 3.8, 5.5, 0.2, 10], [0.2, 10, 1.5, 9.3, 4.6, 9.9, 6, 8.8]],
        [[0.5, 1.6, 2.6, 0], [2.6, 0, 5, 1.4, 4.8, 4], [4.8, 4, 0.2, 9.7], [0.2, 9.7, 5.8, 9.7]],
    ],
    "3": [
        [[0.7, 1.4, 3, 0, 5, 1.8, 2.4, 4.5], [2.4, 4.5, 5.4, 6.2, 4.8, 9, 2.5, 10, 0.2, 8.8]],
        [[0.5, 0.3, 5.2, 0.3], [5.2, 0.3, 2, 4.3], [2, 4.3, 5.2, 5.4, 5, 8.6, 2.5, 10, 0.2, 9]],
    ],
    "4": [
        [[4.4, 0, 0, 6.8], [0, 6.8, 6.3, 6.8], [4.4, 0, 4.4, 10]],
        [[4.3, 0, 2.4, 3.6, 0, 6.6], [0, 6.6, 6.4, 6.6], [4.3, 0, 4.3, 9.6], [3.1, 10, 5.5, 9.6]],
    ],
    "5": [
        [[1.2, 0.5, 5, 0.3], [1.2, 0.5, 0.7, 3.6], [0.7, 3.6, 3.4, 4.2, 5.5, 6.4, 4.7, 8.8, 3, 10], [3, 10, 0.3, 9]],
        [
            [1.3, 0.4, 4.8, 0.2],
            [1.3, 0.4, 0.6, 5],
            [2, 3.9, 4.2, 3.6, 5.6, 6, 4.8, 8.6, 3, 10],
            [3, 10, 1.6, 9.6, 0.2, 8.8],
        ],
        [[2, 0.5, 4, 0.8, 5.6, 0], [2, 0.5, 0.8, 4.4], [0.8, 4.4, 3.2, 3.8, 5.3, 5.8, 4.8, 8.8, 2.4, 10, 0.2, 8.6]],
        [[1.8, 0.3, 5, 0.3], [1.8, 0.3, 1, 4], [1, 4, 4.2, 4.2, 5.4, 6.8, 3.8, 9.4, 1.8, 10], [1.8, 10, 0, 8.6]],
        [[1, 0.3, 5.3, 0.2], [1, 0.3, 0.7, 4.6], [0.7, 4.6, 3, 3.7, 5.4, 6, 4.4, 9.2, 2.2, 10, 0.2, 8.8]],
        [[1, 0.2, 4, 0.7, 5.5, 0], [1, 0.2, 1, 4.2], [1, 4.2, 4, 4, 5.4, 6.4, 4.6, 9, 2.6, 10], [2.6, 10, 0, 9]],
    ],
    "6": [
        [[5, 0.6, 3, 0.1, 0.7, 3, 0.6, 7.6, 3, 10, 5.5, 7.6, 4.6, 4.6, 2.8, 4.1, 0.7, 5.4]],
        [[4.4, 0, 1.5, 2.2, 0.5, 6, 1, 8.8, 3, 10], [0.8, 5.2, 3.2, 3.9, 5.4, 5.6, 5.2, 8.4, 3, 10]],
    ],
    "7": [
        [[0.2, 1.4, 0.8, 0.3], [0.8, 0.3, 5.8, 0.3], [5.8, 0.3, 3.4, 5, 2.2, 10]],
        [[0, 1.2, 1.4, 0.1, 4, 0.6, 6, 0], [6, 0, 3, 5, 2, 9, 2.6, 10]],
    ],
    "8": [
        [[3, 0, 0.9, 1.6, 1.6, 3.8, 4.8, 6, 5.3, 8.4, 3, 10], [3, 0, 5, 1.6, 4.4, 3.6, 1.2, 6, 0.6, 8.4, 3, 10]],
        [[3, 0, 0.8, 2, 3, 4.6, 5.6, 7.4, 3, 10], [3, 0, 5.2, 1.8, 3, 4.6, 0.4, 7.6, 3, 10]],
    ],
}
_FORMS["9"] = [[((6, 10) - np.reshape(s, (-1, 2))).ravel().tolist() for s in form] for form in _FORMS["6"]]


class Numerals:
    """One edition's numerals 1 to 10, as coverage masks."""

    def __init__(self, rng: Generator, fonts: Sequence[Path], *, broad_nib: bool, light: bool = False) -> None:
        """A `light` cut has thin strokes of uneven weight, and hairlines that all but vanish in a photo."""
        font = pick(rng, fonts) if fonts and rng.random() < 0.45 else None
        if font:
            thinning_px = pick(rng, [1, 1, 2, 3, 4]) if broad_nib else 1
            digits = {digit: _typeset(font, digit, thinning_px) for digit in _FORMS}
        else:
            nib_angle, nib = np.radians(rng.uniform(20, 55)), rng.uniform(*(0.5, 1.4) if light else (0.7, 2.1))
            broad = np.array([np.cos(nib_angle), -np.sin(nib_angle)]) * nib / 2 * broad_nib
            hair = rng.uniform(0.15, 0.6) if broad_nib else rng.uniform(1.7, 2.7)
            hair *= 0.4 if light else 1
            # Without its diagonal, a flat-topped 3 would be a 5 without its stem.
            hairlines = rng.random() < 0.55
            digits = {
                digit: _write(rng, pick(rng, forms), broad, hair, hairlines=hairlines and digit != "3", uneven=light)
                for digit, forms in _FORMS.items()
            }
        if light:
            digits = {digit: _starved(rng, mask) for digit, mask in digits.items()}
        gap = np.zeros((_HEIGHT_PX, rng.integers(2, 16)), np.uint8)
        self._masks = {n: digits[str(n)] for n in range(1, 10)} | {10: np.hstack([digits["1"], gap, digits["0"]])}

    def mask(self, number: int) -> Array:
        return self._masks[number]


def _write(
    rng: Generator, strokes: list[list[float]], half_nib: Array, hair: float, *, hairlines: bool, uneven: bool
) -> Array:
    pen = Pen(np.zeros((112, 96), np.uint8), 8, hair)
    # One smooth warp for the whole digit keeps its strokes joined.
    waves, phases = rng.normal(0, 0.35, (2, 2)), rng.uniform(0, 7, 2)
    for stroke in strokes:
        path = spline(stroke)
        path = path + 0.35 * np.sin(path @ waves + phases) + (3, 2)
        # For a short straight stroke down and to the left, such as a 5's stem, a scribe may turn the nib on edge.
        on_edge = hairlines and len(stroke) == 4 and stroke[2] <= stroke[0] and 0 < stroke[3] - stroke[1] < 7
        weight = rng.uniform(0, 0.25) if on_edge else rng.uniform(0.6, 1.7) if uneven else 1
        for offset in np.linspace(-half_nib, half_nib, 11) * weight:
            pen.line(path + offset)
    return _to_height(pen.canvas)


def _starved(rng: Generator, mask: Array) -> Array:
    """With its thinnest strokes printed faintly, and its upper and lower parts in other proportions."""
    thick = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((int(rng.integers(2, 6)),) * 2))
    faint = np.maximum(thick, cv2.convertScaleAbs(mask, alpha=rng.uniform(0.35, 1)))
    rows = np.linspace(0, 1, len(mask)) ** np.exp(rng.normal(0, 0.15)) * (len(mask) - 1)
    return np.asarray(faint[rows.round().astype(int)])


def _typeset(font: Path, digit: str, thinning_px: int) -> Array:
    page = Image.new("L", (160, 180))
    ImageDraw.Draw(page).text((30, 10), digit, 255, ImageFont.truetype(font, 100))
    if not (mask := np.array(page)).any():
        raise BlitzcamError(f"{font}: this font has no {digit}.")
    return _to_height(np.maximum(cv2.erode(mask, np.ones((thinning_px, thinning_px + 1))), mask // 3))


def _to_height(mask: Array) -> Array:
    mask = trim(mask)
    width = max(2, round(mask.shape[1] * _HEIGHT_PX / mask.shape[0]))
    return cv2.resize(mask, (width, _HEIGHT_PX), interpolation=cv2.INTER_AREA)
