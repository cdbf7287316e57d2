"""Starting games, the score sheet and the records, on one phone and on two."""

import csv
import io
import re

import numpy as np
from PIL import Image

from blitzcam.vision.classification import taught, teaching

from .steps import expect, press

MINUS = "\N{MINUS SIGN}"
WIN = {"Anna": (40, 0), "Ben": (5, 1)}


def expect_totals(page, **totals):
    expect(page.locator(".standings .name")).to_have_text(list(totals))
    expect(page.locator(".standings .total")).to_have_text([f"{n}".replace("-", MINUS) for n in totals.values()])


def test_the_taps_from_the_first_screen_to_a_first_saved_round(site, open_phone, tap_twice):
    def taps_of_a_game():
        page.get_by_role("link", name="Type", exact=True).click()
        for number in 17, 0, 9, 3, 12, 1, 6, 2:
            page.locator(".keys").get_by_role("button", name=str(number), exact=True).click()
        # A stray second tap is not counted. In the winning round it would land on "Same players again".
        tap_twice(page, page.get_by_role("button", name="Save", exact=True), page.locator(".standings"))
        expect_totals(page, Anna=17, Clara=10, Ben=3, David=2)
        return page.evaluate("taps.splice(0).length")

    page = open_phone(str(site.base_url))
    page.evaluate("window.taps = []; addEventListener('pointerdown', () => taps.push(1), true)")
    press(page, "New game", "link")
    page.get_by_role("textbox", name="Player 1").click()
    page.keyboard.type("Anna\nBen\nClara\nDavid\n")
    assert taps_of_a_game() == 12
    # The round has added no step to Back.
    page.go_back()
    expect(page.get_by_role("link", name="My numbers")).to_be_visible()

    game = site.get("/internal/games").json()[0]
    site.put(f"/internal/games/{game['id']}/setup", json={"was": game, "now": game | {"target": 10}})
    press(page, "Same players again")
    assert taps_of_a_game() == 11
    assert len(site.get("/internal/games").json()) == 2


def test_the_regulars_start_from_the_first_screen_which_follows_other_devices(site, played, open_phone):
    played({"Anna": (9, 0), "Clara": (3, 1)}, target=5)
    page = open_phone(str(site.base_url))
    expect(page.locator(".regular")).to_have_text(["Anna", "Clara"])
    played(WIN, target=30, rules={"blitz_bonus": 5})
    expect(page.locator(".regular[aria-pressed=true]")).to_have_text(["Anna", "Ben"])
    expect(page.locator(".leader-row", has_text="Anna").locator(".wins")).to_have_text("2won of 2")
    press(page, "Clara")
    # Another phone's change leaves the picks alone.
    older = site.get("/internal/games").json()[1]
    now = older | {"players": [older["players"][0], older["players"][1] | {"blitz_pile": 5}]}
    site.put(f"/internal/games/{older['id']}/setup", json={"was": older, "now": now})
    expect(page.locator(".hero-rules")).to_contain_text("Own Blitz Pile sizes")
    press(page, "Start with these 3")
    expect_totals(page, Anna=0, Ben=0, Clara=0)
    new, _, _ = site.get("/internal/games").json()
    seats = [(player["deck"], player["blitz_pile"]) for player in new["players"]]
    assert seats == [("green-pump", 10), ("blue-plow", 10), ("yellow-pail", 5)]
    assert (new["target"], new["rules"]["blitz_bonus"]) == (30, 5)
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Round 1 is on")


def test_house_rules_teams_and_a_handicap_are_set_up_and_played(site, played, open_phone, tap_twice):
    played(*[{"Anna": (12, 0), "Ben": (8, 1)}] * 3)
    page = open_phone(f"{site.base_url}/#/new")
    press(page, "Anna")
    press(page, "Ben")
    page.get_by_role("textbox", name="Player 3").fill("\u3164")
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("can't be invisible")
    page.get_by_role("textbox", name="Player 3").fill("Be\u200bn")
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("Two players are called Ben")
    page.get_by_role("textbox", name="Player 3").fill("Cy")
    press(page, "Fixed rounds", "radio")
    page.get_by_role("spinbutton", name="Rounds to play").fill("2")
    page.get_by_text("House rules").click()
    more = page.get_by_role("button", name="Bonus for Blitz: more")
    tap_twice(page, more, more)
    press(page, "Suggest head starts")
    # Under these rules Anna has made 14 a round and Ben 6, and a newcomer counts as their average.
    for name, head_start in {"Ben": "16", "Anna": "0", "Cy": "8"}.items():
        expect(page.get_by_role("spinbutton", name=f"Head start: {name}")).to_have_value(head_start)
    press(page, "Blitz Pile: Anna: more")
    press(page, "2", "radio")
    page.get_by_label("Name of team 1").fill("<b>Old")
    page.reload()
    press(page, "Start the game")
    expect_totals(page, **{"South": 16, "<b>Old": 8})
    played(*[{"Anna": (9, 11), "Ben": (1, 1), "Cy": (30, 0)}] * 2, to=page.url)
    expect(page.get_by_role("heading", name="<b>Old wins!")).to_be_visible()
    expect_totals(page, **{"<b>Old": 46, "South": 14})


def test_rules_stay_with_their_player_and_team_names_can_be_swapped(site, played, open_phone):
    played({"Clara": (9, 0), "David": (1, 1)}, target=5)
    child = {"name": "Ida", "head_start": 10, "blitz_pile": 5, "never_negative": True}
    game = site.post("/api/games", json={"players": [{"name": "Anna"}, child], "target": 5}).json()
    played({"Anna": (9, 0), "Ida": (1, 1)}, to=game["id"])
    page = open_phone(str(site.base_url))
    press(page, "New names or rules", "link")
    for name in "Ida", "Clara", "Ida":
        press(page, name)
    page.get_by_text("House rules").click()
    page.get_by_role("spinbutton", name="Head start: Anna").fill("3")
    page.keyboard.press("Enter")
    press(page, "2", "radio")
    for number, name in (1, "South"), (2, "North"):
        page.get_by_label(f"Name of team {number}").clear()
        page.keyboard.type(name)
    page.get_by_label("A round's winner is dealt one more Blitz card").check()
    press(page, "Start the game")
    expect_totals(page, South=3, North=0)
    new, _, _ = site.get("/internal/games").json()
    assert [[player[rule] for rule in (*child, "team")] for player in new["players"]] == [
        ["Anna", 3, 10, False, "South"],
        ["Clara", 0, 10, False, "North"],
        ["Ida", 0, 5, True, "South"],
    ]
    assert new["rules"]["winner_extra"]


def test_a_round_is_typed_and_corrected_by_the_rules_that_it_was_dealt(site, played, open_phone):
    url = played({"Anna": (9, 0), "Ben": (1, 8)}, rules={"winner_extra": True})
    (game,) = site.get("/internal/games").json()
    players = [game["players"][0], game["players"][1] | {"blitz_pile": 5, "never_negative": True}]
    site.put(f"/internal/games/{game['id']}/setup", json={"was": game, "now": game | {"players": players}})
    page = open_phone(f"{url}/round/{game['rounds'][0]['id']}")
    page.get_by_label("Centre cards: Ben").fill("2")
    expect(page.get_by_label("Points: Ben")).to_have_value("0")
    page.get_by_label("Centre cards: Ben").fill("20")
    press(page, "Save")
    expect_totals(page, Anna=9, Ben=4)
    press(page, "Type", "link")
    for number in 1, 11, 7, 0:
        press(page.locator(".keys"), str(number))
    press(page, "Save")
    expect_totals(page, Ben=11, Anna=-12)


def test_a_ligretto_game_with_a_taught_deck_and_changing_players(site, open_phone, photo, upload, monkeypatch):
    specimen = np.zeros((*taught.SPECIMEN_WH[::-1], 3), np.uint8)
    monkeypatch.setattr(teaching, "find_backs", lambda _: [[(0, 0), (50, 0), (50, 80), (0, 80)]])
    monkeypatch.setattr(teaching, "teach", lambda deck, *_: taught.keep(deck, [specimen]) or teaching.Learned(1, True))
    page = open_phone(str(site.base_url))
    press(page, "New game", "link")
    press(page, "Ligretto", "radio")
    page.get_by_role("button", name="Change deck").first.click()
    press(page, "Teach a deck")
    page.get_by_label("Name of the deck").fill("Stars & <b>")
    upload(page, photo())
    press(page, "Learn it")
    expect(page.get_by_role("button", name="Change deck: Stars & <b>")).to_be_visible()
    page.get_by_role("textbox", name="Player 1").click()
    page.keyboard.type("<i>Anna\nBen")
    page.go_back()
    press(page, "New game", "link")
    press(page, "Start the game")
    expect(page.get_by_role("heading", name="Ligretto to 99")).to_be_visible()

    press(page, "Players and rules", "link")
    press(page, "Sitting out", "radio")
    press(page, "Add a player")
    page.keyboard.type("Cy\n")
    expect_totals(page, **{"<i>Anna": 0, "Ben": 0, "Cy": 0})
    expect(page.locator(".standings .away")).to_contain_text("Ben")
    # Saving went back to the sheet, and added no step.
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Round 1 is on")

    press(page, "Decks", "link")
    press(page, "Remove Stars & <b>")
    press(page, "Remove")
    expect(page.locator(".taught li")).to_have_count(0)
    assert taught.taught_names() == ()


def test_a_double_tap_undoes_one_round_and_no_round_is_put_back_twice(played, open_phone, tap_twice):
    page = open_phone(url := played(*[{"Anna": (centre, 0), "Ben": (2, 1)} for centre in (1, 2, 4)]))
    undo = page.get_by_role("button", name="Undo round")
    # With the button kept in its place, as it is under a long sheet.
    undo.wait_for()
    page.evaluate("""{ const style = new CSSStyleSheet(); document.adoptedStyleSheets = [style];
      style.replaceSync(".scrolling ~ .button { position: fixed; top: 40%; z-index: 9 }"); }""")
    tap_twice(page, undo, page.get_by_role("button", name="Undo round 2"))
    expect_totals(page, Anna=3, Ben=0)
    expect(page.locator(".removed li")).to_have_count(1)
    press(page, "Undo round 2")
    expect_totals(page, Anna=1, Ben=0)
    # Its notice is still up, and leaves the round's own Undo free.
    press(page, "Type", "link")
    page.locator(".keypad").wait_for()
    bar = page.locator(".title-bar").bounding_box()
    tops = page.locator(".notice").evaluate_all("(notices) => notices.map((each) => each.getBoundingClientRect().top)")
    assert all(top > bar["y"] + bar["height"] for top in tops)
    page.go_back()
    page.reload()

    played({"Anna": (20, 0), "Ben": (2, 1)}, to=url)
    press(page, "Put back round 2")
    expect(page.get_by_role("dialog")).to_contain_text("Anna +20")
    press(page, "Yes, keep the new one")
    expect_totals(page, Anna=21, Ben=0)
    press(page, "Put back round 2")
    press(page, "Yes, use the removed one")
    expect_totals(page, Anna=3, Ben=0)
    press(page, "Erase round 2")
    press(page, "Erase it")
    expect(page.locator(".removed li")).to_have_count(1)


def test_the_end_of_a_game_on_two_phones(site, played, open_phone):
    url = played(WIN, WIN | {"Anna": (1, 0)}, target=50)
    page, other = open_phone(url), open_phone(url, permissions=["clipboard-read"])
    press(page, "Players and rules", "link")
    page.get_by_role("spinbutton", name="Points to win").fill("40")
    press(page, "Save")
    expect(other.get_by_role("alert")).to_contain_text("Anna had already won after round 1")
    press(other, "End after round 1")
    expect_totals(page, Anna=40, Ben=3)

    press(other, "Share")
    press(other, "Copy text")
    assert other.evaluate("navigator.clipboard.readText()") == "🏆 Anna wins! Dutch Blitz to 40: Anna 40, Ben 3"
    with other.expect_download() as download:
        press(other, "Save picture", "link")
    picture = Image.open(download.value.path()).convert("RGB")
    assert (picture.width, picture.getpixel((700, 340))) == (1080, (0xF5, 0xC0, 0x2E))
    press(other, "Close")

    for device in page, other:
        press(device, "Same players again")
        expect_totals(device, Anna=0, Ben=0)
    assert (page.url, len(site.get("/internal/games").json())) == (other.url, 2)
    site.delete(f"/internal/games/{page.url.rpartition('/')[2]}")
    expect(other.locator(".sheet-screen")).to_contain_text("has been deleted")
    expect(other.get_by_role("link", name="Type")).to_have_count(0)


def test_spellings_are_merged_and_a_backup_brings_a_game_back(site, played, open_phone):
    played({"Ana": (9, 0), "Ben": (3, 1)}, target=5)
    lost = played(WIN, target=5).rpartition("/")[2]
    page = open_phone(str(site.base_url))
    press(page, "All records", "link")
    page.locator(".leader-row", has_text="Anna").click()
    page.get_by_label("The other name").select_option("Ben")
    press(page, "Merge")
    expect(page.get_by_role("dialog")).to_contain_text("they are two people")
    page.get_by_label("The other name").select_option("Ana")
    press(page, "Merge")
    expect(page.locator(".leader-row .name")).to_have_text(["Anna", "Ben"])
    page.locator(".leader-row", has_text="Anna").click()
    expect(page.locator(".duels li")).to_have_text("Ben2\N{EN DASH}0")
    press(page, "Close")
    press(page, "Season", "radio")
    page.get_by_label("The season began").fill("2200-01-01")
    expect(page.get_by_text("No rounds yet")).to_be_visible()

    page.go_back()
    press(page, "Back up or restore")
    with page.expect_download() as download:
        press(page, "Download a backup", "link")
    site.delete(f"/internal/games/{lost}")
    whole = download.value.path().read_bytes()
    for content, outcome in (whole[:-40], "mine.zip is damaged. Nothing was changed."), (whole, "Added 1 game"):
        page.locator("dialog input").set_input_files({"name": "mine.zip", "mimeType": "", "buffer": content})
        expect(page.get_by_role("dialog")).to_contain_text(outcome)
    expect(page.locator(".games li")).to_have_count(2)


def test_every_screen_speaks_norwegian_fits_360_pixels_and_names_its_controls(site, played, open_phone):
    names = ["Anna", *(f"Spiller{'W' * 50}{seat}" for seat in range(11))]
    game = played({name: (seat, seat % 3) for seat, name in enumerate(names)}, target=5).partition("#/")[2]
    page = open_phone(str(site.base_url), locale="nb-NO")
    screens = {
        "": "Hvem er med?",
        "new": "Nytt spill",
        "records": "Statistikk",
        "decks": "Kortstokker",
        "help": "Regler og fototips",
        f"{game}/players": "Spillere og regler",
        f"{game}/round": "Runde 2",
        "game/none": "Det gikk ikke",
        game: "Dutch Blitz til 5",
    }
    for path, title in screens.items():
        page.goto(f"{site.base_url}/#/{path}")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        for role in ("button", "link", "textbox", "radio"):
            assert page.get_by_role(role).count() == page.get_by_role(role, name=re.compile(r"\S")).count(), path
    assert page.locator("html").get_attribute("lang") == "nb"

    expect(page.get_by_role("button", name="Forrige kolonner")).to_be_hidden()
    press(page, "Flere kolonner")
    expect(page.get_by_role("button", name="Forrige kolonner")).to_be_visible()
    press(page, "Del resultatet")
    sheet = site.get(page.get_by_role("link", name="Last ned som CSV").get_attribute("href")).content
    ranges = "Foreløpig", "Laveste poeng", "Høyeste poeng", "Laveste sum", "Høyeste sum"
    assert list(csv.reader(io.StringIO(sheet.decode("utf-8-sig")), delimiter=";"))[:2] == [
        ["Runde", "Spiller", "Kortstokk", "I midten", "Blitz igjen", "Poeng", "Sum", "Lag", "Forsprang", *ranges],
        ["1", "Anna", "Grønn pumpe", "0", "0", "0", "0", "", "0", "0", "", "", "", ""],
    ]
