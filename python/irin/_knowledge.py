"""What an expert knows of the columns, in the form that the native module takes and checks."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from irin._columns import name_of
from irin.errors import ModelError, SettingError

Condition: TypeAlias = str | float | list[Any] | Mapping[str, Any]
"""A level or category, a list of categories, words such as "at least 25", or a model file's table."""

Trend: TypeAlias = Literal["rising", "falling"]
Monotone: TypeAlias = Mapping[Any, Mapping[Any, Trend] | Trend]
"""For each column, a label with its trend, or just the trend of an outcome that is a number or a grade."""

Ordered: TypeAlias = Mapping[Any, Sequence[Any]]
"""For each column, its categories from the lowest to the highest."""

Terms: TypeAlias = Mapping[Any, Mapping[str, Condition]]
"""For each column, names with their conditions."""

Possible: TypeAlias = Mapping[Any, tuple[float | None, float | None]]
"""For each column, its least and greatest possible value. None is no limit."""

Spreads: TypeAlias = Sequence[Any] | bool
"""The columns whose intervals are real spreads, or True for all that hold intervals."""

OPTIONS = ("monotone", "ordered", "terms", "possible", "spreads")


def knowledge_settings(given: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    """The options about columns, with names for columns and labels, and text for conditions."""
    spreads = given.get("spreads")
    listed = [] if spreads is None or isinstance(spreads, bool) else _list("spreads", spreads)
    return {
        "monotone": [
            (column, *trend)
            for column, trends in by_attribute("monotone", given, names)
            for trend in _trends(trends)
        ],
        "ordered": [
            (column, [name_of(category) for category in _list("each entry of ordered", order)])
            for column, order in by_attribute("ordered", given, names)
        ],
        "terms": [
            (column, name, condition_text(condition))
            for column, terms in by_attribute("terms", given, names)
            for name, condition in _items(
                "each entry of terms", terms, "a dict such as {'old': 'at least 65'}"
            )
        ],
        "possible": [(column, *_ends(ends)) for column, ends in by_attribute("possible", given, names)],
        "spreads": [dict(enumerate(names)).get(column, column) for column in listed],
        "all_spreads": spreads is True,
    }


def ordered_categoricals(columns: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    """The categories of each named column that is an ordered categorical of pandas."""
    kinds = ((name, getattr(column, "dtype", None)) for name, column in columns)
    return {name: list(kind.categories) for name, kind in kinds if kind is not None and _is_ordered(kind)}


def _is_ordered(kind: Any) -> bool:
    return getattr(kind, "ordered", None) is True and hasattr(kind, "categories")


def by_attribute(option: str, given: Mapping[str, Any], names: list[str]) -> list[tuple[Any, Any]]:
    """The entries of a dict whose keys are the names or the positions of columns."""
    entries = {} if given.get(option) is None else given[option]
    by_position = dict(enumerate(names))
    return [(by_position.get(key, key), it) for key, it in _items(option, entries, "a dict by attribute")]


def _trends(trends: Any) -> list[tuple[str | None, Any]]:
    if isinstance(trends, str):
        return [(None, trends)]
    items = _items("each entry of monotone", trends, "a dict such as {'ill': 'rising'}")
    return [(name_of(label), trend) for label, trend in items]


def _ends(ends: Any) -> tuple[float, float]:
    try:
        least, most = [] if isinstance(ends, str) else list(ends)
        return -math.inf if least is None else float(least), math.inf if most is None else float(most)
    except (TypeError, ValueError):
        allowed = "a pair such as (0, 120) or (0, None)"
        raise SettingError(f"each entry of possible must be {allowed}, not {ends!r}") from None


def _list(what: str, value: Any) -> list[Any]:
    if isinstance(value, str | set | Mapping) or not isinstance(value, Iterable):
        raise SettingError(f"{what} must be a list, not {value!r}")
    return list(value)


def _items(what: str, value: Any, allowed: str) -> list[tuple[Any, Any]]:
    if not isinstance(value, Mapping):
        raise SettingError(f"{what} must be {allowed}, not {value!r}")
    return list(value.items())


def condition_text(condition: Condition) -> str:
    """A condition as the native module reads it."""
    if isinstance(condition, list | set):
        return f"[{', '.join(_quoted(name_of(name)) for name in condition)}]"
    if isinstance(condition, tuple):
        raise ModelError(f"{condition} could be a range or categories; write 'from 1 to 5', or give a list")
    return _as_toml(condition) if isinstance(condition, Mapping) else name_of(condition)


def _as_toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_quoted(key)} = {_as_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_toml, value))}]"
    return _quoted(value) if isinstance(value, str) else repr(float(value))


def _quoted(text: str) -> str:
    # TOML's basic strings take JSON's escapes, but for surrogate pairs.
    return json.dumps(text, ensure_ascii=False)
