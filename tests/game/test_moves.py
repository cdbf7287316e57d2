from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from blitzcam.game.moves import BLITZ, FACES, STOCK, WOOD, CentrePile, Face, Move, Place, Row, TableState

COLOURS = {"r": "red", "b": "blue", "g": "green", "y": "yellow"}


def faces(text):
    return tuple(Face(COLOURS[word[0]], int(word[1:])) for word in text.split())


def table(blitz="g9 g10", posts=("b9", "b10", "r9"), stock="", wood="", centre=()):
    row = Row(faces(blitz), tuple(map(faces, posts)), faces(stock), faces(wood))
    return TableState((row, Row(faces("r10"), (), ())), tuple(CentrePile(COLOURS[c], (1,) * n) for c, n in centre))


def post(pile):
    return Place("post", pile)


def dutch(pile):
    return Place("dutch", pile)


@pytest.mark.parametrize(
    ("state", "moves"),
    [
        (table(blitz="g9 r1", centre=[("r", 1)]), [(BLITZ, dutch(1), 1)]),
        (
            table(blitz="r3 r2", centre=[("r", 1), ("b", 1), ("r", 2), ("r", 1)]),
            [(BLITZ, dutch(0), 1), (BLITZ, dutch(3), 1)],
        ),
        (table(blitz="y5", posts=("r6", "g6", "b7")), [(BLITZ, post(0), 1), (post(1), post(2), 1)]),
        (table(posts=("r6 y5 b4", "g7", "g5")), [(post(0), post(2), 1), (post(0), post(1), 3)]),
        (table(posts=("", "b3"), wood="b7"), [(BLITZ, post(0), 1), (WOOD, STOCK, 1)]),
        (table(blitz="b5", stock="r2 r3 r4 r5"), [(STOCK, WOOD, 3), (STOCK, STOCK, 1)]),
        (table(blitz="b5", stock="r2", wood="r3"), [(STOCK, WOOD, 1)]),
        (replace(table(blitz="y5", posts=("r6", "")), game="ligretto"), [(BLITZ, post(1), 1)]),
        (table(blitz="", wood="r1"), []),
    ],
)
def test_the_legal_moves(state, moves):
    assert state.legal_moves(0) == [Move(0, *move) for move in moves]


def test_the_wood_pile_comes_round_in_the_same_order_until_a_card_goes_to_the_bottom():
    state, tops = table(blitz="b5", stock="r2 r3 r4 r5 r6 r7 r8"), []
    for _ in range(8):
        state = state.after(state.legal_moves(0)[0])
        tops += state.rows[0].wood[-1:]
    assert tuple(tops) == faces("r6 r3 r2") * 2
    assert state.after(Move(0, STOCK, STOCK)).after(Move(0, STOCK, WOOD, 3)).rows[0].wood == faces("r7 r6 r5")


def test_a_misplay_counts_for_its_owner_and_the_pile_goes_on():
    state = table(blitz="g9 b3", centre=[("r", 2)]).after(Move(0, BLITZ, dutch(0)))
    assert (state.centre_cards(0), state.centre_cards(1), state.centre[0].wanted) == (1, 2, Face("red", 4))


@pytest.mark.parametrize("seed", range(3))
def test_no_card_is_lost_on_the_way_to_blitz(seed):
    rng = Random(seed)
    decks = [tuple(rng.sample(FACES, len(FACES))) for _ in range(4)]
    state = TableState(tuple(Row(deck[:10], tuple(zip(deck[10:13])), deck[13:]) for deck in decks))
    while not state.is_over:
        state = state.after(rng.choice(state.legal_moves(rng.randrange(4)) or state.legal_moves(0)))
    for seat, row in enumerate(state.rows):
        played = [Face(p.colour, i + 1) for p in state.centre for i, owner in enumerate(p.owners) if owner == seat]
        assert Counter([*played, *row.blitz, *row.stock, *row.wood, *sum(row.posts, ())]) == Counter(FACES)
