"""Examples and loss for the detector."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from blitzcam.models.training.anchors import anchors, of_owners
from blitzcam.models.training.augment import Dice, as_pixels, recoloured, spoil
from blitzcam.models.training.device import on_device
from blitzcam.models.training.maps import affine_maps, projected, reordered
from blitzcam.models.training.nets import DetectorNet
from blitzcam.models.training.scene_cache import INKED_BIT, read_scene_cache
from blitzcam.models.training.task import BATCH_SCALE, SheetTask
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.detector import WORKING_CARD_PX
from blitzcam.vision.geometry import pose
from blitzcam.vision.geometry.quads import CARD_ASPECT, card_length, rotation

_CROP_WH = (160, 160)
_CELL_PLACES = on_device(pose.cell_centres(np.arange(_CROP_WH[0] // pose.DETECTOR_STRIDE)))
_POSE_WEIGHTS = on_device(np.array([1, 1, 2, 1.5, 1.5, 0.6, 0.6])[:, None, None])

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


class DetectorTask(SheetTask):
    batch_size = 16 * BATCH_SCALE
    int8_examples = 128
    example_shape = (*_CROP_WH, 3)

    def __init__(self) -> None:
        super().__init__(DetectorNet())

    def prepare(self, rng: Generator, cache: Path) -> None:
        self.atlas.fill(read_scene_cache(cache, rng))

    def draw(self, rng: Generator) -> list[Array]:
        atlas, count = self.atlas, self.batch_size
        sheets = rng.integers(len(atlas.sheets), size=count)
        to_sheet, shrink = self._views(rng, sheets)
        rows, places = atlas.cards_on(sheets)
        cards, mirrored = atlas.cards[places], np.linalg.det(to_sheet) < 0
        quads = reordered(
            projected(np.linalg.inv(to_sheet)[rows], cards["quad"]), turned=0 * rows, mirrored=mirrored[rows]
        )
        facts = np.column_stack(
            [cards["face"], cards["ink_share"], card_length(quads), pose.encode(quads, np.zeros(2))]
        )
        return [atlas.frames[sheets], to_sheet, shrink > 1.5, atlas.by_mark(facts, rows, places, count)]

    def finish(self, *drawn: Tensor) -> list[Tensor]:
        frames, to_sheet, oversampled, facts = drawn
        planes = self.atlas.cut(frames, to_sheet, _CROP_WH, oversampled)
        dice, only_backs = Dice(planes), facts[..., 0].amax(1)[:, None, None, None] == 0
        planes = recoloured(planes, only_backs & dice.chance(0.3))
        planes = spoil(planes, 1 + dice.uniform(0, 0.8) * dice.chance(0.15), webcam_share=0.03)
        return [as_pixels(_exposed(dice, planes)), *_targets(self.atlas.marks(frames, to_sheet, _CROP_WH), facts)]

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        (cells,), (heat, cared, printed, poses, pose_weight) = outputs, targets
        peaks = cells[:, :2]
        misses = F.binary_cross_entropy_with_logits(peaks, heat, reduction="none") * (peaks.sigmoid() - heat).abs().pow(
            1.5
        )
        errors = (F.smooth_l1_loss(cells[:, 3:], poses, beta=0.03, reduction="none") * _POSE_WEIGHTS).sum(1)
        return {
            "peaks": (misses * cared[:, None]).mean() * 400,
            "print": F.binary_cross_entropy_with_logits(cells[:, 2], printed) * 2,
            "pose": (errors * pose_weight).sum() / (pose_weight.sum() + 1),
        }

    def _views(self, rng: Generator, sheets: Array) -> tuple[Array, Array]:
        """Maps from crops to the sheets, and how many of a sheet's pixels one of its crop's spans."""
        atlas, count = self.atlas, len(sheets)
        sizes, has_cards = atlas.frames[sheets, 1:], atlas.counts[sheets] > 0
        quads = atlas.cards["quad"][
            (atlas.firsts[sheets] + rng.integers(np.maximum(atlas.counts[sheets], 1))) * has_cards
        ]
        card_px = np.where(has_cards, card_length(quads), 100)
        by_card = np.clip(quads.mean(axis=1) + rng.normal(0, 0.5, (count, 2)) * card_px[:, None], 0, sizes)
        anywhere = rng.uniform(0.1, 0.9, (count, 2)) * sizes
        middles = np.where((has_cards & (rng.random(count) < 0.72))[:, None], by_card, anywhere)
        others = rng.uniform(*np.log(rng.choice([_VIDEO_CARD_PX, _SEARCHED_CARD_PX], count)).T)
        usual = rng.normal(np.log(WORKING_CARD_PX), 0.17, count)
        shrink = card_px / np.exp(np.where(rng.random(count) < 0.68, usual, others))
        # Squeezing the picture's height stands in for a steeper view.
        steeper = rng.uniform(0, 0.25, (count, 1)) * (rng.random((count, 1)) < 0.25) * (-1, 1)
        scales = np.exp(rng.normal(0, 0.05, (count, 2)) + steeper) * rng.choice([-1, 1], (count, 2)) * shrink[:, None]
        linear = scales[..., None] * rotation(rng.uniform(0, 2 * np.pi, count))
        return affine_maps(linear, np.divide(_CROP_WH, 2), middles), shrink


def _exposed(dice: Dice, planes: Tensor) -> Tensor:
    """As it is, or brightened or made white at its lightest, as a picture may be for the detector."""
    white = F.avg_pool2d(planes, 8).amax((2, 3), keepdim=True)
    brightest = white.amax(1, keepdim=True)
    white = torch.where(dice.chance(0.5), brightest, white.maximum(brightest / 2)).clamp(min=0.2)
    return planes * torch.where(dice.chance(0.5), dice.uniform(0.7, 0.95) / white, 1)


def _targets(marks: Tensor, facts: Tensor) -> tuple[Tensor, ...]:
    """From marks at half the crops' size, and each mark's card."""
    is_face, ink_share, lengths = facts[..., 0] > 0, facts[..., 1], facts[..., 2]
    points, shown_px, printed_px = anchors(marks, is_face)
    areas = torch.where(lengths > 0, lengths**2 / CARD_ASPECT / 4, torch.inf)
    legible = is_face | (printed_px / areas > _LEGIBLE_PRINT_SHARE * ink_share)
    wanted = (shown_px / areas > _MUST_FIND_SHARE) & legible
    owners, printed = marks[:, ::2, ::2] % INKED_BIT, F.avg_pool2d((marks >= INKED_BIT).float(), 2)

    squares = (_CELL_PLACES - (points[..., None] * 2 + 0.5)) ** 2
    spreads = (0.07 * lengths).clamp(min=2.6)[..., None, None]
    bells = torch.exp(-((squares - squares.amin(3, keepdim=True)) / (2 * spreads**2)).clamp(max=20))
    peaks = (bells[:, :, 0] * wanted[..., None])[:, :, None] * bells[:, :, 1, :, None]
    heat = torch.stack([(peaks * side[..., None, None]).amax(1) for side in (is_face, ~is_face)], 1)

    is_own = owners[:, None] == torch.arange(facts.shape[1], device=marks.device)[:, None, None]
    peak, nearest = (peaks * (is_own | (peaks > 0.6))).max(1)
    near = peak > 0.15
    cared = near | ~of_owners((shown_px / areas > _MUST_NOT_FIND_SHARE) & ~wanted, owners)
    pose_weight = torch.where(near, peak, of_owners(wanted, owners) * (0.015 + 0.04 * printed))
    x, y, *rest = (of_owners(each, torch.where(near, nearest, owners)) for each in facts[..., 3:].unbind(2))
    poses = torch.stack([x - _CELL_PLACES / pose.UNIT_PX, y - _CELL_PLACES[:, None] / pose.UNIT_PX, *rest], 1)
    return heat, cared.float(), printed, poses, pose_weight
