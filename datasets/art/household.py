"""More things that are not cards, which only training gets. The trials' own are in `clutter`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art import clutter
from blitzcam.datasets.art.clutter import Thing, blank_page
from blitzcam.datasets.art.library import Library, load, load_cut_out
from blitzcam.datasets.art.pen import Pen, any_colour, box, hsv, oval, pick, star, trim, word
from blitzcam.datasets.art.surfaces import SURFACES
from blitzcam.vision.arrays import Array

_LEAST_HAND_PX = 1500
"""The area of the smallest hand that is worth cutting out of a photo."""


def _written_sheet(rng: Generator) -> Thing:
    """A note or score sheet, ruled or not, with columns of figures or words."""
    length = rng.uniform(1, 1.7)
    pen, ink = blank_page(1, length, 220), pick(rng, [(120, 40, 20), (40, 40, 40), (90, 90, 90)])
    pen.fill(box(0, 0, 1, length), hsv(rng.uniform(30, 60), pick(rng, [0, 0.02, 0.08, 0.45]), rng.uniform(0.88, 1)))
    pitch, columns, column_pitch = rng.uniform(0.06, 0.16), int(rng.integers(1, 5)), rng.uniform(0.12, 0.24)
    rule = pick(rng, [None, (215, 190, 170), (150, 150, 150), (60, 60, 60)])
    written, font, worded = rng.uniform(0.2, 1.3) * length, int(rng.integers(8)), rng.random() < 0.25
    # Writing on a three-channel copy is much the quicker.
    front = Pen(np.ascontiguousarray(pen.canvas[..., :3]), pen.unit_px)
    for y in np.arange(pitch * 1.3, length - 0.04, pitch):
        if rule:
            front.line([0.02, y, 0.98, y], rule, 0.004)
        for column in range(columns if y < written else 0):
            entry = word(rng)[:4] if worded else str(rng.integers(-9, 76))
            front.text(entry, 0.13 + column * column_pitch, y - pitch * 0.4, min(pitch, column_pitch) * 0.45, ink, font)
    for column in range(columns if rng.random() < 0.3 else 0):
        x = 0.13 + (column + 0.5) * column_pitch
        front.line([x, 0.03, x, length - 0.03], ink, 0.005)
    for x in np.arange(0.08, 0.95, 0.07) if rng.random() < 0.3 else []:
        front.line([x, 0, x, 0.05], 50, 0.015)
    pen.canvas[..., :3] = front.canvas
    return pen.canvas, rng.uniform(1.1, 3)


def _counters(rng: Generator) -> Thing:
    """Chips, coins or sweets."""
    pen, colour, radius = blank_page(3, 3, 80), any_colour(rng), rng.uniform(0.2, 0.5)
    mark, tips = pick(rng, [np.full(3, 240), colour * 0.6]), int(rng.integers(5, 10))
    for x, y in rng.uniform(0.55, 2.45, (rng.integers(1, 7), 2)):
        pen.fill(oval(x, y, radius, radius), colour)
        pen.fill(star(x, y, radius * 0.97, radius * 0.5, tips), mark)
        pen.fill(oval(x, y, radius * 0.68, radius * 0.68), colour)
    return pen.canvas, rng.uniform(1.2, 2.4)


def _scrap(rng: Generator) -> Thing:
    """A torn wrapper, a crumb, a stain."""
    pen, angles = blank_page(1, 1, 64), np.sort(rng.uniform(0, 2 * np.pi, rng.integers(5, 12)))
    radii = rng.uniform(0.25, 0.5, (len(angles), 1))
    pen.fill(np.column_stack([np.cos(angles), np.sin(angles)]) * radii + 0.5, any_colour(rng))
    return pen.canvas, rng.uniform(0.3, 1.6)


_THINGS: list[Callable[[Generator], Thing]] = [_written_sheet, _written_sheet, _counters, _scrap, *[clutter.thing] * 6]


def thing(rng: Generator, library: Library) -> Thing:
    if library.things and rng.random() < 0.3:
        return load_cut_out(pick(rng, library.things)), rng.uniform(0.5, 2.2)
    return pick(rng, _THINGS)(rng)


def mat(rng: Generator) -> Thing:
    """A place mat, tray or small table, for the cards to lie on."""
    surface = pick(rng, list(SURFACES.values()))(rng)[: int(rng.integers(200, 400)) * 2 : 2, ::2]
    return cv2.cvtColor(surface, cv2.COLOR_BGR2BGRA), rng.uniform(4, 9)


def hand(rng: Generator, library: Library) -> Thing:
    """Where there are photos of people at games, often one of their hands."""
    hands = _masked_hands(pick(rng, library.people)) if library.people and rng.random() < 0.5 else []
    if not hands:
        return clutter.hand(rng, library)
    picture = pick(rng, hands).copy()
    picture[..., :3] = cv2.convertScaleAbs(picture[..., :3], alpha=rng.uniform(0.5, 1.3))
    return picture, rng.uniform(1.8, 2.8) * picture.shape[1] / max(picture.shape)


@cache
def _masked_hands(photo: Path) -> list[Array]:
    mask = load(photo.with_name(f"{photo.stem}-mask.png"), cv2.IMREAD_GRAYSCALE)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats((mask > 0).astype(np.uint8))
    return [
        trim(np.dstack([load(photo), cv2.blur((labels == label) * np.uint8(255), (3, 3))])).copy()
        for label in range(1, count)
        if boxes[label, cv2.CC_STAT_AREA] > _LEAST_HAND_PX
    ]
