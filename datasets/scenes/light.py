"""What the room's light and the camera's sensor do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import Pen, clouds, hsv, pick, word
from blitzcam.vision.arrays import Array

LIGHTS = ("even", "warm", "cool", "dim", "uneven", "warm, dim and uneven")

_FIELD_WH = (160, 120)
_DIMMEST_WHITE = 115
_PURPLE_LED = np.array([1, 0.35, 0.8]) ** (1 / 2.2)


def illuminate(rng: Generator, picture: Array, light: str) -> Array:
    gain = (1 + 0.04 * clouds(rng, _FIELD_WH, (3, 3))) * rng.uniform(0.85, 1.05)
    cast = rng.normal(1, 0.02, 3)
    if "warm" in light:
        warmth = rng.uniform(0.4, 1)
        cast *= (1 - 0.45 * warmth, 1 - 0.17 * warmth, 1)
    if "cool" in light:
        cast *= (1, rng.uniform(0.9, 1), rng.uniform(0.74, 0.9))
    if light == "purple":
        cast *= _PURPLE_LED
    if light == "coloured":
        cast *= hsv(rng.uniform(0, 360), rng.uniform(0.15, 0.5), 1) / 255
    if "dim" in light:
        gain *= rng.uniform(0.42, 0.7)
    tint = np.ones((*gain.shape, 3), np.float32)
    if "uneven" in light:
        shade = np.clip(0.5 + clouds(rng, _FIELD_WH, (3, 3)) * np.exp(rng.uniform(-0.7, 2.5)), 0, 1)
        gain *= 1 - shade * rng.uniform(0.25, 0.55)
        tint += shade[..., None] * np.array([1, 0, -1], np.float32) * rng.normal(0.02, 0.06)
    size = picture.shape[1::-1]
    field = cv2.resize(np.clip(gain[..., None] * tint * cast * 200, 0, 255).astype(np.uint8), size)
    lit = cv2.multiply(picture, field, scale=1 / 200)
    if rng.random() < 0.25:
        sheen = np.clip(clouds(rng, _FIELD_WH, (5, 4)) - 0.6, 0, 1) * gain * rng.uniform(20, 80)
        veil = cv2.cvtColor(cv2.resize(sheen.astype(np.uint8), size), cv2.COLOR_GRAY2BGR)
        lit = cv2.add(lit, cv2.multiply(veil, 255 - lit, scale=1 / 255))
    return lit


def stamp_date(rng: Generator, picture: Array) -> None:
    """As a camera or a messenger writes on a photo: a date or a caption, in place, and mostly orange or white."""
    when = "{}/{:02}/{:02} {:02}:{:02}".format(*rng.integers((2010, 1, 1, 0, 0), (2040, 13, 29, 24, 60)))
    colour = pick(rng, [hsv(rng.uniform(15, 55), 0.9, 1)] * 3 + [np.full(3, 250), hsv(rng.uniform(0, 360), 0.9, 0.9)])
    words = pick(rng, [when, when, when.replace("/", pick(rng, "-. ")), f"{word(rng)} {word(rng)}"])
    x, y = rng.uniform(0.1, 0.9), pick(rng, [0.06, 0.94]) * len(picture) / picture.shape[1]
    Pen(picture, picture.shape[1]).text(words, x, y, rng.uniform(0.012, 0.045), colour, int(rng.integers(5)))


def add_noise(rng: Generator, picture: Array, spread: float) -> Array:
    h, w = picture.shape[:2]
    tile = (rng.standard_normal((min(h, 251), min(w, 241), 3), np.float32) * spread).astype(np.int16)
    noise = cv2.copyMakeBorder(tile, 0, h - len(tile), 0, w - tile.shape[1], cv2.BORDER_WRAP)
    return cv2.add(picture, noise, dtype=cv2.CV_8U)


def sharpen(picture: Array, radius_px: float, amount: float) -> Array:
    return cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), radius_px), -amount, 0)


def compress(picture: Array, quality: int) -> Array:
    _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def photograph(rng: Generator, picture: Array, light: str, most_blur_px: float) -> Array:
    """Automatic exposure, lens blur, noise, sharpening and compression."""
    lift = max(1, _DIMMEST_WHITE / np.percentile(picture[::8, ::8].max(axis=2), 99.5))
    picture = cv2.GaussianBlur(cv2.convertScaleAbs(picture, alpha=lift), (0, 0), rng.uniform(0.3, most_blur_px))
    picture = add_noise(rng, picture, rng.uniform(1, 7 if "dim" in light else 4))
    if rng.random() < 0.5:
        picture = sharpen(picture, rng.uniform(0.8, 2), rng.uniform(0.2, 0.9))
    return compress(picture, int(rng.integers(60, 96)))
