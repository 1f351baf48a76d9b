"""Events as sentences."""

from engine.cards import card_symbol, find_card
from engine.events import Event
from engine.piles import Pile, pile_name
from engine.reports.receipt import counted

_PENALTIES = {
    "pass": "for passing",
    "withheld_king": "for keeping a king back",
    "illegal_play": "for a foul",
    "cards_left": "for the cards left in hand",
}


def tell(event: Event) -> str:
    """One sentence for any event but a standing."""
    player = event.get("player")
    match event["event"]:
        case "deal":
            return "Dealt: " + ", ".join(f"{_card(card)} {_pile(pile)}" for pile, card in event["piles"].items()) + "."
        case "play":
            return f"{player} plays {_card(event['card'])} on {_pile(event['pile'])}{_foul(event)}."
        case "move":
            return f"{player} moves {_pile(event['from'])} to {_pile(event['to'])}{_foul(event)}."
        case "draw":
            return f"{player} draws."
        case "illegal":
            return f"Not allowed, {player}: {event['text']}"
        case "cleared":
            return "The table lets it stand." if event["stands"] else f"{player} takes it back."
        case "penalty":
            return f"{player} pays {counted(event['chips'], 'chip')} {_PENALTIES[event['reason']]}."
        case "round":
            points = ", ".join(f"{name} {points}" for name, points in event["points"].items())
            return f"{_win(event['winners'])} the round. Points: {points}."
        case "game":
            return f"{_win(event['winners'])} the game!"
        case "join" | "leave":
            return f"{player} {event['event']}s the game."
        case "pot":
            return f"The pot holds {'' if event['sure'] else 'about '}{counted(event['count'], 'chip')}."
        case "undo":
            return f"Event {event['of']} is withdrawn."
    return str(event.get("text", event["event"]))


def _card(code: str) -> str:
    return card_symbol(find_card(code))


def _pile(code: str) -> str:
    return pile_name(Pile(code))


def _foul(event: Event) -> str:
    return ", a foul" if event.get("foul") else ""


def _win(winners: list[str]) -> str:
    return f"{' and '.join(winners)} win" if len(winners) > 1 else f"{winners[0] if winners else 'Nobody'} wins"
