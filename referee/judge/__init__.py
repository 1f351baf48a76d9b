"""Observations to actions. Pure: time arrives with the input, and no pixel or file is touched."""

from referee.judge.judge import Judge

__all__ = ["Judge"]
