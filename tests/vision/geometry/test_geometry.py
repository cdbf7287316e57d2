import numpy as np
import pytest

from blitzcam.datasets.scenes.camera import aim
from blitzcam.vision.detection import detect
from blitzcam.vision.geometry import pose
from blitzcam.vision.geometry.plane import fit_plane
from blitzcam.vision.geometry.quads import CARD_QUAD, corner_distance, half_turn, project, rotation, share_outside


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_a_pose_gives_back_its_outline_whichever_end_comes_first(degrees):
    quads = (CARD_QUAD @ (np.array([[50, 9], [0, 28]]) @ rotation(np.radians(degrees))).T + (200, 90))[None]
    points = np.array([[190.0, 100.0]])
    assert corner_distance(pose.decode(pose.encode(quads, points), points), quads) < 1e-6
    assert np.allclose(pose.encode(half_turn(quads), points), pose.encode(quads, points))


@pytest.mark.parametrize("tilt", [0, 30, 55])
def test_the_plane_gives_true_distances_despite_a_wrong_outline(tilt):
    rng = np.random.default_rng(tilt)
    places = rng.uniform(-5, 5, (12, 2))
    flat = np.array([CARD_QUAD @ rotation(rng.uniform(0, 7)) + xy for xy in places])
    flat[0] = CARD_QUAD * 2 + places[0]
    quads = project(aim(rng, flat.reshape(-1, 2), (1600, 1200), tilt, 0.9).plane(), flat)
    plane = fit_plane(quads)
    found = plane.flatten(quads).mean(axis=1)
    assert np.allclose(np.linalg.norm(found - found[1], axis=1), np.linalg.norm(places - places[1], axis=1), rtol=0.06)
    assert plane.misfit(quads) == pytest.approx([np.log(2)] + [0] * 11, abs=0.07)
    assert plane.misfit(np.array(plane.true_outlines(quads[0]))).max() < 1e-6


@pytest.mark.parametrize(("x", "share"), [(200, 0), (-0.5, 0.5), (-200, 1)])
def test_the_share_of_a_card_outside_the_frame(x, share):
    assert share_outside(CARD_QUAD * 100 + (x, 200), (400, 400)) == pytest.approx(share, abs=0.01)


def test_the_plane_sees_through_outlines_with_width_and_length_swapped():
    quads = np.array([(CARD_QUAD @ rotation(turn) + (3 * turn, turn % 2)) * 80 for turn in range(5)])
    quads[:3] = np.roll(quads[:3], 1, axis=1)
    assert fit_plane(quads).misfit(quads) == pytest.approx([np.log(1.44)] * 3 + [0] * 2, abs=0.01)


def test_two_cards_outlined_as_one_do_not_tilt_the_table():
    """Far from the others, perspective alone could make that square a card's size."""
    cards = np.array([CARD_QUAD * 200 + at for at in ((2100, 900), (2150, 1050), (2100, 1200))])
    square, beside_it = (CARD_QUAD * size + (700, 1000) for size in ((288, 200), 200))
    plane = detect._plane_of_the_shapely(np.array([*cards, square]))
    assert plane.misfit(beside_it) < 0.03 < 0.3 < plane.misfit(square)
