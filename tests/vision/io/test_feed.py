"""Frames on their way from the decoder's thread."""

import threading
from contextlib import closing
from itertools import count, islice

import pytest

from blitzcam.vision.io import feed
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.sources import Feed

from .films import PATIENCE_S, picture


def test_a_file_is_decoded_only_a_little_ahead_and_not_after_it_is_closed():
    made, ended = count(), threading.Event()

    def endless(source):
        try:
            while True:
                source.put(Frame(picture(0), next(made)))
        finally:
            ended.set()

    with closing(Feed("a", endless, live=False).frames()) as frames:
        assert [frame.time for frame in islice(frames, 30)] == list(range(30))
    assert ended.wait(PATIENCE_S)
    assert next(made) <= 31 + feed.MOST_WAITING_FRAMES


@pytest.mark.parametrize(("peak_frames", "first_taken"), [(8, 1), (11, 3), (300, 292)])
def test_a_short_peak_loses_no_live_frame_and_a_long_one_leaves_no_lag(monkeypatch, peak_frames, first_taken):
    now, busy, done = [0.0], threading.Event(), threading.Event()
    monkeypatch.setattr(feed, "monotonic", lambda: now[0])

    def camera(source):
        source.put(Frame(picture(0), 0))
        busy.wait(PATIENCE_S)
        for index in range(1, peak_frames + 1):
            now[0] = index * 0.034
            source.put(Frame(picture(0), index))
        done.set()

    frames = Feed("camera", camera).frames()
    next(frames)
    busy.set()
    done.wait(PATIENCE_S)
    assert [frame.time for frame in frames] == list(range(first_taken, peak_frames + 1))
