"""Gives the seats and decks that a video showed their players' names.

Nothing here raises: a round can't be played again, so a name that turns out not to fit it becomes a warning.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from blitzcam.game.cards import PACKS
from blitzcam.game.decks import fitting_decks
from blitzcam.game.doubts import Code, Doubt
from blitzcam.game.errors import DeckError, RulesError
from blitzcam.game.players import Player
from blitzcam.game.seating import leftovers_by_player, seat
from blitzcam.video.setup import Setup
from blitzcam.vision.rounds import seats as seating
from blitzcam.vision.rounds.history import turn_between
from blitzcam.vision.rounds.lines import ScoreLine
from blitzcam.vision.rounds.play import Played

PLAIN_BACKS_LOGIT = 3.0
"""The backs at a seat name its deck."""


def who_plays(
    setup: Setup, played: Played, sorted_decks: Collection[str]
) -> tuple[list[seating.KnownPlayer], list[Doubt]]:
    """With each deck's exact name. Where nobody is named, each deck is a player, except in `watch`."""
    people = setup.people
    if not setup.decks and (people or setup.mode == "watch"):
        return people, []
    held = {
        max(seen, key=seen.__getitem__) for seen in played.backs if max(seen.values(), default=0) > PLAIN_BACKS_LOGIT
    }
    found = set(sorted_decks) | (held if setup.mode != "count" else set())
    if not people and not sorted_decks:
        # Those who have three decks of a pack share it with the fourth player.
        taken = sum(each.is_taken for each in played.seats)
        found.update(
            *(pack for pack in PACKS.values() if len(found & set(pack)) == len(found) == taken - 1 == len(pack) - 1)
        )
    # A short name can't be resolved for someone of whom no card was seen, but their count is 0 whichever it means.
    seen = {
        name: deck
        for name, deck in setup.decks.items()
        if len(fits := fitting_decks(deck, setup.known_decks)) == 1 or found.intersection(fits)
    }
    try:
        seated = seat(seen, setup.left, setup.known_decks, found) if seen or not people else []
    except (DeckError, RulesError) as error:
        doubts = [Doubt(Code.UNSURE_PLAYER, f"The scores are given by deck. {error}")] if people else []
        return [seating.KnownPlayer(deck, deck) for deck in setup.known_decks if deck in found], doubts
    decks = {player.name: player.deck for player in seated}
    named = [replace(person, deck=decks.get(person.name)) for person in people]
    return named or [seating.KnownPlayer(player.name, player.deck) for player in seated], []


def names_of(lines: Sequence[ScoreLine], played: Played, by_side: bool) -> list[str | None]:
    """None for a seat or a deck that is nobody's. With `by_side`, a seat of no known player is named for its side."""
    names = [line.player.name if line.player else None for line in lines]
    degrees = {i: played.seats[line.seat].degrees for i, line in enumerate(lines) if by_side and line.seat is not None}
    pairs = ((turn_between(degrees[i], side, 360), i, name) for i in degrees for name, side in seating.SIDES.items())
    for turn, index, side in sorted(pairs):
        if turn <= 45 and not names[index] and side not in names:
            names[index] = side
    return [name or (f"{round(degrees[i])}°" if i in degrees else None) for i, name in enumerate(names)]


def typed_leftovers(left: Mapping[str, int], players: Sequence[Player]) -> tuple[dict[str, int], list[Doubt]]:
    usable: dict[str, int] = {}
    doubts = []
    for name, cards in left.items():
        try:
            leftovers_by_player({**usable, name: cards}, players)
            usable[name] = cards
        except RulesError as error:
            doubts.append(Doubt(Code.UNSURE_PLAYER, f"The leftovers {name}={cards} weren't used. {error}"))
    return leftovers_by_player(usable, players), doubts
