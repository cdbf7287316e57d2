"""A followed round as a review with its estimates, and a round on the sheet scored again from what came later."""

from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection

from blitzcam.game.doubts import Doubt
from blitzcam.game.errors import RulesError
from blitzcam.game.estimates import Estimates, with_estimate
from blitzcam.game.provisional import as_told, between, crossed, distrusted, guesses, shown_left, with_its_sorting
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.marking import MarkedRound, marked, with_estimates
from blitzcam.service.camera.playback import EndedRound
from blitzcam.service.review.estimates import first_estimates, with_number
from blitzcam.service.review.state import Review
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.drafts import Draft
from blitzcam.service.storage.saved import SavedGame
from blitzcam.service.storage.trust import trust
from blitzcam.vision.rounds.estimating import Numbers, estimates_of, told_centre


def estimated(
    db: Connection, draft: Draft, ended: EndedRound, film: Film, doubts: list[Doubt], guessing: bool
) -> MarkedRound:
    """The draft's review with the round in it. Only a round that waits for the players may lack a number."""
    game, review, tapped = store.load_game(db, draft.game), draft.review, ended.typed_left
    disputed = {key: cards for key, cards in review.blitz_left.items() if tapped.get(key, cards) != cards}
    ended = replace(ended, typed_left={key: cards for key, cards in tapped.items() if key not in disputed})
    typed = {key: cards for key, cards in review.blitz_left.items() if key not in disputed}
    pile_total = review.sure_pile_total if review.photos_of("piles") else None
    ended = replace(ended, followed=ended.checked(pile_total))
    result = marked(review.changed(blitz_left=typed), ended, film, doubts)
    review = result.review
    told: Numbers = {"centre": review.centre, "blitz_left": review.blitz_left}
    estimates = estimates_of(ended.followed, _dealt(ended), told, doubts_in(game, replace(draft, review=review)))
    for (player, part), said in ended.told.items():
        estimates[player][part] = as_told(estimates[player][part], said)
    for player, cards in told_centre(ended.told, ended.followed).items():
        review = with_number(review, player, "centre", cards)
    for player, cards in disputed.items():
        estimates[player]["blitz_left"] = between(estimates[player]["blitz_left"], cards, tapped[player])
    estimates |= crossed(estimates, ended.swap, _dealt(ended))
    # The camera's 0 may be only presumed, so what was typed in the review is shown meanwhile.
    seen = review.seen_left | shown_left(estimates) | disputed
    if guessing and not review.photos_of("blitz"):
        seen |= guesses(estimates, seen | review.blitz_left)
    return replace(result, review=with_estimates(review.changed(seen_left=seen), _as_trusted(db, estimates, ended)))


def add_sorting(db: Connection, game: SavedGame, ended: EndedRound, film: Film) -> Draft | None:
    saved = game.rounds[-1]
    draft = drafts.open_draft(db, game, saved.id)
    result = estimated(db, draft, ended, film, [], guessing=False)
    estimates = with_its_sorting(saved.estimates, first_estimates(result.review))
    estimates = {**estimates, **crossed(estimates, ended.swap, _dealt(ended))}
    return _save_again(db, draft, result, _as_trusted(db, estimates, ended))


def reseat(db: Connection, game: SavedGame, ended: EndedRound, film: Film, round_id: str | None) -> None:
    """Only a round that the players haven't begun to correct."""
    if round_id in {saved.id for saved in game.rounds} - set(game.unsaved):
        draft = drafts.open_draft(db, game, round_id)
        review = without_film(draft.review, film).changed(seen_left={}, seats=ended.setting.decks)
        result = estimated(db, replace(draft, review=review), ended, film, [], guessing=True)
        _save_again(db, draft, result, first_estimates(result.review))


def _save_again(db: Connection, draft: Draft, result: MarkedRound, estimates: Estimates) -> Draft | None:
    """What the players have settled stays settled. None, and nothing is changed, if the numbers are impossible."""
    game = store.load_game(db, draft.game)
    for player, own in store.find_round(game, draft.round or "").estimates.items():
        for part in (part for part in own if own[part].status in ("checked", "stands")):
            estimates = with_estimate(estimates, player, part, own[part])
    for key, jpeg in result.jpegs.items():
        drafts.add_photo(db, draft.game, key, jpeg)
    draft = replace(draft, review=result.review)
    with suppress(RulesError):
        drafts.save_draft(db, draft, doubts_in(game, draft), estimates)
        return draft
    return None


def doubts_in(game: SavedGame, draft: Draft) -> set[str]:
    return {doubt.code for doubt in drafts.scoresheet_of(game, draft).warnings if doubt.needs_review}


def without_film(review: Review, film: Film) -> Review:
    return review.changed(photos={key: photo for key, photo in review.photos.items() if photo.film != film.id})


def _dealt(ended: EndedRound) -> dict[str, int]:
    return {member.id: member.blitz_pile for member in ended.setting.members}


def _as_trusted(db: Connection, estimates: Estimates, ended: EndedRound) -> Estimates:
    return distrusted(estimates, _dealt(ended)) if trust(db).is_lost else estimates
