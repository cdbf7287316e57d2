"""Measure, and write the tables of docs/figures.md between their markers."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from blitzcam.datasets.art.library import open_library
from blitzcam.datasets.evaluation.commands import parser_with_folders, with_exit_status
from blitzcam.datasets.evaluation.parallel import CORES
from blitzcam.datasets.figures import films, photos, simulated
from blitzcam.datasets.figures.page import revision, rewritten
from blitzcam.datasets.figures.section import Bench, Section
from blitzcam.game.errors import BlitzcamError

COMMAND = "python -m blitzcam.datasets.figures"
SECTIONS = {
    "real-photos": photos.REAL,
    "photos": photos.RENDERED,
    "sortings": films.SORTINGS,
    "rounds": films.ROUNDS,
    "simulated-rounds": simulated.ROUNDS,
    "simulated-sortings": simulated.SORTINGS,
    "oracles": simulated.ORACLES,
}


@with_exit_status
def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_with_folders(COMMAND, __doc__)
    add = parser.add_argument
    add("section", nargs="?", choices=SECTIONS, help="default: all of them, which takes hours")
    add("sizes", nargs="*", metavar="SET=COUNT", help="only these sets of the section, with so many trials each")
    add("--first-seed", type=int, help="default: the section's own, which nothing was tuned on")
    add("--jobs", type=int, choices=range(1, CORES + 1), default=CORES, help="how many processes")
    add("--page", type=Path, default=Path("docs/figures.md"), help="default: docs/figures.md")
    options = parser.parse_args(arguments)
    if options.first_seed is not None and options.first_seed < 0:
        parser.error("--first-seed must be 0 or more")
    names = [options.section] if options.section else list(SECTIONS)
    library, code = open_library(options.art, options.fonts, held_out=True), revision()
    for name in names:
        rewritten(options.page, name, "")  # A missing marker is found before hours of measuring.
    for name, section in ((name, SECTIONS[name]) for name in names):
        sizes = _sizes(section, options.sizes) or section.sizes
        first_seed = section.first_seed if options.first_seed is None else options.first_seed
        table = section.measure(Bench(sizes, first_seed, library, options.art, options.out, options.jobs))
        text = f"{table}\n\nMeasured with {code}, by `{_command(name, options, sizes, first_seed)}`."
        print(text, end="\n\n", flush=True)
        options.page.write_text(rewritten(options.page, name, text), encoding="utf-8", newline="\n")


def _sizes(section: Section, typed: Sequence[str]) -> dict[str, int]:
    sizes = {}
    for name, _, count in (each.partition("=") for each in typed):
        if name not in section.sizes:
            raise BlitzcamError(f"There is no set {name!r} here. The sets are: {', '.join(section.sizes) or 'none'}.")
        if not count.isdecimal() or not int(count):
            raise BlitzcamError(f"Give a count of 1 or more, such as {name}=20.")
        sizes[name] = int(count)
    return sizes


def _command(name: str, options: argparse.Namespace, sizes: dict[str, int], first_seed: int) -> str:
    words = [COMMAND, name, *(f"{each}={count}" for each, count in sizes.items())]
    words += [f"--first-seed {first_seed}"] * bool(sizes)
    return " ".join(words + ["--art ART"] * bool(options.art) + ["--fonts FONTS"] * bool(options.fonts))


if __name__ == "__main__":
    sys.exit(main())
