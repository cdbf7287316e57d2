"""The page's routes about the service itself: its settings, its sample photos, and its export of labels."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from blitzcam.game.games import PRESETS, Preset
from blitzcam.sample import SAMPLE_FOLDER
from blitzcam.service.review.labels import zip_labels
from blitzcam.service.routes.dependencies import TheDatabase
from blitzcam.service.routes.transfers import zip_download

router = APIRouter()


class About(BaseModel):
    kept_aside: str | None = Field(description="Where a damaged database was moved at the start.")
    presets: tuple[Preset, ...]


@router.get("/about")
def about(database: TheDatabase) -> About:
    aside = database.kept_aside.name if database.kept_aside else None
    return About(kept_aside=aside, presets=tuple(PRESETS.values()))


@router.get("/sample/{kind}.jpg", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def sample_photo(kind: Literal["piles", "backs", "blitz"]) -> Response:
    return Response((SAMPLE_FOLDER / f"{kind}.jpg").read_bytes(), media_type="image/jpeg")


@router.get("/labels.zip", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def export_labelled_photos(database: TheDatabase) -> Response:
    return zip_download("blitzcam-labels.zip", lambda file: zip_labels(database, file))
