"""From what the recogniser saw to the marks and the smallest questions of a review."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.game.doubts import Code, Doubt, Point
from blitzcam.service.review.state import FARTHEST_PX, HARD_TO_READ, Kind, Mark, Outline, Question, owners_by_deck
from blitzcam.vision.table import Card, Table

MOST_STRAY_FACES = 3
"""More faces than this among the backs are the players' own piles, not centre cards that weren't turned."""
MOST_DOUBTS_A_DECK = 3
"""Where more of a deck's cards are in doubt, some are usually missed without any, so no answer would find them."""

# Where a pile has several doubts, the answer to the first of them settles the rest.
_CARD_CODES = (
    Code.UNREADABLE_PILE,
    Code.UNSURE_FACE,
    Code.UNSURE_PILE,
    Code.UNKNOWN_DECK,
    Code.UNSURE_DECK,
    Code.UNSURE_CARD,
)
_PILE_CODES = (Code.UNREADABLE_PILE, Code.UNSURE_PILE)


def mark_table(
    photo: str, kind: Kind, table: Table, size: tuple[int, int], seats: Mapping[str, str | None]
) -> tuple[dict[str, Mark], dict[str, Question]]:
    """Both are by id, and in the pixels of a picture of `size`."""
    scale_xy = size[0] / table.size[0], size[1] / table.size[1]
    owners = owners_by_deck(seats)
    heights = {pile.card: pile.height for pile in table.piles} if kind == "piles" else {}
    designs = _designs(table, owners)
    marks = {
        f"{photo}-{index}": _mark(photo, card, scale_xy, owners.get(card.deck), heights.get(index), designs.get(index))
        for index, card in enumerate(table.cards)
    }
    doubts = [doubt for doubt in table.warnings if doubt.needs_review]
    if kind != "piles" and _faces(table) > MOST_STRAY_FACES:
        doubts.append(Doubt(Code.FACE_AMONG_BACKS, "The cards that lie face up count for nobody."))
    codes = _pile_codes(table, doubts) if kind == "piles" else _back_codes(table, doubts, kind)
    questions = [
        *(Question(photo=photo, code=each.code, message=each.message) for each in doubts if _is_advice(each)),
        *(Question(photo=photo, code=code, mark=f"{photo}-{i}", risk=_risk(doubts, i, code)) for i, code in codes),
        *(question for doubt in doubts for question in _about_places(photo, doubt, scale_xy)),
    ]
    if kind == "backs":
        questions += [Question(photo=photo, code=HARD_TO_READ, deck=deck) for deck in _hard_decks(table, doubts, seats)]
    return marks, by_id(photo, questions)


def _within_reach(point: Point) -> Point:
    """The hidden corners of a card are an estimate, and can lie far outside the picture."""
    x, y = (min(max(value, -FARTHEST_PX), FARTHEST_PX) for value in point)
    return x, y


def by_id(photo: str, questions: Sequence[Question]) -> dict[str, Question]:
    return {f"{photo}-q{index}": question for index, question in enumerate(questions)}


def _mark(
    photo: str, card: Card, scale_xy: tuple[float, float], owner: str | None, height: int | None, design: int | None
) -> Mark:
    return Mark.model_validate(
        {
            "photo": photo,
            "at": _scaled(card.at, scale_xy),
            "corners": _outline(card.corners, scale_xy),
            "side": card.side,
            "colour": card.colour,
            "number": height if height and card.side == "face" else card.number,
            "owner": owner,
            "dutch": height is not None,
            "design": design,
        }
    )


def _designs(table: Table, owners: Mapping[str | None, str]) -> dict[int, int]:
    """A number for each group of like backs that are nobody's, by the index of each card in it."""
    unowned = dict.fromkeys(card.deck for card in table.cards if card.deck and card.deck not in owners)
    known = [[index for index, card in enumerate(table.cards) if card.deck == deck] for deck in unowned]
    return {index: design for design, group in enumerate([*table.unknown_decks, *known]) for index in group}


def _hard_decks(table: Table, doubts: list[Doubt], seats: Mapping[str, str | None]) -> list[str | None]:
    """A doubt about a card of no known deck counts against every deck. None stands for the players without one."""
    unsure = [doubt for doubt in doubts if doubt.code in (Code.UNSURE_CARD, Code.UNSURE_DECK, Code.MAYBE_MISSED)]
    decks = Counter(table.cards[index].deck for index in {index for doubt in unsure for index in doubt.cards})
    decks.update(deck for doubt in unsure for _, deck in zip_longest(doubt.places, doubt.decks))
    return [
        deck for deck in dict.fromkeys(seats.values()) if sum(decks[each] for each in {deck, None}) > MOST_DOUBTS_A_DECK
    ]


def _risk(doubts: list[Doubt], index: int, code: str) -> float:
    risks = (dict(zip(doubt.cards, doubt.risks, strict=False)).get(index, 0) for doubt in doubts if doubt.code == code)
    return max(risks, default=0)


def _about_places(photo: str, doubt: Doubt, scale_xy: tuple[float, float]) -> Iterator[Question]:
    risks = doubt.risks[len(doubt.cards) :]
    for place, corners, deck, risk in zip_longest(doubt.places, doubt.outlines, doubt.decks, risks):
        at, outline = _scaled(place, scale_xy), _outline(corners, scale_xy)
        yield Question(
            photo=photo, code=doubt.code, message=doubt.message, place=at, outline=outline, deck=deck, risk=risk or 0
        )


def _outline(corners: Sequence[Point] | None, scale_xy: tuple[float, float]) -> Outline | None:
    if not corners:
        return None
    first, second, third, fourth = (_scaled(corner, scale_xy) for corner in corners)
    return first, second, third, fourth


def _scaled(point: Point, scale_xy: tuple[float, float]) -> Point:
    return _within_reach((round(point[0] * scale_xy[0]), round(point[1] * scale_xy[1])))


def _faces(table: Table) -> int:
    return sum(card.side == "face" for card in table.cards)


def _is_advice(doubt: Doubt) -> bool:
    """Whether it is about the photo as a whole."""
    return not doubt.places and not (doubt.cards and doubt.code in _CARD_CODES)


def _card_codes(doubts: list[Doubt], index: int) -> list[str]:
    raised = {doubt.code for doubt in doubts if index in doubt.cards}
    return [code for code in _CARD_CODES if code in raised]


def _pile_codes(table: Table, doubts: list[Doubt]) -> Iterator[tuple[int, str]]:
    """Only a card that tops a Dutch Pile, or might, is worth a question; whose it is doesn't matter here."""
    tops = {pile.card for pile in table.piles}
    for index in range(len(table.cards)):
        codes = [code for code in _card_codes(doubts, index) if not code.endswith("-deck")]
        if codes and (index in tops or any(code in _PILE_CODES for code in codes)):
            yield index, codes[0]


def _back_codes(table: Table, doubts: list[Doubt], kind: Kind) -> Iterator[tuple[int, str]]:
    """To say whose a back is doesn't say that it has only one mark, so each of its doubts is a question."""
    faces = _faces(table)
    for index, card in enumerate(table.cards):
        if card.side == "back":
            yield from ((index, code) for code in _card_codes(doubts, index))
        # A finished pile's 10 lay face down, so it comes out face up when the pile is turned over.
        elif faces <= MOST_STRAY_FACES or (kind == "backs" and card.number == TOP_NUMBER):
            yield index, "face-up"
