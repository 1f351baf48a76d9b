"""A real table behind a real server, and computer players to fill it with games."""

import json
from http.client import HTTPConnection
from random import Random

from engine import format_line
from engine.actions import Draw, Play, Show
from engine.computer_players import drawn_king, next_action, shuffled_deal
from engine.rules.game import Phase
from tests.referee.session.rig import Rig
from vision.chips import ChipCount
from webui import Site
from webui.commands import NewGame

KEY = "a-key-for-tests"
BEARER = {"Authorization": f"Bearer {KEY}"}
DEAL = "deal 7H 9S 2C 4D"
SHORT_ROUND = 81  # the seed of one with a pile moved and a king drawn
RANK_NAMES = {1: "ace", 11: "jack", 12: "queen", 13: "king"}
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def card_name(card):
    """As the page labels it."""
    return f"{RANK_NAMES.get(card.rank, card.rank)} of {SUIT_NAMES[card.suit]}"


class NoChips:
    def count(self, image):
        return ChipCount(0, True, ())

    def sees_a_chip(self, image, where):
        return False


class Evening(Rig):
    def __init__(self, data, camera=False, counter=None):
        super().__init__(data, counter=counter or NoChips(), camera=camera)
        self.site = Site(self.table, "127.0.0.1", 0, KEY)
        self.site.start()

    @property
    def game(self):
        return self.state.game

    def start(self, *lines, players=("Ann", "Bo", "Cy"), rules="boxed", **options):
        self.table.submit(NewGame(players, rules, options))
        if lines:
            self.tell(*lines)

    def play_round(self, seed, most_actions=None):
        for count, action in enumerate(round_of_play(lambda: self.game, seed), 1):
            self.tell(format_line(action))
            if count == most_actions:
                break

    def play_game(self, seed):
        while self.game.phase is not Phase.OVER:
            self.play_round(seed := seed + 1)

    def connect(self):
        return HTTPConnection("127.0.0.1", self.site.port, timeout=20)

    def ask(self, method, path, body=None, headers=BEARER):
        connection = self.connect()
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def pair(self):
        """The headers of a newly paired phone."""
        cookie = self.ask("GET", "/join/" + self.site.join_url.rpartition("/")[2], headers={}).getheader("Set-Cookie")
        return {"Cookie": cookie.partition(";")[0]}

    def listen(self, headers=BEARER, path="/api/events"):
        return Stream(self.connect(), path, headers)

    def close(self):
        self.site.close()
        super().close()


class Stream:
    """`first` is the message that came on connecting."""

    def __init__(self, connection, path, headers):
        self._connection = connection
        connection.request("GET", path, headers=headers)
        self.response = connection.getresponse()
        self.first = self.next()

    def next(self):
        """The next message, or None if the server has ended the stream."""
        for line in self.response:
            if line.startswith(b"data: "):
                return json.loads(line.removeprefix(b"data: "))
        return None

    def close(self):
        self.response.close()
        self._connection.close()


def round_of_play(game_now, seed):
    """Each action of a round in turn. The caller makes it happen before asking for the next."""
    deal, hands, stock = shuffled_deal(game_now(), Random(seed))
    yield deal
    while player := game_now().turn:
        action = next_action(game_now(), hands[player])
        yield action
        if isinstance(action, Play):
            hands[player].remove(action.card)
        elif isinstance(action, Draw):
            card = stock.pop()
            if king := drawn_king(game_now(), card):
                yield king
            else:
                hands[player].append(card)
    while waiting := game_now().receipt.waiting_for:
        yield Show(waiting[0], tuple(hands[waiting[0]]))
