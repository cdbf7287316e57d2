"""Games, players and rounds in the database. Each function is a step of its caller's transaction."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from sqlite3 import Connection, Row

from blitzcam.game.rounds import PlayerScore
from blitzcam.service.database import new_id, now
from blitzcam.service.refusals import RefusalError
from blitzcam.service.review import Review
from blitzcam.service.sheet import Member, SavedRound, Sheet

RESTORABLE_FOR = timedelta(hours=1)


def add_game(db: Connection, members: Sequence[Member], preset: str, target: int, sample: bool = False) -> Sheet:
    sheet = Sheet(new_id(), now(), preset, target, sample, revision=1, members=tuple(members)).checked()
    db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, 1)", (sheet.id, sheet.started_at, preset, target, sample))
    _write_members(db, sheet)
    return sheet


def load_game(db: Connection, game: str) -> Sheet:
    row = db.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone()
    if row is None:
        raise RefusalError(404, "no-game", f"No game has the id {game!r}.")
    return _sheet(db, row)


def all_games(db: Connection) -> list[Sheet]:
    """The newest first."""
    return [_sheet(db, row) for row in db.execute("SELECT * FROM games ORDER BY rowid DESC").fetchall()]


def delete_game(db: Connection, game: str) -> None:
    db.execute("DELETE FROM games WHERE id = ?", (game,))


def change_setup(db: Connection, sheet: Sheet, members: Sequence[Member], target: int) -> None:
    """Whoever leaves hands their deck back, and stays on the sheet only if they played a round."""
    scored = {
        row[0] for row in db.execute("SELECT player FROM scores JOIN rounds ON id = round WHERE game = ?", (sheet.id,))
    }
    given = {member.id for member in members}
    everyone = [*members, *(replace(member, status="left") for member in sheet.members if member.id not in given)]
    kept = [replace(member, deck=None) if member.status == "left" else member for member in everyone]
    kept = [member for member in kept if member.status != "left" or member.id in scored]
    _write_members(db, replace(sheet, members=tuple(kept), target=target, rounds=()).checked())
    for gone in {member.id for member in sheet.members} - {member.id for member in kept}:
        db.execute("DELETE FROM players WHERE id = ?", (gone,))
    db.execute("UPDATE games SET target = ? WHERE id = ?", (target, sheet.id))
    touch(db, sheet.id)


def add_round(db: Connection, sheet: Sheet, scores: Sequence[PlayerScore], review: Review | None = None) -> None:
    seated, round_id = sheet.next_round(scores), new_id()
    position = db.execute("SELECT coalesce(max(position), 0) + 1 FROM rounds WHERE game = ?", (sheet.id,)).fetchone()[0]
    db.execute(
        "INSERT INTO rounds VALUES (?, ?, ?, ?, NULL, 1, ?)",
        (round_id, sheet.id, position, now(), review.model_dump_json() if review else None),
    )
    _write_scores(db, round_id, seated)
    touch(db, sheet.id)


def change_round(db: Connection, game: str, round_id: str, scores: Mapping[str, PlayerScore], review: Review) -> None:
    db.execute(
        "UPDATE rounds SET review = ?, revision = revision + 1 WHERE id = ?", (review.model_dump_json(), round_id)
    )
    _write_scores(db, round_id, scores)
    touch(db, game)


def find_round(sheet: Sheet, round_id: str) -> SavedRound:
    for saved in sheet.rounds:
        if saved.id == round_id:
            return saved
    raise RefusalError(404, "no-round", "That round is no longer on the score sheet.")


def remove_round(db: Connection, sheet: Sheet, round_id: str, revision: int) -> None:
    """Take a round off the sheet. It can be put back for a while, in case the tap was a slip."""
    if find_round(sheet, round_id).revision != revision:
        raise RefusalError(409, "changed-elsewhere", "That round was just changed on another device. Look at it again.")
    db.execute("UPDATE rounds SET removed_at = ? WHERE id = ?", (now(), round_id))
    db.execute("DELETE FROM drafts WHERE round = ?", (round_id,))
    touch(db, sheet.id)


def restore_round(db: Connection, game: str, round_id: str) -> None:
    if not db.execute("UPDATE rounds SET removed_at = NULL WHERE id = ? AND game = ?", (round_id, game)).rowcount:
        raise RefusalError(404, "no-round", "That round can no longer be put back.")
    touch(db, game)


def sweep(db: Connection) -> None:
    """Delete the rounds that were removed a while ago, and the photos that nothing shows."""
    before = (datetime.now(UTC) - RESTORABLE_FOR).isoformat(timespec="seconds")
    db.execute("DELETE FROM rounds WHERE removed_at < ?", (before,))
    # A review that is still open can undo the removal of a photo.
    db.execute(
        """DELETE FROM photos WHERE game NOT IN (SELECT game FROM drafts WHERE touched) AND NOT EXISTS (
            SELECT 1 FROM rounds, json_each(review, '$.photos') WHERE game = photos.game AND key = photos.id)
        AND photos.id NOT IN (SELECT atom FROM rounds, json_tree(review, '$.plays') WHERE json_tree.type = 'text')"""
    )


def saved_review(db: Connection, round_id: str) -> Review | None:
    text = db.execute("SELECT review FROM rounds WHERE id = ?", (round_id,)).fetchone()[0]
    return Review.model_validate_json(text) if text else None


def receipt(db: Connection, game: str, key: str) -> str | None:
    """What was stored under an idempotency key. It outlives its round, so a late retry can't undo an undo."""
    row = db.execute("SELECT content FROM receipts WHERE game = ? AND key = ?", (game, key)).fetchone()
    return str(row[0]) if row else None


def add_receipt(db: Connection, game: str, key: str, content: str) -> None:
    db.execute("INSERT INTO receipts VALUES (?, ?, ?)", (game, key, content))


def touch(db: Connection, game: str) -> None:
    db.execute("UPDATE games SET revision = revision + 1 WHERE id = ?", (game,))


def _write_members(db: Connection, sheet: Sheet) -> None:
    db.executemany(
        """INSERT INTO players VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
        position = excluded.position, name = excluded.name, deck = excluded.deck, status = excluded.status""",
        [(each.id, sheet.id, seat, each.name, each.deck, each.status) for seat, each in enumerate(sheet.members)],
    )


def _write_scores(db: Connection, round_id: str, scores: Mapping[str, PlayerScore]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?, ?)",
        [(round_id, player, score.deck, score.centre, score.blitz_left) for player, score in scores.items()],
    )


def _sheet(db: Connection, row: Row) -> Sheet:
    game = (row["id"],)
    members = db.execute("SELECT id, name, deck, status FROM players WHERE game = ? ORDER BY position", game)
    rounds = db.execute(
        """SELECT id, saved_at, revision, json_extract(review, '$.photos') AS photos FROM rounds
        WHERE game = ? AND removed_at IS NULL ORDER BY position""",
        game,
    )
    return Sheet(
        id=row["id"],
        started_at=row["started_at"],
        preset=row["preset"],
        target=row["target"],
        sample=bool(row["sample"]),
        revision=row["revision"],
        members=tuple(Member(*member) for member in members),
        rounds=tuple(_saved_round(db, saved) for saved in rounds.fetchall()),
        unsaved=tuple(draft[0] for draft in db.execute("SELECT round FROM drafts WHERE game = ? AND touched", game)),
    )


def _saved_round(db: Connection, row: Row) -> SavedRound:
    scores = db.execute(
        """SELECT player, name, scores.deck, centre, blitz_left FROM scores JOIN players ON id = player
        WHERE round = ? ORDER BY position""",
        (row["id"],),
    )
    by_player = {player: PlayerScore(*score) for player, *score in scores}
    return SavedRound(row["id"], row["saved_at"], row["revision"], by_player, len(json.loads(row["photos"] or "{}")))
