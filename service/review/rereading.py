"""What a photo keeps when it is read again."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import count
from math import dist
from statistics import mode

import numpy as np

from blitzcam.game.doubts import Code
from blitzcam.service.review.state import Mark, Question, Review
from blitzcam.vision.geometry.quads import card_length, corner_distance

_SAME_CARD_LENGTHS = 0.2
"""Between two readings' marks of one card: less than the step from one card to the next in a row."""
_ANSWER = {"owner", "ignored", "answered", "design"}
_ABOUT_ITS_OWNER = (Code.UNKNOWN_DECK, Code.UNSURE_DECK, "face-up")


def with_answers(review: Review, key: str, earlier: Review, was: str) -> Review:
    """`review` has the new reading `key` of the photo that `earlier` had as `was`, with the players' answers."""
    old, new = earlier.marks_on(was), review.marks_on(key)
    pairs = {at: old[name] for name, at in _same_cards(old, new).items()}
    answered = {
        at: new[at].model_copy(update=mark.model_dump(include=_ANSWER)) for at, mark in pairs.items() if mark.answered
    }
    kept = answered | _still_nobodys(pairs, new, review.seats)
    # The new reading may have a card that was marked by hand a little aside.
    by_hand = [mark for mark in old.values() if mark.answered and mark.design is None and mark not in pairs.values()]
    added = {f"{key}-kept{index}": mark.model_copy(update={"photo": key}) for index, mark in enumerate(by_hand)}
    questions = {
        **{at: q for at, q in review.questions.items() if not (q.mark in kept and q.code in _ABOUT_ITS_OWNER)},
        **{f"{at}-owner": Question(photo=key, code=Code.UNSURE_DECK, mark=at) for at in _strays(answered, new)},
        **{at: Question(photo=key, code=Code.UNSURE_CARD, mark=at) for at in added},
    }
    left_out = [area.model_copy(update={"photo": key}) for area in earlier.areas.values() if area.photo == was]
    areas = review.areas | {f"{key}-area{index}": area for index, area in enumerate(left_out)}
    return review.changed(marks=review.marks | kept | added, questions=questions, areas=areas)


def _still_nobodys(pairs: dict[str, Mark], new: dict[str, Mark], players: Collection[str]) -> dict[str, Mark]:
    """A deck that has just been learned can take the cards of a like one that hasn't, whose owner would go unasked.

    Once every player has cards, the few that it takes are its own, which had only looked different.
    """
    learned = Counter(mark.owner for mark in pairs.values() if mark.answered and mark.design is not None and mark.owner)
    owners = {pairs[at].owner if at in pairs and pairs[at].answered else mark.owner for at, mark in new.items()}
    unasked: dict[int, list[str]] = defaultdict(list)
    for at, mark in pairs.items():
        if mark.design is not None and not (mark.answered or mark.owner):
            unasked[mark.design].append(at)
    unused = count(1 + max((mark.design or 0 for mark in new.values()), default=0))
    held: dict[str, Mark] = {}
    for group in unasked.values():
        taken = [at for at in group if new[at].owner in learned]
        if owners >= set(players) and all(2 * len(taken) < learned[new[at].owner or ""] for at in taken):
            continue
        design = mode([each for at in group if (each := new[at].design) is not None] or [next(unused)])
        held |= {at: new[at].model_copy(update={"owner": None, "design": design}) for at in taken}
    return held


def _strays(answered: dict[str, Mark], new: dict[str, Mark]) -> list[str]:
    """One answer about many like backs may have taken in a few of another deck, which is known by now."""
    claimed = {at: mark.owner for at, mark in answered.items() if mark.design is not None and mark.owner}
    disputed = {at: owner for at, owner in claimed.items() if new[at].owner not in (None, owner)}
    cards, against = Counter(claimed.values()), Counter(disputed.values())
    return [at for at, owner in disputed.items() if 2 * against[owner] < cards[owner]]


def _same_cards(old: dict[str, Mark], new: dict[str, Mark]) -> dict[str, str]:
    """The id of the new mark for each old one that has one, the nearest pairs first."""
    lengths = {key: float(card_length(np.array(mark.corners, float))) for key, mark in new.items() if mark.corners}
    gaps = [(_gap(old[was], new[key]) / (lengths[key] or 1), was, key) for was in old for key in lengths]
    pairs: dict[str, str] = {}
    for gap, was, key in sorted(gaps):
        if gap < _SAME_CARD_LENGTHS and was not in pairs and key not in pairs.values():
            pairs[was] = key
    return pairs


def _gap(old: Mark, new: Mark) -> float:
    """A mark may move about on its card, and a covered card's outline may be guessed otherwise. Either will do."""
    gap = dist(old.at, new.at)
    if old.corners and new.corners:
        return min(gap, float(corner_distance(np.array(old.corners, float), np.array(new.corners, float))))
    return gap
