"""The faces that were seen in one player's row, as the steps of the search for that row's story."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from blitzcam.game.cards import DECK_SIZE
from blitzcam.game.moves import FACES
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.centre import Rise
from blitzcam.vision.rounds.growth import allowing_for_misreads
from blitzcam.vision.rounds.history import LASTING_S, PileSpot
from blitzcam.vision.rounds.stories import NOWHERE, READ_AGAIN, Arrival, CentrePlay, SightedCard, Sighting, timeliness
from blitzcam.vision.rounds.tops import Top

MOVE_S = 0.6
"""The least from one of a player's moves to the next. A pile that is hidden for longer may have lost an unseen top."""
GLIMPSE_S = 0.15
"""A wrong top, read under a hand, is put right in about this time."""
WOOD_TOP_S = 2.5
"""A top that lies for longer is less likely the Wood Pile's than another's."""
COUNTING_S = 1.0
"""From one card that is counted out to the next, unless the last took longer."""
PAUSED = 0.005
"""The likelihood of twice that wait. The pile is mostly whole by then, and its top has been played."""

UNSEEN_WOOD = 2.5
"""The likelihood of a card that came off the Wood Pile unseen, while that was hidden for just long enough."""
UNSEEN_BLITZ = 2.0
LONG_HIDDEN = 0.25
"""The share of those that remains for a pile under a resting hand, or out of sight."""
IN_TURN = 12.0
"""How much likelier a Wood card is where it came in an earlier pass."""
OUT_OF_TURN = 0.5
SEEN_TWICE = 0.02
"""The chance that a card is read where it can't be, since a deck has it once and a player has one hand."""
STALE = 0.05
"""That a top which still seems to lie there has gone. In a blurred picture, the next can pass for it."""
STALE_S = 8.0
"""The longest that this goes on."""
SOMETHING_ELSE = 0.003
"""That a card came from nowhere, or that a top which lay still wasn't there."""
_HOPELESS = 1e-3
"""A play that is less likely to be the row's is left out of the search, to save time."""


class Sightings:
    """Arrays are by top in order of time, unless they say otherwise. The *arrivals* are the tops, then the rises."""

    def __init__(self, lain: Mapping[PileSpot, Sequence[Top]], rises: Sequence[Rise], began_at: float, ended_at: float):
        """`lain` has the faces at each spot in the player's own part of the table."""
        lasting = [s for s, tops in lain.items() if sum(min(t.last, ended_at) - t.first for t in tops) > LASTING_S]
        pairs = sorted(((top, spot) for spot, tops in lain.items() for top in tops), key=lambda pair: pair[0].first)
        self.tops, self.rises, self.began_at, self.ended_at = [top for top, _ in pairs], rises, began_at, ended_at
        self.spots = list(dict.fromkeys(spot for _, spot in pairs if spot in lasting))
        self.spot = np.array([self.spots.index(spot) if spot in lasting else NOWHERE for _, spot in pairs])
        """An index of `spots`, or `NOWHERE` for a card that paused in a hand."""
        self.faces = allowing_for_misreads(np.array([top.belief for top in self.tops]))
        times = np.array([(top.shown.since, top.first, top.last, top.until) for top in self.tops])
        self.first, self.last, self.until = times[:, 1:].T
        self._since, self._by = np.vstack([times[:, :2], *((rise.since, rise.by) for rise in rises)]).T[..., None]
        """(arrivals, 1)"""
        self._same = np.vstack([self.faces, np.eye(DECK_SIZE)[[rise.face for rise in rises]]]) @ self.faces.T
        """(arrivals, tops) The chance that two are one card."""
        stale = SOMETHING_ELSE + STALE * (1 - (self.until - self._by) / STALE_S).clip(0, 1)
        self._free = np.where(self.last < self._by, 1, stale * (self.first < self._by))
        """The chance that the top was free to go by then."""
        self._went = self._same * self._free * timeliness((self._since - self.until).clip(0))
        """That it went, and turned up as the arrival."""
        self._glimpsed = np.exp((self.first - self.until) / GLIMPSE_S)
        self._known = self._same * (self.first < self._by) * (1 - self._glimpsed)
        """That the arrival had been seen before, as the top."""

    @cached_property
    def left_the_row(self) -> Array:
        """By rise: how well some top's going fits it."""
        return np.asarray(self._went[len(self.tops) :].max(axis=1))

    @cached_property
    def guesses(self) -> Array:
        """By rise: its likelihood as this row's, before any search."""
        return np.asarray(DECK_SIZE * self.left_the_row + UNSEEN_WOOD * LONG_HIDDEN)

    @property
    def not_seen_later(self) -> Array:
        """By rise: the chance that the row didn't have its card afterwards."""
        had = self._same * (1 - self._glimpsed) * (1 - self._free / STALE).clip(0)
        return np.asarray((1 - had[len(self.tops) :]).clip(SEEN_TWICE).prod(axis=1))

    def steps(self, odds: Array) -> dict[int, Sighting | CentrePlay]:
        """In order of time, by the arrival's index. `odds` are by rise: that it is this row's, by all else."""
        tops, arrivals = len(self.tops), self._arrivals()
        # A Blitz Pile may be counted out face up before the play.
        unknown = (1 - (self._known[:tops] * (self.until > self.began_at)).max(axis=1)).clip(SEEN_TWICE)
        spurious = SOMETHING_ELSE + READ_AGAIN * self._glimpsed
        rest = _settled(np.column_stack([unknown, *self._by_the_top_before(), spurious]))
        steps: dict[int, Sighting | CentrePlay] = {}
        for index, (top, spot, face) in enumerate(zip(self.tops, self.spot, self.faces.argmax(axis=1), strict=True)):
            if spot != NOWHERE:
                card = SightedCard(index, FACES[face])
                played_s = 0.0 if top.shown.since == -math.inf else max(top.first - self.began_at, 0.0)
                steps[index] = Sighting(arrivals[index], card, int(spot), played_s, top.founded, *rest[index])
        for index in np.flatnonzero(odds * self.guesses > _HOPELESS).tolist():
            steps[tops + index] = CentrePlay(arrivals[tops + index], float(odds[index]))
        return dict(sorted(steps.items(), key=lambda pair: pair[1].arrival.by))

    def _by_the_top_before(self) -> tuple[Array, Array]:
        """By how long that lay there, each top's likelihood on a Wood Pile, and on a pile that is being counted out."""
        turned, counted_out = np.ones((2, len(self.tops)))
        for spot in range(len(self.spots)):
            own = np.flatnonzero(self.spot == spot)
            before, after = own[:-1], own[1:]
            seconds = np.minimum(self.last[before], self.first[after]) - np.maximum(self.first[before], self.began_at)
            by_time = np.where(seconds >= 0, 2 / (1 + (seconds / WOOD_TOP_S) ** 2), 1)
            turned[after] = by_time + READ_AGAIN * DECK_SIZE * self._same[after, before]
            waits = self.first[after] - self.first[before]
            paces = np.append(COUNTING_S, waits)[:-1].clip(min=COUNTING_S)
            counted_out[after] = np.interp(waits / paces, (1, 2), (1, PAUSED))
        return turned, counted_out

    def _arrivals(self) -> list[Arrival]:
        """Each tells only of what had been seen by then, so that later tops leave it as it is."""
        earlier = np.searchsorted(self.first, self._by[:, 0], "right")
        by_spot = [self._from(self.spot == spot) for spot in range(len(self.spots))]
        known = self._known.max(axis=1)
        unseen = np.full(len(known), LONG_HIDDEN)
        hidden, went, from_wood, from_blitz = np.dstack([*by_spot, (unseen, 0 * unseen, unseen, unseen * (1 - known))])
        moves = np.append(self._went[: len(self.tops)].max(axis=1) * (self.spot != NOWHERE), self.left_the_row)
        at_once = (1 - np.square(np.square((self._by - self._by.T) / MOVE_S))).clip(0) - np.eye(len(moves))
        free = (1 - (at_once * moves).max(axis=1, keepdims=True)).clip(SEEN_TWICE)
        # The fewer cards are left that have never shown, the likelier each is the Blitz Pile's next.
        never_shown = DECK_SIZE - np.append(0, np.maximum.accumulate(self.faces).sum(axis=1))[earlier, None]
        from_wood = DECK_SIZE * went + UNSEEN_WOOD * from_wood * free
        from_blitz = UNSEEN_BLITZ * from_blitz * free * DECK_SIZE / never_shown.clip(1)
        elsewhere = SOMETHING_ELSE * (1 + DECK_SIZE * known) + (self._went * (self.spot == NOWHERE)).max(axis=1)
        spots = np.maximum.accumulate(np.append(NOWHERE, self.spot))[earlier] + 1
        times = np.hstack([self._since, self._by]).tolist()
        columns = map(_settled, (elsewhere, DECK_SIZE * self._same, hidden, from_wood, from_blitz))
        return [
            Arrival(since, by, tuple(like[:tops]), other, *((*each[:count], each[NOWHERE]) for each in rows))
            for (since, by), tops, count, other, like, *rows in zip(times, earlier, spots, *columns, strict=True)
        ]

    def _from(self, own: Array) -> tuple[Array, Array, Array, Array]:
        """By arrival, for the spot with these tops: that it was hidden, that a top of it went there, and how well
        the card fits an unseen top of a Wood Pile and of a Blitz Pile."""
        first, last, same = self.first[own], self.last[own], self._same[:, own]
        hidden = np.where(first < self._by, self._free[:, own], 1).min(axis=1)
        # (arrivals, tops + 1) The spans before, between and after its tops.
        starts, ends = np.append(self.began_at, last), np.append(first, math.inf)
        moves = np.square(((np.minimum(ends, self._by) - starts) / MOVE_S).clip(0, DECK_SIZE))
        room = (1 - 1 / (1 + moves * moves * moves)) * (LONG_HIDDEN + (1 - LONG_HIDDEN) / (1 + np.square(moves / 4)))
        # A card that lay on top both before and afterwards had none above it.
        room[:, 1:-1] *= (1 - np.diagonal(same[: len(own)][own], 1)).clip(SEEN_TWICE)
        # The next top shows as soon as the card has gone.
        room *= timeliness(2 * (self._since - ends).clip(0))
        in_turn = np.zeros(room.shape)
        in_turn[:, 2:] = (same[:, 1:] @ np.triu(same[: len(own)][own], 1)[:-1, 1:]).clip(max=1)
        by_order = 1 - (1 - OUT_OF_TURN) * self._known[:, own].max(axis=1, keepdims=True) + IN_TURN * in_turn
        unknown = (1 - (self._known * (~own | (self.until > self.began_at))).max(axis=1)).clip(SEEN_TWICE)
        # A card that fills a gap is the Blitz Pile's, even if that seemed not to change.
        from_blitz = np.maximum(room.max(axis=1), SEEN_TWICE * (np.arange(len(room)) < len(own))) * unknown
        return hidden, self._went[:, own].max(axis=1), (room * by_order).max(axis=1), from_blitz


def _settled(values: Array) -> Any:
    """In single precision a step is the same each time that it is worked out, so the search can remember it."""
    return values.astype(np.float32).tolist()
