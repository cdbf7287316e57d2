"""The training command. Run it again with the same folder to go on from where it stopped."""

import argparse
import hashlib
import logging
import multiprocessing
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import torch

from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.labels import FILE_NAME
from blitzcam.datasets.scenes.practice import PracticeScene, practice_scene, ribbon_scene
from blitzcam.datasets.video.stack_clips import practice_film, stack_clips
from blitzcam.game.errors import BlitzcamError
from blitzcam.models.training.arm_task import ArmTask
from blitzcam.models.training.bare_task import BareTask
from blitzcam.models.training.clip_cache import INDEX_SUFFIX, write_clips
from blitzcam.models.training.detector_task import DetectorTask
from blitzcam.models.training.edge_task import EdgeTask
from blitzcam.models.training.landing_task import FRAMES, LandingTask
from blitzcam.models.training.loop import train
from blitzcam.models.training.numeral_task import NumeralTask
from blitzcam.models.training.photos import photo_sheets
from blitzcam.models.training.refiner_task import RefinerTask
from blitzcam.models.training.scene_cache import CACHE_FOLDER, HELD_OUT_FOLDER, RIBBONS_FOLDER, sheet_of, write_shard
from blitzcam.models.training.task import Task
from blitzcam.vision.inference.runtime import SHIPPED

_TASKS: dict[str, Callable[[Library], Task]] = {
    "finder": lambda _: DetectorTask(),
    "arms": lambda _: ArmTask(),
    "landings": lambda _: LandingTask(),
    "bare": lambda _: BareTask(),
    "edges": lambda _: EdgeTask(),
    "numerals": NumeralTask,
    "filmed": lambda library: NumeralTask(library, webcam_share=0.7),
    "reader": lambda _: RefinerTask(),
}
"""By the name of each net's file: `finder` is the detector, `reader` the refiner, and `filmed` video's numerals."""
_MINUTES = {
    "finder": 170,
    "arms": 30,
    "landings": 56,
    "bare": 10,
    "edges": 72,
    "numerals": 43,
    "filmed": 50,
    "reader": 220,
}
_SHARD_SCENES = 100
"""The most rendering that an interruption loses."""
_SHARD_FILMS = 20
_HELD_OUT_SEEDS = range(10**9, 10**9 + 300)
_PHOTO_REPEATS = 10
"""As how many scenes a real photo counts, since there are few."""


def main() -> int:
    parser = argparse.ArgumentParser("python -m blitzcam.models.training", description=__doc__)
    add = parser.add_argument
    add("run", type=Path, help="the folder for scenes, checkpoints and the exported nets")
    add("--art", type=Path, help="a folder with cards/, back-designs/, tables/, hands/ and real-hands/")
    add("--fonts", type=Path, help="a folder with gothic/, round/ and fine/")
    add("--outlines", type=Path, help="what blitzcam.models.training.outlining made of the art folder's tables")
    add("--photos", type=Path, action="append", default=[], help="a folder in the label format")
    add("--scenes", type=int, default=7000, help="how many to render; each takes about 1.4 MB")
    add("--first-scene", type=int, default=0, help="the seed of the first")
    add("--ribbons", type=int, default=8000, help="scenes to render for the edge net; each takes about 1.6 MB")
    add("--films", type=int, default=400, help="sortings to render for the landing net; each takes about 14 MB")
    add("--from-shipped", dest="start", action="store_const", const=SHIPPED, help="begin from the shipped nets")
    add("--start", type=Path, help="begin from the nets in this folder")
    for name, minutes in _MINUTES.items():
        add(f"--{name}-minutes", type=float, default=minutes, help="of CPU time in all (default: %(default)s)")
    options = parser.parse_args()
    cache, held_out, end = (
        options.run / CACHE_FOLDER,
        options.run / HELD_OUT_FOLDER,
        options.first_scene + options.scenes,
    )
    try:
        for folder in (cache, held_out):
            (folder / RIBBONS_FOLDER).mkdir(parents=True, exist_ok=True)
        for folder in options.photos:
            _add_photos(cache, folder)
        library, unseen = (
            open_library(options.art, options.fonts, options.outlines, held_out=each) for each in (False, True)
        )
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn"), initializer=_one_core) as workers:
            render_ribbons = partial(_render, scene=ribbon_scene)
            shards = [partial(_render, cache, s, library) for s in _shards(options.first_scene, end, _SHARD_SCENES)]
            shards.append(partial(_render, held_out, _HELD_OUT_SEEDS, unseen))
            if options.landings_minutes:
                shards += [partial(_film, cache, seeds, library) for seeds in _shards(0, options.films, _SHARD_FILMS)]
            if options.edges_minutes:
                ribbons = _shards(0, options.ribbons, _SHARD_SCENES)
                shards += [partial(render_ribbons, cache / RIBBONS_FOLDER, seeds, library) for seeds in ribbons]
                shards.append(partial(render_ribbons, held_out / RIBBONS_FOLDER, _HELD_OUT_SEEDS, unseen))
            for job in [workers.submit(shard) for shard in shards]:
                job.result()
            times = {name: getattr(options, f"{name}_minutes") for name in _TASKS}
            for job in [workers.submit(_train, n, library, options.run, times[n], options.start) for n in _TASKS]:
                job.result()
        _complete(options.run)
    except (BlitzcamError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _complete(run: Path) -> None:
    """With the shipped files that the run didn't make, so that it can serve as `BLITZCAM_MODELS`."""
    for name in (*(f"{net}.onnx" for net in _TASKS), "backs.json", "calibration.json"):
        if not (run / name).exists():
            shutil.copyfile(SHIPPED / name, run / name)
            print(f"{run / name} is a copy of the shipped one.")


def _one_core() -> None:
    """Nets this small train faster side by side than each on all cores."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    logging.basicConfig(level=logging.INFO, format="%(message)s")


def _add_photos(cache: Path, folder: Path) -> None:
    sheets = list(photo_sheets(folder))
    if not sheets:
        raise BlitzcamError(f"{folder}: no card has corners, which training needs.")
    digest = hashlib.sha256((folder / FILE_NAME).read_bytes()).hexdigest()[:12]
    write_shard(cache / f"photos-{digest}", sheets * _PHOTO_REPEATS)


def _shards(first: int, end: int, size: int) -> list[range]:
    return [range(start, min(start + size, end)) for start in range(first, end, size)]


def _render(
    cache: Path, seeds: range, library: Library, scene: Callable[[int, Library], PracticeScene] = practice_scene
) -> None:
    shard = cache / f"scenes-{seeds.start}-{seeds.stop}"
    if not shard.with_suffix(".index").exists():
        write_shard(shard, (sheet_of(scene(seed, library)) for seed in seeds))


def _film(cache: Path, seeds: range, library: Library) -> None:
    shard = cache / f"films-{seeds.start}-{seeds.stop}"
    if not shard.with_suffix(INDEX_SUFFIX).exists():
        write_clips(shard, (clip for seed in seeds for clip in stack_clips(practice_film(seed, library), FRAMES)))


def _train(name: str, library: Library, run: Path, minutes: float, start: Path | None) -> None:
    train(name, _TASKS[name](library), run, minutes, start)
