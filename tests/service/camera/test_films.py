"""How long film is kept, and how it gives way on a full disk."""

import os
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from blitzcam.service.camera import disk, sessions

from .scripted import Camera, crash, followed, jpeg, refusal, shut_down, wait_for

SURE = {"red": "ABA", "left": (0, 4)}


def stored(home):
    return sorted(path.suffix or path.name for path in home.glob("films/**/*") if path.is_file())


def age(home, hours):
    for path in home.glob("films/**/*"):
        os.utime(path, (time.time() - hours * 3600,) * 2)


@pytest.fixture
def small_disk(home, monkeypatch):
    """Gives the films' folder a disk of so many megabytes."""

    def shrink(megabytes):
        def disk_usage(folder):
            used = sum(path.stat().st_size for path in home.glob("films/**/*") if path.is_file())
            return SimpleNamespace(free=megabytes * 1024**2 - used)

        monkeypatch.setattr(disk, "shutil", SimpleNamespace(disk_usage=disk_usage))

    return shrink


def test_a_camera_stops_with_its_game_and_the_film_goes(client, home, camera, script):
    follow, cameras = camera("follow"), client.app.state.sessions
    for _ in range(2):
        script.ends(backs=(39, 2), left=(0, 4))
        follow.send()
    assert refusal(follow.post()) == (409, "game-over")
    cameras.sweep(timedelta(minutes=10))
    assert ".frames" in stored(home)
    cameras.sweep(timedelta(0))
    assert (list(home.glob("films/*")), follow.scene) == ([], None)


def test_a_deleted_game_takes_its_film_along(client, home, game, camera):
    camera("follow").send()
    client.delete(f"/internal/games/{game['id']}")
    client.app.state.sessions.sweep(timedelta(minutes=10))
    assert list(home.glob("films/*")) == []


@pytest.mark.parametrize("is_recording", [False, True])
def test_the_film_of_an_unfinished_game_goes_after_a_day(
    client, home, game, camera, script, upload, recording, is_recording
):
    cameras = client.app.state.sessions
    script.ends(red="ABA")
    if is_recording:
        upload(recording)
        followed(client, game)
    else:
        camera("follow").send()
    cameras.get(game["id"]).used_at = -1e9
    cameras.sweep(timedelta(0))
    assert stored(home) == [".frames"]
    age(home, hours=25)
    cameras.sweep(timedelta(0))
    assert list(home.glob("films/*")) == []


@pytest.mark.parametrize("centre", [2, 39], ids=["unfinished", "won"])
@pytest.mark.parametrize("is_killed", [False, True])
def test_no_film_outlasts_the_service(client, connect, home, camera, script, sheet, monkeypatch, centre, is_killed):
    monkeypatch.setattr(sessions, "SWEPT_EVERY_S", 0)
    follow = camera("follow")
    client.patch(f"{follow.path}/recording", params={"upload": "1", "size": 9, "offset": 0}, content=b"half")
    for _ in range(2):
        script.ends(backs=(centre, 2), left=(0, 4))
        follow.send()
    assert ".frames" in stored(home)
    if is_killed:
        client.app.state.sessions._delete_films = lambda *times: None
        crash(follow)
        connect()
        wait_for(lambda: not list(home.glob("films/*")))
    else:
        shut_down(client)
    assert (list(home.glob("films/*")), len(sheet()[0])) == ([], 2)


def test_only_a_waiting_rounds_film_outlasts_the_service(client, connect, home, game, camera, script, review_of):
    follow = camera("follow")
    script.ends(**SURE)
    follow.send(jpeg(), jpeg(), times=[101, 102])
    follow.send(times=[110])
    script.shows("blitz", blue="BaB", left=(3, 0))
    follow.send(times=[120])
    client.delete(follow.path)
    shut_down(client)
    age(home, hours=1)
    restarted = connect()
    moment = restarted.get(follow.path).json()["question"]["moment"]
    clip = f"{follow.path}/films/{moment['film']}/clip.jpg"
    assert [restarted.get(clip, params={"time": at, "x": 0, "y": 0}).status_code for at in (2, 20)] == [404, 200]
    reviewing = review_of(game)
    client.delete(reviewing.path, params={"revision": reviewing.draft["revision"]})
    restarted.app.state.sessions.sweep(timedelta(0))
    assert stored(home) == []


@pytest.mark.parametrize(("megabytes", "kept"), [(30, ["journal"]), (10, [])])
def test_film_leaves_a_small_disk_to_the_scores(client, home, camera, script, sheet, small_disk, megabytes, kept):
    small_disk(megabytes)
    follow = camera("follow")
    script.shows("play", red="A")
    script.ends(**SURE)
    follow.send(*[jpeg()] * 20)
    assert (len(script.frames), sheet()) == (20, ([[(2, 0), (1, 4)]], 0))
    assert [path.name for path in home.glob("films/*/*/*") if path.stat().st_size] == kept
    clip = f"{follow.path}/films/{follow.scene['film']}/clip.jpg"
    assert client.get(clip, params={"time": script.frames[5].time, "x": 0, "y": 0}).is_success


def test_half_a_journal_is_not_left_to_revive_a_saved_round(connect, game, camera, script, sheet, small_disk):
    follow = camera("follow")
    script.shows("play", red="A")
    follow.send()
    small_disk(10)
    script.ends(**SURE)
    follow.send()
    crash(follow)
    script.ends(blue="BB", left=(5, 0))
    Camera(connect(), game, "follow").send()
    assert sheet() == ([[(2, 0), (1, 4)], [(0, 5), (2, 0)]], 0)


def test_a_recording_that_would_fill_the_disk_is_refused_at_once(client, home, game, small_disk):
    small_disk(30)
    piece = {"upload": "1", "size": 25_000_000, "offset": 0}
    assert refusal(client.patch(f"/internal/video/{game['id']}/recording", params=piece)) == (413, "no-room")
    assert stored(home) == []
