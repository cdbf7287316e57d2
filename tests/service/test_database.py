import sqlite3
from contextlib import closing

import pytest

from blitzcam.service import store
from blitzcam.service.database import DATABASE_NAME, MIGRATIONS, Database, StoreError
from blitzcam.service.sheet import Member


@pytest.fixture
def kept(home):
    """The file of a closed database with one game."""
    with closing(Database(home)) as database, database.writing() as db:
        store.add_game(db, [Member("a", "Anna", None), Member("b", "Ben", None)], "dutch-blitz", 75)
    return home / DATABASE_NAME


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchone()[0]


def test_a_migration_keeps_the_games_and_a_copy_of_the_old_file(home, kept):
    Database(home, (*MIGRATIONS, "ALTER TABLE games ADD COLUMN place TEXT DEFAULT 'kitchen'")).close()
    assert (query(kept, "PRAGMA user_version"), query(kept, "SELECT place FROM games")) == (
        len(MIGRATIONS) + 1,
        "kitchen",
    )
    assert query(home / f"games.v{len(MIGRATIONS)}.sqlite3", "SELECT count(*) FROM games") == 1
    with pytest.raises(StoreError, match="newer blitzcam"):
        Database(home)


def test_a_migration_that_fails_changes_nothing(home, kept):
    with pytest.raises(StoreError):
        Database(home, (*MIGRATIONS, "DELETE FROM games; NOT SQL"))
    assert (query(kept, "PRAGMA user_version"), query(kept, "SELECT count(*) FROM games")) == (len(MIGRATIONS), 1)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"not a database" * 99, lambda data: data[:9000], lambda data: data[:8192].ljust(len(data), b"x")],
)
def test_a_damaged_database_is_kept_aside(home, kept, damage):
    damaged = damage(kept.read_bytes())
    kept.write_bytes(damaged)
    with closing(Database(home)) as database, database.reading() as db:
        assert store.all_games(db) == []
        assert database.kept_aside.read_bytes() == damaged


def test_a_data_folder_that_is_a_file_gets_a_plain_message(kept):
    with pytest.raises(StoreError, match="can't be opened"):
        Database(kept)


def test_a_full_disk_gets_a_plain_message_and_loses_nothing(client, database, reviewing, photo):
    reviewing.type("blitz_left", Anna=3)
    jpeg = photo({"green-pump": 3})
    with database.reading() as db:
        db.execute("PRAGMA max_page_count = 1")
    response = reviewing.upload(jpeg)
    assert (response.status_code, response.json()["code"]) == (507, "disk-full")
    assert client.get(reviewing.path).json() == reviewing.draft
    with database.reading() as db:
        db.execute("PRAGMA max_page_count = 100000")
    assert reviewing.upload(jpeg).status_code == 201
