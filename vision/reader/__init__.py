"""Reads playing cards by their corner indices."""

from vision.reader.index import Index
from vision.reader.learning.decks import DeckError, DeckShelf, Example, LearnedDeck
from vision.reader.learning.teaching import Proposal, propose
from vision.reader.pose import IndexPose
from vision.reader.reader import ReadCard, Reader, Reading

__all__ = [
    "DeckError",
    "DeckShelf",
    "Example",
    "Index",
    "IndexPose",
    "LearnedDeck",
    "Proposal",
    "ReadCard",
    "Reader",
    "Reading",
    "propose",
]
