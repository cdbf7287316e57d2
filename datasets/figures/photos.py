"""The tables of real and rendered photos."""

import sys
from collections import Counter, defaultdict
from functools import partial

from blitzcam.datasets.evaluation.cache import cached_trial
from blitzcam.datasets.evaluation.outcome import Outcome
from blitzcam.datasets.evaluation.parallel import in_parallel
from blitzcam.datasets.evaluation.photos import measure_counted, measure_empty, measure_labelled, read_counts
from blitzcam.datasets.evaluation.reliability import write_plot
from blitzcam.datasets.evaluation.trials import FULL_COUNTS, measure_trials
from blitzcam.datasets.figures.section import SILENT, Bench, Section, share, silent_errors, table
from blitzcam.game.errors import BlitzcamError

_TILTED = {"round-at-60": 60, "round-at-66": 66}
"""Sets of `round`, and their degrees from straight above."""
_ALONE = {"round-alone": "round", "mixed-alone": "mixed"}
"""The same trials without the photo of the piles."""
_COUNTED = {
    "real-backs": "Overlapping lattice backs, each deck taught from one card",
    "real-patience": "Backs on two tables of patience, taught from each photo of their deck in turn",
}


def _real(bench: Bench) -> str:
    if not bench.art:
        raise BlitzcamError("The real photos need --art, a folder with real-photos/, real-backs/ and tables/.")
    plain, changed = (measure_labelled(bench.art / "real-photos", changed=each).counts for each in (False, True))
    both, empty = plain + changed, measure_empty(bench.library.tables).counts
    rows = [
        ("Required cards read right", _read(plain)),
        ("The same turned, mirrored, dimmed and warmed", _read(changed)),
        (
            "The one whole table, as it is and changed six ways: exactly the Dutch Piles",
            share(both["with exact piles"], both["photos of piles"]),
        ),
    ]
    lessons = Counter[str]()
    for name, measure in _COUNTED.items():
        if labels := read_counts(bench.art / name):
            counts = measure_counted(bench.art / name, labels).counts
            rows.append((measure, _found(counts["found"], counts["backs"], counts["invented backs"])))
            lessons.update(counts)
    rows.append(("Those decks learned, and found again", share(lessons["found again"], lessons["decks"])))
    invented = share(empty["with an invented card"], empty["pictures"])
    rows.append(("Held-out tables and other games with an invented card", invented))
    return table(["Measure", "Result"], rows)


def _read(counts: Counter[str]) -> str:
    return _found(counts["read right"], counts["required cards"], counts["invented cards"])


def _found(right: int, cards: int, invented: int) -> str:
    return f"{share(right, cards)}, {invented or 'none'} invented"


def _rendered(bench: Bench) -> str:
    rows, together = [], Counter[str]()
    predictions: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for name in bench.sizes:
        counts = Counter[str]()
        for outcome in in_parallel(partial(_trial, bench, name), bench.seeds(name), bench.jobs):
            counts.update(outcome.counts)
            sys.stderr.writelines(f"{note}\n" for note in outcome.notes)
            for title, pairs in outcome.predictions.items():
                predictions[title] += pairs
        together.update(counts)
        silent = silent_errors(counts["wrong and not flagged"], counts["not flagged"]) if counts["trials"] else ""
        flagged = str(counts["right but flagged"]) if "exact" in counts else ""
        rows.append((f"`{name}`", _exact(counts), silent, flagged))
    rows.append(("Together", "", silent_errors(together["wrong and not flagged"], together["not flagged"]), ""))
    if predictions:
        write_plot(bench.out / "reliability.svg", predictions)
    return table(["Set", "Exact", SILENT, "Right but flagged"], rows)


def _trial(bench: Bench, name: str, seed: int) -> Outcome:
    kind = "round" if name in _TILTED else _ALONE.get(name, name)
    folder = cached_trial(bench.out / "trials", kind, seed, bench.library, _TILTED.get(name))
    return measure_trials(kind, [folder], with_piles=name not in _ALONE)


def _exact(counts: Counter[str]) -> str:
    if not counts["trials"]:
        again, wrong = counts["found again"], counts["with a wrong outline"]
        return (
            f"{share(counts['accepted'], counts['decks'])} accepted; {again} found again; {wrong} with a wrong outline"
        )
    if "exact" not in counts:
        return f"{share(counts['trials'] - counts['not flagged'], counts['trials'])} flagged"
    return share(counts["exact"], counts["trials"])


REAL = Section(_real, {})
RENDERED = Section(_rendered, FULL_COUNTS | dict.fromkeys([*_TILTED, *_ALONE], 50))
