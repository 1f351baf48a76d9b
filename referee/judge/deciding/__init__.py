"""What to do about the best account: write it in the log, sound the alarm, or ask."""
