"""The play of one round. The rules say which moves there are, and the players' habits choose among them."""

import math
from collections import Counter
from dataclasses import dataclass, field

from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.video.simulation.dealing import OwnPiles
from blitzcam.datasets.video.simulation.script import Millimetres, TruePile, TruePlay, TrueRound
from blitzcam.datasets.video.simulation.table import Pile, Tabletop, across, ahead, free_spot
from blitzcam.game.cards import TOP_NUMBER
from blitzcam.game.moves import BLITZ, STOCK, WOOD, Game, Move, Place, TableState

PILES_APART_MM = 98.0
LONGEST_LULL_S = 40.0
"""With no play for this long, the players give the round up."""
BORED_S = 8.0
"""With no play for this long, each moves a Wood card to the bottom, so that others come up."""

_MISPLAY_CHANCE, _CARELESS_MISPLAY_CHANCE = 0.006, 0.04
_OVERLOOKED_CHANCE = 0.12


@dataclass(frozen=True)
class PlayLimits:
    """The most of each in a round. With a number of `plays`, the round ends there and not at "Blitz!"."""

    plays: int | None = None
    races: int | None = None
    misplays: int | None = None


@dataclass
class Playing:
    table: Tabletop
    game: Game
    rows: list[OwnPiles]
    centre_half_wh: Millimetres
    stalls: bool
    """Nobody gets rid of their last Blitz card."""
    turns_tens: bool
    limits: PlayLimits = PlayLimits()
    piles: list[Pile] = field(default_factory=list)
    plays: list[TruePlay] = field(default_factory=list)
    _landed_at: dict[PlayingCard, float] = field(default_factory=dict)
    _removed_from: dict[Pile, Millimetres] = field(default_factory=dict)
    _mishaps: Counter[str] = field(default_factory=Counter)

    def play(self, began_at: float) -> TrueRound:
        """`began_at` is the time of the deal."""
        table, seats, blitz_at = self.table, range(len(self.rows)), None
        self.state = TableState(tuple(row.state for row in self.rows), game=self.game)
        began = table.done_at
        lull_s = table.rng.uniform(5, 9) if self.stalls else LONGEST_LULL_S
        while not self.state.is_over and len(self.plays) != self.limits.plays:
            seat = min(seats, key=table.free_at.__getitem__)
            idle_s = table.free_at[seat] - (self.plays[-1].time if self.plays else began)
            if idle_s > (lull_s if len(self.plays) > 5 * len(self.rows) else LONGEST_LULL_S):
                break
            table.pause(seat, table.rng.expovariate(1 / self.rows[seat].thinks_s))
            moves = self._moves(seat)
            if not (self._refill(seat, moves) or self._to_centre(seat, moves) or self._misplay(seat)):
                self._build_or_turn(seat, moves, bored=idle_s > BORED_S)
            blitz_at = table.free_at[seat] if self.state.is_over else None
        left = tuple(len(row.blitz) for row in self.state.rows)
        return TrueRound(
            tuple(sorted(self.plays, key=lambda play: play.time)),
            tuple(
                TruePile(true.colour, len(true.owners), self._removed_from.get(pile, pile.at))
                for true, pile in zip(self.state.centre, self.piles, strict=True)
            ),
            tuple(map(self.state.centre_cards, seats)),
            left,
            began_at,
            blitz_at,
            gathered_at=None,
            sorted_at=None,
            stacks=(),
            ended_at=table.done_at,
        )

    def _moves(self, seat: int) -> list[Move]:
        sources = {*self._sources(seat), STOCK}
        return [move for move in self.state.legal_moves(seat) if move.source in sources]

    def _sources(self, seat: int) -> list[Place]:
        """In the order in which a player looks at them."""
        row, kept = self.rows[seat], self.stalls or self.limits.plays is not None
        places = [*[BLITZ] * (len(row.blitz.cards) > kept), *(Place("post", i) for i in range(len(row.posts))), WOOD]
        return [place for place in places if row.at(place).cards]

    def _refill(self, seat: int, moves: list[Move]) -> bool:
        fills = [move for move in moves if move.target.kind == "post" and not self.rows[seat].at(move.target).cards]
        if not fills or self.table.rng.random() < 0.1:
            return False
        self._within_the_row(fills[0])
        return True

    def _to_centre(self, seat: int, moves: list[Move]) -> bool:
        sources = (source for source in self._sources(seat) if self.table.rng.random() >= _OVERLOOKED_CHANCE)
        return any(self._play_from(seat, source, moves) for source in sources)

    def _play_from(self, seat: int, source: Place, moves: list[Move]) -> bool:
        table, own = self.table, self.rows[seat].at(source)
        card, now = own.cards[-1], table.free_at[seat]
        legal = {move.target.pile: move for move in moves if move.source == source and move.target.kind == "dutch"}
        if founding := legal.get(len(self.piles)):
            self.piles.append(table.pile(self._spot(own.at), table.rng.uniform(0, 180), face_up=True, scatter_mm=5))
            self._land(founding)
            return True
        # A player goes by what has landed, and so may race a card that is still on its way.
        fits = [
            pile
            for pile, true in zip(self.piles, self.state.centre, strict=True)
            if true.colour == card.colour and self._height(pile, now) == card.number - 1
        ]
        if not fits:
            return False
        pile = min(fits, key=lambda pile: (len(pile.cards), math.dist(pile.at, own.at)))
        if move := legal.get(self.piles.index(pile)):
            self._land(move)
        elif self._mishaps["race"] == self.limits.races:
            return False
        else:
            self._mishaps["race"] += 1
            if len(pile.cards) < TOP_NUMBER and table.does("race"):
                self._take_back(seat, own, pile)
            else:
                table.move(seat, "race", own, own, via=ahead(table.seats[seat], pile.at, -45))
        return True

    def _height(self, pile: Pile, time: float) -> int:
        return sum(self._landed_at[card] < time for card in pile.cards)

    def _spot(self, near: Millimetres) -> Millimetres:
        return free_spot(self.table.rng, self.centre_half_wh, [pile.at for pile in self.piles], PILES_APART_MM, near)

    def _land(self, move: Move) -> None:
        table, seat, pile = self.table, move.seat, self.piles[move.target.pile]
        self.state = self.state.after(move)
        made = table.move(seat, "play", self.rows[seat].at(move.source), pile, tossed=table.rng.random() < 0.15)
        self._landed_at[made.cards[0]] = made.end
        self.plays.append(TruePlay(made.end, made.cards[0], move.target.pile, seat))
        if self.state.is_over:
            return
        if len(pile.cards) < TOP_NUMBER:
            if table.does("push"):
                table.push(seat, pile, self._spot(pile.at))
            return
        if self.turns_tens:
            table.pause(seat, table.rng.uniform(0, 0.5))
            table.move(seat, "turn", pile, pile, face_up=False)
        if table.does("remove"):
            who, earlier = table.seats[seat], len(self._removed_from)
            beside = ahead(who, who.at, 55, 270 + 20 * earlier)
            self.piles[move.target.pile] = aside = table.pile(beside, across(who), face_up=False)
            self._removed_from[aside] = pile.at
            table.move(seat, "remove", pile, aside, TOP_NUMBER)

    def _misplay(self, seat: int) -> bool:
        table, sources = self.table, self._sources(seat)
        chance = _CARELESS_MISPLAY_CHANCE if table.habits["misplay-left"] else _MISPLAY_CHANCE
        if not sources or table.rng.random() > chance or self._mishaps["misplay"] == self.limits.misplays:
            return False
        own = self.rows[seat].at(source := table.rng.choice(sources))
        card = own.cards[-1]
        tempting = [
            pile
            for pile in self.piles
            if len(pile.cards) < TOP_NUMBER
            and (pile.cards[0].colour == card.colour, card.number - len(pile.cards))
            in ((True, 0), (True, 2), (False, 1))
        ]
        if not tempting:
            return False
        self._mishaps["misplay"] += 1
        pile = table.rng.choice(tempting)
        if card.colour != pile.cards[0].colour and table.does("misplay-left"):
            self._land(Move(seat, source, Place("dutch", self.piles.index(pile))))
        else:
            self._take_back(seat, own, pile)
        return True

    def _take_back(self, seat: int, own: Pile, pile: Pile) -> None:
        self.table.move(seat, "misplay", own, pile)
        self.table.pause(seat, self.table.rng.uniform(0.5, 1.8))
        self.table.move(seat, "take-back", pile, own)

    def _build_or_turn(self, seat: int, moves: list[Move], bored: bool) -> None:
        row, rng = self.rows[seat], self.table.rng
        for source in self._sources(seat) if rng.random() < row.builds and self.game == "dutch-blitz" else ():
            # A whole Post Pile is moved, to make room. A Wood card only blocks one, so few bother.
            cards = len(row.at(source).cards) if source.kind == "post" else 1
            for index, post in enumerate(row.posts) if source != WOOD or rng.random() < 0.25 else ():
                if post.cards and (move := Move(seat, source, Place("post", index), cards)) in moves:
                    self._within_the_row(move)
                    return
        turn = next((move for move in moves if move.source != move.target and STOCK in move[1:3]), None)
        if turn and turn.target == STOCK and bored:
            self.state = self.state.after(turn).after(Move(seat, STOCK, STOCK))
            self.table.move(seat, "wood", row.wood, row.stock, row.wood.cards[1:] + row.wood.cards[:1])
        elif turn:
            self._within_the_row(turn)
        if not (row.wood.cards and self.table.does("snatch") and self._play_from(seat, WOOD, self._moves(seat))):
            self.table.pause(seat, 0.1)

    def _within_the_row(self, move: Move) -> None:
        row, self.state = self.rows[move.seat], self.state.after(move)
        source, target = row.at(move.source), row.at(move.target)
        self.table.move(move.seat, "post" if move.target.kind == "post" else "wood", source, target, move.cards)
