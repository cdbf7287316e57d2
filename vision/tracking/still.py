"""Live reading: follows the table, and takes a reading once the hands are gone and it holds steady."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from blitzcam.game.doubts import Code, Doubt, Point
from blitzcam.vision import pipeline
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import card_length, shared_area
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.table import Table
from blitzcam.vision.tracking.motion import Moment, Motion
from blitzcam.vision.tracking.pacing import Pacer

_BETWEEN_READINGS_SECONDS = 1.0
_QUIET_SECONDS = (0.3, 0.75, 1.15)
"""After the hands have gone, the times of the readings. Each averages the frames since the one before."""
_MOVING_SHARE = 0.0008
"""Of the picture."""
_LAST_MOVE_SECONDS = 0.05
_ON_CARDS_SHARE = 0.1
"""Of the last movement. A hand that stopped over the cards may still be there; one that left went out at the edge."""
_EDGE_SHARE = 0.12
"""Of the picture's height and width."""
_RESTING_HAND_SECONDS = 3.0
"""Nobody keeps a hand dead still for longer."""
_STEADY_PX = 0.7
_BUNCHED_SHARE = 0.68
"""How much of a back may be under another before a third could hide there."""


@dataclass(frozen=True)
class Still:
    """A frame that was read as a photo is."""

    frame: Frame
    shows: Literal["piles", "backs"]
    table: Table


@dataclass(frozen=True)
class LiveView:
    latest: Still | None = None
    """The newest reading, which may have hands in it."""
    hands: bool = False
    """Something moves, or may be resting on the cards."""
    bunched: tuple[Point, ...] = ()
    """Where backs want spreading further."""
    taken: Still | None = None
    """Set for one frame, when a new reading has been steady with no hands on the cards."""


class LiveReader:
    def __init__(self, decks: Sequence[str] | None = None, total: int | None = None) -> None:
        self.total = total
        """The piles' total, which settles a spread of backs."""
        self._decks = decks
        self._motion: Motion | None = None
        self._size, self._pacer = (0, 0), Pacer()
        self._view, self._read_at = LiveView(), -np.inf
        self._taken: Still | None = None
        self._last_move: Array | None = None
        self._unsettle(0)

    def see(self, frame: Frame) -> LiveView:
        if not self._pacer.wants(frame.time):
            return replace(self._view, taken=None)
        if self._motion is None or frame.size != self._size:
            self._motion, self._size = Motion(frame.size), frame.size
            self._unsettle(frame.time)
        moment, latest, taken = self._motion.see(frame), self._view.latest, None
        if moment.moving.mean() > _MOVING_SHARE:
            self._unsettle(frame.time)
            self._last_move = self._motion.moved_at > frame.time - _LAST_MOVE_SECONDS
            if frame.time >= self._read_at + _BETWEEN_READINGS_SECONDS:
                latest = self._read(frame)
        elif self._readings is not None and frame.time >= self._quiet_since:
            self._gather(moment)
            if frame.time >= self._quiet_since + _QUIET_SECONDS[len(self._readings)]:
                latest = self._read(Frame(self._average(), frame.time))
                if self._last_move is not None and _ended_on_cards(self._last_move, latest.table):
                    self._unsettle(frame.time + _RESTING_HAND_SECONDS)
                else:
                    taken = self._settled([*self._readings, latest])
        hands = frame.time <= self._quiet_since
        bunched = self._view.bunched if latest is self._view.latest else _bunched(latest)
        self._view = LiveView(latest, hands, bunched, taken)
        return self._view

    def _unsettle(self, time: float) -> None:
        self._quiet_since, self._frames = time, 0
        self._readings: list[Still] | None = []
        self._last_move = None

    def _gather(self, moment: Moment) -> None:
        """Averaging frames removes the sensor's noise, as long as the camera holds still."""
        if not self._frames or np.abs(moment.to_frame - self._to_frame).max() > _STEADY_PX:
            self._sum, self._frames = moment.frame.bgr.astype(np.float32), 1
            self._to_frame: Array = moment.to_frame
        else:
            cv2.accumulate(moment.frame.bgr, self._sum)
            self._frames += 1

    def _average(self) -> Array:
        average, self._frames = cv2.convertScaleAbs(self._sum, alpha=1 / self._frames), 0
        return average

    def _read(self, frame: Frame) -> Still:
        self._read_at = frame.time
        return Still(frame, *pipeline.read_either(frame.picture(), self._decks, self.total))

    def _settled(self, readings: list[Still]) -> Still | None:
        """The reading to take, once two agree. If three don't, it is taken with a question."""
        *earlier, last = readings
        agreeing = [still for still in earlier if _counts(still.table) == _counts(last.table)]
        if len(readings) < len(_QUIET_SECONDS) and not agreeing:
            self._readings = readings
            return None
        self._readings = None
        best = min([last, *agreeing], key=lambda still: still.table.needs_review) if agreeing else _unsteady(last)
        if not best.table.cards or (self._taken and _is_same(self._taken.table, best.table)):
            return None
        self._taken = best
        return best


def _ended_on_cards(last_move: Array, table: Table) -> bool:
    cards = np.zeros(last_move.shape, np.uint8)
    for card in table.cards:
        cv2.fillConvexPoly(cards, (np.array(card.corners) * len(cards) / table.size[1]).astype(np.int32), (1,))
    from_edge = np.abs(np.argwhere(last_move) / last_move.shape - 0.5).max(axis=1) < 0.5 - _EDGE_SHARE
    return bool((cv2.dilate(cards, np.ones((9, 9)))[last_move] * from_edge).mean() > _ON_CARDS_SHARE)


def _counts(table: Table) -> tuple[Counter[tuple[str | None, int]], dict[str, int]]:
    return Counter((pile.colour, pile.height) for pile in table.piles), {} if table.piles else table.backs


def _is_same(old: Table, new: Table) -> bool:
    return _counts(old) == _counts(new) and old.needs_review <= new.needs_review


def _unsteady(still: Still) -> Still:
    doubt = Doubt(Code.UNSTEADY, "The reading changed from frame to frame. Check it, or add light.")
    return replace(still, table=replace(still.table, warnings=(*still.table.warnings, doubt)))


def _bunched(still: Still | None) -> tuple[Point, ...]:
    if still is None or still.shows != "backs":
        return ()
    cards = still.table.cards
    quads = np.array([card.corners for card in cards], float)
    middles, places = quads.mean(axis=1), [place for doubt in still.table.warnings for place in doubt.places]
    near = np.linalg.norm(middles[:, None] - middles, axis=2) < 0.4 * card_length(quads)
    for i, j in np.argwhere(np.triu(near, 1)):
        if shared_area(quads[i], quads[j]) > _BUNCHED_SHARE:
            x, y = ((middles[i] + middles[j]) / 2).tolist()
            places.append((round(x), round(y)))
    return tuple(places)
