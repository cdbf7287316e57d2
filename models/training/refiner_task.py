"""Examples and loss for the refiner."""

import json
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from blitzcam.datasets.art.backs import mix_ink
from blitzcam.datasets.art.drawings import DRAWINGS
from blitzcam.datasets.scenes.practice import PATTERNS
from blitzcam.game.cards import COLOURS, STOCK_DECKS, ink_and_drawing
from blitzcam.models.training.anchors import anchors
from blitzcam.models.training.augment import Dice, as_pixels, spoil
from blitzcam.models.training.device import DEVICE, on_device
from blitzcam.models.training.maps import homographies, projected, reordered
from blitzcam.models.training.misses import BELIEVED, FOUND, RANDOM
from blitzcam.models.training.nets import EMBEDDING_SIZE, RefinerNet
from blitzcam.models.training.scene_cache import CARD, INKED_BIT, card_areas, read_scene_cache, tint_of
from blitzcam.models.training.task import BATCH_SCALE, SheetTask
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP, MARKER_RADIUS_PX, MASK_STRIDE
from blitzcam.vision.geometry.quads import card_length, half_turn, rotation

_UNSEEN, _NOTHING, _FACE, _BACK = range(-1, 3)
_LEAST_SHOWN = 0.13
"""The share of a card that must be in view for it to be an example."""
_COVERED_SHOWN = 0.6
"""A back with less in view is drawn twice as often: nearly every wrong round is lost on one."""
_LEGIBLE_PRINT = 0.1
"""Of a back's print. With less in view, its design and ink count for less in the loss."""
_FEW_CARDS = 14
"""The most in a scene like a teaching photo."""
_COSINE_SCALE = 16
"""Logits per unit of cosine, in the large-margin softmax over designs."""
_COSINE_MARGIN = 0.15
"""By how much an embedding must be nearer to its own design than to any other."""
_TINT_WEIGHTS = on_device(np.array([0.5, 1, 1]))
_CARD_CELLS = card_areas(CARD_IN_CROP).item() / MASK_STRIDE**2


class RefinerTask(SheetTask):
    batch_size = 64 * BATCH_SCALE
    int8_examples = 384
    example_shape = (*CARD_CROP_WH[::-1], 4)

    def __init__(self) -> None:
        super().__init__(RefinerNet())
        self.patterns = nn.Embedding(PATTERNS, EMBEDDING_SIZE)
        nn.init.normal_(self.patterns.weight, std=0.05)

    def prepare(self, rng: Generator, cache: Path) -> None:
        """Lists the cards and then the misses, with the chance that each is drawn."""
        atlas = self.atlas
        atlas.fill(read_scene_cache(cache, rng))
        cards, misses = atlas.cards, np.concatenate([sheet.misses for sheet in atlas.sheets])
        face, seen = cards["face"], cards["shown"] > _LEAST_SHOWN
        # A design seen only on a lone card or two would otherwise be drawn far less than one in a spread.
        few = atlas.counts[atlas.sheet_of] <= _FEW_CARDS
        backs = (~face & seen) * (1.0 + few + (cards["shown"] < _COVERED_SHOWN))
        # Top cards are few, and the kinds that tell a Dutch Pile from a player's own are fewer still.
        under, top = np.nan_to_num(cards["under"]) > 0, cards["shown"] > 0.8
        mixed = (under[:, :-1] & (np.arange(len(COLOURS)) != cards["colour"][:, None])).any(axis=1)
        kinds = [backs, face & seen, top & face, top & face & mixed, top & ~face & under.any(axis=1)]
        sources = [misses["source"] == source for source in (RANDOM, FOUND, BELIEVED)]
        self._bounds = np.cumsum(
            [*_chances(kinds, [0.61, 0.1, 0.07, 0.035, 0.035]), *_chances(sources, [0.04, 0.05, 0.06])]
        )
        self._cards = np.concatenate([cards, np.zeros(len(misses), CARD)])
        self._cards["quad"][len(cards) :] = misses["quad"]
        self._points = np.concatenate([cards["quad"].mean(axis=1), misses["point"]])
        self._marks = np.pad(atlas.mark_of, (0, len(misses)))
        miss_sheets = np.repeat(np.arange(len(atlas.sheets)), [len(sheet.misses) for sheet in atlas.sheets])
        self._frames = atlas.frames[np.append(atlas.sheet_of, miss_sheets)]

    @torch.no_grad()
    def start_from(self, rng: Generator, file: Path) -> None:
        """The file doesn't hold the designs' embeddings, so each starts as the mean of its backs'."""
        super().start_from(rng, file)
        self.net.eval()
        sums = self.patterns.weight * 0.01
        for _ in range(len(self.atlas.sheets) * 8 // self.batch_size + 1):
            pixels, labels, *_ = self.batch(rng)
            known = (labels[:, 0] == _BACK) & (labels[:, 2] >= 0)
            sums.index_add_(0, labels[known, 2], self.net(pixels)[self.net.outputs.index("pattern")][known])
        self.patterns.weight.copy_(F.normalize(sums))
        self.net.train()

    def export(self, run: Path) -> None:
        """Each stock deck's embedding, and the mean and covariance of its ink over print runs."""
        rng, patterns, looks = np.random.default_rng(0), F.normalize(self.patterns.weight.detach()).tolist(), {}
        for deck in STOCK_DECKS:
            ink, drawing = ink_and_drawing(deck)
            tints = np.array([tint_of(mix_ink(rng, ink)) for _ in range(300)], float)
            look = {
                "pattern": np.array(patterns[list(DRAWINGS).index(drawing)]),
                "tint": tints.mean(0),
                "spread": np.cov(tints.T),
            }
            looks[deck] = {key: values.round(5).tolist() for key, values in look.items()}
        (run / "backs.json").write_text(json.dumps(looks) + "\n", encoding="utf-8")

    def draw(self, rng: Generator) -> list[Array]:
        count = self.batch_size
        drawn = np.searchsorted(self._bounds, rng.uniform(0, self._bounds[-1], count))
        cards, marks = self._cards[drawn], self._marks[drawn]
        quads = reordered(cards["quad"], turned=2 * rng.integers(2, size=count), mirrored=rng.random(count) < 0.5)
        # Seen steeply, a card's width looks longer than its length, and the detector may swap the two.
        swapped = (marks > 0) & (rng.random(count) < 0.025)
        to_sheet = homographies(_misplaced(rng, count), np.where(swapped[:, None, None], np.roll(quads, 1, 1), quads))
        to_crop = np.linalg.inv(to_sheet)
        corners = projected(to_crop, quads)
        kinds = np.where(marks == 0, _NOTHING, np.where(cards["face"], _FACE, _BACK))
        return [
            *(self._frames[drawn], to_sheet, card_length(quads) > 105, marks),
            projected(to_crop, self._points[drawn, None])[:, 0],
            card_areas(corners) * np.maximum(cards["ink_share"] * 1.3, 0.01),
            np.column_stack([kinds, cards["colour"], cards["pattern"]]),
            np.stack([corners, half_turn(corners)], axis=1) - CARD_IN_CROP,
            *(cards["under"], cards["tint"]),
        ]

    def finish(self, *drawn: Tensor) -> list[Tensor]:
        frames, to_sheet, oversampled, mark, point, print_area, labels, corners, under, tint = drawn
        planes = self.atlas.cut(frames, to_sheet, CARD_CROP_WH, oversampled)
        dice, kind = Dice(planes), labels[:, 0]
        planes = spoil(planes, 1 + dice.uniform(0, 1.2) * dice.chance(0.28), webcam_share=0.03)
        marks = self.atlas.marks(frames, to_sheet, CARD_CROP_WH)
        own = (marks % INKED_BIT == mark[:, None, None]) & (marks > 0)
        marker, printed_px = _marker((marks & INKED_BIT | 1) * own, kind == _FACE)
        marker = torch.where(kind[:, None] == _NOTHING, point, marker)
        x, y = (
            torch.exp(-(((torch.arange(side, device=DEVICE) - at[:, None]) / MARKER_RADIUS_PX) ** 2).clamp(max=40) / 2)
            for side, at in zip(CARD_CROP_WH, marker.T, strict=True)
        )
        kind = torch.where((kind != _NOTHING) & (own.sum((1, 2)) < 30), _UNSEEN, kind)
        return [
            as_pixels(torch.cat([planes, (y[:, :, None] * x[:, None])[:, None]], 1)),
            torch.cat([kind[:, None], labels[:, 1:]], 1),
            *(corners, F.avg_pool2d(own.float(), MASK_STRIDE // 2), under, tint),
            (printed_px * 4 / print_area.clamp(min=1)).clamp(max=1),
        ]

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        corners, slack, kind, colour, under, print_shown, pattern, tint, tint_slack, mask = outputs
        labels, true_corners, true_mask, true_under, true_tint, true_print_shown = targets
        true_kind, true_colour, true_pattern = labels.T
        card, face, back = true_kind > _NOTHING, true_kind == _FACE, true_kind == _BACK
        legible = back * (true_print_shown / _LEGIBLE_PRINT).clamp(max=1)
        corner_error = ((corners[:, None] - true_corners).square().sum(-1) + 0.02).sqrt().mean(-1).amin(1)
        tint_error = ((tint - true_tint.nan_to_num()).square() * _TINT_WEIGHTS).sum(1).add(1e-5).sqrt()
        tinted = back * true_tint[:, 0].isfinite()
        cosines = pattern @ F.normalize(self.patterns.weight, dim=1).T
        margins = F.one_hot(true_pattern.clamp(min=0), cosines.shape[1]) * _COSINE_MARGIN
        confusion = F.cross_entropy(
            (cosines - margins) * _COSINE_SCALE, true_pattern, ignore_index=-1, reduction="none"
        )
        # Among thousands of designs the few stock drawings, which most tables have, would hardly be told apart.
        stock = (true_pattern >= 0) & (true_pattern < len(DRAWINGS))
        stock_confusion = F.cross_entropy(
            (cosines - margins)[:, : len(DRAWINGS)] * _COSINE_SCALE, true_pattern * stock, reduction="none"
        )
        peeping = F.binary_cross_entropy_with_logits(under, true_under.nan_to_num(), reduction="none")
        on_top = card & (true_mask.sum((1, 2)) > 0.65 * _CARD_CELLS)
        return {
            "corners": _mean((corner_error + 1).log(), card) * 2,
            "slack": _mean(_laplace(corner_error, slack), card) * 0.15,
            "kind": F.cross_entropy(kind, true_kind, ignore_index=_UNSEEN) * 1.5,
            "colour": _mean(F.cross_entropy(colour, true_colour, ignore_index=-1, reduction="none"), face) * 0.4,
            "under": _mean((peeping * true_under.isfinite()).sum(1), on_top) * 0.7,
            "print": _mean((print_shown - true_print_shown).abs(), back) * 0.5,
            "pattern": _mean(confusion, legible) * 0.3,
            "stock_pattern": _mean(stock_confusion, legible * stock) * 0.3,
            "tint": _mean(tint_error, legible * tinted) * 5,
            "tint_slack": _mean(_laplace(tint_error, tint_slack), tinted) * 0.1,
            "mask": F.binary_cross_entropy_with_logits(mask, true_mask) * 6,
        }


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def _laplace(error: Tensor, log_scale: Tensor) -> Tensor:
    """Least where the scale is the error to expect."""
    return error.detach() * (-log_scale).exp() + log_scale


def _chances(groups: list[Array], shares: list[float]) -> Array:
    """Each group's share, divided among its members by their weights."""
    return np.asarray(shares @ (np.array(groups) / np.sum(groups, axis=1, keepdims=True).clip(min=1)))


def _misplaced(rng: Generator, count: int) -> Array:
    """Where cards land in their crops: nearly right as on a second look, or off as the detector may be."""
    error = rng.choice([0.15, 0.3, 0.3, 0.6, 0.6, 1, 1.4, 2.2], (count, 1, 1))
    radians = np.where(rng.random(count) < 0.03, rng.uniform(-1.6, 1.6, count), rng.normal(0, 0.1 * error.ravel()))
    linear = (
        rotation(radians)
        @ (np.eye(2) + rng.normal(0, 0.035, (count, 2, 2)) * error)
        * np.exp(rng.normal(0, 0.05 * error))
    )
    middle = CARD_IN_CROP.mean(axis=0)
    shifts = rng.normal(0, 2.6, (count, 1, 2)) * error + rng.normal(0, 0.6, (count, 4, 2))
    return np.asarray((CARD_IN_CROP - middle) @ linear.swapaxes(1, 2) + middle + shifts)


def _marker(marks: Tensor, is_face: Tensor) -> tuple[Tensor, Tensor]:
    """A point on the one card in half-size marks, mostly near its anchor; and how much of its print shows."""
    points, _, printed = (each[:, 1] for each in anchors(marks, is_face[:, None].expand(-1, 2)))
    spread = torch.rand_like(points[:, :1])
    moved = points + torch.randn_like(points) * torch.where(spread < 0.5, 0.8, torch.where(spread < 0.75, 1.5, 5))
    x, y = (at.round().clamp(0, side - 1) for at, side in zip(moved.T, marks.shape[:0:-1], strict=True))
    is_own = marks.flatten(1).gather(1, (y * marks.shape[2] + x).long()[:, None]) > 0
    return torch.where(is_own, torch.stack([x, y], 1), points) * 2 + torch.rand_like(points) * 2 - 0.5, printed
