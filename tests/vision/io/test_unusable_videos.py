"""Files that are no video, or not a whole one."""

import struct
from pathlib import Path

import av
import cv2
import pytest

from blitzcam import SourceError
from blitzcam.vision.io.sources import open_source

from .films import add_silence, film, jpeg, picture, read, read_until_it_fails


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


def test_ffmpeg_prints_nothing(tmp_path, capfd):
    path = tmp_path / "a.mp4"
    path.write_bytes(film(path).read_bytes()[:900])
    assert not read_until_it_fails(path, "truncated")
    assert capfd.readouterr().err == ""
