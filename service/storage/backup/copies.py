"""Tells whether one copy of a game or a deck holds all that another does, or whether the two have parted.

A game's parts are its set-up and its rounds. Every change to a part leaves a receipt with a random key, so a copy has
seen another's changes if it has their receipts. Changes of set-up and removals in version 0.2 left none, and count as
a parting. A second copy of a game has the first one's ids with `x1` added, and one of a deck its name with ` (2)`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from blitzcam.game.names import LONGEST_NAME_CHARS, name_key
from blitzcam.service.storage.backup.contents import GameRows
from blitzcam.service.storage.drafts import Touched
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.taught import TaughtDeck

_ID_SUFFIX = re.compile(r"x(\d+)$")
_NAME_SUFFIX = re.compile(r" \(\d{1,4}\)$")


@dataclass(frozen=True)
class _Part:
    values: object
    changes: frozenset[str]

    def follows(self, earlier: "_Part") -> bool:
        return self == earlier or self.changes > earlier.changes


def original(copy_id: str) -> str:
    return _ID_SUFFIX.sub("", copy_id)


def id_suffix(copy_id: str) -> str:
    return copy_id.removeprefix(original(copy_id))


def unused_id_suffix(copies: Iterable[str]) -> str:
    return f"x{1 + max(int(id_suffix(each)[1:] or 0) for each in copies)}"


def by_original(games: Iterable[str]) -> defaultdict[str, list[str]]:
    copies = defaultdict(list)
    for game in games:
        copies[original(game)].append(game)
    return copies


def holds(one: GameRows, other: GameRows) -> bool:
    """Whether `other` has nothing to add to `one`: no round, no change and no round that is being entered."""
    revisions = {original(draft.id): draft.revision for draft in one.drafts} | saved_drafts(one)
    # Discarding a draft leaves no other trace.
    may_have_discarded = one.game.revision > other.game.revision
    return follows(one, other) and all(
        revisions[draft] >= revision if draft in revisions else may_have_discarded
        for draft, revision in _unsaved_drafts(other).items()
    )


def follows(later: GameRows, earlier: GameRows) -> bool:
    """Whether `later` has all the saved parts of `earlier`, as they were or as they have been changed since."""
    parts, saved = _parts(later), saved_drafts(later)
    return all(key in parts and parts[key].follows(part) for key, part in _parts(earlier).items()) and all(
        saved.get(draft, revision) >= revision for draft, revision in _unsaved_drafts(earlier).items()
    )


def saved_drafts(rows: GameRows) -> dict[str, int]:
    """The revision that each was saved at, by its original id."""
    receipts = [each for each in rows.receipts if each.key.startswith("draft:") and each.content.isdecimal()]
    return {original(each.key.removeprefix("draft:")): int(each.content[:18]) for each in receipts}


def same_deck(name: str, specimens: Sequence[Array], decks: Iterable[TaughtDeck]) -> TaughtDeck | None:
    """The one with these pictures, under this name or a copy's."""
    copies = (deck for deck in decks if name_key(_stem(deck.name)) == name_key(_stem(name)))
    return next((deck for deck in copies if np.array_equal(deck.specimens, specimens)), None)


def copy_names(name: str) -> Iterator[str]:
    return (f"{_stem(name)} ({number})" for number in count(2))


def _stem(name: str) -> str:
    return _NAME_SUFFIX.sub("", name)[: LONGEST_NAME_CHARS - len(" (9999)")].rstrip()


def _unsaved_drafts(rows: GameRows) -> dict[str, int]:
    return {original(draft.id): draft.revision for draft in rows.drafts if draft.touched == Touched.UNSAVED}


def _parts(rows: GameRows) -> dict[str, _Part]:
    """By original id. Left out are what a restore may rename, and what changes with another part."""
    changes, values = defaultdict(set), defaultdict[str, set[object]](set)
    for receipt in rows.receipts:
        changes[original(receipt.content)].add(original(receipt.key))
    setup = values[rows.game.id]
    setup.add(rows.game.model_dump_json(exclude={"id", "revision", "rematch"}))
    for player in rows.players:
        setup.add((original(player.id), player.model_dump_json(exclude={"id", "deck"})))
    for played in rows.rounds:
        values[played.id].add((played.revision, played.removed_at is None))
    for score in rows.scores:
        values[score.round].add((original(score.player), score.centre, score.blitz_left, score.typed_points))
    return {original(key): _Part(each, frozenset(changes[original(key)])) for key, each in values.items()}
