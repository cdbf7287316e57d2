"""Muon for convolutions, which `torch.optim.Muon` doesn't take: momentum whose update is made orthogonal."""

from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.93
_WEIGHT_DECAY = 0.06
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0})
        self._precision = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                update = self._orthogonal(_as_matrix(weight.grad.lerp(momentum, _MOMENTUM)))
                weight.mul_(1 - group["lr"] * _WEIGHT_DECAY)
                # This scale gives the update about the size of Adam's.
                _as_matrix(weight).add_(update, alpha=-group["lr"] * 0.2 * max(update.shape) ** 0.5)

    def _orthogonal(self, matrix: Tensor) -> Tensor:
        a, b, c = _NEWTON_SCHULZ
        x: Tensor = (matrix / (matrix.norm() + 1e-9)).to(self._precision)
        for _ in range(4):
            gram = x @ x.T
            x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
        return x


def _as_matrix(weight: Tensor) -> Tensor:
    """A view of a linear or channels-last weight, with a row for each output."""
    return weight.permute(0, 2, 3, 1).view(len(weight), -1) if weight.ndim == 4 else weight
