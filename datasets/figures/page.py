"""The page of figures, whose tables lie between `<!-- figures: NAME -->` and `<!-- end -->`."""

import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import blitzcam
from blitzcam.game.errors import BlitzcamError


def rewritten(page: Path, section: str, text: str) -> str:
    """The page's text, with this between the section's markers."""
    start, end = f"<!-- figures: {section} -->", "<!-- end -->"
    marked = re.compile(f"{start}(?:(?!<!-- figures: ).)*?{end}", re.DOTALL)
    new, found = marked.subn(lambda _: f"{start}\n\n{text}\n\n{end}", page.read_text(encoding="utf-8"))
    if found != 1:
        raise BlitzcamError(f"{page} needs {start} once, and {end} after it.")
    return new


def revision() -> str:
    """Of the code that measures."""

    def git(*words: str) -> str:
        folder = Path(blitzcam.__file__).parent
        return subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True, check=True).stdout.strip()

    try:
        commit = git("log", "-1", "--format=%h", "--", ":/", ":/!*.md")
        changed = git("status", "--porcelain", "--untracked-files=no", "--", ":/", ":/!*.md")
        git("ls-files", "--error-unmatch", "__init__.py")  # An environment may lie inside some other repository.
    except (OSError, subprocess.CalledProcessError):
        return f"version {version('blitzcam')}"
    return f"commit `{commit}`{' and changes to it' * bool(changed)}"
