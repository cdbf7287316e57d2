"""A spot on the table where cards come to rest, and what is known of the top one."""

import math
from enum import Enum, auto

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD, homography, project, shared_area
from blitzcam.vision.inference.logits import sigmoid
from blitzcam.vision.tracking.events import WHOLE_VISIBILITY, Belief
from blitzcam.vision.tracking.motion import Moment, Thumbnail
from blitzcam.vision.tracking.reading import Resting
from blitzcam.vision.tracking.template import correlation

_INTACT_CORRELATION = 0.86
"""Of a card's middle, which any card laid on it would cover, and of a numeral, which tells it from the next."""
_COVERED_CORRELATION = 0.6
_SAME_CARD_CORRELATION = 0.72
"""At this, the card is as likely to be another, or to have been moved, as not."""
_SAME_CARD_SLOPE = 22
_SAME_CARD_OVERLAP = 0.7
_LEAST_SHIFT_WIDTHS = 0.025
_LEAST_TURN_WIDTHS = 0.009
"""A back that seems to have moved this far is as likely to be its twin, laid neatly on top. Trembling turns nothing."""
_MOVED_SLOPE = 5
_SURELY_SAME = 0.2
"""Below this chance of a change, a poorer look doesn't replace a better one."""
_SURE_CHANCE = 0.95
_UNTOUCHED_VISIBILITY = 0.96
_MOST_IDLE_LOOKS = 2
"""At a place that stays unclear while nothing changes there."""
_MOST_HIDDEN_LOOKS = 10
"""Likewise at one that shows nothing of its card, which may have gone."""
_SECOND_LOOK_SECONDS = 0.2
"""It doubles with each look that brings nothing new."""
_LONGEST_WAIT_SECONDS = 1.6
_UNCHANGED_CORRELATION = 0.85
"""With what the nets last saw, above which they would say the same again."""
_MOST_MOVING_SHARE = 0.3
"""Of a place, for its card to have been at rest. A hand's edges move while it leaves."""
_MIDDLE_MEMORY = 4
"""In cards. The middle of a stack is the mean of the last few."""


class Sight(Enum):
    INTACT = auto()
    DISTURBED = auto()
    COVERED = auto()


class TrackedPlace:
    def __init__(self, number: int, top: Resting, belief: Belief, moment: Moment) -> None:
        self.number, self.top, self.belief = number, top, belief
        self.middle = top.middle
        """Of the stack, in steady pixels."""
        self.sight = Sight.INTACT
        self.reported_covered = self.seemed_bare = False
        self.laid_at = self.seen_at = self.looked_at = self._intact_at = moment.time
        self.when_seen: Thumbnail = moment.thumbnail
        self.in_plane = False
        """Whether the top card has helped to fit the table's plane."""
        self.uncovered = 0.0
        """The probability that the last reading was of the card below the one before, which has gone again."""
        self._below: tuple[Resting, Array] | None = None
        self._face_below = (0.0,) * len(belief.faces)
        self._cards = self._looks = 1
        self._idle_looks = 0
        self._now = self._looked = self._at_rest = top.template.detail
        self._moving_share = 0.0

    def check(self, moment: Moment) -> None:
        """The cheap comparison with how the top card looked, if anything moved there."""
        moving_before, self._moving_share = self._moving_share, float(moment.moving[moment.box(self.top.quad)].mean())
        if self._moving_share or moving_before or self.sight is not Sight.INTACT:
            self._now = self.top.template.cut_from(moment)
            middle, *numerals = self.top.template.part_correlations(self._now)
            whole = self.top.template.correlation(self._now)
            if min(max(middle, whole), 1 if self.belief.backs else max(numerals) or whole) > _INTACT_CORRELATION:
                self.sight = Sight.INTACT
                if self.belief.backs and self.is_still and whole > _SAME_CARD_CORRELATION:
                    self._check_for_twin()
            else:
                self.sight = Sight.DISTURBED if whole > _COVERED_CORRELATION else Sight.COVERED
        if self.sight is Sight.INTACT:
            self.seen_at, self._intact_at, self.seemed_bare = moment.time, moment.time, False
            self.when_seen = self.when_seen if self._moving_share else moment.thumbnail

    def _check_for_twin(self) -> None:
        """Against the last look and not the first, so that the steadying's drift doesn't add up."""
        if _chance_moved(*self.top.template.displacement(self._at_rest, self._now)) > 0.5:
            self.sight = Sight.DISTURBED
        elif not self._moving_share:
            self._at_rest = self._now

    def wants_look(self, time: float) -> bool:
        intact = self.sight is Sight.INTACT
        if self._moving_share > _MOST_MOVING_SHARE or (intact and self.is_sure):
            return False
        waited = time - self.looked_at > min(_SECOND_LOOK_SECONDS * 2 ** (self._looks - 1), _LONGEST_WAIT_SECONDS)
        if self.seemed_bare and not intact:
            return waited
        if correlation(self._looked, self._now) < _UNCHANGED_CORRELATION:
            return waited or not intact
        # The hand that was leaving at the last look may have gone, or one numeral may have been swapped for another.
        newly_disturbed = not intact and self._intact_at >= self.looked_at and self.is_still
        most_looks = _MOST_HIDDEN_LOOKS if self.sight is Sight.COVERED else _MOST_IDLE_LOOKS
        return newly_disturbed or (waited and self._idle_looks < most_looks)

    def looked(self, moment: Moment) -> None:
        idle = correlation(self._looked, self._now) > _UNCHANGED_CORRELATION
        self._idle_looks = self._idle_looks + 1 if idle else 0
        self._looks = min(self._looks + 1, 10) if self.sight is Sight.INTACT else 1
        self.looked_at, self._looked = moment.time, self._now

    def update(self, top: Resting, belief: Belief, moment: Moment) -> float | None:
        """The probability that a new reading is of another card than the last, or None if it isn't taken."""
        changed = 1 - _chance_same(self.top, self._at_rest, top, moment) * compatibility(self.belief, belief)
        uncovered = changed * _chance_same(*self._below, top, moment) if self._below and changed > 0.5 else 0.0
        same_face = np.dot(belief.faces, self._face_below) > 0.5
        if (uncovered > 0.5 or (same_face and changed > 0.5)) and top.detection.visibility < WHOLE_VISIBILITY:
            # In a fanned pile the card below always shows in part. A hand only hides the top one.
            return None
        self.uncovered = uncovered
        if changed > 0.5:
            self._below = (self.top, self._at_rest) if self.uncovered < 0.5 else None
            self._face_below = self.belief.faces
            self._cards, self._looks, self.laid_at, self.in_plane = self._cards + 1, 1, moment.time, False
            self.middle = self.middle + (top.middle - self.middle) / min(self._cards, _MIDDLE_MEMORY)
        if changed > _SURELY_SAME or top.detection.visibility > self.top.detection.visibility - 0.05:
            self.top, self.belief, self.sight = top, belief, Sight.INTACT
            self._now = self._looked = self._at_rest = top.template.detail
            self.when_seen, self._intact_at = moment.thumbnail, moment.time
        self.seen_at, self.looked_at, self.reported_covered = moment.time, moment.time, False
        return changed

    def widths_from(self, point: Array) -> float:
        """In the top card's own widths, so that it holds before the table's plane is known."""
        on_card = project(homography(self.top.quad, UNIT_QUAD), np.array([point, self.middle]))
        return min(math.hypot(x, y * CARD_ASPECT) for x, y in (on_card[0], on_card[0] - on_card[1]))

    @property
    def is_still(self) -> bool:
        return self._moving_share < _MOST_MOVING_SHARE / 3

    @property
    def is_whole(self) -> bool:
        return self.top.detection.visibility > WHOLE_VISIBILITY

    @property
    def is_untouched(self) -> bool:
        return self.top.detection.visibility > _UNTOUCHED_VISIBILITY

    @property
    def is_sure(self) -> bool:
        return self.is_whole and max(*self.belief.faces, *self.belief.backs.values()) > _SURE_CHANCE


def _chance_same(old: Resting, at_rest: Array, new: Resting, moment: Moment) -> float:
    """That a card still lies as it lay. `at_rest` is its detail when it last did."""
    now = old.template.cut_from(moment)
    # A face on its like is told by its numeral too, but a back on its twin only by the finest print.
    alike = (old.template.soft_correlation if new.detection.is_face else old.template.correlation)(now, new.template)
    overlaps = shared_area(new.quad, old.quad) > _SAME_CARD_OVERLAP
    same = float(sigmoid(_SAME_CARD_SLOPE * (alike - _SAME_CARD_CORRELATION))) * overlaps
    if new.detection.is_face:
        return same
    # A finger's edge and its shadow pass for a shift of the print.
    clear = float(np.interp(new.detection.visibility, (WHOLE_VISIBILITY, _UNTOUCHED_VISIBILITY), (0, 1)))
    return same * (1 - clear * _chance_moved(*old.template.displacement(at_rest, now, new.template)))


def _chance_moved(shift_widths: float, turn_widths: float) -> float:
    distance = math.hypot(shift_widths / _LEAST_SHIFT_WIDTHS, turn_widths / _LEAST_TURN_WIDTHS)
    return float(sigmoid(_MOVED_SLOPE * (distance - 1)))


def compatibility(first: Belief, second: Belief) -> float:
    """1 unless the two readings contradict each other."""
    shared = float(np.sqrt(np.multiply(first.faces, second.faces)).sum())
    shared += sum(math.sqrt(chance * second.backs.get(deck, 0)) for deck, chance in first.backs.items())
    return min(1.0, 3 * shared) if first.backs.keys().isdisjoint(second.backs) else 1.0
