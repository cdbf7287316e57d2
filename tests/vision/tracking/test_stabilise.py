import numpy as np
import pytest

from blitzcam.vision.tracking.stabilise import Stabiliser

BLOCKS = np.kron(np.random.default_rng(0).integers(40, 220, (20, 20), np.uint8), np.ones((6, 6), np.uint8))


def plain_table(hand_x, card_x):
    """The hand has three times as many corners as the card."""
    grey = np.full((180, 320), 128, np.uint8)
    grey[30:120, hand_x : hand_x + 90], grey[60:108, card_x : card_x + 48] = BLOCKS[:90, :90], BLOCKS[-48:, -48:]
    return grey


@pytest.mark.parametrize(("hand_x", "card_x", "shift"), [(23, 220, 0), (23, 223, 3)])
def test_the_camera_has_moved_only_if_everything_has(hand_x, card_x, shift):
    stabiliser, first = Stabiliser(), plain_table(20, 220)
    stabiliser.remember(first, np.ones_like(first), 0)
    stabiliser.follow(plain_table(hand_x, card_x))
    assert stabiliser.to_frame[:2, 2] == pytest.approx([shift, 0], abs=0.2)
