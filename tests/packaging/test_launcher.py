import importlib.util
import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture
def launcher(tmp_path):
    """run.py in a checkout of its own, with steps that are noted rather than run."""
    shutil.copy(CHECKOUT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text("version = '1'")
    spec = importlib.util.spec_from_file_location("launcher", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    def steps_to_prepare(testing=False, interrupted=False):
        steps = []

        def step(command, advice):
            module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            module.PYTHON.touch()
            if interrupted and "pip" in command:
                raise KeyboardInterrupt
            steps.append("venv" if "--clear" in command else command[-1])

        module.step = step
        module.prepare(testing)
        return steps

    return steps_to_prepare


def test_it_installs_once_and_adds_the_test_tools_when_they_are_needed(launcher, capsys):
    assert [launcher(testing) for testing in (False, False, True, True, False)] == [
        ["venv", "."],
        [],
        [".[dev]"],
        [],
        [],
    ]
    assert capsys.readouterr().out == ""


def test_an_interrupted_install_starts_afresh(launcher):
    launcher()
    with pytest.raises(KeyboardInterrupt):
        launcher(testing=True, interrupted=True)
    assert launcher() == ["venv", "."]


def test_changed_dependencies_are_installed(launcher, tmp_path):
    launcher()
    (tmp_path / "pyproject.toml").write_text("version = '2'")
    assert launcher() == ["venv", "."]


@pytest.mark.parametrize(("python", "too_new"), [((3, 14, 2), False), ((3, 99, 0), True)])
def test_a_failed_install_says_when_python_may_be_too_new(monkeypatch, python, too_new):
    install_advice = runpy.run_path(str(CHECKOUT / "run.py"))["install_advice"]
    monkeypatch.setitem(install_advice.__globals__, "sys", SimpleNamespace(version_info=python))
    assert ("too new" in install_advice()) == too_new
