"""Games for tests: typed out a line at a time, or played at random."""

from random import Random

from engine import Log, Refusal, Rules, parse_line, read_record
from engine.actions import Allow, Blocked, Draw, End, Move, Play, Show, TakeBack
from engine.cards import DECK
from engine.computer_players import drawn_king, next_action, shuffled_deal
from engine.piles import PILES
from engine.rules.game import Phase
from engine.rules.options import CHOICES, PRESETS

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
DEAL = "deal 7H 9S 2C QD"
RUN = "play 6S N; play 5H N; play 4S N; play 3H N; play 2S N; play AH N; play 8H E"  # empties the first hand


def table(lines="", rules="boxed", players="Ann, Bo, Cy", **options):
    """A log of these lines, which have semicolons between them."""
    header = [f"rules: {rules}", *(f"{name}: {value}" for name, value in options.items()), f"players: {players}"]
    return read_record("\n".join([*header, *lines.split(";")]))


def say(log, line):
    return log.append(parse_line(line))


def fix(log, old, *new):
    """Replace the last step that reads `old`."""
    return log.replace(step_of(log, old).id, [parse_line(line) for line in new])


def step_of(log, line):
    return next(step for step in reversed(log.steps) if step.action == parse_line(line))


def standing_events(log):
    return [event for step in log.steps for event in step.events]


def kinds(events):
    return [event["event"] for event in events]


def fields(log, kind, *names):
    return [tuple(event[name] for name in names) for event in standing_events(log) if event["event"] == kind]


def penalties(log):
    return fields(log, "penalty", "player", "chips", "reason")


def faults(log):
    return [reason for (reason,) in fields(log, "illegal", "reason")]


def pile(log, name):
    return " ".join(log.game.standing()["piles"][name])


def random_rules(random):
    options = {name: random.choice(choices) for name, choices in CHOICES.items() if random.random() < 0.4}
    for name in ("withheld_king_chips", "pass_chips", "ante_chips", "illegal_play_chips", "chips", "king_value"):
        if random.random() < 0.3:
            options[name] = random.choice((0, 1, 2, 25))
    try:
        return Rules.of(random.choice(list(PRESETS)), options)
    except Refusal:
        return random_rules(random)


class RandomGame:
    """Real cards in real hands, played by people who slip up, hold cards back and forget to draw."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.log = Log(NAMES[: self.random.randint(2, 6)], random_rules(self.random))
        self.announced = []
        self.hands, self.stock = {}, []

    def play(self, rounds=2):
        """Yields after each action."""
        for _ in range(rounds):
            if self.log.game.phase is Phase.OVER:
                return
            deal, self.hands, self.stock = shuffled_deal(self.log.game, self.random)
            yield self._do(deal)
            while self.log.game.turn:
                yield from self._act()
            if self.log.game.phase is Phase.WAITING_FOR_HANDS or self.random.random() < 0.5:
                for name, hand in self.hands.items():
                    yield self._do(Show(name, tuple(hand)))

    def _act(self):
        game, luck = self.log.game, self.random.random()
        hand = self.hands[game.turn]
        if luck < 0.08:
            action = Play(self.random.choice(hand), self.random.choice(PILES))
        elif luck < 0.12:
            source = self.random.choice([name for name in PILES if game.piles[name]])
            target = self.random.choice([name for name in PILES if name != source])
            action = Move(source, target, self.random.choice([None, *game.piles[source]]))
        elif luck < 0.2:
            action = self.random.choice((End(), Draw()))
        else:
            action = Blocked() if luck < 0.203 else next_action(game, hand)
        yield self._do(action)
        if self.log.game.alarm:
            yield self._do(self.random.choice((Allow(), TakeBack())))
        if isinstance(action, Draw) and game.stock and self.log.game.turn and luck < 0.9:
            king = drawn_king(self.log.game, self.hands[self.log.steps[-1].player][-1])
            if king:
                yield self._do(king)

    def _do(self, action):
        events = self.log.append(action)
        self.announced += events
        for event in events:
            if event["event"] == "draw":
                self.hands[event["player"]].append(self.stock.pop())
            elif event["event"] == "play":
                self.hands[event["player"]].remove(next(card for card in DECK if str(card) == event["card"]))
        return self.log.game


def random_game(seed, rounds=2):
    game = RandomGame(seed)
    for _ in game.play(rounds):
        pass
    return game
