"""The label format: a folder of pictures, and a `labels.json` that lists the cards in each."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, StrictBool, TypeAdapter, ValidationError

from blitzcam.game.cards import TOP_NUMBER, Colour, Side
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


_Pixel = Annotated[float, Field(strict=True, gt=-1e9, lt=1e9), AfterValidator(round)]
_Point = tuple[_Pixel, _Pixel]


class _Entry(BaseModel):
    """A card as the file has it, where null is as good as leaving a field out."""

    at: _Point
    side: Side | None = None
    colour: Colour | None = None
    number: Annotated[int, Field(ge=1, le=TOP_NUMBER)] | None = None
    deck: str | None = None
    dutch: StrictBool | None = None
    required: StrictBool | None = None
    corners: tuple[_Point, _Point, _Point, _Point] | None = None

    def label(self) -> Label:
        given = {name: value for name, value in self if value is not None}
        given.setdefault("side", "back" if "deck" in self.model_fields_set else "face")
        return Label(**given)


_ENTRIES = TypeAdapter(dict[str, list[_Entry]])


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
        entries = _ENTRIES.validate_python(json.loads(file.read_bytes()))
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"[{part!r}]" for part in fault["loc"]) or "the file"
        raise LabelError(f"{file}: {where} can't be {repr(fault['input'])[:60]}. {fault['msg']}.") from error
    except (OSError, ValueError) as error:
        raise LabelError(f"{file}: {error}") from error
    if missing := [name for name in entries if not (folder / name).is_file()]:
        raise LabelError(f"{file}: it names {missing[0]}, which isn't in the folder")
    return {name: [card.label() for card in cards] for name, cards in entries.items()}
