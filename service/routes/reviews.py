"""The page's routes for reviewing a round: open it, add photos, correct it, save it."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from blitzcam.service.errors import RefusalError
from blitzcam.service.review.photos import (
    ReadPhoto,
    StoredPhoto,
    is_copy,
    read_photo,
    read_stored,
    with_photo,
    without_photo,
)
from blitzcam.service.review.reading import upload_name
from blitzcam.service.review.registration import counted_once
from blitzcam.service.review.rereading import with_answers
from blitzcam.service.review.state import Id, Kind, Review, Text
from blitzcam.service.routes.dependencies import TheDatabase, TheQueue
from blitzcam.service.routes.schemas import SheetOut, sheet_out
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.drafts import Draft
from blitzcam.service.storage.earlier import other_reviews

router = APIRouter(prefix="/games/{game}")


class Opening(BaseModel):
    round: Id | None = Field(default=None, description="A saved round to correct, or null for the next round.")


class Correction(BaseModel):
    revision: int = Field(description="Of the draft that was corrected.")
    review: Review


class Rereading(BaseModel):
    kind: Kind
    keeps_answers: bool = Field(default=False, description="Whether what the players said about its cards holds.")


class DraftSeats(BaseModel):
    seats: dict[Id, Text | None] = Field(description="The deck of each player of the round, by player id.")


class DraftOutcome(BaseModel):
    round: str | None = Field(description="The round that the draft was saved as, or null if none on the sheet is.")
    number: int | None


class Saving(BaseModel):
    revision: int
    accepted: list[Id] = Field(default=[], description="The codes of the doubts that the players have accepted.")


class Saved(BaseModel):
    sheet: SheetOut | None = Field(description="Null if the round is not saved, because of `doubts`.")
    doubts: list[str]


@router.post("/drafts")
def open_draft(game: str, opening: Opening, database: TheDatabase) -> Draft:
    with database.writing() as db:
        return drafts.open_draft(db, store.load_game(db, game), opening.round)


@router.get("/drafts/{draft_id}")
def get_draft(game: str, draft_id: str, database: TheDatabase) -> Draft:
    with database.reading() as db:
        return drafts.load_draft(db, game, draft_id)


@router.put("/drafts/{draft_id}")
def correct_draft(game: str, draft_id: str, correction: Correction, database: TheDatabase) -> Draft:
    with database.writing() as db:
        draft = drafts.load_draft(db, game, draft_id, correction.revision)
        if not correction.review.photos.keys() <= drafts.photo_ids(db, game):
            raise RefusalError(422, "no-photo", "The review names a photo that this game doesn't have.")
        return drafts.change_draft(db, draft, correction.review.changed(seats=draft.review.seats))


@router.put("/drafts/{draft_id}/seats")
def change_seats(game: str, draft_id: str, seating: DraftSeats, database: TheDatabase) -> Draft:
    with database.writing() as db:
        return drafts.change_seats(db, drafts.load_draft(db, game, draft_id), seating.seats)


@router.get("/drafts/{draft_id}/outcome")
def get_outcome(game: str, draft_id: str, database: TheDatabase) -> DraftOutcome:
    """For a device that finds its draft closed, and may hold numbers that came too late."""
    with database.reading() as db:
        rounds, saved = [each.id for each in store.load_game(db, game).rounds], drafts.saved_as(db, game, draft_id)
    return (
        DraftOutcome(round=saved, number=rounds.index(saved) + 1)
        if saved in rounds
        else DraftOutcome(round=None, number=None)
    )


@router.delete("/drafts/{draft_id}", status_code=204)
def discard_draft(game: str, draft_id: str, revision: int, database: TheDatabase) -> None:
    with database.writing() as db:
        drafts.close_draft(db, drafts.load_draft(db, game, draft_id, revision))


@router.post("/drafts/{draft_id}/save")
def save_draft(game: str, draft_id: str, saving: Saving, database: TheDatabase) -> Saved:
    """Safe to send again when the answer was lost."""
    with database.writing() as db:
        if not drafts.was_saved(db, game, draft_id, saving.revision):
            draft = drafts.load_draft(db, game, draft_id, saving.revision)
            if doubts := drafts.save_draft(db, draft, saving.accepted):
                return Saved(sheet=None, doubts=doubts)
        return Saved(sheet=sheet_out(store.load_game(db, game)), doubts=[])


@router.post("/drafts/{draft_id}/photos", status_code=201)
async def add_photo(
    game: str,
    draft_id: str,
    photo: UploadFile,
    database: TheDatabase,
    queue: TheQueue,
    kind: Annotated[Kind | None, Form()] = None,
    replaces: Annotated[Id | None, Form()] = None,
) -> Draft:
    """Without `kind`, the service works out whether the photo shows the piles or the backs. A retake `replaces` one."""

    def read() -> ReadPhoto:
        data = photo.file.read()
        with database.reading() as db:
            draft = drafts.load_draft(db, game, draft_id)
            review = without_photo(draft.review, replaces)
            earlier = [drafts.photo_jpeg(db, game, key) for key in review.photos]
        reading = read_photo(data, upload_name(photo), kind, review, earlier)
        return replace(reading, earlier_round=_round_with(database, draft, reading.stored))

    return await run_in_threadpool(_attach, database, game, draft_id, await queue.run(read), replaces)


@router.post("/drafts/{draft_id}/photos/{photo_id}")
async def read_photo_again(
    game: str, draft_id: str, photo_id: str, rereading: Rereading, database: TheDatabase, queue: TheQueue
) -> Draft:
    """For a photo that was taken for the wrong kind, or read before a player's deck was put right."""

    def read() -> ReadPhoto:
        with database.reading() as db:
            review, jpeg = drafts.load_draft(db, game, draft_id).review, drafts.photo_jpeg(db, game, photo_id)
        if photo_id not in review.photos:
            raise RefusalError(404, "no-photo", "That photo is no longer part of this round.")
        stored = StoredPhoto(review.photos[photo_id].digest, jpeg, review.photos[photo_id].size)
        asked = (each.earlier_round for each in review.questions.values() if each.photo == photo_id)
        reading = read_stored(stored, rereading.kind, without_photo(review, photo_id))
        return replace(reading, earlier_round=next(filter(None, asked), None))

    reading = await queue.run(read)
    keeps = rereading.keeps_answers
    return await run_in_threadpool(_attach, database, game, draft_id, reading, photo_id, keeps_answers=keeps)


@router.get("/photos/{photo_id}.jpg", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def get_photo(game: str, photo_id: str, database: TheDatabase) -> Response:
    with database.reading() as db:
        jpeg = drafts.photo_jpeg(db, game, photo_id)
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=86400, immutable"})


def _round_with(database: Database, draft: Draft, stored: StoredPhoto) -> int | None:
    """The number of another round that has the same file. The latest is also searched for a copy of it."""
    with database.reading() as db:
        reviews = other_reviews(db, draft)
        latest = max(reviews, default=0)
        kept = reviews[latest].photos.keys() & drafts.photo_ids(db, draft.game) if reviews else ()
        jpegs = [drafts.photo_jpeg(db, draft.game, key) for key in kept]
    rounds = {photo.digest: number for number, review in reviews.items() for photo in review.photos.values()}
    return rounds.get(stored.digest) or (latest if is_copy(stored, jpegs) else None)


def _attach(
    database: Database,
    game: str,
    draft_id: str,
    read: ReadPhoto,
    instead_of: str | None,
    *,
    keeps_answers: bool = False,
) -> Draft:
    """The draft is loaded anew, because the players go on tapping while a photo is read."""
    with database.writing() as db:
        draft = drafts.load_draft(db, game, draft_id)
        review, photo_id = with_photo(without_photo(draft.review, instead_of), read)
        if keeps_answers and instead_of:
            review = with_answers(review, photo_id, draft.review, instead_of)
        drafts.add_photo(db, game, photo_id, read.stored.jpeg)
        review = counted_once(review, photo_id, partial(drafts.photo_jpeg, db, game))
        return drafts.change_draft(db, draft, review)
