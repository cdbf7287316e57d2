"""What hands do at and round one stack, which lies at 0. Lengths are in card lengths, and times in seconds."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import pick
from blitzcam.vision.arrays import Array

_NEVER = 1e9
_OWN_STACK = 0
_CARDS_DRAWN = 14
"""Of a stack: lower ones are hidden."""


@dataclass(frozen=True)
class SpritePose:
    xy: complex
    height: float
    radians: float


@dataclass(frozen=True)
class LyingCard:
    design: int
    pose: SpritePose


@dataclass
class Path:
    """Poses at times, with smooth moves between them."""

    keys: list[tuple[float, SpritePose]]

    def at(self, times: Array, smoothness: float) -> tuple[Array, Array, Array]:
        """The position, height and angle at each time."""
        steps = np.arange(len(self.keys))
        whole, part = np.divmod(np.interp(times, [time for time, _ in self.keys], steps), 1)
        eased = whole + part + smoothness * (part**3 * (10 - 15 * part + 6 * part**2) - part)
        xy, height, radians = zip(*((pose.xy, pose.height, pose.radians) for _, pose in self.keys), strict=True)
        return np.interp(eased, steps, xy), np.interp(eased, steps, height), np.interp(eased, steps, radians)


@dataclass(frozen=True)
class CarriedCard:
    design: int
    path: Path
    start: float
    end: float


@dataclass
class Hand:
    """Its path is that of the card that it holds, or would hold."""

    home: complex
    shoulder: complex
    path: Path
    has_packet: bool
    """It keeps a packet of cards, and drops one at a time."""


@dataclass
class Plan:
    hands: list[Hand]
    carried: list[CarriedCard] = field(default_factory=list)
    stacks: list[tuple[float, int, list[LyingCard]]] = field(default_factory=list)
    """In order of time: from then on, the cards at rest in one stack, from the lowest up."""
    landings: list[float] = field(default_factory=list)
    lifts: list[float] = field(default_factory=list)
    """When each card that came to the stack at 0, or left it, was let go or was clear of it."""


class Planner:
    """Stack `i` is mostly of design `i`."""

    def __init__(self, rng: Generator, designs: int) -> None:
        self._rng, self._designs = rng, designs
        self._pace, self._dwell = rng.uniform(0.16, 0.5), rng.uniform(0, 0.22)
        self._scatter, self._twist = pick(rng, [(0.015, 0.03), (0.04, 0.08), (0.06, 0.15), (0.1, 0.3), (0.16, 0.6)])
        self._tosses, self._height = pick(rng, [0, 0, 0.3, 0.9]), rng.uniform(0.15, 0.9)
        self._mischief, self._is_heap = pick(rng, [0.1, 0.3, 0.5]), rng.random() < 0.1
        self._radians = pick(rng, [rng.normal(0, 0.2), rng.uniform(0, np.pi)])
        along, gap = self._direction(), rng.uniform(1, 1.9) + 1.5 * self._scatter
        self._spots = [complex(*rng.normal(0, 0.07, 2)), along * gap, -along * gap * rng.uniform(1, 1.3)]
        self._spots += [along * self._direction() ** 0.3 * 1j * gap * 1.2, self._direction() * 3]
        self._stacks: list[list[LyingCard]] = [[] for _ in self._spots]
        for index, stack in enumerate(self._stacks):
            stack += [LyingCard(index, self._rest(index)) for _ in range(pick(rng, [0, 1, 1, 2, 4, 6]))]
        side = along * pick(rng, [1j, -1j]) * np.exp(1j * rng.normal(0, 0.5))
        others = [pick(rng, [side * np.exp(1j * rng.normal(0, 0.7)), self._direction()]) for _ in range(2)]
        self._plan = Plan([self._hand(each) for each in [side, *others][: pick(rng, [1, 1, 1, 2, 2, 3])]])
        self._last_touch = [-_NEVER] * len(self._spots)
        for index in range(len(self._spots)):
            self._show(-_NEVER, index)

    def plan(self, seconds: float) -> Plan:
        rng, hands = self._rng, self._plan.hands
        pause = pick(rng, [0.02, 0.02, 0.15, 0.5])
        while (hand := min(hands, key=lambda each: each.path.keys[-1][0])).path.keys[-1][0] < seconds:
            self._move(hand, rng.exponential(pause) + 0.01, hand.path.keys[-1][1])
            stack = _OWN_STACK if rng.random() < 0.65 else int(rng.integers(1, len(self._spots)))
            errand = pick(rng, [self._touch, self._touch, self._hover, self._lift])
            if stack == _OWN_STACK and self._is_heap:
                errand = self._lift
            elif rng.random() > self._mischief:
                errand = self._place
            (errand if self._stacks[stack] else self._place)(hand, stack)
            self._move(hand, self._stride(), self._at_home(hand))
        self._plan.stacks.sort(key=lambda change: change[0])
        return self._plan

    def _place(self, hand: Hand, stack: int) -> None:
        rng, rest, first = self._rng, self._rest(stack), len(hand.path.keys) - 1
        design = stack if rng.random() < 0.9 else int(rng.integers(self._designs))
        if rng.random() < self._mischief * 0.3:
            self._linger(hand, pick(rng, [stack, _OWN_STACK]))
        release, flight = rest, 0.0
        if hand.has_packet or rng.random() < self._tosses:
            short = rng.uniform(0.05, 0.35 if hand.has_packet else 0.7)
            release = SpritePose(
                rest.xy + (hand.home - rest.xy) * short, self._height / 2, rest.radians + rng.normal(0, 0.4)
            )
            flight = rng.uniform(0.08, 0.3)
        landed = self._arrive(hand, stack, release) + flight
        path = Path([*hand.path.keys[first:], (landed + 1e-3, rest)])
        self._plan.carried.append(CarriedCard(design, path, path.keys[0][0], landed))
        if not flight:
            self._move(hand, self._dwell * rng.uniform(0.3, 1.7) + 0.005, rest)
        self._stacks[stack].append(LyingCard(design, rest))
        self._last_touch[stack] = max(landed, hand.path.keys[-1][0])
        self._show(landed, stack)
        if stack == _OWN_STACK:
            self._plan.landings.append(self._last_touch[stack])

    def _hover(self, hand: Hand, stack: int) -> None:
        """Brings a card, and thinks better of it."""
        first = len(hand.path.keys) - 1
        self._linger(hand, stack)
        self._move(hand, self._stride(), self._at_home(hand))
        keys = hand.path.keys[first:]
        self._plan.carried.append(CarriedCard(pick(self._rng, [stack, 1]), Path(keys), keys[0][0], keys[-1][0]))

    def _touch(self, hand: Hand, stack: int) -> None:
        """An empty hand rests on the stack, straightens its top card, squares it up or slides it."""
        rng, cards = self._rng, self._stacks[stack]
        top, kind = cards[-1].pose, pick(rng, ["rest", "rest", "straighten", "square", "slide"])
        start = self._arrive(hand, stack, replace(top, xy=top.xy + complex(*rng.normal(0, 0.12, 2))))
        shift = complex(*rng.normal(0, 0.15, 2)) if kind == "slide" else 0
        self._spots[stack] += shift
        moved = {"rest": 0, "straighten": 1}.get(kind, len(cards))
        end = self._move(hand, rng.uniform(0.15, 0.7), replace(top, xy=hand.path.keys[-1][1].xy + shift))
        kept, loose = cards[: len(cards) - moved], cards[len(cards) - moved :]
        neat = SpritePose(self._spots[stack], 0, top.radians + rng.normal(0, 0.08))
        poses = [replace(card.pose, xy=card.pose.xy + shift) if kind == "slide" else neat for card in loose]
        self._stacks[stack] = kept
        self._show(start, stack)
        for card, pose in zip(loose, poses, strict=True):
            self._plan.carried.append(CarriedCard(card.design, Path([(start, card.pose), (end, pose)]), start, end))
            kept.append(LyingCard(card.design, pose))
        self._last_touch[stack] = end
        self._show(end, stack)

    def _lift(self, hand: Hand, stack: int) -> None:
        card = self._stacks[stack].pop()
        self._arrive(hand, stack, card.pose)
        start = self._last_touch[stack] = self._move(hand, self._rng.uniform(0.05, 0.35), card.pose)
        end = self._move(hand, self._stride(), self._at_home(hand))
        self._plan.carried.append(CarriedCard(card.design, Path(hand.path.keys[-2:]), start, end))
        self._show(start, stack)
        if stack == _OWN_STACK:
            self._plan.lifts.append(start + 0.2 * (end - start))

    def _linger(self, hand: Hand, stack: int) -> None:
        for seconds in (self._stride(), self._rng.uniform(0.1, 0.6)):
            near = self._spots[stack] + complex(*self._rng.normal(0, 0.2, 2))
            self._move(hand, seconds, SpritePose(near, self._height * self._rng.uniform(0.4, 1), self._radians))

    def _arrive(self, hand: Hand, stack: int, pose: SpritePose) -> float:
        """No sooner than the last hand has done with the stack."""
        now, stride = hand.path.keys[-1][0], self._stride()
        if (wait := self._last_touch[stack] + 0.2 - now - stride) > 0:
            self._move(hand, wait, hand.path.keys[-1][1])
        return self._move(hand, stride, pose)

    def _show(self, time: float, stack: int) -> None:
        self._plan.stacks.append((time, stack, self._stacks[stack][-_CARDS_DRAWN:]))

    def _move(self, hand: Hand, seconds: float, pose: SpritePose) -> float:
        hand.path.keys.append((hand.path.keys[-1][0] + seconds, pose))
        return hand.path.keys[-1][0]

    def _hand(self, side: complex) -> Hand:
        rng = self._rng
        home = side * rng.uniform(1.2, 3.6)
        path = Path([(rng.uniform(0, 0.3), SpritePose(home, self._height, self._radians))])
        return Hand(home, side * np.exp(1j * rng.normal(0, 0.5)) * 7, path, rng.random() < 0.05)

    def _at_home(self, hand: Hand) -> SpritePose:
        rng = self._rng
        return SpritePose(
            hand.home + complex(*rng.normal(0, 0.08, 2)), self._height, self._radians + rng.normal(0, 0.5)
        )

    def _rest(self, stack: int) -> SpritePose:
        offset = complex(*self._rng.normal(0, self._scatter, 2).clip(-0.33, 0.33))
        return SpritePose(self._spots[stack] + offset, 0, self._radians + self._rng.normal(0, self._twist))

    def _stride(self) -> float:
        return self._pace * self._rng.uniform(0.75, 1.35)

    def _direction(self) -> complex:
        return complex(np.exp(2j * np.pi * self._rng.random()))
