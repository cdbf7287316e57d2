"""The fitted linear models that turn the nets' answers into probabilities. `models/calibration/` fits them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.nets import models_folder
from blitzcam.vision.inference.runtime import SHIPPED, ModelError, read_model

FILE_NAME = "calibration.json"
SURE_CHANCE = 0.97
"""A result less likely than this to be exact needs review. Most of the rest are far surer."""

Features = Mapping[str, Array | float]
"""By name; the arrays broadcast to one shape."""
Calibration = dict[str, dict[str, float]]
"""For each model, the weight of each feature."""


def fitted_logits(model: str, features: Features) -> Array:
    weights = load_calibration()[model]
    return np.asarray(sum(weights[name] * np.asarray(value, float) for name, value in features.items()))


def load_calibration() -> Calibration:
    return _read(models_folder())


@cache
def _read(folder: Path) -> Calibration:
    file = folder / FILE_NAME
    content = read_model(file)
    try:
        own = {model: {name: float(w) for name, w in weights.items()} for model, weights in json.loads(content).items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise ModelError(file, "is truncated or damaged") from error
    needed = {} if folder == SHIPPED else _read(SHIPPED)
    if missing := [(name, model) for model in needed for name in needed[model] if name not in own.get(model, ())]:
        cause = "lacks the weight {!r} of {!r}".format(*missing[0])
        raise ModelError(file, cause, "Fit it again with python -m blitzcam.models.calibration.")
    return own
