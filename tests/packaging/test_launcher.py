import importlib.util
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier, Event
from types import SimpleNamespace

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture
def launcher(tmp_path):
    """run.py in a checkout of its own, with steps that are noted rather than run."""
    if sys.platform == "win32":
        pytest.skip("a shell script stands in for the environment's Python")
    shutil.copy(CHECKOUT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text("version = '1'")
    spec = importlib.util.spec_from_file_location("launcher", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    def steps_to_prepare(testing=False, interrupted=False):
        steps = []

        def step(command, advice):
            module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            module.PYTHON.write_text("#!/bin/sh")
            module.PYTHON.chmod(0o755)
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


def test_it_installs_again_only_if_its_own_python_was_replaced(launcher, tmp_path, monkeypatch):
    launcher()
    monkeypatch.setattr(sys, "base_prefix", "/another/python")
    assert launcher() == []
    (tmp_path / ".venv-run/bin/python").write_text("#!/bin/sh\nexit 1")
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


@pytest.mark.parametrize(
    ("python", "bits", "macos", "machine", "advice"),
    [
        ((3, 9), 64, "", "x86_64", "3.11 or newer"),
        ((3, 13), 32, "", "AMD64", "64-bit"),
        ((3, 14), 64, "15.1", "x86_64", "Install Python 3.13"),
        ((3, 14), 64, "13.6", "arm64", "Install Python 3.13"),
        ((3, 13), 64, "12.7", "x86_64", "Install Python 3.12"),
        ((3, 9), 64, "12.7", "x86_64", "Install Python 3.12"),
        ((3, 12), 64, "12.7", "arm64", "Update macOS"),
        ((3, 12), 64, "11.7", "x86_64", "Update macOS"),
        ((3, 12), 64, "12.7", "x86_64", None),
        ((3, 12), 64, "10.16", "x86_64", None),
        ((3, 13), 64, "13.6", "x86_64", None),
        ((3, 14), 64, "14.0", "arm64", None),
        ((3, 14), 64, "", "x86_64", None),
    ],
)
def test_a_python_without_wheels_is_named_before_pip_is_tried(monkeypatch, python, bits, macos, machine, advice):
    python_fault = runpy.run_path(str(CHECKOUT / "run.py"))["python_fault"]
    system = SimpleNamespace(mac_ver=lambda: (macos,), machine=lambda: machine, python_version=lambda: "3")
    monkeypatch.setitem(python_fault.__globals__, "platform", system)
    monkeypatch.setitem(python_fault.__globals__, "sys", SimpleNamespace(version_info=python, maxsize=2 ** (bits - 1)))
    assert advice in python_fault() if advice else python_fault() is None


@pytest.mark.skipif(sys.platform == "win32", reason="shell scripts stand in for the other Pythons")
@pytest.mark.parametrize(
    ("python", "beside", "chosen"),
    [
        ((3, 15), {"python3.14": "exit 1", "python3.12": "exit 0", "python3.11": "exit 0"}, ["python3.12"]),
        ((3, 15), {"py": '[ "$1" = -3.13 ]'}, ["py", "-3.13"]),
        ((3, 10), {"python3.11": f'exec "{sys.executable}" "$@"'}, ["python3.11"]),
        ((3, 15), {}, ["this"]),
        ((3, 12), {"python3.14": "exit 0"}, ["this"]),
    ],
)
def test_a_python_that_has_wheels_is_chosen_over_the_newest(tmp_path, monkeypatch, python, beside, chosen):
    for name, script in beside.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    choose_python = runpy.run_path(str(CHECKOUT / "run.py"))["choose_python"]
    this = SimpleNamespace(version_info=python, maxsize=2**63, executable="this")
    monkeypatch.setitem(choose_python.__globals__, "sys", this)
    assert choose_python() == chosen


def test_a_second_double_click_waits_for_the_first_ones_install(tmp_path):
    shutil.copy(CHECKOUT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    prepare = runpy.run_path(str(tmp_path / "run.py"))["prepare"]
    both_have_looked, installs, stamp = Barrier(2), [], prepare.__globals__["STAMP"]
    stamp.parent.mkdir()
    prepare.__globals__.update(
        print=lambda *_, **__: both_have_looked.wait(),
        install=lambda *_, **__: installs.append(Event().wait(0.1)),
        succeeds=lambda command: True,
    )
    with ThreadPoolExecutor(2) as clicks:
        list(clicks.map(prepare, [False] * 2))
    assert len(installs) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="they are shell scripts")
@pytest.mark.parametrize("name", ["Start on Linux.sh", "Start on macOS.command"])
def test_a_double_click_serves_from_any_folder_or_says_what_to_install(tmp_path, name):
    download, programs = tmp_path / "my spill ø", tmp_path / "bin"
    download.mkdir()
    programs.mkdir()
    shutil.copy(CHECKOUT / name, download)
    (programs / "dirname").symlink_to(shutil.which("dirname"))

    def double_click():
        done = subprocess.run(
            [download / name], cwd="/", env={"PATH": str(programs)}, input="\n", capture_output=True, text=True
        )
        return done.returncode, done.stdout

    status, said = double_click()
    assert (status, "needs Python" in said) == (1, True)
    (programs / "python3").symlink_to(sys.executable)
    (download / "run.py").write_text("import sys; print(*sys.argv[1:])")
    assert double_click() == (0, "serve\n")
    (download / "run.py").write_text("print('The install failed.'); raise SystemExit(1)")
    status, said = double_click()
    assert (status, "needs Python" in said, said.splitlines()[-1].endswith("to close.")) == (1, False, True)


def test_the_windows_launcher_has_its_line_ends_and_every_label():
    lines = (CHECKOUT / "Start on Windows.bat").read_bytes().decode("ascii").split("\r\n")
    assert not any("\n" in line for line in lines)
    jumps = {line.rpartition("goto ")[2] for line in lines if "goto " in line}
    assert jumps == {line[1:] for line in lines if line.startswith(":")} != set()
