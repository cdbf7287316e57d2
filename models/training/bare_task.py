"""The net that tells whether a card has gone or is only hidden, with its examples and loss."""

from collections import deque
from pathlib import Path

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from blitzcam.datasets.sketches.removals import removals
from blitzcam.datasets.sketches.sprites import Props
from blitzcam.models.training.nets import TrainedNet, conv_block
from blitzcam.models.training.task import ExampleTask
from blitzcam.vision.arrays import Array
from blitzcam.vision.tracking.patches import PAIR_CHANNELS, PATCH_PX, pair_input

_KEPT = 30_000
_USES = 4
"""Of each pair, since drawing one costs more than learning from it."""
_DESIGNS = 45


class BareNet(TrainedNet):
    """From a patch with a card in the middle, and the same patch later: the logit that the middle is bare table."""

    outputs = ("logits",)

    def __init__(self) -> None:
        super().__init__()
        convolutions = (
            conv_block(PAIR_CHANNELS, 16, 2),
            conv_block(16, 24, 2),
            conv_block(24, 48, 2),
            conv_block(48, 48),
            conv_block(48, 48, 2),
        )
        self.body = nn.Sequential(*convolutions, nn.Flatten(), nn.Linear(48 * 16, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.body((pixels.float().permute(0, 3, 1, 2) - 112) / 64)[:, 0].float(),)


class BareTask(ExampleTask):
    batch_size = 64
    example_shape = (PATCH_PX, PATCH_PX, PAIR_CHANNELS)

    def __init__(self) -> None:
        super().__init__(BareNet())
        self._pairs: deque[tuple[Array, Array, bool]] = deque(maxlen=_KEPT)
        self._credit = 0

    def prepare(self, rng: Generator, cache: Path) -> None:
        self._props = Props(rng, _DESIGNS)

    def example(self, rng: Generator) -> tuple[Array, ...]:
        if self._credit <= 0:
            patches, bare = removals(rng, self._props)
            self._pairs += [(patches[0], after, is_bare) for after, is_bare in zip(patches[1:], bare, strict=True)]
            self._credit += len(bare) * (_USES if len(self._pairs) > _KEPT // 20 else 1)
        self._credit -= 1
        before, after, is_bare = self._pairs[rng.integers(len(self._pairs))]
        turns, order = int(rng.integers(4)), rng.permutation(3)
        before, after = (np.rot90(patch, turns).take(order, axis=2) for patch in (before, after))
        return pair_input(before, after), np.array(is_bare, np.float32)

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        return {"bare": F.binary_cross_entropy_with_logits(outputs[0], targets[0])}
