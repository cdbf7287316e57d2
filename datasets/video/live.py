"""Hands push the piles or a spread of backs into place, and leave."""

from collections import Counter
from collections.abc import Sequence
from math import atan2, degrees
from random import Random

import numpy as np

from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.play import PlayedRound, PlayingCard
from blitzcam.datasets.video.framing import Mount
from blitzcam.datasets.video.labels import LiveLabels, PileLabel
from blitzcam.datasets.video.simulation.evenings import unseen_round
from blitzcam.datasets.video.simulation.habits import habits_of
from blitzcam.datasets.video.simulation.script import Person, Pose, Script
from blitzcam.datasets.video.simulation.seating import choose_decks, drawn_up, seat_players
from blitzcam.datasets.video.simulation.table import Tabletop
from blitzcam.datasets.video.stage import FilmStudio, Stage
from blitzcam.vision.arrays import Array
from blitzcam.vision.tracking.events import CARD_WIDTH_MM

AFTERWARDS_S = 2.5

_SHOWING = 0.5
_LEAVING_S = 1.5
"""At most."""
_PUSH_MM = 30
_BEYOND_THE_PICTURE_MM = 130


def stage_live(
    studio: FilmStudio, *, cards: int | None = None, players: int = 4, backs: bool | None = None
) -> tuple[Stage, LiveLabels]:
    """`backs` chooses a spread of backs or the Dutch Piles."""
    rng, chance = studio.rng, Random(f"live {studio.seed}")
    spread = rng.random() < 0.5 if backs is None else backs
    seating = seat_players(chance, "dutch-blitz", choose_decks(chance, players))
    played = PlayedRound([pile.cards for pile in unseen_round(chance, seating, cards)[0].piles], {})
    if not spread:
        layout = layouts.dutch_piles(rng, played)
    elif rng.random() < 0.5:
        layout = layouts.rows(rng, played.piles, _SHOWING)
    else:
        layout = layouts.scatter(rng, played.centre, _SHOWING)
    layout = layouts.moved(layout, 0, -np.mean([placed.xy for placed in layout], axis=0))
    places = np.array([placed.xy for placed in layout]) * CARD_WIDTH_MM
    camera = studio.mount(places, rng.uniform(80, 135))
    sides = rng.permutation(4) * 90 + rng.uniform(-18, 18)
    seats = [_beyond(camera, places, seat, side) for seat, side in zip(seating.seats[:2], sides, strict=False)]
    table = _pushed_into_place(Tabletop(chance, seats, habits_of(0, (), tidy=True)), layout)
    moves, seconds = tuple(sorted(table.moves, key=lambda move: move.end)), table.done_at + _LEAVING_S + AFTERWARDS_S
    script = Script("dutch-blitz", tuple(seats), seating.in_view, tuple(table.at_first), moves, (), seconds)
    stage = Stage(studio, script, camera)
    frame = min(round(stage.shown(table.done_at + _LEAVING_S) * studio.fps), len(stage.moments) - 1)
    while frame and not _hands_show(stage, stage.moments[frame - 1]):
        frame -= 1
    stage.moments = stage.moments[: frame + round(AFTERWARDS_S * studio.fps) + 1]
    tops = [placed.card for placed in layout if placed.dutch]
    return stage, LiveLabels(
        stage.conditions(places, [seat.deck for seat in seating.seats]),
        "backs" if spread else "piles",
        frame / studio.fps,
        tuple(PileLabel(top.colour, top.number, stage.pixel(top, table.done_at)) for top in tops),
        dict(Counter(card.deck for card in played.centre)) if spread else {},
        len(played.centre),
    )


def _beyond(camera: Mount, places: Array, seat: Person, side_degrees: float) -> Person:
    """With both hands just outside the picture, at so many degrees round it, and clear of the (n, 2) places."""
    edge = camera.edge_at(side_degrees)
    distance = float(np.linalg.norm(edge))
    reach = max(distance, (places @ edge / distance).max() + CARD_WIDTH_MM) + _BEYOND_THE_PICTURE_MM
    return drawn_up(seat, degrees(atan2(-edge[0], edge[1])), reach, busy=True)


def _pushed_into_place(table: Tabletop, layout: Sequence[Placed]) -> Tabletop:
    """The last of the layout are pushed, since a card that has moved lies on top of its neighbours."""
    rng, stacks = table.rng, list[list[Placed]]()
    for placed in layout:
        stacks += [[]] * (placed.level == 0)
        stacks[-1].append(placed)
    first_pushed = len(stacks) - rng.randint(2, 5)
    for index, stack in enumerate(stacks):
        pushed = index >= first_pushed
        pile = table.lay_exactly(_posed(stack, np.array([rng.gauss(0, _PUSH_MM) * pushed for _ in "xy"])))
        if pushed:
            table.wait_until(table.done_at)
            table.push(seat := rng.randrange(len(table.seats)), pile, _posed(stack, np.zeros(2))[0][1].at)
    if rng.random() < 0.35:
        table.rest_on(seat, pile, rng.uniform(0.8, 1.3))
    return table


def _posed(stack: Sequence[Placed], off_mm: Array) -> list[tuple[PlayingCard, Pose]]:
    spots = [(placed.xy * CARD_WIDTH_MM + off_mm).tolist() for placed in stack]
    return [(p.card, Pose((x, y), degrees(p.radians), p.face_up, 0)) for p, (x, y) in zip(stack, spots, strict=True)]


def _hands_show(stage: Stage, time: float) -> bool:
    """The fingertips are the last to leave."""
    tips = stage.mount.pixels(np.array([path.state(time)[:3] for path in stage.motion.hands.values()]))
    return bool(((tips > 0) & (tips < stage.mount.size_wh)).all(axis=1).any())
