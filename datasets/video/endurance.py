"""Plays one video to a recogniser again and again, to show whether its memory stays flat."""

import sys
from collections.abc import Sequence
from pathlib import Path

from blitzcam.datasets.art.library import open_library
from blitzcam.datasets.evaluation.commands import parser_with_folders, with_exit_status
from blitzcam.datasets.evaluation.memory import memory
from blitzcam.datasets.evaluation.video.running import Frames, TappedFeed, recognise
from blitzcam.datasets.evaluation.video.sets import SETS, render
from blitzcam.datasets.evaluation.video.truth import labelled_films
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.io.sources import open_source

_REPORTS = 12


@with_exit_status
def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_with_folders("python -m blitzcam.datasets.video.endurance", __doc__)
    add = parser.add_argument
    add("kind", nargs="?", default="count", choices=SETS)
    add("--minutes", type=float, default=60, help="of video (default: 60)")
    add("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if not options.minutes > 0 or options.seed < 0:
        parser.error("--minutes must be more than 0, and --seed 0 or more")
    library = open_library(options.art, options.fonts, held_out=True)
    _endure(render(options.out / "videos", options.kind, options.seed, library), options.minutes * 60)


def _endure(video: Path, seconds: float) -> None:
    [(_, truth)], results = labelled_films(video), 0

    def looped(frames: Frames) -> Frames:
        start, reports = 0.0, 0
        while True:
            time = step = 0.0
            for frame in frames:
                time, step = frame.time, frame.time - time
                yield Frame(frame.bgr, start + time)
                while start + time >= seconds * (reports + 1) / _REPORTS:
                    print(f"{(start + time) / 60:5.1f} min  {memory(peak=False)}  {results} results", flush=True)
                    if (reports := reports + 1) == _REPORTS:
                        return
            start, frames = start + time + step, open_source(video).frames()

    for _ in recognise(TappedFeed(video, looped), truth, lambda _: None):
        results += 1


if __name__ == "__main__":
    sys.exit(main())
