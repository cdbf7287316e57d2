"""Non-maximum suppression by visible masks: each card once, and the ink that no card explains."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.refiner import Candidate, Detection
from blitzcam.vision.detection.scales import DetectorPass
from blitzcam.vision.geometry.plane import Plane
from blitzcam.vision.geometry.pose import DETECTOR_STRIDE
from blitzcam.vision.geometry.quads import CARD_ASPECT, corner_distance
from blitzcam.vision.inference.calibration import Features, fitted_logits
from blitzcam.vision.inference.logits import sigmoid

_LEAST_LOGIT = -5.0
"""An outline less likely than this isn't worth classifying."""
_LOGIT_A_VISIBILITY = 2.0
"""In the order alone, so that a neat pile's top comes before the face almost under it. Not for backs: an outline
across two of one design looks whole."""
_SAME_MASK_SHARE = 0.7
"""Of a mask. With this much claimed by likelier cards it is one of them; with less, the presence model decides."""
_OWN_STRIP_CLAIM = 0.3
"""With less claimed than this, it has a part of the picture to itself."""
_TWIN_LENGTHS = 0.07
"""Half the step between two cards in the tightest row."""
_LEAST_INK_SHARE = 0.018
"""Of a card's area: a smaller patch of unexplained ink is noise."""
_INK_REACH_LENGTHS = 2.0
"""Ink further than this from every back is on something else."""
_UNCLAIMED_CHANCE = 0.3
"""Masks fade out at a card's edge, so a cell is unclaimed only well under an even chance."""


@dataclass(frozen=True)
class Kept:
    """A detection that is no copy of a likelier one."""

    detection: Detection
    logit: float
    """That it outlines a card, judged by the nets and the table's plane alone."""
    misfit: float
    """The log of its outline's stretch beside the other cards."""
    claimed: float
    """The share of its mask that likelier cards claim."""
    clearance: float
    """In card lengths, from its outline to the nearest likelier one."""


@dataclass(frozen=True)
class InkPatch:
    """Print among the backs that no card explains."""

    candidate: Candidate
    share: float
    """Of a card's area."""


def outline_features(detections: Sequence[Detection], misfits: Array) -> Features:
    """Each is bounded where more says nothing more, so that no one of them outvotes the rest."""
    refiner, score, visibility, sigma, outside = np.reshape(
        [(each.card_logit, each.score, each.visibility, each.corner_sigma, each.outside) for each in detections],
        (-1, 5),
    ).T
    # A card that the frame cuts off is no edge that peeps from a pile.
    visibility = visibility / (1 - outside.clip(max=0.6))
    return {
        "bias": np.ones(len(detections)),
        "refiner": refiner.clip(max=10),
        "detector": np.sqrt(score.clip(max=0.8)),
        "visibility": visibility.clip(max=0.5),
        "sliver": (0.2 - visibility).clip(min=0),
        "corner sigma": np.log(sigma.clip(0.015, 0.2) / 0.015),
        "misfit": misfits.clip(max=1),
    }


def picture_features(detection: Detection, misfit: float, claimed: float = 0) -> dict[str, float]:
    """For a back whose outline is a picture's."""
    match = detection.picture
    assert match
    # Where the nets found the card by themselves, a poor fit says more of the taught picture than of the card.
    is_alone = not match.is_found_by_nets
    return {
        "bias": 1.0,
        "share": float(np.sqrt(min(match.share, 0.4))),
        "found by the nets": float(match.is_found_by_nets),
        "unexplained": min(match.unexplained, 0.6) * is_alone,
        "off colour": min(match.off_colour, 1) * is_alone,
        "visibility": min(detection.visibility, match.net_visibility, 0.6),
        "detector": float(np.sqrt(min(detection.score, 0.8))),
        "refiner": float(np.clip(detection.card_logit, -6, 8)),
        "refiner's outline": min(match.net_gap, 0.2),
        "misfit": min(misfit, 0.4),
        "claimed": max(claimed - 0.1, 0),
        "passed over": passed_over(detection),
    }


def passed_over(detection: Detection) -> float:
    """How clear and long a sweep was that found no card here."""
    return detection.sweep.clarity * detection.sweep.extent if detection.sweep and not detection.is_swept else 0.0


def misfits_of(detections: Sequence[Detection], plane: Plane | None) -> Array:
    quads = np.reshape([each.quad for each in detections], (-1, 4, 2))
    return plane.misfit(quads) if plane else np.zeros(len(quads))


def suppress(
    detections: Sequence[Detection], plane: Plane | None, main: DetectorPass
) -> tuple[list[Kept], list[InkPatch]]:
    """The likeliest first."""
    claims = np.zeros(main.proposals.cells.shape[1:], np.float32)
    misfits = misfits_of(detections, plane)
    logits = fitted_logits("outline", outline_features(detections, misfits))
    for i in (i for i, each in enumerate(detections) if each.picture):
        logits[i] = fitted_logits("picture", picture_features(detections[i], misfits[i]))
    outdone = _outdone_by_fits(detections)
    kept: list[Kept] = []
    quads, faces = np.zeros((len(detections), 4, 2)), np.zeros(len(detections), bool)
    ranks = logits + _LOGIT_A_VISIBILITY * np.array([each.visibility * each.is_face for each in detections])
    for i in (i for i in np.argsort(-ranks) if logits[i] > _LEAST_LOGIT and not outdone[i]):
        detection, count = detections[i], len(kept)
        gaps = corner_distance(quads[:count], detection.quad)[faces[:count] == detection.is_face]
        clearance = float(gaps.min(initial=np.inf)) / detection.length
        area, mask = _mask_in_cells(detection, main.scale / DETECTOR_STRIDE, claims.shape)
        claimed = float((mask * claims[area]).sum() / max(mask.sum(), 1e-6))
        # In a row of like backs the refiner may give a strip its neighbour's outline, but not its neighbour's mask.
        is_twin = clearance < _TWIN_LENGTHS and (detection.is_face or logits[i] < 0 or claimed >= _OWN_STRIP_CLAIM)
        # One point shows one card, however often it is outlined to suit the plane.
        is_twin |= not detection.picture and any(_is_same_point(each.detection, detection) for each in kept)
        if not is_twin and claimed < _SAME_MASK_SHARE:
            quads[count], faces[count] = detection.quad, detection.is_face
            kept.append(Kept(detection, float(logits[i]), float(misfits[i]), claimed, clearance))
        if is_twin or claimed < _SAME_MASK_SHARE:
            np.maximum(claims[area], mask * sigmoid(logits[i]), out=claims[area], casting="unsafe")
    backs = [each.detection for each in kept if each.logit > 0 and not each.detection.is_face]
    return kept, _unexplained_ink(backs, claims, main) if backs else []


def _is_same_point(first: Detection, second: Detection) -> bool:
    return first.is_face == second.is_face and math.dist(first.point, second.point) < _TWIN_LENGTHS * second.length


def _outdone_by_fits(detections: Sequence[Detection]) -> list[bool]:
    """A back that only the nets found yields to a likely picture with its outline, in whichever pass it was found."""
    fits = [each for each in detections if each.picture and fitted_logits("picture", picture_features(each, 0)) > 0]
    quads = np.reshape([each.quad for each in fits], (-1, 4, 2))
    return [bool(fits) and not (each.picture or each.is_face) and each.has_outline(quads) for each in detections]


def _mask_in_cells(detection: Detection, step: float, shape: tuple[int, ...]) -> tuple[tuple[slice, slice], Array]:
    """`step` is in the detector's cells per pixel of the picture."""
    corners = detection.quad * step
    x0, y0 = np.clip(corners.min(axis=0) - 2, 0, np.array(shape[::-1]) - 1).astype(int)
    x1, y1 = np.clip(corners.max(axis=0) + 2, (x0 + 1, y0 + 1), shape[::-1]).astype(int)
    to_cells = np.array([[step, 0, step / 2 - 0.5 - x0], [0, step, step / 2 - 0.5 - y0], [0, 0, 1]])
    mask = cv2.warpPerspective(detection.mask, to_cells @ detection.from_mask, (int(x1 - x0), int(y1 - y0)))
    return np.s_[y0:y1, x0:x1], mask


def _unexplained_ink(backs: Sequence[Detection], claims: Array, main: DetectorPass) -> list[InkPatch]:
    unclaimed = (main.proposals.ink & (cv2.blur(claims, (3, 3)) < _UNCLAIMED_CHANCE)).astype(np.uint8)
    count, labels, boxes, middles = cv2.connectedComponentsWithStats(unclaimed)
    length = float(np.median([back.length for back in backs]))
    card_cells = (length * main.scale / DETECTOR_STRIDE) ** 2 / CARD_ASPECT
    points, patches = np.array([back.point for back in backs]), []
    for label in range(1, count):
        x, y, w, h, cells = boxes[label]
        if cells >= _LEAST_INK_SHARE * card_cells:
            own = np.argwhere(labels[y : y + h, x : x + w] == label)[:, ::-1] + (x, y)
            candidate = main.candidate_at(own[np.argmin(np.hypot(*(own - middles[label]).T))])
            if np.hypot(*(points - candidate.point).T).min() < _INK_REACH_LENGTHS * length:
                patches.append(InkPatch(candidate, float(cells / card_cells)))
    return patches
