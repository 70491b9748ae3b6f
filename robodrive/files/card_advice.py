"""What to tell a child who has typed something that is no card."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection

from robodrive.errors import InputError
from robodrive.model.turn import Card, Line
from robodrive.text import listed, quoted

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TIMES = {
    **{str(count): f"{word} times" for count, word in enumerate(_NUMBERS, 2)},
    **{word: f"{word} times" for word in _NUMBERS},
    "twice": "two times",
}
_COUNTED = re.compile(r"([^\W\d]*)[-*\u00d7^(\[]?(\d{1,9})[*\u00d7)\]]?([^\W\d]*)")
_ANGLES = ("45", "90", "180", "270", "360")
_BESIDE_A_COUNT = ("", "x", "times", "steps")
_EVERYDAY_ACTIONS = frozenset(
    {
        *("back", "backward", "backwards", "reverse", "down", "up", "\u2193", "\u2b07"),
        *("pause", "wait", "stop", "start", "end", "jump", "hop", "push", "pull", "pick", "grab"),
    }
)
"""Spelt as they were meant, so no other word is suggested, and they are nobody's name."""
_LIKE_A_MISSPELLING = 0.7
_WORDS_IN_A_NAME = 3


class NoSuchWordError(InputError):
    """Nothing shows what was meant by it."""


def unknown_word(
    card: Card, line: Line, known: Collection[str], spellings: Collection[str], noun: str
) -> InputError:
    """`spellings` are the other words for the known cards."""
    word, words = card.word, {*known, *spellings}
    lead = f"{quoted(word)} is not a {noun}."
    advice = _count_advice(word, words, noun) or _phrase_advice(word) or _spelling(word, words)
    if advice:
        return InputError("unknown-word", f"{lead} {advice}", card.where)
    advice = f"This game has no such {noun}. Use {listed(known, 'or')}."
    if len(line.cards) <= _WORDS_IN_A_NAME and not line.label:
        others = [each.word for each in line.cards]
        if word.isalpha() and words.union(_EVERYDAY_ACTIONS).isdisjoint(others):
            advice += " If it is your name: a name goes after # pupil:"
    return NoSuchWordError("unknown-word", f"{lead} {advice}", card.where)


def _count_advice(word: str, words: Collection[str], noun: str) -> str | None:
    found = _COUNTED.fullmatch(word)
    is_counted = found and all(
        part in _BESIDE_A_COUNT or part in words or part.removesuffix("x") in words
        for part in (found[1], found[3])
    )
    count = found[2] if found and is_counted else word
    if not (is_counted or word in _TIMES or word in ("repeat", "loop", "times")):
        return None
    if count in _ANGLES:
        return (
            f"Each turn is a quarter turn, so it needs no angle. For half a turn, lay two {noun}s."
        )
    times = _TIMES.get(count, "once for each time that it is played")
    advice = f"Lay the {noun} {times}{', or use the frog' if 'frog' in words else ''}."
    return f'{advice} A number like "1." may only start a line.' if word.isdigit() else advice


def _phrase_advice(word: str) -> str | None:
    if word in ("game", "grid", "format", "title"):
        return "This looks like a board file. Give the board first, and then the program."
    if not word.strip("?"):
        return "If it was an arrow, it was lost in saving: save the file as UTF-8."
    if word in ("turn around", "turn round", "turn back", "u-turn", "uturn"):
        return 'Make two turns the same way, like "left left".'
    if word == "turn":
        return 'Say which way: "turn left" or "turn right".'
    if sideways := re.fullmatch(r"(?:go|move|walk|drive) (left|right)", word):
        way = sideways[1]
        return f'Write "{way}" to turn on the spot, or "{way} forward" to turn and then move.'
    if re.search("[-=]>", word):
        return "Put only a space between cards."
    return None


def _spelling(word: str, words: Collection[str]) -> str | None:
    spelt_out = sorted(each for each in words if len(each) > 3 or each == "bug")
    if len(word) < 200 and re.fullmatch(f"(?:{'|'.join(map(re.escape, spelt_out))}){{2,}}", word):
        return "Put a space between cards."
    nearest = difflib.get_close_matches(word[:40], spelt_out, 1, _LIKE_A_MISSPELLING)
    is_meant = not _EVERYDAY_ACTIONS.isdisjoint(word.split())
    return f'Did you mean "{nearest[0]}"?' if nearest and not is_meant else None
