"""Each followed round goes into a draft, in the order of play, and from there onto the sheet, sure or provisional."""

import logging
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection

from blitzcam.game.doubts import Doubt
from blitzcam.game.errors import RulesError
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.marking import MarkedRound, counts_alone
from blitzcam.service.camera.placing import (
    has_a_twin,
    has_centre,
    is_filmed,
    is_its_sorting,
    last_round,
    may_be_scored,
    place_for,
)
from blitzcam.service.camera.playback import EndedRound
from blitzcam.service.camera.scenes import AskedCard, FilmMoment, Waiting
from blitzcam.service.camera.scoring import add_sorting, doubts_in, estimated, reseat, without_film
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import drafts, removal, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.drafts import Draft
from blitzcam.service.storage.saved import SavedGame

log = logging.getLogger(__name__)

MOST_WAITING_ROUNDS = 30
"""Far more than an evening has. Past it, nobody is looking."""

_SAME_ROUND = Doubt("same-round", "This round may have been scored already, while it was being filmed.")
_SAME_COUNTS = Doubt("same-counts", "This game has a round with just these counts already. It may be the same one.")
_OTHER_PLAYERS = Doubt("other-players", "The players or their decks were changed during this round. Check each score.")


class Delivery:
    def __init__(self, database: Database, game: str, film: Film) -> None:
        self._database, self._game, self._film = database, game, film
        self.last_saved: str | None = None
        self._drafts: dict[int, str] = {}
        self._saved: dict[str, str] = {}
        """The rounds that it has put up, by their drafts."""
        self._due: dict[str, int] = {}
        """The revisions of the drafts that are to be saved once no other waits before them."""

    def place_of(self, number: int) -> str | None:
        """The id of the round on the sheet that it has become, or else of its draft."""
        draft_id = self._drafts.get(number)
        return self._saved.get(draft_id or "", draft_id)

    def is_due(self, draft_id: str) -> bool:
        """Whether it is about to be saved. Any thread may ask, while it reads the database."""
        return draft_id in self._due

    def has_taken(self, number: int) -> bool:
        with self._database.reading() as db:
            return store.receipt(db, self._game, self._key(number)) is not None

    def is_overtaken(self, number: int) -> bool:
        """Whether it is on the sheet, and the players have gone on without the camera."""
        with self._database.reading() as db:
            rounds = [each.id for each in store.load_game(db, self._game).rounds]
        return self.place_of(number) in rounds and rounds[-1] not in self._saved.values()

    def take(self, ended: EndedRound) -> None:
        """A round that comes again, from a journal that is read back, changes nothing. Only the disk can refuse one."""
        try:
            self._take(ended, self._write)
        except (sqlite3.OperationalError, OSError):
            raise
        except Exception:
            log.exception("A round could not be made into a review, and is set aside with its counts.")
            self._take(ended, self._write_its_counts)

    def take_seated(self, ended: EndedRound) -> None:
        """For a round that was taken while it wasn't known who sat where."""
        with self._database.writing() as db:
            round_id = drafts.saved_as(db, self._game, store.receipt(db, self._game, self._key(ended.number)) or "")
            reseat(db, store.load_game(db, self._game), ended, self._film, round_id)

    def set_aside(self, centre: Mapping[str, int], left: Mapping[str, int]) -> None:
        with self._database.writing() as db:
            self._write_counts(db, centre, left, None)

    def put_up(self) -> SavedGame:
        """A draft that a player has touched is theirs to save."""
        while self._due and self._save_first():
            pass
        with self._database.reading() as db:
            return store.load_game(db, self._game)

    def check_open(self, place: str) -> None:
        """`place` is as `place_of` gives it."""
        with self._database.reading() as db:
            if place in self._saved.values():
                store.find_round(store.load_game(db, self._game), place)
            else:
                drafts.load_draft(db, self._game, place)

    def withdraw(self, place: str) -> None:
        """Take the round off the sheet, or out of its draft. Whatever else is in that stays for the round's return."""
        with self._database.writing() as db:
            if place in self._saved.values():
                game = store.load_game(db, self._game)
                removal.remove_round(db, game, place, store.find_round(game, place).revision)
                return
            draft = drafts.load_draft(db, self._game, place)
            if (review := without_film(draft.review, self._film)).photos:
                drafts.change_draft(db, draft, review.changed(seen_left={}, blitz_left={}))
            else:
                drafts.close_draft(db, draft)

    def _key(self, number: int) -> str:
        return round_key(self._film.id, number)

    def _take(self, ended: EndedRound, write: Callable[[Connection, EndedRound], Draft | None]) -> None:
        with self._database.writing() as db:
            draft_id = store.receipt(db, self._game, self._key(ended.number))
            if draft_id is None:
                draft = write(db, ended)
                draft_id = draft.id if draft else ""
                store.add_receipt(db, self._game, self._key(ended.number), draft_id)
                if (recording := ended.setting.recording) and not has_given_rounds(db, self._game, recording):
                    store.add_receipt(db, self._game, f"recording:{recording}", self._film.id)
        self._drafts[ended.number] = draft_id

    def _save_first(self) -> bool:
        saved = None
        with self._database.writing() as db:
            coming = drafts.coming_drafts(db, self._game)
            self._due = {draft.id: draft.revision for draft in coming if self._due.get(draft.id) == draft.revision}
            if not coming or coming[0].id not in self._due:
                return False
            with suppress(RulesError):
                drafts.save_draft(db, coming[0], doubts_in(store.load_game(db, self._game), coming[0]))
                saved = drafts.saved_as(db, self._game, coming[0].id)
        del self._due[coming[0].id]
        if saved:
            self.last_saved = self._saved[coming[0].id] = saved
        return saved is not None

    def _write(self, db: Connection, ended: EndedRound) -> Draft | None:
        game, coming = store.load_game(db, self._game), drafts.coming_drafts(db, self._game)
        last = last_round(db, game, coming)
        if last and is_its_sorting(ended, last, game) and (draft := add_sorting(db, game, ended, self._film)):
            return draft
        draft = place_for(ended, coming) or drafts.new_draft(db, game)
        others = [other for other in coming if other.id != draft.id]
        seats = ended.setting.decks
        doubts = [_OTHER_PLAYERS] if seats != draft.review.seats else []
        if may_be_scored(db, ended, game, others, draft):
            doubts.append(_SAME_ROUND)
        if not ended.setting.is_live and has_a_twin(ended, game, others):
            doubts.append(_SAME_COUNTS)
        # Any other doubt is about a number, and not about whether the round counts.
        goes_up = ended.may_be_saved and not doubts
        draft = replace(draft, review=draft.review.changed(seats=seats))
        draft = self._store(db, draft, estimated(db, draft, ended, self._film, doubts, goes_up))
        if goes_up:
            self._due[draft.id] = draft.revision
        return draft

    def _write_its_counts(self, db: Connection, ended: EndedRound) -> Draft:
        followed = ended.followed
        seen_left = {score.name: score.blitz_left for score in followed.players if score.blitz_left is not None}
        centre = {score.name: score.centre for score in followed.players}
        return self._write_counts(db, centre, seen_left | ended.typed_left, (followed.began_at, followed.ended_at))

    def _write_counts(
        self, db: Connection, centre: Mapping[str, int], left: Mapping[str, int], span_s: tuple[float, float] | None
    ) -> Draft:
        last = drafts.coming_drafts(db, self._game)[-1:]
        unused = next((draft for draft in last if not (draft.review.photos or has_centre(draft.review))), None)
        draft = unused or drafts.new_draft(db, store.load_game(db, self._game))
        return self._store(db, draft, counts_alone(draft.review, centre, left, self._film, span_s))

    def _store(self, db: Connection, draft: Draft, result: MarkedRound) -> Draft:
        for key, jpeg in result.jpegs.items():
            drafts.add_photo(db, self._game, key, jpeg)
        drafts.change_draft(db, draft, result.review)
        drafts.reseat(db, store.load_game(db, self._game))
        return drafts.load_draft(db, self._game, draft.id)


def round_key(film: str, number: int) -> str:
    """Of the receipt that names the round's draft."""
    return f"film:{film}:{number}"


def has_given_rounds(db: Connection, game: str, recording: str) -> bool:
    """`recording` is a file's fingerprint."""
    return store.receipt(db, game, f"recording:{recording}") is not None


def waiting_round(db: Connection, game: str) -> Waiting | None:
    coming = [draft for draft in drafts.coming_drafts(db, game) if draft.review.photos or has_centre(draft.review)]
    if not any(is_filmed(draft.review) for draft in coming):
        return None
    review = coming[0].review
    waiting = Waiting(draft=coming[0].id, rounds=len(coming))
    first = next(iter(review.open_questions()), None)
    if first and first.play:
        play, photo = review.plays[first.play], review.photos[first.photo]
        waiting.card = AskedCard(colour=play.colour, number=play.number)
        if photo.film and play.time is not None:
            (x, y), (width, height) = review.marks[play.mark].at, photo.size
            waiting.moment = FilmMoment(film=photo.film, time=play.time, at=(x / width, y / height))
    return waiting


def check_room_for_rounds(game: SavedGame) -> None:
    if game.game.winner:
        raise RefusalError(409, "game-over", "This game is over.")
    if game.unsaved.count(None) >= MOST_WAITING_ROUNDS:
        raise RefusalError(409, "too-many-rounds", "Too many rounds are waiting. Save or discard them first.")
