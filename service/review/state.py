"""One round under review: what was seen, and what the players corrected or typed.

Nothing here knows how the pictures came. Each part is a map by id, so that two devices' edits merge entry by entry.
Drafts and saved rounds hold a `Review` as JSON, so a field that is added needs a default.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, StringConstraints, model_validator

from blitzcam.game.cards import TOP_NUMBER, Colour, Side
from blitzcam.game.doubts import Code
from blitzcam.game.estimates import Estimate
from blitzcam.game.estimates import Part as ScorePart

MOST_PHOTOS = 12
MOST_AREAS = 100
MOST_CARDS = 999
"""Room for any miscount, which the rules then refuse in clearer words."""
FARTHEST_PX = 100_000
HARD_TO_READ = "hard-to-read"
"""The code of the question whether all of a deck's cards are marked."""

Kind = Literal["piles", "backs", "blitz"]
ShownKind = Literal[Kind, "watched"]
"""A `watched` picture shows the piles of a round that was followed play by play."""
Source = Literal["photo", "live", "count", "watch"]
Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-z-]{1,60}$")]
Text = Annotated[str, StringConstraints(max_length=1000)]
Count = Annotated[int, Field(ge=0, le=MOST_CARDS)]
Points = Annotated[int, Field(ge=-999, le=999)]
Chance = Annotated[float, Field(ge=0, le=1)]
Pixel = Annotated[int, Field(ge=-FARTHEST_PX, le=FARTHEST_PX)]
Point = tuple[Pixel, Pixel]
Outline = tuple[Point, Point, Point, Point]


def _bounded(estimate: Estimate) -> Estimate:
    numbers = estimate.cards or 0, estimate.least, estimate.most, *estimate.likely
    if len(estimate.likely) > 2 or not all(0 <= number <= MOST_CARDS for number in numbers):
        raise ValueError(f"an estimate has two likely answers at most, and its numbers are 0 to {MOST_CARDS}")
    return estimate


BoundedEstimate = Annotated[Estimate, AfterValidator(_bounded)]


def owners_by_deck(seats: Mapping[str, str | None]) -> dict[str | None, str]:
    return {deck: player for player, deck in seats.items() if deck}


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Photo(Part):
    kind: ShownKind
    size: Point
    """Of the stored picture, whose pixels every point of the review is in."""
    order: NonNegativeInt
    digest: Text
    """Of the file that was sent, to know it if it comes again."""
    source: Source = "photo"
    chance_exact: Chance = 1.0
    """Of its reading, before any question was answered."""
    film: Id | None = None
    """The recording of a followed round."""
    span_s: tuple[float, float] | None = None
    """The round's part of that film."""
    estimates: dict[Id, dict[ScorePart, BoundedEstimate]] = {}
    """By player, as that round ended. Once it is saved, its scores have them as they now stand."""
    repeats: dict[Id, tuple[Id, ...]] = {}
    """Of the cards that it shares with earlier photos: for a mark or a question, the marks that count in its place."""


class Mark(Part):
    """One card on a photo, or the top one of a stack."""

    photo: Id
    at: Point
    corners: Outline | None = None
    side: Side
    colour: Colour | None = None
    number: Annotated[int, Field(ge=1, le=TOP_NUMBER)] | None = None
    owner: Id | None = None
    dutch: bool = False
    """Whether it tops a Dutch Pile."""
    ignored: bool = False
    """A real card that is no part of the count."""
    cards: Count = 1
    """In the stack that it tops, where they were counted as they were dealt."""
    design: Count | None = None
    """Equal for the backs on one photo that look alike, and are of nobody's deck."""
    answered: bool = False
    """Whether `owner` and `ignored` are the players' word, not the camera's."""

    @property
    def height(self) -> int:
        """Of the pile that it tops. A back on a pile is its 10, turned over."""
        return TOP_NUMBER if self.side == "back" else self.number or 0


class PlayedCard(Part):
    """One card of a watched pile: a `Play` that the players can correct."""

    photo: Id
    mark: Id
    """Of its pile."""
    level: Count
    """Its place in the pile, from 1 at the bottom."""
    colour: Colour | None = None
    number: Count
    player: Id | None = None
    sure: bool = True
    """False where `player` is only the camera's best guess, which counts until the players have answered."""
    answered: bool = False
    """Whether `player` is the players' word, not the camera's."""
    frames: tuple[Id, ...] = ()
    """Stored pictures of the moment, where the camera wasn't sure who played."""
    time: float | None = None
    """In seconds of its photo's film."""

    @property
    def in_question(self) -> bool:
        return not (self.answered or (self.player and self.sure))


class Area(Part):
    """A part of a photo that is left out."""

    photo: Id
    xyxy: tuple[Pixel, Pixel, Pixel, Pixel]

    def covers(self, photo: str, at: Point) -> bool:
        left, top, right, bottom = self.xyxy
        return photo == self.photo and left <= at[0] <= right and top <= at[1] <= bottom


class Question(Part):
    """An unanswered doubt: about a card, a place, a play, a player's leftovers, or else the whole photo."""

    photo: Id
    code: Id
    message: Text = ""
    mark: Id | None = None
    place: Point | None = None
    outline: Outline | None = None
    """Of the card that may be at `place`."""
    deck: Text | None = None
    """Of that card, if that much is sure; or else the deck that was hard to read."""
    earlier_round: NonNegativeInt | None = None
    """The number of a saved round that has the same photo."""
    twin: Id | None = None
    """Another photo that may show the same cards, and is the one to drop if it does."""
    shared: tuple[Id, ...] = ()
    """Where the two only overlap, this photo's marks of the cards that are on both."""
    play: Id | None = None
    player: Id | None = None
    risk: Chance = 0
    """That the answer changes the result. The riskiest is asked first."""


class Review(Part):
    seats: dict[Id, Text | None]
    """The deck of each player of the round, by player id."""
    photos: dict[Id, Photo] = Field(default={}, max_length=MOST_PHOTOS)
    marks: dict[Id, Mark] = {}
    areas: dict[Id, Area] = Field(default={}, max_length=MOST_AREAS)
    questions: dict[Id, Question] = {}
    plays: dict[Id, PlayedCard] = {}
    centre: dict[Id, Count] = {}
    """Typed numbers, which win over the photos; likewise `blitz_left`."""
    blitz_left: dict[Id, Count] = {}
    points: dict[Id, Points] = {}
    """Typed in place of the two counts."""
    seen_left: dict[Id, Count] = {}
    """The Blitz cards left as a camera saw them during play. A picture of them wins over it."""

    @model_validator(mode="after")
    def _drop_loose_ends(self) -> Self:
        """One device may remove a photo or a player while another still marks cards with them."""
        for parts in (self.marks, self.areas, self.questions, self.plays):
            for key in [key for key, part in parts.items() if part.photo not in self.photos]:
                del parts[key]
        for key, asked in list(self.questions.items()):
            if (asked.mark and asked.mark not in self.marks) or (asked.twin and asked.twin not in self.photos):
                del self.questions[key]
        for key, mark in self.marks.items():
            if mark.owner and mark.owner not in self.seats:
                self.marks[key] = mark.model_copy(update={"owner": None})
        for key, play in list(self.plays.items()):
            if play.mark not in self.marks:
                del self.plays[key]
            elif play.player and play.player not in self.seats:
                self.plays[key] = play.model_copy(update={"player": None})
        return self

    def changed(self, **parts: object) -> "Review":
        return Review.model_validate({**dict(self), **parts})

    @property
    def pictures(self) -> set[str]:
        """The ids of all the stored pictures that it shows."""
        return {*self.photos, *(frame for play in self.plays.values() for frame in play.frames)}

    def photos_of(self, kind: ShownKind) -> list[str]:
        return [key for key, photo in self.photos.items() if photo.kind == kind]

    def marks_on(self, photo: str) -> dict[str, Mark]:
        return {key: mark for key, mark in self.marks.items() if mark.photo == photo}

    def is_left_out(self, photo: str, at: Point) -> bool:
        return any(area.covers(photo, at) for area in self.areas.values())

    def counts(self, mark: Mark) -> bool:
        return not mark.ignored and not self.is_left_out(mark.photo, mark.at)

    def counted_marks(self, kind: ShownKind) -> dict[str, Mark]:
        photos = self.photos_of(kind)
        marks = {key: mark for key, mark in self.marks.items() if mark.photo in photos and self.counts(mark)}
        return {key: mark for key, mark in marks.items() if not self.is_repeat(key)}

    def is_repeat(self, key: str) -> bool:
        """Whether that mark or question is of a card which another photo's mark stands for."""
        return any(mark in self.marks for photo in self.photos.values() for mark in photo.repeats.get(key, ()))

    def tally(self, kind: Kind) -> Counter[str]:
        """Each player's cards on the photos of one kind."""
        cards: Counter[str] = Counter()
        for mark in self.counted_marks(kind).values():
            if mark.owner:
                cards[mark.owner] += mark.cards
        return cards

    def counted_plays(self) -> dict[str, PlayedCard]:
        """Those that are still in a pile, after the players' corrections of the piles."""
        heights = {key: top.height for key, top in self.counted_marks("watched").items() if top.dutch}
        return {key: play for key, play in self.plays.items() if play.level <= heights.get(play.mark, 0)}

    @property
    def piles_kind(self) -> ShownKind:
        """A photo of the piles at rest is surer than watching them grow."""
        return "piles" if self.photos_of("piles") else "watched"

    @property
    def pile_total(self) -> int | None:
        if not self.photos_of(self.piles_kind):
            return None
        return sum(mark.height for mark in self.counted_marks(self.piles_kind).values() if mark.dutch)

    @property
    def sure_pile_total(self) -> int | None:
        """Only if nothing about the piles is in doubt. Who played a card doesn't change their height."""
        piles = self.photos_of(self.piles_kind)
        doubted = any(asked.photo in piles and not asked.play for asked in self.open_questions())
        return None if doubted else self.pile_total

    def open_questions(self) -> list[Question]:
        """Those asked about what still counts, and one for each other card that lacks an owner or a height."""
        asked = [q for key, q in self.questions.items() if self._still_matters(q) and not self.is_repeat(q.mark or key)]
        spread = {**self.counted_marks("backs"), **self.counted_marks("blitz")}
        gaps = {key: Code.UNKNOWN_DECK for key, mark in spread.items() if mark.side == "back" and not mark.owner}
        tops = {key: mark for key, mark in self.counted_marks("piles").items() if mark.dutch}
        gaps |= {key: Code.UNREADABLE_PILE for key, top in tops.items() if not top.height}
        about = {question.mark for question in asked if question.code != Code.UNSURE_CARD}
        unasked = [(key, code) for key, code in gaps.items() if key not in about]
        asked += [Question(photo=self.marks[key].photo, code=code, mark=key) for key, code in unasked]
        asked = [question for question in asked if not self._is_counted_by_hand(question)]
        if self._adds_up(asked):
            # A missed card would take a false one to make up for it, and those are asked about.
            backs = self.photos_of("backs")
            asked = [q for q in asked if not (q.code == Code.MAYBE_MISSED and q.place and q.photo in backs)]
        if not self.photos_of("backs"):
            unknown = {key: play for key, play in self.counted_plays().items() if play.in_question}
            asked += [Question(photo=play.photo, code=Code.UNKNOWN_PLAYER, play=key) for key, play in unknown.items()]
        return asked

    def _still_matters(self, question: Question) -> bool:
        if question.player:
            unanswered = self.seats.keys() - self.blitz_left.keys() - self.points.keys()
            return question.player in unanswered and not self.photos_of("blitz")
        if question.mark:
            return self.counts(self.marks[question.mark])
        if question.code == HARD_TO_READ:
            return self.pile_total is None
        return question.place is None or not self.is_left_out(question.photo, question.place)

    def _adds_up(self, asked: list[Question]) -> bool:
        """Whether the players' cards are as many as those of piles that nothing in `asked` doubts."""
        piles, seen = self.photos_of(self.piles_kind), self.tally("backs")
        total = sum(self.centre.get(player, seen[player]) for player in self.seats)
        return total == self.pile_total and not any(question.photo in piles for question in asked)

    def _is_counted_by_hand(self, question: Question) -> bool:
        """Whether typed numbers leave nothing for the answer to change."""
        kind, mark = self.photos[question.photo].kind, self.marks.get(question.mark or "")
        if kind not in ("backs", "blitz"):
            return False
        numbers = self.centre if kind == "backs" else self.blitz_left
        typed = {player: cards for player, cards in numbers.items() if player in self.seats}
        owner = (mark.owner if mark else owners_by_deck(self.seats).get(question.deck)) or ""
        if question.code == HARD_TO_READ:
            return all(player in typed for player, deck in self.seats.items() if deck == question.deck)
        if question.code in (Code.UNSURE_CARD, Code.MAYBE_MISSED):
            return owner in typed
        if question.code == Code.UNSURE_DECK:
            return owner in typed and typed[owner] == self.tally(kind)[owner]
        if question.code != Code.UNKNOWN_DECK or len(typed) < len(self.seats):
            return False
        # Backs that the numbers don't account for may be those of a player who was forgotten.
        seen = sum(each.cards for each in self.counted_marks(kind).values() if each.side == "back")
        return sum(typed.values()) >= seen or (kind == "backs" and sum(typed.values()) == self.pile_total)
