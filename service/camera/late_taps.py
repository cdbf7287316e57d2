"""Blitz cards that were tapped in for a round which ended before the tap arrived."""

from contextlib import suppress
from sqlite3 import Connection

from blitzcam.game.errors import RulesError
from blitzcam.service.camera.delivery import ENTERED_TWICE, round_key
from blitzcam.service.camera.scenes import Action
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.state import Question, Review
from blitzcam.service.storage import drafts, store


def add_late_tap(db: Connection, game: str, film: str, tap: Action) -> None:
    """A saved round is corrected at once, unless someone else has entered that number or is correcting the round."""
    saved = store.load_game(db, game)
    draft_id = store.receipt(db, game, round_key(film, (tap.round or 0) + 1)) or ""
    round_id = drafts.saved_as(db, game, draft_id)
    scores = next((each.scores for each in saved.rounds if each.id == round_id), {})
    waiting = next((draft for draft in drafts.coming_drafts(db, game) if draft.id == draft_id), None)
    if tap.player is None or tap.player not in (waiting.review.seats if waiting else scores):
        raise RefusalError(409, "round-gone", "That round is no longer there.")
    if not waiting and scores[tap.player].blitz_left == tap.cards:
        return
    draft = waiting or drafts.open_draft(db, saved, round_id)
    review = draft.review.changed(blitz_left=draft.review.blitz_left | {tap.player: tap.cards})
    if tap.player in review.points or draft.review.blitz_left.get(tap.player) not in (None, tap.cards, *tap.was):
        review = _with_a_question(review)
    draft = drafts.change_draft(db, draft, review)
    if not waiting and round_id not in saved.unsaved:
        # A question holds it up.
        with suppress(RulesError):
            drafts.save_draft(db, draft)


def _with_a_question(review: Review) -> Review:
    """A question needs a picture. Without one the other device's number stands, and this one is told."""
    if not review.photos:
        raise RefusalError(409, "changed-elsewhere", "That number was entered on another device.")
    photo = next(iter(review.photos))
    question = Question(photo=photo, code=ENTERED_TWICE.code, message=ENTERED_TWICE.message)
    return review.changed(questions=review.questions | {f"{photo}-{question.code}": question})
