"""Where the arm came from that brought a card: the arm net, run over the moments at which it may have landed."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import card_length
from blitzcam.vision.inference.logits import softmax
from blitzcam.vision.inference.nets import load_model
from blitzcam.vision.inference.runtime import Net
from blitzcam.vision.tracking.approach import GLANCE_PX, HEADINGS, OFFSETS, Approach, Glance
from blitzcam.vision.tracking.events import Reached, Showed
from blitzcam.vision.tracking.motion import Moment, resizing
from blitzcam.vision.tracking.reading import Resting
from blitzcam.vision.tracking.table_plane import TablePlane

_REMEMBERED_FRAMES = 60
_LONGEST_SEARCH_SECONDS = 2.0
_BETWEEN_LANDINGS_SECONDS = 0.14
_TABLE_FRAMES = 7
"""Their median is the table without arms."""
_UNSEEN = 0.004
"""The weight of a landing that the net missed, beside 1 for a plain one."""
_ONE_LANDING_SECONDS = 0.3


@dataclass(frozen=True)
class _Arrived:
    showed: Showed
    card: Resting
    follows_another: bool
    """Cards were missed before it, so only the last landing is its own."""


class ArmReader:
    def __init__(self) -> None:
        self._net = load_model(Net, "arms.onnx")
        self._pictures: deque[tuple[float, Array]] = deque(maxlen=_REMEMBERED_FRAMES)
        self._waiting: list[_Arrived] = []
        self._scale = 1.0

    def ask(self, showed: Showed, card: Resting, follows_another: bool) -> None:
        self._waiting.append(_Arrived(showed, card, follows_another))

    def see(self, moment: Moment, plane: TablePlane) -> list[Reached]:
        """The answers for the cards whose arm has had time to leave."""
        self._scale = GLANCE_PX / max(moment.frame.size)
        thumbnail, size = moment.thumbnail, np.multiply(moment.frame.size, self._scale).round().astype(int).clip(1)
        to_thumbnail = thumbnail.from_steady @ resizing(np.full(2, 0.5 / self._scale))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        twice = cv2.warpAffine(thumbnail.bgr, to_thumbnail[:2], (size * 2).tolist(), None, flags, cv2.BORDER_REPLICATE)
        self._pictures.append((moment.time, cv2.resize(twice, size.tolist(), interpolation=cv2.INTER_AREA)))
        return self.answers(moment.time - OFFSETS[-1], plane)

    def answers(self, shown_before: float, plane: TablePlane) -> list[Reached]:
        due = [each for each in self._waiting if each.showed.time <= shown_before]
        self._waiting = self._waiting[len(due) :]
        return [self._answer(question, plane) for question in due]

    def _answer(self, question: _Arrived, plane: TablePlane) -> Reached:
        showed, card, pictures = question.showed, question.card, list(self._pictures)
        spread = np.linspace(0, len(pictures) - 1, _TABLE_FRAMES).astype(int)
        table = _median([pictures[index][1] for index in spread])
        glances = [Glance(time, picture, table) for time, picture in pictures]
        xy, length = (card.middle + 0.5) * self._scale - 0.5, float(card_length(card.quad)) * self._scale
        approach = Approach(glances, xy, length, _main_colour(card))
        earliest = max(showed.since, showed.time - _LONGEST_SEARCH_SECONDS)
        times = np.arange(showed.time - 0.05, min(earliest, showed.time - 0.1), -_BETWEEN_LANDINGS_SECONDS)
        chances = softmax(self._net.in_batches([approach.at(time) for time in times])["logits"])[:, :-1]
        landed = chances.sum(axis=1)
        if question.follows_another:
            last = times[(landed > landed.max() / 2).argmax()]
            chances = chances * (np.abs(times - last) < _ONE_LANDING_SECONDS)[:, None]
        headings = _on_table(chances.sum(axis=0), card.middle, plane) + _UNSEEN / len(HEADINGS)
        landed_at = float(times[chances.sum(axis=1).argmax()])
        return Reached(showed.time, showed.place, landed_at, tuple((headings / headings.sum()).tolist()))


def _median(pictures: list[Array]) -> Array:
    """By a bubble sort, which for a few pictures is far quicker than NumPy's."""
    for end in range(len(pictures) - 1, len(pictures) // 2 - 1, -1):
        for i in range(end):
            pictures[i : i + 2] = cv2.min(*pictures[i : i + 2]), cv2.max(*pictures[i : i + 2])
    return pictures[len(pictures) // 2]


def _main_colour(card: Resting) -> Array:
    rows, columns = card.detection.crop.shape[:2]
    middle = card.detection.crop[rows // 5 : -rows // 5 : 2, columns // 4 : -columns // 4 : 2]
    return np.asarray(np.median(middle.reshape(-1, 3), axis=0))


def _on_table(by_picture_heading: Array, middle: Array, plane: TablePlane) -> Array:
    """From `HEADINGS` in the picture, which begin at its right, to as many on the table, which begin at its bottom."""
    steps = plane.to_table(middle + np.column_stack([HEADINGS.real, HEADINGS.imag])) - plane.to_table(middle)
    bins = np.arctan2(-steps[:, 0], steps[:, 1]) / (2 * np.pi) * len(HEADINGS)
    lower, share = np.divmod(bins, 1)
    indices = np.concatenate([lower, lower + 1]).astype(int) % len(HEADINGS)
    return np.bincount(indices, np.tile(by_picture_heading, 2) * np.concatenate([1 - share, share]), len(HEADINGS))
