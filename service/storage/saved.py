"""A game as it is kept: the rules' `Game`, with ids, revisions, and players who come and go."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.game.errors import RulesError
from blitzcam.game.estimates import Estimates, Part, Range, points_range
from blitzcam.game.games import Game
from blitzcam.game.pace import Pace
from blitzcam.game.players import FEWEST_PLAYERS, Player
from blitzcam.game.rounds import PlayerScore
from blitzcam.game.rules import LARGEST_BLITZ_PILE_CARDS, PRINTED_RULES, Rules

Status = Literal["playing", "sitting-out", "left"]


@dataclass(frozen=True)
class Member:
    """A player of one game. The id outlasts a change of name or deck."""

    id: str
    name: str
    deck: str | None
    status: Status = "playing"
    head_start: int = 0
    blitz_pile: int = BLITZ_PILE_SIZE
    team: str | None = None
    never_negative: bool = False

    @property
    def player(self) -> Player:
        return Player(self.name, self.deck, self.head_start, self.blitz_pile, self.team, self.never_negative)


@dataclass(frozen=True)
class SavedRound:
    id: str
    saved_at: str
    revision: int
    photos: int
    scores: Mapping[str, PlayerScore] = field(hash=False)
    """By member id, for those who played it."""
    points: tuple[int, ...] = field(hash=False)
    """In the order of the game's members. Whoever was away has 0."""
    paces: Mapping[str, Pace] = field(hash=False)
    """By member id, if the camera followed it."""
    blitz_piles: Mapping[str, int | None] = field(hash=False)
    """By member id, the cards that each was dealt. None in a round that an earlier release stored."""
    estimates: Estimates = field(hash=False)
    """By member id, if a camera gave the numbers."""

    @cached_property
    def provisional(self) -> list[tuple[str, Part]]:
        """Each such number's member id and part."""
        return [(key, part) for key, own in self.estimates.items() for part in own if own[part].is_provisional]

    def points_range(self, player: str) -> Range:
        return points_range(self.scores[player], self.estimates.get(player, {})) if player in self.scores else (0, 0)


@dataclass(frozen=True)
class RemovedRound:
    round: SavedRound
    number: int
    """The one that it had on the sheet."""
    removed_at: str


@dataclass(frozen=True)
class SavedGame:
    id: str
    started_at: str
    preset: str
    target: int
    sample: bool
    revision: int
    members: tuple[Member, ...]
    rounds: tuple[SavedRound, ...] = ()
    unsaved: tuple[str | None, ...] = ()
    """The rounds whose review has changes that aren't saved; None is the next round, and each that waits behind it."""
    rules: Rules = PRINTED_RULES
    removed: tuple[RemovedRound, ...] = ()
    rematch: str | None = None
    """The id of the game that Same players again started."""

    @cached_property
    def as_dealt(self) -> tuple[Member, ...]:
        """The members, with the Blitz Piles that the next round deals them."""
        if not self.rules.winner_extra:
            return self.members
        won = Counter(key for saved in self.rounds for key, score in saved.scores.items() if score.is_blitz)
        return tuple(
            replace(member, blitz_pile=min(member.blitz_pile + won[member.id], LARGEST_BLITZ_PILE_CARDS))
            for member in self.members
        )

    @cached_property
    def game(self) -> Game:
        return Game(
            tuple(member.player for member in self.as_dealt),
            self.target,
            tuple([saved.points for saved in self.rounds]),
            self.rules,
            {seat: self._last_round(member) for seat, member in enumerate(self.members) if member.status == "left"},
            {
                number: tuple(saved.points_range(member.id) for member in self.members)
                for number, saved in enumerate(self.rounds, 1)
                if saved.provisional
            },
        )

    @property
    def playing(self) -> tuple[Member, ...]:
        return tuple(member for member in self.as_dealt if member.status == "playing")

    def checked(self) -> "SavedGame":
        """Itself, or RulesError if these players can't play a round by these rules."""
        _ = self.game
        if len(self.playing) < FEWEST_PLAYERS:
            raise RulesError(f"At least {FEWEST_PLAYERS} players must be playing.")
        return self

    def next_round(self, scores: Sequence[PlayerScore]) -> dict[str, PlayerScore]:
        """The scores by member id, or RulesError if they can't be the next round."""
        away = [member.player for member in self.as_dealt if member.status != "playing"]
        return dict(zip((member.id for member in self.playing), self.game.next_round(scores, away), strict=True))

    def _last_round(self, member: Member) -> int:
        return max((number for number, saved in enumerate(self.rounds, 1) if member.id in saved.scores), default=0)
