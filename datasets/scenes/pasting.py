"""Prints our cards onto the real ones in a photo, which keep their own light, edges and shadows."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.library import Library, load
from blitzcam.datasets.art.pen import blend, pick
from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.render import Painting, Sprites
from blitzcam.game.cards import COLOURS, TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import UNIT_QUAD, card_length, homography

_LIGHT_WH = (20, 29)
"""The size at which a card's print is closed over, to leave the light on its paper."""


def paste(rng: Generator, library: Library, backs: Sequence[Back], card_px: float) -> tuple[Painting, list[Placed]]:
    """Cards of the photo that have no outline stay another game's."""
    photo = pick(rng, library.outlined).photo
    cards = [card for card in library.outlined if card.photo == photo]
    scale = card_px / float(np.median([card_length(card.quad) for card in cards]))
    picture = cv2.resize(load(photo), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    owners, inked, size = np.zeros(picture.shape[:2], np.uint8), np.zeros(picture.shape[:2], bool), picture.shape[1::-1]
    quads = np.array([(card.quad + 0.5) * scale - 0.5 for card in cards])
    face_share = pick(rng, [0, 0, 0.5, 1])
    sprites = Sprites(rng, library, backs, card_px, ligretto=rng.random() < 0.2, faces=face_share > 0)
    layout = []
    for index, (card, quad) in enumerate(zip(cards, quads, strict=True)):
        ours = PlayingCard(pick(rng, backs).deck, pick(rng, COLOURS), int(rng.integers(1, TOP_NUMBER + 1)))
        layout.append(Placed(ours, rng.random() < face_share, np.zeros(2), 0))
        bgr, masks = sprites.sprite(layout[-1])
        lit = cv2.multiply(bgr, cv2.resize(_light(load(card.face)), bgr.shape[1::-1]), scale=1 / 240)
        matrix = homography((UNIT_QUAD + 0.5) * bgr.shape[1::-1] - 0.5, np.roll(quad, pick(rng, [0, 2]), axis=0))
        shape, ink, _ = cv2.split(cv2.warpPerspective(masks, matrix, size))
        blend(picture, cv2.warpPerspective(lit, matrix, size, borderMode=cv2.BORDER_REPLICATE), shape / np.float32(255))
        np.copyto(owners, np.uint8(index + 1), where=shape > 127)
        np.copyto(inked, ink > 60, where=shape > 127)
    return Painting(picture, owners, inked, quads, np.zeros((0, 4, 2))), layout


def _light(face: Array) -> Array:
    small = cv2.resize(cv2.dilate(face, np.ones((15, 15))), _LIGHT_WH, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((9, 9))), (0, 0), 1)
