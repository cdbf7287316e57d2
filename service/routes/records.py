"""The page's routes for the regular players, their records and their handicaps."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from blitzcam.game.games import Game
from blitzcam.game.handicap import head_starts
from blitzcam.service.routes.dependencies import TheDatabase
from blitzcam.service.routes.schemas import Name, NewGame, NewPlayer
from blitzcam.service.storage import regulars, store
from blitzcam.service.storage.records import Record, latest_points, records
from blitzcam.service.storage.regulars import Regular, Spellings

HANDICAP_GAMES = 50
"""Some months of games nights. Older form says little."""
LATEST_TIME_S = 2**33
"""In the 23rd century, and within what every system's clock functions take."""

router = APIRouter()


class Merge(BaseModel):
    spelling: Name
    into: Name


class PlannedPlayer(NewPlayer):
    id: Name | None = Field(default=None, description="Of someone who is in the game already.")


class PlannedGame(NewGame):
    players: Sequence[PlannedPlayer] = Field(max_length=100)
    game: Name | None = Field(default=None, description="The game, if it has begun.")


@router.get("/records")
def list_records(
    database: TheDatabase, since: Annotated[int, Query(ge=0, le=LATEST_TIME_S, description="In Unix time.")] = 0
) -> list[Record]:
    """Over the games that were played in since then. The page knows the time zone, and so when tonight began."""
    with database.reading() as db:
        games = store.all_games(db, played_since=datetime.fromtimestamp(since, UTC).isoformat())
        spellings = Spellings(db)
    return records(games, spellings)


@router.get("/regulars")
def list_regulars(database: TheDatabase) -> list[Regular]:
    with database.reading() as db:
        return regulars.regulars(db)


@router.post("/spellings", status_code=204)
def merge_spellings(merge: Merge, database: TheDatabase) -> None:
    with database.writing() as db:
        regulars.merge(db, merge.spelling, merge.into)


@router.delete("/spellings", status_code=204)
def separate_spelling(spelling: Name, database: TheDatabase) -> None:
    with database.writing() as db:
        regulars.separate(db, spelling)


@router.post("/handicap")
def offer_handicap(planned: PlannedGame, database: TheDatabase) -> tuple[int, ...]:
    """A head start for each player. Nothing is stored."""
    players = tuple(player.member(deck=None).player for player in planned.players)
    with database.reading() as db:
        games, spellings = store.all_games(db, HANDICAP_GAMES), Spellings(db)
        played = store.load_game(db, planned.game).rounds if planned.game else ()
    points = [{player: score.points for player, score in each.scores.items()} for each in played]
    rounds = tuple(tuple(each.get(player.id or "", 0) for player in planned.players) for each in points)
    game = Game(players, planned.points_to_win, rounds, planned.house_rules)
    return head_starts(game, latest_points(games, spellings, game))
