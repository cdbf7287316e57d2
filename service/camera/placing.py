"""Where in its game a followed round belongs: a draft, a round that is on the sheet, or one that is scored already."""

from collections import Counter
from datetime import datetime
from sqlite3 import Connection

from blitzcam.game.estimates import PARTS, Part, range_of
from blitzcam.service.camera.playback import EndedRound
from blitzcam.service.review.state import Review
from blitzcam.service.storage import store
from blitzcam.service.storage.drafts import Draft
from blitzcam.service.storage.saved import SavedGame


def place_for(ended: EndedRound, coming: list[Draft]) -> Draft | None:
    scored = [draft for draft in coming if has_centre(draft.review)]
    if scored and not ended.followed.plays and _awaits_its_sorting(scored[-1].review):
        return scored[-1]
    return next(iter(coming[coming.index(scored[-1]) + 1 :] if scored else coming), None)


def last_round(db: Connection, game: SavedGame, coming: list[Draft]) -> Review | None:
    """The last saved one's review, if no other round has been scored since."""
    if not game.rounds or any(has_centre(draft.review) for draft in coming):
        return None
    return store.saved_review(db, game.rounds[-1].id)


def is_its_sorting(ended: EndedRound, last: Review, game: SavedGame) -> bool:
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


def may_be_scored(db: Connection, ended: EndedRound, game: SavedGame, others: list[Draft], own: Draft) -> bool:
    """By hand while it was filmed, or by its plays before its sorting was counted."""
    if not ended.setting.is_live or has_centre(own.review):
        return False
    if scored := [draft for draft in others if has_centre(draft.review)]:
        return not is_filmed(scored[-1].review)
    if not game.rounds:
        return False
    last = store.saved_review(db, game.rounds[-1].id)
    if last and is_filmed(last):
        return not ended.followed.plays and _awaits_its_sorting(last)
    # The time of saving is kept in whole seconds.
    saved_by = datetime.fromisoformat(game.rounds[-1].saved_at).timestamp() + 1
    return saved_by > ended.setting.started + _first_card(ended)


def has_a_twin(ended: EndedRound, game: SavedGame, others: list[Draft]) -> bool:
    """A phone may encode a film anew each time that it is picked, so the file isn't always the same."""
    saved = [Counter({player: score.centre for player, score in each.scores.items()}) for each in game.rounds]
    reviews = [draft.review for draft in others]
    waiting = [
        review.tally("backs") or Counter(play.player for play in review.counted_plays().values() if play.player)
        for review in reviews
    ]
    centre = Counter({score.name: score.centre for score in ended.followed.players})
    return centre.total() > 0 and centre in (*saved, *waiting)


def is_filmed(review: Review) -> bool:
    return any(photo.film for photo in review.photos.values())


def has_centre(review: Review) -> bool:
    return bool(review.centre or review.points or review.photos_of("backs") or review.plays)


def _awaits_its_sorting(review: Review) -> bool:
    return bool(review.plays) and not review.photos_of("backs")


def _first_card(ended: EndedRound) -> float:
    followed = ended.followed
    return followed.plays[0].time if followed.plays else followed.began_at
