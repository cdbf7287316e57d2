"""Turns a survey into cards, each with the chances behind what is said of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.game.cards import COLOURS
from blitzcam.game.doubts import Point
from blitzcam.vision.geometry import Array, half_turn, project
from blitzcam.vision.looks import known_looks
from blitzcam.vision.matching import match
from blitzcam.vision.nets import Nets
from blitzcam.vision.odds import sigmoid, softmax
from blitzcam.vision.reader import Sighting
from blitzcam.vision.survey import Survey
from blitzcam.vision.table import Card

_LEGIBLE_CHANCE = 0.5
_STRANGER_ODDS = -6.0
"""Added for a back of no known deck in a picture with no known card: most such are another game's."""


@dataclass(frozen=True)
class Reading:
    """One possible card."""

    card: Card
    sighting: Sighting
    odds: float
    """The log odds that it is there."""
    certainty: float
    """The chance that its deck, or its colour and number, are right if so."""


def read_cards(nets: Nets, seen: Survey, decks: Collection[str] | None) -> list[Reading]:
    """From the top of the picture down."""
    looks, size = known_looks(nets), seen.pyramid.size
    names = [look.deck if decks is None or look.deck in decks else None for look in looks] + [None]
    pairs = list(zip(seen.sightings, seen.odds.tolist(), strict=True))
    faces, backs = ([pair for pair in pairs if pair[0].is_face == face] for face in (True, False))
    numbers = nets.numerals.read(seen.pyramid, [sighting for sighting, _ in faces])
    owners = match([sighting for sighting, _ in backs], looks, decks)
    readings = [_face(sighting, odds, chances, size) for (sighting, odds), chances in zip(faces, numbers, strict=True)]
    familiar = sum(r.odds > 3 and r.certainty > 0.9 for r in readings) + sum(
        odds > 3 and chances[-1] < 0.1 for (_, odds), chances in zip(backs, owners, strict=True)
    )
    for (sighting, odds), chances in zip(backs, owners, strict=True):
        alike = sum(other.pattern @ sighting.pattern > 0.8 for other, _ in backs) if chances[-1] > 0.5 else 0
        penalty = _STRANGER_ODDS * chances[-1] / (1 + (familiar > 0) + (alike > 2) * 2)
        readings.append(_back(sighting, odds + penalty, chances, names, size))
    return sorted(readings, key=lambda reading: reading.card.at[::-1])


def _face(sighting: Sighting, odds: float, numbers: Array, size: tuple[int, int]) -> Reading:
    colours = softmax(sighting.colour)
    number = int(numbers.argmax()) + 1 if numbers.max() > _LEGIBLE_CHANCE else None
    certainty = float(colours.max() * (numbers.max() if number else 1))
    at, corners = _outline(sighting, size)
    card = Card(at, corners, "face", COLOURS[int(colours.argmax())], number, None, _confidence(odds, certainty))
    return Reading(card, sighting, odds, certainty)


def _back(
    sighting: Sighting, odds: float, chances: Array, names: Sequence[str | None], size: tuple[int, int]
) -> Reading:
    deck = names[int(chances.argmax())]
    certainty = float(sum(chance for chance, name in zip(chances, names, strict=True) if name == deck))
    at, corners = _outline(sighting, size)
    return Reading(Card(at, corners, "back", None, None, deck, _confidence(odds, certainty)), sighting, odds, certainty)


def _confidence(odds: float, certainty: float) -> float:
    return round(float(sigmoid(odds)) * certainty, 3)


def _outline(sighting: Sighting, size: tuple[int, int]) -> tuple[Point, tuple[Point, ...]]:
    """A point deep in the visible part, and the corners starting at the upper end."""
    depth = sighting.mask
    for _ in range(4):
        padded = np.pad(depth, 1)
        depth = sighting.mask * (padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]) / 4
    deepest = np.argwhere(depth >= depth.max() * 0.9)[:, ::-1]
    cell = deepest[np.argmin(np.square(deepest - deepest.mean(axis=0)).sum(axis=1))]
    x, y = np.clip(project(sighting.from_mask, cell), 0, np.subtract(size, 1)).tolist()
    quad = sighting.quad if sighting.quad[:2, 1].sum() < sighting.quad[2:, 1].sum() else half_turn(sighting.quad)
    return (round(x), round(y)), tuple((round(cx), round(cy)) for cx, cy in quad.tolist())
