"""Tells the decks' stacks from the other sites with backs: heaps, the players' own cards, hands and patterns.

Each kind of site shows each trait at a rate of its own. A trait is so many cases out of so many chances.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.logits import softmax
from blitzcam.vision.rounds.history import LASTING_S, History
from blitzcam.vision.rounds.rates import rates
from blitzcam.vision.rounds.rows import TableRow, row_at
from blitzcam.vision.rounds.sites import SLIDING_S, Site, find_sites, hides

KINDS = ("stack", "heap", "packet", "passing", "pattern")
"""A packet is a player's own cards, or a spare deck. A pattern on a shirt or a cloth may pass for a back."""
BETWEEN_STACKS_MM = 300.0
"""Sorted stacks lie nearer to one another than the players' Blitz Piles do."""

ALIKE = (6, 200)
"""A kind's rate counts as so many occasions at a site: for how the tracker sees it, and for its decks."""

Traits = Mapping[str, tuple[float, float]]


def sites_with_traits(history: History, since: float, rows: Sequence[TableRow]) -> dict[Site, Traits]:
    """Those that are plainly stacks by themselves tell when and where the sorting is."""
    sites = find_sites([place for place in history.places if place.events and place.events[0].time >= since])
    piles = (pile for spot in history.spots for pile in spot.piles if pile.emptied_at > since - LASTING_S)
    picked_up = [pile.emptied_at for pile in piles if pile.tops[-1].is_face and pile.lasted and not pile.places]
    alone = {site: _by_itself(site, rows, picked_up) for site in sites}
    likely = [site for site in sites if site.plain and kind_of(alone[site])["stack"] > 0.5]
    ended = max((site.last for site in likely), default=math.inf)
    while slid := _slid(likely, list(alone), ended):
        old, new = slid
        joined = Site((*old.places, *new.places))
        alone = {site: traits for site, traits in alone.items() if site not in slid}
        alone[joined] = _by_itself(joined, rows, picked_up)
        likely = [*(site for site in likely if site not in slid), joined]
    chances = {site: kind_of(traits)["stack"] for site, traits in alone.items()}
    traits = {site: {**own, **_among(site, likely, chances)} for site, own in alone.items()}
    taken = [site for site in traits if ended < site.gone_at < math.inf and kind_of(traits[site])["stack"] > 0.5]
    return {site: own for site, own in traits.items() if not _is_put_down(site, taken, ended)}


def kind_of(traits: Traits) -> dict[str, float]:
    logs = np.log(rates()["kinds"])
    for name, (cases, occasions) in traits.items():
        logs = logs + _log_likelihoods(
            tuple(rates()["sites"][name]), int(cases), int(occasions), ALIKE[name == "shows another deck"]
        )
    return dict(zip(KINDS, softmax(logs).tolist(), strict=True))


@cache
def _log_likelihoods(usual: tuple[float, ...], cases: int, occasions: int, alike: int) -> Array:
    """By kind. Each site has a rate of its own, about its kind's `usual` one: this is the beta-binomial."""
    yes, no = np.outer(usual, [alike]), np.outer(1 - np.array(usual), [alike])
    return np.asarray(
        np.log(yes + np.arange(cases)).sum(axis=1) + np.log(no + np.arange(occasions - cases)).sum(axis=1)
    )


def _by_itself(site: Site, rows: Sequence[TableRow], picked_up: Sequence[float]) -> Traits:
    changes, first = site.changes, site.looks[0]
    landed = [each.time for each in site.landings if each.probability > 0.5]
    # That a wrong card is taken off again says nothing more.
    wrong = [(a.time, b.time) for a, b in pairwise(site.looks) if site.stray(a) > 0.5]
    lifted = round(sum(e.probability for e in site.liftings if not any(a < e.time < b for a, b in wrong)))
    own = [look for look in changes if all(look.time != b for _, b in wrong)]
    came = [first.time, *site.plain]
    return {
        "gets a card": (bool(site.plain), 1),
        "gets another": (max(len(site.plain) - 1, 0), len(site.plain)),
        "shows another deck": (sum(site.stray(look) > 0.5 for look in changes), len(changes)),
        "changes by a landing": (sum(any(hides(look, time) for time in landed) for look in own), len(own)),
        "loses a card": (lifted, lifted + len(landed)),
        "gets a face-up pile": (sum(any(abs(t - gone) < LASTING_S for gone in picked_up) for t in came), len(came)),
        "is of a sure deck": (site.deck is not None and max(_belief(site)) > 0.95, 1),
        "begins on a back": (bool(first.under) and first.under[-1] > 0.5, 1),
        "was there at first": (first.since == -math.inf, 1),
        "is gone at once": (site.gone_at < first.time + LASTING_S, 1),
        "lies in a row": (bool(row_at(rows, site.at)), bool(rows)),
    }


def _belief(site: Site) -> list[float]:
    return [look.card.backs.get(site.deck, 0) for look in site.looks]


def _among(site: Site, likely: Sequence[Site], chances: Mapping[Site, float]) -> Traits:
    others = [other for other in likely if other is not site]
    if not others:
        return {}
    began, ended = min(other.first for other in others), max(other.last for other in others)
    rivals = [other for other in others if other.deck == site.deck and chances[other] >= chances[site]]
    # One that shows no other deck may have been put on its deck's other stack.
    came = (time for other in others if other.deck == site.deck for time in other.plain)
    merged = any(0 < time - site.gone_at < SLIDING_S for time in came) and len(site.plain) >= len(site.changes) > 1
    doubled = len(others) > len({other.deck for other in others})
    return {
        "is there long before": (site.first < began - 2 * SLIDING_S, 1),
        "ends before": (site.last < began - LASTING_S / 2, 1),
        "comes after": (site.first > ended + SLIDING_S, 1),
        "is gone before the end": (site.gone_at < ended and not merged, not merged),
        "goes as the last card lands": (abs(site.gone_at - ended) < LASTING_S and not merged, not merged),
        "lies apart": (all(math.dist(site.at, other.at) > BETWEEN_STACKS_MM for other in others), 1),
        "doubles a stack, as others do" if doubled else "doubles a stack": (bool(rivals), 1),
    }


def _is_put_down(site: Site, taken: Sequence[Site], ended: float) -> bool:
    """Whether it is where a player has laid their stack, having `taken` it after the sorting."""
    own = (old for old in taken if old.deck == site.deck and old.first < site.first)
    return site.first > ended and any(old.gone_at < site.first + LASTING_S for old in own)


def _slid(likely: Sequence[Site], sites: Sequence[Site], ended: float) -> tuple[Site, Site] | None:
    """A stack that vanished during the sorting, and where it showed again."""
    pairs = [
        (old, new)
        for old in likely
        for new in sites
        if new.deck == old.deck and old.last < new.first < ended + LASTING_S
        if -SLIDING_S < new.first - old.gone_at < SLIDING_S and new.gone_at > max(old.gone_at, new.first + LASTING_S)
        if new.stray(new.looks[0]) < 0.5
        and sum(new.stray(look) > 0.5 for look in new.changes) <= 1 + len(new.plain) / 4
    ]
    return min(pairs, key=lambda pair: abs(pair[1].first - pair[0].gone_at), default=None)
