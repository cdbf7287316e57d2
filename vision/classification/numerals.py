"""Reads the number on each face from both of its ends."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.geometry.crops import CARD_IN_END_CROP, END_CROP_WH
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import UNIT_QUAD, card_length, half_turn, homography, project
from blitzcam.vision.inference.logits import softmax
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.inference.runtime import Net

_NUMERAL_POINTS = np.array([(x, y) for x in (-0.08, 0, 0.08) for y in (-0.41, -0.36, -0.31)])
"""On the top end of the unit card."""
_LEAST_NUMERAL_SHOWN = 0.55
"""Of those points. With fewer in view, the numeral there is another card's."""
_MOSTLY_OUTSIDE_SHARE = 0.5
"""Of a card, beyond the picture's edge. Its mask is then no guide, and it counts for no pile whatever is read."""
_MIRRORED_LOG_PRIOR = -2.5
"""About one picture in twelve comes from a front camera that mirrors it."""
_CLEAR_CHANCE = 0.95
_NUDGES = ((-0.02, -0.015), (0.02, -0.015), (-0.02, 0.015), (0.02, 0.015))
"""Of the unit card. A numeral that is less clear is read anew from these places, and the answers averaged."""
_MOST_ZOOM = 4
_MISREAD = 2e-4
"""No one end may rule a number out altogether."""


class NumeralReader:
    def __init__(self, file: Path, threads: int = 0) -> None:
        self._net = Net(file, threads)

    def read(self, pyramid: Pyramid, faces: Sequence[Detection]) -> Array:
        """(n, 10): the chance of each number. It is nearly even where no numeral shows."""
        if not faces:
            return np.zeros((0, TOP_NUMBER))
        return numbers_of(self.likelihoods(pyramid, faces))

    def likelihoods(self, pyramid: Pyramid, faces: Sequence[Detection]) -> Array:
        """(n, 2, 10): how well each number fits, as it is and mirrored."""
        ends = [(face, quad) for face in faces for quad in (face.quad, half_turn(face.quad))]
        chances = self._of_ends(pyramid, [quad for _, quad in ends])
        likelihood = chances[:, :-1] + chances[:, -1:] / (2 * TOP_NUMBER) + _MISREAD
        for i, (face, quad) in enumerate(ends):
            shown = face.mask_at(project(homography(UNIT_QUAD, quad), _NUMERAL_POINTS)).mean()
            if shown < _LEAST_NUMERAL_SHOWN and face.outside < _MOSTLY_OUTSIDE_SHARE:
                likelihood[i] = 1
        return np.asarray(likelihood.reshape(len(faces), 2, 2, TOP_NUMBER).prod(axis=1))

    def chances(self, pyramid: Pyramid, quads: Iterable[Array]) -> Array:
        """(n, 21), for the first end of each outline: each number, each one's mirror image, and no numeral."""
        return self._of_crops([pyramid.straightened(quad, CARD_IN_END_CROP, END_CROP_WH) for quad in quads])

    def _of_ends(self, pyramid: Pyramid, quads: Sequence[Array]) -> Array:
        chances = self.chances(pyramid, quads)
        unclear = np.flatnonzero(chances.max(axis=1) < _CLEAR_CHANCE).tolist()
        if nudged := [project(homography(UNIT_QUAD, quads[i]), UNIT_QUAD + by) for i in unclear for by in _NUDGES]:
            again = self._of_crops([_bold_end(pyramid, quad) for quad in nudged])
            chances[unclear] = again.reshape(len(unclear), len(_NUDGES), -1).mean(axis=1)
        return chances

    def _of_crops(self, crops: Sequence[Array]) -> Array:
        return softmax(self._net.in_batches(crops)["logits"].astype(float))


class FilmedNumeralReader(NumeralReader):
    def _of_ends(self, pyramid: Pyramid, quads: Sequence[Array]) -> Array:
        """A blur misleads the net alike at both ends, so an unclear end counts for less than it says."""
        chances = self.chances(pyramid, quads)
        return np.asarray(chances ** chances.max(axis=1, keepdims=True))


def _bold_end(pyramid: Pyramid, quad: Array) -> Array:
    """Dark hairlines that a large card shows would fade in so small a crop, so they are thickened first."""
    zoom = int(np.clip(card_length(quad) / card_length(CARD_IN_END_CROP), 1, _MOST_ZOOM))
    width, height = END_CROP_WH
    end = pyramid.straightened(quad, (CARD_IN_END_CROP + 0.5) * zoom - 0.5, (width * zoom, height * zoom))
    return cv2.resize(cv2.erode(end, np.ones((zoom, zoom))), END_CROP_WH, interpolation=cv2.INTER_AREA)


def load_numeral_reader() -> NumeralReader:
    return load_model(NumeralReader, "numerals.onnx")


def numbers_of(likelihoods: Array) -> Array:
    """The chance of each number. A picture is mirrored as a whole or not at all, so every face votes on that."""
    as_mirrored = likelihoods.sum(axis=2)
    as_mirrored /= as_mirrored.sum(axis=1, keepdims=True)
    mirrored = softmax(np.log(as_mirrored + 0.01).sum(axis=0) + (0, _MIRRORED_LOG_PRIOR))
    numbers = (likelihoods * mirrored[:, None]).sum(axis=1)
    return np.asarray(numbers / numbers.sum(axis=1, keepdims=True))
