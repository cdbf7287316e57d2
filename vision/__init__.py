"""From a picture to cards and piles. Internal."""

import os

# With them, Windows takes minutes to open some webcams. OpenCV must not have been imported yet.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
