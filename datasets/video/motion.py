"""Where every hand and card of a script is at any time.

A card's pose is x, y, z, its angle, and its roll about its long axis: 0 face up and pi face down. A hand's state is the
x, y and z of the card that it would hold, and its curl: 0 open and 1 gripping.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import atan2, dist, inf, pi, radians, sin
from typing import Literal

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.video.simulation.script import Person, Pose, Script, TimedMove
from blitzcam.vision.arrays import Array

Z, ANGLE, ROLL = 2, 3, 4
CURL = 3

CARD_THICKNESS_MM = 0.36
"""With the air between used cards."""

_SAME_STACK_MM = 40
"""A card whose middle is nearer than this to another's lies on it."""
_TOUCH_S = 0.05
"""How long fingers stay on a card before taking it and after laying it down."""
_LONGEST_FLIGHT_S = 0.24
_FLIP_MM = 42
"""How high a card is lifted to be turned over: more than half its width."""
_TURNING_PALM_S = 0.3
_SLID = ("square", "slide", "push")
"""The kinds of move in which the cards stay on the table."""

Easing = Callable[[float], float]
Hand = tuple[int, Literal["left", "right"]]
"""An index of the seats, and which hand."""


def reaching(share: float) -> float:
    """The minimum-jerk profile of a human reach."""
    return share**3 * (10 - 15 * share + 6 * share**2)


def sliding(share: float) -> float:
    """Slowed by friction."""
    return 1 - (1 - share) ** 2


def travel_time(start: Sequence[float] | Array, end: Sequence[float] | Array) -> float:
    """Seconds for a brisk hand to go from one point on the table to another."""
    return 0.15 + dist(start[:2], end[:2]) / 1400


def axes_of(seat: Person) -> tuple[Array, Array]:
    """The directions on the table that are forward and rightward for the person there."""
    x, y = seat.facing
    return np.array([x, y]), np.array([-y, x])


class Track:
    """Values that move from one keyframe to the next, and may arch on the way."""

    def __init__(self, first: Array) -> None:
        self._times, self._values, self._arches = [-1e9], [first], [first * 0]

    @property
    def last(self) -> tuple[float, Array]:
        return self._times[-1], self._values[-1]

    def move(self, since: float, until: float, to: Array, arch: Array | None = None) -> None:
        for time, value, bow in ((since, self._values[-1], None), (until, to, arch)):
            self._times.append(max(time, self._times[-1] + 1e-6))
            self._values.append(value)
            self._arches.append(to * 0 if bow is None else bow)

    def at(self, time: float) -> Array:
        index = bisect_right(self._times, time)
        if index == len(self._times):
            return self._values[-1]
        since, until = self._times[index - 1 : index + 1]
        share, (start, end) = reaching((time - since) / (until - since)), self._values[index - 1 : index + 1]
        return np.asarray(start + (end - start) * share + self._arches[index] * sin(pi * share))


class HandPath:
    def __init__(self, rng: Generator, seat: Person, side: str) -> None:
        self._rng, self.seat, self.side = rng, seat, 1 if side == "right" else -1
        forward, rightward = axes_of(seat)
        self._elbow = np.add(seat.at, rightward * self.side * rng.uniform(190, 280) - forward * rng.uniform(90, 170))
        rest = seat.holding if seat.left_handed == (side == "right") else seat.resting
        self.rest = np.array([*rest, rng.uniform(45, 80), rng.uniform(0.1, 0.7)])
        self._track, self._holds = Track(self.rest), Track(np.zeros(1))
        self._arch = rng.uniform(0.1, 0.3)
        self._sway = rng.uniform(0.6, 3.5, (2, 4)) * (1, 1, 0.3, 0.02)
        self._rates, self._phases = rng.uniform(0.6, 4.5, (2, 4)), rng.uniform(0, 2 * pi, (2, 4))

    def state(self, time: float) -> Array:
        return np.asarray(self._track.at(time) + (self._sway * np.sin(self._rates * time + self._phases)).sum(axis=0))

    def heading(self, state: Array) -> float:
        """The angle of a card that lies along the hand. It changes smoothly, wherever the hand goes."""
        x, y = state[:2] - self._elbow
        ahead_x, ahead_y = self.seat.facing
        return atan2(ahead_x, -ahead_y) + atan2(y * ahead_x - x * ahead_y, x * ahead_x + y * ahead_y)

    def pose(self, time: float) -> Array:
        """What the pose of a card in this hand is measured from."""
        state = self.state(time)
        return np.array([*state[:3], self.heading(state), 0])

    def holds(self, time: float) -> float:
        """From 0, with no pack of cards in the hand, to 1."""
        return float(self._holds.at(time)[0])

    def hold(self, time: float, *, pack: bool) -> None:
        if bool(self._holds.last[1][0]) != pack:
            self._holds.move(time - _TURNING_PALM_S * pack, time + _TURNING_PALM_S * (not pack), np.ones(1) * pack)

    def arrive(self, time: float, xyz: Array) -> None:
        """By way of its resting place if there is time, and else of a point towards it."""
        free, here = self._track.last
        free, time, to = free + _TOUCH_S, time - _TOUCH_S, np.array([*xyz, 1])
        spare = time - free - travel_time(here, to)
        if spare > 0.45 or here is self.rest:
            detour = travel_time(here, self.rest) + travel_time(self.rest, to) - travel_time(here, to)
            if here is not self.rest:
                wait = here + (self.rest - here) * min(1, spare / detour / 1.3) + (*self._rng.normal(0, 7, 2), 0, 0)
                self.go(free, min(free + travel_time(here, wait) * 1.3, (free + time) / 2), wait)
            free = max(self._track.last[0], time - travel_time(self._track.last[1], to) * 1.2)
        self.go(min(free, time), max(time, min(free, time) + _TOUCH_S), to, opens=True)

    def go(self, since: float, until: float, to: Array, *, opens: bool = False, least_lift: float | None = 0) -> None:
        """With `least_lift` None, the hand stays on the table."""
        way = dist(self._track.last[1][:2], to[:2])
        lift = 0 if least_lift is None else max(least_lift, min(way * self._arch, 70))
        bow = self._rng.normal(0, 0.04 * way, 2) * (least_lift is not None)
        self._track.move(since, until, to, np.array([*bow, lift, -0.6 * opens]))

    def retire(self) -> None:
        free, here = self._track.last
        if here is not self.rest:
            self.go(free + _TOUCH_S, free + _TOUCH_S + travel_time(here, self.rest) * 1.3, self.rest)


@dataclass(frozen=True, eq=False)
class Leg:
    """A stretch of one card's way. With a hand, its poses are measured from that hand's."""

    card: PlayingCard
    since: float
    until: float
    start: Array
    end: Array
    hand: Hand | None = None
    easing: Easing = reaching

    @property
    def lies(self) -> bool:
        return self.hand is None and self.start is self.end

    def offset(self, time: float) -> Array:
        if self.start is self.end:
            return self.start
        share = self.easing(min(max((time - self.since) / (self.until - self.since), 0), 1))
        return np.asarray(self.start + (self.end - self.start) * share)


class TableMotion:
    def __init__(self, rng: Generator, script: Script) -> None:
        self._rng, self._seats = rng, script.seats
        self.hands: dict[Hand, HandPath] = {
            (index, side): HandPath(rng, seat, side)
            for index, seat in enumerate(script.seats)
            for side in ("left", "right")
        }
        self._pack_angles = {hand: path.side * rng.uniform(-0.2, 0.9) for hand, path in self.hands.items()}
        self._legs: dict[PlayingCard, list[Leg]] = {}
        for order, (card, pose) in enumerate(script.at_first):
            self._legs[card] = [stay := self._stay(card, order - 1e6, pose, 0)]
            if stay.hand:
                self.hands[stay.hand].hold(-1, pack=True)
        # A card's way is measured from hands, so all the hands' ways are planned first.
        flights = [self._plan(move) for move in sorted(script.moves, key=lambda move: move.start)]
        for path in self.hands.values():
            path.retire()
        for flight in flights:
            self._join(*flight)
        self._starts = {card: [leg.since for leg in legs] for card, legs in self._legs.items()}

    def legs_at(self, time: float) -> list[Leg]:
        return [legs[bisect_right(self._starts[card], time) - 1] for card, legs in self._legs.items()]

    def pose(self, leg: Leg, time: float) -> Array:
        return leg.offset(time) + self.hands[leg.hand].pose(time) if leg.hand else leg.offset(time)

    def _hand(self, seat: int, *, holding: bool = False) -> Hand:
        return seat, "left" if self._seats[seat].left_handed != holding else "right"

    def _stay(self, card: PlayingCard, since: float, spot: Pose, like: float) -> Leg:
        """On top of what is there. A card has two ends, so it turns from the angle `like` by the shorter way."""
        rng, others = self._rng, (legs[-1] for other, legs in self._legs.items() if other != card)
        hand = None if spot.held_by is None else self._hand(spot.held_by, holding=True)
        if hand:
            below = [leg.end[Z] for leg in others if leg.hand == hand]
            xy, angle = rng.normal(0, 1.2, 2), self._pack_angles[hand] + rng.normal(0, 0.04)
            like -= self.hands[hand].heading(self.hands[hand].rest)
        else:
            below = [leg.end[Z] for leg in others if leg.lies and dist(leg.end[:2], spot.at) < _SAME_STACK_MM]
            xy, angle = np.array(spot.at), radians(spot.degrees)
        angle += round((like - angle) / pi) * pi
        pose = np.array([*xy, max(below, default=0) + CARD_THICKNESS_MM, angle, 0 if spot.face_up else pi])
        return Leg(card, since, inf, pose, pose, hand)

    def _nominal(self, leg: Leg) -> Array:
        """Its pose, if a hand that holds it is at rest."""
        if leg.hand is None:
            return leg.end
        path = self.hands[leg.hand]
        return np.asarray(leg.end + (*path.rest[:3], path.heading(path.rest), 0))

    def _plan(self, move: TimedMove) -> tuple[TimedMove, float, list[tuple[Leg, Leg]]]:
        """Moves the hand. Gives when it lets go, and how each card stays before and after."""
        path, rng = self.hands[self._hand(move.seat)], self._rng
        befores = [self._legs[card][-1] for card in move.cards]
        for card in move.cards:
            self._legs[card].append(Leg(card, move.start, move.end, np.zeros(5), np.zeros(5)))
        for order, (before, spot) in enumerate(zip(befores, move.poses, strict=True)):
            after = self._stay(before.card, move.end + order * 1e-6, spot, self._nominal(before)[ANGLE])
            self._legs[before.card].append(after)
        pairs = [(before, self._legs[before.card][-1]) for before in befores]
        for hand in {leg.hand for pair in pairs for leg in pair if leg.hand}:
            pack = any(legs[-1].hand == hand for legs in self._legs.values())
            self.hands[hand].hold(move.end if pack else move.start, pack=pack)
        start, end = (self._nominal(leg) for leg in pairs[-1])
        release, to = move.end, np.array([*end[:3], 0.2 if move.kind in _SLID else 1])
        if move.tossed:
            release -= min(_LONGEST_FLIGHT_S, 0.4 * (move.end - move.start)) * rng.uniform(0.6, 1)
            to[:2] += (start - end)[:2] * min(0.55, rng.uniform(40, 150) / (dist(start[:2], end[:2]) + 1))
            to[Z] += rng.uniform(15, 50)
        path.arrive(move.start, start[:3])
        flips = _FLIP_MM * (start[ROLL] != end[ROLL])
        since = move.start
        if move.via:
            over, third = np.array([*move.via, rng.uniform(12, 45), 1]), (release - since) / 3
            path.go(since, since + min(third, travel_time(start, over)), over)
            since = release - min(third, travel_time(over, end))
        path.go(since, release, to, least_lift=None if move.kind in _SLID else flips)
        return move, release, pairs

    def _join(self, move: TimedMove, release: float, pairs: list[tuple[Leg, Leg]]) -> None:
        path, spin = self.hands[self._hand(move.seat)], self._rng.normal(0, 0.35)
        for before, after in pairs:
            start = self.pose(before, move.start) - path.pose(move.start)
            end = let_go = self.pose(after, move.end)
            flight = []
            if release < move.end:
                let_go = np.array([*path.pose(release)[:3], end[ANGLE] + spin, end[ROLL]])
                flight = [Leg(before.card, release, move.end, let_go, end, easing=sliding)]
            legs = self._legs[before.card]
            index = legs.index(before) + 1
            carried = Leg(before.card, move.start, release, start, let_go - path.pose(release), self._hand(move.seat))
            legs[index : index + 1] = [carried, *flight]
