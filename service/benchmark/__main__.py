"""Prints each measure beside its target, and exits with 1 if one is missed."""

import argparse
import sys
import time
from importlib.resources import files
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2

from blitzcam.game.cards import PACKS
from blitzcam.service.benchmark.load import under_load
from blitzcam.service.benchmark.overlay import overlay_timer
from blitzcam.service.benchmark.running import Service, running_service
from blitzcam.vision import pipeline
from blitzcam.vision.io.picture import open_picture

PHONE_LONG_SIDE_PX = 4032
MOST_OVERHEAD_S = 0.3
SLOWEST_HEALTH_S = 0.2
MOST_MEMORY_GB = 1.5


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m blitzcam.service.benchmark", description=__doc__)
    parser.add_argument("--repeats", type=_count, default=5, help="timed uploads, of which the median is taken")
    parser.add_argument("--uploads", type=_count, default=16, help="photos sent at once")
    parser.add_argument("--rounds", type=_count, default=40, help="rounds sent with them")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, running_service(Path(scratch) / "home") as service:
        photo = Path(scratch) / "backs.jpg"
        photo.write_bytes(_phone_photo())
        met = [_overlay(service, photo, options.repeats), *_load(service, photo, options.uploads, options.rounds)]
    return 0 if all(met) else 1


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 200:
        raise argparse.ArgumentTypeError("must be a number from 1 to 200")
    return int(text)


def _phone_photo() -> bytes:
    """The sample round's backs, at the size that a phone takes."""
    pixels = open_picture((files("blitzcam") / "sample" / "backs.jpg").read_bytes()).at_least(PHONE_LONG_SIDE_PX)
    scale = PHONE_LONG_SIDE_PX / max(pixels.shape)
    pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
    print(f"Photo: {pixels.shape[1]} x {pixels.shape[0]} pixels, {len(jpeg) / 1e6:.1f} MB")
    return jpeg


def _overlay(service: Service, photo: Path, repeats: int) -> bool:
    def recognise() -> float:
        start = time.perf_counter()
        pipeline.read_either(open_picture(photo), PACKS["original"])
        return time.perf_counter() - start

    with overlay_timer(service, photo) as (how, overlay):
        # Taking turns shares any other load fairly. The first of each warms it up.
        pairs = [(recognise(), overlay()) for _ in range(repeats + 1)][1:]
    recognition_s, overlay_s = (median(times) for times in zip(*pairs, strict=True))
    print(f"Recognition: {recognition_s:.3f} s\nUpload to overlay, {how}: {overlay_s:.3f} s")
    extra_s = overlay_s - recognition_s
    return _report("Overlay after recognition", f"{extra_s:.3f} s", f"{MOST_OVERHEAD_S} s", extra_s <= MOST_OVERHEAD_S)


def _load(service: Service, photo: Path, uploads: int, rounds: int) -> list[bool]:
    load = under_load(service, photo.read_bytes(), uploads, rounds)
    health_s = load.slowest_health_s
    met = [
        _report("Photos read", str(load.photos_read), str(uploads), load.photos_read == uploads),
        _report("Rounds kept", str(load.rounds_kept), str(rounds), load.rounds_kept == rounds),
        _report("Slowest /api/health", f"{health_s:.3f} s", f"{SLOWEST_HEALTH_S} s", health_s < SLOWEST_HEALTH_S),
    ]
    if (peak := service.peak_memory_bytes()) is None:
        print("Peak memory: not measured on this system")
        return met
    return [*met, _report("Peak memory", f"{peak / 1e9:.2f} GB", f"{MOST_MEMORY_GB} GB", peak / 1e9 < MOST_MEMORY_GB)]


def _report(measure: str, value: str, target: str, met: bool) -> bool:
    print(f"{measure:<28}{value:>9}   target {target:<8}{'met' if met else 'MISSED'}")
    return met


if __name__ == "__main__":
    sys.exit(main())
