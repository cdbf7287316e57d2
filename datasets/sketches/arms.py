"""Arms that bring cards to the piles of a whole table, for the arm net. Lengths are in pixels."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import any_colour, clouds, hsv, pick
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT
from blitzcam.vision.tracking.approach import GLANCE_PX, Glance

SECONDS = 9.0
_CARD_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
_CARD = _CARD_CORNERS.real + 1j * _CARD_CORNERS.imag / CARD_ASPECT
_EASINGS: tuple[Callable[[float], float], ...] = (
    lambda u: u,
    lambda u: u * u * (3 - 2 * u),
    lambda u: u**3 * (10 - 15 * u + 6 * u * u),
    lambda u: u * (2 - u),
)


@dataclass(frozen=True, eq=False)
class SketchedPlayer:
    seat: complex
    skin: Array
    sleeve: Array
    stripes: Array
    sleeve_from: float
    """How far up the arm it starts, in card lengths."""
    width: float
    rests_in_view: bool


@dataclass(frozen=True, eq=False)
class Reach:
    player: SketchedPlayer
    pile: complex
    card_xy: complex
    card_bgr: Array
    card_turn: complex
    brings: bool
    leaves: bool
    """Whether a card comes with the hand, and whether one lies on the pile afterwards that didn't before."""
    start: float
    landing: float
    parting: float
    end: float
    home: complex
    shoulder: complex
    bow: float
    elbow: float
    grip: complex
    """From the card to the middle of the hand, for an arm that comes from the right."""
    toss: float


@dataclass(frozen=True, eq=False)
class Sketch:
    glances: list[Glance]
    reaches: list[Reach]
    card_px: float


def sketch(rng: Generator) -> Sketch:
    size = pick(rng, [(GLANCE_PX, 90)] * 4 + [(GLANCE_PX, 120), (90, GLANCE_PX)])
    length, light = 8 * 2.1 ** rng.random() ** 1.3, rng.uniform(0.45, 1) * np.exp(rng.normal(0, 0.1, 3))
    ground = pick(
        rng, [any_colour(rng), hsv(rng.uniform(15, 40), rng.uniform(0.3, 0.7), rng.uniform(0.2, 0.9)), np.full(3, 235)]
    )
    grain = clouds(rng, size, pick(rng, [(4, 4), (40, 6), (50, 30)]))[..., None] * pick(rng, [0.03, 0.1, 0.3])
    table = (ground * light * (1 + grain)).clip(0, 255).astype(np.uint8)
    inks = [
        hsv(hue + rng.normal(0, 6), rng.uniform(0.6, 0.95), rng.uniform(0.55, 0.95)) * light
        for hue in (355, 210, 135, 52)
    ]
    players = _players(rng, size, length, light, ground, inks)
    reaches = _reaches(rng, players, _piles(rng, size, length), inks, length)
    return Sketch(_ArmSketch(rng, table, reaches, length, 235 * light).glances(), reaches, length)


def _players(
    rng: Generator, size: tuple[int, int], length: float, light: Array, ground: Array, inks: list[Array]
) -> list[SketchedPlayer]:
    def skin() -> Array:
        return hsv(rng.uniform(10, 28), rng.uniform(0.2, 0.6), rng.uniform(0.2, 1)) * light

    count, family = pick(rng, [4, 4, 4, 4, 2, 3, 5, 6]), skin() if rng.random() < 0.35 else None
    degrees = np.arange(count) * 360 / count + pick(rng, [0, 0, rng.uniform(0, 360)]) + rng.normal(0, 4, count)
    players = []
    for seat in _seat_points(degrees, size, length):
        sleeve = pick(rng, [any_colour(rng) * light] * 6 + [ground * light * rng.uniform(0.85, 1.1), pick(rng, inks)])
        stripes = pick(rng, [sleeve, sleeve * 0.8, any_colour(rng) * light])
        own = skin() if family is None else family * rng.uniform(0.93, 1.07)
        sleeve_from, width = pick(rng, [0.8, 1, 1.5, 3, 4.5, 20]), rng.uniform(0.42, 0.9)
        players.append(SketchedPlayer(seat, own, sleeve, stripes, sleeve_from, width, rng.random() < 0.25))
    return players


def _piles(rng: Generator, size: tuple[int, int], length: float) -> list[complex]:
    reach = np.maximum(np.divide(size, 2) - 0.7 * length, 1) * rng.uniform((0.4, 0.55), (0.9, 1))
    gap, wanted, piles = rng.uniform(0.95, 1.5) * length, rng.integers(4, 17), list[complex]()
    for x, y in rng.uniform(-reach, reach, (80, 2)) + np.divide(size, 2):
        if len(piles) < wanted and all(abs(complex(x, y) - pile) > gap for pile in piles):
            piles.append(complex(x, y))
    return piles


def _reaches(
    rng: Generator, players: list[SketchedPlayer], piles: list[complex], inks: list[Array], length: float
) -> list[Reach]:
    colours = {pile: pick(rng, inks) for pile in piles}
    pace, dwell, bent = rng.uniform(0.22, 0.6), rng.uniform(0, 0.28), pick(rng, [0, 0.1, 0.2, 0.3])
    grip, bowed, follows = rng.uniform(0.25, 0.95), pick(rng, [0, 0.05, 0.13]), pick(rng, [0, 0, 0.3, 0.7])
    spread, tosses, reaches = rng.uniform(0.5, 2.2), pick(rng, [0, 0, 0.4]), list[Reach]()

    def add(player: SketchedPlayer, pile: complex, landing: float, stay: float, brings: bool, leaves: bool) -> None:
        inward = (np.mean(piles) - player.seat) / abs(np.mean(piles) - player.seat)
        sideways = inward * 1j * (rng.normal(0, spread) * length + follows * ((pile - player.seat) / inward).imag)
        home = (
            player.seat
            + sideways
            + inward * length * (rng.uniform(1.2, 2.2) if player.rests_in_view else -rng.random())
        )
        shoulder = player.seat + sideways * rng.uniform(0.4, 1) - inward * length * rng.uniform(1.5, 4.5)
        start, parting = landing - pace * rng.uniform(0.7, 1.4), landing + stay
        busy = [r for r in reaches if r.player is player and r.start < parting + pace and start < r.end]
        taken = [r for r in reaches if r.pile == pile and leaves and abs(r.landing - landing) < 0.3]
        if len(busy) < 1 + (rng.random() < 0.5) and not taken:
            card_xy = pile + complex(*rng.normal(0, 0.07 * length, 2))
            card = (card_xy, colours[pile], complex(np.exp(1j * rng.uniform(0, 7))))
            end = parting + pace * rng.uniform(0.6, 1.3)
            hold = complex(grip * rng.uniform(0.7, 1.2), rng.normal(0, 0.13)) * length
            bow, elbow = rng.normal(0, bowed), rng.uniform(-bent, bent)
            toss = (rng.random() < tosses) * rng.random() * length
            times = (start, landing, parting, end)
            reaches.append(
                Reach(
                    player,
                    pile,
                    *card,
                    brings,
                    leaves,
                    *times,
                    home=complex(home),
                    shoulder=complex(shoulder),
                    bow=bow,
                    elbow=elbow,
                    grip=hold,
                    toss=toss,
                )
            )

    for landing in np.sort(rng.uniform(0, SECONDS, round(SECONDS * rng.uniform(2, 5)))):
        player, pile, kind = pick(rng, players), pick(rng, piles), rng.random()
        if reaches and rng.random() < 0.3:
            # Hands side by side are the hard case.
            pile = pick(rng, sorted(piles, key=lambda other: abs(other - reaches[-1].pile))[:4])
        add(player, pile, landing, dwell * rng.uniform(0.4, 1.6) + 0.15 * (kind > 0.92), kind < 0.92, kind < 0.92)
        if kind < 0.16:
            late = pick(rng, [other for other in players if other is not player])
            short = (late.seat - pile) / abs(late.seat - pile) * length * pick(rng, [0, 0.3, 0.6, 1]) * rng.random()
            colours[pile + short] = colours[pile]
            add(late, pile + short, landing + rng.uniform(0.1, 0.7), rng.uniform(0.05, 0.6), True, False)
    return reaches


class _ArmSketch:
    def __init__(self, rng: Generator, table: Array, reaches: list[Reach], length: float, paper: Array) -> None:
        self._rng, self._table, self._length, self._paper = rng, table, length, paper
        self._reaches = [reaches[i] for i in rng.permutation(len(reaches))]
        self._ease, self._lift = pick(rng, _EASINGS), rng.uniform(0, 0.2)
        self._shadow, self._shade = complex(*rng.normal(0, 0.22 * length, 2)), pick(rng, [1, 0.88, 0.75, 0.6])
        self._hand_px, self._card_on_top = rng.uniform(0.3, 0.58) * length, rng.random() < 0.12
        for reach in reaches:
            if rng.random() < 0.6:
                self._card(table, reach, reach.pile, 1)

    def glances(self) -> list[Glance]:
        rng, glances, remembered = self._rng, list[Glance](), self._table.copy()
        waiting = sorted((reach for reach in self._reaches if reach.leaves), key=lambda reach: reach.landing)
        unabsorbed = [(reach.parting + 0.3 + rng.exponential(0.5), reach) for reach in waiting]
        blur_seconds, drops = pick(rng, [0, 0.008, 0.016]), pick(rng, [0, 0, 0.06])
        for time in np.arange(0, SECONDS, 1 / pick(rng, [30, 30, 20, 15])).tolist():
            while waiting and waiting[0].landing <= time:
                self._card(self._table, waiting[0], waiting.pop(0).card_xy, 1)
            for due, reach in [each for each in unabsorbed if each[0] <= time]:
                unabsorbed.remove((due, reach))
                remembered = remembered.copy()
                self._card(remembered, reach, reach.card_xy, 1)
            if rng.random() > drops:
                picture = self._picture(time)
                picture = (
                    cv2.addWeighted(picture, 0.5, self._picture(time - blur_seconds), 0.5, 0)
                    if blur_seconds
                    else picture
                )
                glances.append(Glance(time, picture, remembered))
        return glances

    def _picture(self, time: float) -> Array:
        poses = [(r, *self._pose(r, time)) for r in self._reaches if r.start - 0.1 < time < r.end + 0.1]
        picture = self._table.copy()
        if self._shade < 1:
            shadows = np.full_like(picture, 255)
            for reach, _, _, joints in poses:
                self._line(shadows, joints + self._shadow, np.full(3, 255 * self._shade), reach.player.width + 0.1)
            picture = cv2.multiply(picture, cv2.blur(shadows, (3, 3)), scale=1 / 255)
        for reach, card_xy, lift, joints in poses:
            carries = (reach.brings and time < reach.landing) or (
                not reach.leaves and (reach.brings or time > reach.parting)
            )
            if carries and not self._card_on_top:
                self._card(picture, reach, card_xy, 1 + lift)
            self._arm(picture, reach.player, joints)
            if carries and self._card_on_top:
                self._card(picture, reach, card_xy, 1 + lift)
        return picture

    def _pose(self, reach: Reach, time: float) -> tuple[complex, float, Array]:
        """Where the card is, how much larger it looks, and the hand, the elbow and the shoulder."""
        coming = (time - reach.start) / (reach.landing - reach.start)
        done = self._ease(min(max(min(coming, 1 - (time - reach.parting) / (reach.end - reach.parting)), 0), 1))
        card_xy = reach.home + (reach.card_xy - reach.home) * complex(done, 4 * reach.bow * done * (1 - done))
        span = reach.shoulder - card_xy
        elbow = card_xy + span * complex(0.5, reach.elbow)
        outward = (elbow - card_xy) / max(abs(elbow - card_xy), 1e-6)
        hand = card_xy + outward * (reach.grip + reach.toss * max(0, done * 4 - 3))
        return (
            card_xy,
            self._lift * (1 - done**4),
            np.array([hand, elbow + outward * self._length, reach.shoulder + span]),
        )

    def _arm(self, picture: Array, player: SketchedPlayer, joints: Array) -> None:
        hand, elbow, shoulder = joints
        outward = (elbow - hand) / max(abs(elbow - hand), 1e-6)
        self._line(picture, joints, player.skin, player.width * 0.85)
        self._line(
            picture,
            np.array([hand, hand + outward * self._length * 0.3]),
            player.skin * 1.05,
            self._hand_px * 2 / self._length,
        )
        if player.sleeve_from < 6:
            cuff = hand + outward * min(
                player.sleeve_from * self._length + player.width * self._length / 2, abs(elbow - hand)
            )
            self._line(picture, np.array([cuff, elbow, shoulder]), player.sleeve, player.width * 1.15)
            for step in (0.2, 0.5, 0.8):
                band = cuff + (elbow - cuff) * step + outward * np.array([1j, -1j]) * player.width * self._length * 0.4
                self._line(picture, band, player.stripes, 0.25)

    def _card(self, picture: Array, reach: Reach, xy: complex, size: float) -> None:
        corners = xy + _CARD * reach.card_turn * self._length * size
        cv2.fillConvexPoly(picture, _fixed(corners), reach.card_bgr.tolist(), cv2.LINE_AA, 3)
        self._line(picture, np.array([xy, xy]), (self._paper + reach.card_bgr) / 2, 0.36)

    def _line(self, picture: Array, points: Array, bgr: Array, lengths: float) -> None:
        cv2.polylines(
            picture, [_fixed(points)], False, bgr.tolist(), max(1, round(lengths * self._length)), cv2.LINE_8, 3
        )


def _fixed(points: Array) -> Array:
    """With three binary places, as OpenCV draws between pixels."""
    return np.asarray((points.astype(complex).view(float).reshape(-1, 2) * 8).astype(np.int32))


def _seat_points(degrees: Array, size_wh: tuple[int, int], beyond_px: float) -> Array:
    """As complex numbers, that far outside the picture's edge. Degrees are clockwise from its bottom."""
    x, y = -np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    edge = (x * size_wh[0] + 1j * y * size_wh[1]) / 2 / np.maximum(np.abs(x), np.abs(y))
    return np.asarray(complex(*size_wh) / 2 + edge * (1 + beyond_px / np.abs(edge)))
