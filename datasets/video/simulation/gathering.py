"""After the play: the piles are gathered, sorted by their backs and collected."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.video.simulation.script import Millimetres
from blitzcam.datasets.video.simulation.table import Pile, Tabletop, across, ahead, free_spot

STACKS_APART_MM = 125.0

_MISTAKE_CHANCE = 0.012
"""For each card that is sorted."""


def gather(table: Tabletop, piles: Sequence[Pile], heaps: dict[int, Pile], *, slowly: bool, stacked: bool) -> float:
    """Each pile is turned over onto a sorter's heap, or `stacked` face up on the next first.

    Gives the time when the first was picked up.
    """
    left, starts = list(piles), []
    while left:
        seat = min(heaps, key=table.free_at.__getitem__)
        pile = min(left, key=lambda pile: math.dist(pile.at, heaps[seat].at))
        left.remove(pile)
        if stacked and len(left) >= len(heaps):
            below = min(left, key=lambda other: math.dist(other.at, pile.at))
            starts.append(table.move(seat, "gather", pile, below, len(pile.cards)).start)
            continue
        # A 10 that lay face down comes out face up, and is turned before it is dealt.
        starts.append(table.move(seat, "gather", pile, heaps[seat], pile.cards[::-1]).start)
        table.pause(seat, table.rng.choice([0.3, 0.6, 1.2, 5]) if slowly else 0)
    return min(starts, default=table.done_at)


@dataclass
class Sorters:
    table: Tabletop
    heaps: dict[int, Pile]
    """By the seat of their sorter."""
    half_wh: Millimetres
    turned: frozenset[PlayingCard]
    """The 10s that come out face up."""
    stuck: bool
    """Once, two cards are dealt as one."""
    mistakes: int | None = None
    """How many cards are first put on a wrong stack, where there is one. With None it is left to chance."""
    stacks: dict[tuple[int, str], Pile] = field(default_factory=dict)
    spots: list[Millimetres] = field(default_factory=list)

    def sort(self) -> float:
        """Gives the time of the last landing."""
        table, rng = self.table, self.table.rng
        self._to_owners = table.does("to-owners")
        self._shared = self._to_owners or len(self.heaps) * len(table.seats) > 8 or rng.random() < 0.75
        self._scatter_mm = rng.uniform(2.5, 9)
        pauses = {seat: rng.choice([0, 0.05, 0.2]) for seat in self.heaps}
        tosses = {seat: rng.choice([0, 0.3, 0.9]) * table.habits["toss"] for seat in self.heaps}
        cards = sum(len(heap.cards) for heap in self.heaps.values())
        stuck_at = rng.randrange(cards) if self.stuck and cards else None
        wrong = rng.sample(range(cards // 4, cards), min(self.mistakes or 0, cards - cards // 4))
        for turn in range(cards):
            if not (busy := [seat for seat, heap in self.heaps.items() if heap.cards]):
                break
            seat = min(busy, key=table.free_at.__getitem__)
            table.pause(seat, rng.uniform(0.5, 2) if table.does("hesitate") else pauses[seat])
            if table.does("hover"):
                self._hover(seat)
            self._deal(seat, stuck=turn == stuck_at, wrongly=turn in wrong, tossed=rng.random() < tosses[seat])
        return max((move.end for move in table.moves if move.kind in ("sort", "correct")), default=table.done_at)

    def _hover(self, seat: int) -> None:
        table, rng, heap = self.table, self.table.rng, self.heaps[seat]
        if stacks := [stack for stack in self.stacks.values() if stack.cards]:
            stack, seconds = rng.choice(stacks), rng.uniform(0.3, 1.3)
            if rng.random() < 0.5:
                table.rest_on(seat, stack, seconds)
            else:
                over = rng.gauss(stack.at[0], 20), rng.gauss(stack.at[1], 20)
                table.move(seat, "hover", heap, heap, via=over, held_s=seconds)

    def _deal(self, seat: int, *, stuck: bool, wrongly: bool, tossed: bool) -> None:
        table, rng, heap = self.table, self.table.rng, self.heaps[seat]
        card = heap.cards[-1]
        stack = self._stack(seat, card.deck)
        others = [other for other in self.stacks.values() if other is not stack and other.cards]
        if card in self.turned:
            aside = table.pile(ahead(table.seats[seat], heap.at, 30, 85), heap.degrees, face_up=True)
            table.move(seat, "turn", heap, aside)
            table.pause(seat, rng.uniform(0, 0.4))
            table.move(seat, "sort", aside, stack)
        elif stuck and len(heap.cards) > 1:
            below = heap.cards[-2]
            table.move(seat, "sort", heap, stack, 2)
            if below.deck != card.deck:
                table.pause(seat, rng.uniform(0.3, 0.9))
                table.move(seat, "correct", stack, self._stack(seat, below.deck), [below])
        elif others and (rng.random() < _MISTAKE_CHANCE if self.mistakes is None else wrongly):
            wrong = rng.choice(others)
            table.move(seat, "sort", heap, wrong, tossed=tossed)
            table.pause(seat, rng.uniform(0.2, 1))
            table.move(seat, "correct", wrong, stack)
        else:
            table.move(seat, "sort", heap, stack, tossed=tossed)
        if len(stack.cards) > 3 and table.does("square"):
            stack.scatter_mm = 1.0
            table.move(seat, "square", stack, stack, len(stack.cards))
            stack.scatter_mm = self._scatter_mm
        elif len(stack.cards) > 1 and table.does("slide"):
            slid = self._new_stack(seat, stack.at)
            table.move(seat, "slide", stack, slid, len(stack.cards))
            self.stacks = {key: slid if each is stack else each for key, each in self.stacks.items()}

    def _stack(self, seat: int, deck: str) -> Pile:
        key = -1 if self._shared else seat, deck
        if key not in self.stacks:
            owner = next(each for each in self.table.seats if each.deck == deck)
            near = owner.at if self._to_owners else self.heaps[seat].at
            self.stacks[key] = self._new_stack(seat, near, among=60 if self._to_owners else 4)
        return self.stacks[key]

    def _new_stack(self, seat: int, near: Millimetres, among: int = 4) -> Pile:
        table = self.table
        taken = [*(stack.at for stack in self.stacks.values()), *(heap.at for heap in self.heaps.values())]
        self.spots.append(free_spot(table.rng, self.half_wh, taken, STACKS_APART_MM, near, among))
        degrees = across(table.seats[seat]) + table.rng.gauss(0, 15)
        return table.pile(self.spots[-1], degrees, face_up=False, scatter_mm=self._scatter_mm)


def collect(table: Tabletop, stacks: Sequence[Pile], decks: Sequence[Pile]) -> None:
    """Each owner takes their stacks to the rest of their deck."""
    for seat, deck in enumerate(decks):
        table.pause(seat, table.rng.uniform(0, 1.5))
        for stack in stacks:
            if stack.cards and stack.cards[0].deck == table.seats[seat].deck:
                table.move(seat, "collect", stack, deck, len(stack.cards))
