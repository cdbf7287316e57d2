"""Changes to one number of a saved round, which need no review: an answer, or the word that it is too late for one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection

from blitzcam.game.errors import RulesError
from blitzcam.game.estimates import Estimate, Part, with_estimate, with_the_last_zero
from blitzcam.game.rounds import check_score
from blitzcam.game.rules import LARGEST_BLITZ_PILE_CARDS
from blitzcam.service.errors import RefusalError
from blitzcam.service.review.estimates import with_number
from blitzcam.service.review.state import Review
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.current import resume_if_unfinished
from blitzcam.service.storage.saved import SavedRound
from blitzcam.service.storage.trust import trust


def answer(db: Connection, game: str, round_id: str, player: str, part: Part, cards: int) -> None:
    """Safe to send again. The first player's answer stands against another's."""
    saved, estimate = _find(db, game, round_id, player, part)
    if estimate.status != "checked":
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
        set_number(
            db, game, saved, player, part, getattr(saved.scores[player], part), replace(estimate, status="stands")
        )


def by_the_cards(
    db: Connection, game: str, saved: SavedRound, player: str, part: Part, estimate: Estimate, cards: int | None
) -> None:
    """What a player has said meanwhile stands, and so does a number that the cards would make impossible."""
    if saved.estimates[player][part].status == "checked":
        return
    with suppress(RulesError):
        if cards is not None:
            set_number(db, game, saved, player, part, cards, estimate)
        elif left := estimate.by_its_row:
            score = replace(saved.scores[player], blitz_left=left)
            check_score(score, LARGEST_BLITZ_PILE_CARDS)
            estimates = with_estimate(saved.estimates, player, part, estimate)
            changed = replace(saved, scores={**saved.scores, player: score}, estimates=estimates)
            rewrite(db, game, changed, lambda review: review.changed(seen_left=review.seen_left | {player: left}))
        else:
            set_estimate(db, game, saved, player, part, estimate.holding(getattr(saved.scores[player], part)))


def set_number(
    db: Connection, game: str, saved: SavedRound, player: str, part: Part, cards: int, estimate: Estimate | None = None
) -> None:
    """Without an `estimate` to go with it, it is a player's count."""
    score = saved.scores[player]
    score = replace(score, centre=cards) if part == "centre" else replace(score, blitz_left=cards)
    check_score(score, saved.blitz_piles[player] or LARGEST_BLITZ_PILE_CARDS)
    if not estimate and (old := saved.estimates.get(player, {}).get(part)):
        estimate = replace(old, status="checked", row=None)
    estimates = with_estimate(saved.estimates, player, part, estimate) if estimate else saved.estimates
    scores = {**saved.scores, player: score}
    if not trust(db).is_lost:
        estimates = with_the_last_zero(scores, estimates)
    before = drafts.first_review(db, store.load_game(db, game), saved.id)

    def typed(review: Review) -> Review:
        # A correction that isn't saved yet keeps its own number.
        if getattr(review, part).get(player) != getattr(before, part).get(player):
            return review
        return with_number(review, player, part, cards)

    rewrite(db, game, replace(saved, scores=scores, estimates=estimates), typed)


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
