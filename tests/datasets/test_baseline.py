"""The evaluation command, on a few scenes and on the real photos, against the committed counts."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

BASELINE = json.loads((Path(__file__).parent / "baseline.json").read_text())
FEWER_IS_BETTER = {
    *("wrong and not flagged", "right but flagged", "with a wrong outline"),
    *("invented cards", "invented backs", "with an invented card"),
}
NO_ROOM = {"wrong and not flagged", "invented backs", "with an invented card"}


def evaluate(tmp_path, *arguments):
    command = [sys.executable, "-m", "blitzcam.datasets.evaluation", "--out", tmp_path, *arguments]
    line = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path).stdout
    counts = (part.rsplit(" ", 1) for part in line.strip().rsplit(": ", 1)[1].split(", "))
    return {what: int(count) for what, count in counts}


def worse(counts, baseline):
    """Processors and OpenCV's versions round pixels differently, which may tip one borderline card in a run."""
    shortfalls = {
        what: by
        for what, expected in baseline.items()
        if (by := counts[what] - expected if what in FEWER_IS_BETTER else expected - counts[what]) > 0
    }
    return shortfalls if sum(shortfalls.values()) > 1 or NO_ROOM & set(shortfalls) else {}


def test_one_borderline_card_may_tip_but_never_in_silence():
    baseline = {"exact": 3, "right but flagged": 0, "wrong and not flagged": 0}
    assert worse(baseline | {"exact": 2}, baseline) == {}
    assert worse(baseline | {"exact": 1}, baseline) == {"exact": 2}
    assert worse(baseline | {"exact": 2, "right but flagged": 1}, baseline) == {"exact": 1, "right but flagged": 1}
    assert worse(baseline | {"wrong and not flagged": 1}, baseline) == {"wrong and not flagged": 1}


@pytest.mark.parametrize("kind", BASELINE["rendered"])
def test_rendered_scenes_are_read_as_well_as_before(tmp_path, kind):
    baseline = BASELINE["rendered"][kind]
    trials = baseline["decks" if kind == "teaching" else "trials"]
    assert worse(evaluate(tmp_path, kind, "--count", str(trials)), baseline) == {}


def test_real_photos_are_read_as_well_as_before(tmp_path, shared):
    assert worse(evaluate(tmp_path, shared / "real-photos"), BASELINE["real"]) == {}


def test_changed_real_photos_are_read_as_well_as_before(tmp_path, shared):
    assert worse(evaluate(tmp_path, shared / "real-photos", "--changed"), BASELINE["changed"]) == {}


def test_real_backs_taught_from_one_card_are_counted_as_well_as_before(tmp_path, shared):
    assert worse(evaluate(tmp_path, shared / "real-backs"), BASELINE["backs"]) == {}


def test_other_games_are_ignored_as_well_as_before(tmp_path, shared):
    assert worse(evaluate(tmp_path, "tables", "--art", shared), BASELINE["tables"]) == {}
