"""Games, players and rounds in the database. Each function is a step of its caller's transaction."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from sqlite3 import Connection

from blitzcam.game.errors import RulesError
from blitzcam.game.estimates import Estimates, outcome_of
from blitzcam.game.names import check_new_names
from blitzcam.game.pace import paces
from blitzcam.game.players import FEWEST_PLAYERS
from blitzcam.game.rounds import PlayerScore
from blitzcam.game.rules import PRINTED_RULES, Rules
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.state import Review
from blitzcam.service.storage.database import insert, new_id, new_stamp, now
from blitzcam.service.storage.loading import read_game
from blitzcam.service.storage.saved import Member, SavedGame, SavedRound

log = logging.getLogger(__name__)


def add_game(
    db: Connection,
    members: Sequence[Member],
    preset: str,
    target: int,
    rules: Rules = PRINTED_RULES,
    sample: bool = False,
) -> SavedGame:
    game = SavedGame(new_id(), now(), preset, target, sample, 1, tuple(members), rules=rules).checked()
    _check_new_names(game.members, ())
    insert(db, "games", id=game.id, started_at=game.started_at, preset=preset, target=target, sample=sample, revision=1)
    _write_setup(db, game)
    make_current(db, game.id)
    return game


def make_current(db: Connection, game: str) -> None:
    """By a count and not a time, since two changes can come within one second."""
    db.execute("UPDATE games SET last_played = (SELECT max(last_played) + 1 FROM games) WHERE id = ?", (game,))


def link_rematch(db: Connection, game: str, rematch: str) -> None:
    db.execute("UPDATE games SET rematch = ? WHERE id = ?", (rematch, game))
    touch(db, game)


def load_game(db: Connection, game: str) -> SavedGame:
    row = db.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone()
    if row is None:
        raise RefusalError(404, "no-game", f"No game has the id {game!r}.")
    return read_game(db, row)


def all_games(db: Connection, most: int | None = None, played_since: str = "") -> list[SavedGame]:
    """The newest first. A damaged one stays in the file, and hides no other."""
    rows = db.execute(
        """SELECT * FROM games WHERE started_at >= :since OR id IN (SELECT game FROM rounds WHERE saved_at >= :since)
        ORDER BY started_at DESC, rowid DESC""",
        {"since": played_since},
    )
    games: list[SavedGame] = []
    for row in rows.fetchall():
        if len(games) == most:
            break
        with suppress(RefusalError):
            games.append(read_game(db, row))
    return games


def delete_game(db: Connection, game: str) -> None:
    db.execute("DELETE FROM games WHERE id = ?", (game,))


def change_setup(db: Connection, game: SavedGame, members: Sequence[Member], target: int, rules: Rules) -> None:
    """Whoever leaves hands their deck back, and stays on the sheet only if they played a round."""
    scored = {player for saved in (*game.rounds, *(each.round for each in game.removed)) for player in saved.scores}
    given = {member.id for member in members}
    everyone = [*members, *(replace(member, status="left") for member in game.members if member.id not in given)]
    kept = [replace(member, deck=None) if member.status == "left" else member for member in everyone]
    kept = [member for member in kept if member.status != "left" or member.id in scored]
    changed = replace(game, members=tuple(kept), target=target, rules=rules, rounds=()).checked()
    _check_new_names(kept, game.members)
    _write_setup(db, changed)
    for gone in {member.id for member in game.members} - {member.id for member in kept}:
        db.execute("DELETE FROM players WHERE id = ?", (gone,))
    note_change(db, game.id, game.id)


def add_round(
    db: Connection,
    game: SavedGame,
    scores: Sequence[PlayerScore],
    review: Review | None = None,
    estimates: Estimates | None = None,
) -> str:
    """Returns its id. After an undo it gets the removed round's position, by which `removal` pairs the two."""
    seated, round_id = game.next_round(scores), new_id()
    last = db.execute("SELECT max(position) FROM rounds WHERE game = ? AND removed_at IS NULL", (game.id,)).fetchone()
    insert(db, "rounds", id=round_id, game=game.id, position=(last[0] or 0) + 1, saved_at=now(), revision=0)
    dealt = {member.id: member.blitz_pile for member in game.playing}
    change_round(db, game.id, round_id, seated, dealt, review, estimates)
    make_current(db, game.id)
    return round_id


def change_round(
    db: Connection,
    game: str,
    round_id: str,
    scores: Mapping[str, PlayerScore],
    blitz_piles: Mapping[str, int | None],
    review: Review | None,
    estimates: Estimates | None = None,
) -> None:
    """`scores`, `blitz_piles` and `estimates` are by member id, and replace all that the round had."""
    if len(scores) < FEWEST_PLAYERS:
        raise RulesError(f"A round has at least {FEWEST_PLAYERS} players.")
    db.execute(
        "UPDATE rounds SET review = ?, photos = ?, stamp = ?, revision = revision + 1 WHERE id = ?",
        (review and review.model_dump_json(), len(review.photos) if review else 0, new_stamp(), round_id),
    )
    db.execute("UPDATE rounds SET outcome = ? WHERE id = ?", (outcome_of(scores, estimates or {}), round_id))
    db.execute("DELETE FROM scores WHERE round = ?", (round_id,))
    plays = review.counted_plays().values() if review else ()
    timed = paces([(play.time, play.player) for play in plays if play.time is not None])
    for player, score in scores.items():
        counts = {"centre": score.centre, "blitz_left": score.blitz_left, "typed_points": score.typed_points}
        pace = asdict(timed[player]) if player in timed else {}
        own = (estimates or {}).get(player)
        insert(
            db,
            "scores",
            round=round_id,
            player=player,
            deck=score.deck,
            blitz_pile=blitz_piles[player],
            estimates=json.dumps(own, default=asdict) if own else None,
            **counts,
            **pace,
        )
    db.execute("DELETE FROM round_photos WHERE round = ?", (round_id,))
    db.executemany(
        "INSERT INTO round_photos SELECT ?, id FROM photos WHERE id = ?",
        [(round_id, photo) for photo in (review.pictures if review else ())],
    )
    note_change(db, game, round_id)


def find_round(game: SavedGame, round_id: str) -> SavedRound:
    for saved in game.rounds:
        if saved.id == round_id:
            return saved
    raise RefusalError(404, "no-round", "That round is no longer on the score sheet.")


def sweep(db: Connection, game: str) -> None:
    """Delete the photos that no round shows, unless a review is open, which can still undo the removal of one."""
    db.execute(
        """DELETE FROM photos WHERE game = :game AND id NOT IN (SELECT photo FROM round_photos)
        AND NOT EXISTS (SELECT 1 FROM drafts WHERE game = :game AND touched)""",
        {"game": game},
    )


def saved_review(db: Connection, round_id: str) -> Review | None:
    return stored_review(db.execute("SELECT review FROM rounds WHERE id = ?", (round_id,)).fetchone()[0])


def stored_review(text: str | None) -> Review | None:
    """None for a damaged one too. The scores are kept apart from it, so its round can do without."""
    try:
        return Review.model_validate_json(text) if text else None
    except ValueError:
        log.warning("A stored review is damaged, and is left out.")
        return None


def receipt(db: Connection, game: str, key: str) -> str | None:
    """What was stored under an idempotency key. It outlives its round, so a late retry can't undo an undo."""
    row = db.execute("SELECT content FROM receipts WHERE game = ? AND key = ?", (game, key)).fetchone()
    return str(row[0]) if row else None


def game_with_receipt(db: Connection, key: str) -> str | None:
    """For the key of a request that started a game."""
    row = db.execute("SELECT game FROM receipts WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else None


def add_receipt(db: Connection, game: str, key: str, content: str) -> None:
    insert(db, "receipts", game=game, key=key, content=content)


def note_change(db: Connection, game: str, changed: str) -> None:
    """Of a round, or of the game's set-up. By these, a restore tells a later copy of a game from one that parted."""
    add_receipt(db, game, f"change:{new_id()}", changed)
    touch(db, game)


def touch(db: Connection, game: str) -> None:
    db.execute("UPDATE games SET revision = revision + 1 WHERE id = ?", (game,))


def _check_new_names(members: Sequence[Member], before: Sequence[Member]) -> None:
    check_new_names("player", [member.name for member in members], {member.name for member in before})
    for team in {member.team for member in members if member.team}:
        check_new_names("team", [team])


def _write_setup(db: Connection, game: SavedGame) -> None:
    db.execute(
        """UPDATE games SET target = :target, blitz_bonus = :blitz_bonus, left_penalty = :left_penalty,
        fixed_rounds = :rounds, winner_extra = :winner_extra WHERE id = :id""",
        asdict(game.rules) | {"target": game.target, "id": game.id},
    )
    db.executemany(
        """INSERT INTO players
        VALUES (:id, :game, :seat, :name, :deck, :status, :head_start, :blitz_pile, :team, :never_negative)
        ON CONFLICT (id) DO UPDATE SET position = :seat, name = :name, deck = :deck, status = :status,
        head_start = :head_start, blitz_pile = :blitz_pile, team = :team, never_negative = :never_negative""",
        [asdict(member) | {"game": game.id, "seat": seat} for seat, member in enumerate(game.members)],
    )
