"""Blitz cards that were tapped in for a round which ended before the tap arrived."""

from contextlib import suppress
from sqlite3 import Connection

from blitzcam.game.errors import RulesError
from blitzcam.service.camera.delivery import round_key
from blitzcam.service.camera.scenes import Action
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage import drafts, store


def add_late_tap(db: Connection, game: str, film: str, tap: Action) -> None:
    """A saved round is corrected at once, unless someone else has changed that number or is correcting the round."""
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
    typed = draft.review.blitz_left | {tap.player: tap.cards}
    draft = drafts.change_draft(db, draft, draft.review.changed(blitz_left=typed))
    if not waiting and round_id not in saved.unsaved and tap.was in (None, scores[tap.player].blitz_left):
        with suppress(RulesError):
            drafts.save_draft(db, draft)
