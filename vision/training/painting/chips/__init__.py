"""Painted chips, coins and buttons, and tables strewn with them."""
