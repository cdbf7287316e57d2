"""Photos are read one at a time on a thread of their own, so that no other request waits for them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from fastapi import UploadFile

from blitzcam.game.names import printable
from blitzcam.service.errors import RefusalError, no_recogniser
from blitzcam.vision import pipeline
from blitzcam.vision.io.picture import UNNAMED

LONGEST_FILE_NAME_CHARS = 200

Result = TypeVar("Result")


class ReadingQueue:
    """One reading uses every core, and only one decoded photo is in memory. `Limiter` bounds the wait."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "reading")
        self._warming: Future[None] = self._thread.submit(pipeline.warm_up)

    def check_ready(self) -> None:
        if not self._warming.done():
            raise RefusalError(503, "starting", "blitzcam is still starting.", {"Retry-After": "1"})
        if error := self._warming.exception():
            raise no_recogniser(error)

    async def run(self, job: Callable[[], Result]) -> Result:
        def when_warm() -> Result:
            self.check_ready()
            return job()

        return await asyncio.wrap_future(self._thread.submit(when_warm))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def upload_name(upload: UploadFile) -> str:
    return printable(upload.filename or UNNAMED)[:LONGEST_FILE_NAME_CHARS]
