"""One picture of everything that went wrong."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from blitzcam.datasets.evaluation.grading import Fault
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import card_length
from blitzcam.vision.table import Table

_TILE_PX = 260
"""A card is then about as large as the nets see it."""
_COLUMNS = 6
"""Tiles across a screen."""
_VIEW_LENGTHS = 2.6
"""A card and its neighbours."""


def tile(picture: Array, table: Table, fault: Fault, source: str) -> Array:
    """The place of a fault, with the outlines that were read there."""
    quads = np.reshape([card.corners for card in table.cards], (-1, 4, 2))
    nearest = np.argsort(np.linalg.norm(quads.mean(axis=1) - fault.at, axis=1))[:5]
    span = _VIEW_LENGTHS * np.median(card_length(quads[nearest])) if len(quads) else max(table.size) / 3
    zoom = _TILE_PX / span
    shift = _TILE_PX / 2 - np.array(fault.at) * zoom
    decoded = table.size[0] / picture.shape[1]
    view = cv2.warpAffine(picture, np.column_stack([np.eye(2) * zoom * decoded, shift]), (_TILE_PX, _TILE_PX))
    for card, quad in zip(table.cards, quads, strict=True):
        cv2.polylines(view, [(quad * zoom + shift).astype(np.int32)], True, (255, 0, 255), 1, cv2.LINE_AA)
        cv2.circle(view, (np.array(card.at) * zoom + shift).astype(int).tolist(), 2, (255, 0, 255), -1)
    cv2.circle(view, (_TILE_PX // 2, _TILE_PX // 2), 7, (0, 0, 255), 2, cv2.LINE_AA)
    framed = cv2.copyMakeBorder(view, 0, 34, 0, 4, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    for line, words in enumerate((source, fault.what)):
        cv2.putText(
            framed, words, (2, _TILE_PX + 13 + 15 * line), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (0, 0, 0), 1, cv2.LINE_AA
        )
    return framed


def write_sheet(path: Path, tiles: Sequence[Array]) -> None:
    """With no tiles, an earlier sheet is removed."""
    path.unlink(missing_ok=True)
    pictures = list(tiles[:120])
    if pictures:
        pictures += [np.full_like(pictures[0], 255)] * (-len(pictures) % _COLUMNS)
        rows = [np.hstack(pictures[i : i + _COLUMNS]) for i in range(0, len(pictures), _COLUMNS)]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(".jpg", np.vstack(rows))[1].tobytes())
