"""A game through the page at phone size, with the real server and the real nets."""

import json

from blitzcam.sample import SAMPLE_FOLDER, SAMPLE_PLAYERS
from blitzcam.service.benchmark.running import running_service

from .steps import expect

LABELS = json.loads((SAMPLE_FOLDER / "labels.json").read_text(encoding="utf-8"))
NAMES = tuple(SAMPLE_PLAYERS)


def labelled_backs(photo):
    return [sum(card.get("deck") == deck for card in LABELS[photo]) for deck in SAMPLE_PLAYERS.values()]


def confirm_questions(page):
    """The nets may be unsure, but they must be right: only the page's own suggestion is given."""
    question = page.locator(".question")
    while question.is_visible():
        suggested = question.locator("button.primary, button[aria-pressed=true]")
        (suggested.first if suggested.count() else question.get_by_role("button").last).click()


def expect_numbers(page, label, numbers):
    for name, number in zip(NAMES, numbers, strict=True):
        expect(page.get_by_label(f"{label}: {name}")).to_have_value(str(number))


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def expect_totals(page, totals):
    for name, total in zip(NAMES, totals, strict=True):
        shown = page.locator(".standings li", has_text=name).locator(".total")
        expect(shown).to_have_text(str(total).replace("-", "\N{MINUS SIGN}"))


def test_a_whole_game(home, open_phone, upload, tap_left):
    def type_round(*counts):
        page.get_by_role("link", name="Type", exact=True).click()
        for name, (centre, left) in zip(NAMES, counts, strict=True):
            page.get_by_label(f"Centre cards: {name}").fill(str(centre))
            tap_left(page, **{name: left})
        save(page)

    with running_service(home) as service:
        page = open_phone(service.url)
        page.get_by_role("link", name="New game").click()
        for seat, name in enumerate(NAMES, 1):
            page.get_by_role("textbox", name=f"Player {seat}").fill(name)
        page.get_by_role("button", name="Start the game").click()
        expect_totals(page, [0] * 4)
        watcher = open_phone(page.url)

        upload(page, SAMPLE_FOLDER / "piles.jpg")
        expect(page.get_by_role("heading", name="Now turn the piles over")).to_be_visible()
        confirm_questions(page)
        heights = [card.get("number") or 10 for card in LABELS["piles.jpg"] if card.get("dutch")]
        assert sorted(map(int, page.locator(".pile-card").all_inner_texts())) == sorted(heights)
        upload(page, SAMPLE_FOLDER / "backs.jpg")
        expect(page.locator(".tabs")).to_contain_text("Backs")
        confirm_questions(page)
        read = labelled_backs("backs.jpg")
        expect_numbers(page, "Centre cards", read)
        expect(page.locator(".check")).to_have_text(f"Matches the piles: {sum(heights)} cards")
        tap_left(page, Anna=0, Ben=3)
        page.get_by_role("button", name="Hide the keys").click()

        page.locator(".picture").scroll_into_view_if_needed()
        page.locator(".picture .pin.owned", has_text="B").first.tap(force=True)
        page.get_by_role("dialog").get_by_role("button", name="Anna").click()
        corrected = [read[0] + 1, read[1] - 1, *read[2:]]
        expect(page.get_by_label("Centre cards: Anna")).to_have_value(str(corrected[0]))
        page.reload()
        tap_left(page, Clara=5, David=1)
        expect_numbers(page, "Centre cards", corrected)
        save(page)
        totals = [centre - 2 * left for centre, left in zip(corrected, (0, 3, 5, 1), strict=True)]
        expect_totals(page, totals)

        type_round((2, 1), (30, 0), (2, 1), (2, 1))
        expect_totals(watcher, [totals[0], totals[1] + 30, *totals[2:]])
        page.get_by_role("button", name="Undo round 2").click()
        expect_totals(page, totals)

        page.get_by_role("link", name="See or change round 1").click()
        expect(page.locator(".picture .pin.owned")).to_have_count(sum(read))
        tap_left(page, David=2)
        save(page)
        expect_totals(page, [*totals[:3], totals[3] - 2])

        for _ in range(2):
            type_round((38, 0), (2, 1), (2, 1), (2, 1))
        for device in page, watcher:
            expect(device.get_by_role("heading", name="Anna wins!")).to_be_visible()
            expect_totals(device, [totals[0] + 76, totals[1], totals[2], totals[3] - 2])
        page.get_by_role("button", name="Same players again").click()
        expect_totals(page, [0] * 4)

        page.goto(f"{service.url}/#/")
        page.get_by_role("button", name="Try a sample round").click()
        expect_numbers(page, "Centre cards", read)
        expect_numbers(page, "Blitz cards left", labelled_backs("blitz.jpg"))
