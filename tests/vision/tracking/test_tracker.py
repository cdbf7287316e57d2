import cv2
import numpy as np
import pytest

from blitzcam.datasets.art.backs import Back
from blitzcam.datasets.art.layered import patchwork_design
from blitzcam.game.cards import COLOURS
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.tracking.events import CARD_WIDTH_MM, CameraLost, Cut, Emptied, Gap, Landed, PlaneFitted, Showed
from blitzcam.vision.tracking.tracker import Tracker


def seen(tracker, frames, *kinds):
    return [event for frame in frames for event in tracker.see(frame) if isinstance(event, kinds)]


def changes(events):
    """What would alter a count."""
    return [e for e in events if getattr(e, "changed", getattr(e, "probability", 1)) > 0.5]


def face_of(showed):
    colour, number = divmod(int(np.argmax(showed.card.faces)), 10)
    return COLOURS[colour], number + 1


def laid_out(desk):
    cards = [(desk.back, 200, 200, 10), (desk.face("red", 1), 389, 200, -20)]
    tracker = Tracker(["blue-plow"])
    back, face = sorted(changes(seen(tracker, desk.film(1.5, cards), Showed)), key=lambda showed: showed.at)
    return tracker, cards, back, face


def reach(desk, x, y):
    """An arm comes to a pixel, and goes."""
    return (lambda p, t: desk.arm(p, x, y + 900 * max(0.25 - t, 0))), (lambda p, t: desk.arm(p, x, y + 1500 * t))


def handled(desk, tracker, before, after, x):
    comes, goes = reach(desk, x, 170)
    frames = [*desk.film(0.4, before, comes), *desk.film(1.2, after, goes)]
    return changes(seen(tracker, frames, Showed, Emptied))


def test_cards_show_with_their_distance_in_millimetres(desk):
    tracker, _, back, face = laid_out(desk)
    assert back.card.backs["blue-plow"] > 0.9
    assert face_of(face) == ("red", 1)
    assert face.at[0] - back.at[0] == pytest.approx(3 * CARD_WIDTH_MM, rel=0.08)
    assert tracker.to_picture(face.at) == pytest.approx([389, 200], abs=4)


@pytest.mark.parametrize("desk", ["white"], indirect=True)
def test_a_pale_back_with_a_faint_drawing_is_found_on_a_white_table(desk):
    back = desk.table.mean(axis=(0, 1)) * (0.6 + 0.4 * desk.back / 240)
    tracker, cards, *_ = laid_out(desk)
    [showed] = changes(seen(tracker, desk.film(1, [*cards, (back, 300, 370, 5)]), Showed))
    assert tracker.to_picture(showed.at) == pytest.approx([300, 370], abs=4)


@pytest.mark.parametrize("desk", ["white"], indirect=True)
def test_a_back_that_only_its_fine_lines_tell_from_the_table_is_found_and_was_not_there_at_first(desk):
    desk.edge_shadow = 0.1
    back = desk.table.mean(axis=(0, 1)) * (0.78 + 0.22 * desk.back / 240)
    tracker, cards, *_ = laid_out(desk)
    comes, goes = reach(desk, 300, 490)
    frames = [*desk.film(0.4, cards, comes), *desk.film(1.5, [*cards, (back, 300, 370, 5)], goes)]
    [showed] = changes(seen(tracker, frames, Showed))
    assert tracker.to_picture(showed.at) == pytest.approx([300, 370], abs=4)
    assert 1 < showed.since < showed.time


@pytest.mark.parametrize("seed", [1, 6, 7])
def test_a_patterned_sleeve_that_rests_on_a_pile_is_no_back(desk, seed):
    tracker, cards, *_ = laid_out(desk)
    cloth = Back("", -1, np.array([60.0, 90, 30]), patchwork_design(np.random.default_rng(seed)))

    def sleeve(picture, _):
        picture[120:, 357:421] = np.tile(cloth.print((64, 90), np.full(3, 200.0)), (4, 1, 1))
        return picture

    assert not [each for each in seen(tracker, desk.film(1, cards, sleeve), Showed) if each.card.backs]


def test_the_events_are_the_same_whether_or_not_the_next_frames_are_known(desk):
    cards = [(desk.back, 200, 200, 10), (desk.face("red", 1), 389, 200, -20)]
    frames = [*desk.film(0.7, cards), *desk.film(0.5, cards[:1], reach(desk, 389, 170)[1])]
    frames = [Frame(frame.bgr, frame.time + late) for frame in frames for late in (0, 1 / 30)]
    frames[9:12] = [Frame(frame.bgr[::2, ::2].copy(), frame.time) for frame in frames[9:12]]
    frames += [Frame(frame.bgr[:300].copy(), frame.time) for frame in desk.film(0.3, cards)]
    plain, told = Tracker(), Tracker()
    events = [plain.see(frame) for frame in frames]
    assert [told.see(frame, frames[i + 1 : i + 1 + i % 7]) for i, frame in enumerate(frames)] == events
    assert {Showed, CameraLost} <= {type(event) for each in events for event in each}


def test_a_card_on_another_shows_at_the_same_place(desk):
    tracker, cards, _, face = laid_out(desk)
    [showed] = handled(desk, tracker, cards, [*cards, (desk.face("red", 2), 394, 204, -12)], 389)
    assert (showed.place, face_of(showed)) == (face.place, ("red", 2))


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_card_that_comes_with_no_hand_is_a_cut(desk, by_hand):
    tracker, cards, _, _ = laid_out(desk)
    comes, goes = reach(desk, 200, 170) if by_hand else (None, None)
    frames = [*desk.film(0.4, cards, comes), *desk.film(1, [*cards, (desk.back, 204, 197, 25)], goes)]
    assert [cut.time for cut in seen(tracker, frames, Cut)] == [frames[6].time] * (not by_hand)


@pytest.mark.parametrize(("scale", "card_px"), [(1, 90), (0.4, 36)])
def test_the_cards_size_is_told_once_there_are_enough(desk, scale, card_px):
    cards = [(desk.face("red", 1 + i), 120 + 100 * (i % 5), 100 + 130 * (i // 5), 0) for i in range(10)]
    cards += [(desk.back, 120 + 100 * i, 360, 0) for i in range(5)]
    frames = (Frame(cv2.resize(f.bgr, None, fx=scale, fy=scale), f.time) for f in desk.film(1.5, cards))
    first, *_, last = seen(Tracker(), frames, PlaneFitted)
    assert (first.card_px, last.card_px) == (None, pytest.approx(card_px, rel=0.1))


@pytest.mark.parametrize("desk", ["light wood", "white"], indirect=True)
@pytest.mark.parametrize(("x", "degrees"), [(200, 12), (215, 0)])
def test_a_back_on_its_twin_is_a_change_and_never_bare_table(desk, x, degrees):
    tracker, cards, back, _ = laid_out(desk)
    [showed] = handled(desk, tracker, cards, [*cards, (desk.back, x, 200, degrees)], 200)
    assert (type(showed), showed.place) == (Showed, back.place)


def test_a_twin_that_is_taken_off_again_uncovers_the_back_below(desk):
    tracker, cards, _, _ = laid_out(desk)
    more = [*cards, (desk.back, 208, 200, 0)]
    [laid], [taken] = handled(desk, tracker, cards, more, 200), handled(desk, tracker, more, cards, 200)
    assert laid.uncovered < 0.1 < 0.5 < taken.uncovered


def test_a_hand_on_a_fanned_pile_does_not_bring_back_the_card_below(desk):
    tracker, cards = Tracker(), [(desk.face("red", 5), 300, 200, 0)]
    seen(tracker, desk.film(1.2, cards))
    fanned = [*cards, (desk.face("yellow", 4), 300, 242, 0)]
    assert [face_of(showed) for showed in handled(desk, tracker, cards, fanned, 300)] == [("yellow", 4)]
    assert changes(seen(tracker, desk.film(1.2, fanned, reach(desk, 300, 272)[0]), Showed, Emptied)) == []


@pytest.mark.parametrize("desk", ["light wood", "checked cloth", "carpet"], indirect=True)
def test_a_card_that_is_taken_empties_its_place(desk):
    tracker, cards, _, face = laid_out(desk)
    [emptied] = [*handled(desk, tracker, cards, cards[:1], 389), *seen(tracker, desk.film(1, cards[:1]), Emptied)]
    assert (type(emptied), emptied.place) == (Emptied, face.place)


def shadow(picture, time):
    cover = np.zeros(picture.shape[:2], np.float32)
    cv2.line(cover, (int(450 * time), 0), (int(450 * time) - 80, 480), 0.45, 110)
    return picture * (1 - cv2.blur(cover, (25, 25)))[..., None]


@pytest.mark.parametrize("fault", ["resting arm", "shadow", "bands", "pumping", "trembling", "nudge"])
def test_what_moves_no_card_changes_nothing(desk, fault):
    tracker, cards, _, _ = laid_out(desk)
    change = {
        "resting arm": reach(desk, 200, 170)[0],
        "shadow": shadow,
        "bands": desk.bands,
        "pumping": lambda picture, time: picture * (1 + 0.2 * np.sin(time * 3.7)),
        "trembling": lambda picture, _: desk.shifted(picture, *desk.rng.normal(0, 0.7, 2)),
        "nudge": lambda picture, _: desk.shifted(picture, 9, -6),
    }[fault]
    frames = [*desk.film(1.6, cards, change), *desk.film(0.8, cards)]
    assert changes(seen(tracker, frames, Showed, Emptied, Landed, Gap, CameraLost)) == []


@pytest.mark.parametrize(("interruption", "gaps"), [("frozen", 1), ("missing", 1), ("a pause", 0)])
def test_a_stretch_that_could_hide_a_card_is_a_gap(desk, interruption, gaps):
    tracker, cards, _, _ = laid_out(desk)
    before = list(desk.film(0.4, cards, lambda p, t: desk.arm(p, 100 + 600 * t, 300)))
    pause = list(desk.film(1, cards, lambda p, _: desk.arm(p, 300, 300) + desk.rng.normal(0, 3, p.shape)))
    between = {"frozen": [Frame(before[-1].bgr, each.time) for each in pause], "missing": [], "a pause": pause}
    after = desk.film(0.4, cards, lambda p, t: desk.arm(p, 340 + 600 * t, 300))
    found = seen(tracker, [*before, *between[interruption], *after], Gap)
    assert [gap.time - gap.since for gap in found] == pytest.approx([1.07] * gaps, abs=0.1)


@pytest.mark.parametrize("desk", ["checked cloth", "white"], indirect=True)
def test_a_camera_that_is_turned_away_is_lost(desk):
    tracker, cards, _, _ = laid_out(desk)
    frames = desk.film(1.5, cards, lambda picture, _: np.ascontiguousarray(np.roll(picture[::-1], 90, axis=1)))
    assert len(seen(tracker, frames, CameraLost)) == 1


def test_a_card_that_only_shifts_as_in_a_hand_is_no_cut(desk):
    tracker, cards, _, _ = laid_out(desk)
    frames = [*desk.film(0.4, cards), *desk.film(1, [(desk.back, 204, 202, 12), cards[1]])]
    events = seen(tracker, frames, Cut, Showed)
    assert [type(event) for event in changes(events)] == [Showed]
