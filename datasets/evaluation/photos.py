"""Measures folders of real photos, card by card."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import blitzcam
from blitzcam.datasets.evaluation.changes import CHANGES
from blitzcam.datasets.evaluation.grading import Fault, grade
from blitzcam.datasets.evaluation.outcome import Outcome
from blitzcam.datasets.evaluation.trials import measure_lesson, no_taught_decks
from blitzcam.datasets.labels import FILE_NAME, Label, read_labels
from blitzcam.decks import learn
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.picture import open_picture


def measure_labelled(folder: Path, *, changed: bool) -> Outcome:
    """Any folder in the label format, as it is or under each of `CHANGES`."""
    outcome = Outcome()
    for name, labels in read_labels(folder).items():
        versions: dict[str, tuple[Path | Array, list[Label]]] = {name: (folder / name, labels)}
        if changed:
            photo = open_picture(folder / name)
            picture = photo.at_least(max(photo.size))
            versions = {f"{how} {name}": change(picture, labels) for how, change in CHANGES.items()}
        for source, (version, truth) in versions.items():
            table = blitzcam.read(version)
            graded = grade(table, truth)
            right, invented = graded.required - len(graded.wrong), len(graded.invented)
            outcome.counts.update({"required cards": graded.required, "read right": right, "invented cards": invented})
            faults = graded.wrong + graded.invented
            if any(label.dutch for label in truth):
                outcome.counts.update({"photos of piles": 1, "with exact piles": int(not graded.piles)})
                faults += graded.piles
            outcome.notes += [f"{source}: {fault.what} at {fault.at}" for fault in faults]
            outcome.show(source, version, table, faults)
    return outcome


def measure_empty(photos: Iterable[Path]) -> Outcome:
    """Pictures without one of our cards."""
    outcome = Outcome()
    for photo in photos:
        table = blitzcam.read(photo)
        outcome.counts.update({"pictures": 1, "with an invented card": int(bool(table.cards))})
        outcome.show(photo.name, photo, table, grade(table, []).invented)
    return outcome


def read_counts(folder: Path) -> dict[str, dict[str, int]] | None:
    """By photo and deck, if the folder's labels are counts of backs rather than lists of cards."""
    try:
        entries = json.loads((folder / FILE_NAME).read_bytes())
        return {name: {deck: int(count) for deck, count in counts.items()} for name, counts in entries.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return None


def measure_counted(folder: Path, counts: Mapping[str, Mapping[str, int]]) -> Outcome:
    """The first photo has one back of each deck, from left to right as listed. Each is taught from that one card."""
    if lessons := [name for name in counts if "-teach-" in name]:
        return _measure_lessons(folder, counts, lessons)
    outcome, (lesson, *names) = Outcome(), counts
    outlines = sorted(blitzcam.find_backs(folder / lesson), key=min)
    if len(outlines) != len(counts[lesson]):
        raise blitzcam.TeachingError(f"{folder / lesson}: {len(outlines)} backs were found, not {len(counts[lesson])}.")
    with no_taught_decks():
        for deck, outline in zip(counts[lesson], outlines, strict=True):
            is_found = bool(learn(deck, folder / lesson, [outline]).found_again)
            outcome.counts.update({"decks": 1, "found again": int(is_found)})
        for name in names:
            _count(outcome, folder / name, counts[name])
    return outcome


def _measure_lessons(folder: Path, counts: Mapping[str, Mapping[str, int]], lessons: Sequence[str]) -> Outcome:
    """Each `DECK-teach-N` photo is taught from in turn, with no corners given, and its deck's other photos are read."""
    outcome = Outcome()
    for lesson in lessons:
        (deck,) = counts[lesson]
        with no_taught_decks():
            measure_lesson(outcome, lesson, deck, folder / lesson)
            for name in (name for name in counts if deck in counts[name] and name not in lessons):
                _count(outcome, folder / name, counts[name])
    return outcome


def _count(outcome: Outcome, photo: Path, counts: Mapping[str, int]) -> None:
    table, truth = blitzcam.read(photo), {deck: n for deck, n in counts.items() if n}
    found = sum(min(count, table.backs.get(deck, 0)) for deck, count in truth.items())
    invented = sum(table.backs.values()) - found
    outcome.counts.update({"backs": sum(truth.values()), "found": found, "invented backs": invented})
    outcome.counts.update({"wrong and not flagged": int(table.backs != truth and not table.needs_review)})
    if table.backs != truth:
        outcome.notes.append(f"{photo.name}: {table.backs} for {truth}{'' if table.needs_review else ', NOT FLAGGED'}")
        backs = [Fault(card.at, f"read as {card.deck}") for card in table.cards if card.side == "back"]
        outcome.show(photo.name, photo, table, backs)
