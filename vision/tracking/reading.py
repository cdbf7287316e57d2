"""Runs the photo nets on one small window of a frame."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from blitzcam.game.cards import COLOURS, TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.gallery import load_gallery, refiner_for_gallery
from blitzcam.vision.classification.matching import match_decks
from blitzcam.vision.classification.numerals import FilmedNumeralReader
from blitzcam.vision.detection.detector import load_detector
from blitzcam.vision.detection.refiner import Candidate, Detection
from blitzcam.vision.geometry.crops import cut
from blitzcam.vision.geometry.quads import card_length, project
from blitzcam.vision.inference.logits import sigmoid, softmax
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.tracking.events import Belief
from blitzcam.vision.tracking.motion import Moment
from blitzcam.vision.tracking.patches import white_gain
from blitzcam.vision.tracking.table_plane import TablePlane
from blitzcam.vision.tracking.template import Appearance, template_of

_WINDOW_PX = 112
_WINDOW_CARD_PX = 54
_REACH_LENGTHS = 0.72
"""From a window's middle to that of a card which it shows well enough."""
_LEAST_SCORE = 0.2
_MOST_A_WINDOW = 3
_LEAST_VISIBILITY = 0.45
"""A card that shows less may be one that peeps from under the top one."""
_LEAST_LOGIT = 6.5
_LOGIT_A_VISIBILITY = 4
"""The less of a card shows, the surer the refiner must be that it isn't a patch of cloth."""
_WORST_SIGMA_LENGTHS = 0.07
_WORST_MISFIT = 0.75
"""The log of an outline's stretch on the table. It lets a card in a hand through."""
_OVERRULING_LOGIT = 8
_TRUSTED_PLANE_CARDS = 5
_RESTING_CORRELATION = 0.7
_CONTEXT_BACKS = 16
"""The latest clear backs, which show what each deck's ink looks like in this light."""
_STRANGER_CHANCE = 0.02
"""That a deck of an unknown design is on a table whose decks were named."""
_MIRRORED_LOGIT = -2.5
_MOST_MIRROR_LOGIT = 30


@dataclass(frozen=True, eq=False)
class Resting:
    """A card at rest in one frame."""

    detection: Detection
    template: Appearance
    quad: Array
    """In steady pixels."""

    @cached_property
    def middle(self) -> Array:
        return np.asarray(self.quad.mean(axis=0))


class WindowReader:
    def __init__(self, decks: Collection[str] | None) -> None:
        self._decks, self._gallery = decks, load_gallery()
        self._detector, self._refiner = load_detector(), refiner_for_gallery()
        self._numerals = load_model(FilmedNumeralReader, "filmed.onnx")
        self._backs: deque[Detection] = deque(maxlen=_CONTEXT_BACKS)
        self._mirrored_logit = _MIRRORED_LOGIT

    def candidates(self, moment: Moment, plane: TablePlane, middle: Array) -> list[Candidate]:
        """Round a steady pixel. The window is seen from above, so cards have one size and shape wherever they lie."""
        to_frame = moment.to_frame @ plane.window(middle, _WINDOW_PX, _WINDOW_CARD_PX)
        card_px = float(card_length(plane.square(middle, 1))) / 1.2
        window = cut(moment.frame.bgr, to_frame, (_WINDOW_PX,) * 2, oversample=1 + (card_px > 1.6 * _WINDOW_CARD_PX))
        found = self._detector.find(cv2.convertScaleAbs(window, alpha=np.clip(white_gain(window), 1, 2)), _LEAST_SCORE)
        near = np.hypot(*(found.quads.mean(axis=1) - _WINDOW_PX / 2).T) < _REACH_LENGTHS * _WINDOW_CARD_PX
        return [
            Candidate(project(to_frame, found.points[i]), project(to_frame, found.quads[i]), float(found.scores[i]))
            for i in np.flatnonzero(near)[:_MOST_A_WINDOW]
        ]

    def resting(
        self, candidates: Sequence[Candidate], moment: Moment, before: Moment, plane: TablePlane
    ) -> list[Resting]:
        """Those that are cards, show well, and lay there in the frame before. The most visible comes first."""
        cards, trusted = [], plane.cards >= _TRUSTED_PLANE_CARDS
        for found in map(self._at_this_table, self._refiner.refine(moment.pyramid, candidates) if candidates else ()):
            quad = project(np.linalg.inv(moment.to_frame), found.quad)
            # The plane may have been fitted to cards in a hand. Then only a card that overrules it can correct it.
            fits = not trusted or found.card_logit > _OVERRULING_LOGIT or plane.misfit(quad) < _WORST_MISFIT
            if _is_plain(found) and fits:
                template = template_of(found, moment)
                if template.correlation(template.cut_from(before)) > _RESTING_CORRELATION:
                    cards.append(Resting(found, template, quad))
        return sorted(cards, key=lambda card: -card.detection.visibility)

    def identify(self, detection: Detection, moment: Moment) -> Belief:
        if not detection.is_face:
            return Belief((0.0,) * len(COLOURS) * TOP_NUMBER, self._decks_of(detection))
        likelihoods = self._numerals.likelihoods(moment.pyramid, [detection])[0]
        # A video is mirrored as a whole or not at all, so every face votes on that.
        upright, mirrored = likelihoods.sum(axis=1) / likelihoods.sum() + 0.01
        votes = self._mirrored_logit + float(np.log(mirrored / upright))
        self._mirrored_logit = min(max(votes, -_MOST_MIRROR_LOGIT), _MOST_MIRROR_LOGIT)
        numbers = sigmoid(np.array([-votes, votes])) @ likelihoods
        faces = np.outer(softmax(detection.colour_logits.astype(float)), numbers / numbers.sum())
        return Belief(tuple(faces.ravel().tolist()), {})

    def _at_this_table(self, found: Detection) -> Detection:
        """The refiner takes any print for a back. Among named decks, an unknown one is mostly a sleeve or a face."""
        if found.is_face or self._decks is None:
            return found
        prior = 1 - self._chances(found)[-1] * (1 - _STRANGER_CHANCE)
        return replace(found, class_logits=found.class_logits + np.log([1, 1, prior]))

    def _chances(self, back: Detection) -> Array:
        """Of each deck in the gallery, and last of none."""
        return np.asarray(match_decks([back, *self._backs], self._gallery, self._decks).probabilities[0])

    def _decks_of(self, back: Detection) -> dict[str | None, float]:
        chances = self._chances(back)
        if back.ink_visibility > 0.8:
            self._backs.append(back)
        decks: dict[str | None, float] = {}
        for deck, chance in zip([*(each.deck for each in self._gallery), None], chances.tolist(), strict=True):
            name = deck if self._decks is None or deck in self._decks else None
            decks[name] = decks.get(name, 0) + chance
        return {deck: chance for deck, chance in decks.items() if chance > 1e-5}


def _is_plain(found: Detection) -> bool:
    convincing = found.card_logit + _LOGIT_A_VISIBILITY * found.visibility > _LEAST_LOGIT
    return convincing and found.visibility > _LEAST_VISIBILITY and found.corner_sigma < _WORST_SIGMA_LENGTHS
