import re
from pathlib import Path

import pytest

from blitzcam.datasets.figures.__main__ import SECTIONS, main
from blitzcam.datasets.figures.page import rewritten

PAGE = "# Å\n<!-- figures: photos -->\nkept\n<!-- end -->\n"
PAGE += "<!-- figures: simulated-sortings -->\nold\n<!-- end -->\nafter\n"


@pytest.fixture
def page(tmp_path):
    (tmp_path / "figures.md").write_text(PAGE, encoding="utf-8")
    return tmp_path / "figures.md"


def test_one_section_is_measured_and_the_rest_of_the_page_stays(page):
    assert main(["simulated-sortings", "piles=3", "--first-seed", "1000", "--jobs", "1", "--page", str(page)]) == 0
    before, table, after = re.split(
        r"(?<=simulated-sortings -->)|(?=<!-- end -->\nafter)", page.read_text(encoding="utf-8")
    )
    assert f"{before}\nold\n{after}" == PAGE
    assert re.search(r"\| Every centre count exact \| \d of 3 \|", table)
    assert "simulated-sortings piles=3 --first-seed 1000`" in table


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["simulated-sortings", "round=3"], "The sets are: piles, no-piles"),
        (["simulated-sortings", "piles=0"], "1 or more"),
        (["oracles"], "needs <!-- figures: oracles -->"),
        ([], "needs <!-- figures: real-photos -->"),
    ],
)
def test_a_mistake_is_named_before_anything_is_measured(page, capsys, arguments, words):
    assert main([*arguments, "--page", str(page)]) == 1
    assert (words in capsys.readouterr().err, page.read_text(encoding="utf-8")) == (True, PAGE)


@pytest.mark.parametrize("section", SECTIONS)
def test_the_manual_has_a_place_for_each_section(section):
    assert "new table" in rewritten(Path(__file__).parents[2] / "docs" / "figures.md", section, "new table")
