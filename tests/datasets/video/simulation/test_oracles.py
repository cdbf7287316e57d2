from collections import Counter
from dataclasses import replace

import pytest

from blitzcam.datasets.video.simulation import evening, noisy_events, sorting
from blitzcam.datasets.video.simulation.grading import follow_events, grade_all, setup_for
from blitzcam.datasets.video.simulation.oracles import ORACLES
from blitzcam.datasets.video.simulation.readings import Noise
from blitzcam.vision.tracking.events import Landed, Lifted, Reached, Showed

SPOILED = {
    "faces": {"misread": 0.6},
    "landings": {"missed_landing": 1, "false_landing": 1},
}


@pytest.fixture(scope="module")
def script():
    return evening(5, players=3, tidy=True, stalled=False, stuck=False, sorters=1, until="sorted")


def events(script, *oracles):
    return [event for _, frame in noisy_events(script, oracles=oracles) for event in frame]


@pytest.mark.parametrize("name", SPOILED)
def test_an_oracle_wins_back_the_round_that_its_kind_of_fault_loses_and_the_others_do_not(name):
    script = sorting(4, players=3, cards=20, sorters=1, piles_first=False, cleared=False, habits=())

    def is_exact(oracles):
        frames = noisy_events(script, noise=replace(Noise.none(), **SPOILED[name]), oracles=oracles)
        return bool(grade_all(script, follow_events(setup_for(script, "count"), frames))["exact"])

    assert (is_exact([name]), is_exact(ORACLES.keys() - {name})) == (True, False)


def test_true_places_are_as_many_as_a_faultless_tracker_finds():
    script = sorting(4, players=3, cards=20, sorters=1, piles_first=False, cleared=False, habits=())
    spoiled = replace(Noise.none(), lost_place=0.8, passing=0.5, phantom=1)

    def places(noise, *oracles):
        frames = noisy_events(script, noise=noise, oracles=oracles)
        return len({event.place for _, frame in frames for event in frame if isinstance(event, Showed)})

    assert places(spoiled, "places") == places(Noise.none()) < places(spoiled)


def test_true_arms_point_where_faultless_ones_do(script):
    def directions(oracles):
        reports = (event for _, frame in noisy_events(script, 0, Noise.none(), oracles) for event in frame)
        return {(e.time, e.place): e.headings.index(max(e.headings)) for e in reports if isinstance(e, Reached)}

    true, seen = directions(["arms"]), directions([])
    assert len(true) > 0.8 * len(script.rounds[0].plays)
    assert all(abs((step - seen[key] + 12) % 24 - 12) <= 3 for key, step in true.items())


@pytest.mark.parametrize(("name", "kinds"), [("faces", Showed), ("landings", Landed | Lifted), ("arms", Reached)])
def test_an_oracle_leaves_the_other_events_as_they_were(script, name, kinds):
    before, after = events(script), events(script, name)
    assert before != after
    others = [Counter(repr(event) for event in each if not isinstance(event, kinds)) for each in (before, after)]
    assert others[0] == others[1]
