"""A camera's frames on disk, as the JPEGs that it sent: the backlog of a slow computer, and the source of clips."""

import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import merge
from itertools import accumulate, pairwise
from math import inf
from os import SEEK_CUR
from pathlib import Path
from typing import NamedTuple

from blitzcam.service.camera import disk

SEGMENT_S = 5.0
"""Film is deleted a file at a time, and a frame is found by reading through one file's headers."""
MOST_HELD_BYTES = 256 * 1024**2
"""In memory, where the disk has no room: about a minute at 1080p."""

_HEADER = struct.Struct("<dI")
"""Before each JPEG: its time in seconds, and its length in bytes."""


class Jpeg(NamedTuple):
    time: float
    data: bytes


class Film:
    """Its folder is `films/GAME/FILM`. One thread may add frames while others read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._segment_time = -inf
        self._held: Sequence[Jpeg] = ()

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def is_empty(self) -> bool:
        return not self._starts()

    def add(self, frames: Sequence[Jpeg]) -> None:
        """Times must rise. The newest of those that the disk has no room for are held in memory."""
        if not self._write(frames):
            held = [*self._held, *frames]
            sizes = list(accumulate(len(frame.data) for frame in reversed(held)))
            self._held = held[len(held) - bisect_right(sizes, MOST_HELD_BYTES) :]

    def frames(self, after: float = -inf, until: float = inf) -> Iterator[Jpeg]:
        return merge(self._written(after, until), [frame for frame in self._held if after < frame.time <= until])

    def forget(self, written_before: float, needed_from: float) -> None:
        """The first is a Unix time, and the second is the film's own."""
        for start, end in pairwise([*self._starts(), inf]):
            with suppress(FileNotFoundError):
                if end <= needed_from and self._segment(start).stat().st_mtime < written_before:
                    self._segment(start).unlink()

    def last_frame(self) -> Jpeg | None:
        """Slow: it reads the last file through."""
        last = None
        for start in self._starts()[-2:]:
            *_, last = last, *_read_segment(self._segment(start), -inf)
        return last

    def _write(self, frames: Sequence[Jpeg]) -> bool:
        """A write that fails leaves a torn frame, so the next one starts another file."""
        start, self._segment_time = self._segment_time, -inf
        if frames[0].time >= start + SEGMENT_S:
            start = frames[0].time
            disk.make_room(self.folder.parents[1])
            self._segment(start).unlink(missing_ok=True)
        if not disk.has_room(self.folder, sum(len(frame.data) for frame in frames), disk.FREE_OF_FILM_BYTES):
            return False
        with self._segment(start).open("ab") as file:
            file.writelines(part for time, data in frames for part in (_HEADER.pack(time, len(data)), data))
        self._segment_time = start
        return True

    def _written(self, after: float, until: float) -> Iterator[Jpeg]:
        starts = self._starts()
        for start in starts[max(bisect_right(starts, after) - 1, 0) : bisect_right(starts, until)]:
            for frame in _read_segment(self._segment(start), after):
                if frame.time > until:
                    return
                after = frame.time
                yield frame

    def _starts(self) -> list[float]:
        return sorted(int(path.stem) / 1000 for path in self.folder.glob("*.frames"))

    def _segment(self, start: float) -> Path:
        return self.folder / f"{round(start * 1000):010}.frames"


def _read_segment(path: Path, after: float) -> Iterator[Jpeg]:
    with suppress(FileNotFoundError), path.open("rb") as file:
        while len(header := file.read(_HEADER.size)) == _HEADER.size:
            time, length = _HEADER.unpack(header)
            if time <= after:
                file.seek(length, SEEK_CUR)
            elif len(data := file.read(length)) == length:
                yield Jpeg(time, data)
