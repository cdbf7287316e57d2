"""Measures the reading of rounds on simulated noisy events, or counts the rates that it uses."""

import argparse
import gc
import sys
from collections.abc import Iterator
from pathlib import Path

from blitzcam.datasets.evaluation.bounds import error_rate
from blitzcam.datasets.evaluation.memory import memory
from blitzcam.datasets.evaluation.parallel import CORES
from blitzcam.datasets.video.simulation import evening, noisy_events
from blitzcam.datasets.video.simulation.counting import Piles, filmed, write_rates
from blitzcam.datasets.video.simulation.grading import Frames, setup_for
from blitzcam.datasets.video.simulation.measuring import (
    ALL_ORACLES,
    FIRST_UNSEEN_SEED,
    SETS,
    WRONG,
    measure,
    oracles_for,
    won_back,
)
from blitzcam.datasets.video.simulation.noise import true_piles
from blitzcam.datasets.video.simulation.script import Script
from blitzcam.video.following import Follower

MEMORY_EVERY_S = 600
SHARES = {
    "plays right": "plays",
    "centres exact at blitz": "rounds",
    "blitz piles exact": "blitz piles",
    "noticed": "blitzes",
    "early": "rounds",
    "centres exact": "rounds",
    "exact": "rounds",
    "unasked": "rounds",
    "right flagged": "rounds",
    "sure": "rounds",
    "sure centres": "rounds",
    "ranges that hold the truth": "ranges",
    "missed": "rounds",
    "extra": "rounds",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m blitzcam.datasets.video.simulation", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    grades = commands.add_parser("measure", help="grade the rounds of one set")
    oracles = commands.add_parser("oracles", help="show how many rounds each kind of true event wins back")
    for command in (grades, oracles):
        command.add_argument("set", choices=SETS)
        command.add_argument("--first-seed", type=int, default=FIRST_UNSEEN_SEED)
        command.add_argument("--count", type=int, default=200)
        command.add_argument("--jobs", type=int, choices=range(1, CORES + 1), default=CORES, help="processes")
    count = commands.add_parser("fit", help="write models/sorting.json")
    count.add_argument("--films", type=Path, help="a folder of labelled films, to count the tracker's own reports too")
    count.add_argument("--count", type=int, default=100, help="how many rounds of each simulated set")
    commands.add_parser("endure", help="show the memory in use over an hour of rounds")
    options = parser.parse_args()
    if options.command in ("measure", "oracles"):
        run = _measure if options.command == "measure" else _compare_oracles
        run(options.set, range(options.first_seed, options.first_seed + options.count), options.jobs)
    elif options.command == "fit":
        write_rates(_sortings(options.count), filmed(options.films) if options.films else ())
    else:
        _endure()


def _sortings(count: int) -> Iterator[tuple[Script, Frames, Piles]]:
    for name in ("piles", "no-piles", "whole"):
        for seed in range(1000, 1000 + count):
            yield (script := SETS[name][1](seed)), noisy_events(script, seed), true_piles(script, seed)


def _measure(name: str, seeds: range, jobs: int) -> None:
    marks = measure(name, seeds, jobs)
    for mark, of in SHARES.items():
        if marks[of] and (marks["plays"] or "blitz" not in mark):
            print(f"{mark:28}{marks[mark]:7} of {marks[of]:<7}{marks[mark] / marks[of]:8.2%}")
    for mark in ("sure", "sure centres"):
        print(f"wrong among the {mark}: {error_rate(marks[f'wrong and {mark}'], marks[mark])}")


def _compare_oracles(name: str, seeds: range, jobs: int) -> None:
    won = won_back(name, seeds, jobs)
    print(f"| Made true | Won back, of the {won[WRONG]} wrong in {len(seeds)} |\n| --- | --- |")
    print(*(f"| {kind.capitalize()} | {won[kind]} |" for kind in (*oracles_for(name), ALL_ORACLES)), sep="\n")


def _endure() -> None:
    script = evening(FIRST_UNSEEN_SEED, rounds=40, players=4)
    follower, rounds, due = Follower(setup_for(script)), 0, MEMORY_EVERY_S
    frames = noisy_events(script, FIRST_UNSEEN_SEED)
    del script
    gc.collect()
    before = sys.getallocatedblocks()
    for time, events in frames:
        rounds += len(ended := follower.read(events, time))
        if ended and time > due:
            gc.collect()
            objects = sys.getallocatedblocks() - before
            print(f"{time / 60:3.0f} minutes, {rounds:2} rounds: {memory(peak=False)}, {objects} more objects")
            if (due := due + MEMORY_EVERY_S) > 6 * MEMORY_EVERY_S:
                return


if __name__ == "__main__":
    main()
