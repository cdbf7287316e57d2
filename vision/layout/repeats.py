"""Notices cards that were given twice: a copy of a photo, a second shot of one spread, or photos that overlap."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.io.picture import Picture
from blitzcam.vision.table import UNKNOWN_DECK, Card

THUMBNAIL_SIDE_PX = 96
SAME_PHOTO_LEVELS = 16
"""No thumbnail pixel of a copy differs by more. Moving one card changes some by several times this."""
RETAKE_FEWEST_BACKS = 8
"""Two photos with fewer backs than this often have the same counts by chance."""
RETAKE_GAP_BACKS = 2
RETAKE_GAP_SHARE = 0.1
"""A spread is shot again because something was hidden or misread, so its counts differ by up to the larger of these."""

SAME_PLACE_CARDS = 0.22
"""In card widths and lengths. Just under half the step between the cards of a row that is spread as advised."""
SAME_DECK_CHANCE = 0.9
"""That a card which lies in both photos is found in both, with one deck."""
OVERLAP_LOGIT = 10.0
"""The log of the number of alignments tried, up to 70 x 70 x 2, and a margin: about nine cards of four decks."""
_NEIGHBOURS = 8
_ALIGNMENTS = 20
_GROWTH_STEPS = 5


@dataclass(frozen=True)
class Overlap:
    pairs: list[tuple[int, int]]
    """The indices, in the first photo and in the second, of each card that both show."""
    homography: Array
    """From the first photo's pixels to the second's."""


def earlier_copies(pictures: Sequence[Picture]) -> dict[int, int]:
    """For the index of each picture that repeats an earlier one, the index of the first."""
    if len(pictures) < 2:
        return {}
    thumbnails = [_thumbnail(picture) for picture in pictures]
    copies: dict[int, int] = {}
    for later, thumbnail in enumerate(thumbnails):
        for earlier in range(later):
            if cv2.absdiff(thumbnail, thumbnails[earlier]).max() <= SAME_PHOTO_LEVELS:
                copies.setdefault(later, earlier)
    return copies


def may_be_a_retake(first: Mapping[str, int], second: Mapping[str, int]) -> bool:
    """Whether two photos' backs, counted by deck, may be the same cards. Adding them would double every score."""
    backs = sum(first.values())
    gap = sum(abs(first.get(deck, 0) - second.get(deck, 0)) for deck in {*first, *second} - {UNKNOWN_DECK})
    return backs >= RETAKE_FEWEST_BACKS and gap <= max(RETAKE_GAP_BACKS, RETAKE_GAP_SHARE * backs)


def find_overlap(first: Sequence[Card], second: Sequence[Card]) -> Overlap | None:
    """The cards that two photos both show, from whatever distance and side.

    Any two rows of cards line up, and so does the table under them. The evidence is the order of the decks.
    """
    if min(len(first), len(second)) <= _NEIGHBOURS:
        return None
    ours, theirs = (np.array([card.corners for card in cards], float) for cards in (first, second))
    same = np.array([[one.deck == other.deck for other in second] for one in first])
    cards_of_deck = Counter(card.deck for card in second)
    by_chance = np.array([cards_of_deck[card.deck] or 1 for card in first]) / len(second)
    if_same = np.log(SAME_DECK_CHANCE / by_chance)
    if_not = np.log((1 - SAME_DECK_CHANCE) / np.maximum(1 - by_chance, 1 - SAME_DECK_CHANCE))
    seen = cv2.convexHull(theirs.mean(axis=1).astype(np.float32))

    def logit(overlap: Overlap) -> float:
        agrees = np.isin(np.arange(len(first)), [one for one, other in overlap.pairs if same[one, other]])
        middles = cv2.perspectiveTransform(ours, overlap.homography).mean(axis=1)
        in_view = np.array([cv2.pointPolygonTest(seen, (x, y), False) > 0 for x, y in middles.tolist()])
        return float(if_same[agrees].sum() + if_not[in_view & ~agrees].sum())

    best = max(alignments(ours, theirs, _votes(ours, theirs, same)), key=logit)
    return best if logit(best) > OVERLAP_LOGIT else None


def alignments(ours: Array, theirs: Array, likeness: Array) -> list[Overlap]:
    """Distinct ones, each from one pair of outlines. `likeness` is (2, ours, theirs): as they are, and half turned."""
    found: list[Overlap] = []
    seeds = np.column_stack(np.unravel_index(np.argsort(-likeness, axis=None), likeness.shape))
    for turned, one, other in seeds.tolist():
        if not any((one, other) in each.pairs for each in found):
            found.append(_grown(ours, theirs, (one, other, 2 * turned)))
            if len(found) == _ALIGNMENTS:
                break
    return found


def _votes(ours: Array, theirs: Array, same: Array) -> Array:
    """For each two cards being one, by their neighbours' decks and places."""
    (near, offsets), (their_near, their_offsets) = _neighbours(ours), _neighbours(theirs)
    alike = same[near[:, None, :, None], their_near[None, :, None, :]]
    votes = []
    for turn in (1, -1):
        close = np.abs(offsets[:, None, :, None] - turn * their_offsets[None, :, None, :]) < SAME_PLACE_CARDS
        votes.append((close & alike).any(axis=3).sum(axis=2) * same)
    return np.array(votes)


def _neighbours(quads: Array) -> tuple[Array, Array]:
    """The indices of each card's nearest cards, and where they lie from it."""
    offsets = _offsets(quads, quads.mean(axis=1))
    nearest = np.argsort(np.abs(offsets), axis=1)[:, 1 : _NEIGHBOURS + 1]
    return nearest, np.take_along_axis(offsets, nearest, axis=1)


def _offsets(quads: Array, points: Array) -> Array:
    """`(cards, points)`, complex: each point from each card's middle, in that card's width and length."""
    across, along = quads[:, [1, 2]] - quads[:, [0, 3]], quads[:, [3, 2]] - quads[:, [0, 1]]
    to_card = np.linalg.pinv(np.stack([across.mean(axis=1), along.mean(axis=1)], axis=2))
    return np.asarray(np.einsum("cij,cpj->cpi", to_card, points - quads.mean(axis=1)[:, None]) @ [1, 1j])


def _grown(ours: Array, theirs: Array, seed: tuple[int, int, int]) -> Overlap:
    """The cards that coincide if the seed's two are one, whatever their decks.

    One card gives a mapping that holds near it. Each step takes in the cards twice as far away, and fits again.
    """
    one, other, roll = seed
    distances = np.abs(_offsets(ours[[one]], ours.mean(axis=1))[0])
    affine = np.linalg.lstsq(np.c_[ours[one], np.ones(4)], np.roll(theirs[other], roll, axis=0), rcond=None)[0]
    mapping, pairs = np.vstack([affine.T, [0, 0, 1]]), []
    for step in range(1, _GROWTH_STEPS + 1):
        mapped = cv2.perspectiveTransform(ours, mapping)
        gaps = np.abs(_offsets(theirs, mapped.mean(axis=1))).T
        nearest = gaps.argmin(axis=1)
        mutual = gaps.argmin(axis=0)[nearest] == np.arange(len(ours))
        matched = np.flatnonzero(mutual & (gaps.min(axis=1) < SAME_PLACE_CARDS) & (distances <= 2**step))
        pairs = list(zip(matched.tolist(), nearest[matched].tolist(), strict=True))
        if len(pairs) > 2:
            # A back looks the same upside down, so its corners may start at either end.
            found, turned = theirs[nearest[matched]], np.roll(theirs[nearest[matched]], 2, axis=1)
            misfit = [np.abs(each - mapped[matched]).sum(axis=(1, 2), keepdims=True) for each in (found, turned)]
            corners = np.where(misfit[0] <= misfit[1], found, turned)
            # The corners of a card that the frame cuts off are guesses, which a least-squares fit would follow.
            fitted = cv2.findHomography(ours[matched].reshape(-1, 2), corners.reshape(-1, 2), cv2.LMEDS)[0]
            mapping = mapping if fitted is None else fitted
    return Overlap(pairs, mapping)


def _thumbnail(picture: Picture) -> Array:
    pixels = picture.at_least(4 * THUMBNAIL_SIDE_PX)
    return cv2.resize(pixels, (THUMBNAIL_SIDE_PX, THUMBNAIL_SIDE_PX), interpolation=cv2.INTER_AREA)
