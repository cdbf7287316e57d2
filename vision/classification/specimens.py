"""Finds the backs in a teaching photo, and cuts out the straightened pictures that a deck is kept as."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from blitzcam.game.errors import TeachingError
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.designs import design_groups
from blitzcam.vision.classification.matching import SAME_DESIGN_COSINE
from blitzcam.vision.classification.numerals import load_numeral_reader
from blitzcam.vision.classification.taught import CARD_IN_SPECIMEN, SPECIMEN_WH
from blitzcam.vision.classification.whole_backs import is_part, whole_back_features
from blitzcam.vision.detection.refiner import (
    SAME_INK,
    SAME_OUTLINE_LENGTHS,
    Candidate,
    Detection,
    Refiner,
    ink_gaps,
    load_refiner,
)
from blitzcam.vision.detection.scales import detect_at_scale
from blitzcam.vision.detection.silhouettes import silhouettes
from blitzcam.vision.geometry.contours import upright
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import (
    UNIT_QUAD,
    card_length,
    corner_distance,
    homography,
    is_convex,
    shared_area,
    squeeze,
)
from blitzcam.vision.inference.calibration import fitted_logits
from blitzcam.vision.table import Outline

_SEARCHES_PX = ((112, 170, 256, 384, 576), (900, 1280), (2560,))
"""Long sides. With so few cards, each is worth seeing at several sizes; the later sizes only if none was found."""
_LEAST_SCORE = 0.1
"""Of a detector's peak."""
_MOST_A_PASS = 8
"""Candidates: more than a deck keeps."""
_BACK_PRIOR_LOGIT = 3.0
"""The user says that there are backs here."""
_PLAIN_LOGIT = 7.0
"""With that prior, a card beyond doubt."""
_PLAIN_WHOLE_LOGIT = 2.0
"""An outline that is this likely to be a card's ends the search."""
_LEAST_LOGIT = -3.0
"""The likeliest outline is taken down to this, since the user says that there is a card."""
_CLEAR_SIDE = 0.6
"""In logs, beside the table's own grain."""
_NEW_DESIGN_SHARE = 0.8
"""In view, of a back that nothing covers. The refiner's mask falls short on a design that it doesn't know."""
_OUTSIDE_SHARE = 0.03
"""Of a whole card, outside the frame: the error of its corners."""
_PRINT_WH = (48, 70)
_PRINT_CONTRAST = 0.07
"""Of the brightness. A weave has less."""
_MOST_PLAIN = 2
"""Silhouettes. Among more, one with no print is taken for a part of the table."""
_OVERLAP_SHARE = 0.4
"""Of an outline. Two whole cards can't share this much, so one of them is wrong."""
_SIZE_RATIO = 1.3
"""Between the lengths of two cards in a photo from above."""
_OTHER_INK = 0.3
"""In CIELAB / 100. Glare or shade can move one card's ink by less, and such a card is only passed over."""
_NUMERAL_CHANCE = 0.8
"""A bold design can pass for a face, but has no numeral this clear."""
_SNAP_LENGTHS = 0.07
"""A finger's error. Within it, the refiner's corners replace the user's."""
_LEAST_CARD_PX = 30
"""The length of the smallest outline that shows a design."""
_MOST_SQUEEZE = 3.0
"""The foreshortening of a card at 70 degrees."""


@dataclass(frozen=True)
class Search:
    designs: list[list[Detection]]
    """The whole backs by design, the likeliest first. Any further design is plainly another deck."""
    lack: str
    """Why there are none, if so."""


@dataclass(frozen=True)
class Outlined:
    """What may be a card in a teaching photo."""

    back: Detection
    features: dict[str, float]

    @cached_property
    def logit(self) -> float:
        """That it has a card's outline."""
        return float(fitted_logits("whole back", self.features))

    @property
    def is_whole(self) -> bool:
        has_edges = self.features["silhouette"] or self.features["faintest side"] > _CLEAR_SIDE
        return bool(has_edges or self.back.visibility > _NEW_DESIGN_SHARE) and self.back.outside < _OUTSIDE_SHARE


def search_backs(pyramid: Pyramid) -> Search:
    cards: list[Outlined] = []
    for found in searches(pyramid):
        cards += found
        # Unless the likeliest outline turns out to be two smaller cards.
        if any(each.logit > _PLAIN_WHOLE_LOGIT and not _is_a_pair(each, cards) for each in _likeliest_first(cards)[:1]):
            break
    faces = [each.back for each in cards if each.back.is_face]
    numbered = load_numeral_reader().read(pyramid, faces).max(axis=1) > _NUMERAL_CHANCE
    faces = [face for face, is_face in zip(faces, numbered, strict=True) if is_face]
    backs = [each for each in cards if not any(_overlap(each.back, face) for face in faces)]
    whole = _distinct([each for each in backs if each.is_whole and (not faces or each.back.card_logit > _PLAIN_LOGIT)])
    whole = [each for each in whole if each.logit > 0] or [each for each in whole[:1] if each.logit > _LEAST_LOGIT]
    lack = "it shows faces, not backs" if faces else "no back is wholly in view" if backs else "no card was found"
    return Search(_by_design([replace(each, back=_seen_all_over(pyramid, each.back)) for each in whole]), lack)


def searches(pyramid: Pyramid) -> Iterator[list[Outlined]]:
    """Each is for smaller cards than the last. The first has the silhouettes too, whatever the nets make of them."""
    refiner = load_refiner().with_prior(lambda embeddings, _: np.full(len(embeddings), _BACK_PRIOR_LOGIT))
    outlines = silhouettes(pyramid)
    outlines = [quad for quad in outlines if _is_printed(pyramid, quad) or len(outlines) <= _MOST_PLAIN][:_MOST_A_PASS]
    for sides in _SEARCHES_PX:
        scanned = [Candidate(quad.mean(axis=0), quad, 1) for quad in outlines if sides == _SEARCHES_PX[0]]
        refined = refiner.refine(pyramid, _candidates(pyramid, sides) + scanned, may_swap=False)
        cards = [each for each in refined if each.card_logit > 0] + [_within(pyramid, e, refiner) for e in scanned]
        yield [Outlined(each, whole_back_features(pyramid, each, cards, outlines)) for each in cards]


def marked_back(pyramid: Pyramid, corners: Outline) -> Detection:
    """The back within four corners that the user gave, in any order. Raises TeachingError if they make no card."""
    quad = _given_quad(corners, pyramid)
    return _within(pyramid, Candidate(quad.mean(axis=0), quad, 1), load_refiner())


def _within(pyramid: Pyramid, given: Candidate, refiner: Refiner) -> Detection:
    (seen,) = refiner.predict(pyramid, [given])
    agrees = seen.card_logit > 0 and corner_distance(seen.quad, given.quad) < _SNAP_LENGTHS * seen.length
    return seen if agrees else replace(seen, quad=given.quad)


def _is_printed(pyramid: Pyramid, quad: Array) -> bool:
    """The squares of a cloth have a card's outline, but nothing on them."""
    inner = pyramid.straightened(quad, (UNIT_QUAD * 1.25 + 0.5) * _PRINT_WH, _PRINT_WH).astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(inner, (0, 0), sigma) for sigma in (1, 6))
    return bool(np.percentile(np.abs(fine - coarse).max(axis=2), 98) > _PRINT_CONTRAST * (inner.mean() + 30))


def specimen_of(pyramid: Pyramid, back: Detection) -> Array:
    return pyramid.straightened(back.quad, CARD_IN_SPECIMEN, SPECIMEN_WH)


def completed_specimen(pyramid: Pyramid, back: Detection) -> Array:
    """Where another card covers the back, its own other end fills in. Cards lie either way round in a spread."""
    specimen = specimen_of(pyramid, back)
    mask = cv2.warpPerspective(back.mask, homography(back.quad, CARD_IN_SPECIMEN) @ back.from_mask, SPECIMEN_WH)
    better = (mask[::-1, ::-1] - mask).clip(min=0)[..., None]
    return np.asarray(specimen + np.minimum(2 * better, 1) * (specimen[::-1, ::-1] - specimen.astype(float)), np.uint8)


def _candidates(pyramid: Pyramid, sides_px: Sequence[int]) -> list[Candidate]:
    passes = [detect_at_scale(pyramid, side / max(pyramid.size)) for side in sides_px]
    found = [candidate for each in passes for candidate in each.candidates(_LEAST_SCORE)[:_MOST_A_PASS]]
    kept: list[Candidate] = []
    for each in sorted(found, key=lambda candidate: -candidate.score):
        # A new design gives no hint of which way is along, so take the way that supposes the least slant.
        quad = min(each.quad, np.roll(each.quad, 1, axis=0), key=squeeze)
        if all(corner_distance(quad, other.quad) > SAME_OUTLINE_LENGTHS * card_length(quad) for other in kept):
            kept.append(Candidate(each.point, quad, each.score))
    return kept


def _overlap(first: Detection, second: Detection) -> bool:
    return max(shared_area(first.quad, second.quad), shared_area(second.quad, first.quad)) > _OVERLAP_SHARE


def _likeliest_first(cards: Sequence[Outlined]) -> list[Outlined]:
    return sorted(cards, key=lambda each: -each.logit)


def _distinct(cards: Sequence[Outlined]) -> list[Outlined]:
    """Each card once, the likeliest first. An outline that lacks one margin may be likelier, but is less firm."""
    kept: list[Outlined] = []
    for card in _likeliest_first(cards):
        if not any(_overlap(card.back, each.back) for each in kept) and not _is_a_pair(card, cards):
            alike = (each.back for each in cards if each.logit > 0 and card.back.has_outline(each.back.quad))
            kept.append(replace(card, back=max([card.back, *alike], key=lambda back: back.firmness)))
    return kept


def _is_a_pair(card: Outlined, cards: Sequence[Outlined]) -> bool:
    """Two side by side have a card's shape too. Their odds count together against it."""
    parts = _distinct([each for each in cards if each.logit > 0 and is_part(each.back.quad, card.back.quad)])
    return len(parts) > 1 and sum(each.logit for each in parts) > card.logit


def _seen_all_over(pyramid: Pyramid, back: Detection) -> Detection:
    """With the mean design and ink of several looks. From a marker on its sky, a landscape is all blue."""
    points = (back.quad + back.quad.mean(axis=0)) / 2
    looks = [Candidate(point, np.roll(back.quad, 2 * turn, axis=0), 1) for point in points for turn in (0, 1)]
    seen = load_refiner().predict(pyramid, looks)
    embedding, ink = np.mean([e.embedding for e in seen], axis=0), np.mean([e.ink_lab for e in seen], axis=0)
    return replace(back, embedding=embedding / np.linalg.norm(embedding), ink_lab=ink)


def _by_design(cards: Sequence[Outlined]) -> list[list[Detection]]:
    """Without what only looks like a card: a score pad is less sure than the cards, or of another size."""
    if not cards:
        return []
    lengths, weights = np.log([each.back.length for each in cards]), np.logaddexp(0, [each.logit for each in cards])
    same_size = np.abs(lengths[:, None] - lengths) < np.log(_SIZE_RATIO)
    sized = np.flatnonzero(same_size[np.argmax(same_size @ weights)])
    groups = [sized[group].tolist() for group in design_groups([cards[i].back for i in sized.tolist()])]
    main, *rest = ([cards[i] for i in group] for group in sorted(groups, key=lambda own: -weights[own].sum()))

    def is_another_decks(card: Outlined) -> bool:
        back, first = card.back, main[0].back
        same_design = back.embedding @ first.embedding > SAME_DESIGN_COSINE
        ink_gap = ink_gaps(back.ink_lab, first.ink_lab)
        # An outline round two cards, or along a printed frame, looks like another design in the same ink.
        is_outvoted = len(main) > 1 and sum(map(len, rest)) == 1 and ink_gap < SAME_INK
        is_excused = is_outvoted or (same_design and ink_gap < _OTHER_INK)
        return back.card_logit > _PLAIN_LOGIT and card.logit > _PLAIN_WHOLE_LOGIT and not is_excused

    designs = [main, *(list(filter(is_another_decks, group)) for group in rest)]
    return [[each.back for each in design] for design in designs if design]


def _given_quad(corners: Outline, pyramid: Pyramid) -> Array:
    try:
        points = np.array(corners, float).reshape(4, 2)
    except (ValueError, TypeError, OverflowError):
        raise TeachingError(f"{pyramid.name}: a card has four corners, each an x and a y.") from None
    width, height = pyramid.size
    if not (np.abs(points / pyramid.size - 0.5) < 0.5 + _OUTSIDE_SHARE).all():
        raise TeachingError(f"{pyramid.name}: a corner lies outside the photo, which is {width} by {height} pixels.")
    quad = upright(points)
    if not is_convex(quad) or card_length(quad) < _LEAST_CARD_PX or squeeze(quad) > _MOST_SQUEEZE:
        raise TeachingError(
            f"{pyramid.name}: those corners don't make a card. Put one on each corner of a single back."
        )
    return quad
