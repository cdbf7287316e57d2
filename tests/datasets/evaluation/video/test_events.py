"""The cache of tracker events, and the part of it that is committed."""

import json
import shutil
from pathlib import Path

import pytest

from blitzcam.datasets import fingerprints
from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.evaluation.video import events
from blitzcam.datasets.evaluation.video.grading import grade
from blitzcam.datasets.evaluation.video.running import run_film
from blitzcam.datasets.evaluation.video.sets import SETS
from blitzcam.datasets.video.__main__ import main
from blitzcam.game.errors import BlitzcamError
from blitzcam.vision.inference.runtime import SHIPPED

KEPT = Path(__file__).with_name("events")
BASELINE = json.loads((KEPT / "baseline.json").read_text())
SHORT = {"kind": "count", "cards": 4, "players": 2, "piles_first": False, "cleared": False, "habits": ()}
SHORT |= {"size_wh": (640, 360), "fps": 10}


@pytest.mark.parametrize("name", BASELINE)
def test_a_film_s_events_are_read_as_well_as_before(name):
    truth, frames = events.read_events(KEPT / f"{name}.xz")
    marks = grade(truth, events.replay(truth, frames))
    worse = {measure: marks.hits[measure] for measure, hits in BASELINE[name].items() if marks.hits[measure] < hits}
    assert (worse, marks.sure[False]) == ({}, 0), marks.failures


def test_events_are_made_once_and_give_what_the_film_gives(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(SETS, "count", lambda *_: SHORT)
    folder, library = tmp_path / "videos", open_library(None, None, held_out=True)
    folder.mkdir()
    (stale := folder / "count-3.0123.xz").touch()
    truth, frames = events.read_events(path := events.cached_events(folder, "count", 3, library))
    [(_, filmed)], [(_, replayed)] = run_film(folder / "count-3.mp4", truth).ended, events.replay(truth, frames).ended
    assert (replayed.players, replayed.ranges, stale.exists()) == (filmed.players, filmed.ranges, False)

    (folder / "count-3.mp4").unlink()
    assert main(["count", "--events", "--cached", "--count", "5", "--jobs", "1", "--out", str(tmp_path)]) == 0
    assert "count, the events of 1 rendered videos:" in capsys.readouterr().out
    assert not (folder / "count-3.mp4").exists()
    path.write_bytes(path.read_bytes()[:99])
    with pytest.raises(BlitzcamError, match="Delete the file"):
        events.read_events(path)


def test_the_key_changes_with_the_seed_the_art_the_choices_and_the_nets(tmp_path, monkeypatch):
    def key(seed=1, **art):
        return events.events_path(tmp_path, "count", seed, Library(**art)).suffixes[0]

    keys = [key(), key(2), key(tables=(Path("oak.jpg"),))]
    assert key() == keys[0]
    monkeypatch.setitem(SETS, "count", lambda *_: SHORT)
    keys.append(key())
    for name in ("backs.json", "calibration.json", "bare.onnx"):
        shutil.copy(SHIPPED / name, tmp_path)
    monkeypatch.setenv("BLITZCAM_MODELS", str(tmp_path))
    assert len({*keys, key()}) == 5


def test_a_module_s_fingerprint_changes_with_what_it_imports_and_with_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "_ROOT", tmp_path)
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "film.py").write_text("from blitzcam.art import (\n    pen,\n)")
    (tmp_path / "art" / "pen.py").write_text("def draw():\n    from blitzcam.art.ink import BLACK")
    prints = []
    for name, text in (("ink", "BLACK = 0"), ("other", "WHITE = 1"), ("ink", "BLACK = 1")):
        (tmp_path / "art" / f"{name}.py").write_text(text)
        prints.append(fingerprints.of_code.__wrapped__("art.film"))
    assert prints[0] == prints[1] != prints[2]
