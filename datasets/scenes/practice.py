"""Scenes for training: every kind of table, and harder than the ones that the product promises to read."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.backs import INKS, Back, mix_ink, stock_back
from blitzcam.datasets.art.designs import TRAINING_DESIGNS, invent, ligretto_design, loose_design
from blitzcam.datasets.art.drawings import DRAWINGS
from blitzcam.datasets.art.layered import TRAINING_LAYERED, layered_design
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import hsv, pick
from blitzcam.datasets.art.surfaces import SURFACES
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.camera import aim
from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.light import LIGHTS, illuminate
from blitzcam.datasets.scenes.play import PlayingCard, play_round
from blitzcam.datasets.scenes.render import PHOTO_SURFACE, Painting, Setting, paint
from blitzcam.game.cards import PACKS, STOCK_DECKS
from blitzcam.vision.arrays import Array

PATTERNS = len(DRAWINGS) + TRAINING_DESIGNS + TRAINING_LAYERED
"""How many back designs training tells apart."""

_FIRST_LAYERED = len(DRAWINGS) + TRAINING_DESIGNS
_SEED_SPACE = 1
_MOST_PIXELS = 600_000
"""Rendering time and the cache's size grow with this."""
_STEEPEST_DEGREES = 70
_KIND_SHARES = {
    "spread": 0.2,
    "tight": 0.13,
    "few": 0.17,
    "borderless": 0.12,
    "centre": 0.1,
    "table": 0.05,
    "jumble": 0.07,
    "posts": 0.05,
    "stacks": 0.04,
    "empty": 0.07,
}


@dataclass(frozen=True)
class PracticeScene:
    painting: Painting
    layout: list[Placed]
    backs: list[Back]


def practice_scene(seed: int, library: Library) -> PracticeScene:
    rng = np.random.default_rng([_SEED_SPACE, seed])
    kind = rng.choice(list(_KIND_SHARES), p=list(_KIND_SHARES.values()))
    backs = _backs(rng, library, kind)
    layout = _layout(rng, kind, [back.deck for back in backs])
    points = np.concatenate([p.corners() for p in layout]) if layout else np.array([[-4.0, -3], [4, 3]])
    tilt = _STEEPEST_DEGREES * rng.random() ** (1.3 if kind in ("spread", "tight", "few", "borderless") else 0.7)
    camera = aim(rng, points, (1024, 768), tilt, rng.uniform(0.4, 0.9) if kind == "few" else rng.uniform(0.75, 1.15))
    card_px = np.median(camera.card_px(points))
    camera = camera.scaled(min(rng.uniform(72, 115) / card_px, np.sqrt(_MOST_PIXELS / 1024 / 768)))
    from_photo = library.tables and rng.random() < (0.9 if kind == "empty" else 0.35)
    setting = Setting(
        surface=PHOTO_SURFACE if from_photo else pick(rng, [*SURFACES, "white"]),
        light=pick(rng, ["even", *LIGHTS]),
        things=int(pick(rng, [0, 0, 5, 12]) if kind == "empty" else rng.integers(0, 6)),
        hands=pick(rng, [0, 0, 1, 2, 3]),
        ligretto=rng.random() < 0.2,
        may_cover=rng.random() < 0.5,
        lived_in=True,
    )
    painting = paint(rng, library, layout, backs, camera, setting)
    return PracticeScene(replace(painting, picture=illuminate(rng, painting.picture, setting.light)), layout, backs)


def _backs(rng: Generator, library: Library, kind: str) -> list[Back]:
    if kind == "borderless":
        return [_borderless_back(rng, library, f"borderless-{i}") for i in range(2)]
    return (_new_backs if rng.random() < (0.9 if kind == "few" else 0.36) else _known_backs)(rng, library)


def _borderless_back(rng: Generator, library: Library, deck: str) -> Back:
    """Printed alike all over, so that where two overlap little but their joint outline tells them apart."""
    while True:
        number = int(rng.integers(TRAINING_LAYERED))
        design = layered_design(number, library)
        blocks = cv2.resize(design.cover, (10, 14), interpolation=cv2.INTER_AREA)
        if blocks.min() > 0.75 * blocks.max() and design.cover[0].any():
            return Back(deck, _FIRST_LAYERED + number, _any_ink(rng), design)


def _known_backs(rng: Generator, library: Library) -> list[Back]:
    """The stock decks, or Ligretto's."""
    kind = rng.random()
    if kind < 0.4:
        return [stock_back(rng, library, deck) for deck in pick(rng, list(PACKS.values()))]
    if kind < 0.5 and library.ligretto_back:
        design = ligretto_design(rng, library.ligretto_back)
        return [Back(f"ligretto-{i}", -1, _any_ink(rng), design) for i in range(5)]
    stock = [stock_back(rng, library, STOCK_DECKS[i]) for i in rng.permutation(12)[: rng.integers(2, 9)]]
    if kind < 0.94:
        return stock
    return [replace(back, deck=f"recoloured-{i}", ink=_any_ink(rng)) for i, back in enumerate(stock)]


def _new_backs(rng: Generator, library: Library) -> list[Back]:
    """Decks of invented designs: one each, or one in several inks."""
    kind = rng.random()
    if kind < 0.08:
        design = loose_design(rng)
        return [Back(f"loose-{i}", -1, _any_ink(rng), design) for i in range(4)]
    span = (len(DRAWINGS), _FIRST_LAYERED) if kind < 0.25 else (_FIRST_LAYERED, PATTERNS)
    patterns = rng.integers(*span, size=6).tolist()
    if rng.random() < 0.3:
        patterns = patterns[:1] * pick(rng, [2, 4])
    designs = {
        n: invent(n - len(DRAWINGS)) if n < _FIRST_LAYERED else layered_design(n - _FIRST_LAYERED, library)
        for n in set(patterns)
    }
    return [Back(f"invented-{i}", n, _any_ink(rng), designs[n]) for i, n in enumerate(patterns)]


def _any_ink(rng: Generator) -> Array:
    if rng.random() < 0.4:
        return mix_ink(rng, pick(rng, list(INKS)))
    return hsv(rng.uniform(0, 360), rng.uniform(0, 1) ** 0.35, rng.uniform(0.1, 1) ** 0.6 * 0.92)


def _layout(rng: Generator, kind: str, decks: list[str]) -> list[Placed]:
    if kind == "empty":
        return []
    if kind == "table":
        return layouts.whole_table(
            rng, play_round(rng, decks[: pick(rng, [2, 2, 3])], int(rng.integers(5, 30)), 6), 0.5
        )
    if kind == "centre":
        return layouts.dutch_piles(rng, play_round(rng, decks, int(rng.integers(30, 120)), 16), 0.5)
    if kind == "stacks":
        return layouts.dealt_stacks(rng, [[PlayingCard(deck, "red", 1)] * int(rng.integers(1, 14)) for deck in decks])
    if kind == "borderless":
        return layouts.heaps(rng, [[PlayingCard(deck, "red", 1)] * pick(rng, [1, 2, 2, 2, 3]) for deck in decks * 3])
    if kind == "few":
        sizes = [1] if rng.random() < 0.4 else [1, 2, 2, 3]
        return layouts.heaps(
            rng, [[PlayingCard(deck, "red", 1)] * pick(rng, sizes) for deck in decks[: rng.integers(1, 9)]]
        )
    played = play_round(rng, decks, int(rng.integers(6, 50)))
    cards = [card for hand in played.unplayed.values() for card in hand]
    cards = [cards[i] for i in rng.permutation(len(cards))[: len(played.centre)]]
    if rng.random() < 0.2:
        cards.sort(key=lambda card: card.deck)
    groups = [cards[i : i + 8] for i in range(0, len(cards), 8)]
    if kind == "posts":
        return layouts.cascades(rng, [group[: rng.integers(1, 7)] for group in groups])
    if kind == "tight":
        showing = rng.uniform(0.17, 0.3)
        return layouts.rows(rng, groups, showing, most_showing=showing + rng.uniform(0.06, 0.16))
    face_up, way = kind == "jumble", rng.random()
    showing = rng.uniform(0.3, 0.55)
    if way < 0.3:
        return layouts.rows(rng, groups, showing, face_up=face_up)
    if way < 0.38:
        return layouts.fans(rng, groups, face_up=face_up)
    return layouts.scatter(rng, cards, showing, pick(rng, [1, 0.7]) if face_up else pick(rng, [0, 0, 0.06]))
