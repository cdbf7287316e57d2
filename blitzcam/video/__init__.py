"""Scores rounds from video. Internal as a package: import the functions from `blitzcam`.

Each function imports what it needs when called, because OpenCV and ONNX Runtime are slow to load.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from threading import Event
from typing import TYPE_CHECKING

from blitzcam.arguments import check_mappings, open_photo, plain_numbers
from blitzcam.vision.rounds.results import CountedRound, FollowedRound, WatchedRound

if TYPE_CHECKING:
    from blitzcam.vision.io.picture import Photo


def follow(
    source: int | str | os.PathLike[str],
    *,
    players: Mapping[str, str] | None = None,
    seats: Mapping[str, str | float] | None = None,
    left: Mapping[str, int] | None = None,
    blitz_piles: Mapping[str, int] | None = None,
    progress: Callable[[FollowedRound], None] | None = None,
    stop: Event | None = None,
) -> Generator[FollowedRound, None, None]:
    """Follow whole rounds, and yield each when its sorting has ended, the next has begun or the video ends.

    `players` maps names to decks, whose backs give their seats; without it or `seats`, the decks are the players.
    `blitz_piles` maps names to their Blitz Pile's size, where that isn't 10. The rest is as in `count` and `watch`.
    """
    from blitzcam.video.feeding import rounds_in
    from blitzcam.video.following import Follower
    from blitzcam.video.setup import Setup
    from blitzcam.vision.io.sources import open_source

    check_mappings(left=left, players=players, seats=seats, blitz_piles=blitz_piles)
    follower = Follower(Setup("follow", players or {}, seats or {}, plain_numbers(left), plain_numbers(blitz_piles)))
    return rounds_in(open_source(source), follower, lambda scored: scored, progress, stop)


def count(
    source: int | str | os.PathLike[str],
    *,
    piles: Photo | None = None,
    left: Mapping[str, int] | None = None,
    players: Mapping[str, str] | None = None,
    then_leftovers: bool = False,
    progress: Callable[[CountedRound], None] | None = None,
    stop: Event | None = None,
) -> Generator[CountedRound, None, None]:
    """Count backs as they are dealt onto stacks, and yield each round when its stacks are cleared or the video ends.

    `source` is a camera's index, a video file or a stream's URL. `piles` and `left` are about the first round, and
    are otherwise as in `score`. With `then_leftovers`, the deal after each round's is of its leftover Blitz cards.
    `progress` is called with the round so far, and setting `stop` ends the video. Raises PhotoError, DeckError,
    RulesError or SourceError; a source that fails part-way first yields the round so far.
    """
    from blitzcam.video.feeding import rounds_in
    from blitzcam.video.following import Follower
    from blitzcam.video.setup import Setup
    from blitzcam.vision import pipeline
    from blitzcam.vision.io.sources import open_source

    check_mappings(left=left, players=players)
    photo = None if piles is None else open_photo(piles, "piles")
    setup = Setup("count", players or {}, left=plain_numbers(left), then_leftovers=then_leftovers)
    follower = Follower(replace(setup, piles=pipeline.read_piles(photo)) if photo else setup)
    return rounds_in(open_source(source), follower, _counted, progress, stop)


def watch(
    source: int | str | os.PathLike[str],
    *,
    seats: Mapping[str, str | float] | None = None,
    left: Mapping[str, int] | None = None,
    progress: Callable[[WatchedRound], None] | None = None,
    stop: Event | None = None,
) -> Generator[WatchedRound, None, None]:
    """Follow the play, and yield each round when the table is cleared or the video ends.

    `seats` maps names to a side of the picture, or to degrees clockwise from its bottom; without it, the sides that
    played are the players. The rest is as in `count`. Raises RulesError or SourceError.
    """
    from blitzcam.video.feeding import rounds_in
    from blitzcam.video.following import Follower
    from blitzcam.video.setup import Setup
    from blitzcam.vision.io.sources import open_source

    check_mappings(left=left, seats=seats)
    follower = Follower(Setup("watch", seats=seats or {}, left=plain_numbers(left)))
    return rounds_in(open_source(source), follower, _watched, progress, stop)


def _counted(scored: FollowedRound) -> CountedRound:
    return CountedRound(
        scored.players, scored.backs, scored.pile_total, scored.warnings, scored.ranges, scored.witnesses
    )


def _watched(scored: FollowedRound) -> WatchedRound:
    return WatchedRound(scored.players, scored.plays, scored.piles, scored.warnings, scored.ranges, scored.witnesses)
