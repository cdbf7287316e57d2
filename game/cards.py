"""The cards and decks that the game is played with."""

from typing import Literal

Colour = Literal["red", "blue", "green", "yellow"]
Side = Literal["face", "back"]

COLOURS: tuple[Colour, ...] = ("red", "blue", "green", "yellow")
TOP_NUMBER = 10
DECK_SIZE = len(COLOURS) * TOP_NUMBER
BLITZ_PILE_SIZE = 10

PACKS: dict[str, tuple[str, ...]] = {
    "original": ("green-pump", "red-carriage", "yellow-pail", "blue-plow"),
    "blue expansion": ("blue-pump", "yellow-carriage", "green-pail", "red-plow"),
    "purple expansion": ("orange-hat", "navy-wheelbarrow", "pink-watering-can", "purple-churn"),
}
STOCK_DECKS = tuple(deck for pack in PACKS.values() for deck in pack)


def ink_and_drawing(stock_deck: str) -> tuple[str, str]:
    """Split `pink-watering-can` into `pink` and `watering-can`."""
    ink, drawing = stock_deck.split("-", 1)
    return ink, drawing
