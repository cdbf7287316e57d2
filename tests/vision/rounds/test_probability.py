from itertools import permutations

import numpy as np
import pytest

from blitzcam.vision.rounds.posterior import CountEvidence, join_counts
from blitzcam.vision.rounds.probability import assignment


def test_an_assignment_s_marginals_are_those_of_all_the_matchings():
    weights = np.random.default_rng(0).random((3, 4))
    expected = np.zeros((3, 4))
    for columns in set(permutations([0, 1, 2, 3, 3, 3], 3)):
        expected[range(3), columns] += weights[range(3), columns].prod()
    assert assignment(weights) == pytest.approx(expected / expected.sum(axis=1, keepdims=True))


def test_the_sorting_settles_a_doubtful_owner():
    cards = np.array([[1, 0]] * 4 + [[0, 1]] * 3 + [[0.6, 0.4]], float)
    assert join_counts(CountEvidence(cards, None, None)).chance == pytest.approx(0.6)
    counts = join_counts(CountEvidence(cards, np.eye(9)[8], [np.eye(5)[4], np.eye(5)[4]]))
    assert (counts.best, counts.chance > 0.99) == ([4, 4], True)


def test_a_doubtful_sorting_does_not_overrule_a_sure_play():
    cards = np.array([[1, 0]] * 4 + [[0, 1]] * 3, float)
    backs = [np.array([0, 0, 0, 0.95, 0.05]), np.array([0, 0, 0, 0.2, 0.8])]
    counts = join_counts(CountEvidence(cards, np.eye(8)[7], backs))
    assert (counts.best, counts.chance > 0.75) == ([4, 3], True)


def test_the_total_settles_one_doubtful_stack_but_not_two():
    sure, doubtful = np.eye(6)[4], np.array([0, 0, 0, 0, 0.6, 0.4])
    one, two = (join_counts(CountEvidence(None, np.eye(10)[9], [first, doubtful])) for first in (sure, doubtful))
    assert (one.best, one.chance > 0.9, two.chance < 0.55) == ([4, 5], True, True)
