"""Follows every stack of cards through a video, by reading a place again whenever it has come to rest."""

import cv2
import numpy as np

from blitzcam.game.doubts import Doubt
from blitzcam.vision.geometry import Array
from blitzcam.vision.live.frames import Frame
from blitzcam.vision.live.motion import Moment, Motion, difference
from blitzcam.vision.live.places import Laid, Place, add_view
from blitzcam.vision.live.spotting import REST_SECONDS, Glimpse, Spotter

# Seconds.
_BETWEEN_LOOKS, _SETTLED, _BETWEEN_SWEEPS = 0.06, 0.3, 5.0
_GAP_SECONDS, _LOST_SECONDS = 0.4, 1.0

_SAME_PLACE_WIDTHS = 0.75
_RESTING_SHARE = 0.5
_FRESH_SHARE = 0.1
"""Of a card's middle: a pale back on a white table changes little more."""
_LOST_SHARE = 0.55
_LEAST_NEW_SHOWN = 0.45
_MOST_FRESH_LOOKS = 2
_MOST_BARE_PLACES = 100
_MOST_REPEATS = 6

_MESSAGES = {
    "camera-moved": "The camera or the light changed too much to follow. Check the counts.",
    "video-gap": "The video skipped while cards were moving, so some may have been missed. Check the counts.",
}


class Tabletop:
    def __init__(self) -> None:
        self.places: list[Place] = []
        self.arrivals: list[tuple[Place, Laid]] = []
        """The cards that the latest frame added."""
        self.moment: Moment | None = None
        self.changes = 0
        """Grows whenever more is known of the places."""
        self._faults: set[str] = set()
        self._spotter = Spotter()
        self._repeats = 0

    @property
    def card_px(self) -> float:
        return self._spotter.card_px

    @property
    def doubts(self) -> list[Doubt]:
        return [Doubt(code, _MESSAGES[code]) for code in sorted(self._faults)]

    def start_afresh(self) -> None:
        """For a new round: forget the bare places and the faults."""
        self.places = [place for place in self.places if place.bare_at is None]
        self._faults.clear()
        self.changes += 1

    def see(self, frame: Frame) -> Moment | None:
        """None for a frame that brings nothing new."""
        self.arrivals, before = [], self.moment
        if before and (frame.time <= before.time or self._is_repeat(frame, before)):
            return None
        if before is None or frame.size != before.frame.size:
            self._begin(frame, before)
        moment = self.moment = self._motion.see(frame)
        self._spotter.show(frame)
        if before and frame.time - before.time > _GAP_SECONDS and (moment.moved_at == frame.time).mean() > 0.005:
            self._faults.add("video-gap")
        self._follow_camera(moment)
        if frame.time >= self._sweep_at:
            self._sweep(moment)
        elif self._swept:
            for place in [place for place in self.places if place.bare_at is None]:
                self._revisit(moment, place)
            self._visit_fresh(moment)
        return moment

    def _begin(self, frame: Frame, before: Moment | None) -> None:
        self._motion, self._spotter = Motion(frame), Spotter()
        self._looked: Array | None = None
        self._sweep_at, self._swept, self._lost_at = frame.time + REST_SECONDS, False, np.inf
        if before:
            self._faults.add("camera-moved")
            for place in self.places:
                place.move(np.diag([*np.divide(frame.size, before.frame.size), 1]))

    def _is_repeat(self, frame: Frame, before: Moment) -> bool:
        """A camera that drops a frame often sends the last one again, in which a card in the air would seem at rest."""
        busy = (before.moved_at == before.time).mean() > 0.004
        if busy and frame.size == before.frame.size and self._repeats < _MOST_REPEATS:
            now, then = (cv2.resize(f.bgr, before.small.shape[1::-1]) for f in (frame, before.frame))
            if (difference(now, then) > 14).mean() < 0.0003:
                self._repeats += 1
                return True
        self._repeats = 0
        return False

    def _follow_camera(self, moment: Moment) -> None:
        if self._looked is None or moment.nudged is not None:
            self._looked = moment.small.copy()
        if moment.nudged is not None:
            for place in self.places:
                place.move(moment.nudged)
            self._sweep_at, self.changes = min(self._sweep_at, moment.time + 1), self.changes + 1
        if (moment.unusual[::4, ::4] > 0).mean() < _LOST_SHARE:
            self._lost_at = np.inf
        elif moment.time > self._lost_at:
            self._motion, self._sweep_at, self._lost_at = Motion(moment.frame), moment.time, np.inf
            self._faults.add("camera-moved")
        else:
            self._lost_at = min(self._lost_at, moment.time + _LOST_SECONDS)

    def _sweep(self, moment: Moment) -> None:
        """Catches what was there from the start, and what crept in too slowly to be noticed."""
        if not self._swept or (moment.moved_at > moment.time - _BETWEEN_SWEEPS).any():
            self._take(moment, self._spotter.look_everywhere(lambda xy: self._place_at(xy) is None))
        self._sweep_at, self._swept = moment.time + _BETWEEN_SWEEPS, True

    def _revisit(self, moment: Moment, place: Place) -> None:
        area, top = moment.around(place.xy, 0.45 * self.card_px), place.top
        moved_at = moment.moved_at[area]
        settled_at = moved_at.max() + _SETTLED
        if place.looked_at > settled_at and not top.nudged:
            return
        quiet = moved_at.max() < place.looked_at - REST_SECONDS
        if moment.time < place.looked_at + (_SETTLED if quiet else _BETWEEN_LOOKS):
            return
        if (moved_at < moment.time - REST_SECONDS / 2).mean() < _RESTING_SHARE:
            return
        place.looked_at = moment.time
        if intact := top.is_intact(moment.frame.bgr):
            top.last = moment.time
        if intact and top.is_well_seen:
            return
        glimpses = self._spotter.look_at(place.xy)
        self._take(moment, glimpses)
        seen = intact or any(place.widths_from(glimpse.xy) < _SAME_PLACE_WIDTHS for glimpse in glimpses)
        if not seen and moment.time > settled_at and (moment.arms[area] > 0).mean() < 0.3:
            place.bare_at, self.changes = moment.time, self.changes + 1
            for old in [each for each in self.places if each.bare_at is not None][:-_MOST_BARE_PLACES]:
                self.places.remove(old)
        elif not seen and moment.time > settled_at:
            place.looked_at = settled_at

    def _visit_fresh(self, moment: Moment) -> None:
        """Look where something new has come to rest, away from the known places."""
        assert self._looked is not None
        resting = moment.moved_at < moment.time - REST_SECONDS / 2
        np.copyto(self._looked, moment.small, where=(moment.moved_at < moment.time - 2)[..., None])
        fresh = (resting & (difference(moment.small, self._looked) > moment.contrast)).astype(np.float32)
        if not fresh.any():
            return
        side = (max(3, round(0.7 * self.card_px * moment.scale)),) * 2
        shares = cv2.blur(fresh, side) * (cv2.blur(resting.astype(np.float32), side) > 0.75)
        for place in self.places:
            if place.bare_at is None:
                shares[moment.around(place.xy, 0.45 * self.card_px)] = 0
        for _ in range(_MOST_FRESH_LOOKS):
            _, share, _, cell = cv2.minMaxLoc(shares)
            if share < _FRESH_SHARE:
                return
            xy = (np.array(cell) + 0.5) / moment.scale
            glimpses = self._spotter.look_at(xy)
            self._take(moment, glimpses)
            area = moment.around(xy, 0.6 * self.card_px)
            shares[area] = 0
            if all(glimpse.resting_since is not None for glimpse in glimpses):
                np.copyto(self._looked[area], moment.small[area], where=resting[area][..., None])

    def _place_at(self, xy: Array, *, bare: bool = False) -> Place | None:
        near = [p for p in self.places if (p.bare_at is not None) == bare and np.abs(p.xy - xy).max() < self.card_px]
        nearest = min(near[::-1], key=lambda place: place.widths_from(xy), default=None)
        return nearest if nearest and nearest.widths_from(xy) < _SAME_PLACE_WIDTHS else None

    def _take(self, moment: Moment, glimpses: list[Glimpse]) -> None:
        """At each place, only the card that shows most can be the top one."""
        bgr, done = moment.frame.bgr, []
        for glimpse in sorted(glimpses, key=lambda each: -each.sighting.shown):
            place = self._place_at(glimpse.xy)
            if place is None and (bare := self._place_at(glimpse.xy, bare=True)) and bare.known(glimpse, bgr):
                place, bare.bare_at = bare, None
            if place in done:
                continue
            card = place and place.known(glimpse, bgr)
            if place and card:
                place.uncover(card, glimpse, moment.time)
            elif glimpse.resting_since is not None and glimpse.sighting.shown > _LEAST_NEW_SHOWN:
                if place and place.top.is_intact(bgr):
                    continue
                if place is None:
                    self.places.append(place := Place(glimpse.xy, looked_at=moment.time))
                seen = glimpse.sighting
                card = Laid(seen, seen.quad, glimpse.imprint, glimpse.resting_since, moment.time, self._swept)
                place.lay(card)
                self.arrivals.append((place, card))
            if place:
                done.append(place)
                if card is place.top:
                    self.changes += 1
                    add_view(card, glimpse, moment.time, self._spotter.numerals)
