"""Why the service refuses a request: a `detail` for people and a `code` for programs."""

from collections.abc import Mapping

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from blitzcam.game.names import printable

LONGEST_DETAIL_CHARS = 600


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str
    code: str


class RefusalError(HTTPException):
    """An HTTPException, because FastAPI lets only those through while it reads a body."""

    def __init__(self, status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status, detail, headers)
        self.code = code

    def response(self) -> JSONResponse:
        problem = Problem(detail=printable(self.detail)[:LONGEST_DETAIL_CHARS], code=self.code)
        return JSONResponse(problem.model_dump(), self.status_code, self.headers)


def stalled() -> RefusalError:
    return RefusalError(408, "stalled", "The upload stopped before its end.")


def not_shared(status: int) -> RefusalError:
    return RefusalError(status, "not-shared", 'Turn on "Use another device" in the page, or start blitzcam with --lan.')


def no_recogniser(error: BaseException) -> RefusalError:
    return RefusalError(503, "no-recogniser", f"Cards can't be read, so scores can only be typed. {in_words(error)}")


def in_words(error: BaseException) -> str:
    """With the file that it is about, if any, and without Python's error number."""
    cause = (error.strerror if isinstance(error, OSError) else None) or str(error).rstrip(".")
    return f"{file}: {cause}." if (file := getattr(error, "filename", None)) else f"{cause}."
