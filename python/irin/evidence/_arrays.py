"""The conversion that the native module falls back on, for anything but `float64` arrays and plain lists."""

import numpy as np
from numpy.typing import ArrayLike

from irin._types import Floats
from irin.errors import EvidenceError


def as_floats(name: str, value: ArrayLike) -> Floats:
    problem = f"{name} must be numbers, in rows of one length"
    try:
        array = np.asarray(value)
        if array.dtype.kind in "fiubO":
            return np.array(array, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise EvidenceError(problem) from error
    raise EvidenceError(f"{problem}, not {array.dtype}")
