"""An HTTP address. urllib makes the request, since FFmpeg neither checks a certificate nor says what it was sent."""

import socket
import ssl
import urllib.request
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from shutil import copyfileobj
from tempfile import TemporaryFile, gettempdir
from typing import cast
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlsplit

from blitzcam.vision.io import feed as feeds
from blitzcam.vision.io.feed import Feed
from blitzcam.vision.io.files import JPEG_START
from blitzcam.vision.io.limits import UnusableError
from blitzcam.vision.io.video import (
    BROKE_OFF,
    NO_STREAM,
    SELF_CONTAINED,
    decode,
    opened,
    read_recording,
    read_stream,
    video_kind,
)

LARGEST_JPEG_BYTES = 32 << 20
ENDLESS_BYTES = (1 << 31) - 1
"""Some cameras declare a length of this or more for a stream without an end."""

_FILE_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi")
_URL_PUNCTUATION = "%/:=&?~+!$,;'@()*[]"


def read_web(url: str, feed: Feed) -> None:
    with _response(url, feed) as response:
        kind, path = response.headers.get_content_type(), urlsplit(response.url).path.lower()
        finite = path.endswith(_FILE_SUFFIXES) if response.length is None else response.length < ENDLESS_BYTES
        if kind == "text/html":
            raise UnusableError("this is a web page, not a video. Use the stream's own address, often ending in /video")
        if kind.startswith("multipart/"):
            return _read_mjpeg(_Body(response, feed), feed)
        if finite and "mpegurl" not in kind and not path.endswith(".m3u8"):
            return _download(_Body(response, feed), feed)
    return read_stream(url, feed)


class _Body:
    """A file that ends quietly at a fault, so that every frame that has come is decoded before it is reported."""

    def __init__(self, response: HTTPResponse, feed: Feed) -> None:
        self.fault: UnusableError | None = None
        self._response, self._feed = response, feed
        self._closing = f"--{response.headers.get_boundary('').strip('-')}--".encode(errors="replace")
        self._tail, self._since_jpeg = b"", 0

    def read(self, most_bytes: int = -1, /) -> bytes:
        if self.fault or (self._feed.live and self._closing in self._tail):
            return b""
        self._feed.check_wanted()
        try:
            chunk = self._response.read1(most_bytes)
        except TimeoutError:
            return self._fail(f"timed out: the server stalled for {feeds.OPEN_TIMEOUT_S:g} seconds")
        except (OSError, HTTPException):
            return self._fail(BROKE_OFF)
        self._tail = self._tail[-len(self._closing) :] + chunk
        self._since_jpeg = 0 if JPEG_START in self._tail else self._since_jpeg + len(chunk)
        if self._feed.live and (not chunk or self._since_jpeg > LARGEST_JPEG_BYTES):
            return self._fail("the stream doesn't hold JPEG pictures" if chunk else BROKE_OFF)
        if not chunk and self._response.length:
            return self._fail("the connection was closed before the whole video had come")
        return chunk

    def _fail(self, cause: str) -> bytes:
        self.fault = UnusableError(cause)
        return b""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        """The connection's fault is the cause of any that the decoder met."""
        if self.fault and (error is None or isinstance(error, UnusableError)):
            raise self.fault from None


def _read_mjpeg(body: _Body, feed: Feed) -> None:
    """As bare JPEGs, since FFmpeg's multipart reader is stricter about headers than cameras are."""
    at_once = {"probesize": "32", "analyzeduration": "1", **SELF_CONTAINED}
    with body, opened(body, UnusableError(NO_STREAM), format="mjpeg", container_options=at_once) as container:
        decode(container, feed)


def _download(body: _Body, feed: Feed) -> None:
    """By way of a file, because an MP4 may keep its index at the end and the server may not let us seek."""
    feed.live = False
    # It has no name, so that not even a kill leaves the film behind.
    with body, TemporaryFile(buffering=0) as file:
        try:
            copyfileobj(body, file)
        except OSError as error:
            raise UnusableError(f"the video can't be downloaded to {gettempdir()} ({error.strerror})") from None
        file.seek(0)
        kind = video_kind(file)
        file.seek(0)
        read_recording(file, kind, feed)


def _response(url: str, feed: Feed) -> HTTPResponse:
    """No message repeats a library's own words, which may quote the password."""
    try:
        parts = urlsplit(url)
        host = parts.netloc.rpartition("@")[2]
        path, query = (quote(part, _URL_PUNCTUATION) for part in (parts.path, parts.query))
        logins = urllib.request.HTTPPasswordMgrWithPriorAuth()
        if parts.username is not None:
            logins.add_password(None, host, unquote(parts.username), unquote(parts.password or ""))
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),  # A camera is on the local network.
            urllib.request.HTTPBasicAuthHandler(logins),
            urllib.request.HTTPDigestAuthHandler(logins),
        )
        address = parts._replace(netloc=host, path=path, query=query, fragment="").geturl()
        return cast("HTTPResponse", opener.open(address, timeout=feeds.OPEN_TIMEOUT_S))
    except HTTPError as error:
        if error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise UnusableError(f"the login was refused (HTTP {error.code}). Check the name and password") from None
        raise UnusableError(f"the server has no video at this address (HTTP {error.code})") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise feed.stalled() if isinstance(cause, TimeoutError) else UnusableError(_in_words(cause)) from None


def _in_words(cause: object) -> str:
    if isinstance(cause, ConnectionRefusedError):
        return "the connection was refused. Check the port, and that the camera's app is running"
    if isinstance(cause, socket.gaierror):
        return "the host's name isn't known"
    if isinstance(cause, ssl.SSLCertVerificationError):
        return "the server's certificate isn't trusted. On your own network, try its http:// address"
    if isinstance(cause, OSError):
        return f"the connection failed ({cause.strerror or 'it was closed without an answer'})"
    return "this is not the address of a web server. In a password, write / as %2F, # as %23 and ? as %3F"
