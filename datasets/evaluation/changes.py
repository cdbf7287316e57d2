"""The same photo as it might also have been taken."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from blitzcam.datasets.labels import Label
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import rotation

Labelled = tuple[Array, list[Label]]
Change = Callable[[Array, Sequence[Label]], Labelled]


def _warped(linear: Array) -> Change:
    def change(picture: Array, labels: Sequence[Label]) -> Labelled:
        size = np.array(picture.shape[1::-1])
        new_size = (np.abs(linear) @ size).round().astype(int)
        shift = (new_size - 1) / 2 - linear @ (size - 1) / 2
        surround = np.median(picture[[0, -1]], axis=(0, 1)).tolist()
        warped = cv2.warpAffine(
            picture, np.column_stack([linear, shift]), new_size.tolist(), flags=cv2.INTER_CUBIC, borderValue=surround
        )
        places = (np.reshape([label.at for label in labels], (-1, 2)) @ linear.T + shift).round().astype(int).tolist()
        return warped, [replace(label, at=(x, y), corners=None) for label, (x, y) in zip(labels, places, strict=True)]

    return change


def _lit(gain_bgr: tuple[float, float, float]) -> Change:
    return lambda picture, labels: (cv2.transform(picture, np.diag(gain_bgr)), list(labels))


CHANGES: dict[str, Change] = {
    "turned 90": _warped(rotation(np.pi / 2)),
    "turned 180": _warped(rotation(np.pi)),
    "turned 35": _warped(rotation(np.radians(35))),
    "mirrored": _warped(np.diag([-1.0, 1.0])),
    "dimmed": _lit((0.45, 0.45, 0.45)),
    "warmed": _lit((0.6, 0.85, 1.0)),
}
