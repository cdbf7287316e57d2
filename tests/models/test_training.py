import shutil
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs torch")

from blitzcam.datasets.art.library import Library  # noqa: E402
from blitzcam.datasets.scenes.practice import practice_scene, ribbon_scene  # noqa: E402
from blitzcam.datasets.video.stack_clips import practice_film, stack_clips  # noqa: E402
from blitzcam.models.training.anchors import anchors  # noqa: E402
from blitzcam.models.training.arm_task import ArmTask  # noqa: E402
from blitzcam.models.training.bare_task import BareTask  # noqa: E402
from blitzcam.models.training.clip_cache import read_clips, write_clips  # noqa: E402
from blitzcam.models.training.detector_task import DetectorTask  # noqa: E402
from blitzcam.models.training.edge_task import EdgeTask  # noqa: E402
from blitzcam.models.training.hard_negatives import false_finds  # noqa: E402
from blitzcam.models.training.landing_task import FRAMES, LandingTask  # noqa: E402
from blitzcam.models.training.loop import train  # noqa: E402
from blitzcam.models.training.numeral_task import NumeralTask  # noqa: E402
from blitzcam.models.training.photos import photo_sheets  # noqa: E402
from blitzcam.models.training.refiner_task import RefinerTask  # noqa: E402
from blitzcam.models.training.scene_cache import INKED_BIT, read_scene_cache, sheet_of, write_shard  # noqa: E402
from blitzcam.vision.inference.runtime import SHIPPED, Net  # noqa: E402
from blitzcam.vision.tracking.patches import STATE_SIZE  # noqa: E402

SAMPLE = files("blitzcam") / "sample"
ONE_STEP = 1e-6


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "pool").mkdir()
    write_shard(folder / "pool" / "scenes", (sheet_of(practice_scene(seed, Library())) for seed in range(4)))
    write_shard(folder / "pool" / "photos", photo_sheets(SAMPLE))
    return folder


@pytest.mark.parametrize(
    ("name", "kind"), [("numerals", NumeralTask), ("reader", RefinerTask), ("finder", DetectorTask)]
)
def test_training_goes_on_where_it_stopped_and_exports_a_net_like_the_shipped_one(run, tmp_path, name, kind):
    shutil.copytree(run / "pool", tmp_path / "pool")
    train(name, kind(), tmp_path, ONE_STEP)
    step, spent, (before, *_) = torch.load(tmp_path / f"{name}.pt")
    train(name, kind(), tmp_path, spent + ONE_STEP)
    next_step, _, (after, *_) = torch.load(tmp_path / f"{name}.pt")
    assert (step, next_step) == (1, 2)
    first = next(key for key in before if key.startswith("net.") and key.endswith("weight"))
    assert 0 < (after[first] - before[first]).abs().max() < 0.01

    pixels = np.zeros((3, *kind.example_shape), np.uint8)
    new, shipped = (Net(folder / f"{name}.onnx")(pixels) for folder in (tmp_path, SHIPPED))
    assert {key: value.shape for key, value in new.items()} == {key: value.shape for key, value in shipped.items()}
    assert all(np.isfinite(value).all() for value in new.values())


@pytest.mark.parametrize(
    ("name", "kind"), [("numerals", NumeralTask), ("reader", RefinerTask), ("finder", DetectorTask)]
)
def test_a_net_started_from_the_shipped_one_answers_as_it_does(run, name, kind):
    task, rng, sheets = kind(), np.random.default_rng(0), read_scene_cache(run / "pool")
    task.prepare(rng, sheets, run)
    task.start_from(rng, sheets, SHIPPED / f"{name}.onnx")
    task.net.eval()
    pixels = task.batch(rng, sheets)[0]
    shipped = Net(SHIPPED / f"{name}.onnx")(pixels.numpy())
    with torch.no_grad():
        for output, answer in zip(task.net.outputs, task.net(pixels), strict=True):
            # An int8 net rounds each activation, which the restored one doesn't.
            assert np.abs(answer.numpy() - shipped[output]).mean() < 0.05 * shipped[output].std(), output


@pytest.mark.parametrize(("name", "kind"), [("landings", LandingTask), ("bare", BareTask)])
def test_a_video_net_trains_on_from_the_shipped_one_and_still_answers_as_it_does(tmp_path, name, kind):
    task = kind()
    train(name, task, tmp_path, ONE_STEP, SHIPPED)
    pixels = task.batch(np.random.default_rng(1), [])[0].numpy()
    state = {"state": np.zeros((1, len(pixels), STATE_SIZE), np.float32)} if name == "landings" else {}
    new, shipped = (Net(folder / f"{name}.onnx")(pixels, **state)["logits"] for folder in (tmp_path, SHIPPED))
    assert np.abs(new - shipped).mean() < 0.1 * shipped.std()


def test_the_landings_in_clips_of_a_film_are_where_the_shipped_net_sees_them(tmp_path):
    (tmp_path / "pool").mkdir()
    clips = list(stack_clips(practice_film(5000, Library()), FRAMES))
    write_clips(tmp_path / "pool" / "films", clips)
    assert np.array_equal(read_clips(tmp_path / "pool")[-1].patches, clips[-1].patches)
    task, rng = LandingTask(), np.random.default_rng(0)
    task.prepare(rng, [], tmp_path)
    pixels, windows, _, moving = map(np.stack, zip(*(task.example(rng, []) for _ in range(20)), strict=True))
    filmed = moving[:, 0, 0, 0] < 0
    assert 0 < filmed.sum() < len(filmed)
    state = np.zeros((1, filmed.sum(), STATE_SIZE), np.float32)
    reported = Net(SHIPPED / "landings.onnx")(pixels[filmed], state=state)["logits"][..., 0] > 0
    windows = windows[filmed][..., 0]
    assert (reported & (windows > 0)).sum() > 4 * (reported & (windows == 0)).sum() + 4


def test_the_edge_net_trains_on_from_the_shipped_one_which_finds_its_examples_edges(tmp_path):
    (folder := tmp_path / "pool" / "ribbons").mkdir(parents=True)
    write_shard(folder / "scenes", (sheet_of(ribbon_scene(seed, Library())) for seed in range(4)))
    train("edges", task := EdgeTask(), tmp_path, ONE_STEP, SHIPPED)
    pixels, targets = (each.numpy() for each in task.batch(np.random.default_rng(1), read_scene_cache(folder)))
    new, shipped = (Net(each / "edges.onnx")(pixels)["cells"][:, 0, 0] for each in (tmp_path, SHIPPED))
    assert np.abs(new - shipped).mean() < 0.1 * shipped.std()
    assert (shipped[targets[:, 0] == 1] > 0).mean() > 0.6
    assert (shipped[targets[:, 0] == 0] > 0).mean() < 0.02


def test_a_labelled_photo_keeps_each_card_in_view():
    _, backs, _ = photo_sheets(SAMPLE)
    assert len(backs.cards) == 46
    assert 0.55 < backs.cards["shown"].min() < 0.9


def test_a_backs_anchor_is_in_its_print_and_a_faces_in_its_middle():
    marks = np.zeros((40, 80), np.uint8)
    marks[5:35, 5:35], marks[5:35, 45:75] = 1, 2
    marks[8:16, 8:16] |= INKED_BIT
    points, shown, printed = anchors(marks, np.array([False, True]))
    assert np.allclose(points, [[14, 14], [59.5, 19.5]], atol=1)
    assert (shown.tolist(), printed.tolist()) == ([900, 900], [64, 0])


def test_the_shipped_arm_net_answers_its_tasks_examples():
    task = ArmTask()
    rings, chances = (column.numpy() for column in task.batch(np.random.default_rng(0), []))
    logits, landed = Net(SHIPPED / "arms.onnx")(rings)["logits"], chances[:, -1] < 0.01
    turns = (logits[landed, :-1].argmax(axis=1) - chances[landed, :-1].argmax(axis=1) + 24) % 48 - 24
    assert np.mean(np.abs(turns) <= 3) > 0.8


def test_a_run_with_no_nets_yet_still_finds_what_the_refiner_must_turn_down(tmp_path):
    """Cards that aren't marked stand in for a cloth that looks like some."""
    sheet, *_ = photo_sheets(SAMPLE)
    assert false_finds(np.random.default_rng(0), [replace(sheet, marks=sheet.marks * 0)] * 3, tmp_path)
