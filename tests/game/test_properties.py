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
from blitzcam.game.rounds import PlayerScore, round_doubts, score_fault

ANY_TEXT = st.text(st.characters(exclude_categories=[]), max_size=70)
NAMES = st.text(min_size=1, max_size=8).filter(lambda name: not name_fault(name))
COUNTS = st.integers(0, 10).flatmap(lambda left: st.tuples(st.integers(0, 40 - left), st.just(left)))


@st.composite
def games(draw):
    names = draw(st.lists(NAMES, min_size=2, max_size=12, unique_by=name_key))
    one_round = st.tuples(*(COUNTS.map(lambda counts, name=name: PlayerScore(name, None, *counts)) for name in names))
    return Game(tuple(map(Player, names)), draw(st.integers(1, 60)), tuple(draw(st.lists(one_round, max_size=4))))


@given(games(), st.randoms())
def test_no_order_of_seats_scores_or_rounds_changes_the_result(game, random):
    def shuffled(things):
        return tuple(random.sample(things, len(things)))

    other = Game(shuffled(game.players), game.target, shuffled([shuffled(scores) for scores in game.rounds]))
    scores = [score for played in game.rounds for score in played]
    assert other.winner == game.winner
    for player, total in zip(other.players, other.totals, strict=True):
        assert total == sum(score.centre - 2 * score.blitz_left for score in scores if score.name == player.name)


@given(games())
def test_a_game_goes_on_until_one_player_leads_at_the_target(game):
    second, best = sorted(game.totals)[-2:]
    blank = [PlayerScore(player.name, None, 0, 0) for player in game.players]
    if best >= game.target and best > second:
        assert game.totals[game.players.index(game.winner)] == best
        with pytest.raises(RulesError, match="over"):
            game.with_round(blank)
    else:
        assert (game.winner, game.with_round(blank).totals) == (None, game.totals)


@given(st.lists(st.tuples(st.integers(-1, 42), st.integers(-1, 3)), min_size=2, max_size=4), st.integers(-1, 1))
def test_a_round_is_undoubted_only_if_it_is_possible_adds_up_and_has_one_blitz(counts, miscount):
    scores = [PlayerScore(str(seat), None, *each) for seat, each in enumerate(counts)]
    centres, lefts = zip(*counts, strict=True)
    usual = not miscount and lefts.count(0) == 1 and not any(map(score_fault, scores))
    assert (round_doubts(scores, sum(centres) + miscount) == ()) == usual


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
