"""Counts a Blitz Pile down. A deck has each card once, so the count is of the cards that came off it.

Most are seen on its top and then elsewhere. The rest turn up with nowhere else to have come from.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from blitzcam.game.cards import DECK_SIZE
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.centre import Rise
from blitzcam.vision.rounds.fitted import Features, chances_of
from blitzcam.vision.rounds.history import Spot
from blitzcam.vision.rounds.probability import blurred, faintly, normalised, resized, successes
from blitzcam.vision.rounds.roles import CARRYING_S, RowCards

MISCOUNT = 0.002
"""The chance of each card too few or too many, for a reason that isn't modelled."""
MISCOUNT_OUT_OF_SIGHT = 0.1
PLAINLY_THE_BLITZ_PILE = 0.75
STALLED = 0.03
"""The prior odds that a round ends with no empty Blitz Pile."""
DEAD_HEAT = 0.01

# The odds that a pile is empty, given how it was last seen.
_LAST_CARD_WENT = 300.0
_STILL_THERE = 0.001


@dataclass(frozen=True)
class BlitzPile:
    taken: Array
    """The distribution of the number of cards that have left it."""
    empty_odds: float
    """From its look alone."""
    spot: Spot | None
    """None if it is out of sight, or can't be told from the other piles."""
    last_taken_at: float
    features: Features
    """By card."""

    def left_of(self, size: int) -> Array:
        """The distribution of the cards left."""
        taken = resized(self.taken, DECK_SIZE + 1)
        left = taken[size::-1] + 1e-9
        left[0] = (left[0] + 0.3 * taken[size + 1 :].sum()) * self.empty_odds
        return normalised(left)


def count_blitz_pile(cards: RowCards, rises: Sequence[Rise], owned: Array, began_at: float) -> BlitzPile:
    """`owned` has the chance that each of `rises` is this row's."""
    choices = np.flatnonzero(cards.blitz > 0.02).tolist()
    piles = [_count(_Choice(cards, index, began_at), rises, owned) for index in choices]
    weights = normalised(cards.blitz[choices])
    best = piles[int(weights.argmax())]
    taken = weights @ np.array([resized(pile.taken, DECK_SIZE + 1) for pile in piles])
    if weights.max() < PLAINLY_THE_BLITZ_PILE:
        return replace(best, taken=taken, empty_odds=1.0, spot=None)
    return replace(best, taken=taken)


def at_the_end(lefts: Sequence[Array], someone_unseen: bool) -> list[Array]:
    """The distributions once the play is over, when just one pile is normally empty."""
    ended = []
    for index, left in enumerate(lefts):
        none, one = resized(successes(float(other[0]) for i, other in enumerate(lefts) if i != index), 2)
        weights = np.full(len(left), none * (0.5 if someone_unseen else STALLED) + one + (1 - none - one) * DEAD_HEAT)
        weights[0] = none + (1 - none) * DEAD_HEAT
        ended.append(normalised(left * weights))
    return ended


@dataclass(frozen=True)
class _Arrivals:
    """By card: its first turning up on a Post Pile or in the centre."""

    chance: Array
    since: Array
    by: Array
    played: Array
    """The chance that it reached the centre, then or later."""
    on_a_post: Array
    built: Array
    filled_a_gap: Array
    times: Array
    """Of every top and every play."""


@dataclass(frozen=True)
class _Choice:
    """A row's cards, if one of its spots is the Blitz Pile. Arrays are by top."""

    cards: RowCards
    index: int
    began_at: float

    @cached_property
    def on_it(self) -> Array:
        return np.asarray(self.cards.spot == self.index)

    @cached_property
    def in_play(self) -> Array:
        return self.cards.until > self.began_at

    @cached_property
    def dealt(self) -> Array:
        return np.asarray((self.cards.first < self.began_at) | (self.cards.since == -math.inf))

    @cached_property
    def posts(self) -> Array:
        return np.asarray(self.cards.fixed[self.cards.spot] * ~self.on_it)

    @cached_property
    def own(self) -> Array:
        """The indices of its tops during the play. There are none if it is out of sight."""
        return np.flatnonzero(self.on_it & self.in_play)

    @property
    def last_top(self) -> Array:
        return self.cards.faces[self.own[-1]] if len(self.own) else np.zeros(DECK_SIZE)

    @property
    def bare(self) -> bool:
        return any(self.cards.tops[top].bared and self.cards.last[top] < math.inf for top in self.own[-1:])

    @property
    def bare_at(self) -> float:
        return float(self.cards.last[self.own[-1]]) if self.bare else 0.0

    @property
    def flickers(self) -> bool:
        """It has seemed bare before, and wasn't."""
        return bool(self.cards.founded[self.own[1:]].sum() > 1)

    def most(self, weights: Array) -> Array:
        """By card, of the tops' weights."""
        return np.asarray((self.cards.faces.T * weights).max(axis=1, initial=0))


def _count(choice: _Choice, rises: Sequence[Rise], owned: Array) -> BlitzPile:
    cards, arrivals = choice.cards, _first_arrivals(choice, rises, owned)
    features = {**_as_a_top(choice, arrivals), **_elsewhere(choice, arrivals)}
    chances = chances_of("blitz_card", features)
    spot = cards.spots[choice.index] if len(choice.own) else None
    miscount = MISCOUNT if spot else MISCOUNT_OUT_OF_SIGHT
    taken = blurred(successes(chances[chances > MISCOUNT / 10].tolist()), miscount, miscount)
    went = float(choice.last_top @ chances) ** (1 if choice.bare else 2)
    empty_odds = _STILL_THERE + went * (_LAST_CARD_WENT if choice.bare and not choice.flickers else 1) if spot else 1.0
    hidden_at = choice.most(choice.on_it * np.where(cards.last < math.inf, cards.last, 0))
    left_at = np.where(arrivals.chance > 0.3, arrivals.by, hidden_at)
    return BlitzPile(taken, empty_odds, spot, float(left_at[chances > 0.5].max(initial=choice.bare_at)), features)


def _first_arrivals(choice: _Choice, rises: Sequence[Rise], owned: Array) -> _Arrivals:
    cards, played = choice.cards, np.eye(DECK_SIZE)[[rise.card for rise in rises]] * owned[:, None]
    chances = np.vstack([cards.faces * (choice.posts * ~choice.dealt)[:, None], played, np.zeros(DECK_SIZE)])
    spans = np.array([*zip(cards.since, cards.first, strict=True), *((r.since, r.by) for r in rises), (0, 0)])
    chance, not_tops = chances.max(axis=0), np.zeros(len(rises) + 1)
    which = np.where(chances >= chance / 2, spans[:, 1:], np.inf).argmin(axis=0)
    return _Arrivals(
        chance=chance,
        since=spans[which, 0],
        by=spans[which, 1],
        played=played.max(axis=0, initial=0),
        on_a_post=(which < len(cards.tops)) * chance,
        built=np.append(cards.builds, not_tops)[which] * chance,
        filled_a_gap=np.append(cards.founded, not_tops)[which] * chance,
        times=spans[:, 1],
    )


def _as_a_top(choice: _Choice, arrivals: _Arrivals) -> Features:
    """How each card was seen on the Blitz Pile."""
    cards, on_it, own, last_top, most = choice.cards, choice.on_it, choice.own, choice.last_top, choice.most
    on_top = most(on_it * choice.in_play)
    only_hidden = last_top * (1 - faintly(arrivals.chance)) * (not choice.bare)
    lull_s = choice.bare_at - arrivals.times[arrivals.times <= choice.bare_at].max()
    return {
        "on_top": on_top,
        "on_top_faintly": faintly(on_top),
        "seconds_on_top": most(on_it * np.minimum(cards.last - cards.first, 2) / 2),
        "on_top_again": most(on_it * cards.again),
        "glimpsed": (cards.faces[own[:-1]].T * cards.again[own[1:]]).max(axis=1, initial=0),
        "on_top_after_turning_up": most(on_it * (cards.last > arrivals.by[:, None] + 0.3)) * arrivals.chance,
        "covered_in_the_deal": most(on_it * ~choice.in_play),
        "last_on_top": last_top,
        "still_on_top": np.maximum(most(on_it * (cards.last == math.inf)), only_hidden),
        "last_before_it_was_bare": last_top * choice.bare,
        "went_in_a_lull": last_top * min(lull_s, 3) / 3,
    }


def _elsewhere(choice: _Choice, arrivals: _Arrivals) -> Features:
    """Where else each card was seen. An orphan is one that turned up from nowhere."""
    cards, own, posts, most = choice.cards, choice.own, choice.posts, choice.most
    woods, before = cards.wood[cards.spot] * ~choice.on_it, cards.first < arrivals.by[:, None]
    on_top, on_the_wood = most(choice.on_it * choice.in_play), most(woods * before)
    from_the_deal = most(posts * choice.dealt * choice.in_play)
    orphan = arrivals.chance * (1 - faintly(np.max([on_top, on_the_wood, from_the_deal], axis=0)))

    # The spans in which the Blitz Pile's top wasn't known. Each but the first follows one of its tops.
    room = _room(cards, own, arrivals)
    fits = np.minimum(room / 0.3, 1) * orphan[:, None]
    span, tops = room.argmax(axis=1), cards.faces[own]
    changed = np.concatenate([[1], 1 - cards.same[own[:-1], own[1:]], [1]])[: len(own) + 1]
    lost = np.append(0, 1 - faintly(tops @ arrivals.chance)) * changed
    wood_rooms = [_room(cards, np.flatnonzero(cards.spot == at), arrivals) for at in np.flatnonzero(cards.wood > 0.5)]
    wood_room = np.min([np.full(DECK_SIZE, 2), *(each.max(axis=1) for each in wood_rooms)], axis=0)
    return {
        "often_lost_sight_of": np.maximum(on_top, orphan) * choice.flickers,
        "another_turned_up_instead": (tops.T * fits.max(axis=0)[1:]).max(axis=1, initial=0),
        "on_the_wood": on_the_wood,
        "on_the_wood_faintly": faintly(on_the_wood),
        "on_the_wood_later": most(woods * ~before),
        "from_the_deal": from_the_deal,
        "first_on_its_post": most(posts * ~np.triu(cards.spot[:, None] == cards.spot, 1).any(axis=0)),
        "turned_up": arrivals.chance,
        "played": arrivals.played,
        "seconds_on_a_post": most(posts * np.minimum(cards.last - cards.first, 2) / 2),
        "built": arrivals.built,
        "filled_a_gap": arrivals.filled_a_gap,
        "turned_up_on_a_post": arrivals.on_a_post,
        "orphan": orphan,
        "room": orphan * room.max(axis=1),
        "top_changed_then": orphan * changed[span] * (room.max(axis=1) > 0),
        "top_was_lost_then": (fits * lost).max(axis=1),
        "other_orphans_then": orphan * np.minimum(fits.sum(axis=0)[span] - fits.max(axis=1), 2),
        "room_on_the_wood": orphan * wood_room,
        "out_of_sight": orphan * (not len(own)),
    }


def _room(cards: RowCards, tops: Array, arrivals: _Arrivals) -> Array:
    """(cards, tops + 1) For how many seconds, up to 2, a pile had been hidden when each card may have come off it."""
    starts, ends = np.append(-math.inf, cards.last[tops]), np.append(cards.first[tops], math.inf)
    seconds = np.minimum(ends, arrivals.by[:, None]) - np.minimum(starts, 1e9)
    return np.asarray(seconds.clip(0, 2) * (ends + CARRYING_S / 2 > arrivals.since[:, None]))
