"""Tells the Dutch Piles from all other cards, and finds when they began to be gathered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from blitzcam.game.cards import DECK_SIZE, TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.growth import Growth, growth_of
from blitzcam.vision.rounds.history import LASTING_S, History, PileSpot, SeenPile
from blitzcam.vision.rounds.probability import sigmoid
from blitzcam.vision.rounds.rows import TableRow, TopsByPile, find_rows, lies_on_its_colour, own_spots, row_at
from blitzcam.vision.rounds.tops import Top
from blitzcam.vision.tracking.events import Millimetres

SURE_LOGIT = 4.5
"""More than a lone 1 gives, and less than a 1 with its 2."""
LEAST_CHANCE = 0.01
"""Of a pile that is kept as a possible one."""
MOVING_S = 4.0
"""The longest that a pile is out of sight while it is slid or carried."""
GATHERING_S = 15.0
"""The longest that one pile is seen on top of others while they are gathered."""
FEWEST_PLAYS = 3
FEWEST_PLAYS_WITH_ROWS = 6
"""Cards that are being dealt fall into a Dutch Pile's order now and then."""
MOVED_MM = 700.0
OVERLAPPING_MM = 75.0
"""A card that lands this far from its pile's middle still lies on it."""
AMONG_MM = 260.0
LANDING_S = 0.4
"""The usual time from a card's landing to its being read."""
IN_FLIGHT_S = 2.5
"""A card that was on its way at "Blitz!" has landed and been read by then."""
PLAINLY_READ = 0.95
FINISHED = 0.97
"""The chance for a pile that was last read at 9, and left the centre while the play went on."""

# Prior logits of a Dutch Pile, by where it lies and what became of it.
_AMONG_DUTCH_PILES = 3.5
_APART = 0.0
_ON_A_PLAYERS_SPOT = -4.0
_IN_A_ROW = -8.0
_HARDLY_SEEN = -4.0
_THERE_BEFORE_THE_PLAY = -7.0
_GONE_DURING_THE_PLAY = -11.0


@dataclass(frozen=True)
class Rise:
    """A card that joined a Dutch Pile between two times."""

    card: int
    """An index of a belief."""
    since: float
    by: float
    top: Top | None
    """None if it was covered before it could be read."""

    @property
    def number(self) -> int:
        return self.card % TOP_NUMBER + 1

    @property
    def face(self) -> int:
        """The card that was laid. One of the wrong colour may stay, and counts as the one that was wanted."""
        alike = self.top.belief[self.number - 1 : DECK_SIZE : TOP_NUMBER] if self.top else np.zeros(1)
        return int(alike.argmax()) * TOP_NUMBER + self.number - 1 if alike.max() > PLAINLY_READ else self.card

    @property
    def landed_at(self) -> float:
        if self.top and self.top.reached:
            return self.top.reached.landed_at
        return max((self.since + self.by) / 2, self.by - LANDING_S * (1 if self.top else 2), 0.0)


@dataclass(frozen=True, eq=False)
class PileTrack:
    piles: tuple[SeenPile, ...]
    """More than one if it was moved."""
    tops: tuple[Top, ...]
    chance: float = 1.0
    put_aside: bool = False
    """It was taken away as soon as its 10 had landed, before that could be read."""

    @cached_property
    def growth(self) -> Growth:
        growth = growth_of(self.tops)
        if not self.put_aside:
            return growth
        heights = FINISHED * np.eye(TOP_NUMBER + 1)[TOP_NUMBER] + (1 - FINISHED) * growth.heights
        return replace(growth, heights=heights, path=(*growth.path, TOP_NUMBER))

    @property
    def at(self) -> Millimetres:
        return self.piles[-1].spot.at

    @cached_property
    def gone_at(self) -> float:
        """When it was picked up, or turned over where it lay. A hand may have hidden it for a while before."""
        if (
            not self.tops[-1].is_face
            and self.tops[-1] in self.growth.strays
            and self.tops[-1].last > self.tops[-1].first + LASTING_S
        ):
            return self.tops[-1].shown.since
        last = max(self.piles, key=lambda pile: pile.emptied_at)
        return max(last.tops[-1].last, last.emptied_at - LASTING_S) if not last.places else math.inf

    @property
    def may_be_finished(self) -> bool:
        """A pile is often taken away before its 10 can be read."""
        return self.growth.height >= TOP_NUMBER - 1

    @property
    def heights(self) -> Array:
        """With 0 for no Dutch Pile."""
        return np.asarray(self.chance * self.growth.heights + (1 - self.chance) * np.eye(TOP_NUMBER + 1)[0])

    @cached_property
    def rises(self) -> list[Rise]:
        rises: list[Rise] = []
        path = self.growth.path
        for top, under, before, height in zip(self.tops, (None, *self.tops), (0, *path), path, strict=False):
            below = rises[-2] if height == before > 1 and top.belief[rises[-1].card] > 0.5 else None
            if below and under and (under.belief[below.card] > 0.5 or (below.top and below.top.last > rises[-1].by)):
                # The card below was seen again, so this one had only been held over the pile.
                rises[-1] = Rise(rises[-1].card, top.shown.since, top.first, top)
            for number in range(before + 1, height + 1):
                card = self.growth.colour * TOP_NUMBER + number - 1
                stray = under and under in self.growth.strays and Rise(card, under.shown.since, under.first, under)
                rise = Rise(card, top.shown.since, top.first, top if number == height else None)
                rises.append(stray if stray and number < height and stray.face != card else rise)
        if self.put_aside:
            rises.append(Rise(rises[-1].card + 1, self.tops[-1].last, self.gone_at, None))
        return rises

    def may_hide_a_card(self, last_play: float) -> bool:
        """Only the last card of a pile can be missed, since any other shows as a jump in the numbers."""
        top, card = self.tops[-1], self.growth.colour * TOP_NUMBER + self.growth.height - 1
        unseen = self.growth.height < TOP_NUMBER and (top.last < last_play or card + 1 in top.read_as)
        return unseen or (top.is_face and top in self.growth.strays)


@dataclass(frozen=True)
class Centre:
    piles: tuple[PileTrack, ...]
    """The possible ones too, in the order that they began."""
    rows: tuple[TableRow, ...]
    others: TopsByPile
    until: float
    """The table is read up to this time."""
    first_play: float = math.inf
    """Infinity if none was seen."""
    last_play: float = -math.inf
    gathered_at: float = math.inf
    """Infinity while the play goes on."""
    cleared: float = 0.0
    """The share of the piles that has been gathered."""

    @cached_property
    def likely(self) -> list[PileTrack]:
        return [pile for pile in self.piles if pile.chance > 0.5]

    @property
    def cards(self) -> int:
        return sum(pile.growth.height for pile in self.likely)

    @property
    def may_hide_a_card(self) -> bool:
        return any(pile.may_hide_a_card(self.last_play) for pile in self.likely)

    @property
    def joined_late(self) -> bool:
        return any(pile.tops[0].shown.since == -math.inf for pile in self.likely)

    @property
    def is_played(self) -> bool:
        """Beyond doubt, a round's play was seen."""
        fewest = FEWEST_PLAYS_WITH_ROWS if self.rows else FEWEST_PLAYS
        return (
            sum(rise.since > -math.inf for pile in self.likely for rise in pile.rises) >= fewest
            and self.last_sure_play > -math.inf
        )

    @cached_property
    def last_sure_play(self) -> float:
        """The last was after this. In gathering, one pile may be put on another so that it seems to continue it."""
        gone = [pile for pile in self.piles if pile.gone_at < math.inf]
        sure = [pile for pile in self.likely if pile.growth.logit > SURE_LOGIT]
        gathered_by = sorted([math.inf, math.inf, *(p.gone_at for p in sure if not p.may_be_finished)])[1]

        def is_play(pile: PileTrack, below: Rise, rise: Rise) -> bool:
            if not (below.top and rise.top and rise.top.belief[rise.card] > 0.5 and rise.since < gathered_by):
                return False
            lifted = (
                other for other in gone if other is not pile and -LASTING_S < rise.by - other.gone_at < GATHERING_S
            )
            return all(other.tops[-1].belief[rise.card] < 0.5 for other in lifted)

        lasts = (next((r.since for b, r in [*pairwise(p.rises)][::-1] if is_play(p, b, r)), -math.inf) for p in sure)
        return max(lasts, default=-math.inf)


def find_centre(
    history: History, since: float, now: float, over_at: float = math.inf, *, is_blitz: bool = False
) -> Centre:
    """From the piles that began after `since`, as they were when the play was known to be over.

    With `is_blitz` it lasted until then, while otherwise the piles may have been gathered long before.
    """
    centre = _centre(history, since, min(now, over_at))
    last_play = centre.last_sure_play
    # The last card of all may finish a pile.
    played_until = max(last_play + IN_FLIGHT_S, over_at if is_blitz else 0)
    centre = _with_finished_piles(centre, played_until, now)
    # A finished pile may be put aside at any time, and a card that was gone at once was only in a hand.
    open_piles = [pile for pile in centre.likely if not pile.may_be_finished and _lasted(pile, now)]
    open_piles = [pile for pile in open_piles or centre.likely if pile.gone_at > last_play]
    gone = sorted(pile.gone_at for pile in open_piles if pile.gone_at < now)
    if len(gone) < (1 if over_at < now else min(2, len(open_piles) or 1)):
        return _weighed(centre, math.inf)
    # The pile that others are gathered onto may no longer look like a Dutch Pile at all.
    if any(tops[-1].first > gone[0] and tops[0].is_face for tops in centre.others.values()):
        centre = _with_finished_piles(_centre(history, since, gone[0]), played_until, now)
    return replace(_weighed(centre, last_play), gathered_at=gone[0], cleared=len(gone) / len(open_piles))


def _centre(history: History, since: float, until: float) -> Centre:
    piles: TopsByPile = {
        pile: pile.tops if pile.tops[-1].first <= until else [top for top in pile.tops if top.first <= until]
        for spot in history.spots
        for pile in spot.piles
        if since <= pile.tops[0].first <= until
    }
    chains = [PileTrack((pile,), tuple(tops)) for pile, tops in piles.items() if _may_be_dutch(tops)]
    grown = [chain.at for chain in chains if chain.growth.logit > 2 * SURE_LOGIT]
    x, y = np.mean(grown if len(grown) > 2 else history.view or [(0, 0)], axis=0).tolist()
    own = own_spots({chain.piles[0]: list(chain.tops) for chain in chains if chain.growth.logit < 1}, until)
    rows = find_rows(own, (x, y))
    in_a_row = {spot for spot in {chain.piles[0].spot for chain in chains} if row_at(rows, spot.at)}
    chains = [chain for chain in _joined(chains, in_a_row) if chain.growth.height]
    sure = [chain for chain in chains if chain.growth.logit > SURE_LOGIT and chain.piles[0].spot not in in_a_row]
    late = not sure or any(chain.tops[0].shown.since == -math.inf and chain.growth.path[0] > 1 for chain in sure)
    began = min((chain.tops[0].first for chain in sure if not late), default=-math.inf)
    dutch = []
    for chain in chains:
        logit = chain.growth.last_logit + _IN_A_ROW
        if chain.piles[0].spot not in in_a_row:
            logit = chain.growth.logit + _prior(chain, rows, own, sure, began)
        if sigmoid(logit) > LEAST_CHANCE:
            dutch.append(replace(chain, chance=sigmoid(logit)))
    return Centre(tuple(dutch), tuple(rows), piles, until)


def _with_finished_piles(centre: Centre, played_until: float, now: float) -> Centre:
    """Nobody takes a pile away at 9. One that was only moved shows again soon, and has been joined by then."""

    def is_put_aside(pile: PileTrack) -> bool:
        gone = pile.gone_at < min(played_until, now - MOVING_S)
        return gone and pile.growth.height == TOP_NUMBER - 1 and pile.growth.logit > SURE_LOGIT

    return replace(centre, piles=tuple(replace(p, put_aside=True) if is_put_aside(p) else p for p in centre.piles))


def _weighed(centre: Centre, over_at: float) -> Centre:
    """Without the cards that vanished before the play was over: those were taken back, or only paused in a hand."""
    piles = []
    for pile in centre.piles:
        if pile.gone_at < over_at or not _lasted(pile, math.inf):
            pile = replace(
                pile, chance=min(pile.chance, sigmoid(pile.growth.logit + _AMONG_DUTCH_PILES + _GONE_DURING_THE_PLAY))
            )
        if pile.chance > LEAST_CHANCE:
            piles.append(pile)
    taken = {each for pile in piles if pile.chance > 0.5 for each in pile.piles}
    times = [rise.by for pile in piles if pile.chance > 0.5 for rise in pile.rises if rise.since > -math.inf]
    others = {pile: tops for pile, tops in centre.others.items() if pile not in taken}
    first, last = min(times, default=math.inf), max(times, default=-math.inf)
    return replace(centre, piles=tuple(piles), others=others, first_play=first, last_play=last)


def _may_be_dutch(tops: Sequence[Top]) -> bool:
    return tops[0].shown.since == -math.inf or any(top.is_face for top in tops[:3])


def _lasted(pile: PileTrack, until: float) -> bool:
    return min(pile.gone_at, until) - pile.tops[0].first > LASTING_S or pile.tops[0].shown.since == -math.inf


def _prior(
    pile: PileTrack, rows: Sequence[TableRow], own: dict[PileSpot, list[Top]], sure: Sequence[PileTrack], began: float
) -> float:
    first = pile.tops[0]
    if pile.tops[-1].first > first.first + MOVING_S and sum(top.last - top.first for top in pile.tops) < LASTING_S:
        return _HARDLY_SEEN
    if any(top not in pile.tops and top.first < first.first for top in own.get(pile.piles[0].spot, ())):
        return _ON_A_PLAYERS_SPOT
    if first.shown.since == -math.inf and began > -math.inf:
        return _THERE_BEFORE_THE_PLAY * (pile.growth.logit < SURE_LOGIT)
    if first.first < began - LASTING_S and pile.growth.path[:1] > (1,):
        return _THERE_BEFORE_THE_PLAY
    if first.shown.since == -math.inf:
        unlike = pile.growth.height > 1 and first.is_face and lies_on_its_colour(first) < 0.2
        return _AMONG_DUTCH_PILES + (-1 if unlike else 2)
    if not sure and pile.growth.path[:1] > (1,):
        return _THERE_BEFORE_THE_PLAY
    among = len(rows) > 1 or any(other is not pile and math.dist(other.at, pile.at) < AMONG_MM for other in sure)
    return _AMONG_DUTCH_PILES if among else _APART


def _joined(chains: Sequence[PileTrack], in_a_row: set[PileSpot]) -> list[PileTrack]:
    """With a pile that was moved, lost sight of or sprawled over two spots as one."""
    joined: list[PileTrack] = []
    open_ends: list[int] = []
    for new in sorted(chains, key=lambda chain: chain.tops[0].first):
        own = new.piles[0].spot in in_a_row
        ends = [index for index in open_ends if not own or joined[index].growth.height == TOP_NUMBER]
        if fits := [index for index in ends if _continues(new, joined[index])]:
            index = min(fits, key=lambda index: math.dist(joined[index].at, new.at))
            tops = sorted((*joined[index].tops, *new.tops), key=lambda top: top.first)
            joined[index] = PileTrack((*joined[index].piles, *new.piles), tuple(tops))
            continue
        if new.growth.logit > 0 and not own:
            open_ends.append(len(joined))
        joined.append(new)
    return joined


def _continues(new: PileTrack, old: PileTrack) -> bool:
    first, apart = new.tops[0], math.dist(new.at, old.at)
    if apart > (MOVED_MM if old.gone_at < math.inf else OVERLAPPING_MM) or first.shown.since == -math.inf:
        return False
    height = max((h for h, top in zip(old.growth.path, old.tops, strict=False) if top.first < first.first), default=0)
    card = old.growth.colour * TOP_NUMBER + height - 1
    same, higher = (
        float(first.belief[card]),
        float(first.belief[card + 1 : card + 1 + min(2, TOP_NUMBER - height)].sum()),
    )
    if apart < OVERLAPPING_MM and old.gone_at > first.first:
        return height > 0 and _lasted(new, math.inf) and (higher > 0.3 or (same > 0.3 and height > 1))
    if apart < OVERLAPPING_MM / 2 and old.growth.logit > SURE_LOGIT:
        return first.belief[:DECK_SIZE:TOP_NUMBER].sum() < 0.5 or (height == 1 and same > 0.3)
    vanished = -LASTING_S < first.first - old.gone_at < MOVING_S and _lasted(old, math.inf)
    return (vanished or apart < OVERLAPPING_MM / 2) and same + higher > 0.3 and _lasted(new, math.inf)
