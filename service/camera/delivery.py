"""Each followed round goes into a draft, in the order of play, and from there onto the sheet, sure or provisional."""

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
from blitzcam.game.estimates import PARTS, Estimates, Part, range_of, with_estimate
from blitzcam.service.camera.estimating import (
    Numbers,
    as_told,
    between,
    distrusted,
    estimates_of,
    guesses,
    shown_left,
    with_its_sorting,
)
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.marking import MarkedRound, counts_alone, marked, with_estimates
from blitzcam.service.camera.playback import EndedRound, told_centre
from blitzcam.service.camera.scenes import Card, Moment, Waiting
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.estimates import first_estimates, with_number
from blitzcam.service.review.state import Review
from blitzcam.service.storage import drafts, removal, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.drafts import Draft
from blitzcam.service.storage.saved import SavedGame
from blitzcam.service.storage.trust import trust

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

    def take_seated(self, ended: EndedRound) -> None:
        """For a round that was taken while it wasn't known who sat where."""
        with self._database.writing() as db:
            self._reseat(db, ended, store.receipt(db, self._game, self._key(ended.number)) or "")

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
            if (review := _without_film(draft.review, self._film)).photos:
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
                drafts.save_draft(db, coming[0], _doubts_in(store.load_game(db, self._game), coming[0]))
                saved = drafts.saved_as(db, self._game, coming[0].id)
        del self._due[coming[0].id]
        if saved:
            self.last_saved = self._saved[coming[0].id] = saved
        return saved is not None

    def _write(self, db: Connection, ended: EndedRound) -> Draft | None:
        game, coming = store.load_game(db, self._game), drafts.coming_drafts(db, self._game)
        last = _last_round(db, game, coming)
        if last and _is_its_sorting(ended, last, game) and (draft := self._add_sorting(db, game, ended)):
            return draft
        draft = _place_for(ended, coming) or drafts.new_draft(db, game)
        others = [other for other in coming if other.id != draft.id]
        seats = {member.id: member.deck for member in ended.setting.members}
        doubts = [_OTHER_PLAYERS] if seats != draft.review.seats else []
        if _may_be_scored(db, ended, game, others, draft):
            doubts.append(_SAME_ROUND)
        if not ended.setting.is_live and _has_a_twin(ended, game, others):
            doubts.append(_SAME_COUNTS)
        # Any other doubt is about a number, and not about whether the round counts.
        goes_up = ended.may_be_saved and not doubts
        draft = replace(draft, review=draft.review.changed(seats=seats))
        draft = self._store(db, draft, self._estimated(db, draft, ended, doubts, goes_up))
        if goes_up:
            self._due[draft.id] = draft.revision
        return draft

    def _estimated(
        self, db: Connection, draft: Draft, ended: EndedRound, doubts: list[Doubt], guessing: bool
    ) -> MarkedRound:
        """The draft's review with the round in it. Only a round that waits for the players may lack a number."""
        game, review, tapped = store.load_game(db, self._game), draft.review, ended.typed_left
        disputed = {key: cards for key, cards in review.blitz_left.items() if tapped.get(key, cards) != cards}
        ended = replace(ended, typed_left={key: cards for key, cards in tapped.items() if key not in disputed})
        typed = {key: cards for key, cards in review.blitz_left.items() if key not in disputed}
        pile_total = review.sure_pile_total if review.photos_of("piles") else None
        ended = replace(ended, followed=ended.checked(pile_total))
        result = marked(review.changed(blitz_left=typed), ended, self._film, doubts)
        review = result.review
        told: Numbers = {"centre": review.centre, "blitz_left": review.blitz_left}
        estimates = estimates_of(ended.followed, _dealt(ended), told, _doubts_in(game, replace(draft, review=review)))
        for (player, part), said in ended.told.items():
            estimates[player][part] = as_told(estimates[player][part], said)
        for player, cards in told_centre(ended.told, ended.followed).items():
            review = with_number(review, player, "centre", cards)
        for player, cards in disputed.items():
            estimates[player]["blitz_left"] = between(estimates[player]["blitz_left"], cards, tapped[player])
        # The camera's 0 may be only presumed, so what was typed in the review is shown meanwhile.
        seen = review.seen_left | shown_left(estimates) | disputed
        if guessing and not review.photos_of("blitz"):
            seen |= guesses(estimates, seen | review.blitz_left)
        return replace(result, review=with_estimates(review.changed(seen_left=seen), _as_trusted(db, estimates, ended)))

    def _add_sorting(self, db: Connection, game: SavedGame, ended: EndedRound) -> Draft | None:
        saved = game.rounds[-1]
        draft = drafts.open_draft(db, game, saved.id)
        result = self._estimated(db, draft, ended, [], guessing=False)
        estimates = with_its_sorting(saved.estimates, first_estimates(result.review))
        return self._save_again(db, draft, result, _as_trusted(db, estimates, ended))

    def _reseat(self, db: Connection, ended: EndedRound, draft_id: str) -> None:
        """Only a round that the players haven't begun to correct."""
        game, round_id = store.load_game(db, self._game), drafts.saved_as(db, self._game, draft_id)
        if round_id in {saved.id for saved in game.rounds} - set(game.unsaved):
            draft = drafts.open_draft(db, game, round_id)
            review = _without_film(draft.review, self._film).changed(seen_left={})
            result = self._estimated(db, replace(draft, review=review), ended, [], guessing=True)
            self._save_again(db, draft, result, first_estimates(result.review))

    def _save_again(self, db: Connection, draft: Draft, result: MarkedRound, estimates: Estimates) -> Draft | None:
        """What the players have settled stays settled. None, and nothing is changed, if the numbers are impossible."""
        game = store.load_game(db, self._game)
        for player, own in store.find_round(game, draft.round or "").estimates.items():
            for part in (part for part in own if own[part].status in ("checked", "stands")):
                estimates = with_estimate(estimates, player, part, own[part])
        for key, jpeg in result.jpegs.items():
            drafts.add_photo(db, self._game, key, jpeg)
        draft = replace(draft, review=result.review)
        with suppress(RulesError):
            drafts.save_draft(db, draft, _doubts_in(game, draft), estimates)
            return draft
        return None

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


def _dealt(ended: EndedRound) -> dict[str, int]:
    return {member.id: member.blitz_pile for member in ended.setting.members}


def _as_trusted(db: Connection, estimates: Estimates, ended: EndedRound) -> Estimates:
    return distrusted(estimates, _dealt(ended)) if trust(db).is_lost else estimates


def _doubts_in(game: SavedGame, draft: Draft) -> set[str]:
    return {doubt.code for doubt in drafts.scoresheet_of(game, draft).warnings if doubt.needs_review}


def _without_film(review: Review, film: Film) -> Review:
    return review.changed(photos={key: photo for key, photo in review.photos.items() if photo.film != film.id})


def _is_its_sorting(ended: EndedRound, last: Review, game: SavedGame) -> bool:
    """Whether it is that of the round which went up at "Blitz!": its counts and taps lie where that round's may."""
    saved, centre = game.rounds[-1], {score.name: score.centre for score in ended.followed.players}

    def fits(player: str, part: Part, cards: int) -> bool:
        least, most = range_of(saved.scores[player], part, saved.estimates[player])
        # The sorting may be out by a card that a player has counted, but a tap is as good as their word.
        slack = part == "centre" and saved.estimates[player][part].status != "sure" and least == most
        return least - slack <= cards <= most + slack

    is_same_table = centre.keys() == {player for player, own in saved.estimates.items() if len(own) == len(PARTS)}
    return (
        not ended.followed.plays
        and _awaits_its_sorting(last)
        and is_same_table
        and saved.id not in game.unsaved
        and all(fits(player, "centre", cards) for player, cards in centre.items())
        and all(fits(player, "blitz_left", cards) for player, cards in ended.typed_left.items())
    )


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
