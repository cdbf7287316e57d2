"""Scores Dutch Blitz from photos.

The names in `__all__` are the public API. Every module and sub-package is internal, and may change.
"""

from blitzcam.api import forget, known_decks, read, score, teach
from blitzcam.game.doubts import Doubt
from blitzcam.game.errors import BlitzcamError, DeckError, PhotoError, RulesError, TeachingError
from blitzcam.game.piles import DutchPile
from blitzcam.game.rounds import PlayerScore
from blitzcam.results import Round, RoundPhoto
from blitzcam.vision.table import Card, Table

__all__ = [
    "BlitzcamError",
    "Card",
    "DeckError",
    "Doubt",
    "DutchPile",
    "PhotoError",
    "PlayerScore",
    "Round",
    "RoundPhoto",
    "RulesError",
    "Table",
    "TeachingError",
    "forget",
    "known_decks",
    "read",
    "score",
    "teach",
]
