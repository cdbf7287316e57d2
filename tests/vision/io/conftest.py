import pytest

from blitzcam.vision.io import camera as cameras
from blitzcam.vision.io import feed


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(feed, "STALL_TIMEOUT_S", 0.6)
    monkeypatch.setattr(feed, "CLOSE_TIMEOUT_S", 0)
    monkeypatch.setattr(cameras, "HICCUP_S", 0.2)
