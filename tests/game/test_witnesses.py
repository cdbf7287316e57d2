import pytest

from blitzcam.game.witnesses import Witness, verdict_on

GIVEN = {"Anna": 17, "Ben": 9}
SWAPPED = {"Anna": 16, "Ben": 10}


@pytest.mark.parametrize(
    ("said", "sure"),
    [
        ({}, False),
        ({"sorting": GIVEN}, False),
        ({"play": GIVEN}, False),
        ({"play": GIVEN, "piles": 26}, False),
        ({"sorting": GIVEN, "piles": 26}, True),
        ({"sorting": GIVEN, "piles": 27}, False),
        ({"sorting": GIVEN, "play": GIVEN | {None: 0}}, True),
        ({"sorting": GIVEN | {None: 1}, "play": GIVEN}, False),
        ({"sorting": SWAPPED, "play": GIVEN, "piles": 26}, False),
        ({"sorting": GIVEN, "play": SWAPPED, "piles": 26}, False),
        ({"sorting": SWAPPED, "play": SWAPPED}, False),
        ({"person": GIVEN, "sorting": SWAPPED}, True),
    ],
    ids=str,
)
def test_a_count_is_sure_by_a_person_or_by_two_independent_witnesses_and_none_against(said, sure):
    assert verdict_on(GIVEN, [Witness(kind, cards) for kind, cards in said.items()]).is_sure == sure
