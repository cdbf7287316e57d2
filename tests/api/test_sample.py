"""The whole path, through the shipped nets."""

import json

import blitzcam
from blitzcam.cli.commands import SAMPLE_FOLDER
from blitzcam.cli.main import main


def test_the_sample_round_adds_up(capsys, tmp_path):
    assert main(["sample", "--json", "--draw", str(tmp_path / "counted.jpg")]) == 0
    scored = json.loads(capsys.readouterr().out)
    assert (scored["warnings"], scored["needs_review"]) == ([], False)
    assert sum(player["centre"] for player in scored["players"]) == scored["photos"][1]["centre_cards"] > 0
    assert (tmp_path / "counted.jpg").stat().st_size > 0


def test_the_piles_given_as_backs_need_review():
    scored = blitzcam.score(SAMPLE_FOLDER / "piles.jpg")
    assert scored.needs_review
    assert "face-among-backs" in [doubt.code for doubt in scored.warnings]
