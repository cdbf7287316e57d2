"""Gives a backup's game the ids and the decks' names that it has in this data folder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from blitzcam.game.names import name_key
from blitzcam.service.storage.backup.contents import GameRows
from blitzcam.service.storage.backup.copies import original

_ID_FIELDS = {"id", "round", "player", "photo", "photos", "reviews", "content"}


@dataclass(frozen=True)
class Renaming:
    ids: Mapping[str, str]
    decks: Mapping[str, str]
    """By `name_key`."""

    @classmethod
    def as_copy(cls, rows: GameRows, suffix: str, decks: Mapping[str, str], here: GameRows | None = None) -> Self:
        """What the copy has `here` already keeps its id."""
        known = {original(each): each for each in _ids(here)} if here else {}
        ids = {each: known.get(original(each), original(each) + suffix) for each in _ids(rows)}
        return cls({old: new for old, new in ids.items() if new != old}, decks)

    def rows(self, rows: GameRows) -> GameRows:
        return GameRows.model_validate(self._field("", rows.model_dump()))

    def review(self, stored: bytes) -> bytes:
        """A damaged one stays as it is."""
        if not (self.ids or self.decks):
            return stored
        try:
            review = json.loads(stored)
            decks = {self._id(player): self._deck(deck) for player, deck in review["seats"].items()}
            return json.dumps(self._all_ids(review) | {"seats": decks}).encode()
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return stored

    def old_id(self, new: str) -> str:
        return self._old_ids.get(new, new)

    @cached_property
    def _old_ids(self) -> dict[str, str]:
        return {new: old for old, new in self.ids.items()}

    def _id(self, value: Any) -> Any:
        return self.ids.get(value, value)

    def _deck(self, deck: str | None) -> str | None:
        return deck and self.decks.get(name_key(deck), deck)

    def _field(self, name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._field(key, each) for key, each in value.items()}
        if isinstance(value, list):
            return [self._field(name, each) for each in value]
        return self._deck(value) if name == "deck" else self._id(value) if name in _ID_FIELDS else value

    def _all_ids(self, value: Any) -> Any:
        """Ids are random, so a string in a review that equals one is one."""
        if isinstance(value, dict):
            return {self._id(key): self._all_ids(each) for key, each in value.items()}
        return list(map(self._all_ids, value)) if isinstance(value, list) else self._id(value)


def _ids(rows: GameRows) -> list[str]:
    return [
        rows.game.id,
        *rows.photos,
        *(row.id for table in (rows.players, rows.rounds, rows.drafts) for row in table),
    ]
