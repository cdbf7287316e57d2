"""A stack that is slid out face up."""

import json
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

import blitzcam
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.game.cards import COLOURS
from blitzcam.vision.classification.classify import classify
from blitzcam.vision.detection.detect import detect_cards
from blitzcam.vision.detection.refiner import load_refiner
from blitzcam.vision.io.picture import open_picture

DECK = [PlayingCard("red-carriage", colour, number) for colour in COLOURS for number in range(1, 11)]


def ribbon(made, count, *, face_up, **options):
    cards = [DECK[i] for i in made.rng.permutation(len(DECK))[:count]]
    return layouts.ribbons(made.rng, [cards], (0.24, 0.34), face_up=face_up, **options)


def shoot(made, layout):
    return made.shoot(layout, (1920, 1080), 20, 0.5)


def faces(cards):
    return Counter((card.colour, card.number) for card in cards)


@pytest.mark.parametrize("seed", range(3))
def test_every_face_of_a_ribbon_is_read_and_it_is_no_dutch_pile(studio, seed):
    made = studio(seed=seed)
    shot = shoot(made, ribbon(made, 16, face_up=True))
    table = blitzcam.read(shot.picture)
    assert (faces(table.cards), table.piles) == (faces(shot.labels), ())


def test_a_long_ribbon_whose_numerals_are_all_clear_is_not_asked_about(studio):
    made = studio()
    close_up = made.shoot(ribbon(made, 20, face_up=True), (1920, 1080), 20)
    assert not blitzcam.read(close_up.picture).needs_review


@pytest.mark.parametrize("name", ["ribbon-1.jpg", "ribbon-2.jpg"])
def test_ribbons_from_another_renderer_are_read(shared, name):
    truth = json.loads((shared / "failing" / "truth.json").read_text())[name]["faces"]
    assert faces(blitzcam.read(shared / "failing" / name).cards) == Counter(map(tuple, truth))


@pytest.mark.parametrize("place", [0, 5, 11])
def test_a_card_whose_numeral_cannot_be_read_is_asked_about(studio, place):
    made = studio()
    shot = shoot(made, ribbon(made, 12, face_up=True))
    corners = np.array(shot.labels[place].corners, float)
    ends = [0.87 * corners[i : i + 2].mean(axis=0) + 0.13 * corners[2 - i : 4 - i].mean(axis=0) for i in (0, 2)]
    smudged, spots = cv2.medianBlur(shot.picture, 41), np.zeros(shot.picture.shape[:2], np.uint8)
    for end in ends if place == 11 else [min(ends, key=lambda at: np.linalg.norm(at - shot.labels[place].at))]:
        cv2.circle(spots, end.astype(int).tolist(), round(0.11 * np.linalg.norm(corners[0] - corners[3])), 1, -1)
    assert blitzcam.read(np.where(spots[..., None], smudged, shot.picture)).needs_review


def test_a_top_card_that_was_outlined_askew_is_listed_once(studio):
    made = studio()
    shot = shoot(made, ribbon(made, 8, face_up=True))
    found = detect_cards(open_picture(shot.picture), load_refiner())
    top = max(found.kept, key=lambda each: each.detection.visibility)
    quad = top.detection.quad
    askew = replace(
        top, detection=replace(top.detection, quad=quad + 0.15 * np.c_[[1, -1, -1, 1]] * (quad[3] - quad[0]))
    )
    evidence = classify(replace(found, kept=[askew if each is top else each for each in found.kept]), None)
    assert faces(each.card for each in evidence.cards) == faces(shot.labels)


def test_a_ribbon_that_hides_its_numerals_is_asked_about(studio):
    made = studio()
    assert blitzcam.read(shoot(made, ribbon(made, 12, face_up=True, lengthwise=False)).picture).needs_review


def test_a_dutch_pile_that_has_slipped_still_counts(studio):
    made = studio()
    slipped = layouts.ribbons(made.rng, [DECK[:5]], (0.24, 0.3), face_up=True)
    beside = replace(slipped[0], card=DECK[10], xy=np.array([0.0, 2.2]))
    table = blitzcam.read(made.shoot([*slipped, beside], (1600, 1200), 10, 0.6).picture)
    assert sorted(pile.height for pile in table.piles) == [1, 5]
