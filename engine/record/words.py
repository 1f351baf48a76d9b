"""A typed line split into words. Double quotes hold a name together, and `#` outside them starts a comment."""

import re
import unicodedata
from typing import NamedTuple

from engine.errors import Refusal, quoted
from engine.names import QUOTES

MAX_LINE_LENGTH = 2000
COMMAS = ",;，、；،"
_UNCOMMENTED = re.compile(f"(?:[^#{QUOTES}]+|[{QUOTES}][^{QUOTES}]*[{QUOTES}])*")
_WORD = re.compile(f"[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]|([{COMMAS}]|[^\\s{COMMAS}{QUOTES}]+)")
_INVISIBLE = "\ufeff\u200b"  # left behind by joining files, and by copying from a web page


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


def parse_names(text: str) -> list[str]:
    """`Ann, Mary Ann, "O'Neil, Jr"` names three players."""
    groups = split_at_commas(split_words(text))
    if groups and any(word.key == "and" for word in groups[-1]):
        raise Refusal(
            f"{quoted(joined(groups[-1]))} could be one player or two. "
            "Use a comma in place of 'and', or put double quotes around one name."
        )
    return [joined(group) for group in groups]
