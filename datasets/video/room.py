"""The table and the room behind it."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art import clutter
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import Pen, any_colour, box, hsv, pick
from blitzcam.datasets.art.surfaces import SURFACES
from blitzcam.datasets.scenes.camera import Camera
from blitzcam.datasets.scenes.render import Painter, Setting, paint_table
from blitzcam.datasets.video.framing import Mount
from blitzcam.datasets.video.layers import Layer
from blitzcam.datasets.video.motion import axes_of
from blitzcam.datasets.video.simulation.script import Person
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT
from blitzcam.vision.tracking.events import CARD_WIDTH_MM

_TABLE_MM = (2000, 1500)
"""At most: it ends at each seat."""
_TABLE_PX_PER_MM = 1.1
_FLOOR_MM = -740
_WALL_MM = (-1900, 8000, 2600)
"""Its y, its width and its height."""
_WALL_PX_PER_MM = 0.1
_ROOM_STEP_PX = 4
"""The room is out of focus, so it is drawn small."""


class Room:
    def __init__(self, rng: Generator, library: Library, setting: Setting, seats: Sequence[Person], places: Array):
        """Clutter keeps clear of the (n, 2) places where cards come to lie."""
        w, h = (round(side * _TABLE_PX_PER_MM) for side in _TABLE_MM)
        self._from_texels = np.linalg.inv(
            np.array([[_TABLE_PX_PER_MM, 0, w / 2], [0, _TABLE_PX_PER_MM, h / 2], [0, 0, 1]])
        )
        width_px = CARD_WIDTH_MM * _TABLE_PX_PER_MM
        plan = Camera(np.array([[width_px, 0, 0, w / 2], [0, width_px, 0, h / 2], [0, 0, 0, 1]]), (w, h))
        card_px = width_px * CARD_ASPECT
        painter = Painter(rng, paint_table(rng, library, plan, setting.surface, card_px), card_px)
        # Most of the table is out of view, and so is most of what lies on it.
        for _ in range(setting.things * 5):
            painter.lay_thing(clutter.thing(rng), plan, places / CARD_WIDTH_MM)
        self.top = painter.picture
        shape = Pen(np.full((h, w), 255, np.uint8), _TABLE_PX_PER_MM)
        for seat in seats:
            beyond = box(-4000, -4000, 0, 4000) @ axes_of(seat) + seat.at
            shape.fill(beyond + np.divide(_TABLE_MM, 2), 0)
        self._shape = shape.canvas
        self._floor = SURFACES[pick(rng, ["dark wood", "light wood", "carpet"])](rng) // 3 * 2
        self._wall = _wall(rng)

    def picture(self, mount: Mount, laps: Sequence[Layer]) -> Array:
        size = mount.size_wh
        small, shrink = [-(-side // _ROOM_STEP_PX) for side in size], np.diag([1 / _ROOM_STEP_PX] * 2 + [1])
        floor = shrink @ mount.plane(_FLOOR_MM) @ np.diag([3, 3, 1])
        room = cv2.warpPerspective(self._floor, floor, small, borderMode=cv2.BORDER_REFLECT)
        y, wide, high = _WALL_MM
        texel = 1 / _WALL_PX_PER_MM
        upright = np.array([[texel, 0, -wide / 2], [0, 0, y], [0, -texel, _FLOOR_MM + high], [0, 0, 1]])
        wall = shrink @ mount.matrix @ upright
        cv2.copyTo(cv2.warpPerspective(self._wall, wall, small), _in_front(self._wall[..., 0] | 255, wall, small), room)
        picture = cv2.resize(cv2.blur(room, (3, 3)), size)
        for lap in laps:
            lap.lay(picture)
        table = mount.plane() @ self._from_texels
        shape = _in_front(self._shape, table, size).astype(np.float32) / 255
        top = cv2.warpPerspective(self.top, table, size, borderMode=cv2.BORDER_REPLICATE)
        return cv2.blendLinear(top, picture, shape, 1 - shape)


def _in_front(mask: Array, matrix: Array, size_wh: Sequence[int]) -> Array:
    """A plane's mask in the picture. A homography also shows what lies behind the lens, beyond the horizon."""
    a, b, c = np.linalg.inv(matrix)[2].astype(np.float32)
    ahead = a * np.arange(size_wh[0], dtype=np.float32) + b * np.arange(size_wh[1], dtype=np.float32)[:, None] + c > 0
    return np.asarray(cv2.warpPerspective(mask, matrix, size_wh) * ahead)


def _wall(rng: Generator) -> Array:
    """With cupboards, doors and windows."""
    _, wide, high = _WALL_MM
    shape = (round(high * _WALL_PX_PER_MM), round(wide * _WALL_PX_PER_MM), 3)
    paint = hsv(rng.uniform(0, 360), rng.uniform(0, 0.25), rng.uniform(0.5, 0.9))
    pen = Pen(np.full(shape, paint, np.uint8), _WALL_PX_PER_MM)
    for _ in range(24):
        left, top, width = rng.uniform(0, wide), rng.uniform(600, high - 300), rng.uniform(150, 900)
        outline = box(left, top, left + width, pick(rng, [high, top + rng.uniform(200, 700)]))
        pen.fill(outline, pick(rng, [any_colour(rng) * 0.7, paint * rng.uniform(0.4, 1.1), np.full(3, 245)]))
        pen.line(outline, paint * 0.4, 15)
    return pen.canvas
