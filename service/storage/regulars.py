"""The people behind the names in all games. A merge of two spellings changes no game, so it can be undone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from sqlite3 import Connection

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


class Spellings:
    def __init__(self, db: Connection) -> None:
        self._names: dict[str, str] = {}
        self._others: dict[str, list[str]] = defaultdict(list)
        for spelling, name in db.execute("SELECT * FROM spellings"):
            self.add(str(spelling), str(name))

    def add(self, spelling: str, name: str) -> None:
        self._names[visible_key(spelling)] = name
        self._others[visible_key(name)].append(spelling)

    def name(self, spelling: str) -> str:
        return self._names.get(visible_key(spelling), spelling)

    def others(self, name: str) -> tuple[str, ...]:
        return tuple(self._others.get(visible_key(name), ()))

    def key(self, spelling: str) -> str:
        """Equal for all of one person's names."""
        return visible_key(self.name(spelling))


class _People:
    """Each person's games and other spellings, kept up to date through a series of merges."""

    def __init__(self, db: Connection) -> None:
        self._db, self._spellings = db, Spellings(db)
        self._games: dict[str, set[str]] = defaultdict(set)
        for game, name, _ in _seats(db):
            self._games[self._spellings.key(name)].add(game)

    def games(self, name: str) -> set[str]:
        return self._games[self._spellings.key(name)]

    def merge(self, spelling: str, into: str) -> bool:
        """Two names that were in one game are two people."""
        if not self.games(spelling) or not self.games(into) or self.games(spelling) & self.games(into):
            return False
        self.games(into).update(self.games(spelling))
        old, new = self._spellings.name(spelling), self._spellings.name(into)
        for each in old, *self._spellings.others(old):
            self._db.execute("INSERT OR REPLACE INTO spellings VALUES (?, ?)", (each, new))
            self._spellings.add(each, new)
        return True


def regulars(db: Connection) -> list[Regular]:
    """Whoever played last comes first, in the order of their seats. Sample games don't count."""
    spellings = Spellings(db)
    seats: dict[str, list[tuple[str, str | None]]] = {}
    for _, name, deck in _seats(db):
        seats.setdefault(spellings.key(name), []).append((spellings.name(name), deck))
    return [
        Regular(
            name=own[0][0],
            deck=_commonest(deck for _, deck in own[:USUAL_DECK_GAMES]),
            games=len(own),
            spellings=spellings.others(own[0][0]),
        )
        for key, own in seats.items()
        if key
    ]


def merge(db: Connection, spelling: str, into: str) -> None:
    people = _People(db)
    for name in spelling, into:
        if not people.games(name):
            raise RulesError(f"Nobody called {name!r} has played.")
    if not people.merge(spelling, into):
        raise RefusalError(422, "played-together", f"{spelling} and {into} have been in the same game.")


def merge_where_possible(db: Connection, merges: Mapping[str, str]) -> None:
    people = _People(db)
    for spelling, into in merges.items():
        people.merge(spelling, into)


def separate(db: Connection, spelling: str) -> None:
    db.execute("DELETE FROM spellings WHERE spelling = ?", (spelling,))


def _seats(db: Connection) -> list[tuple[str, str, str | None]]:
    rows = db.execute(
        """SELECT game, CAST(name AS TEXT), CAST(deck AS TEXT) FROM players JOIN games ON games.id = game
        WHERE NOT sample ORDER BY started_at DESC, games.rowid DESC, position"""
    )
    return [tuple(row) for row in rows]


def _commonest(decks: Iterable[str | None]) -> str | None:
    return next((deck for deck, _ in Counter(decks).most_common() if deck), None)
