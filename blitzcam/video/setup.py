"""What is said of a video beforehand, checked before any of it is read."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from blitzcam.decks import known_decks
from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.game.decks import candidate_decks, fitting_decks
from blitzcam.game.errors import RulesError
from blitzcam.game.names import name_key
from blitzcam.game.players import Player, check_players
from blitzcam.game.rules import LARGEST_BLITZ_PILE_CARDS, check_whole_number
from blitzcam.game.seating import check_typed, leftovers_by_player, possible_decks
from blitzcam.game.words import listed
from blitzcam.vision.rounds import seats as seating
from blitzcam.vision.rounds.phases import Mode
from blitzcam.vision.table import Table


@dataclass(frozen=True)
class Setup:
    """Names and decks are as they were typed. Raises DeckError or RulesError when it is made."""

    mode: Mode = "follow"
    players: Mapping[str, str | None] = field(default_factory=dict)
    seats: Mapping[str, str | float] = field(default_factory=dict)
    left: Mapping[str, int] = field(default_factory=dict)
    """In the first round."""
    blitz_piles: Mapping[str, int] = field(default_factory=dict)
    piles: Table | None = None
    """A photo of the first round's centre."""
    pile_total: int | None = None
    """Or what it is known to have held."""
    then_leftovers: bool = False
    known_decks: tuple[str, ...] = field(default_factory=known_decks)

    def __post_init__(self) -> None:
        check_typed(self.decks, {}, self.known_decks)
        if self.seats:
            check_players([Player(name) for name in self.seats], fewest=1)
        people = self.people
        for first, second in combinations(people, 2):
            if first.degrees is not None and second.degrees is not None and math.isclose(first.degrees, second.degrees):
                advice = "Give degrees, such as 70 and 110 for the left."
                raise RulesError(f"{first.name} and {second.name} have the same seat. {advice}")
        if people:
            check_players([Player(person.name) for person in people], fewest=1)
        self._check_blitz_piles()
        self._check_leftovers(people)

    @property
    def decks(self) -> dict[str, str]:
        return {name: deck for name, deck in self.players.items() if deck is not None}

    @property
    def possible_decks(self) -> tuple[str, ...] | None:
        """None for any."""
        everyone = len(self.decks) == len(self.people)
        return possible_decks(self.decks.values(), self.known_decks) if everyone else None

    @property
    def people(self) -> list[seating.KnownPlayer]:
        """Everyone who is named, with their deck if its name fits only one."""
        sides = {name_key(name): _degrees(name, side) for name, side in self.seats.items()}
        sizes = {name_key(name): size for name, size in self.blitz_piles.items()}
        named = set(map(name_key, self.players))
        people = []
        for name in (*self.players, *(name for name in self.seats if name_key(name) not in named)):
            decks = candidate_decks(self.decks[name], self.known_decks) if name in self.decks else ()
            size = sizes.get(name_key(name), BLITZ_PILE_SIZE)
            people.append(
                seating.KnownPlayer(name, decks[0] if len(decks) == 1 else None, sides.get(name_key(name)), size)
            )
        return people

    def _check_blitz_piles(self) -> None:
        named = [name_key(person.name) for person in self.people]
        for name, size in self.blitz_piles.items():
            if name_key(name) not in named:
                raise RulesError(f"A Blitz Pile's size is given for {name!r}, who is not among the players named.")
            check_whole_number(f"The size of {name}'s Blitz Pile", size, 1, LARGEST_BLITZ_PILE_CARDS)

    def _check_leftovers(self, people: Sequence[seating.KnownPlayer]) -> None:
        """Refuse those that are nobody's, or one player's twice, whichever decks turn up."""
        sizes = {name_key(person.name): person.blitz_pile for person in people}
        for name, cards in self.left.items():
            holders = (
                person.blitz_pile for person in people if person.deck and fitting_decks(str(name), [person.deck])
            )
            most = sizes.get(name_key(str(name))) or max(holders, default=BLITZ_PILE_SIZE)
            if type(cards) is not int or not 0 <= cards <= most:
                raise RulesError(f"{name!r} can have 0 to {most} Blitz cards left, not {cards!r}.")
        typed, certain = list(self.decks.values()), [Player(person.name, person.deck) for person in people]
        if not people:
            sides = {"watch": seating.SIDES, "count": (), "follow": seating.SIDES}[self.mode]
            typed = [name for name in self.left if self.mode != "watch" and name_key(str(name)) not in sides]
            fits = [candidate_decks(name, self.known_decks) for name in typed]
            certain = [Player(deck, deck) for deck in dict.fromkeys(decks[0] for decks in fits if len(decks) == 1)]
            certain += [Player(side) for side in sides]
        open_decks = [
            deck for name in typed if len(fits_ := fitting_decks(name, self.known_decks)) > 1 for deck in fits_
        ]
        leftovers_by_player(
            {
                name: cards
                for name, cards in self.left.items()
                if name_key(str(name)) in sizes or not fitting_decks(str(name), open_decks)
            },
            certain,
        )


def _degrees(name: str, side: str | float) -> float:
    text = name_key(str(side))
    try:
        degrees = seating.SIDES[text] if text in seating.SIDES else float(text.removesuffix("°"))
    except ValueError:
        degrees = math.nan
    if not math.isfinite(degrees):
        sides = listed([*seating.SIDES, "degrees clockwise from the bottom"], "or")
        raise RulesError(f"{name}'s seat is {sides}, not {side!r}.")
    return degrees % 360
