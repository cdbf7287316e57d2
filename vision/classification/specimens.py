"""Finds the backs in a teaching photo, and cuts out the straightened pictures that a deck is kept as."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from blitzcam.game.errors import TeachingError
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.designs import design_groups
from blitzcam.vision.classification.matching import SAME_DESIGN_COSINE
from blitzcam.vision.classification.numerals import load_numeral_reader
from blitzcam.vision.classification.taught import CARD_IN_SPECIMEN, SPECIMEN_WH
from blitzcam.vision.detection.refiner import SAME_OUTLINE_LENGTHS, Candidate, Detection, ink_gaps, load_refiner
from blitzcam.vision.detection.scales import detect_at_scale, is_patch_of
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
from blitzcam.vision.table import Outline

_SEARCHES_PX = ((112, 170, 256, 384, 576), (900, 1280), (2560,))
"""Long sides. With so few cards, each is worth seeing at several sizes; the later sizes only if none was found."""
_LEAST_SCORE = 0.1
"""Of a detector's peak."""
_SILHOUETTE_SCORE = 0.5
"""What a silhouette counts for, as if the detector had found it."""
_MOST_A_PASS = 8
"""Candidates: more than a deck keeps."""
_BACK_PRIOR_LOGIT = 3.0
"""The user says that there are backs here."""
_PLAIN_LOGIT = 7.0
"""With that prior, a card beyond doubt."""
_NEW_DESIGN_SHARE = 0.8
"""In view, of a back that nothing covers. The refiner's mask falls short on a design that it doesn't know."""
_WITHIN_SHARE = 0.8
"""Of an outline, inside another that holds it."""
_OUTSIDE_SHARE = 0.03
"""Of a whole card, outside the frame: the error of its corners."""
_LEAST_OF_A_SILHOUETTE = 0.55
"""An outline that covers less may be a card on a box, or one of two side by side."""
_TOP_OF_A_DECK = 0.8
"""Of its silhouette, at the least."""
_PRINT_WH = (48, 70)
_PRINT_CONTRAST = 0.07
"""Of the brightness. A weave has less."""
_MOST_PLAIN = 2
"""Silhouettes. Among more, one with no print is taken for a part of the table."""
_CROSSWISE_RATIO = 1.2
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


def search_backs(pyramid: Pyramid) -> Search:
    refiner = load_refiner().with_prior(lambda embeddings, _: np.full(len(embeddings), _BACK_PRIOR_LOGIT))
    outlines = silhouettes(pyramid)
    outlines = [quad for quad in outlines if _is_printed(pyramid, quad) or len(outlines) <= _MOST_PLAIN]
    scanned = [Candidate(quad.mean(axis=0), quad, _SILHOUETTE_SCORE) for quad in outlines[:_MOST_A_PASS]]
    cards: list[Detection] = []
    for sides in _SEARCHES_PX:
        candidates = _candidates(pyramid, sides) + scanned * (sides == _SEARCHES_PX[0])
        cards += [each for each in refiner.refine(pyramid, candidates, may_swap=False) if each.card_logit > 0]
        if any(each.card_logit > _PLAIN_LOGIT for each in cards):
            break
    faces = [each for each in cards if each.is_face]
    numbered = load_numeral_reader().read(pyramid, faces).max(axis=1) > _NUMERAL_CHANCE
    faces = [face for face, is_face in zip(faces, numbered, strict=True) if is_face]
    backs = [each for each in cards if not any(shared_area(each.quad, face.quad) > _OVERLAP_SHARE for face in faces)]
    whole = _distinct([_filling_its_silhouette(pyramid, back, scanned) for back in backs if _is_whole(back)])
    whole = [back for back in whole if _is_printed(pyramid, back.quad)] or whole
    hosts = [each for each in scanned if any(_is_printed_on(back, each) for back in whole)]
    if not faces and (len(hosts) > 2 or not whole):
        # The nets don't know every design, and may take its pips for cards, but the user says that there is a card.
        whole = [_within(pyramid, each) for each in hosts or scanned[:1]]
    lack = "it shows faces, not backs" if faces else "no back is wholly in view" if backs else "no card was found"
    return Search(_by_design([each for each in whole if not faces or each.card_logit > _PLAIN_LOGIT]), lack)


def marked_back(pyramid: Pyramid, corners: Outline) -> Detection:
    """The back within four corners that the user gave, in any order. Raises TeachingError if they make no card."""
    quad = _given_quad(corners, pyramid)
    return _within(pyramid, Candidate(quad.mean(axis=0), quad, 1))


def _within(pyramid: Pyramid, given: Candidate) -> Detection:
    (seen,) = load_refiner().predict(pyramid, [given])
    agrees = seen.card_logit > 0 and corner_distance(seen.quad, given.quad) < _SNAP_LENGTHS * seen.length
    return seen if agrees else replace(seen, quad=given.quad)


def _is_printed(pyramid: Pyramid, quad: Array) -> bool:
    """The squares of a cloth have a card's outline, but nothing on them."""
    inner = pyramid.straightened(quad, (UNIT_QUAD * 1.25 + 0.5) * _PRINT_WH, _PRINT_WH).astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(inner, (0, 0), sigma) for sigma in (1, 6))
    return bool(np.percentile(np.abs(fine - coarse).max(axis=2), 98) > _PRINT_CONTRAST * (inner.mean() + 30))


def _is_whole(back: Detection) -> bool:
    """And not taken crosswise, as it would be seen at a slant."""
    lengthwise = squeeze(back.quad) < _CROSSWISE_RATIO * squeeze(np.roll(back.quad, 1, axis=0))
    return lengthwise and back.visibility > _NEW_DESIGN_SHARE and back.outside < _OUTSIDE_SHARE


def _is_printed_on(back: Detection, card: Candidate) -> bool:
    return (
        shared_area(back.quad, card.quad) > _WITHIN_SHARE and shared_area(card.quad, back.quad) < _LEAST_OF_A_SILHOUETTE
    )


def _filling_its_silhouette(pyramid: Pyramid, back: Detection, scanned: Sequence[Candidate]) -> Detection:
    """In a lattice the refiner can settle on a part of a card."""
    for each in scanned:
        inside = shared_area(back.quad, each.quad) > _WITHIN_SHARE
        at_a_corner = np.linalg.norm(back.quad[:, None] - each.quad, axis=2).min() < _SNAP_LENGTHS * back.length
        if inside and at_a_corner and _LEAST_OF_A_SILHOUETTE < shared_area(each.quad, back.quad) < _TOP_OF_A_DECK:
            return replace(_within(pyramid, each), class_logits=back.class_logits, score=back.score)
    return back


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


def _distinct(backs: Sequence[Detection]) -> list[Detection]:
    """Each card once, the firmest first."""
    kept: list[Detection] = []
    for back in sorted(backs, key=lambda each: -each.firmness):
        is_patch = any(is_patch_of(back, card) for card in backs if card.card_logit > _PLAIN_LOGIT)
        shares = (max(shared_area(back.quad, card.quad), shared_area(card.quad, back.quad)) for card in kept)
        if not is_patch and max(shares, default=0) < _OVERLAP_SHARE:
            kept.append(back)
    return kept


def _by_design(backs: Sequence[Detection]) -> list[list[Detection]]:
    """Without what only looks like a card: a score pad is less sure than the cards, or of another size."""
    groups = [[backs[i] for i in group] for group in design_groups(backs)]
    if not groups:
        return []
    main, *rest = sorted(groups, key=lambda group: -sum(each.card_logit * each.score for each in group))

    def is_card_sized(back: Detection) -> bool:
        return bool(abs(np.log(back.length / main[0].length)) < np.log(_SIZE_RATIO))

    def is_another_decks(back: Detection) -> bool:
        same_design = back.embedding @ main[0].embedding > SAME_DESIGN_COSINE
        in_other_light = same_design and ink_gaps(back.ink_lab, main[0].ink_lab) < _OTHER_INK
        return back.card_logit > _PLAIN_LOGIT and is_card_sized(back) and not in_other_light

    others = [list(filter(is_another_decks, group)) for group in rest]
    return [[each for each in main if is_card_sized(each)], *filter(None, others)]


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
