"""A seeded video of each kind, as frames or as a file."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from blitzcam.datasets import fingerprints
from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.art.surfaces import SURFACES
from blitzcam.datasets.scenes.light import LIGHTS
from blitzcam.datasets.scenes.render import PHOTO_SURFACE, Setting
from blitzcam.datasets.video.count import stage_count
from blitzcam.datasets.video.faults import GOOD_QUANTISER
from blitzcam.datasets.video.follow import stage_follow, stage_watch
from blitzcam.datasets.video.labels import Labels, write_labels
from blitzcam.datasets.video.live import stage_live
from blitzcam.datasets.video.painting import StagePainter
from blitzcam.datasets.video.sensor import Sensor
from blitzcam.datasets.video.stage import FPS, FilmStudio, Stage
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.frames import Frame

_STAGERS: dict[str, Callable[..., tuple[Stage, Labels]]] = {
    "live": stage_live,
    "count": stage_count,
    "watch": stage_watch,
    "follow": stage_follow,
}
ALL_KINDS = tuple(_STAGERS)
KINDS = ALL_KINDS[:3]
"""Those that show one part of a round, and take the choice `cards`."""

_LEAST_CARD_PX = 20
"""With less, nobody could read a card."""

_SEED_SPACE = 5
_JPEG_QUALITY = 85
_X264 = {"preset": "ultrafast", "threads": "1", "x264-params": "deblock=1"}
"""With a constant quantiser it has nothing to look ahead for, and takes half as long."""
_LARGE_BLOCK_BYTES = 30_000_000
_BT601 = 6
"""FFmpeg's number for the colour space in which OpenCV converts."""


class TooWideError(ValueError):
    """The table doesn't fit in the frame with legible cards."""


@dataclass(frozen=True)
class RenderedFilm:
    """Iterate over it for its frames, which are painted as they are needed, and are the same each time."""

    stage: Stage
    labels: Labels
    seed: int

    def painter(self) -> StagePainter:
        """Internal."""
        rng, library = np.random.default_rng([self.stage.look_seed, 0]), self.stage.studio.library
        decks = dict.fromkeys([*self.labels.conditions.decks, *(card.deck for card, _ in self.stage.script.at_first)])
        return StagePainter(rng, self.stage, [stock_back(rng, library, deck) for deck in decks])

    def __iter__(self) -> Iterator[Frame]:
        # Once glibc has freed a large block, it keeps smaller ones for reuse. Otherwise each frame is paged in anew.
        np.empty(_LARGE_BLOCK_BYTES, np.uint8)
        stage, studio, painter = self.stage, self.stage.studio, self.painter()
        rng = np.random.default_rng([stage.look_seed, 1])
        sensor = Sensor(rng, studio.size_wh, studio.setting.light, stage.faults, stage.slaps, stage.moments[-1])
        for index, moment in enumerate(stage.moments.tolist()):
            if index == 0 or moment > stage.moments[index - 1]:
                picture = sensor.expose(painter.paint(moment), moment)
            yield Frame(picture, index / studio.fps)


def film(
    kind: str,
    seed: int,
    library: Library | None = None,
    *,
    size_wh: tuple[int, int] = (1280, 720),
    setting: Setting | None = None,
    fps: float = FPS,
    tilt_degrees: float | None = None,
    faults: Collection[str] = (),
    **choices: Any,
) -> RenderedFilm:
    """`faults` are some of `FAULTS`. `choices` are those of the kind's `stage_` function, such as `cards=8`."""
    if kind not in ALL_KINDS:
        raise ValueError(f"There is no kind of video called {kind!r}. The kinds are {', '.join(ALL_KINDS)}.")
    if not fps > 0:
        raise ValueError(f"A video needs more than 0 frames a second, not {fps}.")
    library = library or Library()
    rng = np.random.default_rng([_SEED_SPACE, ALL_KINDS.index(kind), seed])
    surfaces = [*SURFACES, *[PHOTO_SURFACE] * bool(library.tables)]
    lights = [light for light in LIGHTS if "dim" in light or "dark" not in faults]
    usual = Setting(surfaces[seed % len(surfaces)], pick(rng, lights), things=int(rng.integers(4)))
    studio = FilmStudio(seed, rng, library, setting or usual, size_wh, fps, tilt_degrees, faults)
    stage, labels = _STAGERS[kind](studio, **choices)
    if labels.conditions.card_px < _LEAST_CARD_PX:
        raise TooWideError(f"These cards don't fit in {size_wh[0]}x{size_wh[1]} pixels. Use a larger size.")
    return RenderedFilm(stage, labels, seed)


def write_video(path: Path, frames: Iterable[Frame]) -> None:
    """An `.mp4` in H.264, or an `.mjpeg`, which Chromium can play as its webcam."""
    if path.suffix == ".mjpeg":
        with path.open("wb") as file:
            for frame in frames:
                file.write(cv2.imencode(".jpg", frame.bgr, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes())
    elif path.suffix == ".mp4":
        _write_h264(
            path, iter(frames), frames.stage.faults.quantiser if isinstance(frames, RenderedFilm) else GOOD_QUANTISER
        )
    else:
        raise ValueError(f"{path}: only .mp4 and .mjpeg can be written")


def video_path(folder: Path, name: str, seed: int) -> Path:
    return folder / f"{name}-{seed}.mp4"


def recipe_of(kind: str, seed: int, library: Library, **choices: Any) -> str:
    art = {name: [path.name for path in paths] for name, paths in vars(library).items() if _are_paths(paths)}
    code = fingerprints.of_code("datasets.video.films")
    return fingerprints.digest(code, art, sorted(library.drawings), library.held_out, kind, seed, choices)


def is_rendered(video: Path, recipe: str | None = None) -> bool:
    """By any renderer, unless a recipe is given. The labels are written last, so with them it is whole."""
    labels = video.with_suffix(".json")
    return video.exists() and labels.exists() and (recipe is None or recipe in labels.read_text(encoding="utf-8"))


def cached_video(folder: Path, kind: str, seed: int, library: Library, name: str = "", **choices: Any) -> Path:
    """Rendered once for each recipe. `name` tells it from the films of the same kind and seed with other choices."""
    path, recipe = video_path(folder, name or kind, seed), recipe_of(kind, seed, library, **choices)
    if not is_rendered(path, recipe):
        made = film(kind, seed, library, **choices)
        folder.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".json").unlink(missing_ok=True)
        write_video(path, made)
        conditions = replace(made.labels.conditions, recipe=recipe)
        write_labels(path.with_suffix(".json"), replace(made.labels, conditions=conditions))
    return path


def _are_paths(value: object) -> bool:
    return isinstance(value, tuple) and all(isinstance(each, Path) for each in value)


def _write_h264(path: Path, frames: Iterator[Frame], quantiser: int) -> None:
    if not (first := list(islice(frames, 2))):
        return
    step = first[-1].time - first[0].time
    rate = Fraction(1 / step if step > 0 else FPS).limit_denominator(1001)
    w, h = (side // 2 * 2 for side in first[0].size)
    with path.open("wb") as file, av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", rate, {**_X264, "qp": str(quantiser)})
        codec = stream.codec_context
        codec.width, codec.height, codec.colorspace = w, h, _BT601
        for frame in chain(first, frames):
            planes: Array = cv2.cvtColor(frame.bgr[:h, :w], cv2.COLOR_BGR2YUV_I420)
            container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(planes, "yuv420p")))
        container.mux(stream.encode())
