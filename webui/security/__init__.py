"""Who may do what: pairing, the key, and the checks on every request."""
