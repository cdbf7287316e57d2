"""Makes the table of a picture, with its chance of being exact and, if that is too low, its questions."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.piles import DutchPile, too_many_piles
from blitzcam.game.words import counted
from blitzcam.vision.classification.classify import Classified, Hypothesis
from blitzcam.vision.classification.designs import design_groups
from blitzcam.vision.detection.quality import picture_doubts
from blitzcam.vision.detection.refiner import Candidate
from blitzcam.vision.doubts.questions import TOO_CLOSE, Uncertainty, least_risk_to_ask, worded
from blitzcam.vision.doubts.ribbons import ribbon_features, ribbon_questions
from blitzcam.vision.geometry.quads import as_outline, share_outside
from blitzcam.vision.inference.calibration import SURE_CHANCE, Features, fitted_logits
from blitzcam.vision.inference.logits import CERTAIN_LOGIT, logit_of, sigmoid
from blitzcam.vision.layout.count_constraint import SpreadCount
from blitzcam.vision.layout.dutch_piles import Layout
from blitzcam.vision.table import Table

CUT_OFF_SHARE = 0.04
"""Of a card, outside the frame: more than a guessed corner would be."""
_CUT_OFF_RISK = 0.5
"""Nothing shows what lies beyond the frame."""
_EDGE_SCORE = 0.65
"""The refiner turns down a card that is mostly outside the picture, but the detector still sees it this clearly."""
_EDGE_SHARE = 0.3
"""Of such a card, outside the frame."""
_LEAST_RISK = 0.005
"""A question that changes the result less often than this isn't worth a tap."""
_OWN_PILE_RISK = 0.25
"""A player's own cards change no score, so one is asked about only if it is this likely to be misread."""
_MOST_QUESTIONS = 12
"""More take longer than another photo, or than counting."""
_TOO_DOUBTFUL = Doubt(
    Code.MAYBE_MISSED, "Too much is unclear: spread the cards further, and take the photo again from straight above."
)


def spread_tables(count: SpreadCount) -> tuple[Table, ...]:
    """The photos share one chance, as they share one total, so the tables' chances multiply to it."""
    unsure = count.chance_exact < SURE_CHANCE
    questions = [[*_presence_questions(each), *_identity_questions(each.cards)] for each in count.spreads]
    least = max(least_risk_to_ask(q for own in questions for q in own), _LEAST_RISK) if unsure else np.inf
    asked = [[question for question in own if question.risk >= least] for own in questions]
    # A count that doesn't add up has its own warning in the scoresheet.
    unplaced = [TOO_CLOSE] if unsure and count.adds_up is not False and not any(asked) else []
    if sum(map(len, asked)) > _MOST_QUESTIONS:
        asked, unplaced = [[] for _ in asked], [_TOO_DOUBTFUL]
    tables = []
    for spread, own in zip(count.spreads, asked, strict=True):
        everyone = range(len(spread.cards))
        # Where the piles had no card more, what lies at the picture's edge is something else.
        beyond = [] if count.adds_up and not unsure else _beyond_the_edge(spread)
        always = [*_cut_off(spread, everyone), *beyond, *_unknown(spread.cards, everyone)]
        doubts = worded(own + always) + (unplaced if everyone else [])
        tables.append(_table(spread, (), doubts, count.chance_exact ** (1 / len(asked))))
    return tuple(tables)


def piles_table(evidence: Classified, layout: Layout, *, with_own_piles: bool) -> Table:
    """Without `with_own_piles`, only what bears on the Dutch Piles' total is asked about."""
    cards, questions = evidence.cards, _pile_questions(evidence, layout)
    chance = float(sigmoid(fitted_logits("total", total_features(evidence, layout))))
    least = least_risk_to_ask(questions) if chance < SURE_CHANCE else np.inf
    asked = [question for question in questions if question.risk >= min(least, _CUT_OFF_RISK)]
    if with_own_piles:
        slid = list(ribbon_questions(evidence, layout))
        all_read = float(sigmoid(fitted_logits("ribbon", ribbon_features(slid)))) if slid else 1.0
        asked += [q for q in slid if all_read < SURE_CHANCE and q.risk >= least_risk_to_ask(slid)]
        chance *= all_read
        others = set(layout.tops) - set(layout.dutch)
        asked += [q for q in _identity_questions(cards) if q.card in others and q.risk > _OWN_PILE_RISK]
        asked += [*_unknown(cards, others), *_cut_off(evidence, set(range(len(cards))) - set(layout.dutch))]
    return _table(evidence, layout.piles, [*worded(asked), *too_many_piles(layout.piles)], chance)


def total_features(evidence: Classified, layout: Layout) -> Features:
    chance = float(np.prod([1 - question.risk for question in _pile_questions(evidence, layout)]))
    return {"bias": 1.0, "piles": logit_of(chance, CERTAIN_LOGIT)}


def _pile_questions(evidence: Classified, layout: Layout) -> list[Uncertainty]:
    cards, read = evidence.cards, {pile.card for pile in layout.piles}
    cut_off = _cut_off(evidence, layout.dutch)
    unreadable = set(layout.dutch) - read - {question.card for question in cut_off}
    return [
        *cut_off,
        *_beyond_the_edge(evidence),
        *(Uncertainty(Code.UNREADABLE_PILE, 1.0, top) for top in sorted(unreadable)),
        *(q for q in _identity_questions(cards) if q.card in read and q.code == Code.UNSURE_FACE),
        *(
            Uncertainty(Code.UNSURE_CARD if 2 * (1 - cards[top].presence) > risk else Code.UNSURE_PILE, risk, top)
            for top, risk in zip(layout.tops, layout.risks.tolist(), strict=True)
        ),
        *map(_maybe_missed, layout.missed),
    ]


def _presence_questions(evidence: Classified) -> Iterator[Uncertainty]:
    if evidence.cards:
        yield from (Uncertainty(Code.UNSURE_CARD, 1 - each.presence, i) for i, each in enumerate(evidence.cards))
        yield from (_maybe_missed(each) for each in evidence.hypotheses if not each.listed)
        for patch, risk in zip(evidence.found.ink, evidence.ink_presence.tolist(), strict=True):
            yield _at(Code.MAYBE_MISSED, risk, patch.candidate, evidence.found.pyramid.size)


def _identity_questions(cards: Sequence[Hypothesis]) -> Iterator[Uncertainty]:
    for i, each in enumerate(cards):
        if each.card.side == "face":
            yield Uncertainty(Code.UNSURE_FACE, 1 - each.certainty, i)
        elif each.card.deck:
            yield Uncertainty(Code.UNSURE_DECK, each.presence * (1 - each.certainty), i)


def _maybe_missed(each: Hypothesis) -> Uncertainty:
    deck = each.card.deck if each.certainty > SURE_CHANCE else None
    return Uncertainty(Code.MAYBE_MISSED, each.presence, place=each.card.at, outline=each.card.corners, deck=deck)


def _at(code: Code, risk: float, candidate: Candidate, size: tuple[int, int]) -> Uncertainty:
    x, y = np.clip(candidate.point, 0, np.subtract(size, 1)).tolist()
    return Uncertainty(code, risk, place=(round(x), round(y)), outline=as_outline(candidate.quad))


def _unknown(cards: Sequence[Hypothesis], among: Collection[int]) -> list[Uncertainty]:
    return [
        Uncertainty(Code.UNKNOWN_DECK, 1.0, i) for i in among if cards[i].card.side == "back" and not cards[i].card.deck
    ]


def _cut_off(evidence: Classified, among: Collection[int]) -> list[Uncertainty]:
    cards = evidence.cards
    return [Uncertainty(Code.CUT_OFF, _CUT_OFF_RISK, i) for i in among if cards[i].detection.outside > CUT_OFF_SHARE]


def _beyond_the_edge(evidence: Classified) -> list[Uncertainty]:
    """Only where no listed card is cut off, which would be the same advice."""
    found, everyone = evidence.found, range(len(evidence.cards))
    if not everyone or _cut_off(evidence, everyone):
        return []
    unseen = [c for c in found.passes[0].candidates(_EDGE_SCORE) if not evidence.is_counted_elsewhere(c.point)]
    outside = [c for c in unseen if share_outside(c.quad, found.pyramid.size) > _EDGE_SHARE]
    return [_at(Code.CUT_OFF, _CUT_OFF_RISK, candidate, found.pyramid.size) for candidate in outside]


def _table(evidence: Classified, piles: tuple[DutchPile, ...], doubts: Sequence[Doubt], chance: float) -> Table:
    cards, pyramid = evidence.cards, evidence.found.pyramid
    unknown = [question.card or 0 for question in _unknown(cards, range(len(cards)))]
    groups = design_groups([cards[i].detection for i in unknown])
    faults = picture_doubts(pyramid, [each.detection for each in cards]) if cards or not evidence.repeated else []
    if evidence.repeated:
        message = f"Another photo also shows {counted(evidence.repeated, 'card')} of this one. Each is counted once."
        faults.append(Doubt(Code.SIMILAR_PHOTOS, message, needs_review=False))
    return Table(
        pyramid.name,
        pyramid.size,
        tuple(each.card for each in cards),
        piles,
        (*faults, *doubts),
        chance_exact=round(chance, 4) if cards or evidence.repeated else 0.0,
        unknown_decks=tuple(tuple(unknown[i] for i in group) for group in groups if len(group) > 1),
    )
