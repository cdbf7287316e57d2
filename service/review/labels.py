"""Reviewed photos in the label format, for evaluation and training."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from blitzcam.game.doubts import Code
from blitzcam.game.errors import BlitzcamError
from blitzcam.service.review.state import Kind, Mark, Review
from blitzcam.service.storage.database import DATABASE_NAME, Database
from blitzcam.service.storage.store import stored_review
from blitzcam.service.storage.writing import write_whole
from blitzcam.vision.io.home import data_folder

LABELS_NAME = "labels.json"

Label = dict[str, object]


class ExportError(BlitzcamError):
    """The photos can't be written where they were asked for."""


def export_labels(folder: Path) -> int:
    """Write the photos of the saved rounds and their `labels.json`, and return the number of photos.

    Labels that the folder already has for other pictures are kept.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier, labels = _earlier_labels(folder / LABELS_NAME), {}
        if (data_folder() / DATABASE_NAME).exists():
            with closing(Database(data_folder(), may_start_anew=False)) as database:
                for name, jpeg, cards in _labelled_photos(database):
                    write_whole(folder / name, jpeg)
                    labels[name] = cards
        write_whole(folder / LABELS_NAME, json.dumps(earlier | labels).encode())
    except OSError as error:
        raise ExportError(f"{folder}: the photos can't be written there: {error.strerror}.") from error
    return len(labels)


def zip_labels(database: Database, file: IO[bytes]) -> None:
    with ZipFile(file, "w") as archive:
        labels = {}
        for name, jpeg, cards in _labelled_photos(database):
            archive.writestr(name, jpeg)
            labels[name] = cards
        archive.writestr(LABELS_NAME, json.dumps(labels))


def _earlier_labels(path: Path) -> dict[str, list[Label]]:
    try:
        labels = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError:
        labels = None
    if not isinstance(labels, dict):
        raise ExportError(f"{path}: it is not a label file, so it is left as it is. Choose another folder.")
    return labels


def _labelled_photos(database: Database) -> Iterator[tuple[str, bytes, list[Label]]]:
    with database.reading() as db:
        rounds = db.execute(
            """SELECT saved_at, review FROM rounds JOIN games ON games.id = game
            WHERE review IS NOT NULL AND removed_at IS NULL AND NOT sample ORDER BY rounds.rowid"""
        ).fetchall()
    for saved_at, text in rounds:
        if (review := stored_review(text)) is None:
            continue
        for key in _trusted_photos(review):
            with database.reading() as db:
                row = db.execute("SELECT jpeg FROM photos WHERE id = ?", (key,)).fetchone()
            if row:
                yield f"{saved_at[:10]}-{review.photos[key].kind}-{key}.jpg", row[0], _labels(review, key)


def _trusted_photos(review: Review) -> list[str]:
    """Where the players typed over a photo's count, its marks are known to be wrong."""
    typed: dict[Kind, dict[str, int]] = {"backs": review.centre, "blitz": review.blitz_left}
    overruled = {kind for kind in typed if any(review.tally(kind)[seat] != typed[kind][seat] for seat in typed[kind])}
    # The marks on a frame from counting or watching come from the whole video, and leave out the other cards in view.
    read = {key: photo for key, photo in review.photos.items() if photo.source in ("photo", "live")}
    unmarked = {asked.photo for asked in review.open_questions() if asked.code == Code.NO_CARDS}
    return [key for key, photo in read.items() if photo.kind not in overruled and key not in unmarked]


def _labels(review: Review, photo: str) -> list[Label]:
    marks = review.marks_on(photo)
    doubted = {question.mark for question in review.open_questions()} | set(filter(review.is_repeat, marks))
    return [_label(review, mark, _was_checked(review, mark) and key not in doubted) for key, mark in marks.items()]


def _was_checked(review: Review, mark: Mark) -> bool:
    """The players see how a card was read only if it counts, as one of theirs or as the top of a Dutch Pile."""
    return review.counts(mark) and (mark.dutch if review.photos[mark.photo].kind == "piles" else mark.owner is not None)


def _label(review: Review, mark: Mark, required: bool) -> Label:
    is_face = mark.side == "face"
    label: Label = {
        "at": mark.at,
        "side": mark.side,
        "colour": mark.colour if is_face else None,
        "number": mark.number if is_face else None,
        "deck": review.seats[mark.owner] if mark.owner and not is_face else None,
    }
    if mark.dutch and review.counts(mark):
        label["dutch"] = True
    if mark.corners:
        label["corners"] = mark.corners
    if not required:
        label["required"] = False
    return label
