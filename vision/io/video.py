"""A video file or a stream, decoded by PyAV."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, perf_counter, sleep
from typing import IO, TYPE_CHECKING, Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import Colorspace, VideoReformatter

from blitzcam.vision.arrays import Array
from blitzcam.vision.io import feed as feeds
from blitzcam.vision.io.colour import FROM_HDR, convert_in_place
from blitzcam.vision.io.feed import Feed
from blitzcam.vision.io.files import JPEG_END, JPEG_START, PICTURE_FORMATS, VIDEO, damaged, kind_of, refusing_unreadable
from blitzcam.vision.io.frames import Frame, Timeline, reduced_size
from blitzcam.vision.io.limits import (
    LARGEST_FRAME_PIXELS,
    PhotoAsVideoError,
    SoundAsVideoError,
    UnusableError,
    check_frame_size,
)
from blitzcam.vision.io.pixels import turn_upright

if TYPE_CHECKING:
    from _typeshed import SupportsRead

MJPEG_SEARCH_BYTES = 16 << 20
FEWEST_MJPEG_FRAMES = 5
"""A photo may hold a few pictures too: a thumbnail, a depth map, a gain map."""
MOST_MISSING_S = {"avi": 0.1, "mov": 0.25, "matroska": 0.25, "flv": 0.5, "asf": 0.5}
"""How long before its declared end a whole file may end, since sound is padded. Other formats only estimate theirs."""
MOST_DEMUX_FAULTS = 1000
"""FFmpeg skips a little at each, but may also fail in one place for ever."""
CATCH_UP_SPEED = 1.5
"""HLS comes in bursts of seconds. They are let through at this many times real time, or most would be dropped."""
BROKE_OFF = "the connection was closed, and the stream broke off"
NO_STREAM = "no video can be opened there. Check the address and login, and that the camera is on"
SELF_CONTAINED = {"protocol_whitelist": "none"}
"""Keeps a playlist that poses as a video from making FFmpeg open other files or addresses."""

_TEXT = re.compile(rb"(?!--)[^\x00-\x08\x0e-\x1a]+")
_ORIENTATION_BY_DEGREES = {False: {90: 8, 180: 3, 270: 6}, True: {0: 4, 90: 7, 180: 2, 270: 5}}
"""EXIF's, by whether the display matrix mirrors, and then by the angle that FFmpeg reads from it."""
_PIXEL_ASPECTS = (0.25, 4)
"""Beyond these, the tag is damaged."""


def check_video_file(path: Path) -> str | None:
    """The file's kind. Raises UnusableError for whatever can be told to be no video without decoding it."""
    with refusing_unreadable():
        if path.is_dir():
            raise UnusableError("this is a folder, not a video")
        if path.is_fifo() or path.is_char_device():
            return None  # What is read from a pipe is gone.
        with path.open("rb") as file:
            return video_kind(file)


def video_kind(file: IO[bytes]) -> str | None:
    kind = kind_of(head := file.read(4096))
    joins = (head + file.read(MJPEG_SEARCH_BYTES)).count(JPEG_END + JPEG_START) if kind == "JPEG" else 0
    if not head:
        raise UnusableError("the file is empty")
    if kind in PICTURE_FORMATS and joins + 1 < FEWEST_MJPEG_FRAMES:
        raise PhotoAsVideoError(f"this is a {kind} photo, not a video. Photos go to `read` and `score`")
    if kind not in (VIDEO, "JPEG") and (kind or _TEXT.fullmatch(head)):
        raise UnusableError(f"this is {kind or 'text'}, not a video")
    return kind


def read_video_file(path: Path, feed: Feed) -> None:
    kind = check_video_file(path)
    with refusing_unreadable(), path.open("rb") as file:
        read_recording(file, kind, feed)


def read_recording(file: IO[bytes], kind: str | None, feed: Feed) -> None:
    refusal = damaged("video") if kind else UnusableError("this is not a video in a known format")
    format_name = "mjpeg" if kind == "JPEG" else None
    # Given a name, FFmpeg would believe `.jpg`, and take `%d.png` for many files.
    with (
        open(file.fileno(), "rb", closefd=False) as nameless,
        opened(nameless, refusal, format=format_name, container_options=SELF_CONTAINED) as container,
    ):
        decode(container, feed)


def read_stream(url: str, feed: Feed) -> None:
    """RTSP, RTMP, HLS and whatever else FFmpeg can fetch."""
    timeouts = (feeds.OPEN_TIMEOUT_S, feeds.STALL_TIMEOUT_S)
    # Over UDP, Wi-Fi loses parts of pictures.
    options = {"rtsp_flags": "prefer_tcp"} if url.lower().startswith("rtsp") else {}
    with opened(url, UnusableError(NO_STREAM), timeout=timeouts, container_options=options) as container:
        feed.live = not container.duration
        decode(container, feed)
    if feed.live:
        raise UnusableError(BROKE_OFF) if feed.since_last_frame_s() < feeds.STALL_TIMEOUT_S else feed.stalled()


@contextmanager
def opened(source: "str | SupportsRead[bytes]", refusal: UnusableError, **options: Any) -> Iterator[InputContainer]:
    """FFmpeg's own words are never passed on, since they quote the URL, password and all."""
    try:
        container = av.open(source, "r", **options)
    except (av.FFmpegError, OSError, ValueError):
        raise refusal from None
    with container:
        # An album's cover is a video stream of one picture.
        covers = [each.disposition & Disposition.attached_pic for each in container.streams.video]
        if container.streams.audio and all(covers):
            raise SoundAsVideoError("this is sound with no picture, not a video")
        if not container.streams.video or container.streams.video[0].codec_context is None:
            raise refusal
        yield container


def decode(container: InputContainer, feed: Feed) -> None:
    """Puts the frames in the feed. Raises UnusableError if there are none, or if a recording ends early."""
    stream = container.streams.video[0]
    check_frame_size(stream.codec_context.width, stream.codec_context.height)
    feed.duration_s = container.duration / av.time_base if container.duration else None
    stream.codec_context.options = {"max_pixels": str(LARGEST_FRAME_PIXELS)}  # The size can change part-way.
    # A thread for each frame is quicker, but holds frames back.
    stream.codec_context.thread_type = "SLICE" if feed.live else "AUTO"
    timeline, reformatter = Timeline(float(stream.guessed_rate or 0)), VideoReformatter()
    end_s, cut, mirrored = -math.inf, False, None
    for packet in _packets(container, feed, timeline):
        if packet.size and packet.stream.type != "data":
            cut = packet.is_corrupt
            end_s = max(end_s, float(((packet.pts or packet.dts or 0) + (packet.duration or 0)) * packet.time_base))
        if packet.stream is not stream:
            continue
        try:
            frames = stream.codec_context.decode(packet)
        except av.FFmpegError:
            frames = []
            feed.note_damage(timeline.time)
        for frame in frames:
            due = monotonic() + timeline.usual_gap_s / CATCH_UP_SPEED
            mirrored = _is_mirrored(frame) if mirrored is None else mirrored
            if timeline.keeps(_stamp_s(frame, container, feed.live)):
                feed.put(Frame(_upright_bgr(frame, stream, reformatter, mirrored), timeline.time))
            if feed.live and container.format.name == "hls":
                sleep(max(0, due - monotonic()))
    if not timeline.pictures:
        raise UnusableError("the stream ended without a picture" if feed.live else "no frame of it can be decoded")
    declared = (least_s := _least_length_s(container)) > -math.inf
    if not feed.live and declared and (end_s < least_s or cut or timeline.time in feed.damage):
        raise UnusableError(f"the video file is truncated or damaged: only {timeline.time:.1f} seconds were read")


def _packets(container: InputContainer, feed: Feed, timeline: Timeline) -> Iterator[Any]:
    """Of every stream. A fault ends a live source, and is stepped over in a recording."""
    for _ in range(1 if feed.live else MOST_DEMUX_FAULTS):
        try:
            for packet in container.demux():
                feed.check_wanted()
                if packet.size:
                    yield packet
            break
        except (av.ExitError, OSError):
            break
        except av.FFmpegError:
            feed.note_damage(timeline.time)
    # An empty packet makes the decoder give up the frames that it holds back.
    last = av.Packet()
    last.stream = container.streams.video[0]
    yield last


def _least_length_s(container: InputContainer) -> float:
    """By what the file declares, or minus infinity if its format doesn't."""
    stream, format_name = container.streams.video[0], container.format.name.split(",")[0]
    # FFmpeg scales an AVI's duration to the bytes that are there, but leaves its count of frames.
    ticks = {"mov": stream.duration, "avi": stream.frames}.get(format_name)
    declared_s = float(ticks * (stream.time_base or 0)) if ticks else (container.duration or 0) / av.time_base
    return declared_s - MOST_MISSING_S.get(format_name, math.inf)


def _stamp_s(frame: av.VideoFrame, container: InputContainer, live: bool) -> float:
    if live and container.streams.video[0].name == "mjpeg":
        return perf_counter()  # It has no stamps, and FFmpeg makes up 25 a second.
    # An AVI stamps frames in the order of storing, which isn't that of showing.
    ticks = frame.dts if container.format.name == "avi" else frame.pts
    return math.nan if ticks is None else float(ticks * (container.streams.video[0].time_base or 0))


def _is_mirrored(frame: av.VideoFrame) -> bool:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    return bool(matrix and np.linalg.det(np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2]) < 0)


def _upright_bgr(frame: av.VideoFrame, stream: av.VideoStream, reformatter: VideoReformatter, mirrored: bool) -> Array:
    """As a player shows it."""
    aspect = float(stream.sample_aspect_ratio or 1)
    aspect = aspect if _PIXEL_ASPECTS[0] <= aspect <= _PIXEL_ASPECTS[1] else 1
    width, height = reduced_size(round(frame.width * aspect), frame.height)
    try:
        # Older PyAV heeds the frame's colour space only when another is asked for.
        bgr = reformatter.reformat(frame, width, height, "bgr24", dst_colorspace=Colorspace.DEFAULT)
    except av.FFmpegError:
        raise UnusableError("the video can't be decoded") from None
    pixels = convert_in_place(np.ascontiguousarray(bgr.to_ndarray()), FROM_HDR.get(stream.codec_context.color_trc))
    return turn_upright(pixels, _ORIENTATION_BY_DEGREES[mirrored].get(frame.rotation % 360))
