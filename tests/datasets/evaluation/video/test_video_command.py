import json
import re
from itertools import islice

import cv2
import numpy as np
import pytest

from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.evaluation.video.real_arms import lay_cards
from blitzcam.datasets.evaluation.video.sets import SETS, choices_of, render
from blitzcam.datasets.evaluation.video.truth import labelled_films
from blitzcam.datasets.video import endurance
from blitzcam.datasets.video.__main__ import main
from blitzcam.datasets.video.faults import PICTURE_FAULTS
from blitzcam.datasets.video.films import film, write_video
from blitzcam.game.errors import BlitzcamError
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.sources import open_source


def test_the_commands_measure_a_cached_video(tmp_path, capsys, monkeypatch):
    choices = {"kind": "live", "cards": 5, "backs": False, "size_wh": (800, 560), "fps": 15}
    monkeypatch.setitem(SETS, "live", lambda *_: choices)
    made, video = (
        film(seed=0, **choices),
        render(tmp_path / "videos", "live", 0, open_library(None, None, held_out=True)),
    )
    assert main(["live", "--cached", "--out", str(tmp_path)]) == 0
    assert re.search(r"live, 1 rendered videos:\n  taken within 1.5 s and exact: . of 1", capsys.readouterr().out)
    write_video(video, islice(made, 6))
    assert main(["live", "--cached", "--out", str(tmp_path)]) == 0
    assert "never taken" in capsys.readouterr().out
    assert (tmp_path / "video-failures" / "live-0.jpg").exists()
    assert endurance.main(["live", "--minutes", "0.02", "--out", str(tmp_path)]) == 0
    assert capsys.readouterr().out.count(" MB ") == 12


def test_a_third_of_the_measured_films_come_through_a_dim_webcam():
    dim = [choices for seed in range(9) if "dark" in (choices := choices_of("round", seed))["faults"]]
    assert [(choices["size_wh"], choices["fps"] <= 15) for choices in dim] == [((1280, 720), True)] * 3
    made = film("count", 0, cards=3, fps=7.5, faults=["dark"])
    assert made.stage.faults.shutter_s > 1 / 15
    assert "dim" in made.labels.conditions.light


def test_ten_films_with_faults_have_every_fault_and_the_steep_ones_are_steep():
    for name in ("sort-faults", "round"):
        assert {fault for seed in range(10) for fault in choices_of(name, seed)["faults"]} >= set(PICTURE_FAULTS)
    assert all(50 <= choices_of("sort-steep", seed)["tilt_degrees"] <= 65 for seed in range(10))
    assert all(choices_of(name, 1) == choices_of(name, 1) for name in SETS)


def test_truth_files_are_read_for_a_folder_and_beside_a_film(tmp_path):
    for name in ("kept.MP4", "sort.mp4", "unlabelled.mp4"):
        (tmp_path / name).touch()
    kept = {"decks": {"Åse": "green-pump"}, "centre": {"Åse": 2}, "left": {"Åse": 0}, "plays": [["red", 1, "Åse"]]}
    (tmp_path / "kept.truth.json").write_text(json.dumps(kept, ensure_ascii=False), encoding="utf-8-sig")
    (tmp_path / "truth.json").write_text(json.dumps({"sort.mp4": {"backs": {"blue-plow": 8}}, "photo.jpg": {}}))
    (_, followed), (_, counted) = labelled_films(tmp_path)
    assert (followed.mode, followed.rounds[0].backs, followed.rounds[0].plays[0].player) == (
        "follow",
        {"green-pump": 2},
        "Åse",
    )
    assert (counted.mode, counted.decks) == ("count", {"blue-plow": "blue-plow"})


@pytest.mark.parametrize(
    ("text", "words"),
    [("{", "isn't JSON"), ("[]", "one JSON object"), ("{}", "needs centre"), ('{"centre": {"A": "x"}}', "centre.A")],
)
def test_a_bad_truth_file_is_named_with_its_fault(tmp_path, text, words):
    (tmp_path / "kept.mp4").touch()
    (tmp_path / "kept.truth.json").write_text(text)
    with pytest.raises(BlitzcamError, match=rf"kept\.truth\.json.*{words}"):
        labelled_films(tmp_path)


def test_laid_cards_are_darkened_by_a_shadow_and_hidden_by_an_arm(tmp_path):
    table, frames = np.full((260, 260, 3), (90, 190, 60), np.uint8), []
    for index in range(21):
        picture = table // 2 if index == 6 else table.copy()
        frames.append(Frame(np.full_like(table, (70, 100, 200)) if index == 15 else picture, index / 10))
    write_video(tmp_path / "clip.mp4", frames)
    _, (video, truth) = lay_cards(tmp_path / "clip.mp4", tmp_path, Library())
    x, y = truth.rounds[0].plays[-1].at
    under = [frame.bgr[y - 15 : y + 15, x - 15 : x + 15] for frame in open_source(video).frames()][-41:]
    lit, shaded, covered = under[19], under[6], under[15]
    assert lit.std(axis=(0, 1)).min() > 20
    assert covered.std(axis=(0, 1)).max() < 4
    assert cv2.absdiff(covered, frames[15].bgr[:30, :30]).mean() < 5
    assert shaded.mean() / lit.mean() == pytest.approx(0.53, abs=0.15)
