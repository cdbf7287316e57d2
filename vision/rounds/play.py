"""Reads the play of one round: the seats, each card's owner and the Blitz Piles."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.blitz import BlitzPile, count_blitz_pile
from blitzcam.vision.rounds.centre import Centre, Rise
from blitzcam.vision.rounds.fitted import Features
from blitzcam.vision.rounds.history import Spot, turn_between
from blitzcam.vision.rounds.owners import owner_features, owner_logits, owners_of
from blitzcam.vision.rounds.probability import logit
from blitzcam.vision.rounds.roles import RowCards, follow_row
from blitzcam.vision.rounds.rows import Row, row_at
from blitzcam.vision.rounds.seats import MISREAD_BACK, SAME_SEAT_DEGREES, KnownPlayer, Seat, backs_seen, find_seats
from blitzcam.vision.rounds.tops import Top
from blitzcam.vision.tracking.events import Millimetres

LAST_MOVES_S = 1.5
"""After "Blitz!", the rows are read for this long. Then the players count and gather them."""
CLEARING_S = 4.0
"""Three of the rows' piles that vanish for good within this time are being cleared away."""
DEAL_S = 10.0
"""Before the first play, the backs in a player's hand have been their own for this long."""
BLITZ_LOGIT = 4.0
"""Calling "Blitz!" early is worse than calling it late."""
LULL_LOGIT = 2.0
SAME_SEAT_LOGIT = 4.0
LEAST_SEEN_SHARE = 0.35
"""Of a player's cards, seen to leave their row. With less, their Blitz Pile can't be counted."""


@dataclass(frozen=True)
class Played:
    """Sequences are by seat, or by rise where they say so."""

    seats: tuple[Seat, ...]
    rises: tuple[Rise, ...]
    """Of the likely piles, in order of time."""
    piles: tuple[int, ...]
    """By rise: indices of the likely piles."""
    features: Features
    owners: Array
    """(rises, seats)"""
    backs: tuple[Mapping[str, float], ...]
    rows: tuple[RowCards | None, ...]
    blitz_piles: tuple[BlitzPile | None, ...]

    def remembering(self, seats_by_deck: Mapping[str, float]) -> "Played":
        """People mostly keep their seats from round to round."""
        backs = [dict(seen) for seen in self.backs]
        for deck, degrees in seats_by_deck.items() if self.seats else ():
            turn, seat = min((turn_between(seat.degrees, degrees, 360), i) for i, seat in enumerate(self.seats))
            backs[seat][deck] = backs[seat].get(deck, 0) + SAME_SEAT_LOGIT * (turn < SAME_SEAT_DEGREES)
        return replace(self, backs=tuple(backs))


def read_play(
    centre: Centre,
    players: Sequence[KnownPlayer],
    view: Sequence[Millimetres],
    blitz_at: float | None,
    backs_at: Sequence[tuple[Millimetres, Top]],
) -> Played:
    piles = centre.likely
    pairs = sorted(((rise, index) for index, pile in enumerate(piles) for rise in pile.rises), key=lambda p: p[0].by)
    rises, seats = [rise for rise, _ in pairs], find_seats(centre.rows, players, view)
    over_at = math.inf if blitz_at is None else max(blitz_at, centre.last_play) + LAST_MOVES_S
    ended_at = min(over_at, _rows_cleared_at(centre), centre.gathered_at, centre.until)
    rows, backs = _row_cards(centre, seats, rises, ended_at), _decks_held(centre, seats, backs_at)
    features = owner_features(seats, rows, rises, [piles[index].at for _, index in pairs])
    owners = owners_of(rises, owner_logits(features, seats) + _turned_tens(centre, pairs, backs))
    blitz_piles = []
    for seat, row in enumerate(rows):
        seen = owners[:, seat] @ np.asarray(features["left_the_row"])[:, seat]
        counted = row and not centre.joined_late and seen + 0.5 > LEAST_SEEN_SHARE * owners[:, seat].sum()
        blitz_piles.append(
            count_blitz_pile(row, rises, owners[:, seat], centre.first_play - 1) if row and counted else None
        )
    return Played(
        tuple(seats), tuple(rises), tuple(i for _, i in pairs), features, owners, backs, tuple(rows), tuple(blitz_piles)
    )


def blitz_time(played: Played, players: Sequence[KnownPlayer], lull: bool) -> tuple[float | None, int]:
    """When a Blitz Pile ran out, if one surely has, and the fewest cards that any may still hold.

    In a `lull` no card has moved for a while.
    """
    fewest = []
    for seat, pile, seen in zip(played.seats, played.blitz_piles, played.backs, strict=True):
        deck = max(seen, key=seen.__getitem__, default=None)
        sitting = [seat.player] if seat.player else [player for player in players if player.deck == deck] or players
        size = max((player.blitz_pile for player in sitting), default=BLITZ_PILE_SIZE)
        if pile:
            left = pile.left_of(size)
            if (lull or pile.empty_odds > 2) and logit(float(left[0]), 1e-6) + LULL_LOGIT * lull > BLITZ_LOGIT:
                return pile.last_taken_at, 0
            fewest.append(int(np.searchsorted(left.cumsum(), 0.02)))
    return None, min(fewest, default=0)


def _rows_cleared_at(centre: Centre) -> float:
    lasts = {pile.spot: tops[-1] for pile, tops in centre.others.items() if pile.lasted and tops[-1].is_face}
    gone = [top.last for spot, top in lasts.items() if top.bared and row_at(centre.rows, spot.at)]
    times = sorted(time for time in gone if time > centre.last_play)
    # The first may be a Blitz Pile that ran out.
    triples = zip(times, times[1:], times[2:], strict=False)
    return next((second - 0.1 for first, second, third in triples if third < first + CLEARING_S), math.inf)


def _row_cards(centre: Centre, seats: Sequence[Seat], rises: Sequence[Rise], ended_at: float) -> list[RowCards | None]:
    faces: dict[Row | None, dict[Spot, list[Top]]] = defaultdict(dict)
    for pile, tops in centre.others.items():
        if seen := [top for top in tops if top.first < ended_at and top.is_face]:
            faces[row_at(centre.rows, pile.spot.at)].setdefault(pile.spot, []).extend(seen)
    lain = [{spot: tops for row in seat.rows for spot, tops in faces[row].items()} for seat in seats]
    return [follow_row(each, rises, centre.first_play - 1, ended_at) if each else None for each in lain]


def _decks_held(
    centre: Centre, seats: Sequence[Seat], backs: Sequence[tuple[Millimetres, Top]]
) -> tuple[Mapping[str, float], ...]:
    """By seat, from the backs in its own part of the table. A sorter has everyone's there, after the play."""
    in_play: dict[Seat, list[Top]] = defaultdict(list)
    besides: dict[Seat, list[Top]] = defaultdict(list)
    seat_of = {row: seat for seat in seats for row in seat.rows}
    turned = {top for pile in centre.likely for top in pile.tops}
    for at, top in backs if centre.first_play < math.inf else ():
        during = top.until > centre.first_play - DEAL_S and top.first < min(centre.last_play, centre.gathered_at)
        if row := row_at(centre.rows, at):
            (in_play if during else besides)[seat_of[row]].append(top)
        elif during and top not in turned and not (seat := min(seats, key=lambda s: math.dist(s.shoulder, at))).rows:
            in_play[seat].append(top)
    return tuple(Counter(backs_seen(in_play[seat])) + Counter(backs_seen(besides[seat], mixed=True)) for seat in seats)


def _turned_tens(centre: Centre, pairs: Sequence[tuple[Rise, int]], backs: Sequence[Mapping[str, float]]) -> Array:
    """(rises, seats) Logits from the back of a 10 that was turned over."""
    logits, piles = np.zeros((len(pairs), len(backs))), centre.likely
    for order, (rise, index) in enumerate(pairs):
        pile, top = piles[index], piles[index].tops[-1]
        if rise is pile.rises[-1] and not top.is_face and top not in pile.growth.strays:
            for seat, seen in enumerate(backs):
                chance = top.shown.card.backs.get(max(seen, key=seen.__getitem__), 0) if seen else 1 / len(backs)
                logits[order, seat] = math.log(chance + MISREAD_BACK)
    return logits
