"""House rules, teams, handicaps, and who can win."""

import pytest

from blitzcam.game.errors import RulesError
from blitzcam.game.games import Game
from blitzcam.game.handicap import head_starts
from blitzcam.game.pace import Pace, paces
from blitzcam.game.players import Player
from blitzcam.game.rules import PRINTED_RULES, Rules

SOLO = (Player("Anna"), Player("Ben"), Player("Cor"))
TEAMS = (Player("Anna", team="North"), Player("Ben", team="NORTH"), Player("Cor"))


@pytest.mark.parametrize(
    ("rules", "counts", "points"),
    [
        (PRINTED_RULES, (17, 3), 11),
        (PRINTED_RULES, (17, 0), 17),
        (Rules(5, 1), (17, 3), 14),
        (Rules(5, 1), (17, 0), 22),
    ],
)
def test_points(rules, counts, points):
    assert rules.points(*counts) == points


@pytest.mark.parametrize(
    ("game", "winner", "tied"),
    [
        (Game((Player("Anna", head_start=20), *SOLO[1:]), 30, ((10, 25, 0),)), "Anna", False),
        (Game((Player("Anna", head_start=40), *SOLO[1:]), 30), None, False),
        (Game(SOLO, 30, ((40, 0, 0),), Rules(rounds=2)), None, False),
        (Game(SOLO, 30, ((-4, -9, -9), (1, 2, 3)), Rules(rounds=2)), "Anna", False),
        (Game(SOLO, 30, ((4, 4, 0),), Rules(rounds=1)), None, True),
        (Game(TEAMS, 30, ((16, 15, 30),)), "North", False),
        (Game(TEAMS, 30, ((15, 15, 31),)), "Cor", False),
        # Ben leaves in a tie, which then goes on without him.
        (Game(SOLO, 30, ((32, 32, 0),), left_after={1: 1}), None, True),
        (Game(SOLO, 30, ((32, 32, 0), (-1, 0, 5)), left_after={1: 1}), "Anna", False),
        (Game(SOLO, 30, ((32, 32, 0), (-9, 0, 5)), left_after={1: 1}), None, False),
        # A winner may go home, and a team plays on with whoever is left.
        (Game(SOLO, 30, ((3, 32, 0),), left_after={1: 1}), "Ben", False),
        (Game(TEAMS, 30, ((1, 25, 0), (5, 0, 5)), left_after={1: 1}), "North", False),
    ],
)
def test_who_wins(game, winner, tied):
    assert (game.winner and game.winner.name, game.is_tied) == (winner, tied)


@pytest.mark.parametrize(
    ("players", "cause"),
    [(TEAMS[:2], "Everyone is on the team North"), ((*TEAMS, Player("north")), "A player and a team")],
)
def test_teams_that_cannot_play(players, cause):
    with pytest.raises(RulesError, match=cause):
        Game(players)


@pytest.mark.parametrize(
    ("game", "means", "expected"),
    [
        (Game(SOLO), (15, 10, 12), (0, 25, 15)),
        (Game(SOLO), (15, -8, None), (0, 50, 25)),
        (Game(SOLO, rules=Rules(rounds=3)), (15, 10, 12), (0, 15, 9)),
        (Game(TEAMS), (6, 5, 15), (10, 10, 0)),
        (Game(SOLO), (None, None, None), (0, 0, 0)),
    ],
)
def test_a_handicap_lets_everyone_expect_the_same_total(game, means, expected):
    assert head_starts(game, [[] if mean is None else [mean] * 3 for mean in means]) == expected


def test_a_handicap_counts_a_newcomers_few_rounds_and_the_score_so_far():
    # The leader has played badly before, and the child has only these two rounds.
    rounds = ((20, 9, -7), (18, 11, -8))
    earlier = [[20, 18, *[0] * 4], [9, 11, *[14] * 4], [-7, -8]]
    leader, other, child = head_starts(Game(SOLO, rounds=rounds), earlier)
    assert (other, child) == (0, 50)
    assert 0 < leader < 10


def test_pace_and_runs():
    plays = [(30, "b"), (0, "a"), (4, "a"), (9, None), (12, "a"), (20, "b"), (25, "b")]
    assert paces(plays) == {"a": Pace(6, 2), "b": Pace(6, 3)}
    assert paces(plays[1:3]) == paces([]) == {}
