from referee.judge import Judge
from referee.judge.explaining import prices
from tests.referee.judge.table import Table, after_one_lap


def test_the_arm_tells_a_drawn_king_from_the_next_players():
    table = Table()
    table.draw("Ann")
    table.play("Ann", "KS", "NE")
    table.draw("Bo")
    table.play("Cy", "KH", "SE")
    assert table.said("play") == ["play Ann KS NE", "play Cy KH SE"]
    assert table.said("penalty") == ["penalty Ann pass", "penalty Bo pass"]


def test_a_chip_into_the_pot_is_no_draw():
    table = Table()
    table.draw("Ann", back=0.0)
    assert table.said("draw") == []
    table.draw("Ann")
    assert table.said("draw") == ["draw Ann"]


def test_a_draw_whose_card_did_not_show_is_inferred_when_the_next_player_starts():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.draw("Ann", back=0.0)
    table.play("Bo", "8D", "E")
    assert table.said("play", "draw") == ["play Ann 6S N", "draw Ann", "play Bo 8D E"]


def test_a_neighbours_arm_plays_for_whoever_has_the_turn():
    table = after_one_lap()
    table.play("Bo", "6S", "N")
    table.play("Bo", "8D", "E")
    table.draw("Bo")
    table.play("Bo", "5H", "N")
    assert table.said("play", "draw") == ["play Ann 6S N", "play Ann 8D E", "draw Ann", "play Bo 5H N"]
    assert table.said("notice") == ["notice out_of_turn"]


def test_a_forgotten_draw_is_put_right_once_the_turns_show_it():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.play("Bo", "8D", "E")
    table.draw("Bo")
    table.play("Cy", "5H", "N")
    table.draw("Cy")
    assert sorted(table.said("play")) == ["play Ann 6S N", "play Bo 8D E", "play Cy 5H N"]
    assert table.game.hands == {"Ann": 7, "Bo": 8, "Cy": 8}
    assert "notice draw_forgotten" in [text.replace(" Ann", "") for text in table.said("notice")]


def test_arms_alone_pass_the_turn_once_the_stock_is_gone():
    table = after_one_lap()
    table.type("stock 0")
    table.play("Ann", "6S", "N")
    table.play("Cy", "8D", "E")
    assert table.said("play", "penalty") == ["play Ann 6S N", "penalty Bo pass", "play Cy 8D E"]


def test_a_lap_of_chips_into_the_pot_blocks_the_round():
    table = after_one_lap()
    table.type("stock 0")
    for player in ("Ann", "Bo", "Cy"):
        table.draw(player, back=0.0)
    table.wait(3)
    assert table.count("round") == 1
    assert table.said("penalty")[:3] == ["penalty Ann pass", "penalty Bo pass", "penalty Cy pass"]


def test_a_draw_opens_the_turn_where_the_rules_say_so():
    table = Table(rules="family")
    table.draw("Ann")
    table.play("Ann", "6S", "N")
    table.draw("Bo")
    table.play("Bo", "8D", "E")
    assert table.said("play", "draw", "illegal") == ["draw Ann", "play Ann 6S N", "draw Bo", "play Bo 8D E"]


def test_a_first_card_before_any_draw_is_flagged():
    table = Table(rules="family")
    table.play("Ann", "6S", "N")
    assert table.said("illegal") == ["illegal Ann 6S N draw_first"]


def test_a_first_card_accuses_nobody_if_the_deal_lay_there_before_the_camera_looked():
    table = Table(rules="family", is_dealt=True)
    table.play("Ann", "6S", "N")
    assert table.said("play", "draw", "illegal") == ["draw Ann", "play Ann 6S N"]


def test_a_draw_that_may_have_been_missed_accuses_nobody():
    table = after_one_lap(rules="family")
    table.play("Ann", "6S", "N")
    table.play("Ann", "8D", "E")
    table.draw("Bo")
    table.play("Bo", "5H", "N")
    assert table.count("illegal") == 0
    assert sorted(table.said("play")) == ["play Ann 6S N", "play Ann 8D E", "play Bo 5H N"]


def test_a_typed_draw_absorbs_the_reach_that_it_stands_for():
    table = after_one_lap()
    table.type("draw")
    table.look()
    table.draw("Ann")
    table.draw("Bo")
    assert table.said("draw") == ["draw Ann", "draw Bo"]


def test_cards_played_while_the_referee_was_down_are_picked_up():
    table = after_one_lap()
    table.piles["N"].append("6S")
    table.piles["NE"].append("KD")
    table.referee.judge = Judge()
    table.wait(1)
    assert (table.pile("N"), table.pile("NE"), table.count("illegal")) == ("7H 6S", "KD", 0)


def test_a_card_laid_while_the_other_hand_draws_belongs_to_that_turn():
    table = after_one_lap()
    table.piles["N"].append("6S")
    table.touch("Ann", "N")
    table.draw("Ann")
    assert table.said("play", "draw", "penalty") == ["play Ann 6S N", "draw Ann"]


def test_a_hand_that_shows_one_card_more_turns_a_forgotten_draw_into_one_that_went_unseen():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.play("Bo", "8D", "E")
    for _ in range(2):
        for player in ("Bo", "Cy", "Ann"):
            table.draw(player)
    table.type("hand Bo 1")
    table.play("Bo", "5H", "N")
    assert (table.game.hands["Ann"], table.said("draw").count("draw Ann")) == (9, 2)
    table.lay_down(Ann="AS 2S 3S 4S 5S 7S 8S 10S JS QS")
    table.wait(8)
    assert (table.game.hands["Ann"], table.said("draw").count("draw Ann")) == (10, 3)


def test_a_stock_that_the_next_hand_finds_gone_was_lifted_and_not_drawn_from():
    table = Table()
    table.draw("Cy", back=0.5, remains=None)
    table.draw("Cy", back=0.5, brought=0.5, remains=False)
    table.draw("Cy", back=0.0, brought=0.5)
    assert (table.said("draw"), table.game.turn) == ([], "Ann")


def test_giving_a_card_to_a_later_player_gives_them_the_turn_and_the_rest_of_that_arms_cards():
    table = Table(players=4)
    table.play("Cy", "6S", "N")
    table.play("Cy", "8D", "E")
    table.correct("play 8D E", "play 8D E by Cy")
    table.play("Cy", "5H", "N")
    assert (table.game.turn, table.game.hands["Cy"]) == ("Cy", 4)


def test_a_turn_that_ends_while_an_arm_lies_across_the_stock_had_its_draw():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.is_stock_hidden = True
    table.wait(2)
    table.is_stock_hidden = False
    table.play("Bo", "8D", "E")
    table.draw("Bo")
    assert table.said("play", "draw", "notice") == ["play Ann 6S N", "draw Ann", "play Bo 8D E", "draw Bo"]


def test_draws_count_though_the_camera_has_lost_sight_of_a_stock_that_is_far_from_used_up():
    table = after_one_lap()
    table.stock = None
    table.draw("Ann", back=0.0, remains=False)
    for player in ("Ann", "Bo", "Cy"):
        table.draw(player, remains=False)
    assert table.said("draw") == ["draw Ann", "draw Bo", "draw Cy"]


def test_a_gap_with_time_for_a_draw_had_one_and_a_gap_without_had_none():
    def held_after(seconds):
        table = after_one_lap()
        table.play("Ann", "6S", "N")
        table.wait(seconds)
        table.play("Bo", "8D", "E")
        table.draw("Bo")
        return table.game.hands["Ann"]

    assert (held_after(0), held_after(2)) == (7, 8)


def test_a_slot_that_a_move_emptied_is_filled_by_the_same_player_if_no_arm_is_seen():
    table = after_one_lap(deal="7H 8S 2C QD")
    table.type("stock 0")
    table.move("Ann", "N", "E")
    table.wait(3)
    table.piles["N"].append("4C")
    table.wait(2)
    leads = [one.cost - table.referee.judge.accounts[0].cost for one in table.referee.judge.accounts[1:]]
    assert table.said("play") == ["play Ann 4C N"]
    assert min(leads) > prices.LEAD_TO_KEEP_SILENT


def test_a_first_king_before_any_draw_accuses_nobody():
    table = Table(deal=None, rules="family")
    table.deal("7H 9S 2C QD", dealer="Cy")
    table.play("Ann", "KH", "NW")
    table.wait(4)
    assert (table.count("illegal"), table.pile("NW")) == (0, "KH")
