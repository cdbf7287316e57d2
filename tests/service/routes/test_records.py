from types import SimpleNamespace

import pytest

from blitzcam.service.review.state import Review
from blitzcam.service.storage import store


@pytest.fixture
def won(client, play):
    """A game of one round, in which the first player is ahead. Each is given with their deck."""

    def played(**decks):
        players = [{"name": name, "deck": deck} for name, deck in decks.items()]
        game = client.post("/api/games", json={"players": players, "target": 5}).json()
        return play(game, **{name: (10 - seat, seat) for seat, name in enumerate(decks)}).json()

    return played


def listed(client, route, *fields):
    return [tuple(each[field] for field in fields) for each in client.get(f"/internal/{route}").json()]


def test_regulars_have_their_usual_deck(client, won):
    for deck in "churn", "churn", "hat":
        won(Anna=deck, **{"Ben" if deck == "hat" else "Cy": None})
    client.post("/internal/sample-game")
    assert listed(client, "regulars", "name", "deck", "games") == [
        ("Anna", "purple-churn", 3),
        ("Ben", None, 1),
        ("Cy", None, 2),
    ]


def test_spellings_are_merged_in_a_chain_and_separated(client, won):
    games = [won(**{name: None, "Ben": None}) for name in ("Ana", "Anne", "Anna")]
    for spelling, into, status in ("Ana", "Anne", 204), ("anne", "Anna", 204), ("Ben", "Ana", 422), ("X", "Ben", 422):
        assert client.post("/internal/spellings", json={"spelling": spelling, "into": into}).status_code == status
    assert listed(client, "records", "name", "wins") == [("Anna", 3), ("Ben", 0)]
    assert client.get(f"/api/games/{games[0]['id']}").json() == games[0]
    client.delete("/internal/spellings?spelling=Ana")
    assert listed(client, "regulars", "name", "games")[::2] == [("Anna", 2), ("Ana", 1)]


def test_merged_names_that_then_share_a_game_are_two_people(client, won):
    won(Ana=None, Ben=None)
    won(Anna=None, Ben=None)
    for _ in range(2):
        assert client.post("/internal/spellings", json={"spelling": "Ana", "into": "Anna"}).status_code == 204
    won(Anna=None, Ana=None)
    assert listed(client, "records", "name", "games", "wins") == [("Anna", 2, 2), ("Ana", 2, 1), ("Ben", 2, 0)]
    assert [met["name"] for met in client.get("/internal/records").json()[0]["head_to_head"]] == ["Ana", "Ben"]
    assert listed(client, "regulars", "name", "spellings") == [("Anna", []), ("Ana", []), ("Ben", [])]


def test_the_winner_is_ahead_of_one_who_left_with_more_and_only_a_finished_game_is_lost(client, play):
    players = [{"name": name} for name in "ABC"]
    game = client.post("/api/games", json={"players": players, "rules": {"rounds": 2}}).json()
    game = play(game, A=(5, 0), B=(34, 1), C=(5, 1)).json()
    assert listed(client, "records", "games", "finished", "wins") == [(1, 0, 0)] * 3
    now = game | {"players": game["players"][::2]}
    client.put(f"/internal/games/{game['id']}/setup", json={"was": game, "now": now})
    play(game, A=(5, 0), C=(5, 1))
    winner = client.get("/internal/records").json()[0]
    assert (winner["name"], winner["finished"], winner["wins"]) == ("A", 1, 1)
    assert winner["head_to_head"] == [{"name": name, "ahead": 1, "behind": 0} for name in "CB"]


def test_a_regular_keeps_their_own_rules_and_the_samples_players_never_become_regulars(client):
    players = [{"name": "Anna", "head_start": 5}, {"name": "Ida", "blitz_pile": 5, "never_negative": True}]
    client.post("/api/games", json={"players": players})
    sample = client.post("/internal/sample-game").json()
    assert client.post(f"/internal/games/{sample['id']}/rematch").json()["sample"]
    assert listed(client, "regulars", "name", "blitz_pile", "never_negative") == [("Anna", 10, False), ("Ida", 5, True)]


def test_a_period_has_the_games_that_were_played_in_it(client, database, won):
    old, resumed = won(Anna=None, Ben=None), won(Ben=None, Anna=None)
    won(Anna=None, Cy=None, Ben=None)
    with database.writing() as db:
        for game in old, resumed:
            db.execute("UPDATE games SET started_at = '2001-01-01T20:00:00+00:00' WHERE id = ?", (game["id"],))
        db.execute("UPDATE rounds SET saved_at = '2001-01-01T20:10:00+00:00' WHERE game = ?", (old["id"],))
    assert listed(client, "records?since=1500000000", "name", "games") == [("Anna", 2), ("Ben", 2), ("Cy", 1)]
    anna = client.get("/internal/records").json()[0]
    assert anna["trend"] == [10, 7, 10]
    assert anna["head_to_head"] == [{"name": "Ben", "ahead": 2, "behind": 1}, {"name": "Cy", "ahead": 1, "behind": 0}]


def test_a_followed_round_adds_the_quickest_hands_and_the_longest_run(client, database, won, monkeypatch):
    game = won(Anna=None, Ben=None)
    anna, ben = (player["id"] for player in game["players"])
    plays = {time: SimpleNamespace(time=time, player=player) for time, player in ((0, anna), (10, anna), (30, ben))}
    monkeypatch.setattr(Review, "counted_plays", lambda self: plays)
    with database.writing() as db:
        played = store.load_game(db, game["id"]).rounds[0]
        store.change_round(db, game["id"], played.id, played.scores, played.blitz_piles, Review(seats={}))
    won(Anna=None, Cy=None)
    found = listed(client, "records", "name", "cards_per_minute", "longest_run")
    assert found == [("Anna", 4, 2), ("Ben", 2, 1), ("Cy", None, None)]
