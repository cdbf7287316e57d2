"""Times each stage of a warm read."""

import argparse
import cProfile
import multiprocessing
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

import blitzcam
from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.evaluation.memory import memory
from blitzcam.datasets.evaluation.trials import no_taught_decks
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.light import add_noise
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.scenes.trials import Studio
from blitzcam.game.cards import PACKS
from blitzcam.vision.classification import taught
from blitzcam.vision.classification.numerals import NumeralReader
from blitzcam.vision.detection.detector import Detector
from blitzcam.vision.detection.refiner import Refiner
from blitzcam.vision.io.picture import Picture

_TWELVE_MEGAPIXELS = (4032, 3024)
_SPREADS = [(70, _TWELVE_MEGAPIXELS), (15, _TWELVE_MEGAPIXELS), (150, _TWELVE_MEGAPIXELS), (70, (1275, 956))]
_STAGES: dict[str, Callable[..., object]] = {
    "decode": Picture.at_least,
    "detector": Detector.find,
    "refiner": Refiner.predict,
    "numerals": NumeralReader.read,
}
_SENSOR_NOISE = 5
"""Levels. Phones keep some, which makes their files 3 to 5 MB and slower to decode."""


def main() -> None:
    parser = argparse.ArgumentParser("python -m blitzcam.datasets.benchmark", description=__doc__)
    parser.add_argument("photos", nargs="*", type=Path, help="by default, rendered spreads of 15 to 150 cards")
    parser.add_argument("--decks", type=int, default=0, help="how many unrelated decks to teach first")
    options = parser.parse_args()
    photos = options.photos
    # A fresh process for each job keeps one's memory out of the next one's peak.
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh:
        photos = photos or [fresh.submit(_render, Path(scratch), *spread).result() for spread in _SPREADS]
        for photo in photos:
            try:
                print(fresh.submit(_measure, photo, options.decks).result(), flush=True)
            except blitzcam.BlitzcamError as error:
                sys.exit(str(error))


def _render(folder: Path, count: int, size_wh: tuple[int, int]) -> Path:
    rng, library = np.random.default_rng(count), Library()
    studio = Studio(
        rng, library, [stock_back(rng, library, d) for d in PACKS["original"]], Setting("light wood", "even")
    )
    cards = [PlayingCard(studio.decks[i], "red", 1) for i in rng.integers(4, size=count)]
    picture = studio.shoot(layouts.scatter(rng, cards, 0.5), size_wh, tilt=20).picture
    picture = add_noise(rng, picture, _SENSOR_NOISE)
    path = folder / f"{count}-cards-{size_wh[0]}x{size_wh[1]}.jpg"
    path.write_bytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes())
    return path


@no_taught_decks()
def _measure(photo: Path, decks: int) -> str:
    for number in range(decks):
        blotches = np.random.default_rng(number).integers(256, size=(6, 5, 3), dtype=np.uint8)
        taught.keep(f"deck {number}", [cv2.resize(blotches, taught.SPECIMEN_WH, interpolation=cv2.INTER_NEAREST)])
    table = blitzcam.read(photo)
    blitzcam.read(photo)
    peak = memory(peak=True)
    runs = [_timed(blitzcam.read, photo) | _stages(photo) | _timed(cv2.imread, photo) for _ in range(9)]
    ms = {stage: statistics.median(run[stage] for run in runs) * 1000 for stage in runs[0]}
    ms["the rest"] = ms["read"] - sum(ms[stage] for stage in _STAGES)
    stages = ", ".join(f"{stage} {ms[stage]:.0f}" for stage in (*_STAGES, "the rest"))
    return (
        f"{photo.name} ({photo.stat().st_size / 1e6:.1f} MB): {len(table.cards)} cards in {ms['read']:.0f} ms "
        f"({stages}); {ms['read'] / ms['imread']:.1f} times cv2.imread's {ms['imread']:.0f} ms; "
        f"{ms['read cpu']:.0f} ms of CPU, {ms['read cpu'] / max(ms['imread cpu'], 1):.1f} times its; memory {peak}"
    )


def _timed(read: Callable[[str], object], photo: Path) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    read(str(photo))
    return {read.__name__: time.perf_counter() - wall, f"{read.__name__} cpu": time.process_time() - cpu}


def _stages(photo: Path) -> dict[str, float]:
    """In a read of its own, since the profiler slows the Python between the stages."""
    with cProfile.Profile() as profile:
        blitzcam.read(photo)
    seconds = {entry.code: entry.totaltime for entry in profile.getstats()}
    return {stage: seconds.get(method.__code__, 0) for stage, method in _STAGES.items()}


if __name__ == "__main__":
    main()
