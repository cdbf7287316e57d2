"""What to ask before the backs on a new picture are added to those on the earlier ones."""

from collections import Counter
from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.game.doubts import Code
from blitzcam.service.review.state import Mark, Point, Question, Review
from blitzcam.vision.arrays import Array
from blitzcam.vision.layout.repeats import Overlap, find_overlap, may_be_a_retake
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


def is_about_adding(question: Question, key: str, twin: str) -> bool:
    """Whether it is settled once the two photos are known to show one spread."""
    return question.code in ("same-cards", "maybe-blitz") and {question.photo, question.twin} <= {key, twin, None}


def is_advised_retake(review: Review, key: str, twin: str, overlap: Overlap) -> bool:
    """Whether `key` shows all of a photo that was found wanting, whose marks are better dropped than kept."""
    to_new, size = np.linalg.pinv(overlap.homography), review.photos[key].size
    return _calls_for_a_retake(review, twin) and _all_within(review.marks_on(twin).values(), to_new, size)


def outlined(review: Review, photo: str) -> dict[str, Mark]:
    return {at: mark for at, mark in review.marks_on(photo).items() if mark.corners}


def as_cards(marks: Mapping[str, Mark]) -> list[Card]:
    """With their owners for decks."""
    return [Card(m.at, m.corners or (), m.side, m.colour, m.number, m.owner, confidence=1.0) for m in marks.values()]


def about_overlap(review: Review, key: str, twin: str, overlap: Overlap) -> Question:
    """Of a photo and a part of it, the whole is the one to keep, whichever came first."""
    new, old = outlined(review, key), outlined(review, twin)
    if _all_within(old.values(), np.linalg.pinv(overlap.homography), review.photos[key].size):
        return Question(photo=key, code="same-cards", twin=twin)
    if _all_within(new.values(), overlap.homography, review.photos[twin].size):
        return Question(photo=twin, code="same-cards", twin=key)
    shared = tuple(list(new)[index] for index, _ in overlap.pairs)
    return Question(photo=key, code="same-cards", twin=twin, shared=shared)


def _overlap(review: Review, key: str, twin: str) -> Question | None:
    """By the order of the decks."""
    overlap = find_overlap(as_cards(outlined(review, key)), as_cards(outlined(review, twin)))
    return about_overlap(review, key, twin, overlap) if overlap else None


def _all_within(marks: Iterable[Mark], homography: Array, size: Point) -> bool:
    points = cv2.perspectiveTransform(np.array([[mark.at for mark in marks]], float), homography)
    return bool(((points >= 0) & (points < size)).all())


def _repeat(review: Review, key: str, twin: str) -> Question | None:
    """By what else suggests it, since the cards may have been moved between the two."""
    # A fixed camera has the whole centre in view, so its cards are likely to be on any other picture too.
    filmed = {review.photos[key].source, review.photos[twin].source} != {"photo"}
    advised = _calls_for_a_retake(review, twin)
    # Cards that were left out of the first shot may or may not have been cleared away before the second.
    marks, backs = review.marks_on(twin).values(), _by_deck(review, review.marks_on(key).values())
    alike = any(may_be_a_retake(_by_deck(review, each), backs) for each in (marks, filter(review.counts, marks)))
    return Question(photo=key, code="same-cards", twin=twin) if filmed or advised or alike else None


def _calls_for_a_retake(review: Review, photo: str) -> bool:
    return any(asked.photo == photo and asked.code in _CALLS_FOR_A_RETAKE for asked in review.open_questions())


def _by_deck(review: Review, marks: Iterable[Mark]) -> Counter[str]:
    backs = (mark for mark in marks if mark.side == "back" for _ in range(mark.cards))
    return Counter(review.seats.get(mark.owner or "") or UNKNOWN_DECK for mark in backs)


def _like_leftovers(review: Review, backs: Mapping[str, int]) -> bool:
    counts = [backs.get(deck or "", 0) for deck in review.seats.values()]
    return min(counts) == 0 < max(counts) <= BLITZ_PILE_SIZE
