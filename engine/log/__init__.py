"""A game as an append-only log, with undo and corrections."""
