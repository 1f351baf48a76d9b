"""What is told about a game: receipts, reviews, and rules and events in words."""
