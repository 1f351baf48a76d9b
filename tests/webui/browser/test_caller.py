"""The caller's voice, the screen that stays on, and what makes the page at home on a phone."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.referee.session.rig import until
from tests.webui.browser.tour import begin, shows, stage, tap, visit
from tests.webui.evening import DEAL
from webui.commands import Prefer
from webui.table import ShownChipCount

LISTEN = """() => {
    window.said = [];
    speechSynthesis.cancel = () => said.push("(stop)");
    speechSynthesis.speak = ({ text }) => text && said.push(text);
}"""
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def heard(page, evening, *lines):
    """What the page says of these lines."""
    page.evaluate(LISTEN)
    if lines:
        evening.tell(*lines)
    page.locator(f"html[data-revision='{evening.state.revision}']").wait_for()
    return page.evaluate("said")


def test_the_phone_that_was_made_the_caller_calls_the_game_and_no_other_does(evening, open_phone):
    caller, other = open_phone(evening), open_phone(evening)
    begin(caller, evening)
    visit(caller, "new", "A caller")
    tap(caller, "Everything")
    shows(caller, "This phone")
    heard(other, evening)
    script = {
        DEAL: "Ann's turn.",
        "draw": "Ann pays 1 chip for passing. Bo's turn.",
        "hand Bo 2": None,
        "play 6S N": "Bo: last card!",
        "play 5S N": "Bo. the 5 of spades is the same colour as the 6 of spades. The north pile needs a red 5.",
        "play 5H N": "Bo wins the round. Ann pays 8 chips. Cy pays 7 chips. Bo takes 19.",
    }
    for line, sentence in script.items():
        assert heard(caller, evening, line) == (["(stop)", sentence] if sentence else [])
    other.locator(f"html[data-revision='{evening.state.revision}']").wait_for()
    assert other.evaluate("said") == []


def test_a_big_screen_that_is_not_paired_asks_for_a_tap_and_then_calls_fouls_only(evening, open_page):
    evening.start(DEAL)
    evening.table.submit(Prefer(calls="fouls", caller="tv"))
    page = open_page(f"{evening.site.url}#tv", 1280, 720)
    tap(page, "Tap to switch the sound on")
    expect(page.get_by_text("Tap to switch")).to_have_count(0)
    assert heard(page, evening, "draw") == []
    assert heard(page, evening, "play QS NE")[1].startswith("Bo. Only a king")
    assert heard(page, evening, "takeback") == ["(stop)"]


def test_the_caller_says_that_the_pot_differs_from_the_ledger(filmed, open_page):
    filmed.start(DEAL, "out Ann")
    filmed.table.submit(Prefer(calls="fouls", caller="tv"))
    page = open_page(f"{filmed.site.url}#tv", 1280, 720)
    tap(page, "Tap to switch the sound on")
    heard(page, filmed)
    stage(filmed, chip_count=ShownChipCount(15, True, (), "camera", 0.75))
    shows(page, "Which should score?")
    assert page.evaluate("said") == ["(stop)", "The camera counts 15, but the ledger says 17."]


def test_with_no_wake_lock_a_film_plays_from_the_first_tap_until_the_game_is_won(evening, open_phone):
    page = open_phone(evening)
    page.evaluate("""() => {
        delete Navigator.prototype.wakeLock;
        const play = HTMLMediaElement.prototype.play;
        HTMLMediaElement.prototype.play = function () { return play.call((window.film = this)); };
    }""")
    begin(page, evening, DEAL)
    tap(page, "More")
    until(lambda: page.evaluate("window.film?.currentTime > 0 && film.videoWidth > 0"))
    evening.tell("result Bo 100")
    until(lambda: page.evaluate("film.paused"))


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_when_shown(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, DEAL)
    page.evaluate("""() => {
        const close = EventSource.prototype.close;
        EventSource.prototype.close = function () { close.call((window.stream = this)); };
    }""")
    page.evaluate(HIDE, True)
    assert page.evaluate("stream.readyState === EventSource.CLOSED")
    evening.tell("draw")
    page.clock.fast_forward(60_000)
    shows(page, "Ann's turn")
    page.evaluate(HIDE, False)
    shows(page, "Bo's turn")


def test_the_home_screen_gets_its_icon_and_the_film_comes_in_parts(app):
    client = app.test_client()
    [icon] = client.get("/ui/static/manifest.webmanifest").json["icons"]
    assert "{}x{}".format(*Image.open(io.BytesIO(client.get(icon["src"]).data)).size) == icon["sizes"]
    part = client.get("/ui/static/silence.mp4", headers={"Range": "bytes=4-7", "Accept-Encoding": "gzip"})
    assert (part.status_code, part.data) == (206, b"ftyp")
