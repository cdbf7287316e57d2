"""The posterior over the counts, on numbers alone."""

from itertools import product

import numpy as np
import pytest

from blitzcam.vision.layout.count_constraint import count_posterior

RED, BLUE, EITHER = (1, 0), (0, 1), (0.6, 0.4)
SURE = 0.9999


def posterior(cards, total=None, traces=(), missed=0.0, total_chance=1.0):
    presence = np.array([*(p for p, _ in cards), *traces])
    return count_posterior(presence, np.reshape([deck for _, deck in cards], (-1, 2)), missed, total, total_chance)


@pytest.mark.parametrize(
    ("cards", "total", "listed", "least", "most"),
    [
        pytest.param([(SURE, RED), (0.8, BLUE)], None, [1, 1], 0.79, 0.81, id="no total"),
        pytest.param([(SURE, RED), (0.8, BLUE)], 2, [1, 1], 0.99, 1, id="confirmed"),
        pytest.param([(SURE, RED), (0.6, BLUE)], 1, [1, 0], 0.99, 1, id="ruled out"),
        pytest.param([(SURE, RED), (0.1, BLUE)], 2, [1, 1], 0.7, 0.95, id="ruled in, though one may be covered"),
        pytest.param([(SURE, RED), (0.001, BLUE)], 2, [1, 0], 0, 0.1, id="no owner is invented"),
        pytest.param([(SURE, RED)] * 30 + [(0.4, BLUE)] * 5, 2, [1] * 30 + [0] * 5, 0, 1, id="far over the total"),
        pytest.param([(SURE, RED)] * 3, 2, [1, 1, 1], 0, 1, id="no sure card is removed"),
        pytest.param([(0.55, RED), (0.5, RED)], 1, [1, 0], 0.98, 1, id="either card gives the same count"),
        pytest.param([(0.55, RED), (0.5, BLUE)], 1, [1, 0], 0.5, 0.6, id="which card decides the owner"),
        pytest.param([(SURE, EITHER)], 1, [1], 0.59, 0.61, id="the total says nothing of a deck"),
        pytest.param([(SURE, RED), (0.3, RED)], 40, [1, 0], 0, 0.1, id="another photo is to come"),
        pytest.param([], 0, [], 0.98, 1, id="nothing"),
    ],
)
def test_the_total_chooses_between_readings(cards, total, listed, least, most):
    result = posterior(cards, total)
    assert result.listed.tolist() == list(map(bool, listed))
    assert least <= result.chance <= most


def test_a_doubtful_total_confirms_a_likely_card_but_lists_no_unlikely_one():
    assert posterior([(SURE, RED), (0.8, BLUE)], total=2, total_chance=0.8).chance > 0.98
    faint = [(SURE, RED), (0.02, BLUE)]
    sure, doubtful = (posterior(faint, total=2, total_chance=chance).listed.tolist() for chance in (1, 0.3))
    assert (sure, doubtful) == ([True, True], [True, False])


def test_a_trace_of_a_card_is_never_listed_but_explains_a_short_count():
    short = posterior([(SURE, RED), (0.1, BLUE)], total=2, traces=[0.5])
    assert short.listed.tolist() == [True, False]
    assert short.presence[2] > 0.8
    assert posterior([(SURE, RED)], total=1, traces=[0.5]).chance > 0.99


def test_a_card_that_left_no_trace_is_ruled_out_only_by_the_total():
    assert posterior([(SURE, RED)], missed=0.3).chance == pytest.approx(0.7, abs=0.001)
    assert posterior([(SURE, RED)], total=1, missed=0.3).chance > 0.99


@pytest.mark.parametrize("seed", range(5))
def test_the_chance_is_that_of_every_way_to_get_the_same_counts(seed):
    rng = np.random.default_rng(seed)
    cards = [(p, (red, 1 - red)) for p, red in rng.uniform(0.1, 0.9, (5, 2))]
    result = posterior(cards)
    counts = sorted(int(np.argmax(deck)) for (_, deck), listed in zip(cards, result.listed, strict=True) if listed)
    ways = product(*([(None, 1 - p), (0, p * deck[0]), (1, p * deck[1])] for p, deck in cards))
    same = (way for way in ways if sorted(deck for deck, _ in way if deck is not None) == counts)
    assert result.chance == pytest.approx(sum(np.prod([p for _, p in way]) for way in same), rel=0.01)
