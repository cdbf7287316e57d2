import math

import pytest

from blitzcam.vision.rounds.history import History
from blitzcam.vision.tracking.events import CameraLost, Showed

from .scripted import PUMP, Table, belief, flags, piles

A, B, C = (-120, 0), (0, 20), (120, -10)
SEATS = {"Anna": "bottom", "Ben": "top"}


def watched(table):
    [scored] = table.rounds("watch", seats=SEATS)
    return scored


def test_a_jump_is_two_plays():
    table = Table()
    table.play(A, "r1 r2 r3 r5 r6")
    assert [(play.number, play.sure) for play in watched(table).plays] == [(n, n != 4) for n in range(1, 7)]


def test_a_misplay_that_is_taken_back_is_only_noted():
    table = Table()
    table.play(A, "r1 r2 b3 r2 r3")
    scored = watched(table)
    assert (piles(scored), flags(scored), scored.warnings[0].code) == (["r3"], set(), "misplay")


def test_a_card_that_reads_differently_but_lies_as_it_lay_is_one_card():
    table = Table()
    table.play(A, "r1 r2 r3")
    for card in ["r3", "r4", "r3"]:
        table.wait(1)
        table.show(A, card, changed=0.5)
    scored = watched(table)
    assert (piles(scored), [each.code for each in scored.warnings]) == (["r3"], ["one-witness"])


@pytest.mark.parametrize(
    ("last", "changed", "height"),
    [("r3|r3|r4", 1.0, "r4"), ("r3", 1.0, "r3"), ("r3" + "|r4" * 19, 0.8, "r3"), ("r4", 0.8, "r4")],
)
def test_a_blurred_card_is_the_next_only_if_it_has_plainly_changed(last, changed, height):
    table = Table()
    table.play(A, "r1 r2 r3")
    table.wait(1)
    table.show(A, last, changed)
    assert piles(watched(table)) == [height]


def test_a_card_that_is_first_taken_for_the_one_below_it_still_counts():
    table = Table()
    table.play(A, "r1 r2 r3")
    for card, changed, visibility in [("r3", 0.0, 1.0), ("r3", 0.93, 0.5), ("r4", 0.1, 0.95)]:
        table.wait(0.5)
        table.show(A, card, changed, visibility=visibility)
    assert piles(watched(table)) == ["r4"]


def test_two_cards_of_a_fan_that_are_read_in_turn_are_no_dutch_pile():
    table = Table()
    for x, card in enumerate(["b7", "r5", "g9", "y2"]):
        table.lay((80 * x - 120, 300), card)
    table.play((-40, 300), "y4 r5 " * 10)
    table.play(A, "b1 b2 b3")
    assert piles(watched(table)) == ["b3"]


def test_two_places_that_are_moved_apart_become_two_piles():
    history = History()
    for time, place, x, card in [
        (0, 1, 0, "r2"),
        (1, 2, -30, "g6"),
        (2, 2, -80, "g6"),
        (3, 1, 0, "y1"),
        (4, 2, -80, "b2"),
    ]:
        history.add(Showed(time, place, (x, 0), 0, belief(card), 1.0, time - 0.3))
    left, right = history.lying[2].pile, history.lying[1].pile
    assert ([top.first for top in left.tops], right.tops[-1].first) == ([2, 4], 3)


def test_a_ten_that_is_turned_over_stays_a_ten():
    table = Table()
    table.play(A, f"r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 {PUMP}")
    assert piles(watched(table)) == ["r10"]


def test_a_pile_that_is_slid_is_one_pile():
    table = Table()
    table.play(A, "r1 r2 r3")
    table.play(B, "b1 b2")
    table.take(A)
    table.play((-130, 110), "r3 r4")
    assert piles(watched(table)) == ["b2", "r4"]


def test_a_one_that_is_taken_back_does_not_count():
    table = Table()
    table.play(A, "r1 r2")
    table.play(B, "b1")
    table.wait(2)
    table.take(B)
    table.play(A, "r3 r4")
    assert piles(watched(table)) == ["r4"]


def test_lone_ones_count_however_slowly_the_piles_are_gathered():
    table = Table()
    for at, cards in ((A, "r1"), (B, "b1"), (C, "g1 g2 g3")):
        table.play(at, cards)
    for at in (A, B, C):
        table.wait(5)
        table.take(at)
    assert piles(watched(table)) == ["b1", "g3", "r1"]


def test_a_pile_that_is_gathered_onto_another_does_not_continue_it():
    table = Table()
    for at, cards in ((A, "r1 r2 r3"), (B, "r1 r2"), (C, "g1")):
        table.play(at, cards, arm="top" if at == A else "bottom")
    table.wait(3)
    table.take(A)
    table.play(B, "r3")
    for at in (B, C):
        table.wait(1.5)
        table.take(at)
    assert piles(watched(table)) == ["g1", "r2", "r3"]


def test_each_deck_has_a_card_once():
    table = Table()
    table.play(A, "r1 r2", arm="bottom")
    table.play(B, "r1 r2", arm=None)
    assert [(play.player, play.sure) for play in watched(table).plays] == [("Anna", True)] * 2 + [("Ben", True)] * 2


def test_like_cards_that_may_be_the_other_way_round_are_not_asked_about():
    table = Table()
    table.play(A, "r1", arm=None)
    table.play(B, "r1", arm=None)
    table.play(A, "r2 r3")
    scored = watched(table)
    assert ([player.centre for player in scored.players], flags(scored)) == ([1, 3], set())
    assert [play.sure for play in scored.plays] == [False, False, True, True]


@pytest.mark.parametrize("arm", [None, "top"])
def test_the_row_that_lost_a_card_names_its_player_whatever_the_arm(arm):
    table = Table()
    for y, cards in ((300, "b7 g5 r1 y9"), (-300, "g8 y4 b3 r6")):
        for x, card in enumerate(cards.split()):
            table.lay((80 * x - 120, y), card)
    table.wait(4)
    table.show((40, 300), "g2")
    table.wait(0.6)
    table.show(A, "r1", arm=arm)
    table.wait(3)
    assert [play.player for play in watched(table).plays] == ["Anna"]


@pytest.mark.parametrize(("after_s", "is_sure"), [(1.2, False), (6, True)])
def test_a_card_that_soon_changes_for_its_like_may_have_lost_a_race(after_s, is_sure):
    table = Table()
    table.play(A, "r1 r2 r3")
    table.wait(after_s)
    table.show(A, "r3")
    assert [play.sure for play in watched(table).plays] == [True, True, is_sure]


def test_where_no_numeral_is_legible_a_pile_is_known_by_its_colour():
    table = Table()
    for x in range(8):
        table.show((300 + 90 * x, 300), "r5|r6|r7|r8|r9")
    table.play(A, "r10 r7 r9 r10")
    assert piles(watched(table)) == ["r4"]


def test_the_piles_are_found_again_after_the_camera_is_knocked():
    table = Table()
    tops = {A: "r1 r2 r3", B: "b1 b2", C: "g1"}
    for at, cards in tops.items():
        table.play(at, cards)
    table.wait(2)
    table.events.append(CameraLost(table.time, table.time - 1))
    table.places.clear()
    for (x, y), cards in tops.items():
        table.show((x + 200, y - 90), cards.split()[-1], since=-math.inf)
    table.wait(1)
    table.play((A[0] + 200, A[1] - 90), "r4")
    scored = watched(table)
    assert (piles(scored), "camera-moved" in flags(scored)) == (["b2", "g1", "r4"], True)


@pytest.mark.parametrize("mode", ["watch", "follow", "count"])
def test_cards_that_nobody_was_seen_to_play_are_asked_about(mode):
    table = Table()
    for card in ("r1", "r2", "r3"):
        table.wait(1.5)
        table.show(A, card)
    rounds = table.rounds(mode)
    assert [(piles(each), each.players, each.needs_review) for each in rounds] == [(["r3"], (), True)] * (
        mode != "count"
    )
