"""Runs the public functions over a film, as a user's program would, and times them."""

import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from time import perf_counter, process_time
from typing import Any
from unittest import mock

import blitzcam
from blitzcam.datasets.evaluation.video.truth import Truth
from blitzcam.game.errors import SourceError
from blitzcam.video.results import CountedRound, FollowedRound, WatchedRound
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.limits import TooSmallError
from blitzcam.vision.io.sources import Feed, open_source
from blitzcam.vision.tracking.still import LiveReader, Still

Result = Still | CountedRound | WatchedRound | FollowedRound
Frames = Generator[Frame, None, None]

_WARM_UP_S = 1.5


@dataclass
class Run:
    """Times are the film's."""

    ended: list[tuple[float, Result]] = field(default_factory=list)
    """What was handed over, and when; at infinity where that took the end of the film."""
    so_far: list[tuple[float, Result]] = field(default_factory=list)
    costs: list[tuple[float, float]] = field(default_factory=list)
    """Each frame's time, and the seconds by the clock that it took to recognise."""
    wall_s: float = 0
    cpu_s: float = 0
    """Both with decoding."""
    refused: bool = False
    """The film's cards are too small to read, and it said so."""

    @property
    def seconds(self) -> float:
        return self.costs[-1][0] if self.costs else 0


def recognise(video: Path, truth: Truth, progress: Callable[[Any], None]) -> Iterator[Result]:
    """It is told what players would have told it: their decks, or for `watch` their seats. It is told no total."""
    if truth.mode == "count":
        return blitzcam.count(video, players=truth.decks, progress=progress)
    if truth.mode == "watch":
        return blitzcam.watch(video, seats=truth.seats or {side: side for side in truth.decks}, progress=progress)
    if truth.mode == "follow":
        return blitzcam.follow(video, players=truth.decks, blitz_piles=truth.blitz_piles, progress=progress)
    stills = map(LiveReader(list(truth.decks.values()), len(truth.decks)).see, open_source(video).frames())
    return (still for still in stills if still and (still.stacks or still.table.piles))


def tapped(tap: Callable[[Frames], Frames]) -> AbstractContextManager[object]:
    """While it lasts, every source's frames pass through `tap`."""
    frames = Feed.frames

    def through(feed: Feed, stop: Event | None = None) -> Frames:
        return tap(frames(feed, stop))

    return mock.patch.object(Feed, "frames", through)


def run_film(video: Path, truth: Truth, until: float = float("inf")) -> Run:
    run, now = Run(), 0.0

    def timed(frames: Frames) -> Frames:
        nonlocal now
        for frame in frames:
            if frame.time > until:
                break
            now, began = frame.time, perf_counter()
            yield frame
            run.costs.append((now, perf_counter() - began))
        frames.close()
        now = float("inf")

    wall, cpu = perf_counter(), process_time()
    with tapped(timed):
        try:
            for result in recognise(video, truth, lambda result: run.so_far.append((now, result))):
                run.ended.append((now, result))
        except SourceError as error:
            if error.code != TooSmallError.code:
                raise
            run.refused = True
    run.wall_s, run.cpu_s = perf_counter() - wall, process_time() - cpu
    return run


def warm_up(video: Path, truth: Truth) -> None:
    """Loading the nets is no part of following a film."""
    run_film(video, truth, _WARM_UP_S)


def worst_lag(costs: Sequence[tuple[float, float]]) -> float:
    """How far behind a live camera the answers would have fallen, had no frame been dropped to catch up."""
    done = worst = 0.0
    for time, cost in costs:
        done = max(done, time) + cost
        worst = max(worst, done - time)
    return worst


def memory(*, peak: bool) -> str:
    """This process's. Outside Linux only the peak is known."""
    if sys.platform == "linux":
        kilobytes = Path("/proc/self/status").read_text().split("VmHWM:" if peak else "VmRSS:")[1].split()[0]
        return f"{int(kilobytes) * 1024 / 1e6:.0f} MB {'at the peak' if peak else 'resident'}"
    if sys.platform == "win32":
        return "not measured"
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.0f} MB at the peak"
