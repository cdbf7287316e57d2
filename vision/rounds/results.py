"""Rounds that were scored from video. Internal: import these from `blitzcam`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from blitzcam.game.cards import Colour
from blitzcam.game.doubts import Doubt
from blitzcam.game.estimates import Range
from blitzcam.game.rounds import Phase, VideoScore
from blitzcam.game.witnesses import Kind
from blitzcam.vision.tracking.events import Millimetres


@dataclass(frozen=True)
class Ranges:
    """Where one player's numbers may lie. Each is None where the number itself is."""

    centre: Range
    blitz_left: Range | None
    points: Range | None


@dataclass(frozen=True)
class CountedRound:
    players: tuple[VideoScore, ...]
    backs: dict[str, int]
    """The centre cards by deck; those of no known deck under `unknown`."""
    pile_total: int | None
    """What the face-up piles held, by their photo or else by the video."""
    warnings: tuple[Doubt, ...]
    ranges: dict[str, Ranges] = field(default_factory=dict)
    """By name, for the players who have a number that isn't sure."""
    witnesses: tuple[Kind, ...] = ()
    """Those that, each read alone, give these centre cards."""

    @property
    def centre_cards(self) -> int:
        return sum(self.backs.values())

    @property
    def needs_review(self) -> bool:
        return any(warning.needs_review for warning in self.warnings)


@dataclass(frozen=True)
class Play:
    time: float
    """Seconds since the video began."""
    colour: Colour
    number: int
    pile: int
    """An index of the round's piles."""
    player: str | None
    """None where it can't be told."""
    sure: bool
    """False where `player` is None or only the likeliest."""


@dataclass(frozen=True)
class WatchedPile:
    colour: Colour
    height: int


@dataclass(frozen=True)
class WatchedRound:
    players: tuple[VideoScore, ...]
    plays: tuple[Play, ...]
    piles: tuple[WatchedPile, ...]
    warnings: tuple[Doubt, ...]
    """Their `cards` are indices of `plays`."""
    ranges: dict[str, Ranges] = field(default_factory=dict)
    witnesses: tuple[Kind, ...] = ()
    """Both as in `CountedRound`."""

    @property
    def centre_cards(self) -> int:
        return sum(pile.height for pile in self.piles)

    @property
    def needs_review(self) -> bool:
        return any(warning.needs_review for warning in self.warnings)


@dataclass(frozen=True)
class VideoQuestion:
    """The least that settles a doubt. Internal."""

    kind: Literal["owner", "centre", "leftovers", "pile", "seat"]
    players: tuple[str, ...] = ()
    """Whom it is about, or for `owner` and `seat` the candidates, the likeliest first."""
    plays: tuple[int, ...] = ()
    pile: int | None = None
    counts: tuple[int, ...] = ()
    """The possible answers, the likeliest first."""
    time: float | None = None
    at: Millimetres | None = None
    degrees: float | None = None


@dataclass(frozen=True)
class Spot:
    """A pile or a stack, for drawing on the picture. Internal."""

    kind: Literal["dutch", "stack", "blitz", "row"]
    at: Millimetres
    place: int | None
    """The tracker's, while cards lie there."""
    cards: int | None
    pile: int | None = None
    player: str | None = None
    deck: str | None = None


@dataclass(frozen=True)
class FollowedRound:
    players: tuple[VideoScore, ...]
    plays: tuple[Play, ...]
    piles: tuple[WatchedPile, ...]
    backs: dict[str, int]
    """As in `CountedRound`; empty where no sorting was seen."""
    pile_total: int | None
    warnings: tuple[Doubt, ...]
    """Their `cards` are indices of `plays`."""
    phase: Phase
    """The furthest that the round has come."""
    began_at: float
    blitz_at: float | None
    """When a Blitz Pile ran out, if that was seen."""
    ended_at: float
    chance_exact: float
    """By the camera's own estimate."""
    seats: dict[str, float]
    """Degrees clockwise from the bottom of the picture, for the players whose seat is known."""
    ranges: dict[str, Ranges] = field(default_factory=dict)
    witnesses: tuple[Kind, ...] = ()
    """Both as in `CountedRound`."""
    questions: tuple[VideoQuestion, ...] = ()
    """Internal."""
    spots: tuple[Spot, ...] = ()
    """Internal."""
    piles_at: float | None = None
    """Internal. A time at which the piles lay there finished."""
    stacks_at: float | None = None
    """Internal. The same for the stacks."""
    sorted_cards: int = field(default=0, repr=False)
    """Internal. By the sorting alone, whereas `backs` may have been made up to the piles' total."""
    observed: object = field(default=None, repr=False, compare=False)
    """Internal."""

    @property
    def centre_cards(self) -> int:
        return sum(pile.height for pile in self.piles) or sum(self.backs.values())

    @property
    def needs_review(self) -> bool:
        return any(warning.needs_review for warning in self.warnings)


VideoRound = CountedRound | WatchedRound | FollowedRound


def ranges_of(
    players: Sequence[VideoScore], centre: Iterable[Range], left: Iterable[Range | None]
) -> dict[str, Ranges]:
    """For those who have a number that isn't sure."""
    ranges = {}
    for player, cards, blitz in zip(players, centre, left, strict=True):
        points = blitz and (player.rules.points(cards[0], blitz[1]), player.rules.points(cards[1], blitz[0]))
        if any(each and each[0] < each[1] for each in (cards, blitz)):
            ranges[player.name] = Ranges(cards, blitz, points)
    return ranges
