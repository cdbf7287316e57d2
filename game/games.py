"""A game: rounds added up until someone wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from blitzcam.game.errors import RulesError
from blitzcam.game.estimates import Range
from blitzcam.game.names import name_key
from blitzcam.game.players import Player, check_players
from blitzcam.game.rounds import PlayerScore, check_score
from blitzcam.game.rules import PRINTED_RULES, Rules, check_whole_number
from blitzcam.game.teams import Team, teams_of
from blitzcam.game.words import listed

HIGHEST_TARGET_POINTS = 10_000
"""Far past any real game. It catches a slip of the finger."""


@dataclass(frozen=True)
class Preset:
    name: str
    target: int


DUTCH_BLITZ = Preset("dutch-blitz", 75)
PRESETS = {preset.name: preset for preset in (DUTCH_BLITZ, Preset("ligretto", 99))}


@dataclass(frozen=True)
class Game:
    """Making one that can't be played raises RulesError."""

    players: tuple[Player, ...]
    target: int = DUTCH_BLITZ.target
    rounds: tuple[tuple[int, ...], ...] = ()
    """The points of each round, in the order of `players`."""
    rules: Rules = PRINTED_RULES
    left_after: Mapping[int, int] = field(default_factory=dict)
    """By seat, the number of the last round of each player who has left."""
    ranges: Mapping[int, tuple[Range, ...]] = field(default_factory=dict)
    """By number, for the rounds that have provisional points: where each player's may lie."""

    def __post_init__(self) -> None:
        check_players(self.players)
        check_whole_number("The target", self.target, 1, HIGHEST_TARGET_POINTS)
        self.rules.check()
        if len(self.teams) == 1:
            raise RulesError(f"Everyone is on the team {self.teams[0].name}. A game needs at least two.")

    @cached_property
    def teams(self) -> tuple[Team, ...]:
        return teams_of(self.players)

    @cached_property
    def totals(self) -> tuple[int, ...]:
        """In the order of `players`, with their head starts."""
        return tuple(map(sum, zip((player.head_start for player in self.players), *self.rounds, strict=True)))

    @cached_property
    def total_ranges(self) -> tuple[Range, ...]:
        return self._total_ranges(len(self.rounds), self.totals)

    @property
    def winner(self) -> Team | None:
        """The sole leader once the game has run its length, unless a provisional number could change that.

        A tie at the top goes on for another round.
        """
        return self._winner(len(self.rounds), self.totals)

    @property
    def contenders(self) -> list[Team]:
        """Where the totals end the game or tie it, the teams whose provisional points could change how."""
        return self._contenders(len(self.rounds), self.totals)

    @property
    def is_tied(self) -> bool:
        return len(self._leaders_at_the_end(len(self.rounds), self.totals)) > 1

    def standing(self, team: Team) -> tuple[bool, int]:
        """Greater for a team that is ahead. Whoever left before the last round is behind all who played on."""
        return self._plays_on(team, len(self.rounds)), team.total(self.totals)

    def earlier_win(self) -> tuple[int, Team] | None:
        """The round before the last that already had a winner, which only a later correction can bring about."""
        columns = zip((player.head_start for player in self.players), *self.rounds[:-1], strict=True)
        races = [list(accumulate(points)) for points in columns]
        if not self._has_run_its_length(
            len(self.rounds) - 1, max(team.total(list(map(max, races))) for team in self.teams)
        ):
            return None
        for number, totals in enumerate(zip(*races, strict=True)):
            if winner := self._winner(number, totals):
                return number, winner
        return None

    def next_round(self, scores: Sequence[PlayerScore], away: Sequence[Player] = ()) -> tuple[PlayerScore, ...]:
        """The scores of all who aren't `away`, in their order and under the game's rules, or else RulesError."""
        if winner := self.winner:
            raise RulesError(f"The game is over: {winner.name} has won.")
        seats = {name_key(player.name): player for player in self.players}
        scored: dict[Player, PlayerScore] = {}
        for score in scores:
            player = seats.get(name_key(score.name))
            if player is None:
                names = listed(player.name for player in self.players)
                raise RulesError(f"No player is called {score.name!r}. The players are {names}.")
            if player in away:
                raise RulesError(f"{player.name} is not playing this round.")
            if player in scored:
                raise RulesError(f"{player.name} has two scores in one round.")
            scored[player] = replace(
                score, name=player.name, deck=player.deck, rules=self.rules, never_negative=player.never_negative
            )
            check_score(scored[player], player.blitz_pile)
        playing = [player for player in self.players if player not in away]
        if missing := [player.name for player in playing if player not in scored]:
            raise RulesError(f"The round has no score for {listed(missing)}.")
        return tuple(scored[player] for player in playing)

    def _winner(self, played: int, totals: Sequence[int]) -> Team | None:
        leaders = self._leaders_at_the_end(played, totals)
        return leaders[0] if len(leaders) == 1 and not self._contenders(played, totals) else None

    def _contenders(self, played: int, totals: Sequence[int]) -> list[Team]:
        if not (self.ranges and self._leaders_at_the_end(played, totals)):
            return []
        least, most = zip(*self._total_ranges(played, totals), strict=True)
        teams = [team for team in self.teams if self._plays_on(team, played)]
        best_assured = max(team.total(least) for team in teams)
        able = [
            team
            for team in teams
            if team.total(most) >= best_assured and self._has_run_its_length(played, team.total(most))
        ]
        if len(able) == 1 and self._has_run_its_length(played, able[0].total(least)):
            return []
        return [team for team in able if team.total(least) < team.total(most)]

    def _total_ranges(self, played: int, totals: Sequence[int]) -> tuple[Range, ...]:
        rounds = [(self.rounds[number - 1], ranges) for number, ranges in self.ranges.items() if number <= played]

        def bound(seat: int, end: int) -> int:
            return totals[seat] + sum(ranges[seat][end] - points[seat] for points, ranges in rounds)

        return tuple((bound(seat, 0), bound(seat, 1)) for seat in range(len(totals)))

    def _leaders_at_the_end(self, played: int, totals: Sequence[int]) -> list[Team]:
        """None while the game has further to go. Whoever has left is out once the others have played on."""
        teams = [team for team in self.teams if self._plays_on(team, played)]
        best = max((team.total(totals) for team in teams), default=0)
        return [team for team in teams if team.total(totals) == best] if self._has_run_its_length(played, best) else []

    def _plays_on(self, team: Team, played: int) -> bool:
        return any(self.left_after.get(seat, played) >= played for seat in team.seats)

    def _has_run_its_length(self, played: int, best_total: int) -> bool:
        return played >= self.rules.rounds if self.rules.rounds else played > 0 and best_total >= self.target
