"""Which of a followed round's numbers are sure, where the others may lie, and which are worth asking about."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from blitzcam.game.cards import DECK_SIZE
from blitzcam.game.doubts import Code
from blitzcam.game.estimates import PARTS, Estimate, Estimates, Part
from blitzcam.service.camera.journal import Told
from blitzcam.video.results import FollowedRound
from blitzcam.vision.table import UNKNOWN_DECK

_ABOUT_THE_BLITZ_PILES = frozenset({Code.UNSURE_BLITZ, Code.NO_BLITZ, Code.SEVERAL_BLITZES})
_SHOWN_BY_THE_RANGES = frozenset({Code.ONE_WITNESS, Code.WITNESSES_DIFFER, Code.MISSING_LEFTOVERS})
_QUESTIONS: dict[str, Part] = {"centre": "centre", "owner": "centre", "leftovers": "blitz_left"}

Numbers = Mapping[Part, Mapping[str, int]]
"""By part, and then by player."""


def estimates_of(
    followed: FollowedRound, blitz_piles: Mapping[str, int], told: Numbers, doubts: Collection[str] = ()
) -> dict[str, dict[Part, Estimate]]:
    """`told` has what the players have said, and `doubts` the codes of any that the service has of its own."""
    codes = {*doubts, *(doubt.code for doubt in followed.warnings if doubt.needs_review)}
    limits = {"centre": dict.fromkeys(blitz_piles, DECK_SIZE), "blitz_left": blitz_piles}
    parts = {part: _as_the_driver_has_them(followed, part, limits[part], told.get(part, {})) for part in PARTS}
    # No doubt may leave every number that it can be about looking sure.
    unplaced: dict[Part, Collection[str]] = {
        "centre": codes - _ABOUT_THE_BLITZ_PILES - _SHOWN_BY_THE_RANGES,
        "blitz_left": codes & _ABOUT_THE_BLITZ_PILES,
    }
    is_unmarked = not any(each.is_provisional for own in parts.values() for each in own.values())
    for part, own in parts.items():
        is_doubted = unplaced[part] or (is_unmarked and codes & _SHOWN_BY_THE_RANGES)
        if is_doubted and not any(each.is_provisional for each in own.values()):
            own |= {player: unconfirmed(each, limits[part][player]) for player, each in own.items()}
    if unowned := _unowned(followed):
        parts["centre"] = {player: _with_more(each, unowned) for player, each in parts["centre"].items()}
    return {score.name: {part: parts[part][score.name] for part in PARTS} for score in followed.players}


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


def _as_the_driver_has_them(
    followed: FollowedRound, part: Part, limits: Mapping[str, int], told: Mapping[str, int]
) -> dict[str, Estimate]:
    estimates = {}
    for score in followed.players:
        player, cards = score.name, getattr(score, part)
        if player in told:
            estimates[player] = Estimate(cards, told[player], told[player], "checked")
        elif cards is None:
            estimates[player] = Estimate(None, 0, limits[player], "asked")
        else:
            least, most = getattr(followed.ranges.get(player), part, None) or (cards, cards)
            estimate = Estimate(cards, least, most, "sure" if least == most else "unasked", was_sure=least == most)
            estimates[player] = _with_its_question(estimate, followed, player, part, limits[player])
    return estimates


def _with_its_question(estimate: Estimate, followed: FollowedRound, player: str, part: Part, limit: int) -> Estimate:
    """A card in doubt between two players is one fewer for the likelier, or one more for the other."""
    cards, others = estimate.cards or 0, list[int]()
    for question in followed.questions:
        if _QUESTIONS.get(question.kind) == part and player in question.players[:2]:
            by_a_card = [cards - 1 if player == question.players[0] else cards + 1]
            others += by_a_card if question.kind == "owner" else question.counts or [cards]
    if not others:
        return estimate
    other = next((each for each in others if each != cards and 0 <= each <= limit), None)
    likely = () if other is None else (min(cards, other), max(cards, other))
    return replace(unconfirmed(estimate, limit).holding(cards, *likely), status="asked", likely=likely)


def _unowned(followed: FollowedRound) -> int:
    decks = {score.deck for score in followed.players} - {UNKNOWN_DECK}
    if followed.backs:
        return sum(cards for deck, cards in followed.backs.items() if deck not in decks)
    return sum(play.player is None for play in followed.plays)


def _with_more(estimate: Estimate, unowned: int) -> Estimate:
    """Cards that count for nobody may be anyone's."""
    if estimate.status == "checked":
        return estimate
    return unconfirmed(estimate, DECK_SIZE).holding(min((estimate.cards or 0) + unowned, DECK_SIZE))
