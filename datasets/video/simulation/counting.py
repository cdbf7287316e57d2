"""Counts how often the tracker reports what in sortings whose truth is known, for `models/sorting.json`."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from blitzcam.datasets.evaluation.video.events import read_events, tracked
from blitzcam.datasets.video.faults import TIME_FAULTS
from blitzcam.datasets.video.labels import LiveLabels, read_labels
from blitzcam.datasets.video.simulation.evenings import evening, sorting
from blitzcam.datasets.video.simulation.grading import Frames
from blitzcam.datasets.video.simulation.script import Lying, Script
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.centre import find_centre
from blitzcam.vision.rounds.history import LASTING_S, History
from blitzcam.vision.rounds.landings import CONTEXTS_S, context_of
from blitzcam.vision.rounds.rates import FILE, GRADES, grade, rates
from blitzcam.vision.rounds.relocation import refit
from blitzcam.vision.rounds.sites import SETTLING_S, Site, hides
from blitzcam.vision.rounds.stacks import KINDS, Traits, kind_of, sites_with_traits
from blitzcam.vision.tracking.events import CameraLost, Gap, PlaneFitted

SAME_LANDING_S = 0.4
FEW_CARDS = 3
"""As many as may lie on a stack before it is first read."""

Piles = Mapping[int, Sequence[Lying]]


def filmed(folder: Path) -> Iterator[tuple[Script, Frames]]:
    """Each film that was rendered into the folder is tracked once, and its events are kept beside it."""
    for path in sorted(folder.glob("*.json")):
        labels, seed = read_labels(path), int(path.stem.rpartition("-")[2])
        # Films with a gap are flagged, not counted through.
        if not isinstance(labels, LiveLabels) and not set(labels.conditions.faults) & set(TIME_FAULTS):
            script = sorting(seed, **labels.choices) if labels.kind == "count" else evening(seed, **labels.choices)
            yield script, read_events(tracked(path.with_suffix(".mp4")))[1]


def write_rates(simulated: Iterable[tuple[Script, Frames, Piles]], filmed: Iterable[tuple[Script, Frames]]) -> None:
    """The films count as much as the simulated events.

    Only the simulator knows what lies at each site, and only the films show what passes for a back under another.
    """
    kinds, traits = np.ones(len(KINDS)), defaultdict[str, Array](lambda: np.tile([0.5, 1.0], (len(KINDS), 1)))
    reports = [defaultdict[str, Array](lambda: np.full(len(GRADES) + 2, 0.1)) for _ in range(2)]
    for script, frames, piles in simulated:
        sites = _sites(script, frames)
        true = {site: _kind(site, piles) for site in sites}
        for site, seen in sites.items():
            kinds[kind := KINDS.index(true[site])] += 1
            for name, cases in seen.items():
                traits[name][kind] += cases
        _count_reports(script, [site for site in sites if true[site] == "stack"], reports[0])
    found = {"kinds": kinds / kinds.sum(), "sites": {name: each[:, 0] / each[:, 1] for name, each in traits.items()}}
    _write(rates() | found)
    for script, frames in filmed:
        sites = _sites(script, frames)
        _count_reports(script, [site for site, seen in sites.items() if kind_of(seen)["stack"] > 0.5], reports[1])
    simulator, films = (_shares(counts) for counts in reports)
    both = {name: (shares + films.get(name, shares)) / 2 for name, shares in simulator.items() if "peeping" not in name}
    _write(rates() | found | films | both)


def _sites(script: Script, frames: Frames) -> dict[Site, Traits]:
    history, [true, *_] = History(), script.rounds
    for event in (event for _, events in frames for event in events):
        if isinstance(event, PlaneFitted):
            refit(history, event)
        elif not isinstance(event, Gap | CameraLost):
            history.add(event)
    if not true.plays:
        return sites_with_traits(history, -math.inf, ())
    over_at = true.plays[-1].time + LASTING_S
    return sites_with_traits(history, over_at, find_centre(history, -math.inf, over_at).rows)


def _kind(site: Site, piles: Piles) -> str:
    states = piles.get(max(site.places, key=lambda place: (place.number in piles, len(place.events))).number)
    if not states:
        return "passing" if site.gone_at < math.inf else "pattern"
    # A stack that was begun before the camera started is known by the cards that come to it.
    gains = [after for before, after in pairwise(states) if len(after.cards) > len(before.cards)]
    if any(state.cards and state.move and state.move.kind in ("sort", "slide") for state in (states[0], *gains)):
        return "stack"
    moves = {state.move.kind for state in states if state.move}
    return "heap" if moves & {"sort", "play"} and "wood" not in moves else "packet"


def _count_reports(script: Script, stacks: Sequence[Site], counts: dict[str, Array]) -> None:
    """Of the decks that have one stack."""
    moves = [move for move in script.moves if move.kind in ("sort", "correct", "slide")]
    decks = {move.poses[0].pile: move.cards[-1].deck for move in moves[::-1]}
    for stack in (each for each in stacks if sum(other.deck == each.deck for other in stacks) == 1):
        true = [move.end for move in moves if decks[move.poses[0].pile] == stack.deck and move.kind != "slide"]
        reports = set(stack.landings)
        for time in (time for time in true[1:] if time > stack.first - LASTING_S):
            near = (each for each in reports if abs(each.time - max(time, stack.first)) < SAME_LANDING_S)
            report = max(near, key=lambda each: each.probability - abs(each.time - time), default=None)
            counts["landing"][grade(report.probability) if report else -1] += 1
            reports -= {report}
        for report in (each for each in reports if each.time > stack.first):
            counts[context_of(report, stack, stacks)][grade(report.probability)] += 1
        for index, news in stack.news.items():
            came = any(hides(stack.looks[index], time) and time > stack.looks[index - 1].time for time in true)
            counts["change" if came else "false change"][grade(news)] += 1
        for look in (each for each in (stack.looks[0], *stack.changes) if each.under):
            if 0 < (cards := sum(time < look.time + SETTLING_S for time in true)) <= FEW_CARDS:
                counts["peeping" if cards > 1 else "false peeping"][grade(look.under[-1])] += 1


def _shares(counts: Mapping[str, Array]) -> dict[str, Array]:
    """False landings are counted by the true card."""
    of = {name: counts["landing" if name in CONTEXTS_S else name].sum() for name in list(counts)}
    return {name: (counts[name] / of[name])[: len(GRADES) + 1 + (name == "landing")] for name in of}


def _write(found: Mapping[str, object]) -> None:
    def lines(value: object, indent: str) -> str:
        if not isinstance(value, Mapping):
            return json.dumps([float(f"{rate:.3g}" if rate < 0.9 else f"{rate:.4f}") for rate in np.array(value)])
        rows = ",\n".join(f'{indent}  "{name}": {lines(each, indent + "  ")}' for name, each in value.items())
        return f"{{\n{rows}\n{indent}}}"

    FILE.write_text(lines(found, "") + "\n", encoding="utf-8")
    rates.cache_clear()
