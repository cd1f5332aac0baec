"""Whole tables of any library's making, in the form that the native module takes.

A table is first a `Frame`, if its columns have names, or else a matrix. Reading it then borrows what it can.
"""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from irin import _native
from irin._columns import ArrowColumn, ColumnReader, as_floats
from irin._types import Data, Floats, Table
from irin.errors import DataError, DataTypeError

# Up to this many cells, copying a frame whole is quicker than taking its columns one by one.
_SMALL_FRAME = 100_000
# Text with more categories than this, most of them made of figures, was probably meant as numbers.
_FEW_CODES = 10
# Text that has more categories than this share of its rows probably names the rows.
_NEARLY_ALL = 0.9
_FIGURES = re.compile(r"[\d\s.,;eE+\-±<>=≤≥\[\]]+")


@dataclass(frozen=True, slots=True)
class Frame:
    """Columns that have names."""

    names: list[Any]
    rows: int
    column: Callable[[int], Any]
    matrix: Callable[[], Floats | None] = lambda: None
    """All the cells at once, where they are all numbers and that is the quicker way."""

    def read(self, readers: Mapping[str, ColumnReader]) -> Table:
        """Reads the columns that have a reader."""
        # A matrix of floats would round a long code.
        matrix = None if any(reader.categories for reader in readers.values()) else self.matrix()
        if matrix is not None:
            return self.names, matrix, self.rows
        wanted = [(position, name) for position, name in enumerate(self.names) if name in readers]
        columns = [readers[name].read(self.column(position)) for position, name in wanted]
        return [name for _, name in wanted], columns, self.rows


def as_frame(X: Data) -> Frame | None:
    """`X` as a frame, if it is a data frame, a record array, a dict of columns, or dicts of cells.

    A column in which pandas or Dask has stored an index is left out, as the index itself would be.
    """
    if nw.dependencies.is_dask_dataframe(X):
        X = X.compute()
    if nw.dependencies.is_pandas_dataframe(X):
        labels = _without_index(X.columns.tolist())
        is_whole = len(labels) == X.shape[1]
        frame = Frame(
            labels, len(X), lambda at: X[labels[at]], lambda: _pandas_matrix(X) if is_whole else None
        )
    elif isinstance(X, np.ndarray):
        if X.ndim != 1 or X.dtype.names is None:
            return None
        fields = list(X.dtype.names)
        frame = Frame(fields, len(X), lambda at: X[fields[at]])
    elif isinstance(X, Mapping) and not hasattr(X, "toarray"):
        frame = _frame_of_columns(X)
    elif isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X):
        keys = list(dict.fromkeys(key for row in X for key in row))
        frame = Frame(keys, len(X), lambda at: [row.get(keys[at]) for row in X])
    elif nw.dependencies.is_into_dataframe(X) and not nw.dependencies.is_pyarrow_table(X):
        table = nw.from_native(X, eager_only=True)
        names = _without_index(table.columns)
        frame = Frame(names, len(table), lambda at: table.get_column(names[at]))
    elif is_arrow_table(X):
        frame = _arrow_frame(arrow_table(X))
    else:
        return None
    if len(set(frame.names)) < len(frame.names):
        [(name, _)] = Counter(frame.names).most_common(1)
        raise DataError(f"the column name {name!r} appears more than once")
    return frame


def _without_index(names: list[Any]) -> list[Any]:
    return [it for it in names if not (type(it) is str and it[:2] == "__" and _native.is_index_name(it))]


def is_arrow_table(X: Data) -> bool:
    """Whether `X` offers columns through Arrow's interface, as record batches and DuckDB's results do."""
    return hasattr(X, "__arrow_c_stream__") and (hasattr(X, "columns") or hasattr(X, "read_all"))


def arrow_table(X: Data) -> Any:
    """Such a table as one of pyarrow's."""
    try:
        import pyarrow
    except ImportError:
        raise DataTypeError(f"reading a {type(X).__name__} needs pyarrow: pip install pyarrow") from None
    return pyarrow.table(X)


def _arrow_frame(table: Any) -> Frame:
    index, names = _native.arrow_index(table), table.column_names
    kept = [position for position, name in enumerate(names) if name not in index]
    return Frame(
        [names[it] for it in kept],
        len(table),
        lambda at: ArrowColumn(nw.from_native(table.select([kept[at]]))),
    )


def _pandas_matrix(frame: Any) -> Floats | None:
    dtypes = frame.dtypes.tolist()
    if not all(isinstance(it, np.dtype) and it.kind in "fiu" and it != np.float32 for it in dtypes):
        return None
    # Where a large frame keeps each column's cells together, they are borrowed column by column.
    if frame.size == 0 or (frame.size > _SMALL_FRAME and frame.iloc[:, 0].to_numpy().flags.contiguous):
        return None
    return as_floats(frame.to_numpy(np.float64))


def _frame_of_columns(columns: Mapping[Any, Any]) -> Frame:
    """Lists, arrays and series are columns. Anything else is the one cell of a single case."""
    cells = [[it] if _is_cell(it) else it for it in columns.values()]
    lengths = {name: len(column) for name, column in zip(columns, cells, strict=True)}
    if len(set(lengths.values())) > 1:
        raise DataError(f"the columns must be of one length, but their lengths are {lengths}")
    return Frame(list(columns), max(lengths.values(), default=1), cells.__getitem__)


def _is_cell(value: object) -> bool:
    is_scalar = not hasattr(value, "__len__") or getattr(value, "ndim", None) == 0
    return is_scalar or isinstance(value, str | bytes | tuple | Mapping)


def as_matrix(X: Data) -> NDArray[Any]:
    """`X` as an array of rows by columns. Cells keep their types."""
    if hasattr(X, "toarray"):
        raise DataTypeError("sparse data are not supported; pass X.toarray()")
    if hasattr(X, "collect"):
        raise DataTypeError("X is a lazy frame; pass X.collect()")
    if isinstance(X, np.ma.MaskedArray):
        X = np.where(X.mask, np.nan, X.data) if X.dtype.kind in "fiu" else X.tolist()
    matrix = _matrix_of_rows(X) if isinstance(X, list | tuple) else np.asarray(X)
    if matrix.ndim == 1 and hasattr(X, "to_frame"):
        one_row = "X.iloc[[row]] from the frame, or X.to_dict()," if hasattr(X, "iloc") else "a dict of cells"
        raise DataError(
            f"X must be rows by columns, but it is a series. Reshape your data: pass {one_row} for one row, "
            "or X.to_frame() for one column"
        )
    if matrix.ndim != 2:
        raise DataError(
            f"X must be rows by columns, but its shape is {matrix.shape}. Reshape your data with "
            "X.reshape(1, -1) for one row, or X.reshape(-1, 1) for one column"
        )
    return matrix


def _matrix_of_rows(rows: Sequence[Any]) -> NDArray[Any]:
    """NumPy alone would turn numbers among text into text, and a pair of ends into another axis."""
    if not rows or not all(isinstance(row, list | tuple) or np.ndim(row) == 1 for row in rows):
        return np.fromiter(rows, object, len(rows))
    width = len(rows[0])
    for position, row in enumerate(rows):
        if len(row) != width:
            raise DataError(f"row {position} (from 0) has {len(row)} cells, but the first has {width}")
    cells = [cell for row in rows for cell in row]
    dtype = np.float64 if set(map(type, cells)) <= {float, np.float64} else object
    return np.fromiter(cells, dtype, len(cells)).reshape(len(rows), width)


def as_table(X: Data) -> Frame | NDArray[Any]:
    """`X` as a frame if it is one, and otherwise as a matrix."""
    frame = as_frame(X)
    if frame is None:
        return as_matrix(X)
    if len({isinstance(name, str) for name in frame.names}) > 1:
        raise DataTypeError("the columns must all be named by strings, or none; try X.columns.astype(str)")
    return frame


def names_of(table: Frame | NDArray[Any]) -> list[str] | None:
    """The names by which a table's columns are matched, or None if they are matched by position."""
    is_named = isinstance(table, Frame) and all(isinstance(name, str) for name in table.names)
    return table.names if isinstance(table, Frame) and is_named else None


def shape_of(table: Frame | NDArray[Any]) -> tuple[int, int]:
    """The numbers of rows and columns."""
    return (table.rows, len(table.names)) if isinstance(table, Frame) else (table.shape[0], table.shape[1])


def default_names(count: int) -> list[str]:
    """The names of attributes that were learned from unnamed columns."""
    return [f"x{position}" for position in range(count)]


def read_in_order(table: Frame | NDArray[Any], readers: Sequence[ColumnReader]) -> Table:
    """Reads a table that has one column for each reader, in their order."""
    names = [reader.name for reader in readers]
    if isinstance(table, Frame):
        return Frame(names, table.rows, table.column, table.matrix).read(
            dict(zip(names, readers, strict=True))
        )
    if table.dtype.kind in "fiu":
        return names, as_floats(table), len(table)
    return names, [reader.read(column) for reader, column in zip(readers, table.T, strict=True)], len(table)


def notice_doubtful_text(table: Frame | NDArray[Any], readers: Sequence[ColumnReader]) -> None:
    """Warns of training columns that became categories, but look like numbers or like identifiers."""
    rows = shape_of(table)[0]
    for position, reader in enumerate(readers):
        if (count := len(reader.categories)) <= _FEW_CODES:
            continue
        figures = [name for name in reader.categories if _FIGURES.fullmatch(name)]
        column = table.column(position) if isinstance(table, Frame) else table
        is_declared = re.match("categor|enum|dictionary", str(getattr(column, "dtype", "")), re.IGNORECASE)
        if len(figures) > max(_FEW_CODES, count / 2) and not is_declared:
            warnings.warn(
                f"column {reader.name!r} holds text such as {figures[0]!r}, which was learned as categories; "
                "convert it to numbers or, if categories are meant, to a categorical type",
                stacklevel=4,
            )
        elif count > _NEARLY_ALL * rows and not is_declared:
            warnings.warn(
                f"column {reader.name!r} has {count} different values in {rows} rows; if it names the rows, "
                "leave it out, as it can say nothing of new ones",
                stacklevel=4,
            )
