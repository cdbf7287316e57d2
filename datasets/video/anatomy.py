"""Bodies as capsules: arrays of shape (n, 2, 4), with the x, y, z and radius of both ends, in millimetres.

A hand is modelled in its own axes: from the wrist towards the fingers, towards the thumb, and out of its back.
"""

from dataclasses import dataclass
from math import cos, sin, sqrt

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from blitzcam.datasets.video.motion import CURL, HandPath, axes_of
from blitzcam.datasets.video.simulation.script import Person
from blitzcam.vision.arrays import Array

# The parts of an arm's capsules.
PALM, FINGERS, THUMB, BARE, SLEEVE = np.s_[0:5], np.s_[5:13], np.s_[13:15], np.s_[15:18], np.s_[18:22]
FINGERTIPS = np.s_[6:15:2]

# An adult's, from the index to the little finger.
_KNUCKLES = np.array([[88, 27, 0], [91, 7, 2], [86, -12, 0], [77, -29, -4]])
_PHALANGES = np.array([[41, 40], [45, 44], [42, 42], [33, 34]])
_FINGER_RADII = np.array([[10.5], [10.5], [10], [9]]) * (1, 0.88, 0.72)
_THUMBS = {
    "open": [[52, 48, -12], [78, 63, -16], [101, 71, -18]],
    "gripping": [[55, 43, -22], [85, 45, -35], [113, 38, -45]],
    "cupped": [[52, 47, -24], [78, 45, -40], [100, 28, -42]],
}
_THUMB_RADII = (14, 11, 9)
_UPPER_ARM_MM, _FOREARM_MM = 290, 250
_SHOULDER_MM = (-125, 175, 330)
"""Forward of the table's edge, to the side, and above the table."""
_ARM_STATIONS, _ARM_RADII = (0, 0.65, 1, 2, 3), (23, 35, 37, 45, 52)
"""A station is 0 at the wrist, 1 at the elbow, 2 at the shoulder and 3 where the shoulder is when upright."""
_LINKS = np.array([[0, 1], [1, 2], [2, 3], [4, 5], [5, 6], [6, 7], [7, 8]])
"""Of the bare arm's four stations, and then of the sleeve's five."""
_MOST_LEAN_MM = 140
_PALM_UP = 2.75
_THUMB_ON_TOP = 1.1
"""The roll from which the fingers are under the card and only the thumb lies on it."""


@dataclass(frozen=True)
class Arm:
    capsules: Array
    palm_down: bool
    """Otherwise the fingers are under its cards, and only the thumb lies on them."""
    lean: Array
    """How far the shoulder had to follow the hand."""


class Build:
    """One person's size, and their way with cards."""

    def __init__(self, rng: Generator) -> None:
        self._size = rng.uniform(0.72, 0.9) if rng.random() < 0.25 else rng.uniform(0.9, 1.08)
        self._roll = rng.uniform(1.15, 1.4) if rng.random() < 0.25 else rng.uniform(0.05, 0.6)
        self._pack_roll = _PALM_UP if rng.random() < 0.8 else self._roll
        tucked = rng.uniform(0, 1) ** 2 * np.array([0, rng.uniform(0, 0.8), 1, 1])
        flex = rng.uniform(0.7, 1.3)
        self._open = _hand(np.full(4, 0.2) * flex, rng.uniform(0.04, 0.16), "open") * self._size
        self._gripping = _hand(0.4 * flex + tucked * 0.8, rng.uniform(-0.03, 0.08), "gripping") * self._size
        self._cupped = _hand(np.full(4, 0.3), 0.03, "cupped") * self._size
        ahead = rng.uniform(28, 36) if self._roll > _THUMB_ON_TOP else rng.uniform(0, 30)
        self._ahead = np.array([ahead, -8 * (self._roll < _THUMB_ON_TOP), -6])
        self._pack_at = np.array([rng.uniform(100, 125), 0, -33]) * self._size
        self._cuff = rng.choice([rng.uniform(0.06, 0.2), rng.uniform(0.4, 0.9), rng.uniform(1.3, 1.7)])
        self._girth = self._size * rng.uniform(0.88, 1.15)
        self._elbow_out = rng.uniform(0.3, 1.1)
        stations = [*_ARM_STATIONS[:-1], *np.maximum(_ARM_STATIONS, self._cuff)]
        self._weights = np.array([np.interp(stations, range(4), joint) for joint in np.eye(4)]).T
        self._radii = np.interp(stations, _ARM_STATIONS, _ARM_RADII) * self._girth
        self._radii[4:] += rng.uniform(3, 11)

    def arm(self, path: HandPath, time: float) -> Arm:
        state, pack = path.state(time), path.holds(time) * (self._pack_roll == _PALM_UP)
        curl, heading = min(max(state[CURL], 0), 1), path.heading(state)
        hand = self._open + (self._gripping - self._open) * curl
        anchor = hand[FINGERS.start + 1, 1, :3] + self._ahead
        hand, anchor = hand + (self._cupped - hand) * pack, anchor + (self._pack_at - anchor) * pack
        roll = self._roll * (0.5 + 0.5 * curl) * (1 - pack) + _PALM_UP * pack
        ahead, inward = (sin(heading), -cos(heading)), (-path.side * cos(heading), -path.side * sin(heading))
        axes = np.array(
            [
                [*ahead, 0],
                [inward[0] * cos(roll), inward[1] * cos(roll), sin(roll)],
                [-inward[0] * sin(roll), -inward[1] * sin(roll), cos(roll)],
            ]
        )
        wrist = state[:3] - anchor @ axes
        wrist[2] = max(wrist[2], _ARM_RADII[0])
        hand[..., :3] = hand[..., :3] @ axes + wrist
        elbow, shoulder, lean = self._elbow_and_shoulder(path, wrist)
        chain = np.column_stack([self._weights @ (wrist, elbow, shoulder, shoulder - lean), self._radii])
        limb = chain[_LINKS]
        return Arm(np.concatenate([hand, limb]), roll < _THUMB_ON_TOP, lean)

    def body(self, seat: Person, lean: Array) -> tuple[Array, Array, Array]:
        """The chest; the neck and the face; and the hair."""
        back, wide, high = np.multiply(_SHOULDER_MM, self._size)
        chest = [[[back, side * 55, 150, 112], [back, side * 75, high - 50, 100]] for side in (-1, 1)]
        chest += [[[back, -wide, high, 52], [back, wide, high, 52]]]
        face = [[[back, 0, high + 40, 48], [back + 25, 0, high + 130, 48]]]
        face += [[[back + 60, 0, high + 135, 62], [back + 55, 0, high + 185, 76]]]
        hair = [[[back + 15, 0, high + 195, 80], [back + 60, 0, high + 230, 68]]]
        parts = [self._placed(seat, part) for part in (chest, face, hair)]
        for part in parts:
            part[..., :3] += lean / max(1, np.linalg.norm(lean) / _MOST_LEAN_MM) * np.minimum(part[..., 2:3] / high, 1)
        return parts[0], parts[1], parts[2]

    def lap(self, seat: Person) -> Array:
        """What the table may hide."""
        back = _SHOULDER_MM[0] * self._size
        belly = [[[back, side * 50, -200, 120], [back, side * 55, 150, 112]] for side in (-1, 1)]
        thighs = [[[back, side * 90, -220, 80], [200, side * 120, -200, 60]] for side in (-1, 1)]
        return self._placed(seat, np.concatenate([thighs, belly]))

    def _placed(self, seat: Person, capsules: ArrayLike) -> Array:
        placed = np.array(capsules, float)
        placed[..., :2] = placed[..., :2] @ axes_of(seat) + seat.at
        placed[..., 3] *= self._girth
        return placed

    def _elbow_and_shoulder(self, path: HandPath, wrist: Array) -> tuple[Array, Array, Array]:
        forward, rightward = axes_of(path.seat)
        back, wide, high = np.multiply(_SHOULDER_MM, self._size)
        upper, lower = _UPPER_ARM_MM * self._size, _FOREARM_MM * self._size
        shoulder = np.array([*(path.seat.at + forward * back + rightward * path.side * wide), high])
        way = wrist - shoulder
        length = sqrt(way @ way)
        way /= length
        reach = min(length, 0.95 * (upper + lower))
        lean = way * (length - reach)
        along = (upper**2 - lower**2 + reach**2) / (2 * reach)
        bend = np.array([*(rightward * path.side * self._elbow_out - forward * 0.3), -1])
        bend -= way * (bend @ way)
        elbow = shoulder + lean + way * along + bend * sqrt(max(upper**2 - along**2, 0) / (bend @ bend))
        elbow[2] = max(elbow[2], _ARM_RADII[2])
        return elbow, shoulder + lean, lean


def _hand(flex: Array, spread: float, thumb: str) -> Array:
    """`flex` is each finger's bend at the knuckle, in radians; the next joint bends a little more."""
    splay, pitch = spread * np.array([1.2, 0, -1, -2.4]), flex[:, None] * (1, 2.3)
    steps = np.stack([np.cos(pitch) * np.cos(splay)[:, None], np.cos(pitch) * np.sin(splay)[:, None], -np.sin(pitch)])
    joints = _KNUCKLES[:, None] + np.pad(np.cumsum(steps * _PHALANGES, axis=2), ((0, 0), (0, 0), (1, 0))).transpose(
        1, 2, 0
    )
    digits = np.concatenate([np.dstack([joints, _FINGER_RADII]), [np.column_stack([_THUMBS[thumb], _THUMB_RADII])]])
    heels = [[8, 8, 0, 19], [8, 3, 0, 20], [8, -4, 0, 20], [10, -11, -2, 19], [14, 12, -5, 20]]
    palm = np.stack([heels, digits[:, 0] + (0, 0, 0, 1.5)], axis=1)
    return np.concatenate([palm, digits[:, [[0, 1], [1, 2]]].reshape(-1, 2, 4)])
