"""A user's TOML file: parsed leniently, checked strictly, with every error given its place."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from robodrive.errors import InputError, Where
from robodrive.files.repairs import lines_of, readings_of
from robodrive.files.toml_limits import require_within_limits
from robodrive.text import Text, did_you_mean, quoted

Key = tuple[str | int, ...]

_HEADER = re.compile(r"\s*\[+([^\[\]=]+)\]")
_ASSIGNMENT = re.compile(r"\s*([\w\"'. -]+?)\s*=\s*")
_SYNTAX_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_NAMED_TABLES = ("start", "rovers", "robots")
"""Those that files end with. No key of theirs is also a top-level one."""
_EXPECTED = {
    "string": 'must be text in quotes, like "this"',
    "int": "must be a whole number, with no quotes",
    "float": "must be a number",
    "finite": "must be a number",
    "bool": "must be true or false",
    "dict": "must be a table, like { name = value }",
    "model": "must be a table, like [this] with its keys on the lines below",
    "list": 'must be a list, like ["one", "two"]',
}


class Table(BaseModel):
    """A table of a user's file. A key that it does not know is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


TableT = TypeVar("TableT", bound=Table)


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


ANY_CASE = BeforeValidator(_lowered)
"""For `Annotated[Literal[...], ANY_CASE]`."""
Word = Annotated[str, ANY_CASE]
Version = Annotated[int, Field(ge=1)]


class Document:
    """Keys are in lower case."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.text, values = self._parse(text)
        self.values: dict[str, Any] = self._lower_keys(values, ())

    def read(self, model: type[TableT]) -> TableT:
        self._require_in_place(model)
        try:
            return model.model_validate(self.values)
        except ValidationError as invalid:
            # A misspelt key also makes the right one look missing: report the misspelling.
            first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            raise self._explain(first, model) from None

    def _require_in_place(self, model: type[Table]) -> None:
        """A setting added at the end of a file lands in its last table."""
        for key, (_, key_column, value_column) in self._places.items():
            name, is_setting = key[-1], key_column != value_column
            if (
                is_setting
                and key[0] in _NAMED_TABLES
                and name in model.model_fields.keys() - _NAMED_TABLES
            ):
                message = f'"{name}" belongs above the first [heading]. Move it there.'
                raise InputError("unknown-key", message, self.where(key, of_key=True))

    def require_format(self, newest: int) -> None:
        version = self.values.get("format", newest)
        if isinstance(version, int) and version > newest:
            raise newer_format(version, self.where(("format",)))

    def error(self, code: str, message: Text, *key: str | int) -> InputError:
        return InputError(code, message, self.where(key))

    def where(self, key: Key, *, of_key: bool = False) -> Where:
        """Where a key's value starts; for a key that is absent, where its table does."""
        for length in range(len(key), 0, -1):
            if place := self._places.get(key[:length]):
                line, key_column, value_column = place
                if length < len(key):  # Perhaps in an inline table.
                    inner = rf"(?i)(?<![\w-]){re.escape(str(key[-1]))}\s*=\s*"
                    if found := re.search(inner, self.lines[line - 1]):
                        key_column, value_column = found.start() + 1, found.end() + 1
                return Where(self.name, line, key_column if of_key else value_column)
        return Where(self.name, 1, 1)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _places(self) -> dict[Key, tuple[int, int, int]]:
        places: dict[Key, tuple[int, int, int]] = {}
        table: Key = ()
        for number, (line, in_string) in enumerate(lines_of(self.text), 1):
            match = None if in_string else _HEADER.match(line) or _ASSIGNMENT.match(line[:200])
            if match:
                key: Key = tuple(part.strip(" \"'").lower() for part in match[1].split("."))
                column = match.start(1) + 1
                if match.re is _HEADER:
                    table, place = key, (number, column, column)
                else:
                    key, place = table + key, (number, column, match.end() + 1)
                for length in range(1, len(key) + 1):
                    places.setdefault(key[:length], place)
        return places

    def _parse(self, text: str) -> tuple[str, dict[str, Any]]:
        """Repairs are tried only if they are needed, so a valid file is never changed."""
        failures = []
        for attempt in readings_of(text):
            try:
                require_within_limits(attempt, self.name)
                return attempt, tomllib.loads(attempt)
            except InputError as past_a_limit:
                failures.append(past_a_limit)
            except ValueError as error:
                failures.append(self._syntax_error(error, attempt))
        raise max(failures, key=lambda failure: failure.problem.where.line or 0)

    def _syntax_error(self, error: Exception, text: str) -> InputError:
        place = _SYNTAX_PLACE.search(str(error))
        line, column = text.rstrip().count("\n") + 1, 1
        if place and place[1]:
            line, column = int(place[1]), int(place[2])
        reason = str(error)[: place.start() if place else None]
        return InputError(
            "bad-toml",
            f"This line cannot be read: {reason[:1].lower()}{reason[1:]}. Write each setting "
            'once, as name = "text", and put a grid between two lines with """.',
            Where(self.name, line, column),
        )

    def _lower_keys(self, value: Any, key: Key) -> Any:
        if not isinstance(value, dict):
            return value
        lowered = {}
        for name, inner in value.items():
            inner_key = (*key, name.lower())
            if name.lower() in lowered:
                message = f"{quoted(name)} is given twice. Keep one of them."
                raise self.error("duplicate-key", message, *inner_key)
            lowered[name.lower()] = self._lower_keys(inner, inner_key)
        return lowered

    def _explain(self, error: Mapping[str, Any], model: type[Table]) -> InputError:
        key: Key = tuple(error["loc"])
        name = next((part for part in reversed(key) if isinstance(part, str)), "")
        kind = error["type"]
        if kind == "extra_forbidden":
            advice = did_you_mean(name, _keys_at(model, key[:-1]))
            message = f"{quoted(name)} is not a setting here. {advice}"
            return InputError("unknown-key", message, self.where(key, of_key=True))
        if kind == "missing":
            return self.error("missing-key", f'"{name}" is missing. Add {name} = ...', *key)
        if kind == "literal_error":
            choices = re.findall(r"'([^']*)'", error["ctx"]["expected"])
            given = str(error["input"])
            message = f"{name} cannot be {quoted(given)}. "
            message += str(did_you_mean(given, choices or [error["ctx"]["expected"]]))
        elif kind == "value_error":
            message = str(error["ctx"]["error"])
        else:
            rule = error["msg"].replace("Input should", "must")
            message = f"{quoted(name)} {_EXPECTED.get(kind.partition('_')[0], rule)}."
        return self.error("bad-value", message, *key)


def newer_format(version: int | str, where: Where) -> InputError:
    return InputError(
        "newer-format",
        f"This file is in format {version}, from a newer robodrive. Upgrade robodrive to open it.",
        where,
    )


def _keys_at(model: type[Table], key: Key) -> list[str]:
    for part in key:
        if isinstance(part, str) and (field := model.model_fields.get(part)):
            model = next(_tables_in(field.annotation), model)
    return list(model.model_fields)


def _tables_in(annotation: Any) -> Iterator[type[Table]]:
    for inner in get_args(annotation):
        yield from _tables_in(inner)
    if not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, Table):
        yield annotation
