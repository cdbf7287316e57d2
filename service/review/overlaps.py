"""What to ask before the backs on a new picture are added to those on the earlier ones."""

from collections import Counter
from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.game.doubts import Code
from blitzcam.service.review.state import Mark, Point, Question, Review
from blitzcam.vision.arrays import Array
from blitzcam.vision.layout.repeats import find_overlap, may_be_a_retake
from blitzcam.vision.table import UNKNOWN_DECK, Card

_CALLS_FOR_A_RETAKE = (Code.CUT_OFF, Code.BLURRED, Code.GLARE, Code.TOO_DARK, Code.GREYSCALE, Code.SMALL_CARDS)


def reasons_not_to_add(review: Review, key: str) -> dict[str, Question]:
    """`review` has the new picture `key`, with its marks."""
    backs = _by_deck(review, review.marks_on(key).values())
    earlier = [photo for photo in review.photos_of("backs") if backs and photo != key and review.marks_on(photo)]
    reasons = [question for twin in earlier if (question := _overlap(review, key, twin) or _repeat(review, key, twin))]
    if earlier and not reasons and review.tally("backs").total() != review.sure_pile_total:
        # The first photo wasn't asked about when it came, since nothing was added to it.
        unasked = earlier if len(earlier) == 1 else []
        spreads = {key: backs} | {photo: _by_deck(review, review.marks_on(photo).values()) for photo in unasked}
        reasons = [Question(photo=at, code="maybe-blitz") for at in spreads if _like_leftovers(review, spreads[at])]
    return {f"{key}-sum{index}": question for index, question in enumerate(reasons)}


def _overlap(review: Review, key: str, twin: str) -> Question | None:
    """By where the cards lie. Of a photo and a part of it, the whole is the one to keep, whichever came first."""
    new, old = ({at: mark for at, mark in review.marks_on(photo).items() if mark.corners} for photo in (key, twin))
    overlap = find_overlap([_card(mark) for mark in new.values()], [_card(mark) for mark in old.values()])
    if overlap is None:
        return None
    if _all_within(old.values(), np.linalg.pinv(overlap.homography), review.photos[key].size):
        return Question(photo=key, code="same-cards", twin=twin)
    if _all_within(new.values(), overlap.homography, review.photos[twin].size):
        return Question(photo=twin, code="same-cards", twin=key)
    shared = tuple(list(new)[index] for index, _ in overlap.pairs)
    return Question(photo=key, code="same-cards", twin=twin, shared=shared)


def _all_within(marks: Iterable[Mark], homography: Array, size: Point) -> bool:
    points = cv2.perspectiveTransform(np.array([[mark.at for mark in marks]], float), homography)
    return bool(((points >= 0) & (points < size)).all())


def _repeat(review: Review, key: str, twin: str) -> Question | None:
    """By what else suggests it, since the cards may have been moved between the two."""
    # A fixed camera has the whole centre in view, so its cards are likely to be on any other picture too.
    filmed = {review.photos[key].source, review.photos[twin].source} != {"photo"}
    advised = any(asked.photo == twin and asked.code in _CALLS_FOR_A_RETAKE for asked in review.open_questions())
    # Cards that were left out of the first shot may or may not have been cleared away before the second.
    marks, backs = review.marks_on(twin).values(), _by_deck(review, review.marks_on(key).values())
    alike = any(may_be_a_retake(_by_deck(review, each), backs) for each in (marks, filter(review.counts, marks)))
    return Question(photo=key, code="same-cards", twin=twin) if filmed or advised or alike else None


def _card(mark: Mark) -> Card:
    return Card(mark.at, mark.corners or (), mark.side, mark.colour, mark.number, mark.owner, confidence=1.0)


def _by_deck(review: Review, marks: Iterable[Mark]) -> Counter[str]:
    backs = (mark for mark in marks if mark.side == "back" for _ in range(mark.cards))
    return Counter(review.seats.get(mark.owner or "") or UNKNOWN_DECK for mark in backs)


def _like_leftovers(review: Review, backs: Mapping[str, int]) -> bool:
    counts = [backs.get(deck or "", 0) for deck in review.seats.values()]
    return min(counts) == 0 < max(counts) <= BLITZ_PILE_SIZE
