"""Reads a stack that was slid out by sweeping a net along it: for numerals if it is face up, and else for edges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.numerals import load_numeral_reader
from blitzcam.vision.detection.detect import Detections
from blitzcam.vision.detection.refiner import BACK_LOOK, Candidate, Detection, Sweep
from blitzcam.vision.detection.suppression import Kept
from blitzcam.vision.geometry.chains import find_chains
from blitzcam.vision.geometry.crops import numeral_point
from blitzcam.vision.geometry.quads import UNIT_QUAD, corner_distance, homography, project, share_outside
from blitzcam.vision.inference.logits import sigmoid

_STEP = 0.035
"""Of a card, as the other shares here are."""
_APART = 0.16
"""Between two cards, at the least."""
_TIGHT = 0.45
"""What shows of each card, in a row that is worth sweeping."""
_TIGHT_IF_LONG = 0.7
"""Likewise in one that is longer than any Dutch Pile."""
_VOTE_SIGMA = 0.025
_FEWEST_CARDS = 3
_LEAST_PEAK = 0.3
_FAINT_PEAK = 0.1
"""Enough where there is room for a card."""
_ROOM_STEPS = 0.7
"""Of the usual step, on both sides."""
_EXACT_SIGMA_LENGTHS = 0.05
_IN_LINE_LENGTHS = 0.2
_MISFIT = 0.15
"""An outline on the ribbon that is stretched more is no card that lies across it."""
_NO_CARD_LOGIT = -4.0
_TOP_SHARE = 0.6
"""A last card that shows less has another on it."""
_LINKED_LOGIT = -2.0
"""An outline this likely helps to show where a ribbon lies."""


def read_ribbons(found: Detections) -> Detections:
    """Backs take the refiner, which is slow, so they are swept only in the finer pass."""
    numbers = count()
    for face_up, sideways in [(True, False), *[(False, False), (False, True)] * found.finer]:
        for path in _paths(found, face_up=face_up, sideways=sideways):
            quads = np.roll(path, -sideways, axis=1)
            heights = (_numerals(found, path) if face_up else _edges(found, path, quads)).clip(max=1)
            peaks = _peaks(heights) if face_up else _with_gaps_filled(_peaks(heights), heights)
            seen = found.refiner.predict(found.pyramid, [Candidate(numeral_point(path[i]), quads[i], 0) for i in peaks])
            peaks = [peak for peak, each in zip(peaks, seen, strict=True) if each.card_logit > _NO_CARD_LOGIT]
            seen = [each for each in seen if each.card_logit > _NO_CARD_LOGIT]
            cards, ends_whole = _cards(found, seen, quads[peaks], face_up=face_up)
            if len(cards) >= _FEWEST_CARDS and (face_up or np.median(np.diff(peaks)) * _STEP < _TIGHT):
                peaks, number = peaks[: len(cards)], next(numbers)
                steps, clarity = [*np.diff(peaks) * _STEP, float(not ends_whole)], float(np.median(heights[peaks]))
                sweeps = [Sweep(number, *own, clarity, len(cards)) for own in zip(heights[peaks], steps, strict=True)]
                found = replace(found, kept=_merged(found.kept, quads, cards, sweeps))
    return found


def awaits_a_sweep(found: Detections) -> bool:
    """Strips that are merged, or that show only paper, leave no doubt behind until they are swept."""
    backs = [each for each in found.kept if not each.detection.is_face and each.has_its_own_strip]
    turned_down = sum(_LINKED_LOGIT < each.logit < 0 for each in backs)
    return not found.finer and (found.is_ribbon or turned_down >= _FEWEST_CARDS - 1)


def _paths(found: Detections, *, face_up: bool, sideways: bool) -> Iterator[Array]:
    likely = [each for each in found.kept if each.logit > _LINKED_LOGIT and not each.detection.sweep]
    own = [each for each in likely if each.detection.is_face == face_up]
    if found.plane and own:
        quads, points = np.array([k.detection.quad for k in own]), np.array([k.detection.point for k in own])
        shown = np.array([each.detection.visibility if each.logit > 0 else 1 for each in own])
        tops = [i for i, each in enumerate(own) if each.detection.is_whole and each.logit > 0]
        for chain in find_chains(quads, points, found.plane, _STEP, sideways=sideways):
            strips = sum(face_up or own[i].has_its_own_strip for i in chain.members)
            is_alone = not face_up and all(i in chain.members for i in tops)
            tight = _TIGHT_IF_LONG if strips > TOP_NUMBER or is_alone else _TIGHT
            is_tight = len(chain.path) * _STEP < tight * (strips + 1)
            if (shown[chain.members] < tight).sum() >= _FEWEST_CARDS - 1 and (face_up or is_tight):
                yield chain.path


def _numerals(found: Detections, path: Array) -> Array:
    """A numeral is read from several steps in a row. The wider blur puts the peak in their middle."""
    chances = load_numeral_reader().chances(found.pyramid, path)[:, :-1]
    return np.asarray(0.9 * cv2.blur(chances, (1, 3)).max(axis=1) + 0.2 * cv2.blur(chances, (1, 7)).max(axis=1))


def _edges(found: Detections, path: Array, quads: Array) -> Array:
    """From every second step the refiner finds the nearest card's edge, so its answers crowd where there is one."""
    steps = np.arange(0, len(path), 2)
    seen = found.refiner.predict(found.pyramid, [Candidate(numeral_point(path[i]), quads[i], 0) for i in steps])
    ends = [project(homography(path[i], UNIT_QUAD), each.quad)[:, 1] for i, each in zip(steps, seen, strict=True)]
    votes = steps * _STEP + np.sort(ends)[:, :2].mean(axis=1) + 0.5
    kernel = np.exp(-(((np.arange(len(path))[:, None] * _STEP - votes) / _VOTE_SIGMA) ** 2) / 2)
    crowd = kernel @ sigmoid(np.array([each.card_logit for each in seen]))
    return np.asarray(np.interp(crowd, (0, 1.3, 2.6), (0, _FAINT_PEAK, 1)))


def _peaks(heights: Array) -> list[int]:
    peaks: list[int] = []
    for step in np.argsort(-heights):
        if heights[step] > _LEAST_PEAK and all(abs(step - each) * _STEP > _APART for each in peaks):
            peaks.append(int(step))
    return sorted(peaks)


def _with_gaps_filled(peaks: list[int], heights: Array) -> list[int]:
    """Cards slide out about evenly."""
    if len(peaks) < _FEWEST_CARDS:
        return peaks
    room, filled = _ROOM_STEPS * np.percentile(np.diff(peaks), 40), list(peaks)
    for step in np.argsort(-heights).tolist():
        if (
            peaks[0] < step < peaks[-1]
            and heights[step] > _FAINT_PEAK
            and np.abs(np.subtract(filled, step)).min() > room
        ):
            filled.append(step)
    return sorted(filled)


def _cards(found: Detections, seen: list[Detection], quads: Array, *, face_up: bool) -> tuple[list[Detection], bool]:
    """Each shows up to the next, and is the way up that the ribbon is. Also whether the last is seen to be on top."""
    whole = [place for place, each in enumerate(seen) if each.is_whole and place >= len(seen) - 3]
    if whole and not face_up:
        # The refiner's answers crowd a little on the top card's own print too.
        seen, quads = seen[: whole[0] + 1], quads[: whole[0] + 1]
    cards = []
    for place, each in enumerate(found.refiner.with_flips(found.pyramid, seen) if face_up else seen):
        mask = np.zeros_like(each.mask)
        for outline, value in zip(quads[place : place + 2], (1, 0), strict=False):
            cells = project(np.linalg.inv(each.from_mask), outline)
            cv2.fillConvexPoly(mask, (cells * 16).round().astype(np.int32), (value,), shift=4)
        outside = share_outside(quads[place], found.pyramid.size)
        cards.append(replace(each.taken_as(face_up=face_up), quad=quads[place], mask=mask, outside=outside))
    return cards, bool(seen) and seen[-1].visibility > _TOP_SHARE


def _merged(kept: Sequence[Kept], path: Array, cards: Sequence[Detection], sweeps: Sequence[Sweep]) -> list[Kept]:
    """A find with a strip's outline, or a doubtful one on it, is that card. Others in line are passed over."""
    quads, twins, rest, merged = np.array([card.quad for card in cards]), defaultdict(list), [], []
    is_long = sweeps[0].extent == 1
    # A strip with room for two may hold a card that the sweep missed.
    room = 2 * _ROOM_STEPS * np.median([sweep.step for sweep in sweeps])
    for each in kept:
        gaps = corner_distance(quads, each.detection.quad)
        under = [i for i, card in enumerate(cards) if card.mask_at(each.detection.point[None])[0]]
        # The last card may not be the top one, and then its outline holds another.
        misshapen = each.misfit > _MISFIT and not sweeps[-1].step
        under = [i for i in under if i < len(cards) - 1 or each.detection.picture or misshapen]
        is_loose = each.detection.corner_sigma > _EXACT_SIGMA_LENGTHS or each.misfit > _MISFIT
        if each.detection.is_face != cards[0].is_face and each.logit > 0:
            merged.append(each)
        elif each.detection.has_outline(quads):
            twins[int(gaps.argmin())].append(each)
        elif under and (each.detection.picture or is_loose or (is_long and sweeps[under[0]].step < room)):
            twins[under[0]].append(each)
        else:
            rest.append(each)
    # The refiner may give a strip its neighbour's outline. A whole card has its own, and is no witness of another.
    strips = [each.detection for each in kept if not (each.detection.is_face or each.detection.is_whole)]
    for place, (card, sweep) in enumerate(zip(cards, sweeps, strict=True)):
        if fitted := [each for each in twins[place] if each.detection.picture]:
            merged.append(replace(fitted[0], detection=replace(fitted[0].detection, sweep=sweep)))
            rest += fitted[1:]
        else:
            swept = replace(_with_evidence_of(card, [each.detection for each in twins[place]]), sweep=sweep)
            swept = swept.as_detected(strips)
            merged.append(Kept(swept, swept.card_logit, misfit=0, claimed=0, clearance=1))
    for each in rest:
        in_line = corner_distance(path, each.detection.quad).min() < _IN_LINE_LENGTHS * each.detection.length
        passed = replace(each.detection, sweep=replace(sweeps[0], peak=0, step=0))
        merged.append(replace(each, detection=passed) if in_line else each)
    return merged


def _with_evidence_of(card: Detection, twins: Sequence[Detection]) -> Detection:
    """The sweep looks at a card's end, and the detector at its print, which is what tells the deck."""
    clearest = max([card, *twins], key=lambda each: each.ink_visibility)
    look = {name: getattr(clearest, name) for name in BACK_LOOK}
    return replace(card, score=max((each.score for each in twins), default=0), **look)
