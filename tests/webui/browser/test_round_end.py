"""The end of a round and of a game: the pot, the scorepad's sums, the story and the podium."""

import io

import cv2
import pytest
from PIL import Image
from playwright.sync_api import expect

from engine import parse_card
from tests.referee.camera.squares import SquareCounter, heap, picture_of
from tests.referee.session.rig import until
from tests.webui.browser.tour import A_MOMENT_MS, begin, shows, stage, tap, tap_start, visit
from tests.webui.evening import DEAL, Evening
from vision import chips
from webui.table import ShownChipCount

PURSES = heap(20, 20, 20) + heap(22, 480, 20)
POT = 17  # three antes, and two hands of seven


@pytest.fixture
def with_chips(tmp_path, closed_afterwards):
    evening = closed_afterwards(Evening(tmp_path / "data", camera=True, counter=SquareCounter()))
    evening.camera.image = picture_of(PURSES)
    return evening


def pour(page, evening, count):
    until(lambda: evening.state.camera.status == "watching")
    begin(page, evening, DEAL)
    evening.tell("out Ann")
    shows(page, "Pour it out flat under the camera")
    page.clock.fast_forward(A_MOMENT_MS)
    evening.camera.image = picture_of(PURSES + heap(count, 280, 300))


def tap_picture(page, x, y):
    """At these pixels of the camera's picture."""
    point = page.evaluate(
        """([x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(document.querySelector("dialog .ringed").getScreenCTM());
            return [point.x, point.y];
        }""",
        [x / 640, y / 640],
    )
    page.clock.fast_forward(A_MOMENT_MS)
    page.mouse.click(*point)


def choose_file(page, content, name="photo.png"):
    page.locator("input[type=file]").last.set_input_files({"name": name, "mimeType": "image/png", "buffer": content})


def png(image):
    return cv2.imencode(".png", image)[1].tobytes()


def test_a_pot_that_agrees_gets_a_tick_with_no_tap(with_chips, open_phone):
    page = open_phone(with_chips)
    pour(page, with_chips, POT)
    shows(page, "17 chips counted")
    expect(page.locator(".call")).to_have_count(0)


@pytest.mark.parametrize(("choice", "points"), [("Camera: 15", 15), ("Ledger: 17", 17)])
def test_a_difference_is_one_question_for_all_the_phones(with_chips, open_phone, choice, points):
    page, other = open_phone(with_chips), open_phone(with_chips)
    pour(page, with_chips, 15)
    shows(other, "The camera counts 15, but the ledger says 17")
    expect(page.locator(".call .ringed .chosen")).to_have_count(15)
    tap(page, choice)
    expect(other.locator(".call")).to_have_count(0)
    assert with_chips.game.scores["Ann"] == points


def test_a_big_screen_shows_the_question_until_a_phone_answers_and_the_picture_only_once_joined(
    with_chips, open_phone, open_page
):
    page, joined, stranger = open_phone(with_chips), open_phone(with_chips), open_page(f"{with_chips.site.url}#tv")
    pour(page, with_chips, 15)
    visit(joined, "tv", "Answer on a phone")
    shows(stranger, "The camera counts 15, but the ledger says 17")
    assert [screen.locator(".call .chosen").count() for screen in (joined, stranger)] == [15, 0]
    expect(joined.locator(".call button")).to_have_count(0)
    tap(page, "Ledger: 17")
    expect(stranger.locator(".call")).to_have_count(0)


@pytest.mark.parametrize("players", [3, 4, 6])
def test_the_pots_question_leaves_the_whole_score_on_a_big_screen(filmed, open_phone, players):
    page = open_phone(filmed, 1280, 720)
    filmed.start(DEAL, "out Ann", players=("Ann", "Bo", "Cy", "Di", "Ed", "Flo")[:players])
    marks = tuple((0.2 + 0.1 * number, 0.4, 0.04) for number in range(5))
    stage(filmed, chip_count=ShownChipCount(len(marks), False, marks, "camera", 0.75, (marks,)))
    visit(page, "tv", "Answer on a phone")
    expect(page.locator(".call .ringed")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("First to 100")).to_be_in_viewport(ratio=1)


def test_taps_add_and_remove_rings_and_pick_another_heap(with_chips, open_phone):
    page = open_phone(with_chips)
    pour(page, with_chips, 15)
    tap(page, "Check the rings")
    tap_picture(page, 280, 300)
    shows(page, "Score 14")
    tap_picture(page, 344, 332)
    shows(page, "Score 15")
    tap(page, "Another heap")
    tap_picture(page, 500, 40)
    tap(page, "Score 22")
    until(lambda: with_chips.game.scores["Ann"] == 22)
    tap_start(page, "Go by the ledger's 17")
    until(lambda: with_chips.game.scores["Ann"] == POT)


def test_no_chips_in_view_is_never_offered_as_a_score(with_chips, open_phone):
    page = open_phone(with_chips)
    with_chips.camera.image = picture_of([])
    begin(page, with_chips, DEAL, "out Ann")
    tap(page, "Count now")
    shows(page, "No chips are in view")
    expect(page.get_by_text("Camera: 0")).to_have_count(0)


@pytest.mark.parametrize(
    "pictured", [heap(9, 280, 300) + heap(7, 480, 100), heap(16, 280, 300) + PURSES], ids=["scattered", "with purses"]
)
def test_a_photo_is_shrunk_counted_and_not_kept_with_no_camera(evening, open_phone, monkeypatch, pictured):
    widths = []

    class Counter(SquareCounter):
        def count(self, image):
            widths.append(image.shape[1])
            return super().count(cv2.resize(image, (640, 480), interpolation=cv2.INTER_AREA))

    monkeypatch.setattr(chips, "ChipCounter", Counter)
    page = open_phone(evening)
    begin(page, evening, DEAL, "out Ann")
    files = set(evening.referee.folder.path.rglob("*"))
    choose_file(page, b"not a picture")
    shows(page, "not a photo")
    choose_file(page, png(cv2.resize(picture_of(pictured), (3200, 2400), interpolation=cv2.INTER_NEAREST)))
    tap(page, "Score 16")
    until(lambda: evening.game.scores["Ann"] == 16)
    assert widths == [2000]
    assert set(evening.referee.folder.path.rglob("*")) == files


@pytest.mark.parametrize("subject", ["chips", "cards"])
def test_a_bad_photo_is_refused_with_its_cause(app, program, subject):
    path = f"/ui/photos/{subject}"
    assert app.test_client().post(path, data=b"x").status_code == 401
    for data, cause in [(b"", "is empty"), (b"words", "not a JPEG"), (bytes(8_000_001), "over 8 MB")]:
        answer = program.post(path, data=data)
        assert (answer.status_code, cause in answer.json["error"]) == (400, True)


def test_the_scorepad_adds_up_the_pot(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening)
    tap_start(page, "Just keep the score")
    tap(page, "Bo")
    for label, number in {"Ann": 3, "Cy": 4, "Chips in the pot": 5}.items():
        page.get_by_label(label, exact=True).fill(str(number))
    tap(page, "Work out the score")
    shows(page, "Ann pays 3 chips")
    assert evening.game.scores == {"Ann": 0, "Bo": 12, "Cy": 0}
    tap(page, "Undo")
    tap(page, "Undo it")
    until(lambda: evening.game.round_number == 0)


def test_the_scorepad_scores_a_round_that_nobody_could_finish(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening)
    tap(page, "Result")
    tap(page, "Nobody could play")
    for name, number in {"Ann": 3, "Bo": 2, "Cy": 4}.items():
        page.get_by_label(name, exact=True).fill(str(number))
    tap(page, "Work out the score")
    until(lambda: evening.game.scores == {"Ann": 0, "Bo": 10, "Cy": 0})


@pytest.mark.parametrize(("rules", "scores"), [("family", [29, 0, 0]), ("classic", [0, 11, 2])])
def test_the_scorepad_takes_cards_picked_or_photographed(evening, open_phone, monkeypatch, rules, scores):
    monkeypatch.setattr(evening.table.photos, "cards_in", lambda photo: [*map(parse_card, ("KS", "9D", "AC"))])
    page = open_phone(evening)
    begin(page, evening, rules=rules)
    for label in ("Result", "Ann", "king of spades", "9 of hearts", "Next player"):
        tap(page, label)
    choose_file(page, png(picture_of([])))
    expect(page.locator(".tray .card")).to_have_count(2)  # the king is Bo's
    tap(page, "Work out the score")
    until(lambda: list(evening.game.scores.values()) == scores)


def test_the_story_comes_only_after_the_round(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, DEAL, "hand Ann 4", "play 6S N", "play 5H N", "play 4S N")
    assert b'"story":[]' in evening.ask("GET", "/ui/receipts/1").body
    evening.tell("play 3H N")
    shows(page, "Ann laid 4 cards in turn 1.")


def test_a_won_game_ends_on_a_podium_with_a_picture_to_keep(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, "result Ann 30, Bo 4, Cy 11", rules="classic")
    expect(page.locator(".podium .name")).to_have_text(["Bo", "Cy", "Ann"])
    with page.expect_download() as download:
        tap(page, "Save a picture")
    picture = Image.open(io.BytesIO(download.value.path().read_bytes()))
    assert (picture.size, picture.getpixel((540, 840))[:3]) == ((1080, 1080), (0xF2, 0xC1, 0x4E))  # the gold step
