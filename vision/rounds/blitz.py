"""How many cards a Blitz Pile has left, from the stories of its row and from how it was last seen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.game.cards import DECK_SIZE
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.history import PileSpot
from blitzcam.vision.rounds.probability import blurred, normalised, resized, successes
from blitzcam.vision.rounds.sightings import Sightings
from blitzcam.vision.rounds.stories import CARRYING_S, LOST, NOWHERE, RowState

MISLED = 0.005
"""The chance that the true story was lost, in a row whose faces are all plainly read. Doubtful faces add to it."""
MISLED_OUT_OF_SIGHT = 0.3
MISCOUNT = 0.4
"""The chance of each further card too few or too many, if it was."""
PLAINLY_THE_BLITZ_PILE = 0.75
STALLED = 0.03
"""The prior odds that a round ends with no empty Blitz Pile."""
DEAD_HEAT = 0.01

# The odds that a pile is empty, given how it was last seen.
_LAST_CARD_WENT = 300.0
_STILL_THERE = 0.001
_WENT_UNSEEN = 0.1
"""The chance that a last card which turned up nowhere was played all the same. Or else the pile was picked up."""


@dataclass(frozen=True)
class BlitzPile:
    taken: Array
    """The distribution of the number of cards that have left it."""
    empty_odds: float
    """From its look alone."""
    spot: PileSpot | None
    """None if it is out of sight, or can't be told from the other piles."""
    last_taken_at: float

    def left_of(self, size: int) -> Array:
        """The distribution of the cards left."""
        taken = resized(self.taken, DECK_SIZE + 1)
        left = taken[size::-1] + 1e-9
        left[0] = (left[0] + 0.3 * taken[size + 1 :].sum()) * self.empty_odds
        return normalised(left)


def count_blitz_pile(seen: Sightings, ends: Mapping[RowState, float], last_play: float) -> BlitzPile:
    """`ends` has the chance of each state that the row may have ended in."""
    spots, taken, went = defaultdict[int, float](float), np.zeros(DECK_SIZE + 2), 0.0
    for state, chance in ends.items():
        spots[state.blitz] += chance
    spot, share = max(spots.items(), key=lambda pair: pair[1])
    tops = [top for top, at in zip(seen.tops, seen.spot, strict=True) if at == spot != NOWHERE]
    gone = bool(tops) and tops[-1].last < seen.ended_at
    bare = gone and tops[-1].bared
    # It has seemed bare before, and wasn't.
    flickers = sum(top.founded and top.first > seen.began_at for top in tops[1:]) > 1
    for state, chance in ends.items():
        lies = bool(tops) and state.blitz == spot and bool(state.piles[spot])
        left_unseen = lies * gone * (_WENT_UNSEEN if bare and not flickers else LOST)
        count = min(state.taken, DECK_SIZE)
        taken[count : count + 2] += chance * (1 - left_unseen), chance * left_unseen
        went += chance * (left_unseen if lies else gone)
    misled = (MISLED if tops else MISLED_OUT_OF_SIGHT) + np.mean([1 - top.belief.max() for top in seen.tops]) / 2
    taken = (1 - misled) * resized(taken, len(miscounted := blurred(taken, MISCOUNT, MISCOUNT))) + misled * miscounted
    woods = (NOWHERE, *max(ends, key=ends.__getitem__).woods)
    last_taken_at = float(seen.first[~np.isin(seen.spot, woods)].max(initial=last_play))
    if not tops or share < PLAINLY_THE_BLITZ_PILE:
        return BlitzPile(taken, 1.0, None, last_taken_at)
    empty_odds = _STILL_THERE + went * (_LAST_CARD_WENT if bare and not flickers else 1)
    last_taken_at = float(np.clip(last_taken_at, tops[-1].last, tops[-1].last + CARRYING_S)) if gone else last_taken_at
    return BlitzPile(taken, empty_odds, seen.spots[spot], last_taken_at)


def at_the_end(lefts: Sequence[Array], someone_unseen: bool) -> list[Array]:
    """The distributions once the play is over, when just one pile is normally empty."""
    ended = []
    for index, left in enumerate(lefts):
        none, one = resized(successes(float(other[0]) for i, other in enumerate(lefts) if i != index), 2)
        weights = np.full(len(left), none * (0.5 if someone_unseen else STALLED) + one + (1 - none - one) * DEAD_HEAT)
        weights[0] = none + (1 - none) * DEAD_HEAT
        ended.append(normalised(left * weights))
    return ended
