"""Finds how large the cards are in a picture, and runs the detector at the scales that suit them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.detector import WORKING_CARD_PX, Proposals, load_detector
from blitzcam.vision.detection.exposure import brightened, flat_fielded
from blitzcam.vision.detection.refiner import LOOSE_SIGMA_LENGTHS, SAME_INK, Candidate, Detection, Refiner, ink_gaps
from blitzcam.vision.geometry import pose
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import card_length

_PROBES_PX = (112, 256, 576, 1280, 2560)
"""Long sides to try. The detector notices cards of 24 to 125 pixels, so these leave no gap."""
_CHECKED_A_PROBE = 6
"""Candidates: enough for a median size."""
_CONFIRMED_LOGIT = 4.0
"""The refiner's belief in a card that may end the search."""
_CONFIRMED_SHARE = 0.25
"""Of such a card, in view: as in the tightest row."""
_PATCH_RATIO = 1.4
"""A find that lies on a card this many times as long is a patch of that card's design."""

_GOOD_CARD_PX = (48, 76)
"""A probe in which cards are this long serves as the main pass."""
_USABLE_CARD_PX = (40, 90)
"""Cards beyond these in the main pass get a pass of their own."""
_EXTREME_WEIGHT = 0.8
"""That pass suits a length this far from the median towards theirs, in logs."""
_FINER_RATIO = 1.27
"""Enough to part two peaks that merged, while cards stay usable."""
_MOST_ENLARGEMENT = 2.0
"""More brings out no detail."""
_MOST_PIXELS = 16e6
"""In one pass, which bounds its time."""

_LEAST_SCORE = 0.1
"""Of a peak. The refiner turns down nearly all lower ones."""
_CONFIDENT_SCORE = 0.4
"""Of a peak that is a card without asking the refiner."""
_SAME_POINT_LENGTHS = 0.11
"""Two cards' points are further apart than this, even in the tightest row."""


@dataclass(frozen=True)
class DetectorPass:
    """The detector's answer at one scale."""

    scale: float
    proposals: Proposals

    def candidates(self, least_score: float) -> list[Candidate]:
        found = self.proposals
        return [
            Candidate(self.to_picture(point), self.to_picture(quad), float(score))
            for point, quad, score in zip(found.points, found.quads, found.scores, strict=True)
            if score >= least_score
        ]

    def candidate_at(self, cell_xy: Array) -> Candidate:
        point = pose.cell_centres(cell_xy)
        quad = pose.decode(self.proposals.cells[None, 3:, cell_xy[1], cell_xy[0]], point[None])[0]
        return Candidate(self.to_picture(point), self.to_picture(quad), 0.0)

    def to_picture(self, points: Array) -> Array:
        return np.asarray((points + 0.5) / self.scale - 0.5)


def search_scales(pyramid: Pyramid, refiner: Refiner) -> list[DetectorPass]:
    """The pass that suits most cards comes first. There is none where no card was noticed."""
    probes, lengths = _probe(pyramid, refiner)
    if not lengths:
        return []
    length = float(np.median(lengths))
    suited = [probe for probe in probes if _GOOD_CARD_PX[0] <= length * probe.scale <= _GOOD_CARD_PX[1]]
    passes = suited[:1] or [detect_at_scale(pyramid, WORKING_CARD_PX / length)]
    # Under a tilted camera the far cards are much smaller than the near ones.
    lengths += [float(card_length(c.quad)) for c in passes[0].candidates(_CONFIDENT_SCORE)]
    for extreme in np.percentile(lengths, [3, 97]):
        if not _USABLE_CARD_PX[0] <= extreme * passes[0].scale <= _USABLE_CARD_PX[1]:
            passes.append(detect_at_scale(pyramid, WORKING_CARD_PX / (length * (extreme / length) ** _EXTREME_WEIGHT)))
    return passes


def passes_between_probes(pyramid: Pyramid) -> list[DetectorPass]:
    """Only the coarse ones, since a ribbon that fills the picture has large cards."""
    return [detect_at_scale(pyramid, np.sqrt(a * b) / max(pyramid.size)) for a, b in pairwise(_PROBES_PX[1:-1])]


def finer_pass(pyramid: Pyramid, first: DetectorPass) -> DetectorPass:
    """In other light too, so that its misses aren't those of the first."""
    return detect_at_scale(pyramid, first.scale * _FINER_RATIO, flat_fielded)


def distinct_candidates(passes: Sequence[DetectorPass], known: Array) -> list[Candidate]:
    """The passes' candidates, less those at the same point as a likelier one or one of (n, 2) known points."""
    candidates = sorted((c for each in passes for c in each.candidates(_LEAST_SCORE)), key=lambda c: -c.score)
    kept, points = [], known
    for candidate in candidates:
        if not (np.hypot(*(points - candidate.point).T) < _SAME_POINT_LENGTHS * card_length(candidate.quad)).any():
            kept.append(candidate)
            points = np.vstack([points, candidate.point])
    return kept


def _is_patch_of(part: Detection, card: Detection) -> bool:
    """Cards are all one size, so what lies on a much larger one and has its ink is a part of its design."""
    on_it = card.shows(part.quad.mean(axis=0))
    return bool(on_it and card.length > _PATCH_RATIO * part.length and ink_gaps(part.ink_lab, card.ink_lab) < SAME_INK)


def _probe(pyramid: Pyramid, refiner: Refiner) -> tuple[list[DetectorPass], list[float]]:
    """Coarse to fine, until the refiner has confirmed some cards. Gives their lengths in the most convincing probe."""
    probes: list[DetectorPass] = []
    confirmed: list[list[Detection]] = []
    sure: list[Detection] = []
    for long_side in _PROBES_PX:
        probes.append(detect_at_scale(pyramid, long_side / max(pyramid.size)))
        checked = refiner.predict(pyramid, probes[-1].candidates(2 * _LEAST_SCORE)[:_CHECKED_A_PROBE])
        cards = [each for each in checked if each.card_logit > 0 and each.visibility > _CONFIRMED_SHARE]
        # A whole table may pass for one card, at each of several points.
        cards = [each for i, each in enumerate(cards) if not any(card.shows(each.point) for card in cards[:i])]
        confirmed.append([each for each in cards if not any(_is_patch_of(each, card) for card in sure)])
        # Two strips of a ribbon pass for one larger card, but with loose corners.
        sure += [e for e in confirmed[-1] if e.card_logit > _CONFIRMED_LOGIT and e.corner_sigma < LOOSE_SIGMA_LENGTHS]
        # A place mat can pass for one large card in the coarse probes, so a lone find takes more to end the search.
        enough = _CHECKED_A_PROBE - 1 if long_side < _PROBES_PX[-2] else 1
        if len(sure) >= enough or probes[-1].scale >= _MOST_ENLARGEMENT / 2:
            break
    best = max(confirmed, key=lambda found: sum(each.card_logit for each in found))
    return probes, [each.length for each in best]


def detect_at_scale(pyramid: Pyramid, scale: float, exposed: Callable[[Array], Array] = brightened) -> DetectorPass:
    """One pass of the detector over the resized picture. Best where cards are then `WORKING_CARD_PX` long."""
    scale = min(scale, _MOST_ENLARGEMENT, float(np.sqrt(_MOST_PIXELS / np.prod(pyramid.size))))
    return DetectorPass(scale, load_detector().find(exposed(pyramid.resized(scale)), _LEAST_SCORE))
