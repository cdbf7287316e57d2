"""Drawing primitives. Colours are BGR, 0 to 255."""

import colorsys
from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import rotation

T = TypeVar("T")
Points = Sequence[float] | Array
Paint = float | Sequence[float] | Array

_SUBPIXEL_BITS = 3


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def hsv(hue_degrees: float, saturation: float, value: float) -> Array:
    return np.asarray(np.multiply(colorsys.hsv_to_rgb(hue_degrees / 360 % 1, saturation, value)[::-1], 255))


def any_colour(rng: Generator) -> Array:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 1) ** 0.6, rng.uniform(0.15, 1))


def spline(points: Points, steps: int = 8) -> Array:
    """A Catmull-Rom curve through the points."""
    knots = np.reshape(points, (-1, 2))
    padded = np.vstack([knots[0], knots, knots[-1]])
    a, b, c, d = (padded[i : i + len(knots) - 1, None] for i in range(4))
    t = np.linspace(0, 1, steps, endpoint=False)[:, None]
    curve = b + ((c - a) * t + (2 * a - 5 * b + 4 * c - d) * t**2 + (3 * (b - c) + d - a) * t**3) / 2
    return np.vstack([curve.reshape(-1, 2), knots[-1]])


def oval(x: float, y: float, rx: float, ry: float, start: float = 0, end: float = 360) -> Array:
    angles = np.radians(np.linspace(start, end, 40))
    return np.stack([x + rx * np.cos(angles), y + ry * np.sin(angles)], axis=1)


def star(x: float, y: float, outer: float, inner: float, tips: int) -> Array:
    angles = np.arange(2 * tips + 1) * np.pi / tips
    radii = np.where(np.arange(2 * tips + 1) % 2, inner, outer)
    return np.stack([x + radii * np.sin(angles), y - radii * np.cos(angles)], axis=1)


def box(left: float, top: float, right: float, bottom: float, radius: float = 0) -> Array:
    """A closed rectangle with rounded corners."""
    r = radius
    centres = [(right - r, bottom - r), (left + r, bottom - r), (left + r, top + r), (right - r, top + r)]
    arcs = [oval(x, y, r, r, 90 * i, 90 * i + 90)[::3] for i, (x, y) in enumerate(centres)]
    return np.vstack([*arcs, arcs[0][:1]])


def heart(x: float, y: float, size: float) -> Array:
    half = spline([0, -0.25, 0.2, -0.48, 0.45, -0.4, 0.48, -0.08, 0.22, 0.24, 0, 0.55])
    return np.asarray(np.vstack([half, half[::-1] * (-1, 1)]) * size + (x, y))


class Pen:
    """Draws on a uint8 canvas in units of which `unit_px` pixels make one."""

    def __init__(self, canvas: Array, unit_px: float, width: float = 1.0) -> None:
        self.canvas, self.unit_px, self.width = canvas, unit_px, width

    def line(self, points: Points, paint: Paint = 255, width: float | None = None) -> None:
        thickness = max(1, round((width or self.width) * self.unit_px))
        path = [self._fixed(points)]
        cv2.polylines(self.canvas, path, False, self._scalar(paint), thickness, cv2.LINE_AA, _SUBPIXEL_BITS)

    def curve(self, points: Points, paint: Paint = 255, width: float | None = None) -> None:
        self.line(spline(points), paint, width)

    def fill(self, points: Points, paint: Paint = 255) -> None:
        cv2.fillPoly(self.canvas, [self._fixed(points)], self._scalar(paint), cv2.LINE_AA, _SUBPIXEL_BITS)

    def hatch(self, first: Points, last: Points, count: int, paint: Paint = 255) -> None:
        """`count` strokes, evenly spaced from one stroke to another."""
        for stroke in np.linspace(first, last, count):
            self.line(stroke, paint, self.width * 0.7)

    def text(self, words: str, x: float, y: float, height: float, paint: Paint = 255, font: int = 2) -> None:
        """Words centred on a point, in one of OpenCV's built-in fonts."""
        scale = height * self.unit_px / 22
        thickness = max(1, round(scale * 2.5))
        (w, h), _ = cv2.getTextSize(words, font, scale, thickness)
        origin = (round(x * self.unit_px - w / 2), round(y * self.unit_px + h / 2))
        if self.canvas.ndim == 3 and self.canvas.shape[2] == 4:
            mask = np.zeros(self.canvas.shape[:2], np.uint8)
            cv2.putText(mask, words, origin, font, scale, (255,), thickness, cv2.LINE_AA)
            self.canvas[mask > 127] = self._scalar(paint)
        else:
            cv2.putText(self.canvas, words, origin, font, scale, self._scalar(paint), thickness, cv2.LINE_AA)

    def _fixed(self, points: Points) -> Array:
        return np.asarray(np.reshape(points, (-1, 2)) * self.unit_px * 2**_SUBPIXEL_BITS, np.int32)

    @staticmethod
    def _scalar(paint: Paint) -> tuple[float, ...]:
        return (*map(float, np.broadcast_to(paint, 3)), 255.0)


def trim(picture: Array) -> Array:
    """Cut a coverage mask or a BGRA picture down to what is drawn on it."""
    cover = picture if picture.ndim == 2 else picture[..., 3]
    x, y, w, h = cv2.boundingRect((cover > 40).astype(np.uint8))
    return picture[y : y + h, x : x + w]


def inked(cover: Array, paint: Paint) -> Array:
    """A BGRA picture in one colour from a coverage mask."""
    picture = np.empty((*cover.shape, 4), np.uint8)
    picture[..., :3], picture[..., 3] = paint, cover
    return picture


def blend(canvas: Array, top: Array, alpha: Array) -> None:
    """Lay `top` over `canvas` in place; `alpha` is float32, 0 to 1."""
    canvas[:] = cv2.blendLinear(top, canvas, alpha, 1 - alpha)


def stamp(canvas: Array, bgra: Array, centre_xy: Points, size_wh: Points, radians: float = 0) -> Array:
    """Lay a BGRA picture on a BGR canvas. Returns its (n, 2) row and column indices that are opaque."""
    w, h = (max(2, round(side)) for side in size_wh)
    small = cv2.resize(bgra, (w, h), interpolation=cv2.INTER_AREA if w < bgra.shape[1] else cv2.INTER_LINEAR)
    turn, centre = rotation(radians), np.asarray(centre_xy, float)
    reach = np.abs(turn) @ (w, h) / 2 + 1
    x0, y0 = np.maximum(centre - reach, 0).astype(int)
    x1, y1 = np.minimum(centre + reach + 1, canvas.shape[1::-1]).astype(int)
    if x1 <= x0 or y1 <= y0:
        return np.zeros((0, 2), int)
    shift = centre - (x0, y0) - turn @ ((w - 1) / 2, (h - 1) / 2)
    matrix, size = np.column_stack([turn, shift]), (int(x1 - x0), int(y1 - y0))
    colour = cv2.warpAffine(small[..., :3], matrix, size, borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.warpAffine(small[..., 3], matrix, size)
    blend(canvas[y0:y1, x0:x1], colour, alpha.astype(np.float32) / 255)
    return np.asarray(np.argwhere(alpha > 127) + (y0, x0))


def clouds(rng: Generator, size_wh: tuple[int, int], cells_xy: tuple[int, int]) -> Array:
    """Smooth float32 noise of about unit spread."""
    coarse = rng.standard_normal(cells_xy[::-1], np.float32)
    return cv2.resize(coarse, size_wh, interpolation=cv2.INTER_CUBIC)


def word(rng: Generator) -> str:
    letters = "".join(pick(rng, "bdfghklmprstz") + pick(rng, "aeiou") for _ in range(rng.integers(2, 5)))
    return pick(rng, [letters.upper(), letters.title()])
