"""From the database's rows to a `SavedGame`. SQLite notices damage to its structure, but not to the values in it."""

import json
import logging
from dataclasses import replace
from functools import lru_cache
from sqlite3 import Connection, Row

from pydantic import TypeAdapter

from blitzcam.game.errors import RulesError
from blitzcam.game.rounds import check_score
from blitzcam.game.rules import LARGEST_BLITZ_PILE_CARDS, Rules
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.state import MOST_CARDS
from blitzcam.service.storage.saved import Member, RemovedRound, SavedGame, SavedRound

log = logging.getLogger(__name__)

CACHED_GAMES = 64
"""More than the first screen and the tables of one evening show together."""

_GAME = TypeAdapter(SavedGame)
_ROUND = TypeAdapter(SavedRound)
_REMOVED = TypeAdapter(RemovedRound)


def read_game(db: Connection, row: Row) -> SavedGame:
    try:
        saved = _without_rounds(db, row)
        saved = replace(saved, rounds=_rounds(db, saved), removed=_removed_rounds(db, saved))
        _ = saved.game
    except (ValueError, TypeError, RecursionError, RulesError) as error:
        log.warning("The stored game %r is damaged, and is left out.", row["id"])
        raise RefusalError(503, "damaged", "This game is damaged on disk, and can't be read.") from error
    return saved


def _without_rounds(db: Connection, row: Row) -> SavedGame:
    members = db.execute("SELECT * FROM players WHERE game = ? ORDER BY position", (row["id"],))
    drafts = db.execute(
        """SELECT round FROM drafts LEFT JOIN rounds ON rounds.id = round
        WHERE drafts.game = ? AND touched = 1 AND removed_at IS NULL""",
        (row["id"],),
    )
    parts = {
        "members": [dict(member) for member in members],
        "unsaved": [draft[0] for draft in drafts],
        "rules": {
            "blitz_bonus": row["blitz_bonus"],
            "left_penalty": row["left_penalty"],
            "rounds": row["fixed_rounds"],
            "winner_extra": row["winner_extra"],
        },
    }
    return _GAME.validate_python(dict(row) | parts)


@lru_cache(CACHED_GAMES)
def _rounds_by_stamp(members: tuple[Member, ...], rules: Rules) -> dict[int, SavedRound]:
    """Keeps a long game from being read anew at every request.

    A round's stamp is drawn at random whenever its scores are written, so no entry can go stale: not by a rollback,
    and not by another process.
    """
    return {}


def _rounds(db: Connection, game: SavedGame) -> tuple[SavedRound, ...]:
    known = _rounds_by_stamp(game.members, game.rules)
    rows = db.execute("SELECT stamp FROM rounds WHERE game = ? AND removed_at IS NULL ORDER BY position", (game.id,))
    stamps = [row[0] for row in rows]
    for stamp in set(stamps) - known.keys():
        row = db.execute("SELECT id, saved_at, revision, photos FROM rounds WHERE stamp = ?", (stamp,)).fetchone()
        known[stamp] = _round(db, game, row)
    return tuple([known[stamp] for stamp in stamps])


def _removed_rounds(db: Connection, game: SavedGame) -> tuple[RemovedRound, ...]:
    rows = db.execute(
        """SELECT id, saved_at, revision, photos, removed_as AS number, removed_at FROM rounds
        WHERE game = ? AND removed_at IS NOT NULL ORDER BY position, removed_at""",
        (game.id,),
    )
    return tuple(_REMOVED.validate_python(dict(row) | {"round": _round(db, game, row)}) for row in rows.fetchall())


def _round(db: Connection, game: SavedGame, row: Row) -> SavedRound:
    stored = {
        score["player"]: dict(score) for score in db.execute("SELECT * FROM scores WHERE round = ?", (row["id"],))
    }
    scores = {
        member.id: stored[member.id]
        | {"name": member.name, "rules": game.rules, "never_negative": member.never_negative}
        for member in game.members
        if member.id in stored
    }
    paces = {player: score for player, score in scores.items() if score["longest_run"]}
    dealt = {player: score["blitz_pile"] for player, score in scores.items()}
    estimates = {player: json.loads(text) for player in scores if (text := stored[player]["estimates"])}
    parts = {"scores": scores, "paces": paces, "blitz_piles": dealt, "estimates": estimates, "points": ()}
    saved = _ROUND.validate_python(dict(row) | parts)
    for player, part in saved.provisional:
        estimate = saved.estimates[player][part]
        if not 0 <= estimate.least <= getattr(saved.scores[player], part) <= estimate.most <= MOST_CARDS:
            raise ValueError("A provisional number is outside its range.")
    for score in saved.scores.values():
        # The rules and the size of a Blitz Pile may have been changed since.
        check_score(replace(score, typed_points=None) if score.typed_points else score, LARGEST_BLITZ_PILE_CARDS)
    return replace(
        saved, points=tuple(saved.scores[each.id].points if each.id in scores else 0 for each in game.members)
    )
