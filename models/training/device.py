"""Where training runs: on a GPU if there is one."""

import time

import numpy as np
import torch
from torch import Tensor

from blitzcam.vision.arrays import Array

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"
GPU_BYTES = torch.cuda.get_device_properties().total_memory if ON_GPU else 0
HAS_BFLOAT16 = ON_GPU or torch.cpu._is_avx512_bf16_supported()

clock = time.monotonic if ON_GPU else time.process_time
"""On a CPU only the training's own time counts, so that a busy machine trains a net no less."""


def as_tensor(array: Array) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(array, np.float32 if array.dtype == float else None))


def on_device(values: Array | Tensor) -> Tensor:
    """With no wait for the work that a GPU still has in hand."""
    tensor = values if isinstance(values, Tensor) else as_tensor(values)
    return tensor.pin_memory().to(DEVICE, non_blocking=True) if ON_GPU else tensor
