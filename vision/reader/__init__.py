"""Reads playing cards by their corner indices."""

from vision.reader.decks import DeckError, DeckShelf, Example, LearnedDeck
from vision.reader.index import Index
from vision.reader.piles import order_piles
from vision.reader.pose import Pose
from vision.reader.reader import ReadCard, Reader, Reading
from vision.reader.teaching import Proposal, example_of, propose

__all__ = [
    "DeckError",
    "DeckShelf",
    "Example",
    "Index",
    "LearnedDeck",
    "Pose",
    "Proposal",
    "ReadCard",
    "Reader",
    "Reading",
    "example_of",
    "order_piles",
    "propose",
]
