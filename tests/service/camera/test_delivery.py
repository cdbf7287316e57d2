"""Which followed rounds go up by themselves, and with what marks."""

import pytest

from blitzcam import Doubt
from blitzcam.service.camera import scoring, session
from blitzcam.service.camera.delivery import Delivery
from blitzcam.vision.rounds.results import Ranges, VideoQuestion

from .scripted import WHO_SITS_LEFT, Camera, ScriptedFollower, asked, jpeg, kinds, refusal, shut_down, wait_for

SURE = {"red": "ABA", "left": (0, 4)}
SURE_SCORES = [(2, 0), (1, 4)]


def answer(reviewing, player):
    ((key, play),) = [(key, play) for key, play in reviewing.review["plays"].items() if not play["sure"]]
    reviewing.correct(plays={key: play | {"player": player, "answered": True}})
    reviewing.save()


def test_a_sure_round_is_saved_by_itself_and_can_be_undone(client, game, camera, script, sheet):
    follow = camera("follow")
    script.shows("blitz", **SURE)
    scene = follow.send()
    assert (list(scene["points"].values()), scene["caller"]) == ([2, -7], game["players"][0]["id"])
    script.ends(backs=(2, 1), **SURE)
    saved = follow.send()["saved"]
    assert sheet() == ([SURE_SCORES], 0)
    client.delete(f"/internal/games/{game['id']}/rounds/{saved}", params={"revision": 1})
    follow.send()
    assert sheet() == ([], 0)


def test_a_doubtful_card_holds_up_neither_its_round_nor_the_next(
    game, ids, camera, script, sheet, marks, client, review_of
):
    follow = camera("follow")
    script.ends(blue="BaB", left=(3, 0), questions=[VideoQuestion("owner", ("A", "B"))])
    script.ends(**SURE)
    script.shows("play", green="B")
    assert (follow.send(*[jpeg()] * 3)["cards"], follow.filmed["question"]) == (1, None)
    assert sheet() == ([[(1, 3), (2, 0)], SURE_SCORES], 0)
    now = client.get(f"/internal/games/{game['id']}").json()
    assert [(each["status"], each["likely"]) for each in now["provisional"]] == [("asked", [0, 1]), ("asked", [2, 3])]
    # The play is still their only witness.
    answer(review_of(game, now["rounds"][0]["id"]), ids[1])
    assert (sheet(), len(marks())) == (([[(0, 3), (3, 0)], SURE_SCORES], 0), 2)


def test_a_round_that_was_stopped_waits_with_its_clip(client, camera, script, sheet):
    follow = camera("follow")
    script.shows("play", blue="BaB")
    follow.send()
    client.delete(follow.path)
    question = follow.filmed["question"]
    assert (question["card"], question["rounds"], sheet()) == ({"colour": "blue", "number": 2}, 1, ([], 1))
    assert question["moment"]["at"] == pytest.approx([0.375, 0.5], abs=0.01)


def test_a_doubtful_round_never_goes_up_as_sure(client, game, camera, script, marks, last_review):
    follow = camera("follow")
    centres, blitz_piles = ["Anna centre", "Ben centre"], ["Anna blitz_left", "Ben blitz_left"]
    for facts, marked, questions in [
        ({"left": (0, None)}, ["Ben blitz_left"], []),
        ({"left": (2, 4)}, blitz_piles, []),
        ({"backs": (2, 2)}, centres, []),
        ({"warnings": [Doubt("one-witness", "")]}, sorted(centres + blitz_piles), []),
        ({"warnings": [Doubt("one-witness", "")], "ranges": [Ranges((1, 3), None, None)]}, ["Anna centre"], []),
        ({"warnings": [Doubt("camera-moved", "")]}, centres, ["camera-moved"]),
        ({"warnings": [Doubt("a-code-of-the-future", "")]}, centres, ["a-code-of-the-future"]),
        ({"backs": (2, 1), "warnings": [Doubt("unsure-player", "")]}, centres, ["unsure-player"]),
        ({"warnings": [Doubt("unsure-player", "")]}, centres, ["unsure-player"]),
        ({"backs": (2, 1), "warnings": [Doubt("unknown-deck", "Leftover Blitz cards")]}, centres, ["unknown-deck"]),
        (
            {"warnings": [Doubt("unsure-deal", "")], "questions": [VideoQuestion("centre", ("B",))]},
            ["Ben centre"],
            ["unsure-deal"],
        ),
        ({"backs": (2, 1), "questions": [VideoQuestion("centre", ("B",))]}, ["Ben centre"], ["unsure-deal"]),
        ({"questions": [VideoQuestion("pile", pile=0)]}, centres, ["unsure-pile"]),
        ({"questions": [VideoQuestion("leftovers", ("B",), counts=(4, 5))]}, ["Ben blitz_left"], ["unsure-blitz"]),
    ]:
        script.ends(**SURE | facts)
        saved = follow.send()["saved"]
        assert (sorted(" ".join(each[:2]) for each in marks()), asked(last_review())) == (marked, questions), facts
        client.delete(f"/internal/games/{game['id']}/rounds/{saved}", params={"revision": 1}).raise_for_status()


def test_a_round_that_ends_after_the_frames_stopped_is_provisional(camera, script, last_review, marks, monkeypatch):
    follow = camera()
    script.shows("blitz", **SURE)
    follow.send()
    monkeypatch.setattr(session, "BLIND_AFTER_S", 0)
    follow.act("end")
    assert (asked(last_review()), len(marks())) == (["video-gap"], 2)


def test_a_seat_is_asked_for_once_and_settles_the_round(ids, camera, script, sheet, marks):
    follow = camera("follow")
    script.shows("play", red="A?A", questions=[WHO_SITS_LEFT])
    assert follow.send()["seat"] is None
    script.ends(red="A?A", left=(0, 4), questions=[WHO_SITS_LEFT])
    assert (follow.send()["seat"]["players"], sheet(), len(marks())) == (ids, ([[(2, 0), (0, 4)]], 0), 2)
    follow.act("seat", player=ids[1], degrees=90)
    assert marks() == []
    script.ends(red="??A", left=(0, 2), questions=[WHO_SITS_LEFT])
    assert (follow.send()["seat"], sheet()) == (None, ([SURE_SCORES, [(1, 0), (2, 2)]], 0))
    follow.act("unseat")
    script.ends(red="??A", left=(0, 2), questions=[WHO_SITS_LEFT])
    assert follow.send()["seat"]["degrees"] == 90
    follow.act("seat", degrees=90)
    assert (follow.scene["seat"], len(sheet()[0]), len(marks())) == (None, 3, 2)


def test_a_seat_is_no_longer_asked_for_once_the_players_go_on_without_the_camera(client, game, camera, script, marks):
    script.ends(red="A?A", left=(0, 4), questions=[WHO_SITS_LEFT])
    follow = camera("follow")
    assert follow.send()["seat"]
    typed = [{"name": each["name"], "centre": 5, "blitz_left": left} for left, each in enumerate(game["players"])]
    client.post(f"/api/games/{game['id']}/rounds", json={"scores": typed}).raise_for_status()
    wait_for(lambda: follow.scene["seat"] is None)
    assert len(marks()) == 2


def test_a_seat_is_asked_for_again_when_another_camera_takes_over(ids, camera, script):
    script.ends(red="A?A", questions=[WHO_SITS_LEFT])
    (first := camera()).send()
    first.act("seat", player=ids[1], degrees=90)
    for options, is_asked in ({}, False), ({"device": "laptop", "take": True}, True):
        script.ends(red="A?A", questions=[WHO_SITS_LEFT])
        assert bool(camera(**options).send()["seat"]) == is_asked


def test_a_count_ends_when_the_last_leftovers_are_tapped_in(ids, camera, script, sheet):
    count = camera("count")
    script.shows("sorting", backs=(7, 5))
    count.send()
    for _ in range(2):
        count.act("next", round=0)
    assert (count.scene["step"], sheet()) == ("leftovers", ([], 0))
    assert refusal(count.act("left", player="nobody", cards=1)) == (409, "changed-elsewhere")
    for player, cards in (ids[0], 0), (ids[1], 3):
        count.act("left", round=0, player=player, cards=cards)
    assert sheet() == ([[(7, 0), (5, 3)]], 0)

    script.shows("sorting", backs=(1, 2))
    count.send()
    count.act("end", round=0)
    for player, cards in zip(ids, (4, 0), strict=True):
        count.act("left", round=1, player=player, cards=cards)
    assert len(sheet()[0]) == 1
    script.shows("leftovers", backs=(8, 2))
    count.send()
    assert sheet()[0][1] == [(8, 4), (2, 0)]


@pytest.mark.parametrize("was_shown", [True, False])
def test_the_last_players_zero_ends_a_count_before_the_next_sorting(ids, camera, script, sheet, marks, was_shown):
    count = camera("count")
    script.shows("sorting" if was_shown else "leftovers", backs=(7, 5))
    count.send()
    count.act("left", round=0, player=ids[1], cards=3)
    if was_shown:
        assert count.scene["left"] == {ids[0]: 0, ids[1]: 3}
        script.shows("leftovers", backs=(7, 5))
        count.send()
    assert marks() == [("Anna", "blitz_left", 0, 10, "asked")] * (not was_shown)
    script.shows("sorting", backs=(19, 2))
    scene = count.send()
    assert (sheet(), scene["round"], scene["left"]) == (([[(7, 0), (5, 3)]], 0), 1, {})


@pytest.mark.parametrize("is_camera_gone", [False, True])
def test_a_tap_that_comes_late_corrects_its_own_round(client, game, ids, camera, script, sheet, is_camera_gone):
    count = camera("count")
    script.shows("sorting", backs=(7, 5))
    seen = {"film": count.send()["film"], "round": 0, "player": ids[1]}
    count.act("left", cards=3, **seen)
    script.shows("leftovers", backs=(7, 5))
    count.send()
    if is_camera_gone:
        shut_down(client)
    for _ in range(2):
        assert count.act("left", cards=7, was=[3], **seen).json() is True
        assert sheet() == ([[(7, 0), (5, 7)]], 0)

    count.act("left", cards=9, was=[3], **seen)
    now = client.get(f"/internal/games/{game['id']}").json()
    assert (sheet()[0], now["unsaved"]) == ([[(7, 0), (5, 7)]], [now["rounds"][0]["id"]])
    assert refusal(count.act("left", cards=1, **seen | {"round": 5})) == (409, "round-gone")


@pytest.mark.parametrize("questions", [[], [WHO_SITS_LEFT]], ids=["alone", "with a seat in question"])
def test_a_tap_that_comes_late_settles_a_hidden_blitz_pile(ids, camera, script, sheet, marks, questions):
    follow = camera("follow")
    script.ends(red="A?A", left=(0, None), questions=questions)
    follow.send()
    assert ("Ben", "blitz_left", 0, 10, "asked") in marks()
    follow.act("left", round=0, player=ids[1], cards=7)
    follow.act("seat", player=ids[1], degrees=90)
    assert (sheet()[0][0][1][1], follow.scene["left"]) == (7, {})
    assert "blitz_left" not in [each[1] for each in marks()]


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize("part", ["blitz_left", "points"])
def test_a_late_tap_replaces_no_other_devices_number_unasked(
    client, game, ids, camera, script, sheet, last_review, part, is_saved
):
    follow = camera("follow")
    script.ends(red="ABA", left=(0, None))
    follow.send()
    (reviewing := last_review()).type(part, Ben=5)
    if is_saved:
        reviewing.save().raise_for_status()
    before = sheet()[0]
    follow.act("left", round=0, player=ids[1], cards=7).raise_for_status()
    unsaved = client.get(f"/internal/games/{game['id']}").json()["unsaved"]
    assert (sheet()[0], len(unsaved), asked(last_review())) == (before, 1, ["entered-twice"])


@pytest.mark.parametrize(
    ("guest", "left", "between"), [("Anna", (2, 3), (0, 2)), ("Ben", (0, 2), (2, 3))], ids=["presumed", "tapped"]
)
def test_a_guests_own_number_is_not_replaced_by_the_cameras_keys(
    game, ids, camera, script, sheet, review_of, marks, guest, left, between
):
    count = camera("count")
    script.shows("sorting", backs=(7, 5))
    count.send()
    review_of(game).type("blitz_left", **{guest: 2})
    count.act("left", round=0, player=ids[1], cards=3)
    script.shows("leftovers", backs=(7, 5))
    count.send()
    assert (sheet(), marks()) == (([[(7, left[0]), (5, left[1])]], 0), [(guest, "blitz_left", *between, "asked")])


@pytest.mark.parametrize("broken", [(scoring, "marked"), (ScriptedFollower, "finish")], ids=["marking", "ending"])
def test_a_round_that_fails_is_set_aside_with_its_counts(game, camera, script, sheet, review_of, monkeypatch, broken):
    follow = camera("follow")
    script.shows("blitz", **SURE)
    follow.send()
    with monkeypatch.context() as patch:
        patch.setattr(*broken, lambda *given: 1 / 0)
        assert follow.act("end").is_success
    script.ends(blue="BB", left=(5, 0))
    follow.send()
    reviewing = review_of(game)
    assert (asked(reviewing), follow.filmed["question"]["rounds"]) == (["set-aside"], 2)
    reviewing.save("set-aside")
    assert (follow.scene["cards"], sheet()) == (0, ([SURE_SCORES, [(0, 5), (2, 0)]], 0))


def test_a_question_with_nothing_to_point_at_is_still_asked(camera, script, last_review):
    questions = [VideoQuestion("centre"), VideoQuestion("centre", ("B",))]
    script.ends(backs=(2, 1), left=(0, 4), warnings=[Doubt("unsure-deal", "")], questions=questions)
    camera("count").send()
    assert [bool(question["mark"]) for question in last_review().review["questions"].values()] == [True, False]


def test_ending_a_count_keeps_the_blitz_cards_that_were_counted(camera, script, sheet, marks):
    count = camera("count")
    script.shows("leftovers", backs=(7, 5), left=(None, 3))
    count.send()
    count.act("end")
    assert (sheet(), marks()) == (([[(7, 0), (5, 3)]], 0), [("Anna", "blitz_left", 0, 10, "asked")])


def test_a_photo_of_the_piles_checks_a_count(game, camera, script, marks, review_of, last_review, photo):
    review_of(game).upload(photo(piles=[("red", 9)]))
    script.ends(backs=(4, 4), left=(0, 3))
    camera("count").send()
    assert (kinds(last_review()), [each[1:4] for each in marks()]) == (["backs", "piles"], [("centre", 3, 5)] * 2)
    assert script.checks == [({}, 9)]


@pytest.mark.parametrize("stops", [False, True])
def test_we_are_still_playing_keeps_the_round_and_its_number(client, game, camera, script, sheet, stops):
    follow = camera()
    script.ends(**SURE)
    script.shows("play", blue="BA")
    follow.send(jpeg(), jpeg())
    client.delete(follow.path) if stops else follow.act("end")
    draft = follow.filmed["question"]["draft"] if stops else follow.scene["saved"]
    assert (follow.scene["resumable"], follow.scene["cards"], len(sheet()[0]) + sheet()[1]) == (draft, 0, 2)
    assert follow.act("play-on", draft=draft).is_success
    assert (follow.scene["cards"], sheet()) == (2, ([SURE_SCORES], 0))
    assert refusal(follow.act("play-on", draft=draft)) == (409, "not-resumable")
    script.ends(blue="BAB", left=(1, 0))
    camera().send()
    assert sheet() == ([SURE_SCORES, [(1, 1), (2, 0)]], 0)


def test_a_round_that_was_scored_by_hand_meanwhile_is_not_doubled(game, camera, script, sheet, play, review_of):
    follow = camera("follow")
    script.shows("play", red="AB")
    follow.send(times=[100.001])
    play(game, Anna=(2, 0), Ben=(1, 4))
    script.ends(**SURE)
    follow.send()
    assert (sheet(), asked(review_of(game))) == (([SURE_SCORES], 1), ["same-round"])


@pytest.mark.parametrize(("backs", "tapped", "waiting"), [((2, 1), 4, 0), ((1, 2), 4, 1), ((2, 1), 7, 1)])
def test_the_sorting_of_a_round_that_was_saved_at_blitz_is_no_new_round(
    ids, camera, script, sheet, backs, tapped, waiting
):
    follow = camera("follow")
    script.ends(**SURE)
    follow.send()
    follow.act("left", player=ids[1], cards=tapped)
    script.ends(backs=backs, left=(0, 4))
    follow.send()
    assert sheet() == ([SURE_SCORES], waiting)


@pytest.mark.parametrize(("backs", "asks"), [((3, 2), []), ((2, 3), [(1, 3), (2, 4)])])
def test_a_sorting_is_the_second_witness_of_the_round_that_went_up(camera, script, sheet, marks, backs, asks):
    follow, alone = camera("follow"), {"left": (0, 4), "warnings": [Doubt("one-witness", "")]}
    script.ends(red="AAABB", ranges=[Ranges((2, 4), None, None), Ranges((1, 3), None, None)], **alone)
    follow.send()
    assert len(marks()) == 2
    script.ends(backs=backs, ranges=[Ranges((cards - 1, cards + 1), None, None) for cards in backs], **alone)
    follow.send()
    assert sheet() == ([[(backs[0], 0), (backs[1], 4)]], 0)
    assert [each[2:] for each in marks()] == [(*each, "asked") for each in asks]


def test_decks_that_are_swapped_in_mid_round_take_their_cards_along(client, game, ids, camera, script, review_of):
    follow = camera("follow")
    script.shows("sorting", backs=(7, 5))
    follow.send()
    was = client.get(f"/internal/games/{game['id']}").json()
    anna, ben = was["players"]
    now = was | {"players": [anna | {"deck": ben["deck"]}, ben | {"deck": anna["deck"]}]}
    client.put(f"/internal/games/{game['id']}/setup", json={"was": was, "now": now}).raise_for_status()
    script.ends(backs=(7, 5), left=(0, 4))
    follow.send()
    reviewing = review_of(game)
    assert {mark["owner"]: mark["cards"] for mark in reviewing.review["marks"].values()} == {ids[0]: 5, ids[1]: 7}
    assert (asked(reviewing), script.followers[-1].setup.players[ids[0]]) == (["other-players"], ben["deck"])


def test_the_live_points_follow_a_players_own_rule(client, script):
    players = [{"name": "Anna"}, {"name": "Ben", "never_negative": True}, {"name": "Cy"}]
    game = client.post("/api/games", json={"players": players}).json()
    script.shows("blitz", red="ABA", left=(0, 4, 2))
    assert list(Camera(client, game, "follow").send()["points"].values()) == [2, 0, -4]


def test_a_round_on_its_way_to_the_sheet_is_never_shown_as_waiting(client, camera, script, sheet, monkeypatch):
    follow, questions, put_up = camera(), [], Delivery.put_up
    monkeypatch.setattr(
        Delivery, "put_up", lambda own: questions.append(client.get(follow.path).json()["question"]) or put_up(own)
    )
    script.ends(backs=(2, 1), left=(0, 4))
    follow.send()
    assert (sheet(), any(questions)) == (([[(2, 0), (1, 4)]], 0), False)
