from itertools import product
from math import prod
from typing import NamedTuple

import pytest

from blitzcam.vision.rounds.beam import search


class Toss(NamedTuple):
    """The state is the number of heads."""

    odds: float

    def after(self, heads):
        return [(heads, 1.0, False), (heads + 1, self.odds, True)]


def test_the_chances_are_those_of_every_story_added_up():
    odds, at_the_end = [0.5, 3.0, 1.0, 0.2], lambda heads: 5.0 if heads == 2 else 1.0
    stories = {
        tosses: prod(each**head for each, head in zip(odds, tosses, strict=True)) * at_the_end(sum(tosses))
        for tosses in product([0, 1], repeat=len(odds))
    }
    total = sum(stories.values())
    ends, counted = search(0, map(Toss, odds), at_the_end)
    assert ends == pytest.approx({n: sum(w for t, w in stories.items() if sum(t) == n) / total for n in range(5)})
    assert counted == pytest.approx([sum(w for t, w in stories.items() if t[i]) / total for i in range(4)])


def test_a_longer_search_goes_on_where_the_last_ended():
    taken = []

    class Noted(Toss):
        def after(self, heads):
            taken.append(self.odds)
            return super().after(heads)

    search(0, map(Noted, [0.11, 0.12]), lambda _: 1.0)
    taken.clear()
    search(0, map(Noted, [0.11, 0.12, 0.13]), lambda _: 1.0)
    assert set(taken) == {0.13}
