"""`blitzcam serve`: start the service, say where it is, and open the page."""

import asyncio
import logging
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import colorama
import uvicorn

from blitzcam.service.app import create_app
from blitzcam.service.closing import on_closed_window
from blitzcam.service.network.access import Access, is_remembered, kept_token
from blitzcam.service.network.addresses import DEFAULT_PORT, LOOPBACK, listen, listen_from
from blitzcam.service.network.awake import stay_awake
from blitzcam.service.network.limits import Limits
from blitzcam.service.network.listeners import Listeners
from blitzcam.service.network.qr import qr_lines
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.ownership import AlreadyServingError, owning
from blitzcam.vision.io.home import data_folder

SHUTDOWN_GRACE_S = 3
"""For open requests. Windows gives a closed window five seconds in all."""


def serve(port: int | None, lan: bool, https: bool, open_browser: bool) -> None:
    """Run until Ctrl-C or the window is closed. Raises a BlitzcamError if the port or the data folder can't be used."""
    folder = data_folder()
    try:
        with owning(folder) as publish:
            _serve(folder, port, lan or is_remembered(folder), https, open_browser, publish)
    except AlreadyServingError as running:
        print(running, flush=True)
        if port is not None or lan or https:
            print("It keeps its own options. To use these, stop it first.", flush=True)
        if open_browser:
            webbrowser.open(running.url)


def _serve(
    folder: Path, port: int | None, lan: bool, https: bool, open_browser: bool, publish: Callable[[str | None], None]
) -> None:
    listener = listen_from(DEFAULT_PORT, lan) if port is None else listen(port, lan)
    with listener, closing(Database(folder)) as database:
        access = Access(kept_token(folder) if lan else None)
        config = uvicorn.Config(
            create_app(database, access, Limits()),
            # The access log would show the token, and a forwarding header must not make a device look local.
            access_log=False,
            proxy_headers=False,
            server_header=False,
            log_level=logging.ERROR,
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_GRACE_S,
        )
        listeners = access.listeners = Listeners(config, listener, folder, lan, https)
        listeners.on_shutdown = lambda: publish(None)
        url, stopped = listeners.url(LOOPBACK), threading.Event()
        with on_closed_window(listeners.stop):
            publish(url)
            _announce(url, access, database)
            if open_browser:
                # The socket is listening already, so the browser's request waits rather than fails.
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            threading.Thread(target=stay_awake, args=[access, stopped], daemon=True).start()
            # Windows' default loop closes the listener when a connection drops while it is being accepted.
            with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(listeners.serve())
        stopped.set()


def _announce(url: str, access: Access, database: Database) -> None:
    lines = [f"blitzcam is at {url}"]
    if database.kept_aside:
        lines.append(f"The saved games were damaged. They are kept in {database.kept_aside}; the list starts anew.")
    if join_urls := access.join_urls():
        (_, join_url), *others = join_urls.items()
        lines += ["On a phone on the same Wi-Fi, scan this code or open", join_url, *_drawable(join_url)]
        lines.append("If a phone can't connect, let Python through this computer's firewall.")
        if others:
            lines.append(f"Or try {' or '.join(address for address, _ in others)} in place of that address.")
    elif access.token:
        lines.append("This computer is on no network, so no phone can reach it. Once it is, the page shows a code.")
    else:
        lines.append('Only this computer can reach it. For phones, turn on "Use another device" in the page.')
    if url.startswith("https"):
        lines.append("The certificate is this computer's own, so browsers warn about it. Chrome does so every week.")
    print(*lines, "Keep this window open while you play. Press Ctrl-C to stop.", sep="\n", flush=True)


def _drawable(text: str) -> list[str]:
    """The QR code, unless the terminal has no block characters; the page shows it too."""
    colorama.just_fix_windows_console()
    lines = qr_lines(text)
    try:
        "".join(lines).encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return []
    return lines
