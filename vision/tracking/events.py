"""What the tracker reports. Events hold no pixels.

Times are seconds of video. An event may be reported up to half a second after its time, so the events of different
places can come out of order. Positions are millimetres on the table: x runs to the picture's right, y to its bottom.

A *place* is a spot where a card has come to rest, and is known by a number that is never used again. A card that
pauses in a hand makes a short-lived place. A pile that is nudged keeps its place; one that is moved by more than
a card's width empties it and shows at a new one.
"""

from collections.abc import Mapping
from dataclasses import dataclass

Millimetres = tuple[float, float]

CARD_WIDTH_MM = 57.0
"""The scale of the table's coordinates: whatever the cards are, they are taken to be this wide."""
WHOLE_VISIBILITY = 0.8
"""A card of which this share shows is in plain view."""


@dataclass(frozen=True)
class Belief:
    """What a card may be. `faces` and `backs` add up to 1 together."""

    faces: tuple[float, ...]
    """40 probabilities: 1 to 10 of each of `COLOURS` in turn."""
    backs: Mapping[str | None, float]
    """By deck; None is a deck that isn't known."""


@dataclass(frozen=True)
class Showed:
    """The top card of a place was read: for the first time, after being covered, or once more to be sure."""

    time: float
    place: int
    at: Millimetres
    degrees: float
    """Of the card's long axis, clockwise from the y axis, 0 to 180."""
    card: Belief
    """From this one look. Looks at a card that hasn't changed are not independent."""
    changed: float
    """The probability that this is not the card last shown here, lying as it lay. It is 1 at a new place."""
    since: float
    """Any change happened after this time. At a place that was there when the video began, it is minus infinity."""
    under: tuple[float, ...] = ()
    """The probabilities that each of `COLOURS`, and last a back, peeps from under it."""
    uncovered: float = 0.0
    """The probability that this is the card shown before the last, lying as it lay: so the last one didn't stay."""
    visibility: float = 1.0
    """The share of the card that shows. With less than all, a hand may still hold it."""


@dataclass(frozen=True)
class Covered:
    """A place no longer looks as it did: a hand or another card is over it. `Showed` or `Emptied` follows in time."""

    time: float
    place: int


@dataclass(frozen=True)
class Emptied:
    """No card lies at a place any more."""

    time: float
    place: int
    since: float
    """When its card was last seen."""


@dataclass(frozen=True)
class Landed:
    """A face-down card travelled to a place and stayed. This is all that tells a back from its twin below.

    The card that founds a place has none: it only shows. The new card's deck comes with the next `Showed`, which
    may be reported first, and is missing if the card is covered before it can be read.
    """

    time: float
    place: int
    probability: float


@dataclass(frozen=True)
class Lifted:
    """The top card was taken off a face-down stack, and the rest stayed."""

    time: float
    place: int
    probability: float


@dataclass(frozen=True)
class Reached:
    """Where the arm came from that brought the face which `Showed` at the same time and place.

    It is reported only for a face that could begin or continue a Dutch Pile, and not for each of them.
    """

    time: float
    place: int
    landed_at: float
    """The likeliest moment of the landing."""
    headings: tuple[float, ...]
    """Probabilities of equal steps clockwise round the place, of which the first is straight down the y axis."""


@dataclass(frozen=True)
class Gap:
    """Nothing could be seen from `since` to `time`: frames were missing, frozen, too far apart or unusable."""

    time: float
    since: float


@dataclass(frozen=True)
class Cut(Gap):
    """A gap of unknown length, between two frames whose times follow on: the recording was paused or edited."""


@dataclass(frozen=True)
class PlaneFitted:
    """The table's coordinates were set or corrected. It comes before the first card, and after the camera has moved."""

    time: float
    view: tuple[Millimetres, ...]
    """The part of the table that the picture shows, clockwise from its top left corner."""
    places: Mapping[int, Millimetres]
    """Where the places that hold cards now lie."""
    card_px: float | None = None
    """The usual length of a card in the picture, once enough have been seen to tell."""


@dataclass(frozen=True)
class CameraLost:
    """The camera moved too far to follow. All places are void, and the cards in view will show at new ones."""

    time: float
    since: float


Event = Showed | Covered | Emptied | Landed | Lifted | Reached | Gap | Cut | PlaneFitted | CameraLost
