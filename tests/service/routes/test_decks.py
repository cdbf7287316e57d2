import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

import blitzcam
from blitzcam.vision.classification import taught, teaching

OUTLINE = [[10, 10], [67, 10], [67, 92], [10, 92]]


@pytest.fixture
def learned(monkeypatch):
    """What each teaching was given, as `(picture size, outlines or backs)`."""
    given = []

    def keep(name, picture, backs):
        given.append((picture.size, json.loads(json.dumps(backs))))
        taught.keep(name, [np.zeros((*taught.SPECIMEN_WH[::-1], 3), np.uint8)])
        return teaching.Learned(backs=1, found_again=True)

    monkeypatch.setattr(teaching, "teach", lambda name, pictures, outlines: keep(name, *pictures, outlines))
    monkeypatch.setattr(teaching, "teach_from_round", keep)
    return given


def teach(client, jpeg, name, **form):
    return client.post("/internal/decks", data={"name": name, **form}, files={"photo": ("backs.jpg", jpeg)})


def test_a_deck_is_taught_played_with_and_removed(client, photo, learned):
    name, jpeg = "Blå / <stjerne> & co", photo()
    assert teach(client, jpeg, name).json() == {"name": name, "backs": 1, "found_again": True}
    refused = [teach(client, jpeg, other).json()["code"] for other in (name.upper(), "blue plow")]
    assert refused == ["deck-exists", "bad-deck"]
    assert client.get("/internal/decks").json()["taught"] == [name]
    assert client.get("/internal/decks/portrait.png", params={"name": name}).content.startswith(b"\x89PNG")
    game = client.post("/api/games", json={"players": [{"name": "A", "deck": name}, {"name": "B"}]}).json()
    assert [client.delete("/internal/decks", params={"name": name}).status_code for _ in range(2)] == [204, 404]
    kept = client.put(f"/internal/games/{game['id']}/setup", json={"was": game, "now": {**game, "target": 50}})
    assert kept.json()["players"][0]["deck"] == name


def test_a_name_in_use_is_taken_only_when_that_is_asked_for(client, photo, learned):
    teach(client, photo(), "Mine")
    assert (teach(client, photo(), "MINE").status_code, len(learned)) == (409, 1)
    assert (teach(client, photo(), "MINE", replace=True).status_code, len(learned)) == (201, 2)
    assert client.get("/internal/decks").json()["taught"] == ["MINE"]


def test_a_removed_decks_name_is_not_handed_to_a_new_deck_unasked(client, photo, learned):
    teach(client, photo(), "Mine")
    client.post("/api/games", json={"players": [{"name": "A", "deck": "Mine"}, {"name": "B"}]})
    client.delete("/internal/decks", params={"name": "Mine"})
    assert client.get("/internal/decks").json()["holders"] == {"Mine": "A"}
    assert teach(client, photo(), "mine").json()["code"] == "deck-held"
    assert teach(client, photo(), "Mine", replace=True).status_code == 201


def test_outlines_are_found_and_taught_in_the_pixels_of_the_photo_that_is_shown(client, photo, learned, monkeypatch):
    monkeypatch.setattr(teaching, "find_backs", lambda picture: [[*OUTLINE[:3], picture.size]])
    found = client.post("/internal/decks/outlines", files={"photo": ("a.jpg", photo(size=(3000, 2250)))}).json()
    shown = base64.b64decode(found["jpeg"])
    assert list(Image.open(io.BytesIO(shown)).size) == found["size"] == found["outlines"][0][3] == [2000, 1500]
    for faulty in ("[", "[]", json.dumps([OUTLINE[:3]]), json.dumps([[[10**9, 0]] * 4])):
        assert "four corners" in teach(client, shown, "stars", outlines=faulty).json()["detail"]
    teach(client, shown, "stars", outlines=json.dumps([OUTLINE]))
    assert learned == [((2000, 1500), [[OUTLINE]])]


def test_a_deck_is_taught_from_marks_on_a_rounds_photo(client, game, reviewing, photo, learned):
    reviewing.upload(photo({"green-pump": 1, "red-plow": 2}))
    marks = dict(list(reviewing.review["marks"].items())[1:])
    body = {"name": "stars", "game": game["id"], "draft": reviewing.draft["id"]}
    assert client.post("/internal/decks/from-round", json={**body, "marks": ["gone"]}).json()["code"] == "not-taught"
    assert client.post("/internal/decks/from-round", json={**body, "marks": list(marks)}).status_code == 201
    assert learned == [((1000, 750), [[mark["at"], mark["corners"]] for mark in marks.values()])]


def test_a_photo_that_teaches_nothing_is_refused_with_the_reason(client, photo, monkeypatch):
    def refuse(*_):
        raise blitzcam.TeachingError("It shows faces.")

    monkeypatch.setattr(teaching, "teach", refuse)
    response = teach(client, photo(), "stars")
    assert (response.status_code, response.json()) == (422, {"detail": "It shows faces.", "code": "not-taught"})
