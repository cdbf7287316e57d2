"""The entry point."""

import io
import os
import sys
from collections.abc import Sequence

from blitzcam.cli.arguments import build_parser
from blitzcam.cli.exits import INTERRUPTED, UNUSABLE_INPUT, report
from blitzcam.game.errors import BlitzcamError


def main(arguments: Sequence[str] | None = None) -> int:
    # A console that can't show a player's name must still show the score.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = build_parser().parse_args(arguments)
    try:
        # Imported only now, so that help and a wrong call don't wait for OpenCV and ONNX Runtime.
        from blitzcam.cli.commands import COMMANDS

        return COMMANDS[options.command](options)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return UNUSABLE_INPUT
    except (BlitzcamError, OSError) as error:
        return report(error)
    except KeyboardInterrupt:
        return INTERRUPTED
