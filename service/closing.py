"""Lets the service end in order when its terminal window is closed, which is how most people stop it."""

import ctypes
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, current_thread, main_thread

_CTRL_CLOSE_EVENT = 2

if sys.platform == "win32":

    @contextmanager
    def on_closed_window(stop: Callable[[], None]) -> Iterator[None]:
        """Windows ends the process when the handler returns, or after five seconds, so it waits for the block's end."""
        ended = Event()

        def handle(event: int) -> bool:
            if event != _CTRL_CLOSE_EVENT:
                return False
            stop()
            return ended.wait()

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(handle)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ended.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)

else:

    @contextmanager
    def on_closed_window(stop: Callable[[], None]) -> Iterator[None]:
        """Under `nohup` the service goes on, and on another thread the signals are its program's."""
        with ExitStack() as handling:
            if current_thread() is main_thread() and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
                handling.callback(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, lambda *_: stop()))
            yield
