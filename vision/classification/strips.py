"""Counts a stack that was slid out face down by its cards' edges. They replace what the other nets found there."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.ribbons import LINKED_LOGIT
from blitzcam.vision.detection.detect import Detections
from blitzcam.vision.detection.edges import Strip, load_edge_finder
from blitzcam.vision.detection.refiner import Candidate, Detection, Sweep
from blitzcam.vision.detection.suppression import Kept
from blitzcam.vision.geometry.chains import find_chains
from blitzcam.vision.geometry.plane import Plane
from blitzcam.vision.geometry.quads import UNIT_QUAD, contains, corner_distance, homography, project, shared_area

_FEWEST_CARDS = int(os.environ.get("FEW", 3))
_TIGHT = float(os.environ.get("TIGHT", 0.45))
"""What shows of most cards, at the most. In a looser row each has enough of its own to be found by."""
_MOST_DOUBT = float(os.environ.get("DOUBT", 0.15))
"""Edges that are likely to be wrong, for each card. With more, a design hides them, and its picture does better."""
_SAME_CARD_SHARE = 0.7
_PATH_STEP = 0.1
"""Of a card."""


def read_face_down_ribbons(found: Detections) -> Detections:
    """Only in the finer pass, since most spreads need none."""
    if not (found.finer and (plane := found.plane)):
        return found
    followed: list[Array] = []
    for path in _paths(found.kept, plane):
        if any(contains(quad, path[len(path) // 2].mean(axis=0)) for quad in followed):
            continue
        strips = load_edge_finder().strips(found.pyramid, plane, path)
        likely = [each for each in strips if each.chance > 0.5]
        doubt = sum(min(each.chance, 1 - each.chance) for each in strips)
        is_new = not any(contains(quad, each.outline.mean(axis=0)) for each in likely for quad in followed)
        if is_new and len(likely) >= _FEWEST_CARDS and doubt < _MOST_DOUBT * len(likely):
            followed += [each.outline for each in likely]
            if np.median([each.step for each in likely if each.step]) < _TIGHT:
                found = replace(found, kept=_merged(found.kept, _cards(found, plane, strips)))
    return found


def awaits_a_sweep(found: Detections) -> bool:
    """Strips that are merged, or that show only paper, leave no doubt behind until they are swept."""
    backs = [each for each in found.kept if not each.detection.is_face and each.has_its_own_strip]
    turned_down = sum(LINKED_LOGIT < each.logit < 0 for each in backs)
    return not found.finer and (found.is_ribbon or turned_down >= 2)


def _paths(kept: Sequence[Kept], plane: Plane) -> Iterator[Array]:
    """Along the finds that lie in a line, the longest first. Then each way through a whole back, if there are few."""
    backs = [each.detection for each in kept if each.logit > LINKED_LOGIT and not each.detection.is_face]
    if backs:
        quads, points = np.array([each.quad for each in backs]), np.array([each.point for each in backs])
        chains = [c for way in (False, True) for c in find_chains(quads, points, plane, _PATH_STEP, sideways=way)]
        yield from (each.path for each in sorted(chains, key=lambda each: -len(each.members)))
        tops = [each for each in backs if each.is_whole]
        for top in tops if len(tops) <= 8 else ():
            for quad in (top.quad, np.roll(top.quad, 1, axis=0)):
                yield quad + (quad[3] - quad[0]) * np.linspace(-0.3, 0.3, 5)[:, None, None]


def _cards(found: Detections, plane: Plane, strips: Sequence[Strip]) -> list[Detection]:
    """What the refiner makes of each strip."""
    candidates, covers = [], []
    for strip in strips:
        to_picture, shown = homography(UNIT_QUAD, strip.outline), strip.step or 1
        across, along = np.linalg.norm(np.diff(plane.flatten(strip.outline[:3]), axis=0), axis=1)
        quad = np.roll(strip.outline, -int(across > along), axis=0)
        candidates.append(Candidate(project(to_picture, np.array([0, shown / 2 - 0.5])), quad, 0))
        covers.append(project(to_picture, UNIT_QUAD[None] * (2, 1) + (0, shown)))
    chances = [each.chance for each in strips if each.chance > 0.5]
    number = 1 + max((each.detection.sweep.ribbon for each in found.kept if each.detection.sweep), default=-1)
    return [
        replace(
            seen.laid_at(candidate.quad, cover, found.pyramid.size, face_up=False),
            sweep=Sweep(number, strip.chance, strip.step, float(np.median(chances)), len(chances)),
        )
        for seen, candidate, cover, strip in zip(
            found.refiner.predict(found.pyramid, candidates), candidates, covers, strips, strict=True
        )
    ]


def _merged(kept: Sequence[Kept], cards: Sequence[Detection]) -> list[Kept]:
    """A find on a strip speaks for it. A face stays, and so does a whole back that lies across the ribbon."""
    quads, points = np.array([card.quad for card in cards]), np.array([card.point for card in cards])
    likely = [card for card in cards if card.sweep and card.sweep.peak > 0.5]
    rest, twins = [], [list[Detection]() for _ in cards]
    for each in kept:
        find = each.detection
        is_on_it = any(contains(card.quad, find.point) for card in likely)
        is_top = any(card.is_whole and shared_area(find.quad, card.quad) > _SAME_CARD_SHARE for card in likely)
        if not (is_on_it or find.has_outline(quads)) or find.is_swept or (find.is_face and each.logit > 0):
            rest.append(each)
        elif find.has_outline(quads):
            twins[int(corner_distance(quads, find.quad).argmin())].append(find)
        elif find.is_whole and each.logit > 0 and likely[0].sweep and not is_top:
            rest.append(replace(each, detection=replace(find, sweep=replace(likely[0].sweep, peak=0, step=0))))
        else:
            twins[int(np.linalg.norm(points - find.point, axis=1).argmin())].append(find)
    swept = [_with_evidence_of(card, own) for card, own in zip(cards, twins, strict=True)]
    return [*(Kept(each, each.card_logit, misfit=0, claimed=0, clearance=1) for each in swept), *rest]


def _with_evidence_of(card: Detection, twins: Sequence[Detection]) -> Detection:
    """A find with its outline has had several looks, at its print, and tells the deck better. The likeliest is first."""
    outlined = sorted((each for each in twins if each.has_outline(card.quad)), key=lambda each: not each.picture)
    own = [
        each
        for each in outlined
        if card.shows(each.point) and abs(each.visibility - card.visibility) < float(os.environ.get("VIS", 0.15))
    ]
    score, picture = max((each.score for each in twins), default=0), outlined[0].picture if outlined else None
    return replace(own[0].taken_as(face_up=False) if own else card, score=score, picture=picture, sweep=card.sweep)
