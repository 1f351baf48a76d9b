"""What a round's receipt says."""

import json

import pytest

from engine.actions import Draw
from engine.log.entries import Basis
from tests.webui.evening import DEAL
from webui.commands import NewGame
from webui.views.table import paired_view


def test_every_chip_is_explained_a_foul_has_its_picture_and_an_inferred_pass_stands_out(filmed):
    filmed.start(DEAL, illegal_play_chips="2")
    filmed.find_places()
    filmed.tell("play 6H N", "takeback", "play 6S N", "draw")
    filmed.see(lambda book: book.append(Draw(), Basis.INFERRED))
    filmed.tell("out Cy")
    ann, bo, cy = statements = json.loads(filmed.ask("GET", "/ui/receipts/1").body)["statements"]

    for statement in statements:
        fined = sum(fine["chips"] for fine in statement["fines"])
        assert statement["share"] - statement["ante"] - fined + statement["takings"] == statement["purse"]
    assert cy["points"] == 3 + 2 + 1 + 7 + 8  # antes, the foul, the pass, and two hands
    assert [(fine["reason"], fine["inferred"]) for fine in bo["fines"]] == [("pass", True), ("cards_left", False)]
    address = f"/ui/pictures/{ann['fines'][0]['picture']}"
    assert filmed.ask("GET", address).body.startswith(b"\xff\xd8")
    assert filmed.ask("GET", address, headers={}).status == 401


def game_view(rig, lines, rules="boxed", **options):
    rig.table.submit(NewGame(("Ann", "Bo", "Cy"), rules, options))
    rig.tell(*lines.split(";"))
    return paired_view(rig.state, ())["game"]


def test_who_pays_includes_a_king_held_back(rig):
    view = game_view(rig, f"{DEAL}; draw; draw; hand Ann 1; hand Bo 2; out Cy; show Bo KS 2H")
    assert view["to_pay"] == ["Ann pays 1 chip", "Bo pays 5 chips", "Cy takes 11"]


@pytest.mark.parametrize(
    ("lines", "options", "left"),
    [
        (f"{DEAL}; hand Ann 1; hand Bo 1; hand Cy 2; blocked", {}, 1),
        (f"{DEAL}; draw; result Cy 12", {}, 0),
        (f"{DEAL}; draw; result Bo 6, Cy 6; foul Ann pass", {}, 1),
        (f"{DEAL}; draw; blocked", {"blocked": "redeal"}, 4),
        (f"{DEAL}; draw; leave Ann; out Bo", {}, 0),
        (f"{DEAL}; draw; out Bo", {"chips": "0"}, 0),
    ],
)
def test_the_receipt_accounts_for_every_chip(rig, program, lines, options, left):
    view = game_view(rig, lines, **options)
    receipt = program.get("/ui/receipts/1").json
    assert receipt["left_in_pot"] == view["pot"] == left
    assert sum(statement["purse"] for statement in receipt["statements"]) + left == rig.state.game.rules.chips
    for statement in receipt["statements"]:
        fined = sum(fine["chips"] for fine in statement["fines"])
        assert statement["share"] - statement["ante"] - fined + statement["takings"] == statement["purse"]


def test_a_foul_that_stood_is_not_called_a_try(rig, program):
    game_view(rig, f"{DEAL}; play 6H N; takeback; play 5S N; allow; waive Ann illegal_play", illegal_play_chips="1")
    assert [fine["text"] for fine in program.get("/ui/receipts/1").json["statements"][0]["fines"]] == [
        "Tried 6♥ on the north pile",
        "Put 5♠ on the north pile, a foul that was let stand",
    ]
    assert rig.state.game.standing()["pot"] == 4


@pytest.mark.parametrize(
    ("line", "name"),
    [("target: 50", "Boxed rules"), ("scoring: wins", "House rules"), ("rules: family", "Family rules")],
)
def test_the_caption_names_the_rules_in_force(rig, line, name):
    assert game_view(rig, line)["rules_name"] == name
