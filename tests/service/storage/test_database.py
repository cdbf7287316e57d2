import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blitzcam.game.rules import Rules
from blitzcam.service.review.labels import export_labels
from blitzcam.service.routes.schemas import game_out
from blitzcam.service.storage import store
from blitzcam.service.storage.current import current_game
from blitzcam.service.storage.database import DATABASE_NAME, MIGRATIONS, Database, StoreError, insert
from blitzcam.service.storage.saved import Member

FORMAT_1 = Path(__file__).parents[2] / "promises/stored/0.1/home" / DATABASE_NAME


@pytest.fixture
def kept(home):
    """The file of a closed database with one game."""
    with closing(Database(home)) as database, database.writing() as db:
        store.add_game(db, [Member("a", "Anna", None), Member("b", "Ben", None)], "dutch-blitz", 75)
    return home / DATABASE_NAME


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchone()[0]


def test_a_migration_keeps_the_games(home, kept):
    Database(home, (*MIGRATIONS, "ALTER TABLE games ADD COLUMN place TEXT DEFAULT 'kitchen'")).close()
    assert (query(kept, "PRAGMA user_version"), query(kept, "SELECT place FROM games")) == (
        len(MIGRATIONS) + 1,
        "kitchen",
    )
    with pytest.raises(StoreError, match="newer blitzcam"):
        Database(home)


@pytest.mark.parametrize("copied_by_an_earlier_upgrade", [False, True])
def test_nothing_of_an_upgraded_game_outlives_its_deletion(home, copied_by_an_earlier_upgrade):
    shutil.copy(FORMAT_1, home)
    if copied_by_an_earlier_upgrade:
        Database(home).close()
        shutil.copy(FORMAT_1, home / "games.v1.sqlite3")
    with closing(Database(home)) as database, database.writing() as db:
        photos = [jpeg for (jpeg,) in db.execute("SELECT jpeg FROM photos")]
        pieces = [jpeg[at : at + 40] for jpeg in photos for at in range(0, len(jpeg) - 40, 500)]
        pieces += [player.encode() for (player,) in db.execute("SELECT id FROM players")]
        for game in store.all_games(db):
            store.delete_game(db, game.id)
    left = b"".join(file.read_bytes() for file in home.iterdir())
    assert photos
    assert not [piece for piece in pieces if piece in left]


def test_an_earlier_upgrades_copy_stays_beside_a_damaged_file(home, kept):
    shutil.copy(FORMAT_1, home / "games.v1.sqlite3")
    kept.write_bytes(b"not a database" * 99)
    for _ in range(2):
        Database(home).close()
    assert (home / "games.v1.sqlite3").exists()


def test_format_2_opens_with_the_printed_rules_and_its_latest_game_on(home):
    with closing(Database(home, MIGRATIONS[:2])) as database, database.writing() as db:
        for game, day in ("late", 2), ("early", 1):
            insert(
                db, "games", id=game, started_at=f"2026-01-0{day}", preset="ligretto", target=9, sample=0, revision=1
            )
            insert(db, "rounds", id=game, game=game, position=1, saved_at="2026-01-03", revision=1, stamp=day)
            for seat, name in enumerate("AB"):
                insert(db, "players", id=game + name, game=game, position=seat, name=name, status="playing")
                insert(db, "scores", round=game, player=game + name, centre=3, blitz_left=seat * 8)
                insert(db, "seats", player=game + name, x=0, y=0)
    with closing(Database(home)) as database, database.reading() as db:
        game = game_out(current_game(db))
    assert (game.id, game.rules) == ("late", Rules())
    assert [(score.points, score.blitz_pile) for score in game.rounds[0].scores] == [(3, None), (-13, None)]
    assert query(home / DATABASE_NAME, "SELECT count(*) FROM sqlite_master WHERE name = 'seats'") == 0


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


@pytest.mark.parametrize(
    "sql",
    [
        "PRAGMA user_version = 0",
        "PRAGMA user_version = -1",
        "ALTER TABLE scores RENAME centre TO centrf",
        "UPDATE players SET game = 'no such game'",
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = replace(sql, '(game)', '(name)')"
        " WHERE name = 'players_by_game'",
    ],
)
def test_damage_that_leaves_the_pages_well_formed_is_noticed_too(home, kept, sql):
    with closing(sqlite3.connect(kept)) as connection:
        connection.executescript(sql)
    damaged = kept.read_bytes()
    with closing(Database(home)) as database:
        assert database.kept_aside.read_bytes() == damaged


def test_each_damaged_file_gets_a_name_of_its_own(home, kept):
    for content in b"first", b"second":
        kept.write_bytes(content * 99)
        Database(home).close()
    assert sorted(file.read_bytes()[:5] for file in home.glob("*damaged*")) == [b"first", b"secon"]


def test_an_export_does_not_move_a_damaged_file_unannounced(home, kept, tmp_path):
    kept.write_bytes(b"not a database" * 99)
    with pytest.raises(StoreError, match="damaged"):
        export_labels(tmp_path)
    assert list(home.iterdir()) == [kept]


@pytest.mark.parametrize("sql", ["UPDATE scores SET centre = 99", "UPDATE rounds SET revision = 'x'"])
def test_a_game_with_an_impossible_value_is_kept_and_hides_no_other(client, database, game, play, sql):
    play(game, Anna=(9, 0), Ben=(4, 2))
    other = client.post("/internal/sample-game").json()
    with database.writing() as db:
        db.execute(sql)
        db.execute("UPDATE rounds SET stamp = random()")  # Or the round would be remembered, as it is until a restart.
    assert client.get("/internal/games").json() == [other]
    assert client.get(f"/api/games/{game['id']}").json()["code"] == "damaged"
    assert query(database.path, "SELECT count(*) FROM scores") == 2


def test_damaged_reviews_cost_no_score_or_photo_and_stop_no_round(client, database, game, photo, review_of):
    for cards in 3, 4:
        reviewing = review_of(game)
        reviewing.upload(photo({"green-pump": cards, "blue-plow": 2}))
        reviewing.type("blitz_left", Anna=0, Ben=1)
        sheet = reviewing.save().json()["sheet"]
        review_of(game)
        with database.writing() as db:
            for table in "rounds", "drafts":
                db.execute(f"UPDATE {table} SET review = substr(review, 2)")
    assert [player["total"] for player in sheet["players"]] == [7, 0]
    assert query(database.path, "SELECT count(*) FROM photos") == 2
    assert client.get("/internal/labels.zip").status_code == 200


def test_a_changed_byte_leaves_games_that_can_be_listed_or_a_file_that_is_kept(database, reviewing, photo, tmp_path):
    reviewing.upload(photo({"green-pump": 3, "blue-plow": 2}, size=(40, 30)))
    reviewing.type("blitz_left", Anna=0, Ben=1)
    reviewing.save()
    whole = database.path.read_bytes()
    used = [at for at, byte in enumerate(whole) if byte]

    @given(st.randoms(use_true_random=True))
    def change(random):
        changed = bytearray(whole)
        changed[random.choice(used)] = random.randrange(256)
        folder = Path(mkdtemp(dir=tmp_path))
        (folder / DATABASE_NAME).write_bytes(changed)
        try:
            opened = Database(folder)
        except StoreError:
            assert (folder / DATABASE_NAME).read_bytes() == changed
            return
        with closing(opened), opened.reading() as db:
            assert len([game_out(sheet) for sheet in store.all_games(db)]) <= 1
        assert (opened.kept_aside or opened.path).read_bytes() == changed

    change()


def test_rounds_that_fill_the_disk_are_kept_and_the_refused_one_can_be_sent_again(client, database, game, play):
    def send(number):
        return play(game, {"Idempotency-Key": str(number)}, Anna=(0, 0), Ben=(0, 1))

    with database.reading() as db:
        db.execute("PRAGMA max_page_count = 1")
    stored = next(number for number in range(200) if send(number).status_code == 507)
    assert len(client.get(f"/api/games/{game['id']}").json()["rounds"]) == stored
    with database.reading() as db:
        db.execute("PRAGMA max_page_count = 100000")
    assert len(send(stored).json()["rounds"]) == stored + 1
