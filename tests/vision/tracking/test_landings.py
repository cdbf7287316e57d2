import math

import numpy as np
import pytest

from blitzcam.vision.tracking import landings
from blitzcam.vision.tracking.motion import Thumbnail

FPS = 20
USUAL_DELAY_FRAMES = 4


def counted(monkeypatch, landing_times, founded_at, changed_at=None):
    """The times of the landings that get through, when the net reports exactly these."""
    reported = {round(time * FPS) + USUAL_DELAY_FRAMES for time in landing_times}
    logits = iter([[8.0 if frame in reported else -8.0, -8.0] for frame in range(4 * FPS)])

    def net(_pixels, state):
        return {"logits": np.array([[next(logits)]]), "next_state": state}

    monkeypatch.setattr(landings, "load_model", lambda *_: net)
    counter, events = landings.LandingCounter(1, founded_at), []
    if changed_at is not None:
        counter.founded(changed_at)
    for frame in range(4 * FPS):
        events += counter.see([Thumbnail(frame / FPS, np.full((64, 64, 3), 200, np.uint8), np.eye(3))], np.eye(3))
    return [event.time for event in events + counter.rest()]


def test_the_landing_of_a_stacks_first_card_is_not_a_second_card(monkeypatch):
    assert counted(monkeypatch, [0.2, 1.0], founded_at=0.0) == pytest.approx([1.0])


def test_nor_is_it_when_the_card_was_read_in_the_air_and_then_looked_like_another(monkeypatch):
    assert counted(monkeypatch, [0.2, 1.0], founded_at=0.0, changed_at=0.1) == pytest.approx([1.0])


def test_once_a_second_card_has_shown_its_landing_counts(monkeypatch):
    assert counted(monkeypatch, [1.0], founded_at=0.0, changed_at=0.9) == pytest.approx([1.0])


def test_every_landing_counts_on_a_stack_that_lay_there_before(monkeypatch):
    assert counted(monkeypatch, [0.2, 1.0], founded_at=-math.inf) == pytest.approx([0.2, 1.0])
