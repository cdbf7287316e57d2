"""The tracker's events for a rendered film, kept so that the reading of rounds can be tried again without pixels.

A file is compressed lines of JSON: the film's truth, and then the journal.
"""

import lzma
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from blitzcam.datasets import fingerprints
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.evaluation.video.grading import NOTICED_WITHIN_S, end_of_play
from blitzcam.datasets.evaluation.video.running import Run, setup_for
from blitzcam.datasets.evaluation.video.sets import choices_of, render
from blitzcam.datasets.evaluation.video.truth import Truth, from_labels
from blitzcam.datasets.video.films import recipe_of, video_path
from blitzcam.datasets.video.labels import read_labels
from blitzcam.game.errors import BlitzcamError, SourceError
from blitzcam.video import journal
from blitzcam.video.following import Follower
from blitzcam.vision.inference.nets import models_folder
from blitzcam.vision.io.sources import open_source
from blitzcam.vision.tracking.events import Event

Frames = Sequence[tuple[float, Sequence[Event]]]

_TRUTH = TypeAdapter(Truth)


def cached_events(folder: Path, name: str, seed: int, library: Library) -> Path:
    """The film is rendered and tracked, unless that has been done by this renderer, tracker and nets."""
    path = events_path(folder, name, seed, library)
    return path if path.exists() else tracked(render(folder, name, seed, library))


def events_path(folder: Path, name: str, seed: int, library: Library) -> Path:
    return _beside(video_path(folder, name, seed), recipe_of(seed=seed, library=library, **choices_of(name, seed)))


def tracked(video: Path) -> Path:
    """A rendered film's events. Those of another tracker are deleted."""
    labels = read_labels(video.with_suffix(".json"))
    if not (path := _beside(video, labels.conditions.recipe)).exists():
        truth = from_labels(labels)
        follower, time, lines = Follower(setup_for(truth)), 0.0, [_TRUTH.dump_json(truth).decode()]
        for frame in open_source(video).frames():
            lines.append(journal.to_line(time := frame.time, follower.track(frame)))
        lines.append(journal.to_line(time, follower.tracker.finish() if follower.tracker else []))
        for stale in video.parent.glob(f"{video.stem}.*.xz"):
            stale.unlink()
        (partial := video.with_suffix(".partial")).write_bytes(lzma.compress("\n".join(lines).encode()))
        partial.replace(path)
    return path


def read_events(path: Path) -> tuple[Truth, Frames]:
    try:
        truth, *lines = lzma.decompress(path.read_bytes()).decode().splitlines()
        return _TRUTH.validate_json(truth), [journal.from_line(line) for line in lines]
    except (lzma.LZMAError, ValueError) as error:
        raise BlitzcamError(f"{path}: these events can't be read. Delete the file, and they are made again.") from error


def replay(truth: Truth, frames: Frames) -> Run:
    """What `run_film` would give, but with the round so far only where the grading looks at it, and with no speed."""
    follower, run = Follower(setup_for(truth)), Run(costs=[(frames[-1][0], 0)])
    looks = [end_of_play(true) + NOTICED_WITHIN_S for true in truth.rounds if truth.mode == "follow"]
    last_looks = {max(time for time, _ in frames if time <= max(look, 0)) for look in looks}
    for time, events in frames:
        phase = follower.phase
        run.ended += [(time, ended) for ended in follower.read(events, time)]
        if truth.mode == "watch" or time in last_looks or (looks and follower.phase != phase):
            run.so_far.append((time, follower.so_far()))
    run.ended += [(float("inf"), ended) for ended in follower.finish()]
    try:
        follower.check_size("")
    except SourceError:
        return Run(costs=run.costs, refused=True)
    return run


def _beside(video: Path, recipe: str) -> Path:
    folder = models_folder()
    nets = fingerprints.of_files(*sorted(folder.glob("*.onnx")), folder / "backs.json", folder / "calibration.json")
    code = fingerprints.of_code("vision.tracking.tracker", "vision.io.sources", "video.journal")
    truth = fingerprints.of_code("datasets.evaluation.video.truth")
    return video.with_suffix(f".{fingerprints.digest(recipe, code, nets, truth)}.xz")
