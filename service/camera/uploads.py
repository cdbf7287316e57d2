"""A recording on its way in. It comes in pieces, so that an upload which is broken off goes on where it stopped."""

from hashlib import sha256
from pathlib import Path

from blitzcam.service.camera import disk
from blitzcam.service.errors import RefusalError

FINGERPRINTED_BYTES = 1024**2
"""At each end. Reading all of a long film would take a minute."""


def add_piece(upload: Path, size: int, offset: int, piece: bytes) -> int:
    """Returns how many of the file's `size` bytes are here. A piece that would leave a hole is left out."""
    if offset + len(piece) > size:
        raise RefusalError(422, "bad-request", "The piece reaches past the end of the file.")
    upload.parent.mkdir(parents=True, exist_ok=True)
    upload.touch()
    held = upload.stat().st_size
    disk.make_room(upload.parents[1], size - held)
    if not disk.has_room(upload.parent, size - held):
        upload.unlink()
        raise RefusalError(413, "no-room", "The computer's disk has no room for that video. Free some space.")
    if offset > held:
        return held
    with upload.open("r+b") as file:
        file.seek(offset)
        file.write(piece)
    return max(held, offset + len(piece))


def fingerprint(upload: Path) -> str:
    """The same for a file that comes again, under whatever name."""
    size = upload.stat().st_size
    with upload.open("rb") as file:
        head = file.read(FINGERPRINTED_BYTES)
        file.seek(max(size - FINGERPRINTED_BYTES, 0))
        return sha256(b"%d" % size + head + file.read()).hexdigest()
