"""The evaluation command, on a few scenes and on the real photos, against the committed counts."""

import json
from pathlib import Path

import pytest

from blitzcam.datasets.evaluation.__main__ import main

BASELINE = json.loads((Path(__file__).parent / "baseline.json").read_text())
FEWER_IS_BETTER = {
    *("wrong and not flagged", "with a wrong outline"),
    *("invented cards", "invented backs", "with an invented card"),
}


@pytest.fixture
def evaluate(tmp_path, capsys):
    def counted(*arguments):
        assert main([str(each) for each in ("--out", tmp_path, *arguments)]) == 0
        counts = (part.rsplit(" ", 1) for part in capsys.readouterr().out.strip().rsplit(": ", 1)[1].split(", "))
        return {what: int(count) for what, count in counts}

    return counted


def worse(counts, baseline):
    return {
        what: (counts[what], expected)
        for what, expected in baseline.items()
        if (counts[what] > expected if what in FEWER_IS_BETTER else counts[what] < expected)
    }


@pytest.mark.parametrize("kind", BASELINE["rendered"])
def test_rendered_scenes_are_read_as_well_as_before(evaluate, kind):
    baseline = BASELINE["rendered"][kind]
    trials = baseline["decks" if kind == "teaching" else "trials"]
    assert worse(evaluate(kind, "--count", str(trials)), baseline) == {}


def test_real_photos_are_read_as_well_as_before(evaluate, shared):
    assert worse(evaluate(shared / "real-photos"), BASELINE["real"]) == {}


def test_changed_real_photos_are_read_as_well_as_before(evaluate, shared):
    assert worse(evaluate(shared / "real-photos", "--changed"), BASELINE["changed"]) == {}


def test_real_backs_taught_from_one_card_are_counted_as_well_as_before(evaluate, shared):
    assert worse(evaluate(shared / "real-backs"), BASELINE["backs"]) == {}


def test_real_decks_are_taught_and_counted_as_well_as_before(evaluate, shared):
    assert worse(evaluate(shared / "real-patience"), BASELINE["patience"]) == {}


def test_other_games_are_ignored_as_well_as_before(evaluate, shared):
    assert worse(evaluate("tables", "--art", shared), BASELINE["tables"]) == {}
