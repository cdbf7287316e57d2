"""The tracker's own events for rendered films, as lines of the journal with three decimals."""

import lzma
from pathlib import Path

import pytest

from blitzcam.datasets.video.simulation.grading import follow_events
from blitzcam.video.journal import from_line
from blitzcam.video.setup import Setup


def followed(film, mode, **told):
    lines = lzma.decompress(Path(__file__).with_name(f"{film}.events.xz").read_bytes()).decode().splitlines()
    [only] = follow_events(Setup(mode, **told), map(from_line, lines))
    return only


@pytest.mark.parametrize("mode", ["count", "follow"])
def test_a_sorting_from_a_heap_in_the_hand(mode):
    final = followed("sort-above-1000", mode).final
    assert final.backs == {"green-pump": 10, "blue-plow": 14, "red-carriage": 12, "yellow-pail": 8}
    assert [warning.code for warning in final.warnings if warning.needs_review] == ["one-witness"]


def test_a_stack_that_its_owner_lays_down_in_view_is_no_more_cards_and_ends_the_sorting():
    """The last stack is picked up at 16 s, and the film goes on until 25 s."""
    final = followed("laptop-1000", "count").final
    assert (final.backs, final.ended_at < 20) == ({"yellow-pail": 1, "blue-plow": 5, "green-pump": 4}, True)


def test_a_whole_round_with_nothing_told():
    round_ = followed("round-1011", "follow")
    expected = {"yellow-carriage": (6, 7), "red-plow": (9, 0), "blue-pump": (5, 9), "green-pail": (3, 7)}
    for scored in (round_.at_blitz, round_.final):
        assert {player.name: (player.centre, player.blitz_left) for player in scored.players} == expected
    assert 30.4 < round_.noticed_at < 32.4


def test_a_gap_that_passed_for_an_empty_blitz_pile_is_filled_as_another_player_ends_the_round():
    left = {"green-pump": 2, "red-carriage": 1, "yellow-pail": 1, "blue-plow": 0}
    told = {"players": {deck: deck for deck in left}, "blitz_piles": dict.fromkeys(left, 3)}
    final = followed("short-round-1223", "follow", **told).final
    assert {player.name: player.blitz_left for player in final.players} == left
