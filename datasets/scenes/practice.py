"""Scenes for training: every kind of table, and harder than the ones that the product promises to read."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.backs import INKS, Back, mix_ink, stock_back
from blitzcam.datasets.art.collages import collage_design
from blitzcam.datasets.art.designs import TRAINING_DESIGNS, Design, invent, ligretto_design, loose_design
from blitzcam.datasets.art.drawings import DRAWINGS
from blitzcam.datasets.art.layered import TRAINING_LAYERED, layered_design, patchwork_design, seamless_design
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import hsv, pick
from blitzcam.datasets.art.published import TRAINING_PUBLISHED, varied_design
from blitzcam.datasets.art.surfaces import DARK_SURFACES, SURFACES
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.camera import aim
from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.light import LIGHTS, illuminate, stamp_date
from blitzcam.datasets.scenes.pasting import paste
from blitzcam.datasets.scenes.play import PlayingCard, play_round
from blitzcam.datasets.scenes.render import PHOTO_SURFACE, Painting, Setting, paint
from blitzcam.game.cards import PACKS, STOCK_DECKS
from blitzcam.vision.arrays import Array

_FIRST_INVENTED = len(DRAWINGS)
_FIRST_LAYERED = _FIRST_INVENTED + TRAINING_DESIGNS
_FIRST_PUBLISHED = _FIRST_LAYERED + TRAINING_LAYERED
_FIRST_COLLAGE = _FIRST_PUBLISHED + TRAINING_PUBLISHED
_TRAINING_COLLAGES = 3000
PATTERNS = _FIRST_COLLAGE + _TRAINING_COLLAGES
"""How many back designs training tells apart."""

_SEED_SPACE = 1
_MOST_PIXELS = 600_000
"""Rendering time and the cache's size grow with this."""
_STEEPEST_DEGREES = 70
_FRESH_SHARE = 0.3
"""Of the new designs: those that are printed for one scene only, so that no net can know them by heart."""
_FRESH_NUMBERS = (10**7, 10**9)
"""Beyond those of evaluation."""
_KIND_SHARES = {
    "spread": 0.28,
    "tight": 0.04,
    "ribbons down": 0.07,
    "ribbons up": 0.07,
    "few": 0.09,
    "decks": 0.03,
    "pasted": 0.06,
    "borderless": 0.08,
    "centre": 0.08,
    "table": 0.05,
    "jumble": 0.03,
    "posts": 0.03,
    "stacks": 0.04,
    "empty": 0.05,
}
_FACE_UP_KINDS = ("ribbons up", "centre", "table", "jumble", "posts")
_TEACHING_KINDS = ("few", "decks", "pasted")


@dataclass(frozen=True)
class PracticeScene:
    painting: Painting
    layout: list[Placed]
    backs: list[Back]


def practice_scene(seed: int, library: Library) -> PracticeScene:
    """With a held-out library, its new designs are ones that training never gets."""
    rng = np.random.default_rng([_SEED_SPACE, seed])
    return _scene(rng, rng.choice(list(_KIND_SHARES), p=list(_KIND_SHARES.values())), library)


def ribbon_scene(seed: int, library: Library) -> PracticeScene:
    """For the edge net: stacks that were slid out face down, more or less evenly, or now and then scattered backs."""
    return _scene(np.random.default_rng([_SEED_SPACE, seed, 1]), "any ribbons", library)


def _scene(rng: Generator, kind: str, library: Library) -> PracticeScene:
    known = rng.random() < (0.15 if kind in _TEACHING_KINDS else 0.8 if kind in (*_FACE_UP_KINDS, "stacks") else 0.42)
    known, borderless = known and kind != "borderless", kind == "borderless" or rng.random() < 0.15
    backs = _known_backs(rng, library) if known else _new_backs(rng, library, borderless=borderless)
    if misleading := kind == "any ribbons" and rng.random() < 0.35:
        designs = (pick(rng, [patchwork_design, seamless_design])(rng) for _ in range(3))
        backs = [Back(f"new-{i}", -1, _any_ink(rng), design) for i, design in enumerate(designs)]
    card_px = rng.uniform(72, 115)
    if kind == "pasted" and library.outlined:
        return PracticeScene(*paste(rng, library, backs, card_px), backs)
    layout = _layout(rng, kind, [back.deck for back in backs])
    points = np.concatenate([p.corners() for p in layout]) if layout else np.array([[-4.0, -3], [4, 3]])
    tilt = _STEEPEST_DEGREES * rng.random() ** (0.8 if kind in ("centre", "table", "stacks", "posts") else 1.4)
    fill = rng.uniform(0.4, 0.9) if kind in _TEACHING_KINDS else rng.uniform(0.75, 1.15)
    camera = aim(rng, points, (1200, 600) if "ribbons" in kind else (1024, 768), tilt, fill)
    most = np.sqrt(_MOST_PIXELS / np.prod(camera.size_wh))
    camera = camera.scaled(min(card_px / np.median(camera.card_px(points)), most))
    from_photo = library.tables and rng.random() < (0.9 if kind == "empty" else 0.3)
    setting = Setting(
        surface=PHOTO_SURFACE if from_photo else pick(rng, [*SURFACES, *DARK_SURFACES, "white"]),
        light=pick(rng, ["even", "even", *LIGHTS, *LIGHTS, "purple", "coloured"]),
        things=int(pick(rng, [0, 0, 5, 12]) if kind == "empty" else rng.integers(0, 6)),
        hands=pick(rng, [0, 0, 1, 2, 3]),
        ligretto=rng.random() < 0.2,
        may_cover=rng.random() < 0.5,
        lived_in=True,
        flat_light=rng.random() < (0.6 if misleading else 0.15),
        odd_cut=not known and kind not in _FACE_UP_KINDS and rng.random() < 0.25,
        strangers=int(rng.integers(1, 3 + len(layout) // 6)) if rng.random() < 0.15 else 0,
    )
    painting = paint(rng, library, layout, backs, camera, setting)
    picture = illuminate(rng, painting.picture, setting.light)
    if rng.random() < 0.12:
        stamp_date(rng, picture)
    return PracticeScene(replace(painting, picture=picture), layout, backs)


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


def _new_backs(rng: Generator, library: Library, *, borderless: bool) -> list[Back]:
    """Decks of invented or published designs: one each, or one in several inks."""
    if rng.random() < 0.04:
        design = loose_design(rng)
        return [Back(f"loose-{i}", -1, _any_ink(rng), design) for i in range(4)]
    count, inks = pick(rng, [(1, 2), (1, 4), (2, 1), (4, 1), (6, 1), (6, 1), (6, 1)])
    designs = [_new_design(rng, library, borderless=borderless) for _ in range(count)] * inks
    return [Back(f"new-{i}", pattern, _any_ink(rng), design) for i, (pattern, design) in enumerate(designs)]


def _new_design(rng: Generator, library: Library, *, borderless: bool) -> tuple[int, Design]:
    """And its place among the patterns. Where two `borderless` backs overlap, little but their outline parts them."""
    # A family's first number among the patterns, its size, its share of the draws, and its designs.
    families: list[tuple[int, int, float, Callable[[int, Library], Design]]] = [
        (_FIRST_INVENTED, TRAINING_DESIGNS, 0.13, lambda number, _: invent(number)),
        (_FIRST_LAYERED, TRAINING_LAYERED, 0.3, layered_design),
        (_FIRST_PUBLISHED, len(library.back_designs), 0.07 * bool(library.back_designs), varied_design),
        (_FIRST_PUBLISHED, TRAINING_PUBLISHED, 0.2 * bool(library.back_designs), varied_design),
        (_FIRST_COLLAGE, _TRAINING_COLLAGES, 0.3 * bool(library.photos and library.clip_art), collage_design),
    ]
    shares = np.array([share for _, _, share, _ in families])
    first, count, _, draw = families[rng.choice(len(families), p=shares / shares.sum())]
    is_fresh = library.held_out or rng.random() < _FRESH_SHARE
    number = int(rng.integers(*_FRESH_NUMBERS) if is_fresh else rng.integers(count))
    design = draw(number, library)
    if borderless and design.cover[0].mean() < 100:
        return _new_design(rng, library, borderless=True)
    return -1 if is_fresh else first + number, design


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
    if kind == "decks":
        whole = [[PlayingCard(deck, "red", 1)] * int(rng.integers(12, 41)) for deck in decks[: rng.integers(1, 4)]]
        return layouts.dealt_stacks(rng, whole, mess=(0, 0.2))
    if kind in _TEACHING_KINDS:
        sizes = [1] if rng.random() < 0.4 else [1, 2, 2, 3]
        return layouts.heaps(
            rng, [[PlayingCard(deck, "red", 1)] * pick(rng, sizes) for deck in decks[: rng.integers(1, 9)]]
        )
    if kind == "any ribbons":
        return _any_ribbons(rng, decks)
    played = play_round(rng, decks, int(rng.integers(6, 50)))
    cards = [card for hand in played.unplayed.values() for card in hand]
    cards = [cards[i] for i in rng.permutation(len(cards))[: len(played.centre)]]
    if rng.random() < 0.3:
        cards.sort(key=lambda card: card.deck)
    groups = [cards[i : i + 8] for i in range(0, len(cards), 8)]
    if "ribbons" in kind:
        face_up, least, length = kind == "ribbons up", rng.uniform(0.18, 0.3), int(rng.integers(5, 21))
        stacks = [cards[i : i + length] for i in range(0, len(cards), length)][:4]
        if not face_up and rng.random() < 0.6:
            stacks = [[stack[0]] * len(stack) for stack in stacks]
        shares = (least, least + rng.uniform(0.05, 0.25))
        return layouts.ribbons(rng, stacks, shares, face_up=face_up, lengthwise=rng.random() < 0.55 + 0.35 * face_up)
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


def _any_ribbons(rng: Generator, decks: list[str]) -> list[Placed]:
    owners = [decks if rng.random() < 0.35 else [pick(rng, decks)] for _ in range(4)]
    stacks = [[PlayingCard(pick(rng, own), "red", 1) for _ in range(rng.integers(3, 15))] for own in owners]
    least, spread = 0.1 + 0.47 * rng.random() ** 2, 0.08 + 0.55 * rng.random() ** 2
    if rng.random() < 0.15:
        return layouts.scatter(rng, [card for stack in stacks for card in stack], rng.uniform(0.3, 0.55))
    if rng.random() < 0.4:
        return layouts.rows(rng, stacks, least, most_showing=min(least + spread, 0.95))
    shares = (least, min(least + spread, 0.95))
    return layouts.ribbons(rng, stacks, shares, face_up=False, lengthwise=rng.random() < 0.6)
