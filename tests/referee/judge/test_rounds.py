from engine.piles import Pile
from engine.rules.game import Phase
from tests.referee.judge.table import Table, after_one_lap


def with_one_card_left(**options):
    table = Table(**options)
    for player in table.game.players:
        table.draw(player)
    table.type("hand Ann 1")
    table.look()
    return table


def test_gathering_and_dealing_again_starts_the_next_round_quietly():
    table = with_one_card_left()
    table.play("Ann", "6S", "N")
    table.move("Bo", "E", "S")
    table.gather()
    table.deal("3H 4S 5C 6D")
    assert (table.game.round_number, table.game.turn) == (2, "Bo")
    assert table.said("illegal", "move", "question", "notice") == []


def test_a_round_settled_on_a_miscount_reopens_when_play_goes_on():
    table = with_one_card_left()
    table.play("Ann", "6S", "N")
    assert table.game.phase is Phase.SETTLED
    table.draw("Ann")
    table.play("Bo", "8D", "E")
    assert (table.game.phase, table.game.turn, table.said("round")) == (Phase.PLAYING, "Bo", [])


def test_cards_gathered_with_no_hand_empty_get_one_question():
    table = Table()
    table.type("hand Ann 2")
    table.play("Ann", "6S", "N")
    table.gather()
    table.wait(10)
    table.deal("3H 4S 5C 6D")
    assert table.count("question") == 1
    assert (table.game.receipts[0].winners, table.game.round_number) == (("Ann",), 2)


def test_a_still_table_with_no_stock_is_asked_about_once_and_may_play_on():
    table = with_one_card_left()
    table.type("hand Ann 3")
    table.type("stock 0")
    table.wait(100)
    assert (table.count("question"), table.game.phase) == (1, Phase.SETTLED)
    table.play("Ann", "6S", "N")
    assert (table.game.phase, table.said("round")) == (Phase.PLAYING, [])


def test_hands_laid_down_are_scored():
    table = with_one_card_left(rules="classic")
    table.type("hand Bo 2")
    table.type("hand Cy 2")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="KS 3D", Cy="4H 5H")
    assert table.game.scores == {"Ann": 0, "Bo": 11, "Cy": 2}


def test_spare_cards_beside_the_layout_are_nobodys_hand():
    table = with_one_card_left(rules="classic")
    table.type("hand Bo 2")
    table.lay_down(Bo="KS 3D")
    table.play("Ann", "6S", "N")
    table.wait(3)
    assert "Bo" in table.game.receipt.waiting_for


def test_the_deal_waits_for_a_king_to_reach_its_stall():
    table = Table("KH 9S 2C QD", rules="family")
    assert table.count("deal") == 0
    table.move("Cy", "N", "NE")
    table.play("Cy", "4D", "N")
    table.wait(3)
    assert table.events[0]["piles"] == {"N": "4D", "NE": "KH", "E": "9S", "S": "2C", "W": "QD"}


def test_the_last_games_cards_are_not_a_deal():
    table = Table(deal=None)
    table.piles |= {Pile.N: ["7H", "6S"], Pile.E: ["9S"], Pile.S: ["2C"], Pile.W: ["5D"], Pile.NE: ["KS", "QH", "JC"]}
    table.wait(10)
    assert table.said("deal", "play", "notice") == ["notice not_a_deal"]


def test_hands_of_players_who_never_reached_in_are_told_apart_by_where_they_lie():
    table = Table(rules="classic")
    for line in ("hand Ann 1", "hand Bo 2", "hand Cy 2"):
        table.type(line)
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="KS 3D", Cy="4H 5H")
    assert table.game.scores == {"Ann": 0, "Bo": 11, "Cy": 2}


def test_a_hand_of_the_wrong_size_is_not_scored_and_its_player_is_told():
    table = with_one_card_left(rules="classic")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="KS 3D")
    assert (table.said("notice"), table.game.phase) == (["notice hand_miscounted"], Phase.WAITING_FOR_HANDS)


def test_a_round_that_people_ended_stays_ended():
    table = with_one_card_left()
    table.type("out Bo")
    table.play("Ann", "6S", "N")
    assert (table.game.phase, table.said("play")) == (Phase.SETTLED, [])


def test_gathering_pile_by_pile_after_a_miscount_adds_no_action():
    table = Table()
    table.play("Ann", "KS", "NE")
    table.play("Ann", "QH", "NE")
    for pile in (Pile.NE, Pile.N, Pile.E, Pile.S, Pile.W):
        table.piles[pile] = []
        table.touch("Bo", pile)
        table.draw("Bo", back=None)
        table.wait(1.5)
    assert table.said("play", "move", "illegal") == ["play Ann KS NE", "play Ann QH NE"]


def test_the_same_cards_may_be_dealt_twice_running():
    table = with_one_card_left()
    table.type("hand Ann 2")
    table.play("Ann", "8D", "E")
    table.play("Ann", "6S", "N")
    table.gather()
    table.deal("7H 9S 2C QD")
    assert table.game.round_number == 2


def test_a_hand_that_stays_unread_is_asked_about_until_it_is_spread_out():
    table = with_one_card_left(rules="classic", attended=True)
    table.type("hand Bo 2")
    table.type("hand Cy 2")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="KS 3D")
    table.wait(20)
    assert table.question.text.startswith("I cannot read all the cards of Cy.")
    table.lay_down(Bo="KS 3D", Cy="4H 5H")
    table.wait(1)
    assert (table.question, table.game.scores) == (None, {"Ann": 0, "Bo": 11, "Cy": 2})


def test_two_hands_that_come_to_touch_are_still_two():
    table = with_one_card_left(rules="classic")
    table.type("hand Bo 2")
    table.type("hand Cy 3")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="KS 3D")
    table.lay_down(Cy="KS 3D 4H 5H 8C")
    assert table.game.scores == {"Ann": 0, "Bo": 11, "Cy": 3}


def stalled_with_no_stock(**options):
    table = after_one_lap(**options)
    table.type("stock 0")
    table.play("Ann", "6S", "N")
    table.wait(45)
    return table


def test_in_a_blocked_round_everyone_has_passed_once():
    table = stalled_with_no_stock(attended=True)
    table.answer("Nobody can play")
    passes = [phrase for phrase in table.said("penalty") if phrase.endswith("pass")]
    assert (sorted(passes), table.game.turn) == ([f"penalty {name} pass" for name in ("Ann", "Bo", "Cy")], None)


def test_a_round_that_was_only_guessed_to_be_blocked_reopens_when_a_card_is_laid():
    table = stalled_with_no_stock()
    assert table.game.turn is None
    table.play("Ann", "8D", "E")
    table.play("Ann", "5H", "N")
    assert (table.game.phase, table.pile("E"), table.pile("N")) == (Phase.PLAYING, "9S 8D", "7H 6S 5H")


def test_when_all_but_one_lay_their_hands_down_it_asks_who_went_out_however_little_it_can_read():
    table = with_one_card_left(players=4, attended=True)
    table.type("hand Ann 2")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="KS 3D", Cy="4H 5H", Di="8C 9C")
    table.wait(2)
    assert table.question.choices[0] == "Ann went out"


def test_a_hand_that_lies_there_with_fewer_cards_than_were_counted_is_scored_once_somebody_counts_it():
    table = with_one_card_left(rules="classic", attended=True)
    table.type("hand Cy 2")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="KS 3D", Cy="4H 5H")
    table.wait(20)
    assert table.question.text == "How many cards has Bo?"
    table.answer("2")
    table.wait(2)
    assert table.game.scores == {"Ann": 0, "Bo": 11, "Cy": 2}


def test_when_play_stops_with_one_card_counted_and_a_hand_laid_down_it_asks_who_went_out():
    table = with_one_card_left(attended=True)
    table.type("hand Ann 2")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="KS 3D 4H")
    assert table.question is None
    table.wait(9)
    assert table.question.choices[0] == "Ann went out"


def test_a_pass_while_the_question_about_a_block_is_open_is_charged_only_once():
    table = stalled_with_no_stock(attended=True)
    table.type("end")
    table.type("end")
    table.wait(45)
    table.answer("Nobody can play")
    assert sum(phrase.endswith("pass") for phrase in table.said("penalty")) == 3
