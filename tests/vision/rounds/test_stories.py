"""What follows from the rules, in Anna's row at the bottom. Ben's lies still at the top."""

import pytest

from blitzcam.vision.rounds.play import read_play

from .scripted import PLOW, PUMP, Table, piles

A, B, C = (-120, 0), (0, 20), (120, -10)
POST, SECOND_POST, THIRD_POST, BLITZ, WOOD = ((80 * x - 160, 300) for x in range(5))
SEATS = {"Anna": "bottom", "Ben": "top"}


def dealt(blitz="b9"):
    """With no `blitz`, Anna holds that pile out of view."""
    table = Table()
    for at, card in zip((POST, SECOND_POST, THIRD_POST, BLITZ), ["r1", "g8", "y6", blitz], strict=True):
        if card:
            table.lay(at, card)
    for x, card in enumerate(["g9", "y8", "b7", "r10"]):
        table.lay((80 * x - 120, -300), card)
    table.wait(2)
    return table


def move(table, card, source, target, uncovering=None):
    table.wait(1.5)
    if uncovering:
        table.show(source, uncovering)
    else:
        table.take(source)
    table.wait(0.3)
    table.show(target, card)


def turn(table, cards, at=WOOD):
    for card in cards.split():
        table.wait(1)
        table.show(at, card)


def begun():
    """One card has left the Blitz Pile, and a red 2 lies on it."""
    table = dealt()
    move(table, "r1", POST, A)
    move(table, "b9", BLITZ, POST, uncovering="r2")
    turn(table, "g4 b6 y10")
    return table


def watched(table):
    [scored] = table.rounds("watch", seats=SEATS)
    return scored


def annas(table):
    anna = watched(table).players[0]
    return anna.centre, anna.blitz_left


def test_a_blitz_pile_loses_cards_to_a_gap_to_the_centre_and_to_a_post_pile():
    table = begun()
    move(table, "r2", BLITZ, A, uncovering="b7")
    move(table, "b7", BLITZ, SECOND_POST, uncovering="y3")
    assert annas(table) == (2, 7)


def test_a_card_that_is_put_back_has_not_left():
    table = begun()
    turn(table, "g5 r2", BLITZ)
    assert annas(table) == (1, 9)


def test_a_top_that_was_misread_is_the_card_that_turned_up_in_its_place():
    table = dealt()
    move(table, "r1", POST, A)
    move(table, "b9", BLITZ, POST, uncovering="r7")
    turn(table, "g4 b6 y10")
    move(table, "r2", BLITZ, A, uncovering="y3")
    assert annas(table) == (2, 8)


@pytest.mark.parametrize("wait_s", [0, 2], ids=["briskly", "by a child"])
def test_cards_that_are_counted_out_face_up_have_not_left(wait_s):
    table = dealt(blitz=None)
    for card in ("y2", "g7", "b3", "r5", "b9"):
        table.wait(wait_s)
        turn(table, card, BLITZ)
    table.wait(2)
    move(table, "r1", POST, A)
    move(table, "b9", BLITZ, POST, uncovering="r5")
    turn(table, "g4 b6 y10")
    assert annas(table) == (1, 9)


def test_a_card_that_goes_long_after_the_deal_has_left_though_nobody_has_played_a_1_yet():
    table = dealt(blitz="y3")
    table.wait(3)
    table.show(BLITZ, "b9")
    table.wait(3)
    move(table, "r1", POST, A)
    move(table, "b9", BLITZ, POST, uncovering="r5")
    turn(table, "g4 b6 y10")
    assert annas(table) == (1, 8)


def test_a_blitz_pile_out_of_view_is_counted_by_the_gaps_that_it_fills():
    table = dealt(blitz=None)
    for played, filling in [("r1", "r2"), ("r2", "r3"), ("r3", "b9")]:
        move(table, played, POST, A)
        turn(table, filling, POST)
        turn(table, f"g{played[1]} y{played[1]}")
    observed = watched(table).observed
    played = read_play(observed.centre, [], observed.view, None, ())
    [pile] = [pile for pile, seat in zip(played.blitz_piles, played.seats, strict=True) if seat.shoulder[1] > 400]
    assert (pile.spot, pile.taken.argmax()) == (None, 3)


@pytest.mark.parametrize(("annas_pass", "bens_pass", "player"), [("b5 y1", "g2 b8", "Anna"), ("b5 b8", "g2 y1", "Ben")])
def test_an_unseen_card_came_off_the_wood_pile_on_which_it_was_due(annas_pass, bens_pass, player):
    table, bens_wood = begun(), (200, -300)
    rest = [("r6", "y5"), ("g7", "r4"), ("y9", "b3"), ("b5", "g2")]
    for hers, his in [*zip(annas_pass.split(), bens_pass.split(), strict=True), *rest]:
        turn(table, hers)
        table.show(bens_wood, his)
    table.wait(1.5)
    table.show(WOOD, "b10", since=table.time - 0.9)
    table.show(bens_wood, "g10", since=table.time - 0.9)
    table.show(B, "y1")
    assert watched(table).plays[-1].player == player


def test_a_misplay_that_stays_is_the_card_of_the_row_that_lost_it():
    table = dealt(blitz="g2")
    move(table, "r1", POST, A)
    move(table, "g2", BLITZ, A, uncovering="y3")
    table.play(A, "r3 r4")
    assert [play.player for play in watched(table).plays] == ["Anna", "Anna", "Ben", "Ben"]


def test_a_ten_that_is_turned_over_names_the_deck_at_its_seat():
    table = dealt(blitz="y10")
    move(table, "r1", POST, B)
    table.play(A, " ".join(f"y{number}" for number in range(1, 10)))
    move(table, "y10", BLITZ, A, uncovering="b2")
    table.play(A, PLOW, arm=None)
    [scored] = table.rounds("follow", players={"Anna": PLOW, "Ben": PUMP})
    assert {name: round(degrees / 180) % 2 for name, degrees in scored.seats.items()} == {"Anna": 0, "Ben": 1}


def test_finished_piles_that_are_taken_away_end_no_play():
    table = Table()
    for at, colour in ((A, "r"), (B, "b")):
        table.play(at, " ".join(f"{colour}{number}" for number in range(1, 10)))
        table.wait(1)
        table.take(at)
    table.play(A, "g1 g2 g3 g4")
    assert piles(watched(table)) == ["b10", "g4", "r10"]


def test_a_top_that_changed_under_a_hand_is_another_card_once_it_reads_as_one():
    table = begun()
    table.wait(1.5)
    table.show(BLITZ, "r2|r7", changed=0.5, visibility=0.5)
    table.wait(0.2)
    table.show(BLITZ, "r7", changed=0)
    table.wait(0.2)
    table.show(A, "r2")
    move(table, "r7", BLITZ, SECOND_POST, uncovering="y3")
    move(table, "y3", BLITZ, THIRD_POST, uncovering="b1")
    [pile] = [pile for pile in watched(table).observed.centre.others if pile.spot.at == BLITZ]
    assert [top.belief.argmax() % 10 + 1 for top in pile.tops] == [9, 2, 7, 3, 1]


def test_a_row_that_is_first_seen_as_the_play_begins_holds_the_cards_that_were_dealt():
    table = Table()
    for x, card in enumerate(["g9", "y8", "b7", "r10"]):
        table.lay((80 * x - 120, -300), card)
    table.lay(SECOND_POST, "g8")
    table.lay(THIRD_POST, "y6")
    table.play(B, "g1")
    for at, card in ((POST, "r1"), (BLITZ, "b9")):
        table.wait(0.8)
        table.show(at, card)
    move(table, "r1", POST, A)
    move(table, "b9", BLITZ, POST, uncovering="r2")
    turn(table, "g4 b6 y10")
    scored = watched(table)
    assert (scored.players[0].blitz_left, [q for q in scored.questions if q.players == ("Anna",)]) == (9, [])


def test_blitz_is_noticed_as_soon_as_the_hand_leaves_the_last_card():
    table = begun()
    table.play(B, "g1 g2 g3 g4 g5")
    move(table, "r2", BLITZ, A, uncovering="b7")
    table.wait(1.5)
    table.take(BLITZ)
    table.wait(1.3)
    table.show(SECOND_POST, "b7")
    follower, _ = table.followed("follow", after_s=0.8, seats=SEATS, blitz_piles=dict.fromkeys(SEATS, 3))
    assert follower.phase == "blitz"
