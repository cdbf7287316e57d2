"""How an estimate changes with what comes after it: an answer, a second count, a swap, or a loss of trust."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from blitzcam.game.cards import DECK_SIZE
from blitzcam.game.estimates import Estimate, Estimates, Part


@dataclass(frozen=True)
class Told:
    """What a player, or their slid-out cards, have said about one number of the round on the table."""

    player: str
    part: Part
    estimate: Estimate
    """With the camera's count as it was then. Counting the cards again can change that."""
    cards: int | None
    """None if it settles nothing."""

    def is_outdated(self, seen: int | None) -> bool:
        """Whether the camera, which now counts `seen`, has had cards sorted onto the stack since."""
        return self.part == "centre" and seen != self.cards and (seen or 0) > (self.estimate.cards or 0)


def unconfirmed(estimate: Estimate, limit: int) -> Estimate:
    """A sure number as provisional, by a card either way."""
    if estimate.status != "sure":
        return estimate
    return replace(
        estimate.holding(max(estimate.least - 1, 0), min(estimate.most + 1, limit)), status="unasked", was_sure=False
    )


def as_told(estimate: Estimate, told: Told) -> Estimate:
    """`estimate` is of the round's end, and `told` from before it."""
    if told.cards is not None:
        if estimate.status == "checked" or not told.is_outdated(estimate.cards):
            return told.estimate
        return between(estimate, estimate.cards or 0, told.cards).holding(estimate.least, estimate.most)
    if told.estimate.row and estimate.status != "checked":
        return told.estimate if told.estimate.cards is None else told.estimate.holding(estimate.least, estimate.most)
    if not estimate.is_provisional:
        return estimate
    return replace(estimate, status=told.estimate.status) if told.estimate.is_provisional else estimate


def distrusted(estimates: Estimates, blitz_piles: Mapping[str, int]) -> Estimates:
    """With none sure."""
    return {
        player: {part: unconfirmed(own[part], DECK_SIZE if part == "centre" else blitz_piles[player]) for part in own}
        for player, own in estimates.items()
    }


def between(estimate: Estimate, one: int, other: int) -> Estimate:
    """For two witnesses that differ."""
    least, most = sorted((one, other))
    return Estimate(estimate.cards, least, most, "asked", (least, most), estimate.was_sure)


def crossed(
    estimates: Estimates, swap: Mapping[str, str], blitz_piles: Mapping[str, int]
) -> dict[str, dict[Part, Estimate]]:
    """Of players who may have swapped decks: each number that the camera gave may be the other's."""

    def either(own: Estimate, other: Estimate, limit: int) -> Estimate:
        if own.status == "checked" or (own.least, own.most) == (other.least, other.most):
            return own
        wide = own.holding(min(other.least, limit), min(other.most, limit))
        return replace(wide, status="unasked", likely=(), was_sure=False)

    return {
        player: {
            part: either(own, estimates[other][part], DECK_SIZE if part == "centre" else blitz_piles[player])
            for part, own in estimates[player].items()
        }
        for player, other in swap.items()
    }


def shown_left(estimates: Estimates) -> dict[str, int]:
    """The Blitz Piles that were only seen slid out, once."""
    return {player: cards for player, own in estimates.items() if (cards := own["blitz_left"].by_its_row)}


def guesses(estimates: Estimates, known: Mapping[str, int]) -> dict[str, int]:
    """For the Blitz Piles that aren't `known`. One ends empty, and otherwise the middle is the least wrong at worst."""
    unseen = {player: own for player, own in estimates.items() if player not in known}
    if len(unseen) == 1 and 0 not in known.values():
        return dict.fromkeys(unseen, 0)
    return {
        player: max(min(own["blitz_left"].most // 2, DECK_SIZE - (own["centre"].cards or 0)), 0)
        for player, own in unseen.items()
    }


def with_its_sorting(played: Estimates, counted: Estimates) -> Estimates:
    """Of a round that went up on its play alone. The two were read apart, so they are sure where all agree."""
    centres = [(played[player]["centre"], own["centre"]) for player, own in counted.items()]
    agree = all(play.cards == sorting.cards and sorting.status != "asked" for play, sorting in centres)

    def centre(play: Estimate, sorting: Estimate) -> Estimate:
        cards = play.cards or 0, sorting.cards or 0
        if sorting.status == "checked" or (cards[0] == cards[1] and not agree):
            return sorting
        if agree:
            return Estimate(cards[0], *cards, "sure", was_sure=True)
        return between(sorting, *cards).holding(sorting.least, sorting.most)

    def left(play: Estimate, sorting: Estimate) -> Estimate:
        if sorting.status == "checked":
            return replace(play, status="checked")
        return play if sorting.cards is None else sorting.holding(sorting.cards if play.cards is None else play.cards)

    return {
        player: {
            "centre": centre(played[player]["centre"], own["centre"]),
            "blitz_left": left(played[player]["blitz_left"], own["blitz_left"]),
        }
        for player, own in counted.items()
    }
