"""The evaluation command for video."""

import argparse
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from blitzcam.datasets.art.library import Library, open_library
from blitzcam.datasets.video.contact_sheet import write_failures
from blitzcam.datasets.video.films import KINDS, cached_video
from blitzcam.datasets.video.grading import Grade, grade
from blitzcam.datasets.video.labels import read_labels
from blitzcam.datasets.video.running import decoded, follow, recogniser_for, worst_lag
from blitzcam.datasets.video.stage import FPS
from blitzcam.game.errors import BlitzcamError

_WARM_UP_FRAMES = 45


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m blitzcam.datasets.video", description="Measure recognition in video.")
    add = parser.add_argument
    add("kinds", nargs="*", default=KINDS, help=", ".join(KINDS))
    add("--art", type=Path, help="a folder with cards/, tables/ and hands/")
    add("--fonts", type=Path, help="a folder with gothic/ and round/")
    add("--count", type=int, default=20, help="videos of each kind (default: 20)")
    add("--first-seed", type=int, default=0, help="tune on other seeds than you report on")
    add("--render-only", action="store_true", help="fill the cache, and measure nothing")
    add("--out", type=Path, default=Path("runs/evaluation"), help="for the rendered videos and the contact sheets")
    options = parser.parse_args(arguments)
    if unknown := [kind for kind in options.kinds if kind not in KINDS]:
        parser.error(f"there is no kind of video called {unknown[0]!r}; the kinds are {', '.join(KINDS)}")
    if options.count < 1 or options.first_seed < 0:
        parser.error("--count must be 1 or more, and --first-seed 0 or more")
    seeds = range(options.first_seed, options.first_seed + options.count)
    try:
        library = open_library(options.art, options.fonts, held_out=True)
        for kind in options.kinds:
            if options.render_only:
                for seed in seeds:
                    print(cached_video(options.out / "videos", kind, seed, library), flush=True)
            else:
                _measure(kind, seeds, library, options.out)
    except (BlitzcamError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _measure(kind: str, seeds: range, library: Library, out: Path) -> None:
    total, speeds, lags = Grade(), [], []
    for seed in seeds:
        video = cached_video(out / "videos", kind, seed, library)
        labels = read_labels(video.with_suffix(".json"))
        if seed == seeds[0]:
            # Loading the nets is no part of following a video.
            follow(recogniser_for(labels), islice(decoded(video), _WARM_UP_FRAMES))
        run = follow(recogniser_for(labels), decoded(video))
        marks, shot = grade(labels, run), labels.conditions
        speeds.append(shot.frames / FPS / run.seconds)
        lags.append(worst_lag(run.costs))
        for measure, chances in marks.chances.items():
            total.note(measure, marks.hits[measure], chances)
        scene = f"{shot.surface}; {shot.light}; {shot.card_px:.0f} px; tilt {shot.tilt_degrees:.0f}"
        shares = ", ".join(f"{measure} {marks.hits[measure]}/{n}" for measure, n in marks.chances.items())
        print(f"{video.stem} ({scene}): {shares}, {speeds[-1]:.1f}x, lag {lags[-1]:.2f} s")
        failures = sorted(marks.failures, key=lambda failure: failure.time)
        for failure in failures:
            print(f"    {failure.time:6.2f} s  {failure.what}")
        sheet = out / "video-failures" / f"{video.stem}.jpg"
        write_failures(sheet, video, shot, failures)
        print(f"    pictured in {sheet}\n" * bool(failures), end="", flush=True)
    print(f"{kind}, {len(seeds)} rendered videos:")
    for measure, chances in total.chances.items():
        print(f"  {measure}: {total.hits[measure]} of {chances} ({total.hits[measure] / chances:.1%})")
    print(f"  speed from a file: {sum(speeds) / len(speeds):.1f} times real time, {min(speeds):.1f} at the slowest")
    print(f"  behind a live camera: {max(lags):.2f} s at worst", flush=True)


if __name__ == "__main__":
    sys.exit(main())
