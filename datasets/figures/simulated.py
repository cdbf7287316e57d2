"""The tables of simulated events."""

from blitzcam.datasets.figures.section import SILENT, Bench, Section, share, silent_errors, table
from blitzcam.datasets.video.simulation.measuring import ALL_ORACLES, WRONG, measure, oracles_for, won_back

_FIRST_SEED = 7_000_000
_CALLED = {
    "whole": "whole rounds",
    "sorting": "sortings",
    "piles": "sortings after the piles",
    "no-piles": "sortings alone",
}
_SHARES = {
    "Every centre count exact": ("centres exact", "rounds"),
    "Every number given is exact": ("exact", "rounds"),
    "Ranges that hold the truth": ("ranges that hold the truth", "ranges"),
    "Not noticed, and so given no result": ("missed", "rounds"),
}
_OF_THE_PLAY = {
    'At "Blitz!": plays given to the right player': ("plays right", "plays"),
    'At "Blitz!": every centre count exact': ("centres exact at blitz", "rounds"),
    "Blitz Piles in view, exact": ("blitz piles exact", "blitz piles"),
    '"Blitz!" noticed within two seconds': ("noticed", "blitzes"),
    '"Blitz!" noticed early': ("early", "rounds"),
}


def _rounds(bench: Bench) -> str:
    sets = [measure(name, bench.seeds(name), bench.jobs) for name in bench.sizes]
    rows = [
        ("Centre cards passed as sure", *(share(marks["sure centres"], marks["rounds"]) for marks in sets)),
        (SILENT, *(silent_errors(marks["wrong and sure centres"], marks["sure centres"]) for marks in sets)),
        ("Passed with no review at all; wrong", *(f"{marks['sure']:,}; {marks['wrong and sure']:d}" for marks in sets)),
    ]
    shares = _SHARES | _OF_THE_PLAY if "whole" in bench.sizes else _SHARES
    rows += [(title, *(share(marks[mark], marks[of]) for marks in sets)) for title, (mark, of) in shares.items()]
    return table(["Measure", *(_CALLED[name].capitalize() for name in bench.sizes)], rows)


def _oracles(bench: Bench) -> str:
    won = {name: won_back(name, bench.seeds(name), bench.jobs) for name in bench.sizes}
    head = [f"Won back, of the {won[name][WRONG]} wrong in {bench.sizes[name]:,} {_CALLED[name]}" for name in won]
    rows = [
        (kind.capitalize(), *(str(won[name][kind]) * (kind in (*oracles_for(name), ALL_ORACLES)) for name in won))
        for kind in (*oracles_for("whole"), ALL_ORACLES)
    ]
    return table(["Made true", *head], rows)


ROUNDS = Section(_rounds, {"whole": 5150}, _FIRST_SEED)
SORTINGS = Section(_rounds, {"piles": 14_500, "no-piles": 300}, _FIRST_SEED)
ORACLES = Section(_oracles, {"whole": 200, "sorting": 1000}, _FIRST_SEED)
