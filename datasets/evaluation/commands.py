"""What the measuring commands share."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import ParamSpec

from blitzcam.game.errors import BlitzcamError

Arguments = ParamSpec("Arguments")


def parser_with_folders(command: str, description: str | None) -> ArgumentParser:
    parser = ArgumentParser(command, description=description)
    parser.add_argument("--art", type=Path, help="the folder of outside material, with cards/, tables/ and hands/")
    parser.add_argument("--fonts", type=Path, help="a folder with gothic/ and round/")
    parser.add_argument("--out", type=Path, default=Path("runs/evaluation"), help="for what is rendered and drawn")
    return parser


def with_exit_status(command: Callable[Arguments, None]) -> Callable[Arguments, int]:
    """An input that can't be used gives one line, and 1."""

    @wraps(command)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> int:
        try:
            command(*arguments, **named)
        except (BlitzcamError, OSError) as error:
            print(error, file=sys.stderr)
            return 1
        return 0

    return run
