"""Files too large for memory, on their way out of the service or into it.

They wait in temporary files that have no name, and so are gone when the process is.
"""

import io
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager
from tempfile import TemporaryFile
from typing import IO

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from blitzcam.service.network.limits import MEGABYTE


def zip_download(name: str, write: Callable[[IO[bytes]], object]) -> StreamingResponse:
    def chunks(opened: ExitStack) -> Iterator[bytes]:
        with opened:
            file.seek(0)
            yield from iter(lambda: file.read(MEGABYTE), b"")

    with ExitStack() as opened:
        write(file := opened.enter_context(TemporaryFile()))
        length = file.seek(0, io.SEEK_END)
        headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(length)}
        return StreamingResponse(chunks(opened.pop_all()), media_type="application/zip", headers=headers)


@asynccontextmanager
async def received_file(request: Request) -> AsyncIterator[IO[bytes]]:
    with TemporaryFile() as file:
        async for chunk in request.stream():
            await run_in_threadpool(file.write, chunk)
        yield file
