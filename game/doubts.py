"""Reasons to look at a result before writing it down."""

from dataclasses import dataclass, field
from enum import StrEnum

Point = tuple[int, int]


class Code(StrEnum):
    """The code of every warning. Programs rely on the values, and docs/warnings.md explains them."""

    # A picture as a whole.
    NO_CARDS = "no-cards"
    TOO_DARK = "too-dark"
    GREYSCALE = "greyscale"
    BLURRED = "blurred"
    GLARE = "glare"
    SMALL_CARDS = "small-cards"
    LARGE_CARDS = "large-cards"
    STEEP_VIEW = "steep-view"
    UNSTEADY = "unsteady"
    FLICKER = "flicker"
    LOW_FRAME_RATE = "low-frame-rate"
    DUPLICATE_PHOTO = "duplicate-photo"
    SIMILAR_PHOTOS = "similar-photos"

    # Cards and piles.
    CUT_OFF = "cut-off"
    UNKNOWN_DECK = "unknown-deck"
    UNOWNED_DECK = "unowned-deck"
    UNSURE_DECK = "unsure-deck"
    UNSURE_CARD = "unsure-card"
    MAYBE_MISSED = "maybe-missed"
    UNSURE_FACE = "unsure-face"
    FACE_AMONG_BACKS = "face-among-backs"
    UNREADABLE_PILE = "unreadable-pile"
    UNSURE_PILE = "unsure-pile"
    TOO_MANY_PILES = "too-many-piles"

    # Video.
    UNSURE_DEAL = "unsure-deal"
    UNSURE_PLAYER = "unsure-player"
    UNKNOWN_PLAYER = "unknown-player"
    UNKNOWN_SEAT = "unknown-seat"
    UNSURE_BLITZ = "unsure-blitz"
    MISPLAY = "misplay"
    CAMERA_MOVED = "camera-moved"
    VIDEO_GAP = "video-gap"
    DAMAGED_VIDEO = "damaged-video"
    VIDEO_BEGAN_LATE = "video-began-late"
    VIDEO_CUT_SHORT = "video-cut-short"
    ONE_WITNESS = "one-witness"
    WITNESSES_DIFFER = "witnesses-differ"

    # A round's numbers.
    COUNT_MISMATCH = "count-mismatch"
    UNCHECKED_TOTAL = "unchecked-total"
    NO_CENTRE_CARDS = "no-centre-cards"
    MISSING_LEFTOVERS = "missing-leftovers"
    IMPOSSIBLE_SCORE = "impossible-score"
    PLAYER_COUNT = "player-count"
    NO_BLITZ = "no-blitz"
    SEVERAL_BLITZES = "several-blitzes"


@dataclass(frozen=True)
class Doubt:
    """One entry of a result's `warnings`."""

    code: str
    """A value of `Code`."""
    message: str
    cards: tuple[int, ...] = ()
    """The indices of the cards that it is about."""
    places: tuple[Point, ...] = ()
    """Pixels to look at, where no card is listed."""
    needs_review: bool = True
    photo: str | None = None
    """In a round, the name of the photo that `cards` and `places` refer to."""
    photo_index: int | None = None
    """That photo's place among the round's photos, since two can share a name."""
    outlines: tuple[tuple[Point, ...], ...] = ()
    """For each of `places`, the corners of the card that may be there."""
    risks: tuple[float, ...] = ()
    """For each of `cards` and then of `places`, the chance that the answer changes the result."""
    decks: tuple[str | None, ...] = field(default=(), repr=False)
    """Internal. For each of `places`, the deck of the card that may be there, where that much is sure."""

    def __post_init__(self) -> None:
        # Plain text, so that it prints and pickles as its value does.
        object.__setattr__(self, "code", str(self.code))
