"""What holds for any players and any rounds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blitzcam.game.cards import STOCK_DECKS
from blitzcam.game.decks import new_deck_name, resolve_decks
from blitzcam.game.errors import DeckError, RulesError
from blitzcam.game.games import Game
from blitzcam.game.names import is_unprintable, name_fault, name_key, printable
from blitzcam.game.players import Player
from blitzcam.game.rounds import PlayerScore

ANY_TEXT = st.text(st.characters(exclude_categories=[]), max_size=70)
NAMES = st.text(min_size=1, max_size=8).filter(lambda name: not name_fault(name))


@st.composite
def games(draw):
    names = draw(st.lists(NAMES, min_size=2, max_size=12, unique_by=name_key))
    rounds = draw(st.lists(st.tuples(*[st.integers(-20, 40)] * len(names)), min_size=1, max_size=4))
    return Game(tuple(map(Player, names)), draw(st.integers(1, 60)), tuple(rounds))


@given(games(), st.randoms())
def test_no_order_of_seats_or_rounds_changes_the_winner(game, random):
    seats = random.sample(range(len(game.players)), len(game.players))
    rounds = [tuple(points[seat] for seat in seats) for points in random.sample(game.rounds, len(game.rounds))]
    other = Game(tuple(game.players[seat] for seat in seats), game.target, tuple(rounds))
    assert (other.winner and other.winner.name) == (game.winner and game.winner.name)
    assert other.totals == tuple(game.totals[seat] for seat in seats)


@given(games())
def test_the_earlier_win_is_the_first_shorter_game_with_a_winner(game):
    shorter = [Game(game.players, game.target, game.rounds[:number]) for number in range(len(game.rounds))]
    assert game.earlier_win() == next(((len(each.rounds), each.winner) for each in shorter if each.winner), None)


@given(games())
def test_a_game_goes_on_until_one_player_leads_at_the_target(game):
    second, best = sorted(game.totals)[-2:]
    blank = [PlayerScore(player.name, None, 0, 0) for player in game.players]
    if best >= game.target and best > second:
        assert game.totals[game.winner.seats[0]] == best
        with pytest.raises(RulesError, match="over"):
            game.next_round(blank)
    else:
        assert (game.winner, {score.points for score in game.next_round(blank)}) == (None, {0})


@given(ANY_TEXT)
def test_any_text_prints_on_one_line(text):
    assert len(printable(text).splitlines()) <= 1
    assert not any(map(is_unprintable, printable(text)))


@given(NAMES, NAMES)
def test_spacing_does_not_make_another_player(first, last):
    with pytest.raises(RulesError, match="Two players"):
        Game((Player(f"{first} {last}"), Player(f" {first}   {last} ")))


@given(st.lists(st.sampled_from(STOCK_DECKS), unique=True), st.sampled_from([str.upper, str.title]), st.booleans())
def test_a_full_deck_name_means_that_deck_however_it_is_written(decks, case, spaced):
    typed = [case(deck.replace("-", " ") if spaced else deck) for deck in decks]
    assert resolve_decks(typed, STOCK_DECKS) == tuple(decks)


@given(ANY_TEXT | st.from_regex(r"(?i)(red|blue|plow|unknown|[ _-]){1,3}", fullmatch=True))
def test_a_taught_deck_can_be_named_and_hides_no_stock_deck(typed):
    try:
        known = (*STOCK_DECKS, new_deck_name(typed))
    except DeckError:
        return
    assert resolve_decks([*STOCK_DECKS, typed], known) == known
