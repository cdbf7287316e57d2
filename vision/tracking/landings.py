"""Sees each card arrive at a face-down stack, or leave it: the landing net, run over the patches round the stack."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.logits import sigmoid
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.inference.runtime import Net
from blitzcam.vision.tracking.events import Landed, Lifted
from blitzcam.vision.tracking.motion import Thumbnail
from blitzcam.vision.tracking.patches import LAGS, STATE_SIZE, cut_patch, net_input, white_gain

REPLAYED_FRAMES = 24
"""When a stack is first seen. A quick sorter may have covered its first card with a second by then."""

_KEPT_PATCHES = (LAGS[-1] + 1) * len(LAGS)
_USUAL_DELAY_SECONDS = 0.2
"""From a card's landing to the net's report."""
_ONE_CARD_SECONDS = 0.15
"""Reports that are closer together are of one card."""
_LEAST_PROBABILITY = 0.03
_MOST_PROBABILITY = 0.999
_FOUNDING_SECONDS = 2.5
"""A hand may hold the first card down for this long."""
_SETTLING_SECONDS = 0.35
"""The first card may be read this long before it lands, and then looks like another once it has."""


class LandingCounter:
    """For one place."""

    def __init__(self, place: int, founded_at: float) -> None:
        """`founded_at` is when the first card was read, or minus infinity if its landing won't be seen."""
        self._place, self._net = place, load_model(Net, "landings.onnx")
        self._state = np.zeros((1, 1, STATE_SIZE), np.float32)
        self._founding_until, self._settled_at = founded_at + _FOUNDING_SECONDS, founded_at + _SETTLING_SECONDS
        self._reports: tuple[list[tuple[float, float]], ...] = ([], [])
        self._patches: dict[tuple[float, bytes], Array] = {}

    def see(self, thumbnails: Sequence[Thumbnail], to_steady: Array, frames: int = 1) -> list[Landed | Lifted]:
        """The last `frames` are new. A stack's middle may shift from call to call."""
        new = range(max(0, len(thumbnails) - frames), len(thumbnails))
        wanted = {max(0, index - lag) for index in new for lag in (0, *LAGS)}
        dim = {index: self._patch(thumbnails[index], to_steady) for index in wanted}
        gain = white_gain(np.vstack(list(dim.values())))
        patches = {index: cv2.convertScaleAbs(patch, alpha=gain) for index, patch in dim.items()}
        pixels = [net_input(patches[index], [patches[max(0, index - lag)] for lag in LAGS]) for index in new]
        answer = self._net(np.array([pixels]), state=self._state)
        self._state, events = answer["next_state"], []
        for index, chances in zip(new, sigmoid(answer["logits"][0, :, :2]).tolist(), strict=True):
            events += self._ended(thumbnails[index].time)
            for reports, chance in zip(self._reports, chances, strict=True):
                if chance > _LEAST_PROBABILITY / 3:
                    reports.append((chance, thumbnails[index].time))
        return events

    def rest(self) -> list[Landed | Lifted]:
        """Nothing has moved there for a while."""
        self._state = np.zeros_like(self._state)
        return self._ended(math.inf)

    def founded(self, time: float) -> None:
        """The first card has been let go or covered, so the landings from about now on aren't its own."""
        self._founding_until = min(self._founding_until, max(time - _USUAL_DELAY_SECONDS, self._settled_at))

    def _patch(self, thumbnail: Thumbnail, to_steady: Array) -> Array:
        key = thumbnail.time, to_steady.tobytes()
        if key not in self._patches:
            self._patches[key] = cut_patch(thumbnail, to_steady)
            if len(self._patches) > _KEPT_PATCHES:
                del self._patches[next(iter(self._patches))]
        return self._patches[key]

    def _ended(self, time: float) -> list[Landed | Lifted]:
        events: list[Landed | Lifted] = []
        kinds: tuple[type[Landed | Lifted], ...] = (Landed, Lifted)
        for kind, reports in zip(kinds, self._reports, strict=True):
            if not reports:
                continue
            strongest, peak = max(reports)
            if time <= (peak if strongest > 0.5 else reports[-1][1]) + _ONE_CARD_SECONDS:
                continue
            probability = min(1 - math.prod(1 - chance for chance, _ in reports), _MOST_PROBABILITY)
            reports.clear()
            if kind is Landed and peak - _USUAL_DELAY_SECONDS < self._founding_until:
                self._founding_until = -math.inf if probability > 0.5 else self._founding_until
            elif probability > _LEAST_PROBABILITY and self._founding_until < peak:
                events.append(kind(peak - _USUAL_DELAY_SECONDS, self._place, probability))
        return events
