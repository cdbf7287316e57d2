"""A photo, in whatever form it came, as upright pixels at the size that the next stage needs."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image

from blitzcam.game.errors import PhotoError
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.colour import conversion_for, convert_in_place, from_display_p3
from blitzcam.vision.io.files import PICTURE_FORMATS, damaged, kind_of, read_photo_file
from blitzcam.vision.io.jpeg import JpegPhoto
from blitzcam.vision.io.limits import UnusableError, check_file_size, check_pixel_count, our_pixel_limit, reported_as
from blitzcam.vision.io.pixels import (
    bgr_of_array,
    bgr_of_image,
    orientation_of,
    turn_upright,
    upright_size,
    within_limit,
)

Photo: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Image.Image | Array

UNNAMED = "photo"

_DISPLAY_P3_PRIMARIES = 12


class Picture:
    """Made by `open_picture`."""

    def __init__(self, name: str, size: tuple[int, int], source: JpegPhoto | Array) -> None:
        self.name = name
        self.size = size
        """(width, height) of the upright picture at its full size."""
        self._source = source
        self._decodes: dict[int, Array] = {}

    def at_least(self, long_side_px: int) -> Array:
        """The whole picture as upright (h, w, 3) uint8 BGR, at least that long unless the photo or our limit is less.

        The array is shared between calls, and may be the caller's own, so copy it before drawing on it.
        """
        if not isinstance(self._source, JpegPhoto):
            return self._source
        wanted = self._source.divisor_for(long_side_px)
        divisor = max((by for by in self._decodes if by <= wanted), default=wanted)
        if divisor not in self._decodes:
            with reported_as(PhotoError, self.name), our_pixel_limit():
                self._decodes[divisor] = self._source.decode(divisor)
        return self._decodes[divisor]

    def copy(self) -> "Picture":
        """The same photo with decodes of its own, so that another thread can use it and change no reading."""
        return Picture(self.name, self.size, self._source)

    def release(self) -> None:
        """Free the pixels that can be decoded again."""
        self._decodes.clear()


def open_picture(photo: Photo, name: str | None = None) -> Picture:
    """Raises PhotoError, which names the photo and the cause. So may `at_least`, for damage deep in a JPEG."""
    name = name or photo_name(photo)
    with reported_as(PhotoError, name), our_pixel_limit():
        if isinstance(photo, np.ndarray):
            pixels = bgr_of_array(photo)
            return Picture(name, (photo.shape[1], photo.shape[0]), pixels)
        if isinstance(photo, Image.Image):
            with _refusing_failures(UnusableError("the Pillow image can't be loaded: its file is closed or truncated")):
                return Picture(name, *_decode_image(photo, ours=False))
        return Picture(name, *_open_bytes(_bytes_of(photo)))


def photo_name(photo: Photo, unnamed: str = UNNAMED) -> str:
    """The path as it was given, if the photo has one."""
    path = photo if isinstance(photo, str | os.PathLike) else getattr(photo, "filename", "")
    return os.fsdecode(path or "") or unnamed


def _bytes_of(photo: object) -> bytes:
    if isinstance(photo, bytes | bytearray | memoryview):
        return bytes(photo)
    if photo == "":
        raise UnusableError("the path is empty")
    if isinstance(photo, str | os.PathLike):
        return read_photo_file(Path(os.fsdecode(photo)))
    raise UnusableError(f"a photo is a path, bytes, a Pillow image or a BGR array, not {type(photo).__name__}")


def _open_bytes(data: bytes) -> tuple[tuple[int, int], JpegPhoto | Array]:
    check_file_size(len(data))
    kind = kind_of(data)
    if kind not in PICTURE_FORMATS:
        what = f"{kind}, not a photo" if kind else "not a picture in a known format"
        raise UnusableError(f"this is {what}. Use a JPEG, HEIC, PNG, AVIF, WebP, TIFF, BMP or GIF picture")
    with _refusing_failures(damaged(kind)):
        if kind == "JPEG":
            jpeg = JpegPhoto(data)
            return jpeg.size, jpeg
        if kind == "HEIC":
            return _decode_heic(data)
        return _decode_image(Image.open(io.BytesIO(data), formats=[kind]), ours=True)


def _decode_image(image: Image.Image, ours: bool) -> tuple[tuple[int, int], Array]:
    check_pixel_count(*image.size)
    image.load()
    # Only now, because loading a TIFF turns it upright and drops the tag.
    orientation = orientation_of(image)
    size, reduced = upright_size(image.size, orientation), within_limit(image)
    if ours and reduced is not image:
        # 200 megapixels take 800 MB, which leaves no room for the copies that follow.
        image.close()
    return size, turn_upright(bgr_of_image(reduced), orientation)


def _decode_heic(data: bytes) -> tuple[tuple[int, int], Array]:
    # Imported late: it is slow to load, and most photos don't need it.
    import pillow_heif

    # Its decoder turns the picture upright. Going round Pillow saves a copy of the whole picture.
    heic = pillow_heif.open_heif(io.BytesIO(data), convert_hdr_to_8bit=True, bgr_mode=True)
    check_pixel_count(*heic.size)
    pixels = np.require(bgr_of_array(np.asarray(heic)), requirements="W")
    if (heic.info.get("nclx_profile") or {}).get("color_primaries") == _DISPLAY_P3_PRIMARIES:
        return heic.size, convert_in_place(pixels, from_display_p3)
    return heic.size, convert_in_place(pixels, conversion_for(heic.info.get("icc_profile")))


@contextmanager
def _refusing_failures(refusal: UnusableError) -> Iterator[None]:
    """Each decoder has exceptions of its own for a broken file."""
    try:
        yield
    except UnusableError:
        raise
    except (MemoryError, Image.DecompressionBombError) as error:
        raise UnusableError("the picture is too large to decode") from error
    except Exception as error:
        raise refusal from error
