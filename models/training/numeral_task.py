"""Examples and loss for the numeral net."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from blitzcam.game.cards import TOP_NUMBER
from blitzcam.models.training.augment import Dice, as_pixels, spoil
from blitzcam.models.training.maps import homographies, reordered
from blitzcam.models.training.nets import NumeralNet
from blitzcam.models.training.scene_cache import FACES_FOLDER, INKED_BIT, read_scene_cache
from blitzcam.models.training.task import BATCH_SCALE, SheetTask
from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import CARD_IN_END_CROP, END_CROP_WH, numeral_point
from blitzcam.vision.geometry.quads import card_length, half_turn

_UNTAUGHT = -1
_NO_NUMERAL = 2 * TOP_NUMBER
_NUMERAL_CELLS = np.s_[:, 4:14, 8:16]
"""Where a numeral lies in an end crop, at half its size."""
_MIRRORED_SHARE = 0.3
"""Of the examples: a laptop's camera may mirror its picture."""
_LIGHT_SHARE = 0.33
"""Of the examples. Printed numerals are lighter than most fonts, and a 5 without its hairline stem looks like a 3."""
_SLID_SHARE = 0.2
"""Of the draws: those cut further along the card, as a sweep along a ribbon cuts them."""
_NEAR_LENGTHS = 0.1
"""A numeral that is further than this from its place in a crop isn't read."""
_MOST_EDITIONS = 1000
"""Of lone faces, in the atlas at once."""


class NumeralTask(SheetTask):
    batch_size = 128 * BATCH_SCALE
    example_shape = (*END_CROP_WH[::-1], 3)

    def __init__(self, webcam_share: float = 0) -> None:
        """`webcam_share` of the examples are seen as in a poor film."""
        super().__init__(NumeralNet())
        self._webcam_share = webcam_share

    def prepare(self, rng: Generator, cache: Path) -> None:
        atlas, lone = self.atlas, read_scene_cache(cache / FACES_FOLDER, rng)[:_MOST_EDITIONS]
        atlas.fill(lone + [sheet for sheet in read_scene_cache(cache, rng) if sheet.cards["face"].any()])
        legible = atlas.cards["face"] & (atlas.cards["shown"] > 0.17) & (atlas.cards["number"] > 0)
        self._lone, self._faces = (np.flatnonzero(legible & ((atlas.sheet_of < len(lone)) == each)) for each in (1, 0))

    def draw(self, rng: Generator) -> list[Array]:
        """With each example's label if its numeral shows, and if it is covered."""
        atlas, count = self.atlas, self.batch_size
        lone = rng.random(count) < _LIGHT_SHARE
        drawn = np.where(lone, rng.choice(self._lone, count), rng.choice(self._faces, count))
        cards, mirrored = atlas.cards[drawn], rng.random(count) < _MIRRORED_SHARE
        slid = ~lone & (rng.random(count) < _SLID_SHARE)
        # An outline that is a quarter turn out shows an ornament here.
        crosswise = ~lone & ~slid & (rng.random(count) < 0.03)
        quads = reordered(cards["quad"], turned=2 * rng.integers(2, size=count) + crosswise, mirrored=mirrored)
        quads += (quads[:, 3:] - quads[:, :1]) * (rng.uniform(-0.2, 0.5, count) * slid)[:, None, None]
        # A numeral that belongs to the covering card is the mask's business, so it mustn't be taught as none.
        none, checked = np.zeros(count, bool), np.flatnonzero(slid | crosswise | (rng.random(count) < 0.15))
        none[checked] = ~self._numerals_near(drawn[checked], quads[checked], own_too=slid[checked])
        if_covered = np.where(none, _NO_NUMERAL, _UNTAUGHT)
        if_shown = np.where(slid | crosswise, if_covered, cards["number"] - 1 + TOP_NUMBER * mirrored)
        lengths = card_length(quads)
        errors = rng.normal(0, 0.014, (count, 4, 2)) + rng.normal(0, 0.014, (count, 1, 2))
        to_sheet = homographies(
            CARD_IN_END_CROP, quads + errors * (lengths * rng.uniform(0.2, 1.4, count))[:, None, None]
        )
        return [atlas.frames[atlas.sheet_of[drawn]], to_sheet, lengths > 80, atlas.mark_of[drawn], if_shown, if_covered]

    def finish(self, *drawn: Tensor) -> list[Tensor]:
        frames, to_sheet, is_fine, mark, if_shown, if_covered = drawn
        planes = self.atlas.cut(frames, to_sheet, END_CROP_WH, torch.zeros_like(is_fine))
        dice = Dice(planes)
        coarseness = 2.2 ** (dice.uniform(0, 1) * dice.chance(0.7) * is_fine[:, None, None, None])
        # A steep view loses detail along one direction only.
        across, steep = dice.chance(0.5), dice.uniform(1.5, 2.8) * (dice.chance(0.25) & (coarseness < 1.5))
        planes = spoil(planes, coarseness.maximum(steep * torch.cat([across, ~across], 1)), self._webcam_share)
        under = self.atlas.marks(frames, to_sheet, END_CROP_WH)[_NUMERAL_CELLS] % INKED_BIT
        shown = (under == mark[:, None, None]).float().mean((1, 2))
        return [as_pixels(planes), torch.where(shown > 0.62, if_shown, torch.where(shown < 0.3, if_covered, _UNTAUGHT))]

    def losses(self, outputs: tuple[Tensor, ...], targets: list[Tensor]) -> dict[str, Tensor]:
        return {"numeral": F.cross_entropy(outputs[0], targets[0], ignore_index=_UNTAUGHT, label_smoothing=0.005)}

    def _numerals_near(self, drawn: Array, quads: Array, own_too: Array) -> Array:
        """Whether any face of each card's sheet has a numeral where its quad would."""
        rows, places = self.atlas.cards_on(self.atlas.sheet_of[drawn])
        others = self.atlas.cards["quad"][places]
        gaps = np.linalg.norm(numeral_point(np.stack([others, half_turn(others)])) - numeral_point(quads)[rows], axis=2)
        counted = self.atlas.cards["face"][places] & ((places != drawn[rows]) | own_too[rows])
        near = counted & (gaps.min(axis=0) < _NEAR_LENGTHS * card_length(quads)[rows])
        return np.bincount(rows, near, len(drawn)) > 0
