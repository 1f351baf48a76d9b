"""A table that a test moves by hand, and that shows the judge what a camera would see of it."""

import math

from engine import Log, Rules, parse_line
from engine.piles import PILES, Pile
from referee.judge import Judge
from referee.watching.book import UnattendedBook
from vision.observations import Observation, Reach, SeenCard, Sighting, Spread, Touch

SEATS = {"Ann": 300.0, "Bo": 60.0, "Cy": 180.0}


class Table:
    """As on the stand: a slot shows its bottom and top cards, and a stall its top card only."""

    def __init__(self, deal="7H 9S 2C QD", rules="boxed", players=("Ann", "Bo", "Cy"), **options):
        self.events = []
        self.book = UnattendedBook(Log(players, Rules.of(rules, options)), self.events.append)
        self.judge = Judge()
        self.t = 0.0
        self.piles = {pile: [] for pile in PILES}
        self.touches, self.confidence, self.reads_as = {}, {}, {}
        self.hidden, self.spreads, self.faults = set(), (), ()
        self.wait(3)
        if deal:
            self.deal(deal)

    @property
    def game(self):
        return self.book.game

    def look(self, *reaches, busy=False):
        self.t = self.book.t = self.t + 1.0
        sightings = tuple(self._sighting(pile) for pile in PILES if pile not in self.hidden)
        self.judge.observe(Observation(self.t, sightings, reaches, self.spreads, self.faults, busy), self.book)

    def wait(self, seconds):
        for _ in range(math.ceil(seconds)):
            self.look()

    def deal(self, cards):
        self.piles = {pile: [] for pile in PILES} | {Pile(p): [c] for p, c in zip("NESW", cards.split(), strict=True)}
        self.wait(3.5)

    def touch(self, who, pile, seconds=0.6, glimpsed=()):
        self.touches[Pile(pile)] = Touch(self.t + 0.9, SEATS[who], seconds, glimpsed, SEATS[who])

    def play(self, who, cards, pile, **touch):
        self.piles[Pile(pile)] += cards.split()
        self.touch(who, pile, **touch)
        self.look()

    def move(self, who, source, target, count=0):
        cards = self.piles[Pile(source)]
        self.piles[Pile(target)] += cards[-count:]
        del cards[-count:]
        self.touch(who, source)
        self.touch(who, target)
        self.look()

    def pick_up(self, who, pile):
        self.piles[Pile(pile)].pop()
        self.touch(who, pile)
        self.look()

    def draw(self, who, back=0.6):
        self.look(Reach(self.t + 0.2, SEATS[who], back))

    def gather(self):
        self.piles = {pile: [] for pile in PILES}
        self.look()

    def lay_down(self, **hands):
        self.spreads = tuple(
            Spread(SEATS[who], tuple(SeenCard(card, 1.0, 2) for card in cards.split())) for who, cards in hands.items()
        )
        self.wait(2)

    def type(self, line):
        self.book.append(parse_line(line), "told")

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

    def _sighting(self, pile):
        cards = self.piles[pile]
        showing = cards[-1:] if pile.is_stall else list(dict.fromkeys(cards[:1] + cards[-1:]))
        seen = tuple(
            SeenCard(self.reads_as.get(card, card), self.confidence.get(card, 1.0), 2, 1 + at / 2, card == cards[-1])
            for at, card in enumerate(showing)
            if card != "joker"
        )
        return Sighting(pile, seen, self.touches.get(pile), unreadable=cards[-1:] == ["joker"])
