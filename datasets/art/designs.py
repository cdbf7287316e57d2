"""Invented back designs, from which the nets learn to find and match decks that they have never seen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.library import load
from blitzcam.datasets.art.pen import Pen, box, clouds, heart, oval, pick, spline, star, word
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT, rotation

TRAINING_DESIGNS = 500
"""Designs with a lower number are for training, and the others for evaluation."""

WIDTH_PX = 200
DESIGN_WH = (WIDTH_PX, round(WIDTH_PX * CARD_ASPECT))
_MIDDLE = CARD_ASPECT / 2


@dataclass(frozen=True)
class Design:
    """Coverage masks of a whole back: what is printed in the deck's colour, and what in black."""

    colour: Array
    black: Array
    picture: Array | None = None
    """BGR, for what is printed in other colours, the same in every deck."""

    @cached_property
    def cover(self) -> Array:
        """Where there is any print."""
        cover = np.maximum(self.colour, self.black)
        return np.asarray(cover if self.picture is None else np.maximum(cover, 255 - self.picture.min(axis=2)))


def invent(number: int) -> Design:
    rng = np.random.default_rng([7, number])
    colour, black = _blank_pens(rng)
    (_ink_on_white if number % 2 else _printed_to_the_edge)(rng, colour, black)
    return Design(colour.canvas, black.canvas)


def loose_design(rng: Generator) -> Design:
    """Plain colour, or marks that lie so far apart that each might pass for a card of its own."""
    colour, black = _blank_pens(rng)
    if rng.random() < 0.15:
        colour.canvas[:] = 255
        return Design(colour.canvas, black.canvas)
    paint = rng.uniform(120, 255)
    if rng.random() < 0.25:
        colour.canvas[:], paint = 255, 0
    for y in pick(rng, [[0.33, 1.08], [0.33, 1.0], [0.25, 0.72, 1.2]]):
        kind = rng.random()
        if kind < 0.4:
            lettering(rng, colour, paint, y + rng.normal(0, 0.04))
        for x in pick(rng, [[0.5], [0.5], [0.27, 0.73]]) if kind >= 0.4 else []:
            mark = any_shape(rng, x + rng.normal(0, 0.03), y, rng.uniform(0.08, 0.2))
            pick(rng, [colour.fill, colour.line])(mark, paint)
    return Design(colour.canvas, black.canvas)


def _blank_pens(rng: Generator) -> tuple[Pen, Pen]:
    shape = DESIGN_WH[::-1]
    colour, black = (Pen(np.zeros(shape, np.uint8), WIDTH_PX, rng.uniform(0.008, 0.03)) for _ in range(2))
    return colour, black


def ligretto_design(rng: Generator, photo: Path) -> Design:
    """The design in the reference photo of a yellow Ligretto back, parted so that it can take any colour."""
    picture = load(photo)
    h, w = picture.shape[:2]
    card = picture[int(0.06 * h) : int(0.93 * h), int(0.04 * w) : int(0.86 * w)].astype(np.float32)
    blue, _, red = cv2.split(card / np.median(card, axis=(0, 1)))
    colour, black = (
        np.clip(layer * 255, 0, 255).astype(np.uint8) for layer in ((red - blue) * rng.uniform(1, 2.2), 0.96 - red)
    )
    top, bottom, left, right = (rng.uniform(0, 0.09, 4) * (h, h, w, w)).astype(int)
    return Design(*(np.pad(layer, ((top, bottom), (left, right))) for layer in (colour, black)))


def _ink_on_white(rng: Generator, colour: Pen, black: Pen) -> None:
    kind = rng.random()
    if kind < 0.45:
        doodle(rng, colour, 255)
    elif kind < 0.7:
        emblem(rng, colour, 255, rng.uniform(0.22, 0.4))
    else:
        lettering(rng, colour, rng.uniform(110, 255), rng.uniform(0.25, 0.5))
        radius, y = rng.uniform(0.16, 0.32), rng.uniform(0.75, 1)
        pick(rng, [colour, black]).line(oval(0.5, y, radius, radius), rng.uniform(90, 220), 0.008)
        for _ in range(rng.integers(2, 7)):
            size = rng.uniform(0.04, 0.09)
            colour.fill(any_shape(rng, 0.5 + rng.normal(0, 0.12), y + rng.normal(0, 0.14), size))
    if rng.random() < 0.25:
        inset = rng.uniform(0.05, 0.11)
        colour.line(box(inset, inset, 1 - inset, CARD_ASPECT - inset, 0.05))
    if rng.random() < 0.15:
        lettering(rng, pick(rng, [colour, black]), 255, rng.uniform(1.1, 1.28))


def _printed_to_the_edge(rng: Generator, colour: Pen, black: Pen) -> None:
    colour.canvas[:] = 255
    if rng.random() < 0.8:
        texture, depth = texture_of(rng, colour.canvas.shape), rng.uniform(0.15, 1)
        if rng.random() < 0.65:
            colour.canvas[:] = 255 - texture * depth * 255
        else:
            black.canvas[:] = texture * depth * 150
    pen, paint = pick(rng, [(colour, 0), (colour, 0), (colour, 90), (black, 220)])
    if rng.random() < 0.45:
        plate = any_shape(rng, 0.5, _MIDDLE, rng.uniform(0.24, 0.42))
        colour.fill(plate, 0)
        black.fill(plate, 0)
        pen, paint = pick(rng, [(colour, 255), (black, 220)])
    kind = rng.random()
    if kind < 0.35:
        for y in pick(rng, [[_MIDDLE], [_MIDDLE], [0.35, 1.09]]):
            lettering(rng, pen, paint, y)
    elif kind < 0.7:
        emblem(rng, pen, paint, rng.uniform(0.15, 0.34))
    elif kind < 0.85:
        doodle(rng, pen, paint)
    inset, border = rng.uniform(0.04, 0.09), rng.random()
    outline = box(inset, inset, 1 - inset, CARD_ASPECT - inset, 0.04)
    if border < 0.25:
        inside = Pen(np.zeros_like(colour.canvas), WIDTH_PX)
        inside.fill(outline)
        for layer in (colour, black):
            layer.canvas[:] = np.minimum(layer.canvas, inside.canvas)
    elif border < 0.45:
        colour.line(outline, 0)


def texture_of(rng: Generator, shape: tuple[int, ...]) -> Array:
    y, x = (np.indices(shape) - np.reshape(shape, (2, 1, 1)) / 2) / WIDTH_PX
    u, v = np.tensordot(rotation(pick(rng, [0, np.pi / 4, rng.uniform(0, 3)])), [x, y], 1) * rng.uniform(16, 70)
    textures: list[Callable[[], Array]] = [
        lambda: np.sin(u),
        lambda: np.sin(u) * np.sin(v) * 2,
        lambda: np.cos(u) + np.cos(v) - 0.6,
        lambda: np.maximum(np.cos(u), np.cos(v)) - 0.5,
        lambda: np.sin(np.hypot(u, v)),
        lambda: np.sin(np.arctan2(y, x) * rng.integers(5, 18)),
        lambda: np.sin(u + 1.6 * np.sin(v)),
        lambda: np.sin(u + np.abs(v % 6 - 3)),
        lambda: np.sin(np.abs(u) + np.abs(v)),
        lambda: clouds(rng, (shape[1], shape[0]), (7, 10)),
        lambda: np.hypot(x, y) * 0.4,
        lambda: y * 0.2 + 0.15,
    ]
    level = pick(rng, textures)()
    return np.asarray(np.clip((level - rng.uniform(0, 0.4) * (np.ptp(level) > 1)) * 3, 0, 1))


def any_shape(rng: Generator, x: float, y: float, size: float) -> Array:
    return pick(
        rng,
        [
            oval(x, y, size, size),
            oval(x, y, size, size * rng.uniform(0.6, 1.5)),
            star(x, y, size, size * rng.uniform(0.4, 0.8), int(rng.integers(4, 12))),
            star(x, y, size, size * 0.86, 3),
            box(x - size, y - size * 0.7, x + size, y + size * 0.7, size / 4),
        ],
    )


def emblem(rng: Generator, pen: Pen, paint: float, size: float) -> None:
    """A figure with rotational symmetry."""
    for _ in range(rng.integers(2, 4)):
        reach = rng.uniform(0, 0.7) * size
        petal = pick(rng, [any_shape(rng, 0, -reach, size - reach), heart(0, -reach, size - reach)])
        count, filled = int(rng.integers(2, 9)), rng.random() < 0.3 and reach > size / 3
        for i in range(count):
            (pen.fill if filled else pen.line)(petal @ rotation(2 * np.pi * i / count) + (0.5, _MIDDLE), paint)


def doodle(rng: Generator, pen: Pen, paint: float) -> None:
    """Something like a line drawing of a thing."""
    reach = np.array([rng.uniform(0.2, 0.38), rng.uniform(0.3, 0.56)])

    def points(count: int, spread: float) -> Array:
        middle = rng.uniform(-1, 1, 2) * (1 - spread)
        return np.asarray((middle + rng.uniform(-spread, spread, (count, 2))) * reach + (0.5, _MIDDLE))

    for _ in range(rng.integers(5, 13)):
        kind = rng.random()
        if kind < 0.3:
            pen.curve(points(int(rng.integers(3, 6)), 0.9), paint)
        elif kind < 0.5:
            corners = points(int(rng.integers(3, 6)), 0.7)
            pen.line(np.vstack([corners, corners[:1]]), paint)
        elif kind < 0.72:
            x, y = points(1, 0.5)[0] * 0.7 + (0.15, _MIDDLE * 0.3)
            pen.line(any_shape(rng, x, y, rng.uniform(0.04, 0.2)), paint)
        elif kind < 0.86:
            stroke = points(2, 0.4)
            pen.hatch(stroke, stroke + rng.normal(0, 0.08, 2), int(rng.integers(4, 9)), paint)
        else:
            pen.fill(spline(points(5, 0.5)), paint)


def lettering(rng: Generator, pen: Pen, paint: float, y: float) -> None:
    page = Pen(np.zeros_like(pen.canvas), WIDTH_PX)
    name = word(rng)
    page.text(name, 0.5, y, min(0.22, 0.85 / len(name)), font=int(rng.integers(0, 8)))
    degrees = pick(rng, [0, rng.uniform(-30, 30), 90 if y == _MIDDLE else 0])
    turn = cv2.getRotationMatrix2D((WIDTH_PX / 2, y * WIDTH_PX), degrees, 1.4 if degrees == 90 else 1)
    cover = cv2.warpAffine(page.canvas, turn, page.canvas.shape[::-1])
    if rng.random() < 0.3:
        cover = cv2.morphologyEx(cv2.dilate(cover, np.ones((3, 3))), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    pen.canvas[cover > 127] = paint
