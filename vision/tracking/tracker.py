"""From frames to events. Every frame gets a cheap look, and the nets read only where something has come to rest."""

import math
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import project
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.tracking.events import CameraLost, Event
from blitzcam.vision.tracking.motion import Moment, Motion
from blitzcam.vision.tracking.pacing import Pacer
from blitzcam.vision.tracking.reading import WindowReader
from blitzcam.vision.tracking.scene import Scene

_JOLT_SHARE = 0.55
"""Of the picture's detail. On a plain table hands can change this much, but not hide every card at once."""
_JOLT_SECONDS = 0.21
_LOST_SECONDS = 1.0
"""After a jolt: the time that the cards have to show again where they lay."""


class Tracker:
    def __init__(self, decks: Collection[str] | None = None) -> None:
        """A back of a deck that `decks` doesn't name has no deck."""
        self._reader, self._numbers, self._pacer = WindowReader(decks), count(), Pacer()
        self._moment: Moment | None = None
        self._size = (1, 1)
        self._lost_since = math.inf
        self._second_core = ThreadPoolExecutor(1, "blitzcam-motion")
        self._next: Future[Moment] | None = None

    def see(self, frame: Frame, upcoming: Sequence[Frame] = ()) -> list[Event]:
        """Frames that are sure to come next get their cheap look meanwhile. The events are the same without them."""
        self._size = frame.size
        if not self._pacer.wants(frame.time):
            return []
        if self._moment is None:
            return self._begin(frame)
        size = self._moment.frame.size
        if not math.isclose(frame.size[0] / frame.size[1], size[0] / size[1], rel_tol=0.02):
            return [*self.finish(), CameraLost(frame.time, self._moment.time), *self._begin(frame)]
        if frame.size != size:
            # A browser lowers its camera's resolution under load.
            frame = replace(frame, bgr=cv2.resize(frame.bgr, size))
        moment = self._moment = self._next.result() if self._next else self._motion.see(frame)
        due = next((each for each in upcoming if self._pacer.is_due(each.time)), None)
        self._next = self._second_core.submit(self._motion.see, due) if due and due.size == size else None
        return list(self._follow(moment))

    def finish(self) -> list[Event]:
        """What was still being weighed when the video ended."""
        return self._scene.finish() if self._moment else []

    def to_picture(self, points_mm: Array) -> Array:
        """(..., 2) pixels of the latest frame."""
        assert self._moment
        in_frame = project(self._moment.to_frame, self._scene.plane.to_steady(np.asarray(points_mm, float)))
        return np.asarray(in_frame * np.divide(self._size, self._moment.frame.size))

    def _begin(self, frame: Frame) -> list[Event]:
        self._motion, self._next, self._lost_since = Motion(frame.size), None, math.inf
        self._moment = self._motion.see(frame)
        self._scene = Scene(self._moment, self._reader, self._numbers)
        return []

    def _follow(self, moment: Moment) -> Iterator[Event]:
        frame = moment.frame
        if self._pacer.is_repeat(moment):
            return
        if gap := self._pacer.gap_before(moment):
            yield gap
        yield from self._scene.see(moment)
        places = self._scene.places.values()
        if self._lost_since == math.inf and moment.lost_share > _JOLT_SHARE:
            hidden_for = [frame.time - place.seen_at for place in places]
            if len(hidden_for) > 1 and min(hidden_for) > 0 and np.median(hidden_for) < _JOLT_SECONDS:
                self._lost_since = frame.time - float(np.median(hidden_for))
        if any(place.laid_at <= self._lost_since and place.seen_at == frame.time for place in places):
            self._lost_since = math.inf
        elif frame.time > self._lost_since + _LOST_SECONDS:
            yield from (*self.finish(), CameraLost(frame.time, self._lost_since), *self._begin(frame))
