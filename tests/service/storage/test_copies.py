"""One game on two computers, with backups carried between them."""

from contextlib import ExitStack, closing

import numpy as np
import pytest
from fastapi.testclient import TestClient

from blitzcam.cli.main import main
from blitzcam.service.app import create_app
from blitzcam.service.network.access import Access
from blitzcam.service.network.limits import Limits
from blitzcam.service.storage.database import Database
from blitzcam.vision.classification import taught


class Computer:
    def __init__(self, home, client, monkeypatch):
        self.home, self.client, self.monkeypatch, self.game = home, client, monkeypatch, None

    def call(self, method, path, **options):
        self.monkeypatch.setenv("BLITZCAM_HOME", str(self.home))
        answer = self.client.request(method, path.replace("~", f"/internal/games/{self.game}"), **options)
        assert answer.is_success, answer.text
        return answer

    def run(self, *arguments):
        self.monkeypatch.setenv("BLITZCAM_HOME", str(self.home))
        return main(list(map(str, arguments)))

    def backup(self):
        return self.call("GET", "/internal/backup").content

    def restore(self, backup):
        """Returns what there is to say."""
        return {
            key: value for key, value in self.call("POST", "/internal/backup", content=backup).json().items() if value
        }

    def sheet(self):
        return self.call("GET", "~").json()

    def games(self):
        """Each as its first player's name and cards."""
        games = self.call("GET", "/internal/games").json()
        return sorted(
            (game["players"][0]["name"], [each["scores"][0]["centre"] for each in game["rounds"]]) for game in games
        )

    def play(self, *centres):
        for centre in centres:
            scores = [{"name": each["name"], "centre": centre, "blitz_left": 0} for each in self.sheet()["players"]]
            self.call("POST", f"/api/games/{self.game}/rounds", json={"scores": scores})

    def type(self, centre, round_id=None):
        draft = self.call("POST", "~/drafts", json={"round": round_id}).json()
        seats = draft["review"]["seats"]
        review = draft["review"] | {"centre": dict.fromkeys(seats, centre), "blitz_left": dict.fromkeys(seats, 0)}
        return self.call(
            "PUT", f"~/drafts/{draft['id']}", json={"revision": draft["revision"], "review": review}
        ).json()

    def save(self):
        draft = self.call("POST", "~/drafts", json={"round": None}).json()
        self._save(draft)

    def correct(self, centre):
        self._save(self.type(centre, self.sheet()["rounds"][0]["id"]))

    def undo(self):
        first = self.sheet()["rounds"][0]
        self.call("DELETE", f"~/rounds/{first['id']}", params={"revision": first["revision"]})

    def set_up(self, **first_player):
        was = self.sheet()
        now = was | {"players": [was["players"][0] | first_player, *was["players"][1:]]}
        self.call("PUT", "~/setup", json={"was": was, "now": now})

    def teach(self, name, shade):
        self.monkeypatch.setenv("BLITZCAM_HOME", str(self.home))
        taught.keep(name, [np.full((*taught.SPECIMEN_WH[::-1], 3), shade, np.uint8)])

    def _save(self, draft):
        path, saving = f"~/drafts/{draft['id']}/save", {"revision": draft["revision"]}
        if doubts := self.call("POST", path, json=saving).json()["doubts"]:
            self.call("POST", path, json=saving | {"accepted": doubts})


@pytest.fixture
def computers(home, client, game, tmp_path, monkeypatch):
    """Both have the game at two rounds."""
    with ExitStack() as stack:
        database = stack.enter_context(closing(Database(tmp_path / "cabin")))
        database._connection.execute("PRAGMA synchronous = OFF")
        other = TestClient(create_app(database, Access(), Limits()), "http://127.0.0.1", client=("127.0.0.1", 1))
        there, here = Computer(home, client, monkeypatch), Computer(tmp_path / "cabin", other, monkeypatch)
        stack.enter_context(other)
        there.game = here.game = game["id"]
        there.play(1, 2)
        assert here.restore(there.backup()) == {"games": 1}
        yield there, here


def test_a_later_backup_brings_its_rounds_and_an_earlier_one_takes_none_away(computers, tmp_path, capsys):
    there, here = computers
    early = there.backup()
    there.play(3, 4, 5, 6, 7)
    assert there.run("backup", tmp_path / "late.zip") == here.run("restore", tmp_path / "late.zip") == 0
    assert capsys.readouterr().out.endswith("Brought 1 game up to date, with 5 more rounds.\n")
    assert here.restore(early) == here.restore(there.backup()) == {"already_there": 1}
    assert (here.games(), here.sheet()) == ([("Anna", [1, 2, 3, 4, 5, 6, 7])], there.sheet())


CHANGES = {
    "a round": lambda computer: computer.play(9),
    "a correction": lambda computer: computer.correct(9),
    "an undo": lambda computer: computer.undo(),
    "a new name": lambda computer: computer.set_up(name="Anne"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_in_one_copy_reaches_the_other_and_is_not_backed_up_over(computers, tmp_path, change):
    there, here = computers
    file, before = tmp_path / "games.zip", there.games()
    assert here.run("backup", file) == 0
    CHANGES[change](there)
    assert [there.run("backup", file), here.run("backup", file), here.run("restore", file)] == [0, 1, 0]
    assert here.games() == there.games() != before
    assert here.run("backup", file) == 0


@pytest.mark.parametrize("change", CHANGES)
def test_copies_that_have_parted_are_both_kept_however_often_they_meet(computers, change):
    there, here = computers
    CHANGES[change](here)
    there.correct(5)
    there.correct(6)
    there.play(3)
    both = sorted(here.games() + there.games())
    (parted,) = here.restore(there.backup())["parted_games"]
    assert parted["players"] == ["Anna", "Ben"]
    for _ in range(2):
        there.restore(here.backup())
        assert here.restore(there.backup()) == {"already_there": 2}
    assert here.games() == there.games() == both


def test_a_second_copy_has_its_own_photos_and_follows_its_line(computers, game, photo, review_of, tmp_path, capsys):
    there, here = computers
    here.play(9)
    reviewing = review_of(game)
    reviewing.upload(photo({"green-pump": 3, "blue-plow": 2}, size=(40, 30)))
    reviewing.type("blitz_left", Anna=0, Ben=1)
    reviewing.save()
    assert there.run("backup", tmp_path / "b.zip") == here.run("restore", tmp_path / "b.zip") == 0
    assert "The game of Anna and Ben from 20" in capsys.readouterr().out
    here.call("DELETE", "~")
    there.play(4)
    assert here.restore(there.backup()) == {"updated_games": 1, "rounds": 1}
    assert here.games() == [("Anna", [1, 2, 3, 4])]
    here.game += "x1"
    sheet = here.sheet()
    review = here.call("POST", "~/drafts", json={"round": sheet["rounds"][2]["id"]}).json()["review"]
    assert {mark["owner"] for mark in review["marks"].values()} == {player["id"] for player in sheet["players"]}
    assert [here.call("GET", f"~/photos/{key}.jpg").content[:2] for key in review["photos"]] == [b"\xff\xd8"]


def test_a_round_that_is_being_entered_here_outlives_the_update(computers):
    there, here = computers
    here.type(9)
    there.play(3)
    here.restore(there.backup())
    here.save()
    assert here.games() == [("Anna", [1, 2, 3, 9])]


def test_a_round_that_was_being_entered_in_the_backup_arrives_and_counts_once(computers):
    there, here = computers
    there.type(3)
    assert here.restore(there.backup()) == {"updated_games": 1}
    assert here.sheet() == there.sheet()
    there.save()
    here.restore(there.backup())
    assert here.sheet() == there.sheet()


def test_two_decks_of_one_name_are_both_kept_and_each_game_has_its_own(computers):
    there, here = computers
    there.teach("Mine", 10)
    there.set_up(deck="Mine")
    there.type(3)
    here.teach("MINE", 200)
    assert here.restore(there.backup()) == {"decks": 1, "updated_games": 1, "parted_decks": {"Mine": "Mine (2)"}}
    assert [(deck.name, deck.specimens[0].max()) for deck in taught.taught_decks()] == [("MINE", 200), ("Mine (2)", 10)]
    seats = here.call("POST", "~/drafts", json={"round": None}).json()["review"]["seats"]
    assert here.sheet()["players"][0]["deck"] == next(iter(seats.values())) == "Mine (2)"
    assert here.restore(there.backup()) == {"already_there": 2}
    there.restore(here.backup())
    assert taught.taught_names() == ("Mine", "MINE (3)")


def test_a_game_that_is_damaged_here_comes_back_from_the_backup(computers):
    there, here = computers
    with here.client.app.state.database.writing() as db:
        db.execute("UPDATE players SET head_start = 'x'")
    assert (here.restore(there.backup()), here.games()) == ({"games": 1}, there.games())
