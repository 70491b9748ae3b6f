"""Pupils' names, as children type them and as teachers paste them."""

from __future__ import annotations

import re
import unicodedata

from robodrive.classroom import limits
from robodrive.errors import InputError
from robodrive.files.program import read_directives
from robodrive.files.text import LIST_MARK, clean
from robodrive.text import Message, quoted

_JOINERS = re.compile("[\u200c\u200d]")
_ROW_NUMBER = re.compile(r"\s*\d+[\t ]")
_HEADING = re.compile(r"(?i)((first|last|given|family|full|sur|fore)? ?names?|pupils?|\W)+")


def folded(name: str) -> str:
    """Equal for two spellings of one name."""
    return unicodedata.normalize("NFC", name).casefold()


def tidy_name(typed: str) -> str:
    """As it will be read back from a program's `# pupil:` line."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if len(name) > limits.NAME_LETTERS or not _JOINERS.sub("", name).isprintable():
        message = Message("classroom.bad-name", name=quoted(name), most=limits.NAME_LETTERS)
        raise InputError("bad-value", message)
    return read_directives(clean(f"# pupil: {name}", ""), "")["pupil"][0]


def label_from(text: str) -> str:
    """Letters, their marks and digits only, so that it can be part of a file's name anywhere."""
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in text)
    return "-".join("".join(kept).split())[: limits.NAME_LETTERS]


def class_list(pasted: str) -> list[str]:
    """A name on each line, or all on one line with commas. A spreadsheet's columns are joined."""
    lines = [line for line in clean(pasted, "").split("\n") if line.strip()]
    if len(lines) == 1:
        lines = re.split("[,;]", lines[0])
    if lines and _HEADING.fullmatch(lines[0]):
        del lines[0]
    names: dict[str, str] = {}
    for line in lines:
        mark = LIST_MARK.match(line) or _ROW_NUMBER.match(line)
        name = tidy_name(line[mark.end() :] if mark else line)
        if folded(name) in names:
            raise InputError("bad-value", Message("classroom.listed-twice", name=quoted(name)))
        if name:
            names[folded(name)] = name
    if not names:
        raise InputError("bad-value", Message("classroom.no-names"))
    return list(names.values())
