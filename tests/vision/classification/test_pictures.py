"""Reading by the picture of a taught deck."""

from collections import Counter

import numpy as np
import pytest

import blitzcam
from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.layered import TRAINING_LAYERED, borderless_design
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.vision.classification import pictures
from blitzcam.vision.classification.classify import recognise
from blitzcam.vision.classification.gallery import refiner_for_gallery
from blitzcam.vision.classification.pictures import check_pictures
from blitzcam.vision.detection.detect import Detections, detect_finer
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import CARD_QUAD, card_length, corner_distance
from blitzcam.vision.io.picture import open_picture

INKS = {"red": (40, 40, 210), "blue": (200, 100, 20)}


@pytest.fixture
def shoot(studio):
    """Teaches the red one of two decks that share a design without a border."""
    design = borderless_design(TRAINING_LAYERED + 3, Library())
    made = studio(backs=[Back(name, -1, np.array(ink, float), design) for name, ink in INKS.items()])

    def shoot(decks, fill=0.8):
        cards = [PlayingCard(deck, "red", 1) for deck in decks]
        return made.shoot(layouts.scatter(made.rng, cards, 0.45), (1400, 1050), 15, fill)

    blitzcam.teach("red", shoot(["red"], 0.4).picture)
    return shoot


def test_white_backs_are_not_doubted_for_being_outnumbered_by_red_ones(shoot):
    found = recognise(open_picture(shoot(["red"] * 8 + ["green-pump"] * 2).picture), None)
    stock = [each for each in found.cards if each.card.deck == "green-pump"]
    assert [each.features["other paper"] for each in stock] == [0, 0]


def test_overlapping_backs_without_a_border_are_counted_among_stock_ones(shoot):
    decks = ["red", "red", "green-pump"] * 8
    assert blitzcam.read(shoot(decks).picture).backs == Counter(decks)


def test_the_picture_finds_the_backs_where_the_nets_saw_nothing(shoot):
    shot = shoot(["red"] * 10)
    found = check_pictures(Detections(Pyramid(open_picture(shot.picture)), refiner_for_gallery()), None)
    outlines = np.array([each.detection.quad for each in found.kept if each.logit > 0])
    gaps = [corner_distance(outlines, np.array(label.corners)).min() for label in shot.labels]
    assert len(outlines) == 10
    assert max(gaps) < 0.08 * card_length(outlines).mean()


def test_the_same_design_in_another_ink_is_not_given_to_the_taught_deck(shoot):
    table = blitzcam.read(shoot(["red", "blue"] * 6).picture)
    assert table.backs == {"red": 6, "unknown": 6}
    assert table.needs_review


def test_a_shadow_over_half_the_table_leaves_the_fits_their_colour(shoot):
    picture = shoot(["red"] * 10).picture
    shaded = (picture * np.linspace(0.35, 1, picture.shape[1])[:, None]).astype(np.uint8)
    found = check_pictures(Detections(Pyramid(open_picture(shaded)), refiner_for_gallery()), None)
    off = [each.detection.picture.off_colour for each in found.kept if each.logit > 0]
    assert len(off) == 10
    assert np.median(off) < 0.15


def test_a_back_that_fits_a_picture_is_not_outlined_again_in_the_finer_pass(shoot):
    found = detect_finer(recognise(open_picture(shoot(["red"] * 10).picture), None).found)
    fits = np.array([each.detection.quad for each in found.kept if each.detection.picture and each.logit > 0])
    assert len(fits) == 10
    assert not any(each.detection.has_outline(fits) for each in found.kept if not each.detection.picture)


def test_a_real_lattice_whose_covered_cards_the_nets_outline_too_short_is_counted(shared):
    blitzcam.teach("red", shared / "real-patience" / "red-teach-1.jpg")
    assert blitzcam.read(shared / "real-patience" / "red-table.jpg").backs == {"red": 22}


@pytest.mark.parametrize("turned", [0, 0.4, 1])
def test_the_refiner_agrees_with_a_fit_whichever_way_it_takes_for_the_length(turned):
    fit = CARD_QUAD * 100
    seen = fit + turned * (np.roll(fit, 1, axis=0) - fit)
    assert pictures._gap(seen, fit) < 0.03
    assert pictures._gap(seen + (0, 40), fit) > 0.2
