"""Examples and loss for the numeral net."""

from collections import deque
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from blitzcam.datasets.art.faces import DutchBlitzFaces
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import pick
from blitzcam.game.cards import COLOURS, TOP_NUMBER
from blitzcam.models.training.augment import spoil, through_a_webcam
from blitzcam.models.training.nets import NumeralNet
from blitzcam.models.training.scene_cache import INKED_BIT, Sheet
from blitzcam.models.training.task import Task, cards_of, cut_marks
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import CARD_IN_END_CROP, END_CROP_WH, cut, numeral_point
from blitzcam.vision.geometry.quads import UNIT_QUAD, card_length, half_turn, homography

_NO_NUMERAL = 2 * TOP_NUMBER
_NUMERAL_CELLS = np.s_[4:14, 8:16]
"""Where a numeral lies in an end crop, at half its size."""
_MIRRORED_SHARE = 0.3
"""Of the examples: a laptop's camera may mirror its picture."""
_LIGHT_SHARE = 0.4
"""Of the examples. Printed numerals are lighter than most fonts, and a 5 without its hairline stem looks like a 3."""
_SLID_SHARE = 0.25
"""Of the draws: those cut further along the card, as a sweep along a ribbon cuts them."""
_NEAR_LENGTHS = 0.1
"""A numeral that is further than this from its place in a crop isn't read."""
_LONE_FACE_WH = (100, 144)
"""A little finer than an end crop."""
_USES_OF_AN_EDITION = 150
"""Drawing one takes as long as cutting about this many examples."""
_EDITIONS_KEPT = 200
"""Enough that a batch seldom has two examples of one."""


class NumeralTask(Task):
    batch_size = 128
    example_shape = (*END_CROP_WH[::-1], 3)

    def __init__(self, library: Library | None = None, webcam_share: float = 0) -> None:
        """`webcam_share` of the examples are seen as in a poor film."""
        super().__init__(NumeralNet())
        self._library, self._webcam_share = library or Library(), webcam_share
        self._editions: deque[DutchBlitzFaces] = deque(maxlen=_EDITIONS_KEPT)

    def prepare(self, rng: Generator, sheets: list[Sheet], run: Path) -> None:
        cards, places = cards_of(sheets)
        self._faces = places[cards["face"] & (cards["shown"] > 0.17) & (cards["number"] > 0)]

    def example(self, rng: Generator, sheets: list[Sheet]) -> tuple[Array, ...]:
        if rng.random() < _LIGHT_SHARE:
            return self._light_example(rng)
        while True:
            number, index = self._faces[rng.integers(len(self._faces))]
            sheet, card = sheets[number], sheets[number].cards[index]
            quad = half_turn(card["quad"]) if rng.random() < 0.5 else card["quad"]
            mirrored = rng.random() < _MIRRORED_SHARE
            quad = quad[[1, 0, 3, 2]] if mirrored else quad
            label = card["number"] - 1 + TOP_NUMBER * mirrored
            if rng.random() < _SLID_SHARE:
                quad = quad + (quad[3] - quad[0]) * rng.uniform(-0.2, 0.5)
                if not _numeral_near(sheet.cards, quad):
                    return self._end_crop(rng, sheet.picture, quad), np.array(_NO_NUMERAL, np.int64)
                continue
            under = (
                cut_marks(sheet.marks, homography(CARD_IN_END_CROP, quad), END_CROP_WH, 2)[_NUMERAL_CELLS] % INKED_BIT
            )
            shown = (under == index + 1).mean()
            if shown > 0.62:
                if rng.random() < 0.03:
                    # An outline that is a quarter turn out shows an ornament here.
                    quad, label = np.roll(quad, 1, axis=0), _NO_NUMERAL
                break
            # A numeral that belongs to the covering card is the mask's business, so it mustn't be taught as none.
            covering = sheet.cards[np.setdiff1d(under, [0, index + 1]).astype(int) - 1]
            if shown < 0.3 and rng.random() < 0.12 and not _numeral_near(covering, quad):
                label = _NO_NUMERAL
                break
        return self._end_crop(rng, sheet.picture, quad), np.array(label, np.int64)

    def _light_example(self, rng: Generator) -> tuple[Array, ...]:
        """A lone face of a fresh edition: the scenes hold too few editions for the net to learn every cut."""
        if not self._editions or rng.random() < 1 / _USES_OF_AN_EDITION:
            self._editions.append(DutchBlitzFaces(rng, self._library, _LONE_FACE_WH, light=True))
        number, mirrored = int(rng.integers(1, TOP_NUMBER + 1)), rng.random() < _MIRRORED_SHARE
        face = cv2.GaussianBlur(pick(rng, self._editions).print(pick(rng, COLOURS), number), (3, 3), 0.7)
        quad = (UNIT_QUAD[[1, 0, 3, 2]] if mirrored else UNIT_QUAD) * _LONE_FACE_WH + np.divide(_LONE_FACE_WH, 2)
        return self._end_crop(rng, face, quad), np.array(number - 1 + TOP_NUMBER * mirrored, np.int64)

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        return {"numeral": F.cross_entropy(outputs[0], targets[0], label_smoothing=0.005)}

    def _end_crop(self, rng: Generator, picture: Array, quad: Array) -> Array:
        length = float(card_length(quad))
        error = (rng.normal(0, 0.014, (4, 2)) + rng.normal(0, 0.014, 2)) * length * rng.uniform(0.2, 1.4)
        crop = cut(picture, homography(CARD_IN_END_CROP, quad + error), END_CROP_WH)
        if self._webcam_share and rng.random() < self._webcam_share:
            return through_a_webcam(rng, crop)
        coarseness = np.exp(rng.uniform(0, np.log(2.2))) if length > 80 and rng.random() < 0.7 else 1
        if coarseness < 1.5 and rng.random() < 0.25:
            # A steep view loses detail along one direction only.
            squeezed = np.divide(END_CROP_WH, rng.permutation([1, rng.uniform(1.5, 2.8)])).astype(int).tolist()
            crop = cv2.resize(cv2.resize(crop, squeezed, interpolation=cv2.INTER_AREA), END_CROP_WH)
        return spoil(rng, crop, coarseness)


def _numeral_near(cards: Array, quad: Array) -> bool:
    faces = cards["quad"][cards["face"]]
    gaps = np.linalg.norm(numeral_point(np.concatenate([faces, half_turn(faces)])) - numeral_point(quad), axis=1)
    return bool((gaps < _NEAR_LENGTHS * card_length(quad)).any())
