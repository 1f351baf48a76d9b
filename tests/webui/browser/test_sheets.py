"""A sheet acts on the table that it showed, once; and no tap or typing turns into something else."""

import re

from playwright.sync_api import expect

from tests.referee.session.rig import until
from tests.webui.browser.tour import A_MOMENT_MS, begin, button, dismiss, shows, tap, tap_start, visit
from tests.webui.evening import DEAL
from webui.commands import Reopen


def type_points(page, name, text):
    page.get_by_label(name, exact=True).fill(text)


def open_points(page):
    tap(page, "Result")
    tap(page, "Just type the points")


def open_result(page):
    open_points(page)
    type_points(page, "Cy", "60")


def open_reopening(page):
    tap(page, "Fix")
    tap_start(page, "is not over")
    shows(page, "Round 2 loses its score: Bo 7")


def open_deal(page):
    tap(page, "Deal")
    for card in ("2 of hearts", "3 of spades", "4 of clubs"):
        tap(page, card)


# The game; what one phone opens; what another does meanwhile; the first one's last tap; and what it is told.
OVERTAKEN = {
    "a result": ((), open_result, ["result Cy 60"], "Save the score", "The score: Cy 60"),
    "going back": (("result Ann 5", "result Bo 7"), open_reopening, None, "Go back", "“The score: Bo 7” was taken out"),
    "a deal": ((), open_deal, [DEAL, "play 6S N"], "5 of diamonds", "Ann played 6♠ on 7♥"),
    "a pile": ((DEAL,), lambda page: tap_start(page, "north:"), ["play 6S N"], "Play the 6 of spades", "Ann played 6♠"),
}


def test_a_sheet_that_was_overtaken_keeps_its_table_changes_nothing_and_says_what_happened(evening, open_phone):
    page = open_phone(evening)
    for name, (lines, open_sheet, meanwhile, last_tap, told) in OVERTAKEN.items():
        begin(page, evening, *lines)
        open_sheet(page)
        evening.tell(*meanwhile) if meanwhile else evening.table.submit(Reopen())
        page.locator(f"html[data-revision='{evening.state.revision}']").wait_for()
        before = evening.state.revision
        tap(page, last_tap)
        expect(page.locator("dialog .sentences")).to_contain_text(told)
        tap(page, "Leave it")
        assert evening.state.revision == before, name


def test_two_rule_editors_keep_both_changes(evening, open_phone):
    pages = open_phone(evening), open_phone(evening)
    evening.start()
    for page, switch in zip(pages, ("Must play", "Cards may go under"), strict=True):
        visit(page, "rules", "Winning")
        tap(page, "Change the rules")
        tap_start(page, switch)
    tap(pages[0], "Play by these rules")
    shows(pages[1], "Meanwhile: The house rules changed (must play: yes)")
    tap(pages[1], "Play by these rules")
    tap(pages[1], "Do mine too")
    until(lambda: evening.game.rules.tuck_under)
    assert evening.game.rules.must_play


def test_saving_again_after_a_lost_reply_counts_once(evening, open_phone):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = open_phone(evening)
    begin(page, evening)
    open_result(page)
    page.route("**/ui/do", lose_the_answer)
    tap(page, "Save the score")
    shows(page, "The table cannot be reached")
    page.unroute("**/ui/do")
    tap(page, "Save the score")
    page.locator("dialog[open]").wait_for(state="detached")
    assert (evening.game.scores["Cy"], evening.game.round_number) == (60, 1)


def test_the_second_half_of_a_double_tap_does_nothing(evening, open_phone):
    """The page's clock stands still, so the second tap is as early as a real one however slow this machine is."""
    page = open_phone(evening)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    for lines, opening, name, changes in (
        ((DEAL,), [], "Pass and draw", 1),
        ((DEAL,), [], "Fix", 0),
        ((DEAL,), ["Fix"], "Cy", 1),
        ((DEAL, "play 6S N"), ["Ann played"], "It never happened", 1),
    ):
        begin(page, evening, *lines)
        for words in opening:
            tap_start(page, words)
            page.clock.fast_forward(A_MOMENT_MS)
        due = evening.state.revision + changes
        target = button(page, name)
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        spot = box["x"] + box["width"] - 20, box["y"] + box["height"] / 2
        page.mouse.click(*spot)
        page.locator(f"html[data-revision='{due}'] .shield:not(.whole)").wait_for()
        page.clock.fast_forward(300)
        page.mouse.click(spot[0] + 8, spot[1] + 8)
        assert page.locator(".shield.whole").count() == 0, name
        assert (evening.state.revision, page.locator("dialog[open]").count()) == (due, not changes), name


def test_back_closes_a_sheet_and_otherwise_goes_back_a_screen(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, DEAL)
    visit(page, "plays", "Tap one")
    tap_start(page, "dealt")
    page.evaluate("history.back()")
    page.locator("dialog[open]").wait_for(state="detached")
    assert page.url.endswith("#plays")
    tap_start(page, "dealt")
    dismiss(page)
    page.evaluate("history.back()")
    shows(page, "Ann's turn")


def test_undo_says_what_it_undid_redo_returns_and_a_misfit_is_named_first(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, "deal 9S 3S QC 4D", "play 8H N", "play 7C N", "play 6H N")
    tap_start(page, "played 7 of clubs")
    tap(page, "2 of diamonds")
    shows(page, "“Ann played 6♥ on 2♦” is then against the rules")
    tap(page, "Change it")
    tap(page, "Undo")
    shows(page, "Undone: “Ann played 7♣ on 8♥” became “Ann played 2♦ on 8♥”")
    assert evening.game.standing()["piles"]["N"] == ["9S", "8H", "7C", "6H"]
    tap(page, "Redo")
    shows(page, "Redone:")
    assert evening.game.standing()["piles"]["N"] == ["9S", "8H", "2D", "6H"]


def test_a_typed_number_is_taken_as_typed_or_not_at_all(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, target="5000")
    open_points(page)
    for text in ("-5", "1.5"):
        type_points(page, "Bo", text)
        tap(page, "Save the score")
        shows(page, "Type a whole number")
        assert page.get_by_label("Bo", exact=True).input_value() == text
    type_points(page, "Bo", "0")
    tap(page, "Save the score")
    shows(page, "Nobody scores?")
    tap(page, "Cancel")
    open_points(page)
    type_points(page, "Bo", "1200")
    tap(page, "Save the score")
    shows(page, "Bo wins the round")
    assert (evening.game.scores["Bo"], evening.game.round_number) == (1200, 1)


def test_start_drops_no_name_and_a_fine_brings_chips(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, players=("Ann", "O'Neil"), rules="family")
    visit(page, "new", "Which rules?")
    page.get_by_label("Add a name").fill("o’neil")
    tap(page, "Start the game")
    shows(page, "There is a o’neil already")
    page.get_by_label("Add a name").fill("Cy")
    tap_start(page, "Our own rules")
    tap(page, "For passing: more")
    page.get_by_label("Chips in the box", exact=True).fill("0")
    shows(page, "a fine needs chips")
    tap(page, "For passing: more")
    tap(page, "Done")
    tap(page, "Start the game")
    shows(page, "House rules")
    assert (len(evening.table.history()), evening.game.players) == (2, ("Ann", "O'Neil", "Cy"))
    assert (evening.game.rules.pass_chips, evening.game.rules.chips) == (2, 80)


def test_a_leaver_keeps_a_place_and_a_colour_and_their_round_can_be_rescored(evening, open_phone):
    def colours():
        rows = page.locator(".player").all()
        return {row.locator("b").inner_text(): re.search("seat-.", row.get_attribute("class"))[0] for row in rows}

    page = open_phone(evening)
    begin(page, evening, DEAL)
    before = colours()
    begin(page, evening, DEAL, "leave Ann", "out Cy", "join Di after Bo")
    assert colours() == before | {"Di": "seat-3"}
    tap_start(page, "Change the points")
    type_points(page, "Cy", "25")
    tap(page, "Save the score")
    shows(page, "Round 1 changes from Cy 10 to Cy 25")
    tap(page, "Change it")
    tap_start(page, "Score by the rules instead")
    tap(page, "Change it")
    until(lambda: evening.game.scores["Cy"] == 10)


def test_a_won_game_stays_won_under_new_scoring_and_can_be_gone_back_to(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, "result Bo 120")
    visit(page, "rules", "Winning")
    tap(page, "Change the rules")
    tap(page, "Rounds won")
    tap(page, "Play by these rules")
    shows(page, "The first to win 3 rounds")
    visit(page, "history", "Being played")
    tap_start(page, "Bo won")
    tap(page, "Go back to this game")
    tap(page, "Go back")
    shows(page, "Bo wins the game!")


def test_the_list_of_phones_is_live_and_a_removed_phone_is_told(evening, open_phone):
    first = open_phone(evening)
    visit(first, "phones", "This phone")
    second = open_phone(evening)
    shows(second, "Start a game")
    tap(first, re.compile("^Remove .* 2$"))
    tap(first, "Remove")
    shows(second, "This phone was removed")
    expect(first.get_by_label(re.compile("^Remove "))).to_have_count(1)
