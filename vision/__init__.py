"""Pixels to observations. Internal."""
