"""Backs that belong to no player are noticed, and learned once the players have said whose they are."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

from blitzcam.service.camera.scenes import DesignQuestion, Moment, Shares
from blitzcam.service.decks import learn_deck
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.saved import Member
from blitzcam.vision.classification import teaching
from blitzcam.vision.table import Card
from blitzcam.vision.tracking.still import Still

FEWEST_ALIKE = 3
"""Fewer must lie at one place in two stills, as a stock does. One back may just be misread."""
SAME_PLACE_SHARE = 0.03
"""Of the picture."""


class Designs:
    def __init__(self, database: Database, game: str) -> None:
        self._database, self._game = database, game
        self._still: Still | None = None
        """The last that had backs of nobody's."""
        self._asked_at: Shares | None = None
        self._seen_decks: set[str | None] = set()
        self._is_declined = False
        self._learned: dict[str, str] = {}
        """By player, the decks that become theirs once every round that was played has been saved."""

    def see(self, still: Still) -> None:
        self._seen_decks |= {card.deck for card in still.table.cards if card.deck}
        if not (strangers := _strangers(still)):
            return
        before = list(_strangers(self._still)) if self._still else []
        lasting = (at for at in strangers if any(dist(at, old) < SAME_PLACE_SHARE for old in before))
        alike = (at for at in strangers if len(_like(still, at)) >= FEWEST_ALIKE)
        self._still, self._asked_at = still, next(lasting, None) or next(alike, None)

    def question(self, members: Sequence[Member], film: str) -> DesignQuestion | None:
        """Once everybody's own backs have shown, any others are a spare deck."""
        players = tuple(member.id for member in members if member.deck not in self._seen_decks)
        if self._is_declined or self._learned or not (players and self._still and self._asked_at):
            return None
        return DesignQuestion(players=players, moment=Moment(film=film, time=self._still.frame.time, at=self._asked_at))

    def decline(self) -> None:
        self._is_declined = True

    def learn(self, at: Shares, player: str, name: str) -> None:
        """`name` is for a design that turns out to be new. Raises a BlitzcamError if the backs teach nothing."""
        still, self._asked_at = self._still, None
        if still and (backs := [(card.at, card.corners) for card in _like(still, at)]):
            taught = learn_deck(
                self._database, name, lambda deck: teaching.teach_from_round(deck, still.frame.picture(), backs)
            )
            self._learned = {other: deck for other, deck in self._learned.items() if deck != taught.name}
            self._learned[player] = taught.name
            self._seen_decks.add(taught.name)

    def give_out(self) -> None:
        """A deck that somebody else has been given meanwhile stays theirs."""
        if not self._learned:
            return
        with self._database.writing() as db:
            game = store.load_game(db, self._game)
            taken = {member.deck for member in game.members}
            decks = {player: deck for player, deck in self._learned.items() if deck not in taken}
            members = [replace(member, deck=decks.get(member.id, member.deck)) for member in game.members]
            store.change_setup(db, game, members, game.target, game.rules)
            drafts.reseat(db, store.load_game(db, self._game))
        self._learned, self._still, self._asked_at = {}, None, None


def _strangers(still: Still) -> dict[Shares, int]:
    """The indices of the backs of no deck in the game, by their places."""
    cards, (width, height) = still.table.cards, still.frame.size
    return {
        (round(card.at[0] / width, 3), round(card.at[1] / height, 3)): index
        for index, card in enumerate(cards)
        if card.side == "back" and not card.deck
    }


def _like(still: Still, at: Shares) -> list[Card]:
    """The back of nobody's that lies there, and the others of its design."""
    strangers = _strangers(still)
    nearest = min(strangers, key=lambda place: dist(place, at))
    if dist(nearest, at) > SAME_PLACE_SHARE:
        return []
    index = strangers[nearest]
    group = next((group for group in still.table.unknown_decks if index in group), (index,))
    return [still.table.cards[each] for each in group]
