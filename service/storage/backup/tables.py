"""One game's way between the database and a backup's rows."""

from collections.abc import Callable
from sqlite3 import Connection

from pydantic import ValidationError

from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.backup import contents
from blitzcam.service.storage.backup.contents import GameRows
from blitzcam.service.storage.backup.copies import original, saved_drafts
from blitzcam.service.storage.database import insert, new_stamp

Fetch = Callable[[str], bytes]
"""Gives the review of a round or draft, or a photo, by its id."""

_OF_THE_GAME = "game = :game"
_OF_ITS_ROUNDS = "round IN (SELECT id FROM rounds WHERE game = :game)"
_TABLES: dict[str, tuple[type[contents.BackupRow], str]] = {
    "players": (contents.PlayerRow, _OF_THE_GAME),
    "rounds": (contents.RoundRow, _OF_THE_GAME),
    "scores": (contents.ScoreRow, _OF_ITS_ROUNDS),
    "drafts": (contents.DraftRow, f"{_OF_THE_GAME} ORDER BY rowid"),
    "receipts": (contents.ReceiptRow, _OF_THE_GAME),
    "round_photos": (contents.RoundPhotoRow, _OF_ITS_ROUNDS),
}
REVIEWS = """SELECT id, CAST(review AS BLOB) FROM rounds WHERE game = :game AND review IS NOT NULL
    UNION ALL SELECT id, CAST(review AS BLOB) FROM drafts WHERE game = :game"""


def game_ids(db: Connection) -> list[str]:
    """The oldest first."""
    return [row[0] for row in db.execute("SELECT id FROM games ORDER BY started_at, rowid")]


def select_game(db: Connection, game: str) -> GameRows | None:
    """None for one that is damaged or gone."""

    def select(table: str, model: type[contents.BackupRow], where: str) -> list[dict[str, object]]:
        rows = db.execute(f"SELECT {', '.join(model.model_fields)} FROM {table} WHERE {where}", at)
        return list(map(dict, rows))

    at = {"game": game}
    try:
        store.load_game(db, game)
        return GameRows.model_validate(
            {
                "game": select("games", contents.GameRow, "id = :game")[0],
                **{table: select(table, model, where) for table, (model, where) in _TABLES.items()},
                "photos": [row[0] for row in db.execute("SELECT id FROM photos WHERE game = :game", at)],
                "reviews": [row[0] for row in db.execute(f"SELECT id FROM ({REVIEWS})", at)],
            }
        )
    except (RefusalError, ValidationError):
        return None


def insert_game(db: Connection, rows: GameRows, review: Fetch, photo: Fetch) -> None:
    """Without its rematch, which may not be there yet."""
    insert(db, "games", **dict(rows.game, rematch=None))
    _insert_parts(db, rows, review, photo)


def update_game(db: Connection, here: GameRows, later: GameRows, review: Fetch, photo: Fetch) -> None:
    """Make a game what its later copy is, but keep the rounds that are being entered here."""
    game, saved, rounds = here.game.id, saved_drafts(later), {row.id for row in later.rounds}
    theirs = {draft.id: draft.revision for draft in later.drafts if draft.touched}
    kept = [
        dict(draft)
        for draft in db.execute("SELECT * FROM drafts WHERE game = ? ORDER BY rowid", (game,)).fetchall()
        if original(draft["id"]) not in saved
        and draft["revision"] > theirs.get(draft["id"], 0)
        and (draft["round"] is None or (draft["round"] in rounds and draft["touched"] == drafts.Touched.UNSAVED))
    ]
    for table in "drafts", "rounds", "players":
        db.execute(f"DELETE FROM {table} WHERE game = ?", (game,))
    setup = later.game.model_dump(exclude={"id", "rematch"})
    setup["revision"] = max(later.game.revision, here.game.revision + 1)
    db.execute(f"UPDATE games SET {', '.join(f'{name} = ?' for name in setup)} WHERE id = ?", (*setup.values(), game))
    there = {*here.photos, *(receipt.key for receipt in here.receipts), *(draft["id"] for draft in kept)}
    missing = {
        "photos": [each for each in later.photos if each not in there],
        "receipts": [each for each in later.receipts if each.key not in there],
        "drafts": [each for each in later.drafts if each.id not in there],
    }
    _insert_parts(db, later.model_copy(update=missing), review, photo)
    for draft in kept:
        insert(db, "drafts", **draft)
    drafts.reseat(db, store.load_game(db, game))
    store.sweep(db, game)


def _insert_parts(db: Connection, rows: GameRows, review: Fetch, photo: Fetch) -> None:
    def review_text(owner: str) -> str | None:
        return review(owner).decode(errors="replace") if owner in reviewed else None

    game, reviewed = rows.game.id, set(rows.reviews)
    for player in rows.players:
        insert(db, "players", **dict(player), game=game)
    for played in rows.rounds:
        insert(db, "rounds", **dict(played), game=game, stamp=new_stamp(), review=review_text(played.id))
    for draft in rows.drafts:
        # An untouched one holds nothing, and two copies of the game would fill it with different rounds.
        if draft.touched:
            insert(db, "drafts", **dict(draft), game=game, review=review_text(draft.id))
    for receipt in rows.receipts:
        insert(db, "receipts", **dict(receipt), game=game)
    for each in rows.photos:
        insert(db, "photos", id=each, game=game, jpeg=photo(each))
    for table in "scores", "round_photos":
        for row in getattr(rows, table):
            insert(db, table, **dict(row))
