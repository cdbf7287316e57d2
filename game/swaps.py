"""Decks that have changed places between two rounds. Their players may have moved with them, or have swapped."""

from collections.abc import Mapping

SAME_SEAT_DEGREES = 20
"""A row's direction is estimated anew as cards come. Six players sit 60 degrees apart."""

Seats = Mapping[str, float]
"""By the player whose deck was played there."""
Swap = Mapping[str, str]
"""By player, the one whose deck was played at their seat."""


def is_same_seat(degrees: float, other: float) -> bool:
    return abs((degrees - other + 180) % 360 - 180) <= SAME_SEAT_DEGREES


def swap_between(before: Seats, now: Seats) -> Swap:
    """Empty unless those decks have only taken one another's places."""
    swap = {own: other for own in before for other in now if own != other and is_same_seat(before[own], now[other])}
    return swap if sorted(swap) == sorted(swap.values()) else {}
