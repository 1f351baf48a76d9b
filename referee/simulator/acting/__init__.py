"""What the players do: deal, lay, draw, pay, err and fidget."""
