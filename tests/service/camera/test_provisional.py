"""A doubtful number goes up at once, keeps its mark until it is settled, and holds up only a win that it decides."""

import csv
import io
import sqlite3
from contextlib import closing, nullcontext

import pytest

from blitzcam import Doubt
from blitzcam.cli.main import main
from blitzcam.service.storage import store
from blitzcam.service.storage.backup.restoring import restore_backup
from blitzcam.service.storage.database import DATABASE_NAME, Database
from blitzcam.vision.rounds.results import VideoQuestion

from .scripted import asked, refusal

SEVEN_OR_EIGHT = {"warnings": [Doubt("unsure-deal", "")], "questions": [VideoQuestion("centre", ("B",), counts=(7, 8))]}
BEN = ("Ben", "centre", 6, 8, "asked")


@pytest.fixture
def doubted(camera, script):
    """Ben's stack is 7 or 8, and he has two Blitz cards left."""
    script.ends(backs=(12, 7), left=(0, 2), **SEVEN_OR_EIGHT)
    camera("follow").send()


def test_the_points_go_up_with_their_ranges_and_later_rounds_follow(client, game, doubted, play):
    now = play(game, Anna=(3, 1), Ben=(9, 0)).json()
    anna, ben = now["rounds"][0]["scores"]
    assert (anna["provisional"], anna["ranges"], ben["provisional"], ben["points"]) == (False, None, True, 3)
    assert ben["ranges"] == {"centre": [6, 8], "blitz_left": [2, 2], "points": [2, 4]}
    assert [(player["total"], player["total_range"]) for player in now["players"]] == [(13, None), (12, [11, 13])]
    assert client.get(f"/api/games/{game['id']}/export.json").json() == now
    rows = list(csv.reader(io.StringIO(client.get(f"/api/games/{game['id']}/export.csv").text)))
    assert [",".join(row[-5:]) for row in rows] == [
        "provisional,least_points,most_points,least_total,most_total",
        *("0,,,,", "1,2,4,2,4", "0,,,,", "0,,,11,13"),
    ]


def test_too_late_keeps_the_mark_and_the_first_answer_stands(doubted, marks, tell, sheet):
    tell("Ben", "centre", "too-late").raise_for_status()
    assert marks() == [("Ben", "centre", 6, 8, "too-late")]
    assert refusal(tell("Ben", "centre", 39)) == (422, "against-the-rules")
    for _ in range(2):
        tell("Ben", "centre", 9).raise_for_status()
    assert refusal(tell("Ben", "centre", 8)) == (409, "changed-elsewhere")
    assert (marks(), sheet()) == ([], ([[(12, 0), (9, 2)]], 0))


def test_a_correction_settles_only_what_it_types(doubted, marks, last_review, sheet):
    for part, numbers, left in (
        ("centre", {"Anna": 13}, [BEN]),
        ("blitz_left", {"Ben": 3}, [BEN]),
        ("centre", {"Ben": 7}, []),
    ):
        (reviewing := last_review()).type(part, **numbers)
        reviewing.save("unsure-deal")
        assert marks() == left
    assert sheet() == ([[(13, 0), (7, 3)]], 0)


def test_an_answer_reaches_a_correction_that_is_under_way(doubted, tell, last_review, sheet):
    last_review().type("centre", Anna=13)
    tell("Ben", "centre", 8)
    assert (sheet()[0], asked(last_review())) == ([[(12, 0), (8, 2)]], [])
    last_review().save()
    assert sheet() == ([[(13, 0), (8, 2)]], 0)


def test_a_round_that_waited_keeps_its_marks_when_it_is_saved(client, game, camera, script, review_of, marks):
    follow = camera("follow")
    script.shows("sorting", backs=(12, 7), left=(0, 2), **SEVEN_OR_EIGHT)
    follow.send()
    client.delete(follow.path)
    review_of(game).save("unsure-deal")
    assert marks() == [BEN]


@pytest.mark.parametrize(("anna", "ben", "winner"), [((40, 30), (5, 5), "Anna"), ((5, 5), (40, 32), None)])
def test_only_a_doubt_about_the_leader_holds_up_the_win(client, game, doubted, play, tell, anna, ben, winner):
    for centres in zip(anna, ben, strict=True):
        play(game, Anna=(centres[0], 0), Ben=(centres[1], 0))
    now = client.get(f"/internal/games/{game['id']}").json()
    assert (now["winner"], now["undecided"], now["provisional"][0]["decides"]) == (winner, not winner, not winner)
    assert tell("Ben", "centre", "too-late", round=0).json()["winner"] == winner
    assert tell("Ben", "centre", "stands", round=0).json()["winner"] == (winner or "Ben")


def test_a_mark_outlasts_backup_and_restore(game, doubted, tell, tmp_path):
    def restored():
        assert main(["backup", "--force", str(tmp_path / "backup.zip")]) == 0
        restore_backup(tmp_path / "backup.zip", "backup.zip", lambda: nullcontext(other))
        with other.reading() as db:
            (copy,) = store.all_games(db)
        return [
            each.status for own in copy.rounds[0].estimates.values() for each in own.values()
        ], copy.game.total_ranges

    (tmp_path / "other").mkdir()
    with closing(Database(tmp_path / "other")) as other:
        assert restored() == (["sure", "sure", "asked", "sure"], ((12, 12), (2, 4)))
        tell("Ben", "centre", 8)
        assert restored() == (["sure", "sure", "checked", "sure"], ((12, 12), (4, 4)))


@pytest.mark.parametrize("stored", ["{", '{"centre": {"cards": 7, "least": 9, "most": 3, "status": "asked"}}'])
def test_a_damaged_range_is_not_taken_for_a_sure_number(client, game, doubted, home, stored):
    with closing(sqlite3.connect(home / DATABASE_NAME)) as db, db:
        db.execute("UPDATE scores SET estimates = ?", (stored,))
        db.execute("UPDATE rounds SET stamp = 1")
    assert refusal(client.get(f"/api/games/{game['id']}")) == (503, "damaged")
