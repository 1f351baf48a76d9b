"""Frames to observations: what to read and when, and the hands that visit each place. Internal."""

from referee.perception.perception import Perception

__all__ = ["Perception"]
