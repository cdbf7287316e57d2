"""A camera on this computer."""

import os
import subprocess
import sys
import threading

import cv2
import pytest

from blitzcam.vision.io import camera as cameras
from blitzcam.vision.io import feed
from blitzcam.vision.io.sources import open_source

from .films import PATIENCE_S, picture, read_until_it_fails


@pytest.fixture
def camera(monkeypatch, tmp_path):
    """Stands in for OpenCV's capture, and for the folder of devices."""
    over = threading.Event()

    class Camera:
        opens, hangs_in, pictures, released = True, None, 3, False
        threads = []  # noqa: RUF012

        def __init__(self, index):
            Camera.asked = {}
            Camera.threads.append(threading.current_thread())
            if self.hangs_in == "open":
                over.wait(PATIENCE_S)

        def isOpened(self):  # noqa: N802
            return self.opens

        def set(self, setting, value):
            self.asked.pop(setting, None)
            self.asked[setting] = value

        def grab(self):
            self.pictures -= 1
            over.wait(PATIENCE_S if self.pictures < 0 and self.hangs_in == "grab" else 0.01)
            return self.pictures >= 0

        def retrieve(self):
            return True, picture(self.pictures)

        def release(self):
            Camera.released = True

    monkeypatch.setattr(cv2, "VideoCapture", Camera)
    monkeypatch.setattr(cameras, "DEVICE_FOLDER", tmp_path)
    yield Camera
    over.set()


def test_a_camera_is_asked_for_1080p_and_is_released_when_stopped(camera):
    camera.pictures, stop = 10**6, threading.Event()
    for _ in open_source(0).frames(stop):
        stop.set()
    asked = [camera.asked[each] for each in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS)]
    assert (asked, camera.released) == ([1920, 1080, 30], True)
    assert list(camera.asked)[-1] == cv2.CAP_PROP_FOURCC


def test_each_step_of_opening_a_camera_has_the_whole_time_out(camera, impatient, monkeypatch):
    now = [0.0]

    def slowly(*_):
        now[0] += 0.9 * feed.OPEN_TIMEOUT_S
        threading.Event().wait(2 * feed.POLL_S)

    monkeypatch.setattr(feed, "monotonic", lambda: now[0])
    monkeypatch.setattr(camera, "set", slowly)
    assert read_until_it_fails(0, "unplugged")


def test_hardware_transforms_are_off_before_opencv_is_loaded():
    name = "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"
    code = f"import blitzcam, os, sys; assert os.environ['{name}'] == '0' and 'cv2' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], env={k: v for k, v in os.environ.items() if k != name}, check=True)


def test_on_macos_the_calling_thread_opens_the_camera_until_it_is_allowed(camera, monkeypatch, caplog):
    camera.opens = False
    monkeypatch.setattr(cameras.platform, "system", lambda: "Darwin")
    monkeypatch.setattr(cameras, "sleep", lambda _: setattr(camera, "opens", len(camera.threads) == 3))
    open_source(0)
    assert camera.threads == [threading.current_thread()] * 4
    assert caplog.text.count("allow its use") == 1


@pytest.mark.parametrize(("hangs_in", "cause"), [(None, "camera 2: .*unplugged"), ("grab", "camera 2: .*stalled")])
def test_a_camera_that_gives_out_keeps_its_frames(camera, impatient, hangs_in, cause):
    camera.hangs_in = hangs_in
    assert read_until_it_fails("2", cause)


def test_a_camera_that_is_missing_or_busy_or_slow_says_which(camera, impatient, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    camera.opens = False
    assert not read_until_it_fails(0, "no such camera")
    assert not read_until_it_fails(10**20, "no such camera")
    (tmp_path / "0").touch()
    assert not read_until_it_fails("0", r"write \./0")
    (tmp_path / "video0").touch()
    assert not read_until_it_fails(0, "is busy")
    camera.opens, camera.pictures = True, 0
    monkeypatch.setattr(cameras, "WARM_UP_S", 0.1)
    assert not read_until_it_fails(0, "gives no picture")
    camera.hangs_in = "open"
    monkeypatch.setattr(feed, "OPEN_TIMEOUT_S", 0.2)
    assert not read_until_it_fails(0, "timed out: no picture came")
