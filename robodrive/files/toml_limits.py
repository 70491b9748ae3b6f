"""Refuses TOML that would take the parser minutes, before the parser sees it."""

from __future__ import annotations

import re
from itertools import islice

from robodrive.errors import InputError, Where
from robodrive.limits import KEY_PARTS, NESTING, WORD_LETTERS
from robodrive.text import Message, sentences

_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)'
    r"|'''.*?(?:'{3,5}|\Z)"
    r'|"(?:\\[^\n]|[^"\\\n])*"?'
    r"|'[^'\n]*'?"
    r"|#[^\n]*",
    re.DOTALL,
)
_LONG_WORD = re.compile(rf"(?<![\w-])[\w-]{{{WORD_LETTERS + 1}}}")
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{NESTING}}}")
_KEY_PART = re.compile(r"[.=\[{]")
_BRACKET = re.compile(r"[\[\]{}]")


def require_within_limits(text: str, name: str) -> None:
    bare = _STRING_OR_COMMENT.sub(lambda found: "s" + "\n" * found[0].count("\n"), text)
    if found := next(islice(_KEY_PART.finditer(bare), KEY_PARTS, None), None):
        limit = Message("files.too-many-keys", most=KEY_PARTS)
    elif found := _LONG_WORD.search(bare):
        limit = Message("files.long-word", most=WORD_LETTERS)
    elif found := _LONG_KEY.search(bare) or _bracket_too_deep(bare):
        limit = Message("files.too-deep", most=NESTING)
    else:
        return
    where = Where(name, bare.count("\n", 0, found.start()) + 1, 1)
    raise InputError("too-large", sentences(limit, Message("files.right-file")), where)


def _bracket_too_deep(bare: str) -> re.Match[str] | None:
    depth = 0
    for bracket in _BRACKET.finditer(bare):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > NESTING:
            return bracket
    return None
