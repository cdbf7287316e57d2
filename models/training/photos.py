"""Labelled photos as sheets to train on."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from blitzcam.datasets.art.drawings import DRAWINGS
from blitzcam.datasets.labels import Label, read_labels
from blitzcam.game.cards import COLOURS, STOCK_DECKS, ink_and_drawing
from blitzcam.models.training.misses import with_misses
from blitzcam.models.training.scene_cache import CARD, INKED_BIT, MOST_CARDS, Sheet, card_areas
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import card_length, contains, is_convex
from blitzcam.vision.io.picture import open_picture

_CARD_PX = 100
_EMPTY_PHOTO_PX = 1000
_INK_CONTRAST = 25


def photo_sheets(folder: Path) -> Iterator[Sheet]:
    """Labels give no masks, so these are worked out from the outlines and from where each card is known to show."""
    for name, labels in read_labels(folder).items():
        photo = open_picture(folder / name)
        outlined = [label for label in labels if label.corners and is_convex(np.array(label.corners))]
        if labels and not outlined:
            continue
        outlined = _lowest_first(outlined)[-MOST_CARDS:]
        quads = np.reshape([label.corners for label in outlined], (-1, 4, 2)).astype(float)
        length = float(np.median(card_length(quads))) if outlined else 0
        scale = min(1, _CARD_PX / length if length else _EMPTY_PHOTO_PX / max(photo.size))
        size = [round(side * scale) for side in photo.size]
        picture = cv2.resize(photo.at_least(max(size)), size, interpolation=cv2.INTER_AREA)
        sheet = _sheet(picture, outlined, (quads + 0.5) * scale - 0.5)
        for label in (label for label in labels if label not in outlined):
            # A card without an outline can't be taught, and mustn't be taught as bare table.
            centre, radius = np.multiply(label.at, scale).astype(int).tolist(), round(length * scale * 0.75)
            cv2.circle(sheet.pixels, centre, radius, (0, 0, 0, 0), -1)
        sheet.cards["shown"] = np.bincount(sheet.marks.ravel() % INKED_BIT, minlength=len(outlined) + 1)[1:]
        sheet.cards["shown"] /= card_areas(sheet.cards["quad"])
        yield with_misses(np.random.default_rng(0), sheet, np.zeros((0, 4, 2)))


def _lowest_first(labels: list[Label]) -> list[Label]:
    """A card lies on every other card whose outline holds its visible point."""
    over = np.array([[a is not b and contains(np.array(b.corners), np.array(a.at)) for b in labels] for a in labels])
    heights = np.zeros(len(labels))
    for _ in labels:
        heights = (over * (heights + 1)).max(axis=1)
    return [labels[i] for i in np.argsort(heights, kind="stable")]


def _sheet(picture: Array, labels: list[Label], quads: Array) -> Sheet:
    marks, cards = np.zeros(picture.shape[:2], np.uint8), np.zeros(len(labels), CARD)
    cards["quad"], cards["tint"], cards["under"], cards["pattern"] = quads, np.nan, np.nan, -1
    for index, (label, quad) in enumerate(zip(labels, quads, strict=True)):
        cv2.fillPoly(marks, [quad.round().astype(np.int32)], (index + 1,))
        card = cards[index]
        card["face"], card["number"], card["ink_share"] = label.side == "face", label.number or 0, 0.15
        card["colour"] = COLOURS.index(label.colour) if label.colour else -1
        if label.deck in STOCK_DECKS:
            card["pattern"] = list(DRAWINGS).index(ink_and_drawing(label.deck)[1])
    darkness = cv2.morphologyEx(picture.min(axis=2), cv2.MORPH_BLACKHAT, np.ones((11, 11)))
    on_back = np.append(False, ~cards["face"])[marks]
    marks[on_back & (darkness > _INK_CONTRAST)] |= INKED_BIT
    return Sheet(np.dstack([picture, marks]), cards)
