from contextlib import ExitStack, closing

import pytest
from fastapi.testclient import TestClient

from blitzcam.service.app import create_app
from blitzcam.service.network.access import Access
from blitzcam.service.network.limits import Limits
from blitzcam.service.storage.database import Database
from tests.dictated import Photos

PLAYERS = [{"name": "Anna", "deck": "green-pump"}, {"name": "Ben", "deck": "blue-plow"}]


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
    return Photos(monkeypatch)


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
