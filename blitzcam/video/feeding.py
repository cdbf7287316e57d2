"""Runs a video past the driver, and keeps the round so far when the video fails."""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from threading import Event
from typing import TypeVar

from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.errors import SourceError
from blitzcam.game.names import printable
from blitzcam.video.following import Follower
from blitzcam.video.ranges import allowing_for_the_unseen
from blitzcam.vision.io.sources import Feed
from blitzcam.vision.rounds.results import FollowedRound

PROGRESS_EVERY_S = 0.2
"""Of the video's time."""

Scored = TypeVar("Scored")


def rounds_in(
    feed: Feed,
    follower: Follower,
    result: Callable[[FollowedRound], Scored],
    progress: Callable[[Scored], None] | None,
    stop: Event | None,
) -> Generator[Scored, None, None]:
    """Yields each round that has cards. A SourceError or Ctrl-C is raised after the round so far."""

    def given(scored: FollowedRound, *doubts: Doubt) -> Scored:
        # The source's own fault is the better account of why the round ends early.
        own = [doubt for doubt in scored.warnings if doubt.code not in {each.code for each in doubts}]
        return result(allowing_for_the_unseen(replace(scored, warnings=(*own, *doubts), observed=None)))

    time, next_progress = 0.0, 0.0
    failure: SourceError | KeyboardInterrupt | None = None
    try:
        with closing(feed.frames(stop)) as frames:
            for frame in frames:
                time = frame.time
                for ended in follower.see(frame, feed.upcoming()):
                    yield given(ended, *_take_damage(feed, before=time))
                follower.check_size(feed.name)
                if progress and time >= next_progress:
                    progress(given(follower.so_far()))
                    next_progress = time + PROGRESS_EVERY_S
    except (SourceError, KeyboardInterrupt) as error:
        failure = error
    follower.check_size(feed.name)  # Such a film has no round worth keeping.
    last = follower.finish()
    doubts = [*_take_damage(feed, before=math.inf if feed.finished else time), *_cut_short(feed, failure, time)]
    yield from (given(ended, *doubts) for ended in last)
    if not last and not failure and doubts and doubts[0].code == Code.DAMAGED_VIDEO:
        # A whole round may have been in the damaged part.
        failure = SourceError(f"{printable(feed.name)}: {doubts[0].message}")
    if failure:
        raise failure


def _take_damage(feed: Feed, before: float) -> list[Doubt]:
    """The decoder runs ahead, so later damage is left for the round that it falls in."""
    times = []
    while feed.damage and feed.damage[0] < before:
        times.append(feed.damage.pop(0))
    if not times:
        return []
    message = f"The video is damaged at {times[0]:.1f} seconds, so cards may have been missed."
    return [Doubt(Code.DAMAGED_VIDEO, message)]


def _cut_short(feed: Feed, failure: BaseException | None, time: float) -> list[Doubt]:
    if isinstance(failure, SourceError):
        return [Doubt(Code.VIDEO_CUT_SHORT, f"This is only the round so far. {failure}")]
    if not feed.live and not feed.finished:
        message = f"This is only the round so far. Reading was stopped at {time:.1f} seconds."
        return [Doubt(Code.VIDEO_CUT_SHORT, message)]
    return []
