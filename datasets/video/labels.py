"""What truly happens in a video. Times are those of the first frame that shows a thing, and pixels are that frame's."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from blitzcam.game.cards import Colour
from blitzcam.game.doubts import Point


@dataclass(frozen=True)
class Conditions:
    size_wh: tuple[int, int]
    frames: int
    decks: tuple[str, ...]
    surface: str
    light: str
    tilt_degrees: float
    card_px: float
    """The length of the smallest card that counts."""
    nudges: tuple[float, ...]
    fps: float = 30
    faults: tuple[str, ...] = ()
    plane: tuple[float, ...] = ()
    """The 3x3 map from millimetres on the table to the first frame's pixels, row by row."""
    recipe: str = ""
    """In a cached film, a hash of the renderer, the art, the seed and the choices."""


@dataclass(frozen=True)
class PileLabel:
    colour: Colour
    height: int
    at: Point


@dataclass(frozen=True)
class LiveLabels:
    conditions: Conditions
    shows: Literal["piles", "backs"]
    hands_left: float
    piles: tuple[PileLabel, ...]
    backs: dict[str, int]
    total: int
    kind: Literal["live"] = "live"


@dataclass(frozen=True)
class Landing:
    time: float
    deck: str
    stack: int
    """A number that a stack keeps when it is slid."""
    at: Point
    wrong: bool
    """The stack is another deck's, and a `Lift` follows."""


@dataclass(frozen=True)
class Lift:
    time: float
    stack: int


@dataclass(frozen=True)
class Tidying:
    """A stack has been squared up, touched or pushed aside, and keeps its cards."""

    time: float
    stack: int
    at: Point


@dataclass(frozen=True)
class CountLabels:
    conditions: Conditions
    piles: tuple[PileLabel, ...]
    """Empty where they were picked up before the sorting's script begins."""
    backs: dict[str, int]
    total: int
    dealers: int
    cleared: tuple[float, float] | None
    """When the stacks begin to be taken away, and when they are gone."""
    choices: dict[str, Any]
    """With the film's seed, `simulation.sorting` sorts in the same way from these."""
    landings: tuple[Landing, ...] = ()
    lifts: tuple[Lift, ...] = ()
    tidyings: tuple[Tidying, ...] = ()
    kind: Literal["count"] = "count"


@dataclass(frozen=True)
class PlayLabel:
    time: float
    colour: Colour
    number: int
    pile: int
    player: str
    at: Point


@dataclass(frozen=True)
class WholeRound:
    """Counts are by player. A time is None where the round has no such phase in view."""

    plays: tuple[PlayLabel, ...]
    piles: tuple[PileLabel, ...]
    centre: dict[str, int]
    blitz_left: dict[str, int]
    began_at: float
    blitz_at: float | None
    gathered_at: float | None
    sorted_at: float | None
    ended_at: float


@dataclass(frozen=True)
class FollowLabels:
    conditions: Conditions
    game: str
    seats: dict[str, float]
    """Degrees clockwise from the picture's bottom, with its corners at 45, 135 and so on. In the order of the decks."""
    blitz_piles: dict[str, int]
    blitz_in_view: tuple[str, ...]
    """The players whose Blitz Pile lies on the table, wholly in the picture."""
    rounds: tuple[WholeRound, ...]
    choices: dict[str, Any]
    """With the film's seed, `simulation.evening` plays the same rounds from these."""
    kind: Literal["follow", "watch"]


Labels = LiveLabels | CountLabels | FollowLabels

_JSON: TypeAdapter[Labels] = TypeAdapter(Annotated[Labels, Field(discriminator="kind")])


def write_labels(path: Path, labels: Labels) -> None:
    path.write_bytes(_JSON.dump_json(labels, indent=1))


def read_labels(path: Path) -> Labels:
    return _JSON.validate_json(path.read_bytes())
