"""The tables of rendered films, from their cached events."""

from blitzcam.datasets.evaluation.video.bench import graded
from blitzcam.datasets.evaluation.video.grading import FilmGrade
from blitzcam.datasets.evaluation.video.sets import TARGET_SETS, is_dim
from blitzcam.datasets.figures.section import SILENT, Bench, Section, share, silent_errors, table

_SORTED = "every deck's count exact"
_ROUND_MEASURES = (
    'at "Blitz!", plays given to the right player',
    'at "Blitz!", every centre count exact',
    "Blitz Piles in view exact",
    '"Blitz!" noticed within 2 s and not early',
    "after the sorting, every score exact",
    "after the sorting, exact with no question",
    "after the sorting, exact and at most provisional",
)


def _grades(bench: Bench, name: str) -> tuple[FilmGrade, FilmGrade]:
    """Of all the films, and of those through the dim webcam."""
    every, dim, seeds = FilmGrade(), FilmGrade(), bench.seeds(name)
    for seed, (_, marks) in zip(
        seeds, graded(bench.out / "videos", name, seeds, bench.library, bench.jobs), strict=True
    ):
        every.add(marks)
        if name in TARGET_SETS and is_dim(seed):
            dim.add(marks)
    return every, dim


def _share(marks: FilmGrade, measure: str) -> str:
    return share(marks.hits[measure], marks.chances[measure])


def _silent(marks: FilmGrade) -> str:
    return silent_errors(marks.sure[False], marks.sure.total())


def _sortings(bench: Bench) -> str:
    rows = [
        (f"`{name}`", _share(every, _SORTED), _share(dim, _SORTED), _silent(every))
        for name in bench.sizes
        for every, dim in [_grades(bench, name)]
    ]
    return table(["Set", "Every count exact", "Of those through the dim webcam", SILENT], rows)


def _rounds(bench: Bench) -> str:
    columns = {}
    for name in bench.sizes:
        columns[f"`{name}`"], dim = _grades(bench, name)
        columns |= {"Of those, through the dim webcam": dim} if dim.chances else {}
    rows = [
        (measure[0].upper() + measure[1:], *(_share(marks, measure) for marks in columns.values()))
        for measure in _ROUND_MEASURES
    ]
    return table(["Measure", *columns], [*rows, (SILENT, *map(_silent, columns.values()))])


SORTINGS = Section(_sortings, dict.fromkeys(("sort-above", "sort-steep", "sort-faults", "sort-several"), 50))
ROUNDS = Section(_rounds, {"round": 100, "round-720p": 20, "round-steep": 20, "round-six": 20})
