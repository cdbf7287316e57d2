"""The net that finds the cards' edges along a face-down ribbon, with its examples and loss."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from blitzcam.models.training.augment import Dice, as_pixels, recoloured, spoil
from blitzcam.models.training.device import DEVICE, on_device
from blitzcam.models.training.maps import affine_maps, projected
from blitzcam.models.training.nets import TrainedNet, conv_block, normed
from blitzcam.models.training.scene_cache import RIBBONS_FOLDER, read_scene_cache
from blitzcam.models.training.task import BATCH_SCALE, SheetTask
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import BAND_HEIGHT, BAND_PX_XY, BAND_STRIDE
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD, axes, card_length, homography

_CROP_WH = (256, BAND_HEIGHT)
_CELLS = on_device((np.arange(0, _CROP_WH[0], BAND_STRIDE) + (BAND_STRIDE - _CROP_WH[0]) / 2) / BAND_PX_XY[0])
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
        with torch.autocast(pixels.device.type, enabled=False):
            return (self.head(features.float()),)


class EdgeTask(SheetTask):
    batch_size = 32 * BATCH_SCALE
    example_shape = (*_CROP_WH[::-1], 3)

    def __init__(self) -> None:
        super().__init__(EdgeNet())

    def prepare(self, rng: Generator, cache: Path) -> None:
        atlas = self.atlas
        atlas.fill(read_scene_cache(cache / RIBBONS_FOLDER, rng))
        self._are_ribbons = np.array([_is_of_ribbons(sheet.cards["quad"]) for sheet in atlas.sheets])
        lies_on = _lies_on_the_last(atlas.cards["quad"]) | ~self._are_ribbons[atlas.sheet_of[1:]]
        self._lower = np.flatnonzero(lies_on & (atlas.mark_of[1:] > 1) & (atlas.cards["shown"][1:] > 0.05))

    def draw(self, rng: Generator) -> list[Array]:
        atlas, lower = self.atlas, rng.choice(self._lower, self.batch_size)
        quads, sheets = atlas.cards["quad"], atlas.sheet_of[lower]
        to_sheet = _bands_at(rng, quads[lower], quads[lower + 1])
        rows, places = atlas.cards_on(sheets)
        spans = _spans(projected(np.linalg.inv(to_sheet)[rows], quads[places])) * self._are_ribbons[sheets[rows], None]
        return [atlas.frames[sheets], to_sheet @ _TO_WIDTHS, to_sheet, atlas.by_mark(spans, rows, places, len(sheets))]

    def finish(self, *drawn: Tensor) -> list[Tensor]:
        frames, to_sheet, from_widths, spans = drawn
        planes = self.atlas.cut(frames, to_sheet, _CROP_WH, torch.zeros(len(frames), device=DEVICE))
        dice = Dice(planes)
        planes = spoil(recoloured(planes, dice.chance(0.4)), 2 ** (dice.uniform(0, 1) * dice.chance(0.3)))
        middles = from_widths[:, :2, :1] * _CELLS + from_widths[:, :2, 2:]
        in_view = ((middles >= 0) & (middles < frames[:, 1:, None])).all(1, keepdim=True)
        return [as_pixels(planes), _targets(spans) * in_view]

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


def _bands_at(rng: Generator, quads: Array, towards: Array) -> Array:
    """From a ribbon's widths to the picture, near each card, as roughly as the first outlines may give it."""
    cards, count = axes(quads), len(quads)
    sideways, lengthwise = np.abs(np.linalg.solve(cards, (towards - quads).mean(axis=1)[..., None])).swapaxes(0, 1)
    along, across = np.moveaxis(
        np.where((sideways > lengthwise)[..., None], cards * CARD_ASPECT, cards[..., ::-1]), 2, 0
    )
    rough = rng.uniform(0.3, 1.5, (count, 1))
    stretch, width = np.exp(rng.normal(0, [0.16 + 0 * rough, 0.07 * rough])) * rng.choice([-1, 1], (2, count, 1))
    along, across = along + across * rng.normal(0, 0.025 * rough), across + along * rng.normal(0, 0.12 * rough)
    middles = quads.mean(axis=1) + along * rng.normal(0, 1.1, (count, 1)) + across * rng.normal(0, 0.06 * rough)
    return affine_maps(np.stack([along * stretch, across * width], axis=2), np.zeros(2), middles)


def _spans(quads: Array) -> Array:
    """Of outlines in a band's widths: the start, the end, the middle across, the width less 1 and the slant.

    They are zeros for a card beside the band.
    """
    by_x = np.take_along_axis(quads, quads[..., :1].argsort(axis=1), axis=1)
    upper, lower = np.sort(quads[..., 1]).reshape(-1, 2, 2).mean(axis=2).T
    run, rise = (by_x[:, 0] - by_x[:, 1]).T
    across = [(upper + lower) / 2, lower - upper - 1, np.clip(run / rise, -1, 1)]
    spans = np.column_stack([by_x[..., 0].reshape(-1, 2, 2).mean(axis=2), *across])
    return np.asarray(spans * (np.abs(across[0]) < 0.55)[:, None])


def _targets(spans: Tensor) -> Tensor:
    """From each band's spans, the lowest first. An edge under a hand counts too, so as to be doubted."""
    ends, starts, stops = spans[..., :2, None], spans[..., 0], spans[..., 1]
    order = torch.arange(spans.shape[1], device=DEVICE)
    under = (ends > starts[:, None, None]) & (ends < stops[:, None, None]) & (order > order[:, None, None])
    covered = under.any(3) | (starts == stops)[..., None]
    nearest = torch.where(covered[..., None], 1, (ends - _CELLS).abs()).amin((1, 2))
    owners = (((starts[..., None] <= _CELLS) & (stops[..., None] > _CELLS)) * order[:, None]).amax(1)
    cards = torch.cat([(starts < stops)[..., None], ~covered.any(2, keepdim=True), spans[..., 2:]], 2)
    edge = (2 - nearest * BAND_PX_XY[0] / BAND_STRIDE).clamp(0, 1)
    return torch.cat([edge[:, None], cards.take_along_dim(owners[..., None], 1).mT], 1)
