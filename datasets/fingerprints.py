"""Short hashes of what a cached thing was made from, so that a stale one is never taken for fresh."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import blitzcam

_ROOT = Path(blitzcam.__file__).parent
_IMPORT = re.compile(r"^ *from blitzcam\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_ONLY_WORDS = frozenset({"game.doubts", "game.errors", "game.names", "game.words"})
"""Nearly everything imports these, and they change no pixel and no event."""


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


@cache
def of_code(*modules: str) -> str:
    """Of these modules of ours, such as `game.moves`, and of all that they import."""
    sources: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        if (module := waiting.pop()) not in sources.keys() | _ONLY_WORDS and (file := _file_of(module)):
            sources[module] = file.read_text(encoding="utf-8")
            waiting += _imports(sources[module])
    return digest(sorted(sources.items()))


@cache
def of_files(*files: Path) -> str:
    """Of their contents, wherever they lie."""
    return digest([hashlib.sha256(file.read_bytes()).hexdigest() for file in files])


def _file_of(module: str) -> Path | None:
    path = _ROOT.joinpath(*module.split("."))
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


def _imports(source: str) -> Iterator[str]:
    """An imported name may be a module itself."""
    for module, names in _IMPORT.findall(source):
        yield from (module, *(f"{module}.{name}" for name in re.findall(r"\w+", names)))
