"""The piles in the centre of the table."""

from dataclasses import dataclass

from blitzcam.game.cards import Colour


@dataclass(frozen=True)
class DutchPile:
    colour: Colour | None
    """None for a finished pile whose colour doesn't show."""
    height: int
    card: int
    """The index of its top card."""
