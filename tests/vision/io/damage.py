"""Damages pictures or videos at random and opens each: `python damage.py pictures|videos COUNT FOLDER`.

It prints each outcome. Anything but a result or a one-line refusal ends it, and so does too much memory or time.
"""

import io
import os
import random
import resource
import signal
import sys
import threading
import time
from pathlib import Path

import av
import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageCms

from blitzcam import PhotoError, SourceError
from blitzcam.vision.io.picture import open_picture
from blitzcam.vision.io.sources import open_source

MOST_MEMORY_BYTES = 1500 << 20
MOST_CPU_S = 20
"""For one file. It is far above any real one, since it is there to catch a hang."""
HEADER_BYTES = 400
SCENE = cv2.resize(np.random.default_rng(0).integers(0, 255, (6, 8, 3), np.uint8), (96, 64))


def pictures(folder):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x0112] = 6
    tags = {"exif": exif.tobytes(), "icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()}
    for name, mode, options in [
        ("JPEG", "RGB", tags),
        ("JPEG", "RGB", {"progressive": True}),
        ("JPEG", "CMYK", {}),
        ("PNG", "RGBA", tags),
        ("PNG", "P", {"transparency": 0}),
        ("TIFF", "RGB", {"compression": "tiff_lzw"}),
        ("TIFF", "L", {}),
        *((name, "RGB", {}) for name in ("BMP", "GIF")),
        *((name, "RGB", tags) for name in ("WEBP", "AVIF", "HEIF")),
    ]:
        file = io.BytesIO()
        Image.fromarray(SCENE).convert(mode).save(file, name, **options)
        yield name.lower(), file.getvalue()


def videos(folder):
    codecs = {"mp4": "h264", "mov": "mjpeg", "avi": "mjpeg", "webm": "libvpx", "ts": "mpeg4", "flv": "h264"}
    for suffix, codec in {**codecs, "mjpeg": "mjpeg"}.items():
        path = folder / f"whole.{suffix}"
        with av.open(str(path), "w") as file:
            video = file.add_stream(codec, 25, width=96, height=64)
            video.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
            for shift in range(15):
                file.mux(video.encode(av.VideoFrame.from_ndarray(np.roll(SCENE, shift, axis=1), "bgr24")))
            file.mux(video.encode())
        yield suffix, path.read_bytes()


def damaged(whole, rng):
    data = bytearray(whole)
    for _ in range(rng.choice([1, 1, 2, 6])):
        # Sizes and indexes lie at either end.
        near = rng.randrange(min(len(data), HEADER_BYTES))
        at = rng.choice([near, near, len(data) - 1 - near, rng.randrange(len(data))])
        huge = rng.choice([b"\x3a\x98", b"\x7f\xff\xff\xff", b"\xff" * 4])
        new = rng.choice([rng.randbytes(1), huge, bytes(rng.choice([2, 4, 500])), rng.randbytes(50)])
        data[at : at + rng.choice([len(new)] * 8 + [0, len(data)])] = new
    return bytes(data)


def outcome(kind, path):
    try:
        if kind == "pictures":
            pixels = [open_picture(path).at_least(2000)]
        else:
            pixels = (frame.bgr for frame in open_source(path).frames())
        assert all(each.dtype == np.uint8 and each.shape[2:] == (3,) and each.size for each in pixels)
    except (PhotoError, SourceError) as refusal:
        (line,) = str(refusal).splitlines()
        return f"refused {line}"
    return f"read {path}"


def guard_memory():
    """By what is in use. A limit on addresses would count every thread's stack, and so depend on the cores."""
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    status = Path("/proc/self/status")
    while True:
        # On Linux the other figure starts at that of the parent process.
        peak = (
            status.read_text().split("VmHWM:")[1].split()[0]
            if status.exists()
            else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        )
        if int(peak) * unit_bytes > MOST_MEMORY_BYTES:
            print("Too much memory.", file=sys.stderr, flush=True)
            os._exit(1)
        time.sleep(0.02)


def main(kind, count, folder):
    threading.Thread(target=guard_memory, daemon=True).start()
    wholes = list({"pictures": pictures, "videos": videos}[kind](folder))
    for seed in range(count):
        suffix, whole = wholes[seed % len(wholes)]
        (path := folder / f"{seed}.{suffix}").write_bytes(damaged(whole, random.Random(seed)))
        signal.setitimer(signal.ITIMER_PROF, MOST_CPU_S)  # Unhandled, its signal ends the process.
        print(outcome(kind, path), flush=True)
        path.unlink()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
