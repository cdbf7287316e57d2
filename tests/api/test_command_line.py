import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import blitzcam
from blitzcam.vision.classification import taught

CENTRE = {"green-pump": 17, "blue-plow": 2}
TYPED = ["--player", "Anna=pump", "--player", "Bjørn=blue-plow", "--left", "anna=3", "--left", "Bjørn=0"]


def test_read_prints_one_object_a_photo(photo, run):
    path = photo("a.png", {"blue-plow": 1, None: 1}, piles=[("red", 4)])
    status, out, err = run("read", path, photo("b.png"), "--json")
    first, second = map(json.loads, out.splitlines())
    assert (status, err, second["cards"]) == (0, "", [])
    assert first.pop("cards")[0] == {
        "at": [50, 70],
        "corners": [[10, 12], [90, 12], [90, 128], [10, 128]],
        "side": "face",
        "colour": "red",
        "number": 4,
        "deck": None,
        "confidence": 0.99,
    }
    assert first == {
        "photo": path,
        "size": [1000, 750],
        "piles": [{"colour": "red", "height": 4, "card": 0}],
        "centre_cards": 4,
        "backs": {"blue-plow": 1, "unknown": 1},
        "needs_review": False,
        "warnings": [],
    }


def test_read_goes_on_past_a_bad_photo(photo, run, tmp_path):
    status, out, err = run("read", tmp_path / "gone.jpg", photo("a.png", CENTRE), "--json")
    assert (status, json.loads(out)["backs"]) == (1, CENTRE)
    assert err == f"blitzcam: {tmp_path / 'gone.jpg'}: there is no such file.\n"


def test_read_says_that_faces_give_no_scores(photo, run):
    _, out, _ = run("read", photo("a.png", piles=[("red", 4), ("blue", 10)]))
    assert ["Centre", "14"] in [line.split() for line in out.splitlines()]
    assert "doesn't show whose card" in out


def test_score_as_json(photo, run):
    status, out, _ = run("score", "--backs", photo("a.png", CENTRE), *TYPED, "--json")
    scored = json.loads(out)
    assert (status, scored["needs_review"]) == (0, False)
    assert scored["players"][0] == {"name": "Anna", "deck": "green-pump", "centre": 17, "blitz_left": 3, "points": 11}
    assert [(doubt["code"], doubt["cards"]) for doubt in scored["warnings"]] == [("unchecked-total", [])]


def test_a_doubtful_score_is_a_result_that_says_where_to_look(photo, run):
    status, out, _ = run("score", "--backs", photo("a.png", CENTRE, faces=1), *TYPED)
    assert status == 0
    assert out.splitlines()[1].split() == ["Anna", "green-pump", "17", "3", "11"]
    assert all(text in out for text in ("NEEDS REVIEW", "a.png: 1 card lies face up", "(50, 70)"))


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no control characters in a file's name")
def test_a_file_name_cannot_steer_the_terminal(photo, run):
    _, out, _ = run("read", photo("a\x1b[2J\n.png", CENTRE))
    assert r"a\x1b[2J\n.png" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--left", "Anna"], "Anna=3"),
        (["--left", "Anna=2.5"], "whole number"),
        (["--left", "green-pump=11"], "0 to 10"),
        (["--left", "Anna=1", "--left", "ANNA=2"], "twice"),
        (["--player", "Anna="], "Anna=green-pump"),
        (["--player", "Anna=tractor"], "No deck is called"),
        (["--piles", "one.jpg", "--piles", "two.jpg"], "only one"),
        (["--draw", "out.txt"], ".jpg"),
    ],
)
def test_a_wrong_call_exits_with_2(photo, run, arguments, cause):
    status, out, err = run("score", "--backs", photo("a.png", CENTRE), *arguments)
    assert (status, out) == (2, "")
    assert cause in err.splitlines()[-1]


@pytest.mark.parametrize("command", [["read"], ["score", "--backs"]])
def test_draw_writes_one_picture_of_all_the_photos(photo, run, tmp_path, command):
    out = tmp_path / "new folder" / "counted.JPG"
    status, _, _ = run(*command, photo("a.png", CENTRE), photo("b.png", {"blue-plow": 3}), "--draw", out)
    with Image.open(out) as drawing:
        assert (status, drawing.format) == (0, "JPEG")
        assert drawing.width > 2 * 1600


@pytest.mark.parametrize("command", [["read"], ["score", "--backs", "other.png", "--blitz"]])
def test_draw_never_overwrites_a_photo(photo, run, tmp_path, command):
    path = Path(photo("a.png", CENTRE))
    before = path.read_bytes()
    (tmp_path / "link.png").hardlink_to(path)
    for out in (path, tmp_path / "link.png"):
        status, _, err = run(*command, path, "--draw", out)
        assert (status, "overwrite" in err, path.read_bytes()) == (2, True, before)


def test_a_drawing_that_cannot_be_written_is_reported_after_the_result(photo, run):
    path = photo("a.png", CENTRE)
    status, out, err = run("read", path, "--json", "--draw", Path(path) / "out.png")
    assert (status, json.loads(out)["backs"], len(err.splitlines())) == (1, CENTRE, 1)


def test_taught_decks_are_listed_and_removed_by_their_whole_name(run):
    taught.keep("Oma's deck", [np.zeros((*taught.SPECIMEN_WH[::-1], 3), np.uint8)])
    assert json.loads(run("decks", "--json")[1])["decks"][-1] == {"name": "Oma's deck", "taught": True}
    assert run("decks", "--remove", "deck")[0] == 2
    assert "Stock decks" in run("decks", "--remove", "green-pump")[2]
    status, out, _ = run("decks", "--remove", "OMA'S DECK")
    assert (status, "Oma" in out, len(blitzcam.known_decks())) == (0, False, 12)


def test_a_deck_on_a_read_only_folder_is_an_unusable_input_not_a_wrong_call(run, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    taught.keep("Stars", [np.zeros((*taught.SPECIMEN_WH[::-1], 3), np.uint8)])
    monkeypatch.setattr("pathlib.Path.unlink", refuse)
    status, _, err = run("decks", "--remove", "Stars")
    assert (status, "Permission denied" in err) == (1, True)


def test_teach_refuses_a_stock_name_and_a_missing_photo(run):
    assert run("teach", "green-pump", "gone.jpg")[0] == 2
    assert run("teach", "mine", "gone.jpg")[::2] == (1, "blitzcam: gone.jpg: there is no such file.\n")


def test_serve_passes_its_options_on(run, monkeypatch):
    calls = []
    monkeypatch.setattr("blitzcam.service.server.serve", lambda *options: calls.append(options))
    run("serve")
    run("serve", "--port", "8123", "--lan", "--https", "--no-browser")
    assert run("serve", "--port", "70000")[0] == 2
    assert calls == [(None, False, False, True), (8123, True, True, False)]


def test_a_console_that_cannot_show_a_name_still_gets_the_output():
    taught.keep("桌", [np.zeros((*taught.SPECIMEN_WH[::-1], 3), np.uint8)])
    command = [sys.executable, "-P", "-m", "blitzcam", "decks"]
    done = subprocess.run(command, env={**os.environ, "PYTHONIOENCODING": "ascii"}, capture_output=True, check=True)
    assert rb"\u684c" in done.stdout
