"""Lays the photos of one spread on each other, so that a card which two of them show is counted once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.classify import Classified
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import project
from blitzcam.vision.layout.repeats import Overlap, find_overlap
from blitzcam.vision.table import Card

_PLAUSIBLE_LOGIT = 4.0
"""By the order of the decks: four cards of four decks. The pixels then decide."""
_SAME_CORRELATION = 0.85
"""Between two photos of one card with its neighbours. Its twin has other neighbours, otherwise placed."""
_ECC_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)


def counted_once(spreads: Sequence[Classified]) -> list[Classified]:
    """A shared card stays in the photo that shows it best."""
    once = list(spreads)
    for one, other in combinations(range(len(once)), 2):
        first, second = once[one], once[other]
        ours, theirs = ([each.card for each in spread.cards] for spread in (first, second))
        if overlap := register(ours, first.found.pyramid, theirs, second.found.pyramid):
            pairs = [(first.cards[i].detection, second.cards[j].detection) for i, j in overlap.pairs]
            worse = {id(max(pair[::-1], key=lambda each: (each.outside, -round(each.firmness)))) for pair in pairs}
            paired = {id(each) for pair in pairs for each in pair}
            once[one] = _without(first, worse, paired, _outlines(second, worse, np.linalg.inv(overlap.homography)))
            once[other] = _without(second, worse, paired, _outlines(first, worse, overlap.homography))
    return once


def register(ours: Sequence[Card], first: Pyramid, theirs: Sequence[Card], second: Pyramid) -> Overlap | None:
    """The cards that two photos both show, if their pixels bear that out."""
    overlap = find_overlap(ours, theirs, _PLAUSIBLE_LOGIT)
    if overlap is None:
        return None
    quads = [np.array(ours[index].corners, np.float32) for index, _ in overlap.pairs]
    correlation = np.median([_correlation(first, second, overlap, quad) for quad in quads])
    return overlap if correlation > _SAME_CORRELATION else None


def _correlation(first: Pyramid, second: Pyramid, overlap: Overlap, quad: Array) -> float:
    """Between the two photos round one card, once what is left of the outlines' error is taken out."""
    views = ((first, quad), (second, project(overlap.homography, quad)))
    ours, theirs = (_detail(each.straightened(at, CARD_IN_CROP, CARD_CROP_WH)) for each, at in views)
    try:
        return cv2.findTransformECC(ours, theirs, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE, _ECC_STOP)[0]
    except cv2.error:
        return 0.0


def _detail(crop: Array) -> Array:
    """Without the light, and without the contrast of card on table, which every card has."""
    darkest = crop.min(axis=2).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(darkest, (0, 0), 1.5) - cv2.GaussianBlur(darkest, (0, 0), 4))


def _outlines(spread: Classified, dropped: set[int], homography: Array) -> list[Array]:
    kept = [each.detection for each in spread.cards if id(each.detection) not in dropped]
    return [project(homography, each.quad) for each in kept if not each.outside]


def _without(spread: Classified, dropped: set[int], paired: set[int], elsewhere: list[Array]) -> Classified:
    """Nor with the doubts and cut-off cards at places where the other photo shows a whole card."""
    spread = replace(spread, elsewhere=[*spread.elsewhere, *elsewhere])

    def stays(detection: Detection, listed: bool) -> bool:
        if id(detection) in paired:
            return id(detection) not in dropped
        return (listed and not detection.outside) or not spread.is_counted_elsewhere(detection.point)

    hypotheses = [each for each in spread.hypotheses if stays(each.detection, each.listed)]
    open_ink = [not spread.is_counted_elsewhere(patch.candidate.point) for patch in spread.found.ink]
    repeated = spread.repeated + len(spread.cards) - sum(each.listed for each in hypotheses)
    return replace(spread, hypotheses=hypotheses, ink_presence=spread.ink_presence * open_ink, repeated=repeated)
