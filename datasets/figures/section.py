"""What a section of the figures is given, and the words of its table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.evaluation.bounds import upper_bound

SILENT = "Wrong among those passed as sure; the 95% upper bound"


@dataclass(frozen=True)
class Bench:
    sizes: dict[str, int]
    """The trials of each set."""
    first_seed: int
    library: Library
    art: Path | None
    out: Path
    jobs: int

    def seeds(self, name: str) -> range:
        return range(self.first_seed, self.first_seed + self.sizes[name])


@dataclass(frozen=True)
class Section:
    measure: Callable[[Bench], str]
    """Gives Markdown."""
    sizes: dict[str, int]
    """Its sets at their full size."""
    first_seed: int = 6000


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (head, ["---"] * len(head), *rows)
    return "\n".join("|" + "".join(f" {cell} |" if cell else " |" for cell in line) for line in lines)


def share(hits: int, tries: int) -> str:
    """A percentage of fewer than 20 would claim too much."""
    if tries < 20:
        return f"{hits:d} of {tries}" if tries else ""
    return f"{hits:,} of {tries:,} ({hits / tries:.{0 if tries < 500 else 1}%})"


def silent_errors(wrong: int, sure: int) -> str:
    if not sure:
        return "None passed"
    bound = upper_bound(wrong, sure)
    return f"{wrong:d} of {sure:,}; {bound:.{2 if bound < 0.02 else 1 if bound < 0.2 else 0}%}"
