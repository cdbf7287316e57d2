"""The page's routes for the list of games, the set-up of a game, and its saved rounds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from blitzcam.decks import known_decks
from blitzcam.game.errors import RulesError
from blitzcam.game.rules import Rules
from blitzcam.sample import SAMPLE_PLAYERS
from blitzcam.service.errors import RefusalError
from blitzcam.service.routes.dependencies import TheDatabase
from blitzcam.service.routes.games import IdempotencyKey, start_once
from blitzcam.service.routes.schemas import (
    Name,
    NewGame,
    NewPlayer,
    NewRules,
    Number,
    SheetOut,
    full_deck_names,
    sheet_out,
)
from blitzcam.service.routes.spreadsheet import COLUMNS, CsvResponse, Locale, download_headers, sheet_csv
from blitzcam.service.storage import drafts, removal, store
from blitzcam.service.storage.current import current_game, next_game, resume_if_unfinished
from blitzcam.service.storage.database import new_id
from blitzcam.service.storage.saved import Member, SavedGame, Status

router = APIRouter()


class ChangedPlayer(NewPlayer):
    id: Name | None = Field(default=None, description="Null for someone who joins.")
    status: Status = "playing"


class GameSetup(BaseModel):
    players: list[ChangedPlayer] = Field(max_length=100)
    target: Number
    rules: NewRules | None = Field(default=None, description="Null leaves them as they are.")

    def rules_or(self, kept: Rules) -> Rules:
        return Rules(**dict(self.rules)) if self.rules else kept


class SetupChange(BaseModel):
    was: GameSetup = Field(description="As this device last saw it.")
    now: GameSetup


class Restoring(BaseModel):
    seen: list[Name | None] = Field(default=[], description="The `successors` that the players have been asked about.")
    instead_of: Name | None = Field(default=None, description="One of them, which is removed in its turn.")


class RestoredRound(BaseModel):
    successors: list[str | None] = Field(
        description="Empty if the round is back. Otherwise the rounds that may be the same one entered again; "
        "null is the unsaved next round."
    )
    sheet: SheetOut


@router.get("/games")
def list_games(database: TheDatabase, most: Annotated[int | None, Query(ge=1)] = None) -> list[SheetOut]:
    """The newest first."""
    with database.reading() as db:
        games = store.all_games(db, most)
    return [sheet_out(saved) for saved in games]


@router.get("/current-game")
def get_current_game(database: TheDatabase, shown: Name | None = None) -> SheetOut | None:
    """The game that is being played now, for a device that shows the game `shown`, which may have been deleted."""
    with database.reading() as db:
        saved = current_game(db, shown)
    return sheet_out(saved) if saved else None


@router.post("/games", status_code=201)
def start_next_game(game: NewGame, database: TheDatabase, idempotency_key: IdempotencyKey = None) -> SheetOut:
    return sheet_out(start_once(database, game, idempotency_key))


@router.post("/sample-game", status_code=201)
def start_sample_game(database: TheDatabase, idempotency_key: IdempotencyKey = None) -> SheetOut:
    game = NewGame(players=[NewPlayer(name=name, deck=deck) for name, deck in SAMPLE_PLAYERS.items()])
    return sheet_out(start_once(database, game, idempotency_key, sample=True))


@router.post("/games/{game}/rematch")
def start_rematch(game: str, database: TheDatabase) -> SheetOut:
    """The same players and rules again. While that game is being played, asking again gives the same one."""
    known = known_decks()
    with database.writing() as db:
        last = store.load_game(db, game)
        members = [
            replace(member, id=new_id(), deck=member.deck if member.deck in known else None, status="playing")
            for member in last.members
            if member.status != "left"
        ]
        begun = next_game(db, last) or store.add_game(db, members, last.preset, last.target, last.rules, last.sample)
        store.link_rematch(db, game, begun.id)
        store.make_current(db, begun.id)
        return sheet_out(begun)


@router.get("/games/{game}")
def get_sheet(game: str, database: TheDatabase) -> SheetOut:
    with database.reading() as db:
        return sheet_out(store.load_game(db, game))


@router.get("/games/{game}/sheet.csv", response_class=CsvResponse)
def export_in_the_pages_words(
    game: str,
    database: TheDatabase,
    delimiter: Literal[",", ";"],
    heading: Annotated[list[Name], Query(min_length=len(COLUMNS), max_length=len(COLUMNS))],
    deck: Annotated[Sequence[Name], Query(description="A deck and what to call it, as `green-pump=Grønn pumpe`.")] = (),
) -> Response:
    with database.reading() as db:
        saved = store.load_game(db, game)
    locale = Locale(delimiter, heading, dict(each.partition("=")[::2] for each in deck))
    return CsvResponse(sheet_csv(saved, locale), headers=download_headers(saved, "csv"))


@router.delete("/games/{game}", status_code=204)
def delete_game(game: str, database: TheDatabase) -> None:
    with database.writing() as db:
        store.delete_game(db, store.load_game(db, game).id)


@router.put("/games/{game}/setup")
def change_setup(game: str, change: SetupChange, database: TheDatabase) -> SheetOut:
    known, was, now = known_decks(), change.was, change.now
    with database.writing() as db:
        saved = store.load_game(db, game)
        seen = tuple(player.member(player.deck, player.id, player.status) for player in was.players)
        if (seen, was.target, was.rules_or(saved.rules)) != (saved.members, saved.target, saved.rules):
            raise RefusalError(409, "changed-elsewhere", "The players were just changed on another device.")
        store.change_setup(db, saved, _members(saved, now.players, known), now.target, now.rules_or(saved.rules))
        saved = resume_if_unfinished(db, game)
        drafts.reseat(db, saved)
        return sheet_out(saved)


@router.delete("/games/{game}/rounds/{round_id}")
def remove_round(game: str, round_id: str, revision: int, database: TheDatabase) -> SheetOut:
    with database.writing() as db:
        removal.remove_round(db, store.load_game(db, game), round_id, revision)
        return sheet_out(resume_if_unfinished(db, game))


@router.post("/games/{game}/rounds/{round_id}/restore")
def restore_round(game: str, round_id: str, database: TheDatabase, restoring: Restoring | None = None) -> RestoredRound:
    answer = restoring or Restoring()
    with database.writing() as db:
        saved = store.load_game(db, game)
        successors = removal.successors(db, saved, round_id)
        if not set(successors) <= set(answer.seen):
            return RestoredRound(successors=successors, sheet=sheet_out(saved))
        removal.restore_round(db, saved, round_id, answer.instead_of)
        return RestoredRound(successors=[], sheet=sheet_out(resume_if_unfinished(db, game)))


@router.delete("/games/{game}/removed/{round_id}", status_code=204)
def erase_round(game: str, round_id: str, database: TheDatabase) -> None:
    with database.writing() as db:
        removal.erase_round(db, store.load_game(db, game), round_id)


def _members(saved: SavedGame, players: list[ChangedPlayer], known: tuple[str, ...]) -> list[Member]:
    ids = [player.id for player in players if player.id]
    if len(set(ids)) < len(ids) or not set(ids) <= {member.id for member in saved.members}:
        raise RulesError("Each player's id must be one of this game's, and be given once.")
    # A taught deck that has since been removed stays with the player who has it.
    held = [member.deck for member in saved.members if member.deck and member.deck not in known]
    decks = full_deck_names(players, (*known, *held))
    return [player.member(deck, player.id, player.status) for player, deck in zip(players, decks, strict=True)]
