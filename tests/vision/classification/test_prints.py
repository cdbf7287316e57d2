"""Half-covered backs in rows, of two decks in one ink."""

from dataclasses import replace

import numpy as np
import pytest

from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.vision.classification.classify import recognise
from blitzcam.vision.classification.gallery import load_gallery
from blitzcam.vision.classification.matching import match_decks
from blitzcam.vision.classification.prints import print_likeness
from blitzcam.vision.detection.suppression import suppress
from blitzcam.vision.geometry.quads import corner_distance
from blitzcam.vision.io.picture import open_picture

DECKS = ("red-plow", "red-carriage")


@pytest.fixture(scope="module")
def spread(studio):
    red = studio(DECKS)
    rows = [[PlayingCard(DECKS[(row + place // 2) % 2], "red", 1) for place in range(6)] for row in range(3)]
    shot = red.shoot(layouts.rows(red.rng, rows, 0.5, most_showing=0.6), (1200, 900), tilt=15)
    evidence = recognise(open_picture(shot.picture), DECKS)
    backs, quads = [each.detection for each in evidence.cards], np.array([label.corners for label in shot.labels])
    assert len(backs) == len(quads)
    return evidence.found, backs, np.array([shot.labels[corner_distance(quads, b.quad).argmin()].deck for b in backs])


def test_each_back_is_most_like_one_of_its_own_deck(spread):
    _, backs, decks = spread
    assert list(decks[print_likeness(backs).argmax(axis=1)]) == list(decks)


def test_the_print_decides_where_the_net_is_torn(spread):
    _, backs, decks = spread
    gallery = [each for each in load_gallery() if each.deck in DECKS]
    between = sum(backs[list(decks).index(deck)].embedding for deck in DECKS)
    for index in np.argsort([back.visibility for back in backs])[:6]:
        torn = [*backs[:index], replace(backs[index], embedding=between / np.linalg.norm(between)), *backs[index + 1 :]]
        own = [each.deck for each in gallery].index(decks[index])
        alone, compared = (
            match_decks(torn, gallery, DECKS, prints).probabilities[index, own]
            for prints in (None, print_likeness(torn))
        )
        assert compared > max(alone, 0.5)


def test_a_strip_with_its_neighbours_outline_is_still_a_card(spread):
    found, backs, _ = spread
    strip = min(backs, key=lambda back: back.visibility)
    others = [back for back in backs if back is not strip]
    neighbour = min(others, key=lambda back: corner_distance(back.quad, strip.quad))
    kept, _ = suppress([*others, replace(strip, quad=neighbour.quad), neighbour], found.plane, found.passes[0])
    assert len(kept) == len(backs)


def test_a_taught_deck_of_a_stock_decks_ink_and_a_somewhat_like_design_gets_none_of_its_backs(spread):
    _, backs, decks = spread
    stock = [each for each in load_gallery() if each.deck in DECKS]
    own = stock[0].embeddings[0]
    apart = np.roll(own, 1) - (np.roll(own, 1) @ own) * own
    like = 0.75 * own + np.sqrt(1 - 0.75**2) * apart / np.linalg.norm(apart)
    taught = replace(stock[0], deck="mine", embeddings=like[None], taught=True)
    chances = match_decks(backs, [*stock, taught], [*DECKS, "mine"], print_likeness(backs)).probabilities
    clear = (decks == stock[0].deck) & [back.is_whole for back in backs]
    assert clear.any()
    assert chances[clear, 0].min() > 0.99


def test_a_back_that_shows_hardly_any_print_is_less_sure_of_its_deck(spread):
    _, backs, _ = spread
    first, second = (replace(backs[0], ink_visibility=shown, sweep=None) for shown in (0.31, 0.19))
    doubts = [
        1 - match_decks([each, *backs[1:]], load_gallery(), None, print_likeness(backs)).probabilities[0].max()
        for each in (first, second)
    ]
    assert doubts[1] > 3 * doubts[0]
