"""The real driver behind the service, on a tracker's events: simulated ones, and those of a rendered film."""

import lzma
import random
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from blitzcam.datasets.video.simulation import evening, noisy_events
from blitzcam.datasets.video.simulation.readings import Noise
from blitzcam.service.camera import session
from blitzcam.video.following import Follower
from blitzcam.video.journal import from_line
from blitzcam.vision.tracking.events import Gap, Showed
from blitzcam.vision.tracking.still import LiveReader

from .scripted import Camera, asked, crash, jpeg, shut_down

STEP_S = 0.5
FILMED = Path(__file__).parents[2] / "vision" / "rounds" / "round-1011.events.xz"
FILMED_SCORES = {"yellow-carriage": (6, 7), "red-plow": (9, 0), "blue-pump": (5, 9), "green-pail": (3, 7)}
FILMED_PLAYERS = [{"name": deck, "deck": deck} for deck in FILMED_SCORES]


@pytest.fixture
def tracker_sees(monkeypatch):
    """Each frame then gives the events since its tracker's last. A new tracker misses all that came before it."""

    def sees(events):
        def track(follower, frame):
            since = follower.tracker.time if follower.tracker else frame.time - 2 * STEP_S
            follower.tracker = SimpleNamespace(to_picture=np.array, finish=list, time=frame.time)
            gap = [Gap(frame.time, since)] * (frame.time > since + 3 * STEP_S)
            return gap + [event for time, some in events if since < time <= frame.time for event in some]

        monkeypatch.setattr(Follower, "track", track)

    monkeypatch.setattr(LiveReader, "see", lambda reader, frame: None)
    monkeypatch.setattr(session, "BLIND_AFTER_S", 1000.0)
    # The film's time is then that of its frames alone, however slow the machine is.
    monkeypatch.setattr(session, "wall_time", lambda: 0)
    return sees


@pytest.fixture
def filmed_game(client, tracker_sees):
    tracker_sees([from_line(line) for line in lzma.decompress(FILMED.read_bytes()).decode().splitlines()])
    return client.post("/api/games", json={"players": FILMED_PLAYERS}).json()


def film(camera, seconds):
    times = camera.time + np.arange(STEP_S, seconds + STEP_S, STEP_S)
    for batch in np.array_split(times, len(times) // 39 + 1):
        camera.send(*[jpeg(160, 120)] * len(batch), times=batch.tolist())
    camera.time = times[-1]
    return camera.scene


def scores(client, game):
    rounds = client.get(f"/api/games/{game['id']}").json()["rounds"]
    return [[(score["centre"], score["blitz_left"]) for score in each["scores"]] for each in rounds]


def test_every_round_goes_up_but_is_sure_only_if_its_blitz_cards_were_tapped_in(client, tracker_sees):
    script = evening(1, players=3, rounds=3, tidy=True, stalled=False, stuck=False)
    tracker_sees(noisy_events(script, noise=Noise.none()))
    truth = [list(zip(true.centre, true.blitz_left, strict=True)) for true in script.rounds]
    players = [{"name": seat.name, "deck": seat.deck} for seat in script.seats]
    game = client.post("/api/games", json={"players": players, "target": 999}).json()
    camera = Camera(client, game, "follow")
    for player, (_, cards) in zip(game["players"], truth[0], strict=True):
        camera.act("left", player=player["id"], cards=cards)
    film(camera, script.seconds + 15)
    marks = client.get(f"/internal/games/{game['id']}").json()["provisional"]
    assert scores(client, game) == truth
    assert [(each["number"], each["part"]) for each in marks] == [(3, "blitz_left")] * 3 + [(2, "blitz_left")] * 3


@pytest.mark.parametrize("answer", ["swap", "no-swap"])
def test_decks_that_change_places_are_asked_about_once(client, tracker_sees, answer):
    script = evening(1, players=3, rounds=3, tidy=True, stalled=False, stuck=False)
    first, second, third = decks = [seat.deck for seat in script.seats]

    def swapped(event):
        if not isinstance(event, Showed) or event.time < script.rounds[1].began_at:
            return event
        backs = {{first: second, second: first}.get(deck, deck): chance for deck, chance in event.card.backs.items()}
        return replace(event, card=replace(event.card, backs=backs))

    tracker_sees([(time, [*map(swapped, some)]) for time, some in noisy_events(script, noise=Noise.none())])
    players = [{"name": seat.name, "deck": seat.deck} for seat in script.seats]
    game = client.post("/api/games", json={"players": players, "target": 999}).json()
    one, other, _ = (player["id"] for player in game["players"])
    by_seat = [list(zip(true.centre, true.blitz_left, strict=True)) for true in script.rounds]
    by_deck = [by_seat[0], *([b, a, c] for a, b, c in by_seat[1:])]

    def doubted_stacks():
        marks = client.get(f"/internal/games/{game['id']}").json()["provisional"]
        return [(each["player"], each["least"], each["most"]) for each in marks if each["part"] == "centre"]

    camera = Camera(client, game, "follow")
    assert film(camera, script.rounds[2].plays[0].time - 2)["swap"] == {one: second, other: first}
    either = sorted(script.rounds[1].centre[:2])
    assert (scores(client, game), doubted_stacks()) == (by_deck[:2], [(one, *either), (other, *either)])
    camera.act(answer).raise_for_status()
    assert (camera.scene["swap"], doubted_stacks()) == (None, [])
    now = [player["deck"] for player in client.get(f"/api/games/{game['id']}").json()["players"]]
    expected = (by_seat, [second, first, third]) if answer == "swap" else (by_deck, decks)
    assert (scores(client, game), now) == (expected[0][:2], expected[1])


def test_a_table_that_is_only_dealt_shows_no_cards(client, filmed_game):
    camera = Camera(client, filmed_game, "follow")
    for _ in range(4):
        scene = film(camera, STEP_S)
        piles = [spot for spot in scene["spots"] if spot["dutch"]]
        assert (scene["cards"], scene["total"], scene["under_way"], piles) == (0, None, False, [])
    assert film(camera, 6)["cards"] == 4


def test_a_restart_that_loses_no_frame_changes_nothing(client, connect, filmed_game, last_review):
    def outcome(game, scene):
        return scene["alerts"], asked(last_review(game)), scores(client, game)

    calm_game = client.post("/api/games", json={"players": FILMED_PLAYERS}).json()
    calm = outcome(calm_game, film(Camera(client, calm_game, "follow"), 81))
    film(Camera(client, filmed_game, "follow"), 12)
    shut_down(client)
    film(camera := Camera(connect(), filmed_game, "follow"), 8)
    crash(camera)
    assert outcome(filmed_game, film(Camera(connect(), filmed_game, "follow"), 61)) == calm
    assert calm[2] == [list(FILMED_SCORES.values())]


@pytest.mark.parametrize("seed", range(6))
def test_a_round_that_is_ended_at_any_moment_arrives_once(
    client, connect, filmed_game, review_of, last_review, caplog, seed
):
    rng, camera = random.Random(seed), Camera(client, filmed_game, "follow")
    film(camera, rng.uniform(6, 30))
    for mishap in rng.sample(["reload", "cut", "kill", "restart"], rng.randint(0, 3)):
        if mishap == "cut":
            camera.time += rng.uniform(2, 6)
        elif mishap == "reload":
            camera = Camera(camera.client, filmed_game, "follow")
        else:
            crash(camera) if mishap == "kill" else shut_down(camera.client)
            camera = Camera(connect(), filmed_game, "follow")
        if rng.random() < 0.6:
            film(camera, rng.uniform(0.5, 8))

    ending = ["tap", "stop", "walk away"][seed % 3]
    for _ in range(2):
        if ending == "tap":
            assert camera.act("end", round=0).is_success
        elif ending == "stop":
            assert camera.client.delete(camera.path).is_success
        elif camera.scene:
            camera.session().used_at = -1e9
            camera.client.app.state.sessions.sweep(timedelta(0))
    if camera.scene:
        crash(camera)

    filmed = Camera(connect(), filmed_game, "follow").filmed
    waiting = filmed["question"]["rounds"] if filmed["question"] else 0
    assert (len(scores(client, filmed_game)) + waiting, filmed["scene"]["under_way"]) == (1, False)
    assert (review_of if waiting else last_review)(filmed_game).review["plays"]
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
