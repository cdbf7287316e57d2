"""Cuts what the landing net would see out of a rendered sorting: short clips of each stack, with its true landings."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.sketches.landings import Clip
from blitzcam.datasets.video.faults import PICTURE_FAULTS
from blitzcam.datasets.video.films import RenderedFilm, film
from blitzcam.datasets.video.labels import CountLabels
from blitzcam.datasets.video.simulation.habits import SORTING_HABITS
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import project, rotation
from blitzcam.vision.tracking.motion import MAP_PX, Motion, Thumbnail
from blitzcam.vision.tracking.patches import PATCH_CARD_PX, PATCH_PX, cut_patch, white_gain
from blitzcam.vision.tracking.table_plane import CARD_LENGTH_MM

_FIRST_SEED = 100_000
"""Far above those of the films that are measured."""
_SIZE_WH = (2 * MAP_PX, 2 * MAP_PX * 9 // 16)
"""That of the tracker's thumbnails. A larger film would show the net no more."""
_DARK_SHARE = 0.25
_FARTHEST_MM = 50.0
"""From a clip's middle to a landing on its stack. Beyond it the stack was slid, and the tracker would have followed."""
_RECENT_CARDS = 3
"""A patch is centred on the mean of this many, as the tracker's is."""
_MIDDLE_SIGMA_MM = 5.0
_QUIET_SHARE = 0.5
"""Of the clips in which nothing happens to the stack: those that are kept. Hands pass over it in most."""
_HARD_REPEATS = 3
"""Clips of each tidying and correction, which are rare and easily taken for a landing."""


def practice_film(seed: int, library: Library) -> RenderedFilm:
    """A short sorting, with more bad habits than are usual."""
    rng = np.random.default_rng(seed)
    faults = [str(fault) for fault in rng.choice(PICTURE_FAULTS, pick(rng, [0, 1, 3]), replace=False)]
    return film(
        "count",
        _FIRST_SEED + seed,
        library,
        size_wh=_SIZE_WH,
        fps=pick(rng, [15, 15, 15, 15, 10, 7.5]),
        tilt_degrees=rng.uniform(0, 66),
        faults=faults + ["dark"] * (rng.random() < _DARK_SHARE),
        cards=int(rng.integers(18, 32)),
        players=pick(rng, [2, 3, 4, 4]),
        dealers=pick(rng, [1, 1, 2, 2, 3, 3, 4]),
        piles_first=False,
        mistakes=int(rng.integers(4)),
        nudged=False,
        habits=[habit for habit in SORTING_HABITS if rng.random() < (0.8 if habit in ("square", "slide") else 0.4)],
    )


def stack_clips(made: RenderedFilm, frames: int) -> Iterator[Clip]:
    labels, rng, motion = made.labels, np.random.default_rng(made.seed), Motion(made.labels.conditions.size_wh)
    assert isinstance(labels, CountLabels)
    thumbnails = [motion.see(frame).thumbnail for frame in made]
    times, plane = np.array([each.time for each in thumbnails]), np.reshape(labels.conditions.plane, (3, 3))
    for stack in dict.fromkeys(landing.stack for landing in labels.landings):
        landings = [each for each in labels.landings if each.stack == stack]
        tidyings = [each for each in labels.tidyings if each.stack == stack]
        lifts = [each.time for each in labels.lifts if each.stack == stack]
        rests = sorted([(each.time, each.at) for each in landings] + [(each.time, each.at) for each in tidyings])
        rested_at, rested_mm = np.array([time for time, _ in rests]), _on_table(plane, [at for _, at in rests])
        hard = times.searchsorted([*lifts, *(each.time for each in tidyings)] * _HARD_REPEATS)
        usual = np.arange(times.searchsorted(rested_at[0]) - rng.integers(frames), len(times) - frames, frames)
        for first in np.append(usual, hard - rng.integers(frames // 3, frames * 3 // 4, len(hard))):
            span = slice(first := int(np.clip(first, 0, len(times) - frames)), first + frames)
            inside = (rested_at >= times[span][0]) & (rested_at <= times[span][-1])
            middle = rested_mm[: max(1, rested_at.searchsorted(times[first]))][-_RECENT_CARDS:].mean(axis=0)
            strays = inside & np.isin(rested_at, [each.time for each in landings])
            if (np.linalg.norm(rested_mm[strays] - middle, axis=1) > _FARTHEST_MM).any():
                continue
            if inside.any() or rng.random() < _QUIET_SHARE:
                patches = _patches(rng, thumbnails[span], plane, middle)
                yield Clip(patches, times[span], [each.time for each in landings], lifts, None)


def _on_table(plane: Array, pixels: Sequence[tuple[float, float]]) -> Array:
    return project(np.linalg.inv(plane), np.array(pixels, float))


def _patches(rng: Generator, thumbnails: Sequence[Thumbnail], plane: Array, middle_mm: Array) -> Array:
    """The tracker's plane is only an estimate, so the window is a little off in place, size and angle."""
    axes = rotation(rng.normal(0, 0.15)) * CARD_LENGTH_MM / PATCH_CARD_PX * np.exp(rng.normal(0, 0.06))
    corner = middle_mm + rng.normal(0, _MIDDLE_SIGMA_MM, 2) - axes.sum(axis=1) * (PATCH_PX - 1) / 2
    to_steady = plane @ np.vstack([np.column_stack([axes, corner]), [0, 0, 1]])
    patches = np.vstack([cut_patch(each, to_steady) for each in thumbnails])
    return np.asarray(cv2.convertScaleAbs(patches, alpha=white_gain(patches))).reshape(-1, PATCH_PX, PATCH_PX, 3)
