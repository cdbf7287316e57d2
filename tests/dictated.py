from dataclasses import replace

import cv2
import numpy as np

from blitzcam import Card, DutchPile, Table
from blitzcam.vision import pipeline


class Photos:
    """Makes photos whose readings are dictated, so that what follows recognition is tested apart from the nets."""

    def __init__(self, monkeypatch):
        monkeypatch.setattr(pipeline, "warm_up", lambda: None)
        monkeypatch.setattr(pipeline, "read_piles", self.read_table)
        for name in ("read_table", "read_either", "read_backs"):
            monkeypatch.setattr(pipeline, name, getattr(self, name))
        self.readings = []
        self.totals = []

    def __call__(self, backs=None, piles=(), faces=(), warnings=(), size=(1000, 750)):
        """Cards lie in rows of ten, a tenth of the width apart: the piles, then other faces, then the backs."""
        pixels = cv2.resize(np.random.default_rng(len(self.readings)).integers(0, 255, (3, 4, 3), np.uint8), size)
        blocks = cv2.resize(pixels, (4, 3), interpolation=cv2.INTER_AREA)
        kinds = [("face", colour, number, None) for colour, number in (*piles, *faces)]
        kinds += [("back", None, None, deck) for deck, count in (backs or {}).items() for _ in range(count)]
        cards = tuple(self._card(index, size[0] / 1000, *kind) for index, kind in enumerate(kinds))
        dutch = tuple(DutchPile(colour, height, index) for index, (colour, height) in enumerate(piles))
        self.readings.append((blocks, Table("", size, cards, dutch, tuple(warnings), 0.8 if warnings else 1.0)))
        return cv2.imencode(".jpg", pixels)[1].tobytes()

    def read_table(self, picture, decks=None):
        blocks = cv2.resize(picture.at_least(40), (4, 3), interpolation=cv2.INTER_AREA)
        table = min(self.readings, key=lambda reading: cv2.absdiff(reading[0], blocks).sum())[1]
        cards = tuple(card if decks is None or card.deck in decks else replace(card, deck=None) for card in table.cards)
        return replace(table, photo=picture.name, cards=cards)

    def read_either(self, picture, decks=None, total=None, total_chance=1.0, **_):
        self.totals.append(total if total_chance == 1 else (total, total_chance))
        table = self.read_table(picture, decks)
        return "piles" if table.piles else "backs", table

    def read_backs(self, pictures, decks=None, total=None, total_chance=1.0):
        self.totals.append(total if total_chance == 1 else (total, total_chance))
        return tuple(replace(self.read_table(picture, decks), piles=()) for picture in pictures)

    @staticmethod
    def _card(index, scale, side, colour, number, deck):
        x, y = 50 + 100 * (index % 10), 70 + 140 * (index // 10)
        points = [(x, y), (x - 40, y - 58), (x + 40, y - 58), (x + 40, y + 58), (x - 40, y + 58)]
        at, *corners = [(round(px * scale), round(py * scale)) for px, py in points]
        return Card(at, tuple(corners), side, colour, number, deck, 0.99)
