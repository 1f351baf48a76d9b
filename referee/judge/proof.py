"""How much evidence each kind of call needs. An accusation needs the most."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from engine.actions import Move, Play
from engine.cards import Card
from engine.log.log import Basis, Step
from engine.piles import Pile
from engine.rules.game import Game
from engine.rules.round import Cards, Verdict
from engine.rules.verdicts import judge_landing
from referee.judge.deals import vanished
from referee.judge.explaining import LEGAL, LIKELY_STRANGER, Deed, Explanation, as_they_lie, landing
from referee.judge.places import LIKELY, STEADY, SURE, Piles, Place
from referee.judge.rereading import Rereading

PUZZLED_SECONDS = 2.5  # a table that makes no sense is looked at for this long before it is taken as it lies
DOUBT_SECONDS = 0.8  # for a better look at a doubtful card
GATHERING_SECONDS = 20.0
MOST_FOULS = 2  # more at once is a hand laid down, or cards being gathered
HIDDEN_SECONDS = 4.0  # for a covered pile that could clear a player


def must_wait(story: Explanation, game: Game, places: Mapping[Pile, Place], t: float, hurried: bool) -> bool:
    """Nothing wrong is logged while the table is in flux, or while something hidden could explain it."""
    targets = [places[landing(deed.action)] for deed in story.deeds]
    waited = t - max((place.changed_at for place in targets), default=t)
    is_lawful = all(deed.legal for deed in story.deeds)
    news = [shown for place in targets for shown in place.cards.values() if shown.since == place.changed_at]
    is_doubtful = any(s.confidence >= LIKELY and not (s.is_steady if is_lawful else s.is_sure) for s in news)
    if is_doubtful and waited < DOUBT_SECONDS and not hurried:
        return True
    missing = lately_vanished(story.piles, places, t)
    if is_lawful:
        return len(missing) > 1  # the cards are being gathered
    if sum(not deed.legal for deed in story.deeds) > MOST_FOULS and not any(place.was_blind for place in targets):
        return True
    if waited < PUZZLED_SECONDS and any(place.touch and place.touch.bearing is None for place in targets):
        return True  # no arm was seen to leave, so the card may still be held
    if missing or story.left_over > LIKELY_STRANGER:
        return waited < PUZZLED_SECONDS or len(missing) > 1
    may_have_moved = any(not pile.is_stall for pile in vanished(game.piles, places))
    return may_have_moved and waited < HIDDEN_SECONDS and not all(place.visible for place in places.values())


def lately_vanished(piles: Piles, places: Mapping[Pile, Place], t: float) -> list[Pile]:
    """Piles that stay missing while play goes on were never there, and must not hold everything up."""
    return [p for p in vanished(piles, places) if places[p].awake and t - places[p].changed_at < GATHERING_SECONDS]


def is_foul_proved(deed: Deed, story: Explanation, game: Game, place: Place, rereading: Rereading) -> bool:
    """Red needs a table that is wholly explained, and sure readings of the card and of the one beneath."""
    pile = landing(deed.action)
    beneath, top = as_they_lie(game)[pile], story.piles[pile][-1]
    shown = place.cards.get(top) if top else None
    return (
        not place.murky
        and story.left_over <= LIKELY_STRANGER
        and shown is not None
        and (shown.is_sure or (shown.is_steady and isinstance(deed.action, Move)))  # its old place vouches for it
        and (shown.whole or place.unreadable)
        and top not in place.aliases.values()
        and _is_top_known(pile, beneath, rereading)
        and not _doubts_foul_beneath(top, pile, beneath)
    )


def _is_top_known(pile: Pile, cards: Cards, rereading: Rereading) -> bool:
    """A card that was only guessed had to fit, so its rank and colour are known. Fitting also backs a weak reading."""
    if not cards:
        return True
    fitted = (len(cards) > 1 or pile.is_stall) and judge_landing(cards[-1], pile, cards[:-1]) is Verdict.LEGAL
    return cards[-1] is not None and rereading.certainty.get(cards[-1], SURE) >= (STEADY if fitted else SURE)


def _doubts_foul_beneath(card: Card | None, pile: Pile, cards: Cards) -> bool:
    """If the card would fit what ought to lie beneath it, that earlier foul may have been a misreading."""
    if card is None or len(cards) < 2 or (below := cards[-2]) is None:
        return False
    was_foul = judge_landing(cards[-1], pile, cards[:-1]) is not Verdict.LEGAL
    return was_foul and (card.rank, card.is_red) == (below.rank - 2, below.is_red)


def reopens_round(story: Explanation, steps: Sequence[Step]) -> bool:
    """Only a lawful card from a hand, onto an untouched layout, and only if the camera had ended the round."""
    is_clean = story.left_over < LEGAL and all(deed.legal and not deed.hidden for deed in story.deeds)
    if not (is_clean and any(isinstance(deed.action, Play) for deed in story.deeds)):
        return False
    since_ending = takewhile(lambda step: step.after.turn is None, reversed(steps))
    return all(step.basis is not Basis.TOLD for step in since_ending)
