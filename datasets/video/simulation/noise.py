"""The events that a fallible tracker would report of a script."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, groupby, pairwise
from random import Random

import numpy as np

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.video.simulation.oracles import ORACLES, Report
from blitzcam.datasets.video.simulation.readings import Noise, belief_in, change_of, heading_of, landing_of, under_of
from blitzcam.datasets.video.simulation.script import Lying, Millimetres, Pose, Script, TimedMove
from blitzcam.game.cards import DECK_SIZE
from blitzcam.vision.tracking.events import (
    Belief,
    Covered,
    Emptied,
    Event,
    Gap,
    Landed,
    Lifted,
    PlaneFitted,
    Reached,
    Showed,
)

FRAMES_PER_S = 15
ARM_HALF_WIDTH_MM = 50.0
HAND_OVER_S = 0.13
"""How long a hand hides a pile before and after it takes or leaves a card."""

Span = tuple[float, float]


@dataclass
class _TruePlace:
    pose: Pose
    states: list[Lying] = field(default_factory=list)
    hidden: list[Span] = field(default_factory=list)
    passed_over: list[float] = field(default_factory=list)
    """When an arm over it left a card elsewhere, or only hovered."""
    touched: list[float] = field(default_factory=list)
    """When a hand shifted its top card."""


def noisy_events(
    script: Script, seed: int = 0, noise: Noise | None = None, oracles: Collection[str] = ()
) -> list[tuple[float, list[Event]]]:
    """Each frame's time and events, leaving out the frames that have none, but for one in each half second.

    `oracles` names the kinds of event, of those in `ORACLES`, that are true.
    """
    reported, piles = _reported(script, seed, noise)
    for oracle in (oracle for name, oracle in ORACLES.items() if name in oracles):
        reported = list(oracle(sorted(reported, key=lambda report: report[0]), piles, script))
    frames = sorted(((math.ceil(time * FRAMES_PER_S), event) for time, event in reported), key=lambda pair: pair[0])
    events = {frame: [event for _, event in group] for frame, group in groupby(frames, key=lambda pair: pair[0])}
    ticks = range(0, math.ceil(script.seconds * FRAMES_PER_S), FRAMES_PER_S // 2)
    return [(frame / FRAMES_PER_S, events.get(frame, [])) for frame in sorted({*events, *ticks})]


def true_piles(script: Script, seed: int) -> dict[int, list[Lying]]:
    """What lies at each place of `noisy_events`. A card in passing or a pattern on a shirt has no entry."""
    return _reported(script, seed, None)[1]


def _reported(script: Script, seed: int, noise: Noise | None) -> tuple[list[Report], dict[int, list[Lying]]]:
    rng = Random(f"noise {seed}")
    tracker = _FallibleTracker(script, rng, noise or Noise.drawn(rng))
    reported = [
        (event.time + (rng.uniform(0.1, 0.4) if isinstance(event, Landed | Lifted) else 0), event) for event in tracker
    ]
    return reported, tracker.piles


class _FallibleTracker:
    def __init__(self, script: Script, rng: Random, noise: Noise) -> None:
        self._script, self._rng, self._noise, self._places = script, rng, noise, count()
        self.piles: dict[int, list[Lying]] = {}
        """By place."""
        self._decks = [seat.deck for seat in script.seats]
        self._neat = {move.end for move in script.moves if move.kind == "sort" and rng.random() < noise.missed_change}
        starts = [rng.uniform(0, script.seconds) for _ in script.rounds if rng.random() < noise.gap]
        self._gaps = [(start, start + rng.uniform(0.4, 2)) for start in starts]

    def __iter__(self) -> Iterator[Event]:
        (left, top), (right, bottom) = self._script.in_view
        yield PlaneFitted(0.0, ((left, top), (right, top), (right, bottom), (left, bottom)), {})
        yield from (Gap(end, start) for start, end in self._gaps)
        piles = [pile for pile in _piles(self._script) if self._in_view(pile.pose.at)]
        self._hide(piles)
        for pile in piles:
            yield from self._follow(pile)
        for move in self._script.moves:
            yield from self._in_passing(move)
        for _ in range(self._rng.randint(1, 3)) if self._rng.random() < self._noise.phantom else ():
            yield from self._phantom()

    def _in_view(self, at: Millimetres) -> bool:
        (left, top), (right, bottom) = self._script.in_view
        return left + 15 < at[0] < right - 15 and top + 15 < at[1] < bottom - 15

    def _hide(self, piles: list[_TruePlace]) -> None:
        """Behind arms that reach over, hands that hover or hold, and gaps."""
        script, rng = self._script, self._rng
        shoulders = np.array([script.seats[move.seat].at for move in script.moves]).reshape(-1, 2)
        arms = np.array([move.via or move.poses[-1].at for move in script.moves]).reshape(-1, 2) - shoulders
        ends = np.array([move.end for move in script.moves])
        sorted_at = [move.end for move in script.moves if move.kind == "sort"]
        pauses = [(start + end) / 2 for start, end in pairwise(sorted_at) if 1.2 < end - start < 4]
        for pile in piles:
            first, last = pile.states[0].since, script.seconds if pile.states[-1].cards else pile.states[-1].since + 3
            offsets = pile.pose.at - shoulders
            along = ((offsets * arms).sum(axis=1) / (arms**2).sum(axis=1)).clip(0, 1)
            over = np.hypot(*(offsets - along[:, None] * arms).T) < ARM_HALF_WIDTH_MM
            for index in np.flatnonzero(over & (ends > first) & (ends < last)).tolist():
                move = script.moves[index]
                seconds = HAND_OVER_S + (move.end - move.start) * (1 - float(along[index])) * 0.7
                pile.hidden.append((move.end - seconds, move.end + seconds))
                pile.passed_over += [move.end] * bool(along[index] < 0.97)
            is_stack = pile.states[0].move is not None and pile.states[0].move.kind == "sort"
            for time in (time for time in pauses if is_stack and time > first and rng.random() < self._noise.fidgeting):
                pile.hidden.append((time - rng.uniform(0.1, 0.4), time + rng.uniform(0.1, 0.3)))
                (pile.touched if rng.random() < 0.4 else pile.passed_over).append(time)
            hovered = any(seat.hovers and math.dist(seat.resting, pile.pose.at) < 70 for seat in script.seats)
            share = rng.uniform(0.1, 0.8) if pile.pose.held_by is not None else self._noise.hovering * hovered
            while share and (first := first + rng.expovariate(share / (1 - share))) < last:
                pile.hidden.append((first, first := first + rng.expovariate(1 if hovered else 1.5)))
            pile.hidden += self._gaps

    def _follow(self, pile: _TruePlace) -> Iterator[Event]:
        rng, noise = self._rng, self._noise
        times = [state.since for state in pile.states]
        place, shown, seen_at, looks, passed = None, None, 0.0, 0, 0
        card = belief_in(rng, noise, pile.states[0].cards[-1], self._decks)
        below = None
        held = pile.pose.held_by is not None
        wander_mm, lost_chance = (rng.uniform(2, 15), rng.uniform(0.03, 0.4)) if held else (1.5, noise.lost_place)
        for start, end in _clear_spans(pile.hidden, times[0], self._script.seconds):
            time = start + noise.reading_s * rng.lognormvariate(0, 0.5)
            if time > end:
                continue
            index = bisect_left(times, time) - 1
            state = pile.states[index]
            states, passed = pile.states[passed : index + 1], index
            if place is not None:
                passes = [each for each in (*pile.passed_over, *pile.touched) if seen_at < each < time]
                yield from self._landings(place, states, passes)
            if place is not None and (not state.cards or rng.random() < lost_chance):
                yield Emptied(time if not state.cards else max(seen_at + 0.07, time - 0.2), place, seen_at)
                place = None
            if not state.cards:
                if state is pile.states[-1]:
                    return
                continue
            top, pose = state.cards[-1]
            moved = shown is None or not shown.cards or shown.cards[-1] != (top, pose)
            if moved or rng.random() < 0.3:
                card = belief_in(rng, noise, (top, pose), self._decks)
            twin = bool(shown and shown.cards and not pose.face_up and shown.cards[-1][0].deck == top.deck)
            touched = any(seen_at < each < time for each in pile.touched) or rng.random() < (
                0.7 if held else noise.unsettled / 3
            )
            changed = change_of(
                rng,
                noise,
                moved=moved or touched,
                neat=moved and twin and state.since in self._neat,
            )
            since = seen_at if looks else -math.inf if state.move is None else max(0.0, state.since - 0.4)
            founded = place is None and not (shown and shown.cards)
            if place is None:
                place, changed = next(self._places), 1.0
                self.piles[place] = pile.states
            at = rng.gauss(pose.at[0], wander_mm), rng.gauss(pose.at[1], wander_mm)
            if pose.face_up and changed < 1 and time > start + 0.06 and rng.random() < noise.glimpse:
                wrong = belief_in(rng, replace(noise, misread=1.0), (top, pose), self._decks)
                changed = rng.uniform(0.4, 1.1)
                yield Showed(time - 0.06, place, at, pose.degrees % 180, wrong, min(changed, 1), since)
            uncovered = float(moved and changed > 0.5 and below == (top, pose) and rng.random() < 0.7)
            below = shown.cards[-1] if moved and shown and shown.cards and not uncovered else None if moved else below
            unsettled = moved and time + 0.15 < end and rng.random() < (0.5 if held else noise.unsettled)
            visibility = rng.uniform(0.6, 0.95) if rng.random() < (0.8 if held or unsettled else 0.2) else 0.98
            under = under_of(rng, state.cards)
            look = Showed(
                time, place, at, pose.degrees % 180, card, min(changed, 1), since, under, uncovered, visibility
            )
            yield look
            if unsettled:
                changed = min(1.5 * rng.random() ** 2, 1)
                yield replace(look, time=time + 0.13, changed=changed, since=time, uncovered=0.0, visibility=0.98)
            if founded:
                # The last moments before a stack was first seen are played again.
                late = self._landings(place, states, [])
                yield from (
                    replace(event, time=max(event.time, time - 0.05)) for event in late if event.time > time - 1.5
                )
            if moved and state.move and state.move.kind in ("play", "misplay") and rng.random() > noise.no_arm:
                headings = heading_of(rng, noise, self._script.seats, state.move.seat, pose.at)
                yield Reached(time, place, min(time, rng.gauss(state.since, 0.1)), headings)
            shown, seen_at, looks = state, end, looks + 1
            if end < self._script.seconds:
                yield Covered(end, place)

    def _landings(self, place: int, states: list[Lying], passes: list[float]) -> Iterator[Landed | Lifted]:
        rng, noise = self._rng, self._noise

        def report(kind: type[Landed | Lifted], time: float, *, real: bool) -> Iterator[Landed | Lifted]:
            if not any(start < time < end for start, end in self._gaps):
                yield kind(rng.gauss(time, 0.05), place, landing_of(rng, noise, real=real, neat=time in self._neat))

        for time in passes if states[0].cards and not states[0].cards[-1][1].face_up else ():
            for kind, share in ((Landed, 1), (Lifted, 0.4)):
                yield from report(kind, time, real=False) if rng.random() < share * noise.false_landing else ()
        for before, after in pairwise(states):
            if not before.cards or not after.cards or after.cards[-1][1].face_up:
                continue
            grown, time = len(after.cards) - len(before.cards), after.since
            if grown > 0 and rng.random() > noise.missed_landing:
                yield from report(Landed, time, real=True)
                yield from report(Landed, time + 0.22, real=False) if rng.random() < noise.false_landing else ()
            elif grown < 0:
                corrected = after.move is not None and after.move.kind == "correct"
                yield from report(Lifted, time, real=corrected) if rng.random() > noise.missed_lifting else ()
                # A heap's next card often seems to land on it.
                if not corrected and rng.random() < 3 * noise.false_landing:
                    yield from report(Landed, time + 0.3, real=rng.random() < 0.5)
            elif not grown and rng.random() < 3 * noise.false_landing:
                yield from report(Landed if rng.random() < 0.5 else Lifted, time, real=False)

    def _phantom(self) -> Iterator[Event]:
        """At the edge of the picture, where arms pass all the time."""
        rng, place, time = self._rng, next(self._places), self._rng.uniform(0, self._script.seconds)
        (left, top), (right, _) = self._script.in_view
        at, deck, sure = (
            (rng.uniform(left, right), top - rng.uniform(0, 200)),
            rng.choice([*self._decks, None]),
            rng.uniform(0.6, 0.95),
        )
        card = Belief((0.0,) * DECK_SIZE, {deck: sure, None: 1 - sure} if deck else {None: 1.0})
        look, restless, busy = (
            Showed(time, place, at, 0, card, 1.0, time - 0.5),
            rng.choice([0, 0.2]),
            10 ** rng.uniform(-2, 0.2),
        )
        while look.time < self._script.seconds:
            yield look
            time = look.time + 0.3 + rng.expovariate(busy)
            for kind in (Landed, Lifted):
                yield from [kind(time - 0.15, place, max(rng.random(), 0.03))] * (rng.random() < 0.5)
            look = replace(look, time=time, changed=1.0 if rng.random() < restless else 0.005, since=time - 0.2)

    def _in_passing(self, move: TimedMove) -> Iterator[Event]:
        """A card that pauses in a hand, on its way."""
        rng, pose = self._rng, move.poses[-1]
        at = rng.gauss((move.via or pose.at)[0], 70), rng.gauss((move.via or pose.at)[1], 70)
        if rng.random() < self._noise.passing * (1 + 10 * bool(move.via)) and self._in_view(at):
            place, time = next(self._places), (move.start + move.end) / 2
            card = belief_in(rng, replace(self._noise, vague=0.4), (move.cards[-1], pose), self._decks)
            yield Showed(time, place, at, rng.uniform(0, 180), card, 1.0, move.start)
            yield Covered(time + 0.1, place)
            yield Emptied(time + rng.uniform(0.3, 0.9), place, time + 0.1)


def _piles(script: Script) -> list[_TruePlace]:
    piles: dict[int, _TruePlace] = {}
    lying: dict[int, list[tuple[PlayingCard, Pose]]] = defaultdict(list)
    where = {card: pose.pile for card, pose in script.at_first}
    for card, pose in script.at_first:
        lying[pose.pile].append((card, pose))
    for number, cards in lying.items():
        piles[number] = _TruePlace(cards[0][1], [Lying(0.0, tuple(cards), None)])
    steps = [(move.start, False, move) for move in script.moves] + [(move.end, True, move) for move in script.moves]
    for time, lands, move in sorted(steps, key=lambda step: step[0]):
        number = move.poses[0].pile if lands else where[move.cards[0]]
        pile = piles.setdefault(number, _TruePlace(move.poses[0]))
        in_place = move.kind in ("square", "turn", "shuffle") and where[move.cards[0]] == move.poses[0].pile
        lying[number] = [pair for pair in lying[number] if pair[0] not in move.cards]
        if lands:
            lying[number] += zip(move.cards, move.poses, strict=True)
            where.update(dict.fromkeys(move.cards, number))
        if lands or not in_place:
            pile.states.append(Lying(time, tuple(lying[number]), move))
        pile.hidden.append((time - HAND_OVER_S, (move.end if in_place else time) + HAND_OVER_S))
    return list(piles.values())


def _clear_spans(hidden: list[Span], start: float, end: float) -> Iterator[Span]:
    for since, until in sorted(hidden):
        if since > start:
            yield start, since
        start = max(start, until)
    yield start, end
