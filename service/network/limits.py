"""Bounds on the size of a request and on the number of photos waiting, applied before a body is read."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from blitzcam.service.errors import RefusalError, stalled

MEGABYTE = 1024 * 1024
LONGEST_DRAIN_S = 10
DRAIN_SILENCE_S = 0.5

_READING_ROUTES = re.compile(r"/api/read|/internal/decks(/outlines|/from-round)?|/internal/games/.+/photos(/.+)?")


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 101 * MEGABYTE
    """The largest photo, and room for the form around it."""
    json_bytes: int = 2 * MEGABYTE
    frames_bytes: int = 8 * MEGABYTE
    """For a camera's frames, or a piece of a recording."""
    backup_bytes: int = 4096 * MEGABYTE
    recording_bytes: int = 8192 * MEGABYTE
    """For all its pieces together."""
    queued_photos: int = 24
    cameras: int = 4
    camera_idle_s: float = 15 * 60
    """After this long without a frame, what a camera has seen is put into its round and the session ends."""
    silence_s: float = 60
    """A phone that drops off the network in mid-upload gives up its place in the queue after this long."""


class Limiter:
    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits
        self._queued = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_photo = scope["method"] == "POST" and _READING_ROUTES.fullmatch(scope["path"]) is not None
        most_bytes = self._limits.upload_bytes if is_photo else self._most_bytes(scope["path"])
        declared = Headers(scope=scope).get("content-length", "")
        if declared.isdecimal() and int(declared) > most_bytes:
            await _drain(receive)
            await _too_large(most_bytes).response()(scope, receive, send)
        elif is_photo and self._queued >= self._limits.queued_photos:
            detail = f"{self._queued} photos are already waiting to be read. Try again in a moment."
            await _drain(receive)
            await RefusalError(429, "queue-full", detail, {"Retry-After": "2"}).response()(scope, receive, send)
        else:
            self._queued += is_photo
            try:
                await self._app(scope, self._bounded(receive, most_bytes), send)
            finally:
                self._queued -= is_photo

    def _most_bytes(self, path: str) -> int:
        routes = {
            r"/internal/video/.+/(frames|recording)": self._limits.frames_bytes,
            r"/internal/backup": self._limits.backup_bytes,
        }
        return next((most for route, most in routes.items() if re.fullmatch(route, path)), self._limits.json_bytes)

    def _bounded(self, receive: Receive, most_bytes: int) -> Receive:
        """A chunked body declares no length, so it is counted as it comes."""
        received, finished = 0, False

        async def bounded_receive() -> Message:
            nonlocal received, finished
            try:
                async with asyncio.timeout(None if finished else self._limits.silence_s):
                    message = await receive()
            except TimeoutError:
                raise stalled() from None
            received += len(message.get("body", b""))
            finished = not message.get("more_body", False)
            if received > most_bytes:
                if not finished:
                    await _drain(receive)
                raise _too_large(most_bytes)
            return message

        return bounded_receive


async def _drain(receive: Receive) -> None:
    """A client that is still sending when the connection closes sees a broken pipe, not our answer."""
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_DRAIN_S):
            while (await asyncio.wait_for(receive(), DRAIN_SILENCE_S)).get("more_body"):
                pass


def _too_large(most_bytes: int) -> RefusalError:
    return RefusalError(413, "too-large", f"The upload is too large: the limit is {most_bytes / MEGABYTE:.4g} MB.")
