"""Players' names: which are accepted, and who is meant by one."""

import unicodedata
from collections.abc import Collection, Iterable

from engine.errors import Refusal, quoted

MIN_PLAYERS, MAX_PLAYERS = 2, 6
MAX_NAME_LENGTH = 40
QUOTES = '"“”'
_APOSTROPHES = str.maketrans("‘’ʼ", "'''")  # a phone's keyboard curls them, and a computer's does not
_UNPRINTABLE = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")  # these garble the text around a name


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def name_key(name: str) -> str:
    """Equal for two spellings of one name."""
    return unicodedata.normalize("NFKC", _tidy(name)).casefold().translate(_APOSTROPHES)


def check_name(text: str) -> str:
    """The name with tidy spacing, if a record can hold it."""
    name = _tidy(text)
    for letter in text.replace("\t", " ").strip():
        if unicodedata.category(letter) in _UNPRINTABLE or unicodedata.bidirectional(letter) in _REORDERING:
            raise Refusal(f"The name {quoted(text)} holds a character that cannot be shown. Type it again without.")
    if all(unicodedata.category(letter) in ("Cf", "Zs") for letter in name):
        raise Refusal("A player's name is empty. Give everyone a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal(f"The name {quoted(name)} is too long. Keep it to {MAX_NAME_LENGTH} characters.")
    if any(quote in name for quote in QUOTES):
        raise Refusal(f"The name {quoted(name)} holds a double quote, which records put around names. Use ' instead.")
    return name


def check_players(names: Iterable[str]) -> tuple[str, ...]:
    """Two to six different names."""
    given = tuple(names)
    if not MIN_PLAYERS <= len(given) <= MAX_PLAYERS:
        raise Refusal(
            f"The game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(given)}. "
            "Name them clockwise, with commas between: Ann, Bo, Cy."
        )
    players = tuple(map(check_name, given))
    keys = [name_key(name) for name in players]
    for name, key in zip(players, keys, strict=True):
        if keys.count(key) > 1:
            raise Refusal(f"Two players are called {quoted(name)}. Add an initial to one of them.")
    return players


def known_spelling(name: str, players: Collection[str]) -> str:
    """How `players` spells that name, in whatever letter case it was given. A stranger's name comes back as it is."""
    if name in players:
        return name
    return next((player for player in players if name_key(player) == name_key(name)), name)


def find_player(name: str, players: Collection[str]) -> str:
    """The player meant by `name`."""
    if (player := known_spelling(name, players)) in players:
        return player
    as_typed = ", ".join(player if player.isalpha() else f'"{player}"' for player in players)
    raise Refusal(f"Nobody called {quoted(name)} is playing. Use one of: {as_typed}.")
