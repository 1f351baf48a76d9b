"""Visits every screen and sheet. Each stop is yielded by name, for a test to inspect or a camera to picture."""

import dataclasses

from engine import Pile
from engine.cards import parse_card
from referee.judge.book import Choice, Question
from tests.webui.evening import DEAL
from webui.commands import Undo
from webui.table import DeckCrop, Decks, ShownChipCount

A_MOMENT_MS = 600  # after which a tap is taken to be meant for what the page shows
PLAYERS = ("Ann", "Bo", "Cy")


def button(page, name, exact=True):
    """It is looked for in the open sheet if there is one, since nothing behind it can be reached.

    The choice is part of the locator, so that it is made afresh if a sheet closes while a tap is waiting.
    """
    scope = page.locator("dialog[open], body:not(:has(dialog[open])) #app")
    roles = [scope.get_by_role(role, name=name, exact=exact) for role in ("button", "link", "switch")]
    return roles[0].or_(roles[1]).or_(roles[2]).first


def tap(page, name, exact=True):
    button(page, name, exact).click()


def tap_start(page, words):
    tap(page, words, exact=False)


def shows(page, text):
    page.get_by_text(text).locator("visible=true").first.wait_for()


def visit(page, route, text):
    page.evaluate("route => { location.hash = route }", route)
    shows(page, text)


def begin(page, evening, *lines, **options):
    """Starts a game, and lets enough time pass on the page for a tap to be meant for it."""
    evening.start(*lines, **options)
    page.evaluate("location.hash = ''")
    page.locator(f"html[data-revision='{evening.state.revision}']:not(:has(.shield.whole))").wait_for()
    page.clock.fast_forward(A_MOMENT_MS)


def dismiss(page):
    page.keyboard.press("Escape")
    page.locator("dialog[open]").wait_for(state="detached")


def tour(page, evening):
    """`evening` needs a camera."""
    for part in (_setting_up, _playing, _referee_speaking, _rounds_ending, _looking_back, _the_rest):
        yield from part(page, evening)


def _setting_up(page, evening):
    shows(page, "Start a game")
    yield "welcome"
    tap(page, "Start a game")
    for name in PLAYERS:
        page.get_by_label("Add a name").fill(name)
        tap(page, "Add")
    yield "setup"
    tap_start(page, "Bo: emblem")
    tap(page, "cat")
    yield "person"
    dismiss(page)
    tap_start(page, "Our own rules")
    yield "own-rules"
    dismiss(page)
    tap(page, "Start the game")
    shows(page, "Cy deals")
    yield "waiting"
    tap(page, "Type the deal")
    tap(page, "7 of hearts")
    yield "deal"
    dismiss(page)


def _playing(page, evening):
    evening.tell(DEAL, "play KS NE", "play QH NE", "play 6S N", "draw", "draw", "play 8D E", "play 3S W")
    evening.tell("play KD SW", "play JC NE", "draw")
    shows(page, "Cy drew a card")
    yield "table"
    for button, name in (("north:", "pile"), ("Fix", "fix"), ("More", "more"), ("Menu", "menu")):
        tap_start(page, button)
        yield name
        dismiss(page)
    page.locator(".player").nth(1).click()
    yield "player"
    dismiss(page)
    visit(page, "plays", "Ann played")
    yield "plays"
    tap_start(page, "Ann played")
    yield "correct"
    tap_start(page, "was missed")
    shows(page, "played a card")
    yield "missed"
    visit(page, "tv", "Ann's turn")
    yield "tv"
    visit(page, "", "Undo")


def _referee_speaking(page, evening):
    evening.find_places()
    evening.tell("play 5C N")
    shows(page, "Let it stand")
    yield "alarm"
    evening.tell("takeback")
    choices = (Choice("The 5 of hearts", ()), Choice("The 5 of diamonds", ()))
    evening.see(lambda book: book.ask(Question("which", "Which card is on the north pile?", choices, (Pile.N,))))
    shows(page, "The referee asks")
    yield "question"
    tap(page, "The 5 of hearts")
    evening.tell("play 5H N arm Bo")
    shows(page, "That was Bo's own card")
    yield "notice"
    tap(page, "Dismiss")
    visit(page, "aim", "All nine places")
    page.locator(".handle").first.wait_for()
    yield "aim"
    visit(page, "", "Undo")


def stage(evening, **parts):
    """Shows the pages a state that only real cards or chips under a real camera could cause."""
    camera = evening.referee._session.camera
    camera.shown_in = lambda snapshot: dataclasses.replace(type(camera).shown_in(camera, snapshot), **parts)
    evening.settle()


def _rounds_ending(page, evening):
    evening.tell("out Ann")
    shows(page, "Took the pot")
    evening.tell("draw: start")
    evening.table.submit(Undo())
    shows(page, "Redo")
    yield "receipt"
    tap_start(page, "Change the points")
    page.get_by_label("Bo", exact=True).fill("1.5")
    yield "points"
    page.get_by_label("Bo", exact=True).fill("15")
    tap(page, "Save the score")
    shows(page, "Are you sure?")
    yield "consent"
    dismiss(page)
    marks = tuple((0.2 + n % 5 * 0.13, 0.25 + n // 5 * 0.2, 0.04) for n in range(14))
    stage(evening, chip_count=ShownChipCount(len(marks), True, marks, "camera", 0.75, (marks[:4], marks[4:])))
    shows(page, "Which should score?")
    yield "chips"
    tap(page, "Check the rings")
    yield "rings"
    dismiss(page)
    stage(evening)
    evening.start(DEAL, "hand Bo 3", "out Ann", rules="family")
    shows(page, "Pick Bo's 3 cards")
    yield "hands"
    tap_start(page, "Pick Bo's")
    tap(page, "queen of spades")
    yield "hand"
    begin_result(page, evening, "family", "Bo's cards")
    tap(page, "queen of spades")
    yield "result-cards"
    begin_result(page, evening, "boxed", "How many cards")
    yield "result-counts"
    evening.start("result Bo 8", "result Ann 9", target="10")
    evening.play_game(seed=1)
    shows(page, "the game!")
    yield "over"


def begin_result(page, evening, rules, text):
    evening.start(rules=rules)
    page.locator(f"html[data-revision='{evening.state.revision}']").wait_for()
    for label in ("More", "Enter a round's result", "Ann"):
        tap_start(page, label)
    shows(page, text)


def _looking_back(page, evening):
    visit(page, "history", "Wins")
    yield "history"
    tap_start(page, " won")
    shows(page, "The score by round")
    yield "game"
    tap_start(page, "Round 3")
    page.get_by_label("Step", exact=True).fill("14")
    yield "round"
    visit(page, "family", "Wins in a row")
    yield "family"


def _the_rest(page, evening):
    stops = {"guide/1": "One lower", "rules": "Winning", "settings": "Buzzer", "seat": "Turn it"}
    stops |= {"checkup": "Check again", "backup": "Download a backup"}
    for route, text in (stops | {"phones": "This phone", "card": "Join the Wi-Fi"}).items():
        visit(page, route, text)
        yield route.partition("/")[0]
    cards = (parse_card("JS"), None, *map(parse_card, ("7H", "KD", "2C")))
    crops = tuple(DeckCrop(n, "camera", card, n < 2) for n, card in enumerate(cards))
    stage(evening, decks=Decks(("blue box",), None, "checking", crops))
    visit(page, "deck", "2 to check")
    yield "deck"
    page.context.clear_cookies()
    page.reload()
    shows(page, "Type the table's code")
    yield "join"
