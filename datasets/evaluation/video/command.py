"""The evaluation's options, and what it prints."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import get_args

from blitzcam.datasets.art.library import open_library
from blitzcam.datasets.evaluation.bounds import error_rate
from blitzcam.datasets.evaluation.commands import parser_with_folders, with_exit_status
from blitzcam.datasets.evaluation.memory import memory
from blitzcam.datasets.evaluation.parallel import CORES
from blitzcam.datasets.evaluation.video.bench import graded
from blitzcam.datasets.evaluation.video.contact_sheet import write_failures
from blitzcam.datasets.evaluation.video.events import events_path
from blitzcam.datasets.evaluation.video.grading import FilmGrade, grade
from blitzcam.datasets.evaluation.video.real_arms import lay_cards
from blitzcam.datasets.evaluation.video.running import Run, run_film, warm_up, worst_lag
from blitzcam.datasets.evaluation.video.sets import SETS, render
from blitzcam.datasets.evaluation.video.truth import Mode, Truth, labelled_films
from blitzcam.datasets.video.films import is_rendered, video_path
from blitzcam.game.errors import BlitzcamError

Films = Sequence[tuple[Path, Truth]]

_SCORING_MODES: tuple[Mode, ...] = get_args(Mode)[1:]


@with_exit_status
def main(arguments: Sequence[str] | None, command: str, usual_sets: Sequence[str]) -> None:
    parser = parser_with_folders(command, "Measure recognition in video.")
    add = parser.add_argument
    add("kinds", nargs="*", help=f"sets of rendered films: {', '.join(SETS)} (default: {' '.join(usual_sets)})")
    add("--films", type=Path, action="append", default=[], help="a film, or a folder of them, with truth files")
    add("--real", type=Path, help="a folder of real clips of arms over a table, with none of the game's cards")
    add("--count", type=int, default=20, help="videos of each kind (default: 20)")
    add("--first-seed", type=int, default=0, help="tune on other seeds than you report on")
    add("--mode", choices=_SCORING_MODES, help="run this function, rather than the one that each film is for")
    add("--untold", action="store_true", help="don't tell count and follow the players' decks")
    add("--events", action="store_true", help="track each film once, and grade the rounds from its cached events")
    add("--jobs", type=int, choices=range(1, CORES + 1), default=CORES, help="processes, for --events")
    rendering = parser.add_mutually_exclusive_group().add_argument
    rendering("--render-only", action="store_true", help="fill the cache, and measure nothing")
    rendering("--cached", action="store_true", help="render nothing, and measure the films that are there")
    options = parser.parse_args(arguments)
    if unknown := [kind for kind in options.kinds if kind not in SETS]:
        parser.error(f"there is no kind of video called {unknown[0]!r}; the kinds are {', '.join(SETS)}")
    if options.count < 1 or options.first_seed < 0:
        parser.error("--count must be 1 or more, and --first-seed 0 or more")
    if not (options.kinds or options.films or options.real):
        options.kinds = usual_sets
    if options.events and (options.films or options.real or options.mode or options.untold or options.render_only):
        parser.error("--events is for the rendered sets, with no --films, --real, --mode, --untold or --render-only")
    if options.events:
        _replay(options)
        return
    for title, films in _prepared(options):
        if not options.render_only:
            _measure(title, films, options)


def _replay(options: argparse.Namespace) -> None:
    folder, library = options.out / "videos", open_library(options.art, options.fonts, held_out=True)
    for kind in options.kinds:
        total, every = FilmGrade(), range(options.first_seed, options.first_seed + options.count)
        seeds = [seed for seed in every if not options.cached or events_path(folder, kind, seed, library).exists()]
        for seed, (truth, marks) in zip(seeds, graded(folder, kind, seeds, library, options.jobs), strict=True):
            total.add(marks)
            _print_film(f"{kind}-{seed}", truth, marks)
        _print_set(f"{kind}, the events of {len(seeds)} rendered videos", total)


def _prepared(options: argparse.Namespace) -> Iterator[tuple[str, Films]]:
    """Films are rendered in another process, so that this one's memory is the recognition's."""
    folder, library = options.out / "videos", open_library(options.art, options.fonts, held_out=True)
    seeds = range(options.first_seed, options.first_seed + options.count)
    given = [(path, labelled_films(path)) for path in options.films]
    clips = sorted(options.real.glob("*.mp4")) if options.real else []
    if options.real and not clips:
        raise BlitzcamError(f"{options.real}: there is no .mp4 here")
    with ProcessPoolExecutor(1, get_context("spawn")) as renderer:
        # Seed by seed, so that the sets are equally full if this is stopped.
        for seed, kind in [(seed, kind) for seed in seeds for kind in options.kinds if not options.cached]:
            path = renderer.submit(render, folder, kind, seed, library).result()
            print(path, file=sys.stdout if options.render_only else sys.stderr, flush=True)
        laid = [film for clip in clips for film in renderer.submit(lay_cards, clip, folder, library).result()]
    for kind in options.kinds:
        paths = [path for seed in seeds if is_rendered(path := video_path(folder, kind, seed))]
        yield f"{kind}, {len(paths)} rendered videos", [film for path in paths for film in labelled_films(path)]
    for path, films in given:
        yield f"{path}, {len(films)} videos", films
    if clips:
        yield f"{len(clips)} real clips", [(clip, Truth(mode)) for clip in clips for mode in _SCORING_MODES]
        yield f"rendered cards under real arms, {len(laid)} videos", laid


def _measure(title: str, films: Films, options: argparse.Namespace) -> None:
    total, runs = FilmGrade(), list[Run]()
    for video, truth in films:
        truth = replace(truth, mode=options.mode or truth.mode)
        told = (
            replace(truth, decks={}, blitz_piles={}) if options.untold and truth.mode in ("count", "follow") else truth
        )
        if not runs:
            warm_up(video, told)
        run = run_film(video, told)
        marks = grade(truth, run)
        runs.append(replace(run, ended=[], so_far=[]))
        total.add(marks)
        _print_film(video.stem, truth, marks, f"{run.seconds / run.wall_s:.1f}x", f"lag {worst_lag(run.costs):.2f} s")
        failures = sorted(marks.failures, key=lambda failure: failure.time)
        sheet = options.out / "video-failures" / f"{video.stem}{'' if truth.rounds else f'-{truth.mode}'}.jpg"
        write_failures(sheet, video, run.seconds, failures)
        print(f"    pictured in {sheet}\n" * bool(failures), end="", flush=True)
    _print_set(title, total)
    if runs:
        seconds, slowest = sum(run.seconds for run in runs), min(run.seconds / run.wall_s for run in runs)
        wall, cpu = sum(run.wall_s for run in runs), sum(run.cpu_s for run in runs)
        print(f"  speed from a file: {seconds / wall:.1f} times real time, {slowest:.1f} at the slowest")
        print(f"  processor time: {cpu / seconds:.2f} s for each second of film")
        print(f"  behind a live camera: {max(worst_lag(run.costs) for run in runs):.2f} s at worst")
        print(f"  memory: {memory(peak=True)}", flush=True)


def _print_film(name: str, truth: Truth, marks: FilmGrade, *speed: str) -> None:
    shares = [f"{measure} {marks.hits[measure]}/{chances}" for measure, chances in marks.chances.items()]
    print(f"{name} ({truth.about or truth.mode}): {', '.join([*shares, *speed])}", flush=True)
    for failure in sorted(marks.failures, key=lambda failure: failure.time):
        print(f"    {failure.time:6.2f} s  {failure.what}")


def _print_set(title: str, total: FilmGrade) -> None:
    print(f"{title}:")
    for measure, chances in total.chances.items():
        print(f"  {measure}: {total.hits[measure]} of {chances} ({total.hits[measure] / chances:.1%})")
    print(f"  wrong among those passed as sure: {error_rate(total.sure[False], total.sure.total())}")
