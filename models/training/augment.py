"""Relighting and spoiling of training crops."""

import cv2
import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import clouds
from blitzcam.datasets.scenes.light import compress, sharpen
from blitzcam.vision.arrays import Array

_NOISE = np.random.default_rng(0).standard_normal((512, 512, 3), np.float32)
_LEVELS = np.arange(256, dtype=np.float32)[:, None, None] / 255


def spoil(rng: Generator, crop: Array, coarseness: float = 1) -> Array:
    """As another camera might have given it. At a `coarseness` of 2, one of its pixels spans two of the crop's."""
    h, w = crop.shape[:2]
    if coarseness > 1.1:
        crop = cv2.resize(crop, (round(w / coarseness), round(h / coarseness)), interpolation=cv2.INTER_LINEAR)
    if rng.random() < 0.22:
        crop = _shadowed(rng, crop)
    if rng.random() < 0.12:
        crop = _glared(rng, crop)
    crop = _relight(rng, crop)
    blur = rng.random()
    if blur < 0.35:
        crop = cv2.GaussianBlur(crop, (0, 0), rng.uniform(0.3, 0.9))
    elif blur < 0.42:
        crop = cv2.blur(crop, (3, 1) if rng.random() < 0.5 else (1, 3))
    if rng.random() < 0.6:
        y, x = rng.integers(256, size=2)
        noise = _NOISE[y : y + crop.shape[0], x : x + crop.shape[1]]
        # In poor light a camera raises its gain, and the noise with it.
        gain = np.sqrt(255 / max(int(crop[::8, ::8].max()), 100))
        crop = cv2.addWeighted(crop, 1, noise, gain * rng.uniform(0, 2.6) ** 2, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.3:
        crop = sharpen(crop, rng.uniform(0.7, 1.6), rng.uniform(0.3, 1.3))
    codec = rng.random()
    if codec < 0.4:
        crop = compress(crop, int(rng.integers(45, 96)))
    elif codec < 0.52:
        # A video codec drops faint detail, and then smooths over its blocks.
        crop = cv2.GaussianBlur(compress(crop, int(rng.integers(22, 60))), (3, 3), 0.6)
    return crop if crop.shape[:2] == (h, w) else cv2.resize(crop, (w, h), interpolation=cv2.INTER_LINEAR)


def through_a_webcam(rng: Generator, crop: Array) -> Array:
    """Coarse, out of focus, dim and thinly coded, down to where nothing can be read. A net then learns to say so."""
    (h, w), coarseness = crop.shape[:2], rng.uniform(1.2, 2.6)
    crop = cv2.GaussianBlur(crop, (0, 0), coarseness * (0.4 + 2 * rng.random() ** 1.5), None, 0, cv2.BORDER_REPLICATE)
    crop = cv2.resize(crop, (round(w / coarseness), round(h / coarseness)), interpolation=cv2.INTER_LINEAR)
    if rng.random() < 0.2:
        crop = _shadowed(rng, crop)
    if rng.random() < 0.15:
        crop = cv2.blur(crop, (3, 1) if rng.random() < 0.5 else (1, 3))
    y, x = rng.integers(256, size=2)
    noise = _NOISE[y : y + crop.shape[0], x : x + crop.shape[1]]
    crop = cv2.addWeighted(_relight(rng, crop), rng.uniform(0.4, 1), noise, rng.uniform(0, 6), 0, dtype=cv2.CV_8U)
    if rng.random() < 0.85:
        # The codec's blocks lie anywhere on the card.
        top, left = rng.integers(16, size=2).tolist()
        padded = cv2.copyMakeBorder(crop, top, 0, left, 0, cv2.BORDER_REPLICATE)
        coded = compress(padded, int(rng.integers(30, 90)))[top:, left:]
        crop = cv2.GaussianBlur(coded, (3, 3), rng.uniform(0.3, 0.7))
    return cv2.resize(crop, (w, h), interpolation=cv2.INTER_LINEAR)


def _field(rng: Generator, crop: Array) -> Array:
    """Smooth noise over the crop, with a contour or two across it."""
    return clouds(rng, crop.shape[1::-1], (int(rng.integers(2, 5)), int(rng.integers(2, 5))))


def _shadowed(rng: Generator, crop: Array) -> Array:
    """By the photographer or an arm: from soft to as hard as a card's edge, and lit by another colour of light."""
    shade = np.clip(_field(rng, crop) * float(np.exp(rng.uniform(0.5, 4))), 0, 1)
    depths = rng.uniform(0.2, 0.65) + rng.normal(0, 0.035) * np.array([1, 0, -1])
    light = cv2.merge([cv2.convertScaleAbs(shade, alpha=-255 * depth, beta=255) for depth in depths])
    return cv2.multiply(crop, light, scale=1 / 255)


def _glared(rng: Generator, crop: Array) -> Array:
    """A lamp's reflection, which washes the print out but leaves a trace of it."""
    veil = np.clip((_field(rng, crop) - 0.2) * rng.uniform(0.3, 1.2), 0, rng.uniform(0.35, 0.8))
    return cv2.blendLinear(np.full_like(crop, rng.integers(225, 256)), crop, veil, 1 - veil)


def _relight(rng: Generator, crop: Array) -> Array:
    saturation = np.exp(rng.normal(0, 0.16))
    mix = np.eye(3) * saturation + (1 - saturation) / 3
    crop = cv2.transform(crop, mix)
    gain = np.exp(rng.normal(0, 0.04, 3) + rng.normal(0, 0.06) * np.array([1, 0, -1]) + rng.normal(-0.02, 0.17))
    lift = max(0, rng.normal(0, 0.04))
    curve = (_LEVELS ** np.exp(rng.normal(0, 0.18)) * gain) * (1 - lift) + lift
    return cv2.LUT(crop, np.clip(curve * 255, 0, 255).astype(np.uint8))
