"""One game's camera. Frames go to disk as they come, and a thread of its own takes them to the recogniser in turn."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic
from time import time as wall_time

import cv2

from blitzcam.game.doubts import Point
from blitzcam.game.errors import BlitzcamError
from blitzcam.service.camera.delivery import check_room_for_rounds
from blitzcam.service.camera.film import Film, Jpeg
from blitzcam.service.camera.following import Following
from blitzcam.service.camera.frames import decoded, has_shape
from blitzcam.service.camera.scenes import Action, Alert, CameraScene
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import store
from blitzcam.service.storage.database import Database, new_id
from blitzcam.vision.io.frames import Frame

log = logging.getLogger(__name__)

SHOWN_EVERY_S = 0.12
"""A scene costs up to 30 ms, and a second screen should be under half a second behind."""
MOST_SHOWING_SHARE = 0.25
"""Of the time spent on frames. A slow computer shows fewer scenes, rather than fall further behind."""
BLIND_AFTER_S = 3.0
"""With no frame for this long, the camera is taken to be off."""
LEAST_GAP_S = 0.03
"""Between one device's last frame and the next one's first."""


class Session:
    """Any thread may call its public methods. Only its own thread touches the recogniser."""

    def __init__(self, database: Database, game: str, film: Film, recogniser: Following, started: float):
        """`started` is the Unix time at which the film's own time was 0."""
        self.film, self.recogniser = film, recogniser
        self.device: str | None = None
        self.newest: Jpeg | None = None
        self.used_at = monotonic()
        self._database, self._game, self._started = database, game, started
        self._thread = ThreadPoolExecutor(1, "video")
        self._jobs: set[Future[None]] = set()
        self._feeding = threading.Lock()
        self._claim, self._was_claimed, self._clock_offset = "", False, 0.0
        self._fed_at = self._shows_at = -inf
        self._followed_until = self._filmed_until = 0.0
        self._warned_rounds = 0
        """Until so many have ended, the screen says that frames were given up."""
        self._last_device: str | None = None
        self._size: Point | None = None
        self._is_turned = self._is_leaving = self._is_recovered = self._was_stopped = False
        self._trouble: Exception | None = None
        """Why nothing can be written just now."""
        self._failure: Exception | None = None
        """Why the recogniser gave up."""
        self._scene = self._published = recogniser.scene()
        self.film_needed_from = recogniser.film_needed_from

    @property
    def is_filming(self) -> bool:
        return bool(self._claim) and monotonic() - self._fed_at < BLIND_AFTER_S

    @property
    def is_busy(self) -> bool:
        """Whether anything would be lost or cut short by its end."""
        scene = self.scene()
        return scene.under_way or scene.seat is not None or scene.behind_s > 0

    def is_idle(self, idle_s: float) -> bool:
        """A camera that no page has come back to after a restart is kept only for its round."""
        is_left_over = self._is_recovered and not (self._was_claimed or self.is_busy)
        return is_left_over or (monotonic() - self.used_at >= idle_s and not self.scene().behind_s)

    def scene(self) -> CameraScene:
        behind_s = max(int(self._filmed_until - self._followed_until), 0)
        own = {"fell-behind": self._scene.round < self._warned_rounds, "camera-turned": self._is_turned}
        alerts = self._scene.alerts + [Alert(code=code) for code in own if own[code]]
        news = {"device": self.device, "filming": self.is_filming, "behind_s": behind_s, "alerts": alerts}
        return self._scene.model_copy(update=news)

    def recover(self) -> None:
        """After a restart: take up its round, and follow the frames that were on disk but not yet in the journal."""
        last, following = self.film.last_frame(), self.recogniser
        self.device = self._last_device = following.setting.device
        self._followed_until = following.time
        self._filmed_until = until = max(following.time, last.time if last else 0)

        def recover() -> None:
            following.recover(self._followed_again, until)
            self._followed_until = following.time
            self._follow(until)
            self._show()
            self._is_recovered = True

        self.run(recover)

    def claim(self, device: str, clock: float) -> str:
        """Only the page that has the answer may send frames. `clock` is the time now, on its frames' clock."""
        with self._feeding:
            self.device = device
            self._claim, self._was_claimed = new_id(), True
            self._clock_offset = max(wall_time() - self._started, self._filmed_until + LEAST_GAP_S) - clock
            self.used_at = monotonic()
            # Its first frames may come before the thread has begun anew.
            has_failed, self._failure = bool(self._failure), None
            self.run(lambda: self._begin(device, has_failed))
            return self._claim

    def add_frames(self, claim: str, frames: Sequence[Jpeg]) -> None:
        with self._feeding:
            self._check_claim(claim)
            if error := self._failure or self._trouble:
                raise error
            timed = [Jpeg(round(time + self._clock_offset, 3), data) for time, data in frames]
            # A frame that was sent again has no news.
            if news := [frame for frame in timed if frame.time > self._filmed_until]:
                self.film.add(news)
                self.newest, self._filmed_until = news[-1], news[-1].time
                # The job holds only the time, so that the frames wait on disk and not in memory.
                self.run(partial(self._follow, self._filmed_until), is_urgent=False)
            self._fed_at = self.used_at = monotonic()

    def act(self, action: Action) -> Future[None]:
        """It takes its turn after the frames that came before it."""
        is_blind = monotonic() - self._fed_at >= BLIND_AFTER_S

        def act() -> None:
            if action.action in ("next", "end", "stop") and (is_blind or self._is_turned):
                self.recogniser.note_gap(BLIND_AFTER_S)
            self.recogniser.act(action)

        self.used_at = monotonic()
        return self.run(act)

    def stop(self) -> Future[None]:
        """The round so far goes to its review, and the device is let go."""
        with self._feeding:
            self.act(Action(action="stop"))
            self.device, self._claim, self._was_claimed = None, "", True
            return self.run(self._let_go)

    def tick(self) -> None:
        """For what changes with no frame: another device saves a round, the disk has room again, the frames stop."""
        if self._jobs:
            self._publish()
            return
        # Another thread may just have ended it.
        with suppress(RuntimeError):
            self.run(lambda: None)

    def close(self) -> None:
        """Raises, and stays open, if what it has seen can't be stored just now."""
        self.stop()
        self.run(self.recogniser.close, settles=False).result()
        self._thread.shutdown()

    def leave(self) -> None:
        """Without ending the round: the journal and the film are enough to go on from."""
        self._is_leaving = True
        self._thread.shutdown(cancel_futures=True)

    def run(self, job: Callable[[], None], is_urgent: bool = True, settles: bool = True) -> Future[None]:
        def work() -> None:
            try:
                job()
            finally:
                if settles and (is_urgent or monotonic() >= self._shows_at):
                    self._show()

        future = self._thread.submit(work)
        self._jobs.add(future)
        future.add_done_callback(self._note_failure)
        return future

    def _check_claim(self, claim: str) -> None:
        if not self._was_claimed:
            raise unclaimed()
        if not self._claim:
            raise RefusalError(409, "camera-stopped", "The camera was stopped. What it had counted is in the round.")
        if claim != self._claim:
            raise RefusalError(409, "camera-taken", "Another page is now the camera of this game.")

    def _begin(self, device: str, has_failed: bool) -> None:
        """A camera that was stopped may have been placed anew, unless its round was taken up again."""
        is_same = device == self._last_device and (self.recogniser.under_way or not self._was_stopped)
        self._last_device, self._was_stopped = device, False
        self.recogniser.assign(device)
        if not is_same or has_failed or self._failure:
            self._size, self._is_turned, self._failure = None, False, None
            self.recogniser.restart()

    def _let_go(self) -> None:
        self._was_stopped = True
        self.recogniser.assign(None)

    def _follow(self, until: float) -> None:
        """Every frame, however late, so that a slow computer reads a round as a quick one does."""
        following = self.recogniser
        self._limit_the_backlog()
        try:
            for frame in decoded(self.film.frames(self._followed_until, until)):
                if self._is_leaving or self._failure:
                    break
                rounds = following.rounds
                self._see(frame)
                # The next frame's cards may answer for a round that has ended, once it is on the sheet.
                if following.rounds != rounds or monotonic() >= self._shows_at:
                    self._show()
        finally:
            self._followed_until = max(self._followed_until, until)

    def _limit_the_backlog(self) -> None:
        """By one long gap, which the round is told of. Many short ones would spoil every round, and show in none."""
        following, filmed_until = self.recogniser, self._filmed_until
        too_old = filmed_until - following.longest_backlog_s
        if too_old > self._followed_until and next(self.film.frames(self._followed_until, too_old), None):
            self._followed_until = (too_old + filmed_until) / 2
            following.note_gap(self._followed_until - following.time)
            # The gap itself may end one.
            self._warned_rounds = following.rounds + 2

    def _followed_again(self, frames: Iterable[Jpeg]) -> Iterator[Frame]:
        for frame in decoded(frames):
            if self._is_leaving:
                raise CancelledError
            self._followed_until, self._size = frame.time, self._size or frame.size
            yield frame

    def _note_failure(self, job: Future[None]) -> None:
        """Nobody waits for most jobs, so the next frames are refused with the cause."""
        self._jobs.discard(job)
        error = None if job.cancelled() else job.exception()
        if isinstance(error, RefusalError | sqlite3.Error | OSError | CancelledError | None) or self._failure:
            return
        log.error("A camera's frames could not be followed.", exc_info=error)
        failed = RefusalError(500, "camera-failed", "The camera's count failed. The computer's window says why.")
        self._failure = error if isinstance(error, BlitzcamError) else failed

    def _see(self, frame: Frame) -> None:
        """A recogniser follows frames of one size. Those of a camera that was turned in mid-round are a gap."""
        self._followed_until = frame.time
        if self._size not in (None, frame.size) and not self.recogniser.under_way:
            self._size = None
            self.recogniser.restart()
        self._size = self._size or frame.size
        self._is_turned = not has_shape(frame, self._size)
        if frame.size == self._size:
            self.recogniser.see(frame)
        elif not self._is_turned:
            self.recogniser.see(Frame(cv2.resize(frame.bgr, self._size, interpolation=cv2.INTER_AREA), frame.time))

    def _show(self) -> None:
        """What can't be written, as on a full disk, is held for the next time."""
        began = monotonic()
        try:
            self.recogniser.settle()
            with self._database.reading() as db:
                check_room_for_rounds(store.load_game(db, self._game))
            self._trouble = None
        except (RefusalError, sqlite3.Error, OSError) as error:
            self._trouble = error
        self._scene, now = self.recogniser.scene(), monotonic()
        self._shows_at = now + max(SHOWN_EVERY_S, (now - began) / MOST_SHOWING_SHARE)
        self.film_needed_from = self.recogniser.film_needed_from
        self._publish()

    def _publish(self) -> None:
        if (scene := self.scene()) != self._published:
            self._published = scene
            self._database.changes.publish("camera")


def unclaimed() -> RefusalError:
    """The service has restarted, or the camera was idle for long."""
    return RefusalError(409, "camera-unclaimed", "Ask to be this game's camera before sending frames.")
