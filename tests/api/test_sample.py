"""The whole path, through the shipped nets."""

import json
from collections import Counter

import blitzcam
from blitzcam.cli.main import main
from blitzcam.datasets.labels import read_labels
from blitzcam.sample import SAMPLE_FOLDER


def test_the_sample_round_is_scored_as_it_was_rendered(capsys, tmp_path):
    assert main(["sample", "--json", "--draw", str(tmp_path / "counted.jpg")]) == 0
    scored = json.loads(capsys.readouterr().out)
    assert (scored["warnings"], scored["needs_review"]) == ([], False)
    labels = read_labels(SAMPLE_FOLDER)
    for field, photo in (("centre", "backs.jpg"), ("blitz_left", "blitz.jpg")):
        counts = Counter({player["deck"]: player[field] for player in scored["players"]})
        assert counts == Counter(label.deck for label in labels[photo])
    assert (tmp_path / "counted.jpg").stat().st_size > 0


def test_the_piles_given_as_backs_need_review():
    scored = blitzcam.score(SAMPLE_FOLDER / "piles.jpg")
    assert scored.needs_review
    assert "face-among-backs" in [doubt.code for doubt in scored.warnings]
