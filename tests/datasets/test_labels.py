import json

import pytest

from blitzcam.datasets.labels import Label, LabelError, read_labels, write_labels


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bø.jpg").touch()
    return tmp_path


def test_labels_come_back_as_written(folder):
    corners = ((0, 0), (5, 0), (5, 7), (0, 7))
    labels = [Label((1, 2), "face", "red", 4, dutch=True, corners=corners), Label((3, 4), "back", required=False)]
    write_labels(folder, {"bø.jpg": labels})
    assert read_labels(folder) == {"bø.jpg": labels}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_side_follows_from_the_deck_in_any_unicode_encoding(folder, encoding):
    text = json.dumps({"bø.jpg": [{"at": [1, 2], "deck": "blue-plow"}]}, ensure_ascii=False)
    (folder / "labels.json").write_text(text, encoding=encoding)
    assert read_labels(folder) == {"bø.jpg": [Label((1, 2), "back", deck="blue-plow")]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "line 1"),
        ("[]", "the file can't be .*dictionary"),
        ('{"gone.jpg": []}', "gone.jpg, which isn't in the folder"),
        ('{"bø.jpg": [{"colour": "red"}]}', r"\['bø.jpg'\]\[0\]\['at'\].*required"),
        ('{"bø.jpg": [{"at": [1, 2], "number": 11}]}', "number'. can't be 11"),
        ('{"bø.jpg": [{"at": [1, 2], "required": "false"}]}', "required'. can't be 'false'"),
        ('{"bø.jpg": [{"at": [1, 2], "corners": [[1, 2]]}]}', "corners.*required"),
        ('{"bø.jpg": [{"at": [Infinity, 2]}]}', "at.* can't be inf"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(folder, text, cause):
    (folder / "labels.json").write_text(text, encoding="utf-8")
    with pytest.raises(LabelError, match=cause):
        read_labels(folder)
