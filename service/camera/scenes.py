"""What a game's camera tells every device, and what the players can tell it. Players are given by id."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from blitzcam.game.cards import Colour
from blitzcam.game.estimates import Part
from blitzcam.game.rounds import Phase
from blitzcam.game.showing import Shares
from blitzcam.service.review.state import Count, Id
from blitzcam.service.storage.trust import Trust


class Pin(BaseModel):
    """A stack or a pile."""

    at: Shares
    dutch: bool = False
    player: str | None = None
    cards: int | None = None


class Alert(BaseModel):
    code: str


class CameraSight(BaseModel):
    """What the camera can see from where it stands."""

    view: Literal["nothing", "low", "above", "play"] = "nothing"
    hidden: list[str] = Field(default=[], description="Those whose Blitz Pile it didn't see in the last play.")
    advice: list[str] = Field(default=[], description="The codes of what to change about its place.")


class Stacks(BaseModel):
    """Those that have been slid out or spread in this round."""

    clear: list[str] = Field(description="The players whose stacks were read with no doubt.")
    unclear: list[str]
    awaited: list[str]
    unclaimed: list[Pin] = Field(description="They show nobody's back.")


class Asked(BaseModel):
    """A number of the round on the table, as the sheet's `provisional` has those of saved rounds."""

    player: str
    part: Part
    cards: int
    least: int
    most: int
    likely: tuple[int, ...]


class Tick(BaseModel):
    player: str
    part: Part
    cards: int
    is_settled: bool


class Sliding(BaseModel):
    """What cards can answer by being slid out, and what they have."""

    wanted: Literal[Part, "again", "check"] | None = None
    players: list[str] = []
    ticks: list[Tick]
    trust: Trust | None = Field(default=None, description="During a check, and once it is done.")


class FilmMoment(BaseModel):
    """What a clip is cut around."""

    film: str
    time: float
    at: Shares


class SeatQuestion(BaseModel):
    degrees: float
    players: tuple[str, ...] = Field(description="Those who may sit there.")
    moment: FilmMoment


class DesignQuestion(BaseModel):
    players: tuple[str, ...] = Field(description="Those whose own backs haven't shown.")
    moment: FilmMoment


class RecordingProgress(BaseModel):
    share: float | None = Field(default=None, description="Null if the file doesn't say how long it is.")
    rounds: int = 0
    done: bool = False
    trouble: dict[str, str] | None = Field(default=None, description="A `code` and a `message`.")


class CameraScene(BaseModel):
    step: Phase
    sight: CameraSight = CameraSight()
    stacks: Stacks | None = None
    asked: list[Asked] = []
    sliding: Sliding | None = None
    film: str | None = None
    round: int = Field(default=0, description="How many rounds this camera has ended.")
    device: str | None = Field(default=None, description="The one whose camera it is.")
    filming: bool = Field(default=False, description="Whether frames are coming.")
    behind_s: int = Field(default=0, description="How much video waits to be followed, rounded down.")
    under_way: bool = Field(default=False, description="Whether it has seen cards that aren't in a round yet.")
    spots: list[Pin] = []
    alerts: list[Alert] = []
    counts: dict[str, int] = Field(default={}, description="Centre cards.")
    cards: int = Field(default=0, description="In the centre, those of no known player included.")
    total: int | None = Field(default=None, description="What the piles call for.")
    left: dict[str, int] = Field(
        default={}, description="Blitz cards left, where they were seen, tapped in or presumed."
    )
    unseen: list[str] = Field(default=[], description="After the play, those who can tap in their Blitz cards left.")
    points: dict[str, int] = {}
    caller: str | None = Field(default=None, description="Whose Blitz Pile ran out.")
    seat: SeatQuestion | None = None
    design: DesignQuestion | None = None
    swap: dict[str, str | None] | None = Field(
        default=None, description="The players who may have swapped decks, each with the one that lay at their seat."
    )
    seated: bool = Field(default=False, description="Whether the players have told it a seat.")
    saved: str | None = Field(default=None, description="The last round that it saved by itself.")
    resumable: str | None = Field(default=None, description="The round or draft whose end can be taken back.")
    recording: RecordingProgress | None = None


class AskedCard(BaseModel):
    colour: Colour | None
    number: int


class Waiting(BaseModel):
    """The first filmed round that isn't saved, and the play that it asks about first, if it is a play."""

    draft: str
    rounds: int = Field(description="How many wait, this one included.")
    card: AskedCard | None = None
    moment: FilmMoment | None = None


class Action(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    action: Literal[
        "next",
        "end",
        "stop",
        "again",
        "left",
        "seat",
        "unseat",
        "play-on",
        "take",
        "claim",
        "design",
        "swap",
        "no-swap",
        "answer",
        "too-late",
    ]
    film: Id | None = Field(default=None, description="The scene's.")
    round: int | None = Field(default=None, description="The scene's. If that round has ended, only numbers are taken.")
    player: Id | None = None
    part: Part = "centre"
    cards: Count = 0
    was: tuple[Count, ...] = Field(
        default=(), max_length=100, description="What this device has shown or sent before `cards`."
    )
    degrees: Annotated[float, Field(ge=-360, le=360)] = 0
    draft: Id | None = None
    at: Shares = Field(default=(0, 0), description="Of the stack or the design that is claimed.")
    deck: str = Field(default="", max_length=100, description="A name for its design, should that be new.")
