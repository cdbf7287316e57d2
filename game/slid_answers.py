"""What a player's slid-out cards say of a round that has been counted: their stack, or their Blitz Pile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import dist

from blitzcam.game.estimates import FEWEST_SLID_CARDS, Estimate, Part, SlidRow
from blitzcam.game.provisional import Told, between
from blitzcam.game.showing import ShownStack

NEAR_CARDS = 1
"""Cards that are within so many of the stack's range may be the stack, and are never taken for the Blitz Pile."""
FEWEST_ALONE = 4
"""Cards that can give a number which the camera didn't give too. An untidy stack can pass for three."""
AT_THE_STACK_MM = 90.0
SLID_ANEW_MM = 60.0
"""The middle of a row that hasn't been touched may be found a card further along."""


@dataclass(frozen=True)
class Counted:
    """One player's round as it stands."""

    player: str
    estimates: Mapping[Part, Estimate]
    centre: int
    blitz_left: int | None
    is_sorted: bool
    """Whether they have a stack, which wasn't itself counted by sliding it out."""
    is_centre_known: bool
    """Well enough to tell the stack from the Blitz Pile by their sizes."""
    stack_sites_mm: Sequence[tuple[float, float]]
    """Where their cards were sorted to."""
    has_no_stack: bool = False
    """The piles still lie face up."""

    @property
    def may_show_blitz_pile(self) -> bool:
        return self.is_centre_known and self.estimates["blitz_left"].is_provisional


def is_row(stack: ShownStack) -> bool:
    return stack.is_slid_out and stack.cards >= FEWEST_SLID_CARDS


def answers_in(stack: ShownStack, at_mm: tuple[float, float], counted: Counted) -> list[Told] | None:
    """None if the cards answer nothing, and so are a count of their own. Empty if they do, but tell nothing new."""
    centre, row = counted.estimates["centre"], SlidRow(stack.cards, at_mm)
    least, most = (centre.least, centre.most) if centre.is_provisional else (counted.centre, counted.centre)
    if counted.has_no_stack or not least - NEAR_CARDS <= stack.cards <= most + NEAR_CARDS:
        is_apart = all(dist(at_mm, site) > AT_THE_STACK_MM for site in counted.stack_sites_mm)
        return _as_blitz_pile(stack, row, counted) if counted.is_centre_known and is_apart else None
    return _as_stack(stack, row, counted) if counted.is_sorted else None


def _as_stack(stack: ShownStack, row: SlidRow, counted: Counted) -> list[Told] | None:
    estimate, cards = counted.estimates["centre"], stack.cards
    if estimate.status == "checked":
        return []
    if cards != counted.centre:
        if counted.may_show_blitz_pile and _holds(counted.estimates["blitz_left"], cards):
            return []
        if not (counted.is_centre_known or cards in estimate.likely or abs(cards - counted.centre) <= NEAR_CARDS):
            return None
    return _against(stack, row, counted.player, "centre", estimate, counted.centre)


def _as_blitz_pile(stack: ShownStack, row: SlidRow, counted: Counted) -> list[Told] | None:
    estimate = counted.estimates["blitz_left"]
    if estimate.is_provisional and _holds(estimate, stack.cards):
        return _against(stack, row, counted.player, "blitz_left", estimate, estimate.cards)
    is_alike = counted.blitz_left is not None and abs(stack.cards - counted.blitz_left) <= NEAR_CARDS
    return [] if is_alike or estimate.row else None


def _against(
    stack: ShownStack, row: SlidRow, player: str, part: Part, estimate: Estimate, count: int | None
) -> list[Told]:
    """One row is one witness. It settles a number only with the camera's `count`, or with a row that lay elsewhere.

    A row can hide several cards and seldom shows one too many, so it bounds the number only from below.
    """
    cards, earlier = stack.cards, estimate.row
    if earlier and cards < earlier.cards:
        return []
    is_clear = stack.is_clear and cards >= FEWEST_ALONE
    is_repeated = is_clear and earlier and earlier.cards == cards
    if cards == count or (earlier and is_repeated and dist(row.at_mm, earlier.at_mm) > SLID_ANEW_MM):
        return [Told(player=player, part=part, estimate=replace(estimate, status="checked", row=None), cards=cards)]
    if is_repeated or not is_clear:
        return []
    if count is None:
        estimate = Estimate(None, cards - 1, estimate.most, "unasked")
    else:
        estimate = between(estimate, count, cards).holding(estimate.least, estimate.most)
    return [Told(player=player, part=part, estimate=replace(estimate, row=row), cards=None)]


def _holds(estimate: Estimate, cards: int) -> bool:
    return estimate.least <= cards <= estimate.most
