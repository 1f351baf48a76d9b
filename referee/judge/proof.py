"""How much evidence each kind of call needs. An accusation needs the most."""

from collections.abc import Mapping

from engine.actions import Play
from engine.game import Game
from engine.piles import Pile
from referee.judge.deals import vanished
from referee.judge.explaining import LEGAL, LIKELY_STRANGER, Deed, Explanation, as_they_lie, landing
from referee.judge.places import Place
from referee.judge.rereading import Rereading

PUZZLED_SECONDS = 2.5  # a table that makes no sense is looked at for this long before it is taken as it lies
HIDDEN_SECONDS = 4.0  # for a covered pile that could clear a player


def must_wait(story: Explanation, game: Game, places: Mapping[Pile, Place], t: float) -> bool:
    """Nothing wrong is logged while the table is in flux, or while something hidden could explain it."""
    if all(deed.legal for deed in story.deeds):
        return False
    waited = t - max(places[landing(deed.action)].changed_at for deed in story.deeds)
    missing = vanished(story.piles, places)
    if missing or story.left_over > LIKELY_STRANGER:
        return waited < PUZZLED_SECONDS or len(missing) > 1
    may_have_moved = any(not pile.is_stall for pile in vanished(game.piles, places))
    return may_have_moved and waited < HIDDEN_SECONDS and not all(place.visible for place in places.values())


def is_foul_proved(deed: Deed, story: Explanation, game: Game, place: Place, rereading: Rereading) -> bool:
    """Red needs a table that is wholly explained, and sure readings of the card and of the one beneath."""
    pile = landing(deed.action)
    beneath, top = as_they_lie(game)[pile][-1:], story.piles[pile][-1]
    shown = place.cards.get(top) if top else None
    return (
        not place.murky
        and story.left_over <= LIKELY_STRANGER
        and shown is not None
        and shown.is_sure
        and top not in place.aliases.values()
        and all(map(rereading.is_trusted, beneath))
    )


def is_playing_on(story: Explanation) -> bool:
    """After a round, only a lawful card from a hand onto an untouched layout reopens it."""
    is_clean = story.left_over < LEGAL and all(deed.legal and not deed.hidden for deed in story.deeds)
    return is_clean and any(isinstance(deed.action, Play) for deed in story.deeds)
