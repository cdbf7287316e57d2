import ast
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from blitzcam.datasets import physical
from blitzcam.datasets.labels import Label
from blitzcam.datasets.physical.table import TracedTable, piled, slid_out

BACK = Label((0, 0), "back", deck="any")


def test_a_card_rests_above_the_one_that_it_covers():
    table = TracedTable(np.random.default_rng(0))
    table.drop(BACK, np.zeros(2), 0)
    table.drop(BACK, np.array([28.5, 0]), 0)
    overlap = np.column_stack([np.linspace(0.05, 0.95, 9), np.linspace(-0.9, 0.9, 9)])
    gaps = table.cards[1].points(overlap - (1, 0)) - table.cards[0].points(overlap)
    assert np.allclose(gaps[:, :2], 0)
    assert 0.2 < gaps[:, 2].min() < 1


def test_only_cards_that_show_are_required():
    rng = np.random.default_rng(0)
    pile, row = piled(rng, [[BACK] * 3]), slid_out(rng, [[BACK] * 3], 0.5)
    assert [pile.in_view(index)[1] for index in range(3)] == [False, False, True]
    assert [row.in_view(index)[1] for index in range(3)] == [True, True, True]


def test_it_imports_none_of_the_training_scenes_drawing():
    imported = {
        node.module
        for file in Path(physical.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
    }
    # The library only says which fonts are held out.
    assert {name for name in imported if ".art" in name or ".scenes" in name} == {"blitzcam.datasets.art.library"}


def test_a_label_outlines_its_card_in_the_picture():
    pytest.importorskip("mitsuba", reason="the physical renderer needs mitsuba")
    from blitzcam.datasets.physical.photograph import TracedRoom

    rng = np.random.default_rng(0)
    room = TracedRoom(rng, lambda _: Image.new("RGB", (4, 4), "#00ff00"))
    picture, (label,) = room.photograph(piled(rng, [[BACK]]), (160, 120), 40)
    red, green, _ = np.asarray(picture, int).transpose(2, 0, 1)
    card = np.argwhere(green > red + 40)[:, ::-1]
    assert np.allclose([card.min(0), card.max(0)], [np.min(label.corners, 0), np.max(label.corners, 0)], atol=3)
