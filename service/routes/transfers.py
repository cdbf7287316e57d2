"""Files too large for memory, on their way out of the service or into it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from blitzcam.service.network.limits import MEGABYTE


def zip_download(name: str, write: Callable[[Path], object]) -> StreamingResponse:
    """A FileResponse's background task would not delete the file after a download that was broken off."""

    def chunks(scratch: ExitStack) -> Iterator[bytes]:
        with scratch, path.open("rb") as file:
            yield from iter(lambda: file.read(MEGABYTE), b"")

    with ExitStack() as scratch:
        write(path := Path(scratch.enter_context(TemporaryDirectory())) / name)
        headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(path.stat().st_size)}
        return StreamingResponse(chunks(scratch.pop_all()), media_type="application/zip", headers=headers)


async def receive_file(request: Request, path: Path) -> None:
    with path.open("wb") as file:
        async for chunk in request.stream():
            await run_in_threadpool(file.write, chunk)
