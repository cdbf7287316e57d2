"""How much of the disk a camera may take. Film gives way first, then a journal or an upload, and scores never."""

import shutil
from contextlib import suppress
from pathlib import Path
from time import time as wall_time

MOST_FILM_BYTES = 4 * 1024**3
"""For all games together: about the last 20 minutes at 1080p, which are several rounds."""
SPARE_DISK_BYTES = 1024**3
"""With less than this free, only the newest film is kept."""
FREE_OF_FILM_BYTES = 200 * 1024**2
"""No frame is written into this much of the disk."""
FREE_FOR_SCORES_BYTES = 20 * 1024**2
"""Nor anything else of a camera's into this much: it holds an evening's rounds with their pictures."""
ALWAYS_KEPT_S = 60
"""Frames this new may not have been followed yet."""


def has_room(folder: Path, byte_count: int, leaving: int = FREE_FOR_SCORES_BYTES) -> bool:
    return shutil.disk_usage(folder).free - byte_count >= leaving


def make_room(films: Path, byte_count: int = 0) -> None:
    """The oldest film goes first, whichever game it is of."""
    segments = []
    for path in films.glob("*/*/*.frames"):
        with suppress(FileNotFoundError):
            segments.append((path.stat(), path))
    if not segments:
        return
    free = shutil.disk_usage(films).free - byte_count
    excess = max(sum(stat.st_size for stat, _ in segments) - MOST_FILM_BYTES, SPARE_DISK_BYTES - free)
    for stat, path in sorted(segments, key=lambda segment: (segment[0].st_mtime, segment[1])):
        if excess <= 0 or stat.st_mtime > wall_time() - ALWAYS_KEPT_S:
            break
        # Windows won't delete a file that a clip is being read from.
        with suppress(OSError):
            path.unlink()
            excess -= stat.st_size
