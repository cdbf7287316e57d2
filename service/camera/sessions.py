"""The cameras at work, at most one for each game, and how long they last."""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from math import inf
from time import monotonic
from time import time as wall_time

from blitzcam.service.camera import uploads
from blitzcam.service.camera.delivery import check_room_for_rounds, has_given_rounds
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.films import KEPT_AFTER_THE_GAME, Films
from blitzcam.service.camera.following import Following
from blitzcam.service.camera.journal import CameraSetting, Journal
from blitzcam.service.camera.recording import RECORDING_NAME, RecordingSession
from blitzcam.service.camera.session import LEAST_GAP_S, Session
from blitzcam.service.errors import RefusalError
from blitzcam.service.network.limits import Limits
from blitzcam.service.storage import store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.saved import SavedGame

log = logging.getLogger(__name__)

TICK_S = 0.25
"""The longest that a change which no frame brings takes to show."""
SWEPT_EVERY_S = 5.0


class Sessions:
    """Any thread may use it."""

    def __init__(self, database: Database, limits: Limits, following: type[Following] = Following) -> None:
        """Takes up whatever was being filmed when the service last ended, and deletes the film that it left."""
        self._database, self._limits, self._films = database, limits, Films(database)
        self._following = following
        self._by_game: dict[str, Session] = {}
        self._changing, self._opened_at = threading.RLock(), wall_time()
        for game in self._films.games():
            with _logged("A round that was being filmed could not be taken up again."):
                if (film := self._films.with_a_journal(game)) and not self._films.is_over(game, timedelta(0)):
                    self._recover(game, film)
        self._delete_films(timedelta(0), inf)

    def get(self, game: str) -> Session | None:
        return self._by_game.get(game)

    def film(self, game: str, film: str) -> Film:
        """A camera's own may hold frames in memory."""
        session = self.get(game)
        return session.film if session and session.film.id == film else self._films.get(game, film)

    def claim(self, game: str, device: str, clock: float, waiting_s: float, take: bool) -> str:
        """Only with `take` does it stop another device. A new film begins with the frames that wait in the page."""
        with self._changing:
            saved, session = self._game_to_film(game), self.get(game)
            if session and _is_in_the_way(session, device, take):
                raise _in_use()
            if not session or isinstance(session, RecordingSession):
                self._make_place(game)
                film, started = self._films.new(game), wall_time() - waiting_s - LEAST_GAP_S
                first = CameraSetting(members=saved.playing, device=device, started=started, is_live=True)
                following = self._following(self._database, game, film, first)
                session = self._by_game[game] = Session(self._database, game, film, following, started)
            return session.claim(device, clock)

    def add_piece(self, game: str, upload: str, size: int, offset: int, piece: bytes) -> int:
        """Of a recording. Returns how many of its bytes are here."""
        if size > self._limits.recording_bytes:
            detail = f"The video is too large: the limit is {self._limits.recording_bytes / 1024**3:.4g} GB."
            raise RefusalError(413, "recording-too-large", detail)
        with self._changing:
            self._check_free(game)
            return uploads.add_piece(self._films.upload(game, upload), size, offset, piece)

    def drop_upload(self, game: str, upload: str) -> None:
        with self._changing:
            self._films.upload(game, upload).unlink(missing_ok=True)

    def follow_recording(self, game: str, upload: str, size: int, name: str, again: bool) -> None:
        """Only with `again` if the game has had rounds from that file. Asking twice changes nothing."""
        with self._changing:
            path, session = self._films.upload(game, upload), self.get(game)
            if not path.exists() and isinstance(session, RecordingSession) and session.upload == upload:
                return
            members = self._check_free(game).playing
            if not path.exists() or path.stat().st_size != size:
                raise RefusalError(409, "upload-unfinished", "Not all of the video has arrived.")
            fingerprint = uploads.fingerprint(path)
            with self._database.reading() as db:
                if not again and has_given_rounds(db, game, fingerprint):
                    raise RefusalError(409, "same-recording", "That video has been scored in this game already.")
            self._make_place(game)
            film = self._films.new(game)
            path.rename(film.folder / RECORDING_NAME)
            first = CameraSetting(
                members=members, device=None, started=wall_time(), is_live=False, recording=fingerprint
            )
            following = self._following(self._database, game, film, first)
            self._by_game[game] = RecordingSession(self._database, game, film, following, name, upload)
            self._database.changes.publish("camera")

    async def expire(self) -> None:
        """Runs until it is cancelled."""
        swept_at = monotonic()
        while True:
            await asyncio.sleep(TICK_S)
            for session in list(self._by_game.values()):
                session.tick()
            if monotonic() - swept_at >= SWEPT_EVERY_S:
                await asyncio.to_thread(self.sweep, KEPT_AFTER_THE_GAME)
                swept_at = monotonic()

    def sweep(self, kept_for: timedelta) -> None:
        """End the sessions that nobody uses, and delete the films of games that have been over for `kept_for`."""
        with self._changing:
            for game, session in list(self._by_game.items()):
                if session.is_idle(self._limits.camera_idle_s):
                    with _logged("What a camera has seen could not be stored."):
                        self._close(game)
            self._delete_films(kept_for, self._opened_at)

    async def close_all(self) -> None:
        """A round that is under way isn't ended, so it goes on after a restart. Only an unsaved round's film stays."""

        def close_all() -> None:
            with self._changing:
                for game, session in list(self._by_game.items()):
                    with _logged("What a camera has seen could not be stored."):
                        if session.is_busy:
                            session.leave()
                        else:
                            self._close(game)
                self._delete_films(timedelta(0), inf)
                self._by_game.clear()

        await asyncio.to_thread(close_all)

    def _delete_films(self, kept_for: timedelta, written_before: float) -> None:
        for game in self._films.games():
            with _logged("A game's film could not be deleted."):
                session = self.get(game)
                if not self._films.is_over(game, kept_for):
                    followed = {session.film.id: session.film_needed_from} if session else {}
                    self._films.trim(game, written_before, followed)
                    continue
                if session:
                    self._by_game.pop(game).leave()
                self._films.delete(game)

    def _recover(self, game: str, film: Film) -> None:
        if (film.folder / RECORDING_NAME).exists():
            # Following it again from its start loses nothing, and gives the game no round twice.
            first = Journal(film.folder).entries()[0]
            for path in film.folder.iterdir():
                if path.name != RECORDING_NAME:
                    path.unlink()
            following = self._following(self._database, game, film, CameraSetting.model_validate(first))
            self._by_game[game] = RecordingSession(self._database, game, film, following, "the video")
            return
        following = self._following(self._database, game, film)
        session = self._by_game[game] = Session(self._database, game, film, following, following.setting.started)
        session.recover()

    def _game_to_film(self, game: str) -> SavedGame:
        with self._database.reading() as db:
            saved = store.load_game(db, game)
        check_room_for_rounds(saved)
        return saved

    def _check_free(self, game: str) -> SavedGame:
        saved, session = self._game_to_film(game), self.get(game)
        if session and (session.is_filming or session.is_busy):
            raise _in_use()
        return saved

    def _make_place(self, game: str) -> None:
        self._close(game)
        idle = [other for other, session in self._by_game.items() if not (session.is_filming or session.is_busy)]
        if idle and len(self._by_game) >= self._limits.cameras:
            self._close(idle[0])
        if len(self._by_game) >= self._limits.cameras:
            detail = f"{len(self._by_game)} other games are using a camera. Stop one of them first."
            raise RefusalError(429, "too-many-cameras", detail)

    def _close(self, game: str) -> None:
        """Only the disk's refusal keeps it open. Any other fault would never pass, and so would block the game."""
        if session := self.get(game):
            try:
                session.close()
            except (sqlite3.OperationalError, OSError):
                raise
            except Exception:
                log.exception("What a camera has seen could not be stored.")
                session.leave()
            del self._by_game[game]
            self._database.changes.publish("camera")


def _is_in_the_way(session: Session, device: str, take: bool) -> bool:
    if isinstance(session, RecordingSession):
        return session.is_busy
    is_others = session.device not in (None, device) and (session.is_filming or session.is_busy)
    return not take and is_others


def _in_use() -> RefusalError:
    return RefusalError(409, "camera-in-use", "A round is being filmed in this game. Stop that first.")


@contextmanager
def _logged(message: str) -> Iterator[None]:
    """One game's trouble must not keep the others from being seen to."""
    try:
        yield
    except Exception:
        log.exception(message)
