"""Streams and files at a URL, from servers on loopback."""

import base64
import socket
import threading
from contextlib import closing
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import numpy as np
import pytest

from blitzcam import SourceError
from blitzcam.vision.io import feed, limits, web
from blitzcam.vision.io.sources import open_source, without_secrets

from .films import PATIENCE_S, film, jpeg, read, read_until_it_fails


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


def test_frames_that_would_flood_the_memory_are_refused(tmp_path, monkeypatch, serve):
    monkeypatch.setattr(limits, "LARGEST_FRAME_PIXELS", 96 * 64 - 1)
    (tmp_path / "a.mjpeg").write_bytes(jpeg(0) * 6)
    for source in tmp_path / "a.mjpeg", serve(parts([jpeg(0)] * 3) + b"--frame--"):
        assert not read_until_it_fails(source, "too large: 96 x 64")
