"""Starting each game once, and which one is on now."""

import pytest


@pytest.fixture
def start(client):
    def started(names="AB", key=None, route="/internal/games"):
        body = {"players": [{"name": name} for name in names], "target": 20}
        return client.post(route, json=body, headers={"Idempotency-Key": key} if key else {}).json()

    return started


@pytest.fixture
def current(client):
    """The id of the game that a device goes to from this one."""

    def asked(shown=None):
        game = client.get("/internal/current-game", params={"shown": shown["id"]} if shown else {}).json()
        return game and game["id"]

    return asked


@pytest.fixture
def rematch(client):
    return lambda game: client.post(f"/internal/games/{game['id']}/rematch").json()


@pytest.fixture
def won(start, play):
    return play(start(), A=(31, 0), B=(2, 1)).json()


@pytest.mark.parametrize("route", ["/api/games", "/internal/games", "/internal/sample-game"])
def test_a_start_that_comes_again_is_the_same_game(client, start, route):
    ids = [start(key=key, route=route)["id"] for key in ("one", "one", "two", None, None)]
    assert (ids[0], len(set(ids)), len(client.get("/internal/games").json())) == (ids[1], 4, 4)


def test_a_key_starts_no_other_game(start):
    start(key="one", route="/api/games")
    assert start("AC", key="one", route="/api/games")["code"] == "key-reused"


def test_a_correction_that_undoes_a_win_brings_everyone_back_from_the_rematch(won, rematch, current, review_of, play):
    again = rematch(won)
    for centre, expected in (21, again), (13, won):
        correction = review_of(won, won["rounds"][0]["id"])
        correction.type("centre", A=centre)
        correction.save()
        assert current(won) == current(again) == expected["id"]
    play(won, A=(9, 0), B=(2, 1))
    assert current(again) == won["id"]
    assert rematch(won)["id"] == current(won) == again["id"]


def test_so_does_undoing_the_winning_round(client, won, rematch, current):
    again = rematch(won)
    client.delete(f"/internal/games/{won['id']}/rounds/{won['rounds'][0]['id']}?revision=1")
    assert current(again) == won["id"]


def test_devices_follow_past_a_deleted_game_an_unfinished_one_and_the_sample(
    client, won, rematch, current, start, play
):
    again = rematch(won)
    client.delete(f"/internal/games/{again['id']}")
    assert current(again) == won["id"]
    sample = client.post("/internal/sample-game").json()
    assert (current(), current(won), current(sample)) == (won["id"], won["id"], sample["id"])
    unfinished = play(start(), A=(1, 0), B=(2, 1)).json()
    latest = start("CD")
    assert {current(game) for game in (won, again, sample, unfinished, latest)} == {latest["id"]}
    for game in won, unfinished, latest:
        client.delete(f"/internal/games/{game['id']}")
    assert current(latest) is None


@pytest.mark.parametrize(("others", "stays"), [("CD", True), ("BC", False)])
def test_a_table_of_other_people_keeps_its_own_game(database, start, play, current, others, stays):
    first, second = start(), start(others)
    with database.writing() as db:
        db.execute("UPDATE games SET started_at = '2001-01-01T20:00:00+00:00'")
    play(first, A=(1, 0), B=(2, 1))
    play(second, **dict.fromkeys(others, (1, 1)))
    assert current(first) == (first if stays else second)["id"]


def test_there_is_one_rematch_whoever_has_left_it(client, start, play, rematch):
    won = play(start("ABC"), A=(31, 0), B=(2, 1), C=(2, 1)).json()
    again = rematch(won)
    now = again | {"players": again["players"][:2]}
    client.put(f"/internal/games/{again['id']}/setup", json={"was": again, "now": now}).raise_for_status()
    assert rematch(won)["id"] == again["id"]


@pytest.mark.parametrize(("names", "joins"), [("BAC", True), ("AC", False)])
def test_a_game_that_was_set_up_for_them_all_is_their_rematch(won, start, rematch, names, joins):
    begun = start(names)
    assert (rematch(won)["id"] == begun["id"]) == joins
