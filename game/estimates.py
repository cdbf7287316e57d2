"""A camera's number on the sheet: where it may lie, and whether anyone has settled it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from blitzcam.game.rounds import PlayerScore

Range = tuple[int, int]
"""The least and the most, both included."""
Part = Literal["centre", "blitz_left"]
PARTS: tuple[Part, ...] = ("centre", "blitz_left")

Status = Literal["sure", "unasked", "asked", "too-late", "checked", "stands"]
"""`sure` had two witnesses. `unasked` lacks one but has no sign of being wrong, which `asked` has.

`checked` was counted again, and `stands` was accepted by the players without that.
"""

FEWEST_SLID_CARDS = 3
"""Fewer can't be told from a stack whose top card has slipped."""
Outcome = Literal["right", "wrong", "sure-and-wrong"]


@dataclass(frozen=True)
class SlidRow:
    cards: int
    at_mm: tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    cards: int | None
    """What the camera gave, whatever the sheet has by now. None where it saw nothing."""
    least: int
    most: int
    status: Status
    likely: tuple[int, ...] = ()
    """The two answers that the doubt is between, if it is between two."""
    was_sure: bool = False
    """Whether it went up as sure, whatever has become of it since."""
    row: SlidRow | None = None
    """Slid-out cards that gave a number which nothing has confirmed yet."""

    @property
    def by_its_row(self) -> int | None:
        """The number to show, where those cards are all that the camera has seen of it."""
        return self.row.cards if self.row and self.cards is None else None

    @property
    def is_provisional(self) -> bool:
        return self.status in ("unasked", "asked", "too-late")

    def holding(self, *cards: int) -> "Estimate":
        return replace(self, least=min(self.least, *cards), most=max(self.most, *cards))


Estimates = Mapping[str, Mapping[Part, Estimate]]
"""A round's, by player."""


def range_of(score: PlayerScore, part: Part, estimates: Mapping[Part, Estimate]) -> Range:
    estimate, cards = estimates.get(part), getattr(score, part)
    return (estimate.least, estimate.most) if estimate and estimate.is_provisional else (cards, cards)


def points_range(score: PlayerScore, estimates: Mapping[Part, Estimate]) -> Range:
    centre, left = (range_of(score, part, estimates) for part in PARTS)
    worst = replace(score, centre=centre[0], blitz_left=left[1])
    return worst.points, replace(score, centre=centre[1], blitz_left=left[0]).points


def with_the_last_zero(scores: Mapping[str, PlayerScore], estimates: Estimates) -> Estimates:
    """Once all others have counted cards left, the rules are the second witness of a 0 that the camera saw."""
    blitz = {player: estimates.get(player, {}).get("blitz_left") for player in scores}
    others = {
        player for player, each in blitz.items() if each and each.status == "checked" and scores[player].blitz_left
    }
    for player, each in blitz.items():
        if (
            each
            and each.is_provisional
            and each.cards == 0 == scores[player].blitz_left
            and len(others) == len(scores) - 1
        ):
            return with_estimate(estimates, player, "blitz_left", replace(each, status="sure", was_sure=True))
    return estimates


def outcome_of(scores: Mapping[str, PlayerScore], estimates: Estimates) -> Outcome | None:
    """Of the camera's round, or None if it hasn't been checked.

    One correction makes it wrong. To be right, it must have had every stack counted again, or every number in doubt.
    """
    given = [
        (part, each, getattr(scores[player], part))
        for player, own in estimates.items()
        for part, each in own.items()
        if each.cards is not None and scores[player].typed_points is None
    ]
    if wrong := [each for _, each, cards in given if each.cards != cards]:
        return "sure-and-wrong" if any(each.was_sure for each in wrong) else "wrong"
    stacks = {each.status for part, each, cards in given if part == "centre" and cards >= FEWEST_SLID_CARDS}
    doubts = {each.status for _, each, _ in given if not each.was_sure}
    return "right" if {"checked"} in (stacks, doubts) else None


def with_estimate(estimates: Estimates, player: str, part: Part, estimate: Estimate) -> Estimates:
    return {**estimates, player: {**estimates.get(player, {}), part: estimate}}
