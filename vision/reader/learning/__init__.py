"""Learns a family's own deck from cards that a person has confirmed."""
