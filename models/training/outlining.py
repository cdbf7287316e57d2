"""Outlines the whole playing cards in photos of tables with SAM 2. Needs torch and transformers.

Writes a picture of each card, named after its photo, and their corners. Look through the pictures, and delete any that
is no whole card: training takes those that are left.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from transformers import Sam2Model

from blitzcam.datasets.art.library import OUTLINES_FILE, load
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.contours import quad_of
from blitzcam.vision.geometry.crops import cut
from blitzcam.vision.geometry.quads import UNIT_QUAD, card_length, homography, shared_area, squeeze

_SAM = "facebook/sam2.1-hiera-tiny"
_SAM_PX = 1024
_IMAGENET_MEAN, _IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_MOST_PROMPTS = 16
_CARD_WH = (200, 288)
_LEAST_FILL = 0.96
"""Of its quad, by a mask: a card that is covered or bent fills less."""


def main() -> None:
    parser = argparse.ArgumentParser("python -m blitzcam.models.training.outlining", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to give to training as --outlines")
    parser.add_argument("photos", type=Path, nargs="+")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    sam, outlines = Sam2Model.from_pretrained(_SAM), {}
    for photo in options.photos:
        picture = load(photo)
        for number, quad in enumerate(_cards(sam, picture)):
            name = f"{photo.stem}-{number}.png"
            card = cut(picture, homography((UNIT_QUAD + 0.5) * _CARD_WH - 0.5, quad), _CARD_WH, 2)
            (options.out / name).write_bytes(cv2.imencode(".png", card)[1].tobytes())
            outlines[name] = {"photo": photo.name, "corners": quad.round(1).tolist()}
        (options.out / OUTLINES_FILE).write_text(json.dumps(outlines), encoding="utf-8")


def _cards(sam: Sam2Model, picture: Array) -> list[Array]:
    """A card's frame and its court figure are quads too, so the largest comes first."""
    size, quads = np.array(picture.shape[1::-1]), []
    for mask in _masks(sam, picture):
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        for quad, fill in map(quad_of, contours):
            card_sized = 0.06 < card_length(quad) / size.max() < 0.75
            if fill > _LEAST_FILL and card_sized and squeeze(quad) < 1.3 and ((quad > 2) & (quad < size - 3)).all():
                quads.append(quad)
    kept: list[Array] = []
    for quad in sorted(quads, key=lambda each: -float(card_length(each))):
        if all(shared_area(quad, other) < 0.3 for other in kept):
            kept.append(quad)
    return kept


def _masks(sam: Sam2Model, picture: Array) -> Iterator[Array]:
    square = cv2.resize(picture, (_SAM_PX, _SAM_PX))
    pixels = (square[None, ..., ::-1] / 255 - _IMAGENET_MEAN) / _IMAGENET_SPREAD
    points = torch.from_numpy(_white_spots(square))[None, :, None]
    with torch.no_grad(), torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        answer = sam(torch.from_numpy(pixels).float().permute(0, 3, 1, 2), input_points=points)
    for logits in answer.pred_masks.float().flatten(0, 2).numpy():
        yield (cv2.resize(logits, picture.shape[1::-1]) > 0).astype(np.uint8)


def _white_spots(square: Array) -> Array:
    """(n, 2) points, far apart, where white paper lies beside print."""
    white = cv2.resize(square, (128, 128), interpolation=cv2.INTER_AREA).min(axis=2)
    paper = cv2.erode(white, np.ones((2, 2))).astype(np.float32)
    beside_print = cv2.blur(cv2.morphologyEx(white, cv2.MORPH_BLACKHAT, np.ones((9, 9))), (9, 9))
    scores, spots = paper * np.sqrt(beside_print + 1.0), []
    for _ in range(_MOST_PROMPTS):
        spots.append(cv2.minMaxLoc(scores)[3])
        cv2.circle(scores, spots[-1], 12, (0,), -1)
    return np.array(spots, np.float32) * (_SAM_PX / 128)


if __name__ == "__main__":
    main()
