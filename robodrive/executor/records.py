"""Scenes, plans and events as JSON values, for the journal and the page.

A dataclass becomes an object with its fields and a "type", its class's name in kebab case. Those
names are therefore part of the journal's format, which a stored sample holds still.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from robodrive.model import effects
from robodrive.model.grid import Pose, Square
from robodrive.text import Unworded

T = TypeVar("T")

_SPELT = (Square, Pose)
_EFFECTS = [
    kind
    for kind in vars(effects).values()
    if isinstance(kind, type) and issubclass(kind, effects.Effect) and kind is not effects.Effect
]


def type_name(kind: Any) -> str:
    return re.sub("(?<=.)([A-Z])", r"-\1", kind.__name__).lower()


def to_record(value: object) -> Any:
    if isinstance(value, (*_SPELT, Unworded)):
        return str(value)
    if is_dataclass(value):
        given = {
            f.name: v
            for f in fields(value)
            if (v := getattr(value, f.name)) != f.default and f.name != "address"
        }
        return {"type": type_name(type(value)), **to_record(given)}
    if isinstance(value, Mapping):
        return {key: to_record(item) for key, item in value.items()}
    if isinstance(value, frozenset):
        return [to_record(item) for item in sorted(value, key=str)]
    if isinstance(value, tuple | list):
        return [to_record(item) for item in value]
    return round(value, 3) if isinstance(value, float) else value


def from_record(kind: type[T], record: object) -> T:
    """Raises ValueError unless the record is what `to_record` makes of such a value."""
    try:
        return cast(T, _read(kind, record))
    except (TypeError, KeyError, AttributeError, OverflowError) as error:
        raise ValueError(f"not a {kind.__name__}") from error


def _read(hint: Any, record: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Unworded | str or getattr(hint, "__name__", "") == "_WordedOnReading":
        return _read_plain(str, record)
    if hint is effects.Effect or origin in (Union, UnionType):
        return _read(_choose(arguments or _EFFECTS, record), record)
    if origin is Mapping:
        return {key: _read(arguments[1], item) for key, item in record.items()}
    if origin:
        repeated = origin is frozenset or arguments[-1] is ...
        return origin(_read_items(arguments[:1] * len(record) if repeated else arguments, record))
    if hint in _SPELT:
        return hint.parse(record)
    if is_dataclass(hint):
        hints = _hints(cast(Any, hint))
        present = [f.name for f in fields(hint) if f.name in record or f.default is MISSING]
        return cast(Any, hint)(**{name: _read(hints[name], record[name]) for name in present})
    if issubclass(hint, tuple):
        return hint(*_read_items(list(_hints(hint).values()), record))
    return _read_plain(hint, record)


def _read_items(hints: Any, record: object) -> list[Any]:
    if not isinstance(record, list):
        raise TypeError(record)
    return [_read(hint, item) for hint, item in zip(hints, record, strict=True)]


def _read_plain(hint: Any, record: Any) -> Any:
    if issubclass(hint, Enum):
        return hint(record)
    if hint is float and type(record) in (int, float) and math.isfinite(record):
        return float(record)
    if type(record) is not hint or hint is float:
        raise TypeError(record)
    return record


def _choose(options: Any, record: object) -> Any:
    if record is None and NoneType in options:
        return NoneType
    if isinstance(record, dict):
        return {type_name(kind): kind for kind in options if is_dataclass(kind)}[record["type"]]
    return {is_dataclass(kind): kind for kind in options if kind is not NoneType}[False]


@cache
def _hints(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind)
