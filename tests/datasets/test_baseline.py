"""The evaluation command, on a few scenes and on the real photos, against the committed counts."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

BASELINE = json.loads((Path(__file__).parent / "baseline.json").read_text())
FEWER_IS_BETTER = {
    *("wrong and not flagged", "with a wrong outline"),
    *("invented cards", "invented backs", "with an invented card"),
}


def evaluate(tmp_path, *arguments):
    command = [sys.executable, "-m", "blitzcam.datasets.evaluation", "--out", tmp_path, *arguments]
    line = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path).stdout
    counts = (part.rsplit(" ", 1) for part in line.strip().rsplit(": ", 1)[1].split(", "))
    return {what: int(count) for what, count in counts}


def worse(counts, baseline):
    return {
        what: (counts[what], expected)
        for what, expected in baseline.items()
        if (counts[what] > expected if what in FEWER_IS_BETTER else counts[what] < expected)
    }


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


def test_real_decks_are_taught_and_counted_as_well_as_before(tmp_path, shared):
    assert worse(evaluate(tmp_path, shared / "real-patience"), BASELINE["patience"]) == {}


def test_other_games_are_ignored_as_well_as_before(tmp_path, shared):
    assert worse(evaluate(tmp_path, "tables", "--art", shared), BASELINE["tables"]) == {}
