"""Makes a small animation of the end of a rendered round, with the counts that `follow` gave as it went."""

import argparse
import sys
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from blitzcam.datasets.art.library import Library
from blitzcam.datasets.evaluation.video.running import run_film
from blitzcam.datasets.evaluation.video.truth import labelled_films
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.video.films import cached_video
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.sources import open_source
from blitzcam.vision.rounds.results import FollowedRound

MOST_BYTES = 950_000

_ROUND = {"players": 3, "game": "dutch-blitz", "dealt": False, "until": "blitz", "stalled": False, "tidy": True}
_FILM = {"size_wh": (1920, 1080), "fps": 15, "tilt_degrees": 15, "setting": Setting("light wood", "even")}
_SIZE_WH, _STRIP_PX = (640, 360), 34
_SECONDS, _EVERY_FRAMES = 11, 2
_LAST_FRAME_MS = 2500
_QUALITIES = (65, 50, 35, 20, 5)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m blitzcam.datasets.video.animation", description=__doc__)
    parser.add_argument("webp", type=Path, help="the animated WebP to write")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/evaluation"), help="the film is kept in its videos/")
    options = parser.parse_args(arguments)
    # An empty library gives the project's own drawings alone.
    video = cached_video(options.out / "videos", "follow", options.seed, Library(), "animation", **_FILM, **_ROUND)
    [(_, truth)] = labelled_films(video)
    run, pictures, times = run_film(video, truth), [], []
    for index, frame in enumerate(open_source(video).frames()):
        if frame.time > run.seconds - _SECONDS and index % _EVERY_FRAMES == 0:
            so_far = next(result for time, result in reversed(run.so_far) if time <= frame.time)
            assert isinstance(so_far, FollowedRound)
            pictures.append(captioned(frame.bgr, so_far))
            times.append(frame.time)
    options.webp.write_bytes(animated(pictures, times[1] - times[0]))
    print(f"{options.webp}: {options.webp.stat().st_size / 1e3:.0f} kB")
    return 0


def captioned(picture: Array, so_far: FollowedRound) -> Array:
    small = cv2.resize(picture, _SIZE_WH, interpolation=cv2.INTER_AREA)
    framed = cv2.copyMakeBorder(small, 0, _STRIP_PX, 0, 0, cv2.BORDER_CONSTANT, value=(40, 32, 28))
    called = so_far.blitz_at is not None
    words = [
        f"{s.name} {s.points:+d}" if called and s.points is not None else f"{s.name} {s.centre}" for s in so_far.players
    ]
    for index, word in enumerate(["Blitz! Points:" if called else "Cards played:", *words]):
        origin = (12 + index * _SIZE_WH[0] // (len(words) + 1), _SIZE_WH[1] + 23)
        colour = (90, 215, 255) if called else (240, 240, 240)
        cv2.putText(framed, word, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.6, colour, 1, cv2.LINE_AA)
    return framed


def animated(pictures: Sequence[Array], step_s: float) -> bytes:
    """At the best quality that fits in `MOST_BYTES`."""
    first, *rest = (Image.fromarray(np.ascontiguousarray(picture[..., ::-1])) for picture in pictures)
    durations = [round(step_s * 1000)] * len(rest) + [_LAST_FRAME_MS]
    for quality in _QUALITIES:
        file = BytesIO()
        first.save(file, "webp", save_all=True, append_images=rest, duration=durations, quality=quality)
        if file.tell() <= MOST_BYTES:
            break
    return file.getvalue()


if __name__ == "__main__":
    sys.exit(main())
