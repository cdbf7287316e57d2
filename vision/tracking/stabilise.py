"""Follows the camera's own movement, from trembling to a nudge, by the corners of what lies still."""

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import project

_KEYFRAME_SECONDS = 1.0
_MOST_CORNERS = 70
_FEWEST_CORNERS = 7
_WINDOW_PX = (11, 11)
_WORST_MATCH_LEVELS = 14
_STRAY_PX = 0.35
_STRAY_SHARE = 0.06
"""Of the movement: a camera that turns doesn't move all of its picture alike."""
_AGREEING_SHARE = 0.4
_UNMOVED_SHARE = 0.2
"""Of the corners. More than a date stamp has, which stays put whatever the camera does."""
_LEAST_SPAN = 0.2
"""Of the picture's long side. Corners that lie closer together may all be on one hand."""


class Stabiliser:
    """Pixels are those of the small pictures that it is given."""

    def __init__(self) -> None:
        self.to_frame: Array = np.eye(3)
        """From the first picture to the latest."""
        self._key: tuple[Array, Array, Array] | None = None
        self._key_time = -np.inf

    def follow(self, grey: Array) -> bool:
        """Whether the corners agreed on how the camera stands. If not, it is taken to stand as it did."""
        if self._key is None or len(self._key[1]) < _FEWEST_CORNERS:
            return False
        key, corners, to_key = self._key
        guess = project(self.to_frame @ np.linalg.inv(to_key), corners).astype(np.float32)
        moved, found, errors = cv2.calcOpticalFlowPyrLK(
            key, grey, corners, guess.copy(), winSize=_WINDOW_PX, maxLevel=3, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        matched = (found[:, 0] > 0) & (errors[:, 0] < _WORST_MATCH_LEVELS)
        shifts = np.hypot(*(moved - corners).T)
        # A camera that moves shifts every corner. On a plain table most may be on the hand that holds the pack.
        if (shifts[matched] < _STRAY_PX).sum() > max(_UNMOVED_SHARE * matched.sum(), _FEWEST_CORNERS / 2):
            self.to_frame, matched = to_key, matched & (shifts < 2 * _STRAY_PX)
        if matched.sum() < _FEWEST_CORNERS:
            return False
        stray_px = _STRAY_PX + _STRAY_SHARE * float(np.median(shifts[matched]))
        fitted, agreeing = cv2.estimateAffinePartial2D(corners[matched], moved[matched], ransacReprojThreshold=stray_px)
        if fitted is None or agreeing.sum() < max(_FEWEST_CORNERS, _AGREEING_SHARE * len(corners)):
            return False
        if np.ptp(corners[matched][agreeing[:, 0] > 0], axis=0).max() < _LEAST_SPAN * max(grey.shape):
            return False
        self.to_frame = np.vstack([fitted, (0, 0, 1)]) @ to_key
        return True

    def is_stale(self, time: float) -> bool:
        return time >= self._key_time + _KEYFRAME_SECONDS

    def remember(self, grey: Array, still: Array, time: float) -> None:
        """Take the latest picture as the keyframe. `still` masks what has lain still, in the first picture's pixels."""
        mask = cv2.warpAffine(still, self.to_frame[:2], grey.shape[::-1], flags=cv2.INTER_NEAREST)
        corners = cv2.goodFeaturesToTrack(grey, _MOST_CORNERS, 0.01, 11, mask=mask)
        found = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        self._key, self._key_time = (grey, found, self.to_frame), time
