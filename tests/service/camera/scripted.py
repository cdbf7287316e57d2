"""Stands in for the recognisers, which then see what the test has said last, and for the page that sends frames."""

import time
from collections import Counter
from dataclasses import replace
from secrets import token_hex
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from blitzcam import Card, Doubt, DutchPile, Table
from blitzcam.game.errors import SourceError
from blitzcam.game.rounds import VideoScore
from blitzcam.game.showing import ShownStack
from blitzcam.service.camera import playback, session
from blitzcam.service.camera.films import Films
from blitzcam.vision import pipeline
from blitzcam.vision.io.limits import TooSmallError, reported_as
from blitzcam.vision.rounds.results import FollowedRound, Play, Spot, VideoQuestion, WatchedPile
from blitzcam.vision.table import UNKNOWN_DECK
from blitzcam.vision.tracking import placement, still
from blitzcam.vision.tracking.events import CameraLost, Covered, Gap, PlaneFitted

SEATS = "ABCDEFGH"
PATIENCE_S = 60


def jpeg(width=640, height=360, extension=".jpg"):
    return cv2.imencode(extension, np.full((height, width, 3), 90, np.uint8))[1].tobytes()


def wait_for(condition):
    """It asks ever more seldom, since asking takes the processor from what is waited for."""
    began = time.monotonic()
    while not (result := condition()):
        waited_s = time.monotonic() - began
        assert waited_s < PATIENCE_S
        time.sleep(0.005 + waited_s / 10)
    return result


def refusal(response):
    return response.status_code, response.json()["code"]


class Script:
    def __init__(self):
        self.frames, self.advice = [], ()
        self.tables, self.unseen, self.followers, self.stills = [], [], [], []
        self.checks, self.is_too_small, self.read = [], False, None
        self.shown_in = {}
        """The table that each frame showed, for when it is followed again."""

    def shows(self, phase, *, ends=False, backs=(), left=(), warnings=(), questions=(), ranges=(), seats=(), **piles):
        """The next frame shows this. A pile is given by its colour, with a seat's letter for each card played to it.

        A small letter is an unsure play, and `?` an unknown one. `backs`, `left`, `ranges` and `seats` go by deck.
        """
        facts = {"backs": backs, "left": left, "warnings": warnings, "questions": questions, "piles": piles}
        self.tables.append(SimpleNamespace(phase=phase, ends=ends, ranges=ranges, seats=seats, **facts))
        self.unseen.append(len(self.tables) - 1)

    def ends(self, **facts):
        self.shows("sorting" if "backs" in facts else "blitz", ends=True, **facts)

    def steadies(self, *stacks, piles=(), cards=3, backs=()):
        """The table comes to rest in the next frame, with these `slid` stacks, or piles as `(colour, height)`."""
        dutch = tuple(DutchPile(colour, height, 0) for colour, height in piles)
        self.stills.append(
            (Table("", (640, 360), backs or (Card((0, 0), (), "face", "red", 1, None, 1),) * cards, dutch, ()), stacks)
        )

    def reader(self, decks, players):
        def see(frame):
            if self.stills:
                self.read, stacks = self.stills.pop(0)
                return still.Still(frame, "piles" if self.read.piles else "backs", self.read, stacks)
            return None

        return SimpleNamespace(see=see)


def back(deck, x):
    return Card((x, 100), ((x, 90), (x + 9, 90), (x + 9, 110), (x, 110)), "back", None, None, deck, 0.99)


def slid(deck, cards, at=(100, 100), fewer=0, more=0, is_slid_out=True, faces=()):
    return ShownStack(deck, cards, fewer, more, (round(at[0] / 640, 3), round(at[1] / 360, 3)), is_slid_out, faces)


class ScriptedFollower:
    """Its events carry the number of a table of the script, so a journal of them can be read back."""

    def __init__(self, script, setup):
        self.script, self.setup, self.mode, self.seats = script, setup, setup.mode, dict(setup.seats)
        self.tracker, self.table, self.phase, self.gaps, self.time, self.began_at = None, None, "deal", (), 0, 0
        self.is_resumed, self.changed_at = False, 0
        script.followers.append(self)

    def track(self, frame):
        self.script.frames.append(frame)
        events = [] if self.tracker else [PlaneFitted(frame.time, (), {})]
        if self.is_resumed and self.table:
            events.append(CameraLost(frame.time, self.time))
        self.is_resumed = False
        self.tracker = SimpleNamespace(to_picture=lambda points: np.array(points) + np.array(frame.size) / 2)
        if frame.time not in self.script.shown_in:
            self.script.shown_in[frame.time] = [self.script.unseen.pop(0)] if self.script.unseen else []
        return events + [Covered(frame.time, table) for table in self.script.shown_in[frame.time]]

    def read(self, events, time):
        self.time = time
        for event in events:
            if isinstance(event, Gap):
                self.gaps = (Doubt("video-gap", "The video had a gap."),)
            elif isinstance(event, CameraLost):
                self.gaps = (Doubt("camera-moved", "The camera has moved."),)
            elif isinstance(event, Covered):
                self.began_at = self.began_at if self.table else time
                self.table = self.script.tables[event.place]
                self.phase, self.changed_at = self.table.phase, time
        return self.finish() if self.table and self.table.ends else []

    def refresh(self):
        pass

    def next_step(self):
        self.phase = "leftovers"

    def finish(self):
        ended = [self.so_far()] if self.table else []
        self.table, self.phase, self.gaps = None, "deal", ()
        return ended

    def resume(self):
        self.tracker, self.is_resumed = None, True

    def seat(self, name, degrees):
        self.seats[name] = degrees

    def unseat(self):
        self.seats = {}

    def rescore(self, followed, left=None, pile_total=None):
        self.script.checks.append((left, pile_total))
        return self._round(followed.observed) if left is None or "spread" in followed.witnesses else followed

    def check_size(self, source):
        if self.table and self.script.is_too_small:
            with reported_as(SourceError, source):
                raise TooSmallError("its cards are 30 pixels long")

    def so_far(self):
        return self._round(self.script.tables.index(self.table) if self.table else None)

    def _round(self, number):
        """Once a seat is told, the unknown plays are its player's. `observed` holds the table's number."""
        nothing = SimpleNamespace(backs=(), left=(), warnings=(), questions=(), ranges=(), seats=(), piles={})
        table = nothing if number is None else self.script.tables[number]
        names, decks = list(self.setup.players), list(self.setup.players.values())
        owners = dict(zip(SEATS, names, strict=False)) | {"?": next(iter(self.seats), None)}
        cards = [
            (pile, colour, *card)
            for pile, colour in enumerate(table.piles)
            for card in enumerate(table.piles[colour], 1)
        ]
        plays = tuple(
            Play(self.began_at + turn / 100, colour, height, pile, owners[seat.upper()], bool(owners.get(seat)))
            for turn, (pile, colour, height, seat) in enumerate(cards)
        )
        played = Counter(play.player for play in plays)
        centre = table.backs[: len(names)] or [played[name] for name in names]
        left = table.left or [None] * len(names)
        questions = [replace(each, players=tuple(owners[seat] for seat in each.players)) for each in table.questions]
        doubts = [Doubt("unsure-player", "Who played?")] if any(not play.sure for play in plays) else []
        return FollowedRound(
            players=tuple(VideoScore(*score) for score in zip(names, decks, centre, left, strict=True)),
            plays=plays,
            piles=tuple(WatchedPile(colour, len(seats)) for colour, seats in table.piles.items()),
            backs=dict(zip([*decks, UNKNOWN_DECK], table.backs, strict=False)),
            pile_total=len(plays) or None,
            warnings=(*table.warnings, *self.gaps, *([] if table.backs else doubts)),
            phase=self.phase,
            began_at=self.began_at,
            blitz_at=None,
            ended_at=self.time,
            chance_exact=1.0,
            observed=number,
            seats=dict(zip(names, table.seats, strict=False)) | self.seats,
            sorted_cards=sum(table.backs),
            stacks_at=self.changed_at if table.backs else None,
            ranges=dict(zip(names, table.ranges, strict=False)),
            questions=tuple(each for each in questions if each.kind != "seat" or not self.seats),
            spots=tuple(
                Spot("dutch", (80 * i - 80, 0), i, len(seats), i) for i, seats in enumerate(table.piles.values())
            ),
        )


WHO_SITS_LEFT = VideoQuestion("seat", ("A", "B"), degrees=90.0, at=(-200, 0), time=0.0)


class Camera:
    """Sends frames as the page does, and waits until they have been followed."""

    def __init__(self, client, game, way="follow", device="phone", **claiming):
        """With the `way` "count", it is known from the start to look from low down."""
        self.client, self.path, self.time = client, f"/internal/video/{game['id']}", 100.0
        self.session = lambda: client.app.state.sessions.get(game["id"])
        wait_for(lambda: client.get("/api/health").is_success)
        self.answer = client.put(self.path, json={"device": device, "clock": self.time, **claiming})
        if self.answer.is_success and way == "count":
            self.session().run(lambda: self.session().recogniser._change(mode=way))

    @property
    def filmed(self):
        if self.session():
            self.session().run(lambda: None).result()
        return self.client.get(self.path).json()

    @property
    def scene(self):
        return self.filmed["scene"]

    def post(self, *frames, times=None):
        frames = frames or [jpeg()]
        times = times or [self.time + (index + 1) / 25 for index in range(len(frames))]
        self.time += len(frames) / 25
        query = {"claim": self.answer.json(), "time": times, "length": [len(frame) for frame in frames]}
        return self.client.post(f"{self.path}/frames", params=query, content=b"".join(frames))

    def send(self, *frames, times=None):
        self.post(*frames, times=times).raise_for_status()
        return self.scene

    def act(self, action, **details):
        return self.client.post(f"{self.path}/actions", json={"action": action, **details})


def crash(camera):
    """As `kill -9` leaves it: nothing is wound up, and the last line and frame are torn."""
    lost = camera.session()
    camera.client.app.state.sessions._by_game.clear()
    lost.leave()
    for path in lost.film.folder.iterdir():
        with path.open("ab") as file:
            file.write(b'#{"torn and never finished')


def shut_down(client):
    client.portal.call(client.app.state.sessions.close_all)


@pytest.fixture
def script(monkeypatch, photo):
    scripted = Script()
    # On a loaded machine the frames may pause for any length of time.
    monkeypatch.setattr(session, "BLIND_AFTER_S", 1000.0)
    monkeypatch.setattr(playback, "Follower", lambda setup: ScriptedFollower(scripted, setup))
    monkeypatch.setattr(Films, "new", lambda *given, new=Films.new: scripted.shown_in.clear() or new(*given))
    monkeypatch.setattr(still, "LiveReader", scripted.reader)
    monkeypatch.setattr(pipeline, "read_stocks", lambda picture, decks: scripted.read)
    monkeypatch.setattr(placement, "placement_doubts", lambda table, frames: scripted.advice)
    return scripted


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("recording") / "video.mp4"
    noise = np.random.default_rng(0)
    with av.open(path, "w", options={"movflags": "faststart"}) as container:
        stream = container.add_stream("mpeg4", rate=10, width=320, height=180)
        for _ in range(30):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(noise.integers(0, 99, (180, 320, 3), np.uint8))))
        container.mux(stream.encode())
    return path.read_bytes()


@pytest.fixture
def camera(client, game, script):
    return lambda way="follow", **options: Camera(client, game, way, **options)


@pytest.fixture
def upload(client, game):
    """Gives the answer to the first request that is refused, or else to the last."""

    def uploaded(content, to=client, piece_bytes=50_000, again=False):
        path, named = f"/internal/video/{game['id']}/recording", {"upload": token_hex(4), "size": len(content)}
        for offset in range(0, len(content) + 1, piece_bytes):
            answer = to.patch(path, params=named | {"offset": offset}, content=content[offset : offset + piece_bytes])
            if answer.is_error:
                return answer
        return to.post(path, json=named | {"name": "søndag.mp4", "again": again})

    return uploaded


def followed(client, game):
    """A recording's progress, once it is done."""

    def progress():
        now = client.get(f"/internal/video/{game['id']}").json()["scene"]["recording"]
        return now["done"] and now

    wait_for(progress)
    client.app.state.sessions.get(game["id"]).run(lambda: None).result()
    return progress()


@pytest.fixture
def ids(game):
    return [player["id"] for player in game["players"]]


@pytest.fixture
def sheet(client, game):
    """The saved rounds as `[(centre, blitz_left), ...]`, and how many rounds wait."""

    def read():
        now = client.get(f"/internal/games/{game['id']}").json()
        rounds = [[(score["centre"], score["blitz_left"]) for score in each["scores"]] for each in now["rounds"]]
        return rounds, now["unsaved"].count(None)

    return read


@pytest.fixture
def marks(client, game):
    """The provisional numbers, the latest round's first."""

    def read():
        names = {player["id"]: player["name"] for player in game["players"]}
        numbers = client.get(f"/internal/games/{game['id']}").json()["provisional"]
        return [(names[each["player"]], each["part"], each["least"], each["most"], each["status"]) for each in numbers]

    return read


@pytest.fixture
def tell(client, game):
    def told(name, part, answer, round=-1):
        now = client.get(path := f"/internal/games/{game['id']}").json()
        player = next(player["id"] for player in now["players"] if player["name"] == name)
        given = {"round": now["rounds"][round]["id"], "player": player, "part": part, "answer": answer}
        return client.post(f"{path}/answers", json={"answers": [given]})

    return told


@pytest.fixture
def last_review(client, game, review_of):
    """Of the last round on the sheet."""
    return lambda of=game: review_of(of, client.get(f"/api/games/{of['id']}").json()["rounds"][-1]["id"])


def kinds(reviewing):
    return sorted(photo["kind"] for photo in reviewing.review["photos"].values())


def asked(reviewing):
    return [question["code"] for question in reviewing.review["questions"].values()]
