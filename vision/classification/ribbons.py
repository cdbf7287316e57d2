"""Reads a stack that was slid out face up, by sweeping the numeral net along it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.numerals import load_numeral_reader
from blitzcam.vision.detection.detect import Detections
from blitzcam.vision.detection.refiner import Candidate, Detection, Sweep
from blitzcam.vision.detection.suppression import Kept
from blitzcam.vision.geometry.chains import find_chains
from blitzcam.vision.geometry.crops import numeral_point
from blitzcam.vision.geometry.quads import corner_distance, shared_area

_STEP = 0.035
"""Of a card, as the other shares here are."""
_APART = 0.16
"""Between two cards, at the least."""
TIGHT = 0.45
"""What shows of each card, in a row that is worth sweeping."""
TIGHT_IF_LONG = 0.7
"""Likewise in one that is longer than any Dutch Pile."""
FEWEST_CARDS = 3
_LEAST_PEAK = 0.3
_ROOM_STEPS = 1.4
"""Of the usual step. A strip this wide may hold a card that the sweep missed."""
_EXACT_SIGMA_LENGTHS = 0.05
_IN_LINE_LENGTHS = 0.2
_MISFIT = 0.15
"""An outline on the ribbon that is stretched more is no card that lies across it."""
_NO_CARD_LOGIT = -4.0
_TOP_SHARE = 0.6
"""A last card that shows less has another on it."""
_SAME_CARD_SHARE = 0.7
"""Of a whole find, on the top card."""
LINKED_LOGIT = -2.0
"""An outline this likely helps to show where a ribbon lies."""


def read_face_up_ribbons(found: Detections) -> Detections:
    for number, path in enumerate(_paths(found)):
        heights = _numerals(found, path)
        peaks = _peaks(heights)
        seen = found.refiner.predict(found.pyramid, [Candidate(numeral_point(path[i]), path[i], 0) for i in peaks])
        peaks = [peak for peak, each in zip(peaks, seen, strict=True) if each.card_logit > _NO_CARD_LOGIT]
        seen = [each for each in seen if each.card_logit > _NO_CARD_LOGIT]
        if len(seen) >= FEWEST_CARDS:
            steps, clarity = (
                [*np.diff(peaks) * _STEP, float(seen[-1].visibility <= _TOP_SHARE)],
                np.median(heights[peaks]),
            )
            sweeps = [Sweep(number, *own, clarity, len(seen)) for own in zip(heights[peaks], steps, strict=True)]
            cards = [
                each.laid_at(path[peaks[place]], path[peaks[place + 1 : place + 2]], found.pyramid.size, face_up=True)
                for place, each in enumerate(found.refiner.with_flips(found.pyramid, seen))
            ]
            found = replace(found, kept=_merged(found.kept, path, cards, sweeps))
    return found


def _paths(found: Detections) -> Iterator[Array]:
    own = [each for each in found.kept if each.logit > LINKED_LOGIT and each.detection.is_face]
    if found.plane and own:
        quads, points = np.array([k.detection.quad for k in own]), np.array([k.detection.point for k in own])
        shown = np.array([each.detection.visibility if each.logit > 0 else 1 for each in own])
        for chain in find_chains(quads, points, found.plane, _STEP):
            tight = TIGHT_IF_LONG if len(chain.members) > TOP_NUMBER else TIGHT
            if (shown[chain.members] < tight).sum() >= FEWEST_CARDS - 1:
                yield chain.path


def _numerals(found: Detections, path: Array) -> Array:
    """A numeral is read from several steps in a row. The wider blur puts the peak in their middle."""
    chances = load_numeral_reader().chances(found.pyramid, path)[:, :-1]
    heights = 0.9 * cv2.blur(chances, (1, 3)).max(axis=1) + 0.2 * cv2.blur(chances, (1, 7)).max(axis=1)
    return np.asarray(heights.clip(max=1))


def _peaks(heights: Array) -> list[int]:
    peaks: list[int] = []
    for step in np.argsort(-heights):
        if heights[step] > _LEAST_PEAK and all(abs(step - each) * _STEP > _APART for each in peaks):
            peaks.append(int(step))
    return sorted(peaks)


def _merged(kept: Sequence[Kept], path: Array, cards: Sequence[Detection], sweeps: Sequence[Sweep]) -> list[Kept]:
    """A find with a strip's outline, or a doubtful one on it, is that card. Others in line are passed over."""
    quads, scores, merged, passed_over = np.array([card.quad for card in cards]), np.zeros(len(cards)), [], []
    is_long = sweeps[0].extent == 1
    room = _ROOM_STEPS * np.median([sweep.step for sweep in sweeps])
    for each in kept:
        find = each.detection
        under = [i for i, card in enumerate(cards) if card.mask_at(find.point[None])[0]]
        # The last card may not be the top one, and then its outline holds another.
        under = [i for i in under if i < len(cards) - 1 or (each.misfit > _MISFIT and not sweeps[-1].step)]
        is_loose = find.corner_sigma > _EXACT_SIGMA_LENGTHS or each.misfit > _MISFIT
        if not find.is_face and each.logit > 0:
            merged.append(each)
        elif find.has_outline(quads) or (under and (is_loose or (is_long and sweeps[under[0]].step < room))):
            place = int(corner_distance(quads, find.quad).argmin()) if find.has_outline(quads) else under[0]
            scores[place] = max(scores[place], find.score)
        elif find.is_whole and not sweeps[-1].step and is_the_top(find, cards):
            scores[-1] = max(scores[-1], find.score)
        elif corner_distance(path, find.quad).min() < _IN_LINE_LENGTHS * find.length:
            passed_over.append(replace(each, detection=replace(find, sweep=replace(sweeps[0], peak=0, step=0))))
        else:
            passed_over.append(each)
    swept = [replace(card, score=score, sweep=sweep) for card, score, sweep in zip(cards, scores, sweeps, strict=True)]
    return [*merged, *(Kept(each, each.card_logit, misfit=0, claimed=0, clearance=1) for each in swept), *passed_over]


def is_the_top(find: Detection, cards: Sequence[Detection]) -> bool:
    return any(card.is_whole and shared_area(find.quad, card.quad) > _SAME_CARD_SHARE for card in cards)
