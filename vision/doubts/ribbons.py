"""What is in doubt about a stack that was slid out face up, of which every card counts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.game.doubts import Code
from blitzcam.vision.classification.classify import Classified, Hypothesis
from blitzcam.vision.doubts.questions import Uncertainty
from blitzcam.vision.geometry.quads import contains, shared_area
from blitzcam.vision.inference.calibration import Features
from blitzcam.vision.inference.logits import CERTAIN_LOGIT, logit_of
from blitzcam.vision.layout.dutch_piles import Layout, runs_on

_ODD_RISK = 0.3
"""Of a face that a ribbon holds twice, a card in it with no numeral, and a step with room for another."""
_CLEAR_SCORE = 0.6
"""A face that the detector sees this clearly is asked about, though no numeral was read there."""
_WIDE_STEP_RATIO = 1.6
"""To a ribbon's usual step."""
_UNDER_SHARE = 0.4
"""Of a card. With this much under a ribbon, it is that ribbon's lowest."""


def ribbon_questions(evidence: Classified, layout: Layout) -> Iterator[Uncertainty]:
    cards = evidence.cards
    for ribbon in layout.ribbons:
        own = {index: cards[index] for index in ribbon}
        may_be_a_post_pile = len(own) < TOP_NUMBER and runs_on([n for each in own.values() if (n := each.card.number)])
        if not (layout.piles and may_be_a_post_pile):
            yield from _of_its_cards(own)
            yield from _of_other_finds(evidence, own)


def ribbon_features(questions: Sequence[Uncertainty]) -> Features:
    """That every card is read right. Twenty faint doubts add up, but one that stands out is what goes wrong."""
    risks = np.array([question.risk for question in questions])
    return {
        "bias": 1.0,
        "all cards": logit_of(np.prod(1 - risks), CERTAIN_LOGIT),
        "least sure card": logit_of(1 - risks.max(), CERTAIN_LOGIT),
    }


def _of_its_cards(own: Mapping[int, Hypothesis]) -> Iterator[Uncertainty]:
    faces = Counter((each.card.colour, each.card.number) for each in own.values())
    steps = [each.detection.sweep.step if each.detection.sweep else 0 for each in own.values()]
    for (index, each), step in zip(own.items(), steps, strict=True):
        is_odd = not each.card.number or faces[each.card.colour, each.card.number] > 1
        yield Uncertainty(Code.UNSURE_CARD, 1 - each.presence, index)
        yield Uncertainty(Code.UNSURE_FACE, max(1 - each.certainty, _ODD_RISK * is_odd), index)
        if step > _WIDE_STEP_RATIO * np.median(steps):
            yield Uncertainty(Code.MAYBE_MISSED, _ODD_RISK, place=each.card.at, outline=each.card.corners)


def _of_other_finds(evidence: Classified, own: Mapping[int, Hypothesis]) -> Iterator[Uncertainty]:
    def lies_on_it(each: Hypothesis) -> bool:
        quads, found = [card.detection.quad for card in own.values()], each.detection
        return any(contains(quad, found.point) or shared_area(found.quad, quad) > _UNDER_SHARE for quad in quads)

    for index, each in enumerate(evidence.cards):
        if index not in own and lies_on_it(each):
            yield Uncertainty(Code.UNSURE_CARD, _ODD_RISK, index)
    for each in evidence.hypotheses:
        if not each.listed and (each.detection.sweep or lies_on_it(each)):
            risk = max(each.presence, _ODD_RISK * (each.detection.score > _CLEAR_SCORE and each.card.side == "face"))
            yield Uncertainty(Code.MAYBE_MISSED, risk, place=each.card.at, outline=each.card.corners)
