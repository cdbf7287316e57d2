"""What goes wrong in a camera, and when."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import pick
from blitzcam.vision.arrays import Array

PICTURE_FAULTS = ("bands", "pumping", "flicker", "lamp", "tremble", "ringing", "focus", "blur", "low-rate", "nudge")
"""The right answer is the clean film's."""
TIME_FAULTS = ("freeze", "repeats", "time-lapse")
"""Cards may pass unseen, so the right answer may be a warning."""
DIM_WEBCAM = ("dark", "focus", "low-rate")
"""In the `dark`, the shutter stays open for most of each frame, and the picture is noisy."""
FAULTS = (*PICTURE_FAULTS, *TIME_FAULTS, "dark")

_FREEZE_S = 2
_REPEATED_FPS = 5
_TIME_LAPSE = 4
GOOD_QUANTISER = 24
_COARSE_QUANTISERS = (31, 37)
"""H.264's. They give about 0.3 to 0.6 Mbit a second at 720p."""


@dataclass(frozen=True)
class Faults:
    names: tuple[str, ...]
    shutter_s: float
    bands: float = 0
    """`a`, where each row's brightness is multiplied by `1 - a + a sin(2 pi (y / 240 + 3.3 t))`."""
    pumping: float = 0
    """The swing of the exposure, every 1.7 seconds."""
    flicker: float = 0
    lamp: float = 1
    """The light's strength after a lamp has been switched."""
    tremble_px: float = 0
    ringing_px: float = 0
    """Whenever a card is slapped down."""
    focus_px: float = 0
    """The blur when the lens hunts."""
    noise: float = 1
    """Times the usual."""
    quantiser: int = GOOD_QUANTISER


def choose_faults(rng: Generator, names: Collection[str], fps: float) -> Faults:
    """Each at a strength between faint and the worst that has been reported."""
    if unknown := [name for name in names if name not in FAULTS]:
        raise ValueError(f"There is no camera fault called {unknown[0]!r}. The faults are {', '.join(FAULTS)}.")
    strengths: dict[str, dict[str, Any]] = {
        "bands": {"bands": rng.uniform(0.03, 0.12)},
        "pumping": {"pumping": rng.uniform(0.1, 0.2)},
        "flicker": {"flicker": rng.uniform(0.01, 0.06)},
        "lamp": {"lamp": pick(rng, [rng.uniform(0.6, 0.8), rng.uniform(1.15, 1.3)])},
        "tremble": {"tremble_px": rng.uniform(0.3, 1.2)},
        "ringing": {"ringing_px": rng.uniform(3, 6)},
        "focus": {"focus_px": rng.uniform(1.2, 3)},
        "low-rate": {"quantiser": int(rng.integers(*_COARSE_QUANTISERS))},
    }
    shutter = min(1 / fps, rng.uniform(1 / 30, 1 / 18) if "blur" in names else rng.uniform(1 / 250, 1 / 50))
    if "dark" in names:
        shutter, strengths["dark"] = rng.uniform(0.5, 1) / fps, {"noise": rng.uniform(1.8, 3)}
    return Faults(tuple(names), shutter, **{k: v for name in names for k, v in strengths.get(name, {}).items()})


def moments(rng: Generator, faults: Faults, fps: float, busy: tuple[float, float], seconds: float) -> Array:
    """The time on the stage that each frame shows. A freeze begins within `busy`."""
    step = (_TIME_LAPSE if "time-lapse" in faults.names else 1) / fps
    times = np.arange(int(seconds / step) + 2) * step
    # A busy computer now and then repeats a frame in place of the next.
    lost = np.flatnonzero(rng.random(len(times) - 1) < pick(rng, [0, 0.003, 0.01])) + 1
    times[lost] = times[lost - 1]
    if "repeats" in faults.names:
        times = np.floor(times * _REPEATED_FPS) / _REPEATED_FPS
    if "freeze" in faults.names:
        since = times[np.searchsorted(times, rng.uniform(*busy)) - 1]
        times[(times > since) & (times < since + _FREEZE_S)] = since
    return times
