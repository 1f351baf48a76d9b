"""What the engine refuses. An illegal play is not here: that is a verdict, and part of the game."""

QUOTED_CHARACTERS = 48


class Refusal(ValueError):
    """Input that means nothing. The message is one line with the cause and the cure."""


class Conflict(Refusal):
    """A correction that would make a later action impossible."""


def quoted(text: str) -> str:
    """Someone's text, made short and printable enough for a one-line message."""
    return repr(text if len(text) <= QUOTED_CHARACTERS else text[:QUOTED_CHARACTERS] + "…")
