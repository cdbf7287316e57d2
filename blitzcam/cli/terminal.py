"""What a command that runs for minutes needs of the terminal."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from time import monotonic
from typing import Self

from blitzcam.cli.text import cut_to, totals_text, width
from blitzcam.vision.rounds.results import VideoRound

LOG_EVERY_S = 2.0
USUAL_COLUMNS = 80

_STANDARD_ERROR = 2


class RunningTotals:
    """On standard error: one line that is rewritten on a terminal, and elsewhere a line now and then."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr.isatty()
        self._shown = ""
        self._next_log = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, scored: VideoRound) -> None:
        line = totals_text(scored)
        if self._on_terminal:
            # A line that wrapped couldn't be rewritten.
            self._rewrite(cut_to(line, _columns() - 1))
        elif scored.centre_cards and line != self._shown and monotonic() >= self._next_log:
            print(line, file=sys.stderr, flush=True)
            self._shown, self._next_log = line, monotonic() + LOG_EVERY_S

    def clear(self) -> None:
        if self._on_terminal:
            self._rewrite("")

    def _rewrite(self, line: str) -> None:
        if line != self._shown:
            # Spaces, since an old Windows console prints an escape sequence instead of obeying it.
            print(f"\r{' ' * width(self._shown)}\r{line}", end="", file=sys.stderr, flush=True)
            self._shown = line


@contextmanager
def stop_at_ctrl_c() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event, so that no frame is left half counted. A second one interrupts."""
    stop = threading.Event()

    def on_ctrl_c(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop.set()

    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, on_ctrl_c))
        yield stop


@contextmanager
def native_logs_hidden() -> Iterator[None]:
    """Camera drivers and JPEG decoders write to standard error whatever their log level. Python still reaches it."""
    with ExitStack() as undo:
        unredirected = sys.stderr is sys.__stderr__
        if unredirected and "OPENCV_LOG_LEVEL" not in os.environ:
            sys.stderr.flush()
            real = os.fdopen(os.dup(_STANDARD_ERROR), "w", 1, sys.stderr.encoding, "backslashreplace")
            undo.enter_context(redirect_stderr(undo.enter_context(real)))
            undo.callback(os.dup2, real.fileno(), _STANDARD_ERROR)
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, _STANDARD_ERROR)
            os.close(nowhere)
        yield


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or USUAL_COLUMNS
    except OSError:
        return USUAL_COLUMNS
