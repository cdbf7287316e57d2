"""The close look at each candidate: is it a card, where exactly are its corners, and what is on it."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import cv2
import numpy as np

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP, MASK_STRIDE, marked
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import (
    CARD_ASPECT,
    card_length,
    corner_distance,
    homography,
    is_convex,
    project,
    share_outside,
    squeeze,
)
from blitzcam.vision.inference.logits import sigmoid, softmax
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.inference.runtime import Net

_CROP_CARD_PX = float(card_length(CARD_IN_CROP))
CELL_TO_CROP = np.array([[MASK_STRIDE, 0, (MASK_STRIDE - 1) / 2], [0, MASK_STRIDE, (MASK_STRIDE - 1) / 2], [0, 0, 1]])

SAME_INK = 0.2
"""In CIELAB / 100, between the inks of two backs of one deck, of which one may lie in shade."""
_LAB_WEIGHTS = (0.7, 1, 1)
"""Lightness counts for less, since shade changes it."""

SAME_OUTLINE_LENGTHS = 0.1
"""The refiner takes two outlines this near to the same card."""
WHOLE_SHARE = 0.85
"""In view, of a card that nothing covers."""

_HOPELESS_LOGIT = -4.0
"""A candidate that is less likely than this to be a card gets no second pass."""
_SETTLED_LENGTHS = 0.05
"""An outline that moves less than this in a pass has been found."""
_MOST_PASSES = 4
"""An outline that still moves after this many never settles."""
_PLAIN_LOGIT = 8.0
"""A back that is this sure, and whose corners are, needs no second pass."""
_PLAIN_SIGMA_LENGTHS = 0.022
"""The usual error in the corners of a card that is in clear view."""
LOOSE_SIGMA_LENGTHS = 0.05
"""That of an outline that lies across its card."""
_CLEAR_SHARE = 0.4
"""Of a card in view, or of the detector's full score: with less, a loose outline is to be expected."""
_STEEP_SQUEEZE = 1.25
"""The foreshortening at 37 degrees, from which a card's width can pass for its length."""
_EARLIER_WEIGHTS = {True: 0.4, False: 0.25}
"""Of the earlier passes in the mean, by whether the outline had settled: a badly cut crop says less."""
_FLIPS = (([1, 0, 3, 2], 0.36), ([3, 2, 1, 0], 0.27))
"""The order of the corners in each mirrored pass, and its weight: about an equal share for every pass."""
_AVERAGED = ("class_logits", "colour_logits", "under_logits", "ink_visibility", "embedding", "ink_lab", "ink_sigma")


@dataclass(frozen=True)
class Candidate:
    point: Array
    quad: Array
    score: float
    """The height of the detector's peak, 0 to 1."""


@dataclass(frozen=True)
class PictureMatch:
    """How a taught deck's picture fits where it was laid on the photo."""

    explained_px: float
    """The detail that no better fit explains."""
    share: float
    """That, beside the best fit of its design."""
    unexplained: float
    """The share of its uncovered print that the photo doesn't have."""
    off_colour: float
    """In logs: how far its light is from that on the nearest better fit of its design."""
    net_visibility: float
    net_gap: float
    """In card lengths, from the refiner's outline."""
    likeness: Mapping[str, float]
    """For each deck that was tried, how well its picture fits here, beside the best one's."""
    is_found_by_nets: bool
    """They found a likely back with this outline, on the part of it that shows."""


@dataclass(frozen=True)
class Sweep:
    """What a net saw of a card on its way along a ribbon."""

    ribbon: int
    peak: float
    """How plainly, up to 1. It is 0 for a find that the sweep passed over."""
    step: float
    """The share of a card to the next. For the last it is 0, or 1 if another seems to lie on it."""
    clarity: float
    """The ribbon's usual peak."""
    cards: int
    is_disputed: bool = False
    """The other nets read that ribbon better, and found no such card."""

    @property
    def extent(self) -> float:
        """Up to 1, for as many cards as a full Dutch Pile. A sweep over a few may be across an untidy heap."""
        return min(self.cards / TOP_NUMBER, 1)


@dataclass(frozen=True)
class Detection:
    """The refiner's evidence about one candidate, in the picture's full-size pixels."""

    point: Array
    quad: Array
    score: float
    corner_sigma: float
    """The error to expect in the corners, in card lengths."""
    class_logits: Array
    """Logits: nothing, a face, a back."""
    colour_logits: Array
    """Logits, by colour."""
    under_logits: Array
    """Logits that each colour, or a back, peeps from under it."""
    ink_visibility: float
    """The share of a back's print that is in view."""
    embedding: Array
    """A unit vector for a back's design, whatever its colour."""
    ink_lab: Array
    """Its ink under neutral light, in CIELAB / 100."""
    ink_sigma: float
    mask: Array
    """The chance that each cell of the crop shows this card."""
    from_mask: Array
    """The 3x3 map from those cells to the picture."""
    crop: Array
    paper_hue: Array
    """The logs of blue and of red, beside green, in its lighter visible half."""
    outside: float = 0.0
    """The share of the card that lies beyond the picture's edge."""
    picture: PictureMatch | None = None
    sweep: Sweep | None = None

    @cached_property
    def card_logit(self) -> float:
        """The log odds that this is a card at all."""
        return float(np.logaddexp(*self.class_logits[1:]) - self.class_logits[0])

    @property
    def firmness(self) -> float:
        """Ranks two outlines of one card: the refiner's belief, and the log likelihood of its four corners."""
        return min(self.card_logit, _PLAIN_LOGIT) - 4 * float(np.log(self.corner_sigma))

    @property
    def is_face(self) -> bool:
        return bool(self.class_logits[1] > self.class_logits[2])

    @property
    def is_swept(self) -> bool:
        """A sweep along a ribbon found it."""
        return bool(self.sweep and self.sweep.peak)

    @cached_property
    def length(self) -> float:
        return float(card_length(self.quad))

    @cached_property
    def visibility(self) -> float:
        """The share of the card that is in view."""
        outline = project(np.linalg.inv(self.from_mask), self.quad)
        return min(1.0, float(self.mask.sum() * CARD_ASPECT / card_length(outline) ** 2))

    @property
    def is_whole(self) -> bool:
        return self.visibility > WHOLE_SHARE

    def shows(self, point: Array) -> bool:
        return bool(self.mask_at(point[None])[0] > 0.5)

    def has_outline(self, quads: Array) -> bool:
        """That one outline, or any of several."""
        return bool((corner_distance(quads, self.quad) < SAME_OUTLINE_LENGTHS * self.length).any())

    def as_detected(self, finds: Sequence["Detection"]) -> "Detection":
        """For a card that was found another way: with the detector's best score on its visible part."""
        shown = self.mask_at(np.reshape([each.point for each in finds], (-1, 2))) > 0.5
        scores = [each.score for each in compress(finds, shown) if each.is_face == self.is_face]
        return replace(self, score=max([self.score, *scores]))

    def taken_as(self, *, face_up: bool) -> "Detection":
        """Where the side is known from elsewhere. The refiner's belief in the other one counts against the card."""
        nothing, face, back = self.class_logits
        own, other = (face, back) if face_up else (back, face)
        return replace(self, class_logits=np.array([np.logaddexp(nothing, other), own - (not face_up), own - face_up]))

    def laid_at(self, quad: Array, covers: Array, size_wh: tuple[int, int], *, face_up: bool) -> "Detection":
        """For a card of a ribbon: with that outline, in view but for the (n, 4, 2) that cover it."""
        mask = np.zeros_like(self.mask)
        for place, cells in enumerate(project(np.linalg.inv(self.from_mask), np.array([quad, *covers]))):
            cv2.fillConvexPoly(mask, (cells * 16).round().astype(np.int32), (int(not place),), shift=4)
        return replace(self.taken_as(face_up=face_up), quad=quad, mask=mask, outside=share_outside(quad, size_wh))

    def mask_at(self, points: Array) -> Array:
        """The chance that the picture shows this card at each of (n, 2) points."""
        x, y = project(np.linalg.inv(self.from_mask), points).round().astype(int).T
        rows, columns = self.mask.shape
        inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        return np.asarray(self.mask[y.clip(0, rows - 1), x.clip(0, columns - 1)] * inside)


class Refiner:
    def __init__(self, file: Path, threads: int = 0) -> None:
        self._net = Net(file, threads)
        self._prior: Callable[[Array, Array], Array] | None = None

    def with_prior(self, prior: Callable[[Array, Array], Array]) -> "Refiner":
        """A refiner that adds `prior(embeddings, inks)` to each crop's log odds of being a back.

        Having learned to turn down cloths and boxes, the net also distrusts backs that look like them.
        """
        refiner = copy.copy(self)
        refiner._prior = prior
        return refiner

    def refine(self, pyramid: Pyramid, candidates: Sequence[Candidate], *, may_swap: bool = True) -> list[Detection]:
        """Passes over each, straightened by the last and turned about, until its outline stays put. Drops non-cards."""
        found = [each for each in self.predict(pyramid, candidates) if each.card_logit > _HOPELESS_LOGIT]
        # Seen steeply, a card's width looks longer than its length, and the detector may swap the two.
        squat = [i for i, each in enumerate(found) if may_swap and _may_be_swapped(each)]
        for i, other in zip(squat, self._again(pyramid, [found[i] for i in squat], [3, 0, 1, 2]), strict=True):
            found[i] = max(found[i], other, key=lambda each: each.firmness)
        unsettled = [i for i, each in enumerate(found) if not _is_plain_back(each)]
        for _ in range(_MOST_PASSES - 1):
            passed, unsettled = unsettled, []
            for i, new in zip(passed, self._again(pyramid, [found[i] for i in passed], [2, 3, 0, 1]), strict=True):
                settled = bool(corner_distance(new.quad, found[i].quad) <= _SETTLED_LENGTHS * new.length)
                found[i] = _merged(new, found[i], _EARLIER_WEIGHTS[settled])
                if not settled:
                    unsettled.append(i)
        return [each for each in found if each.card_logit > _HOPELESS_LOGIT]

    def with_flips(self, pyramid: Pyramid, detections: Sequence[Detection]) -> list[Detection]:
        """With the design and ink of two mirrored passes averaged in. The outlines and sides stay."""
        merged = list(detections)
        for order, weight in _FLIPS:
            pairs = zip(merged, self._again(pyramid, merged, order), strict=True)
            merged = [replace(_merged(each, other, weight), class_logits=each.class_logits) for each, other in pairs]
        return merged

    def _again(self, pyramid: Pyramid, detections: Sequence[Detection], corner_order: list[int]) -> list[Detection]:
        return self.predict(
            pyramid, [Candidate(each.point, each.quad[corner_order], each.score) for each in detections]
        )

    def predict(self, pyramid: Pyramid, candidates: Sequence[Candidate]) -> list[Detection]:
        """One pass of the net, and one detection for each candidate, in order."""
        # What served the detector serves its cards. Only a shrunken outline would ask for more.
        crops = [pyramid.straightened(c.quad, CARD_IN_CROP, CARD_CROP_WH, may_decode=False) for c in candidates]
        return self.read_crops(crops, candidates, pyramid.size)

    def read_crops(
        self, crops: Sequence[Array], candidates: Sequence[Candidate], size_wh: tuple[int, int] | None = None
    ) -> list[Detection]:
        """`size_wh` is that of the picture that they were cut from."""
        if not crops:
            return []
        to_crops = [homography(c.quad, CARD_IN_CROP) for c in candidates]
        points = [project(to_crop, c.point) for to_crop, c in zip(to_crops, candidates, strict=True)]
        out = self._net.in_batches([marked(crop, point) for crop, point in zip(crops, points, strict=True)])
        if self._prior:
            out["kind"][:, 2] += self._prior(out["pattern"], out["tint"])
        masks, kinds, detections = sigmoid(out["mask"]), np.log(softmax(out["kind"]) + 1e-6), []
        for i, candidate in enumerate(candidates):
            to_picture = np.linalg.inv(to_crops[i])
            quad = project(to_picture, CARD_IN_CROP + out["corners"][i])
            quad = quad if is_convex(quad) else candidate.quad
            detection = Detection(
                point=candidate.point,
                quad=quad,
                score=candidate.score,
                corner_sigma=float(np.exp(out["slack"][i])) / _CROP_CARD_PX,
                class_logits=kinds[i],
                colour_logits=out["colour"][i],
                under_logits=out["under"][i],
                ink_visibility=float(out["print_shown"][i]),
                embedding=out["pattern"][i],
                ink_lab=out["tint"][i],
                ink_sigma=float(np.exp(out["tint_slack"][i])),
                mask=masks[i],
                from_mask=to_picture @ CELL_TO_CROP,
                crop=crops[i],
                paper_hue=_paper_hue(crops[i], masks[i]),
                outside=share_outside(quad, size_wh) if size_wh else 0.0,
            )
            detections.append(detection)
        return detections


def load_refiner() -> Refiner:
    return load_model(Refiner, "reader.onnx")


def ink_gaps(first: Array, second: Array) -> Array:
    return np.asarray(np.linalg.norm((first - second) * _LAB_WEIGHTS, axis=-1))


def _paper_hue(crop: Array, mask: Array) -> Array:
    cells, weights = crop[1::MASK_STRIDE, 1::MASK_STRIDE].reshape(-1, 3).astype(np.float32) + 8, mask.ravel() + 1e-6
    light = cells.sum(axis=1)
    blue, green, red = (weights * (light >= 0.999 * (light @ weights) / weights.sum())) @ cells
    return np.asarray(np.log(np.array([blue, red]) / green))


def _is_plain_back(each: Detection) -> bool:
    """Faces always get two passes, since their numerals need exact corners."""
    return not each.is_face and each.card_logit > _PLAIN_LOGIT and each.corner_sigma < _PLAIN_SIGMA_LENGTHS


def _may_be_swapped(each: Detection) -> bool:
    """A clear find whose outline is loose, or squeezed and less than convincing."""
    squeezed = each.card_logit < _PLAIN_LOGIT and squeeze(each.quad) > _STEEP_SQUEEZE
    return (each.corner_sigma > LOOSE_SIGMA_LENGTHS or squeezed) and min(each.score, each.visibility) > _CLEAR_SHARE


def _merged(new: Detection, old: Detection, old_weight: float) -> Detection:
    mixed = {name: getattr(new, name) * (1 - old_weight) + getattr(old, name) * old_weight for name in _AVERAGED}
    mixed["embedding"] /= np.linalg.norm(mixed["embedding"])
    return replace(new, **mixed)
