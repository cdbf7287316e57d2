"""The options that several commands share."""

import argparse
from collections.abc import Callable
from typing import Any, TypeAlias

from blitzcam.game.names import name_key

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, run: Callable[[argparse.Namespace], int], summary: str, more: str = ""
) -> argparse.ArgumentParser:
    """Named after `run`, which returns the exit status, and imports slow libraries itself so that help is quick."""
    name = run.__name__.replace("_", "-")
    command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}. {more}")
    command.set_defaults(run=run)
    return command


def add_counts(command: argparse.ArgumentParser, flag: str, meaning: str) -> None:
    command.add_argument(flag, metavar="NAME=N", type=_name_and_count, action=_ByName, help=meaning)


def add_player(command: argparse.ArgumentParser) -> None:
    meaning = "a player and their deck; without any, each deck found is a player"
    command.add_argument("--player", metavar="NAME=DECK", type=_name_and_deck, action=_ByName, help=meaning)


def add_seat(command: argparse.ArgumentParser, more: str) -> None:
    sides = "bottom, left, top or right of the picture, or degrees clockwise from the bottom"
    meaning = f"a player and where they sit: {sides}; {more}"
    command.add_argument("--seat", metavar="NAME=SIDE", type=_name_and_side, action=_ByName, help=meaning)


def add_json(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON, one object a line")


class Once(argparse.Action):
    """By default a second value would replace the first without a word."""

    def __call__(
        self, parser: argparse.ArgumentParser, options: argparse.Namespace, value: Any, option: str | None = None
    ) -> None:
        if getattr(options, self.dest) is not None:
            raise argparse.ArgumentError(self, "takes only one photo")
        setattr(options, self.dest, value)


class _ByName(argparse.Action):
    """Collects (name, value) pairs into a dict, and refuses a name that comes twice."""

    def __call__(
        self, parser: argparse.ArgumentParser, options: argparse.Namespace, pair: Any, option: str | None = None
    ) -> None:
        name, value = pair
        earlier = getattr(options, self.dest) or {}
        if name_key(name) in map(name_key, earlier):
            raise argparse.ArgumentError(self, f"{name!r} is given twice")
        setattr(options, self.dest, {**earlier, name: value})


def _name_and_count(text: str) -> tuple[str, int]:
    name, _, count = text.rpartition("=")
    if not name.strip() or not count.strip().removeprefix("-").isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a name and a whole number, such as Anna=3")
    return name.strip(), int(count)


def _name_and_deck(text: str) -> tuple[str, str]:
    name, _, deck = text.partition("=")
    if not name.strip() or not deck.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not a name and a deck, such as Anna=green-pump")
    return name.strip(), deck.strip()


def _name_and_side(text: str) -> tuple[str, str]:
    name, _, side = text.rpartition("=")
    if not name.strip() or not side.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not a name and a side, such as Anna=left or Anna=45")
    return name.strip(), side.strip()
