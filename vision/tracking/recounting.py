"""A short row of backs is counted a second time, by the cards' edges. The first count went by their print."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from blitzcam.game.cards import BLITZ_PILE_SIZE, STOCK_DECKS
from blitzcam.vision.classification.gallery import refiner_for_gallery
from blitzcam.vision.classification.ribbons import count_edges
from blitzcam.vision.detection.detect import Detections
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.inference.calibration import SURE_CHANCE
from blitzcam.vision.io.picture import Picture
from blitzcam.vision.tracking.spreads import SeenStack


def recounted(picture: Picture, stacks: Sequence[SeenStack]) -> tuple[SeenStack, ...]:
    """A card that shows only a strip of paper is missed with no doubt, but its edge is there."""
    found = Detections(Pyramid(picture), refiner_for_gallery())

    def is_confirmed(stack: SeenStack) -> bool:
        is_sure = not (stack.fewer or stack.more) and math.prod(card.confidence for card in stack.row) >= SURE_CHANCE
        # A taught design may have no border, and its edges then show no better than its print.
        if not (is_sure and stack.deck in STOCK_DECKS and 0 < len(stack.row) <= BLITZ_PILE_SIZE):
            return False
        quads, points = np.array([card.corners for card in stack.row]), np.array([card.at for card in stack.row])
        return count_edges(found, quads.astype(float), points.astype(float)) == stack.cards

    return tuple(replace(stack, is_recounted=is_confirmed(stack)) for stack in stacks)
