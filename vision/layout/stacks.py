"""Groups the cards of a picture into stacks, and weighs what each stack alone says about being a Dutch Pile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.game.cards import COLOURS, TOP_NUMBER, Colour
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.geometry.plane import Plane
from blitzcam.vision.geometry.quads import UNIT_QUAD, axes, homography, project, shared_area
from blitzcam.vision.inference.logits import sigmoid, softmax
from blitzcam.vision.table import Card

_SAMPLES = np.stack(np.meshgrid(np.linspace(-0.42, 0.42, 6), np.linspace(-0.44, 0.44, 8)), -1).reshape(-1, 2)
"""Points on the unit card at which to ask which card shows."""
_NEIGHBOUR_WIDTHS = 1.8
"""A card's diagonal: cards whose middles are further apart can't overlap."""
_PEEPING_WIDTHS = 0.75
"""A card whose middle is this near to that of one on top of it is in the same stack."""
_BURIED_SHARE = 0.4
"""Of a card: with more covered, it tops no stack."""
_TOUCHING_SHARE = 0.17
"""Of a card: with less covered, it only touches its neighbour."""
_PLAIN_LOGIT = 4.0
"""The refiner's belief in a face that may tell a stack's colours."""
_PLAIN_COLOUR_CHANCE = 0.98
"""And in its colour, since one wrong colour makes a Dutch Pile look mixed."""

_MIXED_LOGIT = 5.5
"""That a stack is a player's own, if another colour peeps from under its top: in the centre that takes a misplay."""
_ONE_COLOUR_LOGIT = -2.5
"""Likewise if only its own colour does."""
_LONE_ONE_LOGIT = -2.0
"""Likewise for a 1, which a player plays as soon as it shows."""
_SQUARED_LOGIT_A_CARD = 0.4
"""The higher a pile, the less likely that it is squared up so well as to look like one card."""
_MOST_SQUARED_LOGIT = 1.6
"""Tidy players square up even a high one."""
_FACE_DOWN_LOGITS = (2.0, -5.5, 7.0, 4.0)
"""For a back on top: alone, and what is added by a colour under it, a second colour, and more backs."""

FIRM_LOGIT = 3.5
"""Log odds at which a stack is a player's own wherever it lies."""


@dataclass(frozen=True)
class Stack:
    top: int
    """The index of its top card."""
    xy: Array
    """On the table, in card widths."""
    along: Array
    """The unit vector along its top card."""
    colour: Colour | None
    height: int | None
    """What it would count as a Dutch Pile; None if its top can't be read."""
    own_logit: float
    """The log odds, from its looks alone, that it is a player's own."""
    overlaps: bool = False
    """It lies partly under a pile that it may belong to."""
    below: tuple[int, ...] = ()
    """The plain faces under its top card."""


def find_stacks(cards: Sequence[Card], detections: Sequence[Detection], plane: Plane) -> list[Stack]:
    quads = plane.flatten(np.array([s.quad for s in detections]))
    centres = quads.mean(axis=1)
    covered = _covered(detections, centres)
    above, doubtful = {}, set()
    for i, card in enumerate(cards):
        j = int(covered[i].argmax())
        other = cards[j]
        follows = card.colour == other.colour and (card.number is None or card.number < (other.number or 0))
        near = np.linalg.norm(centres[i] - centres[j]) < _PEEPING_WIDTHS
        peeps = near and covered[i, j] > 0 and detections[j].visibility > detections[i].visibility
        if peeps or (covered[i].sum() > _BURIED_SHARE and covered[i, j] > covered[j, i]):
            above[i] = j
        elif covered[i, j] > _TOUCHING_SHARE and follows and card.side == "face":
            doubtful.add(i)
    stacks, tops = [], [i for i in range(len(cards)) if i not in above]
    for top in tops:
        below = [i for i in above if _top_of(i, above) == top and _is_plain(detections[i])]
        along = axes(quads[top])[:, 1]
        # A neighbour that reaches under the top card shows its own colour there.
        around = [i for i in tops if i != top and np.linalg.norm(centres[i] - centres[top]) < _NEIGHBOUR_WIDTHS]
        beside = {cards[i].colour for i in around if shared_area(quads[i], quads[top]) > 0} - {cards[top].colour}
        peeping = sigmoid(detections[top].under_logits) * [*(colour not in beside for colour in COLOURS), 1]
        colour, height, logit = _weigh(cards[top], [cards[i] for i in below], peeping)
        # A Post Pile is built towards its owner, and only its lowest card is in line with the others.
        base = max([top, *below], key=lambda i: abs((centres[i] - centres[top]) @ along)) if logit > FIRM_LOGIT else top
        unit = along / np.linalg.norm(along)
        stacks.append(Stack(top, centres[base], unit, colour, height, logit, top in doubtful, tuple(below)))
    return stacks


def _covered(detections: Sequence[Detection], centres: Array) -> Array:
    """[i, j] is the share of card i's outline in which card j shows instead."""
    points = np.array([project(homography(UNIT_QUAD, s.quad), _SAMPLES) for s in detections])
    hidden = 1 - np.array([s.mask_at(own) for s, own in zip(detections, points, strict=True)])
    covered = np.zeros((len(detections), len(detections)))
    for j, detection in enumerate(detections):
        near = np.flatnonzero(np.linalg.norm(centres - centres[j], axis=1) < _NEIGHBOUR_WIDTHS)
        covered[near, j] = (detection.mask_at(points[near].reshape(-1, 2)).reshape(len(near), -1) * hidden[near]).mean(
            axis=1
        )
    np.fill_diagonal(covered, 0)
    return covered


def _is_plain(detection: Detection) -> bool:
    """It is surely a face, and of the colour that it seems."""
    return (
        detection.is_face
        and detection.card_logit > _PLAIN_LOGIT
        and softmax(detection.colour_logits).max() > _PLAIN_COLOUR_CHANCE
    )


def _top_of(index: int, above: dict[int, int]) -> int:
    for _ in above:
        index = above.get(index, index)
    return index


def _weigh(top: Card, below: Sequence[Card], peeping: Array) -> tuple[Colour | None, int | None, float]:
    """`peeping` is the chance that each colour, or a back, shows from under the top card."""
    colours, backs = peeping[:-1].copy(), float(peeping[-1])
    for card in below:
        if card.colour:
            colours[COLOURS.index(card.colour)] = 1
    if top.colour is None:
        # A turned 10 lies on faces of one colour; a player's stock, or a stray back, doesn't.
        second, first = np.sort(colours)[-2:]
        colour = COLOURS[int(colours.argmax())] if first > 0.5 else None
        return colour, TOP_NUMBER, float(np.dot(_FACE_DOWN_LOGITS, (1, first, second, backs)))
    same = colours[COLOURS.index(top.colour)]
    mixed = np.delete(colours, COLOURS.index(top.colour)).max()
    squared = min(_MOST_SQUARED_LOGIT, _SQUARED_LOGIT_A_CARD * ((top.number or 4) - 1))
    alone = _LONE_ONE_LOGIT if top.number == 1 else same * _ONE_COLOUR_LOGIT + (1 - same) * squared
    return top.colour, top.number, float(mixed**2 * _MIXED_LOGIT + (1 - mixed**2) * alone)
