"""Where the model files are. Each is opened once, when it is first needed."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from blitzcam.game.errors import BlitzcamError
from blitzcam.vision.inference.runtime import SHIPPED

Model = TypeVar("Model")


def models_folder() -> Path:
    return Path(os.environ.get("BLITZCAM_MODELS") or SHIPPED)


def load_model(kind: Callable[[Path, int], Model], file_name: str) -> Model:
    """`kind` is called with the file and the number of threads. Raises ModelError."""
    threads = os.environ.get("BLITZCAM_THREADS") or "0"
    if not threads.isdecimal():
        raise BlitzcamError(f"BLITZCAM_THREADS must be a whole number, not {threads!r}.")
    return cast("Model", _loaded(kind, models_folder() / file_name, int(threads)))


@cache
def _loaded(kind: Callable[[Path, int], object], file: Path, threads: int) -> object:
    return kind(file, threads)
