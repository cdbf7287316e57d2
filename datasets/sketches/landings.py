"""Films the hands at one stack, as the tracker's patches show them, for the landing net."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import clouds, pick
from blitzcam.datasets.sketches.errands import LyingCard, Path, Plan, Planner
from blitzcam.datasets.sketches.sprites import SPRITE_CARD_PX, Props, Sprite, arm_sprites, card_sprite
from blitzcam.vision.arrays import Array
from blitzcam.vision.tracking.patches import PATCH_CARD_PX, PATCH_PX, white_gain

_SIZE = (PATCH_PX, PATCH_PX)
_MIDDLE = (PATCH_PX - 1) / 2 * (1 + 1j)
_CARD_BOX = slice(PATCH_PX // 2 - 9, PATCH_PX // 2 + 9)
STACK_DESIGNS = 5
_FRAME_RATES = (15, 15, 15, 15, 15, 12, 10, 7.5, 7.5, 5)


@dataclass(frozen=True, eq=False)
class Clip:
    patches: Array
    """(frames, `PATCH_PX`, `PATCH_PX`, 3) uint8."""
    times: Array
    landings: list[float]
    lifts: list[float]
    moving: list[list[complex]] | None
    """For each frame, the pixels at the middles of the cards that aren't at rest, if they are known."""


def clip(rng: Generator, props: Props, frames: int) -> Clip:
    times = (np.arange(frames) + rng.normal(0, pick(rng, [0, 0, 0.15]), frames)) / pick(rng, _FRAME_RATES)
    plan = Planner(rng, STACK_DESIGNS).plan(float(times[-1]) * pick(rng, [1, 1, 1, 0.6]))
    pictures, moving = Sketcher(rng, props, plan).film(times)
    return Clip(through_camera(rng, pictures), times, plan.landings, plan.lifts, moving)


@dataclass(frozen=True, eq=False)
class _Cutout:
    """Something that moves."""

    sprites: list[Sprite]
    """By frame."""
    matrices: Array
    """(frames, exposures, 2, 3)."""
    heights: Array
    shown: Array
    is_card: bool


class Sketcher:
    def __init__(self, rng: Generator, props: Props, plan: Plan, face_share: float = 0.08) -> None:
        self._rng, self._plan, self._table = rng, plan, props.table(rng)
        backs = props.stock if rng.random() < 0.75 else props.invented
        designs = [pick(rng, props.faces if rng.random() < face_share else backs) for _ in range(STACK_DESIGNS)]
        edge, ink = rng.uniform(0.02, 0.4), rng.uniform(0.5, 1.6)
        self._cards = [card_sprite(design, edge, ink) for design in designs]
        self._scale = PATCH_CARD_PX * np.exp(rng.normal(0, 0.08))
        self._tilt = pick(rng, [0, rng.uniform(0, 0.8), rng.uniform(0.8, 2.2)])
        """The tangent of the camera's angle."""
        self._up = -1j * np.exp(1j * rng.normal(0, 0.35))
        self._smoothness = pick(rng, [0.3, 0.7, 1, 1])
        self._shadow = complex(*rng.normal(0, 0.45, 2)) * self._scale
        self._shade, self._softness = rng.uniform(0, 0.55), pick(rng, [3, 5, 9, 15])
        self._exposures = pick(rng, [[0], [-0.004, 0.004], [-0.009, 0.009], [-0.014, 0, 0.014]])

    def film(self, times: Array) -> tuple[Array, list[list[complex]]]:
        layers, changes = self._layers(times), list(self._plan.stacks)
        self._filmed = layers
        stacks: dict[int, list[LyingCard]] = {}
        pictures, moving, table = [], [], self._table
        for frame, time in enumerate(times):
            while changes and changes[0][0] <= time:
                _, index, cards = changes.pop(0)
                adds_one = bool(cards) and stacks.get(index) == cards[:-1]
                stacks[index] = cards
                if adds_one:
                    table = self._laid(table, cards[-1:])
                elif not changes or changes[0][0] > time or frame:
                    table = self._laid(self._table, [card for stack in stacks.values() for card in stack])
            picture, shown = table, [layer for layer in layers if layer.shown[frame]]
            for layer in shown:
                picture = self._drawn(picture, layer, frame)
            pictures.append(picture)
            moving.append([_middle_of(layer, frame) for layer in shown if layer.is_card])
        return np.array(pictures), moving

    def hidden_shares(self, times: Array) -> Array:
        """For each frame that was filmed, how much of the middle card's place something in the air hides."""
        shares = np.zeros(len(times))
        for layer in self._filmed:
            for frame in np.flatnonzero(layer.shown):
                cover = cv2.warpAffine(layer.sprites[frame].bgra[..., 3], layer.matrices[frame, 0], _SIZE)
                shares[frame] += cover[_CARD_BOX, _CARD_BOX].mean()
        return shares

    def _laid(self, table: Array, cards: list[LyingCard]) -> Array:
        for card in cards:
            if abs(card.pose.xy) < 2.5:
                sprite, turn = self._cards[card.design], np.exp(1j * card.pose.radians)
                matrix = self._matrices(sprite, np.array(card.pose.xy), turn, turn * 1j)
                table = _over(table, cv2.warpAffine(sprite.bgra, matrix, _SIZE))
        return table

    def _drawn(self, picture: Array, layer: _Cutout, frame: int) -> Array:
        bgra = layer.sprites[frame].bgra
        exposed = cv2.warpAffine(bgra, layer.matrices[frame, 0], _SIZE)
        for done, matrix in enumerate(layer.matrices[frame, 1:], 2):
            exposed = cv2.addWeighted(exposed, 1 - 1 / done, cv2.warpAffine(bgra, matrix, _SIZE), 1 / done, 0)
        if layer.heights[frame] > 0.03:
            offset = (self._shadow - self._up * self._tilt * self._scale) * layer.heights[frame]
            matrix = layer.matrices[frame, 0] + [[0, 0, offset.real], [0, 0, offset.imag]]
            cover = cv2.blur(cv2.warpAffine(cv2.extractChannel(bgra, 3), matrix, _SIZE), (self._softness,) * 2)
            picture = picture * cv2.merge([1 - cover * self._shade] * 4)
        return _over(picture, exposed)

    def _layers(self, times: Array) -> list[_Cutout]:
        rng, moments = self._rng, times[:, None] + self._exposures
        cards = [
            self._card_layer(each.design, each.path, moments, (each.start <= times) & (times < each.end))
            for each in self._plan.carried
        ]
        arms = []
        for hand in self._plan.hands:
            arms.append(self._arm_layer(hand.path, hand.shoulder, moments))
            if hand.has_packet:
                raised = Path([(time, pose) for time, pose in hand.path.keys if pose.height] or hand.path.keys)
                cards.append(self._card_layer(int(rng.integers(2)), raised, moments, times > -1))
            elif rng.random() < 0.6 and hand.path.keys[0][1].xy == hand.home:
                holding = Path(hand.path.keys[:1])
                cards.insert(0, self._card_layer(int(rng.integers(2)), holding, moments, times > -1))
                arms.insert(0, self._arm_layer(holding, hand.shoulder * np.exp(1j * rng.normal(0, 0.9)), moments))
        layers = arms + cards if rng.random() < 0.07 else cards + arms
        return [layer for layer in layers if layer.shown.any()]

    def _card_layer(self, design: int, path: Path, moments: Array, shown: Array) -> _Cutout:
        xy, height, radians = path.at(moments, self._smoothness)
        turn, tipped = np.exp(1j * radians) * (1 + 0.1 * height), self._rng.normal(0, 0.35, 2)
        lean = self._up * self._tilt * np.minimum(height * 2, 1)
        xy = xy + self._up * self._tilt * height
        sprite = self._cards[design]
        matrices = self._matrices(sprite, xy, turn + lean * tipped[0] * 0.5, turn * 1j + lean * tipped[1] * 0.5)
        return _Cutout([sprite] * len(moments), matrices, height[:, 0], shown & (np.abs(xy[:, 0]) < 2.4), True)

    def _arm_layer(self, path: Path, shoulder: complex, moments: Array) -> _Cutout:
        rng, (pinching, open_hand) = self._rng, arm_sprites(self._rng)
        xy, height, _ = path.at(moments, self._smoothness)
        outward = (shoulder - xy) / np.abs(shoulder - xy) * np.exp(1j * rng.normal(0, 0.25))
        grip = complex(rng.uniform(-0.3, 0.45), rng.normal(0, 0.12))
        leaving = np.gradient(np.abs(xy[:, 0] - shoulder)) < 0
        xy = xy + outward * grip + self._up * self._tilt * (height + rng.uniform(0, 0.12))
        along = outward * rng.uniform(0.75, 1) + self._up * self._tilt * rng.uniform(0.1, 0.4)
        across = 1j * along / np.abs(along) * (1 + 0.1 * height) * (1 + 0.15 * self._tilt)
        sprites = [open_hand if each else pinching for each in leaving]
        matrices = self._matrices(pinching, xy, along, across)
        in_view = np.abs(xy[:, 0, None] + along[:, 0, None] * np.arange(6)).min(axis=1) < 2.6
        return _Cutout(sprites, matrices, height[:, 0] + 0.35, in_view, False)

    def _matrices(self, sprite: Sprite, xy: Array, x_axis: Array, y_axis: Array) -> Array:
        """(..., 2, 3) maps from a sprite's pixels to the patch's."""
        x_axis, y_axis = (axis * self._scale / SPRITE_CARD_PX for axis in (x_axis, y_axis))
        shift = _MIDDLE + xy * self._scale - x_axis * sprite.origin.real - y_axis * sprite.origin.imag
        columns = np.stack([x_axis, y_axis, shift], axis=-1)
        return np.stack([columns.real, columns.imag], axis=-2)


def _middle_of(layer: _Cutout, frame: int) -> complex:
    origin = layer.sprites[frame].origin
    return complex(*layer.matrices[frame, 0] @ (origin.real, origin.imag, 1))


def _over(picture: Array, bgra: Array) -> Array:
    return np.asarray(picture * cv2.merge([1 - cv2.extractChannel(bgra, 3)] * 4) + bgra)


def through_camera(rng: Generator, pictures: Array) -> Array:
    """With what is left of flicker and trembling once the tracker has steadied the picture."""
    frames = len(pictures)
    light = np.exp(rng.normal(0, 0.09, 3) + clouds(rng, _SIZE, (3, 3))[..., None] * 0.08) * rng.uniform(0.4, 1.1)
    if rng.random() < 0.12:
        # The stack is near the picture's edge.
        light = np.rot90(light * (np.arange(PATCH_PX) > rng.uniform(4, 22))[:, None, None], int(rng.integers(4)))
    light = np.ascontiguousarray(light * 255, np.float32)
    flicker, tremble = pick(rng, [0, 0.005, 0.02, 0.06]), pick(rng, [0, 0.03, 0.1, 0.25])
    gains = 1 + flicker * (rng.normal(0, 1, (frames, 1)) + rng.normal(0, 1, (frames, 1)) * np.linspace(-1, 1, PATCH_PX))
    shifts = rng.normal(0, tremble, (frames, 2)) * np.where(rng.random((frames, 1)) < 0.08, 4, 1)
    blur, patches = rng.uniform(0.2, 0.9) * np.array([1, pick(rng, [1, 1.5])]), []
    for picture, shift in zip(pictures, shifts, strict=True):
        kernels = np.exp(-(((np.arange(-2, 3) - shift[:, None]) / (blur[:, None] + 0.15)) ** 2) / 2)
        kernels /= kernels.sum(axis=1, keepdims=True)
        patches.append(cv2.sepFilter2D(cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR) * light, -1, kernels[0], kernels[1]))
    lit = np.array(patches) * gains[..., None, None].astype(np.float32)
    grain = rng.standard_normal((8, PATCH_PX, PATCH_PX, 3), np.float32) * pick(rng, [0.3, 0.8, 1.5, 3])
    recorded = (lit + grain[rng.integers(8, size=frames)]).clip(0, 255).reshape(-1, PATCH_PX, 3)
    gain = white_gain(recorded[:PATCH_PX].astype(np.uint8)) * rng.uniform(0.9, 1.1)
    return np.asarray(cv2.convertScaleAbs(recorded, alpha=gain)).reshape(frames, PATCH_PX, PATCH_PX, 3)
