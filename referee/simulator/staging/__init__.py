"""What a script is written on: the clock, the seats, how cards lie, who holds what, and the truth."""
