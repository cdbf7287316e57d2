"""The public functions. Internal as a module: import them from `blitzcam`.

Each imports what it needs when called, because OpenCV and ONNX Runtime are slow to load.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, cast

from blitzcam.game.cards import STOCK_DECKS
from blitzcam.game.decks import fitting_decks, new_deck_name
from blitzcam.game.errors import DeckError, RulesError, TeachingError
from blitzcam.game.names import name_key
from blitzcam.results import Round
from blitzcam.vision.table import Table

if TYPE_CHECKING:
    from blitzcam.vision.picture import Photo, Picture


def read(photo: Photo, *, decks: Iterable[str] | None = None) -> Table:
    """Find the cards and the Dutch Piles in a photo: a path, bytes, a Pillow image or a BGR array.

    `decks` limits the backs to the decks named. Raises PhotoError or DeckError.
    """
    from blitzcam.scoring import read_picture
    from blitzcam.vision.picture import open_picture

    return read_picture(open_picture(photo), [decks] if isinstance(decks, str) else list(decks or ()))


def score(
    backs: Photo | Iterable[Photo],
    *,
    piles: Photo | None = None,
    blitz: Photo | None = None,
    left: Mapping[str, int] | None = None,
    players: Mapping[str, str] | None = None,
) -> Round:
    """Score a round from one or more photos of the centre cards, turned over and spread out.

    `piles` shows the centre before it was turned, as a check. `blitz` shows the leftover Blitz cards face down;
    `left` gives them by player, and wins over that photo. `players` maps names to decks; without it, each deck found
    is a player. Raises PhotoError, DeckError or RulesError.
    """
    from blitzcam.scoring import score_round

    for argument, value, example in (("left", left, "{'Anna': 3}"), ("players", players, "{'Anna': 'green-pump'}")):
        if value is not None and not isinstance(value, Mapping):
            raise RulesError(f"{argument} is a mapping such as {example}, not a {type(value).__name__}.")
    return score_round(
        _open_all(backs, "backs"),
        piles=None if piles is None else _open(piles, "piles"),
        blitz=None if blitz is None else _open(blitz, "blitz"),
        left={name: _plain_number(count) for name, count in (left or {}).items()},
        players=players,
    )


def teach(deck: str, photos: Photo | Iterable[Photo]) -> int:
    """Learn a deck from photos of a few of its backs, and return how many backs were learned.

    Raises PhotoError, DeckError or TeachingError.
    """
    from blitzcam.vision import teaching

    name = new_deck_name(deck)
    if not (pictures := _open_all(photos, "photo")):
        raise TeachingError("Teaching a deck needs at least one photo of its backs.")
    return teaching.teach(name, pictures)


def known_decks() -> tuple[str, ...]:
    """The twelve stock decks, then the taught ones."""
    from blitzcam import scoring

    return scoring.known_decks()


def forget(deck: str) -> None:
    """Remove a taught deck. This can't be undone, so it takes the whole name. Raises DeckError."""
    from blitzcam.vision import taught

    name = next((name for name in taught.taught_names() if name_key(name) == name_key(deck)), None)
    if name is None:
        reason = " Stock decks can't be removed." if fitting_decks(deck, STOCK_DECKS) else ""
        raise DeckError(f"No taught deck is called {deck!r}.{reason}")
    taught.forget(name)


def _open(photo: Photo, unnamed: str) -> Picture:
    from blitzcam.vision.picture import open_picture, photo_name

    return open_picture(photo, photo_name(photo, unnamed))


def _open_all(photos: Photo | Iterable[Photo], unnamed: str) -> Sequence[Picture]:
    # Text, bytes and arrays can be iterated over too.
    single = isinstance(photos, str | bytes | bytearray | memoryview | os.PathLike) or hasattr(photos, "shape")
    if single or not isinstance(photos, Iterable):
        return [_open(cast("Photo", photos), unnamed)]
    return [_open(cast("Photo", photo), f"{unnamed} {number}") for number, photo in enumerate(photos, 1)]


def _plain_number(count: int) -> int:
    """NumPy's integers become Python's; anything else is left for the rules to refuse."""
    return int(count) if isinstance(count, Integral) and not isinstance(count, bool) else count
