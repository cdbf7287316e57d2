"""What the people at one table tend to do."""

from collections.abc import Collection, Mapping
from random import Random
from typing import NamedTuple


class Habit(NamedTuple):
    """`usual` and `marked` are its chances at each occasion: at any table, and at one that has the habit."""

    usual: float
    marked: float
    tables: float = 0.0
    """The share of untidy tables that have it."""


SORTING_HABITS = {
    "hesitate": Habit(0.04, 0.1),  # Before a card.
    "toss": Habit(1, 1),
    "stick": Habit(0.1, 1),  # Once in a sorting, two cards are dealt as one.
    "square": Habit(0.02, 0.05),  # After a card, its stack is squared up,
    "slide": Habit(0.005, 0.04),  # or pushed aside.
    "ten": Habit(0.5, 1),  # Finished piles are turned, so that their 10s come out of the pack face up.
    "face-up": Habit(0, 1, 0.05),  # The pack is held face up, and each card is turned.
    "table-pack": Habit(0.3, 1),  # It lies on the table.
    "hover": Habit(0, 0.04, 0.3),  # Before a card, it or the empty hand is held over some stack.
    "to-owners": Habit(0, 1, 0.25),  # Each stack lies before its owner.
    "everybody": Habit(0, 1, 0.1),  # All sort at once.
}
PLAYING_HABITS = {
    "crooked": Habit(0, 1, 0.3),  # Rows.
    "snatch": Habit(0, 0.7, 0.3),  # A Wood card is played before it has lain still.
    "race": Habit(0, 0.6, 0.4),  # The loser's card lands too, and is taken back.
    "misplay-left": Habit(0, 0.5, 0.1),  # Nobody notices a card of the right number and the wrong colour.
    "push": Habit(0, 0.03, 0.2),  # After a play, its pile is pushed aside.
    "remove": Habit(0, 1, 0.3),  # A finished pile is taken out of the centre.
    "spare-deck": Habit(0, 1, 0.1),  # One that nobody plays with lies on the table.
    "late": Habit(0, 1, 0.05),  # The camera is started after the first cards.
}
HABITS = SORTING_HABITS | PLAYING_HABITS

Habits = Mapping[str, float]
"""The chance of each, at each occasion for it."""


def habits_of(seed: int, names: Collection[str] | None, *, tidy: bool) -> Habits:
    """Only those that are named. With None, the usual ones and, unless `tidy`, some others."""
    if names is None:
        rng = Random(f"habits {seed}")
        return {name: h.marked if rng.random() < h.tables and not tidy else h.usual for name, h in HABITS.items()}
    if unknown := [name for name in names if name not in HABITS]:
        raise ValueError(f"There is no habit called {unknown[0]!r}. The habits are {', '.join(HABITS)}.")
    return {name: habit.marked * (name in names) for name, habit in HABITS.items()}
