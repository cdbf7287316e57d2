"""The user's taught decks on disk.

Each is one ZIP file of its name and straightened pictures of its backs. Pictures rather than embeddings are kept, so
that a deck outlives the nets that it was taught with.
"""

import hashlib
import io
import json
import logging
import os
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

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


@dataclass(frozen=True, eq=False)
class TaughtDeck:
    name: str
    specimens: tuple[Array, ...]


def taught_decks() -> tuple[TaughtDeck, ...]:
    """By name. A file that can't be read is left alone, and logged."""
    decks = []
    for file in (data_folder() / "decks").glob("*.zip"):
        try:
            status = file.stat()
        except FileNotFoundError:
            continue
        if deck := _read(file, (status.st_mtime_ns, status.st_size, status.st_ino)):
            decks.append(deck)
    return tuple(sorted(decks, key=lambda deck: name_key(deck.name)))


def taught_names() -> tuple[str, ...]:
    return tuple(deck.name for deck in taught_decks())


def keep(name: str, specimens: Sequence[Array]) -> None:
    """Replaces a deck of the same name, whole or not at all."""
    content, file = io.BytesIO(), _file(name)
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("deck.json", json.dumps({"format": FORMAT, "name": name}))
        for number, specimen in enumerate(specimens):
            archive.writestr(f"back-{number}.png", _png(specimen))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            with (part := Path(scratch) / "deck").open("wb") as stream:
                stream.write(content.getvalue())
                stream.flush()
                os.fsync(stream.fileno())
            part.replace(file)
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


def _file(name: str) -> Path:
    digest = hashlib.sha256(name_key(name).encode(errors="replace")).hexdigest()
    return data_folder() / "decks" / f"{digest[:24]}.zip"


def _png(picture: Array) -> bytes:
    return cv2.imencode(".png", picture)[1].tobytes()


@lru_cache(maxsize=128)
def _read(file: Path, _version: tuple[int, ...]) -> TaughtDeck | None:
    try:
        with zipfile.ZipFile(file) as archive:
            about = json.loads(archive.read("deck.json"))
            if about["format"] > FORMAT:
                raise ValueError("it was taught by a newer blitzcam")
            files = [archive.read(member) for member in archive.namelist() if member.endswith(".png")]
        pictures = [cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) for data in files]
        specimens = tuple(p for p in pictures if p is not None and p.shape[1::-1] == SPECIMEN_WH)
        if not specimens:
            raise ValueError("it holds no picture")
        return TaughtDeck(str(about["name"]), specimens)
    except Exception as error:  # noqa: BLE001  A damaged archive can raise nearly anything.
        log.warning("The taught deck in %s is left out: %s", file, error)
        return None
