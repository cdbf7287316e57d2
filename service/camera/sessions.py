"""The cameras at work, at most one for each game, and how long they and their films last."""

import asyncio
import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import monotonic
from time import time as wall_time

from blitzcam.service.camera.delivery import check_room_for_rounds
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.following import Following
from blitzcam.service.camera.journal import JOURNAL_NAME, Journal, Setting
from blitzcam.service.camera.reading import Reading
from blitzcam.service.camera.recording import RECORDING_NAME, RecordingSession
from blitzcam.service.camera.scenes import Mode, Way
from blitzcam.service.camera.session import Session
from blitzcam.service.errors import RefusalError
from blitzcam.service.network.limits import Limits
from blitzcam.service.storage import store
from blitzcam.service.storage.database import Database, new_id
from blitzcam.service.storage.saved import SavedGame

log = logging.getLogger(__name__)

FILMS_NAME = "films"
UPLOAD_NAME = "upload.partial"
TICK_S = 0.25
"""The longest that a change which no frame brings takes to show."""
SWEPT_EVERY_S = 5.0
KEPT_AFTER_THE_GAME = timedelta(minutes=10)
"""Time enough to replay the last round, or keep it."""
KEPT_UNFINISHED = timedelta(days=1)
"""For the film of a game that is never played to its end."""


class Sessions:
    """Any thread may use it."""

    def __init__(self, database: Database, limits: Limits) -> None:
        """Takes up whatever was being filmed when the service last ended."""
        self._database, self._limits = database, limits
        self._films = database.path.parent / FILMS_NAME
        self._by_game: dict[str, Session] = {}
        self._changing = threading.RLock()
        for upload in self._films.glob(f"*/*/{UPLOAD_NAME}"):
            shutil.rmtree(upload.parent, ignore_errors=True)
        self.sweep(timedelta(0))
        for journal in self._films.glob(f"*/*/{JOURNAL_NAME}"):
            with _logged("A round that was being filmed could not be taken up again."):
                self._recover(Film(journal.parent))

    def get(self, game: str) -> Session | None:
        return self._by_game.get(game)

    def film(self, game: str, film: str) -> Film:
        return Film(self._films / game / film)

    def claim(self, game: str, device: str, way: Way, clock: float, take: bool) -> str:
        """Only with `take` does it stop another device, or end a round."""
        with self._changing:
            saved, session = self._game_to_film(game), self.get(game)
            if session and _is_in_the_way(session, device, way, take):
                raise _in_use()
            # Follow, Watch and Count go on with each other's rounds.
            if not (session and way != "live" and _is_following(session)):
                self._make_place(game)
                film, started = self._new_film(game), wall_time()
                if way == "live":
                    recogniser: Reading | Following = Reading(self._database, game, film)
                else:
                    first = Setting(mode=way, members=saved.playing, device=device, started=started, is_live=True)
                    recogniser = Following(self._database, game, film, first)
                session = self._by_game[game] = Session(self._database, game, film, recogniser, started)
            return session.claim(device, way, clock)

    def new_upload(self, game: str) -> Path:
        """Where to write a recording, in a folder of its own."""
        self._check_free(game)
        return self._new_film(game).folder / UPLOAD_NAME

    def follow_recording(self, game: str, upload: Path, mode: Mode, name: str) -> None:
        with self._changing:
            members = self._check_free(game).playing
            self._make_place(game)
            film = Film(upload.rename(upload.with_name(RECORDING_NAME)).parent)
            first = Setting(mode=mode, members=members, device=None, started=wall_time(), is_live=False)
            following = Following(self._database, game, film, first)
            self._by_game[game] = RecordingSession(self._database, game, film, following, name)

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
                if monotonic() - session.used_at >= self._limits.camera_idle_s and not session.scene().behind_s:
                    with _logged("What a camera has seen could not be stored."):
                        self._close(game)
            for folder in self._films.glob("*"):
                with _logged("A game's film could not be deleted."):
                    if self._is_over(folder.name, kept_for):
                        if ended := self._by_game.pop(folder.name, None):
                            ended.leave()
                        shutil.rmtree(folder)
                    elif folder.name not in self._by_game and _is_forgotten(folder):
                        shutil.rmtree(folder)

    async def close_all(self) -> None:
        """A round that is under way isn't ended, so it goes on after a restart."""

        def close_all() -> None:
            with self._changing:
                for game, session in list(self._by_game.items()):
                    with _logged("What a camera has seen could not be stored."):
                        if session.is_busy:
                            self._by_game.pop(game).leave()
                        else:
                            self._close(game)
                self.sweep(timedelta(0))

        await asyncio.to_thread(close_all)

    def _recover(self, film: Film) -> None:
        game = film.folder.parent.name
        if (film.folder / RECORDING_NAME).exists():
            # Following it again from its start loses nothing, and gives the game no round twice.
            first = Journal(film.folder).entries()[0]
            for path in film.folder.iterdir():
                if path.name != RECORDING_NAME:
                    path.unlink()
            following = Following(self._database, game, film, Setting.model_validate(first))
            self._by_game[game] = RecordingSession(self._database, game, film, following, "the video")
            return
        following = Following(self._database, game, film)
        following.forget_tracker()
        session = self._by_game[game] = Session(self._database, game, film, following, following.setting.started)
        session.recover(following.setting.device, following.time)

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

    def _new_film(self, game: str) -> Film:
        film = self.film(game, new_id())
        film.folder.mkdir(parents=True)
        return film

    def _close(self, game: str) -> None:
        if session := self.get(game):
            session.close()
            del self._by_game[game]
            self._database.changes.publish("camera")

    def _is_over(self, game: str, kept_for: timedelta) -> bool:
        try:
            with self._database.reading() as db:
                saved = store.load_game(db, game)
        except RefusalError as refusal:
            return refusal.code == "no-game"
        ended_at = datetime.fromisoformat(saved.rounds[-1].saved_at if saved.rounds else saved.started_at)
        return saved.game.winner is not None and datetime.now(UTC) - ended_at >= kept_for


def _is_forgotten(folder: Path) -> bool:
    changed_at = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
    return wall_time() - changed_at >= KEPT_UNFINISHED.total_seconds() and not any(folder.glob(f"*/{JOURNAL_NAME}"))


def _is_following(session: Session) -> bool:
    return isinstance(session.recogniser, Following) and session.recogniser.setting.is_live


def _is_in_the_way(session: Session, device: str, way: Way, take: bool) -> bool:
    if isinstance(session, RecordingSession):
        return session.is_busy
    is_others = session.device not in (None, device) and (session.is_filming or session.is_busy)
    return not take and (is_others or (way == "live" and session.is_busy))


def _in_use() -> RefusalError:
    return RefusalError(409, "camera-in-use", "A round is being filmed in this game. Stop that first.")


@contextmanager
def _logged(message: str) -> Iterator[None]:
    """One game's trouble must not keep the others from being seen to."""
    try:
        yield
    except Exception:
        log.exception(message)
