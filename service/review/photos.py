"""From an uploaded photo to its part of a review."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from hashlib import sha256
from math import prod

import cv2

from blitzcam.decks import known_decks
from blitzcam.game.evidence import count_piles
from blitzcam.service.errors import RefusalError
from blitzcam.service.review import overlaps
from blitzcam.service.review.marking import mark_table
from blitzcam.service.review.state import MOST_PHOTOS, Kind, Mark, Photo, Question, Review, ShownKind, Source
from blitzcam.service.storage.database import new_id
from blitzcam.vision import pipeline
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.limits import LARGEST_DECODE_PIXELS
from blitzcam.vision.io.picture import Picture, open_picture
from blitzcam.vision.layout.repeats import earlier_copies
from blitzcam.vision.table import Table

STORED_LONG_SIDE_PX = 2000
LONGEST_STORED_SIDE_PX = 2048
MOST_BACKS_AMONG_PILES = 2
"""For each player: their face-down stock, and a finished pile."""


@dataclass(frozen=True)
class StoredPhoto:
    digest: str
    jpeg: bytes
    """Reduced, and encoded from the pixels alone, so it says nothing of where it was taken."""
    size: tuple[int, int]


@dataclass(frozen=True)
class ReadPhoto:
    kind: Kind
    table: Table
    stored: StoredPhoto
    source: Source = "photo"
    earlier_round: int | None = None
    """The number of a saved round that has the same photo."""


def read_photo(data: bytes, name: str, kind: Kind | None, review: Review, earlier: Sequence[bytes]) -> ReadPhoto:
    """Without a `kind`, the photo is found to show the piles or the backs. `earlier` are the round's stored photos."""
    picture = open_picture(data, name)
    # Recognition begins with a decode on one core, which leaves another free for this.
    with ThreadPoolExecutor(1, "reducing") as beside:
        stored = beside.submit(_for_storing, data, picture.copy(), earlier)
        if picture.size[0] * picture.size[1] > LARGEST_DECODE_PIXELS:
            # A progressive JPEG takes memory by its full size, however small the decode, so not two at once.
            stored.result()
        return ReadPhoto(*_read_cards(picture, kind, review), stored.result())


def read_stored(stored: StoredPhoto, kind: Kind, review: Review) -> ReadPhoto:
    return ReadPhoto(*_read_cards(open_picture(stored.jpeg, "the photo"), kind, review), stored)


def reduced(picture: Picture) -> StoredPhoto:
    pixels = picture.at_least(STORED_LONG_SIDE_PX)
    height, width = pixels.shape[:2]
    # A photo that decodes to about the right size is kept at that size, which is sharper and quicker.
    if max(width, height) > LONGEST_STORED_SIDE_PX:
        scale = STORED_LONG_SIDE_PX / max(width, height)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return stored_frame(pixels)


def stored_frame(bgr: Array) -> StoredPhoto:
    jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
    return StoredPhoto(sha256(jpeg).hexdigest(), jpeg, (bgr.shape[1], bgr.shape[0]))


def with_photo(review: Review, read: ReadPhoto) -> tuple[Review, str]:
    """The review with one more photo, and its id."""
    if any(photo.digest == read.stored.digest for photo in review.photos.values()):
        raise _same_photo()
    table = read.table
    changed, key = with_picture(review, read.kind, read.stored, read.source, table.chance_exact)
    if read.kind == "piles":
        table = replace(table, warnings=count_piles(table.piles, len(review.seats), table.warnings).doubts)
    marks, questions = mark_table(key, read.kind, table, read.stored.size, review.seats)
    if read.earlier_round:
        questions[f"{key}-earlier"] = Question(photo=key, code="earlier-round", earlier_round=read.earlier_round)
    return with_marks(changed, key, marks, questions), key


def with_marks(review: Review, key: str, marks: dict[str, Mark], questions: dict[str, Question]) -> Review:
    """For the picture `key`, which has none yet. Backs are asked about if they may not be new ones."""
    marked = review.changed(marks=review.marks | marks)
    reasons = overlaps.reasons_not_to_add(marked, key) if review.photos[key].kind == "backs" else {}
    return marked.changed(questions=review.questions | reasons | questions)


def with_picture(
    review: Review, kind: ShownKind, stored: StoredPhoto, source: Source, chance_exact: float = 1.0
) -> tuple[Review, str]:
    """With no marks on it yet. Backs add up; a picture of any other kind replaces the old one."""
    kept = {key: photo for key, photo in review.photos.items() if photo.kind != kind or kind == "backs"}
    if len(kept) >= MOST_PHOTOS:
        raise RefusalError(422, "too-many-photos", f"A round can have {MOST_PHOTOS} photos. Remove one first.")
    key = new_id()
    order = max((photo.order for photo in review.photos.values()), default=0) + 1
    photo = Photo(
        kind=kind, size=stored.size, order=order, digest=stored.digest, source=source, chance_exact=chance_exact
    )
    return review.changed(photos={**kept, key: photo}), key


def decks_in_play(review: Review) -> list[str] | None:
    known = known_decks()
    return [deck for deck in review.seats.values() if deck in known] or None


def cards_unaccounted_for(review: Review) -> tuple[int | None, float]:
    """How many more backs the piles call for, if none so far is in doubt, and the chance that the piles are right."""
    total, piles = review.pile_total, review.photos_of(review.piles_kind)
    doubted = {question.photo for question in review.open_questions() if not question.play}
    if total is None or not doubted <= set(piles):
        return None, 1.0
    chance = prod(review.photos[key].chance_exact for key in doubted)
    return max(total - review.tally("backs").total(), 0) or None, chance


def without_photo(review: Review, key: str | None) -> Review:
    return review.changed(photos={other: photo for other, photo in review.photos.items() if other != key})


def is_copy(stored: StoredPhoto, earlier: Sequence[bytes]) -> bool:
    """Whether it is one of those JPEGs, however it has been reduced or saved since."""
    return bool(earlier) and len(earlier) in earlier_copies([open_picture(jpeg) for jpeg in (*earlier, stored.jpeg)])


def _same_photo() -> RefusalError:
    return RefusalError(409, "same-photo", "That photo is already part of this round, so it isn't counted again.")


def _for_storing(data: bytes, picture: Picture, earlier: Sequence[bytes]) -> StoredPhoto:
    stored = replace(reduced(picture), digest=sha256(data).hexdigest())
    if is_copy(stored, earlier):
        raise _same_photo()
    return stored


def _read_cards(picture: Picture, kind: Kind | None, review: Review) -> tuple[Kind, Table]:
    decks = decks_in_play(review)
    if kind == "piles":
        return kind, pipeline.read_piles(picture)
    if kind == "blitz":
        return kind, pipeline.read_backs([picture], decks)[0]
    missing = cards_unaccounted_for(review)
    if kind == "backs":
        return kind, pipeline.read_backs([picture], decks, *missing)[0]
    found, table = pipeline.read_either(picture, decks, *missing, is_of_a_round=True)
    backs = sum(table.backs.values())
    # With the players' own piles in view, a spread can pass for piles. It would replace a photo that can't be retaken.
    has_piles = review.pile_total is not None
    turned = found == "piles" and has_piles and backs > MOST_BACKS_AMONG_PILES * len(review.seats)
    if turned:
        return "backs", pipeline.read_backs([picture], decks, *missing)[0]
    # So would a photo in which nothing was found, and it is most likely of backs that aren't known.
    return found if table.cards else "backs", table
