"""The first look at a picture: where there may be cards, and roughly how they lie."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry import pose
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.inference.runtime import Net

WORKING_CARD_PX = 60
"""The length of card that the detector was mostly trained on."""

_GRID_PX = 16
"""The net's coarsest stride, which its input must be a multiple of."""
_TILE_PX = 1024
"""The side of a tile that takes some 100 MB."""
_TILE_MARGIN_PX = 80
"""Round each tile, so that a card on a seam is seen whole."""


@dataclass(frozen=True)
class Proposals:
    """Candidates, the likeliest first, in the pixels of the picture that was searched."""

    points: Array
    """(n, 2), on each card's visible part."""
    quads: Array
    scores: Array
    cells: Array
    """(10, rows, columns), the net's whole answer: logits for a face, a back and a back's ink, then the pose."""

    @property
    def ink(self) -> Array:
        return np.asarray(self.cells[2] > 0)


class Detector:
    def __init__(self, file: Path, threads: int = 0) -> None:
        self._net = Net(file, threads)

    def find(self, bgr: Array, least_score: float) -> Proposals:
        cells = self._cells(bgr)
        heat = 1 / (1 + np.exp(-cells[:2].max(axis=0)))
        rows, columns = np.nonzero((heat >= cv2.dilate(heat, np.ones((3, 3)))) & (heat > least_score))
        order = np.argsort(-heat[rows, columns])
        rows, columns = rows[order], columns[order]
        points = pose.cell_centres(np.column_stack([columns, rows]))
        return Proposals(points, pose.decode(cells[3:, rows, columns].T, points), heat[rows, columns], cells)

    def _cells(self, bgr: Array) -> Array:
        """Tile by tile, so that memory doesn't grow with the picture."""
        h, w = bgr.shape[:2]
        padded = cv2.copyMakeBorder(bgr, 0, -h % _GRID_PX, 0, -w % _GRID_PX, cv2.BORDER_CONSTANT)
        stride, reach = pose.DETECTOR_STRIDE, _TILE_PX + _TILE_MARGIN_PX
        cells = np.empty((10, len(padded) // stride, padded.shape[1] // stride), np.float32)
        for y in range(0, h, _TILE_PX):
            for x in range(0, w, _TILE_PX):
                top, left = max(0, y - _TILE_MARGIN_PX), max(0, x - _TILE_MARGIN_PX)
                tile = self._net(np.ascontiguousarray(padded[None, top : y + reach, left : x + reach]))["cells"][0]
                kept = tile[:, (y - top) // stride :, (x - left) // stride :][
                    :, : _TILE_PX // stride, : _TILE_PX // stride
                ]
                cells[:, y // stride :, x // stride :][:, : kept.shape[1], : kept.shape[2]] = kept
        return cells[:, : -(-h // stride), : -(-w // stride)]


def load_detector() -> Detector:
    return load_model(Detector, "finder.onnx")
