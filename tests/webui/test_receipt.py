"""What a round's receipt says."""

import json

from engine.actions import Draw
from engine.log.entries import Basis
from tests.webui.evening import DEAL


def test_every_chip_is_explained_a_foul_has_its_picture_and_an_inferred_pass_stands_out(filmed):
    filmed.start(DEAL, illegal_play_chips="2")
    filmed.find_places()
    filmed.tell("play 6H N", "takeback", "play 6S N", "draw")
    filmed.see(lambda book: book.append(Draw(), Basis.INFERRED))
    filmed.tell("out Cy")
    ann, bo, cy = accounts = json.loads(filmed.ask("GET", "/ui/receipts/1").body)["accounts"]

    for account in accounts:
        fined = sum(fine["chips"] for fine in account["fines"])
        assert account["share"] - account["ante"] - fined + account["takings"] == account["purse"]
    assert cy["points"] == 3 + 2 + 1 + 7 + 8  # antes, the foul, the pass, and two hands
    assert [(fine["reason"], fine["inferred"]) for fine in bo["fines"]] == [("pass", True), ("cards_left", False)]
    address = f"/ui/pictures/{ann['fines'][0]['picture']}"
    assert filmed.ask("GET", address).body.startswith(b"\xff\xd8")
    assert filmed.ask("GET", address, headers={}).status == 401
