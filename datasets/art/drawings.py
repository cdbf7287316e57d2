"""The project's own drawings of the eight things on the stock backs, on a page 100 units square."""

from collections.abc import Callable

import numpy as np

from blitzcam.datasets.art.pen import Pen, box, oval, trim
from blitzcam.vision.arrays import Array


def _wheel(pen: Pen, x: float, y: float, radius: float) -> None:
    pen.fill(oval(x, y, radius, radius), 0)
    pen.line(oval(x, y, radius, radius), width=pen.width * 1.4)
    for angle in np.arange(10) * np.pi / 5:
        pen.line([x, y, x + radius * np.cos(angle), y + radius * np.sin(angle)], width=pen.width * 0.7)
    pen.fill(oval(x, y, 2, 2))


def _pump(pen: Pen) -> None:
    pen.line(box(44, 12, 58, 82))
    pen.line(box(41, 6, 61, 12, 2))
    pen.hatch([52, 14, 52, 48], [56, 14, 56, 70], 3)
    pen.curve([58, 18, 68, 22, 72, 40, 78, 54, 85, 55], width=pen.width * 2.2)
    pen.curve([44, 30, 35, 31, 32, 39], width=pen.width * 3)
    pen.line([14, 78, 64, 74, 64, 88, 16, 93, 14, 78, 20, 73, 44, 71])
    pen.hatch([19, 85, 19, 92], [60, 81, 60, 88], 12)
    pen.line([64, 81, 78, 82, 78, 89, 64, 88])


def _carriage(pen: Pen) -> None:
    pen.line(box(16, 26, 62, 60, 3))
    pen.fill(box(16, 26, 36, 52, 3))
    pen.line([13, 26, 66, 25], width=pen.width * 2.4)
    pen.line(box(42, 32, 57, 46, 1))
    pen.hatch([38, 50, 42, 58], [56, 50, 60, 58], 6)
    _wheel(pen, 20, 64, 15)
    _wheel(pen, 56, 66, 13)
    pen.curve([62, 58, 76, 62, 97, 75])
    pen.curve([64, 64, 76, 69, 92, 78])
    pen.line([6, 81, 74, 81], width=pen.width * 0.6)


def _pail(pen: Pen) -> None:
    pen.line(oval(48, 24, 30, 10))
    pen.fill(np.vstack([oval(48, 24, 26, 7, 100, 260), [38, 24]]))
    pen.line(np.vstack([[78, 24], oval(48, 82, 25, 9, 0, 180), [18, 24]]))
    for y, radius in ((42, 28.5), (45, 28), (66, 26.5), (69, 26)):
        pen.line(oval(48, y, radius, 9, 0, 180))
    pen.hatch([28, 34, 31, 87], [60, 35, 58, 89], 4)
    pen.hatch([67, 33, 64, 88], [76, 28, 72, 84], 6)
    for x, y in ((34, 6), (52, 22)):
        pen.line(box(x, y, x + 15, y + 10, 3))
    pen.hatch([76, 76, 90, 76], [66, 91, 88, 91], 6)


def _plow(pen: Pen) -> None:
    for drop in (0, 3.5):
        pen.curve([4, 56 + drop, 22, 53 + drop, 42, 52 + drop, 56, 55 + drop])
    for x, y in ((0, 0), (5, 5)):
        for drop in (0, 2.6):
            pen.curve([52 + x, 56 + drop, 63 + x, 41 + y + drop, 77 + x, 31 + y + drop, 90 + x, 31 + y + drop])
    pen.line(oval(5, 58, 2.6, 2.6))
    pen.line([38, 58, 24, 75, 56, 75, 60, 60, 38, 58])
    pen.fill([38, 57, 58, 56, 56, 62])
    pen.hatch([37, 63, 50, 64], [29, 72, 46, 72], 4)
    pen.curve([29, 49, 27, 60, 20, 69], width=pen.width * 1.8)


def _hat(pen: Pen) -> None:
    pen.line(oval(50, 58, 46, 22, -55, 235))
    for radius in (30, 35, 40):
        pen.line(oval(50, 58, radius, radius * 0.46, -10, 200), width=pen.width * 0.5)
    for radius in (6, 14, 23):
        pen.line(oval(50, 30, radius, radius * 0.36), width=pen.width * 0.7)
    pen.line(np.vstack([[73, 30], oval(50, 54, 24, 10, 0, 180), [27, 30]]))
    pen.line(oval(50, 51, 23, 10, 0, 180), width=5)
    pen.fill([75, 41, 88, 46, 94, 55, 75, 53])


def _wheelbarrow(pen: Pen) -> None:
    pen.line([24, 34, 62, 38, 60, 60, 30, 54, 24, 34])
    pen.fill([28, 33, 42, 25, 76, 30, 70, 52, 61, 59, 62, 37])
    pen.hatch([31, 40, 52, 42], [34, 51, 50, 54], 4)
    pen.line([3, 42, 30, 55, 78, 64], width=pen.width * 2)
    pen.line([32, 55, 28, 74], width=3.5)
    pen.line([46, 58, 45, 70], width=3)
    _wheel(pen, 79, 64, 16)
    pen.line([66, 83, 96, 84], width=2)


def _watering_can(pen: Pen) -> None:
    pen.line(oval(40, 38, 21, 6))
    pen.line(np.vstack([[61, 38], oval(40, 84, 21, 7, 0, 180), [19, 38]]))
    pen.fill([52, 43, 61, 39, 61, 85, 52, 90])
    pen.hatch([27, 66, 27, 88], [48, 46, 48, 90], 4)
    pen.curve([30, 36, 32, 16, 42, 11, 50, 20, 50, 36], width=4)
    pen.curve([19, 44, 8, 46, 8, 62, 19, 70], width=3)
    pen.fill([60, 80, 60, 70, 85, 32, 88, 35])
    pen.fill([80, 34, 84, 21, 98, 34, 88, 38])
    pen.line([61, 46, 80, 38], width=2)


def _churn(pen: Pen) -> None:
    pen.line([50, 52, 58, 4], width=pen.width * 1.8)
    pen.line(oval(50, 52, 10, 2.6))
    pen.line(np.vstack([[60, 52], oval(50, 93, 15, 4, 0, 180), [40, 52]]))
    for y, radius in ((63, 11.4), (82, 13.7)):
        pen.line(oval(50, y, radius, 3, 0, 180), width=pen.width * 1.4)
    pen.fill([40, 53, 44, 55, 41, 96, 35, 93])
    pen.hatch([50, 57, 49, 95], [55, 57, 57, 95], 2)
    pen.hatch([28, 92, 36, 92], [30, 97, 42, 97], 3)


DRAWINGS: dict[str, Callable[[Pen], None]] = {
    "pump": _pump,
    "carriage": _carriage,
    "pail": _pail,
    "plow": _plow,
    "hat": _hat,
    "wheelbarrow": _wheelbarrow,
    "watering-can": _watering_can,
    "churn": _churn,
}


def own_drawing(name: str, line_width: float = 1.2) -> Array:
    """The coverage mask of one drawing."""
    pen = Pen(np.zeros((400, 400), np.uint8), 4, line_width)
    DRAWINGS[name](pen)
    return trim(pen.canvas)
