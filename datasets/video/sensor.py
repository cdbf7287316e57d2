"""What the room's light, the mount, the lens and the sensor do to each frame."""

from bisect import bisect_right
from collections.abc import Sequence
from math import ceil, exp, pi, sin

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.scenes.light import illuminate
from blitzcam.datasets.video.faults import Faults
from blitzcam.vision.arrays import Array

_GREY = 200
_PAPER = 240
_DIMMEST_WHITE = (115, 170)
_NOISE_TILE_WH = (241, 151)
_SHARP_PX = 0.35
_BAND_ROWS, _BAND_HERTZ = 240, 3.3
_PUMPING_S = 1.7
_RINGING_HERTZ, _RINGING_DECAY_S = 7, 0.14
_HUNT_EVERY_S, _HUNT_S = (3, 9), 0.9


class Sensor:
    def __init__(
        self, rng: Generator, size_wh: tuple[int, int], light: str, faults: Faults, slaps: Sequence[float], end: float
    ) -> None:
        """`slaps` are the times, in order, at which cards hit the table."""
        self._rng, self._faults, self._slaps, (w, h) = rng, faults, slaps, size_wh
        # The same light on black and on grey tells its sheen from its gain.
        seed = rng.integers(2**32)
        sheen, lit = (
            illuminate(np.random.default_rng(seed), np.full((h, w, 3), v, np.uint8), light) for v in (0, _GREY)
        )
        self._gain, self._sheen = cv2.subtract(lit, sheen), sheen if sheen.any() else None
        white = np.median(lit[h // 4 : -h // 4 : 8, w // 4 : -w // 4 : 8].max(axis=2)) * _PAPER / _GREY
        self._lift = max(0.95, rng.uniform(*_DIMMEST_WHITE) / white)
        self._drift = rng.uniform(0, (0.1, 0.03, 0.006))
        self._hertz, self._phases = rng.uniform((0.01, 0.08, 0.5), (0.05, 0.3, 2)), rng.uniform(0, 2 * pi, 3)
        self._metering = rng.uniform(0, 0.6) * (rng.random() < 0.6)
        self._first_level = self._level = 0.0
        self._bands = np.empty((h, w * 3), np.uint8)
        self._switched, self._beat = end * rng.uniform(0.25, 0.75), rng.uniform(3, 11)
        self._hunts = np.cumsum(rng.uniform(*_HUNT_EVERY_S, ceil(end / _HUNT_EVERY_S[0]) + 1))
        self._tremble_rates, self._tremble_phases = rng.uniform(4, 60, (2, 3)), rng.uniform(0, 2 * pi, (2, 3))
        heading = rng.uniform(0, 2 * pi)
        self._ringing_xy = np.array([np.cos(heading), np.sin(heading)]) * faults.ringing_px
        spread = rng.uniform(1, 3.2 if "dim" in light else 2.2) * faults.noise
        # Noise that is only added takes one pass, and lifts the blacks as a cheap lens does.
        normal = np.sort(rng.standard_normal(256 * 16))[8::16] * spread + 2.2 * spread
        self._grain, self._speckle = (np.rint(np.maximum(normal * part, 0)).astype(np.uint8) for part in (0.85, 0.5))

    def expose(self, picture: Array, time: float) -> Array:
        """The unlit picture is used up."""
        h, w = picture.shape[:2]
        cv2.multiply(picture, self._gain, picture, self._exposure(picture, time) / _GREY)
        if self._sheen is not None:
            cv2.add(picture, self._sheen, picture)
        if depth := self._faults.bands:
            rows = 1 - depth + depth * np.sin(2 * pi * (np.arange(h) / _BAND_ROWS + _BAND_HERTZ * time))
            self._bands[:] = (rows * 255).astype(np.uint8)[:, None]
            cv2.multiply(picture, self._bands.reshape(h, w, 3), picture, 1 / 255)
        picture = _shifted(picture, self.shake(time))
        if (blur_px := self._blur(time)) > _SHARP_PX:
            picture = cv2.GaussianBlur(picture, (2 * ceil(1.5 * blur_px) + 1,) * 2, blur_px)
        self._add_noise(picture)
        return picture

    def shake(self, time: float) -> Array:
        """How far the picture has moved, in pixels."""
        shift = np.sin(self._tremble_rates * time + self._tremble_phases).sum(axis=1) * self._faults.tremble_px / 2
        if self._faults.ringing_px and (last := bisect_right(self._slaps, time)):
            age = time - self._slaps[last - 1]
            if age < 4 * _RINGING_DECAY_S:
                shift += self._ringing_xy * exp(-age / _RINGING_DECAY_S) * np.cos(2 * pi * _RINGING_HERTZ * age)
        return np.asarray(shift)

    def _add_noise(self, picture: Array) -> None:
        """One small tile, drawn anew for each frame: a stored one, shifted, would look like motion."""
        w, h = _NOISE_TILE_WH
        dice = np.frombuffer(self._rng.bytes(4 * w * h), np.uint8).reshape(4 * h, w)
        grain = cv2.cvtColor(cv2.LUT(dice[:h], self._grain), cv2.COLOR_GRAY2BGR)
        tile = cv2.add(grain, cv2.LUT(dice[h:], self._speckle).reshape(h, w, 3))
        strip = cv2.repeat(tile, 1, ceil(picture.shape[1] / w))[:, : picture.shape[1]]
        for top in range(0, len(picture), h):
            part = picture[top : top + h]
            cv2.add(part, strip[: len(part)], part)

    def _exposure(self, picture: Array, time: float) -> float:
        faults = self._faults
        lamp = faults.lamp if time > self._switched else 1
        # Automatic exposure follows what is in view, a little late.
        level = (float(picture[::24, ::24].mean()) + 20) * lamp
        self._first_level = self._first_level or level
        self._level = self._level + (level - self._level) * 0.08 if self._level else level
        exposure = self._lift * lamp * (self._first_level / self._level) ** self._metering
        exposure *= 1 + self._drift @ np.sin(self._phases + 2 * pi * self._hertz * time)
        exposure *= 1 + faults.pumping * sin(2 * pi * time / _PUMPING_S)
        return float(exposure * (1 + faults.flicker * sin(2 * pi * self._beat * time)))

    def _blur(self, time: float) -> float:
        """A hunting lens overshoots both ways before it settles."""
        share = (self._hunts[np.searchsorted(self._hunts, time)] - time) / _HUNT_S
        return float(self._faults.focus_px * abs(sin(2 * pi * share)) * (share < 1))


def _shifted(picture: Array, shift_xy: Array) -> Array:
    """By blending two crops each way, which is several times quicker than a warp."""
    if not shift_xy.any():
        return picture
    (h, w), reach = picture.shape[:2], ceil(np.abs(shift_xy).max()) + 1
    padded = cv2.copyMakeBorder(picture, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    (x, right), (y, down) = (divmod(reach - part, 1) for part in shift_xy.tolist())
    crop = padded[int(y) : int(y) + h + 1, int(x) : int(x) + w + 1]
    across = cv2.addWeighted(crop[:, :-1], 1 - right, crop[:, 1:], right, 0)
    return cv2.addWeighted(across[:-1], 1 - down, across[1:], down, 0, picture)
