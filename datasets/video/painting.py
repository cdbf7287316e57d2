"""Paints a stage, unlit. What lies still is kept in one picture, which is mended where a card comes or goes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.scenes.render import Sprites
from blitzcam.datasets.video.anatomy import BARE, Arm, Build
from blitzcam.datasets.video.cards import CardPainter
from blitzcam.datasets.video.framing import Mount
from blitzcam.datasets.video.layers import BLEED_PX, Layer, overlap, streak_of
from blitzcam.datasets.video.motion import Hand, Leg, Z, axes_of
from blitzcam.datasets.video.people import Look
from blitzcam.datasets.video.room import Room
from blitzcam.datasets.video.shadows import Lamps
from blitzcam.datasets.video.stage import Stage
from blitzcam.vision.arrays import Array

_PAINTED_OF_A_PACK = 4
"""Of many cards that move together, the top two and a few others show the pack and its thickness."""
_PAINTED_OF_A_HEAP = 9
"""The same for cards that aren't squared up."""
_SQUARED_MM = 12
_SWAY = (7, 7, 4, 0.15)
"""In each part of a hand's state."""
_STILL_BODY_MM = 4


@dataclass(frozen=True)
class _PaintedHand:
    arm: Arm
    layers: list[Layer]
    tops: list[Array]
    """The corners of its top card, if it has any."""
    idle: bool
    legs: list[Leg]
    holds: float
    state: Array
    pixel: Array


class StagePainter:
    def __init__(self, rng: Generator, stage: Stage, backs: Sequence[Back]) -> None:
        self._stage, self._motion, studio, seats = stage, stage.motion, stage.studio, stage.script.seats
        self._room = Room(rng, studio.library, studio.setting, seats, stage.places)
        card_px = float(np.percentile(stage.mount.card_px(stage.places), 70))
        self._cards = CardPainter(rng, Sprites(rng, studio.library, backs, card_px, ligretto=studio.setting.ligretto))
        self._lamps = Lamps(rng)
        self._builds = [Build(rng) for _ in seats]
        self._looks = [Look(rng, self._room.top, self._lamps.towards_xy) for _ in seats]
        # Nobody mounts a camera behind someone's back: whoever shares its side sits beside it.
        self._facing = [i for i, seat in enumerate(seats) if (stage.mount.lens[:2] - seat.at) @ axes_of(seat)[0] > 0]
        self._mount: Mount | None = None
        self._lying: dict[Leg, Layer | None] = {}
        self._hands: dict[Hand, _PaintedHand] = {}
        self._bodies: dict[int, tuple[Array, Layer | None]] = {}
        self._backdrop = self._still = np.zeros(0)

    def paint(self, time: float) -> Array:
        mount, legs = self._stage.mount_at(time), self._motion.legs_at(time)
        picture = self.still(time, legs).copy()
        moving: dict[Hand | None, list[Leg]] = defaultdict(list)
        for leg in legs:
            if not leg.lies:
                moving[leg.hand].append(leg)
        hands = {hand: self._hand(hand, moving[hand], time, mount) for hand in self._motion.hands}
        flying = [(leg, leg.offset(time)) for leg in moving[None]]
        raised = [self._cards.corners(pose) for _, pose in flying] + [top for h in hands.values() for top in h.tops]
        self._lamps.cast(picture, mount, [hand.arm.capsules for hand in hands.values()], raised)
        earlier = time - self._stage.faults.shutter_s
        layers = [self._cards.paint(leg.card, at, mount, _streak(mount, leg.offset(earlier), at)) for leg, at in flying]
        for seat in self._facing:
            layers.append(self._body(seat, (hands[seat, "left"].arm.lean + hands[seat, "right"].arm.lean) * 0.6, mount))
        # A ray from above meets what is higher first.
        for hand in sorted(hands.values(), key=lambda hand: hand.arm.capsules[BARE.start, 0, Z]):
            layers += hand.layers
        for layer in filter(None, layers):
            layer.lay(picture)
        return picture

    def still(self, time: float, legs: Sequence[Leg]) -> Array:
        """The table with the cards that lie on it. The picture is kept, so it mustn't be changed."""
        mount = self._stage.mount_at(time)
        if mount is not self._mount:
            none = np.zeros((0, 2, 3))
            laps = [
                self._looks[i].body(mount.discs(self._builds[i].lap(seat)), none, none, mount.size_wh)
                for i, seat in enumerate(self._stage.script.seats)
            ]
            self._mount, self._backdrop = mount, self._room.picture(mount, [lap for lap in laps if lap])
            self._still, self._lying = self._backdrop.copy(), {}
            self._hands, self._bodies = {}, {}
        lying = {leg for leg in legs if leg.lies}
        gone = [layer.box for leg in self._lying.keys() - lying if (layer := self._lying.pop(leg))]
        if gone:
            (left, top, _, _), (_, _, right, bottom) = np.min(gone, axis=0).tolist(), np.max(gone, axis=0).tolist()
            left, top, right, bottom = box = overlap((left, top, right, bottom), (0, 0, *mount.size_wh))
            self._still[top:bottom, left:right] = self._backdrop[top:bottom, left:right]
            for layer in filter(None, self._lying.values()):
                layer.lay(self._still, box)
        for leg in sorted(lying - self._lying.keys(), key=lambda leg: leg.since):
            self._lying[leg] = layer = self._cards.paint(leg.card, leg.end, mount)
            if layer:
                layer.lay(self._still)
        return self._still

    def _body(self, seat: int, lean: Array, mount: Mount) -> Layer | None:
        if seat not in self._bodies or np.abs(self._bodies[seat][0] - lean).max() > _STILL_BODY_MM:
            parts = self._builds[seat].body(self._stage.script.seats[seat], lean)
            chest, face, hair = (mount.discs(part) for part in parts)
            self._bodies[seat] = lean, self._looks[seat].body(chest, face, hair, mount.size_wh)
        return self._bodies[seat][1]

    def _hand(self, hand: Hand, legs: list[Leg], time: float, mount: Mount) -> _PaintedHand:
        """One that only sways is not painted again, but shifted."""
        path, look = self._motion.hands[hand], self._looks[hand[0]]
        state, holds = path.state(time), path.holds(time)
        pixel = mount.pixels(state[:3])
        if (last := self._hands.get(hand)) and last.idle and (last.legs, last.holds) == (legs, holds):
            x, y = (round(part) for part in (pixel - last.pixel).tolist())
            if max(abs(x), abs(y)) < BLEED_PX and (np.abs(state - last.state) < _SWAY).all():
                return replace(last, layers=[layer.shifted(x, y) for layer in last.layers])
        arm, cards = self._builds[hand[0]].arm(path, time), _worth_painting(legs, path.pose(time), time)
        discs, streak = (
            mount.discs(arm.capsules),
            _streak(mount, path.state(time - self._stage.faults.shutter_s), state),
        )
        held = [self._cards.paint(leg.card, pose, mount, streak) for leg, pose in cards]
        limb = look.arm(arm, discs, streak, mount.size_wh)
        layers = (
            [limb, *held, look.thumb(discs, streak, mount.size_wh)] if held and not arm.palm_down else [*held, limb]
        )
        idle = not streak.any() and all(leg.start is leg.end for leg in legs)
        tops = [self._cards.corners(pose) for _, pose in cards[-1:]]
        self._hands[hand] = _PaintedHand(arm, list(filter(None, layers)), tops, idle, legs, holds, state, pixel)
        return self._hands[hand]


def _worth_painting(legs: Sequence[Leg], hand_pose: Array, time: float) -> list[tuple[Leg, Array]]:
    """Some of a hand's cards, with their poses, the lowest first."""
    posed = sorted(((leg, leg.offset(time) + hand_pose) for leg in legs), key=lambda each: each[1][Z])
    if len(posed) <= _PAINTED_OF_A_PACK:
        return posed
    squared = np.ptp([pose[:2] for _, pose in posed], axis=0).max() < _SQUARED_MM
    most = _PAINTED_OF_A_PACK if squared else min(_PAINTED_OF_A_HEAP, len(posed))
    return [posed[round(index)] for index in np.linspace(0, len(posed) - 2, most - 1)] + posed[-1:]


def _streak(mount: Mount, before: Array, after: Array) -> Array:
    return streak_of(mount.pixels(after[:3]) - mount.pixels(before[:3]))
