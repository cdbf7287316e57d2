"""Every later release must open this data folder, which release 0.1 wrote. Never change or remake it.

The game has a round sent to `/api`, a corrected one from photos, a watched one, an unsaved one, and a player who left.
The deck is an invented design, and its pictures are rendered. A new format gets a folder and tests of its own.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import blitzcam
from blitzcam.game.scoresheet import score_round
from blitzcam.service.app import create_app
from blitzcam.service.network.access import Access
from blitzcam.service.network.limits import Limits
from blitzcam.service.review.evidence import evidence_of
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.database import Database
from blitzcam.vision.classification import taught
from blitzcam.vision.io.picture import open_picture

STORED = Path(__file__).with_name("stored") / "0.1"
GAME = json.loads((STORED / "game.json").read_bytes())
ROUTE = f"/api/games/{GAME['id']}"
DECK = "Rød måne"


@pytest.fixture(autouse=True)
def database(home):
    shutil.copytree(STORED / "home", home, dirs_exist_ok=True)
    with closing(Database(home)) as opened:
        assert opened.kept_aside is None
        yield opened


@pytest.fixture
def client(database):
    with TestClient(create_app(database, Access(), Limits()), "http://127.0.0.1", client=("127.0.0.1", 1)) as client:
        yield client


def test_the_game_is_as_it_was_left(client, without_additions):
    assert without_additions(client.get(ROUTE).json(), GAME) == GAME
    rows = [row.split(",")[:7] for row in client.get(f"{ROUTE}/export.csv").content.decode("utf-8-sig").splitlines()]
    assert rows[0] == ["round", "player", "deck", "centre", "blitz_left", "points", "total"]
    assert (len(rows), rows[-1]) == (8, ["3", "Bjørn", DECK, "2", "1", "0", "4"])


def test_the_game_goes_on_and_remembers_its_idempotency_key(client):
    def totals_after(key, **counts):
        scores = [{"name": name, "centre": centre, "blitz_left": left} for name, (centre, left) in counts.items()]
        game = client.post(f"{ROUTE}/rounds", json={"scores": scores}, headers={"Idempotency-Key": key}).json()
        return [player["total"] for player in game["players"]]

    assert totals_after("first", Anna=(14, 0), Bjørn=(9, 4), Cor=(2, 10)) == [16, 4, -18]
    assert totals_after("new", Anna=(1, 0), Bjørn=(5, 1)) == [17, 7, -18]


def test_its_reviews_still_give_their_scores_and_have_their_pictures(database):
    with database.writing() as db:
        store.sweep(db, GAME["id"])
        sheet = store.load_game(db, GAME["id"])
        reviews = [store.saved_review(db, saved.id) for saved in sheet.rounds[1:]]
        reviews += [draft.review for draft in drafts.coming_drafts(db, sheet.id)]
        jpegs = [drafts.photo_jpeg(db, sheet.id, key) for review in reviews for key in review.pictures]
    players = {member.id: member.player for member in sheet.playing}
    evidence = [evidence_of(review, players, sheet.rules) for review in reviews]
    counts = [[(row.centre, row.blitz_left) for row in score_round(each).rows] for each in evidence]
    assert counts == [[(4, 2), (3, 0)], [(2, 0), (2, 1)], [(3, 0), (2, 3)]]
    assert [review.pile_total for review in reviews] == [7, 4, None]
    assert [open_picture(jpeg).at_least(1).any() for jpeg in jpegs] == [True] * 7


def test_the_migration_gives_the_printed_rules(client):
    game = client.get(ROUTE).json()
    assert game["rules"] == {"blitz_bonus": 0, "left_penalty": 2, "rounds": None, "winner_extra": False}
    assert {(player["head_start"], player["blitz_pile"], player["team"]) for player in game["players"]} == {
        (0, 10, None)
    }


def test_the_saved_rounds_keep_their_pictures_when_no_review_is_open(database):
    with database.writing() as db:
        for draft in drafts.coming_drafts(db, GAME["id"]):
            drafts.close_draft(db, draft)
        reviews = [store.saved_review(db, saved.id) for saved in store.load_game(db, GAME["id"]).rounds[1:]]
        assert drafts.photo_ids(db, GAME["id"]) == {key for review in reviews for key in review.pictures} != set()


def test_the_deck_is_whole_and_is_recognised_by_whatever_nets_are_shipped():
    assert [(deck.name, len(deck.specimens)) for deck in taught.taught_decks()] == [(DECK, 2)]
    # The photo shows four. How many of them are found is the nets' affair, and is measured elsewhere.
    backs = blitzcam.read(STORED / "taught-backs.jpg").backs
    assert max(backs, key=backs.get) == DECK
    blitzcam.forget(DECK)
    assert DECK not in blitzcam.known_decks()
