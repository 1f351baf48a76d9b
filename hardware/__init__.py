"""Cameras, lights and buttons. Internal."""
