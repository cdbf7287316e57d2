"""Each followed round goes into a draft, in the order of play, and from there onto the sheet if nothing is in doubt."""

from contextlib import suppress
from datetime import datetime
from sqlite3 import Connection

from blitzcam.game.doubts import Doubt
from blitzcam.game.errors import RulesError
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.marking import marked
from blitzcam.service.camera.playback import EndedRound
from blitzcam.service.camera.scenes import Card, Moment, Waiting
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.state import Review
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.drafts import Draft
from blitzcam.service.storage.saved import SavedGame

MOST_WAITING_ROUNDS = 30
"""Far more than an evening has. Past it, nobody is looking."""

_SAME_ROUND = Doubt("same-round", "This round may have been scored already, while it was being filmed.")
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
        """A round that comes again, from a journal that is read back, changes nothing."""
        with self._database.writing() as db:
            draft_id = store.receipt(db, self._game, self._key(ended.number))
            if draft_id is None:
                draft = self._write(db, ended)
                draft_id = draft.id if draft else ""
                store.add_receipt(db, self._game, self._key(ended.number), draft_id)
                if draft and ended.may_be_saved:
                    self._sure[draft.id] = draft.revision
        self._drafts[ended.number] = draft_id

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
        return f"film:{self._film.id}:{number}"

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
        if last and _only_confirms(ended, last):
            return None
        draft = _place_for(ended, coming) or drafts.new_draft(db, game)
        seats = {member.id: member.deck for member in ended.setting.members}
        doubts = [_OTHER_PLAYERS] if seats != draft.review.seats else []
        if _may_be_scored(db, ended, game, [other for other in coming if other.id != draft.id], draft):
            doubts.append(_SAME_ROUND)
        result = marked(draft.review.changed(seats=seats), ended, self._film, doubts)
        for key, jpeg in result.jpegs.items():
            drafts.add_photo(db, self._game, key, jpeg)
        drafts.change_draft(db, draft, result.review)
        drafts.reseat(db, game)
        return drafts.load_draft(db, self._game, draft.id)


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


def _only_confirms(ended: EndedRound, last: Review) -> bool:
    """Whether it is the sorting of a round that was saved at "Blitz!", and agrees with it."""
    owners = [play.player for play in last.counted_plays().values()]
    agrees = all(score.centre == owners.count(score.name) for score in ended.followed.players)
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


def _first_card(ended: EndedRound) -> float:
    followed = ended.followed
    return followed.plays[0].time if followed.plays else followed.began_at
