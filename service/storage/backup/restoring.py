"""Adds what a backup holds and the data folder lacks: all of it, or nothing."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection, IntegrityError

from blitzcam.game.cards import STOCK_DECKS
from blitzcam.game.names import name_fault, name_key, visible_key
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import regulars, store
from blitzcam.service.storage.backup import contents
from blitzcam.service.storage.backup.contents import BackupError, GameRows
from blitzcam.service.storage.backup.reading import Backup, damaged, open_backup
from blitzcam.service.storage.database import Database, insert, new_stamp
from blitzcam.vision.classification import taught


@dataclass(frozen=True)
class Restored:
    games: int
    decks: int
    already_there: int
    """Games and decks that were left as they are."""


def restore_backup(path: Path, name: str, open_database: Callable[[], AbstractContextManager[Database]]) -> Restored:
    """The database is opened only for a file that is whole. `name` is what the user calls the file."""
    try:
        with open_backup(path) as backup:
            backup.check()
            # The decks are files, which `undo` removes again if the transaction doesn't end well.
            with open_database() as database, ExitStack() as undo:
                with database.writing() as db:
                    games, decks = _add_games(db, backup), _add_decks(backup, undo)
                undo.pop_all()
                database.changes.publish("decks")
            return Restored(games, decks, len(backup.manifest.games) + len(backup.manifest.decks) - games - decks)
    except (OSError, BackupError) as error:
        raise BackupError.about(f"{name}: {{cause}}. Nothing was changed.", error) from error


def _add_games(db: Connection, backup: Backup) -> int:
    here = {row[0] for row in db.execute("SELECT id FROM games")}
    names = {visible_key(name) for regular in regulars.regulars(db) for name in (regular.name, *regular.spellings)}
    rematches = {}
    for game in backup.manifest.games:
        if game not in here:
            rows = backup.game(game)
            try:
                _add_game(db, backup, rows)
                store.load_game(db, game)
            except (IntegrityError, RefusalError) as error:
                raise damaged(f"the game {game} is impossible") from error
            rematches[game] = rows.game.rematch
    for game, rematch in rematches.items():
        db.execute("UPDATE games SET rematch = (SELECT id FROM games WHERE id = ?) WHERE id = ?", (rematch, game))
    # A name that was here before keeps its own records.
    regulars.merge_where_possible(
        db, {each.spelling: each.name for each in backup.manifest.spellings if visible_key(each.spelling) not in names}
    )
    return len(rematches)


def _add_game(db: Connection, backup: Backup, rows: GameRows) -> None:
    def review(owner: str) -> str | None:
        return backup.read(contents.review_member(owner)).decode(errors="replace") if owner in reviewed else None

    game, reviewed = rows.game.id, set(rows.reviews)
    insert(db, "games", **dict(rows.game, rematch=None))
    for player in rows.players:
        insert(db, "players", **dict(player), game=game)
    for played in rows.rounds:
        insert(db, "rounds", **dict(played), game=game, stamp=new_stamp(), review=review(played.id))
    for draft in rows.drafts:
        insert(db, "drafts", **dict(draft), game=game, review=review(draft.id))
    for receipt in rows.receipts:
        insert(db, "receipts", **dict(receipt), game=game)
    for photo in rows.photos:
        insert(db, "photos", id=photo, game=game, jpeg=backup.read(contents.photo_member(photo)))
    for table in "scores", "round_photos":
        for row in getattr(rows, table):
            insert(db, table, **dict(row))


def _add_decks(backup: Backup, undo: ExitStack) -> int:
    here = {name_key(name) for name in taught.taught_names()}
    added = 0
    for number, deck in enumerate(backup.manifest.decks):
        if name_key(deck.name) not in here:
            if fault := name_fault(deck.name):
                raise damaged(f"a deck's name {fault}")
            if name_key(deck.name) in STOCK_DECKS:
                raise damaged(f"{deck.name} is not a taught deck")
            taught.keep(deck.name, backup.specimens(number))
            undo.callback(taught.forget, deck.name)
            here.add(name_key(deck.name))
            added += 1
    return added
