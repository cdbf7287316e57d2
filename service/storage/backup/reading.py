"""Opens a file or a folder that is said to be a backup, in bounded time and memory whatever it holds."""

import io
import os
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import cv2
import numpy as np
from pydantic import BaseModel, ValidationError

from blitzcam.service.storage.backup import contents
from blitzcam.service.storage.backup.contents import BackupError, GameRows, Manifest
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.taught import SPECIMEN_START

LARGEST_FILE_BYTES = 32 * 1024**3
"""Some 80,000 photos."""
LARGEST_PART_BYTES = 8 * 1024**2
"""Of one member, and of the ZIP's directory, which then lists about 120,000. A stored photo has under 3 MB."""
LARGEST_EXPANSION = 30
"""Unpacked bytes for each of the file's. Scores shrink about tenfold, and photos not at all."""

_ZIP_START = b"PK\x03\x04"
_ZIP_FAULTS = (
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    OSError,
    OverflowError,
    struct.error,
)

Model = TypeVar("Model", bound=BaseModel)
Opener = Callable[[], IO[bytes]]


class _BoundedFile(io.FileIO):
    """`zipfile` reads a directory in one piece, however large the file says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > LARGEST_PART_BYTES:
            raise _too_large("it lists more files than a backup can hold")
        return super().read(size)


class Backup:
    """Every fault is a BackupError, whose text ends a sentence about the file."""

    def __init__(self, files: Mapping[str, Opener]) -> None:
        """`files` are by their paths. A backup that was unpacked and packed again may lie in a folder."""
        roots = [path.removesuffix(contents.MANIFEST) for path in files if _name(path) == contents.MANIFEST]
        if not roots:
            raise BackupError("it is not a blitzcam backup", "backup-foreign")
        if len(roots) > 1:
            raise BackupError("it holds several backups. Choose one of them", "backup-several")
        self._files, self._root = files, roots[0]
        if self._parsed(contents.MANIFEST, contents.Version).format > contents.FORMAT:
            raise BackupError("it was made by a newer blitzcam. Upgrade to restore it", "backup-newer")
        self.manifest = self._parsed(contents.MANIFEST, Manifest)

    def check(self) -> None:
        """Read every member once, so that damage is found before anything is changed."""
        unread = set(self._files) - {self._root + contents.MANIFEST}
        for name in self._members():
            if self._root + name not in unread:
                raise damaged(f"{name} is missing")
            unread.remove(self._root + name)
            self.read(name)
        if unread:
            raise BackupError(f"it holds {min(unread)[:80]!r}, which is no part of a blitzcam backup", "backup-foreign")

    def game(self, game: str) -> GameRows:
        rows = self._parsed(contents.game_member(game), GameRows)
        if rows.game.id != game:
            raise damaged(f"the game {game} has another's id")
        return rows

    def specimens(self, deck: int) -> list[Array]:
        pictures = []
        for number in range(self.manifest.decks[deck].pictures):
            png = self.read(name := contents.deck_member(deck, number))
            fits = png.startswith(SPECIMEN_START)
            picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR) if fits else None
            if picture is None:
                raise damaged(f"{name} is not a picture of a deck")
            pictures.append(picture)
        return pictures

    def read(self, name: str) -> bytes:
        try:
            with self._files[self._root + name]() as member:
                return member.read(LARGEST_PART_BYTES)
        except _ZIP_FAULTS as error:
            raise damaged(f"{name} can't be read") from error

    def _members(self) -> Iterator[str]:
        for game in self.manifest.games:
            yield contents.game_member(game)
            rows = self.game(game)
            yield from map(contents.review_member, rows.reviews)
            yield from map(contents.photo_member, rows.photos)
        for number, deck in enumerate(self.manifest.decks):
            yield from (contents.deck_member(number, picture) for picture in range(deck.pictures))

    def _parsed(self, name: str, model: type[Model]) -> Model:
        try:
            return model.model_validate_json(self.read(name))
        except ValidationError as error:
            raise damaged(f"{name} holds an impossible value") from error


def damaged(cause: str) -> BackupError:
    return BackupError(f"it is damaged: {cause}", "backup-damaged")


def _too_large(cause: str) -> BackupError:
    return BackupError(f"it is too large: {cause}", "backup-too-large")


def _part_too_large() -> BackupError:
    return _too_large(f"a part of it unpacks to over {LARGEST_PART_BYTES // 1024**2} MB")


@contextmanager
def open_backup(source: Path | IO[bytes]) -> Iterator[Backup]:
    """A ZIP file, or the folder that one was unpacked into, as Safari does with a download."""
    if isinstance(source, Path):
        if source.is_dir():
            yield Backup(_unpacked_files(source))
            return
        if source.exists() and not source.is_file():
            raise BackupError("it is not a file")
    else:
        source.flush()
    with _BoundedFile(source if isinstance(source, Path) else os.dup(source.fileno())) as file:
        file_bytes = file.seek(0, io.SEEK_END)
        if file_bytes > LARGEST_FILE_BYTES:
            raise _too_large(f"the limit is {LARGEST_FILE_BYTES // 1024**3} GB")
        file.seek(0)
        if file.read(len(_ZIP_START)) != _ZIP_START:
            raise BackupError("it is not a blitzcam backup" if file_bytes else "it is empty", "backup-foreign")
        try:
            archive = ZipFile(file)
        except _ZIP_FAULTS as error:
            raise damaged("its end is missing or can't be read") from error
        with archive:
            yield Backup(_packed_files(archive, file_bytes))


def _packed_files(archive: ZipFile, file_bytes: int) -> dict[str, Opener]:
    # Some programs on Windows write backslashes.
    members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
    if contents.MANIFEST not in map(_name, members):
        return {}
    if any(member.file_size > LARGEST_PART_BYTES for member in members.values()):
        raise _part_too_large()
    if sum(member.file_size for member in members.values()) > LARGEST_PART_BYTES + LARGEST_EXPANSION * file_bytes:
        raise _too_large("it unpacks to far more than any backup of its size")
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members.values()):
        raise damaged("it is packed in a way that blitzcam doesn't use")
    return {path: partial(archive.open, member) for path, member in members.items() if not _is_litter(path)}


def _unpacked_files(folder: Path) -> dict[str, Opener]:
    """Only what may be the backup's own is listed, whatever else the folder has."""
    manifests = [*folder.glob(contents.MANIFEST)] or [*folder.glob(f"*/{contents.MANIFEST}")]
    found = [*manifests, *(file for each in manifests for kind in contents.MEMBERS for file in each.parent.glob(kind))]
    files = {file.relative_to(folder).as_posix(): file for file in found if file.is_file()}
    if any(file.stat().st_size > LARGEST_PART_BYTES for file in files.values()):
        raise _part_too_large()
    return {path: partial(io.FileIO, file) for path, file in files.items() if not _is_litter(path)}


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _is_litter(path: str) -> bool:
    """A folder's own entry, or what macOS and Windows leave in folders."""
    return _name(path) in ("", ".DS_Store", "Thumbs.db", "desktop.ini") or _name(path).startswith("._")
