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
from blitzcam.game.words import counted

if TYPE_CHECKING:
    from blitzcam.service.storage.database import Database


def add_commands(commands: Commands) -> None:
    summary, more = "write all games and taught decks to one file", "The page may be running meanwhile."
    add_command(commands, backup, summary, more).add_argument("file", metavar="FILE", type=Path)
    summary, more = "add the games and decks of a backup", "Whatever is here already stays as it is."
    add_command(commands, restore, summary, more).add_argument("file", metavar="FILE", type=Path)
    export = add_command(commands, export_labels, "write the reviewed photos and their labels to a folder")
    export.add_argument("folder", metavar="FOLDER", type=Path)


def backup(options: Namespace) -> int:
    from blitzcam.service.storage.backup.saving import save_backup

    with _open_database() as database:
        done = save_backup(database, options.file)
    print(printable(f"Wrote {counted(done.games, 'game')} and {counted(done.decks, 'taught deck')} to {options.file}."))
    if done.damaged_games:
        print(f"Left out {counted(done.damaged_games, 'damaged game')}.")
    return DONE


def restore(options: Namespace) -> int:
    from blitzcam.service.storage.backup.restoring import restore_backup

    done = restore_backup(options.file, str(options.file), _open_database)
    there = f" Already here: {done.already_there}." if done.already_there else ""
    print(f"Added {counted(done.games, 'game')} and {counted(done.decks, 'taught deck')}.{there}")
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
