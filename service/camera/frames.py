"""From the body of a request to frames."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import isclose

import cv2
import numpy as np

from blitzcam.game.errors import PhotoError
from blitzcam.service.camera.film import Jpeg
from blitzcam.service.errors import RefusalError
from blitzcam.vision.io.files import JPEG_START
from blitzcam.vision.io.frames import LONGEST_SIDE_PX, Frame
from blitzcam.vision.io.picture import open_picture

MOST_FRAMES_AT_ONCE = 40
"""Over a second of them, which is what the check of a camera's place takes."""
SHORTEST_SIDE_PX = 120
"""In less than this, no card could be read."""
JPEG_QUALITY = 80
"""The page's own."""


def split_frames(body: bytes, times: Sequence[float], lengths: Sequence[int]) -> list[Jpeg]:
    """The body is JPEG files end to end. Their sizes are checked, but no pixel is decoded."""
    if len(times) != len(lengths) or sum(lengths) != len(body):
        raise _bad_frame("Give a time and a length for each frame. The lengths must add up to the body's.")
    if any(later <= earlier for earlier, later in pairwise(times)):
        raise _bad_frame("The frames' times must increase.")
    bounds = pairwise(accumulate(lengths, initial=0))
    return [Jpeg(time, _checked(body[start:end])) for time, (start, end) in zip(times, bounds, strict=True)]


def decoded(frames: Iterable[Jpeg]) -> Iterator[Frame]:
    """A damaged one is left out, and so counts as a gap in the video."""
    for time, data in frames:
        bgr = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        if bgr is not None:
            yield Frame(bgr, time)


def encoded(frame: Frame) -> Jpeg:
    return Jpeg(frame.time, cv2.imencode(".jpg", frame.bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes())


def has_shape(frame: Frame, size_wh: tuple[int, int]) -> bool:
    return isclose(frame.size[0] / frame.size[1], size_wh[0] / size_wh[1], rel_tol=0.01)


def _checked(jpeg: bytes) -> bytes:
    if not jpeg.startswith(JPEG_START):
        raise _bad_frame("A frame must be a JPEG.")
    try:
        width, height = open_picture(jpeg, "the frame").size
    except PhotoError as error:
        raise _bad_frame(str(error)) from error
    size = f"The frame is {width} by {height} pixels"
    if max(width, height) > LONGEST_SIDE_PX:
        raise RefusalError(413, "frame-too-large", f"{size}, and the limit is {LONGEST_SIDE_PX} a side.")
    if min(width, height) < SHORTEST_SIDE_PX:
        raise _bad_frame(f"{size}, and needs at least {SHORTEST_SIDE_PX} a side.")
    return jpeg


def _bad_frame(detail: str) -> RefusalError:
    return RefusalError(422, "bad-frame", detail)
