import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from engine.cards import DECK, parse_card
from tests.vision.reader.painted import named, reader, table
from vision.reader import DeckError, DeckShelf, Example, LearnedDeck, Reader, propose
from vision.reader.learning.decks import EXAMPLE_SIZE_PIXELS, MOST_EXAMPLES_PER_CARD

SAMPLE = Path(__file__).with_name("deck-format-1.json")
SAMPLE_2 = SAMPLE.with_name("deck-format-2.json")
GERMAN = {"BS": "JS", "DH": "QH", "DC": "QC"}


def spread(codes, angle=0.0, zoom=0.55):
    return table(
        *((code, 110 + 200 * place, 120, angle) for place, code in enumerate(codes)), size=(240, 640), zoom=zoom
    ).image


def blank(code, shade):
    return Example(
        parse_card(code), cv2.imencode(".png", np.full((*EXAMPLE_SIZE_PIXELS[::-1], 3), shade, np.uint8))[1].tobytes()
    )


def shelf_holding(folder, stored):
    (folder / "decks").mkdir()
    (folder / "decks" / "ours.json").write_bytes(stored)
    return DeckShelf(folder)


def test_foreign_court_cards_are_offered_as_doubtful_and_read_once_confirmed():
    proposals = propose(reader(), spread(GERMAN))
    assert [(str(proposal.guess), proposal.sure) for proposal in proposals] == [
        ("JS", False),
        ("QC", False),
        ("QH", False),
    ]
    taught = Reader(LearnedDeck("German").taught(example for proposal in proposals for example in proposal.confirmed()))
    another_day = spread(GERMAN, angle=2.2, zoom=0.42)
    assert named(reader().read(another_day)) == []
    assert named(taught.read(another_day)) == sorted(GERMAN.values())


def test_teaching_a_few_cards_renames_no_other_and_leaves_the_sure_ones_sure():
    examples = [example for proposal in propose(reader(), spread(GERMAN)) for example in proposal.confirmed()]
    taught = Reader(LearnedDeck("German").taught(examples))
    shaken = {}
    for card in DECK:
        picture = table((str(card), 90, 100, 0.3), size=(200, 180)).image
        before, after = (one.indices(picture, 30)[0] for one in (reader(), taught))
        assert after.card == card
        if after.confidence < before.confidence - 0.02:
            shaken[str(card)] = before.confidence, after.confidence
    # A doubtful corner that resembles a taught one may lose more, but stays likelier than all other cards together.
    assert len(shaken) <= 1 and all(before < 0.9 and after > 0.5 for before, after in shaken.values()), shaken


@pytest.mark.parametrize("meant", ["JD", "QD"])
def test_a_card_is_learned_as_whatever_the_person_names_it(meant):
    [proposal] = propose(reader(), table(("VD", 300, 200, 0.5)).image)
    taught = Reader(LearnedDeck("French").taught(proposal.confirmed(parse_card(meant))))
    assert named(taught.read(spread(["VD"], angle=4))) == [meant]


@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE_2], ids=["1", "2"])
def test_every_format_still_teaches(tmp_path, sample):
    deck = shelf_holding(tmp_path, sample.read_bytes()).load("ours")
    assert (deck.name, deck.revision, deck.cards) == ("Ours", 1, {parse_card("JS")})
    assert named(Reader(deck).read(spread(["BS"]))) == ["JS"]


def test_teaching_adds_to_a_deck_however_its_name_is_typed(tmp_path):
    shelf = DeckShelf(tmp_path / "new")
    shelf.teach("Zoë's box", [blank("AS", 1)])
    deck = shelf.teach("  ZOE\u0308’S   Box ", [blank("2S", 2)])
    assert deck == shelf.load("zoë's box")
    assert (deck.name, deck.revision, len(deck.examples)) == ("Zoë's box", 2, 2)


@pytest.mark.parametrize("name", ["İzmir", "दादी", "Blue Box", "Nan’s No. 2", "Mum & Dad", "ΚΑΡΤΕΣ", "كوتشينة", "🃏"])
def test_a_name_is_kept_and_listed_as_typed(tmp_path, name):
    shelf = DeckShelf(tmp_path)
    shelf.teach(name, [blank("AS", 1)])
    assert shelf.teach(name.lower(), [blank("2S", 2)]).revision == 2
    assert shelf.names() == [name] == [shelf.load(name.upper()).name] == [shelf.listed_as(name.lower())]
    shelf.reset(name)
    assert shelf.names() == []


def test_a_deck_that_the_first_release_saved_but_could_not_list_is_found(tmp_path):
    (tmp_path / "decks").mkdir()
    (tmp_path / "decks" / "i\u0307zmir.json").write_bytes(altered(name="İzmir"))
    assert DeckShelf(tmp_path).names() == ["İzmir"] == [DeckShelf(tmp_path).load("izmir").name]


def test_a_crop_keeps_its_newest_label_and_a_card_its_newest_crops():
    deck = LearnedDeck("x").taught([blank("AS", 0)]).taught([blank("AH", 0)])
    assert deck.examples == (blank("AH", 0),)
    many = [blank("AH", shade) for shade in range(1, 20)]
    assert deck.taught(many).examples == tuple(many[-MOST_EXAMPLES_PER_CARD:])


@pytest.mark.parametrize("name", ["", " ", "../up", "a/b", ".hidden", "x" * 41, "nul\0"])
def test_a_name_cannot_leave_the_shelf(tmp_path, name):
    with pytest.raises(DeckError, match="cannot name a deck"):
        DeckShelf(tmp_path).teach(name, [blank("AS", 0)])
    assert not list(tmp_path.iterdir())


def altered(**changes):
    return json.dumps(json.loads(SAMPLE.read_bytes()) | changes).encode()


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (b'{"format": 3, "crops": 7}', "newer"),
        (b"", "damaged"),
        (SAMPLE.read_bytes()[:-40], "damaged"),
        (altered(examples=[["1X", ""]]), "damaged"),
        (altered(examples=[["AS", ""]]), "damaged"),
        (altered(examples=[["AS", "AAAA"]]), "damaged"),
        (SAMPLE_2.read_bytes().replace(b'"JS"', b'"JC"'), "damaged"),
    ],
    ids=["newer", "empty", "cut", "no card", "no crop", "bad crop", "another card"],
)
def test_a_newer_or_damaged_deck_is_refused_untouched(tmp_path, stored, cause):
    with pytest.raises(DeckError, match=cause):
        shelf_holding(tmp_path, stored).teach("ours", [blank("AS", 0)])
    assert (tmp_path / "decks" / "ours.json").read_bytes() == stored


def test_a_reset_deck_is_forgotten_but_set_aside(tmp_path):
    shelf = shelf_holding(tmp_path, SAMPLE.read_bytes())
    assert shelf.reset("Ours").read_bytes() == SAMPLE.read_bytes()
    assert shelf.names() == []
    with pytest.raises(DeckError, match="No deck called"):
        shelf.load("ours")
