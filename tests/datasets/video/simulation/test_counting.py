import json

from blitzcam.datasets.video.simulation import counting, noisy_events, sorting
from blitzcam.datasets.video.simulation.noise import true_piles
from blitzcam.vision.rounds.stacks import KINDS


def test_the_counted_rates_tell_stacks_from_heaps_and_cards_from_false_reports(tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "FILE", tmp_path / "sorting.json")
    scripts = {seed: sorting(seed, sorters=1, piles_first=False, habits=["table-pack"]) for seed in range(3)}
    counting.write_rates([(each, noisy_events(each, s), true_piles(each, s)) for s, each in scripts.items()], ())
    rates = json.loads(counting.FILE.read_text())
    mixed = dict(zip(KINDS, rates["sites"]["shows another deck"], strict=True))
    assert mixed["stack"] < 0.1 < mixed["heap"]
    assert rates["false change"][-1] < 0.1 < 0.8 < rates["change"][-1]


def test_a_stack_that_was_begun_before_the_camera_started_counts_as_a_stack(tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "FILE", tmp_path / "sorting.json")
    scripts = {seed: sorting(seed, sorters=1, piles_first=False, habits=["late"]) for seed in range(3)}
    counting.write_rates([(each, noisy_events(each, s), true_piles(each, s)) for s, each in scripts.items()], ())
    rates = json.loads(counting.FILE.read_text())
    assert rates["sites"]["was there at first"][KINDS.index("stack")] > 0.4
