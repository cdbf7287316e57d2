"""Backs of nobody's deck, with a scripted reader of stills."""

import pytest

from blitzcam.vision.classification import teaching

from .scripted import back, slid

ANNA, BEN = "green-pump", "blue-plow"


@pytest.fixture(autouse=True)
def every_design_is_the_red_plow(monkeypatch):
    def teach(name, picture, backs):
        raise teaching.TwinDeckError(name, "red-plow")

    monkeypatch.setattr(teaching, "teach_from_round", teach)


@pytest.fixture
def decks(client, game):
    return lambda: [player["deck"] for player in client.get(f"/api/games/{game['id']}").json()["players"]]


def design_after(follow, script, *tables):
    for backs in tables:
        script.steadies(backs=backs)
        scene = follow.send()
    return scene["design"]


@pytest.mark.parametrize(
    "tables",
    [
        [(back(None, 50),), (back(None, 300),)],
        [(back(ANNA, 50), back(BEN, 150), back(None, 300))] * 2,
    ],
    ids=["a misread back", "a spare deck"],
)
def test_nothing_is_asked_about(camera, script, tables):
    assert design_after(camera(), script, *tables) is None


@pytest.mark.parametrize("is_bens", [True, False])
def test_a_stock_of_nobodys_is_asked_about_once(camera, script, ids, decks, is_bens):
    follow, table = camera(), (back(ANNA, 50), back(None, 300))
    asked = design_after(follow, script, table, table)
    assert asked["players"] == ids[1:]
    follow.act("design", player=ids[1] if is_bens else None, at=asked["moment"]["at"], deck="Deck 1")
    assert design_after(follow, script, table, table) is None
    assert decks() == [ANNA, "red-plow" if is_bens else BEN]


def test_a_claimed_stack_counts_at_once_and_its_deck_is_theirs_from_the_next_round(camera, script, ids, decks, sheet):
    follow = camera()
    script.steadies(slid(ANNA, 7), slid(None, 5, at=(300, 100)), backs=(back(ANNA, 100), back(None, 300)))
    follow.act("claim", player=ids[1], at=follow.send()["stacks"]["unclaimed"][0]["at"], deck="Deck 1")
    assert decks() == [ANNA, BEN]
    for player, cards in zip(ids, (0, 3), strict=True):
        follow.act("left", player=player, cards=cards)
    follow.send()
    assert (sheet(), decks()) == (([[(7, 0), (5, 3)]], 0), [ANNA, "red-plow"])


def test_a_deck_that_is_taken_up_later_is_asked_about_though_the_old_one_lies_in_view(camera, script, ids):
    follow, table = camera(), (back(ANNA, 50), back(BEN, 150), back(None, 300))
    assert design_after(follow, script, table, table) is None
    script.ends(backs=(9, 0, 7), left=(0, 2))
    assert follow.send()["design"]["players"] == ids[1:]


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_swap_is_asked_about_unless_the_camera_was_placed_anew(camera, script, ids, marks, has_moved):
    follow = camera()
    script.ends(backs=(9, 7), left=(0, 2), seats=(0, 180))
    follow.send()
    follow = camera(device="laptop", take=True) if has_moved else follow
    script.ends(backs=(5, 12), left=(3, 0), seats=(185, 355))
    assert follow.send()["swap"] == (None if has_moved else dict(zip(ids, (BEN, ANNA), strict=True)))
    script.steadies(slid(BEN, 12))
    follow.send()
    assert [each[1:4] for each in marks()] == [("centre", 5, 12), ("blitz_left", 0, 3)] * 2 * (not has_moved)
