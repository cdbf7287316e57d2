"""The people behind the names in all games. A merge of two spellings changes no game, so it can be undone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from blitzcam.game.errors import RulesError
from blitzcam.game.names import visible_key
from blitzcam.service.errors import RefusalError

USUAL_DECK_GAMES = 5
"""A usual deck is the commonest in this many of the latest games, so one evening with another doesn't change it."""


@dataclass(frozen=True)
class Regular:
    name: str
    deck: str | None
    """Their usual one."""
    games: int
    spellings: tuple[str, ...]
    """The other names that were merged into this one."""
    blitz_pile: int
    """As in their last game; likewise `never_negative`."""
    never_negative: bool


class _Seat(NamedTuple):
    game: str
    name: str
    deck: str | None
    blitz_pile: int
    never_negative: bool


class Spellings:
    """Two names that have been in one game are two people, whether that game came before their merge or after it."""

    def __init__(self, db: Connection) -> None:
        self._names: dict[str, str] = {}
        self._others: dict[str, list[str]] = defaultdict(list)
        self._games: dict[str, set[str]] = defaultdict(set)
        self.seats = _seats(db)
        for seat in self.seats:
            self._games[visible_key(seat.name)].add(seat.game)
        for spelling, name in db.execute("SELECT * FROM spellings"):
            if self.games(str(spelling)).isdisjoint(self.games(str(name))):
                self.add(str(spelling), str(name))

    def add(self, spelling: str, name: str) -> None:
        self.games(name).update(self.games(spelling))
        self._names[visible_key(spelling)] = name
        self._others[visible_key(name)].append(spelling)

    def name(self, spelling: str) -> str:
        return self._names.get(visible_key(spelling), spelling)

    def others(self, name: str) -> tuple[str, ...]:
        return tuple(self._others.get(visible_key(name), ()))

    def key(self, spelling: str) -> str:
        """Equal for all of one person's names."""
        return visible_key(self.name(spelling))

    def games(self, spelling: str) -> set[str]:
        """That person's, under any name."""
        return self._games[self.key(spelling)]


def regulars(db: Connection) -> list[Regular]:
    """Whoever played last comes first, in the order of their seats. Sample games don't count."""
    spellings = Spellings(db)
    seats: dict[str, list[_Seat]] = defaultdict(list)
    for seat in spellings.seats:
        seats[spellings.key(seat.name)].append(seat)
    return [
        Regular(
            name=spellings.name(own[0].name),
            deck=_commonest(seat.deck for seat in own[:USUAL_DECK_GAMES]),
            games=len(own),
            spellings=spellings.others(key),
            blitz_pile=own[0].blitz_pile,
            never_negative=bool(own[0].never_negative),
        )
        for key, own in seats.items()
        if key
    ]


def merge(db: Connection, spelling: str, into: str) -> None:
    """Doing it twice is the same as once."""
    spellings = Spellings(db)
    for name in spelling, into:
        if not spellings.games(name):
            raise RulesError(f"Nobody called {name!r} has played.")
    if spellings.key(spelling) != spellings.key(into) and not _merge(db, spellings, spelling, into):
        raise RefusalError(422, "played-together", f"{spelling} and {into} have been in the same game.")


def merge_where_possible(db: Connection, merges: Mapping[str, str]) -> None:
    spellings = Spellings(db)
    for spelling, into in merges.items():
        _merge(db, spellings, spelling, into)


def separate(db: Connection, spelling: str) -> None:
    db.execute("DELETE FROM spellings WHERE spelling = ?", (spelling,))


def _merge(db: Connection, spellings: Spellings, spelling: str, into: str) -> bool:
    own, other = spellings.games(spelling), spellings.games(into)
    if not own or not other or own & other:
        return False
    old, new = spellings.name(spelling), spellings.name(into)
    for each in old, *spellings.others(old):
        db.execute("INSERT OR REPLACE INTO spellings VALUES (?, ?)", (each, new))
        spellings.add(each, new)
    return True


def _seats(db: Connection) -> list[_Seat]:
    rows = db.execute(
        """SELECT game, CAST(name AS TEXT), CAST(deck AS TEXT), CAST(blitz_pile AS INTEGER), never_negative
        FROM players JOIN games ON games.id = game
        WHERE NOT sample ORDER BY started_at DESC, games.rowid DESC, position"""
    )
    return [_Seat(*row) for row in rows]


def _commonest(decks: Iterable[str | None]) -> str | None:
    return next((deck for deck, _ in Counter(decks).most_common() if deck), None)
