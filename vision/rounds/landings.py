"""The moments at which a card may have come to a stack, and the signs that it would explain.

The landing net's report and a changed top are two witnesses of one card. Either may be missing, or false: a card on
its way to the next stack passes for a landing, and squaring up changes the top.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.dealing import IDLE_S, QUICKEST_S, HandMove, Occasion
from blitzcam.vision.rounds.history import LASTING_S
from blitzcam.vision.rounds.probability import normalised
from blitzcam.vision.rounds.rates import GRADES, grade, rates
from blitzcam.vision.rounds.sites import (
    MISSORTED,
    ON_THE_STACK_MM,
    SETTLING_S,
    SLIDING_S,
    Site,
    deck_of,
    hides,
    may_be_one,
)
from blitzcam.vision.tracking.events import Gap, Landed, Showed

READING_S = 0.2
"""The usual time from a landing to the look at it."""
SLOT_S = 0.3
"""While a stack is hidden, a card is tried this often."""
CARRYING_S = 0.7
"""The longest from the heap to a stack."""
ALONE, ECHO, IN_PASSING = "false, alone", "false, as an echo", "false, in passing"
CONTEXTS_S = {ALONE: 1.0, ECHO: 0.4, IN_PASSING: 0.5}
"""For each card: the time in which a false report is of that sort."""

# What sorters do, as chances for each card.
STUCK = 0.001
"""It has one of its own deck stuck to it."""
TOUCHED = 0.015
"""The hand only shifts a stack's top, and nothing is reported."""
ON_A_WRONG_CARD = 0.1
"""Another lands on a wrong one before the stack is seen again."""
LEFT_ON_THE_WRONG_STACK = 0.5
"""For one that wasn't seen to be taken off again."""

# What the tracker misses.
HIDDEN_AT_FIRST = 0.1
"""A stack's first card isn't read at once."""
UNDER_THE_FIRST = 0.1
"""Another lies under it."""
TOUCH_SHARE = 0.08
"""Of the false reports, the share with which the top seems changed too."""
LIFT_MISSED = 0.15
LIFT_SEEN = 10.0
"""So many times likelier is a sure report of a lifted card after a wrong card than after a right one."""
LEFT_THE_HEAP = (3.0, 30.0)
"""Likewise a heap's changed top, if a card of its deck lands just then: for the same deck again, and for another."""
USUAL_CARDS = (15, 50)
"""The measured rates of landings and of changes count as so many cards of this sorting."""
CERTAIN = 1e4

_ONE_CARD = (0.0, 1 - STUCK, STUCK)
_NO_CARD = (1.0,)

_Signs = Sequence[tuple[Showed, int]]


class StackSigns:
    def __init__(self, stacks: Sequence[Site], heaps: Sequence[Site], gaps: Sequence[Gap]) -> None:
        self.signs: list[float] = []
        self._stacks, self._gaps = stacks, gaps
        self._landed, self._changed = _as_seen_here(stacks)
        self._left_the_heap = [
            (deck_of(before.card.backs), look, self._sign(LEFT_THE_HEAP[not may_be_one(before, look)]))
            for site in (*heaps, *stacks)
            for before, look in pairwise(site.looks)
            # A wrong card leaves a stack for its own, as any card leaves the heap.
            if before.card.backs
            and (look in site.changes if site in heaps else site.stray(before) > 0.5 > site.stray(look))
        ]

    def moments(self, stack: Site, odds: float) -> Iterator[Occasion]:
        """`odds` are those of its being a stack. One that probably isn't has only its first card."""
        early = [each for each in stack.landings if each.time < stack.first and each.probability > 0.5]
        # A stack that is begun with a wrong card has its own first card later.
        own = 0 if early else next((index for index, look in enumerate(stack.looks) if stack.stray(look) < 0.5), 0)
        yield from self._first_cards(stack, stack.looks[own], odds, bool(early))
        if odds < 1:
            return
        signs = [(look, self._sign(self._ratio_of(stack, i))) for i, look in enumerate(stack.looks) if i > own]
        for landing in (each for each in stack.landings if not own or each.time > stack.looks[own].time + SETTLING_S):
            # Those that are found by looking back may all be reported at once.
            later = early[::-1].index(landing) if landing in early else 0
            time = min(landing.time, stack.first - SLOT_S * later) if later else landing.time
            context, strength = context_of(landing, stack, self._stacks), grade(landing.probability)
            false = rates()[context][strength] / CONTEXTS_S[context]
            # The hand that fetches a wrong card gives a report too, about as faint as an echo.
            false += normalised(np.array(rates()[ECHO]))[strength] / SLOT_S * stack.is_bared_by(landing)
            touch = HandMove(TOUCH_SHARE * (CONTEXTS_S[ALONE] if context == ALONE else 1), stack.deck, _NO_CARD)
            yield self._moment(
                stack, time, self._landed[strength] / false, touch._replace(takes_time=context == ALONE), signs
            )
        for before, look in pairwise(stack.looks[own:]):
            yield from self._unreported(stack, before, look, signs)

    def _first_cards(self, stack: Site, look: Showed, odds: float, landed_on: bool) -> Iterator[Occasion]:
        """The first look is a sign that repays one card's weight, and what peeps from under it is a sign of another."""
        least = min(odds, 1 / CERTAIN)
        first = self._sign(min(odds, CERTAIN) / least)
        peeping = 0 if landed_on or not look.under else self._sign(_peeping_ratio(look.under[-1]))
        for index, time in enumerate(_slots(look.time - IDLE_S, look.time)[: None if odds >= 1 else 1]):
            unwatched, heap = landed_on or self._in_a_gap(time), self._from_the_heap(stack.deck, time)
            hidden = (1 if unwatched or not index else HIDDEN_AT_FIRST) * math.exp(-index * SLOT_S)
            further = HandMove(hidden * UNDER_THE_FIRST, stack.deck, _ONE_CARD, peeping | heap)
            yield Occasion(
                time, (HandMove(least * hidden, stack.deck, _ONE_CARD, first | heap), *[further] * bool(index))
            )

    def _unreported(self, stack: Site, before: Showed, look: Showed, signs: _Signs) -> Iterator[Occasion]:
        """Between two looks. Nothing is reported in a gap, or of a place that has been lost."""
        found_anew = before.place != look.place
        if found_anew and math.dist(before.at, look.at) > ON_THE_STACK_MM:
            yield Occasion(look.time - READING_S, (HandMove(math.sqrt(CERTAIN), stack.deck, _NO_CARD),))
        for time in _slots(max(look.since, look.time - 3 * IDLE_S), look.time):
            unwatched = found_anew or self._in_a_gap(time)
            if (unwatched or look.changed > GRADES[0]) and all(abs(time - e.time) > SLOT_S for e in stack.landings):
                yield self._moment(
                    stack,
                    time,
                    SLOT_S * (1 if unwatched else self._landed[-1]),
                    HandMove(SLOT_S * TOUCHED, stack.deck, _NO_CARD),
                    signs,
                )

    def _moment(self, stack: Site, time: float, card: float, touch: HandMove, signs: _Signs) -> Occasion:
        """`card` is the weight of one's coming, and `touch` is a hand that only shifts the top."""
        showing = [(look, sign) for look, sign in signs if hides(look, time)]
        showing.sort(key=lambda pair: (pair[0].changed < 0.5, abs(pair[0].time - SETTLING_S - time)))
        look, sign = showing[0] if showing else (stack.looks[0] if time < stack.first else None, 0)
        # It lay in plain view, or this is the hand that takes it away.
        unchanged = stack.first + SETTLING_S < time < stack.looks[-1].time or stack.gone_at < time + SLIDING_S
        weight = card * (self._ratio(0) if (unchanged and not look) or stack.gone_at < time + LASTING_S else 1)
        following = min(
            (e.time for e in stack.landings if e.time > time and e.probability > GRADES[2]), default=math.inf
        )
        lifts = [each for each in stack.liftings if time + READING_S < each.time < min(following, time + SLIDING_S)]
        changes = (each for each in stack.changes if look and each.time > look.time)
        off = [*(each.probability for each in lifts), next((each.uncovered for each in changes), 0)]
        lifted = LIFT_MISSED + LIFT_SEEN * max((chance / (1.02 - chance) for chance in off), default=0)
        moves = [touch._replace(explains=sign)] * bool(look and look.changed > 0.5)
        if look and look.time < min([following, *(each.time for each in lifts)]):
            stray = stack.stray(look)
            moves += [self._wrong_card(stack, look, weight * stray, lifted, sign)] * bool(stray * lifted > 1 / CERTAIN)
            weight *= 1 - stray
        elif lifts:
            # A wrong card may be taken off again before it is read.
            moves.append(
                HandMove(card * MISSORTED * lifted, stack.deck, _NO_CARD, busy_until=lifts[0].time - QUICKEST_S)
            )
        # What lands just after another stack of its deck has vanished is that stack.
        gone = (other.gone_at for other in self._stacks if other.deck == stack.deck and other is not stack)
        cards = (0.99, 0.01) if any(abs(time - each) < SLIDING_S / 2 for each in gone) else _ONE_CARD
        return Occasion(
            time, (*moves, HandMove(weight, stack.deck, cards, sign | self._from_the_heap(stack.deck, time)))
        )

    def _wrong_card(self, stack: Site, look: Showed, weight: float, lifted: float, sign: int) -> HandMove:
        """One that is never moved to its own stack still counts for its deck."""
        deck = deck_of({deck: chance for deck, chance in look.card.backs.items() if deck != stack.deck})
        others = {top for top, *_ in self._left_the_heap if deck in (top, None)} - {stack.deck}
        sign |= sum(self._from_the_heap(other, look.time) for other in others)
        bared = next((each for each in stack.looks if each.time > look.time and stack.stray(each) < 0.5), None)
        until = bared.time if bared else math.inf
        came = (time for other in self._stacks if other.deck == deck for time in (other.first, *other.plain))
        put_right = lifted > 1 or any(look.time < time < until + 2 * CARRYING_S for time in came)
        if put_right or deck is None or stack.stray(look) < 0.5:
            return HandMove(
                weight * lifted,
                stack.deck,
                _NO_CARD,
                sign,
                busy_until=bared.since - READING_S if bared else look.time,
            )
        return HandMove(weight, deck, (1 - LEFT_ON_THE_WRONG_STACK, LEFT_ON_THE_WRONG_STACK), sign)

    def _ratio_of(self, stack: Site, look: int) -> float:
        """How much likelier a look is if a card has come since the one before."""
        if look in stack.news:
            return self._ratio(stack.news[look])
        return ON_A_WRONG_CARD if stack.stray(stack.looks[look - 1]) > 0.5 else 1.0

    def _ratio(self, news: float) -> float:
        return float(self._changed[grade(news)] / rates()["false change"][grade(news)])

    def _from_the_heap(self, deck: str | None, time: float) -> int:
        left = self._left_the_heap
        return sum(sign for top, look, sign in left if top == deck and look.since < time < look.time + CARRYING_S)

    def _in_a_gap(self, time: float) -> bool:
        return any(gap.since < time < gap.time for gap in self._gaps)

    def _sign(self, ratio: float) -> int:
        self.signs.append(ratio)
        return 1 << len(self.signs) - 1


def context_of(landing: Landed, stack: Site, stacks: Sequence[Site]) -> str:
    """Most false reports come with a true card: on the same stack, or from the hand that passes over it."""
    if stack.is_echo(landing):
        return ECHO
    times = (time for other in stacks if other is not stack for time in (other.first - READING_S, *other.plain))
    return IN_PASSING if any(abs(time - landing.time) < SETTLING_S for time in times) else ALONE


def _as_seen_here(stacks: Sequence[Site]) -> tuple[Array, Array]:
    """For a card: the chances of each grade of landing and then of none, and of each grade of change.

    Cameras and sorters differ, so each witness is also measured on the cards that the other is sure of.
    """
    landed, changed = USUAL_CARDS[0] * np.array(rates()["landing"]), USUAL_CARDS[1] * np.array(rates()["change"])
    for stack in stacks:
        for index, news in stack.news.items():
            reports = (each.probability for each in stack.landings if hides(stack.looks[index], each.time))
            landing = max(reports, default=0)
            # A change with no report is as often false.
            landed[grade(landing) if landing else -1] += (news > GRADES[-1]) * (1 if landing else 0.5)
            changed[grade(news)] += landing > GRADES[2]
    return normalised(landed), normalised(changed)


def _peeping_ratio(chance: float) -> float:
    """How much likelier a sign of a back under the top is if one lies there. In a dim picture a shadow gives it too."""
    return float(rates()["peeping"][grade(chance)] / rates()["false peeping"][grade(chance)])


def _slots(since: float, until: float) -> list[float]:
    """The latest first."""
    last = max(until - READING_S, (since + until) / 2)
    return [last - SLOT_S * step for step in range(int((last - since) / SLOT_S) + 1)]
