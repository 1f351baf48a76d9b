"""Makes the shipped weights. Nothing that a player runs imports this package."""
