"""The project's own drawings of what is printed on a Dutch Blitz face, as BGRA pictures."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import Pen, box, heart, oval, trim
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import rotation

_BLACK, _WHITE = 15, 250


@dataclass(frozen=True)
class Motifs:
    medallion: Array
    ornament: Array
    boy: Array
    girl: Array


def own_motifs(rng: Generator) -> Motifs:
    return Motifs(_medallion(rng), _ornament(rng), _boy(rng), _girl(rng))


def _page() -> Pen:
    return Pen(np.zeros((200, 200, 4), np.uint8), 2)


def _medallion(rng: Generator) -> Array:
    pen, holes = _page(), Pen(np.zeros((200, 200), np.uint8), 2)
    pen.fill(oval(50, 50, 49, 49), _BLACK)
    angles = np.linspace(0, 2 * np.pi, 160)
    radii = rng.uniform(40, 43.5) + rng.uniform(2.5, 4.5) * np.abs(np.sin(angles * rng.choice([4, 4, 6])))
    pen.fill(50 + np.stack([np.cos(angles), np.sin(angles)], 1) * radii[:, None], _WHITE)
    heart_size, stem, bud = rng.uniform(21, 28), rng.uniform(1, 2.4), rng.uniform(5.5, 7.5)
    for quarter in range(4):
        turn = rotation(quarter * np.pi / 2).T
        holes.fill(heart(0, -25, heart_size) @ rotation(np.pi / 4).T @ turn + 50)
        pen.curve(np.array([[0, 0], [2, -9], [-2, -18], [0, -28]]) @ turn + 50, _BLACK, stem)
        for x, y in ((4, -13), (-4, -20), (-4, -7)):
            pen.fill(oval(x, y, 1.4, 3) @ turn + 50, _BLACK)
        pen.fill(np.array([[0, -24], [bud, -30], [bud, -39], [0, -43], [-bud, -39], [-bud, -30]]) @ turn + 50, _BLACK)
        holes.fill(oval(0, -34, bud * 0.55, 5) @ turn + 50)
    pen.canvas[..., 3] = np.minimum(pen.canvas[..., 3], 255 - holes.canvas)
    return trim(pen.canvas)


def _ornament(rng: Generator) -> Array:
    pen, width = _page(), rng.uniform(0.5, 1.6)
    pen.line([50, 4, 50, 96], _BLACK, width)
    pen.line(oval(50, 50, 3, 3), _BLACK, width)
    for end in (-1, 1):
        for reach in (12, 19, 26):
            pen.curve([44, 50 + end * (reach + 4), 50, 50 + end * reach, 56, 50 + end * (reach + 4)], _BLACK, width)
        for side in (-1, 1):
            pen.curve([50, 50 + end * 29, 50 + side * 5, 50 + end * 38, 50 + side * 7, 50 + end * 47], _BLACK, width)
    return trim(pen.canvas)


def _boy(rng: Generator) -> Array:
    pen, stride = _page(), rng.uniform(15, 23)
    pen.line([50 - stride, 94, 49, 58, 50 + stride, 94], _BLACK, 12)
    pen.fill(box(37, 27, 61, 66, 8), _BLACK)
    pen.fill(oval(52, 19, 8, 9), _WHITE)
    pen.curve([46, 34, 41, 46, 47, 58], _WHITE, rng.uniform(3, 7))
    pen.fill(box(42, 2, 60, 11), _BLACK)
    pen.line([35, 11, 67, 11], _BLACK, 3)
    return trim(pen.canvas)


def _girl(rng: Generator) -> Array:
    pen, hem = _page(), rng.uniform(20, 27)
    pen.line([34, 97, 48, 70, 68, 97], _BLACK, 6)
    pen.fill([42, 24, 58, 24, 59, 46, 50 + hem, 80, 50, 86, 50 - hem, 80, 41, 46], _BLACK)
    pen.fill(box(38, 2, 60, 27, 6), _BLACK)
    pen.fill(oval(57, 16, 5, 7), _WHITE)
    pen.curve([48, 35, 53, 45, 64, 42], _WHITE, rng.uniform(3, 7))
    pen.curve([51 - hem, 78, 50, 83, 49 + hem, 78], _WHITE, rng.uniform(0.5, 2.5))
    return trim(pen.canvas)
