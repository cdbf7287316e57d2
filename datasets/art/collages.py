"""Backs and cloths made of other people's pictures, which only training gets."""

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.designs import DESIGN_WH, Design, texture_of
from blitzcam.datasets.art.layered import finished, part_of
from blitzcam.datasets.art.library import Library, load, load_cut_out
from blitzcam.datasets.art.pen import any_colour, pick, stamp
from blitzcam.datasets.art.published import reprinted
from blitzcam.vision.arrays import Array

_SEED_SPACE = 10


def collage_design(number: int, library: Library) -> Design:
    """A photo, a bold pattern or plain colour, with figures on it. Or a line drawing, like the game's own."""
    rng = np.random.default_rng([_SEED_SPACE, number])
    ground = rng.choice(["photo", "pattern", "plain", "drawing"], p=[0.38, 0.15, 0.32, 0.15])
    picture = np.full(
        (*DESIGN_WH[::-1], 3), 255 if ground == "drawing" else pick(rng, [255, any_colour(rng)]), np.uint8
    )
    if ground == "photo":
        picture = _snapshot(rng, library)
    elif ground == "pattern":
        coarse = texture_of(rng, tuple((np.array(picture.shape[:2]) / rng.uniform(1, 3)).astype(int)))
        picture[cv2.resize(coarse.astype(np.float32), DESIGN_WH) > 0.5] = pick(rng, [np.full(3, 20), any_colour(rng)])
    if ground in ("plain", "drawing") or rng.random() < 0.3:
        _add_figures(rng, picture, library)
    if ground == "drawing":
        lines = cv2.dilate(cv2.Canny(picture, 80, 200), np.ones((rng.integers(1, 4),) * 2))
        return Design(cv2.GaussianBlur(lines, (3, 3), 0.6), np.zeros_like(lines))
    page = np.dstack([picture, np.zeros(picture.shape[:2], np.uint8)])
    return finished(rng, reprinted(rng, picture) if rng.random() < 0.5 else page, figures=pick(rng, [0, 0, 0, 1]))


def print_on_cloth(rng: Generator, table: Array, library: Library, card_px: float) -> None:
    """A few figures, strewn all over it."""
    figures = [_figure(rng, library) for _ in range(rng.integers(1, 5))]
    size_px = card_px * rng.uniform(0.35, 1.2)
    pitch_px = size_px * rng.uniform(1.2, 2.5)
    for y in np.arange(0, table.shape[0] + size_px, pitch_px):
        for x in np.arange(0, table.shape[1] + size_px, pitch_px):
            _place(table, pick(rng, figures), rng.normal((x, y), pitch_px / 10), size_px, rng.uniform(0, 7))


def _snapshot(rng: Generator, library: Library) -> Array:
    """Part of a photo; or of two, which meet as the sky meets the land."""
    picture = part_of(rng, load(pick(rng, library.photos)))
    if rng.random() < 0.25:
        horizon = int(len(picture) * rng.uniform(0.25, 0.75))
        picture[:horizon] = part_of(rng, load(pick(rng, library.photos)))[:horizon]
    return picture


def _add_figures(rng: Generator, picture: Array, library: Library) -> None:
    """One in the middle, one at each end, or a few rows of them."""
    columns, rows = pick(rng, [(1, 1), (1, 1), (1, 1), (1, 2), (1, 2), (2, 2), (2, 3), (3, 4)])
    figures, cell = [_figure(rng, library) for _ in range(pick(rng, [1, 1, 4]))], np.divide(DESIGN_WH, (columns, rows))
    size_px, radians = cell.min() * rng.uniform(0.6, 1.15), pick(rng, [0, 0, np.pi / 2])
    for column, row in np.ndindex(columns, rows):
        _place(picture, pick(rng, figures), cell * (column + 0.5, row + 0.5), size_px, radians + np.pi * (row % 2))


def _figure(rng: Generator, library: Library) -> Array:
    return load_cut_out(pick(rng, library.clip_art + library.things))


def _place(canvas: Array, figure: Array, middle: Array, size_px: float, radians: float) -> None:
    stamp(canvas, figure, middle, np.array(figure.shape[1::-1]) * size_px / max(figure.shape), radians)
