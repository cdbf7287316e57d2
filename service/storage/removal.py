"""Taking rounds off the sheet and putting them back.

A removed round is kept, with any correction that waits, until it is erased or its game is.
"""

from sqlite3 import Connection

from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import store
from blitzcam.service.storage.database import now
from blitzcam.service.storage.saved import SavedGame


def remove_round(db: Connection, game: SavedGame, round_id: str, revision: int) -> None:
    """Doing it twice is the same as once."""
    if any((each.round.id, each.round.revision) == (round_id, revision) for each in game.removed):
        return
    saved = store.find_round(game, round_id)
    if saved.revision != revision:
        raise RefusalError(409, "changed-elsewhere", "That round was just changed on another device. Look at it again.")
    number = game.rounds.index(saved) + 1
    db.execute("UPDATE rounds SET removed_at = ?, removed_as = ? WHERE id = ?", (now(), number, round_id))
    store.note_change(db, game.id, round_id)


def successors(db: Connection, game: SavedGame, round_id: str) -> list[str | None]:
    """The rounds that may be this removed one entered again, the likeliest first. None is an unsaved next round."""
    removed = next((each for each in game.removed if each.round.id == round_id), None)
    if removed is None:
        return []
    in_its_place = db.execute(
        """SELECT id FROM rounds WHERE game = ? AND removed_at IS NULL
        AND position = (SELECT position FROM rounds WHERE id = ?)""",
        (game.id, round_id),
    )
    later = [saved for saved in game.rounds if saved.saved_at > removed.removed_at]
    alike = [
        saved for saved in game.rounds if saved.scores == removed.round.scores and saved.saved_at >= removed.removed_at
    ]
    found: list[str | None] = [row[0] for row in in_its_place] + [saved.id for saved in (*alike, *later)]
    return list(dict.fromkeys(found + [None] * (None in game.unsaved)))


def restore_round(db: Connection, game: SavedGame, round_id: str, instead_of: str | None = None) -> None:
    """Doing it twice is the same as once."""
    if any(saved.id == round_id for saved in game.rounds):
        return
    position = _position_of_removed(db, game, round_id)
    if instead_of:
        remove_round(db, game, instead_of, store.find_round(game, instead_of).revision)
    at = {"game": game.id, "position": position, "round": round_id}
    if db.execute(
        "SELECT 1 FROM rounds WHERE game = :game AND position = :position AND removed_at IS NULL", at
    ).fetchone():
        db.execute("UPDATE rounds SET position = position + 1 WHERE game = :game AND position >= :position", at)
    db.execute("UPDATE rounds SET removed_at = NULL, position = :position WHERE id = :round", at)
    store.note_change(db, game.id, round_id)


def erase_round(db: Connection, game: SavedGame, round_id: str) -> None:
    _position_of_removed(db, game, round_id)
    db.execute("DELETE FROM rounds WHERE id = ?", (round_id,))
    store.touch(db, game.id)
    store.sweep(db, game.id)


def _position_of_removed(db: Connection, game: SavedGame, round_id: str) -> int:
    row = db.execute(
        "SELECT position FROM rounds WHERE id = ? AND game = ? AND removed_at IS NOT NULL", (round_id, game.id)
    ).fetchone()
    if row is None:
        raise RefusalError(404, "no-round", "That is not one of this game's removed rounds.")
    return int(row[0])
