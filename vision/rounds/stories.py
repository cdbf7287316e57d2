"""What may have happened in one player's row: its state, and the moves that explain each thing seen.

A likelihood is against that of a card turned up at random, so two plain readings of one card give 40.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from blitzcam.game.moves import Face
from blitzcam.vision.arrays import Array

CARRYING_S = 0.8
"""A card that turns up this long after it had gone fits half as well as one that turns up at once."""

LOST = 0.02
"""The chance that a card leaves the Blitz Pile or a Post Pile, and isn't seen to arrive anywhere."""
ILLEGAL = 0.01
"""That a move is against the rules, or seems so."""
READ_AGAIN = 0.3
"""That what seems a new top is a card of that pile, read again."""
BUILT = 0.3
"""That a card which fits on a Post Pile is put there."""
OUT_OF_SIGHT = 0.15
"""That the Blitz Pile or the Wood Pile never shows, as when it is held in a hand."""
ODD_SPOT = 0.03
"""That a pile lies at a second spot, shows only once the play has begun, or is missing from the row."""
TURNED_EARLY = 0.15
"""That a pile which was there before the first play is the Wood Pile."""
TAKEN_BACK = 0.03
"""That a card which has left the Blitz Pile is put back, as after a lost race."""
SEEMED_BARE = 0.1
"""That the Blitz Pile seems to have run out between two tops."""
FILLED_UNSEEN = 0.4
"""That a Post Pile's gap is filled before it is seen bare."""
DEALT_UNSEEN = 0.3
"""That a card of a Blitz Pile wasn't read as the pile was counted out face up."""
FIRST_CARD_STAYS_S = 15.0
"""A Post Pile that first shows much sooner than this in the play mostly shows the card that was dealt."""
FORGOTTEN_S = 30.0
"""A card that has been away for longer is no longer followed."""
FEWEST_POSTS = 3
NOWHERE = -1
"""The spot of a pile that is out of sight."""
_UNLIKE = 0.01
"""Two readings with less likelihood are of different cards. Leaving them out only saves time."""

_Seconds = TypeVar("_Seconds", float, Array)


class SightedCard(NamedTuple):
    """A card is known by its last sighting, so that a doubtful reading needn't be settled."""

    sighting: int
    face: Face
    """The likeliest."""


Cards = tuple[SightedCard, ...]
"""The lowest first."""


class Carried(NamedTuple):
    """Cards that had left their pile by some time. They cost `LOST` until they turn up."""

    cards: Cards
    by: float
    from_blitz: bool


class RowState(NamedTuple):
    """Spots are numbered as they first show. Any that isn't the Blitz Pile or the Wood Pile is a Post Pile."""

    blitz: int = NOWHERE
    woods: tuple[int, ...] = ()
    piles: tuple[Cards, ...] = ()
    """By spot, as far as they are known. Nothing is kept of the Wood Pile."""
    carried: tuple[Carried, ...] = ()
    taken: int = 0
    """The cards that have left the Blitz Pile."""

    def holding(self, spot: int, cards: Cards) -> "RowState":
        return RowState(self.blitz, self.woods, (*self.piles[:spot], cards, *self.piles[spot + 1 :]), *self[3:])

    def carrying(self, cards: Cards, by: float, spot: int) -> "RowState":
        carried = (*self.carried, Carried(cards, by, spot == self.blitz))
        return RowState(self.blitz, self.woods, self.piles, carried, self.taken + len(cards) * (spot == self.blitz))

    def with_one_taken(self) -> "RowState":
        return RowState(*self[:4], self.taken + 1)

    def chance_of_its_layout(self) -> float:
        posts = len(self.piles) - len(self.woods) - (self.blitz != NOWHERE)
        return OUT_OF_SIGHT ** ((self.blitz == NOWHERE) + (not self.woods)) * ODD_SPOT ** max(FEWEST_POSTS - posts, 0)


Way = tuple[RowState, float, bool]
"""A state, its likelihood, and whether the step took a card from the row to the centre."""


class Arrival(NamedTuple):
    """A card turned up between two times. Tuples by spot end with an entry for `NOWHERE`."""

    since: float
    by: float
    like: tuple[float, ...]
    """By earlier sighting: the likelihood that it is that card."""
    from_elsewhere: float
    hidden: tuple[float, ...]
    """By spot: the chance that its last top was free to go just then."""
    from_wood: tuple[float, ...]
    """By spot: the likelihood that it came from there, if that is the Wood Pile."""
    from_blitz: tuple[float, ...]
    """The same for a Blitz Pile, on which it wasn't seen."""

    def sources(self, state: RowState, *, whole: bool) -> Iterator[tuple[RowState, float, Cards, bool]]:
        """The row without it, the likelihood, the cards that came along under it, and whether it was a Blitz card."""
        for spot, cards in enumerate(state.piles):
            if cards and (like := self.like[cards[-1].sighting] * self.hidden[spot]) > _UNLIKE:
                if spot == state.blitz:
                    yield state.holding(spot, cards[:-1]).with_one_taken(), like, (), True
                else:
                    yield state.holding(spot, () if whole else cards[:-1]), like, cards[:-1], False
        for index, (cards, by, is_blitz) in enumerate(state.carried):
            if (like := self.like[cards[-1].sighting]) > _UNLIKE:
                kept = () if whole or len(cards) == 1 else (Carried(cards[:-1], by, is_blitz),)
                rest = state._replace(carried=state.carried[:index] + kept + state.carried[index + 1 :])
                # One that is long overdue did arrive somewhere unseen.
                timely = max(timeliness(max(self.since - by, 0.0)), LOST)
                yield rest, like * timely / (1 if kept else LOST), cards[:-1], is_blitz
        yield state.with_one_taken(), self.from_blitz[state.blitz], (), True
        from_wood = max(self.from_wood[spot] for spot in state.woods or (NOWHERE,))
        yield state, from_wood + self.from_elsewhere, (), False


class CentrePlay(NamedTuple):
    """A card joined a Dutch Pile."""

    arrival: Arrival
    odds: float
    """That it is this player's, by all but their own row."""

    def after(self, state: RowState) -> Iterator[Way]:
        yield state, 1.0, False
        for rest, likelihood, _, _ in self.arrival.sources(state, whole=False):
            yield rest, likelihood * self.odds, True


class Sighting(NamedTuple):
    """A spot of the row showed a new top."""

    arrival: Arrival
    card: SightedCard
    spot: int
    played_s: float
    """For how long the play had gone on. It is 0 for a card that lay there before."""
    was_bare: bool
    unknown: float
    """The chance that the card hasn't been seen in the play before."""
    turned: float
    """The likelihood, if this is the Wood Pile."""
    counted_out: float
    """The likelihood, if this is a Blitz Pile that is being counted out face up."""
    spurious: float
    """The likelihood that no such card lay there."""

    @property
    def may_be_dealt(self) -> bool:
        return not self.played_s

    def after(self, state: RowState) -> Iterator[Way]:
        if state.carried and self.arrival.since > state.carried[0].by + FORGOTTEN_S:
            state = state._replace(carried=state.carried[1:])
        if self.spot in state.woods:
            yield state, self.turned, False
            return
        new = self.spot == len(state.piles)
        ways = self._at_a_new_spot if new else self._on_the_blitz_pile if self.spot == state.blitz else self._on_a_post
        for after, likelihood in ways(state):
            yield after, likelihood, False

    def _at_a_new_spot(self, state: RowState) -> Iterator[tuple[RowState, float]]:
        spot, dealt = self.spot, 1.0 if self.may_be_dealt else ODD_SPOT
        bare, laid = state.holding(spot, ()), state.holding(spot, (self.card,))
        turned = TURNED_EARLY if self.may_be_dealt else 1.0
        yield bare._replace(woods=(*state.woods, spot)), ODD_SPOT if state.woods else turned
        yield laid, dealt
        if state.blitz == NOWHERE:
            yield laid._replace(blitz=spot), dealt
        elif self.arrival.hidden[state.blitz] == 1:
            moved = bare.holding(spot, state.piles[state.blitz]).holding(state.blitz, ())._replace(blitz=spot)
            yield from ((after, likelihood * ODD_SPOT) for after, likelihood in self._on_the_blitz_pile(moved))
        if replaced := ODD_SPOT * min(self.played_s / FIRST_CARD_STAYS_S, 1) ** 2:
            yield from ((after, likelihood * replaced) for after, likelihood in self._laid_on_a_post(bare))

    def _on_the_blitz_pile(self, state: RowState) -> Iterator[tuple[RowState, float]]:
        spot, cards = self.spot, state.piles[self.spot]
        yield from self._read_again(state)
        shown = state.holding(spot, (*cards[:-1], self.card))
        likelihood = self.unknown * (SEEMED_BARE if self.was_bare else 1) * (DEALT_UNSEEN if cards[:-1] else 1)
        if self.may_be_dealt and not state.taken:
            yield state.holding(spot, (*cards, self.card)), self.counted_out
        yield (shown.carrying(cards[-1:], self.arrival.by, spot), likelihood * LOST) if cards else (shown, likelihood)
        for index, (taken, _, from_blitz) in enumerate(state.carried):
            if from_blitz and (like := self.arrival.like[taken[-1].sighting]) > _UNLIKE:
                rest = state._replace(carried=state.carried[:index] + state.carried[index + 1 :], taken=state.taken - 1)
                yield rest.holding(spot, (*cards, self.card)), like * TAKEN_BACK / LOST

    def _on_a_post(self, state: RowState) -> Iterator[tuple[RowState, float]]:
        yield from self._read_again(state)
        yield from self._laid_on_a_post(state)

    def _read_again(self, state: RowState) -> Iterator[tuple[RowState, float]]:
        cards = state.piles[self.spot]
        likes = [self.arrival.like[card.sighting] for card in cards]
        # In a fan the lower cards peep out.
        yield state, self.spurious + LOST * READ_AGAIN * sum(likes[:-1])
        for depth, like in enumerate(likes):
            if like > _UNLIKE:
                shown, above = state.holding(self.spot, (*cards[:depth], self.card)), cards[depth + 1 :]
                if above:
                    yield shown.carrying(above, self.arrival.by, self.spot), like * LOST
                else:
                    yield shown, like * READ_AGAIN

    def _laid_on_a_post(self, state: RowState) -> Iterator[tuple[RowState, float]]:
        spot, below = self.spot, state.piles[self.spot]
        for rest, likelihood, along, is_blitz in self.arrival.sources(state.holding(spot, ()), whole=True):
            cards = (*along, self.card)
            # Only a Blitz card fills a gap.
            filled, fills = rest.holding(spot, cards), likelihood * (1 if is_blitz else ILLEGAL)
            fills *= 1 if self.was_bare else FILLED_UNSEEN
            if below:
                builds = BUILT if cards[0].face.builds_on(below[-1].face) else ILLEGAL
                yield rest.holding(spot, below + cards), likelihood * builds
                yield filled.carrying(below, self.arrival.by, spot), fills * LOST
            else:
                yield filled, fills


def timeliness(seconds: _Seconds) -> _Seconds:
    """How well a card's arriving fits its having gone at least this long before. People dawdle, so it falls slowly."""
    late = seconds / CARRYING_S
    return 1 / (1 + late * late * late)
