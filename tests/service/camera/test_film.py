"""The film on disk, and what is made of it: clips, and a kept round."""

import os
from pathlib import Path

import cv2
import numpy as np
import pytest

from blitzcam.datasets.evaluation.video.truth import labelled_films
from blitzcam.service.camera import disk
from blitzcam.service.camera.film import Film, Jpeg
from blitzcam.vision.io.sources import open_source

from .scripted import jpeg, refusal

SURE = {"red": "ABA", "left": (0, 4)}


@pytest.fixture
def film(tmp_path):
    (tmp_path / "game" / "film").mkdir(parents=True)
    return Film(tmp_path / "game" / "film")


def test_any_stretch_is_read_back_whole(film):
    frames = [Jpeg(tenths / 10, bytes([tenths])) for tenths in range(1, 200)]
    for frame in frames:
        film.add([frame])
    assert len(list(film.folder.iterdir())) == 4
    assert (list(film.frames(4.0, 12.0)), film.last_frame()) == (frames[40:120], frames[-1])


def test_the_oldest_film_makes_room_but_not_what_may_be_unread(film, monkeypatch):
    monkeypatch.setattr(disk, "MOST_FILM_BYTES", 2500)
    for second in range(0, 25, 5):
        film.add([Jpeg(second, bytes(1000))])
    assert len(list(film.frames())) == 5
    for path in film.folder.iterdir():
        os.utime(path, (int(path.stem), int(path.stem)))
    film.add([Jpeg(25, bytes(1000))])
    assert [frame.time for frame in film.frames()] == [15, 20, 25]


def test_a_clip_shows_the_frames_round_a_play_until_its_film_is_gone(client, camera, script):
    follow = camera("follow")
    shades = [cv2.imencode(".jpg", np.full((360, 640, 3), 5 * n, np.uint8))[1].tobytes() for n in range(40)]
    follow.send(*shades, times=[100 + n / 10 for n in range(1, 41)])
    query = {"time": script.frames[20].time + 0.01, "x": 0.99, "y": 0}
    path = f"{follow.path}/films/{follow.session().film.id}/clip.jpg"
    clip = cv2.imdecode(np.frombuffer(client.get(path, params=query).content, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert clip[180::360, 100] == pytest.approx([5 * n for n in range(9, 27)], abs=2)
    assert refusal(client.get(path, params=query | {"time": 500})) == (404, "no-film")
    assert refusal(client.get(f"{follow.path}/films/..a/clip.jpg", params=query)) == (422, "bad-request")


def test_a_kept_round_has_its_film_and_the_corrected_scores(client, home, game, camera, script, review_of):
    follow = camera("follow")
    script.shows("play", red="A")
    follow.send(*[jpeg()] * 20)
    script.ends(**SURE)
    saved = follow.send()["saved"]
    reviewing = review_of(game, saved)
    reviewing.type("blitz_left", Ben=5)
    reviewing.save()
    kept = Path(client.post(f"{follow.path}/kept", json={"round": saved}).json())
    ((film, truth),) = labelled_films(home / "kept")
    assert client.get(f"/internal/kept/{kept.name}").content == film.read_bytes()
    assert refusal(client.get("/internal/kept/none.mov")) == (404, "no-film")
    assert (list(kept.parent.iterdir()), truth.rounds[0].centre, truth.rounds[0].left) == (
        [film],
        {"Anna": 2, "Ben": 1},
        {"Anna": 0, "Ben": 5},
    )
    frames = list(open_source(kept).frames())
    assert [frame.time for frame in frames] == pytest.approx([n / 25 for n in range(21)], abs=0.003)
    for path in home.glob("films/*/*/*.frames"):
        path.unlink()
    assert refusal(client.post(f"{follow.path}/kept", json={"round": saved})) == (404, "no-film")
