"""The features by which a card is believed to be there, or to have been missed. Their weights are fitted.

Each is bounded where more says nothing more, so that no one of them outvotes the rest on an unfamiliar table.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from blitzcam.game.cards import COLOURS
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.matching import SAME_DESIGN_COSINE, Matches
from blitzcam.vision.classification.ribbons import TIGHT
from blitzcam.vision.detection.detect import Detections
from blitzcam.vision.detection.peeling import LEAST_EXPLAINED_PX, PLAIN_EXPLAINED_PX
from blitzcam.vision.detection.refiner import SAME_OUTLINE_LENGTHS, Detection, Sweep
from blitzcam.vision.detection.suppression import InkPatch, Kept, outline_features, passed_over
from blitzcam.vision.geometry.crops import numeral_point
from blitzcam.vision.geometry.quads import UNIT_QUAD, half_turn, homography, project, shared_area
from blitzcam.vision.inference.calibration import Features
from blitzcam.vision.inference.logits import logit_of, softmax

_ALIKE_BACKS = 2
"""A back with this many others just like it is of a deck, known or not."""
_CLEAR_EDGE_LOGIT = 6.0
_CLEAR_SWEEP = 0.7
_SAME_SPOT_SHARE = 0.4
_SLIPPED_SHARE = 0.7
_SAMPLES = np.stack(np.meshgrid(np.linspace(-0.4, 0.4, 7), np.linspace(-0.43, 0.43, 9)), -1).reshape(-1, 2)
"""Points on the unit card."""


def face_features(faces: Sequence[Kept], numbers: Array) -> Features:
    whole = np.array([face.detection.visibility > 0.6 for face in faces])
    legible, sweeps = numbers.max(axis=1), [face.detection.sweep for face in faces]
    return {
        **_shared_features(faces),
        "numeral, if in a ribbon": legible**2 * [each.extent if each and each.peak else 0 for each in sweeps],
        "numeral": legible**2,
        "read twice": _read_twice([face.detection for face in faces], numbers),
        "another's numeral": legible**2 * _shares_an_end([face.detection for face in faces]),
        "no numeral": whole * (1 - legible),
        "doubted, if no numeral": _doubted([face.detection for face in faces]) * (1 - legible),
    }


def back_features(backs: Sequence[Kept], matches: Matches, legible: Sequence[Array | None], stock: Array) -> Features:
    """For each deck of the gallery, `legible` is as in `Detections`, and `stock` says whether it is a stock deck."""
    detections = [back.detection for back in backs]
    nearest = np.arange(len(backs)), matches.probabilities[:, :-1].argmax(axis=1)
    clarity = np.array([each.ink_visibility for each in detections]).clip(0, 1)
    strange = (SAME_DESIGN_COSINE - matches.cosines[nearest]).clip(0, 0.6)
    off_colour = (matches.ink_gaps[nearest] - 0.08).clip(0, 0.4)
    # These two speak only against a back that is unlike the likely backs beside it too.
    embeddings, likely = np.array([each.embedding for each in detections]), np.array([b.logit > 0 for b in backs])
    alike = ((embeddings @ embeddings.T > SAME_DESIGN_COSINE) & likely).sum(axis=1) - likely
    odd = np.where(matches.probabilities[:, -1] > 0.5, alike < _ALIKE_BACKS, 1)
    points = np.array([each.point for each in detections])
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(len(backs), np.inf))
    apart = (gaps[:, likely].min(axis=1, initial=np.inf) / [each.length for each in detections] - 1).clip(0, 1)
    hues = np.array([each.paper_hue for each in detections])
    # A taught deck may be of any colour, and outnumber the stock ones.
    white = likely & stock[nearest[1]] & (strange == 0)
    paper = np.linalg.norm(hues - np.median(hues[white if white.any() else likely | ~likely.any()], axis=0), axis=1)
    shared = _shared_features(backs)
    unconfirmed = np.array(list(map(_unconfirmed, detections, (legible[deck] for deck in nearest[1]))))
    return {
        **shared,
        "unconfirmed": unconfirmed * ~_has_a_slipped_fit(backs),
        # All stock decks are printed on white, which tells them from a date stamp or a cloth's pattern.
        "other paper": (paper - 0.1).clip(0, 0.4) * (matches.probabilities[:, -1] < 0.5),
        "ink visibility": clarity.clip(max=0.5),
        "strange": strange * odd,
        "strange, if clear": strange * odd * clarity,
        "strange, if apart": strange * odd * apart,
        "misfit, if odd": shared["misfit"] * np.minimum(3 * (strange + off_colour), 1),
        "off colour": off_colour * odd,
        # The squares of a cloth are alike too, but the refiner half doubts each.
        "doubted, if unknown": matches.probabilities[:, -1] * _doubted(detections),
        "doubted, if apart": apart * _doubted(detections),
        # No card lies near enough to cover it.
        "covered, if apart": apart * np.clip([0.8 - each.visibility for each in detections], 0, 0.5),
    }


def swept_features(back: Detection, sweep: Sweep, alone: Mapping[str, float], kept: Sequence[Kept]) -> dict[str, float]:
    """For a strip of a face-down ribbon. `alone` has its `back_features`."""
    edge = float(logit_of(sweep.peak, _CLEAR_EDGE_LOGIT))
    fits = (k.detection for k in kept if k.logit > 0 and k.detection.picture and not k.detection.is_swept)
    return {
        "bias": 1.0,
        "edge": edge,
        "long": sweep.extent,
        "disputed": float(sweep.is_disputed),
        "edge, if disputed": edge * sweep.is_disputed,
        "wide, if disputed": min(sweep.step or 1, TIGHT) * sweep.is_disputed,
        "on a picture, if disputed": float(sweep.is_disputed and any(fit.shows(back.point) for fit in fits)),
        "misfit": alone["misfit"],
        "refiner": float(np.clip(back.card_logit, -8, 8)),
        "detector": alone["detector"],
        "fits a picture": float(bool(back.picture)),
        "unconfirmed": 0 if back.picture else alone["unconfirmed"],
    }


def ink_features(patches: Sequence[InkPatch]) -> Features:
    return {"bias": np.ones(len(patches)), "size": np.log([min(patch.share, 0.2) / 0.02 for patch in patches])}


def missed_features(backs: Sequence[Detection], doubt: float, unfamiliar: int, found: Detections) -> Features:
    """That a back in view left no trace at all.

    `doubt` is how many backs may well be listed wrongly, and `unfamiliar` how many of a new design only the nets found.
    """
    unswept = [back for back in backs if not back.sweep or back.sweep.clarity < _CLEAR_SWEEP]
    covered = sum(np.clip((0.45 - back.visibility) / 0.15, 0, 1) for back in unswept)
    faint = sum(1 - np.clip(back.score / 0.6, 0, 1) for back in unswept)
    sweeps = [back.sweep for back in backs if back.sweep and back.sweep.step]
    widths = [each.step / np.median([o.step for o in sweeps if o.ribbon == each.ribbon]) for each in sweeps]
    return {
        "bias": 1.0,
        "tight": float(np.log1p(covered)),
        "faint": float(np.log1p(faint)),
        "doubt": float(np.log1p(10 * doubt)),
        "unfamiliar": float(np.log1p(unfamiliar)),
        "finer": float(found.finer),
        "stray edges": float(np.log1p(found.stray_edges)),
        "in ribbons": float(np.log1p(len(sweeps))),
        "covered by nothing": float(np.clip(_largest_hole(backs) - 0.1, 0, 0.3)),
        "wide step": float(np.clip(max(widths, default=0) - 1.3, 0, 0.7)),
    }


def _largest_hole(backs: Sequence[Detection]) -> float:
    """The most of one back's outline in which no back shows. Something covers it there."""
    if not backs:
        return 0.0
    points = np.array([project(homography(UNIT_QUAD, back.quad), _SAMPLES) for back in backs])
    middles, shown = points.mean(axis=1), np.zeros(points.shape[:2])
    for back, middle in zip(backs, middles, strict=True):
        near = np.linalg.norm(middles - middle, axis=1) < 1.2 * back.length
        shown[near] += back.mask_at(points[near].reshape(-1, 2)).reshape(-1, len(_SAMPLES))
    return float((1 - 2 * shown).clip(min=0).mean(axis=1).max())


def _read_twice(faces: Sequence[Detection], numbers: Array) -> Array:
    """That a likelier outline over the same spot reads as the same face. No pile holds a face twice."""
    colours = np.reshape([softmax(each.colour_logits) for each in faces], (-1, len(COLOURS)))
    alike = np.tril((numbers @ numbers.T) * (colours @ colours.T), -1)
    for row, column in np.argwhere(alike > 0.1).tolist():
        alike[row, column] *= shared_area(faces[row].quad, faces[column].quad) > _SAME_SPOT_SHARE
    return np.asarray((alike * (alike > 0.1)).max(axis=1, initial=0))


def _shares_an_end(faces: Sequence[Detection]) -> Array:
    """That a likelier outline has a numeral just where this one has."""
    ends = np.reshape([[numeral_point(each.quad), numeral_point(half_turn(each.quad))] for each in faces], (-1, 2, 2))
    gaps = np.linalg.norm(ends[:, None, :, None] - ends[:, None], axis=-1).min(axis=(2, 3))
    return np.asarray(np.tril(gaps < [SAME_OUTLINE_LENGTHS * each.length for each in faces], -1).any(axis=1))


def _unconfirmed(back: Detection, legible: Array | None) -> float:
    """How plainly its deck's picture should have fitted here, whichever way round the card lies."""
    if legible is None:
        return 0.0
    due = min(float((back.mask * each).sum()) for each in (legible, legible[::-1, ::-1]))
    return float(np.interp(due, (LEAST_EXPLAINED_PX, PLAIN_EXPLAINED_PX), (0, 1)))


def _has_a_slipped_fit(backs: Sequence[Kept]) -> Array:
    """A lattice's picture fits a few cells beside its card as well. Such a fit is no card, but it bears one out."""
    fits = [k.detection for k in backs if k.logit < 0]
    slipped = [fit.quad for fit in fits if fit.picture and not fit.picture.is_found_by_nets]
    return np.array([any(shared_area(k.detection.quad, quad) > _SLIPPED_SHARE for quad in slipped) for k in backs])


def _doubted(detections: Sequence[Detection]) -> Array:
    """By the refiner, in logits."""
    return np.clip([5 - each.card_logit for each in detections], 0, 4)


def _shared_features(kept: Sequence[Kept]) -> Features:
    misfit, claimed, clearance = np.reshape([(k.misfit, k.claimed, k.clearance) for k in kept], (-1, 3)).T
    return {
        **outline_features([each.detection for each in kept], misfit),
        "claimed": (claimed - 0.1).clip(min=0),
        "crowded": (0.2 - clearance).clip(min=0),
        "passed over": np.array([passed_over(each.detection) for each in kept]),
    }
