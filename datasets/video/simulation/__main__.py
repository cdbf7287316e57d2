"""Measures the reading of rounds on simulated noisy events, or fits its weights."""

import argparse
import gc
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from blitzcam.datasets.evaluation.bounds import error_rate
from blitzcam.datasets.evaluation.video.running import memory
from blitzcam.datasets.video.simulation import evening, noisy_events, sorting
from blitzcam.datasets.video.simulation.examples import Truth, filmed, simulated
from blitzcam.datasets.video.simulation.fitting import fit_models, fit_slips
from blitzcam.datasets.video.simulation.grading import Frames, follow_events, grade_all, setup_for
from blitzcam.datasets.video.simulation.oracles import ORACLES
from blitzcam.datasets.video.simulation.script import Script
from blitzcam.video.following import Follower
from blitzcam.vision.rounds.fitted import fitted
from blitzcam.vision.rounds.phases import Mode

FITTED_ON = {"whole": 0.7, "play": 0.7, "centre": 0.15, "sorting": 2.0}
"""The rounds of each set, for each one that `--count` asks for."""
MEMORY_EVERY_S = 600
FIRST_UNSEEN_SEED = 1_000_000
"""Those below are for fitting."""


def _evening(seed: int, **choices: Any) -> Script:
    return evening(seed, stacked=seed % 3 == 0, rows_stay=seed % 5 < 2, dealt=seed % 7 < 3, **choices)


def _sorting(seed: int) -> Script:
    return sorting(seed, stacked=seed % 3 > 0, piles_first=seed % 2 == 0)


SETS: dict[str, tuple[Mode, Callable[[int], Script]]] = {
    "whole": ("follow", _evening),
    "tidy": ("follow", partial(_evening, tidy=True)),
    "play": ("follow", partial(_evening, until="blitz")),
    "evenings": ("follow", partial(_evening, rounds=3)),
    "unsorted": ("follow", partial(_evening, sorted_in_view=False)),
    "cropped": ("follow", partial(_evening, view="cropped")),
    "six": ("follow", partial(_evening, players=6)),
    "centre": ("watch", partial(_evening, view="centre", until="blitz")),
    "sorting": ("count", _sorting),
}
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
    measure = commands.add_parser("measure", help="grade the rounds of one set")
    oracles = commands.add_parser("oracles", help="show how many rounds each kind of true event wins back")
    for command in (measure, oracles):
        command.add_argument("set", choices=SETS)
        command.add_argument("--first-seed", type=int, default=FIRST_UNSEEN_SEED)
        command.add_argument("--count", type=int, default=200)
    fit = commands.add_parser("fit", help="write models/rounds.json")
    fit.add_argument("--films", type=Path, help="a folder of labelled films, to fit on the tracker's own events too")
    fit.add_argument("--count", type=int, default=100, help="about how many rounds of each simulated set")
    fit.add_argument("--only", nargs="+", choices=fitted(), default=fitted(), help="leave the other models as they are")
    commands.add_parser("endure", help="show the memory in use over an hour of rounds")
    options = parser.parse_args()
    if options.command in ("measure", "oracles"):
        run = _measure if options.command == "measure" else _compare_oracles
        run(options.set, range(options.first_seed, options.first_seed + options.count))
    elif options.command == "endure":
        _endure()
    else:
        if models := [model for model in options.only if model != "slips"]:
            fit_models(_truths(options.count, options.films), models)
        if "slips" in options.only and options.films:
            fit_slips(filmed(options.films))


def _truths(count: int, films: Path | None) -> Iterator[Truth]:
    for name, share in FITTED_ON.items():
        yield from (simulated(*run) for run in _runs(name, range(round(share * count))))
    yield from filmed(films) if films else ()


def _runs(name: str, seeds: range) -> Iterator[tuple[Script, Frames]]:
    for seed in seeds:
        script = SETS[name][1](seed)
        yield script, noisy_events(script, seed)


def _measure(name: str, seeds: range) -> None:
    marks: Counter[str] = Counter()
    for script, frames in _runs(name, seeds):
        marks.update(grade_all(script, follow_events(setup_for(script, SETS[name][0]), frames)))
    for mark, of in SHARES.items():
        if marks[of] and (marks["plays"] or "blitz" not in mark):
            print(f"{mark:28}{marks[mark]:7} of {marks[of]:<7}{marks[mark] / marks[of]:8.2%}")
    for mark in ("sure", "sure centres"):
        print(f"wrong among the {mark}: {error_rate(marks[f'wrong and {mark}'], marks[mark])}")


def _compare_oracles(name: str, seeds: range) -> None:
    """The rounds that are wrong are read again, with the same faults but for those that an oracle corrects."""
    mode = SETS[name][0]

    def is_exact(script: Script, seed: int, true: Collection[str]) -> bool:
        setup = setup_for(script, mode)
        setup = replace(setup, seats=setup_for(script, "watch").seats) if "seats" in true else setup
        marks = grade_all(script, follow_events(setup, noisy_events(script, seed, oracles=true)))
        return marks["exact"] == marks["rounds"]

    # A sorting has no plays whose owner an arm or a seat could tell.
    kinds = [kind for kind in (*ORACLES, "seats") if mode != "count" or kind not in ("arms", "seats")]
    rows = {kind.capitalize(): [kind] for kind in kinds} | {"All of these": kinds}
    wrong, won = 0, Counter[str]()
    for seed in seeds:
        if not is_exact(script := SETS[name][1](seed), seed, ()):
            wrong += 1
            won.update(title for title, true in rows.items() if is_exact(script, seed, true))
            print(f"up to seed {seed}: {wrong} wrong, {dict(won)}", file=sys.stderr)
    print(f"| Made true | Won back, of the {wrong} wrong in {len(seeds)} |\n| --- | --- |")
    print(*(f"| {title} | {won[title]} |" for title in rows), sep="\n")


def _endure() -> None:
    script = _evening(FIRST_UNSEEN_SEED, rounds=40, players=4)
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
