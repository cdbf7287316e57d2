"""The commands for what the page has stored."""

from __future__ import annotations

import sqlite3
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from blitzcam.cli.exits import DONE
from blitzcam.cli.options import Commands, add_command
from blitzcam.game.names import printable
from blitzcam.game.words import counted, listed

if TYPE_CHECKING:
    from blitzcam.service.storage.database import Database


def add_commands(commands: Commands) -> None:
    summary, more = "write all games and taught decks to one file", "The page may be running meanwhile."
    command = add_command(commands, backup, summary, more)
    command.add_argument("file", metavar="FILE", type=Path)
    command.add_argument("--force", action="store_true", help="replace FILE even if something in it would be lost")
    command = add_command(commands, restore, "add the games, rounds and decks of a backup", "Nothing here is lost.")
    command.add_argument("file", metavar="FILE", type=Path, help="a backup, or the folder that one was unpacked into")
    export = add_command(commands, export_labels, "write the reviewed photos and their labels to a folder")
    export.add_argument("folder", metavar="FOLDER", type=Path)


def backup(options: Namespace) -> int:
    from blitzcam.service.storage.backup.saving import save_backup

    with _open_database() as database:
        done = save_backup(database, options.file, options.force)
    print(printable(f"Wrote {counted(done.games, 'game')} and {counted(done.decks, 'taught deck')} to {options.file}."))
    if done.damaged_games:
        print(f"Left out {counted(done.damaged_games, 'damaged game')}.")
    return DONE


def restore(options: Namespace) -> int:
    from blitzcam.service.storage.backup.restoring import restore_backup

    done = restore_backup(options.file, str(options.file), _open_database)
    there = f" Already here: {done.already_there}." if done.already_there else ""
    print(f"Added {counted(done.games, 'game')} and {counted(done.decks, 'taught deck')}.{there}")
    if done.updated_games:
        gained = f", with {counted(done.rounds, 'more round')}" if done.rounds else ""
        print(f"Brought {counted(done.updated_games, 'game')} up to date{gained}.")
    for game in done.parted_games:
        which = printable(f"The game of {listed(game.players)} from {game.started_at[:10]}")
        print(f"{which} differs from the one here, so both are kept. The records count both until you delete one.")
    for name, other in done.parted_decks.items():
        print(printable(f"The deck {name} differs from the one here, so both are kept. The backup's is now {other}."))
    return DONE


def export_labels(options: Namespace) -> int:
    from blitzcam.service.review import labels

    count = labels.export_labels(options.folder)
    print(printable(f"Exported {counted(count, 'reviewed photo')} to {options.folder}."))
    return DONE


@contextmanager
def _open_database() -> Iterator[Database]:
    from blitzcam.service.storage.database import Database, StoreError
    from blitzcam.vision.io.home import data_folder

    with closing(Database(data_folder(), may_start_anew=False)) as database:
        try:
            yield database
        except sqlite3.Error as error:
            raise StoreError(f"The games in {database.path} can't be used: {error}.") from error
