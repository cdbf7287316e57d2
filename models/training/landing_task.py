"""The landing net, with its examples and loss."""

from collections import deque
from pathlib import Path

import av
import cv2
import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from blitzcam.datasets.sketches.landings import Clip, clip
from blitzcam.datasets.sketches.sprites import Props
from blitzcam.models.training.clip_cache import FRAMES, read_clips
from blitzcam.models.training.device import DEVICE
from blitzcam.models.training.nets import TrainedNet, conv_block
from blitzcam.models.training.restore import stored_weights
from blitzcam.models.training.task import ExampleTask
from blitzcam.vision.arrays import Array
from blitzcam.vision.tracking.patches import CHANNELS, LAGS, PATCH_PX, STATE_SIZE, net_input

_KEPT_CLIPS = 4000
_USES = 3
"""Of each clip, since drawing one costs about as much as learning from it."""
_DESIGNS = 60
_FILMED_SHARE = 0.75
"""Of the examples. The sketches have more kinds of backs and of hands, and keep the net from learning one renderer."""
_WEBCAM_SHARE = 0.3
_TURNED_SHARE = 0.3
_APPROACH_SECONDS = 0.15
"""A card that lands sooner after a clip begins isn't seen to come."""
_EARLIEST_SECONDS = 0.1
_LATEST_SECONDS = 0.6
"""The net must report a card once, at a frame of its own choosing between these times after it was let go."""
_RECENT_SECONDS = 0.45
_CELL_PX = 8


class LandingNet(TrainedNet):
    """For each frame of a stack's patches: logits that a card has just landed, and that one was lifted off.

    Two more logits and a map of the moving cards only help it to learn.
    """

    outputs = ("logits", "next_state", "moving")

    def __init__(self) -> None:
        super().__init__()
        self.by8 = nn.Sequential(
            conv_block(CHANNELS, 16, 2), conv_block(16, 32, 2), conv_block(32, 32), conv_block(32, 64, 2)
        )
        self.moving = nn.Conv2d(64, 1, 1)
        self.by16 = conv_block(64, 48, 2)
        self.whole = nn.Sequential(nn.Linear(48 * 16, 160), nn.LayerNorm(160), nn.ReLU())
        self.memory = nn.GRU(160, STATE_SIZE, batch_first=True)
        self.head = nn.Sequential(nn.Linear(STATE_SIZE + 160, 64), nn.ReLU(), nn.Linear(64, 4))
        nn.init.constant_(self.head.get_parameter("2.bias"), -2.5)

    def forward(self, pixels: Tensor, state: Tensor | None = None) -> tuple[Tensor, ...]:
        """`pixels` is (n, frames, h, w, channels), and `state` (1, n, `STATE_SIZE`)."""
        planes = pixels.flatten(0, 1).to(torch.bfloat16 if torch.is_autocast_enabled(DEVICE) else torch.float32)
        by8 = self.by8(((planes - 128) / 64).permute(0, 3, 1, 2))
        whole = self.whole(self.by16(by8).permute(0, 2, 3, 1).flatten(1)).reshape(pixels.shape[0], -1, 160)
        moving = self.moving(by8)
        with torch.autocast(pixels.device.type, enabled=False):
            remembered, state = self.memory(whole.float(), state)
            assert state is not None
            logits = self.head(torch.cat([remembered, whole.float()], 2).flatten(0, 1))
            return logits.reshape(pixels.shape[0], -1, 4), state, moving.float()


class LandingTask(ExampleTask):
    batch_size = 12
    example_shape = (1, PATCH_PX, PATCH_PX, CHANNELS)
    fine_tuning_lr_share = 0.4

    def __init__(self) -> None:
        super().__init__(LandingNet())
        self._clips: deque[tuple[Array, ...]] = deque(maxlen=_KEPT_CLIPS)
        self._filmed: list[Clip] = []
        self._credit = 0

    def prepare(self, rng: Generator, cache: Path) -> None:
        self._props = Props(rng, _DESIGNS)
        self._filmed = read_clips(cache)

    def example(self, rng: Generator) -> tuple[Array, ...]:
        if self._filmed and rng.random() < _FILMED_SHARE:
            filmed = self._filmed[rng.integers(len(self._filmed))]
            patches, (windows, recent, moving) = filmed.patches, _targets(filmed)
        else:
            patches, windows, recent, moving = self._sketched(rng)
        if rng.random() < _WEBCAM_SHARE:
            patches = _thinly_coded(rng, _refocused(rng, patches))
        if rng.random() < 0.5:
            patches, moving = patches[:, :, ::-1], moving[:, :, ::-1]
        if rng.random() < _TURNED_SHARE:
            turns = int(rng.integers(1, 4))
            patches, moving = np.rot90(patches, turns, (1, 2)), np.rot90(moving, turns, (1, 2))
        patches = _recoloured(rng, patches)
        lagged = [patches[(np.arange(FRAMES) - lag).clip(0)].reshape(-1, PATCH_PX, 3) for lag in (0, *LAGS)]
        return net_input(lagged[0], lagged[1:]).reshape(FRAMES, PATCH_PX, PATCH_PX, -1), windows, recent, moving

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        (logits, _, moving), (windows, recent, true_moving) = outputs, targets
        reports, counted = logits[..., :2], windows >= 0
        # The likelihood of exactly one report in each window, and of none elsewhere.
        inside = windows[..., None] == torch.arange(1, FRAMES, device=DEVICE)
        chosen = torch.where(inside, reports[..., None], -1e4).logsumexp(1) * inside.any(1)
        moved = F.binary_cross_entropy_with_logits(moving.reshape_as(true_moving), true_moving, reduction="none")
        return {
            "reports": ((F.softplus(reports) * counted).sum() - chosen.sum()) / (3 * len(logits)),
            "recent": F.binary_cross_entropy_with_logits(logits[..., 2:], recent) * 2,
            "moving": (moved * (true_moving >= 0)).mean() * 4,
        }

    def start_from(self, rng: Generator, file: Path) -> None:
        """ONNX keeps a GRU's gates in another order than torch."""
        super().start_from(rng, file)
        graph = onnx.load(file).graph
        stored = stored_weights(graph)
        inputs, hidden, biases = (
            stored[name][0] for name in next(n for n in graph.node if n.op_type == "GRU").input[1:4]
        )
        names = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
        gates = (torch.stack(each.chunk(3))[[1, 0, 2]].flatten(0, 1) for each in (inputs, hidden, *biases.chunk(2)))
        self.net.get_submodule("memory").load_state_dict(dict(zip(names, gates, strict=True)))

    def _sketched(self, rng: Generator) -> tuple[Array, ...]:
        if self._credit <= 0:
            drawn = clip(rng, self._props, FRAMES)
            self._clips.append((drawn.patches, *_targets(drawn)))
            self._credit += _USES if len(self._clips) > _KEPT_CLIPS // 10 else 1
        self._credit -= 1
        return self._clips[rng.integers(len(self._clips))]


def _recoloured(rng: Generator, patches: Array) -> Array:
    """So that the net can't know a practice film by its table and sleeves."""
    mixing = np.eye(3)[rng.permutation(3) if rng.random() < 0.5 else np.arange(3)] + rng.normal(0, 0.08, (3, 3))
    mixed = cv2.transform(patches.reshape(-1, PATCH_PX, 3), mixing / mixing.sum(axis=1, keepdims=True))
    levels = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))
    return cv2.LUT(mixed, levels.round().astype(np.uint8)).reshape(patches.shape)


def _refocused(rng: Generator, patches: Array) -> Array:
    """A lens hunts once, which changes all the print with no card landing."""
    share = (np.arange(len(patches)) - rng.uniform(-10, len(patches))) / rng.uniform(6, 16)
    blurs = rng.uniform(0.3, 0.6) + rng.uniform(0, 1.1) * np.abs(np.sin(2 * np.pi * share.clip(0, 1)))
    return np.array([cv2.GaussianBlur(patch, (7, 7), blur) for patch, blur in zip(patches, blurs, strict=True)])


def _thinly_coded(rng: Generator, patches: Array) -> Array:
    """H.264 at a low bit rate leaves what has hardly changed as it was, and then mends it all at once."""
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.width, encoder.height, encoder.pix_fmt = PATCH_PX, PATCH_PX, "yuv420p"
    encoder.thread_count = decoder.thread_count = 1
    encoder.options = {"preset": "superfast", "tune": "zerolatency", "qp": str(rng.integers(20, 33))}
    planes = (av.VideoFrame.from_ndarray(cv2.cvtColor(each, cv2.COLOR_BGR2YUV_I420), "yuv420p") for each in patches)
    frames = (frame for each in (*planes, None) for packet in encoder.encode(each) for frame in decoder.decode(packet))
    return np.array([cv2.cvtColor(frame.to_ndarray(), cv2.COLOR_YUV2BGR_I420) for frame in frames])


def _targets(drawn: Clip) -> tuple[Array, Array, Array]:
    """By frame: whose window it is in, from 1; recent cards; and the moving ones. What the clip can't tell is -1."""
    windows, recent = np.zeros((FRAMES, 2), np.int64), np.zeros((FRAMES, 2), np.float32)
    for kind, events in enumerate((drawn.landings, drawn.lifts)):
        for number, time in enumerate(sorted(events), 1):
            since = drawn.times - time
            window = (since >= _EARLIEST_SECONDS) & (since <= _LATEST_SECONDS)
            windows[window, kind] = number if since[0] < -_APPROACH_SECONDS and since[-1] >= _LATEST_SECONDS else -1
            recent[(since >= _EARLIEST_SECONDS) & (since < _RECENT_SECONDS), kind] = 1
    middles = np.arange(_CELL_PX / 2 - 0.5, PATCH_PX, _CELL_PX)
    cells = middles + 1j * middles[:, None]
    moving = np.full((FRAMES, *cells.shape), 0 if drawn.moving else -1, np.float32)
    for heat, points in zip(moving, drawn.moving or (), strict=False):
        for point in points:
            np.maximum(heat, np.exp(-((np.abs(cells - point) / _CELL_PX) ** 2)), out=heat)
    return windows, recent, moving
