"""Places on a sheet where there is no card, for the refiner to learn to turn down."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.models.training.scene_cache import MISS, Sheet
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.detector import WORKING_CARD_PX, Detector
from blitzcam.vision.detection.refiner import Candidate, Refiner
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP, cut
from blitzcam.vision.geometry.quads import CARD_ASPECT, CARD_QUAD, card_length, homography, is_convex, rotation
from blitzcam.vision.inference.runtime import SHIPPED

RANDOM, FOUND, BELIEVED = range(3)
"""Where a miss comes from: chance, the shipped detector, or that and a refiner that didn't flatly turn it down."""

_RANDOM_TRIES = 30
_SEARCHES_OF_AN_EMPTY_SHEET = 5
_MOST_A_SEARCH = 12
_TURNED_DOWN_LOGIT = -5

_Miss = tuple[Array, Array, int]


def with_misses(rng: Generator, sheet: Sheet, thing_quads: Array) -> Sheet:
    """Without the false finds, the refiner learns to take cloths and floors for cards."""
    misses = [_random_miss(rng, sheet, thing_quads) for _ in range(_RANDOM_TRIES)]
    for _ in range(1 if len(sheet.cards) else _SEARCHES_OF_AN_EMPTY_SHEET):
        misses += _false_finds(rng, sheet)
    return replace(sheet, misses=np.array([m for m in misses if is_convex(m[0]) and _is_clear(sheet, m[1])], MISS))


@cache
def _shipped_nets() -> tuple[Detector, Refiner]:
    return Detector(SHIPPED / "finder.onnx", threads=1), Refiner(SHIPPED / "reader.onnx", threads=1)


def _false_finds(rng: Generator, sheet: Sheet) -> Iterator[_Miss]:
    (detector, refiner), picture = _shipped_nets(), cv2.cvtColor(sheet.pixels, cv2.COLOR_BGRA2BGR)
    scale = WORKING_CARD_PX / _card_px(sheet) * np.exp(rng.normal(-0.15, 0.35))
    found = detector.find(cv2.resize(picture, None, fx=scale, fy=scale), least_score=0.07)
    places = zip(found.points / scale, found.quads / scale, strict=True)
    clear = [Candidate(point, quad, 0) for point, quad in places if _is_clear(sheet, point)][:_MOST_A_SEARCH]
    crops = [cut(picture, homography(CARD_IN_CROP, c.quad), CARD_CROP_WH) for c in clear]
    for candidate, detection in zip(clear, refiner.read_crops(crops, clear), strict=True):
        yield candidate.quad, candidate.point, FOUND
        if detection.card_logit > _TURNED_DOWN_LOGIT:
            yield from ((quad, candidate.point, BELIEVED) for quad in (candidate.quad, detection.quad))


def _random_miss(rng: Generator, sheet: Sheet, thing_quads: Array) -> _Miss:
    """On a thing, beside a card, or anywhere."""
    draw, width = rng.random(), _card_px(sheet) / CARD_ASPECT
    quad = CARD_QUAD @ rotation(rng.uniform(0, 7)).T * width * np.exp(rng.normal(0, 0.25))
    if draw < 0.5 and len(thing_quads):
        thing = thing_quads[rng.integers(len(thing_quads))]
        quad = thing if 0.9 < card_length(thing) / width < 3.5 else quad + thing.mean(axis=0)
    elif draw < 0.7 and len(sheet.cards):
        quad = quad + sheet.cards["quad"][rng.integers(len(sheet.cards))].mean(axis=0) + rng.normal(0, width, 2)
    else:
        quad = quad + rng.uniform(0, sheet.marks.shape[::-1])
    return quad, quad.mean(axis=0) + rng.normal(0, 0.15 * width, 2), RANDOM


def _card_px(sheet: Sheet) -> float:
    return float(card_length(sheet.cards["quad"][len(sheet.cards) // 2])) if len(sheet.cards) else 100


def _is_clear(sheet: Sheet, point: Array) -> bool:
    x, y = point.astype(int)
    around = sheet.marks[max(0, y - 4) : max(0, y + 5), max(0, x - 4) : max(0, x + 5)]
    return bool(around.size and not around.any())
