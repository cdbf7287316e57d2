"""Numbers that were tapped in for a round which ended before the tap arrived."""

from sqlite3 import Connection

from blitzcam.game.doubts import Doubt
from blitzcam.service.camera.delivery import round_key
from blitzcam.service.camera.scenes import Action
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.state import Question, Review
from blitzcam.service.storage import drafts, settling, store

_ENTERED_TWICE = Doubt("entered-twice", "Two devices gave different Blitz cards left for one player. Check them.")


def add_late_tap(db: Connection, game: str, film: str, tap: Action) -> None:
    """A saved round is corrected at once, unless someone else has entered that number."""
    saved = store.load_game(db, game)
    draft_id = store.receipt(db, game, round_key(film, (tap.round or 0) + 1)) or ""
    round_id = drafts.saved_as(db, game, draft_id)
    played = next((each for each in saved.rounds if each.id == round_id), None)
    scores = played.scores if played else {}
    waiting = next((draft for draft in drafts.coming_drafts(db, game) if draft.id == draft_id), None)
    if tap.player is None or tap.player not in (waiting.review.seats if waiting else scores):
        raise RefusalError(409, "round-gone", "That round is no longer there.")
    if played and scores[tap.player].blitz_left == tap.cards and (tap.player, "blitz_left") not in played.provisional:
        return
    draft = waiting or drafts.open_draft(db, saved, round_id)
    review = draft.review.changed(blitz_left=draft.review.blitz_left | {tap.player: tap.cards})
    if tap.player in review.points or draft.review.blitz_left.get(tap.player) not in (None, tap.cards, *tap.was):
        review = _with_a_question(review)
    elif played:
        settling.set_number(db, game, played, tap.player, "blitz_left", tap.cards)
        return
    drafts.change_draft(db, draft, review)


def add_late_answer(db: Connection, game: str, film: str, tap: Action) -> None:
    round_id = drafts.saved_as(db, game, store.receipt(db, game, round_key(film, (tap.round or 0) + 1)) or "")
    if not (round_id and tap.player):
        raise RefusalError(409, "round-gone", "That round isn't on the sheet. Give the number in its review.")
    if tap.action == "too-late":
        settling.too_late(db, game, round_id, tap.player, tap.part)
    else:
        settling.answer(db, game, round_id, tap.player, tap.part, tap.cards)


def _with_a_question(review: Review) -> Review:
    """A question needs a picture. Without one the other device's number stands, and this one is told."""
    if not review.photos:
        raise RefusalError(409, "changed-elsewhere", "That number was entered on another device.")
    photo = next(iter(review.photos))
    question = Question(photo=photo, code=_ENTERED_TWICE.code, message=_ENTERED_TWICE.message)
    return review.changed(questions=review.questions | {f"{photo}-{question.code}": question})
