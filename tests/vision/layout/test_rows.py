"""Which stacks are Dutch Piles, from where they lie."""

import numpy as np
import pytest

from blitzcam.vision.layout.dutch_piles import Layout
from blitzcam.vision.layout.rows import own_logits
from blitzcam.vision.layout.stacks import Stack

MESSY_PILE, LONE_CARD, MIXED, UNCLEAR = -2.5, 1.5, 5.5, 0.0
CENTRE = [(x, y, MESSY_PILE) for x in (-2, 0, 2) for y in (-1, 1)]


def row(y, *gallery):
    return [(1.3 * (i - (len(gallery) - 1) / 2), y, logit) for i, logit in enumerate(gallery)]


def verdicts(stacks):
    logit = own_logits(
        [Stack(i, np.array([x, y]), np.array([0, 1.0]), "red", 5, o) for i, (x, y, o) in enumerate(stacks)]
    )
    return "".join("?" if abs(each) < 1 else "o" if each > 0 else "D" for each in logit)


@pytest.mark.parametrize(
    ("stacks", "expected"),
    [
        pytest.param(CENTRE, "DDDDDD", id="the centre alone, in rows"),
        pytest.param([*CENTRE, (4, 0, LONE_CARD)], "DDDDDDD", id="one pile is squared up"),
        pytest.param([*CENTRE, (4, 0, MIXED)], "DDDDDD?", id="a misplay is asked about"),
        pytest.param(CENTRE + row(4, *[LONE_CARD] * 3), "DDDDDD???", id="one row of lone cards is asked about"),
        pytest.param(
            CENTRE + row(4, *[LONE_CARD] * 5) + row(-4, *[LONE_CARD] * 5), "D" * 6 + "o" * 10, id="two players"
        ),
        pytest.param(
            CENTRE + row(4, LONE_CARD, LONE_CARD, MIXED, MESSY_PILE) + row(-4, LONE_CARD, MIXED, UNCLEAR),
            "D" * 6 + "o" * 7,
            id="a Blitz Pile looks like a Dutch Pile",
        ),
        pytest.param(
            [*CENTRE, *row(4, LONE_CARD, MIXED, LONE_CARD), (1, 6.3, MESSY_PILE), *row(-4, UNCLEAR, UNCLEAR, UNCLEAR)],
            "D" * 6 + "o" * 7,
            id="a Wood Pile behind a row, and an unclear row opposite",
        ),
    ],
)
def test_own_piles_are_told_from_dutch_piles(stacks, expected):
    assert verdicts(stacks) == expected


def test_a_stack_that_may_as_well_be_a_players_is_at_risk_however_plain_its_top_card():
    layout = Layout((), (), (), {"bias": np.ones(2), "margin": np.array([0.6, 8.0])}, ())
    assert layout.risks == pytest.approx([0.35, 0], abs=0.01)
