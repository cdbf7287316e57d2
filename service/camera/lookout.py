"""Beside the tracker: reads the whole picture whenever the table has come to rest, for stacks and for the view."""

from collections import deque
from collections.abc import Sequence
from math import inf

from blitzcam.decks import known_decks
from blitzcam.game.doubts import Code
from blitzcam.game.showing import Shown
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.tracking import placement, still
from blitzcam.vision.tracking.events import Event, Reached

PLAYS, PLAYED_WITHIN_S = 5, 8.0
"""While cards are played as quickly as this, the tracker needs the processor, and no stack is slid out."""
FEWEST_CARDS = 3
"""To tell the camera's angle by."""
RECENT_FRAMES = 15
"""For the lamp's flicker and the frame rate."""

_NO_FAULT_OF_THE_PLACE = (Code.NO_CARDS, Code.CUT_OFF, Code.LARGE_CARDS)
"""The camera may be meant to see only some of the cards."""


class Lookout:
    def __init__(self, decks: Sequence[str | None]) -> None:
        """`decks` has each player's."""
        self.decks = decks
        self.advice: list[str] = []
        """The codes of what to change about the camera's place."""
        self.is_low: bool | None = None
        """Whether it looks from too low to follow the play. None until it has seen cards."""
        self._reader = still.LiveReader([deck for deck in known_decks() if deck in decks] or None, len(decks))
        self.still: still.Still | None = None
        self._recent: deque[Frame] = deque(maxlen=RECENT_FRAMES)
        self._played_at = deque([-inf] * PLAYS, maxlen=PLAYS)

    def see(self, frame: Frame, events: Sequence[Event]) -> Shown | None:
        """`events` are the tracker's for this frame."""
        # Cards that an arm uncovers show together.
        self._played_at += [frame.time for event in events if isinstance(event, Reached)][:1]
        self._recent.append(Frame(frame.bgr[::2, ::20].copy(), frame.time))
        if frame.time < self._played_at[0] + PLAYED_WITHIN_S or not (taken := self._reader.see(frame)):
            return None
        self.still, table = taken, taken.table
        codes = [doubt.code for doubt in placement.placement_doubts(table, list(self._recent))]
        self.advice = [code for code in codes if code not in (*_NO_FAULT_OF_THE_PLACE, placement.LOW_VIEW)]
        if len(table.cards) >= FEWEST_CARDS:
            self.is_low = placement.LOW_VIEW in codes or Code.STEEP_VIEW in codes
        return Shown(
            time=frame.time, stacks=taken.stacks, pile_total=table.centre_cards, is_sure=not table.needs_review
        )
