"""The file that `--draw` writes."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from blitzcam.cli.exits import WrongCallError
from blitzcam.game.words import listed

MOST_PHOTOS_DRAWN = 16

_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}


def check_drawing(out: Path | None, photos: Sequence[str | Path]) -> None:
    """Refuse before any photo is read."""
    if out is None:
        return
    if out.exists() and any(Path(photo).exists() and out.samefile(photo) for photo in photos):
        raise WrongCallError(f"--draw {out} would overwrite one of the photos. Choose another name.")
    if out.suffix.lower() not in _FORMATS or out.is_dir():
        raise WrongCallError(f"--draw needs the name of a file that ends in {listed(_FORMATS, 'or')}, not {out}.")
    if len(photos) > MOST_PHOTOS_DRAWN:
        raise WrongCallError(f"--draw fits at most {MOST_PHOTOS_DRAWN} photos in its picture, not {len(photos)}.")


def save_drawing(drawing: Image.Image, out: Path) -> None:
    encoded = io.BytesIO()
    drawing.save(encoded, _FORMATS[out.suffix.lower()], quality=90)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(encoded.getvalue())
