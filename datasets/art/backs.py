"""Card backs of one randomly drawn print run."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.designs import Design
from blitzcam.datasets.art.drawings import DRAWINGS, own_drawing
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import hsv, pick
from blitzcam.game.cards import ink_and_drawing
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT

# The ranges of hue in degrees, saturation and value over print runs.
INKS = {
    "green": ((112, 160), (0.55, 1), (0.38, 0.7)),
    "blue": ((197, 226), (0.65, 1), (0.58, 0.9)),
    "red": ((-8, 12), (0.65, 0.95), (0.72, 0.95)),
    "yellow": ((43, 56), (0.62, 1), (0.86, 0.99)),
    "orange": ((21, 34), (0.68, 0.95), (0.85, 0.98)),
    "navy": ((195, 230), (0.55, 0.85), (0.27, 0.48)),
    "pink": ((320, 342), (0.45, 0.75), (0.78, 0.95)),
    "purple": ((244, 284), (0.45, 0.75), (0.45, 0.68)),
}

_PAGE_WH = (300, round(300 * CARD_ASPECT))


@dataclass(frozen=True)
class Back:
    """How one deck's backs look. `pattern` numbers the stock drawings, then the invented designs; or is -1."""

    deck: str
    pattern: int
    ink: Array
    design: Design

    def print(self, size_wh: tuple[int, int], paper: Array) -> Array:
        colour, black = (
            cv2.resize(layer, size_wh, interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)
            for layer in (self.design.colour, self.design.black)
        )
        printed = (paper + colour * (self.ink - paper)) * (1 - black * 0.93)
        if self.design.picture is not None:
            printed *= cv2.resize(self.design.picture, size_wh, interpolation=cv2.INTER_AREA) / 255
        return np.asarray(printed, np.uint8)

    def main_colour(self) -> Array:
        """The ink; or of a print in several colours their mean, in which the most vivid count most."""
        if self.design.picture is None:
            return self.ink
        colour, picture = (layer[::5, ::5] / 255 for layer in (self.design.colour, self.design.picture))
        printed = ((255 + colour[..., None] * (self.ink - 255)) * picture).reshape(-1, 3)
        weights = (np.ptp(printed, axis=1) + 0.15 * (255 - printed.min(axis=1))) ** 2 + 1e-3
        return np.asarray(weights @ printed / weights.sum())


def mix_ink(rng: Generator, name: str) -> Array:
    return hsv(*(rng.uniform(*span) for span in INKS[name]))


def stock_back(rng: Generator, library: Library, deck: str) -> Back:
    ink, name = ink_and_drawing(deck)
    if name in library.drawings and rng.random() < 0.85:
        drawing = pick(rng, library.drawings[name])
    else:
        drawing = own_drawing(name, rng.uniform(0.8, 1.6))
    aspect = drawing.shape[1] / drawing.shape[0]
    if aspect > 1.6 or (aspect > 1 and rng.random() < 0.6):
        drawing = np.ascontiguousarray(np.rot90(drawing, pick(rng, [1, 3])))
    (w, h), (rows, columns) = _PAGE_WH, drawing.shape
    scale = min(w / columns, h / rows) * rng.uniform(0.66, 0.92)
    scale_xy = scale * rng.uniform(0.95, 1.05, 2)
    shift = (np.array(_PAGE_WH) - scale_xy * (columns, rows)) / 2 + rng.normal(0, 0.012 * w, 2)
    cover = cv2.warpAffine(drawing, np.column_stack([np.diag(scale_xy), shift]), _PAGE_WH)
    # Ink spreads or starves from run to run.
    changed = pick(rng, [cv2.dilate, cv2.erode])(cover, np.ones((3, 3)))
    weight = rng.uniform(0, 0.6)
    cover = cv2.addWeighted(cover, 1 - weight, changed, weight, 0)
    return Back(deck, list(DRAWINGS).index(name), mix_ink(rng, ink), Design(cover, np.zeros_like(cover)))
