"""Writes the service's plain files."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from filelock import FileLock

OWNER_ONLY = 0o600


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Gives a file to write, which then replaces `path` whole or not at all, with the permissions that it had.

    A full disk leaves nothing behind, and what a kill leaves goes when the next file in that folder is written.
    """
    # The lock would make a mistyped folder.
    path.parent.stat()
    for lock in path.parent.glob(f"blitzcam-{'[0-9a-f]' * 12}.lock"):
        with suppress(OSError), _partial_file(lock, patience_s=0):
            pass
    earlier = path.stat() if path.exists() and not private else None
    with _partial_file(path.with_name(f"blitzcam-{token_hex(6)}.lock"), patience_s=10) as partial:
        partial.touch(OWNER_ONLY if private or earlier else 0o666, exist_ok=False)
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        if earlier:
            _copy_permissions(earlier, partial)
        partial.replace(path)


def write_whole(path: Path, content: bytes, private: bool = False) -> None:
    with replacing(path, private) as partial:
        partial.write_bytes(content)


@contextmanager
def _partial_file(lock: Path, patience_s: float) -> Iterator[Path]:
    """Removes it afterwards. The lock dies with its process, and so tells a leftover from a file being written."""
    partial, held = lock.with_suffix(".partial"), FileLock(lock).acquire(patience_s)
    try:
        with held:
            try:
                yield partial
            finally:
                partial.unlink(missing_ok=True)
    finally:
        with suppress(OSError):
            lock.unlink()


def _copy_permissions(earlier: os.stat_result, path: Path) -> None:
    # Only root may give a file away, and a memory stick may have no permissions.
    if sys.platform != "win32":
        for owner in -1, earlier.st_uid:
            with suppress(OSError):
                os.chown(path, owner, earlier.st_gid)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(earlier.st_mode))
