"""The sets of simulated rounds, and how well their noisy events are read."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from blitzcam.datasets.evaluation.parallel import in_parallel
from blitzcam.datasets.video.simulation import evening, noisy_events, sorting
from blitzcam.datasets.video.simulation.grading import follow_events, grade_all, setup_for
from blitzcam.datasets.video.simulation.oracles import ORACLES
from blitzcam.datasets.video.simulation.script import Script
from blitzcam.vision.rounds.phases import Mode

FIRST_UNSEEN_SEED = 1_000_000
"""Those below are for fitting and tuning."""
WRONG = "wrong"
ALL_ORACLES = "all of these"


def _evening(seed: int, **choices: Any) -> Script:
    return evening(seed, stacked=seed % 3 == 0, rows_stay=seed % 5 < 2, dealt=seed % 7 < 3, **choices)


def _sorting(seed: int, piles_first: bool | None = None) -> Script:
    return sorting(seed, stacked=seed % 3 > 0, piles_first=seed % 2 == 0 if piles_first is None else piles_first)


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
    "piles": ("count", partial(_sorting, piles_first=True)),
    "no-piles": ("count", partial(_sorting, piles_first=False)),
}


def measure(name: str, seeds: Iterable[int], jobs: int = 1) -> Counter[str]:
    return sum(in_parallel(partial(_marks, name), seeds, jobs), Counter())


def won_back(name: str, seeds: Iterable[int], jobs: int = 1) -> Counter[str]:
    """How many seeds are `WRONG`, and how many of those are exact with each oracle and with `ALL_ORACLES`."""
    return sum(in_parallel(partial(_won_back, name), seeds, jobs), Counter())


def oracles_for(name: str) -> list[str]:
    """A sorting has no plays whose owner an arm or a seat could tell."""
    return [kind for kind in (*ORACLES, "seats") if SETS[name][0] != "count" or kind not in ("arms", "seats")]


def _marks(name: str, seed: int, true: Collection[str] = ()) -> Counter[str]:
    mode, script = SETS[name][0], SETS[name][1](seed)
    setup = setup_for(script, mode)
    setup = replace(setup, seats=setup_for(script, "watch").seats) if "seats" in true else setup
    return grade_all(script, follow_events(setup, noisy_events(script, seed, oracles=true)))


def _won_back(name: str, seed: int) -> Counter[str]:
    """A round that is wrong is read again, with the same faults but for those that an oracle corrects."""

    def is_exact(true: Collection[str]) -> bool:
        marks = _marks(name, seed, true)
        return marks["exact"] == marks["rounds"]

    rows = {kind: [kind] for kind in oracles_for(name)} | {ALL_ORACLES: oracles_for(name)}
    return Counter() if is_exact(()) else Counter([WRONG, *(title for title, true in rows.items() if is_exact(true))])
