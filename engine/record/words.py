"""A typed line split into words. Double quotes hold a name together, and `#` outside them starts a comment."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from engine.errors import Refusal, quoted
from engine.names import QUOTES

MAX_LINE_LENGTH = 2000
COMMAS = ",;，、；،"
_UNCOMMENTED = re.compile(f"(?:[^#{QUOTES}]+|[{QUOTES}][^{QUOTES}]*[{QUOTES}])*")
_WORD = re.compile(f"[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]|([{COMMAS}]|[^\\s{COMMAS}{QUOTES}]+)")
_INVISIBLE = "\ufeff\u200b"  # left behind by joining files, and by copying from a web page
_CONJUNCTIONS = ("and", "&", "+")
_TIGHT_AMPERSAND = re.compile(r"(?<=\w\w)&(?=\w\w)")  # in Bo&Cy, but not in M&M
_ABBREVIATION = re.compile(r"(?:\w\.)+|(?:jr|sr|jnr|snr|mr|mrs|ms|dr|st)\.", re.IGNORECASE)


class Word(NamedTuple):
    text: str
    is_quoted: bool = False

    @property
    def key(self) -> str:
        """The word as a keyword. A quoted one is never a keyword."""
        return "" if self.is_quoted else unicodedata.normalize("NFKC", self.text).lower()

    @property
    def is_comma(self) -> bool:
        return not self.is_quoted and self.text in COMMAS


def without_comment(line: str) -> str:
    if len(line) > MAX_LINE_LENGTH:
        raise Refusal(f"The line is over {MAX_LINE_LENGTH} characters long. Put one action on each line.")
    kept = _UNCOMMENTED.match(line)
    assert kept is not None
    if line[kept.end() : kept.end() + 1] not in ("", "#"):
        raise Refusal('A double quote is never closed. Put one on each side of the name: "Mary Ann".')
    return kept[0].strip().strip(_INVISIBLE).strip()


def split_words(text: str) -> list[Word]:
    return [Word(found[2]) if found[2] else Word(found[1], True) for found in _WORD.finditer(text)]


def split_at_commas(words: list[Word]) -> list[list[Word]]:
    groups: list[list[Word]] = [[]]
    for word in words:
        if word.is_comma:
            groups.append([])
        else:
            groups[-1].append(word)
    return groups if groups[-1] else groups[:-1]


def joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def without_full_stop(word: str) -> str:
    """The stop after an initial or `Jr` is part of the name."""
    return word if _ABBREVIATION.fullmatch(word) and not word[0].isdigit() else word.rstrip(".。") or word


def without_last_stop(words: list[Word]) -> list[Word]:
    """For a new player's name, which has no list of players to be looked up in."""
    if not words or words[-1].is_quoted:
        return words
    return words[:-1] if words[-1].text == "." else [*words[:-1], Word(without_full_stop(words[-1].text))]


def parse_names(text: str, is_one_player: Callable[[str], bool] = lambda name: False) -> list[str]:
    """`Ann, Mary Ann, "O'Neil, Jr" and Bo` names four players.

    Only the last place in the list is split at its `and`, and not in a list of teams such as `Mum & Dad, Ann & Bo`.
    Where `is_one_player` knows it for a name, it keeps both its `and` and its full stop.
    """
    *groups, last = split_at_commas(split_words(text)) or [[]]
    if (unstopped := without_last_stop(last)) != last and not is_one_player(joined(last)):
        last = unstopped
    teams = any(len(_split_at_and(group)) > 1 for group in groups)
    parts = _split_at_and(last)
    if teams and any(word.key == "and" for word in last):
        raise Refusal(
            f"{quoted(joined(last))} could be one player or two. "
            "Use a comma in place of 'and', or put double quotes around one name."
        )
    if len(parts) > 1 and groups and (teams or is_one_player(joined(last))):
        parts = [last]
    return [joined(group) for group in (*groups, *parts)]


def _split_at_and(words: list[Word]) -> list[list[Word]]:
    parts: list[list[Word]] = [[]]
    for word in words:
        for piece in [word] if word.is_quoted else map(Word, _TIGHT_AMPERSAND.sub(" & ", word.text).split()):
            if piece.key in _CONJUNCTIONS and len(words) + (piece != word) > 1:
                parts.append([])
            else:
                parts[-1].append(piece)
    return [part for part in parts if part]
