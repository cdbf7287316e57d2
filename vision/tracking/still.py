"""Live reading: follows the table, and takes a reading once the hands are gone and it holds steady."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.players import MOST_PLAYERS
from blitzcam.game.showing import ShownStack
from blitzcam.vision import pipeline
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.table import Table
from blitzcam.vision.tracking.motion import Moment, Motion
from blitzcam.vision.tracking.pacing import Pacer
from blitzcam.vision.tracking.spreads import stacks_in

_IDLE_SECONDS = 2.0
"""After a reading that had nothing to count, until the next."""
_QUIET_SECONDS = (0.3, 0.75, 1.15)
"""After the hands have gone, the times of the readings. Each averages the frames since the one before."""
_MOVING_SHARE = 0.004
"""Of the picture. People who sit round a table are never all still, so less matters only on the cards."""
_LEAVING_SHARE, _LEAVING_SECONDS = 0.0008, 0.5
_STIRRED_SHARE = 0.02
"""Of the cards."""
_LAST_MOVE_SECONDS = 0.05
_ON_CARDS_SHARE = 0.03
"""Of the last movement, which is mostly the arm and its shadow. A hand that left went out at the edge instead."""
_EDGE_SHARE = 0.12
"""Of the picture's height and width."""
_RESTING_HAND_SECONDS = 3.0
"""Nobody keeps a hand dead still for longer."""
_STEADY_PX = 0.7


@dataclass(frozen=True)
class Still:
    """A frame that was read as a photo is."""

    frame: Frame
    shows: Literal["piles", "backs"]
    table: Table
    stacks: tuple[ShownStack, ...] = ()


class LiveReader:
    """It is told no total, so that what it reads is a witness of its own."""

    def __init__(self, decks: Sequence[str] | None = None, players: int = MOST_PLAYERS) -> None:
        self._decks, self._players = decks, players
        self._motion: Motion | None = None
        self._size, self._pacer = (0, 0), Pacer()
        self._idle_until = self._arm_at = -np.inf
        self._last_move: Array | None = None
        self._unsettle(0)

    def see(self, frame: Frame) -> Still | None:
        """One reading each time that the table has come to rest."""
        if not self._pacer.wants(frame.time):
            return None
        if self._motion is None or frame.size != self._size:
            self._motion, self._size = Motion(frame.size), frame.size
            self._unsettle(frame.time)
        moment = self._motion.see(frame)
        # A hand grows small as it leaves the picture.
        least = _LEAVING_SHARE if frame.time < self._arm_at + _LEAVING_SECONDS else _MOVING_SHARE
        if moment.moving.mean() > _MOVING_SHARE:
            self._arm_at = frame.time
        if moment.moving.mean() > least:
            self._unsettle(max(frame.time, self._idle_until))
            self._last_move = moment.moved_at > frame.time - _LAST_MOVE_SECONDS
        elif self._readings is not None and frame.time >= self._quiet_since:
            self._gather(moment)
            if frame.time >= self._quiet_since + _QUIET_SECONDS[len(self._readings)]:
                return self._read(Frame(self._average(), frame.time), moment.moved_at, self._readings)
        return None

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

    def _read(self, frame: Frame, moved_at: Array, earlier: list[Still]) -> Still | None:
        shows, table = pipeline.read_either(frame.picture(), self._decks)
        still = Still(frame, shows, table, stacks_in(table, self._players))
        if not (still.stacks or table.piles):
            self._readings, self._idle_until = None, frame.time + _IDLE_SECONDS
            return still
        cards = _mask_of(table, moved_at.shape)
        if (moved_at > frame.time - _QUIET_SECONDS[0] / 2)[cards].mean() > _STIRRED_SHARE:
            self._unsettle(frame.time)
        elif self._last_move is not None and _ended_on(cards, self._last_move):
            self._unsettle(frame.time + _RESTING_HAND_SECONDS)
        else:
            return self._settled(earlier, still)
        return None

    def _settled(self, earlier: list[Still], last: Still) -> Still | None:
        """The reading to take, once two agree. If three don't, it is taken with a question."""
        agreeing = [still for still in earlier if _counts(still) == _counts(last)]
        if len(earlier) + 1 < len(_QUIET_SECONDS) and not agreeing:
            self._readings = [*earlier, last]
            return None
        self._readings = None
        if agreeing:
            return min([last, *agreeing], key=lambda still: still.table.needs_review)
        steady = {(stack.deck, stack.cards) for still in earlier for stack in still.stacks}
        stacks = [
            each if (each.deck, each.cards) in steady else replace(each, fewer=each.fewer + 1, more=each.more + 1)
            for each in last.stacks
        ]
        return replace(last, table=_unsteady(last.table), stacks=tuple(stacks))


def _mask_of(table: Table, shape: tuple[int, ...]) -> Array:
    cards = np.zeros(shape, np.uint8)
    for card in table.cards:
        cv2.fillConvexPoly(cards, (np.array(card.corners) * len(cards) / table.size[1]).astype(np.int32), (1,))
    return cv2.dilate(cards, np.ones((9, 9))) > 0


def _ended_on(cards: Array, last_move: Array) -> bool:
    from_edge = np.abs(np.argwhere(last_move) / last_move.shape - 0.5).max(axis=1) < 0.5 - _EDGE_SHARE
    return bool((cards[last_move] * from_edge).mean() > _ON_CARDS_SHARE)


def _counts(still: Still) -> Counter[tuple[str | None, int]]:
    piles = [(pile.colour, pile.height) for pile in still.table.piles]
    return Counter([(stack.deck, stack.cards) for stack in still.stacks] or piles)


def _unsteady(table: Table) -> Table:
    doubt = Doubt(Code.UNSTEADY, "The reading changed from frame to frame. Check it, or add light.")
    return replace(table, warnings=(*table.warnings, doubt))
