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
from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.scenes.practice import PATTERNS
from blitzcam.game.cards import COLOURS, STOCK_DECKS, ink_and_drawing
from blitzcam.models.training.anchors import anchors
from blitzcam.models.training.augment import spoil
from blitzcam.models.training.hard_negatives import FalseFind, false_finds, random_miss
from blitzcam.models.training.nets import EMBEDDING_SIZE, RefinerNet
from blitzcam.models.training.scene_cache import CARD, INKED_BIT, Sheet, card_areas, tint_of
from blitzcam.models.training.task import Task, cards_of, cut_marks
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP, MASK_STRIDE, cut, marked
from blitzcam.vision.geometry.quads import card_length, half_turn, homography, project, rotation

_NOTHING, _FACE, _BACK = range(3)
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


class RefinerTask(Task):
    batch_size = 64
    int8_batches = 6
    example_shape = (*CARD_CROP_WH[::-1], 4)

    def __init__(self) -> None:
        super().__init__(RefinerNet())
        self.patterns = nn.Embedding(PATTERNS, EMBEDDING_SIZE)
        nn.init.normal_(self.patterns.weight, std=0.05)
        self._false_finds: list[FalseFind] = []
        self._searched: Path | None = None

    def prepare(self, rng: Generator, sheets: list[Sheet], run: Path) -> None:
        cards, places = cards_of(sheets)
        self._faces, self._backs = (
            places[(cards["face"] == face) & (cards["shown"] > _LEAST_SHOWN)] for face in (1, 0)
        )
        # A design seen only on a lone card or two would otherwise be drawn far less than one in a spread.
        few = np.array([len(sheet.cards) <= _FEW_CARDS for sheet in sheets])
        covered = places[~cards["face"] & (cards["shown"] > _LEAST_SHOWN) & (cards["shown"] < _COVERED_SHOWN)]
        self._backs = np.concatenate([self._backs, self._backs[few[self._backs[:, 0]]], covered])
        # Top cards are few, and the kinds that tell a Dutch Pile from a player's own are fewer still.
        under, top = np.nan_to_num(cards["under"]) > 0, cards["shown"] > 0.8
        mixed = (under[:, :-1] & (np.arange(len(COLOURS)) != cards["colour"][:, None])).any(axis=1)
        kinds = [cards["face"], cards["face"], cards["face"] & mixed, ~cards["face"] & under.any(axis=1)]
        self._tops = [places[top & kind] for kind in kinds if (top & kind).any()]
        # A find is known by its sheet's index, which means another sheet among the held-out ones.
        earlier = self._false_finds[-3000:] if run == self._searched else []
        self._false_finds, self._searched = earlier + false_finds(rng, sheets, run), run

    @torch.no_grad()
    def start_from(self, rng: Generator, sheets: list[Sheet], file: Path) -> None:
        """The file doesn't hold the designs' embeddings, so each starts as the mean of its backs'."""
        super().start_from(rng, sheets, file)
        self.net.eval()
        sums = self.patterns.weight * 0.01
        for _ in range(min(len(sheets) // 10 + 1, 300)):
            pixels, labels, *_ = self.batch(rng, sheets)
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

    def example(self, rng: Generator, sheets: list[Sheet]) -> tuple[Array, ...]:
        draw, index = rng.random(), -1
        if draw < 0.15:
            mined = self._false_finds and rng.random() < min(0.75, len(self._false_finds) / 1000)
            number, quad, point = pick(rng, self._false_finds) if mined else random_miss(rng, sheets)
        else:
            places = self._faces if draw < 0.25 else pick(rng, self._tops) if draw < 0.39 else self._backs
            number, index = places[rng.integers(len(places))]
            quad = sheets[number].cards["quad"][index]
        sheet = sheets[number]
        quad = half_turn(quad) if rng.random() < 0.5 else quad
        quad = quad[[1, 0, 3, 2]] if rng.random() < 0.5 else quad
        # Seen steeply, a card's width looks longer than its length, and the detector may swap the two.
        swapped = index >= 0 and rng.random() < 0.025
        to_sheet = homography(_misplaced(rng), np.roll(quad, int(swapped), axis=0))
        to_crop = np.linalg.inv(to_sheet)
        length = float(card_length(quad))
        crop = cut(sheet.picture, to_sheet, CARD_CROP_WH, 2 if length > 105 else 1)
        crop = spoil(rng, crop, rng.uniform(1, 2.2) if rng.random() < 0.28 else 1)
        marks = cut_marks(sheet.marks, to_sheet, CARD_CROP_WH, 2)
        own = (marks % INKED_BIT == index + 1) & (index >= 0)
        if index < 0:
            card, kind, print_shown, marker = np.zeros((), CARD), _NOTHING, 0.0, project(to_crop, point)
        elif own.sum() < 30:
            return self.example(rng, sheets)
        else:
            card = sheet.cards[index]
            kind = _FACE if card["face"] else _BACK
            marker, printed_px = _marker(rng, (marks & INKED_BIT | 1) * own, is_face=card["face"])
            print_shown = min(
                1.0, printed_px * 4 / float(card_areas(project(to_crop, quad)) * max(card["ink_share"] * 1.3, 0.01))
            )
        cells = MASK_STRIDE // 2
        mask = own.reshape(len(own) // cells, cells, -1, cells).mean(axis=(1, 3), dtype=np.float32)
        corners = np.array([project(to_crop, q) - CARD_IN_CROP for q in (quad, half_turn(quad))], np.float32)
        labels = np.array([kind, card["colour"], card["pattern"]], np.int64)
        return (
            marked(crop, marker),
            labels,
            corners,
            mask,
            card["under"],
            card["tint"],
            np.array(print_shown, np.float32),
        )

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        corners, slack, kind, colour, under, print_shown, pattern, tint, tint_slack, mask = outputs
        labels, true_corners, true_mask, true_under, true_tint, true_print_shown = targets
        true_kind, true_colour, true_pattern = labels.T
        card, face, back = true_kind != _NOTHING, true_kind == _FACE, true_kind == _BACK
        legible = back * (true_print_shown / _LEGIBLE_PRINT).clamp(max=1)
        corner_error = ((corners[:, None] - true_corners).square().sum(-1) + 0.02).sqrt().mean(-1).amin(1)
        tint_error = ((tint - true_tint.nan_to_num()).square() * tint.new_tensor([0.5, 1, 1])).sum(1).add(1e-5).sqrt()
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
        on_top = card & (true_mask.sum((1, 2)) > 0.65 * card_areas(CARD_IN_CROP).item() / MASK_STRIDE**2)
        return {
            "corners": _mean((corner_error + 1).log(), card) * 2,
            "slack": _mean(_laplace(corner_error, slack), card) * 0.15,
            "kind": F.cross_entropy(kind, true_kind) * 1.5,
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


def _misplaced(rng: Generator) -> Array:
    """Where the card lands in the crop: nearly right as on a second look, or off as the detector may be."""
    error = pick(rng, [0.15, 0.3, 0.3, 0.6, 0.6, 1, 1.4, 2.2])
    radians = rng.uniform(-1.6, 1.6) if rng.random() < 0.03 else rng.normal(0, 0.1 * error)
    linear = (
        rotation(radians) @ (np.eye(2) + rng.normal(0, 0.035 * error, (2, 2))) * np.exp(rng.normal(0, 0.05 * error))
    )
    middle = CARD_IN_CROP.mean(axis=0)
    return np.asarray(
        (CARD_IN_CROP - middle) @ linear.T + middle + rng.normal(0, 2.6 * error, 2) + rng.normal(0, 0.6, (4, 2))
    )


def _marker(rng: Generator, marks: Array, *, is_face: bool) -> tuple[Array, float]:
    """A point on the one card in half-size marks, mostly near its anchor; and how much of its print shows."""
    points, _, printed = anchors(marks, np.array([is_face]))
    point = points[0] + rng.normal(0, pick(rng, [0.8, 0.8, 1.5, 5]), 2)
    x, y = np.clip(point.round().astype(int), 0, np.array(marks.shape[::-1]) - 1)
    return (np.array([x, y]) if marks[y, x] else points[0]) * 2 + rng.uniform(-0.5, 1.5, 2), float(printed[0])
