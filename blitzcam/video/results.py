"""Rounds that were scored from video. Internal: import these from `blitzcam`."""

from dataclasses import dataclass

from blitzcam.game.cards import Colour
from blitzcam.game.doubts import Doubt
from blitzcam.game.rounds import VideoScore


@dataclass(frozen=True)
class CountedRound:
    players: tuple[VideoScore, ...]
    backs: dict[str, int]
    """The centre cards by deck; those of no known deck under `unknown`."""
    pile_total: int | None
    """What the face-up piles held, by their photo or else by the video."""
    warnings: tuple[Doubt, ...]

    @property
    def centre_cards(self) -> int:
        return sum(self.backs.values())

    @property
    def needs_review(self) -> bool:
        return any(warning.needs_review for warning in self.warnings)


@dataclass(frozen=True)
class Play:
    time: float
    """Seconds since the video began."""
    colour: Colour
    number: int
    pile: int
    """An index of the round's piles."""
    player: str | None
    """None where it can't be told."""
    sure: bool
    """False where `player` is None or only the likeliest."""


@dataclass(frozen=True)
class WatchedPile:
    colour: Colour
    height: int


@dataclass(frozen=True)
class WatchedRound:
    players: tuple[VideoScore, ...]
    plays: tuple[Play, ...]
    piles: tuple[WatchedPile, ...]
    warnings: tuple[Doubt, ...]
    """Their `cards` are indices of `plays`."""

    @property
    def centre_cards(self) -> int:
        return sum(pile.height for pile in self.piles)

    @property
    def needs_review(self) -> bool:
        return any(warning.needs_review for warning in self.warnings)
