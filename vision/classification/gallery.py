"""What each known deck's backs look like to the refiner."""

import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from zipfile import BadZipFile

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.classification.taught import TaughtDeck, taught_decks
from blitzcam.vision.detection.refiner import Candidate, Refiner, load_refiner
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP
from blitzcam.vision.inference.nets import models_folder
from blitzcam.vision.inference.runtime import ModelError, read_model
from blitzcam.vision.io.home import data_folder

_CACHE_NAME = "embeddings.npz"
_FEW_DECKS = 8
_TAUGHT_INK_SPREAD = 0.06
"""In CIELAB / 100: how far the light that a deck was taught in may have misled."""

_STOCK_BACK_LOGIT = 8.0
"""The refiner's usual belief in a whole stock back."""
_MATCH_COSINES = (0.7, 0.85)
"""Over this range a crop's design comes to count as a taught deck's."""
_MATCH_INK_GAPS = (0.18, 0.3)
"""In CIELAB / 100: over this range its ink ceases to."""

_COVERS = [(0, 0), (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5), (0.3, 0.3), (-0.3, 0.3), (0.3, -0.3), (-0.3, -0.3)]
"""Where another card may lie on a back, in shares of its width and length."""
_LEAST_VIEW_SHARE = 0.3
"""Of its print, in a view that a deck is known by."""


@dataclass(frozen=True)
class Prototype:
    deck: str
    embeddings: Array
    """(n, d) embeddings of its drawing, whatever the colour."""
    ink_lab: Array
    spread: Array
    """The 3x3 covariance of `ink_lab`."""
    taught: bool
    distrust: float = 0.0
    """The log odds by which the refiner believes less in a whole back of this deck than in a stock one."""
    part_inks: Array = field(default_factory=lambda: np.zeros((1, 3)))
    """(n, 3), beside `ink_lab`. Half of a landscape is all sky."""


def load_gallery() -> tuple[Prototype, ...]:
    return _stock_prototypes(models_folder()) + _taught_prototypes(load_refiner(), taught_decks())


def refiner_for_gallery() -> Refiner:
    """A refiner that makes up for its distrust of a taught deck wherever a crop matches that deck."""
    distrusted = [prototype for prototype in load_gallery() if prototype.distrust]
    inks_lab, distrusts = np.array([each.ink_lab for each in distrusted]), [each.distrust for each in distrusted]

    def prior(embeddings: Array, inks: Array) -> Array:
        drawing = np.interp(best_cosines(embeddings, distrusted), _MATCH_COSINES, (0, 1))
        ink = np.interp(np.linalg.norm(inks[:, None] - inks_lab, axis=2), _MATCH_INK_GAPS, (1, 0))
        return np.asarray((drawing * ink * distrusts).max(axis=1))

    return load_refiner().with_prior(prior) if distrusted else load_refiner()


def best_cosines(embeddings: Array, gallery: Sequence[Prototype]) -> Array:
    """(embeddings, gallery)"""
    starts = np.cumsum([0, *(len(each.embeddings) for each in gallery[:-1])])
    return np.maximum.reduceat(embeddings @ np.concatenate([each.embeddings for each in gallery]).T, starts, axis=1)


@cache
def _stock_prototypes(folder: Path) -> tuple[Prototype, ...]:
    file = folder / "backs.json"
    content = read_model(file)
    try:
        return tuple(
            Prototype(
                deck, np.array([entry["pattern"]]), np.array(entry["tint"]), np.array(entry["spread"]), taught=False
            )
            for deck, entry in json.loads(content).items()
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(file, "is truncated or damaged") from error


@lru_cache(maxsize=1)
def _taught_prototypes(refiner: Refiner, decks: tuple[TaughtDeck, ...]) -> tuple[Prototype, ...]:
    """Embedding a deck takes as long as reading a dozen cards, so the answers for many are kept on disk."""
    file, net = data_folder() / _CACHE_NAME, zlib.crc32(read_model(models_folder() / "reader.onnx"))
    keys = [f"{net}-{_LEAST_VIEW_SHARE}-{'-'.join(str(zlib.crc32(png)) for png in deck.pngs)}" for deck in decks]
    kept = {}
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(file) as stored:
        kept = dict(stored)
    rows = {key: kept[key] if key in kept else _embedded(refiner, deck) for key, deck in zip(keys, decks, strict=True)}
    if rows.keys() != kept.keys() and (kept or len(rows) > _FEW_DECKS):
        with suppress(OSError):
            np.savez(file, allow_pickle=False, **rows)
    return tuple(_prototype(deck.name, rows[key]) for key, deck in zip(keys, decks, strict=True))


def _prototype(deck: str, rows: Array) -> Prototype:
    ink, spread = rows[0, :3], np.eye(3) * _TAUGHT_INK_SPREAD**2
    return Prototype(deck, rows[1:, 3:], ink, spread, True, distrust=float(rows[0, 3]), part_inks=rows[1:, :3] - ink)


def _embedded(refiner: Refiner, deck: TaughtDeck) -> Array:
    """A row that begins with its ink and distrust, then the ink and embedding of each view of its specimens."""
    crops, candidates = [], []
    for number, specimen in enumerate(deck.specimens):
        upright = cv2.resize(specimen, CARD_CROP_WH, interpolation=cv2.INTER_AREA)
        for cover in _COVERS:
            crop, shift = upright[:: (-1) ** number, :: (-1) ** number], np.ptp(CARD_IN_CROP, axis=0) * cover
            crops.append(_covered(crop, shift) if shift.any() else crop)
            candidates.append(Candidate(CARD_IN_CROP.mean(axis=0) - shift * 0.45, CARD_IN_CROP, 1))
    views = refiner.read_crops(crops, candidates)
    whole = views[:: len(_COVERS)]
    looks = np.array(
        [[*v.ink_lab, *v.embedding] for v in whole + [v for v in views if v.ink_visibility > _LEAST_VIEW_SHARE]]
    )
    ink = np.median([view.ink_lab for view in whole], axis=0)
    distrust = max(
        0.0,
        _STOCK_BACK_LOGIT - float(np.median([view.class_logits[2] - view.class_logits[:2].max() for view in whole])),
    )
    return np.vstack([np.resize([*ink, distrust], looks.shape[1]), looks], dtype=np.float32)


def _covered(crop: Array, shift: Array) -> Array:
    """With a copy of the card lying on it."""
    outline = (CARD_IN_CROP + shift).round().astype(np.int32)
    copy = cv2.warpAffine(np.ascontiguousarray(crop), np.column_stack([np.eye(2), shift]), CARD_CROP_WH)
    inside = cv2.fillPoly(np.zeros(crop.shape[:2], np.uint8), [outline], (255,))
    shadow = cv2.GaussianBlur(inside, (0, 0), 1)[..., None] / 255
    return np.where(inside[..., None] > 0, copy, crop * (1 - 0.5 * shadow)).astype(np.uint8)
