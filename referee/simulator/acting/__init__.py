"""What the director writes a script with: the clock, the seats, and the ways in which cards and chips are handled."""
