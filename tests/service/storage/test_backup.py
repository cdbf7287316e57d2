import io
import json
import re
import shutil
import sqlite3
import struct
import subprocess
import sys
import tempfile
import zlib
from contextlib import closing, nullcontext
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from blitzcam.cli.main import main
from blitzcam.service.storage.backup import reading
from blitzcam.service.storage.backup.contents import FORMAT, MANIFEST
from blitzcam.service.storage.backup.restoring import Restored, restore_backup
from blitzcam.service.storage.database import DATABASE_NAME, Database
from blitzcam.vision.classification import taught

SPECIMEN = np.full((*taught.SPECIMEN_WH[::-1], 3), 90, np.uint8)


@pytest.fixture
def backup(client, game, play, photo, review_of, tmp_path):
    """Made while the service runs, of something in every table."""
    taught.keep("Måne", [SPECIMEN])
    play(game, {"Idempotency-Key": "k"}, Anna=(9, 0), Ben=(4, 2))
    reviewing = review_of(game)
    reviewing.upload(photo({"green-pump": 3, "blue-plow": 2}, size=(40, 30)))
    reviewing.type("blitz_left", Anna=0, Ben=1)
    first = reviewing.save().json()["sheet"]["rounds"][0]
    client.delete(f"/internal/games/{game['id']}/rounds/{first['id']}?revision=1")
    review_of(game).type("centre", Anna=7)
    child = {"name": "Ben", "blitz_pile": 8, "never_negative": True}
    players = [{"name": "Ana", "deck": "Måne", "head_start": 4, "team": "N"}, child]
    client.post("/internal/games", json={"players": players, "rules": {"rounds": 3, "winner_extra": True}})
    client.post("/internal/spellings", json={"spelling": "Ana", "into": "Anna"})
    assert main(["backup", str(tmp_path / "spill æ.zip")]) == 0
    return tmp_path / "spill æ.zip"


@pytest.fixture
def new_home(backup, tmp_path, monkeypatch):
    monkeypatch.setenv("BLITZCAM_HOME", str(tmp_path / "new"))
    return tmp_path / "new"


def stored(home):
    """Every row of every table, but for the random stamps and for which game is on, which a restore leaves alone."""
    with closing(sqlite3.connect(home / DATABASE_NAME)) as db:
        db.row_factory = sqlite3.Row
        tables = [row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {
            name: sorted(repr(dict(row, stamp=0, last_played=0)) for row in db.execute(f"SELECT * FROM {name}"))
            for name in tables
        }


def repacked(whole, change, method=ZIP_DEFLATED):
    with ZipFile(io.BytesIO(whole)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def with_members(members, **options):
    return lambda whole: repacked(whole, lambda old: old.update(members), **options)


def with_json(start, change):
    def edit(members):
        name = next(name for name in members if name.startswith(start))
        change(content := json.loads(members[name]))
        members[name] = json.dumps(content)

    return lambda whole: repacked(whole, edit)


def test_a_backup_gives_back_everything_and_only_once(backup, home, new_home, capsys):
    assert [main(["restore", str(backup)]) for _ in range(2)] == [0, 0]
    assert all(stored(home).values())
    assert stored(new_home) == stored(home)
    assert [(deck.name, (deck.specimens[0] == SPECIMEN).all()) for deck in taught.taught_decks()] == [("Måne", True)]
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "Added 2 games and 1 taught deck.",
        "Added 0 games and 0 taught decks. Already here: 3.",
    ]


def test_restoring_leaves_newer_rounds_and_spellings_alone(backup, client, home, game, play):
    play(game, Anna=(1, 0), Ben=(1, 1))
    client.delete("/internal/spellings?spelling=Ana")
    before = stored(home)
    answer = client.post("/internal/backup", content=backup.read_bytes()).json()
    assert (Restored(**answer), stored(home)) == (Restored(already_there=3), before)


def unpacked(backup):
    """As Safari leaves a download, once Finder has looked at it."""
    shutil.unpack_archive(backup, folder := backup.parent / "Downloads" / "spill æ")
    for litter in ".DS_Store", "photos/._1.jpg", "photos/Thumbs.db":
        (folder / litter).write_bytes(b"litter")
    return folder


def zipped_by_finder(backup):
    folder = unpacked(backup)
    (forks := folder.with_name("__MACOSX") / folder.name).mkdir(parents=True)
    (forks / f"._{MANIFEST}").write_bytes(b"litter")
    return shutil.make_archive(backup.with_name("again"), "zip", folder.parent)


def zipped_with_backslashes(backup):
    def rename(members):
        members.update({"spill\\" + name.replace("/", "\\"): members.pop(name) for name in list(members)})

    backup.write_bytes(repacked(backup.read_bytes(), rename))
    return backup


@pytest.mark.parametrize(
    "changed", [unpacked, lambda backup: unpacked(backup).parent, zipped_by_finder, zipped_with_backslashes]
)
def test_a_backup_that_was_unpacked_or_packed_again_is_restored(backup, home, new_home, changed):
    assert main(["restore", str(changed(backup))]) == 0
    assert (stored(new_home), taught.taught_names()) == (stored(home), ("Måne",))


def test_a_folder_that_is_not_one_whole_backup_is_refused(backup, new_home, capsys):
    folder = unpacked(backup)
    shutil.copytree(folder, folder.with_name("another"))
    (folder / "decks" / "0-0.png").unlink()
    for source, cause in (folder, "0-0.png is missing"), (folder.parent, "several"), (folder / "games", "not a blitz"):
        assert main(["restore", str(source)]) == 1
        assert cause in capsys.readouterr().err
    assert not new_home.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="there a temporary file has a name until its process ends")
def test_the_pages_transfers_have_no_name_that_a_kill_could_leave(backup, client, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    seen = []
    monkeypatch.setattr(taught, "taught_decks", lambda: seen.append(list(temporary.iterdir())) or ())
    downloaded = client.get("/internal/backup").content
    assert client.post("/internal/backup", content=downloaded).json()["already_there"] == 2
    assert seen == [[], []]


def huge_png():
    head = b"IHDR" + struct.pack(">IIBBBBB", 30_000, 30_000, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + head + struct.pack(">I", zlib.crc32(head))


REFUSED = [
    (lambda whole: b"", "empty"),
    (lambda whole: b"SQLite format 3\0" * 99, "not a blitzcam backup"),
    (lambda whole: repacked(whole, lambda members: members.pop(MANIFEST)), "not a blitzcam backup"),
    (lambda whole: whole[:-30], "damaged"),
    (lambda whole: whole.replace(b"JFIF", b"JFIG"), "damaged"),
    (lambda whole: repacked(whole, lambda members: members.pop("decks/0-0.png")), "decks/0-0.png is missing"),
    (with_members({}, method=ZIP_BZIP2), "packed"),
    (with_members({"../../outside.txt": "x"}), "outside.txt"),
    (with_members({"decks/0-0.png": huge_png()}), "not a picture"),
    (with_members({"decks/0-0.png": bytes(reading.LARGEST_PART_BYTES + 1)}), "too large"),
    (with_members({str(number): bytes(4 << 20) for number in range(4)}), "too large"),
    (with_members({MANIFEST: "[" * 100_000}), "damaged"),
    (with_json(MANIFEST, lambda manifest: manifest.update(format=FORMAT + 1, games=7)), "newer blitzcam"),
    (with_json(MANIFEST, lambda manifest: manifest["games"].append("../x")), "impossible value"),
    (with_json(MANIFEST, lambda manifest: manifest["decks"][0].update(name="green-pump")), "not a taught deck"),
    (with_json("games/", lambda game: game["scores"][0].update(centre=99)), "is impossible"),
    (with_json("games/", lambda game: game["scores"][0].update(player="another")), "impossible value"),
    (with_json("games/", lambda game: game["game"].update(started_at='"; x\r\n')), "impossible value"),
]


def test_a_bad_backup_is_refused_by_name_and_changes_nothing(backup, new_home, tmp_path, capsys, subtests):
    Database(new_home).close()
    whole, before = backup.read_bytes(), stored(new_home)
    for number, (spoil, cause) in enumerate(REFUSED):
        with subtests.test(cause, number=number):
            backup.write_bytes(spoil(whole))
            assert main(["restore", str(backup)]) == 1
            (line,) = capsys.readouterr().err.splitlines()
            assert backup.name in line
            assert cause in line
            assert (stored(new_home), taught.taught_names()) == (before, ())
    assert not list(tmp_path.parent.rglob("outside.txt"))


def test_a_file_or_directory_over_the_limit_is_refused_unread(backup, new_home, monkeypatch, capsys):
    for limit in "LARGEST_PART_BYTES", "LARGEST_FILE_BYTES":
        monkeypatch.setattr(reading, limit, 200)
        assert main(["restore", str(backup)]) == 1
    assert [
        cause in line
        for cause, line in zip(("lists more", "limit is"), capsys.readouterr().err.splitlines(), strict=True)
    ] == [True, True]
    assert not new_home.exists()


def test_decks_are_taken_back_if_the_games_cannot_be_stored(backup, new_home):
    with closing(Database(new_home)) as database:
        with database.reading() as db:
            db.set_authorizer(
                lambda action, what, *_: sqlite3.SQLITE_DENY if what == "COMMIT" and db.total_changes > 5 else 0
            )
        with pytest.raises(sqlite3.Error):
            restore_backup(backup, "", lambda: nullcontext(database))
    assert (any(stored(new_home).values()), taught.taught_names()) == (False, ())


def test_a_backup_overwrites_neither_the_games_nor_a_folder(backup, home, tmp_path, capsys):
    before = stored(home)
    for target in home / DATABASE_NAME, tmp_path, tmp_path / "none" / "x.zip":
        assert main(["backup", str(target), "--force"]) == 1
        assert str(target) in capsys.readouterr().err
    assert stored(home) == before


def test_a_damaged_game_is_left_out_and_said_to_be(backup, database, capsys):
    with database.writing() as db:
        db.execute("UPDATE players SET head_start = 'x' WHERE name = 'Ana'")
    assert [main(["backup", str(backup), *force]) for force in ([], ["--force"])] == [1, 0]
    assert capsys.readouterr().out.endswith("Left out 1 damaged game.\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda whole: b"\xff\xd8\xff a holiday", "the file exists, and it is not a blitzcam backup"),
        (lambda whole: whole[:-30], "damaged"),
        (with_members({"notes.txt": "mine"}), "notes.txt"),
        (with_json(MANIFEST, lambda manifest: manifest.update(format=FORMAT + 1)), "newer blitzcam"),
    ],
)
def test_a_backup_replaces_another_file_only_when_forced(backup, capsys, content, cause):
    backup.write_bytes(other := content(backup.read_bytes()))
    assert (main(["backup", str(backup)]), backup.read_bytes()) == (1, other)
    assert re.fullmatch(f".*{backup.name}: .*{cause}.* --force.\n", capsys.readouterr().err)
    assert main(["backup", str(backup), "--force"]) == main(["restore", str(backup)]) == 0


def test_a_mistyped_data_folder_does_not_empty_a_backup(backup, new_home, capsys):
    whole = backup.read_bytes()
    assert (main(["backup", str(backup)]), backup.read_bytes()) == (1, whole)
    assert f"has 2 games and 1 taught deck that {new_home} lacks" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
def test_an_earlier_backup_of_the_same_games_is_replaced_and_keeps_its_permissions(backup, game, play, review_of):
    whole = backup.read_bytes()
    backup.chmod(0o640)
    discarded = review_of(game)
    assert discarded.client.delete(discarded.path, params={"revision": discarded.draft["revision"]}).is_success
    play(game, Anna=(1, 0), Ben=(1, 1))
    assert main(["backup", str(backup)]) == 0
    assert (backup.read_bytes() != whole, backup.stat().st_mode & 0o777) == (True, 0o640)
    assert list(backup.parent.iterdir()) == [backup]


def test_more_decks_than_the_limit_get_a_plain_line_both_ways(backup, new_home, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(taught, "MOST_DECKS", 1)
    taught.keep("Sol", [SPECIMEN])
    assert main(["restore", str(backup)]) == 1
    assert (any(stored(new_home).values()), taught.taught_names()) == (False, ("Sol",))
    taught.keep("Stjerne", [SPECIMEN])
    assert main(["backup", str(tmp_path / "more.zip")]) == 1
    restoring, saving = capsys.readouterr().err.splitlines()
    assert ("At most 1 decks" in restoring, "can hold 1 taught decks, and there are 2" in saving) == (True, True)


@pytest.mark.skipif(sys.platform != "linux", reason="the limits on time and memory are Linux's")
def test_no_changed_backup_crashes_hangs_or_half_restores(backup, tmp_path):
    fuzzer = [sys.executable, Path(__file__).with_name("fuzz_backup.py"), backup, tmp_path / "fuzz", "0", "150"]
    outcomes = json.loads(subprocess.run(fuzzer, check=True, stdout=subprocess.PIPE).stdout)
    assert outcomes["restored"]
    assert outcomes["backup-damaged"]
