from dataclasses import replace
from itertools import count

import cv2
import numpy as np
import pytest

from blitzcam import Card, DutchPile, Table
from blitzcam.cli.main import main
from blitzcam.vision import pipeline

SIZE = (320, 240)


def card(index, side, colour=None, number=None, deck=None):
    x, y = 20 + 28 * (index % 10), 25 + 40 * (index // 10)
    corners = ((x - 12, y - 17), (x + 12, y - 17), (x + 12, y + 17), (x - 12, y + 17))
    return Card((x, y), corners, side, colour, number, deck, 0.99)


@pytest.fixture
def photo(tmp_path, monkeypatch):
    """Makes a photo file whose reading is dictated, so that what follows recognition is tested apart from the nets."""
    readings, seeds = {}, count()

    def make(name, backs=None, piles=(), faces=0, warnings=()):
        blocks = np.random.default_rng(next(seeds)).integers(0, 255, (6, 8, 3), np.uint8)
        path = tmp_path / name
        path.write_bytes(cv2.imencode(".png", cv2.resize(blocks, SIZE))[1].tobytes())
        kinds = [("face", colour, height) for colour, height in piles] + [("face", "red", 10)] * faces
        kinds += [("back", None, None, deck) for deck, number in (backs or {}).items() for _ in range(number)]
        cards = tuple(card(index, *kind) for index, kind in enumerate(kinds))
        dutch = tuple(DutchPile(colour, height, index) for index, (colour, height) in enumerate(piles))
        readings[cv2.resize(blocks, SIZE).tobytes()] = Table(
            name, SIZE, cards, dutch, tuple(warnings), 0.8 if warnings else 1.0
        )
        return str(path)

    def read(picture, decks=None):
        table = readings[picture.at_least(max(SIZE)).tobytes()]
        cards = tuple(each if decks is None or each.deck in decks else replace(each, deck=None) for each in table.cards)
        return replace(table, photo=picture.name, cards=cards)

    def read_backs(pictures, decks=None, total=None, total_chance=1.0):
        make.totals.append(total if total_chance == 1 else (total, total_chance))
        return tuple(read(picture, decks) for picture in pictures)

    make.totals = []
    monkeypatch.setattr(pipeline, "read_table", read)
    monkeypatch.setattr(pipeline, "read_piles", read)
    monkeypatch.setattr(pipeline, "read_backs", read_backs)
    return make


@pytest.fixture
def run(capsys):
    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call
