"""A pile's top card whose outline lies askew."""

from dataclasses import replace

import numpy as np
import pytest

from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.vision.classification.classify import classify, recognise
from blitzcam.vision.geometry.quads import rotation
from blitzcam.vision.io.picture import open_picture


@pytest.fixture(scope="module")
def found(studio):
    """A 7 on a 6 that lies crosswise, so that both its numerals show too."""
    six, seven, beside = (PlayingCard("green-pump", "red", number) for number in (6, 7, 1))
    layout = [Placed(six, True, np.zeros(2), np.pi / 2), Placed(seven, True, np.zeros(2), 0, 1)]
    layout += [Placed(beside, True, np.array([x, 0.0]), 0) for x in (-2, 2)]
    return recognise(open_picture(studio().shoot(layout, (1000, 700), 0).picture), None).found


@pytest.mark.parametrize("degrees", [30, 55, 130])
def test_it_is_turned_to_its_own_numerals(found, degrees):
    def askew(card):
        middle = card.quad.mean(axis=0)
        return replace(card, quad=(card.quad - middle) @ rotation(np.radians(degrees)) + middle)

    tops = [replace(each, detection=askew(each.detection)) for each in found.kept if each.detection.visibility > 0.8]
    assert sorted(each.card.number for each in classify(replace(found, kept=tops), None).cards) == [1, 1, 7]
