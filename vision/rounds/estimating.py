"""Which of a followed round's numbers are sure, where the others may lie, and which are worth asking about."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from blitzcam.game.cards import DECK_SIZE
from blitzcam.game.doubts import Code
from blitzcam.game.estimates import PARTS, Estimate, Part
from blitzcam.game.provisional import Told, unconfirmed
from blitzcam.vision.rounds.results import FollowedRound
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


def presumed_caller(followed: FollowedRound, typed_left: Mapping[str, int]) -> str | None:
    """Once the players have said that all others have cards left, the last is taken to have called "Blitz!"."""
    left = {score.name: typed_left.get(score.name, score.blitz_left) for score in followed.players}
    untold = [player for player, cards in left.items() if cards is None]
    return untold[0] if typed_left and len(untold) == 1 and 0 not in left.values() else None


def told_centre(told: Mapping[tuple[str, Part], Told], followed: FollowedRound) -> dict[str, int]:
    return {
        score.name: each.cards
        for score in followed.players
        if (each := told.get((score.name, "centre"))) and each.cards is not None and not each.is_outdated(score.centre)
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
