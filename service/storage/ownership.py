"""One service owns a data folder, by a lock that dies with it. A second would take its live rounds for lost ones."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic

from filelock import FileLock, Timeout

from blitzcam.service.network.addresses import ServeError, writing_to

URL_NAME = "serving.url"
"""A file of its own, since Windows lets nobody else read a locked one."""
PATIENCE_S = 30
"""For an owner that is just starting or stopping."""


class AlreadyServingError(ServeError):
    def __init__(self, url: str) -> None:
        super().__init__(f"blitzcam is already running at {url}")
        self.url = url


@contextmanager
def owning(folder: Path) -> Iterator[Callable[[str | None], None]]:
    """Gives a function that tells later starts where the page is, or that it is gone. Raises AlreadyServingError."""
    url_file = folder / URL_NAME

    def publish(url: str | None) -> None:
        # Games can be read on a full disk too.
        with suppress(OSError):
            url_file.unlink(missing_ok=True)
            if url:
                url_file.write_text(f"{url}\n", "ascii")

    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = _acquired(folder)
    try:
        publish(None)
        yield publish
    finally:
        publish(None)
        lock.release()


def _acquired(folder: Path) -> FileLock:
    lock, deadline = FileLock(folder / "serving.lock"), monotonic() + PATIENCE_S
    while monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(timeout=0.2)
            return lock
        with suppress(OSError, ValueError):
            if (line := (folder / URL_NAME).read_text("ascii")).endswith("/\n"):
                raise AlreadyServingError(line.strip())
    raise ServeError(f"Another blitzcam is using {folder}. Close its window, and start again.")
