"""Writes a backup, also while the games are being played."""

from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import cv2
from pydantic import ValidationError

from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import store
from blitzcam.service.storage.backup import contents
from blitzcam.service.storage.backup.contents import BackupError, Deck, GameRows, Manifest, Spelling
from blitzcam.service.storage.backup.reading import open_backup
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.writing import replacing
from blitzcam.vision.classification import taught

_OF_THE_GAME = "game = :game"
_OF_ITS_ROUNDS = "round IN (SELECT id FROM rounds WHERE game = :game)"
_TABLES: dict[str, tuple[type[contents.Row], str]] = {
    "players": (contents.PlayerRow, _OF_THE_GAME),
    "rounds": (contents.RoundRow, _OF_THE_GAME),
    "scores": (contents.ScoreRow, _OF_ITS_ROUNDS),
    "drafts": (contents.DraftRow, f"{_OF_THE_GAME} ORDER BY rowid"),
    "receipts": (contents.ReceiptRow, _OF_THE_GAME),
    "round_photos": (contents.RoundPhotoRow, _OF_ITS_ROUNDS),
}


@dataclass(frozen=True)
class BackedUp:
    games: int
    decks: int
    damaged_games: int
    """They are left out."""


def save_backup(database: Database, path: Path) -> BackedUp:
    """Whole or not at all, and only if it opens again."""
    try:
        target, home = path.resolve(), database.path.resolve().parent
        if target == database.path.resolve() or target.parent == home / "decks":
            raise BackupError("that is where blitzcam keeps its own data")
        if target.exists() and not target.is_file():
            raise BackupError("it is not a file")
        with replacing(target) as partial:
            with partial.open("wb") as file:
                summary = _write(database, file)
            with open_backup(partial):
                return summary
    except (OSError, BackupError) as error:
        raise BackupError.about(f"{path}: the backup can't be written: {{cause}}.", error) from error


def _write(database: Database, file: IO[bytes]) -> BackedUp:
    with database.reading() as db:
        games = [row[0] for row in db.execute("SELECT id FROM games ORDER BY started_at, rowid")]
        spellings = [Spelling(**row) for row in db.execute("SELECT * FROM spellings")]
    written, damaged, decks = [], 0, taught.taught_decks()
    with ZipFile(file, "w") as archive:
        for game in games:
            # A transaction for each game, so that a round that is saved meanwhile doesn't wait for all of them.
            with database.reading() as db:
                try:
                    _write_game(archive, db, game)
                    written.append(game)
                except (RefusalError, ValidationError) as error:
                    damaged += getattr(error, "code", None) != "no-game"
        for number, deck in enumerate(decks):
            for picture, specimen in enumerate(deck.specimens):
                archive.writestr(contents.deck_member(number, picture), cv2.imencode(".png", specimen)[1].tobytes())
        listed = [Deck(name=deck.name, pictures=len(deck.specimens)) for deck in decks]
        manifest = Manifest(format=contents.FORMAT, games=written, decks=listed, spellings=spellings)
        archive.writestr(contents.MANIFEST, manifest.model_dump_json(), ZIP_DEFLATED)
    return BackedUp(len(written), len(decks), damaged)


def _write_game(archive: ZipFile, db: Connection, game: str) -> None:
    def select(table: str, model: type[contents.Row], where: str) -> list[dict[str, object]]:
        return [
            dict(row) for row in db.execute(f"SELECT {', '.join(model.model_fields)} FROM {table} WHERE {where}", at)
        ]

    store.load_game(db, game)
    at = {"game": game}
    reviews = db.execute(
        """SELECT id, CAST(review AS BLOB) FROM rounds WHERE game = :game AND review IS NOT NULL
        UNION ALL SELECT id, CAST(review AS BLOB) FROM drafts WHERE game = :game""",
        at,
    ).fetchall()
    rows = GameRows.model_validate(
        {
            "game": select("games", contents.GameRow, "id = :game")[0],
            **{table: select(table, model, where) for table, (model, where) in _TABLES.items()},
            "photos": [row[0] for row in db.execute("SELECT id FROM photos WHERE game = :game", at)],
            "reviews": [owner for owner, _ in reviews],
        }
    )
    archive.writestr(contents.game_member(game), rows.model_dump_json(), ZIP_DEFLATED)
    for owner, review in reviews:
        archive.writestr(contents.review_member(owner), review, ZIP_DEFLATED)
    for photo, jpeg in db.execute("SELECT id, jpeg FROM photos WHERE game = :game", at):
        archive.writestr(contents.photo_member(photo), jpeg)
