"""Clips of rendered sortings on disk, beside the scenes, for the landing net."""

import pickle
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from blitzcam.datasets.sketches.landings import Clip

INDEX_SUFFIX = ".clips"
FRAMES = 40
"""Of a clip."""


def write_clips(path: Path, clips: Iterable[Clip]) -> None:
    """The index is written last, so an interrupted shard is never read."""
    clips = list(clips)
    np.save(path.with_suffix(".npy"), [clip.patches for clip in clips])
    path.with_suffix(".part").write_bytes(pickle.dumps([replace(clip, patches=np.empty(0)) for clip in clips]))
    path.with_suffix(".part").replace(path.with_suffix(INDEX_SUFFIX))


def read_clips(folder: Path) -> list[Clip]:
    """Every finished shard, mapped into memory."""
    return [
        replace(clip, patches=patches)
        for path in sorted(folder.glob(f"*{INDEX_SUFFIX}"))
        for clip, patches in zip(
            pickle.loads(path.read_bytes()), np.load(path.with_suffix(".npy"), mmap_mode="r"), strict=True
        )
    ]
