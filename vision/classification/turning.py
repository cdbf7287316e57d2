"""Turns the outline of an untidy pile's top card until its numerals show. The nets may follow a lower card's edges."""

from dataclasses import replace

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.numerals import load_numeral_reader
from blitzcam.vision.detection.detect import Detections
from blitzcam.vision.detection.refiner import Candidate, Detection
from blitzcam.vision.geometry.plane import Plane
from blitzcam.vision.geometry.quads import CARD_QUAD, corner_distance, project, rotation

_TURNS = np.radians(np.arange(0, 360, 7.5))
_CLEAR_CHANCE = 0.9
_AGREED_CHANCE = 0.5
"""That both ends read as one number."""


def turn_to_numerals(found: Detections, numbers: Array) -> tuple[Detections, Array]:
    """`numbers` has a row for each face that is kept, and so has the second result."""
    faces = [each for each in found.kept if each.detection.is_face]
    turned = {
        id(face): top
        for face, chances in zip(faces, numbers, strict=True)
        if found.plane and face.logit > 0 and chances.max() < _CLEAR_CHANCE
        if face.detection.is_whole and not face.detection.sweep
        if (top := _turned(found, found.plane, face.detection))
    }
    if not turned:
        return found, numbers
    kept = [
        replace(each, detection=turned[id(each)], misfit=0) if id(each) in turned else each
        for each in found.kept
        if id(each) in turned or not any(top.has_outline(each.detection.quad) for top in turned.values())
    ]
    tops = [each.detection for each in kept if each.detection.is_face]
    return replace(found, kept=kept), load_numeral_reader().read(found.pyramid, tops)


def _turned(found: Detections, plane: Plane, face: Detection) -> Detection | None:
    middle = plane.flatten(face.quad).mean(axis=0)
    quads = project(np.linalg.inv(plane.to_table), np.array([CARD_QUAD @ rotation(by).T + middle for by in _TURNS]))
    ends = load_numeral_reader().chances(found.pyramid, quads)[:, :-1].reshape(2, len(_TURNS) // 2, -1)
    agreed = ends.prod(axis=0).sum(axis=1)
    best = np.argmax(agreed + 0.3 * (np.roll(agreed, 1) + np.roll(agreed, -1)))
    if agreed[best] < _AGREED_CHANCE or face.has_outline(quads[best]):
        return None
    (seen,) = found.refiner.predict(found.pyramid, [Candidate(face.point, quads[best], face.score)])
    # A blurred numeral may read more boldly from a crooked outline, from which the refiner then goes back.
    stays = corner_distance(seen.quad, quads[best]) < corner_distance(seen.quad, face.quad)
    return replace(seen, quad=quads[best]) if stays and seen.is_face and seen.is_whole else None
