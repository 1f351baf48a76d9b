"""Paints people reaching over a game, as small as the hand finder sees them."""
