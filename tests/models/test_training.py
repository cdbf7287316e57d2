import shutil
import sys
from dataclasses import replace
from importlib.resources import files
from itertools import islice

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs torch")

from blitzcam.datasets.art.library import Library  # noqa: E402
from blitzcam.datasets.scenes.light import compress  # noqa: E402
from blitzcam.datasets.video.stack_clips import practice_film, stack_clips  # noqa: E402
from blitzcam.models.training import augment, loop  # noqa: E402
from blitzcam.models.training.anchors import anchors  # noqa: E402
from blitzcam.models.training.arm_task import ArmTask  # noqa: E402
from blitzcam.models.training.atlas import Atlas  # noqa: E402
from blitzcam.models.training.bare_task import BareTask  # noqa: E402
from blitzcam.models.training.clip_cache import FRAMES, read_clips, write_clips  # noqa: E402
from blitzcam.models.training.detector_task import DetectorTask  # noqa: E402
from blitzcam.models.training.device import on_device  # noqa: E402
from blitzcam.models.training.edge_task import EdgeTask  # noqa: E402
from blitzcam.models.training.landing_task import LandingTask  # noqa: E402
from blitzcam.models.training.loop import train  # noqa: E402
from blitzcam.models.training.maps import homographies  # noqa: E402
from blitzcam.models.training.misses import BELIEVED, with_misses  # noqa: E402
from blitzcam.models.training.numeral_task import NumeralTask  # noqa: E402
from blitzcam.models.training.photos import photo_sheets  # noqa: E402
from blitzcam.models.training.refiner_task import RefinerTask  # noqa: E402
from blitzcam.models.training.rendering import lone_faces, practice_sheet, ribbon_sheet, sheet_jobs  # noqa: E402
from blitzcam.models.training.scene_cache import INKED_BIT, read_scene_cache, write_shard  # noqa: E402
from blitzcam.vision.geometry.crops import CARD_CROP_WH, CARD_IN_CROP, cut  # noqa: E402
from blitzcam.vision.geometry.quads import homography  # noqa: E402
from blitzcam.vision.inference.runtime import SHIPPED, Net  # noqa: E402
from blitzcam.vision.tracking.patches import STATE_SIZE  # noqa: E402

SAMPLE = files("blitzcam") / "sample"
ONE_STEP = 1e-6


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def small(kind):
    task = kind()
    task.batch_size, task.int8_examples = 16, min(task.int8_examples, 16)
    return task


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    for name, draw in ("", practice_sheet), ("ribbons", ribbon_sheet), ("faces", lone_faces):
        for job in sheet_jobs(folder / "pool" / name, range(4), Library(), draw):
            job()
    write_shard(folder / "pool" / "photos", photo_sheets(SAMPLE))
    return folder


@pytest.mark.parametrize(
    ("name", "kind"), [("numerals", NumeralTask), ("reader", RefinerTask), ("finder", DetectorTask)]
)
def test_training_goes_on_where_it_stopped_and_exports_a_net_like_the_shipped_one(run, tmp_path, name, kind):
    shutil.copytree(run / "pool", tmp_path / "pool")
    train(name, small(kind), tmp_path, ONE_STEP)
    step, spent, (before, *_) = torch.load(tmp_path / f"{name}.pt")
    train(name, small(kind), tmp_path, spent + ONE_STEP)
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
    task, rng = small(kind), np.random.default_rng(0)
    task.prepare(rng, run / "pool")
    task.start_from(rng, SHIPPED / f"{name}.onnx")
    task.net.eval()
    pixels = task.batch(rng)[0]
    shipped = Net(SHIPPED / f"{name}.onnx")(pixels.numpy())
    with torch.no_grad():
        for output, answer in zip(task.net.outputs, task.net(pixels), strict=True):
            # An int8 net rounds each activation, which the restored one doesn't.
            assert np.abs(answer.numpy() - shipped[output]).mean() < 0.05 * shipped[output].std(), output


@pytest.mark.parametrize(("name", "kind"), [("landings", LandingTask), ("bare", BareTask)])
def test_a_video_net_trains_on_from_the_shipped_one_and_still_answers_as_it_does(tmp_path, name, kind):
    task = kind()
    train(name, task, tmp_path, ONE_STEP, SHIPPED)
    pixels = task.batch(np.random.default_rng(1))[0].numpy()
    state = {"state": np.zeros((1, len(pixels), STATE_SIZE), np.float32)} if name == "landings" else {}
    new, shipped = (Net(folder / f"{name}.onnx")(pixels, **state)["logits"] for folder in (tmp_path, SHIPPED))
    assert np.abs(new - shipped).mean() < 0.1 * shipped.std()


def test_the_landings_in_clips_of_a_film_are_where_the_shipped_net_sees_them(tmp_path):
    (tmp_path / "pool").mkdir()
    clips = list(stack_clips(practice_film(5000, Library()), FRAMES))
    write_clips(tmp_path / "pool" / "films", clips)
    assert np.array_equal(read_clips(tmp_path / "pool")[-1].patches, clips[-1].patches)
    task, rng = LandingTask(), np.random.default_rng(0)
    task.prepare(rng, tmp_path / "pool")
    pixels, windows, _, moving = map(np.stack, zip(*(task.example(rng) for _ in range(40)), strict=True))
    filmed = moving[:, 0, 0, 0] < 0
    assert 0 < filmed.sum() < len(filmed)
    state = np.zeros((1, filmed.sum(), STATE_SIZE), np.float32)
    reported = Net(SHIPPED / "landings.onnx")(pixels[filmed], state=state)["logits"][..., 0] > 0
    windows = windows[filmed][..., 0]
    assert (reported & (windows > 0)).sum() > 4 * (reported & (windows == 0)).sum() + 8


def test_the_edge_net_trains_on_from_the_shipped_one_which_finds_its_examples_edges(run, tmp_path):
    shutil.copytree(run / "pool", tmp_path / "pool")
    train("edges", task := EdgeTask(), tmp_path, ONE_STEP, SHIPPED)
    pixels, targets = (each.numpy() for each in task.batch(np.random.default_rng(1)))
    new, shipped = (Net(each / "edges.onnx")(pixels)["cells"][:, 0, 0] for each in (tmp_path, SHIPPED))
    assert np.abs(new - shipped).mean() < 0.1 * shipped.std()
    assert (shipped[targets[:, 0] == 1] > 0).mean() > 0.6
    assert (shipped[targets[:, 0] == 0] > 0).mean() < 0.02


@pytest.mark.skipif(sys.platform != "linux", reason="they are forked")
@pytest.mark.filterwarnings("ignore:This DataLoader will create")
def test_the_processes_that_draw_for_a_gpu_draw_what_the_trainer_would(run, monkeypatch):
    (task := small(DetectorTask)).prepare(np.random.default_rng(0), run / "pool")
    own = list(islice(loop._draws(task, 7), 3))
    monkeypatch.setattr(loop, "_DRAWING_PROCESSES", 2)
    torch.testing.assert_close(list(islice(loop._draws(task, 7), 3)), own)
    assert not torch.equal(own[0][1], own[1][1])


def test_a_labelled_photo_keeps_each_card_in_view():
    _, backs, _ = photo_sheets(SAMPLE)
    assert len(backs.cards) == 46
    assert 0.55 < backs.cards["shown"].min() < 0.9


def test_a_backs_anchor_is_in_its_print_and_a_faces_in_its_middle():
    marks = np.zeros((40, 80), np.uint8)
    marks[5:35, 5:35], marks[5:35, 45:75] = 1, 2
    marks[8:16, 8:16] |= INKED_BIT
    found = anchors(on_device(marks[None]).long(), on_device(np.array([[False, False, True]])))
    points, shown, printed = (each[0, 1:].cpu().numpy() for each in found)
    assert np.allclose(points, [[14, 14], [59.5, 19.5]], atol=1)
    assert (shown.tolist(), printed.tolist()) == ([900, 900], [64, 0])


def test_the_shipped_arm_net_answers_its_tasks_examples():
    task = ArmTask()
    rings, chances = (column.numpy() for column in task.batch(np.random.default_rng(0)))
    logits, landed = Net(SHIPPED / "arms.onnx")(rings)["logits"], chances[:, -1] < 0.01
    turns = (logits[landed, :-1].argmax(axis=1) - chances[landed, :-1].argmax(axis=1) + 24) % 48 - 24
    assert np.mean(np.abs(turns) <= 3) > 0.8


def test_what_the_shipped_nets_wrongly_believe_is_kept_for_the_refiner_to_turn_down():
    """Cards that aren't marked stand in for a cloth that looks like some."""
    sheet, *_ = photo_sheets(SAMPLE)
    unmarked = replace(sheet, pixels=sheet.pixels * np.array([1, 1, 1, 0], np.uint8))
    misses = with_misses(np.random.default_rng(0), unmarked, np.zeros((0, 4, 2))).misses
    assert (misses["source"] == BELIEVED).sum() > (sheet.misses["source"] == BELIEVED).sum() + 4


def test_an_anchor_lies_on_its_own_card_when_the_middle_is_covered():
    marks = np.ones((40, 40), np.int64)
    marks[8:, 8:] = 2
    x, y = anchors(on_device(marks[None]), on_device(np.ones((1, 3), bool)))[0][0, 1].round().long()
    assert marks[y, x] == 1


@pytest.mark.parametrize("oversample", [1, 2])
def test_training_cuts_a_crop_as_recognition_does(run, oversample):
    atlas = Atlas()
    atlas.fill(read_scene_cache(run / "pool", np.random.default_rng(0)))
    quad, sheet = atlas.cards["quad"][-1:], atlas.sheet_of[-1:]
    frames, to_sheet = on_device(atlas.frames[sheet]), on_device(homographies(CARD_IN_CROP, quad))
    crop = augment.as_pixels(atlas.cut(frames, to_sheet, CARD_CROP_WH, on_device(np.array([oversample > 1]))))
    usual = cut(atlas.sheets[sheet[0]].pixels[..., :3], homography(CARD_IN_CROP, quad[0]), CARD_CROP_WH, oversample)
    assert np.abs(crop[0].cpu().numpy() - usual.astype(int)).mean() < 0.6
    assert atlas.marks(frames, to_sheet, CARD_CROP_WH)[0, 24, 20] % INKED_BIT == atlas.mark_of[-1]


def test_trainings_compression_loses_what_jpeg_does():
    sheet, *_ = photo_sheets(SAMPLE)
    x, y = sheet.cards["quad"][0].mean(axis=0).astype(int)
    crop = sheet.pixels[y - 32 : y + 32, x - 32 : x + 32, :3]
    planes = on_device(crop.transpose(2, 0, 1)[None] / 255)
    coded = augment.as_pixels(augment._compressed(planes, on_device(np.full((1, 1, 1, 1), 30.0))))[0].cpu().numpy()
    real = compress(crop, 30).astype(int)
    assert np.abs(coded - real).mean() < np.abs(crop - real).mean() / 2


def test_the_shipped_detector_finds_its_examples_cards_where_they_are_taught(run):
    task, rng = DetectorTask(), np.random.default_rng(0)
    task.prepare(rng, run / "pool")
    pixels, heat, cared, _, poses, _ = (each.cpu().numpy() for each in task.batch(rng))
    cells, at_peak = Net(SHIPPED / "finder.onnx")(pixels)["cells"], (heat == 1).any(axis=1)
    assert (cells[:, :2][heat == 1] > -1).mean() > 0.7
    assert (cells[:, :2][(heat < 0.01) & (cared[:, None] > 0)] > -1).mean() < 0.002
    assert np.median(np.abs(cells[:, 3:] - poses).max(axis=1)[at_peak]) < 0.25
