"""Rewrites a line in everyday wording, such as `Play the ten of hearts on north.`, in the record's own.

The rewritten line is only ever a second reading, tried when the line means nothing as it stands. That is why a
player may be called Ten of Hearts, and why no wording added here can change what an older record means.
"""

import re

from engine.cards import RANKS, SUIT_SYMBOLS
from engine.names import QUOTES
from engine.record.words import without_full_stop

_RANK_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_RANKS = dict(zip(_RANK_WORDS, RANKS, strict=True)) | {rank.lower(): rank for rank in (*RANKS, "T")}
_SUIT = f"(?:(?:clubs?|diamonds?|hearts?|spades?|[cdhs])(?![\\w=.-]\\w|\\w)|[{''.join(SUIT_SYMBOLS.values())}])"
_CARD = re.compile(rf"(?<!\w)({'|'.join(_RANKS)})(?: of | |(?<=\d))({_SUIT})", re.IGNORECASE)
_QUOTED = re.compile(f"([{QUOTES}][^{QUOTES}]*[{QUOTES}])")
_LIST_MARK = re.compile(r"^(?:\d{1,4}[.):]|[-–*•]) ?(?=[^\W\d])")
_VERB = re.compile(r"([^\W\d]+)(?: ?[:：]| [-–])? ?(.*)")
_AND = re.compile(r" (?:and|&) ", re.IGNORECASE)
_SPARE_WORDS = re.compile(r"(?<!\S)(?:the|pile|slot|stall|corner)(?![^\s,])", re.IGNORECASE)
_PLAYER_FOLLOWS = re.compile(r"( (?:by|arm|dealer)\b.*)", re.IGNORECASE)
_BEFORE_POINTS = re.compile(r"(?: ?[:：=]| [-–](?= )) ?(?=\d)")
_AFTER_POINTS = re.compile(r"(?<=\d)(?: (?:points?|pts|chips?)\b)?( won\b)?(?= |,|$)(?: ?,)?", re.IGNORECASE)


def in_record_wording(text: str) -> str:
    text = _LIST_MARK.sub("", " ".join(text.split()))
    verb = _VERB.fullmatch(text)
    kind = verb[1].lower() if verb else ""
    if verb and kind in _REWRITES:
        text = f"{verb[1]} {verb[2]}"
    parts = _QUOTED.split(text)
    for at in range(0, len(parts), 2):
        parts[at] = _REWRITES.get(kind, str)(" ".join(map(without_full_stop, parts[at].split(" "))))
    return "".join(parts).rstrip(".!… ")


def _card_code(found: re.Match[str]) -> str:
    return _RANKS.get(found[1].casefold(), found[1]) + found[2][0].upper()


def _cards(text: str) -> str:
    return _CARD.sub(_card_code, _AND.sub(", ", text))


def _cards_and_piles(text: str) -> str:
    verb, space, rest = text.partition(" ")
    places, *player = _PLAYER_FOLLOWS.split(rest)
    return verb + space + _cards(_SPARE_WORDS.sub("", places)) + "".join(player)


def _hand(text: str) -> str:
    """Only what follows the first card is a list, since a name may hold an `and`."""
    first = _CARD.search(text)
    return text[: first.start()] + _cards(text[first.start() :]) if first else text


def _points(text: str) -> str:
    listed = _AFTER_POINTS.sub(r"\1,", _BEFORE_POINTS.sub(" ", text))
    return re.sub(r", (?:and|&) ", ", ", listed, flags=re.IGNORECASE)


_REWRITES = {
    **dict.fromkeys(("deal", "play", "move", "pile"), _cards_and_piles),
    **dict.fromkeys(("result", "rescore"), _points),
    "show": _hand,
    "hand": lambda text: _BEFORE_POINTS.sub(" ", text),
}
