"""A round's review with dictated readings, so that each question and mistake can be staged."""

import base64
from dataclasses import replace

from blitzcam import Doubt
from blitzcam.game.cards import STOCK_DECKS
from blitzcam.vision import pipeline

from .steps import expect, press, saved_counts, saved_rounds

ANNA, BEN = "green-pump", "blue-plow"


def key(page, number):
    page.get_by_role("group", name="Number keys").get_by_role("button", name=str(number), exact=True).click()


def answer(page, question, button):
    expect(page.locator(".question h2")).to_have_text(question)
    page.locator(".question").get_by_role("button", name=button, exact=True).click()


def expect_centre(page, anna, ben):
    expect(page.get_by_label("Centre cards: Anna")).to_have_value(str(anna))
    expect(page.get_by_label("Centre cards: Ben")).to_have_value(str(ben))


def tap_photo(page, x, y):
    """At a pixel of the dictated photo, which is 1000 wide."""
    scale = page.locator(".picture").bounding_box()["width"] / 1000
    page.locator(".picture").click(position={"x": x * scale, "y": y * scale})


def test_each_doubt_is_one_tap_the_riskiest_first_and_the_pile_check_follows(site, page, photo, upload):
    doubts = [Doubt("unsure-pile", "", (1, 2), risks=(0.3, 0.2)), Doubt("unsure-face", "", (0,), risks=(0.25,))]
    upload(page, photo(piles=[("red", 9), ("blue", 8)], faces=[("green", 2)], warnings=doubts))
    expect(page.locator(".question .primary")).to_have_text("Yes, of 8")
    answer(page, "Is this a Dutch Pile?", "No")
    answer(page, "Which number is on top?", "6")
    expect(page.locator(".question .primary")).to_have_text("No")
    answer(page, "Is this a Dutch Pile?", "Yes, of 2")
    expect(page.get_by_role("heading", name="2 piles, 8 cards")).to_be_visible()

    doubts = [Doubt("glare", ""), Doubt("unsure-card", "", (0,)), Doubt("maybe-missed", "", places=((500, 500),))]
    upload(page, photo({ANNA: 5, BEN: 2, "red-plow": 1}, warnings=doubts))
    expect(page.locator(".question")).to_contain_text("Glare hides")
    expect(page.locator(".check")).to_have_text("1 card matches nobody's deck.")
    press(page, "Save")
    expect(page.locator(".keypad")).to_be_hidden()
    answer(page, "Check the photo of the backs", "The marks are right")
    for part in (".scores", ".question"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    for choice in ("Not a card", "Ben"):
        expect(page.locator(".question h2")).to_have_text("One mark on each card here?")
        page.locator(".question .close-up").click()
        page.get_by_role("dialog").get_by_role("button", name=choice, exact=True).click()
        answer(page, "One mark on each card here?", "The marks are right")
    answer(page, "Whose card is this?", "Don't count it")
    expect(page.locator(".check")).to_contain_text("nobody's deck were left out")
    press(page, "Undo")
    answer(page, "Whose card is this?", "Anna")
    expect(page.locator(".check")).to_have_text("Matches the piles: 8 cards")

    expect(page.locator(".action-bar")).to_contain_text("Tap the Blitz cards left for everyone")
    upload(page, photo({BEN: 4}), "Upload a photo of the Blitz cards")
    expect(page.locator(".action-bar")).to_contain_text("Ready to save")
    for part in (".piles", ".camera", ".blitz-photo"):
        expect(page.locator(part)).to_be_hidden()
    press(page, "Check further")
    expect(page.get_by_role("button", name="Add a photo")).to_be_visible()
    press(page, "Save")
    expect(page.locator(".standings")).to_be_visible()
    assert saved_counts(site, page.url) == [[(5, 0), (3, 4)]]


def test_cards_are_marked_by_hand_removed_and_left_out_by_tap_or_key(site, page, photo, upload, tap_twice):
    upload(page, photo(warnings=[Doubt("no-cards", "")]))
    answer(page, "No card was found", "Mark them by hand")
    for x in (200, 400, 600, 400):
        tap_photo(page, x, 400)
    page.locator(".viewer").get_by_role("button", name="Ben").click()
    tap_photo(page, 800, 400)
    expect_centre(page, 2, 1)
    press(page, "This photo")
    press(page, "Remove the photo")

    upload(page, photo({ANNA: 10, BEN: 4}))
    expect_centre(page, 10, 4)
    key(page, 0)
    key(page, 1)
    tap_photo(page, 50, 70)
    tap_twice(page, page.get_by_role("button", name="Not a card"), page.locator("body:not(:has(dialog))"))
    press(page, "Leave out")
    tap_photo(page, 980, 130)
    tap_photo(page, 700, 20)
    expect_centre(page, 6, 4)
    press(page, "Undo")
    expect_centre(page, 9, 4)

    page.locator(".picture").focus()
    for name in ("+", "ArrowDown", "Enter", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(name)
    expect_centre(page, 9, 5)
    assert float(page.locator(".picture").get_attribute("viewBox").split()[2]) < 1000
    page.get_by_text("The cards as a list").click()
    press(page, "1. Anna")
    press(page, "Don't count it")
    expect_centre(page, 8, 5)

    upload(page, photo(piles=[("red", 10), ("blue", 4)]))
    expect(page.locator(".check")).to_contain_text("1 too few. Look for a covered card")
    tap_twice(page, page.get_by_role("button", name="Save", exact=True), page.get_by_role("dialog"))
    expect(page.get_by_role("dialog")).to_contain_text("The piles hold 14, but the players have 13")
    press(page, "Save anyway")
    expect(page.locator(".standings")).to_be_visible()
    assert saved_counts(site, page.url) == [[(8, 0), (5, 1)]]


def test_on_a_phone_each_tap_means_the_card_under_it_however_close_or_quick(page, photo, upload):
    jpeg = photo({ANNA: 6, BEN: 1})
    blocks, table = photo.readings[-1]
    row = [
        replace(card, at=(100 + 36 * place, 70)) for place, card in zip((0, 1, 2, 4, 5, 6, 7), table.cards, strict=True)
    ]
    photo.readings[-1] = blocks, replace(table, cards=tuple(row))
    upload(page, jpeg)
    expect_centre(page, 6, 1)
    key(page, 0)
    key(page, 1)
    tap_photo(page, 100 + 36 * 3, 70)
    expect(page.get_by_role("dialog", name="Add a card")).to_be_visible()
    page.keyboard.press("Escape")

    press(page, "Mark")
    page.locator(".picture").evaluate("picture => picture.scrollIntoView({ block: 'center' })")
    box, touch = page.locator(".picture").bounding_box(), page.context.new_cdp_session(page)
    start = page.evaluate("Date.now()") / 1000 + 1
    for tap in range(6):
        at = {"x": box["x"] + (100 + 36 * tap) * box["width"] / 1000, "y": box["y"] + box["height"] / 2}
        time = start + tap / 3
        touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [at], "timestamp": time})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": time + 0.02})
    expect_centre(page, 12, 1)


def test_past_three_questions_counting_is_offered_and_ends_them(page, photo, upload, tap_left):
    upload(page, photo({ANNA: 30, BEN: 4}, warnings=[Doubt("unsure-card", "", (0, 5, 9, 22, 27))]))
    press(page, "Count Anna's cards instead")
    expect(page.get_by_role("dialog").get_by_role("spinbutton")).to_be_focused()
    page.keyboard.type("33\n")
    expect(page.locator(".question")).to_be_hidden()
    tap_left(page, Anna=9, Ben=0)
    expect(page.locator(".check")).to_have_text("That makes 42 cards for Anna, but a deck has 40.")


def test_a_photo_is_pasted_dropped_taken_or_retaken_and_counts_once(open_phone, game_url, photo, monkeypatch):
    def give(event, jpeg):
        script = """([type, data]) => {
          const files = new DataTransfer();
          files.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "table.jpg"));
          dispatchEvent(type === "drop" ? new DragEvent(type, { dataTransfer: files })
            : new ClipboardEvent(type, { clipboardData: files }));
        }"""
        page.evaluate(script, [event, base64.b64encode(jpeg).decode()])

    page, first = open_phone(game_url), photo({ANNA: 7, BEN: 5})
    expect(page.locator(".standings")).to_be_visible()
    give("paste", first)
    expect_centre(page, 7, 5)
    give("drop", first)
    expect(page.locator("#notices")).to_contain_text("isn't counted again")
    give("drop", photo({ANNA: 7, BEN: 6}, warnings=[Doubt("cut-off", "")]))
    expect_centre(page, 14, 11)
    assert page.locator("#notices .trouble").count() == 0
    answer(page, "Are these the same cards again?", "Yes, use the new one")
    expect_centre(page, 7, 6)

    photo({ANNA: 17, BEN: 12})
    monkeypatch.setattr(pipeline, "read_backs", lambda *_: [photo.readings[-1][1]])
    answer(page, "Check the photo of the backs", "Retake")
    press(page, "Take it")
    expect_centre(page, 17, 12)
    expect(page.locator(".question")).to_be_hidden()
    press(page, "Undo")
    expect_centre(page, 7, 6)
    press(page, "Put it back")
    give("drop", photo({ANNA: 1}))
    answer(page, "Are these the Blitz cards left?", "Yes, Blitz cards")
    expect(page.get_by_label("Points: Anna")).to_have_value("+15")


def test_a_photo_that_would_replace_another_is_asked_about_or_undone(page, photo, upload, tap_left):
    upload(page, photo(piles=[("red", 9), ("blue", 3)], warnings=[Doubt("blurred", "")]))
    expect(page.get_by_role("button", name="Retake")).to_be_visible()
    expect(page.get_by_text("Now turn the piles over")).to_be_hidden()
    answer(page, "Check the photo of the piles", "The marks are right")
    expect(page.get_by_text("Now turn the piles over")).to_be_visible()
    page.locator(".pile-card.face-red").click()
    page.get_by_role("dialog").get_by_role("button", name="8", exact=True).click()
    tap_left(page, Ben=4)
    upload(page, photo(piles=[("green", 2)]))
    expect(page.locator("#notices")).to_contain_text("replaces the earlier one")
    press(page, "Undo")
    expect(page.get_by_role("heading", name="2 piles, 11 cards")).to_be_visible()

    upload(page, photo({ANNA: 20, BEN: 9}))
    expect_centre(page, 20, 9)
    press(page, "This photo")
    press(page, "The face-up piles")
    expect(page.get_by_role("dialog")).to_contain_text("has a photo of the piles already")
    press(page, "Replace it")
    expect(page.get_by_role("heading", name="0 piles, 0 cards")).to_be_visible()
    press(page, "Undo")
    expect_centre(page, 20, 9)
    page.reload()
    expect(page.get_by_role("heading", name="2 piles, 11 cards")).to_be_visible()
    expect(page.get_by_label("Blitz cards left: Ben")).to_have_value("4")


def test_decks_and_players_are_put_right_before_and_after_saving(site, game_url, page, photo, upload, tap_left):
    def swap():
        for name in ("Players and decks", "Deck of Ben: Red plow", "Green pump Anna", "That's right"):
            press(page, name)
        expect_centre(page, 6, 5)

    upload(page, photo({ANNA: 5, "red-plow": 6}))
    press(page, "Check the decks")
    press(page, "Deck of Ben: Blue plow")
    press(page, "Red plow")
    press(page, "That's right")
    expect_centre(page, 5, 6)
    swap()
    press(page, "Undo")
    expect_centre(page, 5, 6)
    upload(page, photo({"orange-hat": 30}))
    answer(page, "Whose card is this?", "Remove the photo")
    expect(page.locator(".question")).to_be_hidden()
    tap_left(page, Anna=0, Ben=1)
    press(page, "Save")

    press(page, "See or change round 1", "link")
    swap()
    # Anna's marks have the colour of the deck that she had in this round.
    expect(page.locator(".score-row .badge").first).to_have_css("--ink", "#cf2f28")
    press(page, "Save")
    expect(page.locator(".standings")).to_be_visible()
    (saved,) = saved_rounds(site, game_url)
    assert [(score["deck"], score["points"]) for score in saved["scores"]] == [("red-plow", 6), (ANNA, 3)]


def test_swapped_decks_are_noticed_by_the_typed_numbers(site, game_url, page, photo, upload, tap_left):
    upload(page, photo({ANNA: 9, BEN: 5}))
    expect_centre(page, 9, 5)
    upload(page, photo({BEN: 4}), "Upload a photo of the Blitz cards")
    expect(page.get_by_label("Blitz cards left: Ben")).to_have_value("4")
    tap_left(page, Anna=4, Ben=0)
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Have Anna and Ben swapped decks?")
    press(page, "Yes")
    expect_centre(page, 5, 9)
    press(page, "Save")
    expect(page.locator(".standings")).to_be_visible()
    assert saved_counts(site, game_url) == [[(5, 4), (9, 0)]]


def test_eight_players_fit_a_phone_and_each_number_is_one_tap(site, open_phone, tap_twice):
    names = ["Anna", "Ben", "Bea", "Christopher", "Dag", "Eli", "Frida", "Øystein"]
    players = [{"name": name, "deck": deck} for name, deck in zip(names, STOCK_DECKS, strict=False)]
    game = site.post("/api/games", json={"players": players}).json()["id"]
    page = open_phone(f"{site.base_url}/#/game/{game}/round", viewport={"width": 360, "height": 640})
    expect(page.locator(".score-row .badge")).to_have_text(["A", "Bn", "Ba", "C", "D", "E", "F", "Ø"])

    tap_twice(page, page.locator(".keys button", has_text="17"), page.locator(".keys.large"))
    expect(page.get_by_label("Blitz cards left: Anna")).to_have_value("")
    for number in (0, 20, 3):
        key(page, number)
    page.get_by_label("Centre cards: Ben").click()
    page.keyboard.type("15")
    expect(page.get_by_label("Points: Ben")).to_have_value("+9")
    press(page, "Undo")
    expect_centre(page, 17, 20)

    page.set_viewport_size({"width": 844, "height": 390})
    page.get_by_label("Blitz cards left: Anna").click()
    keys, bar = (page.locator(part).bounding_box() for part in (".keys", ".action-bar"))
    assert 0 <= keys["y"] <= bar["y"] - keys["height"]
    page.set_viewport_size({"width": 360, "height": 640})

    page.get_by_label("Points: Bea").click()
    for number in ("\N{MINUS SIGN}14", 0, 1, 2, 3, 40):
        key(page, number)
    page.evaluate("scrollTo(0, 0)")
    scores, bar = (page.locator(part).bounding_box() for part in (".scores", ".action-bar"))
    assert scores["y"] + scores["height"] <= bar["y"]
    press(page, "Save")
    expect(page.locator(".standings")).to_be_visible()
    assert [score["points"] for score in saved_rounds(site, page.url)[0]["scores"]] == [17, 14, -14, 0, 1, 2, 3, 40]


def test_a_guest_enters_only_their_own_numbers_round_after_round(site, open_phone, game_url):
    game = game_url.rpartition("/")[2]
    page = open_phone(f"{game_url}/me", locale="nb-NO")
    press(page, "Ben")
    for number in ("2", "14"):
        page.locator(".keys").get_by_role("button", name=number, exact=True).click()
    expect(page.get_by_text("Tallene dine er inne.")).to_be_visible()
    assert "Anna" not in page.locator("main").inner_text()

    draft = site.post(f"/internal/games/{game}/drafts", json={}).json()
    path, anna = f"/internal/games/{game}/drafts/{draft['id']}", next(iter(draft["review"]["seats"]))
    draft = site.put(path, json={**draft, "review": {**draft["review"], "points": {anna: 30}}}).json()
    site.post(f"{path}/save", json={"revision": draft["revision"]})
    expect(page.get_by_role("heading", name="Runde 2")).to_be_visible()
    expect(page.locator(".standing .total")).to_contain_text("10")
    page.reload()
    expect(page.locator(".past-rounds")).to_contain_text("14 i midten, 2 igjen")

    rematch = site.post(f"/internal/games/{game}/rematch").json()["id"]
    expect(page).to_have_url(f"{site.base_url}/#/game/{rematch}/me")
    expect(page.get_by_role("heading", name="Runde 1")).to_be_visible()

    page.goto(f"{site.base_url}/#/game/{rematch}/round")
    with page.expect_file_chooser() as chooser:
        press(page, "Last opp")
    chooser.value.set_files({"name": "list.jpg", "mimeType": "image/jpeg", "buffer": b"%PDF-1.4 a shopping list"})
    expect(page.locator("#notices")).to_contain_text("Filen er ikke et bilde")
    assert "this is" not in page.locator("#notices").inner_text()
