import numpy as np
import pytest

from blitzcam.datasets.art.backs import stock_back
from blitzcam.datasets.art.library import Library
from blitzcam.datasets.scenes.render import Setting
from blitzcam.datasets.scenes.trials import Studio
from blitzcam.game.cards import PACKS


@pytest.fixture(scope="session")
def studio():
    """Makes a seeded studio that photographs the project's own drawings."""

    def make(decks=PACKS["original"], *, backs=(), surface="light wood", light="even", seed=0, **setting):
        rng = np.random.default_rng([99, seed])
        printed = [stock_back(rng, Library(), deck) for deck in decks] + list(backs)
        return Studio(rng, Library(), printed, Setting(surface, light, **setting))

    return make
