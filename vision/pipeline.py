"""From a picture to a table: detect the cards, classify them, lay them out, and say what is in doubt."""

from collections.abc import Sequence
from typing import Literal

from blitzcam.vision.classification.classify import Classified, recognise, recognise_finer
from blitzcam.vision.classification.gallery import refiner_for_gallery
from blitzcam.vision.classification.new_designs import as_new_designs, by_the_players_word
from blitzcam.vision.classification.numerals import load_numeral_reader
from blitzcam.vision.detection.detector import load_detector
from blitzcam.vision.detection.edges import load_edge_finder
from blitzcam.vision.doubts.tables import piles_table, spread_tables
from blitzcam.vision.inference.calibration import load_calibration
from blitzcam.vision.io.picture import Picture
from blitzcam.vision.layout.count_constraint import constrain_count, wants_a_finer_pass
from blitzcam.vision.layout.dutch_piles import find_dutch_piles
from blitzcam.vision.layout.registration import counted_once
from blitzcam.vision.table import Table

Decks = Sequence[str] | None
"""The decks at the table, or None for any. A back of another deck is given no deck."""


def read_table(picture: Picture, decks: Decks = None) -> Table:
    """Everything in the picture."""
    return read_either(picture, decks)[1]


def read_piles(picture: Picture) -> Table:
    """The face-up centre, with only the doubts that bear on its total."""
    evidence = recognise(picture, None)
    return piles_table(evidence, find_dutch_piles(evidence), with_own_piles=False)


def read_backs(
    pictures: Sequence[Picture], decks: Decks = None, total: int | None = None, total_chance: float = 1.0
) -> tuple[Table, ...]:
    """Photos of spread backs. `total` is how many there ought to be in all, and is right with `total_chance`."""
    spreads = [recognise(picture, decks) for picture in pictures]
    new = as_new_designs(spreads[0]) if len(spreads) == 1 else None
    return (_new_designs_table(new),) if new else _count_backs(spreads, total, total_chance)


def read_either(
    picture: Picture,
    decks: Decks = None,
    total: int | None = None,
    total_chance: float = 1.0,
    *,
    is_of_a_round: bool = False,
) -> tuple[Literal["piles", "backs"], Table]:
    """As `read_table`, and whether the picture mainly shows face-up piles or spread backs."""
    evidence = recognise(picture, decks)
    if is_of_a_round and (new := as_new_designs(evidence)):
        return "backs", _new_designs_table(new)
    if evidence.is_spread:
        return "backs", _count_backs([evidence], total, total_chance)[0]
    return "piles", piles_table(evidence, find_dutch_piles(evidence), with_own_piles=True)


def read_stocks(picture: Picture, decks: Decks = None) -> Table:
    """A table at which the game is known to be played, so that a lone back of no known deck is believed too."""
    return _new_designs_table(by_the_players_word(recognise(picture, decks)))


def warm_up() -> None:
    """Open the model files, so that the first picture doesn't wait for them."""
    for load in (load_detector, refiner_for_gallery, load_numeral_reader, load_edge_finder, load_calibration):
        load()


def _new_designs_table(evidence: Classified) -> Table:
    """With no finer pass, since the photo is read again once its decks are learned."""
    return spread_tables(constrain_count([evidence], None))[0]


def _count_backs(spreads: Sequence[Classified], total: int | None, total_chance: float) -> tuple[Table, ...]:
    first = counted_once(spreads)
    count = constrain_count(first, total, total_chance)
    if wants_a_finer_pass(first, count):
        finer = [recognise_finer(each) for each in spreads]
        count = constrain_count(counted_once(finer), total, total_chance)
    return spread_tables(count)
