import numpy as np
import pytest

from engine import parse_card, parse_line
from engine.piles import Pile
from referee.camera.jpegs import BLANK_LEVEL
from referee.judge.book import Choice, Question
from tests.referee.session.rig import DEAL, LAYOUT, SIZE, WHITE, pixels, until
from vision.observations import Fault, PileView, SeenCard
from webui.commands import Answer, DeleteGame, MovePlace, Pause
from webui.table import Missing, Refused, TableConflict

WHO = Question("who", "Who went out?", (Choice("Ann", (parse_line("out Ann"),)), Choice("Nobody")), (Pile.N,))


def sees(*lines):
    return lambda book: [book.append(parse_line(line), "seen") for line in lines]


def test_what_the_judge_sees_is_announced_with_the_frames_time_and_survives_a_restart(filmed, switch_on):
    filmed.begin()
    t = filmed.see(sees(DEAL, "play 5S N"))
    assert [(event["event"], event["t"]) for event in filmed.events] == [("deal", t), ("illegal", t)]
    assert filmed.state.alarm.to_json() == filmed.events[-1] and filmed.pin("N").state
    filmed.close()
    assert [step.basis for step in switch_on().state.steps] == ["seen", "seen"]


def test_a_foul_has_a_picture_of_its_pile_alone_until_its_game_is_deleted(filmed, data):
    filmed.begin(DEAL, "play 5S N")
    name = filmed.state.pictures[filmed.state.steps[-1].id]
    picture = pixels(filmed.table.picture(name))
    assert max(picture.shape) < 2.5 * LAYOUT.card_length and picture.max() == WHITE
    filmed.table.submit(DeleteGame(filmed.state.game_id))
    assert not list(data.glob("pictures/*"))
    with pytest.raises(Missing):
        filmed.table.picture(name)


def test_the_picture_of_a_long_pile_reaches_its_top_card(filmed):
    filmed.begin(DEAL)
    top = SeenCard(parse_card("5S"), 0.99, 3, reach=LAYOUT.reach(LAYOUT.anchors[Pile.E]) + 2)
    filmed.see(sees("play 5S E"), piles=(PileView(Pile.E, 0.0, (top,)),))
    [name] = filmed.state.pictures.values()
    assert pixels(filmed.table.picture(name)).shape[1] == pytest.approx(3.1 * LAYOUT.card_length, abs=2)


def test_during_a_round_the_live_picture_shows_the_places_alone(filmed):
    def corner_and_middle():
        picture = pixels(filmed.table.picture("camera"))
        assert picture.shape[::-1] == SIZE
        return picture[20, 20], picture[240, 320]

    filmed.begin()
    assert corner_and_middle() == (WHITE, WHITE)
    filmed.tell(DEAL)
    assert corner_and_middle() == (BLANK_LEVEL, WHITE)
    filmed.tell("out Ann")
    assert corner_and_middle() == (WHITE, WHITE)


def test_during_a_round_with_no_places_found_nothing_shows(switch_on):
    rig = switch_on(camera=True)
    rig.begin(DEAL, "play 5S N")
    rig.see(lambda book: book.ask(Question("k", "Well?", WHO.choices)))
    assert pixels(rig.table.picture("camera")).max() == BLANK_LEVEL
    assert (rig.state.pictures, rig.state.question.picture) == ({}, None)


def test_a_question_is_asked_once_changes_nothing_and_is_answered_once(filmed):
    filmed.begin(DEAL)
    filmed.see(lambda book: [book.ask(WHO), book.ask(WHO)])
    question = filmed.state.question
    assert [event["id"] for event in filmed.events if event["event"] == "question"] == [question.key]
    assert pixels(filmed.table.picture(question.picture)).size and filmed.state.game.turn == "Ann"
    with pytest.raises(Refused):
        filmed.table.submit(Answer(question.key, 2))
    filmed.table.submit(Answer(question.key, 0))
    assert (filmed.state.question, filmed.state.game.receipt.winners) == (None, ("Ann",))
    with pytest.raises(TableConflict):
        filmed.table.submit(Answer(question.key, 0))


def test_when_a_film_ends_an_open_question_takes_its_best_guess_and_the_table_stays_open(filmed):
    filmed.begin(DEAL)
    filmed.see(lambda book: book.ask(WHO))
    filmed.camera.ended = True
    until(lambda: filmed.state.question is None)
    assert (filmed.state.game.receipt.winners, filmed.reasons()) == (("Ann",), [])
    assert filmed.tell(DEAL).events[0]["event"] == "deal"


def test_a_question_survives_a_restart_and_its_answer_does_too(filmed, switch_on):
    filmed.begin(DEAL)
    filmed.see(lambda book: book.ask(WHO))
    filmed.close()
    rig = switch_on()
    assert (rig.state.question.text, rig.state.question.choices) == (WHO.text, ("Ann", "Nobody"))
    rig.table.submit(Answer(rig.state.question.key, 0))
    rig.close()
    rig = switch_on()
    assert (rig.state.question, rig.state.game.receipt.winners) == (None, ("Ann",))


def test_a_question_kept_in_version_1_is_asked_again(switch_on):
    rig = switch_on()
    rig.begin(DEAL)
    choices = '[{"label":"7","lines":["hand Bo 7"],"instead_of":null}]'
    rig.table.remember(
        "question", f'{{"version":1,"game":1,"key":"score","text":"How many?","choices":{choices},"piles":[]}}'
    )
    rig.close()
    assert switch_on().state.question.choices == ("7",)


def test_a_place_dragged_off_its_pile_is_warned_of(filmed):
    filmed.begin(DEAL)
    bare = tuple(PileView(pile, -10.0) for pile in (Pile.N, Pile.NE, Pile.SW))
    filmed.see(piles=bare[1:])
    assert filmed.state.camera.misplaced == ()
    filmed.table.submit(MovePlace("ne", 0.95, 0.5))
    filmed.see(piles=bare)
    assert filmed.state.camera.misplaced == ("N", "NE")


def test_a_retracted_question_is_withdrawn(filmed):
    filmed.begin(DEAL)
    filmed.see(lambda book: [book.ask(WHO), book.retract("another")])
    key = filmed.state.question.key
    filmed.see(lambda book: book.retract("who"))
    assert (filmed.state.question, filmed.events[-1]["of"]) == (None, key)


def test_a_notices_button_puts_a_step_right(filmed):
    filmed.begin(DEAL, "play 6S N")
    own_card = Choice("That was Bo's own card", (parse_line("play 6S N by Bo"),), filmed.state.steps[-1].id)
    filmed.see(lambda book: book.notice("out_of_turn", "Bo laid it.", own_card))
    [notice] = filmed.state.notices
    assert notice.choice == own_card.label
    filmed.table.submit(Answer(notice.key, 0))
    assert (filmed.state.game.hands, filmed.reasons()) == ({"Ann": 7, "Bo": 6}, [])


def test_a_fault_in_the_picture_is_said_once_and_shown_while_it_lasts(filmed):
    filmed.begin()
    dark = Fault("too_dark", "Switch on a light.")
    for _ in range(2):
        filmed.see(lambda book: book.notice(dark.reason, dark.text), faults=(dark,))
    assert [event["reason"] for event in filmed.events] == filmed.reasons() == ["too_dark"]
    assert "amber" in filmed.state.lamps
    filmed.see()
    assert filmed.reasons() == []


def test_what_was_played_during_a_pause_is_judged_after_it_and_a_new_game_is_not_paused(filmed):
    filmed.begin(DEAL)
    filmed.table.submit(Pause(True))
    filmed.see(sees("draw"))
    assert filmed.state.game.hands == {"Ann": 7, "Bo": 7}
    filmed.table.submit(Pause(False))
    filmed.see(sees("play 6S N"))
    assert filmed.state.game.hands == {"Ann": 8, "Bo": 6}
    filmed.table.submit(Pause(True))
    filmed.begin()
    assert not filmed.state.paused


def test_a_judge_that_fails_is_replaced_and_the_table_is_told(filmed):
    filmed.begin(DEAL)
    filmed.see(lambda book: 1 / 0)
    filmed.see(sees("draw"))
    assert (filmed.reasons(), filmed.state.game.turn) == (["lost_track"], "Bo")


def test_the_button_does_not_end_a_turn_that_the_camera_has_just_ended(filmed):
    filmed.begin(DEAL)
    filmed.see(sees("play 6S N", "draw"))
    filmed.tap("end_turn")
    assert filmed.state.game.turn == "Bo"
    filmed.tap("end_turn")
    assert filmed.state.game.turn == "Ann"


def test_a_dragged_place_is_there_after_a_restart(filmed, switch_on):
    before = filmed.state.camera.places
    filmed.table.submit(MovePlace("ne", 0.75, 0.25))
    after = until(lambda: filmed.state.camera.places != before and filmed.state.camera.places)
    filmed.close()
    rig = switch_on(camera=True)
    assert np.mean(after["NE"], axis=0) == pytest.approx((0.75, 0.25), abs=0.001)
    assert rig.state.camera.places == after


@pytest.mark.parametrize("move", [MovePlace("middle", 0.5, 0.5), MovePlace("N", 2, 0), MovePlace("N", float("nan"), 0)])
def test_a_drag_that_means_nothing_is_refused(filmed, move):
    with pytest.raises(Refused):
        filmed.table.submit(move)


@pytest.mark.parametrize("fault", ["unplugged", "blocked"])
def test_a_lost_camera_is_said_on_the_page_and_the_lights_and_typed_play_goes_on(filmed, fault):
    filmed.begin(DEAL)
    filmed.camera.unplugged = fault == "unplugged"
    if fault == "blocked":
        filmed.camera.flowing.clear()
    until(lambda: filmed.state.camera.status == "lost")
    assert filmed.reasons() == ["camera_lost"] and not filmed.state.notices[0].dismissible
    assert {"amber", "green"} <= set(filmed.state.lamps)
    assert filmed.tell("draw").events[-1]["player"] == "Ann"
    filmed.camera.unplugged = False
    filmed.camera.flowing.set()
    until(lambda: filmed.state.camera.status == "watching")
    assert filmed.reasons() == []
