"""A recorded video: it is followed as a camera's frames are, and its rounds wait in the review."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from math import inf
from threading import Event
from time import monotonic

from blitzcam.game.errors import BlitzcamError
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.following import Following
from blitzcam.service.camera.frames import encoded
from blitzcam.service.camera.scenes import Action, CameraScene, RecordingProgress
from blitzcam.service.camera.session import BLIND_AFTER_S, Session
from blitzcam.service.storage.database import Database
from blitzcam.vision.io.sources import Feed, open_source

RECORDING_NAME = "recording"
FILMED_EVERY_S = 0.06
"""Every other frame is enough for clips."""


class RecordingSession(Session):
    """The recording lies in the film's folder until it has been followed to its end."""

    def __init__(
        self, database: Database, game: str, film: Film, following: Following, name: str, upload: str = ""
    ) -> None:
        """`upload` is the id under which the file came."""
        self.upload = upload
        self._progress = RecordingProgress()
        super().__init__(database, game, film, following, following.setting.started)
        self._following, self._name, self._path = following, name, film.folder / RECORDING_NAME
        self._cancelled = Event()
        self._frames = self._follow_file()
        self.run(self._next_frame)

    @property
    def is_busy(self) -> bool:
        return not (self._progress.done or self._failure) or self.scene().seat is not None

    def scene(self) -> CameraScene:
        progress = self._progress.model_copy(update={"rounds": self._following.rounds})
        if self._failure:
            progress.done, progress.trouble = True, {"code": "camera-failed", "message": ""}
        return super().scene().model_copy(update={"recording": progress})

    def cancel(self) -> None:
        self._cancelled.set()

    def close(self) -> None:
        super().close()
        self._path.unlink(missing_ok=True)

    def leave(self) -> None:
        super().leave()
        self._frames.close()

    def _next_frame(self) -> None:
        """One frame a job, so that the players' answers get their turn."""
        self.used_at = monotonic()
        if next(self._frames, None) and not self._is_leaving:
            self.run(self._next_frame, is_urgent=False)

    def _follow_file(self) -> Generator[bool, None, None]:
        trouble = None
        try:
            yield from self._follow_feed(open_source(self._path))
        except BlitzcamError as error:
            self._following.note_gap(BLIND_AFTER_S)
            trouble = {"code": error.code or "bad-video", "message": str(error).replace(str(self._path), self._name)}
        self._following.act(Action(action="again" if self._cancelled.is_set() else "end"))
        self._path.unlink(missing_ok=True)
        self._progress = RecordingProgress(share=1, done=True, trouble=trouble)

    def _follow_feed(self, feed: Feed) -> Iterator[bool]:
        filmed = -inf
        with closing(feed.frames(self._cancelled)) as frames:
            for frame in frames:
                if frame.time >= filmed + FILMED_EVERY_S:
                    filmed = frame.time
                    # On a full disk the round does without its clips.
                    with suppress(OSError):
                        self.film.add([encoded(frame)])
                self._see(frame)
                self._following.check_size(feed.name)
                # The decoder runs ahead, so later damage is left for the round that it falls in.
                while feed.damage and feed.damage[0] < frame.time:
                    since = feed.damage.pop(0)
                    self._following.note_gap(frame.time - since, since)
                self._progress.share = feed.duration_s and min(round(frame.time / feed.duration_s, 2), 1)
                yield True
