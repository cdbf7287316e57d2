"""Teaches, lists and forgets decks. Internal as a module: import the functions from `blitzcam`.

Each function imports what it needs when called, because OpenCV and ONNX Runtime are slow to load.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from blitzcam.arguments import open_photo, open_photos
from blitzcam.game.cards import STOCK_DECKS
from blitzcam.game.decks import fitting_decks, new_deck_name
from blitzcam.game.errors import DeckError, TeachingError
from blitzcam.game.names import name_key

if TYPE_CHECKING:
    from blitzcam.vision.classification.teaching import Learned
    from blitzcam.vision.io.picture import Photo
    from blitzcam.vision.table import Outline


class TeachingWarning(UserWarning):
    """A deck was saved, but couldn't be found again in the photo that it was taught from."""


def teach(
    deck: str, photos: Photo | Iterable[Photo], *, outlines: Sequence[Outline] | None = None, replace: bool = False
) -> int:
    """Learn a deck from photos of one or more of its backs, and return how many backs were learned.

    `outlines` says where the backs are in a single photo: some of those from `find_backs`, or four (x, y) corners of
    your own for each. A name that is taken is refused, unless `replace` is true. Raises PhotoError, DeckError or
    TeachingError, and may warn with TeachingWarning.
    """
    learned = learn(deck, photos, outlines, replace)
    if learned.advice:
        warnings.warn(learned.advice, TeachingWarning, stacklevel=2)
    return learned.backs


def find_backs(photo: Photo) -> tuple[Outline, ...]:
    """The outlines of the whole backs in a teaching photo, the clearest first. Stores nothing. Raises PhotoError."""
    from blitzcam.vision.classification import teaching

    return teaching.find_backs(open_photo(photo, "photo"))


def learn(
    deck: str, photos: Photo | Iterable[Photo], outlines: Sequence[Outline] | None = None, replace: bool = False
) -> Learned:
    from blitzcam.vision.classification import taught, teaching

    name = new_deck_name(deck)
    if not (pictures := open_photos(photos, "photo")):
        raise TeachingError("Teaching a deck needs at least one photo of its backs.")
    if outlines is not None and len(pictures) > 1:
        raise TeachingError(f"Corners are those of one photo, but {len(pictures)} were given.")
    with taught.adding(name, replace):
        return teaching.teach(name, pictures, None if outlines is None else [outlines])


def known_decks() -> tuple[str, ...]:
    """The twelve stock decks, then the taught ones."""
    from blitzcam.vision.classification.taught import taught_names

    return STOCK_DECKS + taught_names()


def forget(deck: str) -> None:
    """Remove a taught deck. This can't be undone, so it takes the whole name. Raises DeckError or TeachingError."""
    from blitzcam.vision.classification import taught

    name = next((name for name in taught.taught_names() if name_key(name) == name_key(deck)), None)
    if name is None:
        reason = " Stock decks can't be removed." if fitting_decks(deck, STOCK_DECKS) else ""
        raise DeckError(f"No taught deck is called {deck!r}.{reason}")
    taught.forget(name)
