"""The jobs that fill a run's caches, each with one shard. None needs torch."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from blitzcam.datasets.art.faces import DutchBlitzFaces
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.scenes.practice import practice_scene, ribbon_scene
from blitzcam.datasets.sketches.landings import Clip
from blitzcam.datasets.video.films import TooWideError
from blitzcam.datasets.video.stack_clips import practice_film, stack_clips
from blitzcam.game.cards import COLOURS, TOP_NUMBER
from blitzcam.models.training.clip_cache import FRAMES, INDEX_SUFFIX, write_clips
from blitzcam.models.training.misses import with_misses
from blitzcam.models.training.scene_cache import CARD, SHARD_SUFFIX, Sheet, sheet_of, write_shard
from blitzcam.vision.geometry.quads import UNIT_QUAD

Job = Callable[[], None]
Draw = Callable[[int, Library], Sheet]

_SHARD_SCENES = 100
"""The most rendering that an interruption loses."""
_SHARD_FILMS = 20
_LONE_FACE_WH = (100, 144)
"""A little finer than an end crop."""


def practice_sheet(seed: int, library: Library) -> Sheet:
    scene = practice_scene(seed, library)
    return with_misses(np.random.default_rng(seed), sheet_of(scene), scene.painting.thing_quads)


def ribbon_sheet(seed: int, library: Library) -> Sheet:
    return sheet_of(ribbon_scene(seed, library))


def lone_faces(seed: int, library: Library) -> Sheet:
    """One of each number, of a light edition: the scenes hold too few editions for a net to learn every cut."""
    rng, cards = np.random.default_rng([2, seed]), np.zeros(TOP_NUMBER, CARD)
    edition, places = DutchBlitzFaces(rng, library, _LONE_FACE_WH, light=True), np.arange(TOP_NUMBER)
    cards["face"], cards["shown"], cards["number"] = True, 1, places + 1
    cards["quad"] = (UNIT_QUAD + 0.5 + places[:, None, None] * (1, 0)) * _LONE_FACE_WH
    picture = np.hstack([edition.print(pick(rng, COLOURS), number) for number in range(1, TOP_NUMBER + 1)])
    marks = np.broadcast_to(cards["number"].repeat(_LONE_FACE_WH[0]), picture.shape[:2]).astype(np.uint8)
    return Sheet(np.dstack([cv2.GaussianBlur(picture, (3, 3), 0.7), marks]), cards)


def sheet_jobs(cache: Path, seeds: range, library: Library, draw: Draw) -> Iterator[Job]:
    for shard, part in _missing(cache, "scenes", SHARD_SUFFIX, seeds, _SHARD_SCENES):
        yield partial(_render, shard, part, library, draw)


def film_jobs(cache: Path, seeds: range, library: Library) -> Iterator[Job]:
    for shard, part in _missing(cache, "films", INDEX_SUFFIX, seeds, _SHARD_FILMS):
        yield partial(_film, shard, part, library)


def one_core() -> None:
    cv2.setNumThreads(1)


def _missing(cache: Path, name: str, suffix: str, seeds: range, size: int) -> Iterator[tuple[Path, range]]:
    cache.mkdir(parents=True, exist_ok=True)
    for part in (seeds[start : start + size] for start in range(0, len(seeds), size)):
        if not (shard := cache / f"{name}-{part.start}-{part.stop}").with_suffix(suffix).exists():
            yield shard, part


def _render(shard: Path, seeds: range, library: Library, draw: Draw) -> None:
    write_shard(shard, (draw(seed, library) for seed in seeds))


def _film(shard: Path, seeds: range, library: Library) -> None:
    clips: list[Clip] = []
    for seed in seeds:
        with suppress(TooWideError):  # About one in a thousand.
            clips += stack_clips(practice_film(seed, library), FRAMES)
    write_clips(shard, clips)
