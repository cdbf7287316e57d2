"""The page's routes for teaching, showing and removing decks."""

from base64 import b64encode
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from blitzcam.game.cards import PACKS
from blitzcam.game.errors import TeachingError
from blitzcam.service.decks import Taught, learn_deck
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.photos import reduced
from blitzcam.service.review.reading import upload_name
from blitzcam.service.review.state import Id, Outline, Point
from blitzcam.service.routes.dependencies import TheDatabase, TheQueue
from blitzcam.service.storage import drafts
from blitzcam.service.storage.earlier import deck_holders
from blitzcam.vision.classification import taught, teaching
from blitzcam.vision.io.picture import open_picture

MOST_OUTLINES = 200
"""Five decks' worth, which no photo shows."""

_OUTLINES: TypeAdapter[list[Outline]] = TypeAdapter(
    Annotated[list[Outline], Field(min_length=1, max_length=MOST_OUTLINES)]
)

router = APIRouter(prefix="/decks")


class Decks(BaseModel):
    packs: dict[str, tuple[str, ...]]
    taught: tuple[str, ...]
    holders: dict[str, str] = Field(description="The last player of each deck, also of those that have been removed.")


class Found(BaseModel):
    jpeg: str = Field(description="The photo, upright and reduced, in Base64. A browser can't show every format.")
    size: Point
    outlines: list[tuple[tuple[int, int], ...]] = Field(description="Of the backs in that JPEG.")


class MarkedBacks(BaseModel):
    name: str
    game: Id
    draft: Id
    marks: list[Id] = Field(max_length=MOST_OUTLINES, description="Of one deck, on one photo of that draft.")


@router.get("")
def list_decks(database: TheDatabase) -> Decks:
    with database.reading() as db:
        holders = deck_holders(db)
    return Decks(packs=PACKS, taught=tuple(taught.taught_names()), holders=holders)


@router.post("/outlines")
async def find_outlines(photo: UploadFile, queue: TheQueue) -> Found:
    """Nothing is stored."""

    def find() -> Found:
        shown = reduced(open_picture(photo.file.read(), upload_name(photo)))
        outlines = teaching.find_backs(open_picture(shown.jpeg))
        return Found(jpeg=b64encode(shown.jpeg).decode(), size=shown.size, outlines=list(outlines))

    return await queue.run(find)


@router.post("", status_code=201)
async def teach_deck(
    name: Annotated[str, Form()],
    photo: UploadFile,
    database: TheDatabase,
    queue: TheQueue,
    outlines: Annotated[str | None, Form(description="JSON. Without it, the backs are looked for.")] = None,
    replace: Annotated[bool, Form(description="Whether to take the place of a deck of that name.")] = False,
) -> Taught:
    try:
        given = None if outlines is None else [_OUTLINES.validate_json(outlines)]
    except ValidationError as error:
        raise TeachingError(f"The outlines are 1 to {MOST_OUTLINES} lists of four corners, each [x, y].") from error

    def teach(deck: str) -> teaching.Learned:
        return teaching.teach(deck, [open_picture(photo.file.read(), upload_name(photo))], given)

    return await queue.run(lambda: learn_deck(database, name, teach, replace=replace))


@router.post("/from-round", status_code=201)
async def teach_from_round(backs: MarkedBacks, database: TheDatabase, queue: TheQueue) -> Taught:
    def teach(deck: str) -> teaching.Learned:
        with database.reading() as db:
            review = drafts.load_draft(db, backs.game, backs.draft).review
            marks = [review.marks[key] for key in backs.marks if key in review.marks]
            if len({mark.photo for mark in marks}) != 1:
                raise TeachingError("The marks must be on one photo of the round.")
            picture = open_picture(drafts.photo_jpeg(db, backs.game, marks[0].photo))
        return teaching.teach_from_round(deck, picture, [(mark.at, mark.corners) for mark in marks if mark.corners])

    return await queue.run(lambda: learn_deck(database, backs.name, teach))


# The name is in the query because it may hold a slash.
@router.delete("", status_code=204)
def forget_deck(name: str, database: TheDatabase) -> None:
    taught.forget(_existing(name))
    database.changes.publish("decks")


@router.get("/portrait.png", response_class=Response, responses={200: {"content": {"image/png": {}}}})
def get_portrait(name: str) -> Response:
    return Response(taught.portrait(_existing(name)), media_type="image/png")


def _existing(name: str) -> str:
    if name not in taught.taught_names():
        raise RefusalError(404, "no-deck", f"No taught deck is called {name!r}.")
    return name
