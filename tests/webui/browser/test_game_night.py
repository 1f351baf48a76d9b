"""Whole games tapped into the page, and phones that misbehave."""

import re

import pytest
from playwright.sync_api import expect

from engine import Log, Rules, parse_card, read_record
from engine.actions import Deal, Draw, End, Move, Play, Result, Show
from engine.piles import pile_name
from tests.referee.session.rig import until
from tests.webui.browser.tour import A_MOMENT_MS, shows, tap, tap_start, visit
from tests.webui.evening import DEAL, KEY, SHORT_ROUND, card_name, round_of_play
from webui import Site
from webui.commands import Replace


def tap_pile(page, pile):
    tap(page, re.compile(f"^{pile_name(pile)}:"))


def tap_in(page, game, action):
    match action:
        case Deal(piles):
            tap(page, "Deal")
            for card in piles.values():
                tap(page, card_name(card))
        case Play(card, pile, drawn):
            tap_pile(page, pile)
            tap_start(page, card_name(card))
            if card.rank == 13 and game.drawer not in (None, game.turn):
                tap(page, game.drawer if drawn else game.turn)
        case Move(source, target):
            tap_pile(page, source)
            tap(page, f"Move onto {card_name(game.piles[target][-1])}" if game.piles[target] else f"Move to {target}")
        case Draw() | End():
            page.clock.fast_forward(A_MOMENT_MS)
            page.locator(".dock .primary").click()
        case Show(player, cards):
            tap_start(page, f"Pick {player}'s")
            for card in cards:
                tap(page, card_name(card))


def catch_up(page, evening, game):
    until(lambda: evening.game.standing() == game.standing())
    page.locator(f"html[data-revision='{evening.state.revision}']:not(:has(dialog[open]))").wait_for()


def misread_and_correct(page, evening, play):
    """Makes the play look like the other card of its rank and colour, as a camera might, then puts it right."""
    twin = f"{str(play.card)[:-1]}{dict(zip('CDHS', 'SHDC', strict=True))[play.card.suit]}"
    evening.table.submit(
        Replace(next(s.id for s in evening.state.steps if s.action == play), (f"play {twin} {play.pile}",))
    )
    visit(page, "plays", "Tap one")
    tap_start(page, f"played {card_name(parse_card(twin))}")
    tap(page, card_name(play.card))
    visit(page, "", "Undo")


def set_up(page, way):
    tap(page, "Start a game")
    for name in ("Bo", "Ann"):
        page.get_by_label("Add a name").fill(name)
        page.keyboard.press("Enter")
    tap(page, "Bo deals")
    tap_start(page, way)
    tap_start(page, "Our own rules")
    page.get_by_label("Play to", exact=True).fill("30")
    tap(page, "Done")
    tap(page, "Start the game")
    shows(page, "Seven cards each")


@pytest.mark.parametrize(
    ("size", "rules", "winner"),
    [((360, 740), "boxed", "Bo"), ((1920, 1080), "classic", "Ann")],
    ids=["phone", "television"],
)
def test_a_whole_game_is_tapped_in_with_a_correction(evening, open_phone, size, rules, winner):
    page = open_phone(evening, *size)
    set_up(page, rules)
    truth, plays = Log(("Ann", "Bo"), Rules.of(rules, {"target": 30})), []
    for action in round_of_play(lambda: truth.game, SHORT_ROUND):
        tap_in(page, truth.game, action)
        truth.append(action)
        catch_up(page, evening, truth.game)
        if isinstance(action, Play) and len(plays := [*plays, action]) == 4:
            misread_and_correct(page, evening, plays[0])
            catch_up(page, evening, truth.game)
    shows(page, "wins the round")

    tap(page, "Result")
    tap(page, "Just type the points")
    page.get_by_label("Bo", exact=True).fill("60")
    tap(page, "Save the score")
    truth.append(Result({"Bo": 60}))
    shows(page, f"{winner} wins the game!")
    expect(page.locator(".scoreboard .score")).to_have_text([f"score {total}" for total in truth.game.scores.values()])

    visit(page, f"game/{evening.state.game_id}", "The score by round")
    with page.expect_download() as download:
        tap(page, "Record")
    assert read_record(download.value.path().read_text("utf-8")).game.standing() == truth.game.standing()


@pytest.fixture
def phone(evening, open_page):
    evening.start(DEAL)
    page = open_page(evening.site.join_url)
    shows(page, "Ann's turn")
    return page


def test_a_tap_just_after_someone_elses_is_refused_with_the_reason(evening, phone):
    phone.evaluate("performance.now = () => 1000")
    evening.tell("draw")
    shows(phone, "Bo's turn")
    tap(phone, "Pass and draw")
    shows(phone, "The game has moved on")
    assert evening.game.turn == "Bo"


def test_a_tap_whose_answer_is_lost_is_retried_and_counts_once(evening, phone):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    phone.route("**/ui/do", lose_the_answer, times=1)
    with phone.expect_response("**/ui/do") as retry:
        tap(phone, "Pass and draw")
    assert (retry.value.status, evening.game.turn) == (200, "Bo")


def test_a_phone_says_that_it_is_cut_off_and_catches_up_without_a_reload(evening, phone):
    phone.evaluate("window.sameVisit = true")
    evening.site.close()
    shows(phone, "Cut off from the table")
    evening.tell("draw")
    evening.site = Site(evening.table, "127.0.0.1", evening.site.port, KEY)
    evening.site.start()
    shows(phone, "Bo's turn")
    expect(phone.get_by_text("Cut off")).to_have_count(0)
    assert phone.evaluate("window.sameVisit")


def test_a_stream_that_goes_silent_counts_as_cut_off(evening, open_phone):
    page = open_phone(evening)
    shows(page, "Start a game")
    page.route("**/ui/events", lambda route: route.abort())
    page.clock.fast_forward(11_000)
    shows(page, "Cut off from the table")


def test_a_watcher_has_no_controls_until_it_types_the_code(evening, open_page):
    evening.start(DEAL, "play 6H N")
    page = open_page(evening.site.url)
    expect(page.get_by_role("alert")).to_contain_text("Ann!")
    expect(page.get_by_role("button")).to_have_count(1)  # the menu
    tap(page, "Join to play")
    page.get_by_label("The table's code").fill(evening.site.join_url.rpartition("/")[2].lower())
    tap(page, "Join")
    tap(page, "Let it stand")
    until(lambda: evening.game.hands["Ann"] == 6)


def test_awkward_names_stay_text_and_can_be_corrected(evening, phone):
    names = ("<img src=x onerror=a()>", "=1+1", "O'Neil, Jr #2", "李", "constructor", "W" * 40)
    evening.start(DEAL, players=names)
    expect(phone.locator(".player b")).to_have_text(list(names))
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    tap(phone, re.compile("^O'Neil"))
    tap(phone, "It is O'Neil, Jr #2's turn")
    until(lambda: evening.game.turn == "O'Neil, Jr #2")
    assert phone.locator("img").count() == 0
