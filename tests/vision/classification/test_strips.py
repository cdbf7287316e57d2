"""A stack that is slid out face down."""

from dataclasses import replace

import numpy as np
import pytest

import blitzcam
from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.designs import TRAINING_DESIGNS, Design, invent
from blitzcam.datasets.art.library import open_library
from blitzcam.datasets.evaluation.service.stacks import staged
from blitzcam.datasets.scenes import layouts
from blitzcam.datasets.scenes.layouts import Placed
from blitzcam.datasets.scenes.play import PlayingCard
from blitzcam.datasets.scenes.trials import trial
from blitzcam.vision import pipeline
from blitzcam.vision.detection.edges import load_edge_finder
from blitzcam.vision.geometry.plane import fit_plane
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import card_length
from blitzcam.vision.io.picture import open_picture
from blitzcam.vision.tracking.spreads import stacks_in


def ribbon(made, count, showing=(0.24, 0.34), deck="red-carriage", **options):
    return layouts.ribbons(made.rng, [[PlayingCard(deck, "red", 1)] * count], showing, face_up=False, **options)


def shoot(made, layout):
    return made.shoot(layout, (1920, 1080), 20, 0.5)


@pytest.mark.parametrize("seed", range(3))
def test_a_face_down_ribbon_is_counted(studio, seed):
    made = studio(seed=seed)
    assert blitzcam.read(shoot(made, ribbon(made, 14)).picture).backs == {"red-carriage": 14}


@pytest.mark.parametrize("seed", range(3))
def test_a_ribbon_whose_strips_show_only_paper_is_counted(studio, seed):
    made = studio(["orange-hat"], seed=seed)
    table = blitzcam.read(shoot(made, ribbon(made, 8, (0.2, 0.25), "orange-hat")).picture)
    assert len(table.cards) == 8
    assert table.backs == {"orange-hat": 8} or table.needs_review


@pytest.mark.parametrize("deck", ["yellow-pail", "purple-churn"])
def test_a_sideways_ribbon_that_fills_the_picture_is_counted(studio, deck):
    made = studio([deck])
    layout = ribbon(made, 14, (0.45, 0.6), deck, lengthwise=False)
    assert blitzcam.read(made.shoot(layout, (1920, 1080), 10).picture).backs == {deck: 14}


def test_a_bent_ribbon_is_followed_from_its_top_card_to_its_far_end(studio):
    made = studio()
    straight = ribbon(made, 25)
    bent = [replace(p, xy=p.xy + (0, 0.03 * p.xy[0] ** 2), radians=p.radians + 0.06 * p.xy[0]) for p in straight]
    shot = made.shoot(bent, (1920, 1080), 20, 0.8)
    quads = np.array([label.corners for label in shot.labels], float)
    path = quads[-1] + (quads[-1, 3] - quads[-1, 0]) * np.linspace(-0.3, 0.3, 5)[:, None, None]
    strips = load_edge_finder().strips(Pyramid(open_picture(shot.picture)), fit_plane(quads[-1:]), path)
    outlines = np.array([each.outline for each in strips if each.chance > 0.5])
    assert len(outlines) == 25
    edges, ends = outlines[:, :2].mean(axis=1), quads.reshape(-1, 2, 2, 2).mean(axis=2)
    gaps = np.linalg.norm(ends[:, :, None] - edges, axis=3).min(axis=(1, 2))
    assert (gaps / card_length(quads)).max() < 0.06


@pytest.mark.parametrize("seed", range(6))
def test_two_edges_that_nearly_meet_are_two_cards_or_a_question(studio, seed):
    made, card = studio(seed=seed), PlayingCard("green-pump", "red", 1)
    places = np.cumsum([0, 0.5, 0.14, 0.55, 0.45, 0.15, 0.5])
    row = [Placed(card, False, np.array([x, made.rng.normal(0, 0.02)]), made.rng.normal(0, 0.02)) for x in places]
    table = blitzcam.read(made.shoot(row, (1280, 720), 15, 0.4).picture)
    assert len(table.cards) == 7 or "maybe-missed" in {each.code for each in table.warnings}


def test_a_ribbon_that_runs_out_of_the_picture_is_asked_about(studio):
    made = studio()
    shot = shoot(made, ribbon(made, 14))
    (x, _), (top_x, _) = shot.labels[3].at, shot.labels[-1].at
    assert blitzcam.read(np.ascontiguousarray(shot.picture[:, x:] if top_x > x else shot.picture[:, :x])).needs_review


def test_a_face_on_top_is_no_back(studio):
    made = studio()
    *backs, top = ribbon(made, 9)
    table = blitzcam.read(shoot(made, [*backs, replace(top, face_up=True)]).picture)
    assert [card.side for card in table.cards].count("back") == 8


def test_a_ribbon_of_an_untaught_deck_is_counted_for_nobody(studio):
    made = studio(backs=[Back("new", -1, np.array([40.0, 40, 210]), invent(TRAINING_DESIGNS + 2))])
    table = blitzcam.read(shoot(made, ribbon(made, 10, deck="new")).picture)
    assert (table.backs, table.needs_review) == ({"unknown": 10}, True)


@pytest.mark.parametrize(("kind", "seed"), [("ribbon-down", 10048), ("ribbon-taught", 10009)])
def test_a_strip_that_the_other_nets_miss_with_no_doubt_is_counted(shared, kind, seed):
    shots = trial(kind, seed, open_library(shared, None, held_out=True))
    if "teach-new" in shots:
        blitzcam.teach("new", shots["teach-new"].picture)
    assert len(blitzcam.read(shots["ribbon"].picture).cards) == len(shots["ribbon"].labels)


@pytest.mark.parametrize("seed", range(2))
def test_the_lines_of_a_design_of_blocks_are_no_edges(studio, seed):
    blocks = np.kron(np.random.default_rng(seed).integers(30, 256, (6, 4)), np.ones((48, 50))).astype(np.uint8)
    made = studio(backs=[Back("new", -1, np.array([150.0, 40, 60]), Design(blocks, 0 * blocks))], seed=seed)
    new, stock = (PlayingCard(deck, "red", 1) for deck in ("new", "green-pump"))
    blitzcam.teach("new", made.shoot(layouts.scatter(made.rng, [new], 1), (800, 600), 10, 0.5).picture)
    row = layouts.rows(made.rng, [[new, stock, new, new, stock, new, stock]], 0.45, most_showing=0.55)
    assert blitzcam.read(made.shoot(row, (960, 540), 20).picture).backs == {"new": 4, "green-pump": 3}


def test_two_backs_of_one_lattice_with_no_shadow_between_them_are_two(studio):
    y, x = np.indices((288, 200))
    lattice = np.uint8(255 - 110 * (((x + y) % 12 < 3) | ((x - y) % 12 < 3)))
    back = Back("new", -1, np.array([150.0, 40, 60]), Design(lattice, 0 * lattice))
    made = studio(backs=[back], seed=6, flat_light=True)
    new, stock = (PlayingCard(deck, "red", 1) for deck in ("new", "green-pump"))
    blitzcam.teach("new", made.shoot(layouts.scatter(made.rng, [new], 1), (800, 600), 10, 0.5).picture)
    row = layouts.rows(made.rng, [[stock, new, new, stock, new, new, stock]], 0.45, most_showing=0.55)
    assert blitzcam.read(made.shoot(row, (960, 540), 20).picture).backs == {"new": 4, "green-pump": 3}


def test_a_ribbon_whose_lattice_hides_its_edges_is_asked_about(shared):
    shots = trial("ribbon-taught", 11015, open_library(shared, None, held_out=True))
    blitzcam.teach("new", shots["teach-new"].picture)
    assert blitzcam.read(shots["ribbon"].picture).needs_review


@pytest.mark.parametrize("place", [1, 2], ids=["its edges pass for backs'", "its top passes for a turned 10"])
def test_a_stack_of_faces_whose_top_card_is_turned_over_is_one_players(place):
    made = staged("face-up", 16001)
    table = pipeline.read_table(open_picture(made.pictures[place]), list(made.centre))
    assert [(each.deck, each.cards) for each in stacks_in(table, 8)] == [list(made.centre.items())[place]]
