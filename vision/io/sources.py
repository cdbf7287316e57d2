"""A camera, a video file or a stream, as frames."""

import os
import re
from functools import partial
from numbers import Integral
from pathlib import Path

from blitzcam.game.errors import SourceError
from blitzcam.vision.io.camera import PATIENCE, read_camera, wait_for_permission
from blitzcam.vision.io.feed import Feed
from blitzcam.vision.io.limits import reported_as
from blitzcam.vision.io.video import check_video_file, read_stream, read_video_file
from blitzcam.vision.io.web import read_web

__all__ = ["Feed", "open_source", "without_secrets"]

SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
"""Two letters at least, since `C://` is a drive."""


def open_source(source: int | str | os.PathLike[str]) -> Feed:
    """Digits are a camera's index, and `scheme://` begins a URL. Nothing is held until the feed is read.

    Raises SourceError for a file that is plainly no video. Every other fault is raised by `Feed.frames`.
    """
    if isinstance(source, Integral) and not isinstance(source, bool):
        source = str(source)
    if not isinstance(source, str | os.PathLike):
        raise SourceError(f"A source is a camera's index, a path or a URL, not {type(source).__name__}.")
    if isinstance(source, str):
        if re.fullmatch(r"-?[0-9]+", source):
            wait_for_permission(int(source))
            return Feed(f"camera {source}", partial(read_camera, int(source)), patience=PATIENCE)
        if scheme := SCHEME.match(source):
            read = read_web if scheme[1].lower() in ("http", "https") else read_stream
            return Feed(without_secrets(source), partial(read, source))
    name = os.fsdecode(source)
    if not name:
        raise SourceError("The source is empty. Give a camera's index, a video file or a URL.")
    if re.fullmatch(r"/dev/(video[0-9]+|v4l/.+)", name):
        return Feed(name, partial(read_camera, name))
    with reported_as(SourceError, name if os.path.lexists(name) else without_secrets(name)):
        check_video_file(Path(name))
    return Feed(name, partial(read_video_file, Path(name)), live=False)


def without_secrets(url: str) -> str:
    """Hides the login and the query. By pattern, because a password with `/` or `#` in it defeats a URL parser."""
    scheme = found[0] if (found := SCHEME.match(url)) else ""
    login, at, rest = url.removeprefix(scheme).rpartition("@")
    if at and (scheme or ":" in login):
        # After a `?`, the `@` may be inside a password in the query.
        url = f"{scheme}***" if "?" in login else f"{scheme}***@{rest}"
    url = re.sub(r"(?i)(pass(?:word|wd)?|pwd|token|key)=[^&;]*", r"\1=***", url)
    return re.sub(r"\?.+", "?***", url) if scheme else url
