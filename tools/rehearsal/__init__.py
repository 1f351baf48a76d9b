"""Plays an owner's first evening on an emulated arm64 machine. See `python -m tools.rehearsal --help`."""
