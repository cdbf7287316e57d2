"""Who has a game's camera, what becomes of its frames, and what outlasts a crash."""

import gc
import shutil
import sqlite3
import threading
import tracemalloc
from datetime import timedelta

import numpy as np
import pytest

from blitzcam.service.camera import session
from blitzcam.service.camera.following import Following
from blitzcam.service.network.limits import Limits
from blitzcam.service.storage import drafts
from blitzcam.vision import pipeline
from blitzcam.vision.tracking import still
from blitzcam.vision.tracking.still import LiveReader

from .scripted import Camera, ScriptedFollower, asked, crash, jpeg, refusal, shut_down, wait_for


@pytest.fixture
def slow(monkeypatch):
    """The recogniser stands still until the event is set."""
    released, track = threading.Event(), ScriptedFollower.track
    monkeypatch.setattr(ScriptedFollower, "track", lambda *given: released.wait(60) and track(*given))
    yield released
    released.set()


def test_a_bad_frame_is_refused_and_the_count_goes_on(camera, script):
    count = camera("count")
    for frames, times, expected in [
        ([b"not a picture"], [101], (422, "bad-frame")),
        ([jpeg()[:100]], [101], (422, "bad-frame")),
        ([jpeg(extension=".png")], [101], (422, "bad-frame")),
        ([jpeg(64, 48)], [101], (422, "bad-frame")),
        ([jpeg(2560, 1440)], [101], (413, "frame-too-large")),
        ([bytes(9_000_000)], [101], (413, "too-large")),
        ([jpeg()] * 2, [102, 101], (422, "bad-frame")),
        ([jpeg()] * 2, [101], (422, "bad-frame")),
        ([jpeg()], ["nan"], (422, "bad-request")),
        ([jpeg()] * 41, list(range(101, 142)), (422, "bad-request")),
    ]:
        assert refusal(count.post(*frames, times=times)) == expected
    script.shows("sorting", backs=(3, 0))
    assert (count.send()["cards"], len(script.frames)) == (3, 1)


def test_a_slow_computer_loses_no_frame_and_a_tap_waits_its_turn(client, camera, script, slow, sheet, monkeypatch):
    monkeypatch.setattr("blitzcam.service.routes.video.ANSWERED_WITHIN_S", 0)
    follow = camera("follow")
    script.shows("play", red="AB")
    script.shows("blitz", red="ABA", left=(0, 4))
    for _ in range(4):
        assert follow.post(*[jpeg()] * 25).status_code == 204
    assert follow.act("end").json() is False
    assert client.get(follow.path).json()["scene"]["behind_s"] >= 3
    slow.set()
    assert follow.scene["behind_s"] == 0
    assert np.diff([frame.time for frame in script.frames]) == pytest.approx([0.04] * 99, abs=0.002)
    assert sheet() == ([[(2, 0), (1, 4)]], 0)


def test_a_slow_computer_passes_over_no_frame_of_a_table_at_rest(camera, script, slow, photo, monkeypatch):
    """The tracker searches the table, and sees that cards have gone, while nothing moves."""
    monkeypatch.setattr(still, "LiveReader", LiveReader)
    monkeypatch.setattr(pipeline, "read_stocks", photo.read_table)
    table, follow = photo(size=(320, 180)), camera()
    follow.post(*[table] * 39)
    slow.set()
    assert (follow.scene["behind_s"], len(script.frames)) == (0, 39)


def test_frames_that_wait_take_no_memory(camera, script, slow):
    follow, padded = camera(), jpeg() + bytes(500_000)
    tracemalloc.start()
    try:
        for _ in range(10):
            follow.post(*[padded] * 8).raise_for_status()
        gc.collect()
        held_bytes, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    slow.set()
    assert (follow.scene["behind_s"], len(script.frames)) == (0, 80)
    assert held_bytes < 20 * len(padded)


def test_frames_that_waited_for_the_service_to_start_are_followed(client, game, script):
    follow = Camera(client, game, waiting_s=60)
    follow.send(jpeg(), jpeg(), times=[follow.time - 60, follow.time - 59])
    follow.send()
    assert np.diff([frame.time for frame in script.frames]) == pytest.approx([1, 59.12], abs=0.002)


def test_a_computer_that_cannot_keep_up_says_so_and_its_round_is_provisional(camera, script, slow, marks, monkeypatch):
    monkeypatch.setattr(Following, "longest_backlog_s", 1.0)
    follow = camera("follow")
    script.shows("play", red="AB")
    for _ in range(4):
        follow.post(*[jpeg()] * 25)
    slow.set()
    assert ([alert["code"] for alert in follow.scene["alerts"]], follow.scene["behind_s"]) == (
        ["video-gap", "fell-behind"],
        0,
    )
    assert sum(np.diff([frame.time for frame in script.frames]) > 0.05) <= 1
    assert len(script.frames) <= 25 + 13
    script.ends(red="ABA", left=(0, 4))
    follow.send()
    assert marks()


def test_a_pause_in_the_frames_is_no_backlog(camera, script, monkeypatch):
    monkeypatch.setattr(Following, "longest_backlog_s", 1.0)
    follow = camera()
    follow.send()
    follow.time += 5
    assert (follow.send(*[jpeg()] * 20)["alerts"], len(script.frames)) == ([], 21)


def test_a_reload_goes_on_with_the_round_and_time_keeps_rising(camera, script):
    first = camera("count")
    script.shows("sorting", backs=(3, 0))
    first.send(jpeg(), jpeg(), times=[150, 150.04])
    first.send(times=[150.04])
    second = camera("count")
    assert second.send(jpeg(), jpeg(1280, 720))["cards"] == 3
    gaps = np.diff([frame.time for frame in script.frames])
    assert (len(script.followers), len(gaps), min(gaps) > 0) == (1, 3, True)
    assert {frame.size for frame in script.frames} == {(640, 360)}
    assert refusal(first.post()) == (409, "camera-taken")


def test_another_device_sees_the_round_and_takes_over_only_when_it_says_so(client, camera, script, sheet):
    phone = camera("follow")
    script.shows("play", red="ABA")
    phone.send()
    assert refusal(camera(device="laptop").answer) == (409, "camera-in-use")
    assert client.get(f"{phone.path}/picture.jpg").content == jpeg()
    assert (phone.send()["device"], sheet()) == ("phone", ([], 0))
    scene = camera("follow", device="laptop", take=True).send()
    assert (scene["device"], scene["cards"], sheet()) == ("laptop", 3, ([], 0))
    assert refusal(phone.post()) == (409, "camera-taken")


def test_a_turned_camera_goes_on_when_it_is_turned_back(camera, script):
    count = camera("count")
    count.send()
    script.shows("sorting", backs=(3, 0))
    assert count.send(jpeg(360, 640))["cards"] == 3
    script.shows("sorting", backs=(4, 0))
    scene = count.send()
    assert (scene["cards"], [alert["code"] for alert in scene["alerts"]]) == (3, ["camera-turned"])
    scene = count.send(jpeg(360, 640))
    assert (scene["cards"], scene["alerts"]) == (4, [])


def test_a_crash_loses_no_card_and_doubles_no_round(connect, game, ids, camera, script, sheet):
    follow = camera("follow")
    script.ends(red="ABA", left=(0, 4))
    script.shows("blitz", blue="BBBA")
    follow.send(jpeg(), jpeg())
    follow.act("left", player=ids[0], cards=6)
    crash(follow)
    restarted = connect()
    scene = restarted.get(follow.path).json()["scene"]
    assert (list(scene["counts"].values()), scene["left"][ids[0]], scene["filming"]) == ([1, 3], 6, False)
    follow.client = restarted
    assert refusal(follow.post()) == (409, "camera-unclaimed")
    script.ends(blue="BBBA", left=(None, 0))
    Camera(restarted, game, "follow").send()
    assert sheet() == ([[(2, 0), (1, 4)], [(1, 6), (3, 0)]], 0)


def test_frames_that_were_waiting_at_a_crash_are_followed_after_it(connect, home, game, camera, script, slow, tmp_path):
    follow = camera("follow")
    wait_for(lambda: next(home.glob("films/*/*/journal")).read_bytes())
    follow.post(*[jpeg()] * 5)
    shutil.copytree(home / "films", tmp_path / "films")
    slow.set()
    crash(follow)
    shutil.rmtree(home / "films")
    shutil.copytree(tmp_path / "films", home / "films")
    script.frames.clear()
    connect()
    assert wait_for(lambda: len(script.frames) == 5)


def test_a_later_round_is_followed_again_with_its_taps(connect, game, ids, camera, script, sheet):
    follow = camera("follow")
    script.ends(red="ABA", left=(0, 4))
    follow.send(*[jpeg()] * 3)
    script.shows("play", blue="BA")
    follow.send()
    follow.act("end")
    follow.act("play-on", draft=follow.scene["resumable"])
    follow.act("left", player=ids[0], cards=6)
    script.shows("blitz", blue="BAB")
    follow.send()
    for _ in range(2):
        crash(follow)
        script.frames.clear()
        follow = Camera(connect(), game, "follow")
        scene = follow.scene
        assert (len(script.frames), scene["cards"], scene["left"][ids[0]], scene["alerts"]) == (4, 3, 6, [])
    follow.act("end", round=follow.send()["round"])
    assert sheet() == ([[(2, 0), (1, 4)], [(1, 6), (2, 0)]], 0)


def test_a_restart_that_loses_frames_is_named_as_the_cause(connect, home, game, camera, script, last_review):
    follow = camera("follow")
    script.shows("play", red="AB")
    follow.send()
    crash(follow)
    for path in home.glob("films/*/*/*.frames"):
        path.unlink()
    follow = Camera(connect(), game, "follow")
    assert [alert["code"] for alert in follow.send()["alerts"]] == ["restarted"]
    script.ends(red="ABA", left=(0, 4))
    follow.send()
    assert asked(last_review()) == ["restarted"]


def test_a_shutdown_leaves_a_round_under_way(connect, client, game, camera, script, sheet):
    follow = camera("follow")
    script.shows("play", red="ABA")
    follow.send()
    shut_down(client)
    assert (sheet(), Camera(connect(), game, "follow").send()["cards"]) == (([], 0), 3)


def test_an_idle_camera_leaves_its_round_in_the_review(connect, game, script, review_of, monkeypatch):
    client = connect(limits=Limits(camera_idle_s=0))
    monkeypatch.setattr("blitzcam.service.camera.sessions.SWEPT_EVERY_S", 1000)
    count = Camera(client, game, "count")
    script.shows("sorting", backs=(3, 2))
    count.send()
    monkeypatch.setattr(session, "BLIND_AFTER_S", 0)
    client.app.state.sessions.sweep(timedelta(0))
    assert refusal(count.post()) == (409, "camera-unclaimed")
    assert asked(review_of(game)) == ["video-gap"]


def test_cameras_are_limited(connect, game, script):
    client = connect(limits=Limits(cameras=1))
    other = client.post("/api/games", json={"players": [{"name": "Cy"}, {"name": "Di"}]}).json()
    count = Camera(client, game, "count")
    count.send()
    assert refusal(Camera(client, other).answer) == (429, "too-many-cameras")
    client.delete(count.path)
    assert refusal(count.post()) == (409, "camera-stopped")
    assert Camera(client, other).answer.is_success


def test_a_round_that_the_disk_refuses_is_stored_when_there_is_room(camera, script, sheet, monkeypatch):
    def full(*arguments):
        raise sqlite3.OperationalError("disk I/O error")

    follow = camera("follow")
    script.ends(red="ABA", left=(0, 4))
    with monkeypatch.context() as patch:
        patch.setattr(drafts, "add_photo", full)
        follow.send()
        assert refusal(follow.post()) == (503, "storage")
    assert follow.scene["saved"]
    assert sheet() == ([[(2, 0), (1, 4)]], 0)


def test_a_recogniser_that_fails_says_so_and_can_be_tried_again(camera, script, monkeypatch):
    follow = camera("follow")
    with monkeypatch.context() as patch:
        patch.setattr(ScriptedFollower, "track", lambda *given: 1 / 0)
        follow.send()
    assert refusal(follow.post()) == (500, "camera-failed")
    script.shows("play", red="A")
    assert camera("follow").send()["cards"] == 1


def test_a_session_that_has_just_ended_does_not_stop_the_others_clock(camera, monkeypatch):
    count, ticks = camera("count"), []
    ended = count.session()
    ended.leave()
    monkeypatch.setattr(ended, "tick", lambda tick=ended.tick: ticks.append(tick()))
    assert wait_for(lambda: len(ticks) > 1)
    count.client.app.state.sessions._by_game.clear()
