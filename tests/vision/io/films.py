"""Tiny films, and ways to read a source."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from blitzcam import SourceError
from blitzcam.vision.io.sources import open_source

PATIENCE_S = 20


def picture(index, size=(96, 64)):
    """Its number is its grey, and its top left corner is white."""
    pixels = np.full((size[1], size[0], 3), 4 * (index % 60), np.uint8)
    pixels[:16, :16] = 255
    return pixels


def jpeg(index):
    return cv2.imencode(".jpg", picture(index))[1].tobytes()


def add_silence(file, sound, seconds):
    silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * seconds), np.float32), "fltp", "mono")
    silence.rate, silence.pts = 8000, 0
    file.mux([*sound.encode(silence), *sound.encode()])


def film(path, frames=40, fps=30, size=(96, 64), codec=None, sound_s=0, pixel_aspect=None, **options):
    codec = codec or ("mjpeg" if path.suffix == ".avi" else "mpeg4")
    with av.open(str(path), "w", options=options) as file:
        video = file.add_stream(codec, fps, width=size[0], height=size[1], time_base=Fraction(1, fps))
        video.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        if pixel_aspect:
            video.codec_context.sample_aspect_ratio = pixel_aspect
        if sound_s:
            add_silence(file, file.add_stream("aac", 8000, layout="mono"), sound_s)
        for index in range(frames):
            file.mux(video.encode(av.VideoFrame.from_ndarray(picture(index, size), "bgr24")))
        file.mux(video.encode())
    return path


def read(source):
    return list(open_source(source).frames())


def read_until_it_fails(source, cause):
    frames = []
    with pytest.raises(SourceError, match=cause):
        frames.extend(open_source(source).frames())
    return frames
