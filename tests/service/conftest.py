from contextlib import ExitStack, closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
from fastapi.testclient import TestClient

from blitzcam import Card, DutchPile, Table
from blitzcam.service.app import create_app
from blitzcam.service.network.access import Access
from blitzcam.service.network.limits import Limits
from blitzcam.service.storage.database import Database
from blitzcam.vision import pipeline

PLAYERS = [{"name": "Anna", "deck": "green-pump"}, {"name": "Ben", "deck": "blue-plow"}]


class Photos:
    """Makes photos whose readings are dictated, so that the service is tested apart from the nets."""

    def __init__(self):
        self.readings = []
        self.totals = []

    def __call__(self, backs=None, piles=(), faces=(), warnings=(), size=(1000, 750)):
        """Cards lie in rows of ten, a tenth of the width apart: the piles, then other faces, then the backs."""
        blocks = np.random.default_rng(len(self.readings)).integers(0, 255, (3, 4, 3), np.uint8)
        kinds = [("face", colour, number, None) for colour, number in (*piles, *faces)]
        kinds += [("back", None, None, deck) for deck, count in (backs or {}).items() for _ in range(count)]
        cards = tuple(self._card(index, size[0] / 1000, *kind) for index, kind in enumerate(kinds))
        dutch = tuple(DutchPile(colour, height, index) for index, (colour, height) in enumerate(piles))
        self.readings.append((blocks, Table("", size, cards, dutch, tuple(warnings), 0.8 if warnings else 1.0)))
        return cv2.imencode(".jpg", cv2.resize(blocks, size, interpolation=cv2.INTER_NEAREST))[1].tobytes()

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


class Reviewing:
    """A draft, handled as the page handles it."""

    def __init__(self, client, game, round_id=None):
        self.client, self.game = client, game
        self.draft = client.post(f"/internal/games/{game['id']}/drafts", json={"round": round_id}).json()
        self.path = f"/internal/games/{game['id']}/drafts/{self.draft['id']}"
        self.ids = {player["name"]: player["id"] for player in game["players"]}

    @property
    def review(self):
        return self.draft["review"]

    def upload(self, jpeg, **form):
        return self._keep(self.client.post(f"{self.path}/photos", files={"photo": ("table.jpg", jpeg)}, data=form))

    def correct(self, **parts):
        review = {**self.review, **{part: self.review[part] | entries for part, entries in parts.items()}}
        return self._keep(self.client.put(self.path, json={"revision": self.draft["revision"], "review": review}))

    def type(self, part, **numbers):
        return self.correct(**{part: {self.ids[name]: number for name, number in numbers.items()}})

    def save(self, *accepted):
        return self.client.post(f"{self.path}/save", json={"revision": self.draft["revision"], "accepted": accepted})

    def _keep(self, response):
        if response.is_success:
            self.draft = response.json()
        return response


@pytest.fixture
def photo(monkeypatch):
    photos = Photos()
    monkeypatch.setattr(pipeline, "warm_up", lambda: None)
    monkeypatch.setattr(pipeline, "read_piles", photos.read_table)
    for name in ("read_table", "read_either", "read_backs"):
        monkeypatch.setattr(pipeline, name, getattr(photos, name))
    return photos


@pytest.fixture
def database(home):
    with closing(Database(home)) as opened:
        # Waiting for the disk would take much of these tests' time. The tests that kill a service open their own.
        opened._connection.execute("PRAGMA synchronous = OFF")
        yield opened


@pytest.fixture
def connect(database, photo):
    """Gives a client of a new service. No socket is opened, whatever address the client is said to have."""
    with ExitStack() as stack:

        def connected(access=None, limits=None, url="http://127.0.0.1:7575", address="127.0.0.1"):
            app = create_app(database, access or Access(), limits or Limits())
            return stack.enter_context(TestClient(app, base_url=url, client=(address, 50000)))

        yield connected


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def game(client):
    return client.post("/api/games", json={"players": PLAYERS}).json()


@pytest.fixture
def play(client):
    """Posts a round given as `Anna=(centre, blitz_left)`."""

    def played(game, headers=None, **counts):
        scores = [{"name": name, "centre": centre, "blitz_left": left} for name, (centre, left) in counts.items()]
        return client.post(f"/api/games/{game['id']}/rounds", json={"scores": scores}, headers=headers)

    return played


@pytest.fixture
def review_of(client):
    return lambda game, round_id=None: Reviewing(client, game, round_id)


@pytest.fixture
def reviewing(review_of, game):
    return review_of(game)
