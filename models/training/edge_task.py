"""The net that finds the cards' edges along a face-down ribbon, with its examples and loss."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from blitzcam.models.training.augment import spoil
from blitzcam.models.training.nets import TrainedNet, conv_block, normed
from blitzcam.models.training.scene_cache import RIBBONS_FOLDER, Sheet
from blitzcam.models.training.task import Task, cards_of
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import BAND_HEIGHT, BAND_PX_XY, BAND_STRIDE, cut
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD, axes, card_length, homography, project

_CROP_WH = (256, BAND_HEIGHT)
_CELLS = (np.arange(0, _CROP_WH[0], BAND_STRIDE) + (BAND_STRIDE - _CROP_WH[0]) / 2) / BAND_PX_XY[0]
"""Their places along a crop, in the ribbon's widths from its middle."""
_TO_WIDTHS = homography((UNIT_QUAD + 0.5) * _CROP_WH - 0.5, UNIT_QUAD * _CROP_WH / BAND_PX_XY)
_CHANNELS = 96


class EdgeNet(TrainedNet):
    """For each cell along a band: the fields of `Band` from `edge` on. Chances are logits, and the width is less 1."""

    outputs = ("cells",)

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            normed(nn.Conv2d(3, 16, 3, (2, 1), 1, bias=False)),
            *(conv_block(16, 32, 2), conv_block(32, 32)),
            normed(nn.Conv2d(32, 48, 3, (2, 1), 1, bias=False)),
            normed(nn.Conv2d(48, _CHANNELS, (BAND_HEIGHT // 8, 1), bias=False)),
        )
        self.along = nn.ModuleList(
            nn.Sequential(
                normed(nn.Conv2d(_CHANNELS, _CHANNELS, (1, 3), padding=(0, reach), dilation=(1, reach), bias=False)),
                conv_block(_CHANNELS, _CHANNELS, size=1)[:2],
            )
            for reach in (1, 3, 9, 27, 13, 5, 2)
        )
        self.head = nn.Conv2d(_CHANNELS, 6, 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        logs = (pixels.float().permute(0, 3, 1, 2) + 16).log()
        # A ribbon is long enough to run from light into shade.
        light = F.avg_pool2d(logs.mean(2, keepdim=True), (1, 129), 1, (0, 64), count_include_pad=False)
        features = self.body((logs - light) * 3)
        for block in self.along:
            features = torch.relu_(features + block(features))
        with torch.autocast("cpu", enabled=False):
            return (self.head(features.float()),)


class EdgeTask(Task):
    batch_size = 32
    example_shape = (*_CROP_WH[::-1], 3)
    scenes = RIBBONS_FOLDER

    def __init__(self) -> None:
        super().__init__(EdgeNet())

    def prepare(self, rng: Generator, sheets: list[Sheet], run: Path) -> None:
        self._are_ribbons = [_is_of_ribbons(sheet.cards["quad"]) for sheet in sheets]
        cards, places = cards_of(sheets)
        lies_on = _lies_on_the_last(cards["quad"]) | ~np.array(self._are_ribbons)[places[1:, 0]]
        self._pairs = places[:-1][lies_on & (places[1:, 1] > 0) & (cards["shown"][1:] > 0.05)]

    def example(self, rng: Generator, sheets: list[Sheet]) -> tuple[Array, ...]:
        number, index = self._pairs[rng.integers(len(self._pairs))]
        sheet, is_ribbon = sheets[number], self._are_ribbons[number]
        to_sheet = _band_at(rng, *sheet.cards["quad"][index : index + 2])
        crop = cut(sheet.picture, to_sheet @ _TO_WIDTHS, _CROP_WH)
        if rng.random() < 0.4:
            crop = crop.take(rng.permutation(3), axis=2)
        coarseness = np.exp(rng.uniform(0, np.log(2))) if rng.random() < 0.3 else 1
        middles = project(to_sheet, np.column_stack([_CELLS, 0 * _CELLS]))
        in_view = ((middles >= 0) & (middles < sheet.marks.shape[::-1])).all(axis=1)
        quads = project(np.linalg.inv(to_sheet), sheet.cards["quad"] if is_ribbon else np.zeros((0, 4, 2)))
        return spoil(rng, crop, coarseness), _targets(quads) * in_view

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        cells, truth = outputs[0][:, :, 0], targets[0]
        edge, inside, top = F.binary_cross_entropy_with_logits(cells[:, :3], truth[:, :3], reduction="none").unbind(1)
        sides = F.smooth_l1_loss(cells[:, 3:], truth[:, 3:], reduction="none", beta=0.03).sum(1) * truth[:, 1]
        return {"edge": 4 * edge.mean(), "inside": inside.mean(), "top": top.mean() / 2, "sides": sides.mean()}


def _lies_on_the_last(quads: Array) -> Array:
    """For each but the first."""
    return np.asarray(np.linalg.norm(np.diff(quads.mean(axis=1), axis=0), axis=1) < 0.9 * card_length(quads[1:]))


def _is_of_ribbons(quads: Array) -> bool:
    """Among scattered backs the net is to find none."""
    return bool(_lies_on_the_last(quads).mean() > 0.45)


def _band_at(rng: Generator, quad: Array, towards: Array) -> Array:
    """From a ribbon's widths to the picture, near one of its cards, as roughly as the first outlines may give it."""
    card = axes(quad)
    sideways, lengthwise = np.abs(np.linalg.solve(card, towards.mean(axis=0) - quad.mean(axis=0)))
    along, across = card.T * CARD_ASPECT if sideways > lengthwise else card.T[::-1]
    rough = rng.uniform(0.3, 1.5)
    stretch, width = np.exp(rng.normal(0, (0.16, 0.07 * rough))) * rng.choice([-1, 1], 2)
    along, across = along + across * rng.normal(0, 0.025 * rough), across + along * rng.normal(0, 0.12 * rough)
    middle = quad.mean(axis=0) + along * rng.normal(0, 1.1) + across * rng.normal(0, 0.06 * rough)
    return np.vstack([np.column_stack([along * stretch, across * width, middle]), (0, 0, 1)])


def _targets(quads: Array) -> Array:
    """From the outlines in a band's widths, the lowest first. An edge under a hand counts too, so as to be doubted."""
    quads = quads[np.abs(quads[..., 1].mean(axis=1)) < 0.55]
    by_x = np.take_along_axis(quads, quads[..., :1].argsort(axis=1), axis=1)
    ends = by_x[..., 0].reshape(-1, 2, 2).mean(axis=2)
    sides = np.sort(quads[..., 1]).reshape(-1, 2, 2).mean(axis=2)
    run, rise = (by_x[:, 0] - by_x[:, 1]).T
    later = np.triu(np.ones((len(quads),) * 2, bool), 1)
    covered = ((ends[:, :, None] > ends[:, 0]) & (ends[:, :, None] < ends[:, 1]) & later[:, None]).any(axis=2)
    targets = np.zeros((6, len(_CELLS)), np.float32)
    for (start, end), (upper, lower), slant, hidden in zip(ends, sides, run / rise, covered, strict=True):
        own = slice(*np.searchsorted(_CELLS, (start, end)))
        targets[1:, own] = np.c_[[1, not hidden.any(), (upper + lower) / 2, lower - upper - 1, np.clip(slant, -1, 1)]]
    nearest = np.abs(_CELLS[:, None] - ends[~covered]).min(axis=1, initial=1)
    targets[0] = np.clip(2 - nearest * BAND_PX_XY[0] / BAND_STRIDE, 0, 1)
    return targets
