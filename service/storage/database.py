"""The SQLite file: opening and migrating it, and transactions that are on disk when they end."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from secrets import randbits, token_hex

from blitzcam.game.errors import BlitzcamError
from blitzcam.service.storage.changes import Changes
from blitzcam.service.storage.schema import MIGRATIONS

DATABASE_NAME = "games.sqlite3"


class StoreError(BlitzcamError):
    """The games can't be opened."""


class Database:
    def __init__(self, folder: Path, migrations: Sequence[str] = MIGRATIONS, may_start_anew: bool = True) -> None:
        """Only a caller that tells the user about `kept_aside` may start anew."""
        self.path = folder / DATABASE_NAME
        self.kept_aside: Path | None = None
        """Where a damaged file was moved, to make room for a new one."""
        self.changes = Changes(self.path)
        self._lock = threading.Lock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if _is_damaged(self.path, migrations):
                if not may_start_anew:
                    raise StoreError(f"The games in {self.path} are damaged. `blitzcam serve` keeps the file aside.")
                self.kept_aside = _keep_aside(self.path)
            self._connection = _connect(self.path)
            try:
                self._migrate(migrations)
            except BaseException:
                self._connection.close()
                raise
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"The games in {self.path} can't be opened: {error}.") from error

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        # IMMEDIATE keeps another process, such as a restore, from writing between our read and our write.
        with self._transaction("BEGIN IMMEDIATE") as connection:
            rows_before = connection.total_changes
            yield connection
            # Whoever hears of it can't read until this transaction has ended.
            if connection.total_changes != rows_before:
                self.changes.publish("games")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self._connection.execute(begin)
            try:
                yield self._connection
                self._connection.commit()
            except BaseException:
                self._connection.rollback()
                raise

    def _migrate(self, migrations: Sequence[str]) -> None:
        version = _version(self._connection)
        if version > len(migrations):
            raise StoreError(f"The games in {self.path} were saved by a newer blitzcam. Upgrade it to open them.")
        if version:
            _remove_old_copies(self.path)
        if version == len(migrations):
            return
        if not version:
            # Deleting a game then gives the space of its photos back.
            self._connection.execute("PRAGMA auto_vacuum = FULL")
        with self.writing() as connection:
            _apply(connection, migrations[_version(connection) :])
            connection.execute(f"PRAGMA user_version = {len(migrations)}")


def new_id() -> str:
    return token_hex(6)


def new_stamp() -> int:
    return randbits(63)


def insert(db: sqlite3.Connection, table: str, /, **row: object) -> None:
    db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", tuple(row.values()))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.text_factory = _text
    connection.execute("PRAGMA foreign_keys = ON")
    # Or pieces of a deleted game would stay in the pages that it shared with others.
    connection.execute("PRAGMA secure_delete = FAST")
    connection.execute("PRAGMA synchronous = EXTRA")
    # On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
    connection.execute("PRAGMA fullfsync = ON")
    return connection


def _text(stored: bytes) -> str:
    """One bad byte in a name must not make its whole game unreadable."""
    return stored.decode(errors="replace")


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _apply(connection: sqlite3.Connection, migrations: Sequence[str]) -> None:
    for script in migrations:
        # `executescript` would commit, and a migration must be all or nothing.
        for statement in script.split(";"):
            connection.execute(statement)


def _is_damaged(path: Path, migrations: Sequence[str]) -> bool:
    if not path.exists():
        return False
    try:
        with closing(sqlite3.connect(path, timeout=10)) as connection:
            connection.text_factory = _text
            # Another process may be migrating it.
            connection.execute("BEGIN")
            return not _is_sound(connection, migrations)
    except UnicodeDecodeError:
        # SQLite's complaint quotes the damaged bytes.
        return True
    except sqlite3.DatabaseError as error:
        # A file that is only locked or unreadable is sound, and stays where it is.
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            return True
        raise


def _is_sound(connection: sqlite3.Connection, migrations: Sequence[str]) -> bool:
    version = _version(connection)
    if version > len(migrations):
        return True
    with closing(sqlite3.connect(":memory:")) as model:
        _apply(model, migrations[: max(version, 0)])
        has_schema = _columns(model) <= _columns(connection) if version > 0 else not _columns(connection)
    # The quicker check passes an index that has lost a round, which would then be missing from its game's totals.
    intact = connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
    return version >= 0 and has_schema and intact and not connection.execute("PRAGMA foreign_key_check").fetchone()


def _columns(connection: sqlite3.Connection) -> set[tuple[object, ...]]:
    rows = connection.execute(
        """SELECT tables.name, columns.* FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
        WHERE tables.type = 'table'"""
    )
    return set(map(tuple, rows))


def _remove_old_copies(path: Path) -> None:
    """Version 0.2 copied the file before it migrated it, and deleted games lived on in the copy.

    Beside a damaged file, it may be all that is left of some.
    """
    if not any(path.parent.glob(f"{path.stem}.damaged-*")):
        with suppress(OSError):
            path.with_suffix(".v1.sqlite3").unlink()


def _keep_aside(path: Path) -> Path:
    aside = path.with_suffix(f".damaged-{datetime.now(UTC):%Y%m%d}-{token_hex(3)}.sqlite3")
    journal = Path(f"{path}-journal")
    if journal.exists():
        journal.rename(f"{aside}-journal")
    return path.rename(aside)
