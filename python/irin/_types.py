"""The forms in which values pass to the native module."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

Data: TypeAlias = Any
"""A table as the user gives it: an array, a list of rows, a data frame, or a dict of columns."""

Column: TypeAlias = Floats | tuple[Floats, Floats] | tuple[list[str], NDArray[np.int32]] | list[object]
"""Numbers; lower and upper ends; names and each row's position among them, or -1; or single cells."""

Table: TypeAlias = tuple[list[str] | None, Floats | list[Column] | tuple[object, ...], int]
"""Names, or None for the attributes in order; a matrix, columns or the cells of one case; and the rows."""

Known: TypeAlias = Floats | tuple[Floats, Floats] | list[str] | tuple[list[str], NDArray[np.uint32], bool]
"""Each row's number; its two ends; its class's name; or names, each row's position, and whether grades."""

Outcomes: TypeAlias = tuple[str, Known, Floats | None]
"""The target's name, each row's outcome, and each row's weight."""

Query: TypeAlias = tuple[float, float | None]
"""The coverage of a prediction interval, and any limit."""

Groups: TypeAlias = NDArray[np.uint32] | None
"""A number for each row's group, if the rows have groups."""

Reading: TypeAlias = list[tuple[str, list[str]]]
"""What a model file keeps of how its training data were read."""

Errors: TypeAlias = list[tuple[str, str | None, float]] | list[float]
"""The costs of errors: an actual class, what it is taken for, and the cost; or a flat matrix."""

Terms: TypeAlias = tuple[list[tuple[str, float]], float | None, Errors, Query | None]
"""What attributes cost to measure, the budget, the costs of errors, and what is asked of a number."""
