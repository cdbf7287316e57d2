"""Stacks that are slid out, and what the camera says that it sees, with a scripted reader of stills."""

import pytest

from blitzcam import Doubt
from blitzcam.vision.rounds import shown_rounds

from .scripted import Camera, crash, slid

ANNA, BEN = "green-pump", "blue-plow"
BOTH = slid(ANNA, 7), slid(BEN, 5, at=(400, 100))
FACES = tuple(f"{colour} {number}" for number in (1, 2, 3) for colour in ("red", "blue", "green", "yellow"))


@pytest.fixture
def show(camera, script):
    """Gives the scene once the table has come to rest with these stacks, `after_s` seconds on."""

    def shown(*stacks, after_s=0, **more):
        shown.camera.time += after_s
        script.steadies(*stacks, **more)
        return shown.camera.send()

    shown.camera = camera()
    return shown


@pytest.fixture
def tap_in(show, ids):
    return lambda: [show.camera.act("left", player=player, cards=n) for player, n in zip(ids, (0, 3), strict=True)]


def centre_marks(marks):
    return [(name, *rest) for name, part, *rest in marks() if part == "centre"]


@pytest.mark.parametrize(
    ("piles", "expected"),
    [
        ([("red", 9), ("blue", 3)], []),
        ([], [("Anna", 6, 8, "unasked"), ("Ben", 4, 6, "unasked")]),
        ([("red", 9), ("blue", 5)], [("Anna", 6, 9, "unasked"), ("Ben", 4, 7, "unasked")]),
    ],
    ids=["the piles agree", "no second witness", "two are missing"],
)
def test_stacks_are_sure_only_where_the_piles_agree(show, tap_in, sheet, marks, piles, expected):
    show(piles=piles)
    show(piles=piles[:1])
    assert show(*BOTH)["step"] == "leftovers"
    tap_in()
    assert (sheet(), centre_marks(marks)) == (([[(7, 0), (5, 3)]], 0), expected)


@pytest.mark.parametrize(("sorted_", "expected"), [((7, 5), []), ((7, 6), [("Ben", 4, 6, "asked")])])
def test_the_sorting_is_a_witness_though_it_ended_first(show, script, tap_in, sheet, marks, sorted_, expected):
    show(BOTH[0])
    script.ends(backs=sorted_)
    script.ends(backs=(1, 1))
    for _ in range(2):
        assert show()["stacks"]["awaited"]
    show(BOTH[1])
    tap_in()
    assert (sheet(), [each for each in centre_marks(marks) if each[0] == "Ben"]) == (([[(7, 0), (5, 3)]], 0), expected)


def test_a_stack_keeps_its_count_while_it_is_gathered_and_beside_the_players_other_cards(show, ids):
    for stacks, cards in [
        ([slid(ANNA, 6), slid(BEN, 1, is_slid_out=False)], 6),
        ([slid(ANNA, 5), slid(ANNA, 4, at=(100, 300)), slid(ANNA, 1, is_slid_out=False)], 9),
        ([slid(ANNA, 4)], 9),
        ([], 9),
        ([slid(ANNA, 10)], 9),
    ]:
        scene = show(*stacks)
        assert (scene["counts"][ids[0]], scene["stacks"]["awaited"], scene["step"]) == (cards, ids[1:], "sorting")


def test_an_unclear_stack_is_asked_about_unless_it_is_slid_out_again(show, ids, tap_in, marks):
    assert show(slid(ANNA, 8, fewer=1), slid(BEN, 5, more=1))["stacks"]["unclear"] == ids
    show()
    assert show(BOTH[0])["stacks"]["clear"] == ids[:1]
    tap_in()
    assert centre_marks(marks) == [("Anna", 6, 8, "unasked"), ("Ben", 4, 6, "asked")]


def test_stacks_that_lie_face_up_take_one_tap_and_are_known_again(connect, game, show, ids):
    first, second = slid(None, 7, faces=FACES[:7]), slid(None, 5, at=(400, 100), faces=FACES[::-2][:5])
    scene = show(first, second)
    assert (scene["cards"], list(scene["counts"].values())) == (12, [0, 0])
    show.camera.act("claim", player=ids[1], at=scene["stacks"]["unclaimed"][0]["at"])
    scene = show(slid(None, 8, at=(300, 300), faces=FACES[:8][::-1]), second)
    assert (list(scene["counts"].values()), scene["stacks"]["unclaimed"]) == ([5, 8], [])
    crash(show.camera)
    assert Camera(connect(), game).scene["counts"] == scene["counts"]


def test_a_heap_that_is_then_sorted_is_no_spread(show, script, sheet):
    show(slid(ANNA, 4), slid(BEN, 3))
    script.ends(backs=(17, 12), left=(0, 3))
    show()
    assert sheet() == ([[(17, 0), (12, 3)]], 0)


def test_the_last_rounds_cards_make_no_second_round(show, script, tap_in, sheet):
    show(*BOTH)
    tap_in()
    for after_s in 1, 100:
        scene = show(*BOTH, after_s=after_s)
        assert (scene["alerts"], scene["under_way"]) == ([{"code": "old-cards"}], False)
    script.ends(backs=(7, 4))
    show()
    assert (show(slid(ANNA, 9), BOTH[1])["cards"], len(sheet()[0])) == (14, 1)
    tap_in()
    show(*BOTH)
    show.camera.act("take")
    assert (show.camera.scene["cards"], len(sheet()[0])) == (12, 2)


@pytest.mark.parametrize(("stacks", "rounds"), [(BOTH, 1), (BOTH[:1], 0)])
def test_with_no_tap_everybodys_stacks_go_up_and_a_lone_one_is_forgotten(show, sheet, stacks, rounds):
    show(*stacks)
    assert not show(after_s=shown_rounds.LAST_STACK_S + 1)["under_way"]
    assert len(sheet()[0]) == rounds


def test_a_sorting_whose_stacks_are_never_seen_to_go_ends_a_minute_after_its_last_card(show, script, sheet):
    script.shows("sorting", backs=(7, 5))
    show()
    assert show(after_s=shown_rounds.LAST_STACK_S - 1)["step"] == "sorting"
    assert not show(after_s=2)["under_way"]
    assert [[centre for centre, _ in scores] for scores in sheet()[0]] == [[7, 5]]


def test_it_says_what_it_sees_and_counts_the_sorting_from_low_down(show, script, ids):
    assert show(cards=0)["sight"] == {"view": "nothing", "hidden": [], "advice": []}
    script.advice = Doubt("glare", ""), Doubt("cut-off", ""), Doubt("low-view", "")
    assert (show()["sight"], script.followers[-1].mode) == ({"view": "low", "hidden": [], "advice": ["glare"]}, "count")
    script.advice = ()
    assert (show()["sight"]["view"], len(script.followers)) == ("above", 1)
    script.shows("play", red="ABABABAB", left=(6, None))
    assert show.camera.send()["sight"] == {"view": "play", "hidden": ids[1:], "advice": []}
