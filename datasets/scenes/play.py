"""Simulated rounds: who played which card onto which Dutch Pile."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.random import Generator

from blitzcam.datasets.art.pen import pick
from blitzcam.game.cards import COLOURS, TOP_NUMBER, Colour


@dataclass(frozen=True)
class PlayingCard:
    deck: str
    colour: Colour
    number: int


@dataclass(frozen=True)
class PlayedRound:
    piles: list[list[PlayingCard]]
    unplayed: dict[str, list[PlayingCard]]

    @property
    def centre(self) -> list[PlayingCard]:
        return [card for pile in self.piles for card in pile]


def play_round(rng: Generator, decks: Sequence[str], centre_cards: int, most_piles: int = 48) -> PlayedRound:
    """Players of uneven speed make legal plays until the centre holds that many cards, or nothing fits."""
    unplayed = {d: [PlayingCard(d, c, n) for c in COLOURS for n in range(1, TOP_NUMBER + 1)] for d in decks}
    speeds = dict(zip(decks, rng.uniform(0.5, 1.5, len(decks)), strict=True))
    eagerness_to_start = rng.uniform(0.7, 3)
    piles: list[list[PlayingCard]] = []
    for _ in range(centre_cards):
        wanted = {(pile[-1].colour, len(pile) + 1) for pile in piles}
        if len(piles) < most_piles:
            wanted |= {(colour, 1) for colour in COLOURS}
        plays = [card for hand in unplayed.values() for card in hand if (card.colour, card.number) in wanted]
        if not plays:
            break
        weights = [speeds[card.deck] * (eagerness_to_start if card.number == 1 else 1) for card in plays]
        card = plays[rng.choice(len(plays), p=[weight / sum(weights) for weight in weights])]
        unplayed[card.deck].remove(card)
        if card.number == 1:
            piles.append([card])
        else:
            pick(rng, [p for p in piles if (p[-1].colour, len(p) + 1) == (card.colour, card.number)]).append(card)
    return PlayedRound(piles, {d: [hand[i] for i in rng.permutation(len(hand))] for d, hand in unplayed.items()})
