"""A script and a time to the scene that the painter paints."""
