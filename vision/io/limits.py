"""How large a photo or a frame may be, and how a refusal is passed up."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from blitzcam.game.errors import BlitzcamError
from blitzcam.game.names import printable

MEGA = 1_000_000
LARGEST_FILE_BYTES = 100 * MEGA
LARGEST_PHOTO_PIXELS = 250 * MEGA
LARGEST_DECODE_PIXELS = 52 * MEGA
"""Just over a 50-megapixel phone photo, which is also a 200-megapixel one at half size."""
LARGEST_FRAME_PIXELS = 36 * MEGA
"""Just over 8K video."""
SHORTEST_FRAME_SIDE_PX = 48
"""A smaller picture holds hardly one card that can be read."""

_pillows_limits: list[int | None] = []
_pillows_limit_lock = threading.Lock()


class UnusableError(Exception):
    """Why a photo or a video can't be used, for the caller that knows its name to report."""

    code = ""
    """As `BlitzcamError.code`."""


class PhotoAsVideoError(UnusableError):
    code = "photo-as-video"


class SoundAsVideoError(UnusableError):
    code = "sound-as-video"


class TooSmallError(UnusableError):
    code = "film-too-small"

    def __init__(self, evidence: str) -> None:
        super().__init__(f"the film is too small: {evidence}. Use the original, or film at 1080p or from closer by")


@contextmanager
def reported_as(error_type: type[BlitzcamError], name: str) -> Iterator[None]:
    try:
        yield
    except UnusableError as cause:
        error = error_type(f"{printable(name)}: {cause}.")
        error.code = cause.code
        raise error from cause.__cause__


@contextmanager
def our_pixel_limit() -> Iterator[None]:
    """Pillow's own would refuse a 200-megapixel photo. It is the whole program's, so the last to leave puts it back."""
    with _pillows_limit_lock:
        _pillows_limits.append(Image.MAX_IMAGE_PIXELS)
        Image.MAX_IMAGE_PIXELS = 2 * LARGEST_PHOTO_PIXELS  # An AVIF may have only half of it.
    try:
        yield
    finally:
        with _pillows_limit_lock:
            Image.MAX_IMAGE_PIXELS = _pillows_limits.pop()


def check_file_size(byte_count: int) -> None:
    if byte_count == 0:
        raise UnusableError("the file is empty")
    if byte_count > LARGEST_FILE_BYTES:
        raise UnusableError(f"the file is too large: the limit is {LARGEST_FILE_BYTES // MEGA} MB")


def check_pixel_count(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise UnusableError("the picture is empty")
    if width * height > LARGEST_PHOTO_PIXELS:
        raise UnusableError(
            f"the picture is too large: {width} x {height} pixels is over "
            f"the limit of {LARGEST_PHOTO_PIXELS // MEGA} megapixels"
        )


def check_frame_size(width: int, height: int) -> None:
    """A video's frames decode only at full size, and several are in memory at once."""
    if 0 < min(width, height) < SHORTEST_FRAME_SIDE_PX:
        raise TooSmallError(f"it has only {width} x {height} pixels")
    if width * height > LARGEST_FRAME_PIXELS:
        raise UnusableError(
            f"the video is too large: {width} x {height} pixels is over "
            f"the limit of {LARGEST_FRAME_PIXELS // MEGA} megapixels a frame"
        )


def shrink_factor(width: int, height: int) -> int:
    """For a format that decodes only at full size: by how much to divide the sides afterwards."""
    factor = 1
    if width * height > LARGEST_DECODE_PIXELS:
        # The full decode is still in memory while the small one is made, so aim well under the limit.
        while width * height > factor**2 * LARGEST_DECODE_PIXELS / 2:
            factor += 1
    return factor
