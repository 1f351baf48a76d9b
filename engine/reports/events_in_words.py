"""Events as sentences."""

from engine import events
from engine.cards import card_symbol
from engine.piles import pile_name
from engine.reports.receipt import counted

_PENALTIES = {
    "pass": "for passing",
    "withheld_king": "for keeping a king back",
    "illegal_play": "for a foul",
    "cards_left": "for the cards left in hand",
}


def event_in_words(event: events.Event) -> str:
    """One sentence for any event."""
    match event:
        case events.DealEvent(piles):
            return f"Dealt: {', '.join(f'{card_symbol(card)} {pile_name(pile)}' for pile, card in piles.items())}."
        case events.PlayEvent(player, card, pile, foul):
            return f"{player} plays {card_symbol(card)} on {pile_name(pile)}{', a foul' if foul else ''}."
        case events.MoveEvent(player, source, target, foul):
            return f"{player} moves {pile_name(source)} to {pile_name(target)}{', a foul' if foul else ''}."
        case events.DrawEvent(player):
            return f"{player} draws."
        case events.IllegalEvent(player, text=text):
            return f"Not allowed, {player}: {text}"
        case events.ClearedEvent(player, stands=stands):
            return "The table lets it stand." if stands else f"{player} takes it back."
        case events.PenaltyEvent(player, chips, reason):
            return f"{player} pays {counted(chips, 'chip')} {_PENALTIES[reason]}."
        case events.RoundEvent(winners, points):
            return f"{_win(winners)} the round. Points: {', '.join(f'{name} {won}' for name, won in points.items())}."
        case events.GameEvent(winners):
            return f"{_win(winners)} the game!"
        case events.JoinEvent(player):
            return f"{player} joins the game."
        case events.LeaveEvent(player):
            return f"{player} leaves the game."
        case events.PotEvent(count, sure):
            return f"The pot holds {'' if sure else 'about '}{counted(count, 'chip')}."
        case events.NoticeEvent(text=text) | events.QuestionEvent(text=text):
            return text
        case events.UndoEvent(of):
            return f"Event {of} is withdrawn."
        case events.StandingEvent(scores):
            return f"Scores: {', '.join(f'{name} {score}' for name, score in scores.items())}."


def _win(winners: tuple[str, ...]) -> str:
    return f"{' and '.join(winners)} win" if len(winners) > 1 else f"{winners[0] if winners else 'Nobody'} wins"
