"""The regression behind the fitted probabilities, on numbers alone."""

import numpy as np
import pytest

from blitzcam.models.calibration.regression import fit_binary, fit_choice
from blitzcam.vision.inference.logits import sigmoid, softmax


def binary(rng, weights, count=4000):
    features = {name: np.ones(count) if name == "bias" else rng.uniform(0, 2, count) for name in weights}
    return features, rng.random(count) < sigmoid(sum(weights[name] * features[name] for name in weights))


def test_the_weights_that_made_the_outcomes_are_found_again():
    weights = {"bias": -1.0, "refiner": 2.0, "misfit": -1.5}
    assert fit_binary([binary(np.random.default_rng(0), weights)]) == pytest.approx(weights, abs=0.2)


def test_a_feature_gets_no_weight_of_the_wrong_sign():
    fitted = fit_binary([binary(np.random.default_rng(0), {"bias": 0.0, "refiner": 1.0, "misfit": 1.0})])
    assert fitted["misfit"] == 0
    assert fitted["refiner"] > 0.7


def test_a_feature_that_the_trials_never_show_keeps_its_prior():
    features, truths = binary(np.random.default_rng(0), {"bias": 1.0})
    assert fit_binary([({**features, "misfit": np.zeros(len(truths))}, truths)])["misfit"] == -2


def test_outcomes_without_a_counter_example_give_finite_weights():
    refiner = np.linspace(-5, 5, 200)
    assert 1 < fit_binary([({"bias": np.ones(200), "refiner": refiner}, refiner > 0)])["refiner"] < 10


def test_choices_among_different_numbers_of_decks_are_fitted_together():
    rng, examples = np.random.default_rng(0), []
    for decks in (3, 8):
        ink = rng.uniform(0, 2, (1500, decks))
        examples.append(({"ink": ink}, np.array([rng.choice(decks, p=row) for row in softmax(-2 * ink)]), 1.0))
    assert fit_choice(examples)["ink"] == pytest.approx(-2, abs=0.15)


def test_one_photo_that_is_all_wrong_does_not_flatten_the_weights():
    rng = np.random.default_rng(0)
    inks = rng.uniform(0, 2, (400, 5, 3))
    photos = [({"ink": ink}, np.array([rng.choice(3, p=row) for row in softmax(-8 * ink)]), 1.0) for ink in inks]
    worst = rng.uniform(0, 2, (300, 3))
    photos.append(({"ink": worst}, worst.argmax(axis=1), 1.0))
    assert fit_choice(photos)["ink"] > -3
    assert fit_choice(photos, usual_loss=2)["ink"] == pytest.approx(-8, rel=0.25)
