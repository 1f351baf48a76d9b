"""From one line of a record to an action."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from engine import actions
from engine.actions import Action
from engine.cards import UNSEEN, Card, find_card, parse_card
from engine.errors import Refusal, quoted
from engine.piles import SLOTS, Pile, find_pile, parse_pile
from engine.record.everyday import in_record_wording
from engine.record.words import Word, joined, split_at_commas, split_words, without_comment, without_last_stop
from engine.rules.options import OPTIONS, check_option, option_name, parse_number

_ONLY_AT_THE_TOP = ("format", "players")
HEADINGS = (*_ONLY_AT_THE_TOP, "rules")
_REMARKS = "A remark needs a # before it."
PENALTIES = ("illegal_play", "must_play", "withheld_king", "pass", "cards_left")
_OPTION = re.compile(r"([A-Za-z][A-Za-z_\s-]*)([:：=])(.*)", re.DOTALL)
_SPACED_EQUALS = re.compile(" ?= ?")
_FILLERS = ("on", "onto", "to", "->", "→")
_TWO_WORDS = {("take", "back"): "takeback", ("end", "turn"): "end"}
Words = list[Word]


class Setting(NamedTuple):
    """A line of the form `name: value`."""

    name: str
    value: str


class _Misshapen(Exception):
    """The words do not have the shape that their verb takes."""


def parse_line(line: str) -> Action:
    """Read one line of a record, such as `play 6S N` or `target: 50`."""
    if len(line.strip().splitlines()) > 1:
        raise Refusal("That is more than one line. Give one action at a time.")
    meaning = read_line(without_comment(line))
    if isinstance(meaning, Setting):
        refuse_heading(meaning.name)
        return actions.SetRules({meaning.name: meaning.value.lower()})
    return meaning


def read_line(text: str) -> Action | Setting:
    """A line with no comment, as it stands or else as everyday wording."""
    try:
        return _split_option(text) or parse_action(text)
    except Refusal:
        if (reworded := in_record_wording(text)) in (text, ""):
            raise
    return _split_option(reworded) or parse_action(reworded)


def _split_option(text: str) -> Setting | None:
    found = _OPTION.match(text)
    if found is None:
        return None
    name = option_name(found[1])
    if name not in OPTIONS and name not in HEADINGS:
        if found[2] == "=" or name.split("_")[0] in VERBS:
            return None
        close = get_close_matches(name, (*OPTIONS, *HEADINGS), n=1)
        cure = f"Did you mean {close[0]}?" if close else "The rules command lists them."
        raise Refusal(f"There is no option {quoted(found[1].strip())}. {cure} {_REMARKS}")
    if name not in _ONLY_AT_THE_TOP:
        check_option(name, found[3])
    return Setting(name, found[3].strip())


def refuse_heading(name: str) -> None:
    """For a line below the top of a record."""
    if name in _ONLY_AT_THE_TOP:
        raise Refusal(
            f"'{name}:' goes once, at the top. Give each game its own record; within one, use join and leave."
        )


def parse_action(text: str) -> Action:
    words = split_words(text)
    if not words:
        raise Refusal("The line is empty. Write an action, such as: play 6S N.")
    verb, rest = words[0].key.rstrip(":").replace("-", "").replace("_", ""), words[1:]
    if rest and (verb, rest[0].key) in _TWO_WORDS:
        verb, rest = _TWO_WORDS[verb, rest[0].key], rest[1:]
    if verb not in VERBS:
        raise _unknown(words[0].text, verb)
    reader, example = VERBS[verb]
    try:
        return reader(rest if verb in ("result", "rescore") else [word for word in rest if not word.is_comma])
    except _Misshapen:
        raise Refusal(f"{quoted(text)} is not how a {verb} line goes. Write it like this: {example}") from None


def _unknown(typed: str, verb: str) -> Refusal:
    if verb in HEADINGS or option_name(typed) in OPTIONS:
        return Refusal(f"{quoted(typed)} needs a colon between it and its value. Write '{typed}: ...'.")
    if verb == "pass":
        return Refusal("A pass needs no line of its own. Write the turn's 'draw', or 'end' if there was none.")
    close = get_close_matches(verb, VERBS, n=1)
    cure = f"Did you mean {close[0]}?" if close else "Start with deal, play, move, draw, end or show."
    return Refusal(f"{quoted(typed)} is no action. {cure} {_REMARKS}")


def _need(condition: object) -> None:
    if not condition:
        raise _Misshapen


def _card(word: Word) -> Card | None:
    return None if word.key in (UNSEEN, UNSEEN * 2) else parse_card(word.text)


def _name(words: Words) -> str:
    _need(words)
    return joined(words)


def _labelled_name(words: Words) -> str:
    """A name that may have a colon after it."""
    name = _name(words)
    return name if words[-1].is_quoted else name.removesuffix(":").strip()


def _take_flag(words: Words, flag: str) -> tuple[Words, bool]:
    rest = [word for word in words if word.key != flag]
    return rest, len(rest) < len(words)


def _take_name(words: Words, *keywords: str) -> tuple[Words, dict[str, str]]:
    """Cut off each `keyword NAME` at the end of the line."""
    names: dict[str, str] = {}
    for index in reversed(range(len(words))):
        if words[index].key in keywords:
            _need(words[index].key not in names)
            names[words[index].key] = _name(words[index + 1 :])
            words = words[:index]
    return words, names


def _piles(words: Words, count: int) -> list[Pile]:
    """Exactly `count` piles, where `north east` may be one pile or two."""
    texts = [word.key for word in words if word.key not in _FILLERS]
    piles: list[Pile] = []
    while texts:
        pair = find_pile("".join(texts[:2])) if len(texts) > count - len(piles) and len(texts[0]) > 2 else None
        piles.append(pair or parse_pile(texts[0]))
        texts = texts[2 if pair else 1 :]
    _need(len(piles) == count)
    return piles


def _settings(words: Words) -> list[str]:
    """The words, with each `NE = KD` closed up into one."""
    return _SPACED_EQUALS.sub("=", joined(words)).split()


def _deal(words: Words) -> Action:
    words, stands = _take_flag(words, "stands")
    words, names = _take_name(words, "dealer")
    piles: dict[Pile, Card | None] = {}
    slots = iter(SLOTS)
    for text in _settings(words):
        place, _, card = text.rpartition("=")
        pile = parse_pile(place) if place else next(slots, None)
        if pile is None or pile in piles:
            raise _Misshapen
        piles[pile] = _card(Word(card))
    _need(all(slot in piles for slot in SLOTS))
    return actions.Deal(piles, names.get("dealer"), stands)


def _play(words: Words) -> Action:
    words, drawn = _take_flag(words, "drawn")
    words, stands = _take_flag(words, "stands")
    words, names = _take_name(words, "by", "arm")
    words, under = _take_flag(words, "under")  # after the names, since a player may be called Under
    _need(words)
    card, pile = _card(words[0]), _piles(words[1:], 1)[0]
    return actions.Play(card, pile, drawn, names.get("by"), names.get("arm"), stands, under)


def _move(words: Words) -> Action:
    words, stands = _take_flag(words, "stands")
    lowest = find_card(words[-1].text) if words else None
    source, target = _piles(_take_flag(words[:-1] if lowest else words, "from")[0], 2)
    return actions.Move(source, target, lowest, stands)


def _show(words: Words) -> Action:
    """A name may have several words, so the cards are read back from the line's end."""
    first = len(words)
    while first > 1 and not words[first - 1].is_quoted and _looks_like_card(words[first - 1].text):
        first -= 1
    return actions.Show(_labelled_name(words[:first]), tuple(parse_card(word.text) for word in words[first:]))


def _looks_like_card(text: str) -> bool:
    return bool(find_card(text)) or text == UNSEEN or (text[0].isdigit() and text[-1].isalpha() and len(text) <= 3)


def _pile(words: Words) -> Action:
    cards = [word for word in words if not find_pile(word.key.rstrip(":"))]
    names = [Word(word.key.rstrip(":")) for word in words[: len(words) - len(cards)]]
    return actions.SetPile(_piles(names, 1)[0], tuple(map(_card, cards)))


def _number(words: Words, what: str) -> int:
    _need(len(words) == 1)
    return parse_number(words[0].text, what)


def _pot(words: Words) -> Action:
    return actions.SetPot(None if joined(words).lower() == "ledger" else _number(words, "The pot"))


def _take_reason(words: Words) -> tuple[Words, str | None]:
    for length in (2, 1):
        reason = option_name(" ".join(word.key or '"' for word in words[-length:]))
        if len(words) > length and reason in PENALTIES:
            return words[:-length], reason
    return words, None


def _foul(words: Words) -> Action:
    words, reason = _take_reason(words)
    return actions.Foul(_name(words), reason or "illegal_play")


def _waive(words: Words) -> Action:
    nth = _number(words[-1:], "A penalty's number") if words and words[-1].key.isdecimal() else None
    words, reason = _take_reason(words if nth is None else words[:-1])
    if reason is None:
        raise _Misshapen
    return actions.Waive(_name(words), reason, nth)


def _score(words: Words) -> tuple[dict[str, int], tuple[str, ...]]:
    points: dict[str, int] = {}
    winners = []
    for group in split_at_commas(words):
        group, won = _take_flag(group, "won")
        numbered = len(group) > 1 and group[-1].key.lstrip("-").isdecimal()
        _need(numbered or won)
        name = _labelled_name(group[:-1] if numbered else group)
        _need(name not in points)
        if numbered:
            points[name] = _number(group[-1:], "A score")
        if won:
            winners.append(name)
    _need(points or winners)
    return points, tuple(winners)


def _join(words: Words) -> Action:
    words, names = _take_name(words, "after")
    return actions.Join(_name(words if names else without_last_stop(words)), names.get("after"))


def _set(words: Words) -> Action:
    settings = [text.lower().partition("=") for text in _settings(words)]
    _need(settings and all(equals for _, equals, _ in settings))
    options = {option_name(name): value for name, _, value in settings}
    for name, value in options.items():
        check_option(name, value)
    return actions.SetRules(options)


def _alone(action: Action) -> Callable[[Words], Action]:
    def read(words: Words) -> Action:
        _need(not words)
        return action

    return read


VERBS: Mapping[str, tuple[Callable[[Words], Action], str]] = {
    "deal": (_deal, "deal 7H 9S 2C 4D"),
    "play": (_play, "play 6S N"),
    "move": (_move, "move W NW"),
    "draw": (_alone(actions.Draw()), "draw"),
    "end": (_alone(actions.End()), "end"),
    "allow": (_alone(actions.Allow()), "allow"),
    "takeback": (_alone(actions.TakeBack()), "takeback"),
    "show": (_show, "show Bo 7D 3C"),
    "pile": (_pile, "pile N 7H 6S"),
    "turn": (lambda words: actions.SetTurn(_name(words)), "turn Bo"),
    "hand": (lambda words: actions.SetHand(_name(words[:-1]), _number(words[-1:], "A hand")), "hand Bo 5"),
    "stock": (lambda words: actions.SetStock(_number(words, "The stock")), "stock 12"),
    "pot": (_pot, "pot 17"),
    "foul": (_foul, "foul Bo withheld_king"),
    "waive": (_waive, "waive Bo pass"),
    "blocked": (_alone(actions.Blocked()), "blocked"),
    "out": (lambda words: actions.WentOut(_name(words)), "out Bo"),
    "result": (lambda words: actions.Result(*_score(words)), "result Ann 12 won, Bo 0"),
    "rescore": (lambda words: actions.Rescore(*_score(words)), "rescore Ann 12 won, Bo 0"),
    "join": (_join, "join Di after Bo"),
    "leave": (lambda words: actions.Leave(_name(words)), "leave Bo"),
    "gently": (lambda words: actions.SetGentle(_name(words)), "gently Bo"),
    "strictly": (lambda words: actions.SetGentle(_name(words), gentle=False), "strictly Bo"),
    "set": (_set, "set scoring=wins target=3"),
}
KEYWORDS = frozenset(("by", "arm", "after", "and", "dealer", "drawn", "stands", "won", *PENALTIES))
