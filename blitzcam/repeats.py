"""Notices a photo that was given twice, even after it was saved again or scaled. Internal."""

from collections.abc import Sequence

import cv2

from blitzcam.vision.geometry import Array
from blitzcam.vision.picture import Picture

THUMBNAIL_SIDE_PX = 96
SAME_PHOTO_LEVELS = 16
"""No thumbnail pixel of a copy differs by more. Moving one card changes some by several times this."""


def earlier_copies(pictures: Sequence[Picture]) -> dict[int, int]:
    """For the index of each picture that repeats an earlier one, the index of the first."""
    if len(pictures) < 2:
        return {}
    thumbnails = [_thumbnail(picture) for picture in pictures]
    copies: dict[int, int] = {}
    for later, thumbnail in enumerate(thumbnails):
        for earlier in range(later):
            if cv2.absdiff(thumbnail, thumbnails[earlier]).max() <= SAME_PHOTO_LEVELS:
                copies.setdefault(later, earlier)
    return copies


def _thumbnail(picture: Picture) -> Array:
    pixels = picture.at_least(4 * THUMBNAIL_SIDE_PX)
    return cv2.resize(pixels, (THUMBNAIL_SIDE_PX, THUMBNAIL_SIDE_PX), interpolation=cv2.INTER_AREA)
