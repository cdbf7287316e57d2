"""Backs that belong to no player are noticed, and learned once the players have said whose they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import dist
from sqlite3 import Connection

from blitzcam.game.showing import Shares
from blitzcam.service.camera.scenes import DesignQuestion, FilmMoment
from blitzcam.service.decks import learn_deck
from blitzcam.service.storage import drafts, store
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.saved import Member
from blitzcam.vision import pipeline
from blitzcam.vision.classification import teaching
from blitzcam.vision.rounds.results import FollowedRound
from blitzcam.vision.table import UNKNOWN_DECK, Card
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
        self._asked: tuple[Still, Shares] | None = None
        self._seen_decks: set[str | None] = set()
        self._idle_decks: set[str | None] = set()
        """Those with no card in a sorting that had backs of nobody's. They may lie in view, put aside."""
        self._is_declined = False
        self._learned: dict[str, str] = {}
        """By player, the decks that become theirs once every round that was played has been saved."""

    def see(self, still: Still, members: Sequence[Member], may_ask: bool) -> None:
        self._seen_decks |= {card.deck for card in still.table.cards if card.deck}
        if may_ask and not (still.stacks or self._asked or self._is_declined) and self._without_a_deck(members):
            decks = [member.deck for member in members if member.deck]
            still = replace(still, table=pipeline.read_stocks(still.frame.picture(), decks or None))
        if not (strangers := _strangers(still)):
            return
        before, self._still = list(_strangers(self._still)) if self._still else [], still
        lasting = (at for at in strangers if any(dist(at, old) < SAME_PLACE_SHARE for old in before))
        alike = (at for at in strangers if len(_like(still, at)) >= FEWEST_ALIKE)
        if not self._asked and (at := next(lasting, None) or next(alike, None)):
            self._asked = still, at

    def note_end(self, followed: FollowedRound) -> None:
        """A player may take another deck for any round, whatever was seen and said before it."""
        idle: set[str | None] = {each.deck for each in followed.players if not followed.backs.get(each.deck or "")}
        if followed.backs.get(UNKNOWN_DECK, 0) >= FEWEST_ALIKE and idle - self._idle_decks:
            self._idle_decks, self._is_declined = idle, False

    def question(self, members: Sequence[Member], film: str) -> DesignQuestion | None:
        """Once everybody's own backs have shown, any others are a spare deck."""
        players = self._without_a_deck(members)
        if self._is_declined or self._learned or not (players and self._asked):
            return None
        still, at = self._asked
        return DesignQuestion(players=players, moment=FilmMoment(film=film, time=still.frame.time, at=at))

    def decline(self) -> None:
        self._is_declined, self._asked = True, None

    def learn(self, at: Shares, player: str, name: str) -> None:
        """`name` is for a design that turns out to be new. Raises a BlitzcamError if the backs teach nothing."""
        still, self._asked = self._asked[0] if self._asked and self._asked[1] == at else self._still, None
        if still and (backs := [(card.at, card.corners) for card in _like(still, at)]):
            taught = learn_deck(
                self._database, name, lambda deck: teaching.teach_from_round(deck, still.frame.picture(), backs)
            )
            self._learned = {other: deck for other, deck in self._learned.items() if deck != taught.name}
            self._learned[player] = taught.name
            self._seen_decks.add(taught.name)
            self._idle_decks.discard(taught.name)

    def give_out(self) -> None:
        """A deck that somebody else has been given meanwhile stays theirs."""
        if not self._learned:
            return
        with self._database.writing() as db:
            taken = {member.deck for member in store.load_game(db, self._game).members}
            change_decks(db, self._game, {player: deck for player, deck in self._learned.items() if deck not in taken})
        self._learned, self._asked = {}, None

    def _without_a_deck(self, members: Sequence[Member]) -> tuple[str, ...]:
        return tuple(member.id for member in members if member.deck not in self._seen_decks - self._idle_decks)


def change_decks(db: Connection, game_id: str, decks: Mapping[str, str | None]) -> None:
    """By player, from the next round on."""
    game = store.load_game(db, game_id)
    members = [replace(member, deck=decks.get(member.id, member.deck)) for member in game.members]
    store.change_setup(db, game, members, game.target, game.rules)
    drafts.reseat(db, store.load_game(db, game_id))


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
