"""The mistakes that people make at the table, and how the page gets them out."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect

ANNA, BEN = "green-pump", "blue-plow"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).last.click()


def test_a_wrong_photo_is_undone_and_gives_back_the_one_that_it_replaced(page, photo, upload, tap_left):
    upload(page, photo(piles=[("red", 9), ("blue", 3)]))
    page.locator(".pile-card.face-red").click()
    page.get_by_role("dialog").get_by_role("button", name="8", exact=True).click()
    tap_left(page, Ben=4)
    upload(page, photo(piles=[("green", 2)]))
    expect(page.locator("#notices")).to_contain_text("replaces the earlier one")
    press(page, "Undo")
    expect(page.get_by_role("heading", name="2 piles, 11 cards")).to_be_visible()
    press(page, "Put it back")
    expect(page.get_by_role("heading", name="1 pile, 2 cards")).to_be_visible()
    press(page, "Undo")

    upload(page, photo({ANNA: 20, BEN: 9}))
    expect(page.get_by_label("Centre cards: Anna")).to_have_value("20")
    press(page, "Undo")
    expect(page.get_by_label("Centre cards: Anna")).to_have_value("")
    page.reload()
    expect(page.get_by_role("heading", name="2 piles, 11 cards")).to_be_visible()
    expect(page.get_by_label("Blitz cards left: Ben").get_by_role("radio", name="4")).to_be_checked()


def test_a_deck_that_was_set_up_wrongly_is_put_right_from_the_question(site, page, photo, upload):
    upload(page, photo({ANNA: 5, "red-plow": 6}))
    expect(page.locator(".question")).to_contain_text("6 questions")
    press(page, "Check the decks")
    press(page, "Ben Blue plow")
    press(page, "Red plow")
    press(page, "Read the backs again")
    expect(page.locator("#notices")).to_contain_text("has been read again")
    expect(page.get_by_label("Centre cards: Ben")).to_have_value("6")
    expect(page.locator(".question")).to_be_hidden()
    assert [player["deck"] for player in site.get("/internal/games").json()[0]["players"]] == [ANNA, "red-plow"]


def test_a_photo_of_other_cards_is_removed_at_the_first_question(page, photo, upload):
    upload(page, photo({ANNA: 15, BEN: 12}))
    upload(page, photo({"red-plow": 30}))
    expect(page.locator(".question")).to_contain_text("match nobody's deck")
    press(page, "Remove the photo")
    expect(page.locator(".question")).to_be_hidden()
    expect(page.get_by_label("Centre cards: Anna")).to_have_value("15")


def test_a_refusal_is_in_norwegian_and_goes_at_the_next_try(game_url, open_phone, photo, upload):
    page = open_phone(f"{game_url}/round", locale="nb-NO")
    upload(page, b"%PDF-1.4 a shopping list", "Last opp")
    expect(page.locator("#notices")).to_contain_text("Filen er ikke et bilde")
    assert "this is" not in page.locator("#notices").inner_text()
    upload(page, photo({ANNA: 5, BEN: 6}), "Last opp")
    assert page.locator("#notices .trouble").count() == 0
    assert "{detail}" not in page.evaluate("import('/static/js/text/nb.js').then((nb) => JSON.stringify(nb.default))")


def test_a_half_made_game_outlasts_back_and_a_reload(site, open_phone):
    page = open_phone(str(site.base_url))
    press(page, "New game", "link")
    page.get_by_role("radio", name="Ligretto").click()
    for seat, name in enumerate(("Anna", "Ben"), 1):
        page.get_by_role("textbox", name=f"Player {seat}").fill(name)
    page.go_back()
    press(page, "New game", "link")
    page.reload()
    press(page, "Start the game")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ligretto to 99")
    expect(page.locator(".standings .name")).to_have_text(["Anna", "Ben"])
    page.goto(f"{site.base_url}/#/new")
    expect(page.get_by_role("textbox", name="Player 1")).to_have_value("")
