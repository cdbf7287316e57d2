"""Opens the ONNX nets."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

# The library reads this when it is imported, and would otherwise report usage to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

from blitzcam import models
from blitzcam.vision.geometry import Array

SHIPPED = Path(models.__file__).parent

_BATCH = 32


class Net:
    def __init__(self, file: Path, threads: int = 0) -> None:
        """With `threads` 0, every core is used."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(file.read_bytes(), options, providers=["CPUExecutionProvider"])
        self._names = [output.name for output in self._session.get_outputs()]

    def __call__(self, pixels: Array) -> dict[str, Array]:
        return dict(zip(self._names, self._session.run(None, {"pixels": pixels}), strict=True))

    def in_batches(self, crops: Sequence[Array]) -> dict[str, Array]:
        """The answers for any number of crops, in bounded memory."""
        parts = [self(np.stack(crops[i : i + _BATCH])) for i in range(0, len(crops), _BATCH)]
        return {name: np.concatenate([part[name] for part in parts]) for name in self._names}
