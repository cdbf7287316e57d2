"""Scores Dutch Blitz from photos and video.

The names in `__all__` are the public API. Every module and sub-package is internal, and may change.
"""

from blitzcam.decks import TeachingWarning, find_backs, forget, known_decks, teach
from blitzcam.game.doubts import Doubt
from blitzcam.game.errors import BlitzcamError, DeckError, PhotoError, RulesError, SourceError, TeachingError
from blitzcam.game.piles import DutchPile
from blitzcam.game.rounds import PlayerScore, VideoScore
from blitzcam.photos import Round, RoundPhoto, read, score
from blitzcam.video import count, follow, watch
from blitzcam.vision.rounds.results import CountedRound, FollowedRound, Play, Ranges, WatchedPile, WatchedRound
from blitzcam.vision.table import Card, Table

__all__ = [
    "BlitzcamError",
    "Card",
    "CountedRound",
    "DeckError",
    "Doubt",
    "DutchPile",
    "FollowedRound",
    "PhotoError",
    "Play",
    "PlayerScore",
    "Ranges",
    "Round",
    "RoundPhoto",
    "RulesError",
    "SourceError",
    "Table",
    "TeachingError",
    "TeachingWarning",
    "VideoScore",
    "WatchedPile",
    "WatchedRound",
    "count",
    "find_backs",
    "follow",
    "forget",
    "known_decks",
    "read",
    "score",
    "teach",
    "watch",
]
