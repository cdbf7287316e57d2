"""Each player's own piles on the table, and how they are dealt."""

from dataclasses import dataclass

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.video.simulation.table import Pile, Tabletop, across, ahead
from blitzcam.game import moves
from blitzcam.game.moves import BLITZ, FACES, STOCK, WOOD, Face, Place

_CROOKED_MM = 14
_CROOKED_DEGREES = 13


@dataclass
class OwnPiles:
    posts: list[Pile]
    blitz: Pile
    wood: Pile
    stock: Pile
    thinks_s: float
    """The mean pause before a move."""
    builds: float
    """The chance of seeing a move onto a Post Pile."""

    @property
    def piles(self) -> list[Pile]:
        return [*self.posts, self.blitz, self.wood, self.stock]

    @property
    def state(self) -> moves.Row:
        return moves.Row(_faces(self.blitz), tuple(map(_faces, self.posts)), _faces(self.stock), _faces(self.wood))

    def at(self, place: Place) -> Pile:
        if place.kind == "post":
            return self.posts[place.pile]
        return {BLITZ: self.blitz, WOOD: self.wood, STOCK: self.stock}[place]


def set_out(table: Tabletop, seat: int) -> OwnPiles:
    """The empty piles of a seat."""
    rng, who = table.rng, table.seats[seat]
    degrees = across(who)
    *posts, blitz, wood = (table.pile(at, degrees + rng.gauss(0, 3), face_up=True) for at in who.row)
    for pile in (*posts, blitz, wood) if table.does("crooked") else ():
        pile.at, pile.scatter_mm = ahead(who, pile.at, rng.gauss(0, _CROOKED_MM)), 3.5
        pile.degrees += rng.gauss(0, _CROOKED_DEGREES)
    wood.scatter_mm = rng.uniform(2, 6)
    fan = ahead(who, (0, 0), -rng.choice([0, 0, 14, 20]))
    for post in posts:
        post.fan_mm = fan
    stock = table.packet(seat)
    if who.holds_blitz:
        blitz, stock = table.packet(seat, face_up=True), table.pile(blitz.at, degrees, face_up=False)
    return OwnPiles(posts, blitz, wood, stock, rng.uniform(0.15, 0.45), rng.uniform(0.5, 1))


def lay_row(table: Tabletop, seat: int, row: OwnPiles, deck: list[PlayingCard]) -> None:
    size = table.seats[seat].blitz_pile
    table.lay(deck[:size], row.blitz)
    for index, post in enumerate(row.posts):
        table.lay([deck[size + index]], post)
    table.lay(deck[size + len(row.posts) :], row.stock)


def deal_row(table: Tabletop, seat: int, row: OwnPiles, deck: Pile) -> None:
    """The Blitz Pile is counted out face down and turned, counted out face up, or counted in the hand."""
    rng, who = table.rng, table.seats[seat]
    table.pause(seat, rng.uniform(0, 1.5))
    manner = rng.choice(["down", "up", "hand"])
    posts_first = rng.random() < 0.5
    for post in row.posts if posts_first else ():
        table.move(seat, "deal", deck, post)
    counted = table.pile(who.row[-2], row.blitz.degrees, face_up=manner != "down" and not who.holds_blitz)
    counted = row.blitz if counted.face_up else counted
    for cards in [who.blitz_pile] if manner == "hand" else [1] * who.blitz_pile:
        table.move(seat, "deal", deck, counted, cards)
    for post in () if posts_first else row.posts:
        table.move(seat, "deal", deck, post)
    if who.holds_blitz:
        aside = table.pile(who.row[-1], row.blitz.degrees, face_up=False)
        table.move(seat, "deal", deck, aside, len(deck.cards))
        table.move(seat, "deal", counted, row.blitz, who.blitz_pile)
        table.move(seat, "deal", aside, row.stock, len(aside.cards))
        return
    if counted is not row.blitz:
        table.move(seat, "deal", counted, row.blitz, who.blitz_pile)
    row.stock = deck


def shuffled(table: Tabletop, seat: int) -> list[PlayingCard]:
    cards = [PlayingCard(table.seats[seat].deck, *face) for face in FACES]
    table.rng.shuffle(cards)
    return cards


def _faces(pile: Pile) -> tuple[Face, ...]:
    return tuple(Face(card.colour, card.number) for card in pile.cards)
