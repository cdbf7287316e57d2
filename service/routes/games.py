"""The public routes that keep score."""

import json
from hashlib import sha256
from typing import Annotated

from fastapi import APIRouter, Header, Response

from blitzcam.decks import known_decks
from blitzcam.game.names import name_key
from blitzcam.game.rounds import PlayerScore
from blitzcam.service.errors import RefusalError
from blitzcam.service.routes.dependencies import TheDatabase
from blitzcam.service.routes.schemas import GameOut, NewGame, NewRound, game_json, game_out
from blitzcam.service.routes.spreadsheet import CsvResponse, download_headers, sheet_csv
from blitzcam.service.storage import store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.saved import SavedGame

router = APIRouter(prefix="/api/games", tags=["games"])

IdempotencyKey = Annotated[str | None, Header(max_length=500)]


def start_once(database: Database, game: NewGame, idempotency_key: str | None, sample: bool = False) -> SavedGame:
    members, key = game.members(known_decks()), f"start:{idempotency_key}"
    content = sha256(json.dumps(game.model_dump()).encode()).hexdigest()
    with database.writing() as db:
        if idempotency_key and (earlier := store.game_with_receipt(db, key)):
            if store.receipt(db, earlier, key) != content:
                raise RefusalError(409, "key-reused", "That Idempotency-Key was already used for another game.")
            return store.load_game(db, earlier)
        started = store.add_game(db, members, game.preset, game.points_to_win, game.house_rules, sample)
        if idempotency_key:
            store.add_receipt(db, started.id, key, content)
        return started


@router.post("", status_code=201)
def start_game(game: NewGame, database: TheDatabase, idempotency_key: IdempotencyKey = None) -> GameOut:
    """Sent again with the same `Idempotency-Key`, it answers with the game that it started the first time."""
    return game_out(start_once(database, game, idempotency_key))


@router.get("/{game}")
def get_game(game: str, database: TheDatabase) -> GameOut:
    with database.reading() as db:
        return game_out(store.load_game(db, game))


@router.post("/{game}/rounds", status_code=201, response_model=GameOut)
def add_round(game: str, played: NewRound, database: TheDatabase, idempotency_key: IdempotencyKey = None) -> Response:
    """The round is on disk before the answer. Sent again with the same `Idempotency-Key`, it is stored once."""
    scores = [PlayerScore(score.name, None, score.centre, score.blitz_left) for score in played.scores]
    content = json.dumps(sorted((name_key(score.name), score.centre, score.blitz_left) for score in scores))
    key = f"header:{idempotency_key}"
    with database.writing() as db:
        saved = store.load_game(db, game)
        earlier = store.receipt(db, game, key) if idempotency_key else None
        if earlier is None:
            store.add_round(db, saved, scores)
            if idempotency_key:
                store.add_receipt(db, game, key, content)
        elif earlier != content:
            raise RefusalError(409, "key-reused", "That Idempotency-Key was already used for other scores.")
        return Response(game_json(store.load_game(db, game)), 201, media_type="application/json")


@router.get("/{game}/export.csv", response_class=CsvResponse)
def export_csv(game: str, database: TheDatabase) -> Response:
    with database.reading() as db:
        saved = store.load_game(db, game)
    return CsvResponse(sheet_csv(saved), headers=download_headers(saved, "csv"))


@router.get("/{game}/export.json")
def export_json(game: str, database: TheDatabase, response: Response) -> GameOut:
    """The game, as a download."""
    with database.reading() as db:
        saved = store.load_game(db, game)
    response.headers.update(download_headers(saved, "json"))
    return game_out(saved)
