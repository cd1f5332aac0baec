"""One column of any library's making, in a form that the native module takes."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from irin import _native
from irin._types import Column, Floats
from irin.errors import DataError, DataTypeError

ENDS = ("lower", "upper")
"""The fields of an interval, in a NumPy record and in a polars or Arrow struct."""

_PANDAS_ENDS = ("left", "right")
_TRUTHS = (bool, np.bool_)
_NUMBERS = (Real, Decimal)


def name_of(value: object) -> str:
    """The name that a category or a class has in rules and in model files."""
    if isinstance(value, float | np.floating) and value.is_integer():
        # One missing cell turns a column of codes into floats, and 1.0 must stay the category 1.
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value.value if isinstance(value, Enum) else value)


def is_missing(cell: object) -> bool:
    """Whether a cell is None, NaN, or one of pandas' marks for nothing."""
    if cell is None or isinstance(cell, float | np.floating | Decimal | np.datetime64 | np.timedelta64):
        return cell is None or bool(cell != cell)
    pandas = sys.modules.get("pandas")
    return pandas is not None and (cell is pandas.NA or cell is pandas.NaT)


def as_floats(array: NDArray[Any]) -> Floats:
    """The array itself if it holds aligned `float64` in this machine's byte order, and otherwise a copy."""
    array = array.astype(np.float64, copy=False)
    return array if array.flags.aligned else array.copy()


@dataclass(frozen=True, slots=True)
class ArrowColumn:
    """A column as a table of its own, which keeps what its library has recorded of it."""

    table: nw.DataFrame[Any]

    @property
    def dtype(self) -> object:
        return self.table.schema.dtypes()[0]


@dataclass(frozen=True, slots=True)
class ColumnReader:
    """Reads the column for one attribute.

    Truth values and categorical codes could be categories or numbers. In training they are categories, and
    afterwards they are whatever the model's attribute is.
    """

    name: str
    numeric: bool = False
    categories: Sequence[str] = ()

    def read(self, column: Any) -> Column:
        """Reads a NumPy array, a series of any library, or a list."""
        if type(column) is list:
            return self._cells(column)
        if isinstance(column, np.ndarray):
            return self._array(column)
        if isinstance(column, ArrowColumn):
            return self._arrow(column.table)
        if isinstance(column, nw.Series):
            return self._series(column)
        if nw.dependencies.is_pandas_series(column):
            return self._pandas(column)
        if (pandas := sys.modules.get("pandas")) and isinstance(column, pandas.Categorical):
            return self._pandas(pandas.Series(column))
        if (arrow := sys.modules.get("pyarrow")) and isinstance(column, arrow.Array):
            column = arrow.chunked_array([column])
        if nw.dependencies.is_into_series(column):
            return self._series(nw.from_native(column, series_only=True))
        return self._cells(column)

    def _array(self, array: NDArray[Any]) -> Column:
        if array.ndim != 1:
            raise DataError(f"column {self.name!r} must have one axis, but its shape is {array.shape}")
        if isinstance(array, np.ma.MaskedArray):
            return self._cells(array.tolist())
        if array.dtype.kind in "iu" and self.categories:
            # A long code would lose its last digits as a float.
            distinct, codes = np.unique(array, return_inverse=True)
            return self._coded(distinct.tolist(), codes)
        if array.dtype.kind in "fiu":
            return as_floats(array)
        if array.dtype.kind == "b":
            return self._coded([False, True], array)
        if array.dtype.names == ENDS:
            return as_floats(array["lower"]), as_floats(array["upper"])
        if array.dtype.kind in "OUST":
            return self._cells(array.tolist())
        raise self._unusable(array.dtype)

    def _pandas(self, series: Any) -> Column:
        pandas, dtype = sys.modules["pandas"], series.dtype
        if dtype.type is np.float32:
            return _native.widened(np.require(series.to_numpy(np.float32, na_value=np.nan), requirements="A"))
        if isinstance(dtype, np.dtype):
            return self._array(series.to_numpy())
        if isinstance(dtype, pandas.CategoricalDtype):
            return self._coded(dtype.categories.tolist(), series.array.codes)
        if isinstance(dtype, pandas.IntervalDtype) and dtype.subtype.kind in "fiu":
            return as_floats(series.array.left.to_numpy()), as_floats(series.array.right.to_numpy())
        if isinstance(dtype, pandas.StringDtype):
            codes, categories = series.array.factorize()
            return self._coded(list(categories), codes)
        if isinstance(dtype, pandas.ArrowDtype):
            arrow = sys.modules["pyarrow"]
            return self._arrow(nw.from_native(arrow.table({"cells": arrow.array(series.array)})))
        if isinstance(dtype, pandas.PeriodDtype | pandas.DatetimeTZDtype):
            raise self._unusable(dtype)
        if dtype.kind == "f" or (dtype.kind in "iu" and not self.categories):
            return as_floats(series.to_numpy(np.float64, na_value=np.nan))
        return self._cells(series.tolist())

    def _series(self, series: nw.Series[Any]) -> Column:
        # polars exports its Null type, alone or in a struct, in a form that Arrow's own reader refuses.
        if series.dtype == nw.Object or "Null" in str(getattr(series.to_native(), "dtype", "")):
            return self._cells(series.to_list())
        if series.dtype in (nw.Int128, nw.UInt128):
            # Arrow has no such type.
            series = series.cast(nw.String if self.categories else nw.Float64)
        if series.dtype == nw.Float64:
            return as_floats(series.to_numpy())
        return self._arrow(series.to_frame())

    def _arrow(self, table: nw.DataFrame[Any]) -> Column:
        """Reads a table of one column as the command reads a column of a Parquet file."""
        numeric = self.numeric if self.numeric or self.categories else None
        column = _native.arrow_column(table.to_native(), self.name, numeric)
        return as_floats(table.get_column(table.columns[0]).to_numpy()) if column is None else column

    def _coded(self, categories: list[object], codes: NDArray[Any]) -> Column:
        codes = codes.astype(np.int32)
        if self.numeric and not all(isinstance(category, str) for category in categories):
            cells = [*map(self._cell, categories), None]
            return [cells[code] for code in codes.tolist()]
        return [it if type(it) is str else name_of(it) for it in categories], codes

    def _cells(self, cells: Iterable[object]) -> list[object]:
        read = [cell if type(cell) in (str, float) else self._cell(cell) for cell in cells]
        ends = self._ends_named_in(read)
        return [tuple(map(it.get, ends)) if type(it) is dict else it for it in read] if ends else read

    def _ends_named_in(self, cells: list[Any]) -> tuple[str, str] | None:
        """The keys of an interval's ends, if these cells' dicts are intervals, as pandas makes of structs."""
        dicts = [cell for cell in cells if type(cell) is dict]
        if not dicts or self.categories or (not self.numeric and str in map(type, cells)):
            return None
        if all(cell.keys() == set(ENDS) for cell in dicts):
            return ENDS
        # Left and right may also be two categories, whose beliefs are in no order.
        are_ends = all(cell.keys() == set(_PANDAS_ENDS) for cell in dicts)
        ordered = (
            cell["left"] is None or cell["right"] is None or cell["left"] <= cell["right"] for cell in dicts
        )
        return _PANDAS_ENDS if are_ends and (self.numeric or all(ordered)) else None

    def _cell(self, cell: Any) -> object:
        """None, a float, text, a pair of ends or a dict. Anything else is left to be refused by its row."""
        if type(cell) is int and abs(cell) < 2**63:
            return str(cell) if self.categories else float(cell)
        if is_missing(cell):
            return None
        if isinstance(cell, _TRUTHS):
            return float(cell) if self.numeric else name_of(cell)
        if isinstance(cell, str | bytes | Enum):
            return name_of(cell)
        if isinstance(cell, _NUMBERS) and not isinstance(cell, np.timedelta64):
            with suppress(OverflowError):
                return float(cell)
        if isinstance(cell, Mapping):
            return {name_of(level): None if is_missing(it) else it for level, it in cell.items()}
        if isinstance(cell, np.void | np.ndarray):
            return self._cell(cell.tolist())
        if isinstance(cell, list):
            # pandas gives an Arrow map as a list of pairs.
            is_map = bool(cell) and all(type(entry) is tuple and len(entry) == 2 for entry in cell)
            return self._cell(dict(cell)) if is_map else tuple(cell)
        return (cell.left, cell.right) if hasattr(cell, "left") and hasattr(cell, "right") else cell

    def _unusable(self, dtype: object) -> DataTypeError:
        problem = f"column {self.name!r} holds {dtype}; turn it into numbers or categories, or leave it out"
        is_complex = getattr(dtype, "kind", None) == "c"
        return DataTypeError(f"Complex data not supported: {problem}" if is_complex else problem)
