"""Where every card lies during a round, and the moves that the rules allow from there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, TypeVar

from blitzcam.game.cards import COLOURS, TOP_NUMBER, Colour

Game = Literal["dutch-blitz", "ligretto"]

WOOD_STEP = 3
"""The cards that are turned at a time."""

_BOYS = frozenset({"red", "blue"})
_Item = TypeVar("_Item")


class Face(NamedTuple):
    colour: Colour
    number: int

    def builds_on(self, below: "Face") -> bool:
        """On a Post Pile: downwards, boy on girl and girl on boy."""
        return self.number == below.number - 1 and (self.colour in _BOYS) != (below.colour in _BOYS)


FACES = tuple(Face(colour, number) for colour in COLOURS for number in range(1, TOP_NUMBER + 1))
"""One deck."""

Faces = tuple[Face, ...]
"""The lowest first."""


class Place(NamedTuple):
    """The `stock` is the face-down rest of a deck. A `dutch` index past the last pile starts a new one."""

    kind: Literal["blitz", "post", "wood", "stock", "dutch"]
    pile: int = 0


BLITZ, WOOD, STOCK = Place("blitz"), Place("wood"), Place("stock")


class Move(NamedTuple):
    """The top cards of one of a seat's own piles go elsewhere."""

    seat: int
    source: Place
    target: Place
    cards: int = 1


@dataclass(frozen=True)
class Row:
    """One player's own cards."""

    blitz: Faces
    posts: tuple[Faces, ...]
    stock: Faces
    wood: Faces = ()

    def at(self, place: Place) -> Faces:
        if place.kind == "post":
            return self.posts[place.pile]
        return {BLITZ: self.blitz, WOOD: self.wood, STOCK: self.stock}[place]

    def holding(self, place: Place, cards: Faces) -> "Row":
        piles = {BLITZ: self.blitz, WOOD: self.wood, STOCK: self.stock, place: cards}
        posts = _with(self.posts, place.pile, cards) if place.kind == "post" else self.posts
        return Row(piles[BLITZ], posts, piles[STOCK], piles[WOOD])


class CentrePile(NamedTuple):
    colour: Colour
    owners: tuple[int, ...]
    """The seat of each card, from the 1 up."""

    @property
    def wanted(self) -> Face:
        return Face(self.colour, len(self.owners) + 1)


@dataclass(frozen=True)
class TableState:
    rows: tuple[Row, ...]
    """By seat."""
    centre: tuple[CentrePile, ...] = ()
    game: Game = "dutch-blitz"

    @property
    def is_over(self) -> bool:
        return not all(row.blitz for row in self.rows)

    def centre_cards(self, seat: int) -> int:
        return sum(pile.owners.count(seat) for pile in self.centre)

    def legal_moves(self, seat: int) -> list[Move]:
        """There are no turns, so every seat may move at any time until "Blitz!"."""
        if self.is_over:
            return []
        return [*self._to_the_centre(seat), *self._to_post_piles(seat), *self._through_the_stock(seat)]

    def after(self, move: Move) -> Self:
        """Legal or not, since families misplay. A card on a Dutch Pile counts as the one that was wanted there."""
        row, (_, source, target, count) = self.rows[move.seat], move
        taken, centre = row.at(source)[-count:], self.centre
        row = row.holding(source, row.at(source)[:-count])
        if target.kind == "dutch":
            pile = centre[target.pile] if target.pile < len(centre) else CentrePile(taken[0].colour, ())
            centre = _with(centre, target.pile, CentrePile(pile.colour, (*pile.owners, move.seat)))
        elif source == target == STOCK:
            row = row.holding(STOCK, taken + row.stock)
        else:
            # What comes from the stock or goes to it is turned over as a packet.
            row = row.holding(target, row.at(target) + (taken[::-1] if STOCK in (source, target) else taken))
        return replace(self, rows=_with(self.rows, move.seat, row), centre=centre)

    def _face_up(self, seat: int) -> list[tuple[Place, Faces]]:
        row = self.rows[seat]
        posts = ((Place("post", index), post) for index, post in enumerate(row.posts))
        return [(place, cards) for place, cards in ((BLITZ, row.blitz), *posts, (WOOD, row.wood)) if cards]

    def _to_the_centre(self, seat: int) -> Iterator[Move]:
        wanted = [pile.wanted for pile in self.centre]
        for source, (*_, top) in self._face_up(seat):
            piles = [len(wanted)] if top.number == 1 else [i for i, face in enumerate(wanted) if face == top]
            yield from (Move(seat, source, Place("dutch", pile)) for pile in piles)

    def _to_post_piles(self, seat: int) -> Iterator[Move]:
        """Only a Blitz card fills an empty place. In Ligretto nothing is built on the row."""
        posts = self.rows[seat].posts
        yield from (Move(seat, BLITZ, Place("post", index)) for index, post in enumerate(posts) if not post)
        for source, cards in self._face_up(seat) if self.game == "dutch-blitz" else ():
            for count in range(1, len(cards) + 1) if source.kind == "post" else (1,):
                for index, post in enumerate(posts):
                    if post and cards[-count].builds_on(post[-1]):
                        yield Move(seat, source, Place("post", index), count)

    def _through_the_stock(self, seat: int) -> Iterator[Move]:
        """Before a pass begins, its top card may go to the bottom, as players agree to when nobody can play."""
        row = self.rows[seat]
        if row.stock:
            yield Move(seat, STOCK, WOOD, min(WOOD_STEP, len(row.stock)))
            yield from [Move(seat, STOCK, STOCK)] * (not row.wood)
        elif row.wood:
            yield Move(seat, WOOD, STOCK, len(row.wood))


def post_piles(game: Game, players: int) -> int:
    return 5 if players == 2 else 4 if players == 3 and game == "ligretto" else 3


def _with(items: tuple[_Item, ...], index: int, item: _Item) -> tuple[_Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
