"""Adds what a backup holds and the data folder lacks: all of it, or nothing. Copies that have parted are both kept."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection, IntegrityError
from typing import IO

from pydantic import ValidationError

from blitzcam.game.cards import STOCK_DECKS
from blitzcam.game.errors import TeachingError
from blitzcam.game.names import name_fault, name_key, visible_key
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import regulars, store
from blitzcam.service.storage.backup import contents, copies, tables
from blitzcam.service.storage.backup.contents import BackupError, GameRows
from blitzcam.service.storage.backup.reading import Backup, damaged, open_backup
from blitzcam.service.storage.backup.renaming import Renaming
from blitzcam.service.storage.database import Database
from blitzcam.vision.classification import taught


@dataclass(frozen=True)
class PartedGame:
    players: list[str]
    started_at: str


@dataclass
class Restored:
    games: int = 0
    decks: int = 0
    already_there: int = 0
    """Games and decks that were left as they are."""
    updated_games: int = 0
    """They were here, and had gone on in the backup."""
    rounds: int = 0
    """That those have gained."""
    parted_games: list[PartedGame] = field(default_factory=list)
    """Among `games`: the second copies of games that are here in another state."""
    parted_decks: dict[str, str] = field(default_factory=dict)
    """Among `decks`: the names that were taken here, and what the backup's decks are called instead."""


def restore_backup(
    source: Path | IO[bytes], name: str, open_database: Callable[[], AbstractContextManager[Database]]
) -> Restored:
    """The database is opened only for a backup that is whole. `name` is what the user calls it."""
    done = Restored()
    try:
        with open_backup(source) as backup:
            backup.check()
            # The decks are files, which `undo` removes again if the transaction doesn't end well.
            with open_database() as database, ExitStack() as undo:
                decks = _add_decks(backup, undo, done)
                with database.writing() as db:
                    _add_games(db, backup, decks, done)
                undo.pop_all()
                database.changes.publish("decks")
            return done
    except (OSError, BackupError, TeachingError) as error:
        raise BackupError.about(f"{name}: {{cause}}. Nothing was changed.", error) from error


def _add_decks(backup: Backup, undo: ExitStack, done: Restored) -> dict[str, str]:
    """Returns the names of those that are called something else here, by `name_key`."""
    here, renamed = taught.taught_decks(), {}
    names = {name_key(deck.name) for deck in here}
    taken = names | {name_key(deck.name) for deck in backup.manifest.decks}
    for number, deck in enumerate(backup.manifest.decks):
        if fault := name_fault(deck.name):
            raise damaged(f"a deck's name {fault}")
        if name_key(deck.name) in STOCK_DECKS:
            raise damaged(f"{deck.name} is not a taught deck")
        name, specimens = deck.name, backup.specimens(number)
        if same := copies.same_deck(name, specimens, here):
            name = same.name
            done.already_there += 1
        else:
            if name_key(name) in names:
                name = next(each for each in copies.copy_names(name) if name_key(each) not in taken)
                done.parted_decks[deck.name] = name
                taken.add(name_key(name))
            with taught.adding(name):
                taught.keep(name, specimens)
            undo.callback(taught.forget, name)
            done.decks += 1
        if name != deck.name:
            renamed[name_key(deck.name)] = name
    return renamed


def _add_games(db: Connection, backup: Backup, decks: Mapping[str, str], done: Restored) -> None:
    here = copies.by_original(tables.game_ids(db))
    names = {visible_key(name) for regular in regulars.regulars(db) for name in (regular.name, *regular.spellings)}
    ids, rematches = {}, {}
    for game in backup.manifest.games:
        rows = backup.game(game)
        try:
            ids[game] = _add_game(db, backup, rows, here[copies.original(game)], decks, done)
            store.load_game(db, ids[game])
        except (IntegrityError, RefusalError, ValidationError) as error:
            raise damaged(f"the game {game} is impossible") from error
        if here[copies.original(game)]:
            here[copies.original(game)].append(ids[game])
        rematches[game] = rows.game.rematch
    db.executemany(
        """UPDATE games SET rematch = ?1 WHERE id = ?2 AND rematch IS NULL
        AND EXISTS (SELECT 1 FROM games WHERE id = ?1)""",
        [(ids.get(rematch, rematch), ids[game]) for game, rematch in rematches.items() if rematch],
    )
    # A name that was here before keeps its own records.
    regulars.merge_where_possible(
        db, {each.spelling: each.name for each in backup.manifest.spellings if visible_key(each.spelling) not in names}
    )


def _add_game(
    db: Connection, backup: Backup, rows: GameRows, copy_ids: Sequence[str], decks: Mapping[str, str], done: Restored
) -> str:
    """Returns its id here. `copy_ids` are those of the copies of it that are here."""
    readable = [here for each in copy_ids if (here := tables.select_game(db, each))]
    if holder := next((here for here in readable if copies.holds(here, rows)), None):
        done.already_there += 1
        return holder.game.id
    if earlier := next((here for here in readable if copies.follows(rows, here)), None):
        renaming = Renaming.as_copy(rows, copies.id_suffix(earlier.game.id), decks, earlier)
        tables.update_game(db, earlier, renaming.rows(rows), *_fetchers(backup, renaming))
        done.updated_games += 1
        done.rounds += max(0, _rounds_shown(rows) - _rounds_shown(earlier))
        return earlier.game.id
    renaming = Renaming.as_copy(rows, copies.unused_id_suffix(copy_ids), decks) if copy_ids else Renaming({}, decks)
    rows = renaming.rows(rows)
    tables.insert_game(db, rows, *_fetchers(backup, renaming))
    done.games += 1
    if readable:
        players = sorted(rows.players, key=lambda player: player.position)
        done.parted_games.append(PartedGame([player.name for player in players], rows.game.started_at))
    return rows.game.id


def _fetchers(backup: Backup, renaming: Renaming) -> tuple[tables.Fetch, tables.Fetch]:
    """Of reviews and of photos."""
    return (
        lambda owner: renaming.review(backup.read(contents.review_member(renaming.old_id(owner)))),
        lambda photo: backup.read(contents.photo_member(renaming.old_id(photo))),
    )


def _rounds_shown(rows: GameRows) -> int:
    return sum(played.removed_at is None for played in rows.rounds)
