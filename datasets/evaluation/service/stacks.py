"""Shows rendered stacks and spreads to the camera as the page uses it, and prints how many it counts exactly.

The cards lie still, and a plain shape stands in for the arms that pass between one table and the next.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.art.surfaces import SURFACES
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.light import LIGHTS
from blitzcam.datasets.scenes.play import PlayingCard, play_round
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.scenes.trials import Studio
from blitzcam.game.cards import STOCK_DECKS
from blitzcam.service.camera.film import Film
from blitzcam.service.camera.following import Following
from blitzcam.service.camera.journal import CameraSetting
from blitzcam.service.camera.scenes import CameraScene
from blitzcam.service.storage.database import Database
from blitzcam.service.storage.saved import Member
from blitzcam.vision.arrays import Array
from blitzcam.vision.io.frames import Frame

KINDS = ("together", "in-turn", "face-up", "spread")
RATE = 15
"""Frames a second."""
_ARM_S, _STILL_S = 0.8, 2.6
_SHOWING = {"together": (0.42, 0.62), "in-turn": (0.42, 0.62), "face-up": (0.24, 0.36), "spread": (0.5, 0.5)}
"""The least and the most share of each card that is in view."""
_TREMOR = 0.002
"""Of the picture's width, for a phone in a hand."""


@dataclass(frozen=True)
class Staged:
    pictures: list[Array]
    centre: dict[str, int]
    """By deck."""
    is_held: bool


def staged(kind: str, seed: int, size_wh: tuple[int, int] = (1920, 1080)) -> Staged:
    """Eight players' stacks before a laptop, or four players' piles and then their backs under a phone."""
    rng, library = np.random.default_rng([24, KINDS.index(kind), seed]), Library()
    decks = list(STOCK_DECKS[: 4 if kind == "spread" else 8])
    setting = Setting(pick(rng, list(SURFACES)), pick(rng, LIGHTS))
    studio = Studio(rng, library, [stock_back(rng, library, deck) for deck in decks], setting)
    played = play_round(rng, decks, int(rng.integers(8, 11)) * len(decks), most_piles=24)
    stacks = [[card for card in played.centre if card.deck == deck] for deck in decks]
    centre, tilt = dict(zip(decks, map(len, stacks), strict=True)), rng.uniform(35, 55)
    showing = _SHOWING[kind]
    if kind == "spread":
        tables = [layouts.dutch_piles(rng, played), studio.spread(played, showing[0])]
        return Staged([studio.shoot(each, size_wh, rng.uniform(0, 20)).picture for each in tables], centre, True)

    def slid(some: Sequence[Sequence[PlayingCard]]) -> list[layouts.Placed]:
        return layouts.ribbons(rng, some, showing, face_up=kind == "face-up", lengthwise=kind == "face-up")

    if kind == "together":
        apart = np.array([showing[1] * max(centre.values()) + 2.5, 0])
        whole = slid(stacks[:4]) + layouts.moved(slid(stacks[4:]), 0, apart)
        return Staged([studio.shoot(whole, size_wh, tilt, 0.9).picture], centre, False)
    tables = [slid([[stack[index] for index in rng.permutation(len(stack))]]) for stack in stacks]
    if kind == "face-up":
        # The top card is turned over, to say whose the stack is.
        tables = [[*each[:-1], layouts.Placed(each[-1].card, False, each[-1].xy, each[-1].radians)] for each in tables]
    pictures = [studio.shoot(each, size_wh, tilt, 0.12 + 0.035 * len(each)).picture for each in tables]
    return Staged(pictures, centre, False)


def pictures_of(made: Staged) -> Iterator[Array]:
    """At `RATE`."""
    rng = np.random.default_rng(0)
    height, width = made.pictures[0].shape[:2]
    grain = rng.integers(0, 5, (3, height, width, 3), np.uint8)
    for picture in made.pictures:
        for index in range(round((_ARM_S + _STILL_S) * RATE)):
            shown = cv2.add(picture, grain[index % 3])
            if (share := index / RATE / _ARM_S) < 1:
                tip = (width // 2, round(height * (0.3 + 0.9 * share)))
                cv2.line(shown, (width // 2 + height // 5, 2 * height), tip, (70, 90, 140), height // 4)
            if made.is_held:
                shift = _TREMOR * width * np.sin(index / RATE * np.array([4.1, 5.9]))
                matrix = np.column_stack([np.eye(2), shift])
                shown = cv2.warpAffine(shown, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
            yield shown


def _scene_after(made: Staged) -> CameraScene:
    members = tuple(Member(deck, deck, deck) for deck in made.centre)
    with TemporaryDirectory() as scratch, closing(Database(Path(scratch))) as database:
        first = CameraSetting(members=members, device=None, started=0, is_live=True)
        following = Following(database, "", Film(Path(scratch)), first)
        for index, picture in zip(count(), pictures_of(made)):
            following.see(Frame(picture, index / RATE))
        return following.scene()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m blitzcam.datasets.evaluation.service.stacks", description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=6000)
    options = parser.parse_args()
    print("| Set | Rounds exact | Stacks exact | Wrong, of those ticked |\n| --- | --- | --- | --- |")
    for kind in options.kinds:
        tally = Counter[str]()
        for seed in range(options.first_seed, options.first_seed + options.rounds):
            scene = _scene_after(made := staged(kind, seed))
            right = {deck for deck, cards in made.centre.items() if scene.counts[deck] == cards}
            ticked = set(scene.stacks.clear if scene.stacks else ())
            tally.update(rounds=len(right) == len(made.centre), right=len(right), stacks=len(made.centre))
            tally.update(ticked=len(ticked), wrong=len(ticked - right))
        shares = ("rounds", options.rounds), ("right", tally["stacks"]), ("wrong", tally["ticked"])
        print(f"| `{kind}` |", " | ".join(f"{tally[part]} of {whole}" for part, whole in shares), "|", flush=True)


if __name__ == "__main__":
    main()
