"""Back designs in any number of colours, built in layers: a ground, figures on it, and a border."""

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art import designs
from blitzcam.datasets.art.designs import DESIGN_WH, WIDTH_PX, Design
from blitzcam.datasets.art.library import Library, load
from blitzcam.datasets.art.pen import Pen, any_colour, blend, box, clouds, heart, oval, pick, spline, star, word
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT, rotation

TRAINING_LAYERED = 3000
"""Designs with a lower number are for training, and the others for evaluation."""

_SEED_SPACE = 8
_MIDDLE = CARD_ASPECT / 2

# A paint is a fixed BGR colour, then how much of the deck's own ink is printed with it.
_PAPER = (255, 255, 255, 0)
_INK = (255, 255, 255, 255)
_PALE_INK = (255, 255, 255, 110)
_DARK_INK = (130, 130, 130, 255)
_BLACK = (25, 25, 25, 0)

Paint = tuple[float, ...]


def layered_design(number: int, library: Library) -> Design:
    rng = np.random.default_rng([_SEED_SPACE, number])
    ground = rng.choice(["plain", "paper", "lattice", "photograph", "wash"], p=[0.3, 0.12, 0.36, 0.12, 0.1])
    base = _PAPER if ground == "paper" else pick(rng, [_INK] * 8 + [_BLACK])
    page = np.full((*DESIGN_WH[::-1], 4), base, np.uint8)
    if ground == "lattice":
        _print(page, _lattice(rng), _contrasting(rng, base))
    elif ground == "photograph":
        page[..., :3], page[..., 3] = _photograph(rng, library), 0
    elif ground == "wash":
        _print(page, _wash(rng), _contrasting(rng, base))
    figures = pick(rng, [1, 1, 2] if ground in ("plain", "paper") else [0, 0, 0, 1, 1])
    return finished(rng, page, figures, base)


def borderless_design(number: int, library: Library) -> Design:
    """The first design from that number on whose own ink reaches the edge."""
    while True:
        design = layered_design(number, library)
        if min(design.colour.mean(), design.colour[0].mean()) > 128:
            return design
        number += 1


def seamless_design(rng: Generator) -> Design:
    """A repeat that runs to the edge, so that little but a notch in their outline parts two such cards."""
    page = np.full((*DESIGN_WH[::-1], 4), _INK, np.uint8)
    _print(page, cv2.convertScaleAbs(_lattice(rng), alpha=rng.random() ** 0.5), _contrasting(rng, _INK))
    return _design_of(page)


def patchwork_design(rng: Generator) -> Design:
    """Bars, blocks, checks or a plaid, whose own lines run along and across it as the edges of further cards would."""
    cuts = (np.linspace(0, side, rng.integers(2, 12)) for side in DESIGN_WH[::-1])
    uneven = pick(rng, [0, 0.3])
    rows, columns = (
        np.searchsorted(np.sort(each[1:-1] + rng.normal(0, uneven * each[1], len(each) - 2)), np.arange(each[-1]))
        for each in cuts
    )
    levels = rng.random((rows[-1] + 1, columns[-1] + 1))
    checks = np.indices(levels.shape).sum(axis=0) % 2
    levels = pick(rng, [levels, levels, levels.round(), checks, (levels[:1] + levels[:, :1]) / 2])
    page = np.full((*DESIGN_WH[::-1], 4), _INK, np.uint8)
    _print(page, (levels[rows][:, columns] * 255).astype(np.uint8), _contrasting(rng, _INK))
    return finished(rng, page, figures=pick(rng, [0, 0, 0, 1]))


def finished(rng: Generator, page: Array, figures: int, base: Paint = _INK) -> Design:
    """A ground with figures, and perhaps a border. A page is BGR, then how much of the deck's own ink is printed."""
    for _ in range(figures):
        _add_figure(rng, page, base)
    _add_border(rng, page, base)
    return _design_of(page)


def _design_of(page: Array) -> Design:
    return Design(page[..., 3].copy(), np.zeros(page.shape[:2], np.uint8), page[..., :3].copy())


def part_of(rng: Generator, photo: Array) -> Array:
    """Cut to a back's shape and size."""
    h = int(len(photo) * rng.uniform(0.2, 0.9))
    w = int(h / CARD_ASPECT)
    y, x = rng.integers(np.maximum(1, np.subtract(photo.shape[:2], (h, w))))
    return cv2.resize(photo[y : y + h, x : x + w], DESIGN_WH)


def _pen(rng: Generator) -> Pen:
    return Pen(np.zeros(DESIGN_WH[::-1], np.uint8), WIDTH_PX, rng.uniform(0.008, 0.04))


def _print(page: Array, cover: Array, paint: Paint) -> None:
    layer = cv2.merge([np.full(cover.shape, level, np.uint8) for level in paint])
    blend(page, layer, cover.astype(np.float32) / 255)


def _contrasting(rng: Generator, base: Paint) -> Paint:
    second_ink = (*any_colour(rng), 0)
    if base == _INK:
        return pick(rng, [_PAPER] * 6 + [_PALE_INK, _DARK_INK, _BLACK, second_ink])
    return pick(rng, [_INK] * 4 + [second_ink])


def _lattice(rng: Generator) -> Array:
    """A repeat, from one too fine to make out up to a few across the card."""
    kind = rng.random()
    if kind < 0.15:
        return np.asarray(designs.texture_of(rng, DESIGN_WH[::-1]) * 255, np.uint8)
    if kind < 0.35:
        return _scrollwork(rng)
    pitch_px = int(np.exp(rng.uniform(np.log(5), np.log(50))))
    tile = Pen(np.zeros((48, 48), np.uint8), 48, rng.uniform(0.06, 0.25))
    for _ in range(rng.integers(1, 3)):
        size = rng.uniform(0.2, 0.5)
        marks = [designs.any_shape(rng, 0.5, 0.5, size), star(0.5, 0.5, size, size, 2), heart(0.5, 0.5, size * 1.6)]
        lines = [[0, 0, 1, 1, 0.5, 0.5, 0, 1, 1, 0], [0, 0.5, 1, 0.5, 0.5, 0.5, 0.5, 0, 0.5, 1], [0, 0, 0.5, 1, 1, 0]]
        if rng.random() < 0.4:
            tile.line(pick(rng, lines))
        else:
            pick(rng, [tile.fill, tile.line])(pick(rng, marks))
    tall = pick(rng, [1, 1, rng.uniform(1, 1.8)])
    small = cv2.resize(tile.canvas, (pitch_px, round(pitch_px * tall)), interpolation=cv2.INTER_AREA)
    turn = cv2.getRotationMatrix2D((0, 0), pick(rng, [0, 0, 45, 45, rng.uniform(0, 90)]), 1)
    turn[:, 2] = np.divide(DESIGN_WH, 2)
    repeat = cv2.warpAffine(small, turn, DESIGN_WH, borderMode=cv2.BORDER_WRAP)
    return repeat if rng.random() < 0.7 else 255 - repeat


def _scrollwork(rng: Generator) -> Array:
    """Fine curls, mirrored into the four quarters as on an engraved back."""
    pen, reach = _pen(rng), rng.uniform(0.03, 0.09)
    pen.width = rng.uniform(0.005, 0.014)
    for x, y in rng.uniform(0, (0.5, _MIDDLE), (rng.integers(15, 60), 2)):
        start = rng.uniform(0, 360)
        across, down = rng.uniform(0.3, 1, 2) * reach
        pen.line(oval(x, y, across, down, start, start + rng.uniform(150, 360)))
    half = np.maximum(pen.canvas, pen.canvas[:, ::-1])
    return np.asarray(np.maximum(half, half[::-1]))


def _photograph(rng: Generator, library: Library) -> Array:
    """Part of a real photo in other colours, or without any, something like a painting."""
    if not library.people or rng.random() < 0.25:
        cells = (int(rng.integers(2, 9)), int(rng.integers(3, 12)))
        level = clouds(rng, DESIGN_WH, cells) + clouds(rng, DESIGN_WH, (30, 40)) * rng.uniform(0, 0.3)
        palette = np.array([any_colour(rng) for _ in range(rng.integers(3, 9))], np.uint8)
        colours = cv2.resize(palette[:, None], (1, 256), interpolation=pick(rng, [cv2.INTER_NEAREST, cv2.INTER_LINEAR]))
        return np.asarray(cv2.applyColorMap(np.clip(level * 60 + 128, 0, 255).astype(np.uint8), colours))
    part, saturation = part_of(rng, load(pick(rng, library.people))), rng.uniform(0.8, 2.5)
    return cv2.transform(part, (np.eye(3) * saturation + (1 - saturation) / 3)[rng.permutation(3)])


def _wash(rng: Generator) -> Array:
    """A gradient, or broad bands."""
    level = clouds(rng, DESIGN_WH, pick(rng, [(2, 2), (1, 3), (3, 1), (3, 4), (1, 7)]))
    return np.asarray(np.clip((level - level.mean()) * pick(rng, [90, 90, 3000]) + 110, 0, 255), np.uint8)


def _add_figure(rng: Generator, page: Array, base: Paint) -> None:
    pen, kind = _pen(rng), rng.random()
    if kind < 0.2:
        for y in pick(rng, [[_MIDDLE], [_MIDDLE], [0.38, 1.06]]):
            pen.fill(
                designs.any_shape(rng, 0.5, y, rng.uniform(0.2, 0.44) if y == _MIDDLE else rng.uniform(0.12, 0.25))
            )
        plate = _contrasting(rng, base)
        _print(page, pen.canvas, plate)
        pen, base, kind = _pen(rng), plate, rng.uniform(0.6, 1)
    if kind < 0.6:
        _bold_shapes(rng, pen)
    elif kind < 0.72:
        designs.emblem(rng, pen, 255, rng.uniform(0.15, 0.45))
    elif kind < 0.8:
        designs.doodle(rng, pen, 255)
    elif kind < 0.95:
        for y in pick(rng, [[_MIDDLE], [_MIDDLE], [0.55, 0.85], [0.3, 1.14]]):
            designs.lettering(rng, pen, 255, y)
    else:
        pen.text(word(rng)[: rng.integers(1, 3)], 0.5, _MIDDLE, rng.uniform(0.3, 0.5), font=int(rng.integers(8)))
    cover = pen.canvas
    if kind < 0.6:
        cover = np.maximum(cover, pick(rng, [cover, cover[::-1, ::-1], cover[::-1, ::-1], cover[:, ::-1]]))
    _print(page, cover, _contrasting(rng, base))


def _bold_shapes(rng: Generator, pen: Pen) -> None:
    """Anywhere on the card, and off its edge."""
    largest, filled_share = rng.uniform(0.1, 0.42), rng.random()
    for x, y in rng.uniform(0, (1, CARD_ASPECT), (rng.integers(1, 3 + int(1.2 / largest)), 2)):
        size = largest * rng.uniform(0.3, 1)
        blob = rng.normal(0, size, (5, 2))
        outlines = [designs.any_shape(rng, 0, 0, size), heart(0, 0, size * 2), blob[:3], spline(blob), blob[:2] * 4]
        outline = pick(rng, outlines[:1] * 3 + outlines) @ rotation(rng.uniform(0, 7)) + (x, y)
        (pen.fill if rng.random() < filled_share and len(outline) > 2 else pen.line)(outline)


def _add_border(rng: Generator, page: Array, base: Paint) -> None:
    kind, inset = rng.random(), rng.uniform(0.03, 0.11)
    if kind < 0.42:
        inside = _pen(rng)
        inside.fill(box(inset, inset, 1 - inset, CARD_ASPECT - inset, rng.uniform(0, 0.06)))
        _print(page, 255 - inside.canvas, pick(rng, [_PAPER] * 5 + [_INK, _BLACK]))
        inset += rng.uniform(0.01, 0.05)
    if rng.random() < 0.22:
        rule = _pen(rng)
        rule.line(box(inset, inset, 1 - inset, CARD_ASPECT - inset, 0.04), width=rng.uniform(0.006, 0.025))
        _print(page, rule.canvas, _contrasting(rng, base))
