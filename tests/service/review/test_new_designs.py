"""Backs that were never taught: the real recogniser's first reading, and what a second one keeps."""

from collections import Counter

import cv2
import pytest

import blitzcam
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.scenes.trials import trial
from blitzcam.game.cards import PACKS
from blitzcam.service.review.photos import read_photo, with_photo
from blitzcam.service.review.rereading import with_answers
from blitzcam.service.review.state import Mark, Photo, Review


def test_a_rounds_photo_of_four_designs_that_were_never_taught_asks_about_each():
    shot = trial("taught", 1002, Library())["backs"]
    review = Review(seats=dict(zip("abcd", PACKS["original"], strict=True)))
    review, _ = with_photo(review, read_photo(cv2.imencode(".jpg", shot.picture)[1].tobytes(), "", None, review, []))
    designs = Counter(mark.design for mark in review.marks.values() if mark.design is not None)
    assert (len(designs), designs.total() > 0.9 * len(shot.labels)) == (4, True)
    assert not review.tally("backs")
    # With nobody's word that they are a round's, no back is given a deck, and each that is listed is asked about.
    unasked = blitzcam.read(shot.picture)
    asked = {card for doubt in unasked.warnings if doubt.code == "unknown-deck" for card in doubt.cards}
    assert ({card.deck for card in unasked.cards} - {None}, asked) == (set(), set(range(len(unasked.cards))))


def row(photo, owners, designs, answered=0):
    """A review of one photo. Each letter is a back's owner or design, and a dash is none."""
    marks = {
        f"{photo}-{i}": Mark(
            photo=photo,
            at=(100 * i + 30, 40),
            corners=((100 * i, 0), (100 * i + 60, 0), (100 * i + 60, 80), (100 * i, 80)),
            side="back",
            owner=owner.strip("-") or None,
            design=design.strip("-") or None,
            answered=i < answered,
        )
        for i, (owner, design) in enumerate(zip(owners, designs, strict=True))
    }
    photos = {photo: Photo(kind="backs", size=(2000, 100), order=1, digest="")}
    return Review(seats={"a": "Deck 1", "b": "Deck 2"}, photos=photos, marks=marks)


@pytest.mark.parametrize(
    ("was", "read", "owners", "designs"),
    [
        pytest.param("0000011223", ("aaaaaaabbb", "----------"), "aaaaaaabbb", set(), id="odd ones of a known deck"),
        pytest.param("0000011---", ("aaaaaaa---", "----------"), "aaaaa-----", {1}, id="a player has no cards yet"),
        pytest.param("000001111-", ("aaaaaaaaab", "----------"), "aaaaa----b", {1}, id="too many to be odd ones"),
        pytest.param("0000011111", ("aaaaaaa---", "-------000"), "aaaaa-----", {0}, id="one design stays one question"),
    ],
)
def test_a_second_reading_gives_a_learned_deck_no_cards_that_may_be_anothers(was, read, owners, designs):
    marks = list(with_answers(row("new", *read), "new", row("old", "aaaaa-----", was, 5), "old").marks.values())
    assert "".join(mark.owner or "-" for mark in marks) == owners
    assert {mark.design for mark in marks if not mark.owner} - {None} == designs
