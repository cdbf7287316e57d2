import cv2
import numpy as np
import pytest

from blitzcam.datasets.evaluation.changes import CHANGES
from blitzcam.datasets.evaluation.contact_sheet import tile, write_sheet
from blitzcam.datasets.evaluation.grading import Fault, grade
from blitzcam.datasets.labels import Label
from blitzcam.game.piles import DutchPile
from blitzcam.vision.table import Card, Table

RED_FOUR = Label((50, 70), "face", "red", 4, dutch=True)


def table(*faces, piles=()):
    cards = [
        Card((x + 50, 70), ((x, 0), (x + 100, 0), (x + 100, 144), (x, 144)), "face", "red", number, None, 1)
        for x, number in faces
    ]
    return Table("t.jpg", (600, 200), tuple(cards), tuple(DutchPile("red", faces[i][1], i) for i in piles), ())


@pytest.mark.parametrize(
    ("read", "faults"),
    [
        (table((0, 4), piles=[0]), []),
        (table((0, 4)), ["missed pile red 4"]),
        (table(), ["missed red 4", "missed pile red 4"]),
        (table((0, 5), piles=[0]), ["red 4 read as red 5", "pile red 4 read as red 5"]),
        (table((0, 4), (5, 4), piles=[0]), ["invented red 4"]),
        (table((0, 4), (300, 2), piles=[0, 1]), ["invented red 2", "invented pile red 2"]),
    ],
)
def test_each_kind_of_fault_is_noticed(read, faults):
    graded = grade(read, [RED_FOUR])
    assert [fault.what for fault in graded.wrong + graded.invented + graded.piles] == faults


@pytest.mark.parametrize("read", [table(), table((0, 4))])
def test_a_card_that_is_not_required_may_be_listed_or_left_out(read):
    graded = grade(read, [Label((50, 70), "face", "red", required=False)])
    assert (graded.required, graded.wrong, graded.invented) == (0, [], [])


@pytest.mark.parametrize("how", CHANGES)
def test_labels_follow_a_changed_picture(how):
    picture = cv2.circle(np.zeros((200, 300, 3), np.uint8), RED_FOUR.at, 4, (255, 255, 255), -1)
    changed, (label,) = CHANGES[how](picture, [RED_FOUR])
    assert changed[label.at[::-1]].max() > 100


def test_the_contact_sheet_shows_the_place_of_a_fault(tmp_path):
    picture = cv2.circle(np.zeros((200, 600, 3), np.uint8), (50, 70), 40, (0, 255, 0), -1)
    write_sheet(tmp_path / "sheet.jpg", [tile(picture, table((0, 5)), Fault((50, 70), "wrong"), "t.jpg")])
    assert cv2.imread(str(tmp_path / "sheet.jpg"))[130, 145].argmax() == 1
    write_sheet(tmp_path / "sheet.jpg", [])
    assert not (tmp_path / "sheet.jpg").exists()
