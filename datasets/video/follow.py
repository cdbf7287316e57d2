"""Whole rounds, from the deal to the sorting, as the simulation plays them."""

from collections.abc import Mapping
from dataclasses import replace
from math import atan2, degrees
from typing import Any

import numpy as np

from blitzcam.datasets.video.labels import FollowLabels, PileLabel, PlayLabel, WholeRound
from blitzcam.datasets.video.simulation.evenings import evening
from blitzcam.datasets.video.simulation.script import Millimetres, Person, Script, TrueRound
from blitzcam.datasets.video.stage import CARD_REACH_MM, FilmStudio, Stage

FOUR_SEATS = {"bottom": 0.0, "left": 90.0, "top": 180.0, "right": 270.0}

_MOST_CARD_PX = 200
_BLITZ_PILE = -2
"""Its index in a seat's row."""


def stage_follow(studio: FilmStudio, *, nudged: bool = False, **choices: Any) -> tuple[Stage, FollowLabels]:
    """`choices` are those of `simulation.evening`."""
    if studio.setting.ligretto:
        choices = {"game": "ligretto", **choices}
    script = evening(studio.seed, **choices)
    studio = replace(studio, setting=replace(studio.setting, ligretto=script.game == "ligretto"))
    (left, top), (right, bottom) = np.add(script.in_view, [[CARD_REACH_MM], [-CARD_REACH_MM]])
    camera = studio.mount(np.array([[left, top], [right, top], [right, bottom], [left, bottom]]), _MOST_CARD_PX)
    stage = Stage(studio, script, camera, nudged=nudged)
    return stage, FollowLabels(
        stage.conditions(np.array([pile.at for true in script.rounds for pile in true.piles])),
        script.game,
        {seat.name: _degrees(stage, seat) for seat in script.seats},
        {seat.name: seat.blitz_pile for seat in script.seats},
        tuple(seat.name for seat in script.seats if not seat.holds_blitz and _shows(stage, seat.row[_BLITZ_PILE])),
        tuple(_round(stage, script, true) for true in script.rounds),
        choices,
        "watch" if choices.get("view") == "centre" else "follow",
    )


def stage_watch(
    studio: FilmStudio,
    *,
    seats: Mapping[str, float] = FOUR_SEATS,
    own_piles: bool | None = None,
    nudged: bool | None = None,
    cleared: bool | None = None,
    **choices: Any,
) -> tuple[Stage, FollowLabels]:
    """The play alone. `cleared` is about the last round."""
    own_piles, nudged, cleared = (
        studio.rng.random() < chance if chosen is None else chosen
        for chosen, chance in ((own_piles, 0.5), (nudged, 1 / 3), (cleared, 0.5))
    )
    usual = {"game": "ligretto" if studio.setting.ligretto else "dutch-blitz", "dealt": False, "sorted_in_view": False}
    shown = {"view": "table" if own_piles else "centre", "until": "sorted" if cleared else "blitz"}
    stage, labels = stage_follow(studio, nudged=nudged, seats=dict(seats), **usual | shown | choices)
    return stage, replace(labels, kind="watch")


def _round(stage: Stage, script: Script, true: TrueRound) -> WholeRound:
    names = [seat.name for seat in script.seats]
    blitz_at, gathered_at, sorted_at = (
        None if time is None else stage.shown(time) for time in (true.blitz_at, true.gathered_at, true.sorted_at)
    )
    return WholeRound(
        tuple(
            PlayLabel(
                stage.shown(p.time), p.card.colour, p.card.number, p.pile, names[p.seat], stage.pixel(p.card, p.time)
            )
            for p in true.plays
        ),
        tuple(PileLabel(pile.colour, pile.height, stage.pixel_at(pile.at, true.plays[-1].time)) for pile in true.piles),
        dict(zip(names, true.centre, strict=True)),
        dict(zip(names, true.blitz_left, strict=True)),
        stage.shown(true.began_at),
        blitz_at,
        gathered_at,
        sorted_at,
        stage.shown(true.ended_at),
    )


def _shows(stage: Stage, xy: Millimetres) -> bool:
    corners = np.array([stage.pixel_at((xy[0] + x, xy[1] + y)) for x in (-40, 40) for y in (-40, 40)])
    return bool(((corners > 0) & (corners < stage.mount.size_wh)).all())


def _degrees(stage: Stage, seat: Person) -> float:
    x, y = np.mean([np.divide(stage.pixel_at(xy), stage.mount.size_wh) - 0.5 for xy in seat.row], axis=0)
    return round(degrees(atan2(-x, y)) % 360, 1)
