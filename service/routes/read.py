"""The public routes that read a photo, and say whether one can be read."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from blitzcam.as_json import table_json
from blitzcam.game.cards import Colour, Side
from blitzcam.game.doubts import Point
from blitzcam.photos import read_picture
from blitzcam.service.errors import Problem
from blitzcam.service.review.reading import upload_name
from blitzcam.service.routes.dependencies import TheQueue
from blitzcam.vision.io.picture import open_picture

router = APIRouter(prefix="/api", tags=["photos"], responses={503: {"model": Problem}})


class Health(BaseModel):
    status: Literal["ok"]


class AsPrinted(BaseModel):
    """A field that the command line gains appears here too."""

    model_config = ConfigDict(extra="allow")


class CardOut(AsPrinted):
    at: Point
    corners: list[Point]
    side: Side
    colour: Colour | None
    number: int | None
    deck: str | None
    confidence: float


class PileOut(AsPrinted):
    colour: Colour | None
    height: int
    card: int = Field(description="The index of its top card.")


class WarningOut(AsPrinted):
    code: str
    message: str
    cards: list[int]
    places: list[Point]
    needs_review: bool


class TableOut(AsPrinted):
    """What `blitzcam read --json` prints."""

    photo: str
    size: Point
    cards: list[CardOut]
    piles: list[PileOut]
    centre_cards: int
    backs: dict[str, int]
    needs_review: bool
    warnings: list[WarningOut]


@router.get("/health")
async def health(queue: TheQueue) -> Health:
    """200 once photos can be read, and 503 until then."""
    queue.check_ready()
    return Health(status="ok")


@router.post("/read")
async def read(
    photo: UploadFile,
    queue: TheQueue,
    deck: Annotated[list[str] | None, Form(description="Limits the backs to these decks. Repeat it for each.")] = None,
) -> TableOut:
    """Nothing is stored."""
    table = await queue.run(lambda: read_picture(open_picture(photo.file.read(), upload_name(photo)), deck))
    return TableOut.model_validate(table_json(table))
