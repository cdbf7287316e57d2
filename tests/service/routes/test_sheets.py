"""House rules, removed rounds and rematches, through the routes."""

import pytest

from blitzcam.game.decks import new_deck_name
from blitzcam.game.errors import DeckError

PLAYERS = [
    {"name": "Anna", "deck": "green-pump", "head_start": 10, "blitz_pile": 12, "team": "North"},
    {"name": "Ben", "team": "South"},
    {"name": "Cy", "team": " south"},
]
RULES = {"blitz_bonus": 5, "left_penalty": 1, "rounds": 2, "winner_extra": False}


def totals(game):
    return [player["total"] for player in game["players"]]


@pytest.fixture
def sheet(client, game):
    return lambda: client.get(f"/internal/games/{game['id']}").json()


@pytest.fixture
def undo(client, game, sheet):
    def removed(number=0):
        last = sheet()["rounds"][number - 1]
        client.delete(f"/internal/games/{game['id']}/rounds/{last['id']}?revision=1").raise_for_status()
        return last["id"]

    return removed


@pytest.fixture
def restore(client, game):
    return lambda key, **answer: client.post(f"/internal/games/{game['id']}/rounds/{key}/restore", json=answer).json()


def change(client, game, **parts):
    return client.put(f"/internal/games/{game['id']}/setup", json={"was": game, "now": game | parts})


def test_a_game_by_house_rules(client, play):
    game = client.post("/api/games", json={"players": PLAYERS, "rules": RULES, "target": 5}).json()
    assert (game["rules"], totals(game)) == (RULES, [10, 0, 0])
    assert "0 to 10 Blitz" in play(game, Anna=(9, 0), Ben=(9, 11), Cy=(1, 1)).json()["detail"]
    game = play(game, Anna=(20, 12), Ben=(9, 0), Cy=(4, 3)).json()
    assert ([score["points"] for score in game["rounds"][0]["scores"]], game["winner"]) == ([8, 14, 1], None)
    game = play(game, Anna=(5, 0), Ben=(9, 1), Cy=(9, 1)).json()
    assert [(team["name"], team["total"]) for team in game["teams"]] == [("North", 28), ("South", 31)]
    assert game["winner"] == "South"
    assert client.get(f"/api/games/{game['id']}").json() == game
    assert (
        client.get(f"/api/games/{game['id']}/export.csv").text.splitlines()[4]
        == "2,Anna,green-pump,5,0,10,28,North,10,0,,,,"
    )

    again = [client.post(f"/internal/games/{game['id']}/rematch").json() for _ in range(2)]
    assert again[0] == again[1]
    assert (again[0]["rules"], totals(again[0]), len(again[0]["teams"])) == (RULES, [10, 0, 0], 2)
    # The rounds that were played are scored anew, and a smaller Blitz Pile doesn't make them impossible.
    players = [game["players"][0] | {"blitz_pile": 5}, *game["players"][1:]]
    assert totals(change(client, game, rules={}, players=players).json()) == [11, 16, 5]


@pytest.mark.parametrize(
    ("player", "rules", "cause"),
    [
        ({"head_start": 1001}, {}, "head start"),
        ({"head_start": 1.5}, {}, "head_start"),
        ({"blitz_pile": 0}, {}, "Blitz Pile"),
        ({"team": "\u200b"}, {}, "invisible"),
        ({"team": "a\nb"}, {}, "control"),
        ({}, {"blitz_bonus": -1}, "bonus"),
        ({}, {"left_penalty": -2}, "penalty"),
        ({}, {"rounds": 0}, "rounds"),
        ({}, {"bonus": 5}, "rules.bonus"),
        *[({"name": name}, {}, "can't be invisible") for name in ("\u200b", "\u3164", "\u2800 \ufeff", "\u0301")],
        *[({"name": name}, {}, "invisible character") for name in ("Ben\u200b", "B\u00aden", "\u3164ben\ufe0f")],
    ],
)
def test_impossible_rules_and_names_are_refused_with_their_cause(client, player, rules, cause):
    response = client.post("/api/games", json={"players": [{"name": "A"} | player, {"name": "Ben"}], "rules": rules})
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)
    assert response.json()["code"] in ("against-the-rules", "bad-request")


def test_invisible_names_that_were_stored_still_play(client, database, game, sheet, play):
    with database.writing() as db:
        db.execute("UPDATE players SET name = '\u200b' || iif(name = 'Ben', '\u200b', '')")
    assert change(client, sheet(), target=50).status_code == 200
    assert totals(play(game, **{"\u200b": (3, 0), "\u200b\u200b": (5, 1)}).json()) == [3, 3]
    joined = [*sheet()["players"], {"name": "👩\u200d🌾"}]
    assert change(client, sheet(), players=joined).status_code == 200
    assert change(client, sheet(), players=[*sheet()["players"], {"name": "\u3164"}]).status_code == 422


def test_a_deck_gets_no_invisible_name():
    assert (new_deck_name("Mo\u200bon"), new_deck_name("👩\u200d🌾")) == ("Moon", "👩\u200d🌾")
    for name in "\u3164", "green\u200b-pump":
        with pytest.raises(DeckError):
            new_deck_name(name)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_every_removed_round_comes_back_in_its_place_unasked(game, play, sheet, undo, restore, order):
    for centre in 1, 2, 4:
        whole = play(game, Anna=(centre, 0), Ben=(2, 1)).json()
    keys = undo(), undo()
    assert [removed["number"] for removed in sheet()["removed"]] == [2, 3]
    assert [restore(keys[at])["successors"] for at in (*order, 0)] == [[]] * 3
    assert sheet()["rounds"] == whole["rounds"]


def test_a_round_that_was_entered_again_is_put_back_only_after_a_question(game, play, sheet, undo, restore):
    play(game, Anna=(1, 0), Ben=(2, 1))
    old = undo()
    new = play(game, Anna=(2, 0), Ben=(2, 1)).json()["rounds"][0]["id"]
    play(game, Anna=(4, 0), Ben=(2, 1))
    asked = restore(old)
    assert (asked["successors"][0], totals(asked["sheet"])) == (new, [6, 0])
    assert totals(restore(old, seen=asked["successors"], instead_of=new)["sheet"]) == [5, 0]
    asked = restore(new)
    assert asked["successors"][0] == old
    both = restore(new, seen=asked["successors"])["sheet"]
    assert [played["scores"][0]["points"] for played in both["rounds"]] == [2, 1, 4]


def test_so_is_one_that_is_being_entered_again_or_was_entered_at_the_end(game, play, undo, restore, review_of):
    for centre in 1, 2:
        play(game, Anna=(centre, 0), Ben=(2, 1))
    first = undo(1)
    retyped = play(game, Anna=(1, 0), Ben=(2, 1)).json()["rounds"][1]["id"]
    review_of(game).type("centre", Anna=1)
    assert restore(first)["successors"] == [retyped, None]


def test_a_removed_round_keeps_its_photo_until_it_is_erased(client, game, photo, review_of, undo):
    reviewing = review_of(game)
    picture = next(iter(reviewing.upload(photo({"green-pump": 3, "blue-plow": 2})).json()["review"]["photos"]))
    reviewing.type("blitz_left", Anna=0, Ben=1)
    key, path = reviewing.save().json()["sheet"]["rounds"][0]["id"], f"/internal/games/{game['id']}"
    assert client.delete(f"{path}/removed/{key}").status_code == 404
    undo()
    client.delete(f"{review_of(game).path}?revision=1").raise_for_status()
    assert client.get(f"{path}/photos/{picture}.jpg").status_code == 200
    client.delete(f"{path}/removed/{key}")
    assert client.get(f"{path}/photos/{picture}.jpg").status_code == 404


def test_a_correction_that_waits_goes_and_comes_back_with_its_round(
    client, game, play, sheet, undo, restore, review_of
):
    key = play(game, Anna=(1, 0), Ben=(2, 1)).json()["rounds"][0]["id"]
    correction = review_of(game, key)
    correction.type("centre", Anna=11)
    undo()
    assert client.delete(f"/internal/games/{game['id']}/rounds/{key}?revision=1").status_code == 200
    assert (sheet()["unsaved"], correction.save().json()["code"]) == ([], "review-closed")
    assert client.post(f"/internal/games/{game['id']}/drafts", json={"round": key}).json()["code"] == "no-round"
    assert restore(key)["sheet"]["unsaved"] == [key]
    assert totals(review_of(game, key).save().json()["sheet"]) == [11, 0]


@pytest.mark.parametrize(("stored", "refused"), [("10", 11), ("NULL", 31)])
def test_a_round_is_corrected_by_the_blitz_piles_that_it_was_dealt(
    client, database, game, play, review_of, stored, refused
):
    played = play(game, Anna=(1, 0), Ben=(2, 8)).json()
    with database.writing() as db:
        db.execute(f"UPDATE scores SET blitz_pile = {stored}")
        db.execute("UPDATE rounds SET stamp = random()")
    change(client, played, players=[player | {"blitz_pile": 5} for player in played["players"]])
    for left, status in (refused, 422), (9, 200), (10, 200):
        correction = review_of(game, played["rounds"][0]["id"])
        correction.type("blitz_left", Ben=left)
        assert correction.save().status_code == status
    assert play(game, Anna=(1, 0), Ben=(2, 8)).status_code == 422


def test_no_round_of_a_childs_is_below_zero(client, play, review_of):
    players = [{"name": "Anna"}, {"name": "Ida", "never_negative": True}]
    game = client.post("/api/games", json={"players": players}).json()
    assert totals(play(game, Anna=(1, 3), Ida=(1, 3)).json()) == [-5, 0]
    assert totals(play(game, Anna=(1, 0), Ida=(9, 3)).json()) == [-4, 3]
    typed = review_of(game)
    typed.type("points", Anna=-2, Ida=-2)
    assert totals(typed.save().json()["sheet"]) == [-6, 3]


def test_each_round_won_deals_one_more_blitz_card(client, game, play, sheet, undo):
    change(client, game, rules={"winner_extra": True})
    for _ in range(2):
        play(game, Anna=(5, 0), Ben=(2, 1))
    assert "0 to 12 Blitz" in play(game, Anna=(5, 13), Ben=(2, 0)).json()["detail"]
    rounds = play(game, Anna=(5, 12), Ben=(2, 0)).json()["rounds"]
    assert [[score["blitz_pile"] for score in each["scores"]] for each in rounds] == [[10, 10], [11, 10], [12, 10]]
    assert [player["next_blitz_pile"] for player in sheet()["players"]] == [12, 11]
    undo()
    assert [(player["blitz_pile"], player["next_blitz_pile"]) for player in sheet()["players"]] == [(10, 12), (10, 10)]
    again = client.post(f"/internal/games/{game['id']}/rematch").json()
    assert (again["rules"]["winner_extra"], again["players"][0]["next_blitz_pile"]) == (True, 10)


def test_head_starts_for_a_game_that_has_begun_allow_for_its_score(client, game, play):
    change(client, game, rules={"rounds": 4})
    for _ in range(3):
        played = play(game, Anna=(10, 0), Ben=(8, 1)).json()
    assert client.post("/internal/handicap", json=played).json() == [0, 16]
    newcomer = played | {"game": game["id"], "players": [*played["players"], {"name": "Cy"}]}
    assert client.post("/internal/handicap", json=newcomer).json() == [0, 16, 32]


def test_a_player_who_has_left_does_not_win_the_tie(client, play):
    game = client.post("/api/games", json={"players": [{"name": name} for name in "ABC"], "target": 30}).json()
    game = play(game, A=(32, 0), B=(34, 1), C=(5, 1)).json()
    assert change(client, game, players=game["players"][::2]).json()["tied"]
    assert play(game, A=(1, 1), C=(5, 0)).json()["winner"] == "A"


def test_a_correction_that_ends_the_game_earlier_is_reported(game, play, review_of):
    for centre in 39, 3, 1:
        rounds = play(game, Anna=(centre, 0), Ben=(2, 1)).json()["rounds"]
    reviewing = review_of(game, rounds[1]["id"])
    reviewing.type("centre", Anna=37)
    assert reviewing.save().json()["sheet"]["earlier_win"] == {"round": 2, "winner": "Anna"}


def test_points_that_were_typed_directly_are_no_blitz_and_have_no_counts(client, game, reviewing):
    reviewing.type("points", Anna=12, Ben=-3)
    saved = reviewing.save().json()["sheet"]
    assert (totals(saved), saved["rounds"][0]["scores"][0]["points_only"]) == ([12, -3], True)
    assert client.get(f"/api/games/{game['id']}/export.csv").text.splitlines()[2] == "1,Ben,blue-plow,,,-3,-3,,0,0,,,,"
    assert [record["blitzes"] for record in client.get("/internal/records").json()] == [0, 0]
