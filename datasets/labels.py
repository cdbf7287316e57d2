"""The label format: a folder of pictures, and a `labels.json` that lists the cards in each."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from blitzcam.game.cards import COLOURS, TOP_NUMBER, Colour, Side
from blitzcam.game.doubts import Point
from blitzcam.game.errors import BlitzcamError

FILE_NAME = "labels.json"


class LabelError(BlitzcamError):
    """A folder of labelled pictures can't be used."""


@dataclass(frozen=True)
class Label:
    at: Point
    side: Side
    colour: Colour | None = None
    number: int | None = None
    deck: str | None = None
    dutch: bool = False
    required: bool = True
    corners: tuple[Point, ...] | None = None


def write_labels(folder: Path, labels: Mapping[str, Sequence[Label]]) -> None:
    defaults = {field.name: field.default for field in fields(Label)}
    entries = {
        name: [{key: value for key, value in asdict(label).items() if value != defaults[key]} for label in cards]
        for name, cards in labels.items()
    }
    (folder / FILE_NAME).write_text(json.dumps(entries), encoding="utf-8")


def read_labels(folder: Path) -> dict[str, list[Label]]:
    file = folder / FILE_NAME
    try:
        entries = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise LabelError(f"{file}: {error}") from error
    if not isinstance(entries, dict) or not all(isinstance(cards, list) for cards in entries.values()):
        raise LabelError(f"{file}: expected an object with a list of cards for each picture")
    labels: dict[str, list[Label]] = {}
    for name, cards in entries.items():
        if not (folder / name).is_file():
            raise LabelError(f"{file}: it names {name}, which isn't in the folder")
        labels[name] = []
        for number, card in enumerate(cards, 1):
            try:
                labels[name].append(_label(card))
            except (TypeError, ValueError, AttributeError, OverflowError) as error:
                raise LabelError(f"{file}: card {number} of {name}: {error}") from error
    return labels


def _label(card: dict[str, Any]) -> Label:
    side: Side = card.get("side") or ("back" if "deck" in card else "face")
    allowed: dict[str, Sequence[object]] = {
        "side": ("face", "back"),
        "colour": COLOURS,
        "number": range(1, TOP_NUMBER + 1),
        "dutch": (True, False),
        "required": (True, False),
    }
    for key, values in allowed.items():
        if card.get(key) is not None and card[key] not in values:
            raise ValueError(f"{key} can't be {card[key]!r}")
    corners = tuple(map(_point, card.get("corners") or ())) or None
    if corners and len(corners) != 4:
        raise ValueError("corners must be four points")
    return Label(
        _point(card.get("at")),
        side,
        card.get("colour"),
        card.get("number"),
        card.get("deck"),
        dutch=bool(card.get("dutch")),
        required=card.get("required") is not False,
        corners=corners,
    )


def _point(pair: Any) -> Point:
    if (
        not isinstance(pair, list)
        or len(pair) != 2
        or not all(isinstance(n, int | float) and abs(n) < 1e9 for n in pair)
    ):
        raise ValueError(f"a point must be [x, y], not {pair!r}")
    return round(pair[0]), round(pair[1])
