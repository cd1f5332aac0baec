"""What differs between two rule bases."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from irin import _native
from irin._chain import read_for_all
from irin._columns import is_missing, name_of
from irin._numbers import read_ends
from irin._tables import as_table, names_of
from irin._types import Data, Known
from irin.errors import DataError

if TYPE_CHECKING:
    from irin._rule_base import RuleBase


@dataclass(frozen=True, slots=True)
class Diff:
    """The result of `RuleBase.diff`. `str()` gives it in words, as `irin diff` does. Rows count from 0."""

    changes: list[dict[str, Any]]
    """Each has `part`, `name`, `field`, `old` and `new`."""
    text: str = field(repr=False)
    impacts: list[dict[str, Any]] = field(default_factory=list)
    """Each changed rule's cases: `name`, `rows`, `outcome`, `old`, `new`, `observed`."""
    misleading: list[dict[str, Any]] = field(default_factory=list)
    """The new base's rules that move their cases against the belief or the rate that they state."""
    rows: int | None = None
    scores: dict[str, dict[str, float]] | None = None
    """Under `old` and `new`, if the outcomes were given."""
    flips: list[dict[str, Any]] = field(default_factory=list)
    """Each row whose decision changed: `row`, `old`, `new`, their probabilities, and `actual`."""
    estimates: dict[str, float] | None = None
    """For a number: the `rows` whose estimate changed, and the `mean` and `largest` size of that."""
    contradicted: list[dict[str, Any]] = field(default_factory=list)
    """The new base's rules that the outcomes contradict, worst first."""
    unreached: list[str] = field(default_factory=list)
    """The ids of the new base's rules that match no row."""

    def __str__(self) -> str:
        return self.text


def diff(old: "RuleBase", new: "RuleBase", X: Data | None, y: Any, n_jobs: int | None) -> Diff:
    """See `RuleBase.diff`."""
    if X is None:
        if y is not None:
            raise DataError("y was given without X")
        table = None
    else:
        table = new._table(X) if names_of(as_table(X)) is None else read_for_all([old, new], X)
    known = None if y is None else read_outcomes(new, y)
    fields, text = _native.diff(old._native, new._native, table, known, n_jobs)
    return Diff(text=text.rstrip("\n"), **fields)


def read_outcomes(base: "RuleBase", y: Any) -> Known:
    """Numbers, for a number or if the classes carry utilities and `y` does not name them; otherwise names."""
    if base.outcome == "number":
        return read_ends(y)
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise DataError(f"y must have one axis, but its shape is {labels.shape}")
    cells = labels.tolist()
    if missing := [row for row, label in enumerate(cells) if is_missing(label)]:
        raise DataError(f"y is missing in row {missing[0]} (from 0); leave such rows out")
    names = [name_of(label) for label in cells]
    are_numbers = labels.dtype.kind in "fiu" and not set(names).issubset(base.classes)
    return labels.astype(np.float64) if are_numbers and _native.has_utilities(base._native) else names
