"""Paints a layout as a camera sees it, and notes which card each pixel shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art import clutter, household
from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.collages import print_on_cloth
from blitzcam.datasets.art.faces import DutchBlitzFaces, LigrettoFaces
from blitzcam.datasets.art.library import Library, load
from blitzcam.datasets.art.pen import Pen, any_colour, blend, box, clouds, inked, pick, stamp
from blitzcam.datasets.art.surfaces import DARK_SURFACES, SIDE_PX, SURFACES
from blitzcam.datasets.art.wear import Wear
from blitzcam.datasets.scenes.camera import Camera
from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD, homography, project, rotation

CARD_THICKNESS = 0.0055
"""In card widths."""

PHOTO_SURFACE = "photo"


@dataclass(frozen=True)
class Setting:
    """Everything about a scene but the cards and the camera."""

    surface: str
    light: str
    things: int = 0
    hands: int = 0
    ligretto: bool = False
    may_cover: bool = False
    """Hands and things may lie on the cards."""
    lived_in: bool = False
    """For training: worn and sleeved cards, tables in any colour, more kinds of clutter, mats, and real hands."""
    flat_light: bool = False
    """A card casts hardly any shadow on the next."""
    odd_cut: bool = False
    """The cards may be squarer or slimmer than ours, and square-cornered."""
    strangers: int = 0
    """Faces of another game, which lie on our cards or beside them."""


@dataclass(frozen=True)
class Painting:
    picture: Array
    owners: Array
    """(h, w) uint8: 1 + the index of the card that each pixel shows, or 0."""
    inked: Array
    """(h, w) bool: where a back's print shows."""
    quads: Array
    thing_quads: Array


def paint(
    rng: Generator, library: Library, layout: Sequence[Placed], backs: Sequence[Back], camera: Camera, setting: Setting
) -> Painting:
    places = np.array([placed.xy for placed in layout]).reshape(-1, 2)
    card_px = float(np.median(camera.card_px(places if len(layout) else np.zeros((1, 2)))))
    table = paint_table(rng, library, camera, setting.surface, card_px)
    if setting.lived_in and library.clip_art and rng.random() < 0.1:
        print_on_cloth(rng, table, library, card_px)
    if setting.lived_in and rng.random() < 0.3:
        table = cv2.transform(table, rng.dirichlet([0.3] * 3, 3) * rng.uniform(0.6, 1.3))
    painter = Painter(rng, table, card_px, flat_light=setting.flat_light)
    wear = Wear(rng) if setting.lived_in else None
    thing = partial(household.thing, library=library) if setting.lived_in else clutter.thing
    hand = household.hand if setting.lived_in else clutter.hand
    if setting.lived_in and rng.random() < 0.15:
        painter.lay_thing(household.mat(rng), camera, places[:0])
    things = [painter.lay_thing(thing(rng), camera, places) for _ in range(setting.things)]
    # The trials always draw faces, which keeps the picture that each of their seeds gives.
    faces = not setting.lived_in or any(placed.face_up for placed in layout)
    cards = Sprites(rng, library, backs, card_px, ligretto=setting.ligretto, faces=faces, odd=setting.odd_cut)
    quads = []
    for index, placed in enumerate(layout):
        # Used cards never lie quite flat.
        corners = placed.corners(cards.aspect) + rng.normal(0, cards.curl, (4, 2))
        quads.append(project(camera.plane(placed.level * CARD_THICKNESS), corners))
        sprite = cards.sprite(placed)
        painter.lay_card(wear.apply(sprite) if wear else sprite, quads[-1], index)
    for _ in range(setting.strangers if library.outlined else 0):
        beside = pick(rng, layout) if layout else Placed(PlayingCard("", "red", 1), True, rng.normal(0, 2, 2), 0)
        shift = rotation(beside.radians) @ (rng.normal(0, 0.3), pick(rng, [-1, 1]) * rng.uniform(0.35, 2))
        quad = project(camera.plane(), beside.corners(cards.aspect) + shift)
        painter.lay_card(cards.stranger(load(pick(rng, library.outlined).face)), quad, -1)
    avoided = places[:0] if setting.may_cover else places
    for _ in range(setting.hands):
        painter.lay_thing(hand(rng, library), camera, avoided)
    if setting.may_cover and rng.random() < 0.4:
        painter.lay_thing(clutter.thing(rng), camera, avoided)
    thing_quads = np.reshape([quad for quad in things if quad is not None], (-1, 4, 2))
    return Painting(painter.picture, painter.owners, painter.inked, np.reshape(quads, (-1, 4, 2)), thing_quads)


def paint_table(rng: Generator, library: Library, camera: Camera, surface: str, card_px: float) -> Array:
    w, h = camera.size_wh
    if surface == PHOTO_SURFACE:
        photo = np.ascontiguousarray(np.rot90(load(pick(rng, library.tables)), int(rng.integers(4))))
        # Other games' pieces in the photo come out at about the size of our cards.
        zoom = card_px * np.exp(rng.uniform(np.log(2), np.log(20))) / max(photo.shape)
        if zoom < 1:
            photo, zoom = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), 1
        matrix = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), zoom)
        matrix[:, 2] = rng.uniform(0, (w, h))
        return cv2.warpAffine(photo, matrix, (w, h), borderMode=cv2.BORDER_REFLECT)
    texel = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), rng.uniform(12, 26) / SIDE_PX), (0, 0, 1)])
    table = cv2.warpPerspective(
        (SURFACES | DARK_SURFACES)[surface](rng), camera.plane() @ texel, (w, h), borderMode=cv2.BORDER_REFLECT
    )
    if rng.random() < 0.2:
        left, right = rng.uniform(0, 0.14 * h, 2)
        Pen(table, 1).fill([0, 0, w, 0, w, right, 0, left], any_colour(rng) * 0.5)
    return table


class Sprites:
    """One edition's sprites: BGR, the card's shape, and where a back has print."""

    def __init__(
        self,
        rng: Generator,
        library: Library,
        backs: Sequence[Back],
        card_px: float,
        *,
        ligretto: bool,
        faces: bool = True,
        odd: bool = False,
    ):
        """Without `faces`, which take much of a scene's time to draw, every card is face down."""
        self.aspect = rng.uniform(*(1.22, 1.62) if odd else (1.5, 1.56) if ligretto else (1.38, 1.52))
        self.curl = rng.uniform(0, 0.011)
        width = int(np.clip(card_px * 1.25 / CARD_ASPECT, 48, 520))
        self._size = (width, round(width * self.aspect))
        self._faces = (LigrettoFaces if ligretto else DutchBlitzFaces)(rng, library, self._size) if faces else None
        self._backs = {back.deck: back for back in backs}
        self._paper = rng.uniform(226, 252) * np.array([rng.uniform(0.94, 1.01), 1, 1])
        shape = Pen(np.zeros((self._size[1] * 3, width * 3), np.uint8), width * 3)
        shape.fill(box(0, 0, 1, self._size[1] / width, rng.uniform(0 if odd else 0.045, 0.1)))
        self._shape = cv2.resize(shape.canvas, self._size, interpolation=cv2.INTER_AREA)
        inner = cv2.blur(self._shape, (width // 90 * 2 + 3,) * 2, borderType=cv2.BORDER_CONSTANT)
        self._rim = np.clip((255 - inner.astype(np.float32)) / 90, 0, 1) * np.float32(rng.uniform(0, 0.7) ** 1.5)
        self._rim_grey = rng.uniform(110, 215)
        self._wear = 1 + clouds(rng, self._size, (8, 11))[..., None] * rng.uniform(0, 0.018)
        self._sprites: dict[object, tuple[Array, Array]] = {}

    def sprite(self, placed: Placed) -> tuple[Array, Array]:
        card = placed.card
        key = (card.colour, card.number) if placed.face_up else card.deck
        if key not in self._sprites:
            if placed.face_up and self._faces:
                bgr, ink = self._faces.print(card.colour, card.number), np.zeros_like(self._shape)
            else:
                back = self._backs[card.deck]
                bgr = back.print(self._size, self._paper)
                cover = cv2.resize(back.design.cover, self._size, interpolation=cv2.INTER_AREA)
                ink = cv2.dilate(cover, np.ones((self._size[0] // 50 * 2 + 1,) * 2))
            bgr = np.clip(bgr * self._wear, 0, 255).astype(np.uint8)
            blend(bgr, np.full_like(bgr, self._rim_grey), self._rim)
            self._sprites[key] = bgr, np.dstack([self._shape, ink, ink])
        return self._sprites[key]

    def stranger(self, face: Array) -> tuple[Array, Array]:
        blank = np.zeros_like(self._shape)
        return cv2.resize(face, self._size, interpolation=cv2.INTER_AREA), np.dstack([self._shape, blank, blank])


class Painter:
    def __init__(self, rng: Generator, table: Array, card_px: float, *, flat_light: bool = False) -> None:
        self._rng, self.picture = rng, table
        self.owners, self.inked = np.zeros(table.shape[:2], np.uint8), np.zeros(table.shape[:2], bool)
        self._shadow_xy = rng.normal(0, 0.009, 2) * card_px
        self._shadow_px = max(0.6, rng.uniform(0.004, 0.022) * card_px)
        self._shadow_depth = rng.uniform(0.08, 0.55) * (0.2 if flat_light else 1)
        self._unevenness = rng.uniform(0, 0.035) * (0.3 if flat_light else 1)

    def lay_card(self, sprite: tuple[Array, Array], quad: Array, index: int) -> None:
        """With an `index` of -1 it is none of ours."""
        rng, (bgr, masks) = self._rng, sprite
        margin = 3 * self._shadow_px + np.abs(self._shadow_xy).max() * 1.6 + 2
        x0, y0 = np.maximum(quad.min(axis=0) - margin, 0).astype(int)
        x1, y1 = np.minimum(quad.max(axis=0) + margin, self.picture.shape[1::-1]).astype(int)
        if x1 <= x0 or y1 <= y0:
            return
        size, area = (int(x1 - x0), int(y1 - y0)), np.s_[y0:y1, x0:x1]
        matrix = homography((UNIT_QUAD + 0.5) * bgr.shape[1::-1] - 0.5, quad - (x0, y0))
        card = cv2.warpPerspective(bgr, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        shape, ink, _ = cv2.split(cv2.warpPerspective(masks, matrix, size))
        shading = np.clip(rng.normal(200, 200 * self._unevenness, (2, 2, 1)), 0, 255).astype(np.uint8)
        card = cv2.multiply(card, cv2.resize(np.repeat(shading, 3, axis=2), size), scale=1 / 200)
        if rng.random() < 0.08:
            gloss = np.clip(clouds(rng, size, (3, 3)) * 0.2 + 0.05, 0, 0.45)
            blend(card, np.full_like(card, 250), gloss)
        shift = np.column_stack([np.eye(2), self._shadow_xy * rng.uniform(0.4, 1.6)])
        shadow = cv2.GaussianBlur(cv2.warpAffine(shape, shift, size), (0, 0), self._shadow_px)
        light = 255 - cv2.convertScaleAbs(shadow, alpha=self._shadow_depth * rng.uniform(0.6, 1.3))
        self.picture[area] = cv2.multiply(self.picture[area], cv2.merge([light] * 3), scale=1 / 255)
        blend(self.picture[area], card, shape.astype(np.float32) / 255)
        covered = shape > 127
        np.copyto(self.owners[area], np.uint8(index + 1), where=covered)
        np.copyto(self.inked[area], ink > 60, where=covered)

    def lay_thing(self, thing: clutter.Thing, camera: Camera, avoided: Array) -> Array | None:
        """Put it anywhere in the frame that is clear of the avoided places, and give its outline."""
        bgra, width = thing
        extent = np.array([width, width * bgra.shape[0] / bgra.shape[1]])
        spots = self._rng.uniform(-0.05, 1.05, (40, 2)) * camera.size_wh
        places = project(np.linalg.inv(camera.plane()), spots)
        gaps = np.linalg.norm(places[:, None] - avoided, axis=2).min(axis=1, initial=np.inf)
        clear = np.flatnonzero((gaps > np.linalg.norm(extent) / 2 + 0.8) & (np.abs(places).max(axis=1) < 40))
        if not len(clear):
            return None
        spot, radians = spots[clear[0]], self._rng.uniform(0, 2 * np.pi)
        size = extent * min(float(camera.card_px(places[clear[0]])), max(camera.size_wh) / 2) / CARD_ASPECT
        shadow = inked(cv2.convertScaleAbs(bgra[..., 3], alpha=self._shadow_depth), 0)
        stamp(self.picture, shadow, spot + self._shadow_xy * 2, size, radians)
        rows, columns = stamp(self.picture, bgra, spot, size, radians).T
        self.owners[rows, columns], self.inked[rows, columns] = 0, False
        return np.asarray((UNIT_QUAD * size) @ rotation(radians).T + spot)
