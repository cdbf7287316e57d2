"""Relighting and spoiling of a batch of training crops, on the training device."""

import io

import cv2
import numpy as np
import torch
from PIL import Image, JpegImagePlugin
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from blitzcam.models.training.device import DEVICE, on_device

_UNBLURRED_PX = 0.25
"""A Gaussian this narrow leaves a picture as it is."""
_INTERPOLATING_PX = 0.45
"""One this wide is much like linear interpolation."""
_BLOCK_PX = 8
_TO_YCC = on_device(np.array([[0.114, 0.587, 0.299], [0.5, -0.3313, -0.1687], [-0.0813, -0.4187, 0.5]]))
_FROM_YCC = _TO_YCC.inverse()
_DCT = on_device(cv2.dct(np.eye(_BLOCK_PX), flags=cv2.DCT_ROWS).T)
_WARMTH = on_device(np.array([1.0, 0, -1])[:, None, None])


def _jpeg_steps() -> Tensor:
    """For brightness and for colour, at quality 50."""
    Image.new("RGB", (_BLOCK_PX, _BLOCK_PX)).save(file := io.BytesIO(), "JPEG", quality=50)
    tables = JpegImagePlugin.JpegImageFile(io.BytesIO(file.getvalue())).quantization
    return on_device(np.reshape([tables[0], tables[1]], (2, _BLOCK_PX, _BLOCK_PX)) / 255)


_JPEG_STEPS = _jpeg_steps()


class Dice:
    """A throw for each crop of a batch, shaped to broadcast over its planes."""

    def __init__(self, planes: Tensor) -> None:
        self._count = len(planes)

    def uniform(self, low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(self._count, 1, 1, 1, device=DEVICE)

    def normal(self, spread: float, *shape: int) -> Tensor:
        return spread * torch.randn(self._count, *(*shape, 1, 1, 1)[:3], device=DEVICE)

    def chance(self, share: float) -> Tensor:
        return self.uniform(0, 1) < share


def spoil(planes: Tensor, coarseness: Tensor, webcam_share: float = 0) -> Tensor:
    """As another camera might have given (n, 3, h, w) crops.

    At a `coarseness` of 2, one of its pixels spans two of the crop's; it may differ across and down. A webcam's crops
    are coarse, out of focus, dim and thinly coded, down to where nothing can be read. A net then learns to say so.
    """
    dice = Dice(planes)
    webcam, blurred, smoothed = dice.chance(webcam_share), dice.chance(0.35), dice.chance(0.12)
    coarseness = torch.where(webcam, dice.uniform(1.2, 2.6), coarseness).expand(-1, 2, 1, 1)
    planes = _relit(dice, _glared(dice, _shadowed(dice, planes))) * torch.where(webcam, dice.uniform(0.4, 1), 1)
    blur = torch.where(webcam, 0.4 + 2 * dice.uniform(0, 1) ** 3, dice.uniform(0.3, 0.9) * blurred)
    shake = (dice.normal(1, 2) > 1.6) * dice.uniform(0.5, 1.3)
    planes = _resampled(planes, coarseness, torch.hypot(blur, shake) * coarseness)
    # In poor light a camera raises its gain, and the noise with it.
    gain = planes.amax((1, 2, 3), keepdim=True).clamp(min=0.4).rsqrt()
    noise = dice.uniform(0, 2.6) ** 2 * gain * (dice.chance(0.6) | webcam) / 255
    planes = planes + torch.randn_like(planes) * noise
    soft = _resampled(planes, torch.ones_like(coarseness), dice.uniform(0.7, 1.6))
    planes = (planes + (planes - soft) * dice.uniform(0.3, 1.3) * dice.chance(0.3)).clamp(0, 1)
    # A video codec drops faint detail, and then smooths over its blocks.
    coded = _compressed(planes, torch.where(smoothed, dice.uniform(22, 60), dice.uniform(45, 96)))
    planes = torch.where(dice.chance(0.45) | smoothed | webcam, coded, planes)
    return _resampled(planes, 1 / coarseness, dice.uniform(0.3, 0.7) * (smoothed | webcam))


def recoloured(planes: Tensor, chosen: Tensor) -> Tensor:
    """With the channels of the `chosen` crops in any order."""
    order = torch.rand(len(planes), 3, 1, 1, device=DEVICE).argsort(1)
    return torch.where(chosen, planes.take_along_dim(order, 1), planes)


def as_pixels(planes: Tensor) -> Tensor:
    """What a net takes."""
    return (planes * 255).round().clamp(0, 255).byte().permute(0, 2, 3, 1).contiguous()


def _resampled(planes: Tensor, steps: Tensor, blur_px: Tensor, size_hw: tuple[int, ...] = ()) -> Tensor:
    """At every so many pixels across and down. Past the end, the last is repeated."""
    blur_px = torch.maximum(blur_px, torch.where(steps == 1, _UNBLURRED_PX, _INTERPOLATING_PX))
    weights = []
    for axis, (given, wanted) in enumerate(zip(planes.shape[2:], size_hw or planes.shape[2:], strict=True)):
        places = (torch.arange(wanted, device=DEVICE)[:, None] + 0.5) * steps[:, 1 - axis] - 0.5
        gaps = (torch.arange(given, device=DEVICE) - places.clamp(0, given - 1)) / blur_px[:, 1 - axis]
        weights.append(F.threshold((-(gaps**2) / 2).softmax(2), 1e-4, 0)[:, None])
    return weights[0] @ planes @ weights[1].mT


def _field(dice: Dice, planes: Tensor) -> Tensor:
    """Smooth noise of about unit spread over each crop, with a contour or two across it."""
    steps = torch.cat([dice.uniform(2, 4) / side for side in planes.shape[:1:-1]], 1)
    return _resampled(dice.normal(1.5, 1, 4, 4), steps, torch.zeros_like(steps), planes.shape[2:])


def _shadowed(dice: Dice, planes: Tensor) -> Tensor:
    """By the photographer or an arm: from soft to as hard as a card's edge, and lit by another colour of light."""
    shade = (_field(dice, planes) * dice.uniform(0.5, 4).exp()).clamp(0, 1) * dice.chance(0.22)
    return planes * (1 - shade * (dice.uniform(0.2, 0.65) + dice.normal(0.035) * _WARMTH))


def _glared(dice: Dice, planes: Tensor) -> Tensor:
    """A lamp's reflection, which washes the print out but leaves a trace of it."""
    veil = ((_field(dice, planes) - 0.2) * dice.uniform(0.3, 1.2)).clamp(min=0).minimum(dice.uniform(0.35, 0.8))
    return planes + (dice.uniform(0.88, 1) - planes) * veil * dice.chance(0.12)


def _relit(dice: Dice, planes: Tensor) -> Tensor:
    """Now and then so brightly that paper and a pale table are both plain white."""
    grey = planes.mean(1, keepdim=True)
    planes = (grey + (planes - grey) * dice.normal(0.18).exp()).clamp(0, 1)
    exposure = dice.normal(0.17) - 0.02 + dice.uniform(0, 0.5) * dice.chance(0.06)
    gain, lift = (exposure + dice.normal(0.04, 3) + dice.normal(0.06) * _WARMTH).exp(), dice.normal(0.04).clamp(min=0)
    return (planes ** dice.normal(0.2).exp() * gain * (1 - lift) + lift).clamp(0, 1)


def _compressed(planes: Tensor, quality: Tensor) -> Tensor:
    """JPEG's losses: colour at half the size, and rounded cosines in each block."""
    h, w = planes.shape[2:]
    scale = torch.where(quality < 50, 50 / quality, 2 - quality / 50)
    ycc = _mixed(_TO_YCC, F.pad(planes, (0, -w % (2 * _BLOCK_PX), 0, -h % (2 * _BLOCK_PX)), "replicate"))
    brightness = _rounded(ycc[:, :1], _JPEG_STEPS[0] * scale)
    colour = F.interpolate(_rounded(F.avg_pool2d(ycc[:, 1:], 2), _JPEG_STEPS[1] * scale), None, 2.0, "bilinear")
    return _mixed(_FROM_YCC, torch.cat([brightness, colour], 1))[..., :h, :w]


def _mixed(matrix: Tensor, planes: Tensor) -> Tensor:
    return (matrix[..., None, None] * planes[:, None]).sum(2)


def _rounded(planes: Tensor, steps: Tensor) -> Tensor:
    blocks = [side // _BLOCK_PX for side in planes.shape[2:]]
    down, across = (torch.block_diag(*[_DCT] * count) for count in blocks)  # type: ignore[no-untyped-call]
    steps = steps.repeat(1, 1, *blocks)
    rounded: Tensor = down.T @ ((down @ planes @ across.T / steps).round() * steps) @ across
    return rounded
