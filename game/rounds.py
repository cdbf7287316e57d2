"""What a player scores in one round, and whether the counts can be right."""

from dataclasses import dataclass, field
from typing import Literal

from blitzcam.game.cards import BLITZ_PILE_SIZE, DECK_SIZE
from blitzcam.game.errors import RulesError
from blitzcam.game.rules import PRINTED_RULES, Rules

Phase = Literal["deal", "play", "blitz", "gathering", "sorting", "leftovers"]


@dataclass(frozen=True)
class PlayerScore:
    """One player's round as it was counted, possible or not: see `score_fault`."""

    name: str
    deck: str | None
    centre: int
    """Their cards in the Dutch Piles."""
    blitz_left: int
    """The cards left in their Blitz Pile."""
    rules: Rules = field(default=PRINTED_RULES, repr=False)
    """Internal."""
    typed_points: int | None = field(default=None, repr=False)
    """Internal. Where only the points were written down, the two counts are 0 and mean nothing."""
    never_negative: bool = field(default=False, repr=False)
    """Internal."""

    @property
    def points(self) -> int:
        points = self.rules.points(self.centre, self.blitz_left) if self.typed_points is None else self.typed_points
        return max(points, 0) if self.never_negative else points

    @property
    def is_blitz(self) -> bool:
        """Internal."""
        return self.blitz_left == 0 and self.typed_points is None


@dataclass(frozen=True)
class VideoScore:
    """As `PlayerScore`, for a video: it shows the centre, but need not show the leftovers."""

    name: str
    deck: str | None
    centre: int
    blitz_left: int | None
    """None where they were neither typed nor seen."""
    rules: Rules = field(default=PRINTED_RULES, repr=False)
    """Internal."""

    @property
    def points(self) -> int | None:
        return None if self.blitz_left is None else self.rules.points(self.centre, self.blitz_left)


def score_fault(score: PlayerScore, blitz_pile: int = BLITZ_PILE_SIZE) -> str | None:
    """Why no round can end like this for a player who was dealt `blitz_pile` Blitz cards, or None if one can."""
    fewest, most = score.rules.points(0, blitz_pile), score.rules.points(DECK_SIZE, 0)
    if score.typed_points is not None and not _is_within(score.typed_points, fewest, most):
        return f"{score.name} can score {fewest} to {most} points in a round, not {score.typed_points!r}."
    if not _is_within(score.centre, 0, DECK_SIZE):
        return f"{score.name} can have 0 to {DECK_SIZE} cards in the centre, not {score.centre!r}."
    if not _is_within(score.blitz_left, 0, blitz_pile):
        return f"{score.name} can have 0 to {blitz_pile} Blitz cards left, not {score.blitz_left!r}."
    if score.centre + score.blitz_left > DECK_SIZE:
        return (
            f"{score.name} can't have {score.centre} cards in the centre and {score.blitz_left} left: "
            f"a deck has {DECK_SIZE}."
        )
    return None


def check_score(score: PlayerScore, blitz_pile: int = BLITZ_PILE_SIZE) -> None:
    """Raise RulesError for an impossible score. Typed numbers are refused; a camera's are only doubted."""
    if fault := score_fault(score, blitz_pile):
        raise RulesError(fault)


def _is_within(value: object, fewest: int, most: int) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and fewest <= value <= most
