"""Head starts that even out a game, from how each player has scored before."""

from collections.abc import Sequence
from statistics import fmean

from blitzcam.game.games import Game
from blitzcam.game.rules import LARGEST_HEAD_START_POINTS

FEWEST_KNOWN_ROUNDS = 3
"""One or two rounds say as much about the shuffle as about the player, so the table's average makes up the rest."""
LARGEST_SHARE_OF_TARGET = 2 / 3
"""Whoever is given a head start should still have a game to play."""


def head_starts(game: Game, earlier_points: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """By seat, what lets every team expect to finish level, counting the rounds that the game has already."""
    if not any(earlier_points):
        return (0,) * len(game.players)
    average = fmean(fmean(points) for points in earlier_points if points)
    means = [fmean([*points, *[average] * (FEWEST_KNOWN_ROUNDS - len(points))]) for points in earlier_points]
    scored = [total - player.head_start for total, player in zip(game.totals, game.players, strict=True)]
    races = {team: (team.total(scored), sum(means[seat] for seat in team.seats)) for team in game.teams}
    if game.rules.rounds:
        rounds_left, most = float(game.rules.rounds - len(game.rounds)), float(LARGEST_HEAD_START_POINTS)
    else:
        rounds_left = min((game.target - total) / max(mean, 1) for total, mean in races.values())
        most = min(LARGEST_HEAD_START_POINTS, game.target * LARGEST_SHARE_OF_TARGET)
    expected = {team: total + mean * max(rounds_left, 0) for team, (total, mean) in races.items()}
    best = max(expected.values())
    # All shrink alike, so that the weakest still gets the most.
    share = most / max(best - min(expected.values()), most)
    by_seat = {
        seat: round((best - total) * share / len(team.seats)) for team, total in expected.items() for seat in team.seats
    }
    return tuple(by_seat[seat] for seat in range(len(game.players)))
