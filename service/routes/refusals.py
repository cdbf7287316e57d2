"""Turns whatever a route raises into a refusal."""

import errno
import sqlite3
from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from blitzcam.game.errors import BlitzcamError, DeckError, PhotoError, TeachingError
from blitzcam.service.errors import RefusalError, in_words, no_recogniser, stalled
from blitzcam.service.network.addresses import ServeError
from blitzcam.vision.classification.taught import DeckExistsError, TooManyDecksError
from blitzcam.vision.inference.runtime import ModelError

_INPUT_CODES = {
    PhotoError: "bad-photo",
    DeckError: "bad-deck",
    TeachingError: "not-taught",
    TooManyDecksError: "too-many-decks",
}


def answer_refusals(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, ClientDisconnect, BlitzcamError, sqlite3.Error, OSError):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> JSONResponse:
    return _refusal_for(error).response()


def _refusal_for(error: Exception) -> RefusalError:
    if isinstance(error, RefusalError):
        return error
    if _is_full_disk(error) or _is_full_disk(error.__cause__):
        return RefusalError(507, "disk-full", "The computer's disk is full. Free some space and try again.")
    if isinstance(error, HTTPException):
        code = {404: "not-found", 405: "wrong-method"}.get(error.status_code, "bad-request")
        return RefusalError(error.status_code, code, str(error.detail), error.headers)
    if isinstance(error, RequestValidationError):
        return RefusalError(422, "bad-request", " ".join(_fault(fault) for fault in error.errors()[:3]))
    if isinstance(error, ClientDisconnect):
        return stalled()
    if isinstance(error, ServeError):
        return RefusalError(409, "cannot-share", str(error))
    if isinstance(error, DeckExistsError):
        return RefusalError(409, "deck-exists", str(error))
    if isinstance(error, ModelError):
        return no_recogniser(error)
    if isinstance(error, BlitzcamError):
        return RefusalError(422, _INPUT_CODES.get(type(error), error.code or "against-the-rules"), str(error))
    if isinstance(error, OSError):
        return RefusalError(503, "storage", f"A file that blitzcam needs can't be used. {in_words(error)}")
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return RefusalError(503, "damaged", "The saved games are damaged. Restart blitzcam to keep the file aside.")
    return RefusalError(503, "storage", f"The saved games can't be used: {error}.")


def _fault(fault: Mapping[str, object]) -> str:
    if fault["type"] == "json_invalid":
        return "The body is not valid JSON."
    if isinstance(fault.get("input"), bytes):
        return "Send the body as JSON, with the header Content-Type: application/json."
    place = fault["loc"] if isinstance(fault["loc"], tuple | list) else ()
    return f"{'.'.join(map(str, place[1:] or place))}: {fault['msg']}."


def _is_full_disk(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
