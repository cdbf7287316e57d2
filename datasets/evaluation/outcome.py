"""What a measure counted, with notes and pictures of its failures."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from blitzcam.datasets.evaluation.contact_sheet import tile
from blitzcam.datasets.evaluation.grading import Fault
from blitzcam.game.doubts import Doubt
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.picture import open_picture
from blitzcam.vision.table import Table


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    tiles: list[Array] = field(default_factory=list)
    predictions: dict[str, list[tuple[float, bool]]] = field(default_factory=lambda: defaultdict(list))
    """For the reliability plot, by its panel's title."""

    def record(self, source: str, *, right: bool, warnings: Iterable[Doubt], expect_flag: bool = False) -> None:
        codes = sorted({warning.code for warning in warnings if warning.needs_review})
        self.counts.update({"trials": 1, "not flagged": int(not codes)})
        self.counts["wrong and not flagged"] += not right and not codes
        if not expect_flag:
            self.counts.update({"exact": int(right), "right but flagged": int(right and bool(codes))})
        if not codes if expect_flag else codes or not right:
            self.notes.append(f"{source}: {'right' if right else 'WRONG'}, {', '.join(codes) or 'NOT FLAGGED'}")

    def show(self, source: str, photo: Path | Array, table: Table, faults: Sequence[Fault]) -> None:
        if faults:
            picture = open_picture(photo).at_least(2000)
            self.tiles += [tile(picture, table, fault, source) for fault in faults]
