"""The rules: house options, verdicts on plays, and how an action turns one game into the next."""
