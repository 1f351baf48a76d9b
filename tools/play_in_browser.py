"""Taps one whole game into the page in Firefox or WebKit, which the tests' Chromium cannot speak for.

    python -m tools.play_in_browser firefox              # needs firefox-esr and geckodriver
    xvfb-run python -m tools.play_in_browser webkit      # needs webkit2gtk-driver

Both need the `browsers` and `test` extras. It starts its own table with no camera, and exits 1 at the first thing that
the page gets wrong. A second argument names a PNG file for a picture of the last screen.
"""

import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

from engine import Card, Game, Log, Rules
from engine.actions import Action, Deal, Move, Play, Result
from engine.piles import pile_name
from tests.webui.evening import SHORT_ROUND, Evening, card_name, round_of_play

PATIENCE_SECONDS = 60
PHONE_SIZE = (500, 900)  # Firefox's window goes no narrower
NOT_YET = (
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
    exceptions.StaleElementReferenceException,
)
FIND = """const scope = document.querySelector("dialog[open]") ?? document.getElementById("app");
    const label = (node) =>
        node.getAttribute?.("aria-label") ?? node.data ?? [...node.childNodes].map(label).join("");
    const targets = [...scope.querySelectorAll("a, button, input")], wanted = arguments[0];
    const found = targets.find((node) => label(node).startsWith(wanted))
        ?? targets.find((node) => label(node).includes(wanted));
    found?.scrollIntoView({ block: "center" });
    return document.querySelector(".shield") ? null : found;"""


class BrowserPhone:
    def __init__(self, browser: WebDriver) -> None:
        self.browser = browser
        self._wait = WebDriverWait(browser, PATIENCE_SECONDS, poll_frequency=0.05, ignored_exceptions=NOT_YET)

    def tap(self, *labels: str) -> None:
        for label in labels:
            self._wait.until(lambda _, label=label: self._tapped(label), f"Nothing to tap is called {label!r}.")

    def type(self, label: str, text: str) -> None:
        self.tap(label)
        self.browser.find_element(By.CSS_SELECTOR, f"input[aria-label='{label}']").send_keys(text)

    def shows(self, text: str) -> None:
        script = "return document.body.textContent.includes(arguments[0])"
        self._wait.until(lambda browser: browser.execute_script(script, text), f"The page never said {text!r}.")

    def agrees(self, evening: Evening, game: Game) -> None:
        """Waits until the table stands as `game` does, and the page has caught up with no sheet open."""

        def is_so(browser: WebDriver) -> bool:
            caught_up = f"html[data-revision='{evening.state.revision}']:not(:has(dialog[open], .shield.whole))"
            return evening.game.standing() == game.standing() and bool(
                browser.find_elements(By.CSS_SELECTOR, caught_up)
            )

        self._wait.until(is_so, f"The table never came to {game.standing()}.")

    def _tapped(self, label: str) -> bool:
        if target := self.browser.execute_script(FIND, label):
            target.click()
        return target is not None


def installed(program: str) -> str:
    return shutil.which(program) or sys.exit(f"{program} is not on PATH. Install it first.")


def open_browser(name: str) -> WebDriver:
    if name == "webkit":
        return webdriver.WebKitGTK(
            webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(installed("WebKitWebDriver"))
        )
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or installed("firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver")))


def taps_for(game: Game, action: Action) -> list[str]:
    match action:
        case Deal(piles):
            return ["Deal", *map(card_name, piles.values())]
        case Play(Card() as card, pile, drawn):
            whose = (
                [game.drawer if drawn else game.turn]
                if card.rank == 13 and game.drawer not in (None, game.turn)
                else []
            )
            return [f"{pile_name(pile)}:", card_name(card), *whose]
        case Move(source, target):
            onto = f"Move onto{card_name(game.piles[target][-1])}" if game.piles[target] else f"Move to {target}"
            return [f"{pile_name(source)}:", onto]
    return ["Draw, end turn" if game.has_played else "Pass and draw"]


def play(phone: BrowserPhone, evening: Evening) -> None:
    phone.browser.get(evening.site.join_url)
    phone.tap("Start a game")
    for name in ("Ann", "Bo"):
        phone.type("Add a name", name + Keys.ENTER)
    phone.tap("Start the game")
    phone.shows("Seven cards each")
    truth = Log(("Ann", "Bo"), Rules())
    for action in round_of_play(lambda: truth.game, SHORT_ROUND):
        phone.tap(*taps_for(truth.game, action))
        truth.append(action)
        phone.agrees(evening, truth.game)

    phone.tap("Undo", "Undo it")
    phone.agrees(evening, truth.steps[-1].before)
    phone.tap("Redo")
    phone.agrees(evening, truth.game)
    phone.tap("Fix")
    phone.shows("Put something right")
    phone.browser.execute_script("history.back()")
    phone.agrees(evening, truth.game)

    phone.tap("Result", "Just type the points")
    phone.type("Bo", "100")
    phone.tap("Save the score")
    truth.append(Result({"Bo": 100}))
    phone.agrees(evening, truth.game)
    phone.shows("Bo wins the game!")
    phone.tap("Menu", "History", "Bo won")
    phone.shows("The score by round")


def main(name: str, picture: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as data, closing(Evening(Path(data))) as evening, open_browser(name) as browser:
        browser.set_window_size(*PHONE_SIZE)
        try:
            play(BrowserPhone(browser), evening)
        except exceptions.TimeoutException as error:
            sys.exit(error.msg)
        finally:
            if picture:
                browser.save_screenshot(picture)
        version = f"{browser.capabilities['browserName']} {browser.capabilities['browserVersion']}"
        print(f"{version}: a whole game, which ended {evening.game.scores}.")


if __name__ == "__main__":
    if sys.argv[1:2] not in (["firefox"], ["webkit"]) or len(sys.argv) > 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
