"""Measures the page's review: how many questions a round takes, and whether true answers end in the right counts.

The photos are read as the service reads them. `answerer.js` answers through the page's own code, so Node is needed.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean

from blitzcam.datasets.art.library import open_library
from blitzcam.datasets.evaluation.cache import cached_trial
from blitzcam.datasets.evaluation.commands import parser_with_folders, with_exit_status
from blitzcam.datasets.evaluation.trials import no_taught_decks, teaching_photos
from blitzcam.datasets.labels import read_labels
from blitzcam.decks import learn
from blitzcam.game.errors import TeachingError
from blitzcam.service.review.photos import read_photo, with_photo
from blitzcam.service.review.state import Kind, Review

_KINDS = ("round", "mixed", "tight", "slid", "taught", "any-deck", "covered")
_ANSWERER = Path(__file__).resolve().with_name("answerer.js")

Case = dict[str, object]
"""As JSON: a `review`, and by photo the `truth`: its `size`, and its labelled `cards` from the bottom up."""


@dataclass(frozen=True)
class Answered:
    """How one round's review went."""

    exact_before: bool
    questions: int
    corrections: int
    """Marks that were added, changed or removed while answering."""
    counted: int
    """Players whose cards were counted by hand."""
    exact: bool
    flagged: bool
    """Whether Save would still ask."""


@with_exit_status
def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_with_folders("python -m blitzcam.datasets.evaluation.answering", __doc__)
    add = parser.add_argument
    add("kinds", nargs="*", default=_KINDS, help=", ".join(_KINDS))
    add("--count", type=int, default=50, help="rounds of each kind")
    add("--first-seed", type=int, default=0, help="tune on other seeds than you report on")
    add("--without-piles", action="store_true", help="review the backs alone")
    options = parser.parse_args(arguments)
    if not set(options.kinds) <= set(_KINDS) or options.count < 1:
        parser.error(f"the kinds are {', '.join(_KINDS)}, and the count is 1 or more")
    library = open_library(options.art, options.fonts, held_out=True)
    for kind in options.kinds:
        seeds = range(options.first_seed, options.first_seed + options.count)
        folders = (cached_trial(options.out / "trials", kind, seed, library) for seed in seeds)
        cases = [read_case(folder, with_piles=not options.without_piles) for folder in folders]
        for way, counts in (("answering all", False), ("counting when offered", True)):
            print(f"{kind}, {way}: {summary(answer(cases, counts_when_offered=counts))}", flush=True)


def read_case(folder: Path, *, with_piles: bool) -> Case:
    labels = read_labels(folder)
    decks = sorted({card.deck for card in labels["backs.jpg"] if card.deck})
    review, truth = Review(seats={f"player-{seat}": deck for seat, deck in enumerate(decks)}), {}
    kinds: tuple[Kind, ...] = ("piles", "backs") if with_piles else ("backs",)
    with no_taught_decks():
        for deck, name in teaching_photos(labels).items():
            # A deck that isn't learned is asked about, as it would be at the table.
            with suppress(TeachingError):
                learn(deck, folder / name)
        for kind in kinds:
            name = f"{kind}.jpg"
            read = read_photo((folder / name).read_bytes(), name, kind, review, ())
            review, key = with_photo(review, read)
            truth[key] = {"size": read.table.size, "cards": [asdict(card) for card in labels[name]]}
    return {"review": review.model_dump(mode="json"), "truth": truth}


def answer(cases: Sequence[Case], *, counts_when_offered: bool) -> list[Answered]:
    task = json.dumps({"cases": cases, "countsWhenOffered": counts_when_offered})
    done = subprocess.run(["node", _ANSWERER], input=task, stdout=subprocess.PIPE, text=True, check=True)
    return [Answered(**each) for each in json.loads(done.stdout)]


def summary(rounds: Sequence[Answered]) -> str:
    figures = {
        "rounds": len(rounds),
        "exact before": sum(each.exact_before for each in rounds),
        "exact after": sum(each.exact for each in rounds),
        "wrong and not flagged": sum(not (each.exact or each.flagged) for each in rounds),
        "questions a round": f"{mean(each.questions for each in rounds):.1f}",
        "at most": max(each.questions for each in rounds),
        "corrections a round": f"{mean(each.corrections for each in rounds):.1f}",
        "rounds with a count by hand": sum(each.counted > 0 for each in rounds),
        "players counted": sum(each.counted for each in rounds),
    }
    return ", ".join(f"{what} {figure}" for what, figure in figures.items())


if __name__ == "__main__":
    sys.exit(main())
