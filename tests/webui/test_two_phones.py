"""Two phones with open sheets, lost replies and second thoughts, acting at random through the page's own route."""

from collections import Counter
from random import Random

import pytest

from engine import read_record
from engine.reports.receipt import score_of
from tests.webui.evening import DEAL

NAMES = ("Ann", "Bo", "Cy", "Di", "bo")
CARDS = ("6S", "6C", "5H", "8D", "3S", "AH", "KS", "KD", "QH", "7H")


def any_line(dice, game):
    name = dice.choice(game.players)
    if not game.turn:
        ended = [f"waive {name} pass", f"rescore {name} {dice.randrange(20)}", f"hand {name} 2", "pot 9"]
        rules = [f"target: {dice.choice((30, 400))}", f"scoring: {dice.choice(('pot', 'pot', 'wins'))}"]
        return dice.choice(
            [DEAL] * 5 + [f"result {name} 8", f"join {dice.choice(NAMES)}", f"leave {name}"] + ended + rules
        )
    play = f"play {dice.choice(CARDS)} {dice.choice(('N', 'E', 'W', 'NE'))}"
    usual = [play, play, "draw", "draw", "allow", f"out {name}", f"waive {name} pass", f"{play} by {name}"]
    return dice.choice([*usual, *usual, f"turn {name}", DEAL, f"join {dice.choice(NAMES)}", f"leave {name}"])


def any_command(dice, state):
    line, step = any_line(dice, state.game), dice.choice(state.steps).id if state.steps else "0-0"
    commands = {
        12: {"do": "Tell", "lines": [line]},
        2: {"do": "Replace", "step": step, "lines": dice.choice(([], [line]))},
        0.9: {"do": "Insert", "step": step, "lines": ["draw"]},
        0.8: {"do": "Amend", "round": dice.randint(1, 3), "lines": [f"waive {dice.choice(NAMES)} pass"]},
        0.7: {"do": "Reopen"},
        1.1: {"do": "Undo"},
        1.2: {"do": "Redo"},
    }
    return dice.choices(list(commands.values()), list(commands))[0]


def settled(game):
    scores = {receipt.number: score_of(receipt) for receipt in game.receipts if receipt.settled}
    return {number: (won, {name: n for name, n in points.items() if n}) for number, (won, points) in scores.items()}


class Evening:
    """Each phone's open sheet is the order that it will send. `met` counts what the run has come across."""

    def __init__(self, rig, program, seed):
        self.rig, self.program, self.dice = rig, program, Random(seed)
        self.sheets, self.answers, self.met = {}, {}, Counter()

    def post(self, order):
        return self.program.post("/ui/do", json=order)

    def use(self, phone, request_id):
        state = self.rig.state
        if phone not in self.sheets:
            command = any_command(self.dice, state)
            self.sheets[phone] = {"command": command, "revision": state.revision, "request_id": request_id}
        if self.dice.random() < 0.75:
            self.save(phone)

    def save(self, phone):
        order, before = self.sheets.pop(phone), self.rig.state
        answer = self.post(order)
        after = self.rig.state
        if first := self.answers.get(order["request_id"]):
            self.met["saved again"] += 1
            assert (answer.json, after.revision) == (first, before.revision)
        elif answer.status_code == 200:
            self.check_change(order, before, after)
            self.answers[order["request_id"]] = answer.json
            if self.dice.random() < 0.2:
                self.sheets[phone] = order  # the reply is lost
        else:
            assert answer.status_code in (400, 409)
            assert (after.revision, after.game) == (before.revision, before.game)
            if order["revision"] != before.revision:
                self.met["stale"] += 1
                assert answer.json["since"]
            elif "consequences" in answer.json and self.dice.random() < 0.8:
                self.sheets[phone] = order | {"agreed": answer.json["consequences"]}

    def check_change(self, order, before, after):
        assert order["revision"] == before.revision == after.revision - 1
        said, now = " ".join(order.get("agreed", ())), settled(after.game)
        for number, score in settled(before.game).items():
            if now.get(number) != score:
                self.met["rescored"] += 1
                assert f"Round {number} " in said or "more like that" in said
        assert said or before.game.winners in ((), after.game.winners)
        standing = after.game.standing()
        assert sum(standing["chips"].values()) + standing["pot"] == 80
        laid = [card for cards in after.game.piles.values() for card in cards if card]
        assert len(laid) == len(set(laid))

    def check_undo_then_redo(self):
        record, game = self.rig.table.record(), self.rig.state.game
        for name in ("Undo", "Redo"):
            asked = self.post({"command": {"do": name}}).json.get("consequences")
            assert not asked or self.post({"command": {"do": name}, "agreed": asked}).status_code == 200
        assert (self.rig.table.record(), self.rig.state.game) == (record, game)
        assert read_record(record).game.standing() == game.standing()


@pytest.mark.parametrize("seed", range(4))
def test_nothing_counts_twice_no_chip_is_lost_and_no_settled_score_changes_unasked(rig, program, seed):
    program.post("/api/games", json={"players": NAMES[:3]})
    rig.tell(DEAL)
    evening = Evening(rig, program, seed)
    for request_id in range(350):
        evening.use(evening.dice.choice("AB"), request_id)
        if request_id % 12 == 0 and rig.state.latest.can_undo:
            evening.check_undo_then_redo()
    assert evening.met.keys() == {"saved again", "stale", "rescored"}
