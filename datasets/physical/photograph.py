"""Photographs a table with Mitsuba: glossy cards under one lamp, with the photographer's phone and arm in its light."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import mitsuba as mi
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter, ImageOps

from blitzcam.datasets.labels import Label
from blitzcam.datasets.physical import prints
from blitzcam.datasets.physical.table import TracedCard, TracedTable
from blitzcam.game.doubts import Point
from blitzcam.vision.arrays import Array

mi.set_variant("scalar_rgb")

_FIELD_OF_VIEW_DEGREES = 60
"""Across the picture, as a phone's main camera has it."""
_SAMPLES_A_PIXEL = 4
"""Few, for speed. What noise is left is like a phone's in a dim room."""
_GAMMA = 2.2


class TracedRoom:
    """One evening's table top, lamp and finish of card."""

    def __init__(self, rng: Generator, print_of: Callable[[Label], Image.Image]) -> None:
        self._rng, self._print_of = rng, print_of
        self._top, self._pad = prints.table_top(rng), prints.score_pad(rng)
        self._roughness = rng.uniform(0.15, 0.4)
        self._lamp_xyz = np.array([*rng.normal(0, 550, 2), rng.uniform(1200, 1700)])
        self._lamp_radius_mm = rng.choice([20, 60, 160])
        self._lamp_rgb = 1 - rng.uniform(0, 1) * np.array([0, 0.25, 0.55])
        self._ambient = rng.uniform(0.25, 0.7)

    def photograph(self, table: TracedTable, size_wh: tuple[int, int], tilt: float) -> tuple[Image.Image, list[Label]]:
        """From `tilt` degrees off the vertical."""
        corners = np.vstack([card.corners() for card in table.cards])
        camera = _Camera(corners, size_wh, tilt, self._rng.normal(0, 0.15))
        materials: dict[Label, Any] = {}
        scene = {"type": "scene", "integrator": {"type": "direct"}, "sensor": camera.sensor()}
        scene |= self._furniture(camera, corners)
        for index, card in enumerate(table.cards):
            if card.label not in materials:
                materials[card.label] = mi.load_dict(_material(self._print_of(card.label), self._roughness))
            scene[f"card-{index}"] = _shape(card, materials[card.label])
        light = np.array(mi.render(mi.load_dict(scene), spp=_SAMPLES_A_PIXEL))
        exposed = np.clip(light * 0.8 / np.percentile(light.max(axis=2), 97), 0, 1) ** (1 / _GAMMA)
        picture = Image.fromarray((exposed * 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.6))
        labels = []
        for index, card in enumerate(table.cards):
            at, required = table.in_view(index)
            outline = camera.pixels(card.corners())
            labels.append(replace(card.label, at=camera.pixels(at)[0], required=required, corners=outline))
        return picture, labels

    def _furniture(self, camera: "_Camera", corners: Array) -> dict[str, Any]:
        place = mi.ScalarTransform4f()
        pad = place.translate([corners[:, 0].max() + 75, self._rng.normal(0, 40), 2]).rotate([0, 0, 1], 8)
        radiance = self._lamp_rgb * (np.linalg.norm(self._lamp_xyz) / self._lamp_radius_mm) ** 2
        phone = camera.origin - camera.axes[2] * 60
        return {
            "table": {"type": "rectangle", "to_world": place.scale(800), "bsdf": _material(self._top, 0.35)},
            "pad": {
                "type": "rectangle",
                "to_world": pad.scale([50, 70, 1]),
                "bsdf": _material(ImageOps.flip(self._pad), 0.7),
            },
            "phone": {"type": "sphere", "center": phone.tolist(), "radius": 50},
            "arm": {"type": "cube", "to_world": place.translate((phone + (0, -250, 40)).tolist()).scale([38, 220, 25])},
            "walls": {"type": "constant", "radiance": {"type": "rgb", "value": self._ambient}},
            "lamp": {
                "type": "sphere",
                "center": self._lamp_xyz.tolist(),
                "radius": float(self._lamp_radius_mm),
                "emitter": {"type": "area", "radiance": {"type": "rgb", "value": radiance.tolist()}},
            },
        }


class _Camera:
    """As near as it can be with all of the (n, 3) points well inside its picture."""

    def __init__(self, points: Array, size_wh: tuple[int, int], tilt: float, heading: float) -> None:
        self._size_wh, self._focal_px = size_wh, size_wh[0] / 2 / np.tan(np.radians(_FIELD_OF_VIEW_DEGREES / 2))
        right = np.array([np.cos(heading), np.sin(heading), 0])
        forward = np.cross((0, 0, 1), right) * np.sin(np.radians(tilt)) - (0, 0, np.cos(np.radians(tilt)))
        self.axes = np.array([right, np.cross(forward, right), forward])
        """Right, down and forward."""
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        seen = (points - middle) @ self.axes.T
        distances = np.abs(seen[:, :2]) * self._focal_px / np.multiply(size_wh, 0.44) - seen[:, 2:]
        self.origin = middle - forward * max(distances.max(), 260)

    def pixels(self, points: Array) -> tuple[Point, ...]:
        seen = (points - self.origin) @ self.axes.T
        places = seen[:, :2] / seen[:, 2:] * self._focal_px + np.divide(self._size_wh, 2) - 0.5
        return tuple((round(x), round(y)) for x, y in places.tolist())

    def sensor(self) -> dict[str, Any]:
        origin, target, up = (v.tolist() for v in (self.origin, self.origin + self.axes[2] * 100, -self.axes[1]))
        width, height = self._size_wh
        return {
            "type": "perspective",
            "fov": _FIELD_OF_VIEW_DEGREES,
            "to_world": mi.ScalarTransform4f().look_at(origin, target, up),
            "film": {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}},
            "sampler": {"type": "ldsampler"},
        }


def _material(picture: Image.Image, roughness: float) -> dict[str, Any]:
    albedo = mi.Bitmap((np.asarray(picture, np.float32) / 255) ** _GAMMA)
    texture = {"type": "bitmap", "bitmap": albedo, "raw": True}
    return {"type": "roughplastic", "distribution": "ggx", "alpha": roughness, "diffuse_reflectance": texture}


def _shape(card: TracedCard, material: Any) -> Any:
    vertices, texture_xy, triangles = card.mesh()
    properties = mi.Properties()
    properties["bsdf"] = material
    mesh = mi.Mesh(
        "card", len(vertices), len(triangles), properties, has_vertex_normals=True, has_vertex_texcoords=True
    )
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = vertices.astype(np.float32).ravel()
    buffers["vertex_texcoords"] = texture_xy.astype(np.float32).ravel()
    buffers["faces"] = triangles.astype(np.uint32).ravel()
    buffers.update()
    return mesh
