"""A model file that can't be used is named, with the cause and the cure, and scores can still be typed."""

import json
import shutil

import pytest

from blitzcam import BlitzcamError
from blitzcam.cli.main import main
from blitzcam.sample import SAMPLE_FOLDER
from blitzcam.vision import pipeline
from blitzcam.vision.detection.detector import load_detector
from blitzcam.vision.inference.calibration import load_calibration
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.inference.runtime import SHIPPED, Net

WHOLE = (SHIPPED / "finder.onnx").read_bytes()
LATER_FORMAT = b"\x08\x7f"
"""ONNX's field 1, the version of the format. The last value of a field counts."""


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "is missing. BLITZCAM_MODELS"),
        (b"", "is truncated or damaged. BLITZCAM_MODELS"),
        (WHOLE[:999], "is truncated or damaged. BLITZCAM_MODELS"),
        (WHOLE + LATER_FORMAT, "is too new for ONNX Runtime"),
    ],
    ids=["missing", "empty", "cut", "newer"],
)
def test_the_command_line_names_the_file_and_the_cause(tmp_path, monkeypatch, capfd, content, words):
    monkeypatch.setenv("BLITZCAM_MODELS", str(tmp_path))
    shutil.copytree(SHIPPED, tmp_path, ignore=shutil.ignore_patterns("finder.onnx", "training"), dirs_exist_ok=True)
    if content is not None:
        (tmp_path / "finder.onnx").write_bytes(content)
    assert main(["read", str(SAMPLE_FOLDER / "backs.jpg"), "--json"]) == 1
    printed, complaint = capfd.readouterr()
    assert (printed, len(complaint.splitlines())) == ("", 1)
    assert f"finder.onnx: the model file {words}" in complaint


def test_only_a_shipped_file_calls_for_a_new_installation():
    with pytest.raises(BlitzcamError, match=r"is missing\. Reinstall blitzcam"):
        Net(SHIPPED / "absent.onnx")


@pytest.mark.parametrize("first_use", ["warm_up", "read_table"])
def test_the_service_says_so_and_still_keeps_score(connect, photo, monkeypatch, tmp_path, first_use):
    monkeypatch.setenv("BLITZCAM_MODELS", str(tmp_path))
    monkeypatch.setattr(pipeline, first_use, lambda *_: load_detector())
    client = connect()
    refused = client.post("/api/read", files={"photo": photo()})
    assert (refused.status_code, refused.json()["code"]) == (503, "no-recogniser")
    assert "finder.onnx: the model file is missing" in refused.json()["detail"]
    assert client.post("/api/games", json={"players": [{"name": "A"}, {"name": "B"}]}).status_code == 201


@pytest.mark.parametrize(
    ("name", "load"), [("bare.onnx", lambda: load_model(Net, "bare.onnx")), ("calibration.json", load_calibration)]
)
def test_no_shipped_file_stands_in_for_one_that_a_folder_lacks(tmp_path, monkeypatch, name, load):
    monkeypatch.setenv("BLITZCAM_MODELS", str(tmp_path))
    with pytest.raises(BlitzcamError, match=f"{name}: the model file is missing"):
        load()


def test_a_missing_weight_is_named(tmp_path, monkeypatch):
    weights = json.loads((SHIPPED / "calibration.json").read_text())
    del weights["back"]["misfit"]
    (tmp_path / "calibration.json").write_text(json.dumps(weights))
    monkeypatch.setenv("BLITZCAM_MODELS", str(tmp_path))
    with pytest.raises(BlitzcamError, match="lacks the weight 'misfit' of 'back'"):
        load_calibration()
