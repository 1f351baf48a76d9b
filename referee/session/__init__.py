"""The game's thread: commands, the one writer of the log, and notices. Internal."""
