"""The whole product: painted pixels in, and a light and a real browser's page out."""

from dataclasses import replace

from gpiozero.pins.mock import MockFactory, MockPWMPin
from playwright.sync_api import expect

from engine import parse_card
from engine.cards import card_symbol
from hardware.pins import DEFAULT_PINS, PILE_LAMPS, RED
from referee.cli.demo import DEMO, PaintedCamera
from referee.simulator.director import write_script
from tests.simulator.showing import PATIENCE_SECONDS, demo_running, eventually


def test_an_illegal_card_in_the_pixels_lights_the_red_pin_and_shows_its_reason(tmp_path, open_page):
    scenario = replace(DEMO, rounds=1, wrong_lies=PATIENCE_SECONDS)
    wrong = next(event for event in write_script(scenario).truth["events"] if event["event"] == "illegal")
    assert wrong["reason"] == "wrong_colour"
    pins = MockFactory(pin_class=MockPWMPin)

    def is_lit(lamp):
        return pins.pin(DEFAULT_PINS[lamp]).state > 0

    with demo_running(tmp_path, PaintedCamera(scenario), scenario, pins) as served:
        eventually(lambda: not any(map(is_lit, (RED, *PILE_LAMPS))))  # once the lights have tested themselves
        page = open_page(served.site.join_url)

        alarm = page.get_by_role("alert").filter(has_text=wrong["player"])
        reason = f"{card_symbol(parse_card(wrong['card']))} is the same colour as"
        expect(alarm).to_contain_text(reason, timeout=PATIENCE_SECONDS * 1000)
        eventually(lambda: is_lit(RED) and [pile for pile in PILE_LAMPS if is_lit(pile)] == [wrong["pile"]])

        assert served.table.snapshot().steps[-1].basis == "seen"
        expect(page.get_by_alt_text("What the camera sees")).to_be_visible(timeout=PATIENCE_SECONDS * 1000)
