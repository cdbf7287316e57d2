"""Files as cameras, phones and browsers write them."""

import os
import struct
import sys
import threading
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest

from blitzcam.vision.io import feed
from blitzcam.vision.io.frames import Timeline
from blitzcam.vision.io.sources import open_source

from .films import film, jpeg, picture, read


def one_colour(path, yuv, bits, **colour_tags):
    levels = np.repeat(np.array(yuv, np.uint16 if bits > 8 else np.uint8), 64 * 64).reshape(3, -1)
    frame = av.VideoFrame(64, 64, "yuv444p10le" if bits > 8 else "yuv444p")
    for plane, values in zip(frame.planes, levels, strict=True):
        plane.update(values.tobytes())
    with av.open(str(path), "w") as file:
        video = file.add_stream("ffv1", 30, width=64, height=64, pix_fmt=frame.format.name)
        for tag, value in colour_tags.items():
            setattr(video.codec_context, tag, value)
        file.mux([*video.encode(frame), *video.encode()])
    return path


@pytest.mark.parametrize("name", ["a.mp4", "a.avi", "a.mkv", "a.ts"])
def test_every_frame_of_a_file_comes_with_its_own_time(tmp_path, monkeypatch, name):
    monkeypatch.setattr(feed, "LONGEST_WAIT_S", 0)
    source = open_source(film(tmp_path / name, fps=25))
    assert [frame.time for frame in source.frames()] == pytest.approx(np.arange(40) / 25, abs=0.002)
    assert (source.finished, source.damage, source.duration_s) == (True, [], pytest.approx(1.6, abs=0.05))


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.avi", "a.mkv", "a.flv", "a.ts"])
def test_reordered_frames_and_longer_sound_change_nothing(tmp_path, name):
    frames = read(film(tmp_path / name, fps=25, codec="h264", sound_s=3))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(40) / 25, abs=0.002)
    assert all(a.bgr.mean() <= b.bgr.mean() + 1 for a, b in pairwise(frames))


@pytest.mark.skipif(sys.platform == "darwin", reason="may have an older PyAV")
@pytest.mark.parametrize("name", ["a.avi", "a.mkv", "a.mp4"])
def test_a_tag_in_an_old_windows_encoding_changes_nothing(tmp_path, name):
    path = film(tmp_path / name, 12)
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Café".encode("cp1252")))
    assert len(read(path)) == 12


def test_a_browsers_recording_declares_no_length(tmp_path):
    assert len(read(film(tmp_path / "a.webm", 12, codec="libvpx", live="1"))) == 12
    assert len(read(film(tmp_path / "a.mp4", 30, movflags="frag_keyframe+empty_moov"))) == 30


BT709 = {"colorspace": 1, "color_primaries": 1, "color_trc": 1}
BT2020 = {"colorspace": 9, "color_primaries": 9}


@pytest.mark.parametrize(
    ("yuv", "bits", "tags", "rgb"),
    [
        # Levels of the standard colour bars, which have sRGB's primaries.
        ((51, 109, 212), 8, BT709, (191, 0, 0)),
        ((721, 512, 512), 10, {**BT2020, "color_trc": 18}, (247, 247, 247)),
        ((572, 512, 512), 10, {**BT2020, "color_trc": 16}, (247, 247, 247)),
        # An 18% grey card is 38% in both HLG and PQ, and 26 cd/m².
        ((397, 512, 512), 10, {**BT2020, "color_trc": 18}, (101, 101, 101)),
        ((397, 512, 512), 10, {**BT2020, "color_trc": 16}, (101, 101, 101)),
    ],
)
def test_hd_and_hdr_colours_become_srgb(tmp_path, yuv, bits, tags, rgb):
    (frame,) = read(one_colour(tmp_path / "a.mkv", yuv, bits, **tags))
    assert frame.bgr[9, 9, ::-1].tolist() == pytest.approx(rgb, abs=5)


@pytest.mark.parametrize("name", ["a b ø 桌子.MP4", "./0", "100%d.mp4", "%03d.png", "a:b", os.fsdecode(b"\xff.mp4")])
def test_a_file_may_have_any_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    film(tmp_path / "a.mp4", 6).rename(name)
    assert len(read(name)) == 6


def test_a_phone_video_is_turned_upright(tmp_path):
    data = bytearray(film(tmp_path / "a.mp4", 3).read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    (tmp_path / "a.mp4").write_bytes(data)
    frame = read(tmp_path / "a.mp4")[0]
    assert frame.size == (64, 96)
    assert frame.bgr[:12, -12:].min() > 200


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((-1, 0, 0, -1), lambda pixels: pixels[::-1, ::-1]),
        ((0, 1, 1, 0), np.transpose),
        ((0, -1, -1, 0), lambda pixels: pixels.T[::-1, ::-1]),
        ((0, -1, 1, 0), np.rot90),
    ],
)
def test_every_display_matrix_is_applied_to_every_frame(tmp_path, matrix, shown):
    data = bytearray(film(tmp_path / "a.mp4", 3).read_bytes())
    a, b, c, d = (each << 16 for each in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    (tmp_path / "a.mp4").write_bytes(data)
    white = shown(picture(0)[..., 0] > 128)
    assert [np.array_equal(frame.bgr[..., 0] > 128, white) for frame in read(tmp_path / "a.mp4")] == [True] * 3


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
@pytest.mark.parametrize(("aspect", "size"), [("4/3", (128, 64)), ("3/4", (72, 64)), ("100", (96, 64))])
def test_pixels_are_made_square(tmp_path, name, aspect, size):
    frames = read(film(tmp_path / name, codec="h264", pixel_aspect=Fraction(aspect)))
    assert {frame.size for frame in frames} == {size}


def test_4k_is_reduced(tmp_path):
    assert read(film(tmp_path / "a.mp4", 1, size=(3840, 2160)))[0].size == (1920, 1080)


@pytest.mark.parametrize(("fps", "kept_fps"), [(30, 30), (40, 40), (50, 25), (60, 30), (120, 30), (240, 34)])
def test_fast_video_is_thinned(tmp_path, fps, kept_fps):
    frames = read(film(tmp_path / "a.mp4", 2 * fps, fps))
    assert sum(frame.time >= 1 for frame in frames) == pytest.approx(kept_fps, abs=1)


def test_a_variable_frame_rate_keeps_its_times_and_frames(tmp_path):
    data = bytearray(film(tmp_path / "a.mkv", 60, 25).read_bytes())
    second_cluster = data.index(b"\x1f\x43\xb6\x75", data.index(b"\x1f\x43\xb6\x75") + 4)
    stamp = data.index(b"\xe7\x82", second_cluster) + 2
    data[stamp : stamp + 2] = (int.from_bytes(data[stamp : stamp + 2]) - 25).to_bytes(2)
    (tmp_path / "a.mkv").write_bytes(data)
    gaps = np.diff([frame.time for frame in read(tmp_path / "a.mkv")])
    assert (len(gaps), gaps.min()) == (59, pytest.approx(0.015))


@pytest.mark.parametrize("stamps", [[0, 0, 0, 0], [7, 8, 0, 1], [0, float("nan"), 1, 2]])
def test_time_increases_whatever_the_stamps_do(stamps):
    timeline = Timeline()
    times = [timeline.time for stamp in stamps if timeline.keeps(stamp)]
    assert len(times) == 4
    assert all(a < b for a, b in pairwise(times))


def test_jpegs_in_a_row_are_a_video(tmp_path):
    (tmp_path / "a.mjpeg").write_bytes(b"".join(map(jpeg, range(9))))
    assert len(read(tmp_path / "a.mjpeg")) == 9


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no such pipes")
def test_a_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[film(tmp_path / "a.mkv").read_bytes()], daemon=True).start()
    assert len(read(pipe)) == 40
