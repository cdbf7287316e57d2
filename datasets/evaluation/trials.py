"""Measures whole trials through the public functions, as a user would call them."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import blitzcam
from blitzcam.datasets.evaluation.grading import Fault, grade
from blitzcam.datasets.evaluation.outcome import Outcome
from blitzcam.datasets.labels import Label, read_labels
from blitzcam.datasets.scenes.trials import KINDS
from blitzcam.decks import learn
from blitzcam.game.doubts import Code
from blitzcam.game.errors import TeachingError
from blitzcam.vision.geometry.quads import card_length, corner_distance
from blitzcam.vision.table import Table

FULL_COUNTS = dict.fromkeys(KINDS, 50) | {"round": 200, "teaching": 100}
"""Trials of each kind. Fifty tell 90% from 75%, and a target of 98% needs more."""
_MOST_TILES_A_PHOTO = 3
"""A photo that fails wholly would fill the contact sheet."""
_RIGHT_OUTLINE_LENGTHS = 0.1
"""A teaching outline further than this from every card is wrong."""


def measure_trials(kind: str, folders: Iterable[Path], *, with_piles: bool) -> Outcome:
    """Each folder is one trial, of whichever of `piles`, `backs`, `blitz`, `ribbon` and `teach-DECK` it has photos."""
    outcome = Outcome()
    for folder in folders:
        labels, source = read_labels(folder), f"{kind} {folder.name}"
        lessons = teaching_photos(labels)
        with no_taught_decks():
            for deck, name in lessons.items():
                measure_lesson(outcome, source, deck, folder / name)
            if "backs.jpg" in labels:
                piles = folder / "piles.jpg" if "piles.jpg" in labels and (with_piles or kind == "covered") else None
                _score(outcome, source, folder, labels, piles, covered=kind == "covered")
            else:
                for name, cards in labels.items():
                    (_find if name in lessons.values() else _read)(outcome, source, folder / name, cards)
    return outcome


def teaching_photos(names: Iterable[str]) -> dict[str, str]:
    """By deck."""
    return {Path(name).stem.removeprefix("teach-"): name for name in names if name.startswith("teach-")}


@contextmanager
def no_taught_decks() -> Iterator[None]:
    """Trials neither see nor change the user's own decks."""
    own = os.environ.get("BLITZCAM_HOME", "")
    with tempfile.TemporaryDirectory() as home:
        os.environ["BLITZCAM_HOME"] = home
        try:
            yield
        finally:
            os.environ["BLITZCAM_HOME"] = own


def measure_lesson(outcome: Outcome, source: str, deck: str, photo: Path) -> None:
    try:
        accepted, advice = True, learn(deck, photo).advice
    except TeachingError as error:
        accepted, advice = False, str(error)
    outcome.counts.update({"decks": 1, "accepted": int(accepted), "found again": int(not advice)})
    if advice:
        outcome.notes.append(f"{source}: {deck}: {advice}")


def _find(outcome: Outcome, source: str, photo: Path, labels: Sequence[Label]) -> None:
    """An accepted photo is worth nothing if what was learned is no card."""
    quads = np.array([label.corners for label in labels], float)
    outlines = [np.array(outline) for outline in blitzcam.find_backs(photo)]
    wrong = [o for o in outlines if (corner_distance(quads, o) / card_length(quads)).min() > _RIGHT_OUTLINE_LENGTHS]
    outcome.counts.update({"with a wrong outline": int(bool(wrong))})
    outcome.notes += [f"{source}: no card has the outline {outline.tolist()}" for outline in wrong]


def _read(outcome: Outcome, source: str, photo: Path, labels: Sequence[Label]) -> None:
    table = blitzcam.read(photo)
    if any(label.dutch for label in labels):
        right = not grade(table, labels).piles
    elif labels[0].side == "face":
        right = Counter((c.colour, c.number) for c in table.cards) == Counter((c.colour, c.number) for c in labels)
    else:
        right = table.backs == Counter(label.deck for label in labels)
    outcome.record(source, right=right, warnings=table.warnings)
    _examine(outcome, source, photo, table, labels)


def _score(
    outcome: Outcome,
    source: str,
    folder: Path,
    labels: Mapping[str, Sequence[Label]],
    piles: Path | None,
    *,
    covered: bool,
) -> None:
    result = blitzcam.score(folder / "backs.jpg", piles=piles)
    right = {player.deck: player.centre for player in result.players} == Counter(c.deck for c in labels["backs.jpg"])
    # The trial says nothing of the Blitz Piles.
    warnings = [warning for warning in result.warnings if warning.code != Code.MISSING_LEFTOVERS]
    outcome.record(source, right=right, warnings=warnings, expect_flag=covered)
    outcome.predictions["A round is exact"].append((result.chance_exact, right))
    for photo in () if covered else result.photos:
        name = f"{photo.role}.jpg"
        _examine(outcome, source, folder / name, photo.table, labels[name])


def _examine(outcome: Outcome, source: str, photo: Path, table: Table, labels: Sequence[Label]) -> None:
    graded = grade(table, labels)
    if any(label.dutch for label in labels):
        faults = graded.piles
        outcome.predictions["The piles are right"].append((table.chance_exact, not faults))
    else:
        faults = graded.wrong + graded.invented
        outcome.predictions["A listed back is right"] += zip(
            (c.confidence for c in table.cards), graded.right, strict=True
        )
    asked = [
        Fault(at, f"asked: {warning.code}")
        for warning in table.warnings
        for at in (*(table.cards[i].at for i in warning.cards), *warning.places)
    ]
    outcome.show(source, photo, table, faults[:_MOST_TILES_A_PHOTO] or asked[:1])
