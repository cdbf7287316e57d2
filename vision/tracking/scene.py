"""The places on the table under one position of the camera: when each is read, and what that shows."""

import math
from collections import deque
from collections.abc import Generator, Iterator

import numpy as np

from blitzcam.game.cards import COLOURS, TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.refiner import Candidate
from blitzcam.vision.geometry.quads import axes, corner_distance, project, shared_area
from blitzcam.vision.inference.logits import sigmoid
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.inference.runtime import Net
from blitzcam.vision.tracking.arms import ArmReader
from blitzcam.vision.tracking.cuts import Cuts
from blitzcam.vision.tracking.events import Belief, Covered, Emptied, Event, Millimetres, PlaneFitted, Showed
from blitzcam.vision.tracking.landings import REPLAYED_FRAMES, LandingCounter
from blitzcam.vision.tracking.motion import Moment, Thumbnail
from blitzcam.vision.tracking.novelty import Novelty
from blitzcam.vision.tracking.patches import LAGS, PATCH_CARD_PX, PATCH_PX, cut_patch, pair_input
from blitzcam.vision.tracking.places import Sight, TrackedPlace, compatibility
from blitzcam.vision.tracking.reading import Resting, WindowReader
from blitzcam.vision.tracking.table_plane import TablePlane

_LOOKS_A_SECOND = 75
"""At known places. With `_SEARCHES_A_SECOND` it bounds the work, whatever goes on."""
_SEARCHES_A_SECOND = 30
_OPENING_SECONDS = 2.0
_OPENING_HASTE = 4
"""Once a first card has shown their size, the whole table is searched anew."""
_LONGEST_STEP_SECONDS = 0.2
_GUESS_SECONDS = 0.5
"""How long one guess at the cards' size is tried."""
_LIKELY_SCORE = 0.45
"""The detector's."""
_RETRY_SECONDS = 1.0
_SAME_PLACE_WIDTHS = 0.72
_SAME_PLACE_OVERLAP = 0.3
"""Of a card that lies on a covered one, as in a fanned Post Pile."""
_FLAT_SECONDS = 0.3
"""A card that has lain still for this long is on the table and not in a hand."""
_LANDING_SECONDS = 0.5
"""From a card's first showing at a place to its coming to rest."""
_AFTERMATH_SECONDS = 0.9
"""The landing net goes on for this long after the last movement."""
_NEAR_LENGTHS = 1.8
"""The side of a square that holds a stack and the hand at it."""
_BARE_LOGIT = 1.5
_LOGIT_A_QUIET_SECOND = 4.0
_QUIET_SECONDS = 1.3
"""A patterned cloth can pass for a sleeve, but an arm seldom lies dead still."""
_UNCHANGED = 0.005
"""The probability that a card which looks just as it did is another."""
_SURELY_CHANGED = 0.9
_HELD_SHIFT_LENGTHS = 0.1
"""A card that is dealt onto its twin mostly lies further from it."""
_MOST_PLACES = 150


class Scene:
    def __init__(self, first: Moment, reader: WindowReader, numbers: Iterator[int]) -> None:
        self.places: dict[int, TrackedPlace] = {}
        self.plane = TablePlane(first.frame.size)
        self._reader, self._numbers = reader, numbers
        self._before = self._moment = first
        self._guessed_at, self._opened_at = first.time, -math.inf
        self._novelty, self._arms, self._bare = Novelty(first), ArmReader(), load_model(Net, "bare.onnx")
        self._thumbnails: deque[Thumbnail] = deque([first.thumbnail], maxlen=REPLAYED_FRAMES + LAGS[-1])
        self._counters: dict[int, LandingCounter] = {}
        self._cuts = Cuts()

    def see(self, moment: Moment) -> Iterator[Event]:
        self._before, self._moment = self._moment, moment
        self._thumbnails.append(moment.thumbnail)
        seconds = min(moment.time - self._before.time, _LONGEST_STEP_SECONDS)
        opening = moment.time < self._opened_at + _OPENING_SECONDS
        yield from self._count_landings()
        for place in self.places.values():
            yield from self._check(place)
        waiting = [place for place in self.places.values() if place.wants_look(moment.time)]
        for place in sorted(waiting, key=lambda each: each.looked_at)[: math.ceil(seconds * _LOOKS_A_SECOND)]:
            if place.looked_at < moment.time:
                yield from self._revisit(place)
        yield from self._search(round(seconds * _SEARCHES_A_SECOND * (_OPENING_HASTE if opening else 1)))
        yield from self._arms.see(moment, self.plane)
        yield from self._cuts.see(moment)

    def finish(self) -> list[Event]:
        landings = [event for counter in self._counters.values() for event in counter.rest()]
        return [*landings, *self._arms.answers(math.inf, self.plane)]

    def _count_landings(self) -> Iterator[Event]:
        for number, counter in self._counters.items():
            place = self.places[number]
            if self._moved_near(place.middle) > self._moment.time - _AFTERMATH_SECONDS:
                yield from counter.see(self._thumbnails, self._patch(place))
            else:
                yield from counter.rest()

    def _check(self, place: TrackedPlace) -> Iterator[Event]:
        since, time = place.seen_at, self._moment.time
        place.check(self._moment)
        if place.sight is Sight.COVERED and not place.reported_covered:
            place.reported_covered = True
            yield Covered(time, place.number)
        elif place.sight is Sight.INTACT:
            if place.reported_covered:
                place.reported_covered = False
                yield self._showed(place, _UNCHANGED, since)
            if place.is_untouched and not place.in_plane and time > place.laid_at + _FLAT_SECONDS:
                place.in_plane = True
                yield from self._add_to_plane(place.top.quad)

    def _revisit(self, place: TrackedPlace) -> Iterator[Event]:
        moment = self._moment
        place.looked(moment)
        yield from self._look(place.top.middle, place)
        was_bare, place.seemed_bare = place.seemed_bare, self._seems_bare(place)
        # Once isn't enough: a pale card that has just landed on a pale table looks much like none.
        if was_bare and place.seemed_bare:
            yield from self._empty(place)

    def _seems_bare(self, place: TrackedPlace) -> bool:
        if place.sight is not Sight.COVERED or not place.is_still:
            return False
        before, now = (cut_patch(each, self._patch(place, True)) for each in (place.when_seen, self._moment.thumbnail))
        quiet_seconds = min(self._moment.time - self._moved_near(place.top.middle), _QUIET_SECONDS)
        logit = self._bare(pair_input(before, now)[None])["logits"][0] + _LOGIT_A_QUIET_SECOND * quiet_seconds
        return bool(logit > _BARE_LOGIT)

    def _search(self, most_looks: int) -> Iterator[Event]:
        moment, novelty = self._moment, self._novelty
        if not self.plane.cards and moment.time > self._guessed_at + _GUESS_SECONDS:
            self._guessed_at = moment.time
            self.plane.guess_again()
            novelty.forget()
        novelty.update(moment, self.plane, (place.top.quad for place in self.places.values()))
        for _ in range(most_looks):
            if (middle := novelty.likeliest(moment)) is None:
                return
            novelty.examined(moment, self.plane, middle)
            yield from self._look(middle, None)

    def _look(self, middle: Array, wanted: TrackedPlace | None) -> Iterator[Event]:
        moment, read = self._moment, set[int]()
        found = self._reader.candidates(moment, self.plane, middle)
        candidates = [candidate for candidate in found if not self._is_known(candidate, wanted)]
        for candidate in candidates:
            # A hand may have spoilt this look, and when it has gone too little is new for another.
            quad = project(np.linalg.inv(moment.to_frame), candidate.quad)
            if (
                candidate.score > _LIKELY_SCORE
                and moment.moved_at[moment.box(quad)].max() > moment.time - _RETRY_SECONDS
            ):
                self._novelty.reopen(moment, quad)
        for card in self._reader.resting(candidates, moment, self._before, self.plane):
            place = self._place_of(card)
            if place is None:
                place = yield from self._found(card)
            elif place.number not in read and (place is wanted or place.sight is not Sight.INTACT):
                yield from self._update(place, card)
            read.add(place.number)

    def _is_known(self, candidate: Candidate, wanted: TrackedPlace | None) -> bool:
        middle = project(np.linalg.inv(self._moment.to_frame), candidate.quad.mean(axis=0))
        place = self._nearest(middle)
        return place is not None and place is not wanted and place.sight is Sight.INTACT

    def _nearest(self, middle: Array) -> TrackedPlace | None:
        x, y = middle.tolist()
        near = [p for p in self.places.values() if math.dist(p.top.middle, (x, y)) < p.top.detection.length]
        place = min(near, key=lambda each: each.widths_from(middle), default=None)
        return place if place and place.widths_from(middle) < _SAME_PLACE_WIDTHS else None

    def _place_of(self, card: Resting) -> TrackedPlace | None:
        under = (p for p in self.places.values() if shared_area(card.quad, p.top.quad) > _SAME_PLACE_OVERLAP)
        return self._nearest(card.middle) or next((p for p in under if p.sight is not Sight.INTACT), None)

    def _found(self, card: Resting) -> Generator[Event, None, TrackedPlace]:
        moment = self._moment
        if len(self.places) >= _MOST_PLACES:
            yield from self._empty(min(self.places.values(), key=lambda place: place.seen_at))
        if not self.plane.cards:
            yield from self._add_to_plane(card.quad)
            self._novelty.forget()
            self._opened_at = moment.time
        place = TrackedPlace(next(self._numbers), card, self._reader.identify(card.detection, moment), moment)
        self.places[place.number] = place
        yield from self._announce(place, 1.0, self._last_moved_onto(card) - _LANDING_SECONDS, None)
        return place

    def _last_moved_onto(self, card: Resting) -> float:
        """Minus infinity if it was there when the video began."""
        core = (card.quad + card.middle) / 2
        moved_at = self._moment.moved_at[self._moment.box(core)]
        if np.isfinite(moved_at).mean() > 0.2:
            return float(moved_at.max())
        # A pale card slides over a pale table unseen, but the hand that tossed it doesn't.
        return self._moved_near(card.middle) if self._novelty.was_bare_at_first(self._moment, core) else -math.inf

    def _update(self, place: TrackedPlace, card: Resting) -> Iterator[Event]:
        since, below, lay_flat, lay_at = place.seen_at, place.belief, place.in_plane, place.top.quad
        changed = place.update(card, self._reader.identify(card.detection, self._moment), self._moment)
        if changed is not None:
            yield from self._announce(place, changed, since, below)
            # The cards in a hand shift with nothing coming near them, though only a little.
            shift = corner_distance(lay_at, card.quad) / card.detection.length
            is_another = shift > _HELD_SHIFT_LENGTHS or compatibility(below, place.belief) < 0.5
            if changed > _SURELY_CHANGED and is_another and lay_flat and place.is_untouched:
                self._cuts.ask(since, card.quad)

    def _announce(self, place: TrackedPlace, changed: float, since: float, below: Belief | None) -> Iterator[Event]:
        showed = self._showed(place, changed, since)
        yield showed
        if place.belief.backs and place.number not in self._counters:
            is_new = below is None and since > -math.inf
            counter = self._counters[place.number] = LandingCounter(place.number, showed.time if is_new else -math.inf)
            if is_new:
                yield from counter.see(self._thumbnails, self._patch(place), REPLAYED_FRAMES)
        elif changed > 0.5 and place.number in self._counters:
            self._counters[place.number].founded(since)
        if place.is_untouched and place.number in self._counters:
            self._counters[place.number].founded(showed.time)
        if changed > 0.5 and since > -math.inf and (steps := _steps_up(below, place.belief)):
            self._arms.ask(showed, place.top, steps > 1)

    def _empty(self, place: TrackedPlace) -> Iterator[Event]:
        if counter := self._counters.pop(place.number, None):
            yield from counter.rest()
        del self.places[place.number]
        self._novelty.reopen(self._moment, place.top.quad)
        yield Emptied(self._moment.time, place.number, place.seen_at)

    def _add_to_plane(self, quad: Array) -> Iterator[Event]:
        if self.plane.add(quad):
            view = tuple((x, y) for x, y in self.plane.view(self._moment.to_frame).tolist())
            places = {number: self._at(place) for number, place in self.places.items()}
            yield PlaneFitted(self._moment.time, view, places, self.plane.card_px)

    def _showed(self, place: TrackedPlace, changed: float, since: float) -> Showed:
        x, y = axes(self.plane.to_table(place.top.quad))[:, 1]
        under = tuple(sigmoid(place.top.detection.under_logits).tolist())
        degrees = math.degrees(math.atan2(-x, y)) % 180
        seen = under, min(place.uncovered, changed), float(place.top.detection.visibility)
        return Showed(self._moment.time, place.number, self._at(place), degrees, place.belief, changed, since, *seen)

    def _at(self, place: TrackedPlace) -> Millimetres:
        x, y = self.plane.to_table(place.top.middle).tolist()
        return x, y

    def _moved_near(self, middle: Array) -> float:
        """When anything last moved round a steady pixel."""
        return float(self._moment.moved_at[self._moment.box(self.plane.square(middle, _NEAR_LENGTHS))].max())

    def _patch(self, place: TrackedPlace, on_top_card: bool = False) -> Array:
        return self.plane.window(place.top.middle if on_top_card else place.middle, PATCH_PX, PATCH_CARD_PX)


def _steps_up(below: Belief | None, top: Belief) -> int:
    """How many plays would take a Dutch Pile from one card to the other, or 0 if none would."""
    if top.backs:
        return 0
    colour, number = divmod(int(np.argmax(top.faces)), TOP_NUMBER)
    if below is None:
        return number + 1 if number < 3 else 0
    numbers = np.reshape(below.faces, (len(COLOURS), TOP_NUMBER))[colour]
    return max(1, number - int(numbers.argmax())) if numbers.sum() > 0.3 else int(number == 0)
