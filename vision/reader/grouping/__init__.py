"""Groups indices into cards, and cards into piles."""
