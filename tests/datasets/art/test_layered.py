import cv2
import numpy as np
import pytest

from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.collages import print_on_cloth
from blitzcam.datasets.art.designs import Design
from blitzcam.datasets.art.layered import layered_design
from blitzcam.datasets.art.library import Library

RED, PAPER = np.array([30.0, 30, 200]), np.full(3, 255.0)


def printed(number):
    return Back("any", -1, RED, layered_design(number, Library())).print((50, 72), PAPER)


def test_a_number_gives_one_design_and_they_vary_in_their_borders():
    backs = [printed(number) for number in range(40)]
    assert np.array_equal(backs[7], printed(7))
    assert len({back.tobytes() for back in backs}) == 40
    assert 10 < sum(back[0].min() > 240 for back in backs) < 30


@pytest.mark.parametrize(("inked", "picture", "expected"), [(255, PAPER, RED), (0, (200, 90, 0), (200, 90, 0))])
def test_a_backs_main_colour_is_that_of_its_print_not_its_border(inked, picture, expected):
    colour, fixed = np.zeros((60, 40), np.uint8), np.full((60, 40, 3), 255, np.uint8)
    colour[20:40], fixed[20:40] = inked, picture
    back = Back("any", -1, RED, Design(colour, np.zeros_like(colour), fixed))
    assert back.main_colour() == pytest.approx(expected, abs=1)


def test_clip_art_with_no_transparent_ground_is_named(tmp_path):
    cv2.imwrite(str(tmp_path / "opaque.png"), np.zeros((8, 8, 3), np.uint8))
    library = Library(clip_art=(tmp_path / "opaque.png",))
    with pytest.raises(ValueError, match=r"opaque\.png: this picture needs a transparent ground"):
        print_on_cloth(np.random.default_rng(0), np.zeros((50, 50, 3), np.uint8), library, 20)
