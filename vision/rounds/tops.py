"""One card on top of a pile, from all the looks at it."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from blitzcam.game.cards import DECK_SIZE
from blitzcam.vision.arrays import Array
from blitzcam.vision.tracking.events import WHOLE_VISIBILITY, Reached, Showed

BACK = DECK_SIZE
"""The index after the faces, in a belief."""
LEAST_BELIEF = 1e-3
"""No single look rules a card out."""
SAME_CARD_CHANGE = 0.65
"""A card that has changed less lies as it lay, and if it reads differently, one of the readings is wrong."""
MAY_HAVE_CHANGED = 0.3
"""For one that is partly hidden, whose numeral is then a poor witness too."""
PLAIN_CHANGE = 0.99
"""Below this, a picture that blurs may have changed by itself."""
NUDGED = 0.1
"""The share of the faces that have plainly changed and are the same card still, as counted in a dim film."""
RACE_S = (0.3, 2.5)
"""A card that lost a race lies on the winner's for between these times."""
MAY_AGREE = 0.1
"""Two readings that are of one face with this chance don't contradict each other."""


@dataclass(eq=False)
class Top:
    """A card for as long as it lay on top of a pile."""

    shown: Showed
    """The first look at it."""
    belief: Array
    """(41,) The faces, then a back."""
    founded: bool = False
    """The table was bare before it."""
    bared: bool = False
    """And after it."""
    looks: int = 1
    last: float = math.inf
    """When it was last seen, or infinity while it is in view."""
    until: float = math.inf
    """By when it was gone."""
    reached: Reached | None = None
    in_doubt: bool = False
    """It may have changed, and only a partial look, perhaps at the lower card's numeral, says that it is the same."""
    may_be_raced: bool = False
    """It soon changed for its like. So the first look may have been at a card that lost a race, and was taken back."""
    read_as: set[int] = field(default_factory=set)
    """What each look alone took it for, as an index of the belief."""

    def __post_init__(self) -> None:
        self.read_as.add(int(self.belief.argmax()))

    @cached_property
    def first(self) -> float:
        return self.shown.time

    @cached_property
    def is_face(self) -> bool:
        return bool(self.belief[BACK] < 0.5)

    def is_card_of(self, shown: Showed, belief: Array, *, same_place: bool) -> bool:
        """Whether a new look is more likely at this card than at another. All the backs of a deck are one."""
        if self.is_face != (belief[BACK] < 0.5):
            return False
        if not self.is_face:
            return sum(chance * shown.card.backs.get(deck, 0) for deck, chance in self.shown.card.backs.items()) > 0.3
        agree = float(self.belief @ belief)
        if not same_place:
            return agree > MAY_AGREE
        if shown.changed < PLAIN_CHANGE and not self.in_doubt:
            return shown.changed < SAME_CARD_CHANGE or agree > MAY_AGREE**2
        # In a blurred picture the next card reads much like the last, so a doubtful match leaves that to the rules.
        moved = shown.changed > PLAIN_CHANGE and shown.visibility > WHOLE_VISIBILITY
        return agree > (1 - NUDGED if moved else MAY_AGREE)

    def look_again(self, shown: Showed, belief: Array) -> None:
        """Looks aren't independent, so n of them weigh as the root of n."""
        self.in_doubt = shown.visibility < WHOLE_VISIBILITY and (self.in_doubt or shown.changed > MAY_HAVE_CHANGED)
        logs = np.log(self.belief + 1e-12) * math.sqrt(self.looks) + np.log(belief + LEAST_BELIEF)
        self.looks += 1
        self.may_be_raced |= shown.changed > PLAIN_CHANGE and RACE_S[0] < shown.since - self.first < RACE_S[1]
        fused = np.exp((logs - logs.max()) / math.sqrt(self.looks))
        self.belief, self.last = fused / fused.sum(), math.inf
        self.read_as.add(int(belief.argmax()))
