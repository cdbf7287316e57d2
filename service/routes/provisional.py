"""The page's routes that settle provisional numbers, and say how far the camera can be trusted."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from blitzcam.game.estimates import Part
from blitzcam.service.review.state import Count, Id
from blitzcam.service.routes.dependencies import TheDatabase
from blitzcam.service.routes.schemas import SheetOut, sheet_out
from blitzcam.service.storage import settling, store
from blitzcam.service.storage.trust import Trust, trust

router = APIRouter()


class Answer(BaseModel):
    round: Id
    player: Id
    part: Part
    answer: Count | Literal["too-late", "stands"] = Field(
        description="The cards as counted. `too-late` keeps the mark, and `stands` accepts the number uncounted."
    )


class Answers(BaseModel):
    answers: list[Answer] = Field(max_length=1000)


@router.get("/trust")
def get_trust(database: TheDatabase) -> Trust:
    with database.reading() as db:
        return trust(db)


@router.post("/games/{game}/answers")
def answer(game: str, given: Answers, database: TheDatabase) -> SheetOut:
    """All of them, or none. Safe to send again."""
    with database.writing() as db:
        for each in given.answers:
            number = game, each.round, each.player, each.part
            if each.answer == "too-late":
                settling.too_late(db, *number)
            elif each.answer == "stands":
                settling.let_stand(db, *number)
            else:
                settling.answer(db, *number, each.answer)
        return sheet_out(store.load_game(db, game))
