"""The smallest questions that would settle a picture, and their wording."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from blitzcam.game.doubts import Code, Doubt, Point
from blitzcam.game.words import counted
from blitzcam.vision.inference.calibration import SURE_CHANCE
from blitzcam.vision.table import Outline

_MESSAGES = {
    Code.CUT_OFF: "The edge of the photo cuts off {cards}. Step back, so that there is table all round the cards.",
    Code.UNKNOWN_DECK: "No deck at the table has the back of {cards}. Say whose, or teach blitzcam the deck.",
    Code.UNSURE_DECK: "The deck of {cards} is unclear. Check whose, or spread the cards further.",
    Code.UNSURE_CARD: "Check {cards} that may not be there, or may have been counted twice.",
    Code.UNSURE_FACE: "The number or colour of {cards} is unclear. Check, or take the photo from straight above.",
    Code.UNREADABLE_PILE: "The top of {piles} can't be read, and is left out. Uncover it, or enter its number.",
    Code.UNSURE_PILE: "Check whether {piles} belongs to the centre or to a player.",
    Code.MAYBE_MISSED: "A card may have been missed in {places}. Look there, or spread the cards further.",
}

TOO_CLOSE = Doubt(
    Code.MAYBE_MISSED, "A card may have been missed. Spread the cards further, or check the count by the piles' total."
)


@dataclass(frozen=True)
class Uncertainty:
    code: Code
    risk: float
    """The probability that the answer changes the result."""
    card: int | None = None
    """The index of a listed card; or else `place` and `outline` say where to look."""
    place: Point = (0, 0)
    outline: Outline = ()
    deck: str | None = None
    """Of the back that may be at `place`, if that much is sure."""


def least_risk_to_ask(questions: Iterable[Uncertainty]) -> float:
    """Of the fewest questions, riskiest first, that leave the result sure. The riskiest is always among them."""
    risks = sorted((question.risk for question in questions), reverse=True)
    return next((risk for i, risk in enumerate(risks) if sum(risks[i + 1 :]) < 1 - SURE_CHANCE), 1.0)


def worded(questions: Iterable[Uncertainty]) -> list[Doubt]:
    """One warning for each code. What settles most comes first, among them and within each."""
    by_code: dict[Code, list[Uncertainty]] = {}
    for question in sorted(questions, key=lambda question: -question.risk):
        by_code.setdefault(question.code, []).append(question)
    return [_doubt(code, group) for code, group in by_code.items()]


def _doubt(code: Code, questions: Sequence[Uncertainty]) -> Doubt:
    cards = {question.card: question.risk for question in questions if question.card is not None}
    places = [question for question in questions if question.card is None]
    count = len(cards) + len(places)
    return Doubt(
        code,
        _MESSAGES[code].format(**{f"{noun}s": counted(count, noun) for noun in ("card", "pile", "place")}),
        cards=tuple(cards),
        places=tuple(question.place for question in places),
        outlines=tuple(question.outline for question in places),
        risks=tuple(round(risk, 3) for risk in (*cards.values(), *(question.risk for question in places))),
        decks=tuple(question.deck for question in places),
    )
