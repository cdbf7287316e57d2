from dataclasses import replace

import pytest

from blitzcam.game.errors import RulesError
from blitzcam.game.games import Game
from blitzcam.game.players import Player, player_called
from blitzcam.game.rounds import PlayerScore
from blitzcam.game.rules import Rules

PLAYERS = (Player("Anna", "green-pump"), Player("Ben", "blue-pump"), Player("Cor"))


def after(game, scores):
    return replace(game, rounds=(*game.rounds, tuple(score.points for score in game.next_round(scores))))


def round_of(*centres, names=("Anna", "Ben", "Cor")):
    return tuple(PlayerScore(name, None, centre, 0) for name, centre in zip(names, centres, strict=True))


@pytest.mark.parametrize(
    ("rounds", "winner"),
    [
        ([], None),
        ([(40, 0, 0), (34, 0, 0)], None),
        ([(40, 0, 0), (35, 0, 0)], "Anna"),
        ([(40, 40, 0), (35, 36, 0)], "Ben"),
        ([(40, 40, 39), (35, 35, 35)], None),
        ([(40, 40, 39), (35, 35, 35), (1, 1, 5)], "Cor"),
    ],
)
def test_the_sole_leader_at_the_target_wins(rounds, winner):
    game = Game(PLAYERS)
    for centres in rounds:
        game = after(game, round_of(*centres))
    assert (game.winner and game.winner.name) == winner


def test_a_finished_game_takes_no_round():
    game = after(Game(PLAYERS, 30), round_of(30, 1, 2))
    with pytest.raises(RulesError, match="Anna has won"):
        game.next_round(round_of(1, 1, 1))


def test_scores_go_to_players_by_name_in_any_order_and_case():
    game = after(Game(PLAYERS), round_of(3, 1, 2, names=("COR", "anna", "Ben")))
    assert game.totals == (1, 2, 3)
    assert Game(PLAYERS).next_round(round_of(3, 1, 2, names=("COR", "anna", "Ben")))[0].deck == "green-pump"


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        (round_of(1, 2, names=("Anna", "Ben")), "no score for Cor"),
        (round_of(1, 2, 3, names=("Anna", "Ben", "ben")), "Ben has two"),
        (round_of(1, 2, 3, names=("Anna", "Ben", "Dirk")), "Dirk"),
        (round_of(1, 2, 41), "not 41"),
    ],
)
def test_a_round_that_does_not_fit_the_game(scores, cause):
    with pytest.raises(RulesError, match=cause):
        Game(PLAYERS).next_round(scores)


@pytest.mark.parametrize(
    ("players", "target", "cause"),
    [
        (PLAYERS[:1], 75, "2 to 12"),
        (tuple(Player(str(seat)) for seat in range(13)), 75, "2 to 12"),
        ((*PLAYERS, Player("ANNA")), 75, "Two players"),
        ((*PLAYERS, Player("Dirk", "Green-Pump")), 75, "both have"),
        (PLAYERS, 0, "target"),
        (PLAYERS, 7.5, "target"),
    ],
)
def test_a_game_that_cannot_be_played(players, target, cause):
    with pytest.raises(RulesError, match=cause):
        Game(players, target)


@pytest.mark.parametrize("name", ["", "  ", "a\x1b[2J", "a\u202eb", "x" * 61, None])
def test_a_players_name_is_short_printable_text(name):
    with pytest.raises(RulesError, match="name"):
        Player(name)


def test_a_player_is_found_by_name_or_by_deck():
    assert [player_called(typed, PLAYERS).name for typed in ("cor", "blue", "GREEN-PUMP")] == ["Cor", "Ben", "Anna"]
    with pytest.raises(RulesError, match="Anna or Ben"):
        player_called("pump", PLAYERS)


@pytest.mark.parametrize(
    ("ranges", "winner", "contenders"),
    [
        ([(80, 80), (70, 70), (10, 30)], "Anna", []),
        ([(75, 82), (70, 74), (20, 20)], "Anna", []),
        ([(74, 80), (68, 74), (20, 20)], None, ["Anna"]),
        ([(80, 80), (70, 80), (10, 30)], None, ["Ben"]),
        ([(78, 82), (70, 78), (20, 77)], None, ["Anna", "Ben"]),
    ],
)
def test_a_game_is_won_only_when_no_provisional_number_could_change_that(ranges, winner, contenders):
    game = Game(PLAYERS, rounds=((80, 70, 20),), ranges={1: tuple(ranges)})
    assert (game.winner and game.winner.name, [team.name for team in game.contenders]) == (winner, contenders)
    played_on = replace(game, rounds=(*game.rounds, (0, 0, 0)))
    assert bool(played_on.earlier_win()) == bool(winner)


def test_a_fixed_number_of_rounds_and_teams_are_held_up_alike():
    players = tuple(replace(player, team=team) for player, team in zip(PLAYERS, "XYY", strict=True))
    game = Game(players, rounds=((10, 4, 4),), rules=Rules(rounds=1), ranges={1: ((10, 10), (3, 5), (4, 4))})
    assert game.winner.name == "X"
    assert [team.name for team in replace(game, ranges={1: ((10, 10), (3, 5), (3, 5))}).contenders] == ["Y"]
