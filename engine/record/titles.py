"""Lines that people add for their own eyes: a title on top, and dividers between the rounds."""

import re
from difflib import get_close_matches

from engine.cards import find_card
from engine.record.parsing import HEADINGS, VERBS
from engine.record.words import MAX_LINE_LENGTH
from engine.rules.options import CHOICES, OPTIONS, PRESETS

_NEARLY_THE_SAME = 0.8  # difflib's ratio: `traget` is near enough to `target`, and `scores` is not to `scoring`
_DIVIDER = re.compile(r"[-=_*~–—,;\s]*(?:round\s*\d+[-=_*~–—,;:.\s]*)?", re.IGNORECASE)
_LABELS = ("game", "date", "year", "week", "day", "night", "table")
_VALUES = {*PRESETS, *(choice for choices in CHOICES.values() for choice in choices)}


def is_divider(text: str) -> bool:
    return _DIVIDER.fullmatch(text) is not None


def could_be_title(line: str) -> bool:
    """For an unreadable line at the very top. One that may be a mistyped rule or play must not be passed over."""
    if len(line) > MAX_LINE_LENGTH:
        return False
    words = re.findall(r"[^\W_]+", line.partition("#")[0].lower())
    if not words:
        return True
    names_an_option = any(
        get_close_matches("_".join(words[:count]), (*OPTIONS, *HEADINGS), cutoff=_NEARLY_THE_SAME)
        for count in (1, 2, 3)
    )
    gives_a_value = re.search(r"[:=]\s*(\w+)\W*$", line.lower())
    sets_something = gives_a_value and (gives_a_value[1].isdecimal() or gives_a_value[1] in _VALUES)
    is_a_time = re.search(r"\d:\d\d", line)
    return not (
        names_an_option
        or (sets_something and not is_a_time and words[0] not in _LABELS)
        or ("rules" in words and PRESETS.keys() & words)  # "Family rules"
        or (words[-2:-1] == ["to"] and words[-1].isdecimal())  # "First to 50"
        or (words[0] in VERBS and any(word.isdecimal() or find_card(word) for word in words))
    )
