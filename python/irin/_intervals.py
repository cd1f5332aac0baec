"""Tables of intervals, in each library's own types."""

import sys
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from irin._columns import ENDS, ColumnReader
from irin._tables import Frame, arrow_table, as_frame, as_matrix, default_names, is_arrow_table
from irin._types import Data, Floats
from irin.errors import CellError, DataError

_INTERVAL = np.dtype([(end, np.float64) for end in ENDS])


def intervals(lower: Data, upper: Data) -> Data:
    """A table of intervals, from a table of their lower ends and one of their upper ends.

    An end that is NaN or infinite is open, and a cell with neither end is missing. The result can be split,
    indexed and cross-validated like any other `X`.

    Two frames are paired by column name or, if their names differ, by position. A column of anything
    but numbers must be the same in both and is kept as it is.

    Returns
    -------
    For pandas, a frame of Interval columns. For polars and Arrow, a frame of structs. For dicts, a dict of
    columns. Otherwise an array of rows by columns. Structs and arrays have the fields `lower` and `upper`.

    Examples
    --------
    >>> X = intervals([[1.0, 5.0], [2.0, np.nan]], [[1.5, 5.0], [2.5, 0.05]])
    >>> X.shape
    (2, 2)
    >>> X[1].tolist()
    [(2.0, 2.5), (-inf, 0.05)]
    """
    if is_arrow_table(lower) and not nw.dependencies.is_into_dataframe(lower):
        lower = arrow_table(lower)
    lowers, uppers = as_frame(lower), as_frame(upper)
    if lowers is None:
        return _array(as_matrix(lower), as_matrix(upper))
    if all(map(nw.dependencies.is_pandas_dataframe, (lower, upper))) and not lower.index.equals(upper.index):
        raise DataError("the frames of lower and upper ends must have the same index")
    columns = _columns(lowers, uppers or _unnamed(as_matrix(upper), lowers.names))
    if nw.dependencies.is_pandas_dataframe(lower):
        return _pandas_frame(lower, columns)
    if nw.dependencies.is_into_dataframe(lower):
        return _struct_frame(nw.from_native(lower, eager_only=True), columns)
    return {name: columns.get(name, lowers.column(at)) for at, name in enumerate(lowers.names)}


def _array(lower: Any, upper: Any) -> Any:
    _check_shapes(lower.shape, upper.shape)
    cells = np.empty(lower.shape, _INTERVAL)
    for position, name in enumerate(default_names(lower.shape[1])):
        column = _pair(name, lower[:, position], upper[:, position])
        if column is None:
            raise DataError(f"column {name!r} must hold numbers; use frames to mix intervals with categories")
        cells[:, position] = column
    return cells


def _unnamed(matrix: Any, names: list[Any]) -> Frame:
    _check_shapes((len(matrix), len(names)), matrix.shape)
    return Frame(names, len(matrix), lambda at: matrix[:, at])


def _columns(lower: Frame, upper: Frame) -> dict[Any, Any]:
    """The intervals in each column of numbers."""
    _check_shapes((lower.rows, len(lower.names)), (upper.rows, len(upper.names)))
    positions = {name: position for position, name in enumerate(upper.names)}
    moved = [name for position, name in enumerate(lower.names) if positions.get(name, position) != position]
    if moved and positions.keys() != set(lower.names):
        raise DataError(f"the frames differ in their columns, and {moved[0]!r} is not in one place in both")
    columns = {}
    for position, name in enumerate(lower.names):
        ends = lower.column(position), upper.column(positions.get(name, position))
        if (column := _pair(str(name), *ends)) is not None:
            columns[name] = column
    return columns


def _pair(name: str, lower: Any, upper: Any) -> Any:
    """One column of intervals, or None if both ends hold the same things and those are not numbers."""
    read = [ColumnReader(name).read(end) for end in (lower, upper)]
    least, most = map(_numbers, read)
    if least is None or most is None:
        if _listed(read[0]) != _listed(read[1]):
            raise DataError(f"column {name!r} does not hold numbers, so it must be the same at both ends")
        return None
    if (wrong := (least > most) | (least == np.inf) | (most == -np.inf)).any():
        row = int(np.argmax(wrong))
        raise CellError(f"[{least[row]}, {most[row]}] must run from its lower end to its upper", row, name)
    cells = np.empty(len(least), _INTERVAL)
    cells["lower"] = np.where(np.isnan(least) & ~np.isnan(most), -np.inf, least)
    cells["upper"] = np.where(np.isnan(most) & ~np.isnan(least), np.inf, most)
    return cells


def _numbers(column: Any) -> Floats | None:
    if isinstance(column, list) and all(cell is None or isinstance(cell, float) for cell in column):
        return np.array(column, dtype=np.float64)
    return column if isinstance(column, np.ndarray) else None


def _listed(column: Any) -> list[str]:
    """The cells as text, in which missing cells are equal."""
    if isinstance(column, tuple) and isinstance(column[0], list):
        column = [None if code < 0 else column[0][code] for code in column[1]]
    elif isinstance(column, tuple):
        column = zip(*column, strict=True)
    return [repr(None if cell != cell else cell) for cell in column]


def _check_shapes(lower: tuple[int, ...], upper: tuple[int, ...]) -> None:
    if lower != upper:
        raise DataError(f"the lower ends have the shape {lower}, but the upper ends have the shape {upper}")


def _pandas_frame(frame: Any, columns: dict[Any, Any]) -> Any:
    result = frame.copy()
    for name, cells in columns.items():
        result[name] = sys.modules["pandas"].arrays.IntervalArray.from_arrays(
            cells["lower"], cells["upper"], closed="both"
        )
    return result


def _struct_frame(frame: nw.DataFrame[Any], columns: dict[Any, Any]) -> Any:
    for name, cells in columns.items():
        ends = nw.from_dict({end: cells[end].copy() for end in ENDS}, backend=frame.implementation)
        frame = frame.with_columns(ends.select(nw.struct(*ENDS).alias(name)).get_column(name))
    return frame.to_native()
