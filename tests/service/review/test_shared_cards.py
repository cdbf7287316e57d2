"""Two photos of one drawn spread, with their readings dictated."""

from collections import Counter

import cv2
import numpy as np
import pytest

from blitzcam import Card, Doubt, Table
from blitzcam.vision import pipeline

DECKS = ("green-pump", "blue-plow")
OWNERS = np.random.default_rng(3).choice(DECKS, (4, 16))
ROW_PX = 200


@pytest.fixture
def shoot(reviewing, monkeypatch):
    """Uploads a photo of some `rows`. Another `table` has other cards, whose decks lie in the same order."""

    def shot(rows, table=0, missed=None, owners=OWNERS, taken=None):
        grain = np.random.default_rng(table).integers(0, 255, (4 * ROW_PX // 5, 200, 3), np.uint8)
        pixels = cv2.resize(grain, None, fx=5, fy=5)[rows[0] * ROW_PX : (rows[-1] + 1) * ROW_PX]
        cards = {(row, place): card(row - rows[0], place, owners[row, place]) for row in rows for place in range(16)}
        if taken:
            cv2.fillPoly(pixels, [np.array(cards.pop(taken).corners)], (90, 90, 90))
        doubts = (Doubt("maybe-missed", "", places=(cards.pop(missed).at,)),) if missed else ()
        reading = Table("", pixels.shape[1::-1], tuple(cards.values()), (), doubts)
        monkeypatch.setattr(pipeline, "read_backs", lambda *_: [reading])
        reviewing.upload(cv2.imencode(".jpg", pixels)[1].tobytes(), kind="backs")

    reviewing.type("blitz_left", Anna=0, Ben=1)
    return shot


def card(row, place, deck):
    x, y = 100 + 45 * place, 100 + ROW_PX * row
    corners = ((x - 40, y - 58), (x + 40, y - 58), (x + 40, y + 58), (x - 40, y + 58))
    return Card((x, y), corners, "back", None, None, str(deck), 0.99)


def saved_centres(reviewing):
    saved = reviewing.save().json()
    assert saved["doubts"] == []
    return {score["deck"]: score["centre"] for score in saved["sheet"]["rounds"][0]["scores"]}


@pytest.mark.parametrize("missed", [None, (1, 4)])
def test_rows_that_two_photos_share_are_counted_once_with_no_question(reviewing, shoot, missed):
    shoot((0, 1, 2), missed=missed)
    shoot((1, 2, 3))
    assert saved_centres(reviewing) == Counter(OWNERS.flat)


@pytest.mark.parametrize(("kept", "rows"), [(0, [0, 1, 2]), (1, [1, 2, 3])])
def test_either_photo_is_whole_again_without_the_other(reviewing, shoot, kept, rows):
    shoot((0, 1, 2))
    shoot((1, 2, 3))
    del reviewing.review["photos"][list(reviewing.review["photos"])[1 - kept]]
    reviewing.correct()
    assert saved_centres(reviewing) == Counter(OWNERS[rows].flat)


def test_a_correction_of_a_shared_card_holds(reviewing, shoot):
    shoot((0, 1, 2))
    key, mark = list(reviewing.review["marks"].items())[16]
    reviewing.correct(marks={key: {**mark, "ignored": True, "answered": True}})
    shoot((1, 2, 3))
    assert saved_centres(reviewing) == Counter(OWNERS.flat) - Counter([OWNERS[1, 0]])


def test_other_cards_in_the_same_order_are_asked_about(reviewing, shoot):
    shoot((0, 1, 2))
    shoot((1, 2, 3), table=1)
    assert [each["code"] for each in reviewing.review["questions"].values()] == ["same-cards"]


@pytest.mark.parametrize("owners", [OWNERS, np.full_like(OWNERS, DECKS[0])], ids=["two decks", "one deck"])
def test_a_row_is_counted_once_where_the_order_of_the_decks_says_little(reviewing, shoot, owners):
    shoot((0, 1), owners=owners)
    shoot((1, 2), owners=owners)
    review = reviewing.review
    assert review["questions"] == {}
    assert [len(photo["repeats"]) for photo in review["photos"].values()] == [0, 16]


def test_photos_between_which_a_shared_card_was_moved_are_asked_about(reviewing, shoot):
    owners = np.full_like(OWNERS, DECKS[0])
    shoot((0, 1, 2), owners=owners)
    shoot((2, 3), owners=owners, taken=(2, 15))
    assert [(each["code"], len(each["shared"])) for each in reviewing.review["questions"].values()] == [
        ("same-cards", 15)
    ]
