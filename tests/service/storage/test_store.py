"""The store against a plain model of it, and with a lifetime of games."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from blitzcam.game.doubts import Code
from blitzcam.game.errors import RulesError
from blitzcam.game.rounds import PlayerScore
from blitzcam.service.storage import drafts, removal, store
from blitzcam.service.storage.database import Database, new_id
from blitzcam.service.storage.saved import Member

TARGET = 90
COUNTS = st.tuples(st.integers(0, 32), st.integers(0, 10))
STATUSES = st.sampled_from(["playing", "playing", "sitting-out", "left"])


def new_game(db, names="ABC"):
    return store.add_game(db, [Member(new_id(), name, None) for name in names], "dutch-blitz", TARGET)


class OneGame(RuleBasedStateMachine):
    """The model is each round's counts by player id, and which rounds are taken off the sheet."""

    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.database = Database(Path(self.folder.name))
        with self.database.writing() as db:
            self.bystander, self.sheet = new_game(db), new_game(db)
        self.rounds, self.removed = {}, set()

    def teardown(self):
        self.database.close()
        self.folder.cleanup()

    def write(self, change):
        with self.database.writing() as db:
            change(db)
            before, self.sheet = self.sheet, store.load_game(db, self.sheet.id)
            assert self.sheet.revision > before.revision

    @rule(data=st.data())
    def play(self, data):
        counts = {member: data.draw(COUNTS) for member in self.sheet.playing}
        scores = [PlayerScore(member.name, None, *counts[member]) for member in reversed(counts)]
        if self.sheet.game.winner or max(map(sum, counts.values())) > 40:
            with pytest.raises(RulesError):
                self.write(lambda db: store.add_round(db, self.sheet, scores))
        else:
            self.write(lambda db: store.add_round(db, self.sheet, scores))
            self.rounds[self.sheet.rounds[-1].id] = {member.id: counts[member] for member in counts}

    @precondition(lambda self: self.sheet.rounds)
    @rule(data=st.data(), centre=st.integers(0, 30))
    def correct(self, data, centre):
        key = self.sheet.rounds[data.draw(st.integers(0, len(self.sheet.rounds) - 1))].id
        player, (_, left) = next(iter(self.rounds[key].items()))

        def save(db):
            draft = drafts.open_draft(db, self.sheet, key)
            review = draft.review.changed(centre=draft.review.centre | {player: centre})
            assert drafts.save_draft(db, drafts.change_draft(db, draft, review), accepted=list(Code)) == []

        self.write(save)
        self.rounds[key][player] = centre, left

    @precondition(lambda self: self.rounds)
    @rule(data=st.data())
    def remove_or_restore(self, data):
        key = list(self.rounds)[data.draw(st.integers(0, len(self.rounds) - 1))]
        if key in self.removed:
            self.write(lambda db: removal.restore_round(db, self.sheet, key))
        else:
            self.write(lambda db: removal.remove_round(db, self.sheet, key, store.find_round(self.sheet, key).revision))
        self.removed ^= {key}

    @rule(data=st.data(), joins=st.booleans())
    def rename_and_reseat(self, data, joins):
        members = [*self.sheet.members, *[Member(new_id(), "", None)] * joins][::-1]
        members = [replace(each, name=f"Å{seat}", status=data.draw(STATUSES)) for seat, each in enumerate(members[:12])]
        playing = tuple(member for member in members if member.status == "playing")
        try:
            self.write(lambda db: store.change_setup(db, self.sheet, members, TARGET, self.sheet.rules))
        except RulesError:
            assert len(playing) < 2 or len(self.sheet.members) + joins > 12
        else:
            assert self.sheet.playing == playing

    @rule()
    def fail_midway(self):
        def fail(db):
            for saved in self.sheet.rounds:
                blank = {player: replace(score, centre=0) for player, score in saved.scores.items()}
                store.change_round(db, self.sheet.id, saved.id, blank, saved.blitz_piles, None)
            store.load_game(db, self.sheet.id)
            store.delete_game(db, self.sheet.id)
            raise InterruptedError

        with pytest.raises(InterruptedError):
            self.write(fail)

    @rule()
    def restart(self):
        self.database.close()
        self.database = Database(Path(self.folder.name))

    @invariant()
    def the_sheet_is_the_model(self):
        with self.database.reading() as db:
            assert store.all_games(db) == [self.sheet, self.bystander]
        shown = {key: counts for key, counts in self.rounds.items() if key not in self.removed}
        assert {saved.id for saved in self.sheet.rounds} == shown.keys()
        assert {each.round.id for each in self.sheet.removed} == self.removed
        for saved in self.sheet.rounds:
            assert {key: (score.centre, score.blitz_left) for key, score in saved.scores.items()} == shown[saved.id]
        for member, total in zip(self.sheet.members, self.sheet.game.totals, strict=True):
            own = [counts[member.id] for counts in shown.values() if member.id in counts]
            assert total == sum(centre - 2 * left for centre, left in own)


TestOneGame = OneGame.TestCase
TestOneGame.settings = settings(max_examples=settings.default.max_examples // 4, stateful_step_count=20)


def test_many_games_are_listed_and_add_no_work_to_a_round(client, database, review_of, game):
    def work_of_a_round():
        """In hundreds of SQLite's own steps, which a busy machine doesn't change."""
        steps = []
        with database.reading() as db:
            db.set_progress_handler(lambda: steps.append(1), 100)
        reviewing = review_of(game)
        reviewing.type("centre", Anna=3, Ben=2)
        reviewing.type("blitz_left", Anna=0, Ben=1)
        assert reviewing.save().json()["sheet"]
        return len(steps)

    alone = work_of_a_round()
    with database.writing() as db:
        for _ in range(199):
            sheet = new_game(db, "XY")
            store.add_round(db, sheet, [PlayerScore("X", None, 9, 0), PlayerScore("Y", None, 4, 2)])
            drafts.add_photo(db, sheet.id, new_id(), b"")
    assert work_of_a_round() < alone + 10
    assert [len(client.get(f"/internal/games{query}").json()) for query in ("", "?most=7")] == [200, 7]
    assert sorted(record["games"] for record in client.get("/internal/records").json()) == [1, 1, 199, 199]
