"""A camera on this computer, through OpenCV, which numbers cameras alike on every system."""

import logging
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, perf_counter, sleep

import cv2

from blitzcam.vision.io.feed import POLL_S, Feed
from blitzcam.vision.io.frames import Frame, Timeline, reduced_size
from blitzcam.vision.io.limits import UnusableError
from blitzcam.vision.io.pixels import bgr_of_array

COMPRESSED = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
"""Uncompressed, USB 2 carries only 5 frames a second at this size."""
WANTED = (
    COMPRESSED,  # Linux offers sizes and rates by the format.
    (cv2.CAP_PROP_FRAME_WIDTH, 1920),
    (cv2.CAP_PROP_FRAME_HEIGHT, 1080),
    (cv2.CAP_PROP_FPS, 30),
    COMPRESSED,  # DirectShow forgets the format when the size or the rate is set.
)
"""A camera that lacks one gives the nearest that it has."""
INDICES = range(100)
"""OpenCV takes the hundreds for the number of a backend."""
PATIENCE = 4 if sys.platform == "win32" else 1
"""Media Foundation can take 20 seconds to open a webcam, and again for each setting."""
WARM_UP_S = 5.0
HICCUP_S = 1.0
"""A camera may fail for this long and recover."""
PERMISSION_WAIT_S = 30
"""Time to read macOS's question and answer it."""
DEVICE_FOLDER = Path("/dev") if sys.platform == "linux" else None


def wait_for_permission(index: int) -> None:
    """macOS asks only when the main thread opens a camera, and OpenCV fails rather than wait for the answer."""
    if platform.system() != "Darwin" or index not in INDICES:
        return
    for waited_s in range(PERMISSION_WAIT_S):
        with _opened(index) as capture:
            if capture.isOpened():
                return
        if not waited_s:
            logging.getLogger(__name__).warning("Waiting for camera %d. If macOS asks, allow its use.", index)
        sleep(1)


def read_camera(camera: int | str, feed: Feed) -> None:
    """`camera` is an index, or the path of a device."""
    if isinstance(camera, int) and camera not in INDICES:
        raise UnusableError(f"there is no such camera. An index is from 0 to {INDICES[-1]}{_file_hint(camera)}")
    with _opened(camera) as capture:
        if not capture.isOpened():
            raise UnusableError(_why_not_opened(camera) + _file_hint(camera))
        for setting, value in WANTED:
            feed.note_opening()
            capture.set(setting, value)
        feed.note_opening()
        timeline, pictured, deadline = Timeline(), False, monotonic() + WARM_UP_S
        while monotonic() < deadline:
            feed.check_wanted()
            if not capture.grab():
                sleep(POLL_S)
            # Backends disagree on a camera's stamps. This thread never lags, so arrival is as good.
            elif timeline.keeps(perf_counter()) and (pixels := capture.retrieve()[1]) is not None and pixels.size:
                pixels = cv2.resize(bgr_of_array(pixels), reduced_size(*pixels.shape[1::-1]))
                feed.put(Frame(pixels, timeline.time))
                pictured, deadline = True, monotonic() + HICCUP_S
    if pictured:
        raise UnusableError("the camera stopped giving pictures. It may have been unplugged")
    raise UnusableError("the camera gives no picture. It may be busy: close other programs that use it")


@contextmanager
def _opened(camera: int | str) -> Iterator[cv2.VideoCapture]:
    """The capture may have failed to open: see its `isOpened`."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(getattr(cv2.utils, "logging", cv2), "setLogLevel")(0)  # noqa: B009  It moved in 4.12.
    capture = cv2.VideoCapture(camera)
    try:
        yield capture
    except cv2.error:
        raise UnusableError("the camera's pictures can't be decoded") from None
    finally:
        capture.release()


def _why_not_opened(camera: int | str) -> str:
    if DEVICE_FOLDER is None:
        return (
            "the camera can't be opened: it is missing or busy, or this program may not use it. "
            "Check the cable, other programs and the system's privacy settings"
        )
    device = DEVICE_FOLDER / f"video{camera}" if isinstance(camera, int) else Path(camera)
    if not device.exists():
        return "there is no such camera. Plug it in, or try another index"
    if not os.access(device, os.R_OK | os.W_OK):
        return f"you have no permission to use {device}. Join the group that owns it, which is usually `video`"
    return "the camera is busy, or this device gives no video. Close other programs that use it, or try another index"


def _file_hint(camera: int | str) -> str:
    return f". For the file of that name, write ./{camera}" if os.path.isfile(str(camera)) else ""  # noqa: PTH113
