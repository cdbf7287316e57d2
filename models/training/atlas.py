"""Sheets in the training device's memory, from which a whole batch of crops is cut at once."""

import warnings

import numpy as np
import torch
from torch import Tensor

from blitzcam.models.training.device import DEVICE, GPU_BYTES
from blitzcam.models.training.scene_cache import MOST_CARDS, Sheet
from blitzcam.vision.arrays import Array

_CPU_BYTES = 2 * 10**9
_GPU_SHARE = 1 / 7
"""Of its memory, since several nets train side by side."""


class Atlas:
    def __init__(self) -> None:
        size = GPU_BYTES * _GPU_SHARE or _CPU_BYTES
        self._pixels = torch.empty(int(size) // 4, dtype=torch.int32, device=DEVICE)

    def fill(self, sheets: list[Sheet]) -> None:
        """With as many of them as fit, from the first on."""
        ends = np.cumsum([sheet.marks.size for sheet in sheets])
        self.sheets = sheets = sheets[: np.searchsorted(ends, len(self._pixels), "right")]
        self.frames = np.array([(ends[i] - each.marks.size, *each.marks.shape[::-1]) for i, each in enumerate(sheets)])
        """Of each sheet: where it starts, its width and its height."""
        with warnings.catch_warnings(action="ignore"):  # Torch warns of any array that is read-only.
            for sheet, (start, width, height) in zip(sheets, self.frames, strict=True):
                self._pixels[start : start + width * height] = torch.from_numpy(sheet.pixels.view(np.int32).ravel())
        self.cards = np.concatenate([sheet.cards for sheet in sheets])
        self.counts = np.array([len(sheet.cards) for sheet in sheets])
        self.firsts = np.cumsum(self.counts) - self.counts
        self.sheet_of = np.repeat(np.arange(len(sheets)), self.counts)
        self.mark_of = np.arange(len(self.cards)) - self.firsts[self.sheet_of] + 1

    def cards_on(self, sheets: Array) -> tuple[Array, Array]:
        """For every card on each of these sheets: its sheet's place among them, and its own in `cards`."""
        rows, columns = np.nonzero(np.arange(MOST_CARDS) < self.counts[sheets, None])
        return rows, self.firsts[sheets[rows]] + columns

    def by_mark(self, values: Array, rows: Array, cards: Array, count: int) -> Array:
        """Values for what `cards_on` gave, as (count, marks, ...), with zeros where a sheet has no such card."""
        table = np.zeros((count, MOST_CARDS + 1, *values.shape[1:]), np.float32)
        table[rows, self.mark_of[cards]] = values
        return table

    def cut(self, frames: Tensor, to_sheet: Tensor, size_wh: tuple[int, int], oversampled: Tensor) -> Tensor:
        """(n, 3, h, w), from 0 to 1. Each pixel of an `oversampled` crop is the mean of four."""
        reach = oversampled[:, None, None] / 4
        columns, rows = (torch.arange(2 * side, device=DEVICE) for side in size_wh)
        x, y = _projected(
            to_sheet, columns // 2 + (columns % 2 * 2 - 1) * reach, rows // 2 + (rows % 2 * 2 - 1) * reach
        )
        left, top = x.floor(), y.floor()
        shifts = torch.arange(3, device=DEVICE)[:, None, None] * 8
        planes = torch.zeros((), device=DEVICE)
        for column, row in ((left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)):
            weight = (1 - (x - column).abs()) * (1 - (y - row).abs())
            planes = planes + (self._at(frames, column, row)[:, None] >> shifts.int() & 255) * weight[:, None]
        return torch.nn.functional.avg_pool2d(planes, 2) / 255

    def marks(self, frames: Tensor, to_sheet: Tensor, size_wh: tuple[int, int]) -> Tensor:
        """Under the same crops, at half their size."""
        x, y = _projected(to_sheet, *(torch.arange(0.5, side, 2, device=DEVICE)[None, None] for side in size_wh))
        return (self._at(frames, x.round(), y.round()) >> 24 & 255).long()

    def _at(self, frames: Tensor, x: Tensor, y: Tensor) -> Tensor:
        start, width, height = frames.T[..., None, None]
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return torch.where(inside, self._pixels[start + torch.where(inside, y.long() * width + x.long(), 0)], 0)


def _projected(matrices: Tensor, columns: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
    x, y, w = (a * columns + b * rows.mT + c for a, b, c in matrices.permute(1, 2, 0)[..., None, None])
    return x / w, y / w
