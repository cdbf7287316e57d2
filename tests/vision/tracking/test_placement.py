from types import SimpleNamespace

import numpy as np
import pytest

from blitzcam import Doubt
from blitzcam.vision import pipeline
from blitzcam.vision.geometry.quads import CARD_ASPECT, UNIT_QUAD
from blitzcam.vision.tracking.placement import placement_doubts


@pytest.mark.parametrize("fault", [None, "flicker", "low-frame-rate", "no-cards", "too-dark"])
def test_each_fault_of_a_set_up_is_named_alone(desk, fault):
    cards = [(desk.face("green", number), 130 * number, 240, 15 * number) for number in (1, 2, 3)]
    change = {"flicker": desk.bands, "too-dark": lambda picture, _: picture * 0.12}.get(fault)
    frames = list(desk.film(1, [] if fault == "no-cards" else cards, change))
    doubts = placement_doubts(
        pipeline.read_table(frames[-1].picture()), frames[:: 4 if fault == "low-frame-rate" else 1]
    )
    assert [doubt.code for doubt in doubts] == [fault] * bool(fault)


@pytest.mark.parametrize(
    ("card_px", "degrees", "warnings", "expected"),
    [
        (70, 30, [], []),
        (50, 30, ["cut-off"], ["small-cards"]),
        (70, 30, ["cut-off"], ["cut-off"]),
        (160, 56, [], ["low-view"]),
        (70, 56, [], ["small-cards", "low-view"]),
        (200, 70, [], ["steep-view"]),
    ],
)
def test_a_place_is_judged_for_the_way_that_it_suits(card_px, degrees, warnings, expected):
    corners = UNIT_QUAD * (card_px / CARD_ASPECT, card_px * np.cos(np.radians(degrees))) + 500
    doubts = [Doubt(code, "") for code in warnings]
    table = SimpleNamespace(size=(1920, 1080), cards=[SimpleNamespace(corners=corners)], warnings=doubts)
    advice = placement_doubts(table, [])
    assert {doubt.code: doubt.needs_review for doubt in advice} == {code: code != "low-view" for code in expected}
