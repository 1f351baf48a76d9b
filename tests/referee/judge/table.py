"""A table that a test moves by hand, and that shows the judge what a camera would see of it."""

import math

from engine import Log, Rules, parse_card, parse_line
from engine.piles import PILES, Pile
from referee.session import game_commands
from referee.watching.unattended import UnattendedTable
from vision.observation_file import ReadAgain, Seated
from vision.observations import Observation, PileView, SeenCard, Spread, StockVisit, Visit
from webui.commands import Answer

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")


class Table:
    """As on the stand: a slot shows its bottom and top cards, and a stall its top card only.

    Where it is `attended`, questions wait for `answer`. Otherwise each gets its best guess at once.
    Where it `is_dealt`, the cards lie there when the camera first looks.
    """

    def __init__(self, deal="7H 9S 2C QD", rules="boxed", players=3, attended=False, is_dealt=False, **options):
        self.events = []
        self.seats = {name: (300 + 360 * at / players) % 360 for at, name in enumerate(NAMES[:players])}
        log = Log(self.seats, Rules.of(rules, options))
        self.referee = UnattendedTable(log, lambda said: self.events.append(said.to_json()), not attended)
        self.book = self.referee.book
        self.t = 0.0
        self.piles = {pile: [] for pile in PILES}
        self.confidence, self.reads_as, self.sleeves, self._since = {}, {}, {}, {}
        self.hidden, self.spreads, self.faults, self.stock = set(), (), (), True
        self.is_stock_hidden = self.reads_whole_stalls = False
        self._visits, self._views, self._shown_at = {pile: [] for pile in PILES}, {}, dict.fromkeys(PILES, 0.0)
        self.wait(0 if is_dealt else 3)
        if deal:
            self.deal(deal)

    @property
    def game(self):
        return self.book.game

    @property
    def question(self):
        return self.referee.board.question

    def look(self, *stock_visits, glimpses=(), seconds=1.0):
        self.t += seconds
        for pile in set(PILES) - self.hidden:
            self._read(pile)
        views, covered = (*glimpses, *self._views.values()), tuple(sorted(self.hidden))
        self.referee.take(
            Observation(
                self.t, views, covered, stock_visits, self.stock, False, self.is_stock_hidden, self.spreads, self.faults
            )
        )

    def wait(self, seconds):
        for _ in range(math.ceil(seconds)):
            self.look()

    def deal(self, cards, dealer=None):
        self.piles = {pile: [] for pile in PILES} | {Pile(p): [c] for p, c in zip("NESW", cards.split(), strict=True)}
        if dealer:
            self.touch(dealer, "W")
        self.wait(3.5)

    def touch(self, who, pile, seconds=0.5, stops=1, brought=None):
        """An arm under a cover is not seen."""
        visit = Visit(
            self.t + 0.4, self.t + 0.4 + seconds, self.seats[who], stops, seconds, brought, self.sleeves.get(who)
        )
        if Pile(pile) not in self.hidden:
            self._visits[Pile(pile)].append(visit)
        return visit

    def play(self, who, cards, pile, seconds=0.5, stops=1, glimpsed=(), under=False):
        """`glimpsed` are the cards that showed under the hand, one after another."""
        lying = self.piles[Pile(pile)]
        self.piles[Pile(pile)] = cards.split() + lying if under else lying + cards.split()
        self.hold(who, pile, glimpsed, seconds, stops)

    def hold(self, who, pile, glimpsed, seconds=1.5, stops=1):
        visit = self.touch(who, pile, seconds, stops)
        if len(set(glimpsed)) == 1 < len(glimpsed):  # one card, in one spot throughout
            self._since[glimpsed[0]] = visit.start
        glimpses = [
            PileView(Pile(pile), visit.start + 0.3 * at, tuple(self._held(cards)), False, (visit,))
            for at, cards in enumerate(glimpsed)
        ]
        self.look(glimpses=glimpses, seconds=seconds + 0.5)

    def bring_one_by_one(self, who, cards, pile, seconds):
        """Each card comes in a stop of its own, of those lengths, and the arm hides all but the last."""
        self.piles[Pile(pile)] += cards.split()
        for stay in seconds:
            self._since[cards.split()[-1]] = self.touch(who, pile, stay, brought=1.0).start
            self.t += 1
        self.look(seconds=0.1)

    def lay_last_at_the_end(self, who, card, pile, seconds=1.2, rests=0.1):
        """It shows on top of a handful from the first, and comes to rest only that long before the hand leaves."""
        visit = self.touch(who, pile, seconds)
        glimpse = PileView(Pile(pile), visit.start, tuple(self._held(card)), False, (visit,))
        self._since[card] = visit.end - rests
        self.look(glimpses=[glimpse], seconds=seconds + 0.5)

    def move(self, who, source, target, count=0, under=False):
        cards, lying = self.piles[Pile(source)], self.piles[Pile(target)]
        self.piles[Pile(target)] = cards[-count:] + lying if under else lying + cards[-count:]
        del cards[-count:]
        self.touch(who, source, 0.2)
        self.t += 0.3
        self.touch(who, target)
        self.look()

    def pick_up(self, who, pile, count=1):
        cards = self.piles[Pile(pile)][-count:]
        del self.piles[Pile(pile)][-count:]
        self.touch(who, pile)
        self.look()
        return " ".join(cards)

    def draw(self, who, back=0.6, brought=0.0, remains=True):
        visit = Visit(self.t + 0.4, self.t + 0.8, self.seats[who], sleeve=self.sleeves.get(who))
        self.look(StockVisit(visit, brought, back, remains), seconds=1.2)

    def gather(self):
        self.piles = {pile: [] for pile in PILES}
        self.look()

    def lay_down(self, **hands):
        self.spreads = tuple(
            Spread(self.seats[who], tuple(SeenCard(parse_card(card), 1.0) for card in cards.split()), self.t + 0.5)
            for who, cards in hands.items()
        )
        self.wait(2)

    def type(self, line):
        self._write(self.referee.log.prepare_append([parse_line(line)]))

    def correct(self, old, *new):
        step = next(step for step in reversed(self.book.steps) if step.action == parse_line(old))
        self._write(self.referee.log.prepare_replace(step.id, map(parse_line, new)))

    def answer(self, label):
        game_commands.play(self.referee.writer, Answer(self.question.key, self.question.choices.index(label)), None)
        self.referee.judge.review(self.book)

    def drag_name(self, who, to_seat_of):
        self.referee.take(Seated(who, self.seats[to_seat_of]))

    def read_again(self):
        self.referee.take(ReadAgain())

    def said(self, *kinds):
        """The events of these kinds that still stand, as short phrases."""
        withdrawn = {event["of"] for event in self.events if event["event"] == "undo"}
        fields = ("player", "card", "from", "to", "pile", "reason")
        return [
            " ".join([event["event"], *(event[field] for field in fields if event.get(field))])
            for event in self.events
            if event["event"] in kinds and event["id"] not in withdrawn
        ]

    def count(self, kind):
        return sum(event["event"] == kind for event in self.events)

    def pile(self, name):
        return " ".join(map(str, self.game.piles[Pile(name)]))

    def _write(self, change):
        self.referee.writer.write(change)
        self.referee.judge.review(self.book)

    def _held(self, cards):
        return (SeenCard(parse_card(card), 1.0, 1, held=True, since=self._since.get(card)) for card in cards.split())

    def _read(self, pile):
        cards = self.piles[pile]
        showing = (
            cards[-1:] if pile.is_stall and not self.reads_whole_stalls else list(dict.fromkeys(cards[:1] + cards[-1:]))
        )
        seen = tuple(
            SeenCard(
                parse_card(self.reads_as.get(card, card)),
                self.confidence.get(card, 1.0),
                2,
                1 + at / 2,
                card == cards[-1],
                since=self._since.get(card),
            )
            for at, card in enumerate(showing)
            if card != "joker"
        )
        hidden, self._shown_at[pile] = self.t - self._shown_at[pile] - 1, self.t
        visits, self._visits[pile] = tuple(self._visits[pile]), []
        if pile not in self._views or self._views[pile].cards != seen or visits or hidden > 3:
            self._views[pile] = PileView(pile, self.t, seen, True, visits, hidden)


def after_one_lap(*args, **options):
    """Everyone has drawn once, so the seats are known."""
    table = Table(*args, **options)
    for player in table.game.players:
        table.draw(player)
    table.events.clear()
    return table
