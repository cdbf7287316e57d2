"""The nets. Each takes a uint8 batch of shape (n, h, w, channels); colours are in BGR order."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from blitzcam.game.cards import COLOURS, TOP_NUMBER
from blitzcam.vision.tracking.approach import SHAPE

EMBEDDING_SIZE = 32
"""Enough for thousands of designs, of which a table has a dozen."""

_WRAP, _TURNS = 4, (1, 2, 12, 4, 1)


class TrainedNet(nn.Module):
    outputs: tuple[str, ...]
    """The names, in the ONNX file, of what `forward` gives."""


def conv_block(inputs: int, outputs: int, stride: int = 1, size: int = 3, dilation: int = 1) -> nn.Sequential:
    return normed(nn.Conv2d(inputs, outputs, size, stride, size // 2 * dilation, dilation, bias=False))


def normed(conv: nn.Conv2d) -> nn.Sequential:
    return nn.Sequential(conv, nn.BatchNorm2d(conv.out_channels, momentum=0.03), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.body = nn.Sequential(conv_block(width, width, dilation=dilation), conv_block(width, width)[:2])

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu_(x + self.body(x))


class _Up(nn.Module):
    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow, self.mix = conv_block(coarse, fine, size=1), conv_block(fine, fine)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        mixed: Tensor = self.mix(F.interpolate(self.narrow(coarse), scale_factor=2.0) + fine)
        return mixed


def _planes(pixels: Tensor) -> Tensor:
    return pixels.float().permute(0, 3, 1, 2) / 255


def _levelled(bgr: Tensor) -> Tensor:
    """Scaled by the crop's brightest patch, so that dim light looks like good light."""
    brightest = F.avg_pool2d(bgr, 4).amax(dim=(1, 2, 3), keepdim=True)
    return bgr * (4 / (brightest + 0.04)) - 2


def _pooled(features: Tensor, weights: Tensor) -> Tensor:
    """The weighted mean over the cells, as a product that suits channels-last memory."""
    flat = weights.flatten(2)
    return (flat / (flat.sum(2, keepdim=True) + 0.01 * flat.shape[2]) @ features.permute(0, 2, 3, 1).flatten(1, 2))[
        :, 0
    ]


class DetectorNet(TrainedNet):
    """For each 4x4 cell: logits of a face's peak, a back's peak and a back's print, then the card's pose."""

    outputs = ("cells",)

    def __init__(self) -> None:
        super().__init__()
        self.by4 = nn.Sequential(conv_block(3, 16, 2), conv_block(16, 32, 2), conv_block(32, 32))
        self.by8 = nn.Sequential(conv_block(32, 64, 2), _Residual(64), _Residual(64))
        self.by16 = nn.Sequential(conv_block(64, 128, 2), _Residual(128), _Residual(128), _Residual(128))
        self.up8, self.up4 = _Up(128, 64), _Up(64, 32)
        self.head = nn.Conv2d(32, 10, 1)
        with torch.no_grad():
            self.head.weight *= 0.2
            self.head.get_parameter("bias")[:3] = -4

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        by4 = self.by4(_planes(pixels) * 4 - 2)
        by8 = self.by8(by4)
        features = self.up4(self.up8(self.by16(by8), by8), by4)
        with torch.autocast(pixels.device.type, enabled=False):
            return (self.head(features.float()),)


class RefinerNet(TrainedNet):
    """Everything but the number about the card under the marker in a straightened crop."""

    outputs = ("corners", "slack", "kind", "colour", "under", "print_shown", "pattern", "tint", "tint_slack", "mask")

    def __init__(self) -> None:
        super().__init__()
        self.by4 = nn.Sequential(conv_block(4, 24, 2), conv_block(24, 48, 2), conv_block(48, 48))
        self.by8 = nn.Sequential(conv_block(48, 96, 2), _Residual(96))
        self.by16 = nn.Sequential(conv_block(96, 192, 2), _Residual(192), _Residual(192))
        self.whole = nn.Sequential(
            conv_block(192, 48, size=1), nn.Flatten(), nn.Linear(48 * 30, 384), nn.LayerNorm(384), nn.ReLU()
        )
        self.up8, self.thin, self.up4 = _Up(192, 96), conv_block(48, 16, size=1), _Up(96, 16)
        self.mask = nn.Conv2d(16, 1, 1)
        self.look = nn.Sequential(nn.Linear(384 + 48 + 96, 256), nn.LayerNorm(256), nn.ReLU())
        self.outline_head = nn.Linear(384, 9)
        self._sizes = [3, len(COLOURS), len(COLOURS) + 1, 1, EMBEDDING_SIZE, 3, 1]
        self.look_head = nn.Linear(256, sum(self._sizes))
        nn.init.zeros_(self.outline_head.weight)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        planes = _planes(pixels)
        by4 = self.by4(
            torch.cat([_levelled(planes[:, :3]), planes[:, 3:] * 6], 1).contiguous(memory_format=torch.channels_last)
        )
        by8 = self.by8(by4)
        by16 = self.by16(by8)
        up8 = self.up8(by16, by8)
        mask = self.mask(self.up4(up8, self.thin(by4)))
        # Pooling under the card's own mask keeps its neighbours' ink out of its embedding.
        weights = mask.detach().sigmoid()
        pooled = [_pooled(by4, weights), _pooled(up8, F.avg_pool2d(weights, 2))]
        whole = self.whole(by16)
        look = self.look(torch.cat([whole, *pooled], 1))
        with torch.autocast(pixels.device.type, enabled=False):
            outline = self.outline_head(whole.float())
            kind, colour, under, print_shown, pattern, tint, tint_slack = self.look_head(look.float()).split(
                self._sizes, 1
            )
            corners = outline[:, :8].reshape(-1, 4, 2) * 8
            unit = F.normalize(pattern, dim=1)
            return (
                corners,
                outline[:, 8],
                kind,
                colour,
                under,
                print_shown[:, 0],
                unit,
                tint * 0.3,
                tint_slack[:, 0] - 2,
                mask[:, 0].float(),
            )


class NumeralNet(TrainedNet):
    """Logits for one end of a face: 1 to 10, their mirror images, and no numeral."""

    outputs = ("logits",)

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(
                conv_block(3, 16, 2),
                conv_block(16, 32),
                conv_block(32, 48, 2),
                _Residual(48),
                conv_block(48, 64, 2),
                conv_block(64, 64),
            ),
            *(nn.Flatten(), nn.Linear(64 * 30, 128), nn.LayerNorm(128), nn.ReLU()),
        )
        self.head = nn.Linear(128, 2 * TOP_NUMBER + 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.head(self.body(_levelled(_planes(pixels)))).float(),)


class ArmNet(TrainedNet):
    """From rings about a pile: logits of each heading from which a card has just been brought, and last of none."""

    outputs = ("logits",)

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(
            conv_block(SHAPE[2], 64, size=1), conv_block(64, 48), conv_block(48, 80, 2), _Residual(80)
        )
        self.far = conv_block(80 * SHAPE[1] // 2, 128, size=1)
        self.around = nn.ModuleList(conv_block(128 * 3, 128, size=1) for _ in _TURNS)
        self.heading, self.landed = nn.Conv2d(128, 2, 1), nn.Linear(128, 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        # The headings go round, so the first and last few are repeated beyond each other.
        wrapped = torch.cat([pixels[:, -_WRAP:], pixels, pixels[:, :_WRAP]], 1)
        near = self.near(_planes(wrapped) * 3)[:, :, _WRAP // 2 : -_WRAP // 2]
        rays = self.far(near.permute(0, 2, 3, 1).flatten(2)[:, :, None].permute(0, 3, 1, 2))
        for mix, turn in zip(self.around, _TURNS, strict=True):
            rays = rays + mix(torch.cat([rays, rays.roll(turn, 2), rays.roll(-turn, 2)], 1))
        with torch.autocast(pixels.device.type, enabled=False):
            headings = self.heading(rays.float()).permute(0, 2, 3, 1).flatten(1).log_softmax(1)
            landed = self.landed(rays.float().amax((2, 3)))
            return (torch.cat([headings, -landed], 1),)
