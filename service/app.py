"""The service, put together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from blitzcam.service.camera.following import Following
from blitzcam.service.camera.sessions import Sessions
from blitzcam.service.errors import Problem
from blitzcam.service.network.access import Access
from blitzcam.service.network.guards import Guards
from blitzcam.service.network.limits import Limiter, Limits
from blitzcam.service.review.reading import ReadingQueue
from blitzcam.service.routes import (
    about,
    backups,
    changes,
    decks,
    games,
    pairing,
    provisional,
    read,
    records,
    reviews,
    sharing,
    sheets,
    video,
)
from blitzcam.service.routes.refusals import answer_refusals
from blitzcam.service.storage.database import Database

STATIC = Path(__file__).with_name("static")


def create_app(database: Database, access: Access, limits: Limits, following: type[Following] = Following) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.queue, app.state.sessions = ReadingQueue(), Sessions(database, limits, following)
        expiry = asyncio.create_task(app.state.sessions.expire())
        yield
        expiry.cancel()
        await app.state.sessions.close_all()
        app.state.queue.close()

    app = FastAPI(
        title="blitzcam",
        version=version("blitzcam"),
        description="Routes under `/api` are stable. Those under `/internal` serve the page and change without notice.",
        lifespan=lifespan,
        responses={"4XX": {"model": Problem}, 422: {"model": Problem}},
        # FastAPI's own documentation pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.database, app.state.access = database, access
    # First, since a page is over a hundred files, and each would otherwise be tried against every route.
    _serve_page(app)
    app.include_router(read.router)
    app.include_router(games.router)
    app.include_router(pairing.router)
    for internal in (sheets, provisional, records, reviews, decks, about, sharing, video, changes, backups):
        app.include_router(internal.router, prefix="/internal", tags=["internal"])
    answer_refusals(app)
    app.add_middleware(Limiter, limits=limits)
    app.add_middleware(Guards, access=access)
    return app


def _serve_page(app: FastAPI) -> None:
    # Windows takes these from its registry, where they can be wrong, and browsers then refuse the modules.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")
