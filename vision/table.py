"""What one picture shows."""

from collections import Counter
from dataclasses import dataclass

from blitzcam.game.cards import Colour, Side
from blitzcam.game.doubts import Doubt, Point
from blitzcam.game.piles import DutchPile

UNKNOWN_DECK = "unknown"


@dataclass(frozen=True)
class Card:
    """One card, in the pixels of the upright picture at its full size."""

    at: Point
    """A point on its visible part."""
    corners: tuple[Point, ...]
    """Clockwise round the whole card, its hidden part included, starting along a short side."""
    side: Side
    colour: Colour | None
    number: int | None
    deck: str | None
    confidence: float


@dataclass(frozen=True)
class Table:
    photo: str
    size: tuple[int, int]
    cards: tuple[Card, ...]
    piles: tuple[DutchPile, ...]
    warnings: tuple[Doubt, ...]

    @property
    def centre_cards(self) -> int:
        return sum(pile.height for pile in self.piles)

    @property
    def backs(self) -> dict[str, int]:
        return dict(Counter(card.deck or UNKNOWN_DECK for card in self.cards if card.side == "back"))

    @property
    def needs_review(self) -> bool:
        return any(warning.needs_review for warning in self.warnings)
