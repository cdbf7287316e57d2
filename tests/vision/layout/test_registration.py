"""Several rendered photos of one spread."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

import blitzcam
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.camera import Camera
from blitzcam.datasets.scenes.light import illuminate, photograph
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.render import paint
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import UNIT_QUAD, as_outline, homography, project
from blitzcam.vision.io.picture import open_picture
from blitzcam.vision.layout.registration import register

SIZE = (1100, 900)


def rows(made, count):
    decks = made.rng.choice(made.decks, (count, 8))
    groups = [[PlayingCard(str(deck), "red", 1) for deck in row] for row in decks]
    return layouts.ribbons(made.rng, groups, (0.5, 0.8), face_up=False, lengthwise=False)


def grid(rng, order):
    """Neat rows, out by two millimetres or so."""
    places = [(deck, rng.normal((0.7 * column, 2 * row), 0.04)) for (row, column), deck in np.ndenumerate(order)]
    return [layouts.Placed(PlayingCard(str(deck), "red", 1), False, xy, rng.normal(0, 0.04)) for deck, xy in places]


def painted(made, layout):
    """Always the same table, from the same place."""
    camera = Camera(np.array([[80, 0, 0, 120], [0, 80, 0, 130], [0, 0, 0, 1.0]]), (640, 580))
    return paint(np.random.default_rng(0), made.library, layout, made.backs, camera, made.setting), layout


def part(made, whole, shown):
    """A photo of whole rows, a little askew, and its cards with an error in their outlines."""
    (painting, layout), rng = whole, made.rng
    top, bottom = painting.quads[shown, :, 1].min() - 12, painting.quads[shown, :, 1].max() + 12
    size = np.array([640, round(bottom - top)])
    frame = (UNIT_QUAD + 0.5) * size
    to_photo = homography(frame + (0, top) + rng.uniform(-4, 4, (4, 2)), np.roll(frame, rng.choice([0, 2]), axis=0))
    pixels = cv2.warpPerspective(painting.picture, to_photo, size, borderMode=cv2.BORDER_REPLICATE)
    outlines = [as_outline(project(to_photo, painting.quads[i]) + rng.normal(0, 1.5, (4, 2))) for i in shown]
    decks = [layout[i].card.deck for i in shown]
    cards = [blitzcam.Card(at[0], at, "back", None, None, deck, 1) for at, deck in zip(outlines, decks, strict=True)]
    return photograph(rng, illuminate(rng, pixels, "even"), "even", 0.8), cards


def scored(made, photos):
    result = blitzcam.score(photos, left=dict(zip(made.decks, range(4), strict=True)))
    return {player.deck: player.centre for player in result.players}, result


def notices(result):
    return {warning.needs_review for warning in result.warnings if warning.code in ("similar-photos", "no-cards")}


def truth(layout):
    return Counter(placed.card.deck for placed in layout)


def test_a_row_that_two_photos_share_is_counted_once(studio):
    made = studio(seed=1)
    layout = grid(made.rng, made.rng.choice(made.decks, (3, 8)))
    whole = painted(made, layout)
    counts, result = scored(made, [part(made, whole, shown)[0] for shown in (range(16), range(8, 24))])
    assert (counts, notices(result)) == (truth(layout), {False})


def test_photos_between_which_a_card_was_moved_are_not_added_in_silence(studio):
    made = studio(seed=6)
    layout = grid(made.rng, np.full((3, 6), made.decks[0]))
    later = [replace(each, xy=each.xy + (0.6, 0)) if index == 11 else each for index, each in enumerate(layout)]
    photos = [part(made, painted(made, layout), range(18))[0], part(made, painted(made, later), range(6, 12))[0]]
    assert notices(scored(made, photos)[1]) == {True}


@pytest.mark.parametrize("decks", [1, 2])
@pytest.mark.parametrize("surface", ["white", "carpet"])
def test_only_the_same_cards_are_registered_however_alike_the_table_and_the_order(studio, surface, decks):
    made = studio(seed=7, surface=surface)
    order = made.rng.choice(made.decks[:decks], (3, 8))
    same, other = (painted(made, grid(made.rng, order)) for _ in range(2))

    def registered(*photos):
        return register(*(each for bgr, cards in photos for each in (cards, Pyramid(open_picture(bgr)))))

    upper = part(made, same, range(16))
    found = registered(upper, part(made, same, range(8, 24)))
    assert (found.is_sure, found.overlap.pairs) == (True, [(8 + place, place) for place in range(8)])
    assert registered(upper, part(made, other, range(16))) is None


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
