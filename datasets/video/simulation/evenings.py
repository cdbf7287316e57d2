"""Puts the phases of a round together."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Literal

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.video.simulation.dealing import OwnPiles, deal_row, lay_row, set_out, shuffled
from blitzcam.datasets.video.simulation.gathering import Sorters, collect, gather
from blitzcam.datasets.video.simulation.habits import habits_of
from blitzcam.datasets.video.simulation.playing import Playing, PlayLimits
from blitzcam.datasets.video.simulation.script import Millimetres, Script, TrueRound
from blitzcam.datasets.video.simulation.seating import Seating, View, choose_decks, drawn_up, seat_players
from blitzcam.datasets.video.simulation.table import Pile, Tabletop, across, ahead
from blitzcam.game.cards import BLITZ_PILE_SIZE, DECK_SIZE, STOCK_DECKS, TOP_NUMBER
from blitzcam.game.moves import FACES, Game

Until = Literal["blitz", "sorted", "collected"]

PLAYERS = (2, 3, 3, 4, 4, 4, 4, 4, 5, 6)
"""As often as tables have so many."""

_STALLED_CHANCE = 0.05
_AFTERMATH_S = 3.0
_OUT_OF_VIEW_MM = 260.0
"""Behind the table's edge."""
_DEALS = 30
"""Tries at a round that reaches a given number of cards."""


def evening(
    seed: int,
    *,
    players: int | None = None,
    rounds: int = 1,
    game: Game | None = None,
    decks: Sequence[str] | None = None,
    seats: Mapping[str, float] | None = None,
    dealt: bool = True,
    until: Until = "collected",
    sorted_in_view: bool = True,
    stalled: bool | None = None,
    view: View = "table",
    tidy: bool = False,
    habits: Collection[str] | None = None,
    blitz_pile: int = BLITZ_PILE_SIZE,
    cards: int | None = None,
    late_arms: int | None = None,
    misplays: int | None = None,
    sorters: int | None = None,
    stuck: bool | None = None,
    stacked: bool = False,
    rows_stay: bool = False,
) -> Script:
    """What is None is drawn. Without `dealt` the first rows already lie there, and `until` ends the last round.

    `seats` maps names to degrees. `cards`, `late_arms` and `misplays` are the most in a round. With `stacked` the
    piles are gathered onto one another, and with `rows_stay` the rows lie there during the sorting.
    """
    rng = Random(f"evening {seed}")
    decks = decks or choose_decks(rng, len(seats) if seats else players or rng.choice(PLAYERS))
    _check_cards(cards, decks)
    game = game or ("ligretto" if rng.random() < 0.2 else "dutch-blitz")
    seating = seat_players(rng, game, decks, blitz_pile, view, tidy=tidy, named=seats)
    table, everyone = Tabletop(rng, seating.seats, habits_of(seed, habits, tidy=tidy)), range(len(decks))
    _lay_spare_deck(table, seating)
    packets = [table.packet(seat) for seat in everyone]
    turns_tens, truths = table.does("ten"), []
    for number in range(rounds):
        began_at, rows = table.done_at, [set_out(table, seat) for seat in everyone]
        for seat in everyone:
            _deal(table, seat, rows[seat], packets[seat], first=not number, shown=dealt or number > 0)
        table.wait_until(table.done_at + rng.uniform(1, 2.5))
        stalls = rng.random() < _STALLED_CHANCE if stalled is None else stalled
        limits = PlayLimits(cards, late_arms, misplays)
        playing = Playing(table, game, rows, seating.centre_half_wh, stalls, turns_tens, limits)
        truth = playing.play(began_at)
        last = until if number == rounds - 1 else "collected"
        if last != "blitz":
            table.wait_until(table.done_at + rng.uniform(1.5, 4))
            packets = [_clear_row(table, seat, rows[seat].piles[-1 if rows_stay else 0 :]) for seat in everyone]
            team = rng.sample(everyone, _team_size(table, sorters, [1, 1, 2, 2, 3]))
            half_wh = seating.centre_half_wh if sorted_in_view else None
            truth = _sort(playing, truth, team, half_wh, stuck, stacked, packets if last == "collected" else None)
            for seat in everyone if rows_stay and last == "collected" else ():
                for pile in filter(lambda pile: pile.cards, rows[seat].piles):
                    table.move(seat, "gather", pile, packets[seat], len(pile.cards))
        truths.append(replace(truth, ended_at=table.done_at))
    return _script(game, seating, table, truths, [play.time for play in truths[0].plays])


def sorting(
    seed: int,
    *,
    players: int | None = None,
    cards: int | None = None,
    decks: Sequence[str] | None = None,
    degrees: Sequence[float] | None = None,
    sorters: int | None = None,
    piles_first: bool | None = None,
    cleared: bool | None = None,
    tidy: bool = False,
    habits: Collection[str] | None = None,
    mistakes: int | None = None,
    stuck: bool | None = None,
    stacked: bool = False,
) -> Script:
    """The sorting alone, seen from close by. `degrees` are the seats' directions, of which the first is a sorter's."""
    rng = Random(f"sorting {seed}")
    decks = decks or choose_decks(rng, len(degrees) if degrees else players or rng.choice(PLAYERS))
    seating = seat_players(rng, "dutch-blitz", decks)
    seating = replace(seating, centre_half_wh=(150 + 22.0 * len(decks), 90 + 18.0 * len(decks)))
    played, truth = unseen_round(rng, seating, cards)
    table = Tabletop(rng, seating.seats, habits_of(seed, habits, tidy=tidy))
    piles_first = rng.random() < 0.5 if piles_first is None else piles_first
    team = [0, *rng.sample(range(1, len(decks)), _team_size(table, sorters, [1, 1, 1, 2, 3]) - 1)]
    half_wh = seating.centre_half_wh if piles_first else (130 + 20.0 * len(decks), 60 + 12.0 * len(decks))
    seating = _round_the_stacks(seating, half_wh, team, degrees or [seat.degrees for seat in seating.seats])
    table = Tabletop(rng, seating.seats, table.habits)
    _lay_spare_deck(table, seating)
    playing = replace(played, table=table, piles=[], rows=[], turns_tens=table.does("ten"))
    heaps = None if piles_first else _heaps(table, team, in_view=True)
    for index, old in enumerate(played.piles):
        if heaps:
            table.lay(old.cards[::-1], heaps[team[index % len(team)]])
            continue
        playing.piles.append(table.pile(old.at, old.degrees, face_up=True, scatter_mm=old.scatter_mm))
        for card in old.cards:
            table.lay([card], playing.piles[-1])
    table.wait_until(rng.uniform(1, 2))
    cleared = rng.random() < 0.35 if cleared is None else cleared
    away = [_out_of_view(table, seat) for seat in range(len(decks))]
    truth = replace(truth, plays=(), piles=truth.piles * piles_first, blitz_at=None)
    truth = _sort(playing, truth, team, half_wh, stuck, stacked, away if cleared else None, heaps, mistakes)
    landings = sorted(move.end for move in table.moves if move.kind == "sort")
    return _script("dutch-blitz", seating, table, [replace(truth, ended_at=table.done_at)], landings)


def unseen_round(rng: Random, seating: Seating, cards: int | None) -> tuple[Playing, TrueRound]:
    """One that is played before the camera starts: until "Blitz!", or until the centre has so many cards."""
    _check_cards(cards, seating.seats)
    for _ in range(_DEALS):
        table = Tabletop(rng, seating.seats, habits_of(0, (), tidy=True))
        rows = [set_out(table, seat) for seat in range(len(seating.seats))]
        for seat, row in enumerate(rows):
            lay_row(table, seat, row, shuffled(table, seat))
        playing = Playing(table, "dutch-blitz", rows, seating.centre_half_wh, False, False, PlayLimits(cards))
        truth = playing.play(0.0)
        if truth.plays and cards in (None, len(truth.plays)):
            return playing, truth
    raise ValueError(f"{len(seating.seats)} players hardly ever play {cards} cards in a round. Ask for fewer.")


def _check_cards(cards: int | None, players: Sequence[object]) -> None:
    if cards is not None and not 1 <= cards <= DECK_SIZE * len(players):
        raise ValueError(f"{len(players)} decks can play 1 to {DECK_SIZE * len(players)} cards, not {cards}.")


def _team_size(table: Tabletop, sorters: int | None, usual: Sequence[int]) -> int:
    return min(sorters or (len(table.seats) if table.does("everybody") else table.rng.choice(usual)), len(table.seats))


def _round_the_stacks(seating: Seating, half_wh: Millimetres, team: Sequence[int], degrees: Sequence[float]) -> Seating:
    seats = []
    for index, (seat, direction) in enumerate(zip(seating.seats, degrees, strict=True)):
        x, y = math.sin(math.radians(direction)), math.cos(math.radians(direction))
        seats.append(drawn_up(seat, direction, abs(x) * half_wh[0] + abs(y) * half_wh[1] + 130, busy=index in team))
    x, y = half_wh[0] + 90, half_wh[1] + 90
    return Seating(tuple(seats), half_wh, ((-x, -y), (x, y + 60)))


def _lay_spare_deck(table: Tabletop, seating: Seating) -> None:
    """In a far corner of the view."""
    spare = [deck for deck in STOCK_DECKS if all(deck != seat.deck for seat in table.seats)]
    if spare and table.does("spare-deck"):
        rng, ((left, top), (right, _)) = table.rng, seating.in_view
        deck, at = rng.choice(spare), (rng.choice([left + 45, right - 45]), top + 45)
        pile = table.pile(at, rng.uniform(0, 180), face_up=False, scatter_mm=1)
        table.lay([PlayingCard(deck, *face) for face in FACES], pile)


def _deal(table: Tabletop, seat: int, row: OwnPiles, packet: Pile, *, first: bool, shown: bool) -> None:
    deck = shuffled(table, seat)
    if not shown:
        lay_row(table, seat, row, deck)
        return
    if first:
        table.lay(deck, packet)
    else:
        gathered, packet = packet, table.packet(seat)
        table.move(seat, "shuffle", gathered, packet, deck)
        for _ in range(table.rng.randint(1, 4)):
            table.move(seat, "shuffle", packet, packet, packet.cards[: table.rng.randint(10, 30)])
    deal_row(table, seat, row, packet)


def _clear_row(table: Tabletop, seat: int, piles: list[Pile]) -> Pile:
    """Onto one face-down heap."""
    rng, who = table.rng, table.seats[seat]
    table.pause(seat, rng.uniform(0, 2))
    aside = ahead(who, who.holding, 0, rng.choice([-110, 110]))
    heap = table.pile(aside, across(who), face_up=False, scatter_mm=4)
    for pile in rng.sample(piles, len(piles)):
        if pile.cards:
            table.move(seat, "gather", pile, heap, len(pile.cards))
    return heap


def _sort(
    playing: Playing,
    truth: TrueRound,
    team: Sequence[int],
    half_wh: Millimetres | None,
    stuck: bool | None,
    stacked: bool,
    decks: Sequence[Pile] | None,
    heaps: dict[int, Pile] | None = None,
    mistakes: int | None = None,
) -> TrueRound:
    """With no `half_wh` the cards are sorted out of view, and with no `decks` the stacks are left lying."""
    table, rng = playing.table, playing.table.rng
    if heaps is None:
        heaps = _heaps(table, team, in_view=half_wh is not None)
        truth = replace(
            truth, gathered_at=gather(table, playing.piles, heaps, slowly=rng.random() < 0.3, stacked=stacked)
        )
    table.wait_until(table.done_at + rng.uniform(0.2, 1))
    if half_wh is None:
        table.wait_until(table.done_at + rng.uniform(4, 8))
        for seat, deck in enumerate(decks or ()):
            for heap in heaps.values():
                if own := [card for card in heap.cards if card.deck == table.seats[seat].deck]:
                    table.move(seat, "collect", heap, deck, own)
        return truth
    tens = [card for heap in heaps.values() for card in heap.cards if card.number == TOP_NUMBER]
    turned = frozenset(tens if playing.turns_tens and not heaps[team[0]].face_up else ())
    sorter = Sorters(table, heaps, half_wh, turned, table.does("stick") if stuck is None else stuck, mistakes)
    truth = replace(truth, sorted_at=sorter.sort(), stacks=tuple(sorter.spots))
    if decks:
        table.wait_until(table.done_at + rng.uniform(0.5, 2.5))
        collect(table, list(sorter.stacks.values()), decks)
    return truth


def _heaps(table: Tabletop, team: Sequence[int], *, in_view: bool) -> dict[int, Pile]:
    """In the sorter's hand, or on the table where that hand would be."""
    face_up = in_view and table.does("face-up")
    heaps = {seat: table.packet(seat, face_up=face_up) if in_view else _out_of_view(table, seat) for seat in team}
    for heap in heaps.values():
        if table.does("table-pack"):
            heap.held_by, heap.scatter_mm = None, 3.0
    return heaps


def _out_of_view(table: Tabletop, seat: int) -> Pile:
    who = table.seats[seat]
    return table.pile(ahead(who, who.at, -_OUT_OF_VIEW_MM / 4, _OUT_OF_VIEW_MM), across(who), face_up=False)


def _script(
    game: Game, seating: Seating, table: Tabletop, truths: Sequence[TrueRound], times: Sequence[float]
) -> Script:
    """`times` are those of the first round's cards, of which a late camera misses up to a third."""
    moves, seconds = tuple(sorted(table.moves, key=lambda move: move.end)), table.done_at + _AFTERMATH_S
    script = Script(game, seating.seats, seating.in_view, tuple(table.at_first), moves, tuple(truths), seconds)
    return script.joined_at(table.rng.choice(times[: len(times) // 3 + 1])) if times and table.does("late") else script
