"""Learns a deck for the page, whether from a photo, a round or the camera."""

from collections.abc import Callable

from pydantic import BaseModel, Field

from blitzcam.game.decks import new_deck_name
from blitzcam.game.names import name_key
from blitzcam.service.errors import RefusalError
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.earlier import deck_holders
from blitzcam.vision.classification import taught, teaching


class Taught(BaseModel):
    name: str = Field(description="The deck to play with.")
    backs: int = Field(description="That it was learned from. 0 if they are those of a known deck, which is named.")
    found_again: bool | None = Field(description="In the same photo. Null for a round's, which is read again anyway.")


def learn_deck(
    database: Database, name: str, teach: Callable[[str], teaching.Learned], *, replace: bool = False
) -> Taught:
    deck = new_deck_name(name)
    try:
        with taught.adding(deck, replace=replace):
            if not replace:
                _refuse_held_name(database, deck)
            learned = teach(deck)
    except teaching.TwinDeckError as twin:
        return Taught(name=twin.deck, backs=0, found_again=True)
    database.changes.publish("decks")
    return Taught(name=deck, backs=learned.backs, found_again=learned.found_again)


def _refuse_held_name(database: Database, deck: str) -> None:
    """A removed deck's name stays with its players, who would get the new deck with it."""
    with database.reading() as db:
        holders = {name_key(held): player for held, player in deck_holders(db).items()}
    if player := holders.get(name_key(deck)):
        raise RefusalError(409, "deck-held", f"{player} has played with a deck called {deck}, and would get this one.")
