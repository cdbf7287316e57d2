"""What the nets make of each photo of a trial, kept without its pixels, and which labelled card each find is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from blitzcam.datasets.evaluation.trials import no_taught_decks, teaching_photos
from blitzcam.datasets.labels import Label, read_labels
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification import taught
from blitzcam.vision.classification.classify import Classified, recognise, recognise_finer
from blitzcam.vision.classification.gallery import Prototype, load_gallery
from blitzcam.vision.classification.specimens import marked_back, searches, specimen_of
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import CARD_ASPECT, card_length, corner_distance, project
from blitzcam.vision.inference.calibration import Features
from blitzcam.vision.io.picture import Picture, open_picture
from blitzcam.vision.layout.count_constraint import constrain_count, wants_a_finer_pass

NO_CARD = -1

_MAP_PX_A_LENGTH = 40
"""The resolution of the map of which card shows where."""
_LEAST_VISIBLE_SHARE = 0.15
"""Of a card. An edge that peeps from a pile isn't to be listed."""
_OWN_MASK_SHARE = 0.4
"""Of a detection's mask, on the card that it is taken to be."""
_EXACT_OUTLINE_LENGTHS = 0.06
_RIGHT_OUTLINE_LENGTHS = 0.2
"""An outline further off than this is of no card."""


@dataclass(frozen=True)
class Sample:
    labels: Sequence[Label]
    """From the lowest card to the highest."""
    gallery: Sequence[Prototype]
    readings: Sequence[Classified]
    """The first, and then that with the finer pass if the pipeline would make it."""
    is_spread: bool

    @cached_property
    def _quads(self) -> Array:
        return np.array([label.corners for label in self.labels], float)

    @cached_property
    def _top_cards(self) -> tuple[float, Array]:
        """A scale, and at it the index of the card that shows at each pixel."""
        scale = _MAP_PX_A_LENGTH / float(np.median(card_length(self._quads)))
        width, height = np.ceil(np.multiply(self.readings[0].found.pyramid.size, scale)).astype(int)
        shown = np.full((height, width), NO_CARD, np.int16)
        for index, quad in enumerate(self._quads):
            cv2.fillConvexPoly(shown, (quad * scale).round().astype(np.int32), (index,))
        return scale, shown

    @cached_property
    def visible(self) -> Array:
        """For each label, whether enough of it shows for it to be listed."""
        scale, shown = self._top_cards
        pixels = np.bincount(shown.ravel() + 1, minlength=len(self.labels) + 1)[1:]
        return np.asarray(pixels * CARD_ASPECT / (card_length(self._quads) * scale) ** 2 > _LEAST_VISIBLE_SHARE)

    def cards_at(self, points: Array) -> Array:
        scale, shown = self._top_cards
        x, y = np.clip((points * scale).round().astype(int), 0, np.array(shown.shape[::-1]) - 1).T
        return np.asarray(shown[y, x])

    def card_of(self, detection: Detection) -> int:
        """The index of the label that most of its mask lies on."""
        cells = np.indices(detection.mask.shape)[::-1].reshape(2, -1).T
        shares = np.bincount(self.cards_at(project(detection.from_mask, cells)) + 1, detection.mask.ravel())
        index = int(shares.argmax()) - 1
        if index == NO_CARD or shares.max() <= _OWN_MASK_SHARE * shares.sum() or not self.visible[index]:
            return NO_CARD
        same_size = abs(np.log(detection.length / card_length(self._quads[index]))) < np.log(1.5)
        return index if same_size and detection.is_face == (self.labels[index].side == "face") else NO_CARD

    def outlines_a_card(self, detection: Detection) -> bool:
        index = self.card_of(detection)
        gap = corner_distance(detection.quad, self._quads[index]) / detection.length
        return bool(index != NO_CARD and gap < _RIGHT_OUTLINE_LENGTHS)

    def cards_of(self, evidence: Classified) -> dict[int, int]:
        """By the `id` of each kept detection. A card goes to its exact outline, or else to its likeliest detection."""
        detections, cards = [kept.detection for kept in evidence.found.kept], {}
        if detections:
            gaps = np.array([corner_distance(self._quads, each.quad) / each.length for each in detections])
            gaps[np.not_equal.outer([e.is_face for e in detections], [e.side == "face" for e in self.labels])] = np.inf
            exact = (gaps < _EXACT_OUTLINE_LENGTHS) & (gaps == gaps.min(axis=1, keepdims=True)) & self.visible
            for index in np.flatnonzero(exact.any(axis=0)).tolist():
                own = [detections[i] for i in np.argsort(gaps[:, index]) if exact[i, index]]
                # Of two with one outline, one may be the neighbour's strip.
                best = min(own, key=lambda each: len(own) > 1 and self.card_of(each) != index)
                cards[id(best)] = index
        for each in (each for each in detections if id(each) not in cards):
            index = self.card_of(each)
            cards[id(each)] = NO_CARD if index in cards.values() else index
        return cards


def samples_of(trial: Path) -> Iterator[Sample]:
    """Its decks are taught from their labelled corners, so that a refusal costs no sample."""
    labels = read_labels(trial)
    with no_taught_decks():
        for deck, name in teaching_photos(labels).items():
            pyramid = Pyramid(open_picture(trial / name))
            backs = [marked_back(pyramid, label.corners or ()) for label in labels.pop(name)]
            taught.keep(deck, [specimen_of(pyramid, back) for back in backs])
        for name, cards in labels.items():
            picture, is_spread = open_picture(trial / name), all(card.side == "back" for card in cards)
            readings = [recognise(picture, None)]
            totals = (None, len(cards)) if is_spread else ()
            if any(wants_a_finer_pass(readings, constrain_count(readings, total)) for total in totals):
                readings.append(recognise_finer(readings[0]))
            picture.release()
            yield Sample(cards, load_gallery(), [_without_pixels(each, picture) for each in readings], is_spread)


def lessons_of(trial: Path) -> Iterator[tuple[Features, Array]]:
    """For each teaching photo, the features of what the first search outlines, and whether each is a card."""
    labels = read_labels(trial)
    for name in teaching_photos(labels).values():
        quads = np.array([label.corners for label in labels[name]], float)
        if found := next(searches(Pyramid(open_picture(trial / name)))):
            gaps = np.array([(corner_distance(quads, each.back.quad) / card_length(quads)).min() for each in found])
            features = {feature: np.array([each.features[feature] for each in found]) for feature in found[0].features}
            yield features, gaps < _EXACT_OUTLINE_LENGTHS


def _without_pixels(evidence: Classified, picture: Picture) -> Classified:
    found, nothing = evidence.found, np.zeros(0)
    found = replace(
        found,
        pyramid=Pyramid(picture),
        passes=[replace(each, proposals=replace(each.proposals, cells=nothing)) for each in found.passes],
        refined=[replace(each, crop=nothing) for each in found.refined],
        kept=[replace(each, detection=replace(each.detection, crop=nothing)) for each in found.kept],
    )
    return replace(evidence, found=found, hypotheses=())
