import cv2
import numpy as np
import pytest

from blitzcam.vision.detection.silhouettes import silhouettes
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import UNIT_QUAD, corner_distance, rotation
from blitzcam.vision.io.picture import open_picture


def on_a_table(table, card, aspect, radius_px, radians):
    quad = (UNIT_QUAD * (300, 300 * aspect)) @ rotation(radians).T + (600, 450)
    inner = (UNIT_QUAD * (300 - 2 * radius_px, 300 * aspect - 2 * radius_px)) @ rotation(radians).T + (600, 450)
    picture, corners = np.full((900, 1200, 3), table, np.uint8), [inner.round().astype(np.int32)]
    cv2.polylines(cv2.fillPoly(picture, corners, card), corners, True, card, 2 * radius_px + 1)
    return picture, quad


@pytest.mark.parametrize("radians", [0, 0.3, 1.2])
@pytest.mark.parametrize(
    ("table", "card", "aspect", "radius_px"),
    [
        ((8, 8, 8), (60, 200, 110), 1.44, 20),
        ((200, 200, 200), (30, 20, 20), 1.55, 0),
        ((60, 90, 140), (200, 90, 40), 1.1, 12),
    ],
    ids=["on black", "dark, with square corners", "nearly square"],
)
def test_a_plain_card_is_found_by_its_edge(table, card, aspect, radius_px, radians):
    picture, quad = on_a_table(table, card, aspect, radius_px, radians)
    (found,) = silhouettes(Pyramid(open_picture(picture)))
    assert corner_distance(found, quad) < 8


def test_a_plate_and_a_card_that_is_cut_off_are_not():
    picture, _ = on_a_table((8, 8, 8), (60, 200, 110), 1.44, 20, 0.3)
    cv2.circle(picture, (200, 250), 150, (240, 240, 240), -1)
    assert silhouettes(Pyramid(open_picture(picture[:550].copy()))) == []
