"""Links the marks of the cards that two photos of one spread both show, so that each is counted once.

Every mark stays, so that either photo can be taken out again and leave the other whole.
"""

from collections.abc import Callable, Iterator
from math import dist

import numpy as np

from blitzcam.service.review import overlaps
from blitzcam.service.review.state import Mark, Review
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import contains, project, share_outside
from blitzcam.vision.io.picture import open_picture
from blitzcam.vision.layout.registration import register
from blitzcam.vision.layout.repeats import Overlap


def counted_once(review: Review, key: str, jpeg_of: Callable[[str], bytes]) -> Review:
    """`review` has the new photo `key`, with its marks and the questions whether to add them."""
    stills = [at for at in review.photos_of("backs") if review.photos[at].source in ("photo", "live")]
    if key not in stills:
        return review
    repeats: dict[str, list[str]] = {}
    questions = review.questions
    for twin in (at for at in stills if at != key):
        new, old = overlaps.outlined(review, key), overlaps.outlined(review, twin)
        ours, theirs = (Pyramid(open_picture(jpeg_of(at))) for at in (key, twin))
        found = register(overlaps.as_cards(new), ours, overlaps.as_cards(old), theirs)
        if not found:
            continue
        questions = {at: asked for at, asked in questions.items() if not overlaps.is_about_adding(asked, key, twin)}
        if found.is_sure and not overlaps.is_advised_retake(review, key, twin, found.overlap):
            for repeat, original in _links(review, key, twin, found.overlap):
                repeats.setdefault(repeat, []).append(original)
        else:
            questions[f"{key}-on-{twin}"] = overlaps.about_overlap(review, key, twin, found.overlap)
    photo = {**dict(review.photos[key]), "repeats": repeats}
    return review.changed(photos={**review.photos, key: photo}, questions=questions)


def _links(review: Review, key: str, twin: str, overlap: Overlap) -> Iterator[tuple[str, str]]:
    new, old = list(overlaps.outlined(review, key)), list(overlaps.outlined(review, twin))
    pairs = [(new[one], old[other]) for one, other in overlap.pairs]
    doubted = {asked.mark for asked in review.questions.values()}

    def worseness(at: str) -> tuple[bool, float, bool]:
        mark = review.marks[at]
        return not mark.answered and review.counts(mark), _outside(review, mark), at in doubted

    for pair in pairs:
        original, repeat = sorted(pair, key=worseness)
        yield repeat, original
    paired = {at for pair in pairs for at in pair}
    yield from _explained(review, key, twin, overlap.homography, paired)
    yield from _explained(review, twin, key, np.linalg.pinv(overlap.homography), paired)


def _explained(
    review: Review, photo: str, other: str, homography: Array, paired: set[str]
) -> Iterator[tuple[str, str]]:
    """The cut-off cards, marks by hand and doubted places of `photo` where only `other` has found a whole card."""
    whole = {at: mark for at, mark in overlaps.outlined(review, other).items() if not _outside(review, mark)}
    unpaired = {at: mark for at, mark in whole.items() if at not in paired}
    points = {at: mark.at for at, mark in review.marks_on(photo).items() if not mark.corners or _outside(review, mark)}
    points |= {at: asked.place for at, asked in review.questions.items() if asked.photo == photo and asked.place}
    for at in points.keys() - paired:
        (there,) = project(homography, np.array([points[at]], float))
        under = [each for each, mark in unpaired.items() if contains(np.array(mark.corners), there)]
        if under:
            yield at, min((dist(unpaired[each].at, there), each) for each in under)[1]


def _outside(review: Review, mark: Mark) -> float:
    return share_outside(np.array(mark.corners, float), review.photos[mark.photo].size)
