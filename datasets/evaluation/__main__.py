"""The evaluation command."""

import argparse
import sys
from pathlib import Path

from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.evaluation.cache import cached_trial
from blitzcam.datasets.evaluation.contact_sheet import write_sheet
from blitzcam.datasets.evaluation.measures import Outcome, measure_empty, measure_labelled, measure_trials
from blitzcam.datasets.scenes.trials import KINDS
from blitzcam.game.errors import BlitzcamError

_TABLES = "tables"
_FULL_COUNTS = {"round": 200}
_USUAL_COUNT = 50


def main() -> int:
    parser = argparse.ArgumentParser("python -m blitzcam.datasets.evaluation", description="Measure recognition.")
    add = parser.add_argument
    add("sets", nargs="*", default=KINDS, help=f"{', '.join(KINDS)}, {_TABLES}, or a folder in the label format")
    add("--art", type=Path, help="a folder with cards/, tables/ and hands/")
    add("--fonts", type=Path, help="a folder with gothic/ and round/")
    add("--count", type=int, help="trials of each rendered kind (default: 200 of round, 50 of the others)")
    add("--first-seed", type=int, default=0, help="tune on other seeds than you report on")
    add("--without-piles", action="store_true", help="score rounds from the backs alone")
    add("--changed", action="store_true", help="turn, mirror, dim and warm the pictures of a folder")
    add("--out", type=Path, default=Path("runs/evaluation"), help="for the rendered trials and the contact sheets")
    options = parser.parse_args()
    try:
        library = open_library(options.art, options.fonts, held_out=True)
        for name in options.sets:
            outcome = _measure(name, options, library)
            sheet = options.out / f"failures-{Path(name).resolve().name}.jpg"
            write_sheet(sheet, outcome.tiles)
            print(
                *outcome.notes, *[f"Failures are pictured in {sheet}"] * bool(outcome.tiles), sep="\n", file=sys.stderr
            )
            print(f"{name}: {', '.join(f'{what} {count}' for what, count in outcome.counts.items())}", flush=True)
    except (BlitzcamError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _measure(name: str, options: argparse.Namespace, library: Library) -> Outcome:
    if name in KINDS:
        seeds = range(options.first_seed, options.first_seed + (options.count or _FULL_COUNTS.get(name, _USUAL_COUNT)))
        folders = (cached_trial(options.out / "trials", name, seed, library) for seed in seeds)
        return measure_trials(name, folders, with_piles=not options.without_piles)
    if name == _TABLES:
        if not library.tables:
            raise BlitzcamError("The tables set needs --art, a folder with pictures in tables/.")
        return measure_empty(library.tables)
    return measure_labelled(Path(name), changed=options.changed)


if __name__ == "__main__":
    sys.exit(main())
