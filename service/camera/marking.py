"""A followed round as a review: pictures from its film, with its piles, plays, stacks and questions marked."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.game.doubts import Code, Doubt, Point
from blitzcam.game.estimates import Estimates
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.frames import decoded
from blitzcam.service.camera.playback import EndedRound
from blitzcam.service.review.marking import by_id
from blitzcam.service.review.photos import stored_frame, with_marks, with_picture
from blitzcam.service.review.state import Mark, PlayedCard, Question, Review, ShownKind
from blitzcam.vision.arrays import Array
from blitzcam.vision.table import UNKNOWN_DECK
from blitzcam.vision.tracking.events import Millimetres

LOOK_BACK_S = 2.0
"""How far before its time a picture may be, where the film ends or has a gap."""

_NO_PICTURE = np.full((720, 1280, 3), 128, np.uint8)
"""For a round whose film has had to make room."""
_FOUND_BY_THE_REVIEW = {
    Code.COUNT_MISMATCH,
    Code.NO_CENTRE_CARDS,
    Code.MISSING_LEFTOVERS,
    Code.IMPOSSIBLE_SCORE,
    Code.PLAYER_COUNT,
    Code.NO_BLITZ,
    Code.SEVERAL_BLITZES,
}
_ONLY_NOTED = {Code.ONE_WITNESS}
"""These ask nothing: their numbers are provisional."""
_ASKED_AS: dict[str, str] = {
    Code.UNKNOWN_PLAYER: "owner",
    Code.UNSURE_PLAYER: "owner",
    Code.UNSURE_DEAL: "centre",
    Code.UNSURE_PILE: "pile",
    Code.UNSURE_FACE: "pile",
    Code.UNSURE_BLITZ: "leftovers",
    Code.UNKNOWN_DECK: "stack",
    Code.UNOWNED_DECK: "stack",
}
"""The kind of question that settles a warning."""


@dataclass
class MarkedRound:
    review: Review
    jpegs: dict[str, bytes] = field(default_factory=dict)
    """The new pictures, by id."""

    def add(self, **parts: Mapping[str, object]) -> None:
        self.review = self.review.changed(**{name: getattr(self.review, name) | more for name, more in parts.items()})


def marked(review: Review, ended: EndedRound, film: Film, doubts: list[Doubt]) -> MarkedRound:
    """`review` with the round added. `doubts` are the service's own."""
    followed, result = ended.followed, MarkedRound(review)
    # A round with neither still needs a picture to ask about.
    shows_piles = followed.piles or not followed.backs
    piles = _add_picture(result, "watched", ended, film, followed.piles_at) if shows_piles else None
    stacks = _add_picture(result, "backs", ended, film, followed.stacks_at) if followed.backs else None
    if piles:
        result.add(marks=_pile_marks(piles, ended, result.review), plays=_plays(piles, ended))
    if stacks:
        result.review = with_marks(result.review, stacks, _stack_marks(stacks, ended, result.review), {})
    result.add(
        seen_left={score.name: score.blitz_left for score in followed.players if score.blitz_left is not None},
        blitz_left=dict(ended.typed_left),
    )
    photo = stacks or piles or ""
    asked = list(_small_questions(ended, result.review, piles, stacks))
    kinds = {kind for kind, _ in asked} - {kind for kind, question in asked if question is None}
    # The review asks by itself about a stack of nobody's, and about plays unless the backs overrule them.
    if f"{stacks}-nobody" in result.review.marks:
        kinds.add("stack")
    if not stacks and any(play.in_question for play in result.review.plays.values()):
        kinds.add("owner")
    questions = [question for _, question in asked if question] + [
        Question(photo=photo, code=doubt.code, message=doubt.message)
        for doubt in (*doubts, *followed.warnings)
        if doubt.needs_review
        and doubt.code not in _FOUND_BY_THE_REVIEW | _ONLY_NOTED
        and _ASKED_AS.get(doubt.code) not in kinds
    ]
    result.add(questions=by_id(photo, questions))
    return result


def counts_alone(
    review: Review, centre: Mapping[str, int], left: Mapping[str, int], film: Film, span_s: tuple[float, float] | None
) -> MarkedRound:
    """For a round that `marked` can't show: a stack for each player on a blank picture, and a question."""
    result = MarkedRound(review)
    photo = _add_pixels(result, "backs", _NO_PICTURE, film, span_s)
    height, width = _NO_PICTURE.shape[:2]
    stacks = {
        f"{photo}-{player}": Mark(
            photo=photo, at=(width * place // (len(centre) + 1), height // 2), side="back", owner=player, cards=cards
        )
        for place, (player, cards) in enumerate(centre.items(), 1)
        if player in review.seats
    }
    question = Question(photo=photo, code="set-aside", message="Only this round's counts could be kept. Check them.")
    seen_left = {player: cards for player, cards in left.items() if player in review.seats}
    result.add(marks=stacks, questions=by_id(photo, [question]), seen_left=seen_left)
    return result


def with_estimates(review: Review, estimates: Estimates) -> Review:
    """On its newest picture."""
    key = max(review.photos, key=lambda key: review.photos[key].order)
    return review.changed(photos=review.photos | {key: {**dict(review.photos[key]), "estimates": estimates}})


def _add_picture(result: MarkedRound, kind: ShownKind, ended: EndedRound, film: Film, time: float | None) -> str:
    followed = ended.followed
    time = followed.ended_at if time is None else time
    latest_first = reversed(list(film.frames(time - LOOK_BACK_S, time)))
    bgr = next((frame.bgr for frame in decoded(latest_first)), _NO_PICTURE)
    return _add_pixels(result, kind, bgr, film, (followed.began_at, followed.ended_at))


def _add_pixels(
    result: MarkedRound, kind: ShownKind, bgr: Array, film: Film, span_s: tuple[float, float] | None
) -> str:
    stored = stored_frame(bgr)
    result.review, key = with_picture(result.review, kind, stored, "watch" if kind == "watched" else "count")
    place_in_film = {"film": film.id, "span_s": span_s}
    result.add(photos={key: result.review.photos[key].model_copy(update=place_in_film)})
    result.jpegs[key] = stored.jpeg
    return key


def _pixel(photo: str, ended: EndedRound, review: Review, at: Millimetres | None, index: int) -> Point:
    """What has no place is shown along the top of the picture."""
    x, y = ended.plane.in_picture(at) if at else ((index + 1) / 20, 0.05)
    width, height = review.photos[photo].size
    return round(x * width), round(y * height)


def _pile_marks(photo: str, ended: EndedRound, review: Review) -> dict[str, Mark]:
    places = {spot.pile: spot.at for spot in ended.followed.spots if spot.kind == "dutch"}
    return {
        f"{photo}-{index}": Mark(
            photo=photo,
            at=_pixel(photo, ended, review, places.get(index), index),
            side="face",
            colour=pile.colour,
            number=min(pile.height, TOP_NUMBER) or None,
            dutch=True,
        )
        for index, pile in enumerate(ended.followed.piles)
    }


def _plays(photo: str, ended: EndedRound) -> dict[str, PlayedCard]:
    followed = ended.followed
    # Two plays may be in doubt between the same two players, and then no count is.
    is_doubted = any(doubt.needs_review and _ASKED_AS.get(doubt.code) == "owner" for doubt in followed.warnings)
    plays, levels = {}, Counter[int]()
    for play in followed.plays:
        levels[play.pile] += 1
        plays[f"{photo}-{play.pile}-{levels[play.pile]}"] = PlayedCard(
            photo=photo,
            mark=f"{photo}-{play.pile}",
            level=levels[play.pile],
            colour=play.colour,
            number=play.number,
            player=play.player,
            sure=play.sure or not is_doubted,
            time=play.time,
        )
    return plays


def _stack_marks(photo: str, ended: EndedRound, review: Review) -> dict[str, Mark]:
    """One for each player, since a card may lie on another deck's stack, and one for the backs of nobody's deck."""
    followed = ended.followed
    decks = {score.deck for score in followed.players}
    # The centre's stacks come after those of the leftovers, and so replace them here.
    places = {
        spot.deck if spot.deck in decks else UNKNOWN_DECK: spot.at for spot in followed.spots if spot.kind == "stack"
    }
    unowned = sum(cards for deck, cards in followed.backs.items() if deck not in decks)
    stacks: list[tuple[str | None, str | None, int]] = [(s.name, s.deck, s.centre) for s in followed.players]
    return {
        f"{photo}-{owner or 'nobody'}": Mark(
            photo=photo, at=_pixel(photo, ended, review, places.get(deck), index), side="back", owner=owner, cards=cards
        )
        for index, (owner, deck, cards) in enumerate(stacks + [(None, UNKNOWN_DECK, unowned)] * bool(unowned))
    }


def _small_questions(
    ended: EndedRound, review: Review, piles: str | None, stacks: str | None
) -> Iterator[tuple[str, Question | None]]:
    """By kind. None is for one with nothing to point at, whose warning is then asked about as a whole."""
    for asked in ended.followed.questions:
        question = None
        if asked.kind == "centre":
            if stacks and (mark := f"{stacks}-{asked.players[0] if asked.players else 'nobody'}") in review.marks:
                question = Question(photo=stacks, code=Code.UNSURE_DEAL, mark=mark)
        elif asked.kind == "pile":
            if piles and (mark := f"{piles}-{asked.pile}") in review.marks:
                question = Question(photo=piles, code=Code.UNSURE_PILE, mark=mark)
            elif piles and asked.at:
                question = Question(photo=piles, code=Code.UNSURE_PILE, place=_pixel(piles, ended, review, asked.at, 0))
        elif asked.kind == "leftovers" and asked.counts:
            question = Question(photo=stacks or piles or "", code=Code.UNSURE_BLITZ, player=asked.players[0])
        else:
            continue
        yield asked.kind, question
