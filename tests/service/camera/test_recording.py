"""An uploaded recording, and its rounds."""

import io
import threading
import wave

import pytest

from blitzcam import Doubt
from blitzcam.service.network.limits import Limits
from blitzcam.vision.rounds.results import VideoQuestion

from .scripted import ScriptedFollower, asked, followed, jpeg, refusal

SURE = {"red": "ABA", "left": (0, 4)}


def test_a_recordings_rounds_wait_in_the_review(client, home, game, script, upload, recording, sheet, review_of):
    script.ends(**SURE)
    script.shows("blitz", blue="BB", left=(5, 0))
    assert upload(recording).status_code == 202
    assert followed(client, game) == {"share": 1, "rounds": 2, "done": True, "trouble": None}
    assert (len(script.frames), sheet(), list(home.glob("films/*/*/recording"))) == (30, ([], 2), [])
    for _ in range(2):
        review_of(game).save()
    assert sheet() == ([[(2, 0), (1, 4)], [(0, 5), (2, 0)]], 0)


def test_a_truncated_recording_is_named_and_its_round_asked_about(client, game, script, upload, recording, review_of):
    script.shows("blitz", **SURE)
    upload(recording[: len(recording) // 2])
    assert followed(client, game)["trouble"]["message"].startswith("søndag.mp4: the video file is truncated")
    assert asked(review_of(game)) == ["video-gap"]


def test_a_file_that_is_no_video_is_refused_by_its_cause(client, home, game, script, upload):
    with wave.open(sound := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16000))
    for content, code, cause in [
        (b"", "bad-video", "empty"),
        (b"%PDF-1.7", "bad-video", "PDF"),
        (jpeg(), "photo-as-video", "photo"),
        (sound.getvalue(), "sound-as-video", "sound"),
    ]:
        upload(content)
        trouble = followed(client, game)["trouble"]
        assert (trouble["code"], cause in trouble["message"]) == (code, True)
    assert list(home.glob("films/*/*/recording")) == []


def test_a_recording_over_the_limit_leaves_nothing(connect, home, upload, recording):
    response = upload(recording, to=connect(limits=Limits(recording_bytes=len(recording) - 1)), piece_bytes=900)
    assert (refusal(response), list(home.glob("films/*/*"))) == ((413, "recording-too-large"), [])


def test_a_recording_can_be_cancelled_and_keeps_cameras_out(
    client, game, camera, script, upload, recording, sheet, monkeypatch
):
    released, track = threading.Event(), ScriptedFollower.track
    monkeypatch.setattr(ScriptedFollower, "track", lambda *given: released.wait(60) and track(*given))
    script.shows("play", red="AB")
    upload(recording)
    assert refusal(camera("follow", take=True).answer) == refusal(upload(recording)) == (409, "camera-in-use")
    client.delete(f"/internal/video/{game['id']}")
    released.set()
    assert (followed(client, game)["rounds"], len(script.frames) <= 1, sheet()) == (0, True, ([], 0))


def test_a_recording_is_followed_again_after_a_crash(client, connect, game, script, upload, recording, sheet):
    script.ends(**SURE)
    upload(recording)
    followed(client, game)
    lost = client.app.state.sessions._by_game.pop(game["id"])
    lost.leave()
    (lost.film.folder / "recording").write_bytes(recording)
    script.shown_in.clear()
    script.ends(**SURE)
    script.ends(blue="BB", left=(5, 0))
    assert (followed(connect(), game)["rounds"], sheet()) == (2, ([], 2))


def test_an_upload_goes_on_where_it_stopped(client, home, game, script, recording, sheet):
    path, size = f"/internal/video/{game['id']}/recording", len(recording)
    sent = {"upload": "a1", "size": size, "way": "follow", "name": "a.mp4"}

    def send(start, end):
        return client.patch(path, params={"upload": "a1", "size": size, "offset": start}, content=recording[start:end])

    assert [send(*piece).json() for piece in [(0, 900), (0, 0), (0, 500), (2000, 3000)]] == [900] * 4
    assert refusal(client.post(path, json=sent)) == (409, "upload-unfinished")
    assert send(900, size).json() == size
    script.ends(**SURE)
    assert [client.post(path, json=sent).status_code for _ in range(2)] == [202, 202]
    assert (followed(client, game)["trouble"], len(script.frames), sheet()) == (None, 30, ([], 1))
    send(0, 900)
    client.delete(path, params={"upload": "a1"})
    assert list(home.glob("films/*/*.partial")) == []


def test_the_same_recording_is_asked_about(client, game, script, upload, recording, sheet, review_of):
    script.ends(**SURE)
    upload(recording)
    followed(client, game)
    assert refusal(upload(recording)) == (409, "same-recording")
    review_of(game).save()
    assert (refusal(upload(recording)), sheet()[1]) == ((409, "same-recording"), 0)
    for again in ({"content": recording, "again": True}, {"content": recording + bytes(8)}):
        script.ends(**SURE)
        assert upload(**again).status_code == 202
        followed(client, game)
        reviewing = review_of(game)
        assert asked(reviewing) == ["same-counts"]
        client.delete(reviewing.path, params={"revision": reviewing.draft["revision"]})


def test_a_recordings_round_cannot_be_played_on(client, game, script, upload, recording, sheet, review_of):
    script.shows("play", red="AB")
    upload(recording)
    followed(client, game)
    path = f"/internal/video/{game['id']}"
    assert client.get(path).json()["scene"]["resumable"] is None
    play_on = {"action": "play-on", "draft": review_of(game).draft["id"]}
    assert (refusal(client.post(f"{path}/actions", json=play_on)), sheet()) == ((409, "not-resumable"), ([], 1))


@pytest.mark.parametrize("at", [None, (30, 40)])
def test_a_film_that_stops_in_mid_play_reaches_the_review(client, game, script, upload, recording, review_of, at):
    script.shows("play", red="AB", warnings=[Doubt("unsure-pile", "")], questions=[VideoQuestion("pile", at=at)])
    upload(recording)
    assert followed(client, game)["trouble"] is None
    (question,) = review_of(game).review["questions"].values()
    assert (question["code"], question["place"]) == ("unsure-pile", at and [190, 130])


def test_a_film_that_is_too_small_is_given_up_at_its_first_cards(client, game, script, upload, recording, sheet):
    script.is_too_small = True
    script.shows("play", red="AB")
    upload(recording)
    assert followed(client, game)["trouble"]["code"] == "film-too-small"
    assert (len(script.frames), sheet()) == (1, ([], 0))
