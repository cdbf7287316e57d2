"""What use does to a card's sprite: a sleeve, a bend, and the light that its gloss reflects."""

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import blend, clouds
from blitzcam.vision.arrays import Array

Sprite = tuple[Array, Array]
"""The card in BGR; and its shape and twice its print as three masks."""


class Wear:
    """How the cards of one evening are worn."""

    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        self._sleeve_widths = rng.uniform(0.02, 0.05) if rng.random() < 0.1 else 0
        self._sleeve_haze = rng.uniform(0.03, 0.2)
        self._bend_widths = rng.uniform(0.01, 0.04) if rng.random() < 0.3 else 0
        self._gloss = rng.uniform(0.05, 0.3) if rng.random() < 0.35 or self._sleeve_widths else 0

    def apply(self, sprite: Sprite) -> Sprite:
        if self._sleeve_widths:
            sprite = self._sleeved(*sprite)
        if self._bend_widths and self._rng.random() < 0.6:
            sprite = self._bent(*sprite)
        return self._glossed(*sprite) if self._gloss and self._rng.random() < 0.7 else sprite

    def _sleeved(self, bgr: Array, masks: Array) -> Sprite:
        margin = (max(1, round(self._sleeve_widths * bgr.shape[1])),) * 2
        bgr, masks = (np.pad(layer, (margin, margin, (0, 0))) for layer in (bgr, masks))
        blend(bgr, np.full_like(bgr, 225), np.maximum(1 - masks[..., 0] / np.float32(255), self._sleeve_haze))
        masks[..., 0] = np.maximum(masks[..., 0], 135)
        return bgr, masks

    def _bent(self, bgr: Array, masks: Array) -> Sprite:
        """The corners stay put, the sides bow, and the two halves catch the light differently."""
        h, w = bgr.shape[:2]
        x, y = np.meshgrid(np.linspace(-1, 1, w, dtype=np.float32), np.linspace(-1, 1, h, dtype=np.float32))
        bow = float(self._bend_widths * self._rng.uniform(-1, 1))
        # Only inwards, since the sprite has no room outside its corners.
        across, along = (x + (1 - y**2) * (bow + abs(bow) * x) + 1) * (w - 1) / 2, (y + 1) * (h - 1) / 2
        slope = x if self._rng.random() < 0.5 else y
        shade = cv2.merge([1 - np.abs(bow) * 4 * (1 + np.sign(bow).item() * np.tanh(slope * 3)) / 2] * 3)
        bent = cv2.remap(bgr, across.astype(np.float32), along, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return (bent * shade).astype(np.uint8), cv2.remap(masks, across.astype(np.float32), along, cv2.INTER_LINEAR)

    def _glossed(self, bgr: Array, masks: Array) -> Sprite:
        cells = self._rng.integers(1, 4, 2)
        veil = np.clip((clouds(self._rng, bgr.shape[1::-1], (cells[0], cells[1])) + 0.5) * self._gloss, 0, 0.65)
        bgr = bgr.copy()
        blend(bgr, np.full_like(bgr, 250), veil.astype(np.float32))
        return bgr, masks
