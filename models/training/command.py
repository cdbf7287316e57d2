"""The training command. Run it again with the same folder to go on from where it stopped."""

import argparse
import hashlib
import logging
import multiprocessing
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import torch

from blitzcam.datasets.art.library import open_library
from blitzcam.datasets.labels import FILE_NAME
from blitzcam.game.errors import BlitzcamError
from blitzcam.models.training.arm_task import ArmTask
from blitzcam.models.training.bare_task import BareTask
from blitzcam.models.training.detector_task import DetectorTask
from blitzcam.models.training.device import ON_GPU
from blitzcam.models.training.edge_task import EdgeTask
from blitzcam.models.training.landing_task import LandingTask
from blitzcam.models.training.loop import train
from blitzcam.models.training.numeral_task import NumeralTask
from blitzcam.models.training.photos import photo_sheets
from blitzcam.models.training.refiner_task import RefinerTask
from blitzcam.models.training.rendering import (
    Draw,
    Job,
    film_jobs,
    lone_faces,
    one_core,
    practice_sheet,
    ribbon_sheet,
    sheet_jobs,
)
from blitzcam.models.training.scene_cache import (
    CACHE_FOLDER,
    FACES_FOLDER,
    HELD_OUT_FOLDER,
    RIBBONS_FOLDER,
    write_shard,
)
from blitzcam.models.training.task import Task
from blitzcam.vision.inference.runtime import SHIPPED

_TASKS: dict[str, Callable[[], Task]] = {
    "finder": DetectorTask,
    "reader": RefinerTask,
    "edges": EdgeTask,
    "numerals": NumeralTask,
    "filmed": partial(NumeralTask, webcam_share=0.7),
    "arms": ArmTask,
    "landings": LandingTask,
    "bare": BareTask,
}
"""By the name of each net's file: `finder` is the detector, `reader` the refiner, and `filmed` video's numerals."""
_MINUTES = {
    "finder": 15 if ON_GPU else 2600,
    "reader": 15 if ON_GPU else 3400,
    "edges": 6 if ON_GPU else 450,
    "numerals": 5 if ON_GPU else 220,
    "filmed": 3 if ON_GPU else 100,
    "arms": 30,
    "landings": 56,
    "bare": 10,
}
"""About what the shipped nets had. The last three wait for a CPU to draw their examples in any case."""
_NETS_ON_A_GPU = 3
"""At a time. While one waits for its CPU, the others keep it busy."""
_HELD_OUT_FILMS = 20
_SCENES_AN_EDITION = 8
"""For each sheet of lone faces."""
_HELD_OUT_SEEDS = range(10**9, 10**9 + 300)
_PHOTO_REPEATS = 10
"""As how many scenes a real photo counts, since there are few."""


def main() -> int:
    parser = argparse.ArgumentParser("python -m blitzcam.models.training", description=__doc__)
    add = parser.add_argument
    add("run", type=Path, help="the folder for scenes, checkpoints and the exported nets")
    add("--art", type=Path, help="a folder with cards/, back-designs/, tables/ and other pictures")
    add("--fonts", type=Path, help="a folder with gothic/, round/ and fine/")
    add("--outlines", type=Path, help="what blitzcam.models.training.outlining made of the art folder's tables")
    add("--photos", type=Path, action="append", default=[], help="a folder in the label format")
    add("--scenes", type=int, default=18000, help="how many to render; each takes about 1.4 MB")
    add("--first-scene", type=int, default=0, help="the seed of the first")
    add("--ribbons", type=int, default=8000, help="scenes to render for the edge net; each takes about 1.6 MB")
    add("--films", type=int, default=400, help="sortings to render for the landing net; each takes about 14 MB")
    add("--from-shipped", dest="start", action="store_const", const=SHIPPED, help="begin from the shipped nets")
    add("--start", type=Path, help="begin from the nets in this folder")
    for name, minutes in _MINUTES.items():
        add(
            f"--{name}-minutes",
            type=float,
            default=minutes,
            help="in all (default: %(default)s)",
        )
    options = parser.parse_args()
    try:
        for folder in options.photos:
            _add_photos(options.run / CACHE_FOLDER, folder)
        _run(_rendering_jobs(options), one_core)
        times = {name: getattr(options, f"{name}_minutes") for name in _TASKS}
        nets = [partial(_train, name, options.run, time, options.start) for name, time in times.items() if time]
        _run(nets, _one_trainer, _NETS_ON_A_GPU if ON_GPU else None)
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


def _run(jobs: Iterable[Job], start: Job, workers: int | None = None) -> None:
    """Side by side, since each is too small to keep several cores busy."""
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), start) as pool:
        for job in [pool.submit(job) for job in jobs]:
            job.result()


def _rendering_jobs(options: argparse.Namespace) -> Iterator[Job]:
    library, unseen = (
        open_library(options.art, options.fonts, options.outlines, held_out=each) for each in (False, True)
    )
    kinds: list[tuple[str, Draw, range]] = [
        ("", practice_sheet, range(options.first_scene, options.first_scene + options.scenes))
    ]
    if options.edges_minutes:
        kinds.append((RIBBONS_FOLDER, ribbon_sheet, range(options.ribbons)))
    if options.numerals_minutes or options.filmed_minutes:
        kinds.append((FACES_FOLDER, lone_faces, range(options.scenes // _SCENES_AN_EDITION + 1)))
    for name, draw, seeds in kinds:
        yield from sheet_jobs(options.run / CACHE_FOLDER / name, seeds, library, draw)
        yield from sheet_jobs(options.run / HELD_OUT_FOLDER / name, _HELD_OUT_SEEDS, unseen, draw)
    if options.landings_minutes:
        yield from film_jobs(options.run / CACHE_FOLDER, range(options.films), library)
        yield from film_jobs(options.run / HELD_OUT_FOLDER, _HELD_OUT_SEEDS[:_HELD_OUT_FILMS], unseen)


def _one_trainer() -> None:
    one_core()
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    logging.basicConfig(level=logging.INFO, format="%(message)s")


def _add_photos(cache: Path, folder: Path) -> None:
    sheets = list(photo_sheets(folder))
    if not sheets:
        raise BlitzcamError(f"{folder}: no card has corners, which training needs.")
    cache.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256((folder / FILE_NAME).read_bytes()).hexdigest()[:12]
    write_shard(cache / f"photos-{digest}", sheets * _PHOTO_REPEATS)


def _train(name: str, run: Path, minutes: float, start: Path | None) -> None:
    train(name, _TASKS[name](), run, minutes, start)
