"""Scenes for evaluation: photos as a careful family would take them, with what each ought to give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.backs import INKS, Back, mix_ink, stock_back
from blitzcam.datasets.art.designs import TRAINING_DESIGNS, invent
from blitzcam.datasets.art.layered import (
    TRAINING_LAYERED,
    borderless_design,
    layered_design,
    patchwork_design,
    seamless_design,
)
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.art.published import published_design
from blitzcam.datasets.art.surfaces import SURFACES
from blitzcam.datasets.labels import Label
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.camera import aim
from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.light import LIGHTS, illuminate, photograph, stamp_date
from blitzcam.datasets.scenes.marking import label_cards
from blitzcam.datasets.scenes.play import PlayedRound, PlayingCard, play_round
from blitzcam.datasets.scenes.render import PHOTO_SURFACE, Setting, paint
from blitzcam.game.cards import COLOURS, PACKS, STOCK_DECKS, TOP_NUMBER
from blitzcam.game.errors import BlitzcamError
from blitzcam.vision.arrays import Array

KINDS = (
    "centre",
    "round",
    "mixed",
    "taught",
    "leftovers",
    "covered",
    "whole-table",
    "ligretto",
    "tight",
    "any-deck",
    "teaching",
    "slid",
    "published",
    "borderless",
    "ribbon-up",
    "ribbon-down",
    "purple",
    "part-taught",
    "ribbon-taught",
    "stamped",
    "slid-taught",
    "seamless",
)
"""A kind's place here seeds its trials, so a new one goes last."""

_SEED_SPACE = 2
_LEAST_CARD_PX = 60
"""The length of the smallest card that the product promises to read."""
_MOST_TILT_DEGREES = 50
"""From straight above: a photo taken standing at the table."""
_ROWS_SHOWING = {"tight": (0.24, 0.33), "slid": (0.27, 0.55), "slid-taught": (0.27, 0.55), "seamless": (0.37, 0.65)}
"""The shares of each back that are given to `layouts.rows`, which adds 3% to the least."""
_RIBBON_SHOWING = (0.22, 0.38)
_UNSEEN_DESIGNS = 10_000
"""How many the trials draw from, of each family."""


@dataclass(frozen=True)
class Shot:
    picture: Array
    labels: list[Label]


class Studio:
    """One evening: a table, a light and some decks, photographed as often as a trial needs."""

    def __init__(
        self, rng: Generator, library: Library, backs: list[Back], setting: Setting, tilt: float | None = None
    ) -> None:
        """With a `tilt` in degrees, every photo that asks for no other is taken at it."""
        self._tilt = tilt
        self.rng, self.library, self.backs, self.setting = rng, library, backs, setting
        self.decks = [back.deck for back in backs]

    def shoot(
        self,
        layout: Sequence[Placed],
        size_wh: tuple[int, int] | None = None,
        tilt: float | None = None,
        fill: float | None = None,
    ) -> Shot:
        rng, points = self.rng, np.concatenate([placed.corners(1.56) for placed in layout])
        if tilt is None:
            drawn = rng.uniform(0, _MOST_TILT_DEGREES)
            tilt = drawn if self._tilt is None else self._tilt
        camera = aim(
            rng,
            points,
            size_wh or pick(rng, [(1600, 1200), (1600, 1200), (1200, 1600)]),
            tilt,
            fill or rng.uniform(0.75, 0.95),
        )
        if size_wh is None:
            smallest = camera.card_px(points).min()
            camera = camera.scaled(
                np.clip(rng.uniform(_LEAST_CARD_PX, 130) / smallest, 0.4, max(1, _LEAST_CARD_PX / smallest))
            )
        painting = paint(rng, self.library, layout, self.backs, camera, self.setting)
        lit = illuminate(rng, painting.picture, self.setting.light)
        picture = photograph(rng, lit, self.setting.light, np.clip(camera.card_px(points).min() / 100, 0.4, 1.2))
        return Shot(picture, label_cards(layout, painting))

    def spread(self, played: PlayedRound, showing: float) -> list[Placed]:
        if self.rng.random() < 0.5:
            return layouts.rows(self.rng, played.piles, showing)
        return layouts.scatter(self.rng, played.centre, showing)


def trial(kind: str, seed: int, library: Library, tilt: float | None = None) -> dict[str, Shot]:
    """The photos of one trial, by their part in it: `piles`, `backs`, `blitz`, `ribbon`, or `teach-` and a deck.

    A `tilt` in degrees holds for all but the teaching photos.
    """
    rng = np.random.default_rng([_SEED_SPACE, KINDS.index(kind), seed])
    surfaces = [*SURFACES, *[PHOTO_SURFACE] * bool(library.tables)]
    setting = Setting(
        surface=surfaces[seed % len(surfaces)],
        light="purple" if kind == "purple" else pick(rng, LIGHTS),
        things=int(rng.integers(4)),
        hands=int(rng.random() < 0.25),
        ligretto=kind == "ligretto",
        flat_light=kind == "seamless",
    )
    studio = Studio(rng, library, _backs(rng, library, kind), setting, tilt)
    if kind == "teaching":
        studio.setting = replace(setting, surface=pick(rng, surfaces[:5]), light=pick(rng, LIGHTS[:5]), hands=0)
        card = PlayingCard("new", "red", 1)
        few = layouts.scatter(rng, [card] * int(rng.integers(1, 5)), 1)
        if seed % 3 == 0:
            few = layouts.dealt_stacks(rng, [[card] * 40], mess=(0, 0.15))
        return {"teach-new": studio.shoot(few, (1600, 1200), rng.uniform(0, 30), fill=rng.uniform(0.3, 0.8))}
    if kind == "leftovers":
        rows = [[PlayingCard(deck, "red", 1)] * int(rng.integers(1, 11)) for deck in studio.decks[1:]]
        return {"blitz": studio.shoot(layouts.rows(rng, rows, 0.5))}
    if kind.startswith("ribbon"):
        deck = [PlayingCard(studio.decks[0], colour, n + 1) for colour in COLOURS for n in range(TOP_NUMBER)]
        cards, face_up = [deck[i] for i in rng.permutation(len(deck))[: rng.integers(6, 26)]], kind == "ribbon-up"
        ribbon = layouts.ribbons(rng, [cards], _RIBBON_SHOWING, face_up=face_up)
        fill = min(0.9, (len(cards) + 3) * rng.uniform(0.018, 0.032))
        shots = {"ribbon": studio.shoot(ribbon, (1920, 1080), rng.uniform(0, 40), fill)}
        return shots | _lessons(studio, surfaces)
    played = _round(rng, studio.decks, kind)
    if kind == "whole-table":
        return {"piles": studio.shoot(layouts.whole_table(rng, played, turned_tens=0.5))}
    shots = {"piles": studio.shoot(layouts.dutch_piles(rng, played, turned_tens=0.3 * (kind == "centre")))}
    if kind in ("centre", "ligretto"):
        return shots
    if kind in _ROWS_SHOWING:
        least, most = _ROWS_SHOWING[kind]
        spread = layouts.rows(rng, played.piles, least, most_showing=most)
    else:
        spread = studio.spread(played, 0.4 if kind == "mixed" else 0.5)
    if kind == "covered":
        for index in rng.choice(len(spread) - 1, rng.integers(1, 4), replace=False):
            spread[index] = replace(spread[index + 1], card=spread[index].card)
    shots["backs"] = studio.shoot(spread, fill=0.7 if kind == "stamped" else None)
    if kind == "stamped":
        stamp_date(rng, shots["backs"].picture)
    return shots | _lessons(studio, surfaces)


def _lessons(studio: Studio, surfaces: Sequence[str]) -> dict[str, Shot]:
    """Decks are taught on another day."""
    rng, shots = studio.rng, {}
    studio.setting = Setting(pick(rng, surfaces[:5]), pick(rng, LIGHTS[:5]))
    for deck in (deck for deck in studio.decks if deck not in STOCK_DECKS):
        few = layouts.scatter(rng, [PlayingCard(deck, "red", 1)] * int(rng.integers(3, 6)), 1)
        shots[f"teach-{deck}"] = studio.shoot(few, tilt=rng.uniform(0, 30))
    return shots


def _backs(rng: Generator, library: Library, kind: str) -> list[Back]:
    if kind in ("teaching", "ribbon-taught"):
        design = layered_design(TRAINING_LAYERED + int(rng.integers(_UNSEEN_DESIGNS)), library)
        if library.back_designs and rng.random() < 0.5:
            design = published_design(pick(rng, library.back_designs))
        return [Back("new", -1, mix_ink(rng, pick(rng, list(INKS))), design)]
    if kind == "published":
        if not library.back_designs:
            raise BlitzcamError("The published set needs --art, a folder with pictures in back-designs/.")
        files = [library.back_designs[i] for i in rng.permutation(len(library.back_designs))[:4]]
        return [Back(f"new-{file.stem}", -1, np.zeros(3), published_design(file)) for file in files]
    if kind == "borderless":
        design = borderless_design(TRAINING_LAYERED + int(rng.integers(_UNSEEN_DESIGNS)), library)
        return [Back(f"new-{ink}", -1, mix_ink(rng, ink), design) for ink in COLOURS]
    if kind == "seamless":
        designs = [seamless_design(rng), patchwork_design(rng), pick(rng, [seamless_design, patchwork_design])(rng)]
        return [Back(f"new-{ink}", -1, mix_ink(rng, ink), each) for ink, each in zip(COLOURS, designs, strict=False)]
    if kind == "part-taught":
        return _backs(rng, library, "any-deck")[:2] + _backs(rng, library, "round")[:2]
    if kind in ("any-deck", "slid-taught"):
        layered = [layered_design(TRAINING_LAYERED + n, library) for n in rng.integers(_UNSEEN_DESIGNS, size=4)]
        return [Back(f"new-{ink}", -1, mix_ink(rng, ink), design) for ink, design in zip(COLOURS, layered, strict=True)]
    if kind == "taught":
        numbers = TRAINING_DESIGNS + rng.integers(_UNSEEN_DESIGNS, size=4)
        designs = [invent(n) for n in (numbers if rng.random() < 0.4 else numbers[[0] * 4])]
        return [Back(f"new-{ink}", -1, mix_ink(rng, ink), design) for ink, design in zip(COLOURS, designs, strict=True)]
    decks: Sequence[str] = pick(rng, list(PACKS.values()))
    if kind == "mixed":
        decks = [STOCK_DECKS[i] for i in rng.permutation(len(STOCK_DECKS))[: rng.integers(2, 9)]]
    if kind == "whole-table":
        decks = decks[: int(rng.integers(2, 5))]
    return [stock_back(rng, library, deck) for deck in decks]


def _round(rng: Generator, decks: list[str], kind: str) -> PlayedRound:
    fewest, most = {2: (20, 50), 3: (30, 70)}.get(len(decks), (40, 100))
    if kind == "whole-table":
        fewest, most = 8 * len(decks), 17 * len(decks)
    while True:
        played = play_round(rng, decks, int(rng.integers(fewest, most + 1)), most_piles=16 if len(decks) <= 4 else 24)
        if len(played.piles) >= 5 or len(decks) < 4:
            return played
