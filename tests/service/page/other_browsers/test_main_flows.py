import base64

from blitzcam import Doubt

DROP = """
const files = new DataTransfer();
files.items.add(new File([Uint8Array.from(atob("%s"), (c) => c.charCodeAt(0))], "table.jpg"));
dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: files }));
"""
NOTE_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
"""


def test_a_game_is_started_photographed_typed_shared_and_shown(site, other_browser, photo):
    def press(text, within=""):
        browser.tap(f"({within}//*[self::a or self::button][normalize-space() = '{text}'])[last()]")

    def save(*numbers):
        for number in numbers:
            press(number, "//*[@aria-label = 'Number keys']")
        press("Save")
        browser.find("//*[contains(@class, 'standings')]")

    browser = other_browser
    browser.open(str(site.base_url))
    browser.run(NOTE_ERRORS)
    press("New game")
    browser.type("//input[@aria-label = 'Player 1']", "Anna")
    browser.type("//input[@aria-label = 'Player 2']", "Bjørn")
    press("Start the game")
    browser.find("//*[contains(@class, 'standings')]")

    jpeg = photo({"green-pump": 38, "red-carriage": 5}, warnings=[Doubt("maybe-missed", "", places=((900, 700),))])
    browser.run(DROP % base64.b64encode(jpeg).decode())
    browser.tap("//*[contains(@class, 'question')]//*[contains(@class, 'close-up')]")
    browser.tap("//dialog//button[contains(., 'Bjørn')]")
    press("The marks are right")
    save(0, 4)
    press("Type")
    save(37, 0, 9, 3)
    browser.find("//*[normalize-space() = 'Anna wins!']")
    (game,) = site.get("/internal/games").json()
    assert [(player["name"], player["total"]) for player in game["players"]] == [("Anna", 75), ("Bjørn", 1)]

    press("Share")
    browser.find("//dialog//img[starts-with(@src, 'blob:')]")
    browser.tap("//dialog//button[@aria-label = 'Close']")
    press("Scoreboard")
    browser.find("//*[contains(@class, 'board')]//*[contains(., 'Anna wins!')]")
    assert browser.run("return errors") == []
