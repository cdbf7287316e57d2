"""Reads the play of one round: the seats, each card's owner and the Blitz Piles."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.backs import by_their_backs, decks_held, turned_tens, with_the_tens
from blitzcam.vision.rounds.beam import search
from blitzcam.vision.rounds.blitz import BlitzPile, count_blitz_pile
from blitzcam.vision.rounds.centre import LANDING_S, Centre, Rise
from blitzcam.vision.rounds.history import PileSpot, turn_between
from blitzcam.vision.rounds.owners import allowing_for_empty_seats, arm_likelihoods, owners_of
from blitzcam.vision.rounds.probability import logit
from blitzcam.vision.rounds.rows import TableRow, row_at
from blitzcam.vision.rounds.seats import SAME_SEAT_DEGREES, FoundSeat, KnownPlayer, find_seats
from blitzcam.vision.rounds.sightings import Sightings
from blitzcam.vision.rounds.stories import RowState
from blitzcam.vision.rounds.tops import Top
from blitzcam.vision.tracking.events import Millimetres

LAST_MOVES_S = 1.5
"""After "Blitz!", the rows are read for this long. Then the players count and gather them."""
CLEARING_S = 4.0
"""Three of the rows' piles that vanish for good within this time are being cleared away."""
BLITZ_LOGIT = 4.0
"""Calling "Blitz!" early is worse than calling it late."""
LULL_LOGIT = 2.0
SAME_SEAT_LOGIT = 4.0
LOST_STORY = 0.01
"""The chance that the search has lost the true story of a play."""
LEAST_SEEN_SHARE = 0.35
"""Of a player's cards, seen to leave their row. With less, their Blitz Pile can't be counted."""


@dataclass(frozen=True)
class Played:
    """Sequences are by seat, or by rise where they say so."""

    seats: tuple[FoundSeat, ...]
    rises: tuple[Rise, ...]
    """Of the likely piles, in order of time."""
    piles: tuple[int, ...]
    """By rise: indices of the likely piles."""
    left_the_row: Array
    """By rise: how well some row's losing a card fits it, from 0 to 1."""
    owners: Array
    """(rises, seats)"""
    backs: tuple[Mapping[str, float], ...]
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
    # Gaps that nobody filled in the last seconds look like the first of the clearing.
    cleared_at = max(_rows_cleared_at(centre), -math.inf if blitz_at is None else blitz_at + LANDING_S)
    ended_at = min(over_at, cleared_at, centre.gathered_at, centre.until)
    rows, backs = _sightings(centre, seats, rises, ended_at), decks_held(centre, seats, backs_at)
    arms = arm_likelihoods(seats, rises, [piles[index].at for _, index in pairs])
    tens = turned_tens(centre, pairs)
    besides = np.log(arms) + by_their_backs(tens, backs, len(rises))
    left, by_rows = np.zeros((2, *arms.shape))
    for seat, row in rows.items():
        besides[:, seat] += np.log(row.not_seen_later)
        left[:, seat], by_rows[:, seat] = row.left_the_row, np.log(row.guesses)
    guessed = owners_of(rises, allowing_for_empty_seats(besides + by_rows, seats))
    counted = {}
    for seat, row in rows.items():
        by_rows[:, seat], counted[seat] = _decode(row, guessed[:, seat])
    owners = owners_of(rises, allowing_for_empty_seats(besides + by_rows, seats))
    countable = ((owners * left).sum(axis=0) + 0.5 > LEAST_SEEN_SHARE * owners.sum(axis=0)) & (not centre.joined_late)
    blitz_piles = tuple(counted.get(seat) if countable[seat] else None for seat in range(len(seats)))
    backs = tuple(with_the_tens(seen, tens, owners[:, seat], len(seats)) for seat, seen in enumerate(backs))
    return Played(tuple(seats), tuple(rises), tuple(i for _, i in pairs), left.max(axis=1), owners, backs, blitz_piles)


def _decode(row: Sightings, guessed: Array) -> tuple[Array, BlitzPile]:
    """By rise, its log likelihood as this row's. `guessed` has its chance of being so, before any search."""
    guessed = guessed.clip(1e-7, 1 - LOST_STORY**2)
    # In whole steps, so that a later card seldom changes an earlier step, and the search can go on where it was.
    log_odds = np.round(np.log(guessed / (1 - guessed) / row.guesses))
    steps = row.steps(np.exp(log_odds))
    ends, claims = search(RowState(), steps.values(), RowState.chance_of_its_layout)
    by_step = dict(zip(steps, claims, strict=True))
    odds = np.exp(log_odds) * row.guesses
    guessed = odds / (1 + odds)
    chances = np.array([by_step.get(len(row.tops) + index, chance) for index, chance in enumerate(guessed)])
    chances = (1 - LOST_STORY) * chances + LOST_STORY * guessed
    last = max((rise.by for rise, chance in zip(row.rises, chances, strict=True) if chance > 0.5), default=0.0)
    return np.log(chances / (1 - chances)) - log_odds, count_blitz_pile(row, ends, last)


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


def _sightings(
    centre: Centre, seats: Sequence[FoundSeat], rises: Sequence[Rise], ended_at: float
) -> dict[int, Sightings]:
    faces: dict[TableRow | None, dict[PileSpot, list[Top]]] = defaultdict(dict)
    for pile, tops in centre.others.items():
        if seen := [top for top in tops if top.first < ended_at and top.is_face]:
            faces[row_at(centre.rows, pile.spot.at)].setdefault(pile.spot, []).extend(seen)
    began_at = min(centre.first_play - 1, ended_at)
    lain = [{spot: tops for row in seat.rows for spot, tops in faces[row].items()} for seat in seats]
    return {seat: Sightings(each, rises, began_at, ended_at) for seat, each in enumerate(lain) if each}
