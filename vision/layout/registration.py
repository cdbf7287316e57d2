"""Lays the photos of one spread on each other, so that a card which two of them show is counted once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.classify import Classified
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import project, share_outside
from blitzcam.vision.layout.patches import agreement, likenesses
from blitzcam.vision.layout.repeats import Overlap, alignments
from blitzcam.vision.table import Card

_FEWEST_TO_ASK = 3
_FEWEST_TO_MERGE = 5
"""Shared cards. Fewer can lie just alike by chance."""
_COMPARED_ALIGNMENTS = 4
_COMPARED_CARDS = 7
_MAY_AGREE = 0.7
"""Two spreads of one deck that were laid to the millimetre agree about this well."""
_AGREES = 0.86
"""Between the patches of one card in two photos. Its twin has other neighbours, otherwise placed."""
_RIVAL_RATIO = 0.5
"""Of the next alignment's disagreement, at most. Very neat rows on a bare table fit in several ways."""
_CARD_AGREES = 0.55
"""For one card alone, whose outline may be poor."""
_MOSTLY_OUTSIDE = 0.4
"""Of a card, beyond either frame. Too little is left to compare."""


@dataclass(frozen=True)
class Registration:
    overlap: Overlap
    is_sure: bool
    """If not, the cards are added, and the players asked."""


def counted_once(spreads: Sequence[Classified]) -> list[Classified]:
    """A shared card stays in the photo that shows it best."""
    once = list(spreads)
    for one, other in combinations(range(len(once)), 2):
        first, second = once[one], once[other]
        ours, theirs = ([each.card for each in spread.cards] for spread in (first, second))
        found = register(ours, first.found.pyramid, theirs, second.found.pyramid)
        if found and found.is_sure:
            overlap = found.overlap
            pairs = [(first.cards[i].detection, second.cards[j].detection) for i, j in overlap.pairs]
            worse = {id(max(pair[::-1], key=lambda each: (each.outside, -round(each.firmness)))) for pair in pairs}
            paired = {id(each) for pair in pairs for each in pair}
            once[one] = _without(first, worse, paired, _outlines(second, worse, np.linalg.inv(overlap.homography)))
            once[other] = _without(second, worse, paired, _outlines(first, worse, overlap.homography))
    return once


def register(ours: Sequence[Card], first: Pyramid, theirs: Sequence[Card], second: Pyramid) -> Registration | None:
    """The cards that two photos both show, by their pixels: the order of the decks may say nothing."""
    if min(len(ours), len(theirs)) < _FEWEST_TO_ASK:
        return None
    quads, their_quads = (np.array([card.corners for card in cards], float) for cards in (ours, theirs))
    likeness = likenesses(first, quads, second, their_quads, [card.deck for card in (*ours, *theirs)])

    def agreed(overlap: Overlap, most: int) -> float:
        sample = overlap.pairs[len(overlap.pairs) // (2 * most) :: -(-len(overlap.pairs) // most)]
        # The table alone agrees between any two spreads on it, and the card alone with any of its deck.
        return float(np.median([min(agreement(first, quads[i], second, overlap.homography)) for i, _ in sample]))

    candidates = [each for each in alignments(quads, their_quads, likeness) if len(each.pairs) >= _FEWEST_TO_ASK]
    likely = sorted(candidates, key=lambda each: -agreed(each, 1))[:_COMPARED_ALIGNMENTS]
    scored = sorted(((agreed(each, _COMPARED_CARDS), each) for each in likely), key=lambda each: -each[0])
    if not scored or scored[0][0] < _MAY_AGREE:
        return None
    # Another pair of cards may have led to a part of the same alignment, or to more of it.
    same = [len(set(scored[0][1].pairs) & set(each.pairs)) > 1 for _, each in scored]
    score, best = max(compress(scored, same), key=lambda each: len(each[1].pairs))
    rival = max((other for (other, _), is_same in zip(scored, same, strict=True) if not is_same), default=0)
    is_plain = len(best.pairs) >= _FEWEST_TO_MERGE and score > _AGREES and 1 - score < _RIVAL_RATIO * (1 - rival)
    return Registration(best, is_plain and _is_undisturbed(ours, first, theirs, second, best))


def _is_undisturbed(
    ours: Sequence[Card], first: Pyramid, theirs: Sequence[Card], second: Pyramid, overlap: Overlap
) -> bool:
    """A card that only one photo lists must be one that the other's reading missed, not one that has been moved."""
    settled = [(i, j) for i, j in overlap.pairs if ours[i].deck == theirs[j].deck]
    views = ((ours, first, second, overlap.homography), (theirs, second, first, np.linalg.pinv(overlap.homography)))
    for side, (cards, photo, other, to_other) in enumerate(views):
        for index in set(range(len(cards))) - {pair[side] for pair in settled}:
            quad = np.array(cards[index].corners, float)
            outside = max(share_outside(quad, photo.size), share_outside(project(to_other, quad), other.size))
            if outside < _MOSTLY_OUTSIDE and agreement(photo, quad, other, to_other)[1] < _CARD_AGREES:
                return False
    return True


def _outlines(spread: Classified, dropped: set[int], homography: Array) -> list[Array]:
    kept = [each.detection for each in spread.cards if id(each.detection) not in dropped]
    return [project(homography, each.quad) for each in kept if not each.outside]


def _without(spread: Classified, dropped: set[int], paired: set[int], elsewhere: list[Array]) -> Classified:
    """Nor with the doubts and cut-off cards at places where the other photo shows a whole card."""
    spread = replace(spread, elsewhere=[*spread.elsewhere, *elsewhere])

    def stays(detection: Detection, listed: bool) -> bool:
        if id(detection) in paired:
            return id(detection) not in dropped
        return (listed and not detection.outside) or not spread.is_counted_elsewhere(detection.point)

    hypotheses = [each for each in spread.hypotheses if stays(each.detection, each.listed)]
    open_ink = [not spread.is_counted_elsewhere(patch.candidate.point) for patch in spread.found.ink]
    repeated = spread.repeated + len(spread.cards) - sum(each.listed for each in hypotheses)
    return replace(spread, hypotheses=hypotheses, ink_presence=spread.ink_presence * open_ink, repeated=repeated)
