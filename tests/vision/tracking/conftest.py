import cv2
import numpy as np
import pytest

from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.faces import DutchBlitzFaces
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.surfaces import SURFACES
from blitzcam.vision.io.frames import Frame

SIZE, CARD_WH, FPS = (640, 480), (63, 90), 15


class Desk:
    """Films a table from above, a stretch at a time. Cards are (picture, x, y, degrees)."""

    edge_shadow = 0.3

    def __init__(self, surface="light wood"):
        self.rng, self.time = np.random.default_rng(0), 0.0
        self.table = cv2.resize(SURFACES[surface](self.rng), SIZE, interpolation=cv2.INTER_AREA).astype(np.uint8)
        self.back = stock_back(self.rng, Library(), "blue-plow").print(CARD_WH, np.full(3, 240.0))
        self.face = DutchBlitzFaces(self.rng, Library(), CARD_WH).print
        self._grain = self.rng.normal(0, 3, (5, SIZE[1], SIZE[0], 3)).astype(np.float32)

    def picture(self, cards=()):
        picture = self.table.astype(np.float32)
        for card, x, y, degrees in cards:
            matrix = cv2.getRotationMatrix2D((CARD_WH[0] / 2, CARD_WH[1] / 2), degrees, 1)
            matrix[:, 2] += (x - CARD_WH[0] / 2, y - CARD_WH[1] / 2)
            cover = cv2.warpAffine(np.ones(CARD_WH[::-1], np.float32), matrix, SIZE)[..., None]
            edge = 1 - self.edge_shadow * cv2.GaussianBlur(cover, (0, 0), 1.5)[..., None]
            picture = picture * edge * (1 - cover) + cv2.warpAffine(card.astype(np.float32), matrix, SIZE)
        return picture

    def film(self, seconds, cards=(), change=None):
        """`change` is given each picture and the seconds since this stretch began."""
        picture = self.picture(cards)
        for index in range(round(seconds * FPS)):
            self.time += 1 / FPS
            shown = change(picture.copy(), index / FPS) if change else picture
            yield Frame((shown + self._grain[index % 5]).clip(0, 255).astype(np.uint8), self.time)

    @staticmethod
    def arm(picture, x, y):
        """From the bottom of the picture to a pixel."""
        cv2.line(picture, (int(x) + 60, 600), (int(x), int(y)), (40, 55, 95), 110)
        return picture

    @staticmethod
    def bands(picture, time):
        rows = np.arange(len(picture))[:, None, None]
        return picture * (0.88 + 0.12 * np.sin(2 * np.pi * (rows / 240 + 3.3 * time))).astype(np.float32)

    @staticmethod
    def shifted(picture, x, y):
        return cv2.warpAffine(picture, np.float32([[1, 0, x], [0, 1, y]]), SIZE, borderMode=cv2.BORDER_REFLECT)


@pytest.fixture
def desk(request):
    return Desk(getattr(request, "param", "light wood"))
