"""JPEG, the one format that can be decoded at a fraction of its size for a fraction of the work."""

import io

import cv2
import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from blitzcam.vision.arrays import Array
from blitzcam.vision.io.colour import conversion_for, convert_in_place, profile_of
from blitzcam.vision.io.files import JPEG_END, damaged
from blitzcam.vision.io.limits import LARGEST_DECODE_PIXELS, check_pixel_count
from blitzcam.vision.io.pixels import bgr_of_image, orientation_of, turn_upright, upright_size

_FLAGS_BY_DIVISOR = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_FILLER_GREY = 128


class JpegPhoto:
    """Opening one reads only its header."""

    def __init__(self, data: bytes) -> None:
        stream = io.BytesIO(data)
        self._header = JpegImageFile(stream)
        check_pixel_count(*self._header.size)
        # The header's thumbnail has an end of its own, and a second picture or a video may follow the true end.
        self._end = data.find(JPEG_END, stream.tell())
        if self._end < 0:
            raise damaged("JPEG")
        self._data = data
        self._orientation = orientation_of(self._header)
        self.size = upright_size(self._header.size, self._orientation)

    def divisor_for(self, long_side_px: int) -> int:
        """The cheapest decode that is as long as that, or else the largest that is allowed."""
        width, height = self.size
        allowed = [by for by in _FLAGS_BY_DIVISOR if width * height <= by**2 * LARGEST_DECODE_PIXELS]
        return max((by for by in allowed if -(-max(self.size) // by) >= long_side_px), default=min(allowed))

    def decode(self, divisor: int) -> Array:
        if self._header.mode == "CMYK":
            pixels = bgr_of_image(_decode_with_pillow(self._data, divisor))
        else:
            # Pillow gives the same pixels, but takes a quarter longer on a photo and half as long again on a frame.
            flags = _FLAGS_BY_DIVISOR[divisor] | cv2.IMREAD_IGNORE_ORIENTATION
            decoded = cv2.imdecode(np.frombuffer(self._data, np.uint8), flags)
            if decoded is None or self._ends_early(decoded):
                raise damaged("JPEG")
            pixels = convert_in_place(decoded, conversion_for(profile_of(self._header)))
        return turn_upright(pixels, self._orientation)

    def _ends_early(self, pixels: Array) -> bool:
        """The decoder paints what is missing grey, and the cards there would be lost without a word."""
        if not (pixels[-1, -1] == _FILLER_GREY).all():
            return False
        # The picture may really be grey there. More data before the end changes only one that was short of it.
        padded = self._data[: self._end] + b"\x55\xaa\x33" * 100 + JPEG_END
        return _decode_with_pillow(padded, 8).tobytes() != _decode_with_pillow(self._data, 8).tobytes()


def _decode_with_pillow(data: bytes, divisor: int) -> Image.Image:
    image = JpegImageFile(io.BytesIO(data))
    image.draft(None, (max(1, image.width // divisor), max(1, image.height // divisor)))
    try:
        image.load()
    except OSError as error:
        raise damaged("JPEG") from error
    return image
