"""What the backs that show during the play say of each seat's deck, as log odds by deck."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.centre import MOVING_S, Centre, Rise
from blitzcam.vision.rounds.rows import row_at
from blitzcam.vision.rounds.seats import MISREAD_BACK, FoundSeat, backs_seen
from blitzcam.vision.rounds.tops import Top
from blitzcam.vision.tracking.events import Millimetres

DEAL_S = 10.0
"""Before the first play, the backs in a player's hand have been their own for this long."""

Tens = Mapping[int, Mapping[str | None, float]]
"""The back of each 10 that was turned over, by its index among the rises."""


def decks_held(
    centre: Centre, seats: Sequence[FoundSeat], backs: Sequence[tuple[Millimetres, Top]]
) -> tuple[Mapping[str, float], ...]:
    """By seat, from the backs in its own part of the table. A sorter has everyone's there, after the play."""
    in_play: dict[FoundSeat, list[Top]] = defaultdict(list)
    besides: dict[FoundSeat, list[Top]] = defaultdict(list)
    seat_of = {row: seat for seat in seats for row in seat.rows}
    turned = {top for pile in centre.likely for top in pile.tops}
    finished_at = [pile.gone_at for pile in centre.likely if pile.gone_at < centre.gathered_at]
    # A finished pile is often put beside a row, face down.
    laid_at = {at: top.first for at, top in reversed(backs)}
    aside = {at for at, time in laid_at.items() if any(0 < time - gone_at < MOVING_S for gone_at in finished_at)}
    for at, top in (pair for pair in backs if pair[0] not in aside and centre.first_play < math.inf):
        during = top.until > centre.first_play - DEAL_S and top.first < min(centre.last_play, centre.gathered_at)
        if row := row_at(centre.rows, at):
            (in_play if during else besides)[seat_of[row]].append(top)
        elif during and top not in turned and not (seat := min(seats, key=lambda s: math.dist(s.shoulder, at))).rows:
            in_play[seat].append(top)
    return tuple(Counter(backs_seen(in_play[seat])) + Counter(backs_seen(besides[seat], mixed=True)) for seat in seats)


def turned_tens(centre: Centre, pairs: Sequence[tuple[Rise, int]]) -> Tens:
    lasts = {order: centre.likely[i] for order, (rise, i) in enumerate(pairs) if rise is centre.likely[i].rises[-1]}
    tops = {order: pile.tops[-1] for order, pile in lasts.items() if pile.tops[-1] not in pile.growth.strays}
    return {order: top.shown.card.backs for order, top in tops.items() if not top.is_face}


def by_their_backs(tens: Tens, backs: Sequence[Mapping[str, float]], rises: int) -> Array:
    """(rises, seats) Logits."""
    logits = np.zeros((rises, len(backs)))
    for order, back in tens.items():
        chances = [back.get(max(seen, key=seen.__getitem__), 0) if seen else 1 / len(backs) for seen in backs]
        logits[order] = np.log(np.add(chances, MISREAD_BACK))
    return logits


def with_the_tens(seen: Mapping[str, float], tens: Tens, owned: Array, seats: int) -> Mapping[str, float]:
    """A 10 that is turned over shows its player's deck, which may show nowhere else."""
    logits = Counter(seen)
    for order in (order for order in tens if owned[order] > 0.5):
        odds = owned[order] / ((1 - owned[order]) / seats + MISREAD_BACK)
        logits.update({deck: math.log1p(odds * chance**2) for deck, chance in tens[order].items() if deck})
    return logits
