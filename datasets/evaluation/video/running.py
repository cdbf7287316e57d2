"""Runs a film down the path that `follow`, `count` and `watch` share, and times it."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Event
from time import perf_counter, process_time

from blitzcam.datasets.evaluation.video.truth import Truth
from blitzcam.game.errors import BlitzcamError, SourceError
from blitzcam.video.feeding import rounds_in
from blitzcam.video.following import Follower
from blitzcam.video.setup import Setup
from blitzcam.vision.io.feed import Feed
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.limits import TooSmallError
from blitzcam.vision.io.video import read_video_file
from blitzcam.vision.rounds.results import VideoRound
from blitzcam.vision.tracking.still import LiveReader, Still

Result = Still | VideoRound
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


class TappedFeed(Feed):
    """A file whose frames pass through `tap`."""

    def __init__(self, video: Path, tap: Callable[[Frames], Frames]) -> None:
        super().__init__(str(video), partial(read_video_file, video), live=False)
        self._tap = tap

    def frames(self, stop: Event | None = None) -> Frames:
        return self._tap(super().frames(stop))


def setup_for(truth: Truth) -> Setup:
    """What players would have told it: their decks, or for `watch` their seats. It is told no total."""
    if truth.mode == "live":
        raise BlitzcamError("A live reading has no tracker, and so no events.")
    if truth.mode == "watch":
        return Setup("watch", seats=truth.seats or {side: side for side in truth.decks})
    return Setup(truth.mode, truth.decks, blitz_piles=truth.blitz_piles)


def recognise(feed: Feed, truth: Truth, progress: Callable[[Result], None]) -> Iterator[Result]:
    if truth.mode != "live":
        return rounds_in(feed, Follower(setup_for(truth)), lambda scored: scored, progress, None)
    stills = map(LiveReader(list(truth.decks.values()), len(truth.decks)).see, feed.frames())
    return (still for still in stills if still and (still.stacks or still.table.piles))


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
    try:
        for result in recognise(TappedFeed(video, timed), truth, lambda result: run.so_far.append((now, result))):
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
