import pytest

from blitzcam.datasets.evaluation.bounds import upper_bound


@pytest.mark.parametrize(
    ("wrong", "tries", "bound"), [(0, 600, 1 - 0.05 ** (1 / 600)), (1, 10, 0.3942), (5, 100, 0.1023), (3, 3, 1)]
)
def test_the_bound_is_the_exact_binomial_one(wrong, tries, bound):
    assert upper_bound(wrong, tries) == pytest.approx(bound, abs=1e-4)
