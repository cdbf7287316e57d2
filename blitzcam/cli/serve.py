"""The command `serve`."""

import argparse
from argparse import Namespace

from blitzcam.cli.exits import DONE
from blitzcam.cli.options import Commands, add_command

HIGHEST_PORT = 65535


def add_commands(commands: Commands) -> None:
    command = add_command(commands, serve, "open the page, which keeps the scores of a whole game")
    command.add_argument("--port", metavar="N", type=_port, help="the port to listen on")
    command.add_argument(
        "--lan", action="store_true", help="let phones on this network in, as the switch in the page does"
    )
    command.add_argument("--https", action="store_true", help="serve over HTTPS, with a self-signed certificate")
    command.add_argument("--no-browser", action="store_true", help="don't open a browser")


def serve(options: Namespace) -> int:
    # Imported late, because the web framework is slow to load.
    from blitzcam.service import server

    server.serve(options.port, options.lan, options.https, not options.no_browser)
    return DONE


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to {HIGHEST_PORT}")
    return int(text)
