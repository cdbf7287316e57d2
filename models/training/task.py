"""What the training loop needs to know about one net."""

from abc import ABC, abstractmethod
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from blitzcam.models.training.nets import TrainedNet
from blitzcam.models.training.restore import restore
from blitzcam.models.training.scene_cache import Sheet
from blitzcam.vision.arrays import Array


class Task(nn.Module, ABC):
    batch_size: int
    example_shape: tuple[int, ...]
    int8_batches = 0
    """How many batches to calibrate int8 quantisation on. With none, the net is exported in floating point."""
    scenes = ""
    """The folder of its own scenes within the cache, if it doesn't share the others'."""

    def __init__(self, net: TrainedNet) -> None:
        super().__init__()
        self.net = net

    def prepare(self, rng: Generator, sheets: list[Sheet], run: Path) -> None:
        """Called before each stretch of training."""

    def start_from(self, rng: Generator, sheets: list[Sheet], file: Path) -> None:
        """Take the weights of an exported net."""
        restore(self.net, file, torch.cat([self.batch(rng, sheets)[0] for _ in range(4)]))

    def batch(self, rng: Generator, sheets: list[Sheet]) -> list[Tensor]:
        examples = [self.example(rng, sheets) for _ in range(self.batch_size)]
        device = next(self.parameters()).device
        return [torch.from_numpy(np.stack(column)).to(device) for column in zip(*examples, strict=True)]

    def export(self, run: Path) -> None:
        """Write whatever ships beside the net."""

    @abstractmethod
    def example(self, rng: Generator, sheets: list[Sheet]) -> tuple[Array, ...]:
        """The net's input, then its targets."""

    @abstractmethod
    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]: ...


def cut_marks(marks: Array, to_sheet: Array, crop_wh: tuple[int, int], stride: int) -> Array:
    """The marks under a crop, one for every `stride` pixels."""
    shift = (stride - 1) / 2
    matrix = to_sheet @ np.array([[stride, 0, shift], [0, stride, shift], [0, 0, 1]])
    size = (crop_wh[0] // stride, crop_wh[1] // stride)
    return cv2.warpPerspective(marks, matrix, size, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)


def cards_of(sheets: list[Sheet]) -> tuple[Array, Array]:
    """Every card in the scene cache, and its (n, 2) sheet and index."""
    places = [(s, i) for s, sheet in enumerate(sheets) for i in range(len(sheet.cards))]
    return np.concatenate([sheet.cards for sheet in sheets]), np.array(places)
