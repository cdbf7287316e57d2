from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import cv2
import numpy as np
import pytest

import blitzcam
from blitzcam.cli.main import main
from blitzcam.vision.classification import taught, teaching


def specimen(shade):
    return np.full((*taught.SPECIMEN_WH[::-1], 3), shade, np.uint8)


def shades():
    return {deck.name: deck.specimens[0].max() for deck in taught.taught_decks()}


@pytest.fixture
def photo(tmp_path, monkeypatch):
    """Whose deck is learned as the shade 200, without the nets."""
    monkeypatch.setattr(
        teaching, "teach", lambda name, *_: taught.keep(name, [specimen(200)]) or teaching.Learned(1, True)
    )
    cv2.imwrite(path := str(tmp_path / "backs.png"), specimen(200))
    return path


def test_the_command_replaces_a_deck_only_when_told_to(photo, capsys):
    taught.keep("Mine", [specimen(9)])
    assert (main(["teach", "MINE", photo]), shades()) == (1, {"Mine": 9})
    assert "'Mine'. Choose another name, or replace it with --replace." in capsys.readouterr().err
    assert (main(["teach", "MINE", photo, "--replace"]), shades()) == (0, {"MINE": 200})


def test_so_does_the_function(photo):
    taught.keep("Mine", [specimen(9)])
    with pytest.raises(blitzcam.TeachingError, match="already called 'Mine'"):
        blitzcam.teach(" mine", photo)
    assert (blitzcam.teach("mine", photo, replace=True), shades()) == (1, {"mine": 200})


def test_of_several_who_teach_one_name_at_once_all_but_one_are_refused():
    together = Barrier(4)

    def teach(shade):
        together.wait()
        with taught.adding("Mine"):
            taught.keep("Mine", [specimen(shade)])
        return shade

    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(teach, shade) for shade in range(4)]
    assert [each.result() for each in tries if not each.exception()] == [shades()["Mine"]]


def test_a_deck_over_the_limit_is_refused_but_one_can_still_be_replaced(photo, monkeypatch):
    monkeypatch.setattr(taught, "MOST_DECKS", 2)
    for name in "ab":
        blitzcam.teach(name, photo)
    with pytest.raises(blitzcam.TeachingError, match="At most 2 decks"):
        blitzcam.teach("c", photo)
    assert blitzcam.teach("b", photo, replace=True) == 1


def test_a_long_list_of_decks_is_read_once(home):
    taught.keep("Mine", [specimen(9)])
    (file,) = (home / "decks").iterdir()
    for number in range(taught.MOST_DECKS - 1):
        file.with_stem(str(number)).hardlink_to(file)
    assert set(taught.taught_decks()) == set(taught.taught_decks())


def test_a_file_that_cannot_be_read_is_set_aside_when_its_name_is_taught(photo, home):
    taught.keep("Mine", [specimen(9)])
    (file,) = (home / "decks").iterdir()
    file.write_bytes(b"of a later format")
    blitzcam.teach("Mine", photo)
    assert shades() == {"Mine": 200}
    assert [aside.read_bytes() for aside in (home / "decks").iterdir() if aside != file] == [b"of a later format"]
