"""The moment of a play, cut from a film as one tall picture, which any browser can step through frame by frame."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from blitzcam.game.showing import Shares
from blitzcam.service.camera.film import Film, Jpeg
from blitzcam.service.camera.frames import decoded, encoded
from blitzcam.service.errors import RefusalError
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.frames import Frame

BEFORE_S = 1.2
"""Long enough to see the arms come."""
AFTER_S = 0.6
"""Long enough to see the hand leave the card."""
CLIP_SIZE_WH = (540, 360)
"""Of one frame. The page knows its shape, and counts the frames by it."""
LEAST_STEP_S = 0.045
"""Keeps a clip to 40 frames, under the 16,384 pixels that phones can show."""
VIEW_SHARE = 0.55
"""Of the picture's long side: the pile, and enough of the arms to tell whose they are."""
RING_RADIUS_PX = 34
"""About a card's length across, in a clip of the whole table."""

_RINGS = (((255, 255, 255), 5), ((179, 47, 255), 2))
"""Colour and thickness, as in the review."""


def clip_jpeg(film: Film, time: float, at: Shares) -> bytes:
    frames = decoded(_thinned(film.frames(time - BEFORE_S, time + AFTER_S), LEAST_STEP_S))
    views = [_view(frame, at) for frame in frames]
    if not views:
        raise film_gone()
    return encoded(Frame(np.vstack(views), time)).data


def film_gone() -> RefusalError:
    return RefusalError(404, "no-film", "That part of the film is no longer kept.")


def _thinned(frames: Iterable[Jpeg], least_step_s: float) -> Iterator[Jpeg]:
    due = -np.inf
    for frame in frames:
        if frame.time >= due:
            due = frame.time + least_step_s
            yield frame


def _view(frame: Frame, shares: Shares) -> Array:
    size, shape = np.array(frame.size), np.array(CLIP_SIZE_WH)
    at = (size * shares).astype(int)
    scale = min(VIEW_SHARE * size.max() / shape[0], *(size / shape))
    extent = np.minimum(shape * scale, size).astype(int)
    left, top = corner = np.clip(at - extent // 2, 0, size - extent)
    crop = frame.bgr[top : top + extent[1], left : left + extent[0]]
    view = cv2.resize(crop, CLIP_SIZE_WH, interpolation=cv2.INTER_AREA)
    x, y = ((at - corner) / scale).astype(int).tolist()
    for colour, thickness in _RINGS:
        cv2.circle(view, (x, y), RING_RADIUS_PX, colour, thickness, cv2.LINE_AA)
    return view
