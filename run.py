"""Runs blitzcam from a checkout, in an environment that it makes for itself. It needs only Python 3.11 to 3.14.

python run.py serve    the page; any other blitzcam command works too
python run.py test     the tests; further arguments go to pytest
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import platform
import sqlite3
import subprocess
import sys
import sysconfig
from pathlib import Path

OLDEST_PYTHON = (3, 11)
NEWEST_TRIED_PYTHON = (3, 14)
"""A newer one is the last resort, since it works as soon as ONNX Runtime has wheels for it."""
CHECK_PYTHON = "--check-python"
CHECKOUT = Path(__file__).resolve().parent
ENVIRONMENT = CHECKOUT / ".venv-run"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "installed.txt"
"""Written last, so that an interrupted install is never taken for a finished one."""
LOCK = CHECKOUT / ".venv-run.lock"
LONGEST_INSTALL_S = 3600
INTERRUPTED = 130
IN_PARALLEL = [f"--numprocesses={min((os.cpu_count() or 1) + 1, 4)}", "--dist=worksteal"]
"""One more than the cores, since a browser's tests often wait. Each loads the nets, so over four only take memory."""


def main(arguments: list[str]) -> int:
    if arguments == [CHECK_PYTHON]:
        import ensurepip  # noqa: F401  Debian's Python may lack it, and can then make no environment.

        return not suits()
    testing = arguments[:1] == ["test"]
    prepare(testing)
    if testing:
        os.chdir(CHECKOUT)
        return hand_over("pytest", [*IN_PARALLEL, *arguments[1:]])
    return hand_over("blitzcam", arguments or ["--help"])


def newest_python() -> tuple[int, int] | None:
    """The newest that all the libraries have wheels for on this system, or None if they have none for the system."""
    release = platform.mac_ver()[0]
    # A Python that was built before macOS 11 calls every later one 10.16.
    if not release or release.startswith("10.16"):
        return NEWEST_TRIED_PYTHON
    macos, is_intel = int(release.split(".")[0]), platform.machine() == "x86_64"
    if macos < (12 if is_intel else 13):
        return None
    return (3, 12) if macos == 12 else (3, 13) if is_intel or macos == 13 else NEWEST_TRIED_PYTHON


def python_fault() -> str | None:
    """Where a library has no wheel, pip would try to compile it, or say only that it found none."""
    newest = newest_python()
    if newest is None:
        return "blitzcam needs macOS 13 or newer, or macOS 12 on an Intel Mac. Update macOS."
    if sys.version_info < OLDEST_PYTHON:
        fault = f"blitzcam needs Python 3.11 or newer, and this is {platform.python_version()}."
    elif sys.maxsize < 2**32:
        fault = "blitzcam needs a 64-bit Python, and this one is 32-bit."
    elif sysconfig.get_config_var("Py_GIL_DISABLED"):
        fault = "OpenCV isn't made for a free-threaded Python."
    elif newest != NEWEST_TRIED_PYTHON and sys.version_info[:2] > newest:
        fault = f"On this Mac, ONNX Runtime isn't made for Python {platform.python_version()}."
    else:
        return None
    return f"{fault} {install_python(newest)}"


def install_python(version: tuple[int, int]) -> str:
    return f"Install Python {version[0]}.{version[1]} from https://www.python.org/downloads/, and start again."


def suits() -> bool:
    return not python_fault() and sys.version_info[:2] <= NEWEST_TRIED_PYTHON


def choose_python() -> list[str]:
    """This one if it suits, or else the newest beside it that does. `py` and `python3` are often too new."""
    if not suits():
        for minor in range(NEWEST_TRIED_PYTHON[1], OLDEST_PYTHON[1] - 1, -1):
            for command in [f"python3.{minor}"], ["py", f"-3.{minor}"]:
                if succeeds([*command, str(CHECKOUT / "run.py"), CHECK_PYTHON]):
                    return command
    if fault := python_fault():
        sys.exit(fault)
    return [sys.executable]


def prepare(testing: bool) -> None:
    wanted = {fingerprint(), "dev"} if testing else {fingerprint()}
    if wanted <= installed():
        return
    print(f"Installing blitzcam into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    # A second double click would clear the first one's install. SQLite has the standard library's only portable lock.
    with contextlib.closing(sqlite3.connect(LOCK, timeout=LONGEST_INSTALL_S)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not wanted <= (present := installed()):
            install(testing, afresh=fingerprint() not in present)
            STAMP.write_text(" ".join(sorted(wanted)))


def fingerprint() -> str:
    # An environment stops working when it is moved.
    recipe = (CHECKOUT, (CHECKOUT / "pyproject.toml").read_bytes())
    return hashlib.sha256(ascii(recipe).encode()).hexdigest()


def installed() -> set[str]:
    """The stamp's words, unless the environment's own Python was replaced. Which one runs this file doesn't matter."""
    probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('blitzcam'))"
    works = STAMP.is_file() and succeeds([str(PYTHON), "-I", "-c", probe])
    return set(STAMP.read_text(errors="replace").split()) if works else set()


def install(testing: bool, afresh: bool) -> None:
    python = choose_python() if afresh else None
    STAMP.unlink(missing_ok=True)
    if python:
        step(
            [*python, "-m", "venv", "--clear", str(ENVIRONMENT)],
            "The environment could not be made. On Debian and Ubuntu, install the package python3-venv.",
        )
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]
    step(
        [*pip, "install", "--quiet", "--prefer-binary", "--editable", ".[dev]" if testing else "."],
        install_advice(is_ours=python == [sys.executable]),
    )


def install_advice(is_ours: bool = True) -> str:
    """`is_ours` if the environment has the Python that runs this file."""
    advice = "The install failed, as pip explains above. It needs the internet; run the same command to try again."
    if is_ours and sys.version_info[:2] > NEWEST_TRIED_PYTHON:
        advice += f" If pip finds no onnxruntime, this Python is too new for it. {install_python(NEWEST_TRIED_PYTHON)}"
    if is_ours and sysconfig.get_platform() == "win-arm64":
        advice += " If a library isn't made for Windows on Arm, use Python's x64 build, which Windows 11 also runs."
    return advice


def succeeds(command: list[str]) -> bool:
    try:
        return not subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode
    except OSError:
        return False


def step(command: list[str], advice: str) -> None:
    # Standard output is kept for blitzcam's own JSON.
    if subprocess.run(command, cwd=CHECKOUT, stdout=sys.stderr, check=False).returncode:
        sys.exit(advice)


def hand_over(module: str, arguments: list[str]) -> int:
    # -P keeps the current folder off the path, where `models` and `datasets` would be found under the wrong names.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows can't replace a process. The child gets Ctrl-C too, and is given the time to finish.
    child = subprocess.Popen(command)
    while True:
        with contextlib.suppress(KeyboardInterrupt):
            return child.wait()


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (OSError, sqlite3.Error) as error:
        sys.exit(f"blitzcam could not be started: {error}")
