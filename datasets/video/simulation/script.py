"""An evening as a timed list of card moves, with its truth.

Positions are millimetres from the middle of the table: x runs to the picture's right, y to its bottom.
"""

from dataclasses import dataclass, replace
from typing import Literal

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.game.cards import Colour
from blitzcam.game.moves import Game

Millimetres = tuple[float, float]
Kind = Literal[
    "deal",
    "play",
    "post",
    "wood",
    "race",
    "misplay",
    "take-back",
    "turn",
    "push",
    "remove",
    "gather",
    "hover",
    "sort",
    "correct",
    "square",
    "slide",
    "collect",
    "shuffle",
]


@dataclass(frozen=True)
class Pose:
    at: Millimetres
    degrees: float
    """Of the card's long axis, clockwise from the y axis."""
    face_up: bool
    pile: int
    """Cards that lie on one another share this number."""
    held_by: int | None = None
    """The index of the seat whose holding hand has the card, just above the table."""


@dataclass(frozen=True)
class TimedMove:
    """A seat's playing hand takes cards from where they are, and leaves them on top of whatever lies at `poses`.

    A seat's moves never overlap, and have time between them for the hand to travel.
    """

    seat: int
    kind: Kind
    start: float
    """When the cards leave their old poses."""
    end: float
    """When they rest in the new ones."""
    cards: tuple[PlayingCard, ...]
    """The lowest first, as they lie afterwards."""
    poses: tuple[Pose, ...]
    via: Millimetres | None = None
    """A point that the hand passes halfway, such as the pile at which it lost a race."""
    tossed: bool = False
    """The hand lets go early, and the card slides the rest of the way."""


@dataclass(frozen=True, eq=False)
class Lying:
    """A pile between two moves."""

    since: float
    cards: tuple[tuple[PlayingCard, Pose], ...]
    move: TimedMove | None


@dataclass(frozen=True)
class Person:
    name: str
    deck: str
    degrees: float
    """The direction from the middle of the table, clockwise from the bottom."""
    at: Millimetres
    """The table's edge in front of the chest."""
    facing: Millimetres
    """A unit vector."""
    left_handed: bool
    resting: Millimetres
    """Where the playing hand waits."""
    hovers: bool
    """`resting` is over the row."""
    holding: Millimetres
    """Where the other hand holds a packet."""
    holds_blitz: bool
    """That packet is the Blitz Pile, and the face-down stock lies on the table."""
    row: tuple[Millimetres, ...]
    """The Post Piles, then the Blitz Pile, then the Wood Pile."""
    blitz_pile: int


@dataclass(frozen=True)
class TruePlay:
    time: float
    card: PlayingCard
    pile: int
    seat: int


@dataclass(frozen=True)
class TruePile:
    colour: Colour
    height: int
    at: Millimetres


@dataclass(frozen=True)
class TrueRound:
    """Counts are by seat. A time is None where the script has no such phase."""

    plays: tuple[TruePlay, ...]
    piles: tuple[TruePile, ...]
    centre: tuple[int, ...]
    blitz_left: tuple[int, ...]
    began_at: float
    blitz_at: float | None
    """When the last card of a Blitz Pile came to rest. None in a stalled round."""
    gathered_at: float | None
    """When the first pile was picked up."""
    sorted_at: float | None
    """When the last card came to rest on its stack."""
    stacks: tuple[Millimetres, ...]
    """Every spot where a deck's stack lay."""
    ended_at: float


@dataclass(frozen=True)
class Script:
    game: Game
    seats: tuple[Person, ...]
    in_view: tuple[Millimetres, Millimetres]
    """The top left and bottom right of what the camera should frame. It may leave out part of a row."""
    at_first: tuple[tuple[PlayingCard, Pose], ...]
    """Where every card is at time 0, the lowest first."""
    moves: tuple[TimedMove, ...]
    """In order of `end`."""
    rounds: tuple[TrueRound, ...]
    seconds: float

    def joined_at(self, time: float) -> "Script":
        """As a camera sees it that is started then. What came before has negative times, and still counts."""

        def since(then: float | None) -> float | None:
            return None if then is None else then - time

        lying = dict(self.at_first)
        for move in (move for move in self.moves if move.start < time):
            lying = {card: pose for card, pose in lying.items() if card not in move.cards}
            lying.update(zip(move.cards, move.poses, strict=True))
        moves = (replace(m, start=m.start - time, end=m.end - time) for m in self.moves if m.start >= time)
        rounds = (
            replace(
                true,
                plays=tuple(replace(play, time=play.time - time) for play in true.plays),
                began_at=true.began_at - time,
                blitz_at=since(true.blitz_at),
                gathered_at=since(true.gathered_at),
                sorted_at=since(true.sorted_at),
                ended_at=true.ended_at - time,
            )
            for true in self.rounds
        )
        return replace(
            self, at_first=tuple(lying.items()), moves=tuple(moves), rounds=tuple(rounds), seconds=self.seconds - time
        )
