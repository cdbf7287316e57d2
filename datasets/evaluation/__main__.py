"""The evaluation command."""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.evaluation.bounds import error_rate
from blitzcam.datasets.evaluation.cache import cached_trial
from blitzcam.datasets.evaluation.commands import parser_with_folders, with_exit_status
from blitzcam.datasets.evaluation.contact_sheet import write_sheet
from blitzcam.datasets.evaluation.outcome import Outcome
from blitzcam.datasets.evaluation.photos import measure_counted, measure_empty, measure_labelled, read_counts
from blitzcam.datasets.evaluation.reliability import write_plot
from blitzcam.datasets.evaluation.trials import FULL_COUNTS, measure_trials
from blitzcam.datasets.labels import FILE_NAME
from blitzcam.datasets.scenes.trials import KINDS
from blitzcam.game.errors import BlitzcamError

_TABLES = "tables"


@with_exit_status
def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_with_folders("python -m blitzcam.datasets.evaluation", "Measure recognition.")
    add = parser.add_argument
    add("sets", nargs="*", default=KINDS, help=f"{', '.join(KINDS)}, {_TABLES}, or a folder in the label format")
    add(
        "--count",
        type=int,
        help="trials of each rendered kind (default: 200 of round, 100 of teaching, 50 of the others)",
    )
    add("--first-seed", type=int, default=0, help="tune on other seeds than you report on")
    add("--tilt", type=float, metavar="DEGREES", help="from straight above, for every photo of a round")
    add("--without-piles", action="store_true", help="score rounds from the backs alone")
    add("--changed", action="store_true", help="turn, mirror, dim and warm the pictures of a folder")
    options = parser.parse_args(arguments)
    library = open_library(options.art, options.fonts, held_out=True)
    predictions: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    together: Counter[str] = Counter()
    for name in options.sets:
        outcome = _measure(name, options, library)
        sheet = options.out / f"failures-{Path(name).resolve().name}.jpg"
        write_sheet(sheet, outcome.tiles)
        print(*outcome.notes, *[f"Failures are pictured in {sheet}"] * bool(outcome.tiles), sep="\n", file=sys.stderr)
        print(f"{name}: {', '.join(f'{what} {count}' for what, count in outcome.counts.items())}", flush=True)
        for title, pairs in outcome.predictions.items():
            predictions[title] += pairs
        together.update(outcome.counts)
    if together["trials"]:
        silent = error_rate(together["wrong and not flagged"], together["not flagged"])
        print(f"Wrong, of all those not flagged: {silent}", file=sys.stderr)
    if predictions:
        write_plot(options.out / "reliability.svg", predictions)


def _measure(name: str, options: argparse.Namespace, library: Library) -> Outcome:
    if name in KINDS:
        seeds = range(options.first_seed, options.first_seed + (options.count or FULL_COUNTS[name]))
        folders = (cached_trial(options.out / "trials", name, seed, library, options.tilt) for seed in seeds)
        return measure_trials(name, folders, with_piles=not options.without_piles)
    if name == _TABLES:
        if not library.tables:
            raise BlitzcamError("The tables set needs --art, a folder with pictures in tables/.")
        return measure_empty(library.tables)
    folder = Path(name)
    if not (folder / FILE_NAME).exists() and (trials := sorted(folder.glob(f"*/{FILE_NAME}"))):
        return measure_trials(folder.name, (file.parent for file in trials), with_piles=not options.without_piles)
    counts = read_counts(folder)
    return measure_counted(folder, counts) if counts else measure_labelled(folder, changed=options.changed)


if __name__ == "__main__":
    sys.exit(main())
