"""Writes a net as ONNX."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

_LEAST_HALVED_WEIGHTS = 1024


def export(net: torch.nn.Module, example_shape: Sequence[int], outputs: Sequence[str], path: Path) -> None:
    free = {name: {0: "n"} for name in ("pixels", *outputs)}
    if "cells" in outputs:
        free = {"pixels": {0: "n", 1: "h", 2: "w"}, "cells": {0: "n", 2: "rows", 3: "columns"}}
    example, traced = torch.zeros((2, *example_shape), dtype=torch.uint8), io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net.eval(),
            (example,),
            traced,  # type: ignore[arg-type]
            input_names=["pixels"],
            output_names=list(outputs),
            dynamic_axes=free,
            opset_version=17,
            dynamo=False,
        )
    part = path.with_suffix(".onnx-part")
    part.write_bytes(halved(traced.getvalue()))
    part.replace(path)


def halved(onnx_bytes: bytes) -> bytes:
    """With weights stored in 16 bits. They are widened again when the file is opened, so it runs on any CPU."""
    model = onnx.load_from_string(onnx_bytes)
    for tensor in model.graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and np.prod(tensor.dims) >= _LEAST_HALVED_WEIGHTS:
            name, stored = tensor.name, f"{tensor.name}.half"
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), stored))
            model.graph.node.insert(0, helper.make_node("Cast", [stored], [name], to=TensorProto.FLOAT))
    return bytes(model.SerializeToString())
