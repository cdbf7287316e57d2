"""Practice scenes, rendered once and kept on disk. Training cuts small crops from them."""

import math
import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.scenes.practice import PracticeScene
from blitzcam.game.cards import COLOURS
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT, card_length

CACHE_FOLDER = "pool"
"""In a run's folder."""
HELD_OUT_FOLDER = "held-out"
"""Beside it, for the scenes that the learning curves are measured on."""
RIBBONS_FOLDER = "ribbons"
"""In each of those, for the edge net's own scenes."""
FACES_FOLDER = "faces"
"""In each of those, for the numeral nets' lone faces."""
SHARD_SUFFIX = ".sheets"

INKED_BIT = 128
"""Set in `Sheet.marks` where a back's print shows. The lower bits are 1 + the card's index."""
MOST_CARDS = INKED_BIT - 1

CARD = np.dtype(
    [
        ("quad", "f4", (4, 2)),
        ("face", "?"),
        ("colour", "i1"),
        ("number", "i1"),
        ("pattern", "i2"),  # -1 where it isn't known
        ("tint", "f4", 3),  # the ink in CIELAB / 100; NaN where it isn't known
        ("ink_share", "f4"),  # of the whole card
        ("shown", "f4"),
        ("under", "f4", len(COLOURS) + 1),  # whether each colour, or a back, peeps from under it; NaN if unsure
    ]
)

MISS = np.dtype([("quad", "f4", (4, 2)), ("point", "f4", 2), ("source", "i1")])
"""A supposed card where there is none."""

_PEEPS_SHARE = 0.012
"""Of a card's area: the least that plainly shows from under a pile's top card."""
_HIDDEN_SHARE = 0.002
"""Of a card's area: too little to see. Between the two, nothing is taught."""


@dataclass(frozen=True)
class Sheet:
    """One picture to train on."""

    pixels: Array
    """(h, w, 4): the picture in BGR, and its marks."""
    cards: Array
    misses: Array = field(default_factory=lambda: np.zeros(0, MISS))

    @property
    def marks(self) -> Array:
        return self.pixels[..., 3]


def card_areas(quads: Array) -> Array:
    return np.asarray(card_length(quads) ** 2 / CARD_ASPECT)


def tint_of(bgr: Array) -> Array:
    return np.asarray(cv2.cvtColor(np.array([[bgr / 255]], np.float32), cv2.COLOR_BGR2Lab)[0, 0] / 100)


def sheet_of(scene: PracticeScene) -> Sheet:
    painting, count = scene.painting, len(scene.layout)
    backs = {b.deck: (b.pattern, tint_of(b.main_colour()), (b.design.cover[::4, ::4] > 60).mean()) for b in scene.backs}
    shown = np.bincount(painting.owners.ravel(), minlength=count + 1)[1:] / card_areas(painting.quads)
    cards = np.zeros(count, CARD)
    cards["quad"], cards["shown"] = painting.quads, shown
    for i, placed in enumerate(scene.layout):
        card, back = cards[i], backs[placed.card.deck]
        card["face"], card["number"] = placed.face_up, placed.card.number
        card["colour"] = COLOURS.index(placed.card.colour)
        card["pattern"], card["tint"], card["ink_share"] = back
        below = cards[i - placed.level : i]
        peeping = np.bincount(np.where(below["face"], below["colour"], len(COLOURS)), below["shown"], len(COLOURS) + 1)
        card["under"] = np.where(peeping > _PEEPS_SHARE, 1, np.where(peeping < _HIDDEN_SHARE, 0, np.nan))
        if placed.level == 0 and _overlaps_a_lower_card(painting.quads, i):
            card["under"] = np.nan
    return Sheet(np.dstack([painting.picture, painting.owners | painting.inked * np.uint8(INKED_BIT)]), cards)


def _overlaps_a_lower_card(quads: Array, index: int) -> bool:
    gaps = np.linalg.norm(quads[:index].mean(axis=1) - quads[index].mean(axis=0), axis=1)
    return bool((gaps < 0.6 * card_length(quads[index])).any())


def write_shard(path: Path, sheets: Iterable[Sheet]) -> None:
    """The index is written last, so an interrupted shard is never read."""
    index = []
    with path.with_suffix(".pixels").open("wb") as pixels:
        for sheet in sheets:
            index.append((pixels.tell(), sheet.pixels.shape, sheet.cards, sheet.misses))
            pixels.write(sheet.pixels.tobytes())
    path.with_suffix(".part").write_bytes(pickle.dumps(index))
    path.with_suffix(".part").replace(path.with_suffix(SHARD_SUFFIX))


def read_scene_cache(folder: Path, rng: Generator) -> list[Sheet]:
    """The sheets of every finished shard, shuffled. They are mapped into memory, so the unused aren't read."""
    sheets = []
    for path in sorted(folder.glob(f"*{SHARD_SUFFIX}")):
        pixels = np.asarray(np.memmap(path.with_suffix(".pixels"), mode="r"))
        for start, shape, cards, misses in pickle.loads(path.read_bytes()):
            sheets.append(Sheet(pixels[start : start + math.prod(shape)].reshape(shape), cards, misses))
    return [sheets[i] for i in rng.permutation(len(sheets))]
