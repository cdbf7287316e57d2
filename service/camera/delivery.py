"""Each followed round goes into a draft, in the order of play, and from there onto the sheet if its verdict is sure."""

import logging
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from sqlite3 import Connection

from blitzcam.game.doubts import Doubt
from blitzcam.game.errors import RulesError
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.marking import MarkedRound, counts_alone, marked
from blitzcam.service.camera.playback import EndedRound
from blitzcam.service.camera.scenes import Card, Moment, Waiting
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.state import Review
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.drafts import Draft
from blitzcam.service.storage.saved import SavedGame, SavedRound

log = logging.getLogger(__name__)

MOST_WAITING_ROUNDS = 30
"""Far more than an evening has. Past it, nobody is looking."""

_SAME_ROUND = Doubt("same-round", "This round may have been scored already, while it was being filmed.")
_SAME_COUNTS = Doubt("same-counts", "This game has a round with just these counts already. It may be the same one.")
ENTERED_TWICE = Doubt("entered-twice", "Two devices gave different Blitz cards left for one player. Check them.")
_OTHER_PLAYERS = Doubt("other-players", "The players or their decks were changed during this round. Check each score.")


class Delivery:
    def __init__(self, database: Database, game: str, film: Film) -> None:
        self._database, self._game, self._film = database, game, film
        self.last_saved: str | None = None
        self._drafts: dict[int, str] = {}
        self._sure: dict[str, int] = {}
        """The revisions of the drafts that are to be saved once no other waits before them."""

    def draft_of(self, number: int) -> str | None:
        return self._drafts.get(number)

    def has_taken(self, number: int) -> bool:
        with self._database.reading() as db:
            return store.receipt(db, self._game, self._key(number)) is not None

    def take(self, ended: EndedRound) -> None:
        """A round that comes again, from a journal that is read back, changes nothing. Only the disk can refuse one."""
        try:
            self._take(ended, self._write)
        except (sqlite3.OperationalError, OSError):
            raise
        except Exception:
            log.exception("A round could not be made into a review, and is set aside with its counts.")
            self._take(ended, self._write_its_counts)

    def set_aside(self, centre: Mapping[str, int], left: Mapping[str, int]) -> None:
        with self._database.writing() as db:
            self._write_counts(db, centre, left, None)

    def save_sure_rounds(self) -> SavedGame:
        """A draft that a player has touched is theirs to save."""
        while self._sure and self._save_first():
            pass
        with self._database.reading() as db:
            return store.load_game(db, self._game)

    def check_open(self, draft_id: str) -> None:
        with self._database.reading() as db:
            drafts.load_draft(db, self._game, draft_id)

    def withdraw(self, draft_id: str) -> None:
        """Take the round out of its draft. Whatever else is there stays, for the round to come back to."""
        with self._database.writing() as db:
            draft = drafts.load_draft(db, self._game, draft_id)
            photos = {key: photo for key, photo in draft.review.photos.items() if photo.film != self._film.id}
            if photos:
                drafts.change_draft(db, draft, draft.review.changed(photos=photos, seen_left={}, blitz_left={}))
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
            self._sure = {draft.id: draft.revision for draft in coming if self._sure.get(draft.id) == draft.revision}
            if not coming or coming[0].id not in self._sure:
                return False
            with suppress(RulesError):
                if not coming[0].review.open_questions() and not drafts.save_draft(db, coming[0]):
                    saved = drafts.saved_as(db, self._game, coming[0].id)
        del self._sure[coming[0].id]
        self.last_saved = saved or self.last_saved
        return saved is not None

    def _write(self, db: Connection, ended: EndedRound) -> Draft | None:
        game, coming = store.load_game(db, self._game), drafts.coming_drafts(db, self._game)
        last = _last_round(db, game, coming)
        if last and _only_confirms(ended, last, game.rounds[-1]):
            return None
        draft = _place_for(ended, coming) or drafts.new_draft(db, game)
        others = [other for other in coming if other.id != draft.id]
        seats = {member.id: member.deck for member in ended.setting.members}
        doubts = [_OTHER_PLAYERS] if seats != draft.review.seats else []
        if _may_be_scored(db, ended, game, others, draft):
            doubts.append(_SAME_ROUND)
        if not ended.setting.is_live and _has_a_twin(ended, game, others):
            doubts.append(_SAME_COUNTS)
        typed = draft.review.blitz_left
        if any(typed.get(player, cards) != cards for player, cards in ended.typed_left.items()):
            doubts.append(ENTERED_TWICE)
            # The camera's 0 may be only presumed, so what was typed in the review stands.
            ended = replace(ended, typed_left={key: typed.get(key, cards) for key, cards in ended.typed_left.items()})
        pile_total = draft.review.sure_pile_total if draft.review.photos_of("piles") else None
        ended = replace(ended, followed=ended.checked(pile_total))
        draft = self._store(db, draft, marked(draft.review.changed(seats=seats), ended, self._film, doubts))
        if ended.may_be_saved and not ended.followed.needs_review:
            self._sure[draft.id] = draft.revision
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
        unused = next((draft for draft in last if not (draft.review.photos or _has_centre(draft.review))), None)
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
    coming = [draft for draft in drafts.coming_drafts(db, game) if draft.review.photos or _has_centre(draft.review)]
    if not any(_is_filmed(draft.review) for draft in coming):
        return None
    review = coming[0].review
    waiting = Waiting(draft=coming[0].id, rounds=len(coming))
    first = next(iter(review.open_questions()), None)
    if first and first.play:
        play, photo = review.plays[first.play], review.photos[first.photo]
        waiting.card = Card(colour=play.colour, number=play.number)
        if photo.film and play.time is not None:
            (x, y), (width, height) = review.marks[play.mark].at, photo.size
            waiting.moment = Moment(film=photo.film, time=play.time, at=(x / width, y / height))
    return waiting


def check_room_for_rounds(game: SavedGame) -> None:
    if game.game.winner:
        raise RefusalError(409, "game-over", "This game is over.")
    if game.unsaved.count(None) >= MOST_WAITING_ROUNDS:
        raise RefusalError(409, "too-many-rounds", "Too many rounds are waiting. Save or discard them first.")


def _is_filmed(review: Review) -> bool:
    return any(photo.film for photo in review.photos.values())


def _has_centre(review: Review) -> bool:
    return bool(review.centre or review.points or review.photos_of("backs") or review.plays)


def _awaits_its_sorting(review: Review) -> bool:
    return bool(review.plays) and not review.photos_of("backs")


def _last_round(db: Connection, game: SavedGame, coming: list[Draft]) -> Review | None:
    """The last saved one's review, if no other round has been scored since."""
    if not game.rounds or any(_has_centre(draft.review) for draft in coming):
        return None
    return store.saved_review(db, game.rounds[-1].id)


def _only_confirms(ended: EndedRound, last: Review, saved: SavedRound) -> bool:
    """Whether it is the sorting of a round that was saved at "Blitz!", and it and its taps agree with that."""
    owners = [play.player for play in last.counted_plays().values()]
    agrees = all(score.centre == owners.count(score.name) for score in ended.followed.players)
    left = {player: score.blitz_left for player, score in saved.scores.items()}
    agrees = agrees and ended.typed_left.items() <= left.items()
    return not ended.followed.plays and _awaits_its_sorting(last) and agrees


def _place_for(ended: EndedRound, coming: list[Draft]) -> Draft | None:
    scored = [draft for draft in coming if _has_centre(draft.review)]
    if scored and not ended.followed.plays and _awaits_its_sorting(scored[-1].review):
        return scored[-1]
    return next(iter(coming[coming.index(scored[-1]) + 1 :] if scored else coming), None)


def _may_be_scored(db: Connection, ended: EndedRound, game: SavedGame, others: list[Draft], own: Draft) -> bool:
    """By hand while it was filmed, or by its plays before its sorting was counted."""
    if not ended.setting.is_live or _has_centre(own.review):
        return False
    if scored := [draft for draft in others if _has_centre(draft.review)]:
        return not _is_filmed(scored[-1].review)
    if not game.rounds:
        return False
    last = store.saved_review(db, game.rounds[-1].id)
    if last and _is_filmed(last):
        return not ended.followed.plays and _awaits_its_sorting(last)
    # The time of saving is kept in whole seconds.
    saved_by = datetime.fromisoformat(game.rounds[-1].saved_at).timestamp() + 1
    return saved_by > ended.setting.started + _first_card(ended)


def _has_a_twin(ended: EndedRound, game: SavedGame, others: list[Draft]) -> bool:
    """A phone may encode a film anew each time that it is picked, so the file isn't always the same."""
    saved = [Counter({player: score.centre for player, score in each.scores.items()}) for each in game.rounds]
    reviews = [draft.review for draft in others]
    waiting = [
        review.tally("backs") or Counter(play.player for play in review.counted_plays().values() if play.player)
        for review in reviews
    ]
    centre = Counter({score.name: score.centre for score in ended.followed.players})
    return centre.total() > 0 and centre in (*saved, *waiting)


def _first_card(ended: EndedRound) -> float:
    followed = ended.followed
    return followed.plays[0].time if followed.plays else followed.began_at
