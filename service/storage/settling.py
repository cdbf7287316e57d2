"""Changes to one number of a saved round, which need no review: an answer, or the word that it is too late for one."""

from collections.abc import Callable
from dataclasses import replace
from sqlite3 import Connection

from blitzcam.game.doubts import Code
from blitzcam.game.estimates import Estimate, Part, Status, with_estimate
from blitzcam.game.rounds import check_score
from blitzcam.game.rules import LARGEST_BLITZ_PILE_CARDS
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.state import Review
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.current import resume_if_unfinished
from blitzcam.service.storage.saved import SavedRound


def answer(db: Connection, game: str, round_id: str, player: str, part: Part, cards: int) -> None:
    """Safe to send again. The first answer stands against another device's."""
    saved, estimate = _find(db, game, round_id, player, part)
    if estimate.is_provisional:
        set_number(db, game, saved, player, part, cards)
    elif getattr(saved.scores[player], part) != cards:
        raise RefusalError(409, "changed-elsewhere", "That number was just settled on another device.")


def too_late(db: Connection, game: str, round_id: str, player: str, part: Part) -> None:
    """It keeps its mark."""
    saved, estimate = _find(db, game, round_id, player, part)
    if estimate.is_provisional:
        set_estimate(db, game, saved, player, part, replace(estimate, status="too-late"))


def let_stand(db: Connection, game: str, round_id: str, player: str, part: Part) -> None:
    saved, estimate = _find(db, game, round_id, player, part)
    if estimate.is_provisional:
        set_number(db, game, saved, player, part, getattr(saved.scores[player], part), "stands")


def set_number(
    db: Connection, game: str, saved: SavedRound, player: str, part: Part, cards: int, status: Status = "checked"
) -> None:
    score = saved.scores[player]
    score = replace(score, centre=cards) if part == "centre" else replace(score, blitz_left=cards)
    check_score(score, saved.blitz_piles[player] or LARGEST_BLITZ_PILE_CARDS)
    estimate = saved.estimates.get(player, {}).get(part)
    estimates = with_estimate(saved.estimates, player, part, replace(estimate, status=status)) if estimate else None
    before = drafts.first_review(db, store.load_game(db, game), saved.id)

    def typed(review: Review) -> Review:
        # A correction that isn't saved yet keeps its own number.
        if getattr(review, part).get(player) != getattr(before, part).get(player):
            return review
        return _with_number(review, player, part, cards)

    changed = replace(saved, scores={**saved.scores, player: score}, estimates=estimates or saved.estimates)
    rewrite(db, game, changed, typed)


def set_estimate(db: Connection, game: str, saved: SavedRound, player: str, part: Part, estimate: Estimate) -> None:
    rewrite(db, game, replace(saved, estimates=with_estimate(saved.estimates, player, part, estimate)))


def rewrite(db: Connection, game: str, saved: SavedRound, edit: Callable[[Review], Review] | None = None) -> None:
    """`edit` is made to the round's review, and to any draft of it."""
    review = store.saved_review(db, saved.id)
    review = edit(review) if edit and review else review
    store.change_round(db, game, saved.id, saved.scores, saved.blitz_piles, review, saved.estimates)
    if edit and (draft := drafts.draft_of_round(db, game, saved.id)):
        drafts.rewrite(db, draft, edit(draft.review))
    resume_if_unfinished(db, game)


def _find(db: Connection, game: str, round_id: str, player: str, part: Part) -> tuple[SavedRound, Estimate]:
    saved = store.find_round(store.load_game(db, game), round_id)
    if not (estimate := saved.estimates.get(player, {}).get(part)):
        raise RefusalError(404, "no-number", "The camera gave no such number in that round.")
    return saved, estimate


def _with_number(review: Review, player: str, part: Part, cards: int) -> Review:
    """Which also answers the review's own question about that stack."""
    stacks = {key for key, mark in review.marks.items() if mark.owner == player and part == "centre"}
    questions = {
        key: asked
        for key, asked in review.questions.items()
        if asked.code != Code.UNSURE_DEAL or asked.mark not in stacks
    }
    return review.changed(questions=questions, **{part: getattr(review, part) | {player: cards}})
