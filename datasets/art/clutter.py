"""Things that lie on a table and are not our cards. Each is a BGRA picture and its width in card widths."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.library import Library, load
from blitzcam.datasets.art.motifs import own_motifs
from blitzcam.datasets.art.pen import Pen, any_colour, box, clouds, heart, hsv, oval, pick, stamp, star, trim, word
from blitzcam.vision.arrays import Array

Thing = tuple[Array, float]


def blank_page(width: float, height: float, unit_px: int = 128) -> Pen:
    return Pen(np.zeros((int(height * unit_px), int(width * unit_px), 4), np.uint8), unit_px, 0.015)


def _blank_card(rng: Generator) -> Pen:
    pen = blank_page(1, 1.42)
    pen.fill(box(0, 0, 1, 1.42, 0.07), rng.uniform(228, 252))
    return pen


def _at_both_ends(pen: Pen) -> Array:
    half = len(pen.canvas) // 2
    pen.canvas[-half:] = pen.canvas[:half][::-1, ::-1]
    return pen.canvas


def _playing_card(rng: Generator) -> Thing:
    pen, ink = _blank_card(rng), pick(rng, [(35, 30, 205), (25, 25, 25)])
    pip = pick(rng, [heart(0, 0, 1), -heart(0, 0, 1), star(0, 0, 0.6, 0.4, 2)])
    rank = pick(rng, [*"A23456789JQK", "10"])
    pen.text(rank, 0.12, 0.13, 0.12, ink)
    pen.fill(pip * 0.1 + (0.12, 0.29), ink)
    if rank in "JQK":
        pen.line(box(0.2, 0.16, 0.8, 1.26), (120, 60, 30))
        for _ in range(22):
            patch = rng.normal(rng.uniform((0.35, 0.3), (0.65, 0.7)), 0.08, (3, 2))
            pen.fill(patch, pick(rng, [(35, 30, 205), (30, 200, 235), (150, 70, 30), (25, 25, 25)]))
    elif rank != "A":
        for x in pick(rng, [[0.5], [0.32, 0.68]]):
            for y in pick(rng, [[0.3], [0.3, 0.71], [0.27, 0.56]]):
                pen.fill(pip * 0.2 + (x, y), ink)
    _at_both_ends(pen)
    if rank in "A3579":
        pen.fill(pip * (0.3 if rank == "A" else 0.2) + (0.5, 0.71), ink)
    return pen.canvas, rng.uniform(0.95, 1.15)


def _shedding_card(rng: Generator) -> Thing:
    """A white-bordered colour card with its number in the middle and in the corners."""
    pen, ink = _blank_card(rng), hsv(pick(rng, [0, 52, 125, 212]), 0.9, rng.uniform(0.65, 0.98))
    number = str(rng.integers(0, 13))
    pen.fill(box(0.07, 0.07, 0.93, 1.35, 0.06), ink)
    ring = oval(0, 0, 0.36, 0.55)
    pick(rng, [pen.fill, pen.line])(ring + np.outer(ring[:, 1], (-0.3, 0)) + (0.5, 0.71), 245)
    pen.text(number, 0.2, 0.2, 0.14, 245)
    _at_both_ends(pen)
    pen.text(number, 0.52, 0.73, 0.42, 20)
    pen.text(number, 0.5, 0.71, 0.42, pick(rng, [ink, ink, np.full(3, 245)]))
    return pen.canvas, rng.uniform(0.92, 1.08)


def _shape_card(rng: Generator) -> Thing:
    """One to three equal lozenges, ovals or squiggles."""
    pen, ink = _blank_card(rng), hsv(pick(rng, [355, 140, 280]), 0.85, rng.uniform(0.45, 0.9))
    lozenge = box(-0.3, -0.13, 0.3, 0.13, 0.13)
    squiggle = lozenge * (1, 0.75) + np.outer(np.sin(lozenge[:, 0] * 9), (0, 0.05))
    shape = pick(rng, [lozenge, squiggle, np.array([[-0.32, 0], [0, -0.15], [0.32, 0], [0, 0.15], [-0.32, 0]])])
    count, shade = rng.integers(1, 4), pick(rng, [0, 0.3, 1])
    for y in 0.71 + (np.arange(count) - (count - 1) / 2) * 0.38:
        pen.fill(shape + (0.5, y), 242 + (ink - 242) * shade)
        pen.line(shape + (0.5, y), ink, 0.02)
    return pen.canvas, rng.uniform(0.92, 1.08)


def _tile(rng: Generator) -> Thing:
    pen = blank_page(1, pick(rng, [1, 1.4]))
    pen.fill(box(0, 0, 1, len(pen.canvas) / 128, 0.12), hsv(45, rng.uniform(0, 0.25), 0.94))
    if rng.random() < 0.5:
        pen.text(str(rng.integers(1, 14)), 0.5, 0.45, 0.42, any_colour(rng))
    else:
        for x, y in rng.choice([0.25, 0.5, 0.75], (5, 2)):
            pen.fill(oval(x, y, 0.09, 0.09), 20)
    return pen.canvas, rng.uniform(0.25, 0.6)


def _carton(rng: Generator) -> Thing:
    """A game's box or a book: a card's colours and figures, but with square corners and lines of text."""
    length = rng.uniform(1.1, 1.9)
    pen = blank_page(1, length, 200)
    pen.fill(box(0, 0, 1, length), pick(rng, [any_colour(rng), hsv(pick(rng, [140, 140, 210, 280]), 0.7, 0.55)]))
    for y in (rng.uniform(0.12, 0.3), rng.uniform(0.36, 0.45), length - 0.1):
        words = " ".join(word(rng) for _ in range(rng.integers(1, 4)))
        pen.text(
            words,
            0.5,
            y,
            min(0.16, 1 / len(words)),
            pick(rng, [(20, 20, 20), (245, 245, 245), (40, 215, 240)]),
            int(rng.integers(8)),
        )
    for _ in range(rng.integers(0, 4)):
        x, y, r = rng.uniform(0.15, 0.85), rng.uniform(0.1, length - 0.2), rng.uniform(0.06, 0.15)
        pen.fill(oval(x, y, r, r), 245)
        pen.fill(star(x, y, r * 0.9, r * 0.4, 8), any_colour(rng))
    front, motifs = np.ascontiguousarray(pen.canvas[..., :3]), own_motifs(rng)
    for x in (50, 150)[: rng.integers(3)]:
        stamp(
            front, pick(rng, [motifs.boy, motifs.girl]), (x, length * 125), rng.uniform(0.7, 1.1) * np.array([80, 140])
        )
    pen.canvas[..., :3] = front
    return pen.canvas, rng.uniform(1.1, 2.4)


def _score_pad(rng: Generator) -> Thing:
    pen, ink = blank_page(1, 1.4, 256), pick(rng, [(120, 40, 20), (40, 40, 40)])
    pen.fill(box(0, 0, 1, 1.4), hsv(52, pick(rng, [0, 0.03, 0.5]), 0.96))
    for y in np.arange(0.15, 1.35, rng.uniform(0.07, 0.14)):
        pen.line([0.04, y, 0.96, y], (215, 190, 170), 0.004)
        if rng.random() < 0.6:
            pen.text(f"{word(rng)}  {rng.integers(76)}", rng.uniform(0.35, 0.6), y - 0.03, 0.045, ink, 6)
    return pen.canvas, rng.uniform(1.3, 3.2)


def _dish(rng: Generator) -> Thing:
    pen = blank_page(1, 1, 200)
    pen.fill(oval(0.5, 0.5, 0.5, 0.5), pick(rng, [any_colour(rng), np.full(3, 240)]))
    for radius in sorted(rng.uniform(0.2, 0.47, rng.integers(1, 4)), reverse=True):
        shape = pick(rng, [oval(0.5, 0.5, radius, radius), star(0.5, 0.5, radius, radius * 0.8, 14)])
        pick(rng, [pen.fill, pen.line])(shape, any_colour(rng))
    for x, y in rng.normal(0.5, 0.11, (pick(rng, [0, 0, 20]), 2)):
        pen.fill(oval(x, y, 0.05, 0.04), any_colour(rng))
    return pen.canvas, pick(rng, [0.35, 0.6, 1.3, 1.6, 2.6]) * rng.uniform(0.8, 1.2)


def _pencil(rng: Generator) -> Thing:
    pen = blank_page(0.2, 3)
    pen.fill(box(0, 0.3, 0.2, 3, 0.05), any_colour(rng))
    pen.fill([0, 0.32, 0.1, 0, 0.2, 0.32], (150, 190, 220))
    return pen.canvas, rng.uniform(0.12, 0.2)


def _phone(rng: Generator) -> Thing:
    pen = blank_page(1, 2.05)
    pen.fill(box(0, 0, 1, 2.05, 0.14), any_colour(rng))
    pen.fill(box(0.04, 0.04, 0.96, pick(rng, [2.01, 0.5]), 0.11), rng.uniform(5, 50))
    return pen.canvas, rng.uniform(1.15, 1.4)


_THINGS: list[Callable[[Generator], Thing]] = [
    *(_playing_card, _playing_card, _shedding_card, _shape_card, _tile),
    *(_carton, _carton, _score_pad, _dish, _dish, _pencil, _phone),
]


def thing(rng: Generator) -> Thing:
    return pick(rng, _THINGS)(rng)


def hand(rng: Generator, library: Library) -> Thing:
    """A hand of any skin tone, fingers up."""
    skin = hsv(rng.uniform(10, 28), rng.uniform(0.22, 0.6), rng.uniform(0.25, 0.98))
    if library.hands and rng.random() < 0.6:
        picture = cut_out(pick(rng, library.hands)).copy()
        own_skin = picture[picture[..., 3] > 127, :3].mean(axis=0)
        picture[..., :3] = np.clip(picture[..., :3] * skin / own_skin, 0, 255)
        return picture, rng.uniform(2.6, 3.4) * picture.shape[1] / picture.shape[0]
    pen = blank_page(2.4, 5.5, 64)
    pen.line([1.2, 2.2, 1.2, 5.5], skin, 0.95)
    pen.fill(oval(1.2, 2, 0.68, 0.8), skin)
    for x, y in ((0.72, 0.7), (1.05, 0.3), (1.38, 0.35), (1.68, 0.6), (0.2, 1.6)):
        finger = [0.6 + x / 2, 2, x, (y + 2) / 2, x + rng.normal(0, 0.12), y + rng.uniform(0, 0.6)]
        pen.curve(finger, skin * 0.75, 0.33)
        pen.curve(finger, skin, 0.26)
    pen.fill(box(0.55, rng.uniform(3, 5.4), 1.85, 5.5), any_colour(rng))
    shading = 1 + 0.08 * clouds(rng, pen.canvas.shape[1::-1], (5, 9))
    pen.canvas[..., :3] = np.clip(pen.canvas[..., :3] * shading[..., None], 0, 255)
    return pen.canvas, rng.uniform(2.2, 2.8)


@cache
def cut_out(photo: Path) -> Array:
    """A hand from a photo of one on a pale wall."""
    picture = cv2.resize(load(photo), (240, 240), interpolation=cv2.INTER_CUBIC)
    redness = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)[..., 1], (0, 0), 1.5)
    _, mask = cv2.threshold(redness, 0, 255, cv2.THRESH_OTSU)
    return trim(np.dstack([picture, cv2.GaussianBlur(cv2.erode(mask, np.ones((3, 3))), (0, 0), 1)]))
