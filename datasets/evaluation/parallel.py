"""Spreads a measurement's seeds over processes."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

CORES = os.cpu_count() or 1

Result = TypeVar("Result")


def in_parallel(measure: Callable[[int], Result], seeds: Iterable[int], jobs: int) -> Iterator[Result]:
    """In the order of the seeds."""
    if jobs == 1:
        yield from map(measure, seeds)
        return
    with ProcessPoolExecutor(jobs, get_context("spawn"), _use_one_thread) as pool:
        yield from pool.map(measure, seeds)


def _use_one_thread() -> None:
    os.environ["BLITZCAM_THREADS"] = "1"
