import numpy as np
import pytest

from blitzcam.vision.rounds.order import Order

PILE = "01211020"
"""Its owners, of whom the fifth is in doubt."""


def decks(letters):
    return np.eye(3)[[*map(int, letters)]]


@pytest.mark.parametrize(
    "backs",
    [
        pytest.param("2200" + PILE + "1221", id="forwards"),
        pytest.param("2200" + PILE[::-1] + "1221", id="backwards"),
        pytest.param("2200" + "0121102" + "1221", id="with its last card hidden"),
    ],
)
def test_the_order_of_the_backs_settles_an_owner(backs):
    owners = decks(PILE)
    owners[4] = 0, 0.4, 0.6
    assert Order(decks(backs), 1).owners(owners).argmax(axis=1).tolist() == [*map(int, PILE)]


def test_a_pile_fits_backs_with_another_sorter_s_between_them_only_if_there_are_two():
    backs = decks("0" + "2" + "12" + "0" + "11" + "2" + "0" + "1" + "20")
    assert Order(backs, 2).likelihood(decks(PILE)) > 2 * Order(backs, 1).likelihood(decks(PILE))


def test_backs_in_no_pile_s_order_leave_its_owners_as_they_were():
    owners = decks(PILE)
    owners[4] = 0, 0.4, 0.6
    assert Order(decks("000000111111222222"), 1).owners(owners) == pytest.approx(owners, abs=0.02)
