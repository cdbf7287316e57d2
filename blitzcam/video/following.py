"""The one driver from frames to rounds, for the command line, the Python functions, the page and the evaluation."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import TYPE_CHECKING

import numpy as np

from blitzcam.game.doubts import Point
from blitzcam.game.errors import SourceError
from blitzcam.game.rounds import Phase
from blitzcam.video.scores import score
from blitzcam.video.setup import Setup
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.limits import TooSmallError, reported_as
from blitzcam.vision.rounds.phases import Mode, Observed, Rounds
from blitzcam.vision.rounds.results import FollowedRound
from blitzcam.vision.rounds.rows import row_at
from blitzcam.vision.tracking.events import CameraLost, Covered, Event, Millimetres, PlaneFitted, Showed

if TYPE_CHECKING:
    from blitzcam.vision.tracking.tracker import Tracker

LEAST_CARD_PX = 42
"""In length. A rendered round was lost at 34, and a sorting was still exact at 57."""
CATCHING_UP_S = 1.0
"""During the play, the round so far takes a new centre card at once, and all else within this time."""


class Follower:
    def __init__(self, setup: Setup) -> None:
        self.tracker: Tracker | None = None
        """Made at the first frame, since events that are read again need none."""
        self._setup = setup
        self._rounds = Rounds(setup.mode, setup.people, setup.then_leftovers)
        self._time, self._resumed = 0.0, False
        self._seats_by_deck: dict[str, float] = {}
        self._card_px: float | None = None
        self._so_far: FollowedRound | None = None
        self._stale_at = math.inf

    @property
    def phase(self) -> Phase:
        return self._rounds.phase

    @property
    def mode(self) -> Mode:
        return self._setup.mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self._change(replace(self._setup, mode=mode))

    def see(self, frame: Frame, upcoming: Sequence[Frame] = ()) -> list[FollowedRound]:
        """The rounds that this frame ends. `upcoming` are frames that are sure to be given next."""
        return self.read(self.track(frame, upcoming), frame.time)

    def track(self, frame: Frame, upcoming: Sequence[Frame] = ()) -> list[Event]:
        from blitzcam.vision.tracking.tracker import Tracker

        self.tracker = self.tracker or Tracker(self._setup.possible_decks)
        lost: list[Event] = [CameraLost(frame.time, self._time)] if self._resumed else []
        self._resumed = False
        return lost + self.tracker.see(frame, upcoming)

    def read(self, events: Sequence[Event], time: float) -> list[FollowedRound]:
        phase, self._time = self.phase, time
        sizes = (event.card_px for event in events if isinstance(event, PlaneFitted) and event.card_px)
        self._card_px = self._card_px or next(sizes, None)
        ended = self._ended(self._rounds.read(events, time))
        for event in filterfalse(_changes_little, events):
            self._stale_at = min(self._stale_at, time + CATCHING_UP_S * self._can_wait(event))
        if ended or self.phase != phase or time >= self._stale_at:
            self._so_far = None
        return ended

    def so_far(self) -> FollowedRound:
        if self._so_far is None:
            self._so_far, self._stale_at = self._score(self._rounds.so_far()), math.inf
        return self._so_far

    def refresh(self) -> None:
        """`so_far` is kept while little changes, and so depends on when it was asked for. A decision must not."""
        self._so_far = None

    def finish(self) -> list[FollowedRound]:
        """Ends the round now, as the end of the video does."""
        ended = self.read(self.tracker.finish() if self.tracker else [], self._time)
        self._so_far = None
        return ended + self._ended(self._rounds.finish())

    def next_step(self) -> None:
        """Ends the sorting of the centre, and goes on to that of the leftover Blitz cards."""
        self._rounds.next_step()
        self._so_far = None

    def resume(self) -> None:
        """The next frame is from a camera that was started anew."""
        self.tracker, self._resumed = None, True

    def seat(self, name: str, degrees: float) -> None:
        """Whoever was said to sit just there is no longer."""
        seats = {each.name: each.degrees for each in self._setup.people if each.degrees not in (None, degrees % 360)}
        self._change(replace(self._setup, seats={**seats, name: degrees}))

    def unseat(self) -> None:
        """Forgets the seats that were given or found, as when another camera takes over."""
        self._seats_by_deck = {}
        self._change(replace(self._setup, seats={}))

    def rescore(
        self, ended: FollowedRound, left: Mapping[str, int] | None = None, pile_total: int | None = None
    ) -> FollowedRound:
        """With the seats as they are now known, the Blitz cards that people have counted, and a sure total."""
        assert isinstance(ended.observed, Observed)
        setup = replace(self._setup, left=left or {}, pile_total=pile_total)
        return score(ended.observed, setup, self._to_picture, self._seats_by_deck)

    def check_size(self, source: str) -> None:
        """Raises SourceError if the first cards show that the film can't be read, which takes a few seconds of it."""
        if self._card_px is not None and self._card_px < LEAST_CARD_PX:
            sizes = f"its cards are {self._card_px:.0f} pixels long, and need {LEAST_CARD_PX} at least"
            with reported_as(SourceError, source):
                raise TooSmallError(sizes)

    def _can_wait(self, event: Event) -> bool:
        seen = self._so_far and self._so_far.observed
        if self.phase != "play" or not isinstance(seen, Observed) or not seen.centre.rows:
            return False
        return not isinstance(event, Showed) or bool(event.card.backs or row_at(seen.centre.rows, event.at))

    def _change(self, setup: Setup) -> None:
        self._setup, self._so_far = setup, None
        self._rounds.mode, self._rounds.players = setup.mode, setup.people

    def _ended(self, observed: Sequence[Observed]) -> list[FollowedRound]:
        ended = []
        for seen in observed:
            if self.mode == "count" and not seen.sorting.backs:
                continue
            ended.append(scored := self._score(seen))
            self._change(replace(self._setup, left={}, piles=None))
            seated = [player for player in scored.players if player.name in scored.seats]
            self._seats_by_deck |= {player.deck: scored.seats[player.name] for player in seated if player.deck}
        return ended

    def _score(self, seen: Observed) -> FollowedRound:
        return score(seen, self._setup, self._to_picture, self._seats_by_deck)

    def _to_picture(self, points: Sequence[Millimetres]) -> tuple[Point, ...]:
        if not self.tracker or not points:
            return ()
        return tuple((round(x), round(y)) for x, y in self.tracker.to_picture(np.array(points)).tolist())


def _changes_little(event: Event) -> bool:
    """Most events only say that an arm has passed over a card."""
    return isinstance(event, Covered) or (isinstance(event, Showed) and event.changed < 0.1)
