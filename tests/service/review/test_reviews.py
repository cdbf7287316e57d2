import io
from dataclasses import replace

import pytest
from PIL import ExifTags, Image

from blitzcam import Doubt
from blitzcam.vision import pipeline

ANNA, BEN = "green-pump", "blue-plow"


def counts(saved):
    return [(score["centre"], score["blitz_left"]) for score in saved.json()["sheet"]["rounds"][-1]["scores"]]


def asked(reviewing):
    questions = reviewing.review["questions"].values()
    return [(each["code"], each["mark"] and int(each["mark"].split("-")[1]), each["place"]) for each in questions]


def stored_photos(database):
    with database.reading() as db:
        return db.execute("SELECT count(*) FROM photos").fetchone()[0]


def test_a_clean_round_takes_a_photo_and_the_blitz_cards(reviewing, photo):
    assert "aren't counted yet" in reviewing.save().json()["detail"]
    reviewing.upload(photo({ANNA: 7, BEN: 5}))
    reviewing.type("blitz_left", Anna=0)
    assert "Ben's Blitz cards left" in reviewing.save().json()["detail"]
    reviewing.type("blitz_left", Ben=4)
    assert counts(reviewing.save()) == [(7, 0), (5, 4)]


def test_photos_of_backs_add_up_and_the_piles_check_them(reviewing, photo):
    reviewing.upload(photo(piles=[("red", 9)]))
    reviewing.upload(photo(piles=[("red", 10), ("blue", 6)]))
    reviewing.upload(photo({ANNA: 7, BEN: 2}))
    reviewing.upload(photo({BEN: 3}), kind="blitz")
    assert reviewing.save().json() == {"sheet": None, "doubts": ["count-mismatch"]}
    reviewing.upload(photo({ANNA: 1, BEN: 6}))
    assert sorted(each["kind"] for each in reviewing.review["photos"].values()) == ["backs", "backs", "blitz", "piles"]
    assert counts(reviewing.save()) == [(8, 0), (8, 3)]


@pytest.mark.parametrize(("warnings", "totals"), [((), [10]), ([Doubt("unsure-face", "", (0,))], [(10, 0.8)])])
def test_backs_are_read_against_the_total_and_its_chance(reviewing, photo, warnings, totals):
    reviewing.upload(photo(piles=[("red", 10)], warnings=warnings))
    reviewing.upload(photo({ANNA: 7, BEN: 2}))
    assert photo.totals == [None, *totals]


@pytest.mark.parametrize(("backs", "kinds"), [({ANNA: 6, BEN: 3}, ["piles", "backs"]), ({ANNA: 1, BEN: 1}, ["piles"])])
def test_a_spread_among_the_players_own_piles_does_not_replace_the_photo_of_the_piles(reviewing, photo, backs, kinds):
    reviewing.upload(photo(piles=[("red", 9)]))
    reviewing.upload(photo(backs, piles=[("blue", 2)], faces=[("green", 5)] * 6))
    assert [each["kind"] for each in reviewing.review["photos"].values()] == kinds
    assert asked(reviewing) == [("face-among-backs", None, None)] * kinds.count("backs")


def test_the_same_photo_counts_once_even_when_saved_again_smaller(reviewing, photo):
    jpeg, smaller = photo({ANNA: 7, BEN: 5}), io.BytesIO()
    Image.open(io.BytesIO(jpeg)).resize((800, 600)).save(smaller, "PNG")
    reviewing.upload(jpeg)
    assert [reviewing.upload(again).json()["code"] for again in (jpeg, smaller.getvalue())] == ["same-photo"] * 2


@pytest.mark.parametrize(("rounds", "smaller"), [(1, True), (2, False)])
def test_an_earlier_rounds_photo_is_asked_about(client, review_of, game, photo, rounds, smaller):
    jpegs, again = [photo({ANNA: 7, BEN: 5}) for _ in range(rounds)], io.BytesIO()
    for jpeg in jpegs:
        earlier = review_of(game)
        earlier.upload(jpeg)
        earlier.type("blitz_left", Anna=0, Ben=1)
        assert earlier.save().json()["sheet"]
    Image.open(io.BytesIO(jpegs[0])).resize((800, 600)).save(again, "PNG")
    reviewing = review_of(game)
    reviewing.upload(again.getvalue() if smaller else jpegs[0])
    reviewing.type("blitz_left", Anna=0, Ben=1)
    assert reviewing.save().json()["doubts"] == ["earlier-round"]
    (key,) = reviewing.review["photos"]
    read_again = client.post(f"{reviewing.path}/photos/{key}", json={"kind": "backs"}).json()["review"]
    assert [each["earlier_round"] for each in read_again["questions"].values()] == [1]


def test_a_blitz_photo_says_nothing_of_a_player_without_a_deck(client, review_of, photo):
    game = client.post("/api/games", json={"players": [{"name": "Anna"}, {"name": "Ben", "deck": BEN}]}).json()
    reviewing = review_of(game)
    reviewing.type("centre", Anna=5, Ben=6)
    reviewing.upload(photo({BEN: 3}), kind="blitz")
    assert "Anna's Blitz cards left" in reviewing.save().json()["detail"]


def test_answers_outlast_the_second_reading_that_a_new_deck_calls_for(client, reviewing, photo):
    reviewing.upload(photo({ANNA: 2, "stars": 2}))
    (key,), ben = reviewing.review["photos"], reviewing.ids["Ben"]
    marks, answered = reviewing.review["marks"], {"answered": True, "owner": ben}
    reviewing.correct(
        marks={
            f"{key}-0": {**marks[f"{key}-0"], "answered": True, "ignored": True},
            f"{key}-2": {**marks[f"{key}-2"], **answered},
            "added": {"photo": key, "at": [500, 600], "side": "back", **answered},
        }
    )
    blocks, table = photo.readings[0]
    lower = tuple(replace(card, at=(card.at[0], card.at[1] + 30)) for card in table.cards)
    photo.readings[0] = blocks, replace(table, cards=lower)
    again = client.post(f"{reviewing.path}/photos/{key}", json={"kind": "backs", "keeps_answers": True}).json()
    anna = reviewing.ids["Anna"]
    kept = [(mark["owner"], mark["ignored"]) for mark in again["review"]["marks"].values()]
    assert kept == [(anna, True), (anna, False), (ben, False), (None, False), (ben, False)]


def test_a_second_try_at_one_spread_is_asked_about(reviewing, photo):
    reviewing.upload(photo({ANNA: 7, BEN: 5}))
    reviewing.upload(photo({ANNA: 7, BEN: 6}))
    assert asked(reviewing) == [("same-cards", None, None)]


@pytest.mark.parametrize("annas", [10, 5])
def test_a_second_try_is_asked_about_with_or_without_the_cards_that_were_left_out(reviewing, photo, annas):
    reviewing.upload(photo({ANNA: 10, BEN: 5}))
    (key,) = reviewing.review["photos"]
    reviewing.correct(areas={"stock": {"photo": key, "xyxy": [0, 0, 500, 130]}})
    reviewing.upload(photo({ANNA: annas, BEN: 5}))
    assert asked(reviewing) == [("same-cards", None, None)]


def test_the_question_about_a_second_try_lasts_while_any_earlier_try_does(client, reviewing, photo):
    def remove_oldest():
        photos = dict(list(reviewing.review["photos"].items())[1:])
        correction = {"revision": reviewing.draft["revision"], "review": {**reviewing.review, "photos": photos}}
        reviewing.draft = client.put(reviewing.path, json=correction).json()

    for _ in range(3):
        reviewing.upload(photo({ANNA: 7, BEN: 5}))
    remove_oldest()
    assert asked(reviewing) == [("same-cards", None, None)]
    remove_oldest()
    assert asked(reviewing) == []


@pytest.mark.parametrize(
    ("uploads", "leftovers"),
    [
        ([({BEN: 3}, {}), ({ANNA: 7, BEN: 5}, {})], 0),
        ([({ANNA: 7, BEN: 5}, {}), ({BEN: 2}, {"kind": "blitz"}), ({BEN: 3}, {})], 2),
    ],
    ids=["sent first", "shot again"],
)
def test_leftovers_are_never_added_to_the_centre_unasked(reviewing, photo, uploads, leftovers):
    for backs, form in uploads:
        reviewing.upload(photo(backs), **form)
    (question,) = reviewing.review["questions"].values()
    assert (question["code"], question["photo"]) == ("maybe-blitz", list(reviewing.review["photos"])[leftovers])


@pytest.mark.parametrize(("top", "questions"), [(7, [("maybe-blitz", None, None)]), (10, [])])
def test_more_backs_that_look_like_leftovers_are_asked_about_unless_the_piles_need_them(
    reviewing, photo, top, questions
):
    reviewing.upload(photo(piles=[("red", top)]))
    reviewing.upload(photo({ANNA: 4, BEN: 3}))
    reviewing.upload(photo({BEN: 3}))
    assert asked(reviewing) == questions


def test_each_doubt_about_a_back_becomes_a_question(reviewing, photo):
    warnings = [
        Doubt("blurred", "Blurred."),
        Doubt("unsure-card", "", (1, 2)),
        Doubt("unsure-deck", "", (2,)),
        Doubt("maybe-missed", "", places=((3000, 600),)),
        Doubt("glare", "Not worth a look.", needs_review=False),
    ]
    reviewing.upload(photo({ANNA: 2, BEN: 1}, faces=[("red", 10)], warnings=warnings, size=(6000, 4500)))
    assert asked(reviewing) == [
        ("blurred", None, None),
        ("face-up", 0, None),
        ("unsure-card", 1, None),
        ("unsure-deck", 2, None),
        ("unsure-card", 2, None),
        ("maybe-missed", None, [1000, 200]),
    ]


def test_only_cards_that_may_top_a_dutch_pile_are_asked_about(reviewing, photo):
    warnings = [Doubt("unsure-face", "", (0, 3)), Doubt("unsure-pile", "", (1, 4))]
    reviewing.upload(photo(piles=[("red", 4)] * 3, faces=[("blue", 8), ("green", 2)], warnings=warnings))
    codes = [("too-many-piles", None), ("unsure-face", 0), ("unsure-pile", 1), ("unsure-pile", 4)]
    assert [question[:2] for question in asked(reviewing)] == codes


def test_a_back_of_nobodys_deck_is_given_to_nobody_and_holds_up_the_save(reviewing, photo):
    reviewing.upload(photo({ANNA: 2, BEN: 1, "red-plow": 1}))
    reviewing.type("blitz_left", Anna=0, Ben=1)
    assert reviewing.save().json()["doubts"] == ["unknown-deck"]
    assert counts(reviewing.save("unknown-deck")) == [(2, 0), (1, 1)]


@pytest.mark.parametrize(
    ("backs", "leftovers", "doubt"),
    [({ANNA: 2, BEN: 1}, {ANNA: 1, BEN: 3}, "no-blitz"), ({ANNA: 2}, {BEN: 3}, "no-centre-cards")],
)
def test_an_unusual_round_is_saved_only_when_accepted(reviewing, photo, backs, leftovers, doubt):
    reviewing.upload(photo(backs))
    reviewing.upload(photo(leftovers), kind="blitz")
    assert reviewing.save().json() == {"sheet": None, "doubts": [doubt]}
    assert reviewing.save(doubt).json()["sheet"]["rounds"]


@pytest.mark.parametrize(("top", "doubts"), [(2, []), (3, ["count-mismatch", "no-centre-cards"])])
def test_a_player_without_centre_cards_is_doubted_unless_the_piles_agree(reviewing, photo, top, doubts):
    reviewing.upload(photo(piles=[("red", top)]))
    reviewing.upload(photo({ANNA: 2}))
    reviewing.type("blitz_left", Anna=0, Ben=3)
    assert reviewing.save().json()["doubts"] == doubts


def test_corrections_change_the_scores(reviewing, photo):
    reviewing.upload(photo({ANNA: 10, BEN: 4}))
    (key, first), *_ = reviewing.review["marks"].items()
    reviewing.correct(
        marks={key: {**first, "owner": reviewing.ids["Ben"]}, "added": {**first, "at": [500, 600]}},
        areas={"stock": {"photo": first["photo"], "xyxy": [700, 0, 999, 130]}},
    )
    reviewing.type("blitz_left", Anna=0, Ben=1)
    assert counts(reviewing.save()) == [(7, 0), (5, 1)]


def test_a_stale_device_cannot_overwrite_save_or_discard(client, review_of, game):
    one, other = review_of(game), review_of(game)
    one.type("centre", Anna=5, Ben=6)
    one.type("blitz_left", Anna=0, Ben=1)
    refused = [other.type("centre", Anna=9), other.save(), client.delete(f"{other.path}?revision=1")]
    assert [response.status_code for response in refused] == [409] * 3
    assert counts(one.save()) == [(5, 0), (6, 1)]
    assert other.save().json()["code"] == "review-closed"
    assert len(one.save().json()["sheet"]["rounds"]) == 1


def test_a_saved_round_is_corrected_with_its_photo(client, review_of, reviewing, game, photo):
    reviewing.upload(photo({ANNA: 7, BEN: 5}))
    reviewing.type("blitz_left", Anna=0, Ben=4)
    saved = reviewing.save().json()["sheet"]["rounds"][0]
    again = review_of(game, saved["id"])
    assert again.review == reviewing.review
    again.type("centre", Ben=6)
    assert client.get(f"/internal/games/{game['id']}").json()["unsaved"] == [saved["id"]]
    assert counts(again.save()) == [(7, 0), (6, 4)]
    assert client.delete(f"/internal/games/{game['id']}/rounds/{saved['id']}?revision=1").status_code == 409


def test_cards_follow_their_deck_when_players_swap(client, review_of, reviewing, game, photo):
    reviewing.upload(photo({ANNA: 7, BEN: 5}))
    anna, ben = game["players"]
    now = {**game, "players": [{**anna, "deck": BEN}, {**ben, "deck": ANNA}]}
    client.put(f"/internal/games/{game['id']}/setup", json={"was": game, "now": now})
    swapped = review_of(game)
    swapped.type("blitz_left", Anna=0, Ben=1)
    assert counts(swapped.save()) == [(5, 0), (7, 1)]


def test_a_face_whose_owner_changes_deck_is_asked_about_again(client, review_of, reviewing, game, photo):
    reviewing.upload(photo({BEN: 5}, faces=[("red", 10)]))
    (key, face), *_ = reviewing.review["marks"].items()
    reviewing.review["questions"].clear()
    reviewing.correct(marks={key: {**face, "owner": reviewing.ids["Anna"]}})
    anna, ben = game["players"]
    now = {**game, "players": [{**anna, "deck": "red-plow"}, ben]}
    client.put(f"/internal/games/{game['id']}/setup", json={"was": game, "now": now})
    assert asked(review_of(game)) == [("face-up", 0, None)]


def test_a_photo_is_read_again_as_another_kind(client, reviewing, photo):
    reviewing.upload(photo({BEN: 5}))
    (key,) = reviewing.review["photos"]
    review = client.post(f"{reviewing.path}/photos/{key}", json={"kind": "blitz"}).json()["review"]
    assert [each["kind"] for each in review["photos"].values()] == ["blitz"]
    assert len(review["marks"]) == 5


def test_a_stored_photo_is_reduced_and_has_no_location(client, reviewing, game, photo):
    exif, sent = Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (59.0, 54.0, 0.0)
    Image.open(io.BytesIO(photo({ANNA: 1}, size=(3000, 2250)))).save(sent, "JPEG", exif=exif)
    reviewing.upload(sent.getvalue())
    (key,) = reviewing.review["photos"]
    stored = Image.open(io.BytesIO(client.get(f"/internal/games/{game['id']}/photos/{key}.jpg").content))
    assert (stored.size, dict(stored.getexif())) == ((2000, 1500), {})
    assert reviewing.review["marks"][f"{key}-0"]["at"] == [100, 140]


def test_a_photo_without_cards_stays_to_be_marked_by_hand_and_replaces_nothing(reviewing, photo, monkeypatch):
    reviewing.upload(photo(piles=[("red", 2)]))
    monkeypatch.setattr(pipeline, "read_either", lambda picture, *_, **__: ("piles", photo.read_table(picture)))
    reviewing.upload(photo(warnings=[Doubt("no-cards", "")]))
    assert [each["kind"] for each in reviewing.review["photos"].values()] == ["piles", "backs"]
    reviewing.type("blitz_left", Anna=0, Ben=1)
    assert "no-cards" in reviewing.save().json()["doubts"]
    reviewing.review["questions"].clear()
    card = {"photo": list(reviewing.review["photos"])[1], "at": [5, 5], "side": "back"}
    reviewing.correct(marks={f"by-{owner}": {**card, "owner": owner} for owner in reviewing.ids.values()})
    assert counts(reviewing.save()) == [(1, 0), (1, 1)]


def test_a_review_cannot_name_a_photo_that_was_never_sent(reviewing):
    forged = {"kind": "backs", "size": [10, 10], "order": 1, "digest": ""}
    assert reviewing.correct(photos={"forged": forged}).status_code == 422


def test_a_photo_can_follow_any_number_of_earlier_ones(reviewing, photo):
    reviewing.upload(photo(piles=[("red", 3)]))
    reviewing.correct(photos={key: {**each, "order": 999} for key, each in reviewing.review["photos"].items()})
    assert reviewing.upload(photo({ANNA: 1})).status_code == 201


def test_photos_go_when_nothing_shows_them(client, review_of, reviewing, game, database, photo):
    reviewing.upload(photo(piles=[("red", 3)]))
    reviewing.upload(photo(piles=[("red", 2)]))
    reviewing.type("centre", Anna=1, Ben=1)
    reviewing.type("blitz_left", Anna=0, Ben=1)
    reviewing.save()
    assert stored_photos(database) == 1
    discarded = review_of(game)
    discarded.upload(photo({ANNA: 1}))
    client.delete(f"{discarded.path}?revision={discarded.draft['revision']}")
    assert stored_photos(database) == 1
    client.delete(f"/internal/games/{game['id']}")
    assert stored_photos(database) == 0


def test_a_retake_takes_the_place_of_its_photo(reviewing, photo):
    reviewing.upload(photo({ANNA: 4, BEN: 3}, warnings=[Doubt("cut-off", "")]))
    reviewing.upload(photo({ANNA: 14, BEN: 9}), replaces=next(iter(reviewing.review["photos"])))
    reviewing.type("blitz_left", Anna=0, Ben=1)
    assert counts(reviewing.save()) == [(14, 0), (9, 1)]


def test_a_photo_that_follows_the_advice_to_take_another_is_never_added_unasked(reviewing, photo):
    reviewing.upload(photo({ANNA: 4, BEN: 3}, warnings=[Doubt("cut-off", "")]))
    reviewing.upload(photo({BEN: 14, ANNA: 19}))
    assert ("same-cards", None, None) in asked(reviewing)


def test_questions_carry_their_risks_and_outlines_and_like_backs_their_design(reviewing, photo):
    outline = ((10, 10), (50, 10), (50, 70), (10, 70))
    warnings = [
        Doubt("unsure-deck", "", (1, 0), risks=(0.4, 0.1)),
        Doubt("maybe-missed", "", places=((30, 40),), outlines=(outline,), risks=(0.2,)),
    ]
    jpeg = photo({ANNA: 2, "red-plow": 3}, warnings=warnings)
    photo.readings[-1] = photo.readings[-1][0], replace(photo.readings[-1][1], unknown_decks=((2, 4),))
    reviewing.upload(jpeg)
    questions = reviewing.review["questions"].values()
    assert [(each["risk"], each["outline"]) for each in questions] == [
        (0.1, None),
        (0.4, None),
        (0.2, [list(corner) for corner in outline]),
    ]
    assert [mark["design"] for mark in reviewing.review["marks"].values()] == [None, None, 0, None, 0]
