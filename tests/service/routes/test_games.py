import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def totals(game):
    return {player["name"]: player["total"] for player in game["players"]}


def start(client, *names, **options):
    return client.post("/api/games", json={"players": [{"name": name} for name in names], **options})


def change_players(client, game, players):
    return client.put(f"/internal/games/{game['id']}/setup", json={"was": game, "now": {**game, "players": players}})


def test_a_game_is_played_to_its_winner(client, game, play):
    assert (game["target"], game["rounds"], game["winner"]) == (75, [], None)
    first = play(game, anna=(40, 0), BEN=(3, 5))
    assert (first.status_code, totals(first.json())) == (201, {"Anna": 40, "Ben": -7})
    assert play(game, Anna=(35, 0), Ben=(9, 1)).json()["winner"] == "Anna"
    late = play(game, Anna=(1, 0), Ben=(1, 1))
    assert (late.status_code, late.json()["detail"]) == (422, "The game is over: Anna has won.")
    assert len(client.get(f"/api/games/{game['id']}").json()["rounds"]) == 2


def test_the_ligretto_preset_sets_the_target_unless_one_is_given(client):
    assert start(client, "A", "B", preset="ligretto").json()["target"] == 99
    assert start(client, "A", "B", preset="ligretto", target=100).json()["target"] == 100


def test_short_deck_names_are_made_whole(client):
    players = [{"name": "A", "deck": "Green Pump"}, {"name": "B", "deck": "churn"}]
    game = client.post("/api/games", json={"players": players}).json()
    assert [player["deck"] for player in game["players"]] == ["green-pump", "purple-churn"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"players": [{"name": "Anna"}]}, "2 to 12 players"),
        ({"players": [{"name": "Åse"}, {"name": "ÅSE "}]}, "Two players are called"),
        ({"players": [{"name": "A", "deck": "churn"}, {"name": "B", "deck": "purple-churn"}]}, "can't both"),
        ({"players": [{"name": "A", "deck": "tractor"}, {"name": "B"}]}, "No deck is called 'tractor'"),
        ({"players": [{"name": " "}, {"name": "B"}]}, "empty"),
        ({"players": [{"name": "A\x00"}, {"name": "B"}]}, "control characters"),
        ({"players": [{"name": "\ud800"}, {"name": "B"}]}, "name"),
        ({"players": [{"name": "A"}, {"name": "B"}], "target": 0}, "target"),
        ({"players": [{"name": "A"}, {"name": "B"}], "target": 10**30}, "target"),
        ({"players": [{"name": "A"}, {"name": "B"}], "target": True}, "target"),
        ({"players": [{"name": "A"}, {"name": "B"}], "target": float("nan")}, "target"),
        ({}, "players"),
    ],
)
def test_an_impossible_game_is_refused_with_its_cause(client, body, cause):
    response = client.post("/api/games", content=json.dumps(body), headers={"Content-Type": "application/json"})
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert client.get("/internal/games").json() == []


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe\xfd", b"[" * 100_000, b"9" * 5000, b""])
def test_a_body_that_is_not_a_game_is_refused(client, body):
    response = client.post("/api/games", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)
    assert "body" in response.json()["detail"]


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ({"Anna": (41, 0), "Ben": (1, 1)}, "0 to 40 cards"),
        ({"Anna": (1, 11), "Ben": (1, 1)}, "0 to 10 Blitz cards"),
        ({"Anna": (35, 6), "Ben": (1, 0)}, "a deck has 40"),
        ({"Anna": (1.5, 0), "Ben": (1, 1)}, "centre"),
        ({"Anna": (1, 0)}, "no score for Ben"),
        ({"Anna": (1, 0), "Ben": (1, 1), "Cy": (1, 1)}, "No player is called 'Cy'"),
        ({"Anna": (1, 0), "anna": (1, 0), "Ben": (1, 1)}, "two scores"),
    ],
)
def test_an_impossible_round_is_refused_with_its_cause(client, game, play, counts, cause):
    response = play(game, **counts)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert client.get(f"/api/games/{game['id']}").json()["rounds"] == []


KEYS = st.sampled_from(
    ["players", "scores", "name", "deck", "centre", "target", "revision", "review", "seats", "round"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=[])),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(body=JSON)
def test_no_json_causes_a_server_error(client, game, reviewing, body):
    routes = [
        ("POST", "/api/games"),
        ("POST", f"/api/games/{game['id']}/rounds"),
        ("PUT", f"/internal/games/{game['id']}/setup"),
        ("POST", f"/internal/games/{game['id']}/drafts"),
        ("PUT", reviewing.path),
        ("POST", f"{reviewing.path}/save"),
    ]
    for method, path in routes:
        response = client.request(method, path, content=json.dumps(body), headers={"Content-Type": "application/json"})
        assert response.status_code < 500


@pytest.mark.parametrize("path", ["/api/games/none", "/api/games/%00'%20OR%201", "/api/games/none/export.csv"])
def test_an_unknown_game_is_not_found(client, game, path):
    response = client.get(path)
    assert (response.status_code, response.json()["code"]) == (404, "no-game")


def test_a_round_sent_many_times_at_once_is_stored_once(game, play):
    with ThreadPoolExecutor(8) as senders:
        answers = list(senders.map(lambda _: play(game, {"Idempotency-Key": "k"}, Anna=(9, 0), Ben=(4, 2)), range(8)))
    assert [(answer.status_code, len(answer.json()["rounds"])) for answer in answers] == [(201, 1)] * 8
    assert play(game, {"Idempotency-Key": "k"}, Anna=(8, 0), Ben=(4, 2)).status_code == 409


def test_a_late_retry_neither_fails_after_the_win_nor_undoes_an_undo(client, game, play):
    play(game, Anna=(40, 0), Ben=(4, 2))
    winning = {"headers": {"Idempotency-Key": "k"}, "Anna": (40, 0), "Ben": (4, 2)}
    last = play(game, **winning).json()["rounds"][-1]
    assert play(game, **winning).json()["winner"] == "Anna"
    client.delete(f"/internal/games/{game['id']}/rounds/{last['id']}?revision=1")
    assert len(play(game, **winning).json()["rounds"]) == 1


def test_any_round_can_be_removed_and_put_back_in_its_place(client, game, play):
    play(game, Anna=(10, 0), Ben=(4, 2))
    first = play(game, Anna=(1, 0), Ben=(9, 1)).json()["rounds"][0]
    path = f"/internal/games/{game['id']}/rounds/{first['id']}"
    assert client.delete(f"{path}?revision=7").status_code == 409
    assert totals(client.delete(f"{path}?revision=1").json()) == {"Anna": 1, "Ben": 7}
    assert client.delete(f"{path}?revision=2").status_code == 404
    assert client.post(f"{path}/restore").json()["sheet"]["rounds"][0] == first


def test_players_join_sit_out_and_leave(client, game, play):
    game = play(game, Anna=(10, 0), Ben=(8, 1)).json()
    anna, ben = game["players"]
    game = change_players(client, game, [anna, {**ben, "status": "sitting-out"}, {"name": "Cy", "deck": "hat"}]).json()
    assert "Ben is not playing" in play(game, Anna=(1, 0), Ben=(1, 1), Cy=(1, 1)).json()["detail"]
    game = play(game, Anna=(2, 1), Cy=(5, 0)).json()
    assert [score["name"] for score in game["rounds"][1]["scores"]] == ["Anna", "Cy"]

    heir = {"name": "Di", "deck": "blue-plow"}
    players = [{**anna, "name": "Annie"}, {**ben, "status": "left"}, game["players"][2], heir]
    game = change_players(client, game, players).json()
    assert totals(game) == {"Annie": 10, "Ben": 6, "Cy": 5, "Di": 0}
    assert [score["deck"] for score in game["rounds"][0]["scores"]] == ["green-pump", "blue-plow"]
    # Someone who never played leaves no trace.
    assert "Di" not in totals(change_players(client, game, game["players"][:3]).json())


def test_a_change_of_players_is_refused_if_too_few_play_or_another_came_first(client, game):
    anna, ben = game["players"]
    assert "At least 2" in change_players(client, game, [anna, {**ben, "status": "sitting-out"}]).json()["detail"]
    assert change_players(client, game, [anna, {**ben, "id": "nobody"}]).status_code == 422
    assert change_players(client, game, [anna, ben, {"name": "Cy"}]).status_code == 200
    assert change_players(client, game, [anna, ben, {"name": "Di"}]).status_code == 409


def test_the_csv_keeps_names_as_text(client, play):
    names = ["=SUM(A1)", 'Bjørn, "B"', "x;@y"]
    game = start(client, *names).json()
    for _ in range(2):
        play(game, **dict.fromkeys(names, (1, 2)))
    response = client.get(f"/api/games/{game['id']}/export.csv")
    rows = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert response.headers["content-type"].startswith("text/csv")
    assert [row["player"] for row in rows[:3]] == ["'=SUM(A1)", 'Bjørn, "B"', "x;'@y"]
    assert (rows[-1]["round"], rows[-1]["points"], rows[-1]["total"]) == ("2", "-3", "-6")


def test_the_json_export_is_the_game(client, game):
    response = client.get(f"/api/games/{game['id']}/export.json")
    assert response.json() == game
    assert response.headers["content-disposition"].startswith("attachment")


def test_records_span_games_but_not_samples_or_deleted_games(client, play):
    games = [start(client, name, "Ben", target=10).json() for name in ("ANNA", "Anna", "Anna")]
    for game, centre in zip(games, (12, 3, 30), strict=True):
        play(game, Anna=(centre, 0), Ben=(6, 1))
    play(client.post("/internal/sample-game").json(), Anna=(40, 0), Ben=(1, 1), Clara=(1, 1), David=(1, 1))
    assert client.delete(f"/internal/games/{games[2]['id']}").status_code == 204
    anna, ben = client.get("/internal/records").json()
    assert anna == anna | {
        "name": "Anna",
        "games": 2,
        "wins": 1,
        "rounds": 2,
        "blitzes": 2,
        "best_round": 12,
        "mean_round": 7.5,
    }
    assert (ben["wins"], ben["blitzes"]) == (0, 0)


def test_the_openapi_description_types_the_public_routes_and_marks_the_rest(client):
    paths = client.get("/openapi.json").json()["paths"]
    for path, methods in paths.items():
        assert all(("internal" in route["tags"]) != path.startswith("/api/") for route in methods.values())
    for path, status, name in [("/api/read", "200", "TableOut"), ("/api/games/{game}/rounds", "201", "GameOut")]:
        assert paths[path]["post"]["responses"][status]["content"]["application/json"]["schema"]["$ref"].endswith(name)
    assert client.get("/docs").status_code == 404
