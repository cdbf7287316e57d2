"""The user's taught decks on disk.

Each is one ZIP file of its name and straightened pictures of its backs. Pictures rather than embeddings are kept, so
that a deck outlives the nets that it was taught with.
"""

import hashlib
import json
import logging
import os
import struct
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from secrets import token_hex

import cv2
import numpy as np
from filelock import FileLock

from blitzcam.game.errors import DeckError, TeachingError
from blitzcam.game.names import name_key
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import UNIT_QUAD
from blitzcam.vision.io.home import data_folder

log = logging.getLogger(__name__)

FORMAT = 1
SPECIMEN_WH = (320, 384)
CARD_IN_SPECIMEN = UNIT_QUAD * (196, 282) + (159.5, 191.5)
"""Part of the format."""
SPECIMEN_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", *SPECIMEN_WH)
"""Looked at before decoding, since a small PNG can unpack to gigabytes."""
MOST_DECKS = 500
"""Every deck's pictures are held in memory."""


class DeckExistsError(TeachingError):
    def __init__(self, deck: str) -> None:
        super().__init__(f"A deck is already called {deck!r}. Choose another name, or replace it.")


class TooManyDecksError(TeachingError):
    """There is no room for another deck."""


@dataclass(frozen=True, eq=False)
class TaughtDeck:
    name: str
    pngs: tuple[bytes, ...]

    @property
    def specimens(self) -> tuple[Array, ...]:
        """Decoded at each use, so that listing the decks is quick."""
        pictures = (cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR) for png in self.pngs)
        return tuple(picture for picture in pictures if picture is not None)


def taught_decks() -> tuple[TaughtDeck, ...]:
    """By name. A file that can't be read is left alone, and logged."""
    decks = filter(None, map(_deck_in, (data_folder() / "decks").glob("*.zip")))
    return tuple(sorted(decks, key=lambda deck: name_key(deck.name)))


def taught_names() -> tuple[str, ...]:
    return tuple(deck.name for deck in taught_decks())


@contextmanager
def adding(name: str, replace: bool = False) -> Iterator[None]:
    """Refuses a name that is taken, and a deck too many, before the work of teaching. Nobody else adds meanwhile."""
    with _lock():
        if (deck := _deck_in(_file(name))) and not replace:
            raise DeckExistsError(deck.name)
        if not deck and len(taught_decks()) >= MOST_DECKS:
            raise TooManyDecksError(f"At most {MOST_DECKS} decks can be taught. Remove one first.")
        yield


def keep(name: str, specimens: Sequence[Array]) -> None:
    """Replaces a deck of the same name, whole or not at all. Call it within `adding`."""
    file = _file(name)
    # Under the lock one name does for all, so the next deck takes the place of what a kill has left.
    partial = file.with_name("deck.partial")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with _lock():
            try:
                _write(partial, name, specimens)
                if file.exists() and not _deck_in(file):
                    # A newer blitzcam may have taught it.
                    file.rename(file.with_suffix(f".unreadable-{token_hex(3)}"))
                partial.replace(file)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise TeachingError(f"The deck can't be saved in {file.parent}: {error.strerror}.") from error


def forget(name: str) -> None:
    try:
        _file(name).unlink()
    except FileNotFoundError:
        raise DeckError(f"No taught deck is called {name!r}.") from None
    except OSError as error:
        raise TeachingError(f"{name!r} can't be removed: {error.strerror}.") from error


def portrait(name: str) -> bytes:
    """A PNG of one of the deck's backs."""
    for deck in taught_decks():
        if name_key(deck.name) == name_key(name):
            (left, top), _, (right, bottom), _ = CARD_IN_SPECIMEN.round().astype(int)
            return _png(deck.specimens[0][top:bottom, left:right])
    raise DeckError(f"No taught deck is called {name!r}.")


@contextmanager
def _lock() -> Iterator[None]:
    """The thread that holds it may take it again."""
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / "decks.lock", is_singleton=True).acquire()
    except OSError as error:
        raise TeachingError(f"The deck can't be saved in {folder}: {error.strerror}.") from error
    with held:
        yield


def _file(name: str) -> Path:
    digest = hashlib.sha256(name_key(name).encode(errors="replace")).hexdigest()
    return data_folder() / "decks" / f"{digest[:24]}.zip"


def _png(picture: Array) -> bytes:
    return cv2.imencode(".png", picture)[1].tobytes()


def _write(file: Path, name: str, specimens: Sequence[Array]) -> None:
    with file.open("wb") as stream:
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("deck.json", json.dumps({"format": FORMAT, "name": name}))
            for number, specimen in enumerate(specimens):
                archive.writestr(f"back-{number}.png", _png(specimen))
        stream.flush()
        os.fsync(stream.fileno())


def _deck_in(file: Path) -> TaughtDeck | None:
    try:
        status = file.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return _read(file, (status.st_mtime_ns, status.st_size, status.st_ino))


# A cache that is smaller than the list would miss on every deck.
@lru_cache(maxsize=2 * MOST_DECKS)
def _read(file: Path, _version: tuple[int, ...]) -> TaughtDeck | None:
    try:
        with zipfile.ZipFile(file) as archive:
            about = json.loads(archive.read("deck.json"))
            if about["format"] > FORMAT:
                raise ValueError("it was taught by a newer blitzcam")
            files = [archive.read(member) for member in archive.namelist() if member.endswith(".png")]
        if not (pngs := tuple(png for png in files if png.startswith(SPECIMEN_START))):
            raise ValueError("it holds no picture")
        return TaughtDeck(str(about["name"]), pngs)
    except Exception as error:  # noqa: BLE001  A damaged archive can raise nearly anything.
        log.warning("The taught deck in %s is left out: %s", file, error)
        return None
