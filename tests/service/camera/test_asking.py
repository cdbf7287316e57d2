"""Questions while the cards still lie there, and cards that answer by being slid out."""

from dataclasses import replace

import pytest

from blitzcam import Doubt
from blitzcam.vision.rounds.results import Ranges, Spot, VideoQuestion

from .scripted import Camera, ScriptedFollower, crash, refusal, slid

ANNA, BEN = "green-pump", "blue-plow"
PLAYED = {"red": "A" * 10, "blue": "AA" + "B" * 7}
SURE = PLAYED | {"backs": (12, 7), "left": (0, 2)}
DOUBT = {"warnings": [Doubt("unsure-deal", "")], "questions": [VideoQuestion("centre", ("B",), counts=(7, 8))]}
SEVEN_OR_EIGHT = SURE | DOUBT
HIDDEN = SURE | {"left": (0, None)}


class Table:
    """Each step gives the scene."""

    def __init__(self, camera, script):
        self.camera, self.script = camera, script

    def after(self, seconds):
        self.camera.time += seconds
        return self.camera.send()

    def sorted(self, **facts):
        self.script.shows("sorting", **facts)
        self.camera.send()
        return self.after(3)

    def ends(self, **facts):
        self.script.ends(**facts)
        return self.camera.send()

    def slides(self, *stacks):
        self.script.steadies(*stacks)
        return self.camera.send()


@pytest.fixture
def table(camera, script):
    return Table(camera(), script)


def ticks(scene):
    return [(tick["part"], tick["cards"]) for tick in (scene["sliding"] or {"ticks": []})["ticks"]]


def test_a_stack_is_asked_about_once_it_is_sorted_and_before_it_is_picked_up(
    table, script, ids, sheet, marks, connect, game
):
    assert table.sorted(**SEVEN_OR_EIGHT | {"backs": (5, 3)})["asked"] == []
    script.shows("sorting", **SEVEN_OR_EIGHT)
    assert table.after(0)["asked"] == []
    (asked,) = table.after(1.5)["asked"]
    assert (asked["player"], asked["likely"], sheet()) == (ids[1], [7, 8], ([], 0))
    assert refusal(table.camera.act("answer", player=ids[1], cards=41)) == (422, "against-the-rules")
    assert refusal(table.camera.act("answer", cards=8)) == (422, "bad-request")
    table.camera.act("answer", round=0, player=ids[1], cards=8)
    crash(table.camera)
    table.camera = Camera(connect(), game)
    assert (table.camera.scene["asked"], table.camera.scene["counts"][ids[1]]) == ([], 8)
    table.ends(**SEVEN_OR_EIGHT)
    assert (sheet(), [each for each in marks() if each[0] == "Ben"]) == (([[(12, 0), (8, 2)]], 0), [])


def test_an_answer_is_asked_for_again_if_the_sorting_went_on(table, ids, sheet, marks):
    table.sorted(**SEVEN_OR_EIGHT)
    table.camera.act("answer", player=ids[1], cards=7)
    table.ends(backs=(12, 9), left=(0, 2))
    assert (sheet()[0], marks()) == ([[(12, 0), (9, 2)]], [("Ben", "centre", 7, 9, "asked")])


def test_a_blitz_pile_is_asked_about_at_blitz_and_too_late_keeps_its_mark(table, script, ids, marks):
    facts = PLAYED | {"left": (0, 2), "questions": [VideoQuestion("leftovers", ("B",), counts=(2, 3))]}
    script.shows("play", **facts)
    assert table.after(0)["asked"] == []
    script.shows("blitz", **facts)
    assert [each["likely"] for each in table.after(0)["asked"]] == [[2, 3]]
    table.camera.act("too-late", round=0, player=ids[1], part="blitz_left")
    assert table.camera.scene["asked"] == []
    table.ends(**facts)
    assert marks() == [("Ben", "blitz_left", 1, 3, "too-late")]


def test_an_answer_that_crosses_the_rounds_end_reaches_it(table, ids, sheet, marks):
    table.ends(**SEVEN_OR_EIGHT)
    table.camera.act("answer", round=0, player=ids[1], cards=8).raise_for_status()
    assert (sheet(), marks()) == (([[(12, 0), (8, 2)]], 0), [])
    assert refusal(table.camera.act("answer", round=5, player=ids[1], cards=8)) == (409, "round-gone")


@pytest.mark.parametrize("has_ended", [False, True])
@pytest.mark.parametrize(
    ("facts", "stack", "ben", "ticked", "left_open"),
    [
        (SEVEN_OR_EIGHT, slid(BEN, 8), (7, 2), [("centre", 8)], ["centre"]),
        (SEVEN_OR_EIGHT, slid(BEN, 7, more=1), (7, 2), [("centre", 7)], []),
        (SEVEN_OR_EIGHT, slid(BEN, 8, fewer=1), (7, 2), [], ["centre"]),
        (SEVEN_OR_EIGHT, slid(BEN, 6), (7, 2), [("centre", 6)], ["centre"]),
        (SURE, slid(BEN, 8), (7, 2), [("centre", 8)], ["centre"]),
        (HIDDEN, slid(BEN, 4), (7, 4), [("blitz_left", 4)], ["blitz_left"]),
        (HIDDEN, slid(BEN, 4, more=1), (7, 5), [], ["blitz_left"]),
        (HIDDEN, slid(BEN, 4, is_slid_out=False), (7, 5), [], ["blitz_left"]),
        (HIDDEN, slid(BEN, 3), (7, 5), [], ["blitz_left"]),
        (HIDDEN, slid(BEN, 7), (7, 5), [("centre", 7)], ["blitz_left"]),
        (HIDDEN, slid(BEN, 6), (7, 5), [], ["blitz_left"]),
    ],
    ids=[
        *("the other answer", "unclear but agreeing", "unclear", "a third number", "against a sure count"),
        *(
            "a hidden pile",
            "an unclear pile",
            "a squared pile",
            "an untidy one",
            "the stack instead",
            "either of the two",
        ),
    ],
)
def test_one_row_settles_only_the_number_that_the_camera_had(
    table, sheet, marks, has_ended, facts, stack, ben, ticked, left_open
):
    (table.ends if has_ended else table.sorted)(**facts)
    for _ in range(2):
        scene = table.slides(stack)
    assert (ticks(scene), scene["stacks"]) == (ticked, None)
    if not has_ended:
        table.ends(**facts)
    assert (sheet(), [each[1] for each in marks()]) == (([[(12, 0), ben]], 0), left_open)


@pytest.mark.parametrize("has_ended", [False, True])
def test_the_questions_other_answer_is_settled_by_a_second_row(table, sheet, marks, has_ended):
    (table.ends if has_ended else table.sorted)(**SEVEN_OR_EIGHT)
    for x in 100, 300:
        table.slides(slid(BEN, 8, at=(x, 100)))
    if not has_ended:
        table.ends(**SEVEN_OR_EIGHT)
    assert (sheet(), marks()) == (([[(12, 0), (8, 2)]], 0), [])


def test_two_rows_that_agree_settle_a_hidden_blitz_pile_and_the_callers_zero(table, sheet, marks):
    scene = table.ends(**HIDDEN, ranges=[Ranges((12, 12), (0, 1), None)])
    assert (scene["sliding"]["wanted"], len(marks())) == ("blitz_left", 2)
    table.slides(slid(BEN, 4))
    scene = table.slides(slid(BEN, 5, at=(400, 100)))
    assert (scene["sliding"]["wanted"], marks()[1]) == ("again", ("Ben", "blitz_left", 4, 10, "unasked"))
    scene = table.slides(slid(BEN, 5))
    assert (sheet()[0], marks(), scene["alerts"]) == ([[(12, 0), (7, 5)]], [], [])


def test_a_row_may_hide_several_cards_and_shorter_ones_do_not_overrule_it(table, sheet, marks):
    table.ends(**HIDDEN | {"blue": "AAB", "backs": (12, 1)})
    for cards, x in (4, 100), (8, 300), (7, 100), (7, 300):
        table.slides(slid(BEN, cards, at=(x, 100)))
    assert (sheet()[0], marks()) == ([[(12, 0), (1, 8)]], [("Ben", "blitz_left", 7, 10, "unasked")])


def test_a_stack_that_has_slipped_where_it_was_sorted_is_no_blitz_pile(table, script, ids, monkeypatch):
    so_far, site = ScriptedFollower.so_far, Spot("stack", (-220, -80), 0, 7, player=ids[1])
    monkeypatch.setattr(ScriptedFollower, "so_far", lambda follower: replace(so_far(follower), spots=(site,)))
    table.sorted(**HIDDEN)
    assert ticks(table.slides(slid(BEN, 4, at=(100, 100)))) == []
    assert ticks(table.slides(slid(BEN, 4, at=(400, 100)))) == [("blitz_left", 4)]


def test_a_stack_is_no_blitz_pile_where_the_sorting_was_seen_only_in_part(table, ids):
    table.sorted(
        backs=(5, 2),
        warnings=[Doubt("one-witness", "")],
        ranges=[Ranges((4, 6), None, None), Ranges((1, 3), None, None)],
    )
    assert table.slides(slid(ANNA, 5))["stacks"] is None
    scene = table.slides(slid(BEN, 7))
    assert (scene["counts"], scene["left"], scene["stacks"]["awaited"]) == ({ids[0]: 5, ids[1]: 7}, {}, [])


def test_stacks_do_not_confirm_themselves_and_a_blitz_pile_may_follow_them(table, ids, sheet, marks):
    both = slid(ANNA, 12), slid(BEN, 7, at=(400, 100))
    table.slides(*both)
    assert table.slides(slid(BEN, 4))["left"] == {}
    table.slides()
    table.camera.act("left", player=ids[0], cards=0)
    table.slides(slid(BEN, 4))
    table.slides(slid(BEN, 4, at=(300, 200)))
    table.slides(*both)
    assert (sheet()[0], [each[1] for each in marks()]) == ([[(12, 0), (7, 4)]], ["centre"] * 2)


@pytest.mark.parametrize("has_ended", [False, True])
def test_the_first_round_from_a_new_place_offers_a_check(client, table, camera, ids, has_ended):
    assert (table.ends if has_ended else table.sorted)(**SURE)["sliding"]["wanted"] == "check"
    assert table.slides(slid(ANNA, 12))["sliding"]["players"] == [ids[1]]
    assert table.slides(slid(BEN, 7))["sliding"]["wanted"] is None
    if not has_ended:
        table.ends(**SURE)
    assert client.get("/internal/trust").json() == {"checked": 1, "right": 1, "is_lost": False}
    assert table.ends(**SURE)["sliding"] is None
    table.camera = camera(device="laptop", take=True)
    assert table.ends(**SURE)["sliding"]["wanted"] == "check"


def test_a_check_that_finds_a_sure_count_wrong_is_offered_again(client, table, ids, marks):
    table.sorted(**SURE)
    assert table.slides(slid(BEN, 8))["asked"][0]["likely"] == [7, 8]
    table.camera.act("answer", player=ids[1], cards=8)
    table.ends(**SURE)
    assert client.get("/internal/trust").json() == {"checked": 1, "right": 0, "is_lost": True}
    assert (table.ends(**SURE)["sliding"]["wanted"], len(marks())) == ("check", 4)
