import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
FOLDERS = ("datasets", "game", "models", "service", "vision")
MOST_MODEL_BYTES = 10_000_000


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, since a build leaves files behind that later builds would ship."""
    source = tmp_path_factory.mktemp("source")
    for folder in ("blitzcam", *FOLDERS):
        shutil.copytree(CHECKOUT / folder, source / folder, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for file in (CHECKOUT / "pyproject.toml", CHECKOUT / "LICENSE", *CHECKOUT.glob("*.md")):
        shutil.copy(file, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-P", "-c", build], cwd=source, capture_output=True, check=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_everything_under_one_name(wheel):
    names = set(wheel.namelist())
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"blitzcam"}
    patterns = [*(f"{folder}/**/*.py" for folder in FOLDERS), "models/*.onnx", "models/*.json", "service/static/**/*.*"]
    files = {file.relative_to(CHECKOUT).as_posix() for pattern in patterns for file in CHECKOUT.glob(pattern)}
    assert {f"blitzcam/{file}" for file in (*files, "py.typed", "cli/main.py", "sample/backs.jpg")} <= names


def test_the_nets_are_all_there_and_small(wheel):
    nets = {
        Path(entry.filename).stem: entry.file_size for entry in wheel.infolist() if entry.filename.endswith(".onnx")
    }
    assert {"arms", "filmed", "finder", "numerals", "reader"} <= nets.keys()
    assert sum(nets.values()) < MOST_MODEL_BYTES


def test_no_install_pulls_torch(wheel):
    metadata = wheel.read(next(name for name in wheel.namelist() if name.endswith("/METADATA"))).decode()
    requirements = [line for line in metadata.splitlines() if line.startswith("Requires-Dist")]
    assert requirements
    assert not [line for line in requirements if "torch" in line]


def test_it_scores_outside_the_checkout_beside_a_users_own_packages(wheel, tmp_path):
    site, project = tmp_path / "site", tmp_path / "project"
    wheel.extractall(site)
    project.mkdir()
    for name in FOLDERS:
        (project / f"{name}.py").write_text("OWNER = 'the user'")
    (project / "torch.py").write_text("raise ImportError('torch is not installed')")
    program = (
        "import blitzcam.service.server, blitzcam.cli.main, datasets, models;"
        "assert datasets.OWNER == models.OWNER == 'the user';"
        f"assert blitzcam.models.__file__.startswith({str(site)!r});"
        "raise SystemExit(blitzcam.cli.main.main(['sample', '--json']))"
    )
    # -S skips the .pth file of the editable install, which would find the checkout.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    command, environment = [sys.executable, "-S", "-c", program], {**os.environ, "PYTHONPATH": path}
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert all(player["centre"] > 0 for player in json.loads(done.stdout)["players"])
