"""Games as JSON."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.game.decks import resolve_decks
from blitzcam.game.estimates import PARTS, Part, Range, range_of
from blitzcam.game.estimates import Status as EstimateStatus
from blitzcam.game.games import PRESETS
from blitzcam.game.rules import PRINTED_RULES, Rules
from blitzcam.service.storage.database import new_id
from blitzcam.service.storage.saved import Member, SavedGame, SavedRound, Status

CACHED_ROUNDS = 4096
"""Several games of a length that nobody plays."""

Name = Annotated[str, Field(max_length=200)]
# Wide enough that the rules, with their clearer message, refuse what is merely wrong.
Number = Annotated[StrictInt, Field(gt=-(10**9), lt=10**9)]


class NewPlayer(BaseModel):
    name: Name
    deck: Name | None = Field(default=None, description="Leave it out for a player whose scores are typed.")
    head_start: Number = Field(default=0, description="The points that they begin with.")
    blitz_pile: Number = Field(default=BLITZ_PILE_SIZE, description="The cards that their Blitz Pile is dealt with.")
    team: Name | None = None
    never_negative: StrictBool = Field(default=False, description="A round that would cost them points counts as 0.")

    def member(self, deck: str | None, member_id: str | None = None, status: Status = "playing") -> Member:
        team = (self.team or "").strip() or None
        own_rules = self.head_start, self.blitz_pile, team, self.never_negative
        return Member(member_id or new_id(), self.name.strip(), deck, status, *own_rules)


class NewRules(BaseModel):
    # A misspelled rule would otherwise score the whole game wrongly, without a word.
    model_config = ConfigDict(extra="forbid")

    blitz_bonus: Number = Field(default=PRINTED_RULES.blitz_bonus, description="For having no Blitz card left.")
    left_penalty: Number = Field(default=PRINTED_RULES.left_penalty, description="For each Blitz card left.")
    rounds: Number | None = Field(default=None, description="The game ends after this many, not at the target.")
    winner_extra: StrictBool = Field(default=False, description="Each round won adds a card to one's Blitz Pile.")


class NewGame(BaseModel):
    players: Sequence[NewPlayer] = Field(max_length=100)
    target: Number | None = Field(default=None, description="75, or 99 with the `ligretto` preset.")
    preset: Literal["dutch-blitz", "ligretto"] = "dutch-blitz"
    rules: NewRules | None = None

    @property
    def points_to_win(self) -> int:
        return PRESETS[self.preset].target if self.target is None else self.target

    @property
    def house_rules(self) -> Rules:
        return Rules(**dict(self.rules)) if self.rules else PRINTED_RULES

    def members(self, known_decks: Sequence[str]) -> list[Member]:
        decks = full_deck_names(self.players, known_decks)
        return [player.member(deck) for player, deck in zip(self.players, decks, strict=True)]


class NewScore(BaseModel):
    name: Name
    centre: Number
    blitz_left: Number


class NewRound(BaseModel):
    scores: list[NewScore] = Field(max_length=100, description="One for each player who is playing.")


class PlayerOut(BaseModel):
    id: str
    name: str
    deck: str | None
    status: Status
    total: int = Field(description="With the head start.")
    total_range: Range | None = Field(description="The least and the most, while a number of theirs is provisional.")
    head_start: int
    blitz_pile: int
    next_blitz_pile: int = Field(description="What the next round deals them, with any cards for rounds won.")
    team: str | None
    never_negative: bool


class TeamOut(BaseModel):
    name: str
    players: list[str]
    total: int
    total_range: Range | None


class RangesOut(BaseModel):
    centre: Range
    blitz_left: Range
    points: Range


class ScoreOut(BaseModel):
    name: str
    deck: str | None
    centre: int
    blitz_left: int
    points: int
    points_only: bool = Field(description="Whether only the points were typed, so that the two counts mean nothing.")
    blitz_pile: int | None = Field(description="The cards dealt. Null in a round that an earlier release stored.")
    provisional: bool = Field(description="Whether a camera gave one of the counts, and it isn't sure or settled.")
    ranges: RangesOut | None = Field(description="The least and the most of each number, while it is provisional.")


class RoundOut(BaseModel):
    id: str
    number: int
    saved_at: str
    revision: int
    photos: int = Field(description="How many photos are kept with it.")
    scores: list[ScoreOut] = Field(description="Of those who played it.")


class GameOut(BaseModel):
    id: str
    started_at: str
    preset: str
    target: int
    rules: Rules
    sample: bool = Field(description="Whether it was made to try the sample round.")
    revision: int = Field(description="Grows with every change.")
    players: list[PlayerOut]
    teams: list[TeamOut] = Field(description="Empty without teams. Otherwise a player on none is a team of one.")
    rounds: list[RoundOut]
    winner: str | None = Field(description="A player's name, or a team's.")
    undecided: bool = Field(
        description="Whether the totals end the game or tie it, but provisional ones could change that."
    )


class EarlierWin(BaseModel):
    round: int
    winner: str


class ProvisionalOut(BaseModel):
    """One number that nobody has settled."""

    round: str
    number: int = Field(description="The round's.")
    player: str = Field(description="Their id.")
    part: Part
    cards: int = Field(description="As the sheet has it.")
    least: int
    most: int
    likely: tuple[int, ...]
    status: EstimateStatus
    decides: bool = Field(description="Whether it could change who wins an undecided game.")


class SheetOut(GameOut):
    """The game, and what else the page's score sheet shows."""

    unsaved: list[str | None] = Field(description="Rounds with changes that aren't saved; null is the next round.")
    removed: list[RoundOut] = Field(description="Each with the number that it had.")
    tied: bool = Field(description="Whether only a tie at the top keeps it from ending.")
    earlier_win: EarlierWin | None = Field(description="Where a correction has ended it before its last round.")
    provisional: list[ProvisionalOut] = Field(description="The latest round's first.")


def full_deck_names(players: Sequence[NewPlayer], known: Sequence[str]) -> list[str | None]:
    decks = iter(resolve_decks([player.deck for player in players if player.deck is not None], known))
    return [None if player.deck is None else next(decks) for player in players]


def game_out(saved: SavedGame) -> GameOut:
    return _game_out(saved, [_round_out(number, played) for number, played in enumerate(saved.rounds, 1)])


def game_json(saved: SavedGame) -> str:
    """`game_out` as JSON. Writing a long game's rounds anew would be most of the work of adding one."""
    rounds = ",".join([_round_json(number, played) for number, played in enumerate(saved.rounds, 1)])
    return f'{_game_out(saved, []).model_dump_json(exclude={"rounds"}).removesuffix("}")},"rounds":[{rounds}]}}'


def sheet_out(saved: SavedGame) -> SheetOut:
    earlier = saved.game.earlier_win()
    return SheetOut(
        **dict(game_out(saved)),
        unsaved=list(saved.unsaved),
        removed=[_round_out(each.number, each.round) for each in saved.removed],
        tied=saved.game.is_tied,
        earlier_win=EarlierWin(round=earlier[0], winner=earlier[1].name) if earlier else None,
        provisional=list(_provisional(saved)),
    )


def _provisional(saved: SavedGame) -> Iterator[ProvisionalOut]:
    contending = {saved.members[seat].id for team in saved.game.contenders for seat in team.seats}
    for number, played in reversed(list(enumerate(saved.rounds, 1))):
        for player, part in played.provisional:
            score, estimate = played.scores[player], played.estimates[player][part]
            least, most = played.points_range(player)
            yield ProvisionalOut(
                **vars(estimate) | {"cards": getattr(score, part)},
                round=played.id,
                number=number,
                player=player,
                part=part,
                decides=player in contending and least < most,
            )


def _game_out(saved: SavedGame, rounds: list[RoundOut]) -> GameOut:
    game = saved.game
    teams = game.teams if any(member.team for member in saved.members) else ()
    doubted = {player for number in game.ranges for player, _ in saved.rounds[number - 1].provisional}

    def total_range(*seats: int) -> Range | None:
        least, most = map(sum, zip(*(game.total_ranges[seat] for seat in seats), strict=True))
        return (least, most) if any(saved.members[seat].id in doubted for seat in seats) else None

    return GameOut(
        id=saved.id,
        started_at=saved.started_at,
        preset=saved.preset,
        target=saved.target,
        rules=saved.rules,
        sample=saved.sample,
        revision=saved.revision,
        players=[
            PlayerOut(
                **vars(member),
                total=game.totals[seat],
                total_range=total_range(seat),
                next_blitz_pile=game.players[seat].blitz_pile,
            )
            for seat, member in enumerate(saved.members)
        ],
        teams=[
            TeamOut(
                name=team.name,
                players=[game.players[seat].name for seat in team.seats],
                total=team.total(game.totals),
                total_range=total_range(*team.seats),
            )
            for team in teams
        ],
        rounds=rounds,
        winner=winner.name if (winner := game.winner) else None,
        undecided=bool(game.contenders),
    )


@lru_cache(CACHED_ROUNDS)
def _round_json(number: int, saved: SavedRound) -> str:
    return _round_out(number, saved).model_dump_json()


@lru_cache(CACHED_ROUNDS)
def _round_out(number: int, saved: SavedRound) -> RoundOut:
    ranges = {
        player: RangesOut(
            **{part: range_of(saved.scores[player], part, saved.estimates[player]) for part in PARTS},
            points=saved.points_range(player),
        )
        for player, _ in saved.provisional
    }
    scores = [
        ScoreOut(
            **vars(score),
            points=score.points,
            points_only=score.typed_points is not None,
            blitz_pile=saved.blitz_piles[player],
            provisional=player in ranges,
            ranges=ranges.get(player),
        )
        for player, score in saved.scores.items()
    ]
    return RoundOut(
        id=saved.id, number=number, saved_at=saved.saved_at, revision=saved.revision, photos=saved.photos, scores=scores
    )
