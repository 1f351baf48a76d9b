"""The judge, the store, the live loop and the commands. Internal."""
