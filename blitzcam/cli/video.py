"""The commands `follow`, `count` and `watch`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import blitzcam
from blitzcam.as_json import Json, counted_json, followed_json, watched_json
from blitzcam.cli.exits import DONE
from blitzcam.cli.options import Commands, Once, add_command, add_counts, add_json, add_player, add_seat
from blitzcam.cli.terminal import RunningTotals, native_logs_hidden, stop_at_ctrl_c
from blitzcam.cli.text import counted_text, followed_text, show, watched_text

Scored = TypeVar("Scored")


_LEFT = "a player's leftover Blitz cards in the first round"


def add_commands(commands: Commands) -> None:
    summary = "follow whole rounds on video: the play, the Blitz Piles and the sorting"
    command = _add_video_command(commands, follow, summary, "its sorting has ended, when the next begins")
    add_player(command)
    add_seat(command, "needed only if their backs are never in view")
    add_counts(command, "--left", _LEFT)
    add_counts(command, "--blitz-pile", "the size that a player's Blitz Pile is dealt with, if it isn't 10")

    summary = "count the backs on video, as the centre is dealt onto a stack for each deck"
    command = _add_video_command(commands, count, summary, "its stacks are cleared away")
    command.add_argument("--piles", metavar="PHOTO", action=Once, help="the first round's centre, face up, as a check")
    add_counts(command, "--left", _LEFT)
    add_player(command)
    command.add_argument(
        "--then-leftovers",
        action="store_true",
        help="after the stacks are cleared, take the next deal for the round's leftover Blitz cards",
    )

    summary = "follow the play on video, and give each card to the seat that it came from"
    command = _add_video_command(commands, watch, summary, "the table is cleared")
    add_seat(command, "without any, each side that plays is a player")
    add_counts(command, "--left", _LEFT)


def _add_video_command(commands: Commands, run: Callable[[Namespace], int], summary: str, end: str) -> ArgumentParser:
    more = f"A round is printed when {end}, when the video ends, and at Ctrl-C."
    command = add_command(commands, run, summary, more)
    command.add_argument("source", metavar="SOURCE", help="a camera's index such as 0, a video file or a stream's URL")
    add_json(command)
    return command


def follow(options: Namespace) -> int:
    rounds = partial(
        blitzcam.follow,
        options.source,
        players=options.player,
        seats=options.seat,
        left=options.left,
        blitz_piles=options.blitz_pile,
    )
    return _print_rounds(options, rounds, followed_json, followed_text)


def count(options: Namespace) -> int:
    rounds = partial(
        blitzcam.count,
        options.source,
        piles=options.piles,
        left=options.left,
        players=options.player,
        then_leftovers=options.then_leftovers,
    )
    return _print_rounds(options, rounds, counted_json, counted_text)


def watch(options: Namespace) -> int:
    rounds = partial(blitzcam.watch, options.source, seats=options.seat, left=options.left)
    return _print_rounds(options, rounds, watched_json, watched_text)


def _print_rounds(
    options: Namespace,
    rounds: Callable[..., Iterable[Scored]],
    to_json: Callable[[Scored], Json],
    to_text: Callable[[Scored], str],
) -> int:
    with stop_at_ctrl_c() as stop, RunningTotals() as totals, native_logs_hidden():
        for scored in rounds(progress=totals.show, stop=stop):
            totals.clear()
            show(options, to_json(scored), to_text(scored) + "\n")
    return DONE
