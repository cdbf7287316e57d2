"""The stacks in a still: each one that was slid out, face up or down, or each deck's share of a mixed spread."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from blitzcam.game.doubts import Code
from blitzcam.game.showing import Shares, ShownStack
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_QUAD, homography, project, shared_area
from blitzcam.vision.table import Card, Table

_TOUCHING_SHARE = 0.08
"""Of a card, under another of its stack."""
_OUTLINE_SLACK = 0.2
"""Of a card, added to each outline. A covered edge is a guess, and a loosely slid stack would fall apart."""
_LEAST_STEP_WIDTHS = 0.22
"""From card to card, on average. The cards of an untidy stack lie closer."""
_MOST_SWAY = 0.25
"""A stack that was slid out is at most this wide for its length, between its cards' middles."""
_SHORTEST_WIDTHS = 0.45
"""From the first card to the last. Less is a stack that has slipped."""
_THINNEST_STRIP_PX = 24
"""Of a back, under the next. Of rendered rows with a thinner one, 38 of 89 hid cards, and of the others 9 of 215."""
_FEWEST_FACES = 4
"""Fewer may be a Wood Pile's last three."""
_OWN_SHARE = 0.7
"""Of the backs in one player's stack, at least this many are read as of one deck."""
_FEWEST_MIXED = 6
"""Backs that lie on another deck's, in a spread."""
_MOST_APART_A_PLAYER = 3
"""Stacks of backs that a player has on the table: the stock, a Blitz Pile being dealt, and a finished pile."""
_BUNCHED_SHARE, _MOST_BUNCHED = 0.8, 0.2
"""Where more than the second share of the backs have the first under one other, they are a heap."""
_SURE_DECK = 0.9
_CUT_OFF_CARDS = 5
"""So many more may lie beyond the picture's edge."""
_UNPLACED_SHARE = 0.25
"""Of a stack's cards: so many may be missed or invented where the whole picture is in doubt."""
_TURNED_RISK = 0.3
"""What the reading makes of a card that was turned over, which shows no numeral among the faces."""
_SLIGHT_RISK = 0.15
"""Doubts about a stack that add up to less change no range."""
_HARMLESS = (Code.UNSURE_FACE, Code.UNKNOWN_DECK, Code.UNSURE_PILE, Code.UNREADABLE_PILE, Code.TOO_MANY_PILES)
"""To the number of cards in a stack."""


def stacks_in(table: Table, players: int) -> tuple[ShownStack, ...]:
    """Empty unless some are slid out or spread."""
    quads = np.array([card.corners for card in table.cards], float).reshape(-1, 4, 2)
    groups = list(_touching(_shares(quads + (quads - quads.mean(axis=1, keepdims=True)) * _OUTLINE_SLACK)))
    backs = [own for group in groups if (own := [index for index in group if table.cards[index].side == "back"])]
    designs = [Counter(design for index in group if (design := _design(table, index)) is not None) for group in backs]
    mixed = sum(each.total() for each in designs if max(each.values(), default=0) < _OWN_SHARE * each.total())
    if mixed >= _FEWEST_MIXED or len(backs) > _MOST_APART_A_PLAYER * players:
        spread = [index for group in backs for index in group]
        is_heap = np.mean(_shares(quads)[spread].max(axis=1) > _BUNCHED_SHARE) > _MOST_BUNCHED
        return () if is_heap else tuple(_by_deck(table, quads, spread))
    stacks = [stack for group in groups if (stack := _stack(table, quads, group))]
    return tuple(stacks) if any(stack.is_slid_out for stack in stacks) else ()


def _shares(quads: Array) -> Array:
    """[i, j] is the share of outline i that lies in outline j."""
    shares = np.array([[_covered(quad, other) for other in quads] for quad in quads]).reshape(len(quads), len(quads))
    np.fill_diagonal(shares, 0)
    return shares


def _covered(quad: Array, other: Array) -> float:
    apart = (quad.min(axis=0) > other.max(axis=0)).any() or (other.min(axis=0) > quad.max(axis=0)).any()
    return 0.0 if apart else shared_area(quad, other)


def _touching(shares: Array) -> Iterator[list[int]]:
    left = set(range(len(shares)))
    while left:
        group = [left.pop()]
        for index in group:
            near = left.intersection(np.flatnonzero(shares[index] > _TOUCHING_SHARE).tolist())
            group += near
            left -= near
        yield group


def _design(table: Table, index: int) -> str | int | None:
    """A deck, or the number of a design that isn't known."""
    unknown = (number for number, group in enumerate(table.unknown_decks) if index in group)
    return table.cards[index].deck or next(unknown, None)


def _place(table: Table, card: Card) -> Shares:
    return round(card.at[0] / table.size[0], 3), round(card.at[1] / table.size[1], 3)


def _decks(table: Table, group: Sequence[int]) -> Counter[str]:
    return Counter(deck for index in group if (deck := table.cards[index].deck))


def _deck_of(table: Table, group: Sequence[int]) -> str | None:
    decks = _decks(table, group)
    return next((deck for deck, cards in decks.items() if cards >= _OWN_SHARE * decks.total()), None)


def _stack(table: Table, quads: Array, group: list[int]) -> ShownStack | None:
    """One card that is turned over at the end of a stack of faces says whose it is."""
    middles = project(homography(quads[group[len(group) // 2]], CARD_QUAD), quads[group].mean(axis=1))
    along, *across = ((middles - middles.mean(axis=0)) @ np.linalg.svd(middles - middles.mean(axis=0))[2].T).T
    length = np.ptp(along)
    is_long = length >= max(_LEAST_STEP_WIDTHS * (len(group) - 1), _SHORTEST_WIDTHS)
    is_line = is_long and np.ptp(across) <= _MOST_SWAY * length
    cards = [table.cards[group[place]] for place in along.argsort()]
    faces, deck = [card for card in cards if card.side == "face"], _deck_of(table, group)
    if len(faces) > len(cards) / 2:
        is_run = set(np.diff([card.number or 0 for card in faces]).tolist()) in ({1}, {-1})
        # The back on top makes it look like a finished pile.
        is_pile = any(pile.card in group and table.cards[pile.card].side == "face" for pile in table.piles)
        if is_run or is_pile or not is_line or len(faces) < _FEWEST_FACES:
            return None
    elif faces:
        return None
    strays = sum(card.deck not in (None, deck) and card.confidence > _SURE_DECK for card in cards)
    fewer, more = _doubts(table, quads, group, (*_HARMLESS, Code.UNSURE_DECK), _TURNED_RISK * bool(faces and deck))
    strips_px = np.linalg.norm(np.diff(quads[group].mean(axis=1)[along.argsort()], axis=0), axis=1)
    if is_line and not faces and strips_px.min() < _THINNEST_STRIP_PX:
        more = max(more, len(strips_px))
    named = tuple(f"{card.colour} {card.number}" for card in faces)
    return ShownStack(
        deck, len(cards), fewer + strays, more, _place(table, cards[len(cards) // 2]), bool(is_line), named
    )


def _by_deck(table: Table, quads: Array, spread: Sequence[int]) -> Iterator[ShownStack]:
    unsure = {index for doubt in table.warnings if doubt.code == Code.UNSURE_DECK for index in doubt.cards}
    designs = {index: _design(table, index) for index in spread}
    strays = sum(design is None for design in designs.values())
    for design in dict.fromkeys(design for design in designs.values() if design is not None):
        own = [index for index in spread if designs[index] == design]
        fewer, more = _doubts(table, quads, own, _HARMLESS)
        first = table.cards[own[0]]
        yield ShownStack(
            first.deck,
            len(own),
            fewer,
            more + strays + bool(unsure.difference(own)),
            _place(table, first),
            is_slid_out=True,
        )


def _doubts(
    table: Table, quads: Array, group: Sequence[int], harmless: Sequence[str], excused: float = 0
) -> tuple[int, int]:
    """How many of these cards may be none, and how many more may lie among them."""
    fewer, more = -excused, -excused
    for doubt in table.warnings:
        if not doubt.needs_review or doubt.code in harmless:
            continue
        is_own = [index in group for index in doubt.cards]
        is_own += [
            any(_covered(np.array(outline, float), quads[index]) > _TOUCHING_SHARE for index in group)
            for outline in doubt.outlines
        ]
        risks = np.multiply(doubt.risks, is_own) if len(doubt.risks) == len(is_own) else np.array(is_own)
        if not is_own:
            # Of the chance that the whole picture is miscounted, each stack has its share.
            risk = 1 - table.chance_exact ** (len(group) / len(table.cards))
            cards = len(group) * _UNPLACED_SHARE * (risk > _SLIGHT_RISK)
            fewer, more = fewer + cards, more + cards
        elif doubt.code == Code.CUT_OFF:
            more += _CUT_OFF_CARDS * any(is_own)
        else:
            fewer, more = fewer + risks[: len(doubt.cards)].sum(), more + risks[len(doubt.cards) :].sum()
    return max(math.ceil(fewer - _SLIGHT_RISK), 0), max(math.ceil(more - _SLIGHT_RISK), 0)
