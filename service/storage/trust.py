"""How the camera has done at this table, over all its games."""

from dataclasses import dataclass
from sqlite3 import Connection


@dataclass(frozen=True)
class Trust:
    checked: int = 0
    """Rounds."""
    right: int = 0
    is_lost: bool = False
    """A sure number has proved wrong, and no later round has been found right."""


def trust(db: Connection) -> Trust:
    rows = db.execute(
        """SELECT outcome FROM rounds JOIN games ON games.id = game
        WHERE outcome IS NOT NULL AND removed_at IS NULL AND NOT sample ORDER BY saved_at, rounds.rowid"""
    )
    outcomes = [row[0] for row in rows]
    last = next((outcome for outcome in reversed(outcomes) if outcome != "wrong"), None)
    return Trust(len(outcomes), outcomes.count("right"), last == "sure-and-wrong")
