"""Examples and loss for the arm net."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from blitzcam.datasets.sketches.arms import SECONDS, Sketch, sketch
from blitzcam.models.training.nets import ArmNet
from blitzcam.models.training.task import ExampleTask
from blitzcam.vision.arrays import Array
from blitzcam.vision.tracking.approach import HEADINGS, SHAPE, Approach

_KEPT, _USES = 12_000, 5
_LANDED_SECONDS, _NOT_LANDED_SECONDS = 0.14, 0.3
_HEADING_SPREAD = 0.12
"""In radians."""


class ArmTask(ExampleTask):
    batch_size = 64
    example_shape = SHAPE

    def __init__(self) -> None:
        super().__init__(ArmNet())
        self._examples: deque[tuple[Array, Array]] = deque(maxlen=_KEPT)
        self._credit = -1500

    def example(self, rng: Generator) -> tuple[Array, ...]:
        while self._credit <= 0:
            for example in _examples(rng, sketch(rng)):
                self._examples.append(example)
                self._credit += _USES if len(self._examples) > 1500 else 1
        self._credit -= 1
        rings, chances = self._examples[rng.integers(len(self._examples))]
        if rng.random() < 0.5:
            return rings[::-1], np.append(chances[-2::-1], chances[-1])
        return rings, chances

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        return {"heading": F.cross_entropy(outputs[0], targets[0])}


def _examples(rng: Generator, drawn: Sketch) -> Iterator[tuple[Array, Array]]:
    """Each with the chance of each heading of the seat, and last of no landing."""
    landings = [reach for reach in drawn.reaches if reach.leaves]
    for reach in (reach for reach in drawn.reaches if 0.9 < reach.landing < SECONDS - 0.4):
        pile = min(landings, key=lambda landing: abs(landing.pile - reach.pile) + (landing is not reach))
        xy = np.array([pile.card_xy.real, pile.card_xy.imag]) + rng.normal(0, 0.03 * drawn.card_px, 2)
        colour = pile.card_bgr * np.exp(rng.normal(0, 0.04, 3))
        approach = Approach(drawn.glances, xy, drawn.card_px * np.exp(rng.normal(0, 0.06)), colour)
        # Other arms that pass, at other times, teach what isn't a landing.
        passing = drawn.reaches[rng.integers(len(drawn.reaches))].landing
        other = [reach.landing + rng.uniform(-0.9, 1), passing][rng.integers(2)]
        for time in (reach.landing + rng.uniform(-1, 1) * _LANDED_SECONDS, *[other] * (rng.random() < 0.5)):
            here = [landing for landing in landings if landing.pile == pile.pile]
            nearest = min(here, key=lambda landing: abs(landing.landing - time))
            landed = np.interp(abs(nearest.landing - time), (_LANDED_SECONDS, _NOT_LANDED_SECONDS), (1, 0))
            bell = np.exp(-((np.angle(HEADINGS / (nearest.player.seat - nearest.card_xy)) / _HEADING_SPREAD) ** 2) / 2)
            yield approach.at(time), np.append(bell / bell.sum() * landed, 1 - landed).astype(np.float32)
