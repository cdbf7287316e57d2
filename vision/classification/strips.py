"""Counts a stack that was slid out face down by its cards' edges. They replace less sure finds, or add to them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.ribbons import FEWEST_CARDS, LINKED_LOGIT, TIGHT, TIGHT_IF_LONG, is_the_top
from blitzcam.vision.detection.detect import Detections
from blitzcam.vision.detection.edges import Strip, load_edge_finder
from blitzcam.vision.detection.refiner import Candidate, Detection, Sweep
from blitzcam.vision.detection.suppression import Kept, misfits_of
from blitzcam.vision.geometry.chains import find_chains
from blitzcam.vision.geometry.plane import Plane
from blitzcam.vision.geometry.quads import (
    UNIT_QUAD,
    contains,
    corner_distance,
    homography,
    project,
    share_outside,
    shared_area,
)
from blitzcam.vision.inference.logits import sigmoid

_MOST_DOUBT = 0.15
"""Edges that are likely to be wrong, for each card. With more, a design hides them, and its picture does better."""
_MOST_RIBBONS = 8
"""One for each player."""
_NEXT_CARD = 0.15
"""Of a card: the least step in a ribbon."""
_SAME_STRIP_SHARE = 0.15
"""Of a card, between what a find and the edges say is in view of it."""


def read_face_down_ribbons(found: Detections) -> Detections:
    if not (plane := found.plane):
        return found
    followed: list[Strip] = []
    unclear: list[Sequence[Strip]] = []
    loose: list[Sequence[Strip]] = []
    faces = [each.detection.point for each in found.kept if each.detection.is_face and each.logit > 0]
    for path in (each for each in _paths(found, plane) if not _is_on(followed, each[len(each) // 2].mean(axis=0))):
        likely = _likely(strips := load_edge_finder().strips(found.pyramid, plane, path))
        # A stack of faces has such edges too, and may have its top card turned over.
        if not likely or 2 * sum(_is_on(likely, point) for point in faces) > len(likely):
            continue
        if _doubt(strips) >= _MOST_DOUBT * len(likely):
            unclear.append(strips)
        elif not any(_is_on(followed, each.outline.mean(axis=0)) for each in likely):
            is_tight = len(likely) >= FEWEST_CARDS and _is_tight(likely)
            followed += likely * (len(likely) >= FEWEST_CARDS)
            if is_tight and _doubt(strips) < _doubt_of_finds(found.kept, likely):
                # The plane comes from the finds that these replace, so it is no judge of them.
                found = replace(found, kept=_merged(found.kept, _cards(found, plane, strips), np.zeros(len(strips))))
            else:
                (unclear if is_tight else loose).append(strips)
    listed = np.reshape([each.detection.quad for each in found.kept if each.logit > 0], (-1, 4, 2))
    found = replace(found, stray_edges=max((_stray_edges(each, listed) for each in unclear), default=0.0))
    return _with_second_opinions(found, plane, [*unclear, *loose])


def _with_second_opinions(found: Detections, plane: Plane, sweeps: Sequence[Sequence[Strip]]) -> Detections:
    """Where the finds stand, a strip that has none of its own is a possible card: one find may lie across two."""
    taken = [each.detection.quad for each in found.kept if each.detection.is_swept]
    for strips in sorted(sweeps, key=lambda each: _doubt(each) / len(_likely(each)) ** 2):
        if any(contains(quad, each.middle) for each in strips for quad in taken):
            continue
        taken += [each.outline for each in _likely(strips)]
        finds, rest = ([each for each in found.kept if (each.logit > 0) == way] for way in (True, False))
        if unfound := _unfound(strips, [each.detection for each in finds]):
            cards = _cards(found, plane, strips, unfound)
            found = replace(found, kept=[*finds, *_merged(rest, cards, misfits_of(cards, plane))])
    return found


def _unfound(strips: Sequence[Strip], finds: Sequence[Detection]) -> list[Strip]:
    """Each find takes one strip: that with its outline, or else the nearest likely one."""
    pairs = sorted(
        (not find.has_outline(strip.outline), strip.chance < 0.5, math.dist(find.point, strip.middle), i, j)
        for i, strip in enumerate(strips)
        for j, find in enumerate(finds)
        if contains(strip.outline, find.point) or find.shows(strip.middle)
    )
    owners: dict[int, int] = {}
    for *_, i, j in pairs:
        if j not in owners.values():
            owners.setdefault(i, j)
    return [strip for i, strip in enumerate(strips) if i not in owners]


def _likely(strips: Sequence[Strip]) -> list[Strip]:
    return [each for each in strips if each.chance > 0.5]


def _doubt(strips: Sequence[Strip]) -> float:
    """How many of the edges are wrong."""
    return sum(min(each.chance, 1 - each.chance) for each in strips)


def _is_on(strips: Sequence[Strip], point: Array) -> bool:
    return any(contains(each.outline, point) for each in strips)


def _is_tight(strips: Sequence[Strip]) -> bool:
    """Among cards that lie side by side, one short step is no card's."""
    steps = [each.step or 1 for each in strips]
    return bool(min(steps) < TIGHT and np.median(steps) < TIGHT_IF_LONG)


def _doubt_of_finds(kept: Sequence[Kept], strips: Sequence[Strip]) -> float:
    """How many cards the other nets have wrong there. They do better where a design's own lines pass for edges.

    They miss about as many as they invent, and any strip with no find of its own, unless a taught picture explains it.
    """
    finds = [k for k in kept if k.logit > 0 and _is_on(strips, k.detection.point)]
    fits = [each.detection for each in finds if each.detection.picture]
    unfound = _unfound(strips, [each.detection for each in finds])
    missed = sum(not any(fit.shows(each.middle) for fit in fits) for each in unfound)
    return float(2 * sum(sigmoid(-find.logit) for find in finds) + missed)


def _stray_edges(strips: Sequence[Strip], cards: Array) -> float:
    """How many more cards the edges suggest than were found along them, and the variance of their count."""
    found = sum(_is_on(strips, card.mean(axis=0)) for card in cards)
    return max(sum(strip.chance for strip in strips) - found, 0) + sum(s.chance * (1 - s.chance) for s in strips)


def _paths(found: Detections, plane: Plane) -> Iterator[Array]:
    """Along the backs that lie tightly in a line, the longest line first. Then both ways through their top cards.

    The finer pass has time for the loose lines too.
    """
    backs = [each for each in found.kept if each.logit > LINKED_LOGIT and not each.detection.is_face]
    is_tight = np.array([found.finer or k.logit < 0 or k.detection.visibility < TIGHT for k in backs], bool)
    quads, points = np.array([k.detection.quad for k in backs]), np.array([k.detection.point for k in backs])
    if is_tight.any():
        chains = [each for way in (False, True) for each in find_chains(quads, points, plane, 0.1, sideways=way)]
        chains.sort(key=lambda each: -len(each.members))
        yield from (each.path for each in chains if is_tight[each.members].any())
    tops = [each.detection.quad for each in backs if each.logit > 0 and each.detection.is_whole]
    for top in tops:
        # Strips that show only paper may have left no find at all, so each of a few whole backs is tried.
        if len(tops) <= _MOST_RIBBONS or any(shared_area(each, top) > 1 - TIGHT for each in quads[is_tight]):
            for quad in (top, np.roll(top, 1, axis=0)):
                yield quad + (quad[3] - quad[0]) * np.linspace(-0.3, 0.3, 5)[:, None, None]


def _cards(found: Detections, plane: Plane, ribbon: Sequence[Strip], only: Sequence[Strip] = ()) -> list[Detection]:
    """What the refiner makes of each strip, or `only` of those that the finds dispute."""
    strips, candidates = only or ribbon, []
    for strip in strips:
        across, along = np.linalg.norm(np.diff(plane.flatten(strip.outline[:3]), axis=0), axis=1)
        candidates.append(Candidate(strip.middle, np.roll(strip.outline, -int(across > along), axis=0), 0))
    chances, size, cards = [each.chance for each in _likely(ribbon)], found.pyramid.size, []
    number = 1 + max((each.detection.sweep.ribbon for each in found.kept if each.detection.sweep), default=-1)
    seen = found.refiner.predict(found.pyramid, candidates)
    for strip, candidate, card in zip(strips, candidates, seen, strict=True):
        to_picture = homography(UNIT_QUAD, strip.outline)
        cover = project(to_picture, UNIT_QUAD[None] * (2, 1) + (0, strip.step or 1))
        # Where a further card would be out of the picture, the ribbon is cut off.
        outside = share_outside(project(to_picture, UNIT_QUAD - (0, _NEXT_CARD * bool(strip.step))), size)
        sweep = Sweep(number, strip.chance, strip.step, float(np.median(chances)), len(chances), bool(only))
        cards.append(replace(card.laid_at(candidate.quad, cover, size, face_up=False), outside=outside, sweep=sweep))
    return cards


def _merged(kept: Sequence[Kept], cards: Sequence[Detection], misfits: Array) -> list[Kept]:
    """A find on a strip speaks for it. A face stays, and so does a whole back that lies across the ribbon."""
    quads, points = np.array([card.quad for card in cards]), np.array([card.point for card in cards])
    likely = [card for card in cards if card.sweep and card.sweep.peak > 0.5]
    rest, twins = [], [list[Detection]() for _ in cards]
    for each in kept:
        find = each.detection
        is_on_it = find.has_outline(quads) or any(contains(card.quad, find.point) for card in likely)
        if not is_on_it or find.is_swept or (find.is_face and each.logit > 0):
            rest.append(each)
        elif find.has_outline(quads):
            twins[int(corner_distance(quads, find.quad).argmin())].append(find)
        elif find.is_whole and each.logit > 0 and not is_the_top(find, likely) and likely[0].sweep:
            rest.append(replace(each, detection=replace(find, sweep=replace(likely[0].sweep, peak=0, step=0))))
        else:
            twins[int(np.linalg.norm(points - find.point, axis=1).argmin())].append(find)
    swept = zip(map(_with_evidence_of, cards, twins), misfits.tolist(), strict=True)
    return [*(Kept(each, each.card_logit, misfit, claimed=0, clearance=1) for each, misfit in swept), *rest]


def _with_evidence_of(card: Detection, twins: Sequence[Detection]) -> Detection:
    """A find with its outline has had several looks at its print, and tells the deck better."""
    outlined = sorted((each for each in twins if each.has_outline(card.quad)), key=lambda each: not each.picture)
    backs = [each for each in outlined if not each.is_face and card.shows(each.point)]
    look = next((each for each in backs if abs(each.visibility - card.visibility) < _SAME_STRIP_SHARE), card)
    score, picture = max((each.score for each in twins), default=0), outlined[0].picture if outlined else None
    return replace(look, score=score, picture=picture, outside=card.outside, sweep=card.sweep)
