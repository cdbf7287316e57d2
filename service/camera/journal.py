"""All that a camera has seen and been told, a line each, so that its round outlasts `kill -9`."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from pydantic import BaseModel, TypeAdapter

from blitzcam.game.provisional import Told
from blitzcam.game.showing import Shares, Shown
from blitzcam.service.camera import disk
from blitzcam.service.camera.scenes import Action
from blitzcam.service.storage.saved import Member
from blitzcam.service.storage.writing import write_whole
from blitzcam.video import journal
from blitzcam.vision.rounds.phases import Mode
from blitzcam.vision.tracking.events import Event, Millimetres

JOURNAL_NAME = "journal"
SQUARE_MM = np.array([(0, 0), (100, 0), (100, 100), (0, 100)], np.float32)
"""Any four points would fix the plane. These lie near its origin, and so in front of the camera."""


class Seen(NamedTuple):
    time: float
    events: list[Event]


class CameraSetting(BaseModel):
    mode: Mode = "follow"
    """It is `count` for a camera that looks from too low to follow the play."""
    members: tuple[Member, ...]
    device: str | None
    """None for a recording, and after the camera was stopped."""
    started: float
    """The Unix time at which the film's own time was 0."""
    is_live: bool
    recording: str | None = None
    """The fingerprint of its file."""

    @property
    def decks(self) -> dict[str, str | None]:
        return {member.id: member.deck for member in self.members}


class PlaneCorners(BaseModel):
    """Where the corners of `SQUARE_MM` are in the picture. The tracker knows, but is lost in a crash."""

    corners: tuple[Shares, Shares, Shares, Shares]

    def in_picture(self, at: Millimetres) -> Shares:
        homography = cv2.getPerspectiveTransform(SQUARE_MM, np.array(self.corners, np.float32))
        x, y = cv2.perspectiveTransform(np.array([[at]], float), homography)[0, 0].clip(0, 1).round(3).tolist()
        return x, y

    def on_table(self, at: Shares) -> Millimetres:
        homography = cv2.getPerspectiveTransform(np.array(self.corners, np.float32), SQUARE_MM)
        x, y = cv2.perspectiveTransform(np.array([[at]], float), homography)[0, 0].tolist()
        return x, y


class NewTracker(BaseModel):
    """Places and coordinates start anew."""

    after: float


class Restarted(BaseModel):
    """The service was, which is then the cause of a gap in the video from this time."""

    at: float


class TakenBack(BaseModel):
    """The players are still playing, so the journal is to be read without one of its ends."""

    end: int
    """Counts the actions `end` and `stop`, from 1."""


Note = CameraSetting | PlaneCorners | Shown | Told | NewTracker | Restarted | TakenBack | Action
Entry = Seen | Note

_NOTE = "#"
"""Begins each line that isn't the tracker's."""
_NOTES: TypeAdapter[Note] = TypeAdapter(Note)


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / JOURNAL_NAME
        self.path.touch()
        # A crash may have torn the last line.
        self._written_bytes = self.path.read_bytes().rfind(b"\n") + 1
        self._unwritten = bytearray()

    def entries(self) -> list[Entry]:
        return [
            _NOTES.validate_json(line[1:]) if line.startswith(_NOTE) else Seen(*journal.from_line(line))
            for line in self._content().decode().split("\n")[:-1]
        ]

    def append(self, entry: Entry) -> None:
        self._unwritten += _line(entry)

    def rewrite(self, entries: Iterable[Entry]) -> None:
        """A crash leaves the old entries or the new."""
        content = b"".join(map(_line, entries))
        write_whole(self.path, content)
        self._written_bytes, self._unwritten = len(content), bytearray()

    def flush(self) -> None:
        """Where the disk has no room, all of it is held in memory: its beginning alone would revive an ended round."""
        if not self._unwritten:
            return
        if not disk.has_room(self.path.parent, len(self._unwritten)):
            if self._written_bytes:
                self._written_bytes, self._unwritten = 0, bytearray(self._content())
                self.path.write_bytes(b"")
            return
        with self.path.open("r+b") as file:
            file.truncate(self._written_bytes)
            file.seek(self._written_bytes)
            file.write(self._unwritten)
        self._written_bytes, self._unwritten = self._written_bytes + len(self._unwritten), bytearray()

    def _content(self) -> bytes:
        return self.path.read_bytes()[: self._written_bytes] + self._unwritten


def _line(entry: Entry) -> bytes:
    line = journal.to_line(*entry) if isinstance(entry, Seen) else _NOTE + _NOTES.dump_json(entry).decode()
    return line.encode() + b"\n"
