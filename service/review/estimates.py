"""What becomes of a camera's estimates when their round's review is saved."""

from collections.abc import Mapping
from dataclasses import replace

from blitzcam.game.doubts import Code
from blitzcam.game.estimates import PARTS, Estimate, Estimates, Part
from blitzcam.game.rounds import PlayerScore
from blitzcam.service.review.state import Kind, Review


def first_estimates(review: Review) -> Estimates:
    """Of a round that isn't saved. A later picture's replace an earlier one's."""
    photos = sorted(review.photos.values(), key=lambda photo: photo.order)
    return {
        player: {part: each for photo in photos for part, each in photo.estimates.get(player, {}).items()}
        for player in review.seats
    }


def after_review(
    estimates: Estimates, scores: Mapping[str, PlayerScore], review: Review, before: Review | None
) -> Estimates:
    """Only a number that the players have given is settled: saving the round settles no other.

    `before` is the review that the round was last saved with.
    """
    doubted = {part for own in estimates.values() for part, each in own.items() if each.is_provisional}

    def after(player: str, part: Part, estimate: Estimate) -> Estimate:
        cards, given = getattr(scores[player], part), _given(review, player, part)
        was_given = _given(before, player, part) if before else None
        if given and given != was_given:
            return replace(estimate, status="checked")
        if was_given and not given and estimate.least < estimate.most:
            estimate = replace(estimate, status="unasked")
        if estimate.is_provisional:
            return estimate.holding(cards)
        # It may have taken over another player's doubtful cards, as when two decks are swapped.
        if given is None and cards != estimate.cards and part in doubted:
            return replace(estimate.holding(max(cards - 1, 0), cards + 1), status="unasked")
        return estimate

    return {
        player: {part: after(player, part, each) for part in PARTS if (each := estimates.get(player, {}).get(part))}
        for player in scores
    }


def with_number(review: Review, player: str, part: Part, cards: int) -> Review:
    """Which also answers the review's own question about that stack."""
    stacks = {key for key, mark in review.marks.items() if mark.owner == player and part == "centre"}
    questions = {
        key: asked
        for key, asked in review.questions.items()
        if asked.code != Code.UNSURE_DEAL or asked.mark not in stacks
    }
    return review.changed(questions=questions, **{part: getattr(review, part) | {player: cards}})


def _given(review: Review, player: str, part: Part) -> tuple[str, int] | None:
    """How the players gave a number, and what it was. None if it is still the camera's."""
    for way in "points", part:
        if player in (typed := getattr(review, way)):
            return way, typed[player]
    kind: Kind = "backs" if part == "centre" else "blitz"
    photos = [review.photos[key] for key in review.photos_of(kind)]
    stacks = [mark for mark in review.counted_marks(kind).values() if mark.owner == player]
    is_counted = bool(stacks) and all(mark.answered for mark in stacks)
    if is_counted or (photos and not any(photo.film for photo in photos)):
        return kind, review.tally(kind)[player]
    return None
