"""Several rendered photos of one spread."""

from collections import Counter

import cv2
import numpy as np
import pytest

import blitzcam
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard

SIZE = (1100, 900)


def rows(made, count=3):
    decks = made.rng.choice(made.decks, (count, 8))
    groups = [[PlayingCard(str(deck), "red", 1) for deck in row] for row in decks]
    return layouts.ribbons(made.rng, groups, (0.5, 0.8), face_up=False, lengthwise=False)


def scored(made, photos):
    result = blitzcam.score(photos, left=dict(zip(made.decks, range(4), strict=True)))
    return {player.deck: player.centre for player in result.players}, result


def notices(result):
    return {warning.needs_review for warning in result.warnings if warning.code in ("similar-photos", "no-cards")}


def truth(layout):
    return Counter(placed.card.deck for placed in layout)


def test_a_row_that_two_photos_share_is_counted_once(studio):
    made = studio(seed=1)
    layout = rows(made)
    counts, result = scored(made, [made.shoot(part, SIZE).picture for part in (layout[:16], layout[8:])])
    assert (counts, notices(result)) == (truth(layout), {False})


def test_a_spread_that_was_shot_twice_is_counted_once(studio):
    made = studio(seed=2)
    layout = rows(made, 2)
    first = made.shoot(layout, SIZE, 10, fill=0.75).picture
    turn = cv2.getRotationMatrix2D(np.divide(SIZE, 2), 7, 0.9)
    counts, result = scored(made, [first, cv2.warpAffine(first, turn, SIZE, borderMode=cv2.BORDER_REPLICATE)])
    assert (counts, notices(result)) == (truth(layout), {False})


def test_a_card_that_one_frame_cuts_off_is_counted_in_the_other(studio):
    made = studio(seed=3)
    layout = rows(made, 4)
    shot = made.shoot(layouts.moved(layout, 0, np.zeros(2)), (1300, 1400), 5)
    middles = np.array([label.corners for label in shot.labels]).mean(axis=1).reshape(4, 8, 2).mean(axis=1)
    axis = np.ptp(middles, axis=0).argmax()
    near, _, _, far = cuts = np.sort(middles[:, axis]).astype(int)
    parts = [shot.picture.take(span, 1 - axis) for span in (range(far), range(near, shot.picture.shape[1 - axis]))]
    assert len(set(cuts)) == 4
    assert scored(made, parts)[0] == truth(layout)


@pytest.mark.parametrize("seed", [4, 5])
def test_other_cards_in_the_same_order_are_all_counted(studio, seed):
    made = studio(seed=seed)
    layout = rows(made, 2)
    groups = [[placed.card for placed in row] for row in (layout[:8], layout[8:])]
    other = layouts.ribbons(made.rng, groups, (0.5, 0.8), face_up=False, lengthwise=False)
    counts, _ = scored(made, [made.shoot(cards, SIZE).picture for cards in (layout, other)])
    assert counts == truth(layout + other)
