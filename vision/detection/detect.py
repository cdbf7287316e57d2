"""From a picture to its cards' outlines: propose, refine, fit the table's plane, suppress."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.refiner import Candidate, Detection, Refiner
from blitzcam.vision.detection.scales import (
    DetectorPass,
    distinct_candidates,
    finer_pass,
    passes_between_probes,
    search_scales,
)
from blitzcam.vision.detection.suppression import InkPatch, Kept, misfits_of, suppress
from blitzcam.vision.geometry.plane import Plane, fit_plane
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import is_convex
from blitzcam.vision.io.picture import Picture

_SETTLED_LOGIT = 4.0
"""A finer pass doesn't refine again an outline that is this likely."""
_PLAIN_OUTLINE_LOGIT = 3.0
"""At the right scale some outline is this likely."""
_FIRM_LOGIT = 3.0
"""The refiner's belief in an outline that may shape the table's plane."""
_FIRM_SCORE = 0.4
"""The detector's, likewise."""
_FIRM_SIGMA_LENGTHS = 0.04
"""The corners of a card that is largely covered are guessed less well than this."""
_FEWEST_FIRM = 3
"""Outlines. With fewer, the plane also takes those that the refiner alone is sure of."""
_SURE_LOGIT = 5.0
"""Such a belief."""
_USUAL_MISFIT, _MOST_MISFIT = 0.18, 0.9
"""Logs of an outline's stretch: less is the nets' usual error, and more is no card at all."""


@dataclass(frozen=True)
class Detections:
    pyramid: Pyramid
    refiner: Refiner
    passes: Sequence[DetectorPass] = ()
    refined: Sequence[Detection] = ()
    """Every candidate that the refiner didn't turn down, duplicates included."""
    plane: Plane | None = None
    kept: Sequence[Kept] = ()
    ink: Sequence[InkPatch] = ()
    finer: bool = False
    """The finer pass has been made."""
    legible: Mapping[str, Array] = field(default_factory=dict)
    """For each deck whose picture was tried, how much detail it should explain in each cell of a back's mask."""
    stray_edges: float = 0.0
    """In cards: what a ribbon whose edges were too unclear to count may hold beyond the finds on it."""


def detect_cards(picture: Picture, refiner: Refiner) -> Detections:
    nothing = Detections(Pyramid(picture), refiner)
    passes = search_scales(nothing.pyramid, refiner)
    found = _extended(nothing, passes) if passes else nothing
    if found.kept and not _settled(found):
        # At the wrong scale two strips of a ribbon pass for one card, or a part of a drawing does, but none plainly.
        between = (_extended(nothing, [each]) for each in passes_between_probes(nothing.pyramid))
        return max([found, *(each for each in between if _settled(each) >= _FEWEST_FIRM)], key=_settled)
    return found


def _settled(found: Detections) -> int:
    return sum(each.logit > _PLAIN_OUTLINE_LOGIT for each in found.kept)


def detect_finer(found: Detections) -> Detections:
    """With one more pass of the detector, whose misses aren't those of the first, and of each doubtful outline."""
    if found.passes:
        found = _extended(found, [finer_pass(found.pyramid, found.passes[0])])
    if found.plane:
        doubtful = [each.detection for each in found.kept if each.logit < _SETTLED_LOGIT and not each.detection.picture]
        again = found.refiner.refine(found.pyramid, _realigned(doubtful, found.plane), may_swap=False)
        refined = [*found.refined, *again]
        kept, ink = suppress(refined, found.plane, found.passes[0])
        found = replace(found, refined=refined, kept=kept, ink=ink)
    return replace(found, finer=True)


def _extended(found: Detections, new_passes: Sequence[DetectorPass]) -> Detections:
    pyramid, refiner, passes = found.pyramid, found.refiner, [*found.passes, *new_passes]
    settled = [each.detection.point for each in found.kept if each.logit > _SETTLED_LOGIT]
    new = refiner.refine(pyramid, distinct_candidates(new_passes, np.reshape(settled, (-1, 2))))
    refined = [*found.refined, *new]
    plane = found.plane if found.legible else _plane_of(refined)
    if plane:
        misfits = zip(new, misfits_of(new, plane), strict=True)
        askew = [each for each, misfit in misfits if each.score > _FIRM_SCORE and _USUAL_MISFIT < misfit < _MOST_MISFIT]
        refined += refiner.refine(pyramid, _realigned(askew, plane), may_swap=False)
    kept, ink = suppress(refined, plane, passes[0])
    if inked := refiner.refine(pyramid, [patch.candidate for patch in ink]):
        refined += inked
        kept, ink = suppress(refined, plane, passes[0])
    return replace(found, passes=passes, refined=refined, plane=plane, kept=kept, ink=ink)


def _plane_of(detections: Sequence[Detection]) -> Plane | None:
    """Without a plane nothing has a card's size, so a poker chip or a floor tile could pass for one."""
    exact = [each for each in detections if each.card_logit > _FIRM_LOGIT and each.corner_sigma < _FIRM_SIGMA_LENGTHS]
    firm = [each for each in exact if each.score > _FIRM_SCORE]
    if len(firm) < _FEWEST_FIRM:
        firm = [each for each in exact if each.score > _FIRM_SCORE or each.card_logit > _SURE_LOGIT]
    return _plane_of_the_shapely(np.array([each.quad for each in firm])) if firm else None


def _plane_of_the_shapely(quads: Array) -> Plane:
    """Or perspective would be made to explain the size of two cards that were outlined as one."""
    plane = fit_plane(quads)
    shapely = plane.misshape(quads) < _USUAL_MISFIT
    return fit_plane(quads[shapely]) if 0.5 < shapely.mean() < 1 else plane


def _realigned(detections: Sequence[Detection], plane: Plane) -> list[Candidate]:
    """Outlines of a card's true shape and size at each one's place, from which the refiner may settle better."""
    return [
        Candidate(each.point, quad, each.score)
        for each in detections
        for quad in plane.true_outlines(each.quad)
        if is_convex(quad)
    ]
