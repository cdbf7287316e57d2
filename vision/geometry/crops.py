"""The straightened crops that the nets look at. Training cuts them the same way."""

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD

CARD_CROP_WH = (80, 96)
"""Pixels: the card, and enough round it to correct its outline."""
CARD_IN_CROP = UNIT_QUAD * (49, 49 * CARD_ASPECT) + (np.array(CARD_CROP_WH) - 1) / 2
MASK_STRIDE = 4
"""Pixels of the crop to a cell of its mask."""

END_CROP_WH = (48, 40)
"""Pixels, in which a numeral is about 17 tall."""
CARD_IN_END_CROP = (UNIT_QUAD + (0, 0.5)) * (80, 118) + (23.5, 2)
"""Only the top end is inside the crop. A numeral's foot points at the card's centre, which tells 6 from 9."""

BAND_PX_XY = (64, 32)
"""To a ribbon's width, in the band that is cut along it. Edges cross it, so it is finer that way."""
BAND_HEIGHT = 48
BAND_STRIDE = 2
"""Pixels along the band to a cell of the edge net's answer."""

MARKER_RADIUS_PX = 4.0
"""Narrower than the strip that shows in a tight row."""


def numeral_point(quads: Array) -> Array:
    """The middle of the numeral at the first end of each of (..., 4, 2) quads."""
    return np.asarray(quads[..., :2, :].mean(axis=-2) * 0.87 + quads[..., 2:, :].mean(axis=-2) * 0.13)


def cut(picture: Array, to_picture: Array, size_wh: tuple[int, int], oversample: int = 1) -> Array:
    """Warp a crop out of a picture. `to_picture` maps the crop's pixels to the picture's."""
    shift = (1 / oversample - 1) / 2
    matrix = to_picture @ np.array([[1 / oversample, 0, shift], [0, 1 / oversample, shift], [0, 0, 1]])
    size = (size_wh[0] * oversample, size_wh[1] * oversample)
    crop = cv2.warpPerspective(picture, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return crop if oversample == 1 else cv2.resize(crop, size_wh, interpolation=cv2.INTER_AREA)


def marked(crop: Array, point_xy: Array) -> Array:
    """Add a fourth channel with a spot on it, which tells the refiner which of the crop's cards is meant."""
    x, y = (
        np.exp(-(((np.arange(n) - at) / MARKER_RADIUS_PX) ** 2) / 2)
        for n, at in zip(CARD_CROP_WH, point_xy, strict=True)
    )
    pixels = cv2.cvtColor(crop, cv2.COLOR_BGR2BGRA)
    pixels[..., 3] = y[:, None] * (x * 255)
    return pixels
