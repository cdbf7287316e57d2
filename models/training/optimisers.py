"""Muon for a net's hidden weights, and AdamW for the rest."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from blitzcam.models.training.device import HAS_BFLOAT16

_MUON_LR, _ADAM_LR = 2e-3, 3e-3
_MOST_GRADIENT_NORM = 8


class _WithoutBfloat16(TorchFunctionMode):
    """Torch's Muon multiplies in bfloat16, which takes 17 times as long on a CPU that lacks it."""

    def __torch_function__(
        self, function: Callable[..., Any], _: object, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        return args[0].clone() if function is Tensor.bfloat16 else function(*args, **kwargs or {})


class Optimisers:
    def __init__(self, task: nn.Module) -> None:
        """Its convolutions must be channels-last, so that each filter can be seen as a row of a matrix."""
        self._task, self._weights = task, list(task.parameters())
        layers = [m for m in task.modules() if isinstance(m, nn.Conv2d | nn.Linear)]
        hidden = [m.weight for m in layers if m.bias is None or m.weight.shape[0] >= 128]
        self._matrices: dict[Tensor, Tensor] = {weight: _as_matrix(weight.detach()) for weight in hidden}
        others = [each for each in self._weights if each not in self._matrices]
        self.muon = torch.optim.Muon(
            self._matrices.values(), weight_decay=0.06, momentum=0.93, ns_steps=4, adjust_lr_fn="match_rms_adamw"
        )
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def step(self, loss: Tensor, lr_share: float) -> None:
        self._task.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._weights, _MOST_GRADIENT_NORM)
        # To ask whether the gradients are finite would make a GPU wait.
        for gradient in (weight.grad for weight in self._weights if weight.grad is not None):
            gradient.nan_to_num_(0, 0, 0)
        for weight, matrix in self._matrices.items():
            matrix.grad = None if weight.grad is None else _as_matrix(weight.grad)
        for optimiser, peak in ((self.muon, _MUON_LR), (self.adam, _ADAM_LR)):
            optimiser.param_groups[0]["lr"] = peak * lr_share
        with nullcontext() if HAS_BFLOAT16 else _WithoutBfloat16():
            self.muon.step()  # type: ignore[no-untyped-call]
        self.adam.step()


def _as_matrix(weight: Tensor) -> Tensor:
    """A view with a row for each output, since torch's Muon takes only matrices."""
    return weight.permute(0, 2, 3, 1).view(len(weight), -1) if weight.ndim == 4 else weight
