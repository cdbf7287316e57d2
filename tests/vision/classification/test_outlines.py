"""Teaching from outlines: those that are found, and corners that the user gives."""

import cv2
import numpy as np
import pytest

import blitzcam
from blitzcam.cli.main import main
from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.layered import TRAINING_LAYERED, layered_design
from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.trials import trial
from blitzcam.vision.classification import taught
from blitzcam.vision.geometry.quads import card_length, corner_distance


@pytest.fixture(scope="module")
def shots(studio):
    """One back of a design that training never saw, and a spread of eight."""
    made = studio(backs=[Back("new", -1, np.array([170.0, 60, 120]), layered_design(TRAINING_LAYERED, Library()))])
    return [
        made.shoot(layouts.scatter(made.rng, [PlayingCard("new", "red", 1)] * count, 0.7), (800, 600), 10, fill)
        for count, fill in ((1, 0.4), (8, 0.8))
    ]


def test_one_card_is_outlined_and_is_enough(shots):
    lesson, spread = shots
    (outline,), truth = blitzcam.find_backs(lesson.picture), np.array(lesson.labels[0].corners)
    assert corner_distance(np.array(outline), truth) < 0.05 * card_length(truth)
    assert taught.taught_names() == ()
    assert blitzcam.teach("new", lesson.picture) == 1
    assert blitzcam.read(spread.picture).backs == {"new": 8}


@pytest.mark.parametrize(("kind", "seed", "deck"), [("published", 10009, "new-12"), ("borderless", 1013, "new-red")])
def test_half_a_card_or_its_label_is_not_taken_for_it(shared, kind, seed, deck):
    lesson = trial(kind, seed, open_library(shared, None, held_out=True))[f"teach-{deck}"]
    truth, outlines = np.array([each.corners for each in lesson.labels]), blitzcam.find_backs(lesson.picture)
    assert outlines
    assert max((corner_distance(truth, np.array(each)) / card_length(truth)).min() for each in outlines) < 0.1


def test_corners_may_be_rough_and_in_any_order(shots):
    lesson, spread = shots
    corners = np.array(lesson.labels[0].corners)[[2, 0, 1, 3]] + [(4, -3), (-5, 2), (3, 5), (-2, -4)]
    assert blitzcam.teach("new", lesson.picture, outlines=[corners.tolist()]) == 1
    assert blitzcam.read(spread.picture).backs == {"new": 8}


@pytest.mark.parametrize(
    ("corners", "reason"),
    [
        ([(0, 0), (90, 0), (90, 130)], "four corners"),
        ("corners", "four corners"),
        ([(0, 0), (90, 0), (90, 130), (0, 9000)], "outside the photo"),
        ([(0, 0), (90, 0), (90, 130), (0, float("nan"))], "outside the photo"),
        ([(10, 10)] * 4, "don't make a card"),
        ([(0, 0), (700, 0), (700, 30), (0, 30)], "don't make a card"),
    ],
)
def test_corners_that_make_no_card_are_refused(shots, corners, reason):
    with pytest.raises(blitzcam.TeachingError, match=reason):
        blitzcam.teach("new", shots[0].picture, outlines=[corners])
    assert taught.taught_names() == ()


def test_a_deck_that_is_not_found_again_is_kept_with_a_warning(shots):
    with pytest.warns(blitzcam.TeachingWarning, match="couldn't find it again"):
        blitzcam.teach("table", shots[0].picture, outlines=[[(10, 10), (100, 10), (100, 140), (10, 140)]])
    assert taught.taught_names() == ("table",)


def test_the_preview_prints_corners_that_the_command_takes(shots, tmp_path, capsys):
    photo, drawing = str(tmp_path / "one.png"), tmp_path / "outlined.png"
    cv2.imwrite(photo, shots[0].picture)
    assert main(["teach", "new", photo, "--preview", "--draw", str(drawing)]) == 0
    assert (taught.taught_names(), drawing.exists()) == ((), True)
    assert main(["teach", "new", photo, capsys.readouterr().out.split()[-1]]) == 0
    assert capsys.readouterr() == ("Learned new from 1 back.\n", "")
