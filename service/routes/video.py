"""The page's routes for a game's camera: its frames, what it sees, a recording, and the films."""

import asyncio
from concurrent.futures import Future
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field, PositiveInt

from blitzcam.game.errors import RulesError
from blitzcam.game.names import printable
from blitzcam.service.camera.clips import clip_jpeg, film_gone
from blitzcam.service.camera.delivery import waiting_round
from blitzcam.service.camera.film import Jpeg
from blitzcam.service.camera.frames import MOST_FRAMES_AT_ONCE, split_frames
from blitzcam.service.camera.keeping import KEPT_NAME, keep_round
from blitzcam.service.camera.late_taps import add_late_tap
from blitzcam.service.camera.recording import RecordingSession
from blitzcam.service.camera.scenes import Action, CameraScene, Waiting
from blitzcam.service.camera.session import unclaimed
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.state import Id
from blitzcam.service.routes.dependencies import TheDatabase, TheQueue, TheSessions
from blitzcam.service.storage import store

ANSWERED_WITHIN_S = 5.0
"""A tap that is still behind the frames before it by then is acknowledged, and takes its turn later."""
FILE_NAME = r"^[0-9a-f]{1,60}$"
"""Of an id that names a file or a folder."""

router = APIRouter()

Seconds = Annotated[float, Field(ge=0, le=1e10)]
Share = Annotated[float, Query(ge=0, le=1)]
Bytes = Annotated[int, Field(ge=0, le=2**53)]
Folder = Annotated[str, Path(pattern=FILE_NAME)]
Upload = Annotated[str, Field(pattern=FILE_NAME, description="Chosen by the page, and the same for the same file.")]

_JPEG: dict[int | str, dict[str, object]] = {200: {"content": {"image/jpeg": {}}}}


class Claiming(BaseModel):
    device: Id
    clock: Seconds = Field(description="The time now, on the clock that its frames' times are by.")
    waiting_s: Seconds = Field(default=0, description="The age of the oldest frame that it has yet to send.")
    take: bool = Field(default=False, description="Even if that stops another device.")


class SentRecording(BaseModel):
    upload: Upload
    size: Bytes
    name: str = Field(max_length=300)
    again: bool = Field(default=False, description="Even if the game has had rounds from this file.")


class Filmed(BaseModel):
    scene: CameraScene | None
    question: Waiting | None


class Keeping(BaseModel):
    round: Id


async def _frames(
    request: Request,
    time: Annotated[list[Seconds], Query(max_length=MOST_FRAMES_AT_ONCE)],
    length: Annotated[list[PositiveInt], Query(max_length=MOST_FRAMES_AT_ONCE)],
) -> list[Jpeg]:
    """The body is JPEG frames end to end. Each has a `time` in seconds by the camera, and a `length` in bytes."""
    return await run_in_threadpool(split_frames, await request.body(), time, length)


TheFrames = Annotated[list[Jpeg], Depends(_frames)]


@router.get("/video/{game}")
def get_filmed(game: str, database: TheDatabase, sessions: TheSessions) -> Filmed:
    session = sessions.get(game)
    with database.reading() as db:
        waiting = waiting_round(db, game)
        # A question takes every idle screen to the review.
        is_due = session and waiting and session.recogniser.delivery.is_due(waiting.draft)
        return Filmed(scene=session.scene() if session else None, question=None if is_due else waiting)


@router.put("/video/{game}")
def claim(game: str, claiming: Claiming, queue: TheQueue, sessions: TheSessions) -> str:
    """Makes a device the game's camera. The answer goes with its frames."""
    queue.check_ready()
    return sessions.claim(game, claiming.device, claiming.clock, claiming.waiting_s, claiming.take)


@router.delete("/video/{game}", status_code=204)
async def stop(game: str, sessions: TheSessions) -> None:
    """What a camera has seen of a round goes to its review. Of a recording, only the rounds that have ended do."""
    if isinstance(session := sessions.get(game), RecordingSession):
        session.cancel()
    elif session:
        await _done_or_queued(await run_in_threadpool(session.stop))


@router.post("/video/{game}/frames", status_code=204)
def add_frames(game: str, claim: str, frames: TheFrames, sessions: TheSessions) -> None:
    """They are on disk by the answer, and are followed in turn."""
    if not (session := sessions.get(game)):
        raise unclaimed()
    session.add_frames(claim, frames)


@router.post("/video/{game}/actions")
async def act(game: str, action: Action, database: TheDatabase, sessions: TheSessions) -> bool:
    """False if it still waits for its turn. Blitz cards left reach their round even after it has ended."""

    def add_late(film: str) -> None:
        with database.writing() as db:
            add_late_tap(db, game, film, action)

    session = sessions.get(game)
    if session and action.film in (None, session.film.id):
        return await _done_or_queued(session.act(action))
    if not (action.action == "left" and action.film):
        raise RefusalError(409, "camera-stopped", "No camera is filming this game.")
    await run_in_threadpool(add_late, action.film)
    return True


@router.get("/video/{game}/picture.jpg", response_class=Response, responses=_JPEG)
def get_picture(game: str, sessions: TheSessions) -> Response:
    """The newest frame, for the devices that aren't filming."""
    if not ((session := sessions.get(game)) and session.newest):
        raise film_gone()
    return Response(session.newest.data, media_type="image/jpeg", headers={"Cache-Control": "no-store"})


@router.patch("/video/{game}/recording")
async def add_piece(
    game: Folder, upload: Upload, size: Bytes, offset: Bytes, request: Request, sessions: TheSessions
) -> int:
    """The body is a piece of a video file, and may be empty. The answer is the offset of the next one."""
    return await run_in_threadpool(sessions.add_piece, game, upload, size, offset, await request.body())


@router.post("/video/{game}/recording", status_code=202)
def follow_recording(game: Folder, sent: SentRecording, sessions: TheSessions) -> None:
    """Once all its pieces are here. The scene tells how far it has been followed."""
    sessions.follow_recording(game, sent.upload, sent.size, printable(sent.name), sent.again)


@router.delete("/video/{game}/recording", status_code=204)
def drop_upload(game: Folder, upload: Upload, sessions: TheSessions) -> None:
    sessions.drop_upload(game, upload)


@router.get("/video/{game}/films/{film}/clip.jpg", response_class=Response, responses=_JPEG)
def get_clip(game: Folder, film: Folder, time: Seconds, x: Share, y: Share, sessions: TheSessions) -> Response:
    """The frames around `time`, cut to the place and set one below the other."""
    return Response(clip_jpeg(sessions.film(game, film), time, (x, y)), media_type="image/jpeg")


@router.post("/video/{game}/kept", status_code=201)
def keep(game: str, keeping: Keeping, database: TheDatabase, sessions: TheSessions) -> str:
    """Writes a saved round's film and scores to the data folder, and gives the film's path."""
    with database.reading() as db:
        saved_game = store.load_game(db, game)
        saved = store.find_round(saved_game, keeping.round)
        review = store.saved_review(db, saved.id)
    film = next((photo.film for photo in review.photos.values() if photo.film), None) if review else None
    if not (review and film):
        raise film_gone()
    if any(score.typed_points is not None for score in saved.scores.values()):
        raise RulesError("A film is kept with each player's cards, and this round has only points for some.")
    return str(keep_round(database.path.parent, sessions.film(game, film), saved_game, saved, review))


@router.get("/kept/{name}.mov", response_class=FileResponse, responses={200: {"content": {"video/quicktime": {}}}})
def download_kept(name: Annotated[str, Path(pattern=r"^[0-9a-z-]{1,80}$")], database: TheDatabase) -> FileResponse:
    path = database.path.parent / KEPT_NAME / f"{name}.mov"
    if not path.is_file():
        raise film_gone()
    return FileResponse(path, media_type="video/quicktime", filename=f"blitzcam-{path.name}")


async def _done_or_queued(job: Future[None]) -> bool:
    await asyncio.wait([waiting := asyncio.wrap_future(job)], timeout=ANSWERED_WITHIN_S)
    if waiting.done():
        waiting.result()
    return waiting.done()
