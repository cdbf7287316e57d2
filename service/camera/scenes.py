"""What a game's camera tells every device, and what the players can tell it. Players are given by id."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from blitzcam.game.cards import Colour
from blitzcam.service.review.state import Count, Id

Mode = Literal["follow", "watch", "count"]
Way = Literal[Mode, "live"]
"""`live` is the page's Read, which takes stills and follows nothing."""
Step = Literal["deal", "play", "blitz", "gathering", "sorting", "leftovers", "piles", "backs"]
Shares = tuple[float, float]
"""A point, in shares of the picture's width and height."""


class Spot(BaseModel):
    """A back, a stack or a pile."""

    at: Shares
    corners: tuple[Shares, ...] = ()
    dutch: bool = False
    player: str | None = None
    colour: Colour | None = None
    cards: int | None = Field(default=None, description="Null for a single back.")


class Alert(BaseModel):
    code: str
    places: tuple[Shares, ...] = ()


class Moment(BaseModel):
    """What a clip is cut around."""

    film: str
    time: float
    at: Shares


class SeatQuestion(BaseModel):
    degrees: float
    players: tuple[str, ...] = Field(description="Those who may sit there.")
    moment: Moment


class RecordingProgress(BaseModel):
    share: float | None = Field(default=None, description="Null if the file doesn't say how long it is.")
    rounds: int = 0
    done: bool = False
    trouble: dict[str, str] | None = Field(default=None, description="A `code` and a `message`.")


class Scene(BaseModel):
    way: Way
    step: Step
    film: str | None = None
    round: int = Field(default=0, description="How many rounds this camera has ended.")
    device: str | None = Field(default=None, description="The one whose camera it is.")
    filming: bool = Field(default=False, description="Whether frames are coming.")
    behind_s: int = Field(default=0, description="How much video waits to be followed, rounded down.")
    under_way: bool = Field(default=False, description="Whether it has seen cards that aren't in a round yet.")
    spots: list[Spot] = []
    alerts: list[Alert] = []
    counts: dict[str, int] = Field(default={}, description="Centre cards.")
    cards: int = Field(default=0, description="In the centre, those of no known player included.")
    sorted_cards: int = 0
    total: int | None = Field(default=None, description="What the piles call for.")
    left: dict[str, int] = Field(
        default={}, description="Blitz cards left, where they were seen, tapped in or presumed."
    )
    unseen: list[str] = Field(default=[], description="After the play, those who can tap in their Blitz cards left.")
    points: dict[str, int] = {}
    caller: str | None = Field(default=None, description="Whose Blitz Pile ran out.")
    seat: SeatQuestion | None = None
    seated: bool = Field(default=False, description="Whether the players have told it a seat.")
    saved: str | None = Field(default=None, description="The last round that it saved by itself.")
    resumable: str | None = Field(default=None, description="The round or draft whose end can be taken back.")
    recording: RecordingProgress | None = None
    hands: bool = False
    taken: dict[str, int] = Field(default={}, description="The cards that Read has put into the round, by kind.")


class Card(BaseModel):
    colour: Colour | None
    number: int


class Waiting(BaseModel):
    """The first filmed round that isn't saved, and the play that it asks about first, if it is a play."""

    draft: str
    rounds: int = Field(description="How many wait, this one included.")
    card: Card | None = None
    moment: Moment | None = None


class Action(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    action: Literal["next", "end", "stop", "again", "left", "seat", "unseat", "play-on", "take"]
    film: Id | None = Field(default=None, description="The scene's.")
    round: int | None = Field(default=None, description="The scene's. If that round has ended, only `left` is done.")
    player: Id | None = None
    cards: Count = 0
    was: tuple[Count, ...] = Field(
        default=(), max_length=100, description="What this device has shown or sent before `cards`."
    )
    degrees: Annotated[float, Field(ge=-360, le=360)] = 0
    draft: Id | None = None
