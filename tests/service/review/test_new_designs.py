"""The real recogniser, on backs that it has never seen."""

from collections import Counter

import cv2

import blitzcam
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.scenes.trials import trial
from blitzcam.game.cards import PACKS
from blitzcam.service.review.photos import read_photo, with_photo
from blitzcam.service.review.state import Review


def test_a_rounds_photo_of_four_designs_that_were_never_taught_asks_about_each():
    shot = trial("taught", 1002, Library())["backs"]
    review = Review(seats=dict(zip("abcd", PACKS["original"], strict=True)))
    review, _ = with_photo(review, read_photo(cv2.imencode(".jpg", shot.picture)[1].tobytes(), "", None, review, []))
    designs = Counter(mark.design for mark in review.marks.values() if mark.design is not None)
    assert (len(designs), designs.total() > 0.9 * len(shot.labels)) == (4, True)
    # With nobody's word that they are a round's, many pass for another game's cards, and none is given a deck.
    unasked = blitzcam.read(shot.picture)
    assert (len(unasked.cards) < designs.total(), any(card.deck for card in unasked.cards)) == (True, False)
