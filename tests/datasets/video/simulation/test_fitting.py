import numpy as np
import pytest

from blitzcam.datasets.video.simulation import evening, fitting, noisy_events
from blitzcam.datasets.video.simulation.examples import Choices, examples_in, simulated
from blitzcam.vision.rounds import fitted


def test_a_round_gives_examples_of_just_the_features_that_were_fitted():
    script = evening(3, players=3, tidy=True, dealt=False)
    names = {
        model: {*each.names, "bias", "output"} for model, each in examples_in(simulated(script, noisy_events(script)))
    }
    assert names == {model: set(rows) for model, rows in fitted.fitted().items() if model != "slips"}


def test_a_fitted_model_learns_a_rule_that_no_line_separates(monkeypatch):
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, 600))
    matrix = fitted.as_matrix({"a": a, "b": b})
    rows = fitting.fit_model([Choices(("a", "b"), np.stack([0 * matrix, matrix], axis=1), (a * b > 0).astype(int), 1)])
    monkeypatch.setattr(fitted, "fitted", lambda: {"signs": rows})
    chances = fitted.chances_of("signs", {"a": np.array([0.7, 0.7, -0.7, -0.7]), "b": np.array([0.7, -0.7, 0.7, -0.7])})
    assert chances == pytest.approx([1, 0, 0, 1], abs=0.1)
