"""Runs the reader's two networks: one finds the corner indices, and the other names them."""
