"""The folder of all games' films, and how long each is kept."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from math import inf
from pathlib import Path
from time import time as wall_time

from blitzcam.service.camera import disk
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.journal import JOURNAL_NAME
from blitzcam.service.camera.keeping import MARGIN_S
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.database import Database, new_id

FILMS_NAME = "films"
KEPT_AFTER_THE_GAME = timedelta(minutes=10)
"""Time enough to replay the last round, or keep it."""
KEPT_UNFINISHED = timedelta(days=1)
"""For the film of a game that is never played to its end."""


class Films:
    def __init__(self, database: Database) -> None:
        self._database, self._folder = database, database.path.parent / FILMS_NAME

    def games(self) -> list[str]:
        return [path.name for path in self._folder.glob("*") if path.is_dir()]

    def get(self, game: str, film: str) -> Film:
        return Film(self._folder / game / film)

    def new(self, game: str) -> Film:
        film = self.get(game, new_id())
        film.folder.mkdir(parents=True)
        return film

    def upload(self, game: str, upload: str) -> Path:
        return self._folder / game / f"{upload}.partial"

    def with_a_journal(self, game: str) -> Film | None:
        """The one that was being followed when the service last ended, if the disk had room for its journal."""
        journals = [(path.stat(), path) for path in self._folder.glob(f"{game}/*/{JOURNAL_NAME}")]
        written = [(stat.st_mtime, path) for stat, path in journals if stat.st_size]
        return Film(max(written)[1].parent) if written else None

    def is_over(self, game: str, kept_for: timedelta) -> bool:
        try:
            with self._database.reading() as db:
                saved = store.load_game(db, game)
        except RefusalError as refusal:
            return refusal.code == "no-game"
        ended_at = datetime.fromisoformat(saved.rounds[-1].saved_at if saved.rounds else saved.started_at)
        return saved.game.winner is not None and datetime.now(UTC) - ended_at >= kept_for

    def delete(self, game: str) -> None:
        shutil.rmtree(self._folder / game)

    def trim(self, game: str, written_before: float, followed: Mapping[str, float]) -> None:
        """Deletes what is from before that Unix time, or a day old, except what an unsaved round has to show.

        `followed` has the film that a camera is on, by id, with the time from which it needs the frames.
        """
        disk.make_room(self._folder)
        day_ago, waiting = wall_time() - KEPT_UNFINISHED.total_seconds(), self._waiting(game)
        for path in (self._folder / game).iterdir():
            if path.is_dir():
                film, needed_from = Film(path), followed.get(path.name, inf)
                film.forget(day_ago, needed_from)
                film.forget(written_before, min(needed_from, waiting.get(film.id, inf)))
                if film.is_empty and film.id not in followed:
                    shutil.rmtree(path)
            elif path.stat().st_mtime < max(written_before, day_ago):
                path.unlink()
        # Only if it is empty.
        with suppress(OSError):
            (self._folder / game).rmdir()

    def _waiting(self, game: str) -> dict[str, float]:
        """For each film, when its first unsaved round begins."""
        with self._database.reading() as db:
            photos = [photo for draft in drafts.coming_drafts(db, game) for photo in draft.review.photos.values()]
        starts = [(photo.span_s[0] - MARGIN_S, photo.film) for photo in photos if photo.film and photo.span_s]
        return {film: start for start, film in sorted(starts, reverse=True)}
