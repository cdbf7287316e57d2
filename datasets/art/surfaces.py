"""Table tops."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import Pen, any_colour, clouds, heart, hsv, oval, pick, star
from blitzcam.vision.arrays import Array

SIDE_PX = 768
_SIZE = (SIDE_PX, SIDE_PX)


def _shade(colour: Array, gain: Array) -> Array:
    return cv2.merge([cv2.convertScaleAbs(np.maximum(gain, 0), alpha=float(level)) for level in colour])


def _wood(rng: Generator, value: float) -> Array:
    rows = np.arange(SIDE_PX, dtype=np.float32)[:, None]
    rings = np.sin(rows * rng.uniform(0.08, 0.5) + clouds(rng, _SIZE, (3, 9)) * rng.uniform(2, 8))
    gain = 1 + rings * rng.uniform(0.02, 0.16) + clouds(rng, _SIZE, (12, 300)) * rng.uniform(0.03, 0.12)
    if rng.random() < 0.5:
        gain[:: rng.integers(70, 220)] *= 0.4
    return _shade(hsv(rng.uniform(12, 38), rng.uniform(0.3, 0.8), value), gain)


def _checked(rng: Generator) -> Array:
    period = rng.uniform(14, 110)
    stripes = (np.arange(SIDE_PX) % period < period * pick(rng, [0.5, 0.5, 0.2])).astype(np.float32)
    cover = (stripes[:, None] + stripes) / 2 if rng.random() < 0.8 else np.abs(stripes[:, None] - stripes)
    dye = hsv(pick(rng, [0, 0, 215, 130, 50, rng.uniform(0, 360)]), rng.uniform(0.5, 0.95), rng.uniform(0.4, 0.9))
    weave = 1 + clouds(rng, _SIZE, (380, 380)) * 0.03
    return cv2.merge([cv2.convertScaleAbs((238 + cover * float(level - 238)) * weave) for level in dye])


def _plain(rng: Generator, colour: Array, roughness: float) -> Array:
    cells = int(rng.integers(100, 500))
    return _shade(colour, 1 + clouds(rng, _SIZE, (6, 6)) * 0.02 + clouds(rng, _SIZE, (cells, cells)) * roughness)


def _white(rng: Generator) -> Array:
    return _plain(rng, hsv(rng.uniform(20, 60), rng.uniform(0, 0.1), rng.uniform(0.86, 0.99)), rng.uniform(0, 0.015))


def _printed_cloth(rng: Generator) -> Array:
    pen = Pen(_white(rng) if rng.random() < 0.6 else _plain(rng, any_colour(rng), 0.03), 1, rng.uniform(1, 4))
    dyes, size = [any_colour(rng) for _ in range(rng.integers(1, 4))], rng.uniform(6, 34)
    for x, y in rng.uniform(0, SIDE_PX, (rng.integers(40, 220), 2)):
        shapes = [oval(x, y, size, size), star(x, y, size, size / 2, 6), heart(x, y, size * 1.5)]
        pick(rng, [pen.fill, pen.line])(pick(rng, shapes), pick(rng, dyes))
        if size > 20:
            pen.curve(rng.normal((x, y), size, (4, 2)), dyes[0])
    return pen.canvas


SURFACES: dict[str, Callable[[Generator], Array]] = {
    "dark wood": lambda rng: _wood(rng, rng.uniform(0.15, 0.4)),
    "light wood": lambda rng: _wood(rng, rng.uniform(0.5, 0.88)),
    "checked cloth": _checked,
    "white": _white,
    "felt": lambda rng: _plain(rng, any_colour(rng), rng.uniform(0, 0.06)),
    "carpet": lambda rng: _plain(rng, hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.2, 0.7)), 0.3),
    "printed cloth": _printed_cloth,
}
DARK_SURFACES: dict[str, Callable[[Generator], Array]] = {
    "black": lambda rng: _plain(rng, hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.02, 0.18)), 0.05)
}
"""Apart, since the trials cycle through `SURFACES`, and one more would change the picture that each seed gives."""
