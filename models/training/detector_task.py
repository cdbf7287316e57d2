"""Examples and loss for the detector."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from blitzcam.datasets.art.pen import pick
from blitzcam.models.training.anchors import anchors
from blitzcam.models.training.augment import spoil
from blitzcam.models.training.nets import DetectorNet
from blitzcam.models.training.scene_cache import INKED_BIT, Sheet, card_areas
from blitzcam.models.training.task import Task, cut_marks
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.detector import WORKING_CARD_PX
from blitzcam.vision.detection.exposure import brightened, flat_fielded
from blitzcam.vision.geometry import pose
from blitzcam.vision.geometry.crops import cut
from blitzcam.vision.geometry.quads import card_length, project, rotation

_CROP_PX = 160
_CELLS = _CROP_PX // pose.DETECTOR_STRIDE
_CELL_XY = pose.cell_centres(np.indices((_CELLS, _CELLS))[::-1].transpose(1, 2, 0))

_MUST_FIND_SHARE = 0.18
"""Of a card, in view: a little less than in the tightest row."""
_MUST_NOT_FIND_SHARE = 0.09
"""Of a card, in view: the edges that peep from a pile. Between the two, a find is neither rewarded nor punished."""
_LEGIBLE_PRINT_SHARE = 0.02
"""Of a back's print. A strip with less in view is a card that needn't be found."""
_VIDEO_CARD_PX = (33, 55)
"""The lengths of cards in a film of the whole table."""
_SEARCHED_CARD_PX = (24, 125)
"""The lengths that the search for the working size relies on."""
_EXPOSURES: list[Callable[[Array], Array]] = [np.asarray, brightened, flat_fielded]


class DetectorTask(Task):
    batch_size = 16
    int8_batches = 8
    example_shape = (_CROP_PX, _CROP_PX, 3)

    def __init__(self) -> None:
        super().__init__(DetectorNet())

    def example(self, rng: Generator, sheets: list[Sheet]) -> tuple[Array, ...]:
        sheet = pick(rng, sheets)
        to_sheet, shrink = _view(rng, sheet)
        crop = cut(sheet.picture, to_sheet, (_CROP_PX, _CROP_PX), int(np.clip(round(shrink), 1, 3)))
        marks = cut_marks(sheet.marks, to_sheet, (_CROP_PX, _CROP_PX), 2)
        quads = project(np.linalg.inv(to_sheet), sheet.cards["quad"])
        if np.linalg.det(to_sheet) < 0:
            quads = quads[:, [1, 0, 3, 2]]
        if not sheet.cards["face"].any() and rng.random() < 0.3:
            crop = np.ascontiguousarray(crop[..., rng.permutation(3)])
        crop = spoil(rng, crop, rng.uniform(1, 1.8) if rng.random() < 0.15 else 1)
        return pick(rng, _EXPOSURES)(crop), *_targets(marks, sheet.cards, quads)

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        (cells,), (heat, cared, printed, poses, pose_weight) = outputs, targets
        peaks = cells[:, :2]
        misses = F.binary_cross_entropy_with_logits(peaks, heat, reduction="none") * (peaks.sigmoid() - heat).abs().pow(
            1.5
        )
        errors = F.smooth_l1_loss(cells[:, 3:], poses, beta=0.03, reduction="none")
        errors = (errors * errors.new_tensor([1, 1, 2, 1.5, 1.5, 0.6, 0.6])[:, None, None]).sum(1)
        return {
            "peaks": (misses * cared[:, None]).mean() * 400,
            "print": F.binary_cross_entropy_with_logits(cells[:, 2], printed) * 2,
            "pose": (errors * pose_weight).sum() / (pose_weight.sum() + 1),
        }


def _view(rng: Generator, sheet: Sheet) -> tuple[Array, float]:
    """A map from a crop to the sheet, and how many of the sheet's pixels one of the crop's spans."""
    size = np.array(sheet.marks.shape[::-1])
    centre, card_px = rng.uniform(0.1, 0.9, 2) * size, 100.0
    if len(sheet.cards):
        quad = sheet.cards["quad"][rng.integers(len(sheet.cards))]
        card_px = float(card_length(quad))
        if rng.random() < 0.72:
            centre = np.clip(quad.mean(axis=0) + rng.normal(0, 0.5 * card_px, 2), 0, size)
    others = np.log(pick(rng, [_VIDEO_CARD_PX, _SEARCHED_CARD_PX]))
    wanted_px = np.exp(rng.normal(np.log(WORKING_CARD_PX), 0.17) if rng.random() < 0.68 else rng.uniform(*others))
    shrink = card_px / wanted_px
    # Squeezing the picture's height stands in for a steeper view.
    squeeze = np.exp(rng.normal(0, 0.05, 2) + pick(rng, [0, 0, 0, 0.25]) * rng.random() * np.array([-1, 1]))
    linear = np.diag(squeeze * (pick(rng, [-1, 1]), 1)) @ rotation(rng.uniform(0, 7)) * shrink
    return np.vstack([np.column_stack([linear, centre - linear @ (_CROP_PX / 2, _CROP_PX / 2)]), (0, 0, 1)]), shrink


def _targets(marks: Array, cards: Array, quads: Array) -> tuple[Array, ...]:
    """From marks at half the crop's size."""
    heat, cared = np.zeros((2, _CELLS, _CELLS), np.float32), np.ones((_CELLS, _CELLS), np.float32)
    poses, pose_weight = np.zeros((_CELLS, _CELLS, 7), np.float32), np.zeros((_CELLS, _CELLS), np.float32)
    printed = cv2.resize((marks >= INKED_BIT).astype(np.float32), (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    if len(cards):
        owners = (marks[::2, ::2] & (INKED_BIT - 1)).astype(int) - 1
        points, shown_px, printed_px = anchors(marks, cards["face"])
        areas, lengths = card_areas(quads) / 4, card_length(quads)
        shown = shown_px / areas
        legible = cards["face"] | (printed_px / areas > _LEGIBLE_PRINT_SHARE * cards["ink_share"])
        wanted = (shown > _MUST_FIND_SHARE) & legible
        cared[(owners >= 0) & ((shown > _MUST_NOT_FIND_SHARE) & ~wanted)[owners]] = 0
        pose_weight[:] = (owners >= 0) * wanted[owners] * (0.015 + 0.04 * printed)
        for i in np.flatnonzero(wanted):
            squares = ((_CELL_XY - (points[i] * 2 + 0.5)) ** 2).sum(axis=2)
            peak = np.exp(-(squares - squares.min()) / (2 * max(2.6, 0.07 * lengths[i]) ** 2))
            layer = heat[0 if cards["face"][i] else 1]
            np.maximum(layer, peak, out=layer)
            near = (peak > 0.15) & (peak > pose_weight) & ((owners == i) | (peak > 0.6))
            owners[near], pose_weight[near], cared[near] = i, peak[near], 1
        taught = pose_weight > 0
        poses[taught] = pose.encode(quads, np.zeros(2))[owners[taught]]
        poses[taught, :2] -= _CELL_XY[taught] / pose.UNIT_PX
    return heat, cared, printed, poses.transpose(2, 0, 1), pose_weight
