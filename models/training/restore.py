"""Puts an exported net's weights back into its torch module, so that training can go on without a checkpoint."""

import re
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

_FILTER_RMS = 0.07
"""About what a trained filter has. Batch normalisation hides the scale, but the learning rate acts through it."""


def stored_weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    return {
        tensor.name.removesuffix(".half"): torch.from_numpy(numpy_helper.to_array(tensor).astype(np.float32))
        for tensor in graph.initializer
    }


@torch.no_grad()
def restore(net: nn.Module, file: Path, pixels: Tensor) -> None:
    """The export folds each batch normalisation into its convolution. A batch of `pixels` serves to unfold it."""
    graph = onnx.load(file).graph
    stored = stored_weights(graph)
    net.load_state_dict(stored, strict=False)
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            levels, steps = (stored[name] for name in node.input[:2])
            stored[node.output[0]] = levels * steps.reshape(-1, *[1] * (levels.ndim - 1))
    convolutions = [node.input[1:] for node in graph.node if node.op_type == "Conv"]
    # The export numbers the weights that it folds, in the order in which they run.
    numbered = {int(found[1]): names for names in convolutions if (found := re.match(r"onnx::Conv_(\d+)", names[0]))}
    folded = (numbered[number] for number in sorted(numbered))

    def unfold(block: nn.Module, inputs: tuple[Tensor]) -> None:
        conv, norm = block.get_submodule("0"), block.get_submodule("1")
        weight, bias = (stored[name].to(pixels.device) for name in next(folded))
        scale = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-9) / _FILTER_RMS
        conv.load_state_dict({"weight": weight / scale[:, None, None, None]})
        variance, mean = torch.var_mean(conv(*inputs), (0, 2, 3))
        state = {"weight": (variance + 1e-5).sqrt() * scale, "bias": mean * scale + bias}
        norm.load_state_dict(state | {"running_mean": mean, "running_var": variance}, strict=False)

    blocks = [m for m in net.modules() if isinstance(m, nn.Sequential) and isinstance(m[0], nn.Conv2d)]
    hooks = [block.register_forward_pre_hook(unfold) for block in blocks]
    net.eval()(pixels)
    for hook in hooks:
        hook.remove()
    net.train()
