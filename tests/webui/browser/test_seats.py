"""Seats that people can see and move, and the ways back when the camera has gone wrong."""

import dataclasses

import pytest
from playwright.sync_api import expect

from engine.actions import SetHand
from referee.judge.book import Choice, Question
from tests.referee.session.rig import FakeJudge, until
from tests.webui.browser.tour import A_MOMENT_MS, begin, button, shows, stage, tap, tap_start, visit
from tests.webui.evening import DEAL
from webui.commands import FindPlacesAgain, PlaceSeat, ReadTableAgain

SEATS = {"Ann": 180.0, "Bo": 270.0, "Cy": 45.0}


@pytest.fixture
def sent(filmed, monkeypatch):
    """The commands that the table has accepted."""
    commands, submit = [], filmed.table.submit

    def noting(command, *arguments):
        outcome = submit(command, *arguments)
        commands.append(command)
        return outcome

    monkeypatch.setattr(filmed.table, "submit", noting)
    return commands


@pytest.fixture
def page(filmed, open_phone, monkeypatch):
    page = open_phone(filmed, 320, 640)
    monkeypatch.setattr(FakeJudge, "place_seat", lambda judge, player, bearing: None, raising=False)
    monkeypatch.setattr(FakeJudge, "read_table_again", lambda judge: None, raising=False)
    filmed.eyes.find_places_again = lambda: None
    filmed.find_places()
    stage(filmed, camera=dataclasses.replace(filmed.state.camera, seats=SEATS, misplaced=("NE",)))
    begin(page, filmed, DEAL)
    return page


def drag(page, name, onto, x, y):
    box = page.locator(onto).bounding_box()
    target = {"x": box["width"] * x, "y": box["height"] * y}
    page.get_by_label(f"{name} sits here").drag_to(page.locator(onto), target_position=target, force=True)


def test_a_name_is_dragged_tapped_or_nudged_to_its_seat_however_the_table_is_turned(page, sent):
    def placed(player):
        until(lambda: sent and isinstance(sent[-1], PlaceSeat) and sent[-1].player == player)
        return pytest.approx(sent[-1].bearing, abs=2)

    drag(page, "Bo", ".felt", 0.95, 0.5)
    assert placed("Bo") == 90
    page.get_by_label("Cy sits here").press("ArrowRight")
    assert placed("Cy") == 60

    visit(page, "seat", "Turn it")
    tap(page, "Turn it")  # the east is now at the top, and the south on the right
    visit(page, "", "Undo")
    assert page.get_by_label("Ann sits here").bounding_box()["x"] > 250
    tap_start(page, "Ann sits here")
    page.clock.fast_forward(A_MOMENT_MS)
    tap(page, "Top")
    assert placed("Ann") == 90

    visit(page, "aim", "Find them again")
    drag(page, "Bo", ".viewfinder:has(img)", 0.5 + 0.3 * 3 / 4, 0.8)
    assert placed("Bo") == 135


def test_the_ways_back_and_no_big_button_while_the_camera_follows(page, sent):
    assert button(page, "Pass and draw").bounding_box()["width"] < button(page, "Undo").bounding_box()["width"] + 1
    tap(page, "Fix")
    tap_start(page, "Read the table again")
    until(lambda: ReadTableAgain() in sent)
    visit(page, "aim", "This place is off its pile: north-east")
    expect(page.get_by_text("All nine places are found")).to_have_count(0)
    tap(page, "Find them again")
    until(lambda: FindPlacesAgain() in sent)


def test_eight_answers_fit_a_small_phone_and_the_big_screen_says_that_one_is_due(filmed, page, open_page):
    television = open_page(f"{filmed.site.url}#tv", 1280, 720)
    choices = tuple(Choice(f"{count} cards") for count in range(2, 10))
    filmed.see(lambda book: book.ask(Question("count", "How many cards has Bo?", choices)))
    shows(television, "The referee has a question")
    last = button(page, "9 cards").bounding_box()
    assert last["y"] + last["height"] < page.locator(".dock").bounding_box()["y"]


def test_counts_stand_in_their_own_order_and_each_button_gives_its_own_answer(page, filmed):
    choices = tuple(Choice(str(count), (SetHand("Bo", count),)) for count in (9, 1, 10, 2))
    filmed.see(lambda book: book.ask(Question("count", "How many cards has Bo?", choices)))
    expect(page.locator(".choices .button")).to_have_text(["1", "2", "9", "10"])
    page.clock.run_for(A_MOMENT_MS)
    page.locator(".choices .button").first.click()
    until(lambda: filmed.state.game.hands["Bo"] == 1)
