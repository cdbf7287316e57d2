"""Places where there is no card, for the refiner to learn to turn down."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.models.training.scene_cache import Sheet
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.detector import WORKING_CARD_PX, Detector
from blitzcam.vision.detection.refiner import Candidate, Refiner
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP, cut
from blitzcam.vision.geometry.quads import CARD_ASPECT, CARD_QUAD, card_length, homography, rotation
from blitzcam.vision.inference.runtime import SHIPPED

FalseFind = tuple[int, Array, Array]
"""The sheet's index, a supposed outline, and a point in it."""

_SHEETS_SEARCHED = 160
_EMPTY_SHEET_WEIGHT = 10
_MOST_A_SHEET = 8
_TURNED_DOWN_LOGIT = -3


def false_finds(rng: Generator, sheets: list[Sheet], run: Path) -> list[FalseFind]:
    """What the detector takes for cards and the refiner doesn't flatly turn down, as far as each has been trained.

    Without these the refiner learns to take cloths and floors for cards, so a shipped net stands in for one that the
    run lacks.
    """
    finder, reader = (
        run / name if (run / name).exists() else SHIPPED / name for name in ("finder.onnx", "reader.onnx")
    )
    detector, refiner, finds = Detector(finder, threads=1), Refiner(reader, threads=1), []
    weights = np.array([1 if len(sheet.cards) else _EMPTY_SHEET_WEIGHT for sheet in sheets])
    for number in rng.choice(len(sheets), min(_SHEETS_SEARCHED, len(sheets)), p=weights / weights.sum()):
        sheet = sheets[number]
        scale = WORKING_CARD_PX / _card_px(sheet) * np.exp(rng.normal(-0.15, 0.45))
        found = detector.find(cv2.resize(sheet.picture, None, fx=scale, fy=scale), least_score=0.1)
        places = zip(found.points / scale, found.quads / scale, strict=True)
        clear = [Candidate(point, quad, 0) for point, quad in places if _is_clear(sheet, point)][:_MOST_A_SHEET]
        crops = [cut(sheet.picture, homography(CARD_IN_CROP, c.quad), CARD_CROP_WH) for c in clear]
        for candidate, detection in zip(clear, refiner.read_crops(crops, clear), strict=True):
            if detection.card_logit > _TURNED_DOWN_LOGIT:
                finds += [(int(number), quad, candidate.point) for quad in (candidate.quad, detection.quad)]
    return finds


def random_miss(rng: Generator, sheets: list[Sheet]) -> FalseFind:
    """On a thing, beside a card, or anywhere."""
    while True:
        number = int(rng.integers(len(sheets)))
        sheet, draw = sheets[number], rng.random()
        width = _card_px(sheet) / CARD_ASPECT
        quad = CARD_QUAD @ rotation(rng.uniform(0, 7)).T * width * np.exp(rng.normal(0, 0.25))
        if draw < 0.5 and len(sheet.thing_quads):
            thing = sheet.thing_quads[rng.integers(len(sheet.thing_quads))]
            quad = thing if 0.9 < card_length(thing) / width < 3.5 else quad + thing.mean(axis=0)
        elif draw < 0.7 and len(sheet.cards):
            quad = quad + sheet.cards["quad"][rng.integers(len(sheet.cards))].mean(axis=0) + rng.normal(0, width, 2)
        else:
            quad = quad + rng.uniform(0, sheet.marks.shape[::-1])
        point = quad.mean(axis=0) + rng.normal(0, 0.15 * width, 2)
        if _is_clear(sheet, point):
            return number, quad, point


def _card_px(sheet: Sheet) -> float:
    return float(card_length(sheet.cards["quad"][len(sheet.cards) // 2])) if len(sheet.cards) else 100


def _is_clear(sheet: Sheet, point: Array) -> bool:
    x, y = point.astype(int)
    around = sheet.marks[max(0, y - 4) : max(0, y + 5), max(0, x - 4) : max(0, x + 5)]
    return bool(around.size and not around.any())
