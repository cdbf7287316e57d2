"""A scored round, with the readings that it rests on. Internal: import `Round` from `blitzcam`."""

from dataclasses import dataclass
from typing import Literal

from blitzcam.game.doubts import Doubt
from blitzcam.game.rounds import PlayerScore
from blitzcam.vision.table import Table

Role = Literal["backs", "piles", "blitz"]


@dataclass(frozen=True)
class RoundPhoto:
    role: Role
    table: Table


@dataclass(frozen=True)
class Round:
    players: tuple[PlayerScore, ...]
    warnings: tuple[Doubt, ...]
    photos: tuple[RoundPhoto, ...]
    """One for each photo given: the backs in order, then the piles, then the Blitz cards."""

    @property
    def needs_review(self) -> bool:
        return any(warning.needs_review for warning in self.warnings)
