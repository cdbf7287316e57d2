import pytest

from blitzcam.game.cards import PACKS, STOCK_DECKS
from blitzcam.game.decks import new_deck_name, resolve_decks
from blitzcam.game.errors import DeckError

KNOWN = (*STOCK_DECKS, "Oma's Käse", "Blue", "Ligretto green")


@pytest.mark.parametrize(
    ("typed", "on_table", "deck"),
    [
        ("GREEN-Pump", (), "green-pump"),
        (" green pump ", (), "green-pump"),
        ("hat", (), "orange-hat"),
        ("watering can", (), "pink-watering-can"),
        ("plow", PACKS["original"], "blue-plow"),
        ("plow", PACKS["blue expansion"], "red-plow"),
        ("red", PACKS["original"], "red-carriage"),
        ("red-plow", PACKS["original"], "red-plow"),
        ("OMA'S KA\u0308SE", (), "Oma's Käse"),
        ("blue", PACKS["original"], "Blue"),
        ("green", ["Ligretto green"], "Ligretto green"),
    ],
)
def test_a_typed_name_finds_its_deck(typed, on_table, deck):
    assert resolve_decks([typed], KNOWN, on_table) == (deck,)


@pytest.mark.parametrize("on_table", [(), STOCK_DECKS])
def test_a_name_that_fits_two_decks_is_refused_with_both(on_table):
    with pytest.raises(DeckError, match="blue-plow or red-plow"):
        resolve_decks(["plow"], KNOWN, on_table)


def test_a_short_name_leaves_a_deck_that_another_name_has_claimed():
    assert resolve_decks(["plow", "red-plow"], KNOWN, STOCK_DECKS) == ("blue-plow", "red-plow")


@pytest.mark.parametrize(("typed", "cause"), [("plo", "No deck"), ("-", "No deck"), (" ", "empty"), (3, "text")])
def test_a_name_that_fits_no_deck(typed, cause):
    with pytest.raises(DeckError, match=cause):
        resolve_decks([typed], KNOWN)


def test_a_taught_deck_keeps_its_name_but_for_spacing():
    assert new_deck_name("  Oma's   桌 ") == "Oma's 桌"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("Green Pump", "already"), ("Unknown", "no known deck"), ("", "empty"), ("a\nb", "control"), ("x" * 61, "longer")],
)
def test_names_that_a_taught_deck_cannot_have(typed, cause):
    with pytest.raises(DeckError, match=cause):
        new_deck_name(typed)
