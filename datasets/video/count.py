"""A simulated sorting before a close camera, with its landings as labels."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from blitzcam.datasets.art.pen import pick
from blitzcam.datasets.video.labels import CountLabels, Landing, Lift, PileLabel, Tidying
from blitzcam.datasets.video.simulation.evenings import PLAYERS, sorting
from blitzcam.datasets.video.simulation.script import Script
from blitzcam.datasets.video.stage import FilmStudio, Stage

_LOW_CAMERA_DEGREES = 40
"""From this tilt the camera stands on the table, so nobody sits right behind it."""
_BESIDE_THE_CAMERA_DEGREES = 55
_MOST_CARDS_EACH = 22
"""Unless the players are chosen, there are enough of them to play the cards that are asked for."""


def stage_count(
    studio: FilmStudio,
    *,
    players: int | None = None,
    dealers: int | None = None,
    nudged: bool | None = None,
    habits: Collection[str] | None = None,
    camera_side: Literal["own", "opposite"] | None = None,
    **choices: Any,
) -> tuple[Stage, CountLabels]:
    """`camera_side` is where the camera is for the first dealer. The rest is as in `simulation.sorting`."""
    rng = studio.rng
    if dealers is not None and not 1 <= dealers <= (choices.get("cards") or dealers):
        raise ValueError(f"There must be 1 or more dealers, with a card or more each, not {dealers}.")
    players = players or max(pick(rng, PLAYERS), dealers or 0, -(-(choices.get("cards") or 0) // _MOST_CARDS_EACH))
    degrees = _directions(rng, players, (studio.tilt_degrees or 0) >= _LOW_CAMERA_DEGREES, camera_side)
    choices |= {"degrees": degrees, "sorters": dealers, "habits": None if habits is None else list(habits)}
    script = sorting(studio.seed, **choices)
    [true] = script.rounds
    counted = np.array([*true.stacks, *(pile.at for pile in true.piles)])
    in_view = np.vstack([counted, [script.seats[0].holding]]) if rng.random() < 0.7 else counted
    camera = studio.mount(in_view, rng.uniform(85, 160))
    stage = Stage(studio, script, camera, nudged=rng.random() < 0.25 if nudged is None else nudged)
    collected = [move for move in script.moves if move.kind == "collect"]
    labels = CountLabels(
        stage.conditions(counted),
        tuple(PileLabel(pile.colour, pile.height, stage.pixel_at(pile.at)) for pile in true.piles),
        {seat.deck: cards for seat, cards in zip(script.seats, true.centre, strict=True) if cards},
        sum(true.centre),
        len({move.seat for move in script.moves if move.kind == "sort"}),
        (stage.shown(min(m.start for m in collected)), stage.shown(collected[-1].end)) if collected else None,
        choices,
    )
    return stage, _with_stacks(labels, stage, script)


def _directions(rng: Generator, players: int, low: bool, camera_side: str | None) -> list[float]:
    """Of each seat, clockwise from the camera's. The first is a dealer's."""
    free = _BESIDE_THE_CAMERA_DEGREES if low else 180 / players
    sides = {"own": free * low, "opposite": 180}
    first = sides[camera_side] if camera_side else pick(rng, [*sides.values(), *([180] if low else [90, 270])])
    others = np.linspace(free, 360 - free, players) + (0 if low else first - free)
    others = np.delete(others, np.abs(others - first).argmin())
    return [round(float(degrees + rng.uniform(-8, 8)) % 360, 1) for degrees in (first, *others)]


def _with_stacks(labels: CountLabels, stage: Stage, script: Script) -> CountLabels:
    landings, lifts, tidyings = list[Landing](), list[Lift](), list[Tidying]()
    stacks: dict[int, tuple[int, str]] = {}
    """By pile: the number that it had before any slide, and the deck that it is for."""
    piles = {card: pose.pile for card, pose in script.at_first}
    for move in script.moves:
        top, source, target = move.cards[-1], piles[move.cards[0]], move.poses[0].pile
        piles.update(dict.fromkeys(move.cards, target))
        if move.kind not in ("sort", "correct", "square", "slide"):
            continue
        slid = stacks.get(source) if move.kind == "slide" else None
        (stack, deck), time = stacks.setdefault(target, slid or (target, top.deck)), stage.shown(move.end)
        if move.kind in ("square", "slide"):
            tidyings.append(Tidying(time, stack, stage.pixel(top, move.end)))
            continue
        landings += [Landing(time, c.deck, stack, stage.pixel(c, move.end), c.deck != deck) for c in move.cards]
        if move.kind == "correct":
            lifts.append(Lift(stage.shown(move.start), stacks.get(source, (source, deck))[0]))
    return replace(labels, landings=tuple(landings), lifts=tuple(lifts), tidyings=tuple(tidyings))
