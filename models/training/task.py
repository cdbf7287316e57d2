"""What the training loop needs to know about one net."""

from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from blitzcam.models.training.atlas import Atlas
from blitzcam.models.training.device import GPU_BYTES, ON_GPU, on_device
from blitzcam.models.training.nets import TrainedNet
from blitzcam.models.training.restore import restore
from blitzcam.vision.arrays import Array

BATCH_SCALE = min(max(GPU_BYTES // (3 * 10**9), 1), 48)
"""Of the nets that learn from sheets. A GPU is idle with batches that suit a CPU, so they are as large as fit."""


class Task(nn.Module, ABC):
    batch_size: int
    example_shape: tuple[int, ...]
    int8_examples = 0
    """How many to calibrate int8 quantisation on. With none, the net is exported in floating point."""
    fine_tuning_lr_share = 0.4 if ON_GPU else 0.1
    """Of the usual learning rate, so that a trained net keeps what it knows. A CPU's small batches are noisier."""

    def __init__(self, net: TrainedNet) -> None:
        super().__init__()
        self.net = net

    def prepare(self, rng: Generator, cache: Path) -> None:
        """Called before each stretch of training, and before the held-out examples are drawn."""

    def start_from(self, rng: Generator, file: Path) -> None:
        """Take the weights of an exported net."""
        restore(self.net, file, torch.cat([self.batch(rng)[0] for _ in range(4)]))

    def batch(self, rng: Generator) -> list[Tensor]:
        """The net's input, then its targets."""
        return self.finish(*map(on_device, self.draw(rng)))

    def finish(self, *drawn: Tensor) -> list[Tensor]:
        """The part of making a batch that runs on the training device."""
        return list(drawn)

    def export(self, run: Path) -> None:
        """Write whatever ships beside the net."""

    @abstractmethod
    def draw(self, rng: Generator) -> list[Array]: ...

    @abstractmethod
    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]: ...


class SheetTask(Task):
    """One that cuts its examples from sheets."""

    def __init__(self, net: TrainedNet) -> None:
        super().__init__(net)
        self.atlas = Atlas()


class ExampleTask(Task):
    """One that draws its examples singly."""

    def draw(self, rng: Generator) -> list[Array]:
        examples = [self.example(rng) for _ in range(self.batch_size)]
        return [np.stack(column) for column in zip(*examples, strict=True)]

    @abstractmethod
    def example(self, rng: Generator) -> tuple[Array, ...]: ...
