"""Learns a new deck from a photo of its backs, and checks that it can be found again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blitzcam.game.decks import new_deck_name
from blitzcam.game.doubts import Code, Point
from blitzcam.game.errors import TeachingError
from blitzcam.game.names import name_key
from blitzcam.vision.arrays import Array
from blitzcam.vision.classification import taught
from blitzcam.vision.classification.classify import recognise
from blitzcam.vision.classification.designs import design_groups
from blitzcam.vision.classification.gallery import load_gallery
from blitzcam.vision.classification.matching import SAME_DESIGN_COSINE, match_decks
from blitzcam.vision.classification.specimens import completed_specimen, marked_back, search_backs, specimen_of
from blitzcam.vision.detection.quality import picture_doubts
from blitzcam.vision.detection.refiner import Candidate, Detection, ink_gaps, load_refiner
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import as_outline, is_convex, rotation, shared_area
from blitzcam.vision.io.picture import Picture, open_picture
from blitzcam.vision.table import Outline

_MOST_SPECIMENS = 6
"""More add nothing, and each is embedded whenever the program starts."""
_TWIN_INK = 0.12
"""In CIELAB / 100. Inks nearer than this can't be told apart under a kitchen lamp."""
_SAME_CARD_SHARE = 0.7
"""Of the outline that was taught and of one that is found, in common."""
_ROUND_CARD_PX = 110
_TURN_RADIANS = 0.6
_LESS_VISIBLE_SHARE = 0.25
"""Of a card. A back in a spread that shows this much less than the best isn't learned from."""
_LEAST_SHARPNESS = 0.75
"""Less than a round's photo needs: no small print is read, and a soft design can pass for some blur."""
_SPOILED = (Code.GREYSCALE, Code.TOO_DARK, Code.BLURRED, Code.SMALL_CARDS)

_HOW = "one whole card face down on a plain table of another colour"
_NOT_FOUND_AGAIN = (
    f"The deck is saved, but blitzcam couldn't find it again in the same photo, so it may miss its cards. Teach it "
    f"once more from {_HOW}, or count this deck by hand."
)


class TwinDeckError(TeachingError):
    """The backs are those of a deck that is already known."""

    def __init__(self, name: str, deck: str) -> None:
        super().__init__(
            f"{name!r} is too like {deck!r} to be told from it: they have the same design in nearly the same colour. "
            f"If it is that deck, play with it as {deck!r}."
        )
        self.deck = deck


@dataclass(frozen=True)
class Learned:
    backs: int
    found_again: bool | None = None
    """None if that wasn't tried."""

    @property
    def advice(self) -> str | None:
        return _NOT_FOUND_AGAIN if self.found_again is False else None


@dataclass(frozen=True)
class _Example:
    picture: Picture
    back: Detection
    specimen: Array


def find_backs(picture: Picture) -> tuple[Outline, ...]:
    """The backs that `teach` would learn from, the clearest first, and then any of other decks."""
    return tuple(as_outline(back.quad) for design in search_backs(Pyramid(picture)).designs for back in design)


def teach(name: str, pictures: Sequence[Picture], outlines: Sequence[Sequence[Outline]] | None = None) -> Learned:
    """Keep the deck under that name, in place of any taught before. `outlines` has the backs of each picture."""
    name, examples = new_deck_name(name), []
    for index, picture in enumerate(pictures):
        pyramid = Pyramid(picture)
        backs = _found_backs(pyramid) if outlines is None else [marked_back(pyramid, each) for each in outlines[index]]
        examples += [_Example(picture, back, specimen_of(pyramid, back)) for back in backs]
    if not examples:
        raise TeachingError("Teaching a deck takes a photo of at least one of its backs.")
    if outlines is None and len(pictures) > 1 and len(design_groups([each.back for each in examples])) > 1:
        raise TeachingError("The backs in these photos aren't all alike. Teach one deck at a time.")
    examples = sorted(examples, key=lambda each: -each.back.firmness)[:_MOST_SPECIMENS]
    _learn(name, examples)
    picture = examples[0].picture
    return Learned(len(examples), _is_found(name, picture, [each.back for each in examples if each.picture is picture]))


def teach_from_round(name: str, picture: Picture, backs: Sequence[tuple[Point, Outline]]) -> Learned:
    """From backs that were read in a spread, each given by its `at` and `corners`. They may be partly covered.

    The spread's next reading shows whether they are found again.
    """
    name, pyramid = new_deck_name(name), Pyramid(picture)
    candidates = [Candidate(np.array(at, float), np.array(corners, float), 1) for at, corners in backs]
    seen = load_refiner().predict(pyramid, [candidate for candidate in candidates if is_convex(candidate.quad)])
    if not seen:
        raise TeachingError("Teaching a deck takes at least one of its backs.")
    seen.sort(key=lambda back: -back.visibility)
    clearest = [back for back in seen[:_MOST_SPECIMENS] if back.visibility > seen[0].visibility - _LESS_VISIBLE_SHARE]
    _learn(name, [_Example(picture, back, completed_specimen(pyramid, back)) for back in clearest])
    return Learned(len(clearest))


def _found_backs(pyramid: Pyramid) -> list[Detection]:
    search = search_backs(pyramid)
    backs = search.designs[0] if search.designs else []
    faults = [doubt.message for doubt in picture_doubts(pyramid, backs, _LEAST_SHARPNESS) if doubt.code in _SPOILED]
    if not backs:
        faults = faults or [f"{search.lack}. Photograph {_HOW}."]
    if len(search.designs) > 1:
        faults.append("these backs aren't all alike. Photograph one deck at a time.")
    if faults:
        raise TeachingError(f"{pyramid.name}: {faults[0]} Or give the four corners of one back.")
    return backs


def _learn(name: str, examples: Sequence[_Example]) -> None:
    _refuse_twin(name, [each.back for each in examples])
    taught.keep(name, [each.specimen for each in examples])


def _refuse_twin(name: str, backs: Sequence[Detection]) -> None:
    """Only for a deck that these backs would be read as, so that playing with that one works."""
    gallery = [prototype for prototype in load_gallery() if name_key(prototype.deck) != name_key(name)]
    matches = match_decks(backs, gallery, None)
    likeliest = int(matches.probabilities.sum(axis=0).argmax())
    if likeliest < len(gallery) and np.median(matches.cosines[:, likeliest]) > SAME_DESIGN_COSINE:
        twin, ink = gallery[likeliest], np.median([back.ink_lab for back in backs], axis=0)
        # A stock deck's ink is known only as a range over print runs.
        if ink_gaps(ink, twin.ink_lab) < _TWIN_INK + (0 if twin.taught else np.sqrt(np.trace(twin.spread))):
            raise TwinDeckError(name, twin.deck)


def _is_found(name: str, picture: Picture, backs: Sequence[Detection]) -> bool:
    """Whether a reading gives most of those backs to the deck. They are turned and shrunk first, as in a round."""
    first, corners = backs[0].quad, np.concatenate([back.quad for back in backs])
    linear = rotation(_TURN_RADIANS) * min(_ROUND_CARD_PX / backs[0].length, 1)
    low, high = (corners @ linear.T).min(axis=0) - _ROUND_CARD_PX, (corners @ linear.T).max(axis=0) + _ROUND_CARD_PX
    width, height = (high - low).astype(int).tolist()
    changed = Pyramid(picture).straightened(first, first @ linear.T - low, (width, height))
    cards = recognise(open_picture(changed), None).cards
    quads = [(each.detection.quad + low) @ np.linalg.inv(linear).T for each in cards if each.card.deck == name]
    found = sum(
        any(min(shared_area(q, b.quad), shared_area(b.quad, q)) > _SAME_CARD_SHARE for q in quads) for b in backs
    )
    return 2 * found > len(backs)
