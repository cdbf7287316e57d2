"""Who is at the table."""

from collections.abc import Sequence
from dataclasses import dataclass

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.game.decks import fitting_decks
from blitzcam.game.errors import RulesError
from blitzcam.game.names import name_fault, name_key
from blitzcam.game.rules import LARGEST_BLITZ_PILE_CARDS, LARGEST_HEAD_START_POINTS, check_whole_number
from blitzcam.game.words import listed

FEWEST_PLAYERS = 2
MOST_PLAYERS = 12
"""The three packs have four decks each."""


@dataclass(frozen=True)
class Player:
    name: str
    deck: str | None = None
    """None for someone whose scores are only ever typed."""
    head_start: int = 0
    """The points that they begin the game with."""
    blitz_pile: int = BLITZ_PILE_SIZE
    """The cards that their Blitz Pile is dealt with."""
    team: str | None = None
    never_negative: bool = False
    """Whether a round that would cost them points counts as 0."""

    def __post_init__(self) -> None:
        if fault := name_fault(self.name):
            raise RulesError(f"A player's name {fault}.")
        if self.deck is not None and (fault := name_fault(self.deck)):
            raise RulesError(f"The name of {self.name}'s deck {fault}.")
        if self.team is not None and (fault := name_fault(self.team)):
            raise RulesError(f"The name of {self.name}'s team {fault}.")
        most = LARGEST_HEAD_START_POINTS
        check_whole_number(f"{self.name}'s head start", self.head_start, -most, most)
        check_whole_number(f"The size of {self.name}'s Blitz Pile", self.blitz_pile, 1, LARGEST_BLITZ_PILE_CARDS)


def check_players(players: Sequence[Player], fewest: int = FEWEST_PLAYERS) -> None:
    """Raise RulesError unless they can share a table: not too few or too many, and no name or deck twice."""
    if not fewest <= len(players) <= MOST_PLAYERS:
        raise RulesError(f"A game has {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {len(players)}.")
    for index, player in enumerate(players):
        for other in players[:index]:
            if name_key(player.name) == name_key(other.name):
                raise RulesError(f"Two players are called {player.name}. Give each a different name.")
            if player.deck and other.deck and name_key(player.deck) == name_key(other.deck):
                raise RulesError(f"{other.name} and {player.name} can't both have the deck {player.deck}.")


def player_called(typed: str, players: Sequence[Player]) -> Player:
    """The player of that name, or else the only one whose deck it fits."""
    if fault := name_fault(typed):
        raise RulesError(f"A player's name {fault}.")
    for player in players:
        if name_key(player.name) == name_key(typed):
            return player
    decks = fitting_decks(typed, [player.deck for player in players if player.deck])
    owners = [player for player in players if player.deck in decks]
    if len(owners) == 1:
        return owners[0]
    if owners:
        raise RulesError(f"{typed!r} could be {listed((owner.name for owner in owners), 'or')}. Give the full name.")
    company = f"The players are {listed(player.name for player in players)}." if players else "No deck was found."
    raise RulesError(f"No player is called {typed!r}. {company}")
