"""Which game is being played now. Scoreboards and guests' phones follow it."""

from collections.abc import Iterable
from contextlib import suppress
from sqlite3 import Connection

from blitzcam.game.names import visible_key
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import store
from blitzcam.service.storage.saved import Member, SavedGame


def current_game(db: Connection, shown: str | None = None) -> SavedGame | None:
    """The one that was last started or played in, for a device that shows the game `shown`.

    Only a device that shows a sample game is led to another.
    """
    own = _readable(db, shown) if shown else None
    rows = db.execute(
        "SELECT id FROM games WHERE ? OR NOT sample ORDER BY last_played DESC, started_at DESC, rowid DESC",
        (bool(own and own.sample),),
    )
    latest = next(filter(None, (_readable(db, row[0]) for row in rows.fetchall())), None)
    return own if own and latest and _is_another_table(own, latest) else latest


def next_game(db: Connection, last: SavedGame) -> SavedGame | None:
    """The unfinished game that its players have gone on to: its rematch, or one that somebody set up for them all."""
    rematch = _readable(db, last.rematch) if last.rematch else None
    if rematch and not rematch.game.winner:
        return rematch
    now = current_game(db, last.id)
    if now is None or now.id == last.id or now.game.winner or now.started_at < last.started_at:
        return None
    return now if _names(last.playing) <= _names(now.members) else None


def resume_if_unfinished(db: Connection, game: str) -> SavedGame:
    """After a correction, which can undo a win. One to a game that stays won takes nobody away from tonight's."""
    saved = store.load_game(db, game)
    if not saved.game.winner:
        store.make_current(db, game)
    return saved


def _is_another_table(own: SavedGame, latest: SavedGame) -> bool:
    """Whether other people have gone on playing it since the latest began."""
    goes_on = not own.game.winner and any(played.saved_at > latest.started_at for played in own.rounds)
    return goes_on and _names(own.playing).isdisjoint(_names(latest.playing))


def _names(members: Iterable[Member]) -> set[str]:
    return {visible_key(member.name) for member in members}


def _readable(db: Connection, game: str) -> SavedGame | None:
    with suppress(RefusalError):
        return store.load_game(db, game)
    return None
