"""Fits the judge's prices to recorded rounds."""
