"""The web addresses, with one blueprint for each topic."""
