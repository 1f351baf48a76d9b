"""Anything can be put right in three taps; and the rest of what a phone can do."""

import re

from playwright.sync_api import expect

from engine import Pile, parse_card
from engine.actions import SetTurn
from referee.camera import deck_learning
from referee.judge.book import Choice, Question
from tests.referee.session.rig import until
from tests.vision.reader.painted import noisy_crop
from tests.webui.browser.tour import begin, shows, tap, visit
from tests.webui.evening import DEAL
from vision.reader import Proposal

ROUND = (DEAL, "play 6S N", "play 5H N", "draw", "draw")  # Ann plays twice, Bo passes, and it is Cy's turn
WON = (*ROUND, "hand Cy 1", "play 8D E")


def pile(game, name):
    return " ".join(map(str, game.piles[Pile(name)]))


def fines(game):
    return [fine.reason for fine in game.receipts[0].fines if not fine.waived]


CORRECTIONS = {
    "a card several plays back": (ROUND, ["played 6 of spades", "6 of clubs"], lambda g: pile(g, "N") == "7H 6C 5H"),
    "a card in its pile": (ROUND, ["^north:", "Correct the 7", "7 of diamonds"], lambda g: pile(g, "N") == "7D 6S 5H"),
    "a missing card": (ROUND, ["^south:", "One is missing", "ace of hearts"], lambda g: pile(g, "S") == "2C AH"),
    "a play that never happened": (ROUND, ["played 5 of", "never happened"], lambda g: g.hands["Ann"] == 7),
    "a missed draw": (
        (DEAL, "play 6S N", "play 8D E"),
        ["played 8 of", "Another player", "^Bo$", "turn had begun"],
        lambda g: (g.turn, g.has_played, g.hands["Ann"]) == ("Bo", True, 7),
    ),
    "a missed draw, after the turn was put right": (
        (DEAL, "play 6S N", "turn Bo", "play 8D E"),
        ["played 8 of", "was missed", "Ann drew a card"],
        lambda g: (g.turn, g.hands["Ann"]) == ("Bo", 7),
    ),
    "the turn": (ROUND, ["Fix", "^Ann$"], lambda g: g.turn == "Ann"),
    "a hand": (ROUND, ["^Bo 8 cards", "^6$"], lambda g: g.hands["Bo"] == 6),
    "the stock": (ROUND, ["Fix", "The stock", "It is gone"], lambda g: g.stock == 0),
    "a penalty": (ROUND, ["Fix", "A penalty", "Waive"], lambda g: fines(g) == []),
    "a false alarm": ((DEAL, "play 6H N"), ["You misread it", "6 of spades"], lambda g: pile(g, "N") == "7H 6S"),
    "an alarm that was fine": (
        (DEAL, "play 6H N"),
        ["That was fine"],
        lambda g: (pile(g, "N"), g.alarm, fines(g)) == ("7H 6H", None, []),
    ),
    "part of a pile that was fine": (
        (DEAL, "play 6S N", "move N E from 6S"),
        ["That was fine"],
        lambda g: (pile(g, "E"), g.alarm, fines(g)) == ("9S 6S", None, []),
    ),
    "the card under an alarm": (
        (DEAL, "play 6H N"),
        ["You misread it", "The card under it", "7 of spades"],
        lambda g: pile(g, "N") == "7S 6H",
    ),
    "someone's own card": ((DEAL, "play 6S N arm Bo"), ["Bo's own card"], lambda g: g.hands["Bo"] == 6),
    "a round ended by mistake": (WON, ["Fix", "is not over", "Go back"], lambda g: g.turn == "Cy"),
    "the same after the next deal": (
        (*WON, "deal 3H 4S 5C 6D"),
        ["Fix", "was not over", "Go back"],
        lambda g: (g.round_number, g.turn, g.scores["Cy"]) == (1, "Cy", 0),
    ),
    "a game ended by mistake": (("result Bo 120",), ["Undo", "Undo it"], lambda g: not g.winners),
    "a foul called": (
        ROUND,
        ["^Bo 8 cards", "Call a foul", "Kept a king", "Yes"],
        lambda g: "withheld_king" in fines(g),
    ),
    "nobody can play": (ROUND, ["More", "Nobody can play", "End the round"], lambda g: g.receipt.ending == "blocked"),
    "someone leaves": (ROUND, ["^Bo 8 cards", "is leaving", "Yes"], lambda g: g.players == ("Ann", "Cy")),
    "a last round's penalty": (
        (*WON, "deal 3H 4S 5C 6D"),
        ["Fix", "A penalty", "Round 1", "Waive", "Change it"],
        lambda g: "pass" not in fines(g),
    ),
}


def test_each_correction(evening, open_phone):
    page = open_phone(evening)
    for name, (lines, taps, is_right) in CORRECTIONS.items():
        begin(page, evening, *lines)
        assert not is_right(evening.game), name
        before = evening.state.revision
        for words in taps:
            tap(page, re.compile(words))
        page.locator(f"html[data-revision='{before + 1}']").wait_for()
        assert is_right(evening.game), name


def test_someone_joins_the_rules_change_and_everyone_shows(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, *ROUND, "hand Ann 1", "hand Bo 1", "out Cy")
    tap(page, re.compile("Check for kings"))
    tap(page, "king of hearts")
    tap(page, "3 of hearts")
    tap(page, "Change it")
    shows(page, "Still held K♥")
    tap(page, "More")
    tap(page, "Someone joins")
    tap(page, "Ann")
    page.get_by_label("Their name").fill("Di")
    tap(page, "Join")
    expect(page.locator(".player b")).to_have_text(["Ann", "Di", "Bo", "Cy"])
    visit(page, "rules", "Winning")
    tap(page, "Change the rules")
    tap(page, "Lowest wins")
    tap(page, "Play by these rules")
    tap(page, "Change it")
    shows(page, "reaches 25 points, and the lowest total wins")


def test_a_learning_round_is_guided_hinted_and_gentle(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening)
    visit(page, "new", "Which rules?")
    tap(page, re.compile("We are learning"))
    tap(page, "Start the game")
    for lesson in ("Four slots", "Draw first", "One lower, other colour"):
        shows(page, lesson)
        tap(page, re.compile("Next"))
    shows(page, "Kings in the corner")  # and no moving of piles, which these rules would flag
    tap(page, "Let's play")
    tap(page, "Deal")
    for card in ("7 of hearts", "king of clubs", "9 of spades", "2 of clubs", "4 of diamonds"):
        tap(page, card)
    shows(page, "Draw a card, then play")
    expect(page.locator(".middle.marked")).to_have_count(1)
    expect(page.locator(".hint")).to_have_count(0)
    tap(page, "Draw")
    shows(page, "Now play your cards")
    assert pile(evening.game, "NE") == "KC"
    expect(page.locator(".place", has_text="N").nth(1).locator(".hint")).to_have_text("+66")
    evening.tell("play 6H N")
    expect(page.get_by_role("alert")).to_contain_text("Nearly, Ann!")


def test_the_table_turns_to_the_viewers_seat_and_reasons_are_spoken(evening, open_phone):
    page = open_phone(evening)
    page.evaluate("speechSynthesis.speak = ({ text }) => { window.said = text }; 0")
    begin(page, evening, DEAL, players=("Ann", "Bo", "Cy", "Di"))
    tap(page, re.compile("^Bo 7 cards"))
    tap(page, re.compile("This is me"))
    expect(page.locator(".place .name")).to_have_text(["NE", "E", "SE", "N", "S", "NW", "W", "SW"])
    visit(page, "settings", "Buzzer")
    for switch in ("Spoken reasons", "Sounds", "Buzzer"):
        tap(page, re.compile(switch))
    until(lambda: evening.state.preferences.muted)
    evening.tell("play 6H N")
    shows(page, "Ann: 6♥ is the same colour")
    page.wait_for_function("() => window.said?.includes('the 6 of hearts is the same colour as the 7 of hearts')")


def test_a_question_a_dragged_place_and_a_lost_camera(filmed, open_phone):
    page = open_phone(filmed)
    begin(page, filmed, DEAL)
    filmed.find_places()
    choices = (Choice("Ann's"), Choice("Bo's", (SetTurn("Bo"),)))
    filmed.see(lambda book: book.ask(Question("turn", "Whose turn is it?", choices)))
    page.wait_for_function("() => document.querySelector('.evidence')?.naturalWidth")
    tap(page, "Bo's")
    shows(page, "Bo's turn")

    visit(page, "aim", "All nine places")
    frame = page.locator(".viewfinder:has(img)")
    box = frame.bounding_box()
    page.get_by_label("Move NE:").drag_to(frame, target_position={"x": box["width"] * 0.75, "y": box["height"] * 0.25})
    until(lambda: abs(sum(x for x, _ in filmed.state.camera.places["NE"]) / 4 - 0.75) < 0.01)

    visit(page, "", "Undo")
    filmed.camera.unplugged = True
    shows(page, "The camera is unplugged")


def test_a_deck_is_checked_named_and_forgotten(filmed, open_phone, monkeypatch):
    crop = noisy_crop(seed=1)
    guesses = [Proposal(parse_card(card), card == "7H", 0, 0, (crop,)) for card in ("7H", "JS", "2C")]
    monkeypatch.setattr(deck_learning, "propose", lambda reader, image: guesses)
    page = open_phone(filmed)
    shows(page, "Watching")
    visit(page, "deck", "Any ordinary deck")
    tap(page, "Read the cards in view")
    tap(page, "Yes, it is the 2 of clubs")
    tap(page, "Pick another card")
    tap(page, "queen of spades")
    shows(page, "3 of 52 cards known")
    assert [crop.card for crop in filmed.state.decks.crops] == [parse_card(code) for code in ("7H", "QS", "2C")]
    page.get_by_label("Name this deck").fill("blue box")
    tap(page, "Save")
    expect(page.get_by_role("button", name="blue box", pressed=True)).to_be_visible(timeout=30_000)
    tap(page, "Forget blue box")
    tap(page, "Forget")
    until(lambda: filmed.state.decks.profiles == ())
