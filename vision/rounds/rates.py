"""How often the tracker reports what, of each thing that happens in a sorting.

`python -m blitzcam.datasets.video.simulation fit` counts them, and writes `models/sorting.json`.
"""

import json
from bisect import bisect
from functools import cache
from pathlib import Path
from typing import Any

from blitzcam import models

FILE = Path(models.__file__).with_name("sorting.json")
"""It belongs to this code rather than to the nets, so `BLITZCAM_MODELS` doesn't replace it."""
GRADES = (0.1, 0.5, 0.8, 0.95, 0.995)
"""The tracker's probabilities are counted in the classes between these, since they aren't calibrated."""


@cache
def rates() -> dict[str, Any]:
    return dict(json.loads(FILE.read_text(encoding="utf-8")))


def grade(probability: float) -> int:
    return bisect(GRADES, probability)
