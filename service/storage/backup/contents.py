"""What a backup holds. Every later release must read this format.

    blitzcam-backup.json    the Manifest
    games/ID.json           a GameRows
    reviews/ID.json         the review of a round or a draft, as it is stored
    photos/ID.jpg
    decks/N-M.png           picture M of the manifest's deck N

The ZIP file is never unpacked. Members are read by the names above, and no name in it is written to.
"""

from datetime import datetime
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from blitzcam.game.errors import BlitzcamError
from blitzcam.game.estimates import Outcome
from blitzcam.game.players import MOST_PLAYERS
from blitzcam.service.storage.saved import Status
from blitzcam.vision.classification.taught import MOST_DECKS

FORMAT = 2
"""Format 1 lacks the fields that have a default. Its release would drop them, and so get other totals."""
MANIFEST = "blitzcam-backup.json"
MEMBERS = ("games/*.json", "reviews/*.json", "photos/*.jpg", "decks/*.png")

MOST_ROWS = 100_000
"""Of one kind, in a game or the manifest: a lifetime of games nights."""
MOST_DECK_PICTURES = 12
"""Teaching keeps six."""

Item = TypeVar("Item")


class BackupError(BlitzcamError):
    """A backup can't be written or restored."""

    def __init__(self, message: str, code: str = "backup-unusable") -> None:
        super().__init__(message)
        self.code = code

    @classmethod
    def about(cls, sentence: str, error: OSError | BlitzcamError) -> Self:
        """`sentence` has `{cause}` where the error's words go."""
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error).removesuffix(".")
        return cls(cause.join(sentence.rsplit("{cause}", 1)), getattr(error, "code", "") or "backup-unusable")


def _checked_time(text: str) -> str:
    datetime.fromisoformat(text)
    return text


Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-z]{1,60}$")]
PhotoId = Annotated[str, StringConstraints(pattern=r"^[0-9a-z-]{1,60}$")]
Text = Annotated[str, StringConstraints(max_length=20_000)]
Time = Annotated[str, StringConstraints(pattern=r"^\d{4}-\d\d-\d\dT[0-9:]{8}\+00:00$"), AfterValidator(_checked_time)]
Number = Annotated[int, Field(gt=-(10**9), lt=10**9)]
Rows = Annotated[list[Item], Field(max_length=MOST_ROWS, fail_fast=True)]


class BackupRow(BaseModel):
    """Its fields are columns of the database. The game's rules are checked when it is loaded from there."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class GameRow(BackupRow):
    id: Id
    started_at: Time
    preset: Literal["dutch-blitz", "ligretto"]
    target: Number
    sample: Literal[0, 1]
    revision: Number
    blitz_bonus: Number
    left_penalty: Number
    fixed_rounds: Number | None
    rematch: Id | None
    winner_extra: Literal[0, 1] = 0


class PlayerRow(BackupRow):
    id: Id
    position: Number
    name: Text
    deck: Text | None
    status: Status
    head_start: Number
    blitz_pile: Number
    team: Text | None
    never_negative: Literal[0, 1] = 0


class RoundRow(BackupRow):
    id: Id
    position: Number
    saved_at: Time
    removed_at: Time | None
    removed_as: Number | None
    revision: Number
    photos: Number
    outcome: Outcome | None = None


class ScoreRow(BackupRow):
    round: Id
    player: Id
    deck: Text | None
    centre: Number
    blitz_left: Number
    typed_points: Number | None
    cards_per_minute: float | None
    longest_run: Number | None
    blitz_pile: Number | None = None
    estimates: Text | None = None


class DraftRow(BackupRow):
    id: Id
    round: Id | None
    revision: Number
    touched: Number


class ReceiptRow(BackupRow):
    key: Text
    content: Text


class RoundPhotoRow(BackupRow):
    round: Id
    photo: PhotoId


class GameRows(BackupRow):
    game: GameRow
    players: Annotated[list[PlayerRow], Field(max_length=MOST_PLAYERS, fail_fast=True)]
    rounds: Rows[RoundRow]
    scores: Rows[ScoreRow]
    drafts: Rows[DraftRow]
    receipts: Rows[ReceiptRow]
    round_photos: Rows[RoundPhotoRow]
    photos: Rows[PhotoId]
    reviews: Rows[Id]
    """The rounds and drafts that have one."""

    @model_validator(mode="after")
    def _refers_only_to_itself(self) -> Self:
        """The database's own check would pass a score that goes into somebody else's game."""
        players = {row.player for row in self.scores}
        rounds = {row.round for row in self.scores} | {row.round for row in self.round_photos}
        rounds |= {row.round for row in self.drafts if row.round}
        if not (
            players <= {row.id for row in self.players}
            and rounds <= {row.id for row in self.rounds}
            and {row.photo for row in self.round_photos} <= set(self.photos)
            and {row.id for row in self.drafts} <= set(self.reviews)
        ):
            raise ValueError("it refers to something that it doesn't hold")
        return self


class Deck(BackupRow):
    name: Text
    pictures: Annotated[int, Field(ge=1, le=MOST_DECK_PICTURES)]


class Spelling(BackupRow):
    spelling: Text
    name: Text


class Version(BackupRow):
    format: Number


class Manifest(Version):
    games: Rows[Id]
    """The oldest first."""
    decks: Annotated[list[Deck], Field(max_length=MOST_DECKS, fail_fast=True)]
    spellings: Rows[Spelling]


def game_member(game: str) -> str:
    return f"games/{game}.json"


def review_member(owner: str) -> str:
    return f"reviews/{owner}.json"


def photo_member(photo: str) -> str:
    return f"photos/{photo}.jpg"


def deck_member(deck: int, picture: int) -> str:
    return f"decks/{deck}-{picture}.png"
