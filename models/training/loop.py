"""Trains one net for a number of minutes, with a checkpoint and an ONNX export after each stretch."""

import json
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from blitzcam.models.training.export import export
from blitzcam.models.training.optimisers import HAS_BFLOAT16, Optimisers
from blitzcam.models.training.scene_cache import CACHE_FOLDER, HELD_OUT_FOLDER, read_scene_cache
from blitzcam.models.training.task import Task

log = logging.getLogger(__name__)

_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_HELD_OUT_BATCHES = 40
_WORTH_COMPILING_MINUTES = 30
"""Compiling, which needs a C++ compiler, takes a minute and then saves a fifth of each step."""
_STRETCH_MINUTES = 3
"""Between checkpoints: the most work that an interruption loses."""
_WARM_UP_STEPS = 60
"""The learning rate rises over these, while the optimisers' averages fill."""
_DECAY_SHARE = 0.6
"""Of the run, at its end, over which the learning rate falls to nothing."""
_EMA_STEPS = 8
"""Between updates of the averaged weights, which are the ones exported. Every step would cost time."""
_FINE_TUNING_LR_SHARE = 0.4
"""Of the usual learning rate, so that a trained net keeps what it knows."""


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
    """Until the net has had `minutes` of CPU time in all, so that a busy machine trains it no less.

    Without a checkpoint it begins from the net in `start`, or from noise.
    """
    for report in stretches(name, task, run, minutes, start):
        log.info("%s: %s", name, report)


def stretches(name: str, task: Task, run: Path, minutes: float, start: Path | None) -> Iterator[str]:
    """Trains for a stretch at a time, and gives the losses over each."""
    task.to(_DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    ema = get_ema_multi_avg_fn(0.96)  # type: ignore[no-untyped-call]
    average, optimisers = AveragedModel(task.net, multi_avg_fn=ema, use_buffers=True), Optimisers(task)
    parts: list[nn.Module | torch.optim.Optimizer] = [task, average, optimisers.muon, optimisers.adam]
    checkpoint, step, spent = run / f"{name}.pt", 0, 0.0
    if checkpoint.exists():
        step, spent, states = torch.load(checkpoint, _DEVICE)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    held_out = _held_out_batches(task, run)
    net = torch.compile(task.net, disable=minutes < _WORTH_COMPILING_MINUTES)
    while spent < minutes:
        began, before, rng = time.process_time(), spent, np.random.default_rng(step)
        sheets, history = read_scene_cache(run / CACHE_FOLDER / task.scenes), defaultdict(list)
        task.prepare(rng, sheets, run)
        if not step:
            if start:
                task.start_from(rng, sheets, start / f"{name}.onnx")
            _record(run / f"{name}.curve", 0, task, task.net, held_out)
        task.net.train()
        while spent < min(minutes, before + _STRETCH_MINUTES):
            step += 1
            lr_share = min(step / _WARM_UP_STEPS, 1, (1 - spent / minutes) / _DECAY_SHARE + 0.01)
            lr_share *= _FINE_TUNING_LR_SHARE if start else 1
            losses = _losses(task, net, task.batch(rng, sheets))
            optimisers.step(torch.stack(list(losses.values())).sum(), lr_share)
            if step % _EMA_STEPS == 1:
                average.update_parameters(task.net)
            for key, loss in losses.items():
                history[key].append(loss.item())
            spent = before + (time.process_time() - began) / 60
        torch.save((step, spent, [part.state_dict() for part in parts]), checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        _record(run / f"{name}.curve", spent, task, average.module, held_out)
        inputs = [task.batch(rng, sheets)[0].cpu().numpy() for _ in range(task.int8_batches)]
        export(deepcopy(average.module).cpu(), task.example_shape, task.net.outputs, run / f"{name}.onnx", inputs)
        task.export(run)
        report = " ".join(f"{key} {np.mean(values):.3f}" for key, values in history.items())
        yield f"{spent:.0f} min, step {step}: {report}"


def _losses(task: Task, net: Callable[[Tensor], tuple[Tensor, ...]], batch: list[Tensor]) -> dict[str, Tensor]:
    with torch.autocast("cpu", enabled=HAS_BFLOAT16):
        outputs = net(batch[0])
    return task.losses(outputs, batch[1:])


def _held_out_batches(task: Task, run: Path) -> list[list[Tensor]]:
    """The same ones in every run, so that curves can be compared."""
    rng, sheets = np.random.default_rng(0), read_scene_cache(run / HELD_OUT_FOLDER / task.scenes)
    if not sheets:
        return []
    task.prepare(rng, sheets, run / HELD_OUT_FOLDER)
    return [task.batch(rng, sheets) for _ in range(_HELD_OUT_BATCHES)]


@torch.no_grad()
def _record(curve: Path, minutes: float, task: Task, net: nn.Module, batches: list[list[Tensor]]) -> None:
    """Adds a line of JSON with the held-out losses."""
    if losses := [_losses(task, net.eval(), batch) for batch in batches]:
        means = {key: round(float(np.mean([each[key].item() for each in losses])), 4) for key in losses[0]}
        with curve.open("a", encoding="utf-8") as lines:
            print(json.dumps({"minutes": round(minutes, 1), **means}), file=lines)
