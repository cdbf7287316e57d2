"""The piles on the table while a script is written, and the time that hands take between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.video.simulation.habits import Habits
from blitzcam.datasets.video.simulation.script import Kind, Millimetres, Person, Pose, TimedMove

HAND_MM_PER_S = 1400.0
"""A hurried hand's mean speed."""
GRASP_S = 0.14
"""To take hold of a card or to let it go."""


@dataclass(eq=False)
class Pile:
    number: int
    at: Millimetres
    degrees: float
    face_up: bool
    held_by: int | None = None
    scatter_mm: float = 2.0
    """How untidily cards land on it."""
    fan_mm: Millimetres = (0.0, 0.0)
    """From each card to the next."""
    cards: list[PlayingCard] = field(default_factory=list)
    free_at: float = 0.0
    """When the last move that touches it is over."""


class Tabletop:
    def __init__(self, rng: Random, seats: Sequence[Person], habits: Habits) -> None:
        self.rng, self.seats, self.habits = rng, seats, habits
        self.at_first: list[tuple[PlayingCard, Pose]] = []
        self.moves: list[TimedMove] = []
        self.free_at = [0.0] * len(seats)
        """When each seat's playing hand is done."""
        self._hands = [seat.resting for seat in seats]
        self._poses: dict[PlayingCard, Pose] = {}
        self._numbers = count()

    def does(self, habit: str) -> bool:
        """Whether someone gives in to it on this occasion."""
        return self.habits[habit] > 0 and self.rng.random() < self.habits[habit]

    def pile(
        self, at: Millimetres, degrees: float, *, face_up: bool, scatter_mm: float = 2.0, held_by: int | None = None
    ) -> Pile:
        return Pile(next(self._numbers), at, degrees, face_up, held_by, scatter_mm)

    def packet(self, seat: int, *, face_up: bool = False) -> Pile:
        """In the seat's holding hand."""
        degrees = across(self.seats[seat]) + self.rng.gauss(0, 20)
        return self.pile(self.seats[seat].holding, degrees, face_up=face_up, scatter_mm=0.7, held_by=seat)

    def lay(self, cards: Sequence[PlayingCard], pile: Pile) -> None:
        """Before the script begins."""
        self.at_first += zip(cards, self._put(cards, pile, pile.face_up), strict=True)

    def lay_exactly(self, cards: Sequence[tuple[PlayingCard, Pose]]) -> Pile:
        """Before the script begins, as one pile."""
        lowest = cards[0][1]
        pile = self.pile(lowest.at, lowest.degrees, face_up=lowest.face_up)
        laid = [(card, replace(pose, pile=pile.number)) for card, pose in cards]
        self.at_first += laid
        self._poses.update(laid)
        pile.cards = [card for card, _ in laid]
        return pile

    def move(
        self,
        seat: int,
        kind: Kind,
        source: Pile,
        target: Pile,
        cards: int | Sequence[PlayingCard] = 1,
        *,
        via: Millimetres | None = None,
        face_up: bool | None = None,
        tossed: bool = False,
        held_s: float = 0.0,
    ) -> TimedMove:
        """As soon as the hand and both piles are free. A packet that is turned over comes out in reverse order."""
        taken = source.cards[-cards:] if isinstance(cards, int) else list(cards)
        face_up = target.face_up if face_up is None else face_up
        lay = self._poses[taken[-1]]
        source.cards = [card for card in source.cards if card not in taken]
        taken = taken if lay.face_up == face_up else taken[::-1]
        poses = self._put(taken, target, face_up)
        carry = (
            self._travel(lay.at, via) + self._travel(via, poses[-1].at) if via else self._travel(lay.at, poses[-1].at)
        )
        carry += GRASP_S * (lay.face_up != face_up) + held_s
        start = max(self._arrival(seat, lay.at), source.free_at, target.free_at - carry)
        source.free_at = start + 2 * GRASP_S
        return self._add(TimedMove(seat, kind, start, start + carry, tuple(taken), poses, via, tossed), target)

    def push(self, seat: int, pile: Pile, to: Millimetres) -> TimedMove:
        """Its cards lie on one another as before."""
        (x, y), source = (to[0] - pile.at[0], to[1] - pile.at[1]), pile.at
        pile.number, pile.at = next(self._numbers), to
        for card in pile.cards:
            pose = self._poses[card]
            self._poses[card] = replace(pose, at=(pose.at[0] + x, pose.at[1] + y), pile=pile.number)
        return self._touch(seat, "push", pile, source, 1.5 * self._travel(source, to))

    def rest_on(self, seat: int, pile: Pile, seconds: float) -> TimedMove:
        """The hand lies on a pile, and moves nothing."""
        return self._touch(seat, "square", pile, pile.at, seconds)

    def pause(self, seat: int, seconds: float) -> None:
        self.free_at[seat] += seconds

    def wait_until(self, time: float) -> None:
        self.free_at = [max(free, time) for free in self.free_at]

    @property
    def done_at(self) -> float:
        return max(self.free_at)

    def _touch(self, seat: int, kind: Kind, pile: Pile, at: Millimetres, seconds: float) -> TimedMove:
        start, poses = max(self._arrival(seat, at), pile.free_at), tuple(self._poses[card] for card in pile.cards)
        return self._add(TimedMove(seat, kind, start, start + seconds, tuple(pile.cards), poses), pile)

    def _add(self, move: TimedMove, target: Pile) -> TimedMove:
        self.moves.append(move)
        target.free_at = move.end + 2 * GRASP_S
        self.free_at[move.seat], self._hands[move.seat] = move.end, move.poses[-1].at
        return move

    def _arrival(self, seat: int, at: Millimetres) -> float:
        return self.free_at[seat] + self._travel(self._hands[seat], at)

    def _travel(self, start: Millimetres, end: Millimetres) -> float:
        return (GRASP_S + math.dist(start, end) / HAND_MM_PER_S) * self.rng.uniform(1, 1.3)

    def _put(self, cards: Sequence[PlayingCard], pile: Pile, face_up: bool) -> tuple[Pose, ...]:
        gauss, scatter = self.rng.gauss, pile.scatter_mm
        x, y, turn = gauss(pile.at[0], scatter), gauss(pile.at[1], scatter), gauss(pile.degrees, 1.5 * scatter)
        for card in cards:
            height = len(pile.cards)
            at = gauss(x + pile.fan_mm[0] * height, scatter / 3), gauss(y + pile.fan_mm[1] * height, scatter / 3)
            self._poses[card] = Pose(at, gauss(turn, scatter / 2), face_up, pile.number, pile.held_by)
            pile.cards.append(card)
        return tuple(self._poses[card] for card in cards)


def across(seat: Person) -> float:
    """The degrees of a card that lies upright before the seat."""
    return math.degrees(math.atan2(seat.facing[0], -seat.facing[1])) % 180


def ahead(seat: Person, point: Millimetres, forward_mm: float, right_mm: float = 0.0) -> Millimetres:
    x, y = seat.facing
    return point[0] + x * forward_mm - y * right_mm, point[1] + y * forward_mm + x * right_mm


def free_spot(
    rng: Random, half_wh: Millimetres, taken: Sequence[Millimetres], apart_mm: float, near: Millimetres, among: int = 4
) -> Millimetres:
    """The nearest `among` some spots in the middle of the table that keep their distance, or else the roomiest."""
    spots = [(rng.uniform(-1, 1) * half_wh[0], rng.uniform(-1, 1) * half_wh[1]) for _ in range(60)]
    room = {spot: min((math.dist(spot, other) for other in taken), default=math.inf) for spot in spots}
    clear = [spot for spot in spots if room[spot] > apart_mm][:among]
    return min(clear, key=lambda spot: math.dist(spot, near)) if clear else max(spots, key=room.__getitem__)
