"""Writes a backup, also while the games are being played."""

from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from blitzcam.game.words import counted, listed
from blitzcam.service.storage.backup import contents, copies, tables
from blitzcam.service.storage.backup.contents import BackupError, Deck, GameRows, Manifest, Spelling
from blitzcam.service.storage.backup.reading import Backup, open_backup
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.writing import replacing
from blitzcam.vision.classification import taught


@dataclass(frozen=True)
class BackedUp:
    games: int
    decks: int
    damaged_games: int
    """They are left out."""


def save_backup(database: Database, path: Path, force: bool = False) -> BackedUp:
    """Whole or not at all. Without `force`, it replaces only a backup that has nothing to add to the data folder."""
    try:
        target, home = path.resolve(), database.path.resolve().parent
        if target == database.path.resolve() or target.parent == home / "decks":
            raise BackupError("that is where blitzcam keeps its own data")
        if target.exists() and not target.is_file():
            raise BackupError("it is not a file")
        if not force and target.exists() and target.stat().st_size and (loss := _loss(database, target)):
            raise BackupError(f"{loss}. Choose another name, or replace it with --force")
        with replacing(target) as partial, partial.open("w+b") as file:
            return write_backup(database, file)
    except (OSError, BackupError) as error:
        raise BackupError.about(f"{path}: the backup can't be written: {{cause}}.", error) from error


def write_backup(database: Database, file: IO[bytes]) -> BackedUp:
    """Raises BackupError unless it opens again."""
    if len(decks := taught.taught_decks()) > taught.MOST_DECKS:
        raise BackupError(f"it can hold {taught.MOST_DECKS} taught decks, and there are {len(decks)}. Remove some")
    with database.reading() as db:
        games = tables.game_ids(db)
        spellings = [Spelling(**row) for row in db.execute("SELECT * FROM spellings")]
    written, damaged = [], 0
    with ZipFile(file, "w") as archive:
        for game in games:
            # A transaction for each game, so that a round that is saved meanwhile doesn't wait for all of them.
            with database.reading() as db:
                if rows := tables.select_game(db, game):
                    _write_game(archive, db, rows)
                    written.append(game)
                else:
                    damaged += game in tables.game_ids(db)
        for number, deck in enumerate(decks):
            for picture, png in enumerate(deck.pngs):
                archive.writestr(contents.deck_member(number, picture), png)
        entries = [Deck(name=deck.name, pictures=len(deck.pngs)) for deck in decks]
        manifest = Manifest(format=contents.FORMAT, games=written, decks=entries, spellings=spellings)
        archive.writestr(contents.MANIFEST, manifest.model_dump_json(), ZIP_DEFLATED)
    with open_backup(file):
        return BackedUp(len(written), len(decks), damaged)


def _write_game(archive: ZipFile, db: Connection, rows: GameRows) -> None:
    at = {"game": rows.game.id}
    archive.writestr(contents.game_member(rows.game.id), rows.model_dump_json(), ZIP_DEFLATED)
    for owner, review in db.execute(tables.REVIEWS, at):
        archive.writestr(contents.review_member(owner), review, ZIP_DEFLATED)
    for photo, jpeg in db.execute("SELECT id, jpeg FROM photos WHERE game = :game", at):
        archive.writestr(contents.photo_member(photo), jpeg)


def _loss(database: Database, file: Path) -> str | None:
    """What replacing the file would destroy."""
    try:
        with open_backup(file) as earlier:
            earlier.check()
            lost = {"game": _games_not_held(database, earlier), "taught deck": _decks_not_held(earlier)}
    except BackupError as error:
        return f"the file exists, and {str(error).partition('. ')[0]}"
    if things := [counted(number, thing) for thing, number in lost.items() if number]:
        return f"the file has {listed(things)} that {database.path.parent} lacks, in whole or in part"
    return None


def _games_not_held(database: Database, backup: Backup) -> int:
    """Nobody misses a sample game."""
    with database.reading() as db:
        here = copies.by_original(tables.game_ids(db))

    def is_held(rows: GameRows) -> bool:
        with database.reading() as db:
            readable = filter(None, (tables.select_game(db, each) for each in here[copies.original(rows.game.id)]))
            return any(copies.holds(each, rows) for each in readable)

    return sum(not (rows.game.sample or is_held(rows)) for rows in map(backup.game, backup.manifest.games))


def _decks_not_held(backup: Backup) -> int:
    here, decks = taught.taught_decks(), enumerate(backup.manifest.decks)
    return sum(not copies.same_deck(deck.name, backup.specimens(number), here) for number, deck in decks)
