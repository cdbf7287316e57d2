"""Turns a survey into cards, each with the chances behind what is said of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from blitzcam.game.cards import COLOURS
from blitzcam.game.doubts import Point
from blitzcam.vision.geometry import Array, half_turn, project
from blitzcam.vision.looks import known_looks
from blitzcam.vision.matching import match
from blitzcam.vision.nets import Nets
from blitzcam.vision.odds import sigmoid, softmax
from blitzcam.vision.reader import Sighting
from blitzcam.vision.survey import PLAIN_ODDS, Survey
from blitzcam.vision.table import Card

_LEGIBLE_CHANCE = 0.5
_WHOLE_SHARE = 0.6
_ALIKE_COSINE = 0.8
_CLEAR_CHANCE, _CLEAR_LIKENESS = 0.995, -0.7
"""A back that matches less well than either gets further looks."""

# Log odds.
_NO_NUMERAL_ODDS, _STRANGEST_ODDS, _IN_DECK_ODDS = -4.0, -6.0, -1.5
_NO_GAME_ODDS = -4.0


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
    unclear = np.flatnonzero((owners.chances[:, :-1].max(axis=1) < _CLEAR_CHANCE) | (owners.likeness < _CLEAR_LIKENESS))
    if len(unclear):
        for i, sighting in zip(
            unclear, nets.reader.reconsider(seen.pyramid, [backs[i][0] for i in unclear]), strict=True
        ):
            backs[i] = (sighting, backs[i][1])
        owners = match([sighting for sighting, _ in backs], looks, decks)
    readings = [_face(sighting, odds, chances, size) for (sighting, odds), chances in zip(faces, numbers, strict=True)]
    likeness = [_NO_NUMERAL_ODDS * (r.card.number is None and r.sighting.shown > _WHOLE_SHARE) for r in readings]
    for (sighting, odds), chances in zip(backs, owners.chances, strict=True):
        readings.append(_back(sighting, odds, chances, names, size))
    readings = _in_context(readings, np.concatenate([likeness, owners.likeness]))
    return sorted(readings, key=lambda reading: reading.card.at[::-1])


def _in_context(readings: list[Reading], likeness: Array) -> list[Reading]:
    """With less belief in what is unlike any known card, and in everything where no card is beyond doubt."""
    plain = [r.odds > PLAIN_ODDS and r.sighting.shown > _WHOLE_SHARE for r in readings]
    plain_backs = [r.sighting for r, p in zip(readings, plain, strict=True) if p and r.card.side == "back"]
    likeness = likeness.clip(min=_STRANGEST_ODDS)
    for i in np.flatnonzero(likeness < _IN_DECK_ODDS):
        # Several backs that are just alike are a deck, known or not.
        own = readings[i].sighting
        if not own.is_face and sum(back.pattern @ own.pattern > _ALIKE_COSINE for back in plain_backs) > 2:
            likeness[i] = _IN_DECK_ODDS
    game_in_view = any(p and odds >= _IN_DECK_ODDS for p, odds in zip(plain, likeness, strict=True))
    shifts = likeness + (0 if game_in_view else _NO_GAME_ODDS)
    return [with_odds(reading, reading.odds + shift) for reading, shift in zip(readings, shifts.tolist(), strict=True)]


def with_odds(reading: Reading, odds: float) -> Reading:
    return replace(reading, odds=odds, card=replace(reading.card, confidence=_confidence(odds, reading.certainty)))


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
    depth = sighting.mask * cv2.GaussianBlur(sighting.mask, (0, 0), 3, borderType=cv2.BORDER_CONSTANT)
    cell = np.array(cv2.minMaxLoc(depth)[3])
    x, y = np.clip(project(sighting.from_mask, cell), 0, np.subtract(size, 1)).tolist()
    quad = sighting.quad if sighting.quad[:2, 1].sum() < sighting.quad[2:, 1].sum() else half_turn(sighting.quad)
    return (round(x), round(y)), tuple((round(cx), round(cy)) for cx, cy in quad.tolist())
