"""A game: rounds added up until someone wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from blitzcam.game.errors import RulesError
from blitzcam.game.names import name_key
from blitzcam.game.players import Player, check_players
from blitzcam.game.rounds import PlayerScore, check_score
from blitzcam.game.words import listed

HIGHEST_TARGET_POINTS = 10_000


@dataclass(frozen=True)
class Preset:
    name: str
    target: int


DUTCH_BLITZ = Preset("dutch-blitz", 75)
LIGRETTO = Preset("ligretto", 99)
PRESETS = {preset.name: preset for preset in (DUTCH_BLITZ, LIGRETTO)}


@dataclass(frozen=True)
class Game:
    """Always within the rules: making one that isn't raises RulesError."""

    players: tuple[Player, ...]
    target: int = DUTCH_BLITZ.target
    rounds: tuple[tuple[PlayerScore, ...], ...] = ()
    """Each round's scores are put in the order of `players`, with their names and decks."""

    def __post_init__(self) -> None:
        check_players(self.players)
        if type(self.target) is not int or not 1 <= self.target <= HIGHEST_TARGET_POINTS:
            raise RulesError(f"The target is a whole number from 1 to {HIGHEST_TARGET_POINTS}, not {self.target!r}.")
        object.__setattr__(self, "rounds", tuple(self._seated(scores) for scores in self.rounds))

    @property
    def totals(self) -> tuple[int, ...]:
        """In the order of `players`."""
        return tuple(sum(scores[seat].points for scores in self.rounds) for seat in range(len(self.players)))

    @property
    def winner(self) -> Player | None:
        """The sole leader at or past the target. A tie at the top goes on for another round."""
        totals = self.totals
        best = max(totals)
        if best < self.target or totals.count(best) > 1:
            return None
        return self.players[totals.index(best)]

    def with_round(self, scores: Sequence[PlayerScore]) -> "Game":
        if winner := self.winner:
            raise RulesError(f"The game is over: {winner.name} has won.")
        return replace(self, rounds=(*self.rounds, tuple(scores)))

    def _seated(self, scores: Sequence[PlayerScore]) -> tuple[PlayerScore, ...]:
        seats = {name_key(player.name): player for player in self.players}
        scored: dict[Player, PlayerScore] = {}
        for score in scores:
            player = seats.get(name_key(score.name))
            if player is None:
                names = listed(player.name for player in self.players)
                raise RulesError(f"No player is called {score.name!r}. The players are {names}.")
            if player in scored:
                raise RulesError(f"{player.name} has two scores in one round.")
            scored[player] = replace(score, name=player.name, deck=player.deck)
            check_score(scored[player])
        if missing := [player.name for player in self.players if player not in scored]:
            raise RulesError(f"The round has no score for {listed(missing)}.")
        return tuple(scored[player] for player in self.players)
