"""Hands frames from the thread that decodes them to the one that recognises them."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from time import monotonic

from blitzcam.game.errors import SourceError
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.limits import UnusableError, reported_as

OPEN_TIMEOUT_S = 15.0
"""For each step of opening a source."""
STALL_TIMEOUT_S = 5.0
LONGEST_WAIT_S = 0.3
"""A live frame that has waited longer is dropped. That rides out a slow reading, and bounds the lag."""
MOST_WAITING_FRAMES = 12
POLL_S = 0.05
CLOSE_TIMEOUT_S = 2.0


class ClosedError(Exception):
    """Ends the reading thread when nobody wants its frames."""


class Feed:
    """`read` runs on a thread of its own: it calls `put` for each frame, and raises UnusableError for a fault."""

    def __init__(self, name: str, read: Callable[["Feed"], None], live: bool = True, patience: float = 1) -> None:
        """With more `patience`, it may take that many times as long to open."""
        self.name = name
        """Safe to print: it has no password."""
        self.live = live
        """A live feed drops old frames and can time out. A recording does neither; `read` may find that it has one."""
        self.damage: list[float] = []
        """The times after which a part of a recording couldn't be decoded."""
        self.duration_s: float | None = None
        """As a recording declares it, known from its first frame on. It may be wrong."""
        self.finished = False
        """Every frame was taken."""
        self._read, self._open_timeout_s, self._opening_at = read, patience * OPEN_TIMEOUT_S, 0.0
        self._waiting: deque[tuple[float, Frame]] = deque(maxlen=MOST_WAITING_FRAMES)
        self._changed = threading.Condition()
        self._last_put: float | None = None
        self._ended = self._closed = False
        self._failure: Exception | None = None

    def frames(self, stop: threading.Event | None = None) -> Generator[Frame, None, None]:
        """Until the source ends or `stop` is set. Raises SourceError, after every frame that came before the fault."""
        thread = threading.Thread(target=self._run, name="blitzcam-source", daemon=True)
        self.note_opening()
        thread.start()
        try:
            with reported_as(SourceError, self.name):
                while not self.finished and not (stop and stop.is_set()):
                    if frame := self._take():
                        yield frame
        finally:
            with self._changed:
                self._closed = True
                self._changed.notify_all()
            # A driver that hangs can't be interrupted, so its thread is left behind.
            thread.join(CLOSE_TIMEOUT_S)

    def upcoming(self) -> list[Frame]:
        """Those that are decoded, and sure to be given next. A live feed may still drop any."""
        with self._changed:
            return [] if self.live else [frame for _, frame in self._waiting]

    def put(self, frame: Frame) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.live or self._closed or len(self._waiting) < MOST_WAITING_FRAMES)
            self.check_wanted()
            self._last_put = monotonic()
            self._waiting.append((self._last_put, frame))
            self._changed.notify_all()

    def note_opening(self) -> None:
        """Another step of opening begins, and gets the whole time-out."""
        self._opening_at = monotonic()

    def note_damage(self, time: float) -> None:
        """To a live feed it is one more dropped frame."""
        if not self.live and self.damage[-1:] != [time]:
            self.damage.append(time)

    def check_wanted(self) -> None:
        """For a `read` that works a long time between frames."""
        if self._closed:
            raise ClosedError

    def since_last_frame_s(self) -> float:
        return monotonic() - (self._last_put or 0)

    def stalled(self) -> UnusableError:
        if self._last_put is None:
            return UnusableError(
                f"timed out: no picture came within {self._open_timeout_s:g} seconds of opening it. "
                "Check that it is on and connected, and that no other program is using it"
            )
        return UnusableError(
            f"timed out: the video stalled, with no picture for {STALL_TIMEOUT_S:g} seconds. Check the connection"
        )

    def _run(self) -> None:
        try:
            self._read(self)
        except Exception as failure:  # noqa: BLE001  It is raised again in the thread that takes the frames.
            self._failure = failure
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _take(self) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._ended, POLL_S)
            now = monotonic()
            while self.live and len(self._waiting) > 1 and now - self._waiting[0][0] > LONGEST_WAIT_S:
                self._waiting.popleft()
            if self._waiting:
                self._changed.notify_all()
                return self._waiting.popleft()[1]
            if self._failure:
                raise self._failure
            opening = self._opening_at + self._open_timeout_s
            deadline = opening if self._last_put is None else self._last_put + STALL_TIMEOUT_S
            if self.live and not self._ended and now > deadline:
                raise self.stalled()
            self.finished = self._ended
            return None
