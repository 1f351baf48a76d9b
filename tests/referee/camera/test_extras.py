"""Counting chips, learning a deck, and filming."""

import pytest

from engine import parse_card
from hardware.film import Film
from referee.camera import deck_learning, recordings
from tests.referee.camera.squares import SquareCounter, heap, picture_of
from tests.referee.session.rig import DEAL, pixels, until
from tests.vision.reader.painted import noisy_crop
from vision.reader import DeckShelf, Proposal
from webui import commands
from webui.table import Refused


def test_chips_are_counted_on_request_but_not_while_hands_are_held(switch_on):
    rig = switch_on(camera=True, counter=SquareCounter())
    rig.camera.image = picture_of(heap(40, 320, 120))
    rig.begin()
    rig.see()
    rig.table.submit(commands.CountChips())
    count = until(lambda: rig.state.chip_count)
    assert (count.count, count.marks[0], count.height) == (40, (0.5, 0.1875, 0.0078), 0.75)
    assert pixels(rig.table.picture(count.picture)).shape == (480, 640)
    rig.tell(DEAL)
    assert rig.state.chip_count is None
    with pytest.raises(Refused, match="between rounds"):
        rig.table.submit(commands.CountChips())


def test_a_count_that_differs_from_the_ledger_is_offered_and_changes_no_score(switch_on):
    rig = switch_on(camera=True, counter=SquareCounter())
    rig.camera.image = picture_of(purse := heap(30, 20, 20))
    rig.see()
    rig.begin(DEAL)
    rig.tell("out Ann")  # two antes and Bo's seven cards make nine
    rig.camera.image = picture_of(purse + heap(10, 320, 240))
    count = until(lambda: rig.state.chip_count)
    assert (count.count, [len(heap) for heap in count.heaps]) == (10, [30, 10])
    assert rig.state.game.scores["Ann"] == 9


@pytest.fixture
def spread(monkeypatch):
    def proposal(card, sure, seed):
        return Proposal(parse_card(card), sure, 0, 0, (noisy_crop(seed),))

    proposals = [proposal("7H", True, 1), proposal("JS", False, 2), proposal("2C", False, 3)]
    monkeypatch.setattr(deck_learning, "propose", lambda reader, image: proposals)


def test_a_deck_is_learned_from_the_checked_cards_and_is_in_use_after_a_restart(filmed, spread, switch_on, data):
    shipped = filmed.eyes.reader
    with pytest.raises(Refused, match="No card has been checked"):
        filmed.table.submit(commands.LearnDeck("Blue box"))
    filmed.table.submit(commands.LookAtDeck())
    crops = until(lambda: filmed.state.decks.crops)
    assert [crop.doubtful for crop in crops] == [False, True, True]
    assert pixels(filmed.table.picture(crops[1].picture)).shape == (64, 56)
    filmed.table.submit(commands.LabelCrop(crops[1].id, "qs"))
    with pytest.raises(Refused, match="cannot name a deck"):
        filmed.table.submit(commands.LearnDeck("../x"))
    filmed.table.submit(commands.LearnDeck("Blue box"))
    until(lambda: filmed.eyes.reader is not shipped)
    assert DeckShelf(data).load("Blue box").cards == {parse_card("7H"), parse_card("QS")}
    filmed.close()
    rig = switch_on(camera=True)
    assert (rig.state.decks.in_use,) == rig.state.decks.profiles == ("Blue box",)
    rig.table.submit(commands.ForgetDeck("BLUE box"))
    assert (rig.state.decks.in_use, rig.state.decks.profiles) == (None, ())


def test_a_game_is_filmed_only_on_request_and_only_the_last_few_films_are_kept(filmed, data):
    filmed.begin()
    filmed.see()
    assert not (data / "recordings").exists()
    filmed.table.submit(commands.Prefer(recording=True))
    for number in range(1, recordings.MOST_FILMS + 2):
        filmed.begin() if number > 1 else None
        until(lambda: list(data.glob(f"recordings/{number}-*")))  # noqa: B023 (called at once)
        filmed.see()
    filmed.close()
    films = sorted(data.glob("recordings/*"))
    assert [film.stem for film in films] == ["2-game-2", "3-game-3", "4-game-4"]
    with Film(films[-1]) as film:
        assert film.read().image.shape == (480, 640, 3)
