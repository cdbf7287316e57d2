"""Reasons to look at a result before writing it down."""

from dataclasses import dataclass

Point = tuple[int, int]


@dataclass(frozen=True)
class Doubt:
    """One entry of a result's `warnings`."""

    code: str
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
