"""Published backs of other games, as they are and as another printer might have varied them."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.designs import DESIGN_WH, Design
from blitzcam.datasets.art.layered import finished
from blitzcam.datasets.art.library import Library, load
from blitzcam.datasets.art.pen import pick
from blitzcam.vision.arrays import Array

TRAINING_PUBLISHED = 2000
"""How many variations training tells apart."""

_SEED_SPACE = 9
_SCAN_EDGE = 0.015
"""Of a picture's sides: many have a black line drawn round them."""


def published_design(file: Path) -> Design:
    blank = np.zeros(DESIGN_WH[::-1], np.uint8)
    return Design(blank, blank, _part(load(file), np.full(2, _SCAN_EDGE), 1 - 2 * _SCAN_EDGE))


def varied_design(number: int, library: Library) -> Design:
    """The first numbers are the library's backs. The rest are parts of them, reprinted and given figures or borders."""
    file = library.back_designs[number % len(library.back_designs)]
    if number < len(library.back_designs):
        return published_design(file)
    rng = np.random.default_rng([_SEED_SPACE, number])
    share = rng.uniform(0.45, 0.86)
    part = _part(load(file), rng.uniform(0.07, 0.93 - share, 2), share)[:: pick(rng, [1, -1]), :: pick(rng, [1, -1])]
    if rng.random() < 0.3:
        part = np.vstack([part[: len(part) // 2], part[: len(part) // 2][::-1, ::-1]])
    return finished(rng, reprinted(rng, part), figures=pick(rng, [0, 0, 1, 1, 2]))


def _part(picture: Array, corner: Array, share: float) -> Array:
    size = np.array(picture.shape[1::-1])
    (left, top), (right, bottom) = (np.round(at * size).astype(int) for at in (corner, corner + share))
    return cv2.resize(picture[top:bottom, left:right], DESIGN_WH, interpolation=cv2.INTER_AREA)


def reprinted(rng: Generator, part: Array) -> Array:
    """A page in other colours, or in shades of the deck's own ink."""
    if rng.random() < 0.45:
        return np.dstack([part[..., rng.permutation(3)], np.zeros(part.shape[:2], np.uint8)])
    grey = part.mean(axis=2)
    darkest, lightest = np.percentile(grey, [8, 97])
    ink = 1 - np.clip((grey - darkest) / max(lightest - darkest, 20), 0, 1) * rng.uniform(0.3, 1)
    return np.dstack([np.full_like(part, 255), (ink * 255).astype(np.uint8)])
