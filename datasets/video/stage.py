"""A script before a camera."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.video.faults import choose_faults, moments
from blitzcam.datasets.video.framing import Mount, mount
from blitzcam.datasets.video.labels import Conditions
from blitzcam.datasets.video.motion import TableMotion, reaching
from blitzcam.datasets.video.simulation.script import Millimetres, Script
from blitzcam.game.doubts import Point
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import UNIT_QUAD

FPS = 30
"""Unless another rate is chosen."""

_USUAL_TILT_DEGREES = 35
CARD_REACH_MM = 50
"""From a card's middle to its corners."""
_MOST_NUDGE_PX, _MOST_NUDGE_DEGREES = 30, 2
_NUDGE_S = (0.07, 0.23)


@dataclass(frozen=True)
class FilmStudio:
    """What a video is made from."""

    seed: int
    rng: Generator
    library: Library
    setting: Setting
    size_wh: tuple[int, int]
    fps: float
    tilt_degrees: float | None
    faults: Collection[str]

    def mount(self, places: Array, most_card_px: float) -> Mount:
        """A camera that shows the cards at all the (n, 2) places. `most_card_px` is for a picture 720 pixels high."""
        tilt = self.rng.uniform(0, _USUAL_TILT_DEGREES) if self.tilt_degrees is None else self.tilt_degrees
        corners = (places[:, None] + UNIT_QUAD * 2 * CARD_REACH_MM).reshape(-1, 2)
        return mount(self.rng, self.size_wh, corners, tilt, most_card_px * max(1, min(self.size_wh) / 720))


class Stage:
    def __init__(self, studio: FilmStudio, script: Script, camera: Mount, *, nudged: bool = False) -> None:
        rng = studio.rng
        self.studio, self.script, self.mount, self.motion = studio, script, camera, TableMotion(rng, script)
        poses = [*(pose for _, pose in script.at_first), *(pose for move in script.moves for pose in move.poses)]
        self.places = np.array([pose.at for pose in poses if pose.held_by is None])
        """Wherever a card comes to lie."""
        self.slaps = sorted(move.end for move in script.moves if move.poses[0].held_by is None)
        busy = (self.slaps[len(self.slaps) // 6], self.slaps[len(self.slaps) * 5 // 6])
        self.faults = choose_faults(rng, studio.faults, studio.fps)
        self.moments = moments(rng, self.faults, studio.fps, busy, script.seconds)
        """The time on the stage that each frame shows."""
        self._nudge = rng.uniform(*busy) if nudged or "nudge" in studio.faults else np.inf
        self._nudge_s, self._nudge_degrees = rng.uniform(*_NUDGE_S), rng.uniform(-1, 1) * _MOST_NUDGE_DEGREES
        heading, reach = rng.uniform(0, 2 * np.pi), rng.uniform(4, _MOST_NUDGE_PX) * min(1, studio.size_wh[1] / 720)
        self._nudge_xy = reach * np.array([np.cos(heading), np.sin(heading)])
        self.look_seed = int(rng.integers(2**32))
        """Settles the table, the print of the cards, the people and the light."""
        self._nudged = self._part_way(1)

    def mount_at(self, time: float) -> Mount:
        share = (time - self._nudge) / self._nudge_s
        return self.mount if share <= 0 else self._nudged if share >= 1 else self._part_way(reaching(share))

    def shown(self, time: float) -> float:
        """The video's time at the first frame that shows that moment."""
        return int(np.searchsorted(self.moments, time)) / self.studio.fps

    def pose(self, card: PlayingCard, time: float) -> Array:
        # Cards that are laid down together come to rest microseconds apart.
        leg = next(leg for leg in self.motion.legs_at(time + 1e-3) if leg.card == card)
        return self.motion.pose(leg, time)

    def pixel(self, card: PlayingCard, time: float) -> Point:
        x, y = self.mount_at(time).pixels(self.pose(card, time)[:3])
        return round(x), round(y)

    def pixel_at(self, xy: Millimetres, time: float = 0) -> Point:
        x, y = self.mount_at(time).pixels(np.array([*xy, 0]))
        return round(x), round(y)

    def conditions(self, counted: Array, decks: Sequence[str] = ()) -> Conditions:
        """`counted` are the (n, 2) places of the cards that count. The decks are the seats', unless given."""
        return Conditions(
            self.mount.size_wh,
            len(self.moments),
            tuple(decks or (seat.deck for seat in self.script.seats)),
            self.studio.setting.surface,
            self.studio.setting.light,
            round(self.mount.tilt_degrees, 1),
            round(float(self.mount.card_px(counted).min()), 1),
            (self.shown(self._nudge),) if self._nudge < np.inf else (),
            self.studio.fps,
            self.faults.names,
            tuple(self.mount.plane().ravel().tolist()),
        )

    def _part_way(self, share: float) -> Mount:
        w, h = self.mount.size_wh
        view = np.vstack([cv2.getRotationMatrix2D((w / 2, h / 2), self._nudge_degrees * share, 1), (0, 0, 1)])
        view[:2, 2] += self._nudge_xy * share
        return self.mount.moved(view)
