"""The score that a rule base saves, and the groups of rows that it rests on."""

import tomllib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irin import _native
from irin._columns import is_missing
from irin._records import Record
from irin.errors import DataError


def read_groups(groups: Any, rows: int) -> NDArray[np.uint32] | None:
    """A number for each row's group. A row whose group is missing is a group of its own."""
    if groups is None:
        return None
    cells = np.asarray(groups, dtype=object)
    if cells.shape not in ((rows,), (rows, 1)):
        raise DataError(f"groups must have the shape ({rows},), with one for each row, not {cells.shape}")
    numbers: dict[object, int] = {}
    keys = (object() if is_missing(cell) else cell for cell in cells.ravel().tolist())
    try:
        return np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.uint32, rows)
    except TypeError as error:
        raise DataError(f"each group must be one hashable value ({error})") from None


def saved_score(base: _native.Base) -> Record | None:
    """The `[validation]` table of a base's model file, with `stale` in place of its fingerprint."""
    fields = tomllib.loads(base.to_toml(None)).get("validation")
    if fields is None:
        return None
    del fields["rules"]
    return Record(fields, stale=_native.validation_is_stale(base))
