"""Referees a recording: the live table's steps, run in order on the recording's own time. Internal."""
