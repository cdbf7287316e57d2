"""From outlines to cards: each face's colour and number, each back's deck, and the probability that each is there."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from blitzcam.game.cards import COLOURS, STOCK_DECKS
from blitzcam.game.doubts import Point
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification import presence
from blitzcam.vision.classification.colours import SURE_COLOUR_CHANCE, face_colours
from blitzcam.vision.classification.gallery import Prototype, load_gallery, refiner_for_gallery
from blitzcam.vision.classification.matching import SAME_DESIGN_COSINE, match_decks
from blitzcam.vision.classification.numerals import load_numeral_reader
from blitzcam.vision.classification.pictures import check_pictures
from blitzcam.vision.classification.prints import print_likeness
from blitzcam.vision.classification.ribbons import TIGHT, read_face_up_ribbons
from blitzcam.vision.classification.strips import read_face_down_ribbons
from blitzcam.vision.classification.turning import turn_to_numerals
from blitzcam.vision.detection.detect import Detections, detect_cards, detect_finer
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.detection.suppression import Kept, picture_features
from blitzcam.vision.geometry.quads import as_outline, contains, project
from blitzcam.vision.inference.calibration import Features, fitted_logits
from blitzcam.vision.inference.logits import sigmoid, softmax
from blitzcam.vision.io.picture import Picture
from blitzcam.vision.table import Card

_SPREAD_SHARE = 0.7
"""A picture in which this share of the cards are backs shows a spread, not piles."""
_LEGIBLE_CHANCE = 0.5
"""A face whose likeliest number is under this is given none."""
_LEGIBLE_IF_PEEPING_CHANCE = 0.9
"""Likewise for one that lies under others in a pile, whose numeral is often half another card's."""
_CLEAR_DECK_CHANCE = 0.999
"""A back whose deck is less sure gets the mirrored passes: a round has some 70, and all must be right."""
_QUESTION_LOGIT = -0.2
_PLAIN_LOGIT = 4.0
"""One card as sure as this shows that the game is on the table."""
_PLAIN_TAUGHT_LOGIT = 1.0
"""So does a back of a taught deck, of which the nets are never as sure."""
_NO_GAME_LOGIT = -3.0
"""The prior against every card in a picture that has neither. The fitted models saw only pictures of the game."""


@dataclass(frozen=True)
class Hypothesis:
    """One possible card."""

    card: Card
    detection: Detection
    model: str
    """The fitted model that its features are for."""
    features: Mapping[str, float]
    certainty: float
    """The probability that its deck, or its colour and number, are right."""
    decks: Mapping[str | None, float]
    """For a back, the probability of each deck."""
    presence: float = 0.0
    """The probability that it is there."""
    listed: bool = False

    @property
    def is_unfamiliar(self) -> bool:
        """A back of a design that the nets never saw, and that only they found."""
        return self.card.side == "back" and self.card.deck not in STOCK_DECKS and not self.detection.picture

    @property
    def sureness(self) -> float:
        """The probability that it is rightly listed, as what it is, or rightly left out."""
        return self.presence * self.certainty if self.listed else 1 - self.presence

    def believed(self, probability: float, *, listed: bool) -> "Hypothesis":
        card = replace(self.card, confidence=round(probability * self.certainty, 3))
        return replace(self, card=card, presence=probability, listed=listed)


@dataclass(frozen=True)
class Classified:
    """Every possible card in one picture."""

    found: Detections
    decks: Collection[str] | None
    numbers: Array
    """(faces, 10), for those in `found.kept`."""
    prints: Array
    """The `print_likeness` of the backs there."""
    hypotheses: Sequence[Hypothesis]
    """From the top of the picture down."""
    ink_presence: Array
    """For each of `found.ink`, the probability that it is a card's."""
    elsewhere: Sequence[Array] = ()
    """In this picture's pixels, the outlines of the cards that other photos of the spread count."""
    repeated: int = 0
    """How many of those this one showed too."""

    def is_counted_elsewhere(self, point: Array) -> bool:
        return any(contains(quad, point) for quad in self.elsewhere)

    @property
    def cards(self) -> list[Hypothesis]:
        return [each for each in self.hypotheses if each.listed]

    @property
    def is_spread(self) -> bool:
        return sum(each.card.side == "back" for each in self.cards) >= _SPREAD_SHARE * max(1, len(self.cards))

    @property
    def missed_features(self) -> Features:
        backs = [each.detection for each in self.cards if each.card.side == "back"]
        doubt = sum(each.presence * (1 - each.presence) for each in self.hypotheses)
        unfamiliar = sum(each.is_unfamiliar for each in self.cards)
        return presence.missed_features(backs, doubt, unfamiliar, self.found)


def recognise(picture: Picture, decks: Collection[str] | None) -> Classified:
    return classify(check_pictures(detect_cards(picture, refiner_for_gallery()), decks), decks)


def recognise_finer(first: Classified) -> Classified:
    """The taught pictures are tried again too, from the new finds and from their own fits."""
    return classify(check_pictures(detect_finer(first.found), first.decks), first.decks)


def classify(found: Detections, decks: Collection[str] | None) -> Classified:
    found = read_face_down_ribbons(read_face_up_ribbons(found))
    read = load_numeral_reader().read(found.pyramid, [each.detection for each in found.kept if each.detection.is_face])
    found, numbers = turn_to_numerals(found, read)
    gallery, kept = load_gallery(), list(found.kept)
    backs = [i for i, each in enumerate(kept) if not each.detection.is_face]
    detections = [kept[i].detection for i in backs]
    prints = print_likeness(detections)
    sureness = match_decks(detections, gallery, decks, prints).probabilities[:, :-1].max(axis=1)
    unclear = [i for i, chance in zip(backs, sureness, strict=True) if chance < _CLEAR_DECK_CHANCE]
    faces = [i for i, each in enumerate(kept) if each.detection.is_face and each.logit > 0]
    unclear += [i for i in faces if softmax(kept[i].detection.colour_logits).max() < SURE_COLOUR_CHANCE]
    for i, flipped in zip(
        unclear, found.refiner.with_flips(found.pyramid, [kept[i].detection for i in unclear]), strict=True
    ):
        kept[i] = replace(kept[i], detection=flipped)
    return weigh(replace(found, kept=kept), numbers, prints, gallery, decks)


def weigh(
    found: Detections, numbers: Array, prints: Array, gallery: Sequence[Prototype], decks: Collection[str] | None
) -> Classified:
    """The part of `classify` that runs no net."""
    faces, backs = ([each for each in found.kept if each.detection.is_face == face] for face in (True, False))
    hypotheses = _faces(faces, numbers, found.pyramid.size) + _backs(backs, prints, gallery, decks, found)
    logits = np.array([fitted_logits(each.model, each.features) for each in hypotheses])
    logits += _NO_GAME_LOGIT * _boards(hypotheses, logits)
    # In a lattice, two cards' print can be outlined as a third. What only the refiner sees there is a question.
    unseen = [each.is_unfamiliar and not each.detection.score and each.model != "swept" for each in hypotheses]
    logits[unseen] = logits[unseen].clip(max=_QUESTION_LOGIT)
    known = np.array([each.card.deck not in (None, *STOCK_DECKS) for each in hypotheses], bool)
    in_play = logits.max(initial=0) > _PLAIN_LOGIT or logits[known].max(initial=0) > _PLAIN_TAUGHT_LOGIT
    chances = sigmoid(logits + _NO_GAME_LOGIT * (not in_play)).tolist()
    hypotheses = [each.believed(p, listed=p > 0.5) for each, p in zip(hypotheses, chances, strict=True)]
    ink = sigmoid(fitted_logits("ink", presence.ink_features(found.ink)))
    return Classified(found, decks, numbers, prints, sorted(hypotheses, key=lambda each: each.card.at[::-1]), ink)


def _boards(hypotheses: Sequence[Hypothesis], logits: Array) -> Array:
    """Floor boards look like a ribbon of unknown backs, but no whole card of their design lies on top."""
    detections = [each.detection for each in hypotheses]
    whole = [d for d, logit in zip(detections, logits, strict=True) if logit > 1 and d.is_whole]
    whole = [each for each in whole if not (each.sweep and each.sweep.step)]
    return np.array(
        [
            each.is_unfamiliar
            and not each.card.deck
            and not any(each.detection.embedding @ card.embedding > SAME_DESIGN_COSINE for card in whole)
            and sum(each.detection.embedding @ other.embedding > SAME_DESIGN_COSINE for other in detections) > 3
            for each in hypotheses
        ],
        bool,
    )


def _faces(faces: Sequence[Kept], numbers: Array, size: tuple[int, int]) -> list[Hypothesis]:
    hypotheses = []
    rows, in_this_light = _rows(presence.face_features(faces, numbers)), face_colours(faces)
    for face, features, chances, colours in zip(faces, rows, numbers, in_this_light, strict=True):
        detection = face.detection
        peeps = detection.visibility < TIGHT * (1 - detection.outside) and not detection.sweep
        is_legible = chances.max() > (_LEGIBLE_IF_PEEPING_CHANCE if peeps else _LEGIBLE_CHANCE)
        number = int(chances.argmax()) + 1 if is_legible else None
        certainty = float(colours.max() * (chances.max() if number else 1))
        colour = COLOURS[int(colours.argmax())]
        card = Card(_visible_point(detection, size), as_outline(detection.quad), "face", colour, number, None, 0)
        hypotheses.append(Hypothesis(card, detection, "face", features, certainty, {}))
    return hypotheses


def _backs(
    backs: Sequence[Kept], prints: Array, gallery: Sequence[Prototype], named: Collection[str] | None, found: Detections
) -> list[Hypothesis]:
    if not backs:
        return []
    matches = match_decks([back.detection for back in backs], gallery, named, prints)
    names = [*(each.deck if named is None or each.deck in named else None for each in gallery), None]
    legible = [found.legible.get(each.deck) for each in gallery]
    stock = np.array([each.deck in STOCK_DECKS for each in gallery])
    hypotheses, size = [], found.pyramid.size
    for back, features, row in zip(
        backs,
        _rows(presence.back_features(backs, matches, legible, stock)),
        matches.probabilities.tolist(),
        strict=True,
    ):
        decks: dict[str | None, float] = defaultdict(float)
        for column in np.flatnonzero(row):
            decks[names[column]] += row[column]
        deck, detection = max(decks, key=decks.__getitem__), back.detection
        card = Card(_visible_point(detection, size), as_outline(detection.quad), "back", None, None, deck, 0)
        model = "back" if deck in STOCK_DECKS else "other back"
        # An edge says that a card is there, but not that it is one of ours. The top one shows enough to tell.
        if detection.sweep and (detection.sweep.step or detection.sweep.is_disputed):
            model, features = "swept", presence.swept_features(detection, detection.sweep, features, backs)
        elif detection.picture:
            model, features = "picture", picture_features(detection, back.misfit, back.claimed)
        hypotheses.append(Hypothesis(card, detection, model, features, decks[deck], dict(decks)))
    return hypotheses


def _rows(features: Features) -> list[dict[str, float]]:
    return [dict(zip(features, row, strict=True)) for row in np.array(list(features.values())).T.tolist()]


def _visible_point(detection: Detection, size: tuple[int, int]) -> Point:
    """As deep in the visible part as any."""
    depth = detection.mask * cv2.GaussianBlur(detection.mask, (0, 0), 3, borderType=cv2.BORDER_CONSTANT)
    cell = np.array(cv2.minMaxLoc(depth)[3])
    x, y = np.clip(project(detection.from_mask, cell), 0, np.subtract(size, 1)).tolist()
    return round(x), round(y)
