"""A spot on the table, and the cards that have come to rest on it one after another."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from blitzcam.game.doubts import Point
from blitzcam.vision.geometry import Array, axes, project
from blitzcam.vision.live.imprints import Imprint
from blitzcam.vision.live.spotting import Glimpse
from blitzcam.vision.reader import Sighting

WHOLE_SHARE = 0.88
"""A card that shows this much has no finger on it."""

_SAME_LIKENESS, _SAME_PX = 0.6, 0.5
_INTACT_LIKENESS, _INTACT_PX = 0.9, 0.3
_LEAST_COMPARED = 0.1
_NUDGED_SLACK_PX = 3
_REMEMBERED = 4
"""How many of the top cards can be known again when those above are taken off."""
_MOST_CARDS = 120


@dataclass(eq=False)
class Laid:
    """One card at rest."""

    sighting: Sighting
    """The best view of it."""
    quad: Array
    imprint: Imprint | None
    first: float
    last: float
    """When it was first and last known to lie on top."""
    arrived: bool
    """False if it was there when the camera first looked."""
    views: int = 0
    nudged: bool = False
    """The camera has moved since the imprint was made."""
    numerals: Array = field(default_factory=lambda: np.zeros((2, 10)))
    """The log likelihood of each number, as it is and mirrored."""
    taken_off: float | None = None

    @property
    def corners(self) -> tuple[Point, ...]:
        return tuple((round(x), round(y)) for x, y in self.quad.tolist())

    @property
    def is_well_seen(self) -> bool:
        return self.sighting.shown > WHOLE_SHARE and self.views >= 2 and not self.nudged

    def is_intact(self, bgr: Array) -> bool:
        """Whether all that showed of it shows, unmoved."""
        if self.imprint is None:
            return False
        agreement = self.imprint.compare(bgr, slack_px=_NUDGED_SLACK_PX * self.nudged)
        return agreement.likeness > _INTACT_LIKENESS and agreement.shift_px < _INTACT_PX

    def is_glimpsed(self, glimpse: Glimpse, bgr: Array) -> bool:
        if self.imprint is None:
            return False
        agreement = self.imprint.compare(bgr, glimpse.imprint, _NUDGED_SLACK_PX * self.nudged)
        alike = agreement.likeness > _SAME_LIKENESS and agreement.shift_px < _SAME_PX
        return alike and agreement.share > _LEAST_COMPARED


@dataclass(eq=False)
class Place:
    xy: Array
    cards: list[Laid] = field(default_factory=list)
    """From the lowest up. Those that were taken off again are in `removed`."""
    removed: list[Laid] = field(default_factory=list)
    looked_at: float = 0.0
    bare_at: float | None = None
    """When it was found to hold no card any more."""

    @property
    def top(self) -> Laid:
        return self.cards[-1]

    def widths_from(self, xy: Array) -> float:
        """The distance on the table, which a tilted camera foreshortens."""
        return float(np.linalg.norm(np.linalg.lstsq(axes(self.top.quad), xy - self.xy, rcond=None)[0]))

    def move(self, shift: Array) -> None:
        self.xy = project(shift, self.xy)
        for card in self.cards:
            card.quad, card.nudged = project(shift, card.quad), True
            card.imprint = card.imprint and card.imprint.moved(shift)

    def known(self, glimpse: Glimpse, bgr: Array) -> Laid | None:
        return next((card for card in self.cards[: -_REMEMBERED - 1 : -1] if card.is_glimpsed(glimpse, bgr)), None)

    def lay(self, card: Laid) -> None:
        self.cards.append(card)
        self.xy = self.xy + (card.quad.mean(axis=0) - self.xy) / min(len(self.cards), 3)
        for buried in self.cards[-_REMEMBERED - 1 : -_REMEMBERED]:
            buried.imprint = None
        # Only a player's own pile, whose cards are turned again and again, gets this high.
        del self.cards[1:-_MOST_CARDS]

    def uncover(self, card: Laid, glimpse: Glimpse, time: float) -> None:
        """Take off the cards in whose places a lower one now shows."""
        while self.top is not card and self.top.imprint:
            weights = self.top.imprint.weights
            if (weights * self.top.imprint.overlap(glimpse.imprint)).sum() < 0.25 * weights.sum():
                return
            self.top.taken_off, self.top.imprint = time, None
            self.removed = [*self.removed[-_MOST_CARDS:], self.cards.pop()]


def add_view(card: Laid, glimpse: Glimpse, time: float, numerals: Callable[[Sighting], Array]) -> None:
    seen, best = glimpse.sighting, card.sighting
    card.last, card.views = time, card.views + 1
    if card.nudged or seen.shown > best.shown - 0.03:
        card.sighting = replace(seen, crop=seen.crop[:0])
        card.quad, card.imprint, card.nudged = seen.quad, glimpse.imprint, False
        if seen.is_face:
            # Frames of a card at rest share their errors, so their evidence is averaged rather than added.
            weight = 1 if card.views == 1 else 0.8 if seen.shown > best.shown + 0.1 else 0.45
            card.numerals = card.numerals * (1 - weight) + np.log(numerals(seen)) * weight
