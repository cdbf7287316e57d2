"""Optional outside material: reference art, real tables and hands, and fonts."""

import json
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from blitzcam.datasets.art.motifs import Motifs
from blitzcam.datasets.art.pen import trim
from blitzcam.game.cards import STOCK_DECKS, ink_and_drawing
from blitzcam.vision.arrays import Array

HELD_OUT_ONE_IN = 5
OUTLINES_FILE = "outlines.json"


@dataclass(frozen=True)
class OutlinedCard:
    """A real card of another game, face up in a photo of a table."""

    photo: Path
    quad: Array
    face: Path
    """Its straightened picture."""


@dataclass(frozen=True)
class Library:
    """What a scene may be made from. An empty one gives scenes of the project's own drawings."""

    held_out: bool = False
    """For evaluation: tables, hands, fonts and back designs that training never gets."""
    drawings: dict[str, list[Array]] = field(default_factory=dict)
    motifs: Motifs | None = None
    ligretto_back: Path | None = None
    tables: tuple[Path, ...] = ()
    hands: tuple[Path, ...] = ()
    gothic_fonts: tuple[Path, ...] = ()
    round_fonts: tuple[Path, ...] = ()
    fine_fonts: tuple[Path, ...] = ()
    """With hairlines, for the numeral net alone."""
    people: tuple[Path, ...] = ()
    """Photos of people at table games, each with a mask of their hands beside it."""
    back_designs: tuple[Path, ...] = ()
    """Published backs of other games."""
    outlined: tuple[OutlinedCard, ...] = ()
    photos: tuple[Path, ...] = ()
    """Of anything."""
    things: tuple[Path, ...] = ()
    """Photos of single things, with a transparent ground."""
    clip_art: tuple[Path, ...] = ()


def open_library(art: Path | None, fonts: Path | None, outlines: Path | None = None, *, held_out: bool) -> Library:
    """docs/training.md says what the folders hold."""
    for folder in (art, fonts, outlines):
        if folder and not folder.is_dir():
            raise FileNotFoundError(f"{folder}: no such folder")

    def share(folder: Path | None, name: str) -> tuple[Path, ...]:
        files = sorted((folder / name).glob("*.*")) if folder else []
        return tuple(file for file in files if _is_held_out(file) == held_out)

    cards = art / "cards" if art and (art / "cards").is_dir() else None
    ligretto = cards / "ligretto-back.jpg" if cards and not held_out else None
    return Library(
        held_out,
        _drawings(cards / "backs") if cards else {},
        _motifs(cards / "faces") if cards else None,
        ligretto if ligretto and ligretto.exists() else None,
        share(art, "tables"),
        share(art, "hands"),
        share(fonts, "gothic"),
        share(fonts, "round"),
        share(fonts, "fine"),
        tuple(file for file in share(art, "real-hands") if not file.stem.endswith("-mask")),
        share(art, "back-designs"),
        _outlined(outlines, share(art, "tables")) if outlines else (),
        *(share(art, name) for name in ("photos", "things", "clip-art")),
    )


@cache
def load(path: Path, flags: int = cv2.IMREAD_COLOR) -> Array:
    picture = cv2.imdecode(np.fromfile(path, np.uint8), flags)
    if picture is None:
        raise ValueError(f"{path}: not a picture")
    return picture


def load_cut_out(path: Path) -> Array:
    picture = load(path, cv2.IMREAD_UNCHANGED)
    if picture.shape[2:] != (4,):
        raise ValueError(f"{path}: this picture needs a transparent ground")
    return picture


def _is_held_out(file: Path) -> bool:
    return zlib.crc32(file.stem.encode()) % HELD_OUT_ONE_IN == 0


def _outlined(folder: Path, tables: tuple[Path, ...]) -> tuple[OutlinedCard, ...]:
    photos = {photo.name: photo for photo in tables}
    return tuple(
        OutlinedCard(photos[entry["photo"]], np.array(entry["corners"]), folder / name)
        for name, entry in json.loads((folder / OUTLINES_FILE).read_bytes()).items()
        if entry["photo"] in photos and (folder / name).exists()
    )


def _drawings(folder: Path) -> dict[str, list[Array]]:
    drawings: dict[str, list[Array]] = {}
    for deck in STOCK_DECKS:
        depth = 255.0 - load(folder / f"{deck}.png").min(axis=2)
        cover = np.clip((depth - 10) / (np.percentile(depth[depth > 40], 70) - 10), 0, 1) * 255
        drawings.setdefault(ink_and_drawing(deck)[1], []).append(trim(cover.astype(np.uint8)))
    return drawings


def _motifs(folder: Path) -> Motifs:
    def part(name: str, rows: tuple[float, float], columns: tuple[float, float]) -> Array:
        layer = load_cut_out(folder / f"layer-{name}.png")
        h, w = layer.shape[:2]
        return trim(layer[int(rows[0] * h) : int(rows[1] * h), int(columns[0] * w) : int(columns[1] * w)])

    return Motifs(
        medallion=part("medallion", (0, 1), (0.157, 0.85)),
        ornament=part("medallion", (0, 1), (0, 0.152)),
        boy=part("boys", (0, 0.5), (0, 0.5)),
        girl=part("girls", (0, 0.5), (0, 0.5)),
    )
