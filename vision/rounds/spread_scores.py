"""A round whose centre cards are those of its slid-out stacks. What was followed of it is then a witness."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from blitzcam.game.cards import DECK_SIZE
from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.showing import Shares, Showing, ShownStack
from blitzcam.game.witnesses import Cards, Witness, verdict_on
from blitzcam.vision.rounds.results import FollowedRound, Spot, VideoQuestion, ranges_of
from blitzcam.vision.table import UNKNOWN_DECK
from blitzcam.vision.tracking.events import Millimetres

CREDIBLE_CHANCE = 0.5
"""A followed round that is less likely to be exact can confirm the stacks, but can't contradict them."""
SAME_CARDS_SHARE = 0.75
"""Of one total in another. With less, the two aren't counts of the same cards."""

_BY_PLAYER = frozenset({"play", "sorting"})
_ABOUT_THE_BLITZ_PILES = frozenset({Code.UNSURE_BLITZ, Code.NO_BLITZ, Code.SEVERAL_BLITZES, Code.MISSING_LEFTOVERS})

OnTable = Callable[[Shares], Millimetres]


def is_outweighed(showing: Showing, followed: FollowedRound) -> bool:
    """Whether the stacks were only a heap or an untidy sorting, of which far more cards were seen to be there."""
    slid = [each for each in followed.players if each.name not in showing.awaited]
    shown = sum(showing.stacks[each.name].cards for each in slid)
    seen = max(sum(each.centre for each in slid), 0 if showing.awaited else followed.pile_total or 0)
    return not showing.unclaimed and shown < SAME_CARDS_SHARE * seen


def with_stacks(
    followed: FollowedRound, showing: Showing | None, on_table: OnTable, pile_total: int | None = None
) -> FollowedRound:
    """`pile_total` is a photo's. A player whose stack wasn't slid out keeps the count that was followed."""
    if showing is None:
        return followed
    stacks, unowned = showing.stacks, sum(stack.cards for stack in showing.unclaimed)
    cards = {player: stacks[player].cards if player in stacks else 0 for player in _counts(followed)}
    if not showing.is_whole and followed.backs:
        cards |= {player: max(cards[player], _counts(followed)[player]) for player in showing.awaited}
    total = sum(cards.values()) + unowned
    # A total that is in doubt can confirm the stacks, but can't contradict them.
    totals = {followed.pile_total: _saw_the_piles_grow(followed), showing.pile_total: showing.is_total_sure}
    sure_totals = (each for each, is_sure in totals.items() if is_sure and _is_near(each, total))
    pile_total = pile_total or (total if total in totals else next(sure_totals, None))
    if pile_total is None or followed.pile_total != pile_total:
        followed = _without_its_play(followed)
    verdict = verdict_on(_by_name(cards), _witnesses(followed, cards, pile_total))
    # A total can't tell two mistakes that cancel out, but a count of each player's cards can.
    is_exact = _BY_PLAYER.intersection(verdict.agreeing) or not any(each.fewer for each in stacks.values())
    is_sure = verdict.is_sure and showing.is_whole and not unowned and bool(is_exact)
    missing = pile_total - sum(cards.values()) if pile_total else unowned
    others = _counts(followed) if _BY_PLAYER.intersection(verdict.differing) else cards
    centre = [
        (count, count) if is_sure else _range(stacks.get(player), count, others[player], missing)
        for player, count in cards.items()
    ]
    asked = [
        VideoQuestion("centre", (player,), counts=_likeliest(stacks.get(player), count, others[player], missing))
        for player, count in cards.items()
        if not is_sure and (player not in stacks or not stacks[player].is_clear or others[player] != count)
    ]
    # The backs go by deck, so a player without one stands for their own.
    decks = {each.name: each.deck or each.name for each in followed.players}
    players = [replace(each, centre=cards[each.name], deck=decks[each.name]) for each in followed.players]
    left = [_blitz_range(followed, each.name, each.blitz_left) for each in players]
    is_once = not (is_sure or verdict.differing) or any(span and span[0] < span[1] for span in left)
    warnings = [
        *(doubt for doubt in followed.warnings if doubt.code in _ABOUT_THE_BLITZ_PILES),
        *[Doubt(Code.UNSURE_DEAL, "Some stacks weren't clear. Count them by hand.")] * bool(asked),
        *[Doubt(Code.WITNESSES_DIFFER, "The stacks don't agree with the rest of the round.")] * bool(verdict.differing),
        *[Doubt(Code.ONE_WITNESS, "Some numbers were counted only once.")] * is_once,
    ]
    return replace(
        followed,
        players=tuple(players),
        backs={decks[player]: count for player, count in cards.items()} | ({UNKNOWN_DECK: unowned} if unowned else {}),
        pile_total=pile_total,
        warnings=tuple(warnings),
        ranges=ranges_of(players, centre, left),
        witnesses=verdict.agreeing,
        questions=(*asked, *(question for question in followed.questions if question.kind == "leftovers")),
        spots=(*(spot for spot in followed.spots if spot.kind != "stack"), *_spots(showing, decks, on_table)),
        ended_at=max(followed.ended_at, showing.changed_at),
        stacks_at=showing.fullest_at,
    )


def _is_near(total: int | None, other: int) -> bool:
    return total is not None and min(total, other) >= SAME_CARDS_SHARE * max(total, other)


def _saw_the_piles_grow(followed: FollowedRound) -> bool:
    return 2 * sum(play.player is not None for play in followed.plays) > len(followed.plays)


def _without_its_play(followed: FollowedRound) -> FollowedRound:
    """Stacks that are slid out face up look like piles to the tracker."""
    spots = tuple(spot for spot in followed.spots if spot.kind != "dutch")
    players = followed.players if followed.backs else tuple(replace(each, centre=0) for each in followed.players)
    return replace(followed, players=players, plays=(), piles=(), pile_total=None, piles_at=None, spots=spots)


def _counts(followed: FollowedRound) -> dict[str, int]:
    return {score.name: score.centre for score in followed.players}


def _by_name(cards: Mapping[str, int]) -> Cards:
    return dict[str | None, int](cards.items())


def _witnesses(followed: FollowedRound, cards: Mapping[str, int], pile_total: int | None) -> Iterator[Witness]:
    yield Witness("spread", _by_name(cards))
    if pile_total:
        yield Witness("piles", pile_total)
    counts = _counts(followed)
    is_credible = followed.chance_exact >= CREDIBLE_CHANCE and _is_near(sum(counts.values()), sum(cards.values()))
    if counts == cards or is_credible:
        yield Witness("sorting" if followed.backs else "play", _by_name(counts))


def _range(stack: ShownStack | None, cards: int, other: int, missing: int) -> tuple[int, int]:
    """`other` is another witness's count, and `missing` what the piles hold more than the stacks."""
    fewer, more = (stack.fewer, stack.more) if stack and stack.is_slid_out else (cards, abs(missing) or DECK_SIZE)
    least, most = min(cards - max(fewer, 1, -missing), other), max(cards + max(more, 1, missing), other)
    return max(least, 0), min(most, DECK_SIZE)


def _likeliest(stack: ShownStack | None, cards: int, other: int, missing: int) -> tuple[int, ...]:
    if other != cards:
        return cards, other
    if not (stack and stack.is_slid_out):
        return (cards,)
    return cards, cards + (-1 if missing < 0 or (not missing and stack.fewer > stack.more) else 1)


def _blitz_range(followed: FollowedRound, player: str, cards: int | None) -> tuple[int, int] | None:
    if cards is None:
        return None
    return (player in followed.ranges and followed.ranges[player].blitz_left) or (cards, cards)


def _spots(showing: Showing, decks: Mapping[str, str], on_table: OnTable) -> Iterator[Spot]:
    for player, stack in [*showing.stacks.items(), *((None, stack) for stack in showing.unclaimed)]:
        yield Spot("stack", on_table(stack.at), 0, stack.cards, None, player, decks.get(player or ""))
