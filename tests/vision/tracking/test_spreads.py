import numpy as np
import pytest

from blitzcam import Card, Doubt, Table
from blitzcam.vision.geometry.quads import CARD_QUAD
from blitzcam.vision.tracking.spreads import stacks_in


def row(kinds, y=100, step=0.5):
    """A letter is a back of that deck, and a number a red face. `step` is in card widths."""
    for place, kind in enumerate(kinds):
        at = 100 + round(60 * step * place), y
        corners = tuple(map(tuple, (CARD_QUAD * 60 + np.array(at)).round().astype(int).tolist()))
        what = ("back", None, None, kind) if isinstance(kind, str) else ("face", "red", kind, None)
        yield Card(at, corners, *what, 0.99)


def read(*rows, warnings=(), chance=1.0):
    table = Table("", (1920, 1080), tuple(card for each in rows for card in each), (), warnings, chance)
    return [(each.deck, each.cards, each.fewer, each.more, each.is_slid_out) for each in stacks_in(table, 2)]


@pytest.mark.parametrize(
    "lying",
    [[], list(row("aaaa", step=0.1)), list(row([9, 8, 7, 6])), list(row([2, 9, 4])), list(row("ababbaba", step=0.1))],
    ids=["nothing", "an untidy stack", "a Post Pile", "a Wood Pile", "a heap"],
)
def test_what_lies_on_a_table_anyway_is_no_slid_out_stack(lying):
    assert read(lying) == []


def test_each_stack_is_its_players_and_has_its_own_doubts():
    rows = row("aaaaab"), row([1, 3, 1, 2, "b"], 300), row([2, 1, 5, 1], 500), row("b", 700)
    assert read(*rows, warnings=(Doubt("unsure-card", "", cards=(12,), risks=(0.4,)),)) == [
        ("a", 6, 1, 0, True),
        ("b", 5, 0, 0, True),
        (None, 4, 1, 0, True),
        ("b", 1, 0, 0, False),
    ]


@pytest.mark.parametrize(("chance", "doubted"), [(0.85, (0, 0)), (0.6, (2, 0)), (0.1, (2, 1))])
def test_a_doubt_about_the_whole_picture_falls_on_the_longest_stack_first(chance, doubted):
    stacks = read(row("a" * 8), row("bbb", 300), warnings=(Doubt("maybe-missed", ""),), chance=chance)
    assert [(fewer, more) for _, _, fewer, more, _ in stacks] == [(cards, cards) for cards in doubted]


def test_each_thin_strip_of_a_back_may_hide_another():
    assert read(row("aaaaa", step=0.3), row([2, 1, 5, 1], 300, step=0.3)) == [
        ("a", 5, 0, 4, True),
        (None, 4, 0, 0, True),
    ]


def test_a_mixed_spread_is_counted_by_deck():
    assert read(row("abab"), row("bba", 300), row("a", 500)) == [("a", 4, 0, 0, True), ("b", 4, 0, 0, True)]


def test_a_stack_that_is_slid_out_until_its_cards_part_is_still_one():
    assert read(row("aaaaa", step=1.03)) == [("a", 5, 0, 0, True)]
