"""The sets of rendered films that are measured. A film's seed settles everything about it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.video.faults import DIM_WEBCAM, PICTURE_FAULTS, TIME_FAULTS
from blitzcam.datasets.video.films import cached_video

Choices = dict[str, Any]

_ABOVE_DEGREES, _STEEP_DEGREES = (0, 35), (50, 65)
_SORTED_CARDS = (35, 61)
"""As most rounds of four leave in the centre."""


def _faults(rng: Generator, seed: int) -> list[str]:
    """Three. The first goes by the seed, so that ten films have them all."""
    first = PICTURE_FAULTS[seed % len(PICTURE_FAULTS)]
    return [first, *(str(name) for name in rng.choice([f for f in PICTURE_FAULTS if f != first], 2, replace=False))]


def _sort(rng: Generator, tilts: tuple[int, int] | None = None, **choices: Any) -> Choices:
    return {
        "kind": "count",
        "cards": int(rng.integers(*_SORTED_CARDS)),
        "dealers": 1,
        "piles_first": rng.random() < 0.3,
        "nudged": False,
        "tilt_degrees": rng.uniform(*tilts or pick(rng, [_ABOVE_DEGREES, _STEEP_DEGREES])),
        "fps": pick(rng, [15, 15, 30]),
        **choices,
    }


def _round(rng: Generator, seed: int, **choices: Any) -> Choices:
    return {
        "kind": "follow",
        "size_wh": (1920, 1080),
        "fps": 15,
        "faults": _faults(rng, seed),
        "players": pick(rng, [2, 3, 3, 4, 4, 4, 4]),
        "dealt": rng.random() < 0.3,
        "until": "sorted",
        **choices,
    }


SETS: dict[str, Callable[[Generator, int], Choices]] = {
    "sort-above": lambda rng, _: _sort(rng, _ABOVE_DEGREES),
    "sort-steep": lambda rng, _: _sort(rng, _STEEP_DEGREES),
    "sort-faults": lambda rng, seed: _sort(rng, faults=_faults(rng, seed), fps=pick(rng, [7.5, 10, 15, 15, 30, 30])),
    "sort-several": lambda rng, _: _sort(rng, dealers=pick(rng, [2, 2, 3])),
    "round": _round,
    "sort-gaps": lambda rng, seed: _sort(rng, faults=[TIME_FAULTS[seed % len(TIME_FAULTS)]], fps=30),
    "round-720p": lambda rng, seed: _round(rng, seed, size_wh=(1280, 720)),
    "round-steep": lambda rng, seed: _round(rng, seed, tilt_degrees=50),
    "round-six": lambda rng, seed: _round(rng, seed, players=6),
    "round-cropped": lambda rng, seed: _round(rng, seed, view="cropped"),
    "round-centre": lambda rng, seed: _round(rng, seed, view="centre", until="blitz", size_wh=(1280, 720)),
    "evening": lambda rng, seed: _round(rng, seed, rounds=3, players=3, tidy=True, stalled=False, until="collected"),
    "live": lambda *_: {"kind": "live"},
    "count": lambda *_: {"kind": "count"},
    "watch": lambda *_: {"kind": "watch"},
}
TARGET_SETS = tuple(SETS)[:5]
"""Those that the project's targets are stated for."""


def choices_of(name: str, seed: int) -> Choices:
    """Every third film of the `TARGET_SETS` comes through a dim room's webcam."""
    choices = SETS[name](rng := np.random.default_rng([seed, *name.encode()]), seed)
    if name in TARGET_SETS and is_dim(seed):
        faults = list(dict.fromkeys([*choices.get("faults", ())[:1], *DIM_WEBCAM]))
        choices |= {"size_wh": (1280, 720), "fps": pick(rng, [7.5, 10, 15]), "faults": faults}
    return choices


def is_dim(seed: int) -> bool:
    return seed % 3 == 2


def render(folder: Path, name: str, seed: int, library: Library) -> Path:
    """Unless that has been done."""
    return cached_video(folder, seed=seed, library=library, name=name, **choices_of(name, seed))
