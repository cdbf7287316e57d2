"""Grades a set's films from their cached events, on every core."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.evaluation.parallel import in_parallel
from blitzcam.datasets.evaluation.video.events import cached_events, read_events, replay
from blitzcam.datasets.evaluation.video.grading import FilmGrade, grade
from blitzcam.datasets.evaluation.video.truth import Truth


def graded(
    folder: Path, name: str, seeds: Sequence[int], library: Library, jobs: int
) -> Iterator[tuple[Truth, FilmGrade]]:
    """By seed. Each film's events are kept as soon as they are whole, so a run that is stopped loses little."""
    return in_parallel(partial(_graded, folder, name, library), seeds, jobs)


def _graded(folder: Path, name: str, library: Library, seed: int) -> tuple[Truth, FilmGrade]:
    truth, frames = read_events(cached_events(folder, name, seed, library))
    return truth, grade(truth, replay(truth, frames))
