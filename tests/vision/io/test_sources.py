import base64
import os
import socket
import struct
import subprocess
import sys
import threading
from contextlib import closing
from fractions import Fraction
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, islice, pairwise
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from blitzcam import SourceError
from blitzcam.vision.io import camera as cameras
from blitzcam.vision.io import feed, limits, web
from blitzcam.vision.io.frames import Frame, Timeline
from blitzcam.vision.io.sources import Feed, open_source, without_secrets

PATIENCE_S = 20


def picture(index, size=(96, 64)):
    """Its number is its grey, and its top left corner is white."""
    pixels = np.full((size[1], size[0], 3), 4 * (index % 60), np.uint8)
    pixels[:16, :16] = 255
    return pixels


def jpeg(index):
    return cv2.imencode(".jpg", picture(index))[1].tobytes()


def add_silence(file, sound, seconds):
    silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * seconds), np.float32), "fltp", "mono")
    silence.rate, silence.pts = 8000, 0
    file.mux([*sound.encode(silence), *sound.encode()])


def film(path, frames=40, fps=30, size=(96, 64), codec=None, sound_s=0, pixel_aspect=None, **options):
    codec = codec or ("mjpeg" if path.suffix == ".avi" else "mpeg4")
    with av.open(str(path), "w", options=options) as file:
        video = file.add_stream(codec, fps, width=size[0], height=size[1], time_base=Fraction(1, fps))
        video.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        if pixel_aspect:
            video.codec_context.sample_aspect_ratio = pixel_aspect
        if sound_s:
            add_silence(file, file.add_stream("aac", 8000, layout="mono"), sound_s)
        for index in range(frames):
            file.mux(video.encode(av.VideoFrame.from_ndarray(picture(index, size), "bgr24")))
        file.mux(video.encode())
    return path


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


def read(source):
    return list(open_source(source).frames())


def read_until_it_fails(source, cause):
    frames = []
    with pytest.raises(SourceError, match=cause):
        frames.extend(open_source(source).frames())
    return frames


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(feed, "STALL_TIMEOUT_S", 0.6)
    monkeypatch.setattr(feed, "CLOSE_TIMEOUT_S", 0)
    monkeypatch.setattr(cameras, "HICCUP_S", 0.2)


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


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.wav", "pcm_s16le"), ("a.mka", "flac")])
def test_sound_is_called_sound(tmp_path, name, codec):
    with av.open(str(tmp_path / name), "w") as file:
        add_silence(file, file.add_stream(codec, 8000, layout="mono"), 1)
    assert not read_until_it_fails(tmp_path / name, "sound with no picture")


def test_a_song_s_cover_is_no_video(tmp_path):
    with av.open(str(tmp_path / "a.m4a"), "w", "mp4") as file:
        sound = file.add_stream("aac", 8000, layout="mono")
        cover = file.add_stream("mjpeg", 1, width=96, height=64, pix_fmt="yuvj420p")
        cover.disposition = av.stream.Disposition.attached_pic
        file.mux([*cover.encode(av.VideoFrame.from_ndarray(picture(0), "bgr24")), *cover.encode()])
        add_silence(file, sound, 1)
    assert not read_until_it_fails(tmp_path / "a.m4a", "sound with no picture")


def test_a_tiny_film_is_refused_before_its_first_frame(tmp_path):
    assert not read_until_it_fails(film(tmp_path / "a.mp4", size=(16, 16)), "too small: it has only 16 x 16 pixels")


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


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (Path.mkdir, "a folder"),
        (Path.touch, "empty"),
        (lambda path: path.write_bytes(b"%PDF-1.7\n"), "a PDF"),
        (lambda path: path.write_text("Anna 17\n" * 999), "is text"),
        (lambda path: path.write_bytes(jpeg(0)), "a JPEG photo"),
        (lambda path: path.write_bytes(jpeg(0) + jpeg(1)), "a JPEG photo"),
        (lambda path: path.write_bytes(cv2.imencode(".png", picture(0))[1]), "a PNG photo"),
        (lambda path: path.write_bytes(bytes(5000)), "not a video"),
        (lambda path: path.write_bytes(film(path).read_bytes()[:900]), "truncated"),
    ],
)
def test_what_is_no_video_is_refused(tmp_path, make, cause):
    make(tmp_path / "a.mp4")
    assert read_until_it_fails(tmp_path / "a.mp4", rf"a\.mp4: .*{cause}") == []


@pytest.mark.parametrize("source", ["", None, 1.5, True, "a\0b"])
def test_what_is_no_source_is_refused(source):
    with pytest.raises(SourceError):
        open_source(source)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.avi", {}), ("a.mkv", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mp4", {"movflags": "empty_moov"})],
)
def test_a_file_cut_short_gives_its_frames_and_then_says_so(tmp_path, name, options):
    data = film(tmp_path / name, 120, **options).read_bytes()
    (tmp_path / name).write_bytes(data[: len(data) * 3 // 4])
    assert 50 < len(read_until_it_fails(tmp_path / name, "truncated or damaged: only")) < 120


def test_a_playlist_that_poses_as_a_video_opens_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    film(tmp_path / "private.ts")
    (tmp_path / "a.mp4").write_bytes(b"ffconcat version 1.0\nfile private.ts\n#\x01\n")
    assert not read_until_it_fails(tmp_path / "a.mp4", "not a video")


def test_frames_that_would_flood_the_memory_are_refused(tmp_path, monkeypatch, serve):
    monkeypatch.setattr(limits, "LARGEST_FRAME_PIXELS", 96 * 64 - 1)
    (tmp_path / "a.mjpeg").write_bytes(jpeg(0) * 6)
    for source in tmp_path / "a.mjpeg", serve(parts([jpeg(0)] * 3) + b"--frame--"):
        assert not read_until_it_fails(source, "too large: 96 x 64")


def test_frames_that_were_trimmed_away_are_not_missed(tmp_path):
    data = bytearray(film(tmp_path / "a.mp4", 90).read_bytes())
    # Only the first second is kept, in a movie whose sound would last all three.
    struct.pack_into(">I", data, data.index(b"tkhd") + 24, 1000)
    struct.pack_into(">I", data, data.index(b"elst") + 12, 1000)
    (tmp_path / "a.mp4").write_bytes(data)
    assert len(read(tmp_path / "a.mp4")) == 30


def test_reading_goes_on_past_damage_and_notes_it(tmp_path):
    data = bytearray(film(tmp_path / "a.mp4", 120).read_bytes())
    middle = data.index(b"moov") // 2
    data[middle : middle + 400] = bytes(400)
    (tmp_path / "a.mp4").write_bytes(data)
    source = open_source(tmp_path / "a.mp4")
    assert list(source.frames())[-1].time == pytest.approx(119 / 30)
    assert 1 < source.damage[0] < 3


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


@pytest.fixture
def serve():
    """Starts a server on loopback with one answer. Its address has a login in it."""
    over, servers = threading.Event(), []

    def start(body=b"", kind="multipart/x-mixed-replace; boundary=frame", status=200, length=None, hangs=False):
        class Answer(BaseHTTPRequestHandler):
            def do_GET(self):
                known = self.headers["Authorization"] == f"Basic {base64.b64encode(b'anna:s3cr@t').decode()}"
                if status:
                    self.send_response(status if known else 401)
                    self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                    self.send_header("Content-Type", kind)
                    if length is not None:
                        self.send_header("Content-Length", str(length))
                    self.end_headers()
                if known or not status:
                    self.wfile.write(body)
                    over.wait(PATIENCE_S * hangs)

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Answer))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://anna:s3cr%40t@127.0.0.1:{server.server_port}/video"

    yield start
    over.set()
    for server in servers:
        server.shutdown()
        server.server_close()


def parts(jpegs, lengths=True):
    headers = [b"Content-Length: %d\r\n" % len(each) if lengths else b"" for each in jpegs]
    return b"".join(b"--frame\r\n%b\r\n%b\r\n" % pair for pair in zip(headers, jpegs, strict=True))


@pytest.mark.parametrize("lengths", [True, False])
def test_an_mjpeg_stream_is_read_past_a_bad_picture(serve, monkeypatch, lengths):
    monkeypatch.setattr(feed, "LONGEST_WAIT_S", PATIENCE_S)
    thumbnail = b"\xff\xe2" + (len(jpeg(0)) + 2).to_bytes(2) + jpeg(0)
    jpegs = [jpeg(10), b"\xff\xd8\xff\xda\xff\xd9", b"\xff\xd8" + thumbnail + jpeg(20)[2:]]
    frames = read(serve(parts(jpegs, lengths) + b"--frame--\r\n"))
    assert [frame.bgr[-1, -1, 0] for frame in frames] == [40, 80]


@pytest.mark.parametrize(("hangs", "cause"), [(True, "stalled"), (False, "connection was closed")])
def test_a_stream_that_gives_out_keeps_its_frames(serve, impatient, hangs, cause):
    url = serve(parts([jpeg(1), jpeg(2), jpeg(3)]), hangs=hangs)
    # A JPEG is known to be whole when the next begins, so a stall holds the last one back.
    assert read_until_it_fails(url, rf"^http://\*\*\*@127.*{cause}")[-1].bgr[-1, -1, 0] == (8 if hangs else 12)


def test_a_stream_without_jpegs_is_not_gathered_for_ever(serve, monkeypatch):
    monkeypatch.setattr(web, "LARGEST_JPEG_BYTES", 50_000)
    assert not read_until_it_fails(serve(bytes(200_000), hangs=True), "doesn't hold JPEG")


def test_a_stream_that_ffmpeg_reads_can_break_off(serve, tmp_path):
    url = serve(film(tmp_path / "a.ts", 200).read_bytes(), "video/mp2t")
    assert read_until_it_fails(url, "broke off")


def test_a_file_at_a_url_is_read_whole(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "LONGEST_WAIT_S", 0)
    data = film(tmp_path / "a.mp4", 90).read_bytes()
    assert [frame.time for frame in read(serve(data, "video/mp4", length=len(data)))] == pytest.approx(
        np.arange(90) / 30
    )
    data = film(tmp_path / "a.avi", 90).read_bytes()
    assert read_until_it_fails(serve(data[: len(data) // 2], "video/avi", length=len(data)), "before the whole video")


@pytest.mark.parametrize("live", [False, True])
def test_hls_is_a_recording_if_its_playlist_ends(tmp_path, impatient, monkeypatch, live):
    monkeypatch.setattr(feed, "LONGEST_WAIT_S", PATIENCE_S)
    playlist = film(tmp_path / "a.m3u8", 60, codec="h264", hls_flags="omit_endlist" if live else "0")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        source = open_source(f"http://127.0.0.1:{server.server_port}/{playlist.name}")
        with closing(source.frames()) as frames:
            assert (len(list(islice(frames, 5 if live else None))), source.live) == (5 if live else 60, live)
        server.shutdown()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no such pipes")
def test_a_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[film(tmp_path / "a.mkv").read_bytes()], daemon=True).start()
    assert len(read(pipe)) == 40


def test_a_url_without_video_says_why(serve, impatient, monkeypatch):
    assert not read_until_it_fails(serve(status=404), "HTTP 404")
    assert not read_until_it_fails(serve().replace("s3cr", "wrong"), "login was refused")
    assert not read_until_it_fails(serve(b"<html>", "text/html"), "a web page")
    assert not read_until_it_fails(serve(jpeg(0), "image/jpeg", length=len(jpeg(0))), "a JPEG photo")
    monkeypatch.setattr(feed, "OPEN_TIMEOUT_S", 0.3)
    assert not read_until_it_fails(serve(status=None, hangs=True), "timed out: no picture came")


@pytest.mark.parametrize(("scheme", "cause"), [("http", "connection was refused"), ("rtsp", "no video can be opened")])
def test_a_refused_connection_prints_no_password(scheme, cause):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(SourceError, match=cause) as refusal:
            read(f"{scheme}://anna:s3cret@127.0.0.1:{unanswered.getsockname()[1]}/video")
    assert "s3cret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://cam:554/live", "rtsp://cam:554/live"),
        ("rtsp://anna:s3/c#r@t@cam/live", "rtsp://***@cam/live"),
        ("http://s3cret@cam/", "http://***@cam/"),
        ("http://cam/video?user=anna&p=s3cret", "http://cam/video?***"),
        ("rtsp://cam/user=anna&password=s3_cret&channel=1", "rtsp://cam/user=anna&password=***&channel=1"),
        ("http://cam/video?p=s3@cret", "http://***"),
        ("anna:s3cret@cam/live", "***@cam/live"),
    ],
)
def test_secrets_are_hidden(url, shown):
    assert without_secrets(url) == shown


def test_ffmpeg_prints_nothing(tmp_path, capfd):
    path = tmp_path / "a.mp4"
    path.write_bytes(film(path).read_bytes()[:900])
    assert not read_until_it_fails(path, "truncated")
    assert capfd.readouterr().err == ""
