"""Card faces of one randomly drawn edition."""

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.motifs import own_motifs
from blitzcam.datasets.art.numerals import Numerals
from blitzcam.datasets.art.pen import Pen, hsv, inked, oval, pick, stamp, trim
from blitzcam.game.cards import COLOURS, Colour
from blitzcam.vision.arrays import Array

# The ranges of hue in degrees, saturation and value over print runs.
_GROUNDS = {
    "red": ((-14, 14), (0.6, 0.95), (0.75, 0.98)),
    "blue": ((194, 226), (0.65, 1), (0.55, 0.9)),
    "green": ((112, 162), (0.55, 1), (0.4, 0.75)),
    "yellow": ((43, 58), (0.68, 1), (0.8, 1)),
}


class _Faces:
    def __init__(self, rng: Generator, size_wh: tuple[int, int]) -> None:
        self.size_wh = size_wh
        self.grounds = {c: hsv(*(rng.uniform(*span) for span in _GROUNDS[c])) for c in COLOURS}

    def _ground(self, colour: Colour) -> Array:
        return np.full((*self.size_wh[::-1], 3), self.grounds[colour], np.uint8)

    def _at_both_ends(self, card: Array, bgra: Array, xy: tuple[float, float], wh: tuple[float, float]) -> None:
        """Place and size are in shares of the card's width and length."""
        w, h = self.size_wh
        for turn, (x, y) in ((0, xy), (np.pi, (1 - xy[0], 1 - xy[1]))):
            stamp(card, bgra, (x * w - 0.5, y * h - 0.5), (wh[0] * w, wh[1] * h), turn)

    def _width_for(self, picture: Array, height: float) -> float:
        return float(height * picture.shape[1] / picture.shape[0] * self.size_wh[1] / self.size_wh[0])


class DutchBlitzFaces(_Faces):
    def __init__(self, rng: Generator, library: Library, size_wh: tuple[int, int], *, light: bool = False) -> None:
        """`light` is for the cut of the numerals."""
        super().__init__(rng, size_wh)
        fonts = library.gothic_fonts + (library.fine_fonts if light else ())
        self._numerals = Numerals(rng, fonts, broad_nib=True, light=light)
        self._height, self._y = rng.uniform(0.1, 0.165), rng.uniform(0.1, 0.16)
        self._stretch, self._black = rng.uniform(0.8, 1.25), rng.uniform(5, 60)
        self._underlined = pick(rng, [(), (), (6,), (6,), (6, 9)])
        motifs = library.motifs if library.motifs and rng.random() < 0.6 else own_motifs(rng)
        (w, h), medallion = size_wh, rng.uniform(0.63, 0.76)
        figure_xy, figure_height = (rng.uniform(0.13, 0.2), rng.uniform(0.135, 0.165)), rng.uniform(0.18, 0.24)
        ornament = motifs.ornament.copy()
        ornament[..., 3] = ornament[..., 3] * rng.uniform(0.5, 1)
        ornament_x, ornament_wh = rng.uniform(0.07, 0.1), (rng.uniform(0.07, 0.12), rng.uniform(0.34, 0.44))
        self._blanks = {}
        for colour in COLOURS:
            card = self._ground(colour)
            stamp(card, motifs.medallion, (w / 2 - 0.5, h / 2 - 0.5), (medallion * w, medallion * w))
            self._at_both_ends(card, ornament, (ornament_x, 0.5), ornament_wh)
            figure = motifs.boy if colour in ("red", "blue") else motifs.girl
            figure_wh = (self._width_for(figure, figure_height), figure_height)
            self._at_both_ends(card, figure, figure_xy, figure_wh)
            self._at_both_ends(card, figure[:, ::-1], (1 - figure_xy[0], figure_xy[1]), figure_wh)
            self._blanks[colour] = card

    def print(self, colour: Colour, number: int) -> Array:
        card, mask = self._blanks[colour].copy(), self._numerals.mask(number)
        width = min(0.38, self._width_for(mask, self._height) * self._stretch)
        # Black is printed over the colour, so it is never the lighter of the two.
        black = np.minimum(self._black, self.grounds[colour] * 0.3 + 8)
        self._at_both_ends(card, inked(mask, black), (0.5, self._y), (width, self._height))
        if number in self._underlined:
            bar = inked(np.full((4, 4), 255, np.uint8), black)
            self._at_both_ends(card, bar, (0.5, self._y + self._height / 2 + 0.018), (width, 0.012))
        return card


class LigrettoFaces(_Faces):
    def __init__(self, rng: Generator, library: Library, size_wh: tuple[int, int]) -> None:
        super().__init__(rng, size_wh)
        self._rng = rng
        self._numerals = Numerals(rng, library.round_fonts, broad_nib=False)
        self._height, self._y = rng.uniform(0.17, 0.26), rng.uniform(0.15, 0.2)
        self._slant, self._stretch = rng.uniform(0.03, 0.3), rng.uniform(0.85, 1.2)
        self._shadow_px = (int(rng.integers(4, 11) * pick(rng, [1, 1, -1])), int(rng.integers(2, 9)))
        self._lightning = rng.random() < 0.3
        self._dotted = pick(rng, [(9,), (9,), (6, 9)])

    def print(self, colour: Colour, number: int) -> Array:
        rng, card = self._rng, self._ground(colour)
        others = [self.grounds[other] for other in COLOURS if other != colour]
        length = self.size_wh[1] / self.size_wh[0]
        if self._lightning:
            glow = 1 + rng.uniform(-0.4, 0.3) * np.abs(np.linspace(-1, 1, len(card)))[:, None, None]
            card = np.clip(card * glow, 0, 255).astype(np.uint8)
            bolt = np.array([[6, 3.4], [3, 5.2], [4.8, 5.2], [4, 6.6], [7, 4.7], [5.2, 4.7]]) / 10 * (1, length)
            Pen(card, self.size_wh[0]).fill(
                bolt + rng.normal(0, 0.02, bolt.shape), pick(rng, [np.full(3, 245), *others])
            )
        else:
            pen = Pen(card, self.size_wh[0])
            for _ in range(rng.integers(6, 11)):
                x, y, r = rng.uniform(0.14, 0.86), rng.uniform(0.29, 0.71) * length, rng.uniform(0.04, 0.11)
                pen.fill(oval(x, y, r + 0.012, r + 0.012), 245)
                pen.fill(oval(x, y, r, r), pick(rng, others))
                pen.fill(oval(x - r / 3, y - r / 3, r / 5, r / 5), 245)
        numeral = self._numeral(number, pick(rng, [*others, *others, np.full(3, 25)]))
        width = min(0.6, self._width_for(numeral, self._height) * self._stretch)
        self._at_both_ends(card, numeral, (0.5, self._y), (width, self._height))
        return card

    def _numeral(self, number: int, shadow: Array) -> Array:
        mask = np.pad(self._numerals.mask(number), ((12, 12), (40, 40)))
        if number in self._dotted:
            Pen(mask, 1).fill(oval(mask.shape[1] - 30, 76, 7, 7))
        mask = cv2.warpAffine(mask, np.array([[1, -self._slant, 48 * self._slant], [0, 1, 0]]), mask.shape[::-1])
        numeral = inked(np.maximum(mask, np.roll(mask, self._shadow_px, axis=(1, 0))), shadow)
        numeral[mask > 127, :3] = 248
        return trim(numeral)
