"""Trains one net for a number of minutes, with a checkpoint and an ONNX export after each stretch."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader

from blitzcam.models.training.device import DEVICE, HAS_BFLOAT16, ON_GPU, as_tensor, clock, on_device
from blitzcam.models.training.export import export
from blitzcam.models.training.optimisers import Optimisers
from blitzcam.models.training.scene_cache import CACHE_FOLDER, HELD_OUT_FOLDER
from blitzcam.models.training.task import Task

log = logging.getLogger(__name__)

_HELD_OUT_BATCHES = 8 if ON_GPU else 40
_DRAWING_PROCESSES = 3 if ON_GPU and sys.platform == "linux" else 0
"""They must be forked, to share what the task has prepared."""
_WORTH_COMPILING_MINUTES = 2 if ON_GPU else 30
"""Compiling, which needs a C++ compiler, takes a minute or two."""
_STRETCH_MINUTES = 1.5 if ON_GPU else 3
"""Between checkpoints: the most work that an interruption loses."""
_WARM_UP_STEPS = 60
"""The learning rate rises over these, while the optimisers' averages fill."""
_DECAY_SHARE = 0.6
"""Of the run, at its end, over which the learning rate falls to nothing."""
_EMA_STEPS = 8
"""Between updates of the averaged weights, which are the ones exported. Every step would cost time."""
_INT8_BATCH = 16


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """They slow training badly. The setting is the whole thread's, so it is put back."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_denormals_flushed()
def train(name: str, task: Task, run: Path, minutes: float, start: Path | None = None) -> None:
    """Until the net has had `minutes` in all. Without a checkpoint it begins from the net in `start`, or from noise."""
    task.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    ema = get_ema_multi_avg_fn(0.96)  # type: ignore[no-untyped-call]
    average, optimisers = AveragedModel(task.net, multi_avg_fn=ema, use_buffers=True), Optimisers(task)
    parts: list[nn.Module | torch.optim.Optimizer] = [task, average, optimisers.muon, optimisers.adam]
    checkpoint, curve, step, spent = run / f"{name}.pt", run / f"{name}.curve", 0, 0.0
    if checkpoint.exists():
        step, spent, states = torch.load(checkpoint, DEVICE)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    held_out = _held_out_batches(task, run / HELD_OUT_FOLDER)
    finish = torch.compile(task.finish, disable=minutes < _WORTH_COMPILING_MINUTES)
    losses_of = torch.compile(_losses, disable=minutes < _WORTH_COMPILING_MINUTES)
    began = clock() - spent * 60
    while spent < minutes:
        before, rng = spent, np.random.default_rng(step)
        torch.manual_seed(step)
        task.prepare(rng, run / CACHE_FOLDER)
        if not step and start:
            task.start_from(rng, start / f"{name}.onnx")
            _record(curve, {"minutes": 0, "examples": 0}, task, task.net, held_out)
        task.net.train()
        for drawn in _draws(task, step):
            step += 1
            lr_share = min(step / _WARM_UP_STEPS, 1, (1 - spent / minutes) / _DECAY_SHARE + 0.01)
            lr_share *= task.fine_tuning_lr_share if start else 1
            losses = losses_of(task, task.net, finish(*map(on_device, drawn)))
            optimisers.step(torch.stack(list(losses.values())).sum(), lr_share)
            if step % _EMA_STEPS == 1:
                average.update_parameters(task.net)
            spent = (clock() - began) / 60
            if spent >= min(minutes, before + _STRETCH_MINUTES):
                break
        torch.save((step, spent, [part.state_dict() for part in parts]), checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        progress = {"minutes": round(spent, 1), "examples": step * task.batch_size}
        log.info("%s: %s", name, _record(curve, progress, task, average.module, held_out))
        _export(rng, task, average.module, run / f"{name}.onnx")


def _draws(task: Task, first_step: int) -> Iterable[list[Tensor]]:
    def draw(step: Any) -> list[Tensor]:
        return [as_tensor(each) for each in task.draw(np.random.default_rng([1, step]))]

    return DataLoader(
        range(first_step, sys.maxsize),  # type: ignore[arg-type]
        batch_size=None,
        collate_fn=draw,
        num_workers=_DRAWING_PROCESSES,
        multiprocessing_context="fork" if _DRAWING_PROCESSES else None,
    )


def _losses(task: Task, net: nn.Module, batch: list[Tensor]) -> dict[str, Tensor]:
    with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16):
        outputs = net(batch[0])
    return task.losses(outputs, batch[1:])


def _export(rng: np.random.Generator, task: Task, net: nn.Module, file: Path) -> None:
    examples = (each for _ in range(task.int8_examples) for each in task.batch(rng)[0].cpu().numpy())
    inputs = [np.stack([next(examples) for _ in range(_INT8_BATCH)]) for _ in range(task.int8_examples // _INT8_BATCH)]
    export(deepcopy(net).cpu(), task.example_shape, task.net.outputs, file, inputs)
    task.export(file.parent)


def _held_out_batches(task: Task, cache: Path) -> list[list[Tensor]]:
    """The same ones in every run on such a device, so that curves can be compared."""
    if not cache.exists():
        return []
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    task.prepare(rng, cache)
    return [task.batch(rng) for _ in range(_HELD_OUT_BATCHES)]


@torch.no_grad()
def _record(curve: Path, progress: dict[str, float], task: Task, net: nn.Module, batches: list[list[Tensor]]) -> str:
    """Adds a line of JSON with the held-out losses."""
    losses = [_losses(task, net.eval(), batch) for batch in batches]
    means = {key: round(float(np.mean([each[key].item() for each in losses])), 4) for key in next(iter(losses), {})}
    line = json.dumps(progress | means)
    with curve.open("a", encoding="utf-8") as lines:
        print(line, file=lines)
    return line
