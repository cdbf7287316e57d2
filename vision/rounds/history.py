"""What has lain where: the tracker's events, kept by place and by pile."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from blitzcam.game.cards import COLOURS, DECK_SIZE, TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.growth import Growth, growth_of
from blitzcam.vision.rounds.tops import LEAST_BELIEF, Top
from blitzcam.vision.tracking.events import (
    CARD_WIDTH_MM,
    Covered,
    Emptied,
    Gap,
    Landed,
    Lifted,
    Millimetres,
    Reached,
    Showed,
)

SAME_SPOT_MM = 38.0
"""Cards whose middles are nearer than this lie on one another."""
FAN_MM = 65.0
"""The same along a fanned Post Pile."""
LASTING_S = 1.0
"""A card that is still for less may be in a hand."""
ILLEGIBLE_DOUBT = 0.5
FEWEST_LOOKS = 5
"""Where so many numerals or more are in this much doubt on average, their readings are no better than chance."""
MOST_KEPT = 600
"""Of one pile's or place's entries. A round has far fewer; this bounds the memory of a table that is left alone."""


@dataclass(eq=False)
class SeenPile:
    """The cards at one spot, from when it was bare until it is bare again."""

    spot: "PileSpot"
    tops: list[Top] = field(default_factory=list)
    places: list["PlaceHistory"] = field(default_factory=list)
    """Those that hold cards now."""
    emptied_at: float = math.inf

    @property
    def growth(self) -> Growth:
        return growth_of(self.tops)

    @property
    def lasted(self) -> bool:
        return self.seconds(math.inf) > LASTING_S

    def seconds(self, until: float) -> float:
        """For how long it is known to have lain there."""
        return min(self.tops[-1].last, until) - self.tops[0].first


@dataclass(eq=False)
class PileSpot:
    """A part of the table that piles come back to."""

    at: Millimetres
    degrees: float
    piles: list[SeenPile] = field(default_factory=list)

    def distance_to(self, shown: Showed) -> float:
        """A distance along the cards counts for less if they are parallel, as in a fan."""
        along, across = offsets(self.at, self.degrees, shown.at)
        fanned = turn_between(self.degrees, shown.degrees) < 15
        return math.hypot(along * (SAME_SPOT_MM / FAN_MM if fanned else 1), across)


@dataclass(eq=False)
class PlaceHistory:
    """One of the tracker's. Several can overlap in one pile."""

    number: int
    pile: SeenPile
    top: Top
    at: Millimetres
    first: float
    events: list[Showed | Landed | Lifted] = field(default_factory=list)
    """From its first back on."""
    decks: dict[str | None, float] = field(default_factory=lambda: defaultdict(float))
    """About how many backs of each have lain on top."""
    emptied: Emptied | None = None


class History:
    def __init__(self) -> None:
        self.spots: list[PileSpot] = []
        self.places: list[PlaceHistory] = []
        self.lying: dict[int, PlaceHistory] = {}
        self.gaps: list[Gap] = []
        self.view: tuple[Millimetres, ...] = ()
        self._doubts = [deque[float](maxlen=DECK_SIZE) for _ in COLOURS]
        """Of the latest numerals. Those on a dark colour are the first to go in poor light."""

    def add(self, event: Showed | Covered | Emptied | Landed | Lifted | Reached) -> None:
        place = self.lying.get(event.place)
        if isinstance(event, Showed):
            self._show(event, place)
        elif place is None:
            return
        elif isinstance(event, Covered):
            place.top.last = min(place.top.last, event.time)
        elif isinstance(event, Emptied):
            self.empty(place, event)
        elif isinstance(event, Reached):
            place.top.reached = place.top.reached or event
        else:
            place.events.append(event)

    def empty(self, place: PlaceHistory, event: Emptied) -> None:
        pile, place.emptied = place.pile, event
        self.lying.pop(place.number, None)
        pile.places.remove(place)
        if not pile.places:
            pile.emptied_at, pile.tops[-1].bared = event.time, True
            _end(pile.tops[-1], event.since, event.time)
        elif pile.tops[-1] is place.top and all(other.top is not place.top for other in pile.places):
            _end(place.top, event.since, event.time)
            below = pile.places[-1]
            below.top = Top(replace(below.top.shown, time=event.time, since=place.top.last), below.top.belief)
            pile.tops.append(below.top)

    def backs(self, since: float) -> tuple[tuple[Millimetres, Top], ...]:
        tops = ((spot.at, top) for spot in self.spots for pile in spot.piles for top in pile.tops)
        return tuple((at, top) for at, top in tops if top.until > since and not top.is_face)

    def faces_lying(self, since: float, now: float) -> int:
        """How many face-up piles were begun after `since`, and have stayed."""
        piles = (pile for spot in self.spots for pile in spot.piles if pile.places or pile.seconds(now) > 3 * LASTING_S)
        return sum(pile.tops[0].is_face and pile.tops[0].first > since for pile in piles)

    def forget(self, before: float) -> None:
        """The piles that were gone by then."""
        for spot in self.spots:
            spot.piles = [pile for pile in spot.piles if pile.emptied_at > before]
        self.spots = [spot for spot in self.spots if spot.piles]
        self.places = [place for place in self.places if not place.emptied or place.emptied.time > before]
        self.gaps = [gap for gap in self.gaps if gap.time > before]

    def move(self, affine: Array, places: Mapping[int, Millimetres]) -> None:
        """Into new coordinates, by a (3, 2) matrix for rows of (x, y, 1)."""

        def moved(at: Millimetres) -> Millimetres:
            x, y = (np.array([*at, 1]) @ affine).tolist()
            return x, y

        turn = math.degrees(math.atan2(affine[0, 1] - affine[1, 0], affine[0, 0] + affine[1, 1]))
        for spot in self.spots:
            spot.at, spot.degrees = moved(spot.at), (spot.degrees + turn) % 180
        for place in self.places:
            place.at = moved(place.at) if place.emptied else places.get(place.number) or moved(place.at)

    def _show(self, shown: Showed, place: PlaceHistory | None) -> None:
        belief = np.array([*self._faces_in(shown), sum(shown.card.backs.values())])
        if place and _has_parted(place, shown):
            self.empty(place, Emptied(shown.time, place.number, shown.since))
            place = None
        pile = place.pile if place else self._pile_under(shown)
        if pile.tops and pile.tops[-1].is_card_of(shown, belief, same_place=bool(place and place.top is pile.tops[-1])):
            pile.tops[-1].look_again(shown, belief)
        elif place and place.top is not pile.tops[-1] and place.top.is_card_of(shown, belief, same_place=True):
            return  # A lower card of a fan, which still peeps out.
        else:
            if pile.tops:
                _end(pile.tops[-1], shown.since, shown.time)
            floored = belief + LEAST_BELIEF / DECK_SIZE
            pile.tops.append(Top(shown, floored / floored.sum(), founded=not pile.tops))
        if place is None:
            place = self.lying[shown.place] = PlaceHistory(shown.place, pile, pile.tops[-1], shown.at, shown.time)
            self.places.append(place)
            pile.places.append(place)
        place.top, place.at = pile.tops[-1], shown.at
        if place.events or not place.top.is_face:
            place.events.append(shown)
        for deck, chance in shown.card.backs.items():
            place.decks[deck] += chance * max(shown.changed, 0.03)
        del pile.tops[:-MOST_KEPT], place.events[:-MOST_KEPT]

    def _faces_in(self, shown: Showed) -> Array:
        """Where few numerals can be made out, one that seems plain is mostly wrong too. Its colour still holds."""
        faces = np.reshape(shown.card.faces, (-1, TOP_NUMBER))
        doubts = self._doubts[int(faces.sum(axis=1).argmax())]
        if shown.changed > 0.5 and not shown.card.backs:
            doubts.append(1 - faces.sum(axis=0).max())
        illegible = min(sum(doubts) / max(len(doubts), FEWEST_LOOKS) / ILLEGIBLE_DOUBT, 1) ** 3
        return np.asarray((1 - illegible) * faces + illegible * faces.mean(axis=1, keepdims=True)).ravel()

    def _pile_under(self, shown: Showed) -> SeenPile:
        near = [spot for spot in self.spots if math.dist(spot.at, shown.at) < FAN_MM]
        near = [spot for spot in near if spot.distance_to(shown) < SAME_SPOT_MM]
        if not near:
            self.spots.append(spot := PileSpot(shown.at, shown.degrees))
        else:
            spot = min(near, key=lambda spot: (not spot.piles[-1].places, spot.distance_to(shown)))
        if not spot.piles or not spot.piles[-1].places:
            if not any(pile.lasted for pile in spot.piles):
                spot.at, spot.degrees = shown.at, shown.degrees
            spot.piles.append(SeenPile(spot))
        return spot.piles[-1]


def offsets(origin: Millimetres, degrees: float, at: Millimetres) -> tuple[float, float]:
    """Along and across the long axis of a card at `origin`."""
    x, y, radians = at[0] - origin[0], at[1] - origin[1], math.radians(degrees)
    return y * math.cos(radians) - x * math.sin(radians), x * math.cos(radians) + y * math.sin(radians)


def turn_between(first: float, second: float, period: float = 180) -> float:
    return abs((first - second + period / 2) % period - period / 2)


def _has_parted(place: PlaceHistory, shown: Showed) -> bool:
    """Two places that began as one pile, as when cards are dealt, may end up as two piles side by side."""
    others = [abs(offsets(shown.at, shown.degrees, other.at)[1]) for other in place.pile.places if other is not place]
    return min(others, default=0) > CARD_WIDTH_MM and place.pile.spot.distance_to(shown) > SAME_SPOT_MM


def _end(top: Top, last: float, until: float) -> None:
    top.last, top.until = max(top.first, min(top.last, last, until)), until
